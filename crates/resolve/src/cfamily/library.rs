//! A model of the built-in types and the standard library, which is seldom in the corpus, and too
//! complex to follow where it is.

use super::types::{Type, TypeKind};

/// The built-in type that these keywords spell, as on 64-bit Unix.
pub(super) fn builtin<'a>(keywords: impl Iterator<Item = &'a str> + Clone) -> TypeKind {
    let has = |wanted: &str| keywords.clone().any(|word| word == wanted);
    if has("true") || has("false") {
        return TypeKind::Flag(has("true"));
    }
    let plain =
        ["void", "bool", "char", "short", "float", "double"].into_iter().find(|word| has(word));
    match (plain, has("unsigned"), has("long")) {
        _ if has("auto") => TypeKind::Unknown,
        (Some(word), ..) => TypeKind::Builtin(word),
        (None, true, true) => TypeKind::Builtin("unsigned long"),
        (None, true, false) => TypeKind::Builtin("unsigned"),
        (None, false, true) => TypeKind::Builtin("long"),
        (None, false, false) => TypeKind::Builtin("int"),
    }
}

/// The built-in type behind one of the standard typedefs.
pub(super) fn fundamental(name: &str) -> Option<&'static str> {
    Some(match name {
        "size_t" | "uint64_t" | "uintptr_t" => "unsigned long",
        "ssize_t" | "int64_t" | "intptr_t" | "ptrdiff_t" => "long",
        "uint32_t" => "unsigned",
        "int32_t" => "int",
        "uint16_t" | "int16_t" => "short",
        "uint8_t" | "int8_t" => "char",
        "nullptr_t" => "nullptr",
        "bool" => "bool",
        _ => return None,
    })
}

pub(super) fn literal(text: &str) -> Type {
    let has = |letters: [char; 2]| text.contains(letters);
    match text {
        // `0` is a null pointer too, so it has a type of its own.
        "0" => Type::builtin("0"),
        _ if text.ends_with('"') => Type::builtin("char").const_if(true).pointer(),
        _ if text.ends_with('\'') => Type::builtin("char"),
        _ if text.contains('.') => Type::builtin("double"),
        _ => {
            let keywords =
                [has(['u', 'U']).then_some("unsigned"), has(['l', 'L']).then_some("long")];
            builtin(keywords.into_iter().flatten()).into()
        }
    }
}

/// The type `std::name<arguments>`.
pub(super) fn named(name: &str, arguments: Vec<Type>) -> Type {
    let alias = name.strip_suffix("_t").filter(|_| !arguments.is_empty());
    match alias {
        Some(name) => member_type(&Type::external(name, arguments), "type"),
        None => Type::external(name, arguments),
    }
}

/// The member type `class::name`.
pub(super) fn member_type(class: &Type, name: &str) -> Type {
    let TypeKind::External(external) = &class.kind else { return Type::default() };
    let argument = |index: usize| external.arguments.get(index).cloned().unwrap_or_default();
    let element = || element(class).unwrap_or_default();
    match (external.name.as_str(), name) {
        ("conditional", "type") => match argument(0).kind {
            TypeKind::Flag(is_met) => argument(if is_met { 1 } else { 2 }),
            _ => argument(2).guess_if(!argument(1).is_same_kind(&argument(2))),
        },
        (_, "value") if external.name.starts_with("is_trivially") => is_trivial(&argument(0)),
        ("enable_if", "type") => argument(1),
        ("remove_reference" | "remove_cv" | "remove_const" | "remove_cvref" | "decay", "type") => {
            argument(0)
        }
        ("remove_pointer", "type") => argument(0).pointee(),
        ("add_pointer", "type") => argument(0).pointer(),
        ("add_const", "type") => argument(0).const_if(true),
        (_, "size_type") => Type::builtin("unsigned long"),
        (_, "value_type" | "reference" | "const_reference") => element(),
        (_, "pointer") => element().pointer(),
        _ if name.ends_with("iterator") => iterator(element().const_if(name.starts_with("const"))),
        _ => Type::default(),
    }
    .guess_if(class.is_guess)
}

/// Guesses `std::is_trivially_*`: true unless the type has a destructor or owns a resource.
fn is_trivial(class: &Type) -> Type {
    let owns = match &class.kind {
        _ if class.pointers > 0 => false,
        TypeKind::Record(record) => !record.own_members(&format!("~{}", record.name())).is_empty(),
        TypeKind::External(external) => !matches!(external.name.as_str(), "pair" | "optional"),
        _ => false,
    };
    Type::from(TypeKind::Flag(!owns)).guess()
}

/// The type of the data member `object.name`.
pub(super) fn member(class: &Type, name: &str) -> Option<Type> {
    let index = ["first", "second"].iter().position(|it| *it == name)?;
    class
        .arguments()
        .get(index)
        .filter(|_| container_kind(class) == Some(ContainerKind::Pair))
        .cloned()
}

/// The result type of `object.name(...)`.
pub(super) fn method(class: &Type, name: &str) -> Option<Type> {
    let element = || element(class);
    Some(match (container_kind(class)?, name) {
        (ContainerKind::Pair, _) => return None,
        (ContainerKind::Pointer, "get" | "release") => element()?.pointer(),
        (ContainerKind::Pointer, "lock") => class.clone(),
        (ContainerKind::Map, "operator[]" | "at") => class.arguments().get(1)?.clone(),
        (_, "size" | "count" | "length") => Type::builtin("unsigned long"),
        (_, "empty" | "has_value" | "contains") => Type::builtin("bool"),
        (_, "data") => element()?.pointer(),
        (_, "operator*" | "operator[]" | "at" | "front" | "back" | "top" | "emplace_back") => {
            element()?
        }
        (_, "value" | "value_or" | "get" | "load") => element()?,
        (ContainerKind::Map | ContainerKind::Set, "insert" | "emplace" | "try_emplace") => {
            Type::external("pair", vec![iterator(element()?), Type::builtin("bool")])
        }
        (_, "find" | "lower_bound" | "upper_bound" | "erase" | "insert") => iterator(element()?),
        _ if name.ends_with("begin") || name.ends_with("end") => iterator(element()?),
        _ => return None,
    })
}

/// The result type of `std::name<explicit>(arguments)`.
pub(super) fn function(name: &str, explicit: Vec<Type>, arguments: impl Fn() -> Vec<Type>) -> Type {
    match name {
        "make_unique" | "make_shared" => Type::external("unique_ptr", explicit),
        "make_pair" => Type::external("pair", arguments()),
        "make_tuple" | "tie" => Type::external("tuple", arguments()),
        "move" | "forward" | "min" | "max" | "next" | "prev" | "exchange" | "find" | "find_if"
        | "lower_bound" | "upper_bound" => arguments().into_iter().next().unwrap_or_default(),
        "declval" => explicit.into_iter().next().unwrap_or_default(),
        "string" | "to_string" => Type::external("string", Vec::new()),
        _ if explicit.is_empty() => Type::default(),
        _ => Some(Type::external(name, explicit))
            .filter(|it| container_kind(it).is_some())
            .unwrap_or_default(),
    }
}

/// Whether `class` is a class of the standard library whose members are all its own.
pub(super) fn is_class(class: &Type) -> bool {
    let TypeKind::External(external) = &class.kind else { return false };
    let name = external.name.as_str();
    let is_container = container_kind(class).is_some() && name != "iterator";
    external.is_standard
        && (is_container
            || name.ends_with("stream")
            || name.ends_with("mutex")
            || matches!(name, "string" | "string_view" | "bitset" | "error_code" | "thread"))
}

/// Whether `name` is one of the checked casts that many projects define.
pub(super) fn is_cast(name: &str) -> bool {
    matches!(name.trim_end_matches("_or_null").trim_end_matches("_if_present"), "cast" | "dyn_cast")
}

/// Whether a class of this name is probably an adaptor around another type.
pub(super) fn is_wrapper_name(name: &str) -> bool {
    let name = name.to_ascii_lowercase();
    ["iterator", "options", "range"].iter().any(|word| name.contains(word))
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum ContainerKind {
    Pair,
    Pointer,
    Map,
    Set,
    /// Any other container or wrapper of its first template argument.
    Wrapper,
}

fn container_kind(class: &Type) -> Option<ContainerKind> {
    let TypeKind::External(external) = &class.kind else { return None };
    Some(match external.name.trim_start_matches("unordered_").trim_start_matches("multi") {
        "pair" => ContainerKind::Pair,
        "unique_ptr" | "shared_ptr" | "weak_ptr" => ContainerKind::Pointer,
        "map" => ContainerKind::Map,
        "set" => ContainerKind::Set,
        "vector" | "array" | "deque" | "list" | "forward_list" | "span" | "initializer_list"
        | "queue" | "priority_queue" | "stack" | "optional" | "expected" | "atomic"
        | "reference_wrapper" | "iterator" => ContainerKind::Wrapper,
        _ => return None,
    })
}

fn element(class: &Type) -> Option<Type> {
    let element = match container_kind(class)? {
        ContainerKind::Map => Type::external("pair", class.arguments().to_vec()),
        ContainerKind::Pointer => return class.arguments().first().cloned(),
        _ => class.arguments().first()?.clone(),
    };
    Some(element.const_if(class.is_const))
}

fn iterator(element: Type) -> Type {
    Type::external("iterator", vec![element])
}

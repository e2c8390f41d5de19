//! Relations between names and definitions: roles, bases and imports.

use std::sync::Arc;

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};
use fathom_syntax::{Kind, Span};

use super::checker::{Checker, Storage};
use super::lookup::{Query, Space};
use super::node::Node;
use super::scope_table::{IMPORTS, segments};
use super::targets::definition_at;
use super::types::{Item, Module, Type};
use crate::reading::is_other_test;
use crate::{Answer, Certainty, Definition, File, FileId, Include, Note, Role, Session};

/// Runs `work` on the declaration of the name at `span`, and notes if that takes too long.
pub(super) fn ask<T: Default>(
    session: &Session,
    file: &Arc<File>,
    span: Span,
    work: impl for<'a> FnOnce(&Checker<'a>, Node<'a>) -> Option<T>,
) -> T {
    let storage = Storage::default();
    let checker = Checker::new(session, &storage);
    let found = checker.budgeted(|| work(&checker, Node::root_of(file)?.name_at(span.start)?));
    if found.is_none() {
        super::note_limit(session, span.of(&file.text), file);
    }
    found.flatten().unwrap_or_default()
}

/// The whole of a path or a generic whose last name is `name`.
fn whole(name: Node) -> Node {
    name.ancestors()
        .take_while(|it| it.last_name() == Some(name) && it.tag() != Tag::Group)
        .last()
        .unwrap_or(name)
}

/// The class or `impl` in whose base list `name` stands.
pub(super) fn derived_type_of(name: Node) -> Option<Node> {
    let base = whole(name);
    let holder = if name.has(Flag::Embedded) {
        base.parent()?
    } else {
        Some(base).filter(|it| it.slot() == Slot::Base)?
    };
    holder.parent().filter(|it| matches!(it.tag(), Tag::Class | Tag::Impl))
}

/// `None` for the name of a symbol, or where the parser has found no name.
pub(crate) fn role(file: &Arc<File>, span: Span) -> Option<Role> {
    let name = Node::root_of(file)?.leaf_at(span.start)?;
    // As in `all['size']`.
    let indexed = name.under(Tag::Index).filter(|_| name.tag() == Tag::Text);
    let (path, target) = indexed.map_or_else(|| (whole(name), name.access()), |it| (it, it));
    let is_symbol = file.symbol_at(span.start).is_some();
    let target = target.under(Tag::Tuple).unwrap_or(target);
    let is_called = path.slot() == Slot::Head
        && path
            .parent()
            .is_some_and(|it| matches!(it.tag(), Tag::Call | Tag::MacroCall | Tag::Element));
    Some(match target.parent().map(Node::tag) {
        _ if derived_type_of(name).is_some() => Role::Base,
        _ if is_symbol => return None,
        Some(Tag::Assign | Tag::Let)
            if target.slot() == Slot::Pattern && name.dialect() != Dialect::Rust =>
        {
            Role::Write
        }
        Some(Tag::Assign) if target.slot() == Slot::Pattern => Role::Write,
        _ if is_called
            && path.parent().is_none_or(|it| it.slot() != Slot::Pattern)
            && (path.tag() != Tag::Index || name.dialect() == Dialect::Go || indexed.is_some()) =>
        {
            Role::Call
        }
        _ => Role::Other,
    })
}

fn class_of(type_: Type) -> Option<Definition> {
    definition_at(type_.alternatives().first()?.own_class()?.get(Slot::Name)?)
}

pub(crate) fn type_of(session: &Session, definition: &Definition) -> Answer {
    /// How far the arguments of a library's types are followed, as in `Arc<Mutex<Vec<Job>>>`.
    const MAX_DEPTH: usize = 6;
    ask(session, &definition.file, definition.span(), |checker, name| {
        let (mut types, mut targets) = (vec![checker.value_of(Item::declared(name, &[]))], vec![]);
        for _ in 0..MAX_DEPTH {
            for type_ in std::mem::take(&mut types).into_iter().map(Type::as_instance) {
                match type_ {
                    Type::Union(parts) | Type::Intersection(parts) | Type::Tuple(parts) => {
                        types.extend(parts);
                    }
                    Type::Function(function, env) => types.push(checker.result(function, env)),
                    Type::Instance(class, env) if class.is_library() => {
                        types.extend(env.iter().map(|it| it.1));
                    }
                    _ => targets.extend(class_of(type_).filter(|it| !targets.contains(it))),
                }
            }
        }
        Some(Answer { targets, certainty: Certainty::Resolved })
    })
}

pub(crate) fn heir(session: &Session, file: &Arc<File>, base: Span) -> Option<Definition> {
    ask(session, file, base, |checker, name| {
        let derived = derived_type_of(name)?;
        let heir = class_of(
            checker.type_in(derived, Slot::Type, &[]).unwrap_or(Type::Instance(derived, &[])),
        );
        if heir.is_none() {
            let (base, path) = (name.text(), &file.path);
            session.note(Note::NotFollowed(match derived.get(Slot::Type).map(Node::text) {
                Some(type_) => format!(
                    "{path} also implements {base} for {type_}, which is no type of the index"
                ),
                None => format!("a type without a name in {path} also derives from {base}"),
            }));
        }
        Some(heir)
    })
}

/// The direct bases, each with whether it is certain. Go's types have the interfaces that they
/// satisfy, and Rust's the traits that they implement.
pub(crate) fn bases(session: &Session, class: &Definition) -> Vec<(Definition, bool)> {
    ask(session, &class.file, class.span(), |checker, name| {
        let class = name.declaration();
        let mut bases: Vec<_> =
            checker.bases(checker.own_type(class)).into_iter().map(|it| (it, true)).collect();
        if bases.iter().any(|it| class_of(it.0).is_none()) {
            let what = format!("{} also derives from a type that is not in the index", name.text());
            session.note(Note::NotFollowed(what));
        }
        match name.dialect() {
            _ if class.kind() == Some(Kind::Interface) => {}
            Dialect::Rust => {
                let blocks = checker
                    .using(name.text())
                    .iter()
                    .filter_map(|&id| checker.open(id))
                    .flat_map(|it| it.listed(super::scope_table::IMPLS));
                let own = blocks.filter(|&it| {
                    checker
                        .type_in(it, Slot::Type, &[])
                        .is_some_and(|it| checker.upcast(it, class).is_some())
                });
                bases.extend(
                    own.filter_map(|it| Some((checker.type_in(it, Slot::Base, &[])?, true))),
                );
            }
            Dialect::Go => {
                let names = checker.go_method_names(class).into_iter();
                let interfaces = names
                    .flat_map(|it| checker.types_with(Dialect::Go, it, |it| it == Kind::Prototype));
                let judged =
                    interfaces.filter_map(|it| Some((it, checker.go_satisfies(class, it)?)));
                bases.extend(judged.map(|it| (Type::Instance(it.0, &[]), it.1)));
            }
            _ => {}
        }
        Some(distinct(bases.into_iter().filter_map(|it| Some((class_of(it.0)?, it.1)))))
    })
}

/// The types of Go that have every method of `interface`, each with whether that is certain.
pub(crate) fn implementers(session: &Session, interface: &Definition) -> Vec<(Definition, bool)> {
    ask(session, &interface.file, interface.span(), |checker, name| {
        let interface = Some(name.declaration())
            .filter(|it| it.dialect() == Dialect::Go && it.kind() == Some(Kind::Interface))?;
        let Some(classes) = checker.go_candidates(interface) else {
            session.note(Note::NotFollowed(format!(
                "no method of {} is in the index, so the types that satisfy it are not listed",
                name.text()
            )));
            return None;
        };
        let judged = classes.into_iter().filter_map(|it| {
            Some((definition_at(it.get(Slot::Name)?)?, checker.go_satisfies(it, interface)?))
        });
        Some(distinct(judged))
    })
}

/// Each once, with tests and mocks last.
fn distinct(all: impl Iterator<Item = (Definition, bool)>) -> Vec<(Definition, bool)> {
    let mut seen = foldhash::HashSet::default();
    let mut kept = Vec::from_iter(all.filter(|it| seen.insert((it.0.file.id, it.0.span().start))));
    kept.sort_by_key(|it| is_other_test("", &it.0.file.path));
    kept
}

pub(crate) fn is_default_export(session: &Session, definition: &Definition) -> bool {
    ask(session, &definition.file, definition.span(), |checker, name| {
        let module = Type::Module(Module::Scope(
            Some(name.root()).filter(|it| it.dialect() == Dialect::Script)?,
        ));
        Some(
            checker
                .member(module, Query::new("default", Space::Any, name))
                .iter()
                .any(|it| it.name == Some(name)),
        )
    })
}

/// The other names under which `file` may import what is called `name`.
pub(crate) fn aliases<'a>(file: &'a Arc<File>, name: &str, may_be_default: bool) -> Vec<&'a str> {
    let mut imports: Vec<Node> =
        Node::root_of(file).into_iter().flat_map(|it| it.listed(IMPORTS)).collect();
    let mut found = Vec::new();
    while let Some(import) = imports.pop() {
        imports.extend(import.tagged(Tag::Import));
        // As in `const { name: alias } = require(…)`.
        let keys =
            import.under(Tag::Let).and_then(Node::first).into_iter().flat_map(Node::children);
        found.extend(
            keys.filter(|it| it.name() == name)
                .filter_map(|it| it.get(Slot::Value))
                .map(Node::text),
        );
        let last = segments(import).last().map(Node::text);
        if last == Some(name)
            || may_be_default && (import.has(Flag::Default) || last == Some("default"))
        {
            found.extend(import.get(Slot::Name).map(Node::text).filter(|it| *it != name));
        }
    }
    found
}

pub(crate) fn includes(session: &Session, file: &Arc<File>) -> Vec<Include> {
    let storage = Storage::default();
    let checker = Checker::new(session, &storage);
    let mut imports: Vec<Node> =
        Node::root_of(file).into_iter().flat_map(|it| it.listed(IMPORTS)).collect();
    let mut includes = Vec::new();
    while let Some(import) = imports.pop() {
        let source = import.get(Slot::Head).filter(|it| it.tag() == Tag::Text);
        let is_nested = import.tagged(Tag::Import).next().is_some();
        imports.extend(import.tagged(Tag::Import).filter(|_| source.is_none()));
        let Some(place) = source
            .or(segments(import).last())
            .or(import.get(Slot::Name).filter(|_| import.tag() == Tag::Module))
        else {
            continue;
        };
        let found = checker.budgeted(|| match import.tag() {
            Tag::Module => vec![Item::declared(place, &[])],
            _ => checker.import_up_to(import, None, Space::Any),
        });
        let found = found.and_then(|it| it.first().copied());
        let is_module = |it: Item| it.declaration().is_none_or(|it| it.tag() == Tag::Module);
        let module = |it| if is_module(it) { checker.value_of(it) } else { Type::Unknown };
        let files: Vec<FileId> = match found.map(|it| (it.name, module(it))) {
            Some((_, Type::Module(Module::Scope(scope)))) => vec![scope.file.id],
            Some((_, Type::Module(Module::Folder(folder)))) => checker.go_files(folder),
            // The module of Python's `from a import b` is listed by itself.
            _ if import.dialect() == Dialect::Python && import.under(Tag::Import).is_some() => {
                continue;
            }
            Some((Some(name), _)) => vec![name.file.id],
            _ => Vec::new(),
        };
        let is_listed = match import.dialect() {
            Dialect::Rust => !is_nested,
            Dialect::Script => source.is_some(),
            _ => true,
        };
        includes.extend(is_listed.then(|| Include {
            span: place.span(),
            files: files.into_iter().filter(|&it| it != super::node::LIBRARY).collect(),
        }));
    }
    includes.sort_by_key(|include| include.span);
    includes
}

//! The parameters and qualifiers of a function, as they are written.

use std::cell::LazyCell;
use std::ops::{Range, RangeInclusive};
use std::sync::OnceLock;

use fathom_syntax::cfamily::Tag;

use super::code::Code;
use super::conditions::requirements;
use super::symbols::{is_function, is_source};
use super::types::FoundDecl;
use crate::Definition;

/// The cached facts about a function that overload resolution needs.
pub(super) struct FunctionHead {
    /// The parameter types without their qualifiers, and with them.
    short: Vec<String>,
    long: Vec<String>,
    /// Whether only the qualifiers tell it from another overload.
    needs_qualifiers: OnceLock<bool>,
    /// How many arguments the function accepts.
    counts: RangeInclusive<usize>,
    is_const: bool,
}

pub(super) struct Parameter {
    /// The lexemes before the parameter's name, or before where that would be.
    pub(super) written_type: Range<usize>,
    pub(super) name: Option<usize>,
    pub(super) is_array: bool,
    pub(super) has_default: bool,
    /// `...`, with or without a type.
    pub(super) is_variadic: bool,
}

impl Code<'_> {
    /// The parameters in the parentheses at `open`.
    pub(super) fn parameters(self, open: usize) -> Vec<Parameter> {
        let is_void = self.text(open + 1) == "void" && self.closer(open) == open + 2;
        if self.tag(open) != Tag::OpenParen || is_void {
            return Vec::new();
        }
        self.items(self.inside(open)).into_iter().map(|item| self.parameter(item)).collect()
    }

    fn parameter(self, item: Range<usize>) -> Parameter {
        let assign = self.steps(item.clone()).find(|&at| self.tag(at) == Tag::Assign);
        let steps = self.steps(item.start..assign.unwrap_or(item.end));
        let mut has_type = false;
        let mut name = None;
        for at in steps.clone() {
            let is_part = self.tag_before(at) == Tag::Scope
                || matches!(self.tag(at + 1), Tag::Scope | Tag::Less);
            match self.tag(at) {
                Tag::Word if has_type && !is_part => name = name.or(Some(at)),
                Tag::Word | Tag::Type | Tag::Typeof => (has_type, name) = (true, None),
                Tag::Star | Tag::Ampersand => name = None,
                Tag::OpenParen
                    if self.tag(at + 1).is_pointer()
                        && self.tag_before(self.closer(at)) == Tag::Word =>
                {
                    name = Some(self.closer(at) - 1);
                }
                _ => {}
            }
        }
        let is_nested = name.is_some_and(|name| self.outer(name) != self.outer(item.start));
        Parameter {
            written_type: item.start..name.filter(|_| !is_nested).or(assign).unwrap_or(item.end),
            name,
            is_array: name.is_some_and(|name| self.tag(name + 1) == Tag::OpenBracket),
            has_default: assign.is_some(),
            is_variadic: steps.clone().any(|at| self.tag(at) == Tag::Ellipsis),
        }
    }

    /// The parameter's type without what may differ between two declarations of one function.
    fn spelled_type(self, parameter: &Parameter, is_qualified: bool) -> String {
        let range = parameter.written_type.clone();
        let is_by_value =
            !parameter.is_array && !self.steps(range.clone()).any(|at| self.tag(at).is_pointer());
        let mut is_const = false;
        let mut words = Vec::new();
        for at in range.clone().filter(|&at| Some(at) != parameter.name) {
            match self.tag(at) {
                Tag::Qualifier => is_const |= !is_by_value && self.tag_before(at) != Tag::Star,
                Tag::Word if self.tag(at + 1) == Tag::Scope && !is_qualified => {}
                Tag::Type if self.text(at) == "int" && self.tag_before(at) == Tag::Type => {}
                Tag::Scope | Tag::Typename | Tag::Specifier => {}
                tag if tag.is_record() => {}
                _ => words.push(self.text(at)),
            }
        }
        words.extend(parameter.is_array.then_some("*"));
        words.extend(is_const.then_some("const"));
        words.join(" ")
    }
}

impl FoundDecl {
    pub(super) fn parameters(&self) -> Vec<Parameter> {
        self.code().parameters(self.after_name())
    }

    fn head(&self) -> &FunctionHead {
        static UNKNOWN: FunctionHead = FunctionHead {
            short: Vec::new(),
            long: Vec::new(),
            needs_qualifiers: OnceLock::new(),
            counts: 0..=usize::MAX,
            is_const: false,
        };
        let file = &self.definition.file;
        let heads = file
            .cfamily
            .heads
            .get_or_init(|| file.symbols.iter().map(|_| OnceLock::new()).collect());
        let head = self.definition.index().and_then(|index| heads.get(index as usize));
        head.map_or(&UNKNOWN, |head| head.get_or_init(|| Box::new(self.read_head())))
    }

    fn read_head(&self) -> FunctionHead {
        let parameters = self.parameters();
        let least = parameters.iter().filter(|it| !it.has_default && !it.is_variadic).count();
        let is_variadic = parameters.iter().any(|it| it.is_variadic);
        let spelled = |is_qualified| {
            parameters.iter().map(|it| self.code().spelled_type(it, is_qualified)).collect()
        };
        FunctionHead {
            short: spelled(false),
            long: spelled(true),
            needs_qualifiers: OnceLock::new(),
            counts: least..=if is_variadic { usize::MAX } else { parameters.len() },
            is_const: self.has_trailer("const"),
        }
    }

    /// The other functions with the same name, kind and scope in this file.
    fn siblings(&self) -> impl Iterator<Item = FoundDecl> {
        let (own, file) = (&self.definition, &self.definition.file);
        let key = |index: u32| {
            let symbol = &file.symbols[index as usize];
            (symbol.parent, symbol.name_in(&file.text), symbol.qualifier.as_deref())
        };
        let all = file.cfamily.overloads.get_or_init(|| {
            let functions = (0..).zip(&file.symbols).filter(|(_, it)| is_function(it.kind));
            let mut all: Vec<u32> = functions.map(|(index, _)| index).collect();
            all.sort_by_key(|&index| key(index));
            all
        });
        let wanted = own.index().map(key);
        let rest = &all[all.partition_point(|&index| Some(key(index)) < wanted)..];
        let alike = &rest[..rest.partition_point(|&index| Some(key(index)) == wanted)];
        let alike = alike.iter().map(|&index| Definition::of_symbol(file, index));
        alike.filter(move |it| it != own && it.kind() == own.kind()).map(FoundDecl::from)
    }

    /// Whether an overload with other parameters is compiled with this one, which shows that a
    /// header is C++.
    pub(super) fn is_overloaded(&self) -> bool {
        let file = &self.definition.file;
        let conditions = |it: &FoundDecl| requirements(file, it.definition.span().start);
        let own = LazyCell::new(|| conditions(self));
        !is_source(&file.path)
            && self
                .siblings()
                .any(|it| it.signature() != self.signature() && conditions(&it) == *own)
    }

    /// The parameter types, spelled alike for all declarations of one overload. Their qualifiers are
    /// kept only where they tell two overloads apart.
    pub(super) fn signature(&self) -> &[String] {
        let FunctionHead { short, long, needs_qualifiers, .. } = self.head();
        let collides = |it: FoundDecl| it.head().short == *short && it.head().long != *long;
        match needs_qualifiers.get_or_init(|| short != long && self.siblings().any(collides)) {
            true => long,
            false => short,
        }
    }

    /// Whether a call may have this many arguments.
    pub(super) fn takes(&self, count: usize) -> bool {
        self.head().counts.contains(&count)
    }

    pub(super) fn is_const_method(&self) -> bool {
        self.head().is_const
    }

    /// Whether `word` follows the parameter list, as `const` or `override` may.
    pub(super) fn has_trailer(&self, word: &str) -> bool {
        let code = self.code();
        code.steps(self.after_name()..code.len())
            .take_while(|&at| {
                !matches!(code.tag(at), Tag::OpenBrace | Tag::Semicolon | Tag::Colon | Tag::Arrow)
            })
            .any(|at| code.text(at) == word)
    }
}

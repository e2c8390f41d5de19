//! Reads the head of a definition: bases, parameters and types.

use std::ops::{Range, RangeInclusive};

use fathom_syntax::{Kind, Symbol};

use super::code::{Code, Tag, before};
use super::rules::TypePosition;

/// Type prefixes that do not affect member lookup.
const TYPE_MODIFIERS: &[&str] = &["&", "*", "?", "const", "some", "any", "inout", "readonly"];

/// A block that extends a type, such as Swift's `extension`. Each index is the last name of a path.
pub(super) struct Extension {
    pub(super) subject: usize,
    pub(super) bases: Vec<usize>,
    /// The index of the closing brace.
    pub(super) end: usize,
}

pub(crate) fn is_type(kind: Kind) -> bool {
    use Kind::*;
    matches!(kind, Class | Struct | Union | Enum | Interface | Module | Multiclass | Record)
}

pub(super) fn is_function(kind: Kind) -> bool {
    matches!(kind, Kind::Function | Kind::Prototype)
}

impl<'a> Code<'a> {
    /// The last name of each base after the type name at `name`, and the index at which the list
    /// ends.
    pub(crate) fn bases_after(self, name: usize, end: u32) -> (Vec<usize>, usize) {
        let marks = self.rules.base_marks;
        let ends_with_line = marks == ["<"] || marks == ["("];
        let (mut bases, mut at) = (Vec::new(), name + 1);
        while self.span(at).start < end {
            let is_next = self.at(at) == "," && (!bases.is_empty() || marks == ["("]);
            match self.at(at) {
                "{" | ";" | "where" | "permits" | ")" | "" => break,
                _ if ends_with_line && self.starts_line(at) && self.open(at) == self.open(name) => {
                    break;
                }
                text if is_next || marks.contains(&text) => {
                    let base = self.path_end(at + 1).filter(|&base| self.at(base + 1) != "=");
                    bases.extend(base);
                    at = base.unwrap_or(at) + 1;
                }
                ":" if marks == ["("] => break,
                _ => at = self.after_generics(at).max(self.close(at) + 1),
            }
        }
        (bases, at)
    }

    /// The last name of each base of a type.
    pub(super) fn bases_of(self, index: u32, class: &Symbol) -> Vec<usize> {
        let name = self.index_at(class.name.start);
        let (mut bases, body) = self.bases_after(name, class.extent.end);
        if self.rules.mixin_words.is_empty() {
            return bases;
        }
        let first = body + usize::from(self.at(body) == "{");
        for at in self.level(first).take_while(|&at| self.span(at).start < class.extent.end) {
            let is_mixin = self.rules.mixin_words.contains(&self.at(at))
                && self.file.around(self.span(at).start).next().is_some_and(|it| it.0 == index);
            if is_mixin {
                let next = |&it: &usize| self.path_end(it + 2).filter(|_| self.at(it + 1) == ",");
                bases.extend(std::iter::successors(self.path_end(at + 1), next));
            }
        }
        bases
    }

    pub(super) fn extensions(self) -> &'a [Extension] {
        self.file.scoped.extensions.get_or_init(|| {
            let Some(keyword) = self.rules.extension else { return Vec::new() };
            let heads = (0..self.len()).filter(|&at| self.at(at) == keyword);
            heads.filter_map(|at| self.extension_at(at)).collect()
        })
    }

    fn extension_at(self, keyword: usize) -> Option<Extension> {
        let first = self.path_end(self.after_generics(keyword + 1))?;
        let body = self.level(first).find(|&at| matches!(self.at(at), "{" | ";"))?;
        let has_bases = self.at(self.after_generics(first + 1)) == ":";
        let bases = has_bases.then(|| self.bases_after(first, u32::MAX).0)?;
        Some(Extension { subject: first, bases, end: self.close(body) })
    }

    /// Where `name` is one of the type parameters that follow the name of `symbol`.
    pub(super) fn type_parameter(self, symbol: &Symbol, name: &str) -> Option<usize> {
        let open = self.index_at(symbol.name.start) + 1;
        let end = match self.at(open) {
            "[" if self.file.language.name() == "scala" => self.close(open),
            "<" if self.rules.has_blocks => self.after_generics(open),
            _ => return None,
        };
        let next = |&at: &usize| Some(self.after_generics(at).max(self.close(at) + 1));
        let mut level = std::iter::successors(Some(open + 1), next).take_while(|&at| at < end);
        level.find(|&at| self.at(at) == name && (at == open + 1 || self.at(at - 1) == ","))
    }

    /// The bracket that holds the parameters or arguments after the name at `name`.
    pub(super) fn brackets_after(self, name: usize) -> Option<usize> {
        Some(self.after_generics(name + 1)).filter(|&open| self.at(open) == "(")
    }

    /// The lexemes of each parameter or argument in a bracket.
    pub(super) fn items(self, open: usize) -> Vec<Range<usize>> {
        self.split(open + 1..self.close(open), ",")
    }

    /// Cuts `range` at each `mark` that stands outside brackets and type arguments.
    pub(crate) fn split(self, range: Range<usize>, mark: &str) -> Vec<Range<usize>> {
        let (mut pieces, mut start, mut at) = (Vec::new(), range.start, range.start);
        while at < range.end {
            if self.at(at) == mark {
                pieces.push(start..at);
                start = at + 1;
            }
            at = self.after_generics(at).max(self.close(at) + 1);
        }
        pieces.extend((start < range.end).then_some(start..range.end));
        pieces
    }

    /// How many arguments the parameters in a bracket take.
    pub(super) fn arity(self, open: usize) -> RangeInclusive<usize> {
        let has = |item: &Range<usize>, marks: &[&str]| {
            item.clone().any(|at| marks.contains(&self.at(at)))
        };
        let is_variadic = |item: &Range<usize>| {
            has(item, &["...", "vararg"])
                || self.at(item.start) == "params"
                || self.at(item.end - 1) == "*"
        };
        let items = self.items(open);
        let least = items.iter().filter(|item| !is_variadic(item) && !has(item, &["="])).count();
        least..=if items.iter().any(is_variadic) { usize::MAX } else { items.len() }
    }

    /// The words of each parameter's type, without qualifiers.
    pub(super) fn parameter_types(self, open: usize) -> Vec<Vec<&'a str>> {
        let is_type_word = |&at: &usize| {
            let is_decoration = self.at(at) == "final" || self.at(before(at)) == "@";
            self.is_word(at)
                && !is_decoration
                && !self.is_accessor(at + 1)
                && self.definition(at).is_none()
        };
        let words = |item: Range<usize>| {
            item.take_while(|&at| self.at(at) != "=")
                .filter(is_type_word)
                .map(|at| self.at(at))
                .collect()
        };
        self.items(open).into_iter().map(words).collect()
    }

    /// The last name of the type that is written from `first` on.
    pub(super) fn type_from(self, mut first: usize) -> Option<usize> {
        while TYPE_MODIFIERS.contains(&self.at(first)) {
            first += 1;
        }
        let last = self.path_end(first)?;
        let is_array = self.at(last + 1) == "[" && self.at(last + 2) == "]";
        (!is_array).then_some(last)
    }

    /// The last name of the type of a variable, or of the result of a function.
    pub(super) fn declared_type(self, name: usize, kind: Kind) -> Option<usize> {
        let is_function = is_function(kind);
        match if is_function { self.rules.result_type } else { self.rules.variable_type } {
            TypePosition::Never => None,
            TypePosition::Before => {
                let last = before(name).wrapping_sub(usize::from(self.at(before(name)) == "?"));
                Some(self.before_generics(last)).filter(|&last| self.is(last, Tag::Name))
            }
            TypePosition::After(mark) => {
                let skipped = |&at: &usize| matches!(self.at(at), "?" | "!" | "async" | "throws");
                let next = self.level(self.after_head(name, kind)).find(|at| !skipped(at))?;
                self.type_from(next + 1).filter(|_| self.at(next) == mark)
            }
        }
    }

    /// The index after a name and its parameters, if it has any.
    pub(super) fn after_head(self, name: usize, kind: Kind) -> usize {
        let parameters = self.brackets_after(name).filter(|_| is_function(kind));
        parameters.map_or(name, |open| self.close(open)) + 1
    }
}

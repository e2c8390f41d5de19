//! The type of a member access's receiver, where the text makes it plain.

use fathom_syntax::Kind;

use super::code::{Code, Tag, before};
use super::heads::{is_function, is_type};
use super::lookup::{NameLookup, Resolution};
use super::rules::ImportStyle;
use super::{choose, is_label, names};
use crate::Definition;

/// Wrapper types that must be awaited to reach the members of their argument.
const WRAPPERS: &[&str] = &["Task", "ValueTask", "Future"];
/// Expression prefixes that do not affect member lookup.
const PREFIXES: &[&str] = &["&", "*", "new", "await", "try"];

impl NameLookup<'_> {
    /// The type or module of the expression that ends at `last`.
    pub(super) fn value(&self, code: Code<'_>, last: usize, unwraps: bool) -> Option<Resolution> {
        self.step(|| match code.at(last) {
            "?" | "!" | "!!" => self.value(code, before(last), true),
            ">" => {
                self.value(code, Some(code.before_generics(last)).filter(|&it| it != last)?, false)
            }
            ")" => self.result(code, code.open(last)?, unwraps),
            "}" if code.rules.rebinds => {
                let class = self.meaning(code, before(code.open(last)?))?.definition();
                Resolution::of(class.filter(|class| is_type(class.kind())))
            }
            _ if code.is(last, Tag::Include) => self.quoted(code, last),
            _ if code.is_word(last) => {
                let is_made =
                    matches!(code.at(last), "new" | "default") && code.is_accessor(before(last));
                match self.meaning(code, last) {
                    Some(Resolution::Defined(overloads)) => {
                        let meaning =
                            Resolution::Defined(choose(code, code.span(last), overloads).targets);
                        let typed = self.type_of(&meaning.definition()?, unwraps);
                        typed.or_else(|| {
                            self.value(code, last.checked_sub(2).filter(|_| is_made)?, false)
                        })
                    }
                    None if is_made => self.value(code, last.wrapping_sub(2), false),
                    other => other,
                }
            }
            _ => None,
        })
    }

    /// The type of a call, or of a parenthesized expression.
    fn result(&self, code: Code<'_>, open: usize, unwraps: bool) -> Option<Resolution> {
        let callee = code.before_generics(before(open));
        match code.at(callee) {
            _ if code.is(open + 1, Tag::Include) => self.quoted(code, open + 1),
            "super" => self.value(code, callee, false),
            _ if code.is(callee, Tag::Name) || code.is_accessor(before(callee)) => {
                // The type of a variable is not the result type of calling it.
                let called = self.meaning(code, callee).and_then(Resolution::definition);
                let is_variable =
                    called.is_some_and(|it| !is_function(it.kind()) && !is_type(it.kind()));
                let is_made = code.at(before(callee)) == "new";
                self.value(code, Some(callee).filter(|_| is_made || !is_variable)?, unwraps)
            }
            _ => self.expression(code, open + 1),
        }
    }

    /// The type of a chain of names, members and calls from `first` on, if that is the whole
    /// expression.
    fn expression(&self, code: Code<'_>, first: usize) -> Option<Resolution> {
        let start = code.level(first).find(|&at| !PREFIXES.contains(&code.at(at)))?;
        let unwraps = (first..start).any(|at| code.at(at) == "await");
        let mut last = code.path_end(start + usize::from(code.at(start) == "@"))?;
        loop {
            let next = code.brackets_after(last).unwrap_or(last + 1);
            last = match code.at(next) {
                _ if code.is_accessor(next) => code.path_end(next)?,
                _ if code.starts_line(next) => break,
                "(" => code.close(next),
                "{" if code.rules.rebinds && code.is(last, Tag::Name) => code.close(next),
                "?" | "!" | "!!" if code.rules.rebinds || code.at(next) != "?" => next,
                ";" | "," | ")" | "}" | "else" => break,
                _ if code.is(next, Tag::Include) => next,
                _ => return None,
            };
        }
        self.value(code, last, unwraps)
    }

    /// Where to look up the members of `definition`: in itself, in its type, or in its result type.
    pub(super) fn type_of(&self, definition: &Definition, unwraps: bool) -> Option<Resolution> {
        let (code, kind) = (Code::of(&definition.file), definition.kind());
        let name = code.index_at(definition.span().start);
        let itself = || Resolution::of([definition.clone()]);
        match kind {
            _ if is_type(kind) || kind == Kind::Namespace => return itself(),
            Kind::Typedef if code.at(code.after_generics(name + 1)) != "=" => return itself(),
            Kind::Typedef => {
                return self.written_type(
                    code,
                    code.type_from(code.after_generics(name + 1) + 1)?,
                    unwraps,
                );
            }
            Kind::Enumerator => return Resolution::of(definition.parent()),
            Kind::Parameter if let Some(class) = self.class_of_receiver(code, definition, name) => {
                return Resolution::of([class]);
            }
            _ => {}
        }
        if let Some(written) = code.declared_type(name, kind).filter(|&it| code.at(it) != "var") {
            return self.written_type(code, written, unwraps);
        }
        let mark = code.after_head(name, kind);
        let is_given = matches!(code.at(mark), "=" | ":=" | "||=")
            && code.at(before(name)) != ","
            && kind != Kind::Parameter;
        match code.at(mark + 1) {
            "{" | "struct" if is_given => itself(),
            _ if is_given => {
                self.has_guessed.update(|has| has || may_change_type(code, definition, name));
                self.step(|| self.expression(code, mark + 1))
            }
            _ => None,
        }
    }

    /// In Python the first parameter of a method stands for its class.
    fn class_of_receiver(
        &self,
        code: Code<'_>,
        parameter: &Definition,
        name: usize,
    ) -> Option<Definition> {
        let is_receiver = code.rules.style == ImportStyle::Python
            && code.at(before(name)) == "("
            && matches!(parameter.name(), "self" | "cls" | "this" | "_self");
        parameter.parent()?.parent().filter(|class| is_receiver && class.kind() == Kind::Class)
    }

    fn written_type(&self, code: Code<'_>, last: usize, unwraps: bool) -> Option<Resolution> {
        self.step(|| {
            let is_generic = matches!(code.at(last + 1), "<" | "[");
            if is_generic && unwraps && WRAPPERS.contains(&code.at(last)) {
                return self.written_type(code, code.type_from(last + 2)?, false);
            }
            let named = self.meaning(code, last)?.definition()?;
            let is_named_type = is_type(named.kind()) || named.kind() == Kind::Typedef;
            self.type_of(Some(&named).filter(|_| is_named_type)?, unwraps)
        })
    }
}

/// Whether a variable is given another value, in a language where that may be of another type.
fn may_change_type(code: Code<'_>, variable: &Definition, name: usize) -> bool {
    if code.rules.has_blocks {
        return false;
    }
    let scope = variable.parent().and_then(|parent| Some(parent.symbol()?.extent));
    let is_member = |at: usize| code.is_accessor(before(at));
    let mut others = names::occurrences(code.file, variable.name()).into_iter();
    others.any(|other| {
        let at = code.index_at(other.start);
        let is_written = at != name && code.at(at + 1) == "=" && !is_label(code, at);
        is_written
            && (is_member(at) == is_member(name) || variable.kind() == Kind::Member)
            && scope.is_none_or(|scope| scope.contains(other.start))
    })
}

//! C, C++ and Objective-C, without a preprocessor or a compiler.
//!
//! A name is looked up by the language's rules among the symbols of its file's include closure.
//! Where that needs a type, the type is read from the lexemes around a symbol. A result that rests
//! on a heuristic is flagged as a guess, and a guess is never reported as resolved.

mod calls;
mod classes;
mod closure;
mod code;
mod conditions;
mod counterparts;
mod declared;
mod expression;
mod external;
mod generated;
mod guess;
mod identity;
mod includes;
mod library;
mod locals;
mod lookup;
mod macros;
mod names;
mod namespaces;
mod overloads;
mod overrides;
mod pointees;
mod pointers;
mod role;
mod signature;
mod stores;
mod symbols;
mod tables;
mod templates;
#[cfg(test)]
mod tests;
mod types;
mod unit;
mod variants;

use std::sync::Arc;

use fathom_syntax::{Kind, Language, Passing, Span};

use crate::{Answer, Certainty, Definition, Entity, File, Role, Session};
pub(crate) use closure::{IncludeGraph, prepare_includes};
use code::{Code, Lexemes};
pub(crate) use generated::generated_suffix;
pub(crate) use identity::is_unlinked;
pub(crate) use includes::includes;
use lookup::LookupKind;
pub(crate) use overrides::{may_override, possibly_overridden};
pub(crate) use pointees::{PointeeCache, pointees};
pub(crate) use pointers::{Slot, calls_through, slots_holding};
use symbols::is_function;
pub(crate) use symbols::{NON_LOCAL, is_source};
pub(crate) use tables::Tables;
use unit::TranslationUnit;
pub(crate) use variants::with_variants;

pub(crate) fn reads(file: &File) -> bool {
    reads_language(file.language)
}

pub(crate) fn reads_language(language: Language) -> bool {
    matches!(language.name(), "c" | "cxx" | "objc")
}

pub(crate) fn goto(session: &Session, file: &Arc<File>, name: Span) -> Answer {
    let unit = TranslationUnit::new(session, file);
    let mut answer = unit.answer(name);
    if answer.certainty == Certainty::Resolved
        && !answer.targets.iter().any(|it| it.is_type() || it.span() == name)
    {
        unit.likeliest_first(&mut answer.targets);
    }
    let Some(first) = answer.targets.first().filter(|it| reads(&it.file)) else { return answer };
    let is_itself = first.file.id == file.id && first.span() == name;
    let mut counterparts = unit.noting_budget(first.name(), || unit.definitions(first));
    if is_itself && counterparts.is_empty() {
        counterparts = unit.noting_budget(first.name(), || unit.declarations(first));
    }
    answer.targets.retain(|it| !counterparts.contains(it));
    answer.targets.splice(..0, counterparts);
    answer
}

/// Resolves names in `file`. What it learns for one name serves the next.
pub(crate) fn resolver<'a>(
    session: &'a Session<'a>,
    file: &Arc<File>,
) -> impl Fn(Span) -> Answer + use<'a> {
    let unit = TranslationUnit::new(session, file);
    move |name| unit.answer(name)
}

/// Gives the qualified names of definitions in `file`.
pub(crate) fn namer<'a>(
    session: &'a Session<'a>,
    file: &Arc<File>,
) -> impl Fn(&Definition) -> String + use<'a> {
    let unit = TranslationUnit::new(session, file);
    move |it| unit.noting_budget(it.name(), || unit.entity(it)).qualified_name
}

pub(crate) fn entity(session: &Session, definition: &Definition) -> Entity {
    let unit = TranslationUnit::new(session, &definition.file);
    unit.noting_budget(definition.name(), || unit.entity(definition))
}

pub(crate) fn role(session: &Session, file: &Arc<File>, name: Span) -> Role {
    let role = |code: Code, word| {
        if !code.is_initialiser(word) {
            let is_written = || {
                code.argument(word).is_some_and(|argument| {
                    let passing =
                        session.settings().written_argument(argument.callee, argument.index);
                    passing.is_some_and(|it| argument.is_address || it == Passing::Name)
                })
            };
            return match code.role(word) {
                Role::Other if is_written() => Role::Write,
                role => role,
            };
        }
        let found = TranslationUnit::new(session, file).lookup(code, word, LookupKind::MemberInit);
        if found.first().is_some_and(|it| it.definition.is_type()) {
            Role::Call
        } else {
            Role::Write
        }
    };
    with_word(file, name, role).unwrap_or(Role::Other)
}

pub(crate) fn bases(session: &Session, class: &Definition) -> Vec<(Definition, bool)> {
    let unit = TranslationUnit::new(session, &class.file);
    let bases = unit.noting_budget(class.name(), || {
        let class = unit.record_type(&class.clone().into());
        unit.note_missing(class.record().map(|it| unit.missing_bases_of(it)).unwrap_or_default());
        class.record().map(|record| unit.bases(record)).unwrap_or_default()
    });
    bases.iter().filter_map(|base| Some((base.record()?.definition()?, !base.is_guess))).collect()
}

pub(crate) fn type_of(session: &Session, definition: &Definition) -> Answer {
    let unit = TranslationUnit::new(session, &definition.file);
    let declared = || unit.declared_type(&definition.clone().into());
    let declared = definition.symbol().map(|_| unit.noting_budget(definition.name(), declared));
    let mut targets = Vec::new();
    let is_guess = declared.is_some_and(|it| it.records(&mut targets));
    Answer { targets, certainty: if is_guess { Certainty::ByName } else { Certainty::Resolved } }
}

pub(crate) fn overridden(session: &Session, method: &Definition) -> Vec<Definition> {
    let unit = TranslationUnit::new(session, &method.file);
    unit.noting_budget(method.name(), || unit.overridden(method))
}

/// The last word of each namespace that `file` nominates with `using namespace`.
pub(crate) fn used_namespaces(file: &Arc<File>) -> impl Iterator<Item = &str> {
    let directives = Code::usings_of(file).iter().filter(|using| using.is_directive);
    directives.filter_map(|using| using.path.rsplit("::").next())
}

/// Runs `read` on the lexeme of `name`. `None` in a directive other than `#define`, which is not
/// lexed.
fn with_word<T>(file: &Arc<File>, name: Span, read: impl FnOnce(Code, usize) -> T) -> Option<T> {
    let innermost = file.around(name.start).next().map(|(_, symbol)| symbol);
    let body = innermost.filter(|it| it.kind == Kind::Macro).map(|it| Lexemes::of_macro(file, it));
    let code = body.as_ref().map_or_else(|| Code::of(file), |body| Code::within(file, body));
    Some(read(code, code.index_of(name.start)?))
}

impl TranslationUnit<'_> {
    fn answer(&self, name: Span) -> Answer {
        let file = &self.origin;
        let (mut answer, is_complete) = self.with_budget(|| match file.symbol_at(name.start) {
            Some(index) => self.symbol_itself(Definition::of_symbol(file, index), name),
            None => with_word(file, name, |code, word| self.answer_in(code, word))
                .unwrap_or_else(|| self.in_directive(name)),
        });
        if !is_complete {
            answer.certainty = Certainty::ByName;
            self.session.note_unlisted(unit::too_complex(name.of(&file.text)));
        }
        answer
    }

    fn symbol_itself(&self, definition: Definition, name: Span) -> Answer {
        let declared = match definition.qualifier() {
            Some(_) => self.first_declaration(&definition),
            None => Some(definition.clone()),
        };
        let certainty = if declared.is_some() { Certainty::Resolved } else { Certainty::ByName };
        let text = name.of(&self.origin.text);
        // The name of a constructor or a destructor is a use of the class too.
        let class = declared
            .and_then(|it| it.class())
            .filter(|it| it.name() == text.trim_start_matches('~'));
        // A macro with a body after it, such as `TEST(Parser, Empty) {`, passes for a function.
        let has_type = definition.symbol().is_some_and(|it| it.extent.start < it.name.start);
        let may_be_macro =
            is_function(definition.kind()) && (!has_type || !text.contains(char::is_lowercase));
        let macros =
            if may_be_macro { self.macros(&self.origin, text, name.start) } else { Vec::new() };
        Answer { targets: macros.into_iter().chain([definition]).chain(class).collect(), certainty }
    }

    fn answer_in(&self, code: Code, word: usize) -> Answer {
        let choice = self.candidates_for(code, word);
        let certainty = match &choice.found[..] {
            [] if self.is_external(code, word) => return Answer::external(),
            [] => {
                let guesses = self.with_budget(|| self.guesses(code, word)).0;
                if guesses.iter().any(|it| it.class().is_some()) {
                    self.note_missing_behind(code, word);
                }
                return Answer::by_name(guesses);
            }
            found if found.iter().any(|it| it.is_guess) => Certainty::ByName,
            _ if choice.is_ambiguous => Certainty::OneOf,
            _ => Certainty::Resolved,
        };
        Answer { targets: choice.found.into_iter().map(|it| it.definition).collect(), certainty }
    }

    fn in_directive(&self, name: Span) -> Answer {
        let text = name.of(&self.origin.text);
        let targets = self.macros(&self.origin, text, name.start);
        match targets.is_empty() {
            true => Answer::by_name(self.same_named(text).to_vec()),
            false => Answer { targets, certainty: Certainty::Resolved },
        }
    }
}

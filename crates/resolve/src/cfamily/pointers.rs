//! Calls through function pointers: from a function to the members and variables that hold it, and
//! from those to their calls.
//!
//! A pointer is told from another by its declaration alone, so all objects of one struct count as
//! one. A value is followed only where it is the name of a function.

use std::sync::Arc;

use fathom_syntax::cfamily::Tag;
use fathom_syntax::{Kind, KindSet};
use foldhash::HashSet;

use super::code::Code;
use super::symbols::{is_cxx, is_function, is_source, only};
use super::types::{FoundDecl, TypeKind};
use super::unit::{TranslationUnit, named_in, too_complex};
use super::with_word;
use crate::{Certainty, Definition, Entity, File, FileId, Note, Role, Session, Use, Via};

/// Up to this many files are read without first searching their text.
const FEW_FILES: usize = 32;

/// A symbol, without keeping its file in memory.
pub(super) type SymbolId = (FileId, u32);

/// A member or a variable that holds some function.
pub(crate) struct Slot {
    pointer: Pointer,
    /// Whether it is only guessed that the function goes into this pointer and not a namesake.
    is_guess: bool,
    via: Via,
    /// The files that may call through it, sorted.
    pub(crate) files: Vec<FileId>,
}

/// A member or a variable whose type is a pointer to a function, or an array of those.
pub(super) struct Pointer {
    pub(super) definition: Definition,
    pub(super) entity: Entity,
}

impl Pointer {
    pub(super) fn new(session: &Session, definition: Definition) -> Pointer {
        Pointer { entity: session.identity(&definition), definition }
    }

    pub(super) fn is(&self, session: &Session, other: &Definition) -> bool {
        self.definition == *other
            || self.definition.name() == other.name() && self.entity.is(&session.identity(other))
    }

    /// The files that can name it, and in which one of `regexes` may match. Sorted.
    pub(super) fn files(&self, session: &Session, regexes: &[String]) -> Vec<FileId> {
        let mut files = match self.entity.home {
            Some(home) => session.noting_failure(session.sharing_unit(home)).unwrap_or_default(),
            None if self.definition.kind() != Kind::Member || !is_plain(self.definition.name()) => {
                session.using(self.definition.name())
            }
            None => regexes.iter().flat_map(|regex| session.matching(regex)).collect(),
        };
        files.retain(|&id| super::reads_language(session.language(id)));
        files.sort_unstable();
        files.dedup();
        files
    }

    /// The files that may call through it. `regex` matches such a call. Sorted.
    fn calling_files(&self, session: &Session, regex: String) -> Vec<FileId> {
        let mut files = self.files(session, &[regex]);
        if let Some(record) = session.record_of(self.definition.name()) {
            let calling = record.take_files(&mut files, |meaning| {
                let is_other = meaning.certainty == Certainty::Resolved
                    && !meaning.targets.is_empty()
                    && meaning.targets.iter().all(|it| !record.entity_of(it).is(&self.entity));
                meaning.role == Role::Call && (!is_other || self.entity.offset.is_some())
            });
            files.extend(calling);
            files.sort_unstable();
        }
        files
    }

    pub(super) fn via(&self, session: &Session, table: Option<SymbolId>) -> Via {
        let table = table.and_then(|table| load(session, table));
        Via { member: self.entity.qualified_name.clone(), table }
    }
}

/// The pointers that `function` is stored in, each with the nearest table that does so. `files` are
/// those that name the function.
pub(crate) fn slots_holding(
    session: &Session,
    function: &Definition,
    entity: &Entity,
    mut files: Vec<FileId>,
) -> Vec<Slot> {
    let name = function.name();
    let is_native = super::reads(&function.file) || crate::scoped::is_assembly(&function.file);
    let is_method = function.class().is_some() || function.qualifier().is_some();
    if !is_native || !is_function(function.kind()) || is_method || !is_plain(name) {
        return Vec::new();
    }
    files.retain(|&id| super::reads_language(session.language(id)));
    let mut passing = Vec::new();
    if let Some(record) = session.record_of(name) {
        passing = record.take_files(&mut files, |meaning| meaning.is_value);
    }
    if files.len() > FEW_FILES {
        let not_calling = session.matching(&format!(r"\b{name}\b\s*([^(<\s]|$)"));
        files.retain(|id| not_calling.binary_search(id).is_ok());
    }
    files.extend(passing);
    let files = session.nearest_first(&function.file.path, &files);
    let references = session.scan(&files, |session, file| {
        let unit = TranslationUnit::new(session, file);
        let spans = file.occurrences(name).filter(|it| file.symbol_at(it.start).is_none());
        let mut references = Vec::new();
        for span in spans {
            let read =
                |code: Code, word| unit.noting_budget(name, || unit.holders(code, word, entity));
            let Some(holders) = with_word(file, span, read).flatten() else { continue };
            let holders =
                holders.iter().filter_map(|it| Some((id_of(&it.definition)?, it.is_guess)));
            references.push((Vec::from_iter(holders), table_at(file, span.start)));
        }
        references
    });
    // What stands outside any definition, as in `EXPORT_SYMBOL(f)`, passes the function to no code.
    let mut others = references.iter().filter(|(holders, _)| holders.is_empty());
    if let Some(table) = others.find_map(|(_, table)| load(session, (*table)?)) {
        session.note(Note::NotFollowed(format!(
            "{name} is also passed on by {} in {}, and calls that come of that are not followed",
            table.name(),
            table.file.path
        )));
    }
    let mut stores = Vec::new();
    for (holders, table) in references {
        stores.extend(holders.into_iter().map(|(holder, is_guess)| (holder, is_guess, table)));
    }
    stores.sort_by_key(|&(_, is_guess, _)| is_guess);
    let mut seen = HashSet::default();
    let slot = |(holder, is_guess, table)| {
        let pointer = Pointer::new(session, load(session, holder)?);
        let calls = format!(r"(^|[.>])\s*\b{}\b\s*([(),\[]|$)", pointer.definition.name());
        let calls = if is_cxx(&pointer.definition.file) {
            // A method calls its own object's member without an accessor.
            format!(r"\b{}\b", pointer.definition.name())
        } else {
            calls
        };
        let (via, files) = (pointer.via(session, table), pointer.calling_files(session, calls));
        Some(Slot { pointer, is_guess, via, files })
    };
    stores.into_iter().filter(|(holder, ..)| seen.insert(*holder)).filter_map(slot).collect()
}

/// The calls in `file` that go through `slot`, and by name those that may.
pub(crate) fn calls_through(session: &Session, file: &Arc<File>, slot: &Slot) -> Vec<Use> {
    let unit = TranslationUnit::new(session, file);
    let call = |code: Code, word| {
        let called = || unit.with_budget(|| unit.called_pointers(code, word));
        let (called, is_complete) = (code.role(word) == Role::Call).then(called)?;
        if !is_complete {
            session.note(Note::Limit(too_complex(code.text(word))));
        }
        let found = called.iter().find(|it| slot.pointer.is(session, &it.definition))?;
        let is_resolved = is_complete && !found.is_guess && !slot.is_guess;
        let via = Some(slot.via.clone());
        Some(Use { span: code.span(word), role: Role::Call, is_resolved, via })
    };
    let spans = file.occurrences(slot.pointer.definition.name());
    let spans = spans.filter(|span| file.symbol_at(span.start).is_none());
    spans.filter_map(|span| with_word(file, span, call)?).collect()
}

impl TranslationUnit<'_> {
    pub(super) fn is_pointer(&self, found: &FoundDecl) -> bool {
        let definition = &found.definition;
        matches!(definition.kind(), Kind::Member | Kind::Variable | Kind::Declaration)
            && !definition.is_tag()
            && matches!(
                self.declared_type(found).kind,
                TypeKind::Callable(_) | TypeKind::External(_) | TypeKind::Unknown
            )
    }

    /// What the call of the name at `word` may go through. A guess must take that many arguments.
    pub(super) fn called_pointers(&self, code: Code, word: usize) -> Vec<FoundDecl> {
        let open = code.skip_if(word + 1, Tag::CloseParen);
        let count = (code.tag(open) == Tag::OpenParen).then(|| code.items(code.inside(open)).len());
        let mut found = self.objects_at(code, word);
        found.retain(|it| {
            !it.is_guess || arity(it).zip(count).is_none_or(|(arity, count)| arity == count)
        });
        found
    }

    /// The pointers that get the value at `word`. `None` unless that is the address of the function
    /// `entity`.
    fn holders(&self, code: Code, word: usize, entity: &Entity) -> Option<Vec<FoundDecl>> {
        let is_compared = [code.text_before(word), code.text(word + 1)]
            .iter()
            .any(|it| matches!(*it, "==" | "!="));
        let is_member = matches!(code.text_before(word), "." | "->");
        if is_compared || is_member || code.tag(code.after_word(word)) == Tag::OpenParen {
            return None;
        }
        let functions = self.functions_at(code, word)?;
        let function = functions.iter().find(|it| self.session.identity(it).is(entity))?;
        let value = self
            .stored_value(code, word)
            .filter(|it| code.values(it.clone()).names.contains(&word));
        let mut found = value.map(|it| self.destinations(code, it.start)).unwrap_or_default();
        found.retain(|it| self.is_pointer(it) && fits(it, function));
        Some(found)
    }

    /// The functions that the name at `word` stands for; `None` if it is a variable.
    pub(super) fn functions_at(&self, code: Code, word: usize) -> Option<Vec<Definition>> {
        let name = code.text(word);
        let is_other = |it: &Definition| !is_function(it.kind());
        let all = KindSet::matching(|_| true);
        let own: Vec<_> = named_in(code.file, name, only(Kind::Function)).collect();
        // Most tables list their own file's functions, and this spares reading its includes.
        if !own.is_empty()
            && !is_cxx(code.file)
            && !named_in(code.file, name, all).any(|it| is_other(&it) && it.kind() != Kind::Macro)
        {
            return Some(own);
        }
        // Most others list a function that the tree defines once, as `seq_read` is.
        let files = self
            .session
            .defining(name, KindSet::matching(|it| !it.is_local() && it != Kind::Prototype));
        if files.len() == 1
            && !is_cxx(code.file)
            && named_in(code.file, name, all).next().is_none()
            && code.macro_parameter(word).is_none()
            && let [function] = &self.session.all_symbols_in(&files, name, only(Kind::Function))[..]
            && !function.has_specifier("static")
            && super::reads(&function.file)
        {
            return Some(vec![function.clone()]);
        }
        let found = self.candidates_for(code, word).found.into_iter().map(|it| it.definition);
        let mut found: Vec<_> = found.collect();
        if found.is_empty() && name != "NULL" {
            let is_shared = |it: &&Definition| {
                is_function(it.kind()) && !(is_source(&it.file.path) && it.has_specifier("static"))
            };
            found.extend(self.same_named(name).iter().filter(is_shared).cloned());
        }
        let is_variable =
            !found.is_empty() && found.iter().all(|it| is_other(it) && it.kind() != Kind::Macro);
        found.retain(|it| !is_other(it));
        (!is_variable).then_some(found)
    }
}

/// How many parameters a pointer has, if they are written in its declaration and are not variadic.
fn arity(pointer: &FoundDecl) -> Option<usize> {
    let (code, after) = (pointer.code(), pointer.word() + 1);
    let is_written = code.tag(after) == Tag::CloseParen && code.tag(after + 1) == Tag::OpenParen;
    let parameters = is_written.then(|| code.parameters(after + 1))?;
    parameters.iter().all(|it| !it.is_variadic).then_some(parameters.len())
}

/// Whether `function` can be stored in `pointer`. Only a guess is put to the test.
pub(super) fn fits(pointer: &FoundDecl, function: &Definition) -> bool {
    let takes = |count| FoundDecl::from(function.clone()).takes(count);
    !pointer.is_guess || !super::reads(&function.file) || arity(pointer).is_none_or(takes)
}

/// The variable, function or macro in whose definition a store at `offset` is written.
pub(super) fn table_at(file: &File, offset: u32) -> Option<SymbolId> {
    let mut around = file.around(offset);
    let is_table = |kind| matches!(kind, Kind::Variable | Kind::Function | Kind::Macro);
    around.find(|(_, it)| is_table(it.kind)).map(|(index, _)| (file.id, index))
}

/// Whether `name` can stand in a regex as it is.
pub(super) fn is_plain(name: &str) -> bool {
    name.chars().all(|it| it.is_alphanumeric() || it == '_')
}

pub(super) fn id_of(definition: &Definition) -> Option<SymbolId> {
    Some((definition.file.id, definition.index()?))
}

pub(super) fn load(session: &Session, (file, index): SymbolId) -> Option<Definition> {
    Some(Definition::of_symbol(&session.load(file)?, index))
}

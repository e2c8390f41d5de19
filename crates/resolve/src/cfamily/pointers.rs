//! Calls through function pointers: from a function to the members and variables that hold it, and
//! from those to the functions that are stored in them.
//!
//! A pointer is told from another by its declaration alone, so all objects of one struct count as
//! one. A value is followed only where it is the name of a function.

use std::sync::Arc;

use fathom_syntax::cfamily::Tag;
use fathom_syntax::{Kind, KindSet, Span};
use foldhash::HashSet;

use super::code::Code;
use super::symbols::{is_function, is_record, is_source, only};
use super::types::{FoundDecl, TypeKind};
use super::unit::{TranslationUnit, named_in};
use super::with_word;
use crate::cache::Cache;
use crate::{Definition, Entity, File, FileId, Note, Role, Session, Use, Via};

/// Up to this many files are read without first searching their text.
const FEW_FILES: usize = 32;
/// The most functions that are listed for one pointer, since each keeps its file in memory.
/// Reaching it leaves a note.
const MAX_POINTEES: usize = 2000;

/// A symbol, without keeping its file in memory.
type SymbolId = (FileId, u32);

/// What is stored in each pointer, for each preferred architecture.
pub(crate) type PointeeCache = Cache<(SymbolId, Option<String>), Arc<[Store]>>;

/// One place where a pointer gets a value.
#[derive(Clone, Copy)]
pub(crate) struct Store {
    /// `None` if the value is not the name of a function.
    function: Option<SymbolId>,
    table: Option<SymbolId>,
}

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
struct Pointer {
    definition: Definition,
    entity: Entity,
}

impl Pointer {
    fn new(session: &Session, definition: Definition) -> Pointer {
        Pointer { entity: session.identity(&definition), definition }
    }

    fn is(&self, session: &Session, other: &Definition) -> bool {
        self.definition == *other
            || self.definition.name() == other.name() && self.entity.is(&session.identity(other))
    }

    /// The files that can name it, and in which one of `regexes` may match. Sorted.
    fn files(&self, session: &Session, regexes: &[String]) -> Vec<FileId> {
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

    fn via(&self, session: &Session, table: Option<SymbolId>) -> Via {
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
    if files.len() > FEW_FILES {
        let not_calling = session.matching(&format!(r"\b{name}\b\s*([^(<\s]|$)"));
        files.retain(|id| not_calling.binary_search(id).is_ok());
    }
    let mut stores =
        session.scan(&session.nearest_first(&function.file.path, &files), |session, file| {
            let unit = TranslationUnit::new(session, file);
            let mut stores = Vec::new();
            for span in file.occurrences(name).filter(|it| file.symbol_at(it.start).is_none()) {
                let holders =
                    |code: Code, word| unit.with_budget(|| unit.holders(code, word, entity)).0;
                let holders = with_word(file, span, holders).unwrap_or_default();
                stores.extend(holders.iter().filter_map(|it| {
                    Some((id_of(&it.definition)?, it.is_guess, table_at(file, span.start)))
                }));
            }
            stores
        });
    stores.sort_by_key(|&(_, is_guess, _)| is_guess);
    let mut seen = HashSet::default();
    let slot = |(holder, is_guess, table)| {
        let pointer = Pointer::new(session, load(session, holder)?);
        let calls = format!(r"(^|[.>])\s*\b{}\b\s*([(),\[]|$)", pointer.definition.name());
        let calls = if super::symbols::is_cxx(&pointer.definition.file) {
            // A method calls its own object's member without an accessor.
            format!(r"\b{}\b", pointer.definition.name())
        } else {
            calls
        };
        let (via, files) = (pointer.via(session, table), pointer.files(session, &[calls]));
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
        let found = called.iter().find(|it| slot.pointer.is(session, &it.definition))?;
        let is_resolved = is_complete && !found.is_guess && !slot.is_guess;
        let via = Some(slot.via.clone());
        Some(Use { span: code.span(word), role: Role::Call, is_resolved, via })
    };
    let spans = file.occurrences(slot.pointer.definition.name());
    let spans = spans.filter(|span| file.symbol_at(span.start).is_none());
    spans.filter_map(|span| with_word(file, span, call)?).collect()
}

pub(crate) fn pointees(session: &Session, file: &Arc<File>, name: Span) -> Vec<(Definition, Via)> {
    let unit = TranslationUnit::new(session, file);
    let mut called = match file.symbol_at(name.start) {
        Some(index) => vec![Definition::of_symbol(file, index).into()],
        None => {
            with_word(file, name, |code, word| unit.called_pointers(code, word)).unwrap_or_default()
        }
    };
    called.retain(|it| unit.is_pointer(it));
    let Some(first) = called.first() else { return Vec::new() };
    let pointer = Pointer::new(session, first.definition.clone());
    if called.iter().any(|it| it.is_guess && !pointer.is(session, &it.definition)) {
        session.note(Note::Limit(format!(
            "the type that holds {} is not known in {}, so the functions that it may point to are \
             not listed",
            pointer.definition.name(),
            file.path
        )));
        return Vec::new();
    }
    let Some(id) = id_of(&pointer.definition) else { return Vec::new() };
    let key = (id, session.arch.map(str::to_owned));
    let stores = session.list(&session.resolver.pointees, &key, || stores_into(session, &pointer));
    let member = &pointer.entity.qualified_name;
    if stores.iter().any(|it| it.function.is_none()) {
        session.note(Note::Limit(format!(
            "{member} is also set from variables or other pointers, which are not followed"
        )));
    }
    let functions = stores.iter().filter_map(|it| Some((it.function?, it.table)));
    let count = functions.clone().count();
    if count > MAX_POINTEES {
        session.note(Note::Limit(format!(
            "{count} functions are stored in {member}, and only the nearest {MAX_POINTEES} are listed"
        )));
    }
    let describe =
        |(function, table)| Some((load(session, function)?, pointer.via(session, table)));
    functions.take(MAX_POINTEES).filter_map(describe).collect()
}

/// One store for each function that `pointer` is given, the nearest first.
fn stores_into(session: &Session, pointer: &Pointer) -> Vec<Store> {
    let definition = &pointer.definition;
    let types = listing_types(definition);
    let mut regexes = vec![format!(r"\b{}\b\s*(\[.*\]\s*)?(=|$)", definition.name())];
    // A list in which a name follows a brace, a comma, a line end or a comment with no designator.
    let positional = r"[^;(){}=]*[=)]\s*(\{|\{([^;]|;[^\n])*([,{\n]|\*/))[ \t]*[A-Za-z_&(]";
    regexes.extend(types.iter().map(|name| format!(r"\b{name}\b{positional}")));
    let files = session.nearest_first(&definition.file.path, &pointer.files(session, &regexes));
    let tag = definition.parent().filter(|it| is_record(it.kind()));
    let is_unique =
        |tag: &Definition| session.defining(tag.name(), KindSet::matching(is_record)).len() == 1;
    let sought =
        Sought { pointer, types, has_unique_tag: tag.as_ref().is_some_and(is_unique), tag };
    let mut stores = session
        .scan(&files, |session, file| TranslationUnit::new(session, file).stores_into(&sought));
    let mut seen = HashSet::default();
    stores.retain(|it| seen.insert(it.function));
    stores
}

/// A pointer whose stores are sought.
struct Sought<'a> {
    pointer: &'a Pointer,
    /// The names of the types whose lists can give it a value.
    types: Vec<&'a str>,
    tag: Option<Definition>,
    /// Whether no other struct has the name of `tag`.
    has_unique_tag: bool,
}

impl TranslationUnit<'_> {
    fn is_pointer(&self, found: &FoundDecl) -> bool {
        let definition = &found.definition;
        matches!(definition.kind(), Kind::Member | Kind::Variable | Kind::Declaration)
            && !definition.is_tag()
            && matches!(
                self.declared_type(found).kind,
                TypeKind::Callable(_) | TypeKind::External(_) | TypeKind::Unknown
            )
    }

    /// What the call of the name at `word` may go through. A guess must take that many arguments.
    fn called_pointers(&self, code: Code, word: usize) -> Vec<FoundDecl> {
        let open = code.skip_if(word + 1, Tag::CloseParen);
        let count = (code.tag(open) == Tag::OpenParen).then(|| code.items(code.inside(open)).len());
        let mut found = self.objects_at(code, word);
        found.retain(|it| {
            !it.is_guess || arity(it).zip(count).is_none_or(|(arity, count)| arity == count)
        });
        found
    }

    /// The pointers that get the value at `word`, if that is the function `entity`.
    fn holders(&self, code: Code, word: usize, entity: &Entity) -> Vec<FoundDecl> {
        let is_called = code.tag(word + 1) == Tag::OpenParen;
        let value = (!is_called).then(|| code.stored_value(word)).flatten();
        let Some(value) = value.filter(|it| code.values(it.clone()).names.contains(&word)) else {
            return Vec::new();
        };
        let functions = self.functions_at(code, word).unwrap_or_default();
        let Some(function) = functions.iter().find(|it| self.session.identity(it).is(entity))
        else {
            return Vec::new();
        };
        let found = self.destinations(code, value.start).into_iter();
        found.filter(|it| self.is_pointer(it) && fits(it, function)).collect()
    }

    /// The functions that the name at `word` stands for; `None` if it is a variable.
    fn functions_at(&self, code: Code, word: usize) -> Option<Vec<Definition>> {
        let name = code.text(word);
        let is_other = |it: &Definition| !is_function(it.kind());
        let all = KindSet::matching(|_| true);
        let own: Vec<_> = named_in(code.file, name, only(Kind::Function)).collect();
        // Most tables list their own file's functions, and this spares reading its includes.
        if !own.is_empty()
            && !super::symbols::is_cxx(code.file)
            && !named_in(code.file, name, all).any(|it| is_other(&it) && it.kind() != Kind::Macro)
        {
            return Some(own);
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

    /// The stores into a pointer in the origin file.
    fn stores_into(&self, sought: &Sought) -> Vec<Store> {
        let file = &self.origin;
        let mut stores = Vec::new();
        for span in file.occurrences(sought.pointer.definition.name()) {
            with_word(file, span, |code, word| {
                let written = code.initialised_tag(word).map(|tag| code.text(tag));
                let is_other =
                    written.is_some() && written != sought.tag.as_ref().map(Definition::name);
                if let Some(assign) = code.assignment_after(word).filter(|_| !is_other) {
                    let is_certain = written.is_some() && sought.has_unique_tag;
                    for value in code.stored_values(assign + 1) {
                        stores.extend(self.stores_of(code, value, sought.pointer, is_certain));
                    }
                }
            });
        }
        for span in sought.types.iter().flat_map(|name| file.occurrences(name)) {
            with_word(file, span, |code, word| {
                let values = code.list_after_type(word).map(|open| code.stored_values(open));
                for value in values.into_iter().flatten() {
                    if code.tag_before(value.start) != Tag::Assign {
                        stores.extend(self.stores_of(code, value, sought.pointer, false));
                    }
                }
            });
        }
        stores
    }

    /// The functions in `value`, if that goes into `pointer`, which `is_certain` may vouch for.
    fn stores_of(
        &self,
        code: Code,
        value: std::ops::Range<usize>,
        pointer: &Pointer,
        is_certain: bool,
    ) -> Vec<Store> {
        let values = code.values(value.clone());
        if values.names.is_empty() && !values.is_computed {
            return Vec::new();
        }
        let table = table_at(code.file, code.offset(value.start));
        let (stores, _) = self.with_budget(|| {
            let destination = match is_certain {
                true => FoundDecl::from(pointer.definition.clone()),
                false => (self.destinations(code, value.start).into_iter())
                    .find(|it| pointer.is(self.session, &it.definition))?,
            };
            let mut is_computed = values.is_computed;
            let mut functions = Vec::new();
            for &word in &values.names {
                let found = self.functions_at(code, word);
                is_computed |= found.is_none();
                functions.extend(found.into_iter().flatten().filter(|it| fits(&destination, it)));
            }
            let functions = self.defined(functions).into_iter().filter_map(|it| id_of(&it));
            let unknown = (is_computed && !destination.is_guess).then_some(None);
            Some(
                functions
                    .map(Some)
                    .chain(unknown)
                    .map(|function| Store { function, table })
                    .collect(),
            )
        });
        stores.unwrap_or_default()
    }

    /// The definitions of `functions`, or the prototypes of those that have none in C.
    fn defined(&self, functions: Vec<Definition>) -> Vec<Definition> {
        let is_defined = |name: &str| {
            functions.iter().any(|it| it.kind() == Kind::Function && it.name() == name)
        };
        let of_function = |function: &Definition| match function.kind() {
            Kind::Prototype if is_defined(function.name()) => Vec::new(),
            Kind::Prototype => Some(self.definitions(function))
                .filter(|definitions| !definitions.is_empty())
                .unwrap_or_else(|| vec![function.clone()]),
            _ => vec![function.clone()],
        };
        functions.iter().flat_map(of_function).collect()
    }
}

impl Code<'_> {
    /// The `=` that gives a value to the name at `word`, or to an element of it.
    fn assignment_after(self, word: usize) -> Option<usize> {
        // In `int (*name)(int) = …` it follows the parameters.
        let is_nested = self.declares(word).is_some() && self.tag_before(word) == Tag::Star;
        let open = self.outer(word);
        let from = if is_nested && self.tag(open) == Tag::OpenParen { open } else { word + 1 };
        let end = match self.declares(word) {
            Some(_) => self.seek(from, |tag| matches!(tag, Tag::Assign | Tag::Comma)),
            None => self.seek(from, |tag| tag != Tag::OpenBracket),
        };
        (self.tag(end) == Tag::Assign).then_some(end)
    }

    /// The list that initializes a variable or a compound literal of the type at `word`.
    fn list_after_type(self, word: usize) -> Option<usize> {
        let end = self.seek(word, |tag| matches!(tag, Tag::Assign | Tag::Comma | Tag::OpenBrace));
        // A variable may be declared together with its type.
        let end = match self.tag(end) {
            Tag::OpenBrace => self.seek(end, |tag| tag == Tag::Assign),
            _ => end,
        };
        let precedes = matches!(self.tag(end), Tag::Assign | Tag::CloseParen);
        (precedes && self.tag(end + 1) == Tag::OpenBrace).then_some(end + 1)
    }
}

/// The names of the types whose lists can give `member` a value: its own struct, and those of the
/// same file that embed that.
fn listing_types(member: &Definition) -> Vec<&str> {
    let file = &member.file;
    let is_member = member.kind() == Kind::Member;
    let mut names = if is_member { record_names(file, member.span().start) } else { Vec::new() };
    let mut next = 0;
    while let Some(&name) = names.get(next) {
        let code = Code::of(file);
        for word in file.occurrences(name).filter_map(|span| code.index_of(span.start)) {
            if code.declares(word + 1) == Some(Kind::Member) {
                let mut outer = record_names(file, code.offset(word + 1));
                outer.retain(|it| !names.contains(it));
                names.extend(outer);
            }
        }
        next += 1;
    }
    names
}

/// The tag of the struct whose member is at `offset`, and the name that a typedef of it gives.
fn record_names(file: &Arc<File>, offset: u32) -> Vec<&str> {
    let code = Code::of(file);
    let tag = file.around(offset).find(|(_, it)| is_record(it.kind));
    let after = code.braces_around(code.index_from(offset)).map(|body| code.skip(body));
    let typedef = after.filter(|&at| code.declares(at).is_some()).map(|at| code.text(at));
    let names = tag.map(|(_, it)| it.name_in(&file.text)).into_iter().chain(typedef);
    names.filter(|name| is_plain(name)).collect()
}

/// How many parameters a pointer has, if they are written in its declaration and are not variadic.
fn arity(pointer: &FoundDecl) -> Option<usize> {
    let (code, after) = (pointer.code(), pointer.word() + 1);
    let is_written = code.tag(after) == Tag::CloseParen && code.tag(after + 1) == Tag::OpenParen;
    let parameters = is_written.then(|| code.parameters(after + 1))?;
    parameters.iter().all(|it| !it.is_variadic).then_some(parameters.len())
}

/// Whether `function` can be stored in `pointer`. Only a guess is put to the test.
fn fits(pointer: &FoundDecl, function: &Definition) -> bool {
    let takes = |count| FoundDecl::from(function.clone()).takes(count);
    !pointer.is_guess || !super::reads(&function.file) || arity(pointer).is_none_or(takes)
}

/// The variable, function or macro in whose definition a store at `offset` is written.
fn table_at(file: &File, offset: u32) -> Option<SymbolId> {
    let mut around = file.around(offset);
    let is_table = |kind| matches!(kind, Kind::Variable | Kind::Function | Kind::Macro);
    around.find(|(_, it)| is_table(it.kind)).map(|(index, _)| (file.id, index))
}

/// Whether `name` can stand in a regex as it is.
fn is_plain(name: &str) -> bool {
    name.chars().all(|it| it.is_alphanumeric() || it == '_')
}

fn id_of(definition: &Definition) -> Option<SymbolId> {
    Some((definition.file.id, definition.index()?))
}

fn load(session: &Session, (file, index): SymbolId) -> Option<Definition> {
    Some(Definition::of_symbol(&session.load(file)?, index))
}

//! From a function pointer to the functions that are stored in it.

use std::sync::Arc;

use fathom_syntax::cfamily::Tag;
use fathom_syntax::{Kind, KindSet, Span};
use foldhash::HashSet;

use super::code::Code;
use super::pointers::{Pointer, SymbolId, fits, id_of, is_plain, load, table_at};
use super::symbols::is_record;
use super::types::FoundDecl;
use super::unit::TranslationUnit;
use super::with_word;
use crate::cache::Cache;
use crate::{Definition, File, Note, Session, Via};

/// The most functions that are listed for one pointer, since each keeps its file in memory.
/// Reaching it leaves a note.
const MAX_POINTEES: usize = 2000;

/// The most structs of other files whose positional lists are sought for one member, and the most
/// files that are read to find them. Reaching either leaves a note.
const MAX_OUTER_TYPES: usize = 8;
const MAX_OUTER_FILES: usize = 32;

/// What is stored in each pointer, for each preferred architecture.
pub(crate) type PointeeCache = Cache<(SymbolId, Option<String>), Stores>;

#[derive(Clone)]
pub(crate) struct Stores {
    all: Arc<[Store]>,
    /// Whether the positional lists of every struct that holds the pointer were read.
    has_all_lists: bool,
}

/// One place where a pointer gets a value.
#[derive(Clone, Copy)]
pub(crate) struct Store {
    /// `None` if the value is not the name of a function.
    function: Option<SymbolId>,
    table: Option<SymbolId>,
}

pub(crate) fn pointees(session: &Session, file: &Arc<File>, name: Span) -> Vec<(Definition, Via)> {
    let unit = TranslationUnit::new(session, file);
    let mut called = match file.symbol_at(name.start) {
        Some(index) => vec![Definition::of_symbol(file, index).into()],
        None => {
            let called = || with_word(file, name, |code, word| unit.called_pointers(code, word));
            unit.noting_budget(name.of(&file.text), called).unwrap_or_default()
        }
    };
    called.retain(|it| unit.is_pointer(it));
    let Some(first) = called.first() else { return Vec::new() };
    let pointer = Pointer::new(session, first.definition.clone());
    if called.iter().any(|it| it.is_guess && !pointer.is(session, &it.definition)) {
        session.note(Note::NotFollowed(format!(
            "the type that holds {} is not known in {}, so the functions that it may point to are \
             not listed",
            pointer.definition.name(),
            file.path
        )));
        return Vec::new();
    }
    let Some(id) = id_of(&pointer.definition) else { return Vec::new() };
    let key = (id, session.arch.map(str::to_owned));
    let Stores { all: stores, has_all_lists } =
        session.cached(&session.resolver.pointees, &key, || {
            let stores = stores_into(session, &pointer);
            let weight = size_of_val(&*stores.all);
            (stores, weight)
        });
    let member = &pointer.entity.qualified_name;
    if !has_all_lists {
        session.note(Note::NotFollowed(format!(
            "many other structs hold {member}, and their lists are read only where they name it"
        )));
    }
    if stores.iter().any(|it| it.function.is_none()) {
        session.note(Note::NotFollowed(format!(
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
fn stores_into(session: &Session, pointer: &Pointer) -> Stores {
    let definition = &pointer.definition;
    let (types, has_all_lists) = listing_types(session, definition);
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
    Stores { all: stores.into(), has_all_lists }
}

/// A pointer whose stores are sought.
struct Sought<'a> {
    pointer: &'a Pointer,
    /// The names of the types whose lists can give it a value.
    types: Vec<String>,
    tag: Option<Definition>,
    /// Whether no other struct has the name of `tag`.
    has_unique_tag: bool,
}

impl TranslationUnit<'_> {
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
        let stores = self.noting_budget(pointer.definition.name(), || {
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

/// The names of the types whose lists can give `member` a value: its own struct, and those that
/// embed or rename that. False if there are too many to seek them all.
fn listing_types(session: &Session, member: &Definition) -> (Vec<String>, bool) {
    let mut names = Vec::new();
    if member.kind() == Kind::Member {
        names.extend(record_names(&member.file, member.span().start).into_iter().map(String::from));
    }
    add_outer_types(&member.file, &mut names);
    let (own, mut sought) = (names.len(), 0);
    while sought < names.len() {
        let any = names[sought..].join("|");
        let mut files =
            session.matching(&format!(r"(^[ \t]|[{{;]|typedef)[^=(]*\b({any})\s+\w+\s*[\[,;]"));
        files.retain(|&id| super::reads_language(session.language(id)));
        if files.len() > MAX_OUTER_FILES {
            return (names, false);
        }
        sought = names.len();
        for file in files.into_iter().filter_map(|id| session.load(id)) {
            add_outer_types(&file, &mut names);
        }
        if names.len() > own + MAX_OUTER_TYPES {
            names.truncate(sought);
            return (names, false);
        }
    }
    (names, true)
}

/// Adds the types of `file` that embed or rename one of `names`, at any depth.
fn add_outer_types(file: &Arc<File>, names: &mut Vec<String>) {
    let (code, mut next) = (Code::of(file), 0);
    while let Some(name) = names.get(next).cloned() {
        for word in file.occurrences(&name).filter_map(|span| code.index_of(span.start)) {
            let outer = match code.declares(word + 1) {
                Some(Kind::Member) => record_names(file, code.offset(word + 1)),
                Some(Kind::Typedef) => vec![code.text(word + 1)],
                _ => continue,
            };
            for name in outer.into_iter().filter(|it| is_plain(it)) {
                if !names.iter().any(|it| it == name) {
                    names.push(name.to_owned());
                }
            }
        }
        next += 1;
    }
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

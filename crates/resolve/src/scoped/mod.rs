//! The languages outside the C family and [`crate::typed`], through one mechanism that [`rules`]
//! adapts to each.
//!
//! A name is looked up in the enclosing blocks, then in its containers and their bases, then in its
//! file, its imports and its package. A member is looked up in the type of its receiver.

mod code;
mod flat;
mod heads;
mod imports;
mod locals;
mod lookup;
mod members;
mod modules;
mod names;
mod packages;
mod relations;
mod rules;
#[cfg(test)]
mod tests;
mod values;

use std::sync::Arc;

use fathom_syntax::{Kind, KindSet, Language, Span};
use fathom_text::IndexPath;

use code::before;
pub(crate) use code::{Code, Tables, Tag};
pub(crate) use flat::{is_assembly, is_ir};
use heads::is_function;
pub(crate) use heads::is_type;
use lookup::{NameLookup, Resolution};
pub(crate) use names::{name_at, occurrences};
pub(crate) use relations::{
    aliases, bases, class_of_constructor, heir, includes, is_included_by_name, overridden, role,
    shares_namespaces, type_of,
};
use rules::{ScopeRules, Visibility};

use crate::{Answer, Certainty, Definition, DefinitionSite, Entity, File, Note, Session};

pub(crate) fn resolve(session: &Session, file: &Arc<File>, name: Span) -> Answer {
    let span = name_at(file, name.start).unwrap_or(name);
    if span.range().len() >= names::MAX_NAME_LENGTH {
        session
            .note(Note::Limit(format!("a name in {} is too long to be read in full", file.path)));
    }
    if flat::reads(file) {
        return flat::resolve(session, file, span);
    }
    let lookup = NameLookup::new(session);
    let meaning = file.language.has_analyser().then(|| find(&lookup, Code::of(file), span));
    let targets = meaning.flatten().map_or(Vec::new(), |meaning| targets(&lookup, meaning));
    if lookup.is_exhausted.get() {
        let (name, path) = (span.of(&file.text), &file.path);
        session.note(Note::Limit(format!(
            "{name} in {path} leads too far to follow, so it is matched by name"
        )));
    }
    if targets.is_empty() || lookup.is_exhausted.get() {
        return Answer::by_name(by_name(session, file, span.of(&file.text)));
    }
    let mut answer = choose(Code::of(file), span, targets);
    if lookup.has_guessed.get() {
        answer.certainty = Certainty::ByName;
    }
    answer
}

fn find(lookup: &NameLookup<'_>, code: Code<'_>, span: Span) -> Option<Resolution> {
    let index = code.index_at(span.start);
    for import in lookup.imports(code) {
        if let Some(place) = import.path.iter().position(|&name| name == index) {
            return lookup.import_up_to(code, import, place + 1);
        }
        if import.name() == Some(span) {
            return lookup.import(code, import);
        }
    }
    if let Some(symbol) = code.file.symbol_at(span.start) {
        let definition = Definition::of_symbol(code.file, symbol);
        if members::is_assigned(&definition) {
            let first = definition.parent().and_then(|it| lookup.inherited(&it, definition.name()));
            return first.or_else(|| Resolution::of([definition]));
        }
        return Some(Resolution::Defined(counterparts(definition)));
    }
    if is_label(code, index) {
        return labelled(lookup, code, index);
    }
    lookup.meaning(code, index).or_else(|| overriding_field(lookup, code, index))
}

/// Whether the name at `index` labels a named argument, or a field in a literal.
fn is_label(code: Code<'_>, index: usize) -> bool {
    let bracket = code.open(index).map(|open| code.at(open));
    Some(code.at(index + 1)) == code.rules.label
        && matches!(code.at(before(index)), "(" | "," | "{")
        && (bracket == Some("(") || code.rules.label == Some(":"))
}

fn labelled(lookup: &NameLookup<'_>, code: Code<'_>, index: usize) -> Option<Resolution> {
    let (name, callee) = (code.at(index), code.before_generics(before(code.open(index)?)));
    let called =
        lookup.meaning(code, Some(callee).filter(|&it| code.is_word(it))?)?.definition()?;
    let mut functions = members::constructors(&called);
    functions.push(called.clone());
    let parameters = called.file.symbols_named(name).filter(|(_, it)| {
        it.kind == Kind::Parameter && functions.iter().any(|function| function.index() == it.parent)
    });
    let parameter =
        Resolution::of(parameters.take(1).map(|it| Definition::of_symbol(&called.file, it.0)));
    parameter.or_else(|| Some(lookup::narrowed(code, index, lookup.inherited(&called, name)?)))
}

/// Resolves the field of TableGen's `let Field = ... in`, in the first record that follows.
fn overriding_field(lookup: &NameLookup<'_>, code: Code<'_>, index: usize) -> Option<Resolution> {
    if code.file.language.name() != "tablegen" || !matches!(code.at(before(index)), "let" | ",") {
        return None;
    }
    let symbols = &code.file.symbols;
    let next = symbols.partition_point(|it| it.name.start < code.span(index).start);
    let record = (next..symbols.len()).find(|&it| is_type(symbols[it].kind))?;
    lookup.inherited(&Definition::of_symbol(code.file, record as u32), code.at(index))
}

/// The declarations of a definition in its file, or the reverse, followed by `definition` itself.
fn counterparts(definition: Definition) -> Vec<Definition> {
    let (file, own) = (&definition.file, entity(&definition));
    let named = names::symbols_named(file, definition.name()).into_iter();
    let alike =
        named.filter(|(_, it)| it.kind.is_declaration() != definition.kind().is_declaration());
    let others = alike.map(|(index, _)| Definition::of_symbol(file, index));
    others.filter(|it| entity(it) == own).chain([definition.clone()]).collect()
}

fn targets(lookup: &NameLookup<'_>, meaning: Resolution) -> Vec<Definition> {
    let files = match meaning {
        Resolution::Defined(definitions) => return definitions,
        other => relations::files_of(&other),
    };
    let first = files.first().and_then(|&id| lookup.session.load(id));
    first.map(|file| Definition { file, place: DefinitionSite::File }).into_iter().collect()
}

/// Narrows overloads down by the number of arguments, and adds the constructors of a class.
fn choose(code: Code<'_>, span: Span, mut targets: Vec<Definition>) -> Answer {
    if code.file.symbol_at(span.start).is_some() {
        return Answer { targets, certainty: Certainty::Resolved };
    }
    let open = code.brackets_after(code.index_at(span.start));
    let count = open.map(|open| {
        // A trailing closure is one more argument.
        let has_closure = code.at(code.close(open) + 1) == "{" && code.rules.label.is_some();
        code.items(open).len() + usize::from(has_closure)
    });
    let keep = |targets: &mut Vec<Definition>, fits: &dyn Fn(&Definition) -> bool| {
        if targets.iter().any(fits) {
            targets.retain(fits);
        }
    };
    let takes = |it: &Definition| {
        members::arity(it).zip(count).is_some_and(|(it, count)| it.contains(&count))
    };
    if code.rules.has_overloads {
        keep(&mut targets, &|it| is_function(it.kind()) == count.is_some());
        keep(&mut targets, &takes);
    }
    targets.sort_by_key(|it| it.kind().is_declaration());
    let first = entity(&targets[0]);
    let is_one = targets.iter().all(|it| entity(it) == first);
    if count.is_some() {
        let mut constructors = members::constructors(&targets[0]);
        keep(&mut constructors, &takes);
        targets.extend(constructors);
    }
    Answer { targets, certainty: if is_one { Certainty::Resolved } else { Certainty::OneOf } }
}

/// The fallback: symbols called `name`, with those of `file` first and of unrelated languages last.
pub(crate) fn by_name(session: &Session, file: &Arc<File>, name: &str) -> Vec<Definition> {
    let kinds = KindSet::matching(|kind| !kind.is_local());
    let mut files = session.defining(name, kinds).to_vec();
    if ScopeRules::of(file.language).is_closed {
        files.retain(|&id| interoperates(file, session.language(id)));
    }
    let mut found = session.symbols_in(&file.path, &files, name, kinds);
    found.sort_by_key(|it| {
        (!interoperates(file, it.file.language), it.file.id != file.id, it.kind().is_declaration())
    });
    found
}

/// Whether code in `other` and in `file` can name each other's definitions.
pub(crate) fn interoperates(file: &File, other: Language) -> bool {
    file.language == other
        || ScopeRules::of(file.language).interoperates_with.contains(&other.name())
}

pub(crate) fn entity(definition: &Definition) -> Entity {
    let file = &definition.file;
    if flat::reads(file) {
        return flat::entity(definition);
    }
    let (rules, start) = (ScopeRules::of(file.language), definition.span().start);
    let mut containers: Vec<&str> = Vec::new();
    for (index, symbol) in file.ancestry(definition.index()) {
        let is_named = !matches!(symbol.kind, Kind::Namespace | Kind::Section);
        if is_named && Some(index) != definition.index() {
            containers.push(symbol.name_in(&file.text));
        }
        let qualifier =
            symbol.qualifier.iter().filter(|_| is_named || Some(index) == definition.index());
        containers.extend(qualifier.flat_map(|it| it.rsplit("::")));
    }
    let mut parts = code::namespace_at(file, start);
    parts.extend(containers.into_iter().rev().chain([definition.name()]));
    let qualified_name = parts.join(rules.accessors[0]);

    let is_local = definition.symbol().is_none_or(|symbol| lookup::is_local(file, symbol));
    let is_overload = rules.has_overloads && is_function(definition.kind());
    // Two traits of Rust may give one type methods of the same name.
    let is_extension =
        rules.extension.is_some() && definition.symbol().is_some_and(|it| it.qualifier.is_some());
    let is_spread = (rules.reopens_types && !is_overload)
        || matches!(definition.kind(), Kind::Option | Kind::Namespace);
    let origin = match rules.visibility {
        _ if is_spread => file.language.name(),
        Visibility::Folder => file.path.folder(),
        _ => &file.path,
    };
    Entity {
        qualified_name,
        // Other files may refer to a parameter by a named argument.
        home: (is_local && !(definition.kind() == Kind::Parameter && rules.label == Some("=")))
            .then_some(file.id),
        // Having an offset at all sets the entity apart from a C one of the same name.
        offset: Some(if is_local || is_overload || is_extension { start } else { 0 }),
        overload: Some(origin.to_owned()),
        is_tag: false,
    }
}

//! Relations between names and definitions: roles, bases, overrides and imports.

use std::sync::Arc;

use fathom_syntax::{Kind, Span};

use super::code::{Code, before};
use super::heads::is_type;
use super::imports::ImportRoot;
use super::lookup::{NameLookup, Resolution};
use super::rules::{ImportStyle, ScopeRules, Visibility};
use super::{flat, interoperates, is_label, members, names};
use crate::{Answer, Certainty, Definition, File, FileId, Include, Role, Session, typed};

pub(crate) fn role(file: &Arc<File>, name: Span) -> Role {
    if flat::reads(file) {
        return flat::role(file, name);
    }
    if !file.language.has_analyser() {
        return Role::Other;
    }
    let code = Code::of(file);
    let index = code.index_at(name.start);
    let next = code.at(index + 1);
    let is_comparison = matches!(next, "==" | "===" | "!=" | "!==" | "<=" | ">=");
    let is_stepped = |at: usize| matches!(code.at(at), "++" | "--");
    match next {
        _ if derived_type_of(code, index).is_some() => Role::Base,
        _ if is_label(code, index) => Role::Other,
        _ if next.ends_with('=') && !is_comparison && !names_type(code, index) => Role::Write,
        _ if is_stepped(index + 1)
            || (is_stepped(before(index)) && !code.is_accessor(index + 1)) =>
        {
            Role::Write
        }
        _ if is_call(code, index) => Role::Call,
        _ => Role::Other,
    }
}

/// Whether the name at `index` is the `T` of `x: T = 1`.
fn names_type(code: Code<'_>, index: usize) -> bool {
    let first = (0..=index).rev().step_by(2).find(|&at| !code.is_accessor(before(at)));
    first.is_some_and(|first| {
        code.at(before(first)) == ":" && !code.starts_line(first) && code.rules.label.is_some()
    })
}

fn is_call(code: Code<'_>, index: usize) -> bool {
    let (file, name, next) = (code.file, code.at(index), code.at(index + 1));
    let is_variable = || {
        let is_marked = matches!(names::sigil(file, code.span(index)), Some('@' | '$' | ':'));
        is_marked
            || (!code.is_accessor(before(index))
                && file.symbols_named(name).any(|(_, it)| it.kind.is_local()))
    };
    let is_lowercase = !name.starts_with(char::is_uppercase);
    code.brackets_after(index).is_some_and(|open| !code.starts_line(open))
        || match file.language.name() {
            "kotlin" => next == "{" && is_lowercase,
            "lisp" | "clojure" => code.at(before(index)) == "(",
            "sh" | "powershell" | "tcl" => {
                code.starts_line(index)
                    || matches!(code.at(before(index)), "(" | "[" | "|" | ";" | "&&" | "||")
            }
            _ => code.rules.has_bare_calls && is_lowercase && !is_variable(),
        }
}

/// If the name at `index` is in a base list, the lexeme that names the derived type.
fn derived_type_of(code: Code<'_>, index: usize) -> Option<usize> {
    let extension = code.extensions().iter().find(|it| it.bases.contains(&index));
    extension.map(|it| it.subject).or_else(|| {
        let mut around = code.file.around(code.span(index).start);
        let (number, class) =
            around.find(|(_, it)| it.kind != Kind::Member).filter(|(_, it)| is_type(it.kind))?;
        code.bases_of(number, class).contains(&index).then(|| code.index_at(class.name.start))
    })
}

/// The derived type in whose base list the name at `base` stands.
pub(crate) fn heir(session: &Session, file: &Arc<File>, base: Span) -> Option<Definition> {
    if typed::reads(file) {
        return typed::heir(session, file, base);
    }
    let code = Code::of(file);
    let name = derived_type_of(code, code.index_at(base.start))?;
    let find = |lookup: &NameLookup| lookup.types(code, &[name]).pop();
    code.definition(name).or_else(|| NameLookup::noting(session, file, code.at(name), find))
}

pub(crate) fn bases(session: &Session, class: &Definition) -> Vec<Definition> {
    if flat::reads(&class.file) {
        return Vec::new();
    }
    NameLookup::noting(session, &class.file, class.name(), |lookup| lookup.bases(class))
}

pub(crate) fn type_of(session: &Session, definition: &Definition) -> Answer {
    if flat::reads(&definition.file) {
        return Answer::default();
    }
    NameLookup::noting(session, &definition.file, definition.name(), |lookup| {
        match lookup.type_of(definition, true) {
            Some(Resolution::Defined(types)) if lookup.has_guessed.get() => Answer::by_name(types),
            Some(Resolution::Defined(targets)) => {
                Answer { targets, certainty: Certainty::Resolved }
            }
            _ => Answer::default(),
        }
    })
}

pub(crate) fn overridden(session: &Session, method: &Definition) -> Vec<Definition> {
    if flat::reads(&method.file) || !method.can_override() || class_of_constructor(method).is_some()
    {
        return Vec::new();
    }
    NameLookup::noting(session, &method.file, method.name(), |lookup| lookup.overridden(method))
}

pub(crate) fn class_of_constructor(function: &Definition) -> Option<Definition> {
    function.parent().filter(|class| members::constructors(class).contains(function))
}

/// Whether other files include `file` by its whole file name.
pub(crate) fn is_included_by_name(file: &File) -> bool {
    let rules = ScopeRules::of(file.language);
    rules.style == ImportStyle::Include && rules.endings == [""]
}

pub(crate) fn shares_namespaces(file: &File) -> bool {
    ScopeRules::of(file.language).visibility == Visibility::Namespace
}

/// The other names under which `file` may import `definition`.
pub(crate) fn aliases<'a>(file: &'a Arc<File>, definition: &Definition) -> Vec<&'a str> {
    let class = class_of_constructor(definition);
    let definition = class.as_ref().unwrap_or(definition);
    let name = definition.name();
    if typed::reads(file) {
        return typed::aliases(file, name, definition.parent().is_none());
    }
    if flat::reads(file)
        || ScopeRules::of(file.language).style == ImportStyle::Include
        || !interoperates(file, definition.file.language)
    {
        return Vec::new();
    }
    let code = Code::of(file);
    let imports = code
        .imports()
        .list
        .iter()
        .filter(|it| it.path.last().is_some_and(|&last| code.at(last) == name));
    imports.filter_map(|it| Some(it.name()?.of(&file.text))).filter(|it| *it != name).collect()
}

pub(crate) fn includes(session: &Session, file: &Arc<File>) -> Vec<Include> {
    if super::is_ir(file) || !file.language.has_analyser() {
        return Vec::new();
    }
    let code = Code::of(file);
    let mut includes = Vec::new();
    let noting = |work: &dyn Fn(&NameLookup) -> Option<Resolution>| {
        NameLookup::noting(session, file, "an import", work)
    };
    for import in NameLookup::noting(session, file, "an import", |it| it.imports(code)) {
        let (at, meaning) = match (import.root, import.path.last()) {
            (ImportRoot::Quoted(path), _) => (path, noting(&|it| it.quoted(code, path))),
            (_, None) => continue,
            (_, Some(&last)) => (last, noting(&|it| it.import(code, import))),
        };
        // Python's `from a import b` has an import of its own for `a`.
        let is_repeated = code.rules.style == ImportStyle::Python
            && matches!(meaning, Some(Resolution::Defined(_)));
        let files = meaning.map_or(Vec::new(), |meaning| files_of(&meaning));
        includes.extend((!is_repeated).then(|| Include { span: code.span(at), files }));
    }
    includes.sort_by_key(|include| include.span);
    includes.dedup_by_key(|include| include.span);
    includes
}

pub(super) fn files_of(meaning: &Resolution) -> Vec<FileId> {
    match meaning {
        Resolution::Defined(definitions) => {
            definitions.iter().take(1).map(|it| it.file.id).collect()
        }
        Resolution::File(file) => vec![file.id],
        Resolution::Folder(..) | Resolution::Package(..) => Vec::new(),
    }
}

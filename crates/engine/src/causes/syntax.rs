//! Guesses for a query that is valid, and is read in another way than was meant.

use fathom_query::{Field, Side, Syntax, Term, Value};

use super::rewrite::{replaced, written, written_value};
use super::{CauseKind, Guess};
use crate::Query;

/// What other search tools and plain English call the fields, where a typo would not explain it.
const OTHER_NAMES: [(Field, &[&str]); 13] = [
    (Field::Defs, &["define", "definition", "definitions", "symbol", "func", "function", "class"]),
    (Field::Refs, &["reference", "references", "use", "uses", "usage", "ident"]),
    (Field::Decls, &["declaration", "declarations"]),
    (Field::Path, &["f", "filename", "filepath", "dir", "directory", "folder", "ext", "extension"]),
    (Field::Type, &["l", "language", "filetype"]),
    (Field::Re, &["regex", "regexp"]),
    (Field::Full, &["c", "content", "word"]),
    (Field::Text, &["literal", "exact"]),
    (Field::Hist, &["history", "message", "commit"]),
    (Field::Project, &["r", "proj", "repository"]),
    (Field::Changed(Side::Added, Syntax::Words), &["add", "adds", "inserted"]),
    (Field::Changed(Side::Removed, Syntax::Words), &["remove", "removes", "deleted"]),
    (Field::Rev, &["revision", "branch", "tag"]),
];

/// What makes a regex of text, and is rare in the words and code that people search for.
const REGEX_SIGNS: [&str; 13] =
    [".*", ".+", r"\w", r"\d", r"\s", r"\S", r"\b", r"\.", r"\(", "[", "|", "^", "$"];

/// The likeliest first.
pub(super) fn misread(query: &Query) -> Vec<Guess> {
    let guesses = [
        field_names(query),
        globs(query),
        holes(query),
        holes_in_strings(query),
        regexes(query),
        one_regex(query),
    ];
    guesses.into_iter().flatten().collect()
}

/// The query with each term that `change` gives new text for replaced, and the first of them.
fn changed(query: &Query, change: impl Fn(&Term) -> Option<String>) -> Option<(&Term, String)> {
    let terms = query.tree.terms().into_iter();
    let changes: Vec<_> = terms.filter_map(|term| Some((term, change(term)?))).collect();
    let first = changes.first()?.0;
    Some((first, replaced(query, changes.into_iter().map(|(term, new)| (term.span.clone(), new)))))
}

fn field_names(query: &Query) -> Option<Guess> {
    let parts = |term: &Term| {
        let (name, value) = written_value(query, term).split_once(':')?;
        let is_phrase = term.field == Field::Full && !value.is_empty() && !value.starts_with(':');
        Some((name, nearest_field(name).filter(|_| is_phrase)?, value))
    };
    let (first, text) =
        changed(query, |term| parts(term).map(|(_, field, value)| format!("{field}:{value}")))?;
    let (name, field, _) = parts(first)?;
    let message = format!("{name}: is no field, so it is searched as text; the field is {field}:.");
    Some(Guess::new(CauseKind::FieldName, message, text))
}

fn nearest_field(typed: &str) -> Option<&'static str> {
    let typed = typed.to_ascii_lowercase();
    let by_other_name = || {
        let (field, _) = OTHER_NAMES.iter().find(|(_, names)| names.contains(&&*typed))?;
        Some(field.name())
    };
    // `ref` is as near to `re` and `rev` as to `refs`, but a name that is cut short is likelier.
    let names = Field::names().filter(|name| strsim::osa_distance(name, &typed) <= 1);
    let nearest = names.min_by_key(|name| (*name != typed, !name.starts_with(&typed)));
    by_other_name().or(nearest.filter(|_| typed.len() > 1))
}

fn globs(query: &Query) -> Option<Guess> {
    let (_, text) = changed(query, |term| {
        let value = written_value(query, term).trim_matches('"');
        (term.field == Field::File && value.contains(['*', '?'])).then(|| format!("path:{value}"))
    })?;
    Some(Guess::new(CauseKind::Glob, "file: takes a regex, and path: takes a glob.", text))
}

fn holes(query: &Query) -> Option<Guess> {
    let (_, text) = changed(query, |term| {
        let mut pieces = written(query, term).split("$$$");
        let (first, is_name) = (pieces.next()?, |c: char| c.is_ascii_uppercase() || c == '_');
        let rest: String = pieces.flat_map(|it| ["...", it.trim_start_matches(is_name)]).collect();
        (term.field == Field::Pattern && !rest.is_empty()).then(|| format!("{first}{rest}"))
    })?;
    Some(Guess::new(
        CauseKind::Hole,
        "In a pattern, any number of tokens is written as three dots.",
        text,
    ))
}

fn holes_in_strings(query: &Query) -> Option<Guess> {
    let (_, text) = changed(query, |term| {
        let (typed, strings) = (written(query, term), [r#"\"$_\""#, r#"\"...\""#, "'$_'", "'...'"]);
        let text = strings.iter().fold(typed.to_owned(), |text, string| text.replace(string, "$_"));
        (term.field == Field::Pattern && text != typed).then_some(text)
    })?;
    Some(Guess::new(
        CauseKind::Hole,
        "A string has no holes, but a hole takes a whole string.",
        text,
    ))
}

fn regexes(query: &Query) -> Option<Guess> {
    let (first, text) = changed(query, |term| {
        let field = match term.field {
            Field::Full | Field::Text => Field::Re,
            Field::Path => Field::File,
            Field::Defs | Field::Decls | Field::Refs | Field::Hist | Field::Project => term.field,
            _ => return None,
        };
        let source = match (&term.value, written_value(query, term)) {
            // Between slashes it has to match one whole word, or one part of a path.
            (Value::Regex(source), _) if field != term.field => source,
            (Value::Plain(_) | Value::Wildcard(_), typed) if is_like_regex(typed) => typed,
            (Value::Quoted { .. }, typed) if is_like_regex(typed) => typed.trim_matches('"'),
            _ => return None,
        };
        Some(regex_term(field, source))
    })?;
    let message = match (&first.value, first.field) {
        (Value::Regex(_), Field::Path) => "has to match one whole part of a path",
        (Value::Regex(_), _) => "has to match one whole word",
        _ => "is not read as a regex",
    };
    Some(Guess::new(CauseKind::Regex, format!("{} {message}.", written(query, first)), text))
}

/// For a regex with spaces, which fell into several terms.
fn one_regex(query: &Query) -> Option<Guess> {
    let (text, terms) = (query.text().trim(), query.tree.terms());
    let unslashed = text.strip_prefix('/').and_then(|rest| rest.strip_suffix('/'));
    let source = unslashed.or(is_like_regex(text).then_some(text))?;
    (terms.len() > 1 && terms.iter().all(|term| term.field == Field::Full)).then(|| {
        let message = "The query is read as words, and not as a regex.";
        Guess::new(CauseKind::Regex, message, regex_term(Field::Re, source))
    })
}

fn is_like_regex(text: &str) -> bool {
    REGEX_SIGNS.iter().any(|sign| text.contains(sign))
}

fn regex_term(field: Field, source: &str) -> String {
    format!("{}:/{}/", field.name(), source.replace(r"\/", "/").replace('/', r"\/"))
}

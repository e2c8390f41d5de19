//! Changes a query, and keeps the rest as it was typed.

use std::ops::Range;

use fathom_query::{Field, Query as Tree, Term};

use crate::Query;

/// The text of a term, with its field's name if that was typed there.
pub(super) fn written<'a>(query: &'a Query, term: &Term) -> &'a str {
    query.text().get(term.span.clone()).unwrap_or_default()
}

/// The bytes of the query that are a term's value and suffixes.
pub(super) fn value_span(query: &Query, term: &Term) -> Range<usize> {
    let name = written(query, term).split_once(':').map(|(name, _)| name);
    let name = name.filter(|name| Field::from_name(name) == Some(term.field));
    term.span.start + name.map_or(0, |name| name.len() + 1)..term.span.end
}

pub(super) fn written_value<'a>(query: &'a Query, term: &Term) -> &'a str {
    query.text().get(value_span(query, term)).unwrap_or_default()
}

/// The query with new text in some places, which rise and do not overlap.
pub(super) fn replaced(
    query: &Query,
    changes: impl IntoIterator<Item = (Range<usize>, String)>,
) -> String {
    let (mut text, mut copied) = (String::new(), 0);
    for (place, new) in changes {
        text.extend([query.text().get(copied..place.start).unwrap_or_default(), &new]);
        copied = place.end;
    }
    text + query.text().get(copied..).unwrap_or_default()
}

/// The parts of a query that must all hold.
pub(super) fn conjuncts(tree: &Tree) -> Vec<&Tree> {
    match tree {
        Tree::And(members) => members.iter().collect(),
        other => vec![other],
    }
}

/// A query of some `members` of `query`.
pub(super) fn joined<'a>(query: &Query, members: impl IntoIterator<Item = &'a Tree>) -> String {
    members.into_iter().map(|member| operand(query, member)).collect::<Vec<_>>().join(" ")
}

/// A part of `query` as text that can stand anywhere.
pub(super) fn operand(query: &Query, tree: &Tree) -> String {
    match tree {
        Tree::And(members) => format!("({})", joined(query, members)),
        Tree::Or(members) => {
            let members: Vec<_> = members.iter().map(|member| operand(query, member)).collect();
            format!("({})", members.join(" OR "))
        }
        Tree::Not(inner) => match operand(query, inner) {
            text if text.starts_with(['+', '-', '!', '=', '>']) => format!("NOT {text}"),
            text => format!("-{text}"),
        },
        // In `path:(a b)`, the terms have a field that is not part of their text.
        Tree::Term(term) if term.field != Field::Full && value_span(query, term) == term.span => {
            format!("{}:{}", term.field.name(), written(query, term))
        }
        Tree::Term(term) => written(query, term).to_owned(),
    }
}

//! `rev:`, which chooses the revisions that a query is about.

use std::ops::Range;

use fathom_query::{Error as Fault, Field, Term, Value};
use fathom_store::{FileFilter, Filter, RevisionSet};
use fathom_text::Case;

use super::{Outcome, glob};

/// The most names that an error offers.
const MOST_OFFERED: usize = 5;

/// The value of `rev:A..B`, or of `rev:A...B`.
pub(crate) struct RevisionRange {
    /// An empty one is what is checked out.
    pub(crate) ends: [String; 2],
    /// Whether it also has the commits that only the first end reaches.
    pub(crate) is_symmetric: bool,
    pub(crate) span: Range<usize>,
}

/// No name of a branch or tag has two dots in a row.
pub(super) fn range(term: &Term) -> Option<RevisionRange> {
    let text = match (term.field, &term.value) {
        (Field::Rev, Value::Plain(text) | Value::Quoted { text, slop: 0 }) => text,
        _ => return None,
    };
    let (from, to) = text.split_once("...").or_else(|| text.split_once(".."))?;
    let ends = [from, to].map(str::to_owned);
    Some(RevisionRange { ends, is_symmetric: text.contains("..."), span: term.span.clone() })
}

/// Those of the `indexed` revisions that the term names. Naming none is a mistake worth telling.
pub(super) fn named(term: &Term, indexed: &[(u32, &str)]) -> Outcome<RevisionSet> {
    let pattern = glob::name_pattern(term, Case::Exact)?;
    let matching = indexed.iter().filter(|(_, name)| pattern.matches(name));
    let set: RevisionSet = matching.map(|&(number, _)| number).collect();
    if !set.is_empty() {
        return Ok(set);
    }
    let offered: Vec<&str> =
        indexed.iter().rev().take(MOST_OFFERED).map(|&(_, name)| name).collect();
    let hint = match offered[..] {
        [] => "index branches and tags with fathom index --revisions GLOB".to_owned(),
        _ => format!("the indexed ones include {}", offered.join(", ")),
    };
    let message = format!("no indexed revision matches {term}");
    Err(Fault::new(message, term.span.clone()).with_hint(hint))
}

/// The revisions to search. Each alternative of `filter` that asks for none is held to `default`.
pub(super) fn choose(filter: &mut Filter, default: &RevisionSet) -> RevisionSet {
    if asks(filter) { bind(filter, default) } else { default.clone() }
}

fn bind(filter: &mut Filter, default: &RevisionSet) -> RevisionSet {
    let is_choice = |member: &Filter| matches!(member, Filter::File(FileFilter::Revisions(_)));
    let asks_for_some = asks(filter);
    let sets: Vec<RevisionSet> = match filter {
        Filter::File(FileFilter::Revisions(set)) => return set.clone(),
        Filter::Or(members) if asks_for_some => {
            members.iter_mut().map(|member| bind(member, default)).collect()
        }
        Filter::And(members) if asks_for_some => {
            let binds = if members.iter().any(is_choice) { is_choice } else { asks };
            let binding = members.iter_mut().filter(|member| binds(member));
            binding.map(|member| bind(member, default)).collect()
        }
        _ => {
            let unbound = std::mem::replace(filter, Filter::And(Vec::new()));
            let choice = Filter::File(FileFilter::Revisions(default.clone()));
            *filter = Filter::And(vec![unbound, choice]);
            return default.clone();
        }
    };
    RevisionSet::union(&sets)
}

/// Whether a `rev:` stands in `filter`, and not under a negation.
fn asks(filter: &Filter) -> bool {
    match filter {
        Filter::File(FileFilter::Revisions(_)) => true,
        Filter::And(members) | Filter::Or(members) => members.iter().any(asks),
        _ => false,
    }
}

//! `added:` and `removed:`, which ask about the lines of a commit's diff.

use fathom_query::{Error as Fault, Field, Query as Tree, Side, Syntax, Term};
use fathom_store::{Filter, Lookup, Role};
use fathom_text::Case;

use super::{Compiler, Outcome, Search, content, revisions};
use crate::matching::{Finder, Matcher};

/// What a line on one side of a diff must hold.
pub(crate) struct LineTerm {
    pub(crate) side: Side,
    pub(crate) lookup: Lookup,
    pub(crate) matcher: Matcher,
}

impl crate::Query {
    /// Whether it has `added:` or `removed:`, which only the index of changes can answer.
    pub fn needs_changes(&self) -> bool {
        self.tree.terms().into_iter().any(is_about_lines)
    }

    /// Whether its answer is the commits more than the files, which may be gone or in another
    /// revision: each alternative needs `added:`, `removed:` or `rev:A..B`.
    pub fn lists_commits(&self) -> bool {
        needs_listed_commit(&self.tree, false)
    }
}

fn needs_listed_commit(tree: &Tree, is_negated: bool) -> bool {
    let needs = |member| needs_listed_commit(member, is_negated);
    match (tree, is_negated) {
        (Tree::Term(term), _) => {
            !is_negated && (is_about_lines(term) || revisions::range(term).is_some())
        }
        (Tree::Not(inner), _) => needs_listed_commit(inner, !is_negated),
        (Tree::And(members), false) | (Tree::Or(members), true) => members.iter().any(needs),
        (Tree::And(members), true) | (Tree::Or(members), false) => members.iter().all(needs),
    }
}

pub(super) fn is_about_lines(term: &Term) -> bool {
    matches!(term.field, Field::Changed(..))
}

impl Compiler<'_> {
    pub(super) fn changed(
        &mut self,
        term: &Term,
        side: Side,
        syntax: Syntax,
        is_negated: bool,
    ) -> Outcome<Filter> {
        let (search, predicate) = match syntax {
            Syntax::Words => {
                let case = self.case.unwrap_or(Case::Ignore);
                (content::full(term, case, None)?, content::predicate(term, case, Role::Word))
            }
            _ => (content::characters(term, self.case.unwrap_or(Case::Exact))?, None),
        };
        let mut filter_of = |search| -> Outcome<Filter> {
            let lines = self.line_term(term, side, search)?;
            Ok(self.with_commit(None, Some(lines), is_negated))
        };
        match predicate {
            Some(predicate) => Ok(Filter::Or(vec![filter_of(search)?, filter_of(predicate)?])),
            None => filter_of(search),
        }
    }

    fn line_term(&mut self, term: &Term, side: Side, search: Search) -> Outcome<LineTerm> {
        let Search { lookup, mut finder, .. } = search;
        match &mut finder {
            Finder::Phrase(phrase) => phrase.boundaries = &['\n', '\r'],
            Finder::TextRegex(..) => {
                let message = format!("{}: cannot look beyond a line", term.field.name());
                return Err(Fault::new(message, term.span.clone())
                    .with_hint("write ^ and $ for a line's ends, and one term for each line"));
            }
            _ => {}
        }
        self.regex_bytes += finder.regex_bytes();
        let matcher = Matcher { finder, zones: None, kinds: None, is_sure_of_candidates: false };
        Ok(LineTerm { side, lookup, matcher })
    }
}

//! `added:` and `removed:`, which ask about the lines of a commit's diff.

use fathom_query::{Error as Fault, Field, Side, Syntax, Term};
use fathom_store::Lookup;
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
    /// revision: it looks for `added:`, `removed:` or `rev:A..B`.
    pub fn lists_commits(&self) -> bool {
        let terms = self.tree.positive_terms();
        terms.into_iter().any(|term| is_about_lines(term) || revisions::range(term).is_some())
    }
}

pub(super) fn is_about_lines(term: &Term) -> bool {
    matches!(term.field, Field::Changed(..))
}

impl Compiler<'_> {
    pub(super) fn line_term(
        &mut self,
        term: &Term,
        side: Side,
        syntax: Syntax,
    ) -> Outcome<LineTerm> {
        let Search { lookup, mut finder, .. } = match syntax {
            Syntax::Words => content::full(term, self.case.unwrap_or(Case::Ignore), None)?,
            _ => content::characters(term, self.case.unwrap_or(Case::Exact))?,
        };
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

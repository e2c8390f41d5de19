//! Decides a query for one file, reading only what the store left in doubt.

use std::cell::RefCell;

use fathom_error::CancellationToken;
use fathom_store::{CandidateChunks, ContentVerifier, FileId, Filter, Reader};

use super::lines::Source;
use super::open;
use crate::compile::Compiled;
use crate::matching::{Document, Matcher};
use crate::{Error, Result, Snapshot};

pub(super) struct Verifier<'a> {
    pub(super) reader: &'a dyn Reader,
    pub(super) compiled: &'a Compiled,
    pub(super) candidate_chunks: &'a dyn CandidateChunks,
    pub(super) file: FileId,
    pub(super) document: RefCell<Document<'a>>,
    pub(super) cancellation: &'a CancellationToken,
}

impl<'a> Verifier<'a> {
    pub(super) fn holds(mut self) -> Result<bool> {
        self.document.get_mut().gives_lines = false;
        self.decide(&self.compiled.plan.filter)
    }

    /// For a file that matches, the clauses that make it so, with where to look for each.
    pub(super) fn sources(&self) -> Result<Vec<Source<'a>>> {
        let mut clauses = Vec::new();
        self.explain(&self.compiled.plan.filter, true, &mut clauses)?;
        Ok(clauses.into_iter().map(|clause| self.source(clause)).collect())
    }

    pub(super) fn source(&self, clause: usize) -> Source<'a> {
        (&self.compiled.matchers[clause], self.candidate_chunks.chunks(clause, self.file))
    }

    pub(super) fn decide(&self, filter: &Filter) -> Result<bool> {
        match filter {
            Filter::Clause(clause) => match self.candidate_chunks.verdict(*clause, self.file) {
                Some(verdict) => Ok(verdict),
                None => finds(
                    &self.compiled.matchers[*clause],
                    &mut self.document.borrow_mut(),
                    self.candidate_chunks.chunks(*clause, self.file),
                    self.cancellation,
                ),
            },
            Filter::File(filter) => Ok(filter.accepts(self.reader.facts(self.file))),
            Filter::Not(inner) => Ok(!self.decide(inner)?),
            Filter::And(members) => Ok(!self.any_is(members, false)?),
            Filter::Or(members) => self.any_is(members, true),
        }
    }

    fn any_is(&self, members: &[Filter], value: bool) -> Result<bool> {
        for member in members {
            if self.decide(member)? == value {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Collects the matching clauses that give `filter` the `value` that it is known to have.
    fn explain(&self, filter: &Filter, value: bool, clauses: &mut Vec<usize>) -> Result<()> {
        match filter {
            Filter::Clause(clause) => clauses.extend(value.then_some(*clause)),
            Filter::File(_) => {}
            Filter::Not(inner) => self.explain(inner, !value, clauses)?,
            Filter::And(members) | Filter::Or(members) => {
                let all_agree = matches!(filter, Filter::And(_)) == value;
                for member in members {
                    // A lone clause that does not match gives no lines, so it needs no deciding.
                    if all_agree
                        || matches!(member, Filter::Clause(_))
                        || self.decide(member)? == value
                    {
                        self.explain(member, value, clauses)?;
                    }
                }
            }
        }
        Ok(())
    }
}

fn finds(
    matcher: &Matcher,
    document: &mut Document<'_>,
    chunks: Vec<usize>,
    cancellation: &CancellationToken,
) -> Result<bool> {
    for chunk in matcher.starting_points(chunks) {
        document.shrink();
        let mut is_found = false;
        let note = |_| {
            is_found = true;
            Ok(false)
        };
        if cancellation.is_cancelled() || matcher.find_while(document, chunk, cancellation, note)? {
            return Err(Error::stopped());
        }
        if is_found {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Answers a store's questions about a running search.
pub(super) struct SearchVerifier<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) compiled: &'a Compiled,
    pub(super) cancellation: &'a CancellationToken,
}

impl ContentVerifier for SearchVerifier<'_> {
    fn cancellation(&self) -> &CancellationToken {
        self.cancellation
    }

    fn finds(&self, clause: usize, file: FileId, chunks: Vec<usize>) -> Result<bool> {
        let mut document = open(self.snapshot, self.compiled, file)?;
        finds(&self.compiled.matchers[clause], &mut document, chunks, self.cancellation)
    }
}

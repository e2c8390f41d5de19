//! Corrects the store's order by content, for a query of several terms.
//!
//! The store puts first the files that may hold the words as typed, and they are read only as far as
//! pages are asked for. A fixed number of the files after them are sorted by their best lines. So
//! the order is the same whichever page is asked for.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::ops::Range;

use fathom_error::CancellationToken;
use fathom_store::rank::{self, SOURCE_BONUS, TYPED_BONUS};
use fathom_store::{Candidate, Filter, Order, Reading};
use parking_lot::Mutex;
use rayon::prelude::*;

use super::Matches;
use super::closeness::{Closeness, Terms};
use crate::{ErrorKind, Result};

/// How many files are sorted by their best lines.
const WINDOW: usize = 50;
/// How many files are put in order at once, at least. It is a usual page.
pub(super) const BATCH: usize = 25;

#[derive(Clone, Default)]
pub(super) struct Reranked {
    /// The start of the final order.
    files: Vec<Candidate>,
    /// How many of `files` hold the words as typed. They come first.
    typed: usize,
    /// The files that might have, and do not.
    demoted: Vec<Candidate>,
    /// Whether time ran out, so that nothing more is read for the order.
    is_stopped: bool,
}

impl Matches<'_> {
    /// Orders the first page while the search can still be stopped. Looking for a phrase that few
    /// files hold, which takes the longest, is then done.
    pub(super) fn start_reranking(&mut self, cancellation: &CancellationToken) -> Result<()> {
        if self.compiled.ranks_by_closeness && self.compiled.plan.order == Order::Relevance {
            let mut reranked = Reranked::default();
            self.rerank(&mut reranked, BATCH, cancellation)?;
            self.is_complete &= !reranked.is_stopped;
            self.reranked = Some(Mutex::new(reranked));
        }
        Ok(())
    }

    /// The candidates at these places in the order, as far as there are any.
    pub(super) fn slice(&self, places: Range<usize>) -> Result<Cow<'_, [Candidate]>> {
        if let Some(versions) = &self.versions {
            return Ok(versions.slice(places).into());
        }
        let Some(reranked) = &self.reranked else { return self.selection.slice(places) };
        // No lock is held while files are read, since a waiting thread may take on other work.
        let known = reranked.lock().files.len();
        if known < places.end.min(self.total()) && !places.is_empty() {
            let mut longer = reranked.lock().clone();
            self.rerank(&mut longer, places.end.max(2 * known), &CancellationToken::default())?;
            let mut kept = reranked.lock();
            if longer.files.len() > kept.files.len() {
                *kept = longer;
            }
        }
        Ok(reranked.lock().files.iter().take(places.end).skip(places.start).copied().collect())
    }

    /// Puts at least the first `count` files in order, as far as there are any.
    fn rerank(
        &self,
        reranked: &mut Reranked,
        count: usize,
        cancellation: &CancellationToken,
    ) -> Result<()> {
        let count = count.min(self.total());
        while reranked.files.len() < count && self.check_typed(reranked, count, cancellation)? {}
        if reranked.files.len() >= count {
            return Ok(());
        }
        let checked = reranked.typed + reranked.demoted.len();
        let wanted = (count - reranked.typed).max(WINDOW);
        let mut others = self.selection.slice(checked..checked + wanted)?.into_owned();
        others.extend(&reranked.demoted);
        rank::sort(&mut others);
        others.truncate(wanted);

        let placed = reranked.files.len() - reranked.typed;
        if placed == 0 && !reranked.is_stopped {
            let window = WINDOW.min(others.len());
            self.sort_by_lines(&mut others[..window], cancellation)?;
            reranked.is_stopped = window > 0 && cancellation.is_cancelled();
        }
        reranked.files.extend(others.into_iter().skip(placed));
        Ok(())
    }

    /// Decides on the next files that may hold the words as typed. False if none is left.
    fn check_typed(
        &self,
        reranked: &mut Reranked,
        count: usize,
        cancellation: &CancellationToken,
    ) -> Result<bool> {
        let Some(clause) = self.compiled.plan.typed else { return Ok(false) };
        let candidate_chunks = &self.selection.candidate_chunks;
        let checked = reranked.typed + reranked.demoted.len();
        let length = (count - reranked.typed).max(reranked.demoted.len());
        let end = checked + length.min(candidate_chunks.batch_length());
        let mut batch = self.selection.slice(checked..end)?.into_owned();
        batch.retain(|candidate| candidate.rank >= i64::from(TYPED_BONUS));
        if !reranked.is_stopped {
            self.prepare(&batch, Reading::UpToFirstMatch)?;
        }
        let holds = |&Candidate { file, .. }: &Candidate| {
            let verdict = match candidate_chunks.verdict(clause, file) {
                None if reranked.is_stopped => return Ok(None),
                None => self.verifier(file, cancellation)?.decide(&Filter::Clause(clause)),
                Some(verdict) => Ok(verdict),
            };
            match verdict {
                Err(error) if error.kind() == ErrorKind::Stopped => Ok(None),
                verdict => verdict.map(Some),
            }
        };
        let verdicts: Vec<Option<bool>> = batch.par_iter().map(holds).collect::<Result<_>>()?;
        for (&candidate, verdict) in batch.iter().zip(verdicts) {
            reranked.is_stopped |= verdict.is_none();
            if verdict == Some(true) {
                reranked.files.push(candidate);
                reranked.typed += 1;
            } else {
                let rank = candidate.rank - i64::from(TYPED_BONUS);
                reranked.demoted.push(Candidate { rank, ..candidate });
            }
        }
        Ok(!batch.is_empty())
    }

    /// Tests, generated and vendored code stay last, and equals stay in their order.
    fn sort_by_lines(
        &self,
        files: &mut [Candidate],
        cancellation: &CancellationToken,
    ) -> Result<()> {
        self.prepare(files, Reading::FirstLines)?;
        let never = &CancellationToken::default();
        let closeness = |candidate: &Candidate| -> Result<Option<Closeness>> {
            let mut verifier = self.verifier(candidate.file, never)?;
            let terms = Terms { sources: &verifier.sources()?, typed: None };
            let best = terms.best_lines(verifier.document.get_mut(), 1, cancellation)?;
            Ok(best.first().map(|line| line.closeness))
        };
        let keys: Vec<_> = files.par_iter().map(closeness).collect::<Result<_>>()?;
        let mut keyed: Vec<_> = keys.into_iter().zip(files.iter().copied()).collect();
        keyed.sort_by_key(|&(key, it)| Reverse((it.rank >= i64::from(SOURCE_BONUS), key)));
        files.iter_mut().zip(keyed).for_each(|(place, (_, candidate))| *place = candidate);
        Ok(())
    }

    pub(super) fn prepare(&self, candidates: &[Candidate], reading: Reading) -> Result<()> {
        let files: Vec<_> = candidates.iter().map(|candidate| candidate.file).collect();
        self.selection.candidate_chunks.prepare(&files, reading)
    }
}

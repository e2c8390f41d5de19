//! What a store makes of a plan.

use std::borrow::Cow;
use std::ops::Range;

use fathom_error::{CancellationToken, Result};

use crate::{FileId, MatchTier, rank};

/// What a store can ask the engine while it selects.
pub trait ContentVerifier {
    fn cancellation(&self) -> &CancellationToken;
    /// Reads these chunks of a file to say whether a clause matches it.
    fn finds(&self, clause: usize, file: FileId, chunks: Vec<usize>) -> Result<bool>;
}

/// For a plan that ranks nothing by content, so that the store only asks whether to stop.
impl ContentVerifier for CancellationToken {
    fn cancellation(&self) -> &CancellationToken {
        self
    }

    fn finds(&self, _: usize, _: FileId, _: Vec<usize>) -> Result<bool> {
        Ok(true)
    }
}

/// Every file that matches a plan, and perhaps more.
pub struct Selection<'a> {
    /// In the plan's order.
    pub candidates: Vec<Candidate>,
    pub remainder: Option<Box<dyn Remainder + 'a>>,
    pub candidate_chunks: Box<dyn CandidateChunks + 'a>,
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub file: FileId,
    /// Whether it is known to match without reading it.
    pub is_certain: bool,
    pub tier: MatchTier,
    /// The greater comes first, and among equals the lesser [`FileId`].
    pub rank: i64,
}

/// Further candidates, all certain, which a distant store has counted and not sent.
pub trait Remainder: Send + Sync {
    fn count(&self) -> usize;
    /// The first `count` candidates in the plan's order.
    fn first(&self, count: usize) -> Result<Vec<Candidate>>;
    /// For each folder and language, one of its files and their number.
    fn groups(&self) -> Result<Vec<(FileId, usize)>>;
}

/// Where in a candidate the clauses of the plan may match.
pub trait CandidateChunks: Send + Sync {
    /// Rising. Reading these chunks finds every match of the clause.
    fn chunks(&self, clause: usize, file: FileId) -> Vec<usize>;
    /// Whether the clause matches, if that is known without reading.
    fn verdict(&self, clause: usize, file: FileId) -> Option<bool>;

    /// The most of these clauses, up to [`rank::MOST_WORDS`], that one chunk is a candidate for.
    fn most_in_one_chunk(&self, clauses: &[usize], file: FileId) -> usize {
        let mut chunks: Vec<usize> = clauses.iter().flat_map(|&it| self.chunks(it, file)).collect();
        chunks.sort_unstable();
        chunks.chunk_by(|a, b| a == b).map(<[usize]>::len).max().unwrap_or(0)
    }

    /// Says that these files are read next, so that a distant store can send them together.
    fn prepare(&self, _files: &[FileId], _reading: Reading) -> Result<()> {
        Ok(())
    }
    /// The most files that are worth preparing at once.
    fn batch_length(&self) -> usize {
        usize::MAX
    }
}

/// How much of each file's candidate chunks is likely to be read.
#[derive(Clone, Copy, Eq, PartialEq)]
pub enum Reading {
    UpToFirstMatch,
    FirstLines,
    AllLines,
}

impl Selection<'_> {
    /// The number of candidates, which is the exact total if all are certain.
    pub fn count(&self) -> usize {
        self.candidates.len() + self.remainder.as_ref().map_or(0, |remainder| remainder.count())
    }

    /// The candidates at these places in the order, as far as there are any.
    pub fn slice(&self, places: Range<usize>) -> Result<Cow<'_, [Candidate]>> {
        let up_to_end = &self.candidates[..places.end.min(self.candidates.len())];
        let Some(remainder) = self.remainder.as_ref().filter(|_| !places.is_empty()) else {
            return Ok(up_to_end.get(places.start..).unwrap_or_default().into());
        };
        let mut merged = remainder.first(places.end)?;
        merged.extend(up_to_end);
        rank::sort(&mut merged);
        Ok(merged.into_iter().take(places.end).skip(places.start).collect())
    }

    /// Fetches the remainder into `candidates`, and prepares them all for reading.
    pub fn whole(self, reading: Reading) -> Result<Self> {
        let candidates = self.slice(0..self.count())?.into_owned();
        let files: Vec<FileId> = candidates.iter().map(|candidate| candidate.file).collect();
        self.candidate_chunks.prepare(&files, reading)?;
        Ok(Selection { candidates, remainder: None, candidate_chunks: self.candidate_chunks })
    }
}

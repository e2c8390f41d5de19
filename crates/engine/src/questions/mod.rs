//! Questions in plain words.
//!
//! A question's words become terms, each with the forms that code may give it. Postings and paths
//! choose a few files, those are read, and a weighted sum of signals orders them. Nothing is stored
//! for this, and every count is taken within the caller's scope.

mod candidates;
mod content;
mod english;
mod finder;
mod holders;
mod parts;
mod paths;
mod signals;
mod terms;

use std::ops::Range;

use fathom_store::FileId;
use rayon::prelude::*;

use crate::matching::Document;
use crate::{Result, Snapshot};
use candidates::Candidate;
use content::Passage;
use finder::Finder;
use holders::Holders;
use signals::ByTerm;
use terms::Term;

/// How many files are read, unless more answers are asked for.
const FILES_READ: usize = 50;
/// About how many bytes it takes to know that a file holds a term.
const HOLDER_BYTES: usize = 64;

/// A line that answers a question.
pub(crate) struct Answer {
    pub(crate) file: FileId,
    /// Counted from 0.
    pub(crate) line: u32,
    /// The bytes of the line to mark, rising and disjoint.
    pub(crate) ranges: Vec<Range<usize>>,
}

/// The terms of a question, with what the postings say of each.
struct Question {
    terms: Vec<Term>,
    finder: Finder,
    holders: Vec<Holders>,
    definers: Vec<Holders>,
    weights: ByTerm,
}

/// The best `limit` answers within the snapshot's scope, the best first and one for each file. Ends
/// with [`ErrorKind::Stopped`](crate::ErrorKind::Stopped) once the snapshot's token is cancelled.
pub(crate) fn answer(
    snapshot: &Snapshot,
    question: &str,
    limit: usize,
    admits: &dyn Fn(FileId) -> bool,
) -> Result<Vec<Answer>> {
    let mut files = snapshot.reader.files(&snapshot.scope)?;
    files.sort();
    let Some(question) = Question::new(snapshot, question, files.len())? else {
        return snapshot.reader.check().map(|()| Vec::new());
    };
    let candidates =
        candidates::choose(snapshot, &question, &files, FILES_READ.max(limit), admits)?;
    let words = question.terms.iter().filter(|term| term.share == 1.0).count();
    let score = |mut candidate: Candidate| {
        let document = open(snapshot, candidate.file)?;
        let passages = question.passages(&document, &candidate.chunks)?;
        content::weigh(&passages, &question.weights, &mut candidate.signals);
        Ok((candidate.signals.after_reading(words), candidate))
    };
    let mut scored = candidates.into_par_iter().map(score).collect::<Result<Vec<_>>>()?;
    signals::keep_best(&mut scored, limit, |candidate| candidate.file);
    snapshot.reader.check()?;
    scored.par_iter().map(|(_, candidate)| question.answer_in(snapshot, candidate)).collect()
}

fn open(snapshot: &Snapshot, file: FileId) -> Result<Document<'_>> {
    snapshot.cancellation.check()?;
    let document = Document::open(&*snapshot.reader, file)?;
    snapshot.reserve(document.longest_chunk(snapshot.reader.text_size(file)?.bytes as usize))?;
    Ok(document)
}

impl Question {
    /// `None` if most of its words are in none of the `files`, so that it is about something else.
    fn new(snapshot: &Snapshot, text: &str, files: usize) -> Result<Option<Question>> {
        let terms = terms::of(text);
        let Some(finder) = Finder::new(&terms).filter(|_| !terms.is_empty()) else {
            return Ok(None);
        };
        snapshot.reserve(terms.len() * files * HOLDER_BYTES)?;
        let holders = Holders::of_terms(snapshot, &terms, files)?;
        if 2 * holders.iter().filter(|it| it.count() == 0).count() > terms.len() {
            return Ok(None);
        }
        let definers = terms.iter().map(|term| Holders::defining(snapshot, term));
        let definers = definers.collect::<Result<_>>()?;
        let weights = holders::weigh_terms(&terms, &holders, files);
        Ok(Some(Question { terms, finder, holders, definers, weights }))
    }

    fn passages<'a>(
        &self,
        document: &'a Document<'_>,
        chunks: &[usize],
    ) -> Result<Vec<Passage<'a>>> {
        chunks.iter().map(|&chunk| Ok(Passage::new(document.chunk(chunk)?, self))).collect()
    }

    fn answer_in(&self, snapshot: &Snapshot, candidate: &Candidate) -> Result<Answer> {
        let document = open(snapshot, candidate.file)?;
        let passages = self.passages(&document, &candidate.chunks)?;
        let line = document.line_at(content::best_line(&passages, &self.weights))?;
        let mut ranges: Vec<Range<usize>> = Vec::new();
        for found in self.finder.in_text(content::start_of(line.chunk.slice(line.span))) {
            match ranges.last_mut() {
                _ if found.strength < finder::SURE => {}
                Some(last) if found.range.start <= last.end => {
                    last.end = last.end.max(found.range.end)
                }
                _ => ranges.push(found.range),
            }
        }
        Ok(Answer { file: candidate.file, line: line.index, ranges })
    }
}

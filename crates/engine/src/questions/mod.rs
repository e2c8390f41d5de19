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

use fathom_store::FileId;
use fathom_syntax::Span;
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
    /// The bytes of the file to mark, rising and disjoint.
    pub(crate) spans: Vec<Span>,
}

/// The terms of a question, with what the postings say of each.
struct Question<'a> {
    terms: Vec<Term>,
    finder: Finder,
    holders: Vec<Holders<'a>>,
    /// For each term that is a name.
    definers: Vec<Option<Holders<'a>>>,
    weights: ByTerm,
}

/// The best `limit` answers within the snapshot's scope, the best first and one for each file. Ends
/// with [`ErrorKind::Stopped`](crate::ErrorKind::Stopped) once the snapshot's token is cancelled.
pub(crate) fn answer(
    snapshot: &Snapshot,
    question: &str,
    limit: usize,
    admits: &(dyn Fn(FileId) -> bool + Sync),
) -> Result<Vec<Answer>> {
    let files = snapshot.reader.files(&snapshot.scope)?;
    let Some(question) = Question::new(snapshot, question, files.len())? else {
        return snapshot.reader.check().map(|()| Vec::new());
    };
    let candidates =
        candidates::choose(snapshot, &question, &files, FILES_READ.max(limit), admits)?;
    let chunks = candidates.iter().flat_map(|&Candidate { file, .. }| {
        candidates::chunks_to_read(&question, file).into_iter().map(move |it| (file, it..it + 1))
    });
    snapshot.reader.prefetch(&Vec::from_iter(chunks))?;
    let words = question.terms.iter().filter(|term| term.share == 1.0).count();
    let score = |Candidate { file, mut signals }| {
        let document = snapshot.document(file)?;
        content::weigh(&question.passages(&document, file)?, &question.weights, &mut signals);
        Ok((signals.after_reading(words), file))
    };
    let mut scored = candidates.into_par_iter().map(score).collect::<Result<Vec<_>>>()?;
    signals::keep_best(&mut scored, limit, |&file| file);
    snapshot.reader.check()?;
    scored.par_iter().map(|&(_, file)| question.answer_in(snapshot, file)).collect()
}

impl<'a> Question<'a> {
    /// `None` if most of its words are in none of the `files`, so that it is about something else.
    fn new(snapshot: &'a Snapshot, text: &str, files: usize) -> Result<Option<Question<'a>>> {
        let terms = terms::of(text);
        if terms.is_empty() {
            return Ok(None);
        }
        snapshot.reserve(terms.len() * files * HOLDER_BYTES)?;
        let (holders, finder) =
            rayon::join(|| holders::of_terms(snapshot, &terms, files), || Finder::new(&terms));
        let (holders, Some(finder)) = (holders?, finder) else { return Ok(None) };
        if 2 * holders.iter().filter(|it| it.files().is_clear()).count() > terms.len() {
            return Ok(None);
        }
        let definers = terms.iter().map(|term| holders::defining(snapshot, term));
        let definers = definers.collect::<Result<_>>()?;
        let weights = holders::weigh_terms(&terms, &holders, files);
        Ok(Some(Question { terms, finder, holders, definers, weights }))
    }

    fn passages<'d>(&self, document: &'d Document<'_>, file: FileId) -> Result<Vec<Passage<'d>>> {
        let chunks = candidates::chunks_to_read(self, file).into_iter();
        chunks.map(|chunk| Ok(Passage::new(document.chunk(chunk)?, self))).collect()
    }

    fn answer_in(&self, snapshot: &Snapshot, file: FileId) -> Result<Answer> {
        let document = snapshot.document(file)?;
        let passages = self.passages(&document, file)?;
        let line = document.line_at(content::best_line(&passages, &self.weights))?;
        let (start, mut spans) = (line.span.start as usize, Vec::<Span>::new());
        for found in self.finder.in_text(content::start_of(line.chunk.slice(line.span))) {
            let span = Span::new(start + found.range.start, start + found.range.end);
            match spans.last_mut() {
                _ if found.strength < finder::SURE => {}
                Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
                _ => spans.push(span),
            }
        }
        Ok(Answer { file, line: line.index, spans })
    }
}

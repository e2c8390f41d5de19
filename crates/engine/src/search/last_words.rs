//! The words in which the matches of a query end, which complete a qualified name.

use fathom_store::{Candidate, FileId, Lookup, Reading};
use fathom_syntax::Span;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::open;
use crate::compile::{Purpose, compile};
use crate::matching::Document;
use crate::{Order, Query, Result, SearchOptions, Snapshot};

/// The words of so many files are in memory at once.
const FILES_PER_BATCH: usize = 1024;

impl Snapshot {
    /// Each word that a match ends in, with the number of files where one does and which `counts`.
    /// The terms of `query` must be alternatives, so that one pass both decides and collects.
    pub(crate) fn count_last_words(
        &self,
        query: &Query,
        counts: impl Fn(FileId) -> bool,
    ) -> Result<Vec<(String, usize)>> {
        let options = SearchOptions { order: Order::Path, ..SearchOptions::default() };
        let mut compiled = compile(self, query, &options, Purpose::Search)?;
        compiled.plan.clauses.iter_mut().for_each(|clause| spare_dictionary(&mut clause.lookup));
        let selection = self.reader.select(&compiled.plan, &compiled.scope, &self.cancellation)?;
        let candidates = selection.slice(0..selection.count())?;
        let files = candidates.iter().map(|&Candidate { file, .. }| file);
        let files = Vec::from_iter(files.filter(|&file| counts(file)));

        let words_of = |&file: &FileId| {
            let (mut document, mut spans) = (open(self, &compiled, file)?, Vec::new());
            let mut words = HashSet::default();
            for (clause, matcher) in compiled.matchers.iter().enumerate() {
                for chunk in selection.candidate_chunks.chunks(clause, file) {
                    self.cancellation.check()?;
                    document.shrink();
                    matcher.find(&document, chunk, &mut spans)?;
                    for span in spans.drain(..) {
                        words.extend(last_word(&document, span)?.map(str::to_owned));
                    }
                }
            }
            Ok(words)
        };
        let mut sums: HashMap<String, usize> = HashMap::default();
        for batch in files.chunks(selection.candidate_chunks.batch_length().min(FILES_PER_BATCH)) {
            selection.candidate_chunks.prepare(batch, Reading::AllLines)?;
            let words = batch.par_iter().map(words_of).collect::<Result<Vec<_>>>()?;
            words.into_iter().flatten().for_each(|word| *sums.entry(word).or_default() += 1);
        }
        Ok(sums.into_iter().collect())
    }
}

/// Looking up every name, as `Map::*` does, reads the whole dictionary. That ranks files and rules
/// out few chunks, so the files that hold `Map` are taken whole.
fn spare_dictionary(lookup: &mut Lookup) {
    if let Lookup::SameBlob(lookups) = lookup
        && let [first, _, ..] = &mut lookups[..]
        && matches!(first, Lookup::Term(name, _) if name.is_any())
    {
        *first = Lookup::All;
    }
}

/// The word that `span` ends in.
fn last_word<'a>(document: &'a Document<'_>, span: Span) -> Result<Option<&'a str>> {
    let chunk = document.chunk_at(span.end.saturating_sub(1))?;
    let text = chunk.slice(Span { start: span.start.max(chunk.span().start), ..span });
    let last = fathom_text::words(text).last().filter(|word| word.end == text.len());
    Ok(last.map(|word| &text[word]))
}

//! Completing a word of `hist:`.
//!
//! The store's dictionary also has the words of hidden and rewritten commits, so it only leads to
//! chunks, and the newest few of those are read.

use std::collections::BTreeMap;

use fathom_store::{
    Checkout, Clause, FileId, Filter, Lookup, Plan, Reader, Reading, Role, Scope, TermPattern,
};
use foldhash::{HashMap, HashSet};

use super::words::place;
use super::{batches, is_passing, terms};
use crate::compile::Part;
use crate::history::view::View;
use crate::matching::Document;
use crate::{Order, Result, SearchOptions, Snapshot};

/// Enough for some thousand commits, and few enough to read between two keystrokes.
const MOST_CHUNKS: usize = 96;

/// By the number of the commit.
type WordsOfCommits = BTreeMap<u32, Vec<String>>;

impl Snapshot {
    /// The matching words of recent commits, each with how many of `files` those commits changed.
    pub(crate) fn commit_words(
        &self,
        pattern: &TermPattern,
        files: &[FileId],
    ) -> Result<Vec<(String, usize)>> {
        let Some(reader) = self.commit_reader()? else { return Ok(Vec::new()) };
        let paths: HashSet<&str> = files.iter().map(|&file| self.reader.facts(file).path).collect();
        let (checkouts, places) = (&self.reader.source_meta()?.checkouts, &self.keys()?.places);
        let mut changed: HashMap<String, HashSet<&str>> = HashMap::default();
        for (key, words) in newest_words(&*reader, pattern, &self.commit_scope()?)? {
            let checkout = places.get(key).map(|&place| &checkouts[place]);
            let Some(checkout) = checkout.filter(|it| self.sees_repository(&it.folder)) else {
                continue;
            };
            match self.add_changed(&*reader, checkout, words, &paths, &mut changed) {
                Err(error) if is_passing(&error) => {}
                outcome => outcome?,
            }
        }
        Ok(changed.into_iter().map(|(word, paths)| (word, paths.len())).collect())
    }

    /// Adds to each word those of `paths` that its commits changed, if there are any.
    fn add_changed<'a>(
        &self,
        reader: &dyn Reader,
        checkout: &Checkout,
        words: WordsOfCommits,
        paths: &HashSet<&'a str>,
        changed: &mut HashMap<String, HashSet<&'a str>>,
    ) -> Result<()> {
        let key = self.key_of(checkout);
        let view = View::of_cache(self, checkout, &key)?;
        batches::extent(reader, &key)?.require_epoch_of(&view.history)?;
        let tips = terms::tips(&view, &self.scope.revisions, &SearchOptions::default())?;
        let mut cursor = view.history.cursor();
        for (number, words) in words {
            if !tips.iter().any(|tip| tip.reached.contains(number as usize)) {
                continue;
            }
            let changes = cursor.changes(number)?;
            let own: Vec<_> = view.paths_in(&changes).filter_map(|it| paths.get(&*it)).collect();
            for word in words.into_iter().filter(|_| !own.is_empty()) {
                changed.entry(word).or_default().extend(own.iter().copied());
            }
        }
        Ok(())
    }
}

/// By the key of the repository. Each has its newest chunks read before any has older ones.
fn newest_words<'a>(
    reader: &'a dyn Reader,
    pattern: &TermPattern,
    scope: &Scope,
) -> Result<HashMap<&'a str, WordsOfCommits>> {
    let lookup = Lookup::Term(pattern.clone(), Role::Word);
    let clauses = vec![Clause { lookup, is_exact: true, languages: None, boost: None }];
    let plan = Plan { filter: Filter::Clause(0), clauses, order: Order::Path, typed: None };
    let selection = reader
        .select(&plan, scope, &SearchOptions::default().cancellation)?
        .whole(Reading::UpToFirstMatch)?;

    let (mut chunks, mut counts) = (Vec::new(), HashMap::<&str, usize>::default());
    for file in selection.candidates.iter().rev().map(|candidate| candidate.file) {
        let age = counts.entry(reader.facts(file).project).or_default();
        if *age < MOST_CHUNKS {
            for chunk in selection.candidate_chunks.chunks(0, file).into_iter().rev() {
                chunks.push((*age, file, chunk));
                *age += 1;
            }
        }
    }
    chunks.sort_unstable();

    let mut found: HashMap<&str, WordsOfCommits> = HashMap::default();
    for (_, file, index) in chunks.into_iter().take(MOST_CHUNKS) {
        let (document, facts) = (Document::open(reader, file)?, reader.facts(file));
        let (chunk, own) = (document.chunk(index)?, found.entry(facts.project).or_default());
        for word in pattern.words_in(chunk.composed_text()) {
            let span = chunk.span_of_composed(word.clone());
            let line = document.line_at(span.start)?;
            if place(line, span).0 != Part::Id {
                let number = batches::first_number(facts.path) + line.index;
                own.entry(number).or_default().push(chunk.composed_text()[word].to_owned());
            }
        }
    }
    Ok(found)
}

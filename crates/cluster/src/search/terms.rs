//! The words that match a pattern, with the number of files that hold each.

use std::cmp::Reverse;

use fathom_error::Result;
use fathom_store::{FileId, Role, TermPattern};
use serde::Deserialize;
use serde_json::{Value, json};

use super::dsl::{self, Buckets, Condition};
use super::probe;
use super::searched::SearchedFiles;
use crate::reader::ClusterReader;
use crate::vocabulary::{Expansion, LastPage};

/// How many pages of the vocabularies are read, and how many of their words counted.
const MOST_PAGES: usize = 5;
const MOST_WORDS: usize = 250;

#[derive(Deserialize)]
struct Counts {
    words: Listed,
}

#[derive(Deserialize)]
struct Listed {
    buckets: Vec<Count>,
}

#[derive(Deserialize)]
struct Count {
    /// Counts documents, so a split file may count several times.
    doc_count: u64,
    split: Split,
}

#[derive(Deserialize)]
struct Split {
    doc_count: u64,
    files: Buckets,
}

pub(crate) fn terms(
    reader: &ClusterReader,
    pattern: &TermPattern,
    role: Role,
    files: &[FileId],
) -> Result<Vec<(String, usize)>> {
    let (catalog, letters) = (&reader.catalog, probe::letters_of(role));
    let searched = SearchedFiles::new(catalog.holdings_of(files.iter().copied()));
    let mut expansion = Expansion::new(searched.vocabularies, pattern);
    for _ in 0..MOST_PAGES {
        if !expansion.is_whole {
            reader.ask(|collection| expansion.read_page(collection, &LastPage::default()))?;
        }
    }
    let mut words = Vec::from_iter(expansion.words);
    words.retain(|(_, usage)| letters.iter().any(|&letter| usage.has(letter)));
    words.sort_by_key(|(_, usage)| Reverse(usage.files));
    words.truncate(MOST_WORDS);
    if words.is_empty() {
        return Ok(Vec::new());
    }

    let holds =
        |(word, usage): &(String, _)| probe::word_used_as(word, *usage, &letters).in_some_chunk();
    let split = Condition::numbers("file", searched.split);
    let aggregations = aggregations(&words.iter().map(holds).collect::<Vec<_>>(), &split);
    let query = Condition::any([searched.numbers, split]);
    let counts: Counts = reader.ask(|it| dsl::aggregate(it, query, aggregations))?;
    let files = |Count { doc_count, split }| {
        doc_count.saturating_sub(split.doc_count) as usize + split.files.buckets.len()
    };
    let counted =
        words.into_iter().map(|(word, _)| word).zip(counts.words.buckets.into_iter().map(files));
    Ok(counted.filter(|&(_, files)| files > 0).collect())
}

fn aggregations(filters: &[Condition], split: &Condition) -> Value {
    let split = json!({ "filter": split, "aggs": { "files": dsl::values_of("file") } });
    json!({ "words": { "filters": { "filters": filters }, "aggs": { "split": split } } })
}

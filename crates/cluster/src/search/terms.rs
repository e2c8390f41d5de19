//! The words that match a pattern, with the number of files that hold each.

use std::cmp::Reverse;

use fathom_error::{CancellationToken, Result};
use fathom_store::{Role, TermPattern};
use serde::Deserialize;
use serde_json::{Value, json};

use super::dsl::{self, Buckets, Condition};
use super::expansion::Expander;
use super::probe;
use super::searched::SearchedFiles;
use crate::reader::ClusterReader;
use crate::vocabulary::Usage;

/// How many blocks of the vocabularies are read, and how many of their words counted.
const MOST_BLOCKS: u64 = 10_000;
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

/// It may leave out those that are in fewer files than `limit` others.
pub(crate) fn terms(
    reader: &ClusterReader,
    (pattern, role): (&TermPattern, Role),
    searched: &SearchedFiles,
    limit: usize,
) -> Result<Vec<(String, usize)>> {
    let (letters, never) = (probe::letters_of(role), CancellationToken::default());
    let expander = Expander::new(reader, &searched.vocabularies, &never);
    let blocks = expander.find(pattern, false)?;
    let mut words = Vec::from_iter(expander.words(pattern, blocks, MOST_BLOCKS)?);
    words.retain(|(_, usage)| letters.iter().any(|&letter| usage.has(letter)));
    words.sort_by_key(|(_, usage)| Reverse(usage.files));
    words.truncate(MOST_WORDS);

    // No word is in more files than its vocabularies say, so the first few usually settle it.
    let (first, rest) = words.split_at(words.len().min(limit.saturating_mul(2)));
    let mut counted = count(reader, first, &letters, searched)?;
    counted.sort_by_key(|&(_, files)| Reverse(files));
    let least = counted.get(limit.saturating_sub(1)).map_or(0, |&(_, files)| files);
    let rivals = &rest[..rest.partition_point(|(_, usage)| usage.files as usize >= least)];
    counted.extend(count(reader, rivals, &letters, searched)?);
    Ok(counted)
}

/// Those of `words` that some searched file has in one of these uses, with the number of files.
fn count(
    reader: &ClusterReader,
    words: &[(String, Usage)],
    letters: &[char],
    searched: &SearchedFiles,
) -> Result<Vec<(String, usize)>> {
    if words.is_empty() {
        return Ok(Vec::new());
    }
    let holds = |words: &[(String, Usage)]| probe::words_used_as(words, letters).in_some_chunk();
    let split = Condition::numbers("file", searched.split.clone());
    let aggregations = aggregations(&Vec::from_iter(words.chunks(1).map(holds)), &split);
    // The cluster tries each word on each file that the query finds.
    let query = Condition::all([Condition::any([searched.numbers.clone(), split]), holds(words)]);
    let counts: Counts = reader.ask(|it| dsl::aggregate(it, query, aggregations))?;
    let files = |Count { doc_count, split }| {
        doc_count.saturating_sub(split.doc_count) as usize + split.files.buckets.len()
    };
    let counted =
        words.iter().map(|(word, _)| word.clone()).zip(counts.words.buckets.into_iter().map(files));
    Ok(counted.filter(|&(_, files)| files > 0).collect())
}

fn aggregations(filters: &[Condition], split: &Condition) -> Value {
    let split = json!({ "filter": split, "aggs": { "files": dsl::values_of("file") } });
    json!({ "words": { "filters": { "filters": filters }, "aggs": { "split": split } } })
}

//! Counts the files that hold each matching word, or only the most widespread words.
//!
//! An entry starts with its number of chunks, which bounds its number of files. The bounds of all
//! segments are added up by the hash of the word. Words that share a hash only raise each other's
//! bound, so none is lost, and only the words whose bound can still win are decoded.

use std::cmp::Reverse;
use std::hash::BuildHasher;
use std::ops::RangeInclusive;

use fathom_disk::Result;
use fathom_store::{Role, TermPattern};
use foldhash::HashMap;
use foldhash::fast::FixedState;
use rayon::prelude::*;

use super::Postings;
use super::dictionary::Cursor;
use super::entry::{COUNT_BYTES, EntryReader, chunk_count};
use super::search::plays;
use crate::bits::BitReader;
use crate::segments::{OpenSegment, Segments};

/// More sums than this would not stay in the processor's cache.
const MOST_BUCKETS: usize = 1 << 16;

/// The matching words of one segment.
struct SegmentWords<'a> {
    postings: Postings<'a>,
    /// By ordinal, how many of the files that count have that blob.
    files: &'a [u32],
    words: Vec<BoundedWord>,
}

struct BoundedWord {
    rank: u32,
    hash: u32,
    /// It is in no more of the segment's files than this.
    bound: u32,
}

/// The matching words that play `role` in any file, each with its number of files. `files` has the
/// number for each blob. Words in fewer files than `limit` others may be left out.
pub(crate) fn count_terms(
    segments: &Segments,
    pattern: &TermPattern,
    role: Role,
    files: &[u32],
    limit: usize,
) -> Result<Vec<(String, usize)>> {
    let lists = segments.0.par_iter().map(|open| SegmentWords::list(open, pattern, files));
    let mut lists = lists.collect::<Result<Vec<_>>>()?;
    lists.retain(|list| !list.words.is_empty());

    let length: usize = lists.iter().map(|list| list.words.len()).sum();
    let mask = length.next_power_of_two().min(MOST_BUCKETS) - 1;
    let mut bounds = vec![0u32; mask + 1];
    for word in lists.iter().flat_map(|list| &list.words) {
        let sum = &mut bounds[word.hash as usize & mask];
        *sum = sum.saturating_add(word.bound);
    }

    let count_within = |range: RangeInclusive<u32>| {
        let is_wanted = |word: &BoundedWord| range.contains(&bounds[word.hash as usize & mask]);
        let counts = lists.par_iter().map(|list| list.count(role, is_wanted));
        let mut sums: HashMap<String, usize> = HashMap::default();
        for (word, count) in counts.collect::<Result<Vec<_>>>()?.into_iter().flatten() {
            *sums.entry(word).or_default() += count;
        }
        Ok(Vec::from_iter(sums))
    };
    // The likeliest words show how many files it takes to be among the first.
    let likely = least_of_greatest(bounds.clone(), limit);
    let mut counted = count_within(likely..=u32::MAX)?;
    let counts = counted.iter().map(|&(_, count)| count.try_into().unwrap_or(u32::MAX));
    let needed = least_of_greatest(counts.collect(), limit);
    if needed < likely {
        counted.extend(count_within(needed..=likely - 1)?);
    }
    Ok(counted)
}

/// The least of the `count` greatest values, or zero if there are not so many.
fn least_of_greatest(mut values: Vec<u32>, count: usize) -> u32 {
    if count.max(1) > values.len() {
        return 0;
    }
    *values.select_nth_unstable_by_key(count.saturating_sub(1), |&value| Reverse(value)).1
}

impl<'a> SegmentWords<'a> {
    fn list(open: &'a OpenSegment, pattern: &TermPattern, files: &'a [u32]) -> Result<Self> {
        let files = &files[open.first_blob..open.blob_end()];
        let (postings, mut words) = (open.segment.postings()?, Vec::new());
        if files.iter().any(|&count| count > 0) {
            let copies = most_copies(files);
            postings.words.scan(pattern, |cursor| {
                let chunks = chunk_count(cursor.postings_start(COUNT_BYTES)?);
                words.push(BoundedWord {
                    rank: cursor.rank(),
                    hash: FixedState::default().hash_one(cursor.bytes()) as u32,
                    bound: chunks.saturating_add(copies[(chunks as usize).min(copies.len() - 1)]),
                });
                Ok(())
            })?;
        }
        Ok(SegmentWords { postings, files, words })
    }

    /// The wanted words that play `role` in any file here, with their numbers of files.
    fn count(
        &self,
        role: Role,
        is_wanted: impl Fn(&BoundedWord) -> bool,
    ) -> Result<Vec<(String, usize)>> {
        let (bounds, ordinals) = (self.postings.bounds(), self.postings.segment.ordinals()?);
        let (mut cursor, mut entry) = (Cursor::new(self.postings.words), EntryReader::default());
        let (mut chunks, mut counts) = (Vec::new(), Vec::new());
        for word in self.words.iter().filter(|word| is_wanted(word)) {
            cursor.seek(word.rank)?;
            let term = cursor.term()?;
            let mut input = BitReader::new(term.postings);
            chunks.clear();
            if role == Role::Word {
                chunks.extend(entry.read_written(&mut input, bounds));
            } else {
                entry.read_uses(&mut input, bounds, |how, chunk| {
                    chunks.extend(plays(how, role).then_some(chunk))
                });
                chunks.sort_unstable();
            }
            let (mut count, mut last) = (0, u32::MAX);
            for ordinal in chunks.iter().map(|&chunk| ordinals[chunk as usize]) {
                count += self.files[ordinal as usize] as usize * usize::from(ordinal != last);
                last = ordinal;
            }
            counts.extend((count > 0).then(|| (term.text.to_owned(), count)));
        }
        Ok(counts)
    }
}

/// For each number of blobs, how many more files than that they can stand for. The last value
/// holds for all greater numbers too.
fn most_copies(files: &[u32]) -> Vec<u32> {
    let mut copies = Vec::from_iter(files.iter().filter(|&&it| it > 1).map(|count| count - 1));
    copies.sort_unstable_by_key(|&count| Reverse(count));
    let sums = copies.into_iter().scan(0u32, |sum, count| {
        *sum = sum.saturating_add(count);
        Some(*sum)
    });
    [0].into_iter().chain(sums).collect()
}

//! Ranks chunks by the features that they hold, and reads the best of them.

use std::cmp::Reverse;

use fathom_store::{Clause, FileId, Filter, Order, Plan};
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::features::{Feature, TextFeature};
use super::hints::Hints;
use super::lookup::PlaceSearch;
use crate::Result;
use crate::matching::Document;

/// How many chunks are read before the first look at what they gave. It doubles from there.
const FIRST_BATCH: usize = 8;
/// The postings that are kept for the next reading or line list at most this many chunks.
const MOST_CACHED: usize = 1 << 20;
/// Weights are those of an index with this many chunks, whatever the caller may see.
const NOMINAL_CHUNKS: f64 = 131_072.0;

/// A file, and the number of a chunk in it.
pub(super) type ChunkId = (FileId, usize);

/// The sorted chunks of the features that have been looked up.
#[derive(Default)]
pub(super) struct PostingsCache {
    chunks: HashMap<Feature, Vec<ChunkId>>,
    /// The sum of their lengths.
    length: usize,
}

impl PostingsCache {
    /// Asks for all that is missing at once, which a cluster answers in one request.
    fn fill(&mut self, search: &PlaceSearch<'_>, features: &[TextFeature]) -> Result<()> {
        if self.length > MOST_CACHED {
            *self = PostingsCache::default();
        }
        let features = features.iter().map(|it| &it.feature);
        let missing: Vec<&Feature> = features.filter(|it| !self.chunks.contains_key(it)).collect();
        if missing.is_empty() {
            return Ok(());
        }
        let clause = |feature: &&Feature| Clause {
            lookup: feature.lookup(),
            is_exact: false,
            languages: None,
            boost: None,
        };
        let plan = Plan {
            typed: None,
            filter: Filter::Or((0..missing.len()).map(Filter::Clause).collect()),
            clauses: missing.iter().map(clause).collect(),
            order: Order::Path,
        };
        let snapshot = search.snapshot;
        let selection = snapshot.reader.select(&plan, &snapshot.scope, &snapshot.cancellation)?;
        let files = selection.slice(0..selection.count())?;
        for (clause, feature) in missing.into_iter().enumerate() {
            let mut chunks = Vec::new();
            for file in files.iter().map(|it| it.file).filter(|&file| search.admits(file)) {
                let own = selection.candidate_chunks.chunks(clause, file);
                chunks.extend(own.into_iter().map(|chunk| (file, chunk)));
            }
            self.length += chunks.len();
            self.chunks.insert(feature.clone(), chunks);
        }
        snapshot.reserve(3 * self.length * size_of::<ChunkId>())
    }
}

/// The chunks that hold any of some features.
pub(super) struct Candidates {
    /// By feature: the rarer, the greater. 0 for one that is nowhere.
    pub(super) weights: Vec<u32>,
    /// Each with the sum of the weights of its features.
    chunks: Vec<(ChunkId, u32)>,
}

impl Candidates {
    /// Looks up at most 64 features. A chunk also counts those of the `reach` chunks after it, for
    /// a text that may run on into them.
    pub(super) fn find(
        search: &PlaceSearch<'_>,
        features: &[TextFeature],
        reach: usize,
    ) -> Result<Candidates> {
        Candidates::find_discounted(search, features, reach, |_| 1)
    }

    /// Like [`find`](Candidates::find), with each feature's weight divided by its `discount`.
    pub(super) fn find_discounted(
        search: &PlaceSearch<'_>,
        features: &[TextFeature],
        reach: usize,
        discount: impl Fn(&TextFeature) -> u32,
    ) -> Result<Candidates> {
        let mut postings = search.postings.borrow_mut();
        postings.fill(search, features)?;
        let (mut weights, mut all) = (Vec::new(), Vec::new());
        for (index, feature) in features.iter().enumerate().take(u64::BITS as usize) {
            let chunks = postings.chunks.get(&feature.feature).map_or(&[][..], Vec::as_slice);
            let weight = (1.0 + NOMINAL_CHUNKS / chunks.len().max(1) as f64).ln() * 16.0;
            weights.push(if chunks.is_empty() {
                0
            } else {
                (weight as u32 / discount(feature)).max(1)
            });
            all.extend(chunks.iter().map(|&chunk| (chunk, 1u64 << index)));
        }
        // The stable sort merges the lists, which are sorted already.
        all.sort_by_key(|&(chunk, _)| chunk);
        all.dedup_by(|next, kept| {
            kept.1 |= if next.0 == kept.0 { next.1 } else { 0 };
            next.0 == kept.0
        });
        let weigh = |(index, &((file, chunk), _)): (usize, &(ChunkId, u64))| {
            let near = all[index..].iter().take_while(|(it, _)| *it <= (file, chunk + reach));
            let held = near.fold(0, |held, (_, own)| held | own);
            let held = weights.iter().enumerate().filter(|(index, _)| held >> index & 1 == 1);
            ((file, chunk), held.map(|(_, weight)| weight).sum())
        };
        let chunks = all.iter().enumerate().map(weigh).collect();
        Ok(Candidates { weights, chunks })
    }

    pub(super) fn total_weight(&self) -> u32 {
        self.weights.iter().sum()
    }

    /// The least weight that no more than `count` chunks of the `wanted` files reach.
    pub(super) fn weight_above(&self, count: usize, wanted: impl Fn(FileId) -> bool) -> u32 {
        let mut chunks = self.chunks.clone();
        chunks.sort_unstable_by_key(|&(_, weight)| Reverse(weight));
        let beyond = chunks.into_iter().filter(|&((file, _), _)| wanted(file)).nth(count);
        beyond.map_or(0, |(_, weight)| weight + 1)
    }

    pub(super) fn top_weight(&self) -> u32 {
        self.chunks.iter().map(|&(_, weight)| weight).max().unwrap_or(0)
    }
}

/// Reads candidates, and gathers what they give. No chunk is read twice.
pub(super) struct ChunkScan<'a, T> {
    search: &'a PlaceSearch<'a>,
    hints: &'a Hints,
    read: HashSet<ChunkId>,
    pub(super) found: Vec<T>,
}

impl<'a, T: Send> ChunkScan<'a, T> {
    pub(super) fn new(search: &'a PlaceSearch<'a>, hints: &'a Hints) -> Self {
        ChunkScan { search, hints, read: HashSet::default(), found: Vec::new() }
    }

    /// Reads the heaviest chunks, down to the weight that `floor` gives for what has been found.
    /// That must not fall. False if more than `most_chunks` reach it.
    pub(super) fn run(
        &mut self,
        candidates: &Candidates,
        most_chunks: usize,
        floor: impl Fn(&[T]) -> u32,
        read: impl Fn(&Document<'_>, ChunkId) -> Result<Vec<T>> + Sync,
    ) -> Result<bool> {
        let (search, snapshot, lowest) = (self.search, self.search.snapshot, floor(&self.found));
        let is_due =
            |(chunk, weight): &(ChunkId, u32)| *weight >= lowest && !self.read.contains(chunk);
        let mut queue: Vec<_> = candidates.chunks.iter().copied().filter(is_due).collect();
        queue.sort_by_key(|&(_, weight)| Reverse(weight));
        let (mut done, mut ordered) = (0, 0);
        loop {
            let lowest = floor(&self.found);
            let due = queue.partition_point(|&(_, weight)| weight >= lowest);
            let end = due.min(most_chunks).min(FIRST_BATCH.max(2 * done));
            if end <= done {
                return Ok(due <= done);
            }
            // Equal weights are put in order only when they are reached, since most never are.
            while ordered < end {
                let equal = queue[ordered..].partition_point(|it| it.1 == queue[ordered].1);
                queue[ordered..ordered + equal].sort_by_cached_key(|&((file, _), _)| {
                    Reverse((search.is_program(file), self.hints.affinity(search.path(file))))
                });
                ordered += equal;
            }
            let batch = &queue[done..end];
            let chunks = batch.iter().map(|&((file, chunk), _)| (file, chunk..chunk + 1));
            snapshot.reader.prefetch(&Vec::from_iter(chunks))?;
            let found =
                batch.par_iter().map(|&(chunk, _)| read(&snapshot.document(chunk.0)?, chunk));
            self.found.extend(found.collect::<Result<Vec<_>>>()?.into_iter().flatten());
            self.read.extend(batch.iter().map(|&(chunk, _)| chunk));
            done = end;
        }
    }
}

//! What the postings of one segment answer.

use std::ops::Range;

use fathom_store::{BlobHits, MatchTier};
use fixedbitset::FixedBitSet;

/// The chunks of one segment that a lookup gave.
#[derive(Clone, Debug)]
pub(crate) struct Hits {
    pub(crate) candidates: FixedBitSet,
    /// The candidates that are known to hold what was asked for.
    pub(crate) certain: FixedBitSet,
    /// By chunk; empty while all are [`MatchTier::TEXT`].
    tiers: Vec<MatchTier>,
}

impl Hits {
    pub(crate) fn none(chunk_count: usize) -> Hits {
        let empty = FixedBitSet::with_capacity(chunk_count);
        Hits { candidates: empty.clone(), certain: empty, tiers: Vec::new() }
    }

    /// Whether it has nothing to say of any chunk.
    pub(crate) fn is_blank(&self) -> bool {
        self.tiers.is_empty() && self.candidates.is_clear()
    }

    #[inline]
    pub(crate) fn add_certain(&mut self, chunk: u32) {
        self.candidates.insert(chunk as usize);
        self.certain.insert(chunk as usize);
    }

    #[inline]
    pub(crate) fn raise(&mut self, chunk: usize, tier: MatchTier) {
        if self.tiers.is_empty() {
            self.tiers = vec![MatchTier::TEXT; self.candidates.len()];
        }
        self.tiers[chunk] = self.tiers[chunk].max(tier);
    }

    pub(crate) fn unite(&mut self, other: &Hits) {
        self.candidates.union_with(&other.candidates);
        self.certain.union_with(&other.certain);
        for (chunk, &tier) in other.tiers.iter().enumerate() {
            self.raise(chunk, tier);
        }
    }

    #[inline]
    pub(crate) fn evidence(&self, chunks: Range<usize>) -> BlobHits {
        let tiers = self.tiers.get(chunks.clone()).unwrap_or_default();
        BlobHits {
            all_chunks: chunks.len(),
            chunks: self.candidates.count_ones(chunks),
            tier: tiers.iter().copied().max().unwrap_or_default(),
        }
    }
}

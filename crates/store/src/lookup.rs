//! What postings can be asked.

use fathom_syntax::{Kind, KindSet};

use crate::TermPattern;

/// A question whose answer is a set of chunks.
#[derive(Clone, Debug)]
#[allow(clippy::large_enum_variant, reason = "a query has a handful")]
pub enum Lookup {
    /// Every chunk.
    All,
    /// Chunks where a matching term plays this role.
    Term(TermPattern, Role),
    /// Chunks where `right` stands after `left` with these marks between them. Spaces and quotes
    /// do not count, and `left` may lie in an earlier chunk.
    Pair {
        left: TermPattern,
        marks: TermPattern,
        right: TermPattern,
    },
    /// Chunks that hold some of a matching run of marks, a run reaching from word to word.
    Marks(TermPattern),
    /// Chunks with a character of a script that has no spaces.
    Unspaced,
    Any(Vec<Lookup>),
    /// Chunks that all the lookups give. The first decides certainty and match tier, and a store may
    /// pass over any other that would cost more than it saves.
    SameChunk(Vec<Lookup>),
    /// Likewise the first lookup's chunks, in blobs where each other lookup gives a chunk too.
    SameBlob(Vec<Lookup>),
}

/// The part that a term plays where it stands.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Role {
    /// A word, anywhere.
    Word,
    /// An identifier in code.
    Identifier,
    /// The name of a symbol of one of these kinds.
    Symbol(KindSet),
}

/// The rank of a term's most important role in a file; the greater, the earlier it is shown.
#[derive(Clone, Copy, Debug, Default, Eq, Ord, PartialEq, PartialOrd)]
pub struct MatchTier(u8);

impl MatchTier {
    pub const TEXT: MatchTier = MatchTier(0);
    pub const IDENTIFIER: MatchTier = MatchTier(1);

    pub fn of(kind: Kind) -> MatchTier {
        MatchTier(1 + kind.prominence())
    }

    /// Below 8.
    pub fn level(self) -> u8 {
        self.0
    }

    pub fn from_level(level: u8) -> MatchTier {
        MatchTier(level)
    }
}

/// What a lookup found in one blob.
#[derive(Clone, Copy, Debug, Default)]
pub struct BlobHits {
    /// How many of the blob's chunks are candidates.
    pub chunks: usize,
    pub all_chunks: usize,
    pub tier: MatchTier,
}

//! Bounds the work of a lookup that only narrows the hits of another.

use std::cell::Cell;

/// Costs count in bytes of postings, each of which takes some ten nanoseconds to decode.
pub(super) const BLOCK_COST: usize = 60;
/// About half of what it takes to unpack and search a chunk.
const CANDIDATE_COST: usize = 700;

/// The work that is left to a lookup, or `None` once it has needed more.
pub(super) struct Budget(Cell<Option<usize>>);

impl Budget {
    pub(super) fn unlimited() -> Budget {
        Budget(Cell::new(Some(usize::MAX)))
    }

    /// What a chance to rule out so many chunks is worth.
    pub(super) fn to_narrow(candidates: usize) -> Budget {
        Budget(Cell::new(Some(candidates.saturating_mul(CANDIDATE_COST))))
    }

    /// Whether work of this cost may be done.
    pub(super) fn spend(&self, cost: usize) -> bool {
        self.0.update(|left| left?.checked_sub(cost));
        !self.is_exceeded()
    }

    /// Whether work was refused, so that the lookup's hits are incomplete.
    pub(super) fn is_exceeded(&self) -> bool {
        self.0.get().is_none()
    }
}

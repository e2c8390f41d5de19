//! Sets of revisions, by number.
//!
//! The caller numbers revisions in the order of their age. A version of a file then tends to live
//! in one run of them, so a set costs the same for two tags as for two thousand.

use std::ops::Range;
use std::sync::Arc;

/// The number of the revision that is the working tree.
pub const WORKING_TREE: u32 = 0;

/// A set of revision numbers, stored as runs. Cheap to clone.
#[derive(Clone, Debug, Default, Eq, Hash, PartialEq)]
pub struct RevisionSet {
    /// Rising, and neither empty nor touching.
    runs: Arc<[Range<u32>]>,
}

impl RevisionSet {
    pub fn only(number: u32) -> RevisionSet {
        RevisionSet::from_iter([number])
    }

    /// The runs may come in any order, and overlap.
    pub fn from_runs(runs: impl IntoIterator<Item = Range<u32>>) -> RevisionSet {
        let mut runs: Vec<_> = runs.into_iter().filter(|run| !run.is_empty()).collect();
        runs.sort_unstable_by_key(|run| run.start);
        runs.dedup_by(|next, kept| {
            let touches = next.start <= kept.end;
            if touches {
                kept.end = kept.end.max(next.end);
            }
            touches
        });
        RevisionSet { runs: runs.into() }
    }

    pub fn union<'a>(sets: impl IntoIterator<Item = &'a RevisionSet>) -> RevisionSet {
        RevisionSet::from_runs(sets.into_iter().flat_map(|set| set.runs.iter().cloned()))
    }

    pub fn runs(&self) -> &[Range<u32>] {
        &self.runs
    }

    /// Rising.
    pub fn numbers(&self) -> impl DoubleEndedIterator<Item = u32> {
        self.runs.iter().cloned().flatten()
    }

    pub fn is_empty(&self) -> bool {
        self.runs.is_empty()
    }

    pub fn contains(&self, number: u32) -> bool {
        self.overlaps(&(number..number.saturating_add(1)))
    }

    #[inline]
    pub fn intersects(&self, other: &RevisionSet) -> bool {
        other.runs.iter().any(|run| self.overlaps(run))
    }

    #[inline]
    fn overlaps(&self, run: &Range<u32>) -> bool {
        let next = self.runs.partition_point(|own| own.end <= run.start);
        self.runs.get(next).is_some_and(|own| own.start < run.end)
    }
}

impl FromIterator<u32> for RevisionSet {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> RevisionSet {
        RevisionSet::from_runs(numbers.into_iter().map(|number| number..number.saturating_add(1)))
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn runs_behave_as_the_set_of_their_numbers() {
        let mut random = fastrand::Rng::with_seed(5);
        let mut draw = || {
            let numbers: BTreeSet<u32> = (0..random.u32(..12)).map(|_| random.u32(..16)).collect();
            (numbers.iter().rev().copied().collect::<RevisionSet>(), numbers)
        };
        for _ in 0..500 {
            let ((a, model_a), (b, model_b)) = (draw(), draw());
            assert!(a.numbers().eq(model_a.iter().copied()));
            assert!((0..17).all(|number| a.contains(number) == model_a.contains(&number)));
            assert_eq!(a.intersects(&b), !model_a.is_disjoint(&model_b));
            assert_eq!(RevisionSet::union([&a, &b]), model_a.union(&model_b).copied().collect());
        }
        assert_eq!((1..2000).collect::<RevisionSet>().runs().len(), 1);
    }
}

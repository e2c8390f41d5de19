//! A bounded cache that threads share.

use std::hash::Hash;
use std::sync::Arc;

use quick_cache::{Equivalent, OptionsBuilder, Weighter};

/// What an entry takes apart from its value's heap.
const ENTRY_WEIGHT: usize = 96;

/// Bounded by the weights that its values are given. Clones share their entries.
#[derive(Clone)]
pub(crate) struct Cache<K, V>(Arc<quick_cache::sync::Cache<K, (V, u64), GivenWeight>>);

#[derive(Clone, Default)]
struct GivenWeight;

impl<K, V> Weighter<K, (V, u64)> for GivenWeight {
    fn weight(&self, _: &K, (_, weight): &(V, u64)) -> u64 {
        *weight
    }
}

impl<K: Eq + Hash, V: Clone> Cache<K, V> {
    /// `capacity` is in bytes.
    #[expect(clippy::expect_used, reason = "only a missing capacity is an error")]
    pub(crate) fn new(capacity: usize) -> Self {
        // One shard, so that a large file fits. Half is for new entries, since one question reads
        // many files before it comes back to the first.
        let mut options = OptionsBuilder::new();
        options.shards(1).hot_allocation(0.5);
        options.weight_capacity(capacity as u64).estimated_items_capacity(1024);
        let options = options.build().expect("a capacity is set");
        let (hasher, lifecycle) = Default::default();
        let cache = quick_cache::sync::Cache::with_options(options, GivenWeight, hasher, lifecycle);
        Cache(Arc::new(cache))
    }

    pub(crate) fn get<Q: Equivalent<K> + Hash + ?Sized>(&self, key: &Q) -> Option<V> {
        self.0.get(key).map(|(value, _)| value)
    }

    /// Adds a value that holds about `weight` bytes on the heap.
    pub(crate) fn insert(&self, key: K, value: V, weight: usize) {
        // A heavier one would be refused, and worked out again at each use.
        let weight = (self.0.capacity() / 2).min((weight + ENTRY_WEIGHT) as u64);
        self.0.insert(key, (value, weight));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_asked_for_stays_within_the_bound() {
        let cache = Cache::new(10_000);
        for key in 0..100 {
            cache.insert(key, key, 1000);
            assert_eq!(cache.get(&0), Some(0));
        }
        assert!((0..100).filter_map(|key| cache.get(&key)).count() < 10);
        cache.insert(100, 100, 50_000);
        assert_eq!(cache.get(&100), Some(100));
    }
}

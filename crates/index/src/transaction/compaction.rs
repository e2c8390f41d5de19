//! Chooses the segments whose live blobs an update indexes again.
//!
//! Dead blobs waste space, and each segment adds to the time of every search.

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};

/// The small segments of one size class are merged once so many updates have written some.
const MERGE_WIDTH: usize = 4;
/// All segments below this weight are one size class.
const SMALLEST_CLASS: u64 = 1 << 16;

/// The weight of the blobs in a segment.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
pub(crate) struct Usage {
    pub(crate) live: u64,
    pub(crate) dead: u64,
}

/// For each segment, given with the update that wrote it, whether to dissolve it. Those lighter
/// than `small` are worth merging.
///
/// An update writes a segment on each thread. They count as one, or it would do its work twice.
pub(crate) fn choose(segments: &[(Usage, u64)], small: u64) -> Vec<bool> {
    let class = |usage: &Usage| (usage.live / SMALLEST_CLASS).checked_ilog(MERGE_WIDTH as u64);
    let mut updates: HashMap<_, HashSet<u64>> = HashMap::default();
    for (usage, update) in segments.iter().filter(|(usage, _)| (1..small).contains(&usage.live)) {
        updates.entry(class(usage)).or_default().insert(*update);
    }
    let has_many_peers = |usage: &Usage| {
        usage.live < small && updates.get(&class(usage)).is_some_and(|it| it.len() >= MERGE_WIDTH)
    };
    segments.iter().map(|(usage, _)| usage.dead * 5 > usage.live || has_many_peers(usage)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chosen(segments: &[(u64, u64)]) -> Vec<bool> {
        let usages = segments.iter().map(|&(live, dead)| Usage { live, dead });
        choose(&Vec::from_iter(usages.zip(0..)), 1 << 24)
    }

    #[test]
    fn the_segments_of_one_update_count_as_one() {
        let usage = Usage { live: 1 << 20, dead: 0 };
        let chosen = |updates: [u64; 6]| choose(&updates.map(|it| (usage, it)), 1 << 24);
        assert_eq!(chosen([7, 7, 7, 7, 8, 9]), [false; 6]);
        assert_eq!(chosen([7, 7, 7, 8, 9, 10]), [true; 6]);
    }

    #[test]
    fn a_segment_with_much_dead_weight_is_dissolved() {
        assert_eq!(chosen(&[(1 << 30, 1 << 20), (1 << 30, 1 << 29), (0, 1)]), [false, true, true]);
    }

    #[test]
    fn small_segments_merge_only_with_enough_of_their_own_size() {
        let (tiny, middling, full) = ((10, 0), (1 << 22, 0), (1 << 26, 0));
        assert_eq!(chosen(&[tiny, tiny, tiny, middling]), [false; 4]);
        assert_eq!(chosen(&[tiny, middling, tiny, tiny, tiny]), [true, false, true, true, true]);
        assert_eq!(chosen(&[full; 5]), [false; 5]);
    }
}

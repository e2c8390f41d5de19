//! The commit graph, by number.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use fixedbitset::FixedBitSet;

use super::codec::Decoder;
use super::segment::{GRAPH, Segment};
use crate::{Error, Result};

#[derive(Default)]
pub(crate) struct Graph {
    authored: Vec<i64>,
    committed: Vec<i64>,
    /// Where each commit's parents end in `parents`.
    ends: Vec<u32>,
    parents: Vec<u32>,
}

impl Graph {
    pub(super) fn load(segments: &[Arc<Segment>]) -> Result<Graph> {
        let mut graph = Graph::default();
        for segment in segments {
            let block = segment.blocks.get(GRAPH)?;
            let mut decoder = Decoder::new(&block);
            for number in segment.numbers.clone() {
                let authored = decoder.signed()?;
                graph.authored.push(authored);
                graph.committed.push(authored.wrapping_add(decoder.signed()?));
                for _ in 0..decoder.number::<usize>()? {
                    let parent = number.checked_sub(decoder.number()?);
                    graph
                        .parents
                        .push(parent.filter(|&it| it < number).ok_or(Error::DamagedCache)?);
                }
                graph.ends.push(graph.parents.len() as u32);
            }
        }
        Ok(graph)
    }

    pub(crate) fn parents(&self, commit: u32) -> &[u32] {
        let end = |commit: u32| self.ends.get(commit as usize).map_or(0, |&end| end as usize);
        self.parents.get(commit.checked_sub(1).map_or(0, end)..end(commit)).unwrap_or_default()
    }

    /// Adds a commit and its ancestors to `marked`, which has the ancestors of all that it has.
    pub(crate) fn mark_ancestors(&self, commit: u32, marked: &mut FixedBitSet) {
        let mut pending = vec![commit];
        while let Some(commit) = pending.pop() {
            if (commit as usize) < marked.len() && !marked.put(commit as usize) {
                pending.extend(self.parents(commit));
            }
        }
    }

    pub(super) fn authored(&self, commit: u32) -> Option<i64> {
        self.authored.get(commit as usize).copied()
    }

    pub(crate) fn committed(&self, commit: u32) -> Option<i64> {
        self.committed.get(commit as usize).copied()
    }

    /// Walks from `tips` as `git log` does: of the commits in sight, the last committed is next.
    pub(super) fn order(&self, tips: &[u32]) -> Order {
        const IN_SIGHT: u32 = UNREACHED - 1;
        let mut order = Order { commits: Vec::new(), ranks: vec![UNREACHED; self.ends.len()] };
        let mut in_sight = BinaryHeap::new();
        let mut sightings = 0_u32;
        let mut next = tips;
        loop {
            for &commit in next {
                if let Some(rank @ &mut UNREACHED) = order.ranks.get_mut(commit as usize) {
                    *rank = IN_SIGHT;
                    sightings += 1;
                    in_sight.push((self.committed[commit as usize], Reverse(sightings), commit));
                }
            }
            let Some((_, _, commit)) = in_sight.pop() else { return order };
            order.ranks[commit as usize] = order.commits.len() as u32;
            order.commits.push(commit);
            next = self.parents(commit);
        }
    }
}

const UNREACHED: u32 = u32::MAX;

/// The commits that some tips reach, newest first.
pub(crate) struct Order {
    pub(crate) commits: Vec<u32>,
    ranks: Vec<u32>,
}

impl Order {
    /// A commit's place, if it is reached.
    pub(crate) fn rank(&self, commit: u32) -> Option<u32> {
        self.ranks.get(commit as usize).copied().filter(|&rank| rank != UNREACHED)
    }
}

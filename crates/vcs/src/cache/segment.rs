//! Reads a segment: some consecutive commits, and what they did to each path.
//!
//! | Blocks | Content |
//! |---|---|
//! | `GRAPH` | Each commit's times and its parents' numbers |
//! | `IDS` | A hash of each commit's id with its number, sorted |
//! | `RENAMES` | Number, old path, new path |
//! | `FIRST_PATHS` | The first path of each block of paths |
//! | Two for each `GROUP` commits | The commits; their changes |
//! | The rest | Sorted paths, each with its touches |

use std::ops::Range;
use std::sync::OnceLock;

use super::blocks::Blocks;
use super::codec::Decoder;
use super::{Touch, get_or_load};
use crate::{Error, Result};

pub(super) const GRAPH: usize = 0;
pub(super) const IDS: usize = 1;
pub(super) const RENAMES: usize = 2;
const FIRST_PATHS: usize = 3;
const GROUPS: usize = 4;

/// How many commits are packed together.
pub(super) const GROUP: u32 = 16;

/// The two blocks of a group.
#[derive(Clone, Copy)]
pub(super) enum Column {
    Commits,
    Changes,
}

/// Long enough for no two ids to share one.
pub(super) type IdHash = [u8; 16];

/// An `IdHash`, then a number.
pub(super) type IdEntry = [u8; 20];

pub(super) fn hash_id(id: &str) -> IdHash {
    let hash = blake3::hash(id.as_bytes());
    std::array::from_fn(|index| hash.as_bytes()[index])
}

pub(super) struct Segment {
    pub(super) numbers: Range<u32>,
    pub(super) blocks: Blocks,
    ids: OnceLock<Vec<u8>>,
    first_paths: OnceLock<Vec<String>>,
}

impl Segment {
    pub(super) fn new(numbers: Range<u32>, blocks: Blocks) -> Segment {
        Segment { numbers, blocks, ids: OnceLock::new(), first_paths: OnceLock::new() }
    }

    pub(super) fn number(&self, id: &IdHash) -> Result<Option<u32>> {
        let entries: &[IdEntry] = get_or_load(&self.ids, || self.blocks.get(IDS))?.as_chunks().0;
        let found = entries.binary_search_by(|entry| entry[..id.len()].cmp(id)).ok();
        match found.and_then(|index| entries[index].last_chunk().copied()).map(u32::from_le_bytes) {
            Some(number) if !self.numbers.contains(&number) => Err(Error::DamagedCache),
            number => Ok(number),
        }
    }

    pub(super) fn group_count(&self) -> usize {
        self.numbers.len().div_ceil(GROUP as usize)
    }

    pub(super) fn group_block(&self, group: usize, column: Column) -> Result<Vec<u8>> {
        self.blocks.get(GROUPS + 2 * group + column as usize)
    }

    pub(super) fn touches(&self, key: &str) -> Result<Vec<Touch>> {
        let after = self.first_paths()?.partition_point(|first| first.as_str() <= key);
        let Some(index) = after.checked_sub(1) else { return Ok(Vec::new()) };
        let block = self.path_block(index)?;
        let paths = split_paths(&block)?;
        let touches = paths.iter().find(|(path, _)| *path == key.as_bytes());
        Decoder::new(touches.map_or(&[], |(_, touches)| touches)).all(Decoder::touch)
    }

    /// The touches of those of the sorted `keys` that have any. Each block is unpacked once.
    pub(super) fn touches_of_all<'a>(
        &self,
        keys: &[&'a str],
    ) -> Result<Vec<(&'a str, Vec<Touch>)>> {
        let (first_paths, mut found) = (self.first_paths()?, Vec::new());
        let after = |key: &str| first_paths.partition_point(|first| first.as_str() <= key);
        for keys in keys.chunk_by(|one, next| after(one) == after(next)) {
            let Some(index) = after(keys[0]).checked_sub(1) else { continue };
            for (path, touches) in split_paths(&self.path_block(index)?)? {
                if let Ok(place) = keys.binary_search_by(|key| key.as_bytes().cmp(path)) {
                    found.push((keys[place], Decoder::new(touches).all(Decoder::touch)?));
                }
            }
        }
        Ok(found)
    }

    pub(super) fn first_paths(&self) -> Result<&Vec<String>> {
        let load = || Decoder::new(&self.blocks.get(FIRST_PATHS)?).all(Decoder::string);
        get_or_load(&self.first_paths, load)
    }

    pub(super) fn path_block(&self, index: usize) -> Result<Vec<u8>> {
        self.blocks.get(GROUPS + 2 * self.group_count() + index)
    }
}

/// The paths in a block, each with its encoded touches.
pub(super) fn split_paths(block: &[u8]) -> Result<Vec<(&[u8], &[u8])>> {
    Decoder::new(block).all(|decoder| Ok((decoder.bytes()?, decoder.bytes()?)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cache::blocks::pack;

    #[test]
    fn an_id_cannot_have_the_number_of_another_segment() {
        let id = hash_id("a");
        let number_of = |number: u32| {
            let entry = [&id[..], &number.to_le_bytes()].concat();
            let blocks = Blocks::Memory(pack([&[][..], &entry].into_iter()).unwrap());
            Segment::new(0..4, blocks).number(&id).ok()
        };
        assert_eq!([3, 4, u32::MAX].map(number_of), [Some(Some(3)), None, None]);
    }
}

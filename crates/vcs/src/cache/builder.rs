//! Writes a segment.

use std::ops::Range;

use foldhash::HashMap;

use super::codec::{Decoder, Encoder};
use super::segment::{Column, GRAPH, GROUP, IDS, IdEntry, RENAMES, Segment, hash_id, split_paths};
use super::{Touch, blocks};
use crate::{Change, ChangeKind, Commit, Result};

/// About how many bytes of paths and touches are packed together.
const PATH_BLOCK_SIZE: usize = 8 << 10;

#[derive(Default)]
pub(super) struct Builder {
    pub(super) numbers: Range<u32>,
    pub(super) touch_count: usize,
    graph: Encoder,
    ids: Vec<IdEntry>,
    renames: Encoder,
    /// The commits and the changes of each group.
    groups: Vec<[Encoder; 2]>,
    touches: HashMap<Vec<u8>, Encoder>,
}

impl Builder {
    pub(super) fn starting_at(first: u32) -> Builder {
        Builder { numbers: first..first, ..Builder::default() }
    }

    /// Adds a commit under the next number.
    pub(super) fn add(&mut self, commit: &Commit, parents: &[u32], changes: &[Change]) {
        let number = self.numbers.end;
        self.graph.signed(commit.authored.seconds);
        self.graph.signed(commit.committed.seconds.wrapping_sub(commit.authored.seconds));
        self.graph.list(parents, |graph, parent| graph.number(number - parent));

        let mut entry = IdEntry::default();
        let id = hash_id(&commit.id);
        entry[..id.len()].copy_from_slice(&id);
        entry[id.len()..].copy_from_slice(&number.to_le_bytes());
        self.ids.push(entry);

        for change in changes {
            if let ChangeKind::Renamed { from } = &change.kind {
                self.renames.number(number);
                self.renames.bytes(from);
                self.renames.bytes(&change.path);
            }
        }
        self.add_to_group(commit, changes);
    }

    pub(super) fn touch(&mut self, key: String, touch: &Touch) {
        self.touch_count += 1;
        self.touches.entry(key.into_bytes()).or_default().touch(touch);
    }

    /// Adds all of a segment, which starts at the next number.
    pub(super) fn absorb(&mut self, segment: &Segment) -> Result<()> {
        self.graph.0.extend(segment.blocks.get(GRAPH)?);
        self.ids.extend(segment.blocks.get(IDS)?.as_chunks().0);
        self.renames.0.extend(segment.blocks.get(RENAMES)?);
        for group in 0..segment.group_count() {
            let block = |column| segment.group_block(group, column);
            let commits = Decoder::new(&block(Column::Commits)?).all(Decoder::commit)?;
            let changes = Decoder::new(&block(Column::Changes)?).all(Decoder::changes)?;
            for (commit, changes) in commits.iter().zip(changes) {
                self.add_to_group(commit, &changes);
            }
        }
        for index in 0..segment.first_paths()?.len() {
            for (key, touches) in split_paths(&segment.path_block(index)?)? {
                self.touches.entry(key.to_vec()).or_default().0.extend(touches);
            }
        }
        Ok(())
    }

    fn add_to_group(&mut self, commit: &Commit, changes: &[Change]) {
        let group = self.numbers.len() / GROUP as usize;
        self.groups.resize_with(group + 1, Default::default);
        self.groups[group][0].commit(commit);
        self.groups[group][1].changes(changes);
        self.numbers.end += 1;
    }

    pub(super) fn finish(mut self) -> std::io::Result<Vec<u8>> {
        self.ids.sort_unstable();
        let mut paths: Vec<_> = self.touches.into_iter().collect();
        paths.sort_unstable_by(|(one, _), (other, _)| one.cmp(other));
        let mut first_paths = Encoder::default();
        let mut path_blocks: Vec<Encoder> = Vec::new();
        for (key, touches) in paths {
            let has_room = |block: &mut Encoder| block.0.len() + touches.0.len() < PATH_BLOCK_SIZE;
            let mut block = path_blocks.pop_if(has_room).unwrap_or_else(|| {
                first_paths.bytes(&key);
                Encoder::default()
            });
            block.bytes(key);
            block.bytes(touches.0);
            path_blocks.push(block);
        }
        let whole = [&self.graph.0, self.ids.as_flattened(), &self.renames.0, &first_paths.0];
        let parts = self.groups.iter().flatten().chain(&path_blocks).map(|block| &block.0[..]);
        blocks::pack(whole.into_iter().chain(parts))
    }
}

//! Reads commits and their changes, which are packed in groups.

use super::History;
use super::codec::Decoder;
use super::history::unknown;
use super::segment::{Column, GROUP};
use crate::{Change, Commit, Result};

/// Reads commits, and is quickest when their numbers are near each other.
pub struct Cursor<'a> {
    history: &'a History,
    /// What was unpacked last, for each [`Column`].
    groups: [Group; 2],
}

#[derive(Default)]
struct Group {
    /// The number of its first commit.
    first: u32,
    block: Vec<u8>,
    /// Where each commit starts in the block.
    starts: Vec<usize>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(history: &'a History) -> Cursor<'a> {
        Cursor { history, groups: Default::default() }
    }

    pub fn commit(&mut self, number: u32) -> Result<Commit> {
        let mut commit = self.seek(number, Column::Commits)?.commit()?;
        self.history.mailmap().apply(&mut commit);
        Ok(commit)
    }

    pub fn changes(&mut self, number: u32) -> Result<Vec<Change>> {
        self.seek(number, Column::Changes)?.changes()
    }

    /// Gives `visit` the path of each of the [`changes`](Cursor::changes), and allocates none.
    pub fn changed_paths(&mut self, number: u32, visit: impl FnMut(&[u8])) -> Result<()> {
        self.seek(number, Column::Changes)?.changed_paths(visit)
    }

    fn seek(&mut self, number: u32, column: Column) -> Result<Decoder<'_>> {
        let group = &mut self.groups[column as usize];
        if number.wrapping_sub(group.first) as usize >= group.starts.len() {
            *group = Group::around(self.history, number, column)?;
        }
        let start = group.starts.get((number - group.first) as usize);
        Ok(Decoder::new(&group.block[*start.ok_or(crate::Error::DamagedCache)?..]))
    }
}

impl Group {
    fn around(history: &History, number: u32, column: Column) -> Result<Group> {
        let index = history.segments.partition_point(|segment| segment.numbers.end <= number);
        let segment = history.segments.get(index).ok_or_else(|| unknown(number))?;
        let group = (number - segment.numbers.start) / GROUP;
        let block = segment.group_block(group as usize, column)?;
        let starts = Decoder::new(&block).all(|decoder| {
            let start = block.len() - decoder.remaining();
            match column {
                Column::Commits => decoder.skip_commit()?,
                Column::Changes => decoder.changed_paths(|_| ())?,
            }
            Ok(start)
        })?;
        Ok(Group { first: segment.numbers.start + group * GROUP, block, starts })
    }
}

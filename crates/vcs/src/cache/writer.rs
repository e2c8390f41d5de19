//! Adds commits to a history.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use fathom_error::CancellationToken;
use foldhash::HashMap;

use super::blocks::Blocks;
use super::builder::Builder;
use super::segment::{IdHash, Segment, hash_id};
use super::{ABSENT, Cursor, DECODING, Folder, History, Manifest, Touch};
use crate::git::Settings;
use crate::{Change, ChangeKind, Commit, Error, Feed, Result, Scan};

/// The most commits in a segment. A killed update loses no more than that.
const SEGMENT_SIZE: usize = 1 << 15;

/// A segment ends early after this many touches, and is not merged beyond this many bytes.
const SEGMENT_TOUCHES: usize = 1 << 20;
const MERGED_BYTES: usize = 16 << 20;

/// Where long work reports how many commits it has read, and asks whether to stop.
#[derive(Clone, Copy)]
pub(crate) struct Progress<'a> {
    pub(crate) advance: &'a (dyn Fn(u64) + Sync),
    pub(crate) cancellation: &'a CancellationToken,
}

impl Progress<'_> {
    /// For work that reads no commits.
    pub(crate) fn silent(cancellation: &CancellationToken) -> Progress<'_> {
        Progress { advance: &|_| (), cancellation }
    }

    pub(crate) fn check(&self) -> Result<()> {
        if self.cancellation.is_cancelled() { Err(Error::Stopped) } else { Ok(()) }
    }
}

pub(crate) struct Writer<'a> {
    base: &'a History,
    /// `None` keeps the new commits in memory.
    folder: Option<&'a Folder>,
    pub(crate) progress: Progress<'a>,
    manifest: Manifest,
    segments: Vec<Arc<Segment>>,
    builder: Builder,
    added: HashMap<IdHash, u32>,
    cached: Cursor<'a>,
}

impl<'a> Writer<'a> {
    pub(crate) fn new(
        base: &'a History,
        folder: Option<&'a Folder>,
        progress: Progress<'a>,
    ) -> Self {
        Writer {
            base,
            folder,
            progress,
            manifest: base.manifest.clone(),
            segments: base.segments.clone(),
            builder: Builder::starting_at(base.count()),
            added: HashMap::default(),
            cached: base.cursor(),
        }
    }

    pub(crate) fn is_in_memory(&self) -> bool {
        self.folder.is_none()
    }

    /// The number that the next commit will have.
    pub(crate) fn next_number(&self) -> u32 {
        self.builder.numbers.end
    }

    /// Adds a commit that is not yet cached.
    pub(crate) fn push(
        &mut self,
        commit: &Commit,
        changes: &[Change],
        touches: impl IntoIterator<Item = (String, Touch)>,
    ) -> Result<()> {
        let parents = commit.parents.iter().filter_map(|id| self.number(id).transpose());
        let parents = parents.collect::<Result<Vec<_>>>()?;
        self.added.insert(hash_id(&commit.id), self.next_number());
        self.builder.add(commit, &parents, changes);
        touches.into_iter().for_each(|(key, touch)| self.builder.touch(key, &touch));
        if self.builder.numbers.len() == SEGMENT_SIZE || self.builder.touch_count > SEGMENT_TOUCHES
        {
            self.flush()?;
            self.publish()?;
        }
        Ok(())
    }

    /// Notes that the changes of the next commit are unknown.
    pub(crate) fn note_missing_trees(&mut self) {
        let number = self.next_number();
        match self.manifest.without_trees.last_mut() {
            Some(last) if last.end == number => last.end += 1,
            _ => self.manifest.without_trees.push(number..number + 1),
        }
    }

    /// Records what is checked out, now that its commits are cached.
    pub(crate) fn describe(&mut self, scan: Scan, settings: Settings) {
        self.manifest.scan = Some(scan);
        self.manifest.settings = settings;
        self.manifest.decoding = DECODING;
    }

    pub(crate) fn finish(mut self) -> Result<History> {
        self.flush()?;
        if !self.is_in_memory() {
            self.merge_small_segments()?;
        }
        self.publish()?;
        Ok(History::new(self.manifest, self.segments))
    }

    fn number(&self, id: &str) -> Result<Option<u32>> {
        match self.added.get(&hash_id(id)) {
            Some(&number) => Ok(Some(number)),
            None => self.base.number(id),
        }
    }

    fn flush(&mut self) -> Result<()> {
        let numbers = self.builder.numbers.clone();
        if numbers.is_empty() {
            return Ok(());
        }
        let builder = std::mem::replace(&mut self.builder, Builder::starting_at(numbers.end));
        let bytes = builder.finish().map_err(Error::io(Path::new("history cache")))?;
        let segment = match self.folder {
            Some(folder) => {
                let (file, segment) = folder.write_segment(numbers, &bytes)?;
                self.manifest.segments.push(file);
                segment
            }
            None => Arc::new(Segment::new(numbers, Blocks::Memory(bytes))),
        };
        self.segments.push(segment);
        Ok(())
    }

    /// Keeps sizes falling by half, so that segments are few and a commit is seldom copied.
    fn merge_small_segments(&mut self) -> Result<()> {
        let (mut total, mut bytes) = (0, 0);
        let small = self.segments.iter().rev().take_while(|segment| {
            let (size, later) = (segment.numbers.len(), total);
            total += size;
            bytes += segment.blocks.bytes().len();
            later == 0 || (size < 2 * later && total <= SEGMENT_SIZE && bytes <= MERGED_BYTES)
        });
        let kept = self.segments.len() - small.count();
        if let [first, _, ..] = &self.segments[kept..] {
            self.builder = Builder::starting_at(first.numbers.start);
            self.manifest.segments.truncate(kept);
            for segment in self.segments.split_off(kept) {
                self.builder.absorb(&segment)?;
            }
            self.flush()?;
        }
        Ok(())
    }

    fn publish(&self) -> Result<()> {
        self.folder.map_or(Ok(()), |folder| folder.publish(&self.manifest))
    }
}

impl Feed for Writer<'_> {
    fn heads(&self) -> &[String] {
        self.base.scan().map_or(&[], |scan| &scan.heads)
    }

    fn contains(&self, id: &str) -> Result<bool> {
        Ok(self.number(id)?.is_some())
    }

    fn add(&mut self, commit: Commit, mut changes: Vec<Change>) -> Result<()> {
        self.progress.check()?;
        match self.number(&commit.id)? {
            Some(number) if number >= self.base.count() => return Ok(()),
            Some(number) => {
                let cached = self.cached.commit(number)?;
                let is_same = cached.committed.seconds == commit.committed.seconds
                    && cached.revision == commit.revision;
                return if is_same { Ok(()) } else { Err(Error::DamagedCache) };
            }
            None => (self.progress.advance)(1),
        }
        changes.sort_by(|one, other| one.path.cmp(&other.path));
        changes.dedup_by(|one, other| one.path == other.path);
        let number = self.next_number();
        let touch = |kind| Touch { commit: number, kind, after: ABSENT, before: Vec::new() };
        let touches = touched(&changes).into_iter().map(|(key, kind)| (key.into(), touch(kind)));
        self.push(&commit, &changes, touches)
    }

    fn cancellation(&self) -> &CancellationToken {
        self.progress.cancellation
    }
}

/// The keys of the changed files and of the folders around them.
fn touched(changes: &[Change]) -> BTreeMap<&str, ChangeKind> {
    let mut keys = BTreeMap::new();
    for change in changes {
        let from = match &change.kind {
            ChangeKind::Renamed { from } => from,
            _ => "",
        };
        for path in [&change.path, from] {
            let folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
            keys.extend(folders.map(|folder| (folder, ChangeKind::Modified)));
        }
        keys.insert(&change.path, change.kind.clone());
    }
    keys
}

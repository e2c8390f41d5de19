//! The lines that many commits add and remove.
//!
//! The changes are compared path by path, and not commit by commit as `git log -p` does. Each
//! version is then unpacked once, from the deltas of its neighbour, and only its new lines are hashed.

use std::cmp::Reverse;
use std::ops::Range;

use fathom_error::CancellationToken;
use foldhash::HashSet;

use super::compare::Difference;
use super::{EntryKind, Id, Node, Objects, Reader};
use crate::diff::{Differ, Hunk, Lines};
use crate::{ChangeKind, Cursor, Error, History, Result};

/// A change is not compared if a version of its file has more bytes.
pub const LARGEST_COMPARED: u64 = 8 << 20;
/// How many changes are sorted at a time.
const MOST_PENDING: usize = 200_000;
/// A differ keeps every line that it has seen, so it is replaced after this many new bytes.
const MOST_INTERNED: usize = 16 << 20;
/// A change mostly ends in the version that the next newer one starts from.
const KEPT_VERSIONS: usize = 4;

/// What one commit did to the lines of one file.
pub struct FileDiff<'a> {
    pub commit: u32,
    /// Empty if the repository lacks the commit or its trees.
    pub path: &'a str,
    /// The same as `path`, unless the file was renamed.
    pub old_path: &'a str,
    pub lines: Result<ChangedLines, Skipped>,
}

/// Those of a merge are the lines that differ from every parent, numbered as against the first.
#[derive(Default)]
pub struct ChangedLines {
    pub hunks: Vec<Hunk>,
    /// The old lines of all hunks, each ended by a line feed.
    pub removed: String,
    /// The new lines of all hunks, each ended by a line feed.
    pub added: String,
}

/// Why a change was not compared.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd)]
pub enum Skipped {
    Binary,
    TooLarge,
    /// The repository lacks an object, as a partial clone does.
    Missing,
}

/// Which changes to compare.
pub struct DiffRequest<'a> {
    pub history: &'a History,
    /// By number, rising.
    pub commits: &'a [u32],
    /// `None` leaves a path out. A file that moves between two projects is deleted and added, so
    /// that no diff holds lines of both.
    pub project_of: &'a dyn Fn(&str) -> Option<String>,
    /// Is told how many more commits' worth of work is done.
    pub advance: &'a dyn Fn(u64),
    pub cancellation: &'a CancellationToken,
}

/// A change whose versions are yet to be read.
struct Pending {
    commit: u32,
    path: String,
    old_path: Option<String>,
    /// One for each parent, and at least one.
    old: Vec<Option<Id>>,
    new: Option<Id>,
}

impl Objects {
    /// Gives `visit` each change that has lines or was skipped. Those of one path come together.
    pub fn diff_commits(
        &self,
        request: &DiffRequest<'_>,
        visit: &mut dyn FnMut(FileDiff<'_>) -> fathom_error::Result<()>,
    ) -> fathom_error::Result<()> {
        let (mut reader, mut cursor) = (self.reader(), request.history.cursor());
        // A pack keeps what is older as a delta of what is newer, which is at hand in this order.
        let mut commits = request.commits.iter().copied().rev().peekable();
        while commits.peek().is_some() {
            let (mut pending, mut count) = (Vec::new(), 0);
            while let Some(commit) = commits.next_if(|_| pending.len() < MOST_PENDING) {
                request.cancellation.check()?;
                count += 1;
                match changes_of(commit, request, &mut cursor, &mut reader) {
                    Err(Error::MissingObject(_)) => {
                        let lines = Err(Skipped::Missing);
                        visit(FileDiff { commit, path: "", old_path: "", lines })?;
                    }
                    changes => pending.extend(changes?),
                }
            }
            pending.sort_unstable_by(|a, b| {
                (&a.path, Reverse(a.commit)).cmp(&(&b.path, Reverse(b.commit)))
            });

            let (mut compared, mut reported) = (0, 0);
            for changes in pending.chunk_by(|a, b| a.path == b.path) {
                let mut versions = Versions::default();
                for change in changes {
                    request.cancellation.check()?;
                    let lines = versions.compare(change, &mut reader)?;
                    if !lines.as_ref().is_ok_and(|lines| lines.hunks.is_empty()) {
                        let Pending { commit, path, old_path, .. } = change;
                        let old_path = old_path.as_ref().unwrap_or(path);
                        visit(FileDiff { commit: *commit, path, old_path, lines })?;
                    }
                }
                compared += changes.len() as u64;
                let done = count * compared / pending.len() as u64;
                (request.advance)(done - std::mem::replace(&mut reported, done));
            }
            (request.advance)(count - reported);
        }
        Ok(())
    }
}

fn changes_of(
    commit: u32,
    request: &DiffRequest<'_>,
    cursor: &mut Cursor<'_>,
    reader: &mut Reader,
) -> Result<Vec<Pending>> {
    let id = Id::from_hex(cursor.commit(commit)?.id.as_bytes()).map_err(|_| Error::DamagedCache)?;
    let differences = reader.differences(id)?;
    let at = |path: &str| {
        differences.binary_search_by_key(&path, |it| &it.path).ok().map(|index| &differences[index])
    };
    let blob = |node: Option<Node>| {
        node.filter(|it| matches!(it.kind(), EntryKind::File | EntryKind::Link)).map(|it| it.id)
    };
    let mut pending = Vec::new();
    let mut add = |old: Option<&Difference>, new: Option<&Difference>| {
        let (Some(before), Some(after)) = (old.or(new), new.or(old)) else { return };
        let mut old: Vec<_> = before.old.iter().copied().map(blob).collect();
        old.resize(old.len().max(1), None);
        let new = blob(after.new);
        if !old.contains(&new) && (request.project_of)(&after.path).is_some() {
            let old_path = (before.path != after.path).then(|| before.path.clone());
            pending.push(Pending { commit, path: after.path.clone(), old_path, old, new });
        }
    };
    for change in cursor.changes(commit)? {
        match &change.kind {
            ChangeKind::Renamed { from }
                if (request.project_of)(from) == (request.project_of)(&change.path) =>
            {
                add(at(from), at(&change.path));
            }
            ChangeKind::Renamed { from } => {
                add(at(from), None);
                add(None, at(&change.path));
            }
            _ => add(None, at(&change.path)),
        }
    }
    Ok(pending)
}

/// The versions of one file.
#[derive(Default)]
struct Versions {
    differ: Differ,
    /// The oldest first.
    kept: Vec<(Id, Result<Lines, Skipped>)>,
    interned: usize,
    buffer: Vec<u8>,
}

impl Versions {
    fn compare(
        &mut self,
        change: &Pending,
        reader: &mut Reader,
    ) -> Result<Result<ChangedLines, Skipped>> {
        if self.interned > MOST_INTERNED {
            *self = Versions::default();
        }
        let mut all = Vec::new();
        for &id in std::iter::once(&change.new).chain(&change.old) {
            match id.map_or(Ok(Ok(Lines::default())), |id| self.version(id, reader))? {
                Ok(lines) => all.push(lines),
                Err(reason) => return Ok(Err(reason)),
            }
        }
        let [new, old, other_parents @ ..] = &all[..] else { return Ok(Ok(Default::default())) };
        let mut hunks = self.differ.hunks(old, new);
        for parent in other_parents {
            hunks = self.also_changed(&hunks, old, parent, new);
        }
        let removed = self.text(old, hunks.iter().flat_map(|hunk| hunk.old.clone()));
        let added = self.text(new, hunks.iter().flat_map(|hunk| hunk.new.clone()));
        self.interned += removed.len() + added.len();
        Ok(Ok(ChangedLines { hunks, removed, added }))
    }

    fn version(&mut self, id: Id, reader: &mut Reader) -> Result<Result<Lines, Skipped>> {
        if let Some((_, known)) = self.kept.iter().find(|(kept, _)| *kept == id) {
            return Ok(known.clone());
        }
        let lines = match self.read(id, reader) {
            Err(Error::MissingObject(_)) => Err(Skipped::Missing),
            lines => lines?,
        };
        self.kept.drain(..self.kept.len().saturating_sub(KEPT_VERSIONS - 1));
        self.kept.push((id, lines.clone()));
        Ok(lines)
    }

    fn read(&mut self, id: Id, reader: &mut Reader) -> Result<Result<Lines, Skipped>> {
        if reader.size(id)? > LARGEST_COMPARED {
            return Ok(Err(Skipped::TooLarge));
        }
        reader.blob(id, &mut self.buffer)?;
        let head = &self.buffer[..self.buffer.len().min(fathom_text::SNIFF_LENGTH)];
        // UTF-16 has no lines until it is decoded. Of any other text only what changed is.
        if memchr::memchr(0, head).is_some() || fathom_text::is_binary_head(head, None) {
            let Some(text) = fathom_text::decode(&self.buffer) else {
                return Ok(Err(Skipped::Binary));
            };
            self.buffer = text.into_owned().into_bytes();
        }
        Ok(Ok(self.differ.take_lines(&mut self.buffer)))
    }

    /// The parts of the `hunks` from `old` to `new` that are changes to another `parent` too.
    fn also_changed(&self, hunks: &[Hunk], old: &Lines, parent: &Lines, new: &Lines) -> Vec<Hunk> {
        let others = self.differ.hunks(parent, new);
        let added: HashSet<u32> = others.iter().flat_map(|hunk| hunk.new.clone()).collect();
        let removed = others.iter().flat_map(|hunk| hunk.old.clone());
        let removed: HashSet<_> = removed.map(|it| self.differ.line(parent, it as usize)).collect();
        let mut kept = Vec::new();
        for hunk in hunks {
            let is_removed = |line| removed.contains(self.differ.line(old, line as usize));
            let (old_end, new_start) = (hunk.old.end, hunk.new.start);
            let old_runs = runs(hunk.old.clone(), is_removed).into_iter();
            kept.extend(old_runs.map(|old| Hunk { old, new: new_start..new_start }));
            let new_runs = runs(hunk.new.clone(), |line| added.contains(&line)).into_iter();
            kept.extend(new_runs.map(|new| Hunk { old: old_end..old_end, new }));
        }
        kept
    }

    fn text(&self, version: &Lines, numbers: impl Iterator<Item = u32>) -> String {
        let mut bytes = Vec::new();
        for line in numbers.map(|number| self.differ.line(version, number as usize)) {
            let line = line.strip_suffix(b"\n").unwrap_or(line);
            bytes.extend_from_slice(line.strip_suffix(b"\r").unwrap_or(line));
            bytes.push(b'\n');
        }
        String::from_utf8(bytes).unwrap_or_else(|error| {
            let bytes = error.as_bytes();
            fathom_text::decode(bytes)
                .unwrap_or_else(|| String::from_utf8_lossy(bytes))
                .into_owned()
        })
    }
}

/// The stretches of `lines` that `keeps` holds for.
fn runs(lines: Range<u32>, keeps: impl Fn(u32) -> bool) -> Vec<Range<u32>> {
    let mut runs: Vec<Range<u32>> = Vec::new();
    for line in lines.filter(|&line| keeps(line)) {
        match runs.last_mut() {
            Some(last) if last.end == line => last.end += 1,
            _ => runs.push(line..line + 1),
        }
    }
    runs
}

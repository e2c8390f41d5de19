//! The lines that many commits add and remove.
//!
//! The changes are compared path by path, and not commit by commit as `git log -p` does. Each
//! version is then unpacked once, from the deltas of its neighbour, and only its new lines are hashed.

use std::cmp::Reverse;

use encoding_rs::Encoding;
use fathom_error::CancellationToken;

use super::compare::Difference;
use super::versions::Versions;
use super::{EntryKind, Id, Node, Objects, Reader};
use crate::diff::Hunk;
use crate::{ChangeKind, Cursor, Error, History, Result};

/// A change is not compared if a version of its file has more bytes.
pub const LARGEST_COMPARED: u64 = 8 << 20;
/// How many changes are sorted at a time.
const MOST_PENDING: usize = 200_000;

/// What one commit did to the lines of one file.
pub struct FileDiff<'a> {
    pub commit: u32,
    /// Empty if the whole commit is skipped.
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
    /// An object cannot be read.
    Damaged,
    /// See [`DiffRequest::is_private`].
    Private,
    /// A shallow clone lacks the commit's parents.
    Shallow,
}

impl Skipped {
    /// Passes on an error that is not the fault of one object.
    pub(super) fn because_of(error: Error) -> Result<Skipped> {
        match error {
            Error::MissingObject(_) => Ok(Skipped::Missing),
            Error::Damaged(_) => Ok(Skipped::Damaged),
            error => Err(error),
        }
    }
}

/// Which changes to compare.
pub struct DiffRequest<'a> {
    pub history: &'a History,
    /// By number, rising.
    pub commits: &'a [u32],
    /// `None` leaves a path out. A file that moves between two projects is deleted and added, so
    /// that no diff holds lines of both.
    pub project_of: &'a dyn Fn(&str) -> Option<String>,
    /// Whether a file's lines must not be read, though its changes are counted.
    pub is_private: &'a dyn Fn(&str) -> bool,
    /// What a file is stated to be in. `None` leaves it to a guess.
    pub encoding_of: &'a dyn Fn(&str) -> Option<&'static Encoding>,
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
                let changes = changes_of(commit, request, &mut cursor, &mut reader);
                match changes.or_else(|error| Skipped::because_of(error).map(Err))? {
                    Ok(changes) => pending.extend(changes),
                    Err(reason) => {
                        visit(FileDiff { commit, path: "", old_path: "", lines: Err(reason) })?;
                    }
                }
            }
            pending.sort_unstable_by(|a, b| {
                (&a.path, Reverse(a.commit)).cmp(&(&b.path, Reverse(b.commit)))
            });

            let (mut compared, mut reported) = (0, 0);
            for changes in pending.chunk_by(|a, b| a.path == b.path) {
                let path = &changes[0].path;
                let is_private = (request.is_private)(path);
                let mut versions = Versions::new((request.encoding_of)(path));
                for Pending { commit, old_path, old, new, .. } in changes {
                    request.cancellation.check()?;
                    let lines = if is_private || old_path.as_deref().is_some_and(request.is_private)
                    {
                        Err(Skipped::Private)
                    } else {
                        versions.compare(old, *new, &mut reader)?
                    };
                    if !lines.as_ref().is_ok_and(|lines| lines.hunks.is_empty()) {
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
) -> Result<Result<Vec<Pending>, Skipped>> {
    let id = Id::from_hex(cursor.commit(commit)?.id.as_bytes()).map_err(|_| Error::DamagedCache)?;
    if reader.lacks_parents(id)? {
        return Ok(Err(Skipped::Shallow));
    }
    let differences = reader.differences(id)?;
    let at = |path: &str| {
        differences.binary_search_by_key(&path, |it| &it.path).ok().map(|index| &differences[index])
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
    // One side of a merge may have moved a file that the other has edited.
    for change in pending.iter_mut().filter(|it| it.old.len() > 1 && it.old.contains(&None)) {
        let names = earlier_names(&change.path, commit, request)?;
        for (old, parent) in change.old.iter_mut().zip(reader.links(id)?.parents) {
            let root = reader.root_tree(parent)?;
            for name in &names {
                if old.is_none() {
                    *old = blob(reader.node(root, name)?);
                }
            }
        }
    }
    Ok(Ok(pending))
}

fn blob(node: Option<Node>) -> Option<Id> {
    node.filter(|it| matches!(it.kind(), EntryKind::File | EntryKind::Link)).map(|it| it.id)
}

/// The names that a file had within its project before `commit`, the later ones first.
fn earlier_names<'a>(path: &str, commit: u32, request: &DiffRequest<'a>) -> Result<Vec<&'a str>> {
    let (renames, project) = (request.history.renames()?, (request.project_of)(path));
    let (mut names, mut waiting) = (Vec::new(), vec![(path, commit)]);
    while let Some((name, before)) = waiting.pop() {
        for (moved, from) in renames.get(name).into_iter().flatten().rev() {
            let is_readable = (request.project_of)(from) == project && !(request.is_private)(from);
            if *moved < before && is_readable && !names.contains(&from.as_str()) {
                names.push(from.as_str());
                waiting.push((from.as_str(), *moved));
            }
        }
    }
    Ok(names)
}

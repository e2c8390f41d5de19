//! The systems that number each file's revisions: RCS, CVS and SCCS.

mod cvs;
mod number;
mod rcs;
mod rlog;
mod sccs;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use fathom_error::CancellationToken;

use super::run::Caller;
use super::{check_path, text, unknown_path, unknown_revision};
use crate::{
    Annotation, Backend, Change, ChangeKind, Commit, Error, Feed, Result, Scan, Tag, Time,
};
use number::Number;

pub(super) use cvs::Cvs;
pub(super) use rcs::{Rcs, is_rcs_file};
pub(super) use sccs::{Sccs, is_sccs_file};

/// Few enough to fit on any command line.
const FILES_PER_RUN: usize = 100;

/// Each file repeats each tag. With more in all, logs show none, though each still resolves.
const MAX_TAGS: usize = 200_000;

/// What differs between these systems. Paths have been checked.
pub(super) trait Files: Send + Sync {
    fn scan(&self, feed: &dyn Feed, found: &mut Found) -> Result<()>;

    /// `None` if the system does not know the file.
    fn log(&self, path: &str) -> Result<Option<FileLog>>;

    /// `None` if the file or that revision of it does not exist.
    fn print(&self, path: &str, number: &Number) -> Result<Option<Vec<u8>>>;

    /// The file's lines, each led by the number of the revision that wrote it.
    fn print_numbered(
        &self,
        _path: &str,
        _number: &Number,
        _waiter: Caller,
    ) -> Result<Option<Vec<u8>>> {
        Ok(None)
    }
}

#[derive(Clone, Default)]
pub(super) struct FileLog {
    /// What a checkout gets.
    head: Option<Number>,
    revisions: BTreeMap<Number, Revision>,
    tags: Vec<(String, Number)>,
}

#[derive(Clone)]
struct Revision {
    time: Time,
    author: String,
    message: String,
    is_deleted: bool,
}

/// What a scan has found so far.
#[derive(Default)]
pub(super) struct Found {
    scan: Scan,
    tag_count: usize,
    /// Each with the time to sort it by, which is never before its parent's.
    commits: Vec<(i64, Commit, Change)>,
}

impl Found {
    /// Notes a file whose head is what is checked out.
    fn add_file(&mut self, path: &str, log: &FileLog) {
        self.add_revisions(path, log);
        self.add_tags(path, log);
        self.scan.heads.extend(log.head.as_ref().map(|head| id_of(path, head)));
    }

    fn add_tags(&mut self, path: &str, log: &FileLog) {
        self.tag_count += log.tags.len();
        if self.tag_count > MAX_TAGS {
            self.scan.tags = Vec::new();
            return;
        }
        let tags = log.tags.iter();
        self.scan
            .tags
            .extend(tags.map(|(name, at)| Tag { name: name.clone(), commit: id_of(path, at) }));
    }

    fn add_revisions(&mut self, path: &str, log: &FileLog) {
        let mut order = BTreeMap::<&Number, i64>::new();
        for (number, revision) in &log.revisions {
            let parent = number.parent_among(&log.revisions);
            let kind = match parent {
                _ if revision.is_deleted => ChangeKind::Deleted,
                Some((_, parent)) if !parent.is_deleted => ChangeKind::Modified,
                _ => ChangeKind::Added,
            };
            let commit = Commit {
                id: id_of(path, number),
                revision: number.to_string(),
                author: revision.author.clone(),
                email: String::new(),
                authored: revision.time,
                committed: revision.time,
                message: revision.message.clone(),
                parents: Vec::from_iter(parent.map(|(parent, _)| id_of(path, parent))),
            };
            let earliest = parent.and_then(|(parent, _)| order.get(parent)).unwrap_or(&i64::MIN);
            let time = revision.time.seconds.max(*earliest);
            order.insert(number, time);
            self.commits.push((time, commit, Change { path: path.to_owned(), kind }));
        }
    }
}

pub(super) struct PerFile<F>(pub(super) F);

impl<F: Files> Backend for PerFile<F> {
    fn scan(&self, feed: &mut dyn Feed) -> Result<Scan> {
        let mut found = Found::default();
        self.0.scan(feed, &mut found)?;
        // In the order of time, the revisions of all files make up the history of a folder.
        found.commits.sort_by_key(|&(time, ..)| time);
        for (_, commit, change) in found.commits {
            feed.add(commit, vec![change])?;
        }
        Ok(found.scan)
    }

    fn resolve(&self, path: &str, revision: &str) -> Result<String> {
        let log = if text::is_inner_path(path) { self.0.log(path)? } else { None };
        let log = log.unwrap_or_default();
        let tagged = log.tags.iter().find(|(name, _)| name == revision);
        let number = Number::parse(revision).or_else(|| tagged.map(|(_, number)| number.clone()));
        let number = number.filter(|number| log.revisions.contains_key(number));
        number.map(|number| id_of(path, &number)).ok_or_else(|| unknown_revision(revision))
    }

    fn read(&self, path: &str, commit: &str) -> Result<Vec<u8>> {
        let number = number_in(commit, path)?;
        self.0.print(path, &number)?.ok_or_else(|| unknown_path(path, &number.to_string()))
    }

    fn annotate(
        &self,
        path: &str,
        commit: &str,
        cancellation: &CancellationToken,
    ) -> Result<Option<Vec<Annotation>>> {
        let output = self.0.print_numbered(
            path,
            &number_in(commit, path)?,
            Caller::Request(cancellation),
        )?;
        let annotation = |line: &[u8]| {
            let number = str::from_utf8(line.split(u8::is_ascii_whitespace).next()?).ok()?;
            Some(Annotation { commit: id_of(path, &Number::parse(number)?), line: None })
        };
        Ok(output
            .and_then(|it| it.split_inclusive(|&byte| byte == b'\n').map(annotation).collect()))
    }
}

fn id_of(path: &str, number: &Number) -> String {
    format!("{path}@{number}")
}

/// The number in the id `commit`, which must be a revision of `path`.
fn number_in(commit: &str, path: &str) -> Result<Number> {
    check_path(path, commit)?;
    let (file, number) = commit.rsplit_once('@').ok_or_else(|| unknown_revision(commit))?;
    let number = Number::parse(number).ok_or_else(|| unknown_revision(commit))?;
    if file == path { Ok(number) } else { Err(unknown_path(path, commit)) }
}

/// The folder and the name in `path`.
fn split_name(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// `path` below `root`, if it is a file that no link leads to: one could leave the source.
fn real_file(root: &Path, path: &str) -> Option<PathBuf> {
    let file = root.join(path);
    file.canonicalize().ok().filter(|real| *real == file && real.is_file())
}

/// The paths of the files below `root` that `is_wanted` accepts by folder and name, sorted.
fn find_files(
    root: &Path,
    feed: &dyn Feed,
    is_wanted: impl Fn(&str, &str) -> bool,
) -> Result<Vec<String>> {
    let mut files = Vec::new();
    let mut folders = vec![String::new()];
    while let Some(folder) = folders.pop() {
        if feed.cancellation().is_cancelled() {
            return Err(Error::Stopped);
        }
        // What cannot be read is not indexed either.
        for entry in root.join(&folder).read_dir().into_iter().flatten().flatten() {
            let (Ok(name), Ok(kind)) = (entry.file_name().into_string(), entry.file_type()) else {
                continue;
            };
            if !text::is_inner_path(&name) || matches!(&*name, ".git" | ".hg" | ".svn" | ".bzr") {
                continue;
            } else if kind.is_dir() {
                folders.push(text::join(&folder, &name));
            } else if kind.is_file() && is_wanted(&folder, &name) {
                files.push(text::join(&folder, &name));
            }
        }
    }
    files.sort_unstable();
    Ok(files)
}

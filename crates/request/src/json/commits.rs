//! Commits, and the repositories and revisions that they belong to.

use fathom_engine::{self as engine, history};
use jiff::Timestamp;
use jiff::tz::Offset;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Line, Listing, Name, pairs, seconds};

/// A branch or tag that is indexed.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Revision {
    /// The name that `rev` takes.
    pub name: String,
    /// Whether it is a tag, and no branch.
    pub is_tag: bool,
    /// The id of its commit.
    pub commit: String,
    /// When its commit was made, in seconds since 1970.
    pub time: u64,
}

impl From<engine::Revision> for Revision {
    fn from(revision: engine::Revision) -> Revision {
        let engine::Revision { name, is_tag, commit, time, .. } = revision;
        Revision { name, is_tag, commit, time: seconds(time) }
    }
}

/// A repository in the source tree, or around it.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Repository {
    /// Its folder; empty for the source root.
    pub folder: String,
    /// The project that this folder belongs to.
    pub project: String,
    /// `Git`, `Mercurial`, `Subversion`, `CVS`, `RCS`, `SCCS`, `Bazaar` or `Perforce`.
    #[schema(value_type = String)]
    pub system: Name,
    /// The branch that is checked out.
    pub branch: Option<String>,
    /// The address that it was cloned from, without any password or token.
    pub remote: Option<String>,
    /// Its newest commit.
    pub head: Option<Commit>,
    /// Whether its history can be read: `ready`, `pending`, `disabled` or `failed`.
    #[schema(value_type = String)]
    pub history: Name,
    /// Why its history has failed.
    pub failure: Option<String>,
}

impl From<history::Repository> for Repository {
    fn from(repository: history::Repository) -> Repository {
        let (state, failure) = match repository.state {
            history::State::Ready => ("ready", None),
            history::State::Disabled => ("disabled", None),
            history::State::Failed(reason) => ("failed", Some(reason)),
            _ => ("pending", None),
        };
        Repository {
            folder: repository.folder,
            project: repository.project,
            system: repository.system.into(),
            branch: repository.branch,
            remote: repository.remote,
            head: repository.head.map(Commit::from),
            history: state.into(),
            failure,
        }
    }
}

/// One commit.
#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
pub struct Commit {
    /// What its system calls it: a whole hash, or a number such as `12` or `1.4`.
    pub id: String,
    /// The author's name.
    pub author: String,
    /// The author's address; empty if the system keeps none.
    pub email: String,
    /// When it was written, in the author's zone, as `2024-03-05T01:02:03+01:00`.
    pub date: String,
    /// The whole message.
    pub message: String,
    /// The ids of its parents, the first parent first.
    pub parents: Vec<String>,
}

impl Commit {
    /// The start of its id.
    pub fn short_id(&self) -> &str {
        &self.id[..self.id.floor_char_boundary(12)]
    }

    /// The start of its id, its day and its author.
    pub fn byline(&self) -> String {
        let id = self.short_id();
        let day = self.date.split('T').next().unwrap_or_default();
        format!("{id} {day} {}", self.author)
    }

    /// The first line of its message.
    pub fn subject(&self) -> &str {
        self.message.trim_start().lines().next().unwrap_or_default()
    }

    /// The byline and the subject.
    pub fn headline(&self) -> String {
        format!("{}: {}", self.byline(), self.subject())
    }
}

impl From<history::Commit> for Commit {
    fn from(commit: history::Commit) -> Commit {
        let history::Commit { id, author, email, time, message, parents, .. } = commit;
        let zone = Offset::from_seconds(time.offset).unwrap_or(Offset::UTC);
        let date = Timestamp::from_second(time.seconds).unwrap_or_default();
        let date = date.display_with_offset(zone).to_string();
        Commit { id, author, email, date, message, parents }
    }
}

/// A commit in a list.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct LogEntry {
    /// The commit.
    #[serde(flatten)]
    pub commit: Commit,
    /// The tags that name it, by version.
    pub tags: Vec<String>,
    /// Where the list is of one file, what the commit did to it.
    pub change: Option<Change>,
}

impl From<history::Entry> for LogEntry {
    fn from(entry: history::Entry) -> LogEntry {
        let history::Entry { commit, tags, change, .. } = entry;
        LogEntry { commit: commit.into(), tags, change: change.map(Change::from) }
    }
}

/// One page of the commits that match a query.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct CommitResults {
    /// The page.
    #[serde(flatten)]
    #[schema(inline)]
    pub listing: Listing<CommitMatch>,
    /// Present if `added:` or `removed:` did not search some changes: which, as sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// A commit that a query found.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct CommitMatch {
    /// The commit.
    #[serde(flatten)]
    pub entry: LogEntry,
    /// The folder of its repository.
    pub repository: String,
    /// The byte offsets in `message` at which each match starts and ends.
    pub ranges: Vec<[usize; 2]>,
    /// Present for `added:` and `removed:`: what they match, by path.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub diffs: Vec<MatchedDiff>,
    /// Present if a limit left matching lines out of `diffs`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub has_more_lines: bool,
    /// Present under a file of indexed revisions: those of them that have the commit.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub revisions: Vec<String>,
}

impl From<history::CommitMatch> for CommitMatch {
    fn from(found: history::CommitMatch) -> CommitMatch {
        CommitMatch {
            entry: found.entry.into(),
            repository: found.repository,
            ranges: pairs(&found.message_ranges),
            diffs: found.diffs.into_iter().map(MatchedDiff::from).collect(),
            has_more_lines: found.has_more_lines,
            revisions: found.revisions,
        }
    }
}

/// What matches in the diff of one file.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct MatchedDiff {
    /// What the commit did to the file.
    #[serde(flatten)]
    pub change: Change,
    /// In order.
    pub hunks: Vec<MatchedHunk>,
}

/// A hunk, or of a long one the part around some matches. It has no unchanged lines.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct MatchedHunk {
    /// Numbered as before the commit.
    pub removed: Vec<Line>,
    /// Numbered as after the commit.
    pub added: Vec<Line>,
}

impl MatchedHunk {
    /// Its lines in the order of a diff, each with its sign.
    pub fn lines(&self) -> impl Iterator<Item = (char, &Line)> {
        let removed = self.removed.iter().map(|line| ('-', line));
        removed.chain(self.added.iter().map(|line| ('+', line)))
    }
}

impl From<history::MatchedDiff> for MatchedDiff {
    fn from(diff: history::MatchedDiff) -> MatchedDiff {
        let line =
            |history::ChangedLine { number, text, ranges, cut_before, cut_after, .. }| {
                let ranges = pairs(&ranges);
                Line { number, text, ranges, kind: None, scope: None, cut_before, cut_after }
            };
        let lines = |all: Vec<_>| all.into_iter().map(line).collect();
        let hunk = |it: history::MatchedHunk| MatchedHunk {
            removed: lines(it.removed),
            added: lines(it.added),
        };
        MatchedDiff {
            change: diff.change.into(),
            hunks: diff.hunks.into_iter().map(hunk).collect(),
        }
    }
}

/// A commit with one page of the files that it changed.
#[derive(Debug, Serialize, ToSchema)]
pub struct CommitDetail {
    /// The commit.
    #[serde(flatten)]
    pub commit: Commit,
    /// The tags that name it, by version.
    pub tags: Vec<String>,
    /// The oldest tag that holds it.
    pub first_release: Option<String>,
    /// By path. Those of a merge are the files that differ from every parent.
    #[schema(inline)]
    pub changes: Listing<Change>,
}

/// What a commit did to one file.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Change {
    /// The file's path after the commit, or before it if it was deleted.
    pub path: String,
    /// `added`, `modified`, `deleted` or `renamed`.
    #[schema(value_type = String)]
    pub kind: Name,
    /// The file before the commit, unless it was added.
    pub old: Option<Version>,
    /// The file after the commit, unless it was deleted.
    pub new: Option<Version>,
}

impl From<history::Change> for Change {
    fn from(change: history::Change) -> Change {
        let kind = match change.kind {
            history::ChangeKind::Added => "added",
            history::ChangeKind::Deleted => "deleted",
            history::ChangeKind::Renamed => "renamed",
            _ => "modified",
        };
        let (old, new) = (change.old.map(Version::from), change.new.map(Version::from));
        Change { path: change.path, kind: kind.into(), old, new }
    }
}

/// A file at one revision.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Version {
    /// The path that it has there.
    pub path: String,
    /// The revision; null for the working tree.
    pub rev: Option<String>,
}

impl From<history::Version> for Version {
    fn from(version: history::Version) -> Version {
        Version { path: version.path, rev: version.revision }
    }
}

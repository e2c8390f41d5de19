//! The plain data that all systems share.

use serde::{Deserialize, Serialize};

use crate::Gap;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum System {
    Git,
    Mercurial,
    Subversion,
    Cvs,
    Rcs,
    Sccs,
    Bazaar,
    Perforce,
}

impl System {
    pub const ALL: [System; 8] = [
        System::Git,
        System::Mercurial,
        System::Subversion,
        System::Cvs,
        System::Rcs,
        System::Sccs,
        System::Bazaar,
        System::Perforce,
    ];

    /// The name that is stored and shown. It never changes.
    pub fn name(self) -> &'static str {
        match self {
            System::Git => "Git",
            System::Mercurial => "Mercurial",
            System::Subversion => "Subversion",
            System::Cvs => "CVS",
            System::Rcs => "RCS",
            System::Sccs => "SCCS",
            System::Bazaar => "Bazaar",
            System::Perforce => "Perforce",
        }
    }

    /// The system of that name, in any case.
    pub fn from_name(name: &str) -> Option<System> {
        System::ALL.into_iter().find(|system| system.name().eq_ignore_ascii_case(name))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Whether a system that keeps its history on a server may ask that server.
    pub remote: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Time {
    /// Since 1970, in UTC.
    pub seconds: i64,
    /// How many seconds the writer's clock was ahead of UTC.
    pub offset: i32,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    /// Unique in the repository.
    pub id: String,
    /// What users and links call it. That is the id, except where each file has numbers of its
    /// own: `1.3` names a commit only together with a path.
    pub revision: String,
    pub author: String,
    /// Empty if the system has none.
    pub email: String,
    pub authored: Time,
    pub committed: Time,
    pub message: String,
    /// Their ids.
    pub parents: Vec<String>,
}

/// What a commit did to a file. A merge lists the files that differ from all of its parents.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub path: String,
    pub kind: ChangeKind,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    Added,
    Modified,
    Deleted,
    /// The file's history goes on under `from`, which needs no change of its own.
    Renamed {
        from: String,
    },
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tag {
    pub name: String,
    /// The commit's id. Where files are tagged one by one, a name has many commits.
    pub commit: String,
}

/// A checkout as the last update found it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Facts {
    pub branch: Option<String>,
    /// Where it was cloned from, without credentials.
    pub remote: Option<String>,
    /// `None` if nothing has been committed.
    pub head: Option<Commit>,
}

/// A page of the history of a file or folder, newest first.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Log {
    /// The number of entries on all pages.
    pub total: usize,
    pub entries: Vec<LogEntry>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct LogEntry {
    pub commit: Commit,
    /// What the file or folder was called in that commit.
    pub path: String,
    /// What the commit did to it. A folder is always `Modified`.
    pub kind: ChangeKind,
    /// The tags that this entry is the newest one in.
    pub tags: Vec<String>,
}

/// A file in a revision.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Version {
    pub revision: String,
    pub path: String,
}

/// What tells one state of a working file from another without reading it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    pub size: u64,
    /// Since 1970.
    pub modified_ns: i64,
}

/// Where each line of a file came from. Lines end as `fathom_text` has it, and count from 1.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Blame {
    pub commits: Vec<Commit>,
    /// In order, covering every line once.
    pub runs: Vec<Run>,
    /// If set, why the lines without an origin may be committed all the same.
    pub gap: Option<Gap>,
}

/// Neighbouring lines that were also neighbours in the commit that wrote them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Run {
    pub line: u32,
    pub count: u32,
    /// `None` for lines that are not committed, or of which a [`Blame::gap`] leaves that open.
    pub origin: Option<Origin>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Origin {
    /// An index into [`Blame::commits`].
    pub commit: usize,
    /// The file's path, and the run's first line, in that commit.
    pub path: String,
    pub line: u32,
    /// The file just before that commit, unless the commit added it.
    pub previous: Option<Version>,
}

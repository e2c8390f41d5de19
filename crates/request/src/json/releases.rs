//! Questions about releases: timelines, what holds a commit, and comparisons.

use std::fmt;

use fathom_engine::{self as engine, history};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::{Change, Commit, Hunk, Listing, LogEntry, Name, seconds};

/// The definitions whose timeline is asked for.
#[derive(Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TimelineRequest {
    /// Such as `getReg` or `MachineOperand::getReg`. It may be gone from the working tree.
    pub name: String,
    /// Only the definitions in this file or folder.
    #[serde(default)]
    pub path: String,
    /// A glob for the indexed revisions to read, in place of each repository's releases.
    pub revisions: Option<String>,
}

/// What happened to a definition between a release and the one before it.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct TimelineEvent {
    /// The release.
    pub revision: String,
    /// `added`, `changed`, `moved` or `removed`.
    #[schema(value_type = String)]
    pub event: Name,
    /// The definition's file in the release or, if it was removed, in the one before.
    pub path: String,
    /// The line of its name there.
    pub line: u32,
    /// Its kind.
    #[schema(value_type = String)]
    pub kind: Name,
    /// The type or namespace that it belongs to.
    pub container: Option<String>,
    /// The release before; null for the first that is indexed.
    pub previous: Option<String>,
    /// Its file in the release before, if both have it.
    pub old_path: Option<String>,
    /// When the release's commit was made, in seconds since 1970.
    pub time: u64,
    /// How its lines differ.
    pub hunks: Vec<Hunk>,
    /// The commits that did it, newest first; null if the history cannot tell.
    pub commits: Option<Vec<Commit>>,
}

impl TimelineEvent {
    /// An event with the commits behind it.
    pub fn new(event: &history::TimelineEvent, commits: Option<Vec<history::Commit>>) -> Self {
        let history::Definition { container, kind, path, line, .. } = event.definition.clone();
        TimelineEvent {
            revision: event.revision.clone(),
            event: event.event.name().into(),
            path,
            line,
            kind: kind.into(),
            container,
            previous: event.previous.clone(),
            old_path: event.before.as_ref().map(|it| it.path.clone()),
            time: seconds(event.time),
            hunks: Hunk::all(&event.diff).collect(),
            commits: commits.map(|all| all.into_iter().map(Commit::from).collect()),
        }
    }

    /// What the event and the place leave unsaid, each part after a comma.
    pub fn details(&self) -> String {
        let container = self.container.as_ref().map(|name| format!(", in {name}"));
        let origin = self.old_path.as_ref().filter(|old| **old != self.path);
        let is_first =
            self.previous.is_none().then_some(", or before: no earlier release is indexed");
        let parts =
            [container, origin.map(|old| format!(", from {old}")), is_first.map(Into::into)];
        parts.into_iter().flatten().collect()
    }
}

/// One commit.
#[derive(Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CommitRequest {
    /// A commit, branch or tag.
    pub rev: String,
    /// Any path in its repository; the source root unless given.
    #[serde(default)]
    pub path: String,
}

/// A branch or tag that holds a commit.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Holder {
    /// The branch or tag.
    pub revision: String,
    /// The whole id of the commit itself, or of its backport there.
    pub commit: String,
    /// Whether it is a tag, and no branch.
    pub is_tag: bool,
    /// How a backport was recognised: `trailer` or `patch id`. Null for the commit itself.
    #[schema(value_type = Option<String>)]
    pub backport: Option<Name>,
    /// Whether it is the oldest release that holds the commit itself.
    pub is_first_release: bool,
}

impl Holder {
    /// Each of the holders.
    pub fn all(found: &history::Holders) -> impl ExactSizeIterator<Item = Holder> {
        found.holders.iter().map(|holder| Holder {
            revision: holder.revision.name.clone(),
            commit: holder.commit.clone(),
            is_tag: holder.revision.is_tag,
            backport: holder.backport.map(Name::from),
            is_first_release: found.first_release.as_ref() == Some(&holder.revision.name),
        })
    }

    /// What there is to say besides its name.
    pub fn remark(&self) -> Option<String> {
        let id = &self.commit[..self.commit.floor_char_boundary(12)];
        match &self.backport {
            Some(evidence) => Some(format!("as {id}, by {evidence}")),
            None => self.is_first_release.then(|| "first release".to_owned()),
        }
    }
}

/// Two revisions.
#[derive(Clone, Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CompareRequest {
    /// A commit, branch or tag, indexed or not.
    pub old: String,
    /// The same for the new side.
    pub new: String,
    /// Only this file or folder. It is needed where several repositories have both revisions.
    #[serde(default)]
    pub path: String,
    /// Give only this list, as for its further pages.
    #[param(inline)]
    pub only: Option<ComparedList>,
}

/// One of the lists of a comparison.
#[derive(Clone, Copy, Debug, Deserialize, Eq, PartialEq, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum ComparedList {
    /// The files.
    Files,
    /// The functions and types.
    Symbols,
    /// The commits.
    Commits,
}

/// What differs between two revisions. Each list is paged by itself.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Comparison {
    /// The id of the old commit.
    pub old: String,
    /// The id of the new commit.
    pub new: String,
    /// The files, by path.
    #[schema(inline)]
    pub files: Option<Listing<ChangedFile>>,
    /// The functions and types, by event and then by place.
    #[schema(inline)]
    pub symbols: Option<Listing<ChangedSymbol>>,
    /// The commits that the new side has and the old lacks, newest first.
    #[schema(inline)]
    pub commits: Option<Listing<LogEntry>>,
}

/// A file that differs between two revisions.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct ChangedFile {
    /// Its path on the new side or, if it was deleted, on the old.
    pub path: String,
    /// Its path on the old side; null for a new file.
    pub old_path: Option<String>,
    /// `added`, `modified`, `deleted` or `renamed`.
    #[schema(value_type = String)]
    pub kind: Name,
}

impl From<history::Change> for ChangedFile {
    fn from(change: history::Change) -> ChangedFile {
        let Change { path, kind, old, .. } = change.into();
        ChangedFile { path, old_path: old.map(|it| it.path), kind }
    }
}

/// A function or type that differs between two revisions.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct ChangedSymbol {
    /// Its name, unqualified.
    pub name: String,
    /// The type or namespace that it belongs to.
    pub container: Option<String>,
    /// Its kind, as `kind:` takes it.
    #[schema(value_type = String)]
    pub kind: Name,
    /// `removed`, `signature`, `added`, `moved` (unchanged) or `changed` (but not in its signature).
    #[schema(value_type = String)]
    pub event: Name,
    /// Its file on the new side or, if it was removed, on the old.
    pub path: String,
    /// The line of its name there.
    pub line: u32,
    /// What precedes its body there.
    pub signature: String,
    /// Its file on the old side, if both have it.
    pub old_path: Option<String>,
    /// Its line on the old side, if both have it.
    pub old_line: Option<u32>,
    /// Its signature on the old side, if that is what changed.
    pub old_signature: Option<String>,
}

impl From<&history::DefinitionChange> for ChangedSymbol {
    fn from(change: &history::DefinitionChange) -> ChangedSymbol {
        let history::Definition { name, container, kind, path, line, signature, .. } =
            change.definition.clone();
        let before = change.before.as_ref();
        let resigned = before.filter(|_| change.event == history::Event::Signature);
        ChangedSymbol {
            name,
            container,
            kind: kind.into(),
            event: change.event.name().into(),
            path,
            line,
            signature,
            old_path: before.map(|it| it.path.clone()),
            old_line: before.map(|it| it.line),
            old_signature: resigned.map(|it| it.signature.clone()),
        }
    }
}

impl fmt::Display for ChangedSymbol {
    /// `function get in Map, from old.c`
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind, self.name)?;
        self.container.iter().try_for_each(|name| write!(f, " in {name}"))?;
        let mut origin = self.old_path.iter().filter(|old| **old != self.path);
        origin.try_for_each(|old| write!(f, ", from {old}"))
    }
}

/// Releases with no other indexed one between them, or a single branch or tag.
#[derive(Clone, Debug, Deserialize, Serialize, ToSchema)]
pub struct RevisionRange {
    /// The lowest version.
    pub first: String,
    /// The highest.
    pub last: String,
    /// Where it starts and ends among the repository's revisions. Ranges that touch can be joined.
    pub places: [u32; 2],
}

impl From<engine::RevisionRange> for RevisionRange {
    fn from(engine::RevisionRange { first, last, places }: engine::RevisionRange) -> Self {
        RevisionRange { first, last, places: [places.start, places.end] }
    }
}

impl From<RevisionRange> for engine::RevisionRange {
    fn from(RevisionRange { first, last, places: [start, end] }: RevisionRange) -> Self {
        engine::RevisionRange { first, last, places: start..end }
    }
}

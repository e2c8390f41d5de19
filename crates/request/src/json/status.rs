//! What an index holds.

use std::collections::BTreeMap;

use fathom_engine as engine;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Repository, Revision, seconds};

/// The counts and sizes of an index.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Status {
    /// The source root.
    pub source: String,
    /// When an update last changed the index, in seconds since 1970.
    pub updated: u64,
    /// The size of the index on disk.
    pub index_bytes: Option<u64>,
    /// All the files.
    #[serde(flatten)]
    pub total: Tally,
    /// The files of each project.
    pub projects: BTreeMap<String, Tally>,
    /// The files of each language.
    pub languages: BTreeMap<String, Tally>,
    /// What is in the source and not in the index, by path.
    pub left_out: Vec<Omission>,
    /// The files that are in the index with less than all their text and symbols, by path.
    pub incomplete: Vec<Incomplete>,
    /// The branches and tags that are indexed, newest first.
    #[serde(default)]
    pub revisions: Vec<Revision>,
    /// The repositories, by folder.
    #[serde(default)]
    pub repositories: Vec<Repository>,
}

impl Status {
    /// The status of what shows in `snapshot`.
    pub fn read(snapshot: &engine::Snapshot) -> engine::Result<Status> {
        let status = snapshot.status()?;
        let omission = |engine::Omission { path, reason, .. }| Omission { path, reason };
        let incomplete = |engine::Incomplete { path, reason, .. }| Incomplete { path, reason };
        Ok(Status {
            source: status.source.to_string_lossy().into_owned(),
            updated: seconds(status.updated),
            index_bytes: status.index_size,
            total: status.total.into(),
            projects: tallies(status.projects),
            languages: tallies(status.languages),
            left_out: status.left_out.into_iter().map(omission).collect(),
            incomplete: status.incomplete.into_iter().map(incomplete).collect(),
            revisions: snapshot.revisions()?.into_iter().map(Revision::from).collect(),
            repositories: snapshot.repositories()?.into_iter().map(Repository::from).collect(),
        })
    }
}

fn tallies(named: BTreeMap<impl Into<String>, engine::Tally>) -> BTreeMap<String, Tally> {
    named.into_iter().map(|(name, tally)| (name.into(), tally.into())).collect()
}

/// How much some files come to.
#[derive(Clone, Copy, Debug, Deserialize, Serialize, ToSchema)]
pub struct Tally {
    /// How many they are.
    pub files: u64,
    /// Their lines.
    pub lines: u64,
    /// Their size on disk.
    pub bytes: u64,
}

impl From<engine::Tally> for Tally {
    fn from(tally: engine::Tally) -> Tally {
        Tally { files: tally.files, lines: tally.lines, bytes: tally.bytes }
    }
}

/// A file or folder that is not indexed.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Omission {
    /// A folder ends in `/`, and stands for all below it.
    pub path: String,
    /// Why, as a phrase.
    pub reason: String,
}

/// A file that could not be read or analysed to its end.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Incomplete {
    /// Its path.
    pub path: String,
    /// Why, and what is missing.
    pub reason: String,
}

/// How up to date the projects are.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Freshness {
    /// Those that the caller may see, by name.
    pub projects: Vec<ProjectFreshness>,
    /// How far the update under way has come.
    pub progress: Option<UpdateProgress>,
    /// How often changes are looked for, if they are not watched for.
    pub poll_seconds: Option<u64>,
    /// Why they are not.
    pub poll_reason: Option<String>,
    /// Why the last update failed as a whole.
    pub update_error: Option<String>,
    /// For administrators: why the configuration file is not in force.
    pub reload_error: Option<String>,
}

/// How up to date one project is.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct ProjectFreshness {
    /// Its name.
    pub name: String,
    /// What the configuration says it is.
    pub description: Option<String>,
    /// The repository that it mirrors, without any password or token.
    pub url: Option<String>,
    /// Its files.
    #[serde(flatten)]
    pub size: Tally,
    /// When its index was last brought in line with its files, in seconds since 1970.
    pub updated: Option<u64>,
    /// When it was last fetched or pulled with success, likewise.
    pub pulled: Option<u64>,
    /// How often that is done.
    pub pull_seconds: Option<u64>,
    /// Whether changes to its files are noticed.
    pub is_watched: bool,
    /// `waiting to pull`, `cloning`, `fetching`, `pulling`, `indexing`, `reading history`,
    /// `indexing changes` or `resolving references`.
    pub activity: Option<String>,
    /// What went wrong at the last try.
    pub errors: Vec<String>,
}

/// How many files an update has read.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct UpdateProgress {
    /// So far.
    pub files_read: u64,
    /// In all.
    pub files_to_read: u64,
}

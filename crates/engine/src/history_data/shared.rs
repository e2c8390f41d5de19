//! What a snapshot keeps open between calls.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use fathom_store::{Reader, Scope};
use fixedbitset::FixedBitSet;
use parking_lot::Mutex;
use quick_cache::sync::Cache;

use super::changes::Segment;
use super::coverage::Keys;
use super::definition::DefinitionChanges;
use super::{HistoryStorage, Links};
use crate::{HistoryConfig, Result};

const MOST_FOLDER_LOGS: usize = 32;
const MOST_COMPARISONS: usize = 4;
/// Each open repository maps a few files, and a process may map only so many.
const MOST_OPEN: usize = 1024;
/// A cache without its repository maps fewer, and one search may need thousands.
const MOST_OPEN_CACHES: usize = 8192;

/// What all views of a snapshot share.
pub(crate) struct Shared {
    pub(crate) storage: Arc<HistoryStorage>,
    pub(crate) repositories: Cache<Opening, Arc<fathom_vcs::Repository>>,
    /// The caches that the commit search reads, by folder.
    pub(crate) caches: Cache<PathBuf, Arc<fathom_vcs::Repository>>,
    /// The segments of the index of changes, by file.
    pub(crate) change_segments: Cache<PathBuf, Arc<Segment>>,
    pub(crate) keys: OnceLock<Keys>,
    pub(crate) commits: Mutex<Option<Arc<dyn Reader>>>,
    pub(crate) links: Mutex<Vec<(HistoryConfig, Links)>>,
    /// By the two commits, the path and the scope, for the further pages of a comparison.
    pub(crate) comparisons: Cache<([String; 3], Scope), Arc<DefinitionChanges>>,
    /// The commits that may show in the log of each folder.
    folder_logs: Cache<FolderLog, Arc<FixedBitSet>>,
}

/// All that decides which commits show in the log of a folder.
#[derive(Clone, Eq, Hash, PartialEq)]
pub(crate) struct FolderLog {
    pub(crate) checkout: String,
    pub(crate) own: String,
    pub(crate) revision: Option<String>,
    pub(crate) scope: Scope,
    /// The history's edition, with its count of commits.
    pub(crate) edition: (u64, u32),
}

impl Shared {
    pub(crate) fn new(storage: Arc<HistoryStorage>) -> Shared {
        // A new snapshot sees all that was published before it.
        storage.sets.expire();
        Shared {
            storage,
            repositories: Cache::new(MOST_OPEN),
            caches: Cache::new(MOST_OPEN_CACHES),
            change_segments: Cache::new(MOST_OPEN_CACHES),
            keys: OnceLock::new(),
            commits: Mutex::default(),
            links: Mutex::default(),
            comparisons: Cache::new(MOST_COMPARISONS),
            folder_logs: Cache::new(MOST_FOLDER_LOGS),
        }
    }

    pub(crate) fn shown_in(
        &self,
        log: &FolderLog,
        find: impl FnOnce() -> Result<FixedBitSet>,
    ) -> Result<Arc<FixedBitSet>> {
        // Each request finds them itself, so that none waits for another beyond its own deadline.
        if let Some(shown) = self.folder_logs.get(log) {
            return Ok(shown);
        }
        let shown = Arc::new(find()?);
        self.folder_logs.insert(log.clone(), Arc::clone(&shown));
        Ok(shown)
    }
}

/// All that an open repository depends on.
#[derive(Clone, Eq, Hash, PartialEq)]
pub(crate) struct Opening {
    pub(crate) cache: PathBuf,
    /// Where the repository is, or why this machine lacks it.
    pub(crate) location: Result<PathBuf, String>,
    /// Whether it may ask a server.
    pub(crate) remote: bool,
}

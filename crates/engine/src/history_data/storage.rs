//! Where an index keeps its history: in its folder, or in a cluster.

use std::path::{Path, PathBuf};
use std::sync::{Arc, LazyLock};

use fathom_index::{Embedded, FolderSets, Tuning};
use fathom_store::{Checkout, FileSets, Store};
use quick_cache::sync::Cache;

use super::places::RepositoryLocator;

const KEY_LENGTH: usize = 24;
/// Each takes about 50 bytes.
const MOST_COMMIT_TIMES: usize = 1 << 20;

/// Shared by an index and all its snapshots.
pub(crate) struct HistoryStorage {
    /// The store of the commit search.
    pub(crate) commits: Arc<dyn Store>,
    /// One for the settings, and one for each repository: its cache, with its record as the note.
    /// A shared index also has one for each project, which says how far its history has come.
    pub(crate) sets: Box<dyn FileSets>,
    /// `Some` if indexers on several machines share the index.
    pub(crate) locator: Option<RepositoryLocator>,
    /// When files were last committed, by a hash of all that this depends on. Most commands never
    /// need it, and making it reads several files of the system.
    pub(crate) commit_times: LazyLock<Cache<u64, Option<i64>>>,
}

impl HistoryStorage {
    pub(crate) fn embedded(index_folder: &Path) -> HistoryStorage {
        let sets = FolderSets::new(index_folder);
        let commits = Arc::new(embedded_store(sets.history_folder().join("search")));
        let commit_times: LazyLock<_> = LazyLock::new(|| Cache::new(MOST_COMMIT_TIMES));
        HistoryStorage { commits, sets: Box::new(sets), locator: None, commit_times }
    }

    #[cfg(feature = "cluster")]
    pub(crate) fn clustered(
        folder: &Path,
        code: &fathom_cluster::Clustered,
        config: &crate::Config,
    ) -> crate::Result<HistoryStorage> {
        let commits = Arc::new(code.sibling("commits", COMMIT_CHUNK_LENGTH)?);
        let locator = Some(RepositoryLocator::new(folder, config));
        let commit_times: LazyLock<_> = LazyLock::new(|| Cache::new(MOST_COMMIT_TIMES));
        Ok(HistoryStorage { commits, sets: code.file_sets(), locator, commit_times })
    }

    /// Whether other indexers may look after other projects, and have the repositories elsewhere.
    pub(crate) fn is_shared(&self) -> bool {
        self.locator.is_some()
    }

    /// The name of a repository's set, and of its project in the commit search.
    pub(crate) fn key_of(&self, checkout: &Checkout) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{}\0{}\0", checkout.system, checkout.folder).as_bytes());
        if !self.is_shared() {
            hasher.update(checkout.location.as_os_str().as_encoded_bytes());
        }
        hasher.finalize().to_hex()[..KEY_LENGTH].to_owned()
    }
}

/// Every chunk with a match is read to learn its line, so chunks are shorter than those of code.
pub(crate) const COMMIT_CHUNK_LENGTH: usize = 4 << 10;

fn embedded_store(folder: PathBuf) -> Embedded {
    let tuning =
        Tuning { chunk_length: COMMIT_CHUNK_LENGTH, segment_memory: 64 << 20, ..Tuning::default() };
    Embedded::new(folder, tuning)
}

pub(crate) fn is_key(name: &str) -> bool {
    name.len() == KEY_LENGTH && name.bytes().all(|byte| byte.is_ascii_hexdigit())
}

pub(crate) const PROJECT_SET_PREFIX: &str = "project-";

/// Its note is the generation of the project's code that the history last finished with.
pub(crate) fn project_set(project: &str) -> String {
    format!("{PROJECT_SET_PREFIX}{}", &blake3::hash(project.as_bytes()).to_hex()[..KEY_LENGTH])
}

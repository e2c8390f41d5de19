//! Where an index keeps its history: in its folder, or in a cluster.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fathom_index::{Embedded, Tuning};
use fathom_store::{Checkout, FileSets, Store};

use super::places::RepositoryLocator;

const KEY_LENGTH: usize = 24;

/// Shared by an index and all its snapshots.
pub(crate) struct HistoryStorage {
    /// The store of the commit search.
    pub(crate) commits: Arc<dyn Store>,
    pub(crate) home: Home,
}

pub(crate) enum Home {
    /// Holds `settings.json`, the commit search in `search`, and for each repository a folder
    /// with its cache and `record.json`.
    Folder(PathBuf),
    /// There is a file set for the settings, one for each project that says how far its history has
    /// come, and one for each repository: its cache, with its record as the note.
    Cluster(Box<dyn FileSets>, RepositoryLocator),
}

impl HistoryStorage {
    pub(crate) fn embedded(index_folder: &Path) -> HistoryStorage {
        let folder = index_folder.join("history");
        let commits = Arc::new(embedded_store(folder.join("search")));
        HistoryStorage { commits, home: Home::Folder(folder) }
    }

    #[cfg(feature = "cluster")]
    pub(crate) fn clustered(
        folder: &Path,
        code: &fathom_cluster::Clustered,
        config: &crate::Config,
    ) -> crate::Result<HistoryStorage> {
        let commits = Arc::new(code.sibling("commits", COMMIT_CHUNK_LENGTH)?);
        let home = Home::Cluster(code.file_sets(), RepositoryLocator::new(folder, config));
        Ok(HistoryStorage { commits, home })
    }

    /// `None` for an embedded index.
    pub(crate) fn file_sets(&self) -> Option<&dyn FileSets> {
        match &self.home {
            Home::Folder(_) => None,
            Home::Cluster(file_sets, _) => Some(&**file_sets),
        }
    }

    /// Has the next reading of the records ask the cluster, however recent the last one is.
    pub(crate) fn expire(&self) {
        if let Some(file_sets) = self.file_sets() {
            file_sets.expire();
        }
    }

    /// The name of a repository's folder or set, and of its project in the commit search.
    pub(crate) fn key_of(&self, checkout: &Checkout) -> String {
        let mut hasher = blake3::Hasher::new();
        hasher.update(format!("{}\0{}\0", checkout.system, checkout.folder).as_bytes());
        // The indexers of a cluster may each have the repository somewhere else.
        if let Home::Folder(_) = self.home {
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

pub(crate) const SETTINGS_SET: &str = "settings";
pub(crate) const PROJECT_SET_PREFIX: &str = "project-";

/// Its note is the generation of the project's code that the history last finished with.
pub(crate) fn project_set(project: &str) -> String {
    format!("{PROJECT_SET_PREFIX}{}", &blake3::hash(project.as_bytes()).to_hex()[..KEY_LENGTH])
}

pub(crate) fn settings_file(folder: &Path) -> PathBuf {
    folder.join("settings.json")
}

pub(crate) fn record_file(folder: &Path, key: &str) -> PathBuf {
    folder.join(key).join("record.json")
}

pub(crate) fn cache_folder(folder: &Path, key: &str) -> PathBuf {
    folder.join(key).join("cache")
}

//! Named sets of files that a distant store keeps for those who read them from a disk: history
//! caches and SCIP data. Each set has a short note.

use std::path::PathBuf;
use std::sync::Arc;

use fathom_error::{ErrorKind, Result};

use crate::Progress;

/// How often something is begun again because an indexer has published meanwhile.
const MOST_ATTEMPTS: usize = 32;

pub trait FileSets: Send + Sync {
    /// The sets as they were a moment ago.
    fn contents(&self) -> Result<Arc<dyn SetListing>>;
    /// Has the next call ask the store, however recent its last answer is.
    fn expire(&self);
    /// The folder of a set's files, which are brought up to date first.
    fn copy(&self, name: &str) -> Result<PathBuf>;
    /// Starts the only edit in this data folder.
    fn edit<'a>(&'a self, progress: &'a Progress) -> Result<Box<dyn FileSetEdit + 'a>>;
}

/// The sets at one moment.
pub trait SetListing: Send + Sync {
    fn has(&self, name: &str) -> bool;
    /// `None` for a set that is missing or damaged.
    fn note(&self, name: &str) -> Option<&str>;
}

/// Changes to some sets. None shows before it is published.
pub trait FileSetEdit: Send + Sync {
    /// Where the files of a set are worked on.
    fn folder(&self, name: &str) -> PathBuf;
    /// Where this machine's readers have the set. The folders within it are their own.
    fn readers_folder(&self, name: &str) -> PathBuf;
    /// Puts a set's published files into its folder, or none if they are damaged.
    fn restore(&self, name: &str) -> Result<()>;
    /// Restores a set, unless its folder holds the published files or work that began with them.
    fn resume(&self, name: &str) -> Result<()>;
    /// Whether the published set has this note, and is whole as far as is known.
    fn has_note(&self, name: &str, note: &str) -> bool;
    /// Makes a set of `note` and these files of its folder, which must stay as they are.
    fn put(&self, name: &str, note: String, files: &[String]) -> Result<()>;
    /// Removes some sets, and their folders.
    fn remove(&self, is_gone: &dyn Fn(&str) -> bool);
    /// Fails with [`ErrorKind::Locked`] if another indexer has changed one of the same sets.
    fn publish(&self) -> Result<()>;
}

/// Repeats `attempt` for as long as it loses to another indexer.
pub fn until_first<T>(mut attempt: impl FnMut() -> Result<T>) -> Result<T> {
    for _ in 1..MOST_ATTEMPTS {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::Locked => {}
            outcome => return outcome,
        }
    }
    attempt()
}

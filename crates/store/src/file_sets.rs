//! Named sets of files that a store keeps for those who read them from a disk: history caches and
//! SCIP data. Each set has a note of one line.
//!
//! The default methods suit a store whose readers and writer share each set's folder.

use std::path::PathBuf;
use std::sync::Arc;

use fathom_error::{Error, ErrorKind, Result};

use crate::Progress;

/// The set whose note holds the settings of the history. It has no files.
pub const SETTINGS_SET: &str = "settings";
/// The set of the imported SCIP data. Its note is empty.
pub const SCIP_SET: &str = "scip";

/// How often something is begun again because an indexer has published meanwhile.
const MOST_ATTEMPTS: usize = 32;

pub trait FileSets: Send + Sync {
    /// The sets as they were a moment ago.
    fn contents(&self) -> Result<Arc<dyn SetListing>>;
    /// Has the next call ask the store, however recent its last answer is.
    fn expire(&self) {}
    /// The folder of a set's files, which are brought up to date first.
    fn copy(&self, name: &str) -> Result<PathBuf>;
    /// Starts the only edit in this data folder.
    fn edit<'a>(&'a self, progress: &'a Progress) -> Result<Box<dyn FileSetEdit + 'a>>;
}

/// The sets at one moment.
pub trait SetListing: Send + Sync {
    fn has(&self, name: &str) -> bool;
    /// `None` for a set that is missing or damaged.
    fn note(&self, name: &str) -> Option<String>;
    /// The error that says where a damaged set lies.
    fn damage(&self, name: &str) -> Error;
}

/// Changes to some sets. All show once it is published, and in a cluster none before.
pub trait FileSetEdit: Send + Sync {
    /// Where the files of a set are worked on.
    fn folder(&self, name: &str) -> PathBuf;
    /// Where this machine's readers have the set. The folders within it are their own.
    fn readers_folder(&self, name: &str) -> PathBuf {
        self.folder(name)
    }
    /// Puts a set's published files into its folder, or none if they are damaged.
    fn restore(&self, _name: &str) -> Result<()> {
        Ok(())
    }
    /// Restores a set, unless its folder holds the published files or work that began with them.
    fn resume(&self, _name: &str) -> Result<()> {
        Ok(())
    }
    /// The note of the published set, if that is whole as far as is known.
    fn published_note(&self, name: &str) -> Option<String>;
    /// Makes a set of `note` and these files of its folder, which must stay as they are.
    fn put(&self, name: &str, note: String, files: &[String]) -> Result<()>;
    /// Removes some sets, and their folders.
    fn remove(&self, is_gone: &dyn Fn(&str) -> bool);
    /// Fails with [`ErrorKind::Locked`] if another indexer has changed one of the same sets.
    fn publish(&self) -> Result<()> {
        Ok(())
    }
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

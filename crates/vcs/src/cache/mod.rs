//! The history cache: a folder with a manifest and immutable segments of numbered commits.
//!
//! Commits are numbered as they arrive, parents first, and never leave: what a force-push drops
//! merely becomes unreachable. Whatever else goes wrong is put right by starting afresh.

mod blocks;
mod builder;
mod codec;
mod cursor;
mod folder;
mod graph;
mod history;
mod memo;
mod segment;
mod writer;

pub use cursor::Cursor;
pub(crate) use folder::{Folder, Manifest};
pub use folder::{cache_files, copy_cache, verify_cache};
pub(crate) use graph::{Graph, Order};
pub use history::{History, Renames};
pub(crate) use memo::Memo;
pub(crate) use writer::{Progress, Writer};

use std::sync::OnceLock;

use crate::{ChangeKind, Result};

/// Rises when the text of some Git commits is decoded in another way.
pub(crate) const DECODING: u32 = 1;

/// A few bits of the id of a file's or folder's content. Different contents may share them.
pub(crate) type Fingerprint = u32;

/// The fingerprint of what does not exist, and of everything in a system without content ids.
pub(crate) const ABSENT: Fingerprint = 0;

/// What a commit did to one file, or one folder, that differs from all of its parents.
#[derive(Clone, Debug)]
pub(crate) struct Touch {
    pub(crate) commit: u32,
    pub(crate) kind: ChangeKind,
    pub(crate) after: Fingerprint,
    /// One for each parent, in a system with content ids.
    pub(crate) before: Vec<Fingerprint>,
}

/// The key of a folder's touches. A file's is its path.
pub(crate) fn folder_key(path: &str) -> String {
    format!("{path}/")
}

fn get_or_load<T>(cell: &OnceLock<T>, load: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => load().map(|value| cell.get_or_init(|| value)),
    }
}

//! What the manifest lists: the files that make up the index.

use std::path::Path;

use fathom_disk::{FileMeta, Result, manifest};
use serde::{Deserialize, Serialize};

use crate::transaction::Usage;

/// The newest index format that this release reads, and the one that it writes.
pub const FORMAT_VERSION: u32 = 3;

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(crate) struct Manifest {
    /// The catalog's base.
    pub(crate) catalog: FileMeta,
    pub(crate) delta: Option<FileMeta>,
    /// `None` in formats 1 and 2, which keep it in the catalog.
    pub(crate) attachment: Option<FileMeta>,
    pub(crate) segments: Vec<ListedSegment>,
    /// Whatever the caller wants to know about the index without opening it.
    pub(crate) label: serde_json::Value,
}

#[derive(Clone, Debug, Deserialize, PartialEq, Serialize)]
pub(crate) struct ListedSegment {
    #[serde(flatten)]
    pub(crate) meta: FileMeta,
    /// The least number that its first blob has. In formats 1 and 2 each follows the one before.
    #[serde(default)]
    pub(crate) first_blob: u32,
    #[serde(default)]
    pub(crate) usage: Usage,
    /// The same for all segments that one update wrote.
    #[serde(default)]
    pub(crate) update: u64,
}

impl Manifest {
    pub(crate) fn read(folder: &Path) -> Result<Manifest> {
        manifest::read(folder, FORMAT_VERSION)
    }

    pub(crate) fn publish(&self, folder: &Path) -> Result<()> {
        manifest::publish(folder, FORMAT_VERSION, self)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &FileMeta> {
        let segments = self.segments.iter().map(|listed| &listed.meta);
        segments.chain([&self.catalog]).chain(&self.delta).chain(&self.attachment)
    }
}

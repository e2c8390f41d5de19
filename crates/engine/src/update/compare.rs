//! Finds where the source differs from an index, and changes neither.

use std::path::Path;

use fathom_store::LeftOut;

use super::root_of;
use crate::index::resolved;
use crate::walk::{self, WalkReport, WalkScope};
use crate::{Config, Index, Result, UpdateScope};

/// How a part of the source differs from an index.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Comparison {
    /// What is there and is not as the index describes it. A folder ends in `/`.
    pub unrecorded: Vec<String>,
    /// What the walk looked at.
    pub walk_report: WalkReport,
}

impl Index {
    /// Compares the stamps of what lies within `scope` with those in the index.
    pub fn compare(
        &self,
        source: &Path,
        config: &Config,
        scope: &UpdateScope,
    ) -> Result<Comparison> {
        let (data, snapshot) = (resolved(self.folder())?, self.snapshot()?);
        let (root, reader) = (root_of(source, &data)?, &snapshot.reader);
        let walk_scope = WalkScope::new(scope, reader.label());
        let walked = walk::walk(&root, config, &data, walk_scope, &[], Vec::new())?;
        let has_project_folders = Some(reader.label().has_project_folders);
        let tree = walked.into_tree(&reader.source_meta()?.checkouts, has_project_folders);

        let is_recorded = |file: &walk::File| {
            let stamp = snapshot.find(&file.path).and_then(|it| reader.stamp(it));
            stamp.is_ok_and(|stamp| stamp == file.stamp)
        };
        let files = tree.files.into_iter().filter(|file| !is_recorded(file));
        let mut unrecorded = new_paths(&tree.left_out, &reader.omissions()?);
        unrecorded.extend(files.map(|file| file.path));
        Ok(Comparison { unrecorded, walk_report: tree.walk_report })
    }

    /// A number that rises with each update.
    pub fn serial(&self) -> Result<u64> {
        Ok(self.store.label()?.serial)
    }
}

/// The paths of the `omissions` that are not among the sorted `recorded` ones.
pub(super) fn new_paths(omissions: &[LeftOut], recorded: &[LeftOut]) -> Vec<String> {
    let new = omissions.iter().filter(|it| recorded.binary_search(it).is_err());
    new.map(|it| it.path.clone()).collect()
}

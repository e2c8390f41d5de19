//! What a server knows of a project without its catalog. It is enough to number the rows, to search
//! the whole project and to tell whether the cluster has all its documents.

use fathom_store::{ProjectSize, RevisionSet, Scope, WORKING_TREE};
use serde::{Deserialize, Serialize};

use crate::Fault;
use crate::chunk_terms::{pack, unpack};
use crate::holdings::Holdings;
use crate::part::ProjectMeta;

#[derive(Deserialize, Serialize)]
pub(crate) struct Summary {
    pub(crate) meta: ProjectMeta,
    pub(crate) holdings: Holdings,
    /// Of the working tree.
    pub(crate) size: ProjectSize,
    /// Dead rows count too, here and for the two paths.
    pub(crate) row_count: usize,
    pub(crate) first_path: String,
    pub(crate) last_path: String,
    /// Rising.
    pub(crate) dead_rows: Vec<usize>,
    pub(crate) has_omissions: bool,
    /// Whether the working tree has each of its files.
    pub(crate) is_all_current: bool,
}

impl Summary {
    pub(crate) fn to_bytes(&self) -> Result<Vec<u8>, Fault> {
        let json = serde_json::to_vec(self).map_err(std::io::Error::from)?;
        Ok(pack(&json)?)
    }

    pub(crate) fn from_bytes(bytes: &[u8]) -> Option<Summary> {
        serde_json::from_slice(&unpack(bytes)?).ok()
    }

    /// Whether the revisions of `scope` hold all its files or none, if that needs no rows.
    pub(crate) fn lies_in(&self, scope: &Scope) -> Option<bool> {
        match scope.revisions.contains(WORKING_TREE) {
            true => self.is_all_current.then_some(true),
            false => self.meta.revision_names.is_empty().then_some(false),
        }
    }

    /// Its size within `scope`, if that needs no rows.
    pub(crate) fn size_in(&self, scope: &Scope) -> Option<ProjectSize> {
        (scope.revisions == RevisionSet::only(WORKING_TREE)).then_some(self.size)
    }

    /// How many rows precede the first whose path fails `holds`, if that is none or all.
    pub(crate) fn rows_while(&self, holds: impl Fn(&str) -> bool) -> Option<usize> {
        if holds(&self.first_path) {
            holds(&self.last_path).then_some(self.row_count)
        } else {
            Some(0)
        }
    }
}

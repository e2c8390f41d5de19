//! Where the SCIP store is: among the file sets of the index.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use fathom_disk::Draft;
use fathom_store::{SCIP_SET, until_first};

use super::import::prune;
use crate::history_data::HistoryStorage;
use crate::navigation::unboxed;
use crate::scip_store::{NAME, Store};
use crate::{Error, Index, Progress, Result};

/// The folder in which to read the store, unless it is plain that there is none.
pub(super) fn folder(storage: &HistoryStorage) -> Result<Option<PathBuf>> {
    storage.sets.contents()?.has(SCIP_SET).then(|| storage.sets.copy(SCIP_SET)).transpose()
}

impl Index {
    /// Has `change` replace the store in a folder; again if another indexer has been quicker.
    pub(in crate::navigation) fn change_scip<T>(
        &self,
        progress: &Progress,
        change: impl Fn(&Path) -> Result<T>,
    ) -> Result<T> {
        until_first(|| {
            let edit = self.history.sets.edit(progress)?;
            edit.restore(SCIP_SET)?;
            let outcome = change(&edit.folder(SCIP_SET))?;
            edit.put(SCIP_SET, String::new(), &[NAME.to_owned()])?;
            edit.publish().map(|()| outcome)
        })
    }

    fn scip_file(&self) -> Result<Option<PathBuf>> {
        let file = folder(&self.history)?.map(|folder| Store::path(&folder));
        Ok(file.filter(|file| file.exists()))
    }

    /// Deletes what was imported for files that have left the index.
    pub(crate) fn purge_scip(&self, progress: &Progress) -> Result<()> {
        if self.scip_file()?.is_some() {
            let snapshot = self.snapshot()?;
            self.change_scip(progress, |it| prune(&snapshot, it).map_err(unboxed))?;
        }
        Ok(())
    }

    /// Makes this index's imports those of `target`, if it has any.
    pub(crate) fn copy_scip_to(&self, target: &Index, progress: &Progress) -> Result<()> {
        let Some(original) = self.scip_file()? else { return Ok(()) };
        target.change_scip(progress, |folder| {
            let file = Store::path(folder);
            let copy = || {
                fs::create_dir_all(folder)?;
                let draft = Draft::create(&folder.join("copy"))?;
                io::copy(&mut File::open(&original)?, &mut draft.file())?;
                draft.publish(&file)
            };
            copy().map_err(|cause| Error::io(&file, cause))
        })
    }
}

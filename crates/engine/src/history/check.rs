//! Verifies the stored history.

use fathom_store::{Checkout, SETTINGS_SET, SetListing};

use crate::history_data::records;
use crate::{Error, Result, Snapshot};

impl Snapshot {
    /// One error for each damaged part. What is not built yet is not damaged.
    pub(crate) fn verify_history(&self) -> Vec<Error> {
        let mut faults = match self.commit_reader() {
            Ok(reader) => reader.map(|reader| reader.verify()).unwrap_or_default(),
            Err(error) => vec![error],
        };
        let sets = match self.shared.history.storage.sets.contents() {
            Ok(sets) => sets,
            Err(error) => return faults.into_iter().chain([error]).collect(),
        };
        faults.extend(verify_note(&*sets, SETTINGS_SET).err());
        // If the repositories cannot be listed, verifying the code has said why.
        for checkout in self.checkouts().into_iter().flatten() {
            let key = self.key_of(checkout);
            faults.extend(self.verify_changes(checkout, &*sets).err());
            faults.extend(verify_note(&*sets, &key).err());
            faults.extend(self.verify_cache(&key).err());
        }
        faults
    }

    fn verify_changes(&self, checkout: &Checkout, sets: &dyn SetListing) -> Result<()> {
        let Some(set) = self.changes_set(checkout)? else { return Ok(()) };
        verify_note(sets, &set)?;
        let Some(manifest) = records::parse(sets.note(&set)) else { return Ok(()) };
        self.open_segments(&set, &manifest)?.iter().try_for_each(|segment| segment.verify())
    }

    fn verify_cache(&self, key: &str) -> Result<()> {
        let folder = self.shared.history.storage.sets.copy(key)?;
        match fathom_vcs::verify_cache(&folder) {
            Err(fathom_vcs::Error::NotBuilt) => Ok(()),
            Err(fathom_vcs::Error::DamagedCache) => {
                Err(fathom_index::Error::Damaged { file: folder, fault: "wrong checksum" }.into())
            }
            outcome => Ok(outcome?),
        }
    }
}

fn verify_note(sets: &dyn SetListing, name: &str) -> Result<()> {
    if sets.has(name) && sets.note(name).is_none() { Err(sets.damage(name)) } else { Ok(()) }
}

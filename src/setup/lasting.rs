//! The settings of a process that runs for long, while other commands change what its index remembers.

use std::path::PathBuf;

use anyhow::Result;
use fathom::Index;
use parking_lot::Mutex;

use super::remembered::Remembered;
use super::{Flags, Setup, settings_file};

/// Keeps an index's settings in memory, so that neither deleting the index nor another command
/// undoes the exclusions that a process goes by.
pub(crate) struct LastingSettings {
    index: Index,
    /// The flags that the process was given.
    own: Flags,
    last: Mutex<Option<Remembered>>,
}

impl LastingSettings {
    pub(crate) fn of(index: &Index, own: Flags) -> LastingSettings {
        let last = Remembered::load(index.folder()).ok().flatten();
        LastingSettings { index: index.clone(), own, last: Mutex::new(last) }
    }

    /// Writes back a settings file that is gone, and the own globs that one lacks. Gives the flags
    /// that are then in force.
    pub(crate) fn restore(&self) -> Result<Flags> {
        let (mut last, found) = (self.last.lock(), Remembered::load(self.index.folder())?);
        let Some(mut settings) = found.clone().or_else(|| last.clone()) else {
            return Ok(self.own.clone());
        };
        settings.flags.add_globs_of(&self.own);
        if found.as_ref() != Some(&settings) {
            self.index.create_folder()?;
            settings.save(self.index.folder())?;
        }
        Ok(self.own.switches().or(last.insert(settings).flags.clone()))
    }
}

impl Setup {
    /// The files whose changes alter these settings, the configuration first. It need not exist yet.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let file = self.config_file.clone().unwrap_or_else(|| self.source.join("fathom.toml"));
        vec![file, settings_file(self.index.folder())]
    }
}

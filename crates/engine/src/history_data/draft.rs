//! Writing the records and caches.
//!
//! In a folder each shows at once, and the lock of the commit search guards them all. A cluster
//! shows them together, unless another indexer has written one of them meanwhile.

use std::fs;
use std::path::PathBuf;

use fathom_store::{FileSetEdit, Reader, SETTINGS_SET, Scope};
use foldhash::HashSet;
use parking_lot::Mutex;
use serde::Serialize;

use super::changes;
use super::records::{self, Edition, Record, Settings};
use super::storage::{self, HistoryStorage, PROJECT_SET_PREFIX};
use crate::{Error, Progress, Result};

pub(crate) struct Draft<'a> {
    storage: &'a HistoryStorage,
    pub(crate) sets: Box<dyn FileSetEdit + 'a>,
    /// Held by the thread that withdraws [`Settings::coverage`].
    withdrawing: Mutex<()>,
}

impl HistoryStorage {
    pub(crate) fn draft<'a>(&'a self, progress: &'a Progress) -> Result<Draft<'a>> {
        Ok(Draft { storage: self, sets: self.sets.edit(progress)?, withdrawing: Mutex::default() })
    }
}

impl Draft<'_> {
    /// The settings that a reader finds now.
    pub(crate) fn settings(&self) -> Settings {
        records::parse(self.sets.published_note(SETTINGS_SET)).unwrap_or_default()
    }

    pub(crate) fn write_settings(&self, settings: &Settings) -> Result<()> {
        self.put(SETTINGS_SET, settings, || Ok(Vec::new()))
    }

    /// Removes the records, caches and changes in all other sets. What resists goes the next time.
    pub(crate) fn keep_only(&self, sets: &HashSet<String>, code: &dyn Reader) {
        let projects = code.projects(&Scope::default());
        let projects: HashSet<_> = projects.iter().map(|it| storage::project_set(it)).collect();
        self.sets.remove(&|name| {
            (storage::is_key(name) || name.starts_with(changes::SET_PREFIX)) && !sets.contains(name)
                || name.starts_with(PROJECT_SET_PREFIX) && !projects.contains(name)
        });
    }

    /// The folder of a repository's cache, as the last update left it on whichever machine.
    pub(crate) fn cache(&self, key: &str) -> Result<PathBuf> {
        self.sets.resume(key).map(|()| self.sets.folder(key))
    }

    /// A folder for a repository's cache that holds none. What resists goes the next time.
    pub(crate) fn empty_cache(&self, key: &str) -> PathBuf {
        let cache = self.sets.folder(key);
        let _ = fs::remove_dir_all(&cache);
        cache
    }

    /// Writes a repository's record, and with it the cache as it is now.
    pub(crate) fn write_record(&self, key: &str, record: &Record) -> Result<()> {
        self.put(key, record, || {
            self.withdraw_coverage()?;
            Ok(fathom_vcs::cache_files(&self.sets.folder(key)))
        })
    }

    fn withdraw_coverage(&self) -> Result<()> {
        let (_turn, mut settings) = (self.withdrawing.lock(), self.settings());
        settings.coverage.take().map_or(Ok(()), |_| self.write_settings(&settings))
    }

    /// Notes that the history has caught up with `code`, for the projects that `is_done` names.
    pub(crate) fn cover(
        &self,
        settings: Settings,
        code: &dyn Reader,
        is_done: impl Fn(&str) -> bool,
    ) -> Result<()> {
        if !self.storage.is_shared() {
            return self.write_settings(&Settings { covered: Some(Edition::of(code)), ..settings });
        }
        for project in code.projects(&Scope::default()).iter().filter(|it| is_done(it)) {
            self.put(&storage::project_set(project), &code.generation(project), || Ok(Vec::new()))?;
        }
        Ok(())
    }

    /// A record changes whenever an answer from its cache may, so an equal note needs no new files.
    /// `prepare` is called only before a change, and names the files.
    fn put(
        &self,
        set: &str,
        note: &impl Serialize,
        prepare: impl FnOnce() -> Result<Vec<String>>,
    ) -> Result<()> {
        let note = serde_json::to_string(note).map_err(Error::malformed)?;
        if self.sets.published_note(set).as_ref() == Some(&note) {
            return Ok(());
        }
        self.sets.put(set, note, &prepare()?)
    }
}

//! Writing the records and caches.
//!
//! In a folder each shows at once, and the lock of the commit search guards them all. A cluster
//! shows them together, unless another indexer has written one of them meanwhile.

use std::fs;
use std::path::{Path, PathBuf};

use fathom_store::{FileSetEdit, Reader, Scope};
use foldhash::HashSet;
use serde::Serialize;

use super::records::{self, Edition, Record, Settings};
use super::storage::{self, HistoryStorage, Home, PROJECT_SET_PREFIX, SETTINGS_SET};
use crate::{Error, Progress, Result};

pub(crate) enum Draft<'a> {
    Folder(&'a Path),
    Cluster(Box<dyn FileSetEdit + 'a>),
}

impl HistoryStorage {
    pub(crate) fn draft<'a>(&'a self, progress: &'a Progress) -> Result<Draft<'a>> {
        Ok(match &self.home {
            Home::Folder(folder) => Draft::Folder(folder),
            Home::Cluster(file_sets, _) => Draft::Cluster(file_sets.edit(progress)?),
        })
    }
}

impl Draft<'_> {
    /// What [`Settings::covered`] is until this draft [covers](Draft::cover) more.
    pub(crate) fn covered(&self) -> Option<Edition> {
        let Draft::Folder(folder) = self else { return None };
        records::read::<Settings>(&storage::settings_file(folder))?.covered
    }

    pub(crate) fn write_settings(&self, settings: &Settings) -> Result<()> {
        match self {
            Draft::Folder(folder) => write(&storage::settings_file(folder), settings),
            Draft::Cluster(edit) => put(&**edit, SETTINGS_SET, settings, Vec::new),
        }
    }

    /// Removes the records and caches of all other repositories. What resists goes the next time.
    pub(crate) fn keep_only(&self, keys: &HashSet<String>, code: &dyn Reader) {
        let is_gone = |name: &str| storage::is_key(name) && !keys.contains(name);
        match self {
            Draft::Folder(folder) => {
                for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                    if entry.file_name().to_str().is_some_and(is_gone) {
                        let _ = fs::remove_dir_all(entry.path());
                    }
                }
            }
            Draft::Cluster(edit) => {
                let projects = code.projects(&Scope::default());
                let sets: HashSet<_> = projects.iter().map(|it| storage::project_set(it)).collect();
                edit.remove(&|name| {
                    is_gone(name) || name.starts_with(PROJECT_SET_PREFIX) && !sets.contains(name)
                });
            }
        }
    }

    /// The folder of a repository's cache, as the last update left it on whichever machine.
    pub(crate) fn cache(&self, key: &str) -> Result<PathBuf> {
        match self {
            Draft::Folder(folder) => Ok(storage::cache_folder(folder, key)),
            Draft::Cluster(edit) => edit.resume(key).map(|()| edit.folder(key)),
        }
    }

    /// The folder in which this machine's readers have a repository's cache.
    pub(crate) fn readers_cache(&self, key: &str) -> PathBuf {
        match self {
            Draft::Folder(folder) => storage::cache_folder(folder, key),
            Draft::Cluster(edit) => edit.readers_folder(key),
        }
    }

    /// A folder for a repository's cache that holds none. What resists goes the next time.
    pub(crate) fn empty_cache(&self, key: &str) -> PathBuf {
        let cache = match self {
            Draft::Folder(folder) => storage::cache_folder(folder, key),
            Draft::Cluster(edit) => edit.folder(key),
        };
        let _ = fs::remove_dir_all(&cache);
        cache
    }

    /// Writes a repository's record, and with it the cache as it is now.
    pub(crate) fn write_record(&self, key: &str, record: &Record) -> Result<()> {
        match self {
            Draft::Folder(folder) => write(&storage::record_file(folder, key), record),
            Draft::Cluster(edit) => {
                put(&**edit, key, record, || fathom_vcs::cache_files(&edit.folder(key)))
            }
        }
    }

    /// Notes that the history has caught up with `code`, for the projects that `is_done` names.
    pub(crate) fn cover(
        &self,
        settings: Settings,
        code: &dyn Reader,
        is_done: impl Fn(&str) -> bool,
    ) -> Result<()> {
        let Draft::Cluster(edit) = self else {
            return self.write_settings(&Settings { covered: Some(Edition::of(code)), ..settings });
        };
        for project in code.projects(&Scope::default()).iter().filter(|it| is_done(it)) {
            put(&**edit, &storage::project_set(project), &code.generation(project), Vec::new)?;
        }
        Ok(())
    }

    pub(crate) fn publish(&self) -> Result<()> {
        match self {
            Draft::Folder(_) => Ok(()),
            Draft::Cluster(edit) => edit.publish(),
        }
    }
}

/// A record changes whenever an answer from its cache may, so an equal note needs no new files.
fn put(
    edit: &dyn FileSetEdit,
    set: &str,
    note: &impl Serialize,
    files: impl FnOnce() -> Vec<String>,
) -> Result<()> {
    let note = serde_json::to_string(note).map_err(Error::malformed)?;
    if edit.has_note(set, &note) { Ok(()) } else { edit.put(set, note, &files()) }
}

/// Replaces `file` in one step.
fn write(file: &Path, value: &impl Serialize) -> Result<()> {
    let json = serde_json::to_string(value).map_err(Error::malformed)?;
    let bytes = records::with_checksum(&json).into_bytes();
    if fs::read(file).is_ok_and(|old| old == bytes) {
        return Ok(());
    }
    let replace = || {
        file.parent().map_or(Ok(()), fs::create_dir_all)?;
        fathom_disk::replace(file, &bytes)
    };
    replace().map_err(|cause| Error::io(file, cause))
}

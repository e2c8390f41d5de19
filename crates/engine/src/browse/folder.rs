//! Folders, which exist as far as they hold files.

use std::time::SystemTime;

use foldhash::HashMap;

use crate::file::{prefix_of, time_of};
use crate::{FolderEntry, Result, Snapshot, Tally};

/// About what an entry takes in memory, with what callers make of it.
const ENTRY_BYTES: usize = 256;

impl Snapshot {
    /// What a folder holds: folders first, each sort by name. The root is the empty path.
    pub fn list(&self, folder: &str) -> Result<Vec<FolderEntry>> {
        let prefix = prefix_of(folder);
        let mut entries = self.list_past(&prefix).unwrap_or_else(|| self.list_indexed(&prefix))?;
        if entries.is_empty() && !prefix.is_empty() {
            return Err(self.not_found(&prefix));
        }
        self.reader.check()?;
        entries.sort_by_cached_key(|entry| (!entry.is_folder, entry.name.to_lowercase()));
        Ok(entries)
    }

    /// Like [`list`](Snapshot::list), with the times that [`last_changed`](Snapshot::last_changed)
    /// gives in place of the files' own.
    pub fn list_with_commit_times(&self, folder: &str) -> Result<Vec<FolderEntry>> {
        let (prefix, mut entries) = (prefix_of(folder), self.list(folder)?);
        if self.past.is_some() || self.reader.source_meta()?.checkouts.is_empty() {
            return Ok(entries);
        }
        let (files, paths): (Vec<_>, Vec<_>) =
            self.reader.files_under(&prefix, &self.scope).unzip();
        let committed = self.commit_stamps(&files, &self.scope.revisions)?;
        let latest = self.latest_time()?;
        let mut times: HashMap<_, SystemTime> = HashMap::default();
        for ((file, path), committed) in files.into_iter().zip(paths).zip(committed) {
            let time = time_of(committed.map_or_else(|| self.reader.stamp(file), Ok)?);
            let time = latest.map_or(time, |latest| time.min(latest));
            let newest = times.entry(first_name(&path[prefix.len()..])).or_insert(time);
            *newest = time.max(*newest);
        }
        for entry in &mut entries {
            let time = times.get(&(&*entry.name, entry.is_folder)).copied();
            entry.modified = time.unwrap_or(entry.modified);
        }
        self.reader.check().map(|()| entries)
    }

    /// Whether `path` is the root, or has files below it.
    pub fn is_folder(&self, path: &str) -> bool {
        let prefix = prefix_of(path);
        prefix.is_empty()
            || match self.list_past(&prefix) {
                Some(entries) => entries.is_ok_and(|entries| !entries.is_empty()),
                None => self.reader.files_under(&prefix, &self.scope).next().is_some(),
            }
    }

    pub(super) fn list_past(&self, prefix: &str) -> Option<Result<Vec<FolderEntry>>> {
        self.past.as_ref()?.list(self, prefix)
    }

    fn list_indexed(&self, prefix: &str) -> Result<Vec<FolderEntry>> {
        let mut entries: Vec<FolderEntry> = Vec::new();
        for (file, path) in self.reader.files_under(prefix, &self.scope) {
            let (name, is_folder) = first_name(&path[prefix.len()..]);
            if entries.last().is_none_or(|last| last.name != name || last.is_folder != is_folder) {
                if entries.len() == entries.capacity() {
                    self.reserve(entries.len() * ENTRY_BYTES)?;
                }
                let (tally, modified) = (Tally::default(), SystemTime::UNIX_EPOCH);
                entries.push(FolderEntry { name: name.to_owned(), is_folder, tally, modified });
            }
            if let Some(entry) = entries.last_mut() {
                let stamp = self.reader.stamp(file)?;
                entry.tally.files += 1;
                entry.tally.lines += u64::from(self.reader.text_size(file)?.lines);
                entry.tally.bytes += stamp.size;
                entry.modified = entry.modified.max(time_of(stamp));
            }
        }
        Ok(entries)
    }
}

/// The first name in `path`, and whether it is a folder's.
fn first_name(path: &str) -> (&str, bool) {
    path.split_once('/').map_or((path, false), |(name, _)| (name, true))
}

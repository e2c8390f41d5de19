//! A set's files on this machine: the folder `NAME`, and `NAME.stock`, which says what it holds.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use fathom_disk::{Draft, create_private};
use fathom_error::{Error, Result};
use fathom_opensearch::Collection;
use fathom_store::{Progress, Reporter};
use serde::{Deserialize, Serialize};

use super::pieces::Stored;

const PIECES_AT_ONCE: usize = 4;

pub(super) struct Local<'a> {
    root: &'a Path,
    pub(super) name: &'a str,
}

#[derive(Default, Deserialize, Serialize)]
struct FolderManifest {
    /// The edition of the set that the folder last matched. `None` while it is being filled.
    edition: Option<u64>,
    files: BTreeMap<String, Seen>,
}

/// A file as it was when it was hashed. A reader that meets damage changes its time.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Seen {
    pub(super) hash: String,
    pub(super) size: u64,
    modified: SystemTime,
}

impl Seen {
    fn new(file: &Path, hash: String) -> io::Result<Seen> {
        let metadata = file.metadata()?;
        Ok(Seen { hash, size: metadata.len(), modified: metadata.modified()? })
    }

    fn is_still(&self, file: &Path) -> bool {
        let is_same = |it: fs::Metadata| {
            it.len() == self.size && it.modified().is_ok_and(|time| time == self.modified)
        };
        file.metadata().is_ok_and(is_same)
    }
}

impl FolderManifest {
    /// Reads the file only if it has changed.
    fn look_at(&self, folder: &Path, name: &str) -> io::Result<Seen> {
        let file = folder.join(name);
        if let Some(seen) = self.files.get(name).filter(|seen| seen.is_still(&file)) {
            return Ok(seen.clone());
        }
        let hash = blake3::Hasher::new().update_reader(File::open(&file)?)?.finalize();
        Seen::new(&file, hash.to_string())
    }
}

impl<'a> Local<'a> {
    pub(super) fn new(root: &'a Path, name: &'a str) -> Local<'a> {
        Local { root, name }
    }

    pub(super) fn folder(&self) -> PathBuf {
        self.root.join(self.name)
    }

    pub(super) fn lock_file(&self) -> PathBuf {
        self.folder().with_extension("lock")
    }

    /// Whether the folder holds this edition of the set, untouched.
    pub(super) fn is_exactly(&self, edition: u64) -> bool {
        let (stock, folder) = (self.stock(), self.folder());
        stock.edition == Some(edition)
            && stock.files.iter().all(|(name, seen)| seen.is_still(&folder.join(name)))
    }

    /// Whether the folder holds this edition, or an indexer's changes to it.
    pub(super) fn comes_from(&self, edition: u64) -> bool {
        self.stock().edition == Some(edition)
    }

    pub(super) fn look_at(&self, names: &[String]) -> Result<Vec<(String, Seen)>> {
        let (stock, folder) = (self.stock(), self.folder());
        let look = |name: &String| match stock.look_at(&folder, name) {
            Ok(seen) => Ok((name.clone(), seen)),
            Err(cause) => Err(Error::io(folder.join(name), cause)),
        };
        names.iter().map(look).collect()
    }

    /// Makes `files` the folder's only ones. False if the cluster has not all of their bytes.
    pub(super) fn fill(
        &self,
        collection: &Collection,
        edition: u64,
        files: &[(String, Stored)],
        progress: &Progress,
    ) -> Result<bool> {
        let (stock, folder) = (self.stock(), self.folder());
        fs::create_dir_all(&folder).map_err(|cause| Error::io(&folder, cause))?;
        self.note(None, stock.files.clone())?;
        let mut held = BTreeMap::new();
        for (name, stored) in files {
            if Path::new(name).file_name() != Some(name.as_ref()) {
                return Ok(false);
            }
            let seen = match stock.look_at(&folder, name) {
                Ok(seen) if seen.hash == stored.hash => Some(seen),
                _ => self.download(collection, stored, &folder.join(name), progress)?,
            };
            let Some(seen) = seen else { return Ok(false) };
            held.insert(name.clone(), seen);
        }
        for entry in fs::read_dir(&folder).into_iter().flatten().flatten() {
            if !entry.file_name().to_str().is_some_and(|name| held.contains_key(name)) {
                // A folder stays, and so does a mapped file where those cannot be removed.
                let _ = fs::remove_file(entry.path());
            }
        }
        self.note(Some(edition), held).map(|()| true)
    }

    /// Nothing is synced: what a power cut tears, its reader's checksums catch.
    fn download(
        &self,
        collection: &Collection,
        stored: &Stored,
        file: &Path,
        progress: &Progress,
    ) -> Result<Option<Seen>> {
        let failed = |cause| Error::io(file, cause);
        let draft = Draft::create(&self.folder().with_extension("new")).map_err(failed)?;
        let mut hasher = blake3::Hasher::new();
        for ids in stored.ids().collect::<Vec<_>>().chunks(PIECES_AT_ONCE) {
            progress.check()?;
            for piece in collection.fetch(ids)? {
                let Some(piece) = piece else { return Ok(None) };
                hasher.update(&piece);
                draft.file().write_all(&piece).map_err(failed)?;
            }
        }
        if hasher.finalize().to_string() != stored.hash {
            return Ok(None);
        }
        draft.publish(file).map_err(failed)?;
        Seen::new(file, stored.hash.clone()).map(Some).map_err(failed)
    }

    /// Records that the folder is the same as an edition of the set.
    pub(super) fn note(&self, edition: Option<u64>, files: BTreeMap<String, Seen>) -> Result<()> {
        let replace = || {
            fathom_disk::replace(
                &self.stock_file(),
                &serde_json::to_vec(&FolderManifest { edition, files })?,
            )
        };
        replace().map_err(|cause| Error::io(self.stock_file(), cause))
    }

    fn stock(&self) -> FolderManifest {
        let bytes = fs::read(self.stock_file()).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    fn stock_file(&self) -> PathBuf {
        self.folder().with_extension("stock")
    }
}

/// Waits for other threads and processes, and keeps them out while the file is open.
pub(super) fn lock(path: &Path, progress: &Progress) -> Result<File> {
    let failed = |cause| Error::io(path, cause);
    path.parent().map_or(Ok(()), create_private).map_err(failed)?;
    fathom_disk::wait_for_lock(path, || progress.check(), failed)
}

/// Removes from `root` all that belongs to some sets. What resists goes the next time.
pub(super) fn remove(root: &Path, is_gone: impl Fn(&str) -> bool) {
    for path in fs::read_dir(root).into_iter().flatten().flatten().map(|entry| entry.path()) {
        let is_lock = path.extension() == Some("lock".as_ref());
        if !is_lock && path.file_stem().and_then(|name| name.to_str()).is_some_and(&is_gone) {
            let _ = fs::remove_file(&path).or_else(|_| fs::remove_dir_all(&path));
        }
    }
}

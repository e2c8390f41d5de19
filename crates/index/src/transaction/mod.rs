//! An update: new files are written and synced, and then the manifest is switched to them.
//!
//! Until the switch nothing that readers see is touched, so a failure or a kill leaves the last
//! index whole. The files left over are removed by the next update.

mod base;
mod commit;
mod compaction;

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::thread::{self, JoinHandle};
use std::time::{SystemTime, UNIX_EPOCH};

use fathom_disk::{AtPath, Error, FileMeta, Result, WriteLock};
use fathom_store::{BlobKey, Entry, NewBlob, PathRanges, Totals};
use foldhash::HashSet;
use parking_lot::Mutex;

use crate::Snapshot;
use crate::manifest::Manifest;
use crate::segment::{Segment, SegmentWriter};
use base::Base;

pub use commit::Change;
pub(crate) use compaction::Usage;

const SEGMENT_SUFFIX: &str = ".segment";
const CATALOG_SUFFIX: &str = ".catalog";

/// Sizes that trade space, speed and memory. None of them changes an answer.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// How much text is compressed and posted as one.
    pub chunk_length: usize,
    /// A writer starts a new segment once its postings take this much memory.
    pub segment_memory: usize,
    /// Segments with less text than this are merged with their like.
    pub small_segment: u64,
    /// The catalog's delta is merged into its base once it has more rows and tombstones than this.
    pub longest_delta: usize,
}

impl Default for Tuning {
    fn default() -> Tuning {
        Tuning {
            chunk_length: fathom_store::CHUNK_LENGTH,
            segment_memory: 160 << 20,
            small_segment: 12 << 20,
            longest_delta: 4096,
        }
    }
}

pub struct Transaction {
    folder: PathBuf,
    tuning: Tuning,
    base: Base,
    /// The blobs that some writer is storing.
    claimed: Mutex<HashSet<BlobKey>>,
    written: Mutex<Vec<(FileMeta, Segment)>>,
    /// Segments go to disk in the background, while their writers go on.
    syncs: Mutex<Vec<JoinHandle<Result<()>>>>,
    /// The number of its first file, which tells this update from all others.
    first_number: u64,
    next_number: AtomicU64,
    _lock: WriteLock,
}

impl Transaction {
    pub fn begin(folder: &Path, tuning: Tuning) -> Result<Transaction> {
        fs::create_dir_all(folder).at(folder)?;
        let lock = WriteLock::acquire(folder)?;
        let base = Base::open(folder)?;
        if let Some(manifest) = &base.manifest {
            remove_unused(folder, Some(manifest));
        }
        // Numbering files from the clock keeps a name from coming back, even after a repair.
        let now = SystemTime::now().duration_since(UNIX_EPOCH).unwrap_or_default();
        Ok(Transaction {
            folder: folder.to_owned(),
            tuning,
            base,
            claimed: Mutex::default(),
            written: Mutex::default(),
            syncs: Mutex::default(),
            first_number: now.as_nanos() as u64,
            next_number: AtomicU64::new(now.as_nanos() as u64),
            _lock: lock,
        })
    }

    /// What was found damaged, and is being left behind.
    pub fn damage(&self) -> &[Error] {
        &self.base.damage
    }

    pub fn previous_label(&self) -> Option<&serde_json::Value> {
        self.base.manifest.as_ref().map(|manifest| &manifest.label)
    }

    /// The last index, unless it is missing or damaged.
    pub fn previous(&self) -> Option<&Snapshot> {
        self.base.snapshot.as_ref()
    }

    /// Whether the commit may be of a part: not if the index is new, damaged or in an older format.
    pub fn allows_path_ranges(&self) -> bool {
        self.previous().is_some_and(|previous| previous.catalog().totals().is_some())
    }

    /// The entries of the last index within the ranges, sorted by path.
    pub fn previous_entries(&self, path_ranges: &PathRanges) -> Result<Vec<Entry>> {
        let Some(previous) = self.previous() else { return Ok(Vec::new()) };
        let entries = previous.catalog().rows_within(path_ranges).map(|row| previous.entry(row));
        let entries = entries.collect::<Result<_>>()?;
        previous.catalog().check().map(|()| entries)
    }

    /// True if this blob is not stored yet. The caller must then add it, and no other is told to.
    pub fn claim(&self, key: BlobKey) -> Result<bool> {
        Ok(self.base.segments.find(key)?.is_none() && self.claimed.lock().insert(key))
    }

    /// A writer for one thread.
    pub fn writer(&self) -> BlobWriter<'_> {
        BlobWriter { transaction: self, segment: None }
    }

    fn new_name(&self, suffix: &str) -> String {
        format!("{:016x}{suffix}", self.next_number.fetch_add(1, Ordering::Relaxed))
    }

    /// Ends an update that found nothing to change, and gives the totals of each project.
    pub fn keep(self) -> Result<BTreeMap<String, Totals>> {
        let Some(previous) = self.previous() else { return Ok(BTreeMap::new()) };
        // Files that were touched have been verified, and need not be again.
        if self.base.manifest.as_ref() != Some(&previous.manifest) {
            previous.manifest.publish(&self.folder)?;
        }
        Ok(previous.catalog().totals().cloned().unwrap_or_default())
    }
}

impl Drop for Transaction {
    /// Whether or not the switch happened, the manifest on disk says which files are needed.
    fn drop(&mut self) {
        // Windows removes no file that is still mapped.
        self.base = Base::default();
        self.written.lock().clear();
        match Manifest::read(&self.folder) {
            Ok(manifest) => remove_unused(&self.folder, Some(&manifest)),
            Err(Error::Missing { .. }) => remove_unused(&self.folder, None),
            Err(_) => {}
        }
    }
}

/// Removes segments and catalogs that `manifest` does not name. What resists goes the next time.
fn remove_unused(folder: &Path, manifest: Option<&Manifest>) {
    let is_ours = |name: &str| {
        let stem = name.strip_suffix(SEGMENT_SUFFIX).or_else(|| name.strip_suffix(CATALOG_SUFFIX));
        stem.is_some_and(|stem| {
            stem.len() == 16 && stem.bytes().all(|byte| byte.is_ascii_hexdigit())
        })
    };
    let used: HashSet<&str> =
        manifest.iter().flat_map(|manifest| manifest.files()).map(|meta| &*meta.name).collect();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_str().is_some_and(|name| is_ours(name) && !used.contains(name)) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Adds blobs to a transaction, starting a new segment whenever one is full.
pub struct BlobWriter<'a> {
    transaction: &'a Transaction,
    segment: Option<SegmentWriter>,
}

impl BlobWriter<'_> {
    pub fn add(&mut self, blob: NewBlob<'_>) -> Result<()> {
        let Transaction { folder, tuning, .. } = self.transaction;
        let segment = match &mut self.segment {
            Some(segment) => segment,
            empty => {
                let name = self.transaction.new_name(SEGMENT_SUFFIX);
                empty.insert(SegmentWriter::create(folder, name, tuning.chunk_length.max(1))?)
            }
        };
        segment.add(blob)?;
        if segment.memory() >= tuning.segment_memory { self.end_segment() } else { Ok(()) }
    }

    pub fn finish(mut self) -> Result<()> {
        self.end_segment()
    }

    fn end_segment(&mut self) -> Result<()> {
        if let Some(writer) = self.segment.take() {
            let meta = writer.finish()?;
            let segment = Segment::open(&self.transaction.folder, &meta)?;
            let (folder, path) =
                (&self.transaction.folder, self.transaction.folder.join(&meta.name));
            let sync = thread::Builder::new().spawn(move || fathom_disk::sync(&path)).at(folder)?;
            self.transaction.syncs.lock().push(sync);
            self.transaction.written.lock().push((meta, segment));
        }
        Ok(())
    }
}

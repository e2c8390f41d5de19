//! The cache's files: how they are published, found again and cleared away.
//!
//! Nothing is synced. What a power cut tears is caught by a checksum, and built again.

use std::fs::{self, File};
use std::io::{self, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use fathom_disk::{replace, wait_for_lock};
use fathom_error::CancellationToken;
use serde::{Deserialize, Serialize};

use super::blocks::Blocks;
use super::segment::Segment;
use super::{History, Memo};
use crate::git::Settings;
use crate::{Error, Result, Scan};

/// Starts the manifest. A cache in any other format is built again, and its memo is void.
pub(super) const FORMAT: &str = "fathom history 1";
const MANIFEST: &str = "manifest";
const SEGMENT_EXTENSION: &str = "commits";
/// The extension of the drafts that [`replace`] writes.
const TEMPORARY_EXTENSION: &str = "new";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct Manifest {
    /// Drawn anew whenever numbering starts afresh.
    pub(crate) numbering: u64,
    /// Stands for whatever gives the same commits other parents, such as a clone's depth.
    pub(crate) basis: String,
    pub(super) segments: Vec<SegmentFile>,
    /// `None` until the first update is through.
    pub(crate) scan: Option<Scan>,
    pub(crate) settings: Settings,
    /// See [`History::without_trees`].
    #[serde(default)]
    pub(super) without_trees: Vec<Range<u32>>,
    /// The [`DECODING`](super::DECODING) that its commits agree with.
    #[serde(default)]
    pub(crate) decoding: u32,
}

impl Manifest {
    /// While this stays the same, a commit's id decides every answer about it.
    pub(crate) fn objects(&self) -> String {
        format!("{} {}", self.basis, self.settings.fetched)
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SegmentFile {
    numbers: Range<u32>,
    checksum: u32,
    /// Its time when it was last known to be whole.
    verified: Option<SystemTime>,
}

#[derive(Clone)]
pub(crate) struct Folder(PathBuf);

/// The names of the files that make up the cache in `folder`; none if it has no sound manifest.
///
/// Copied in this order, they change another cache in one step.
pub fn cache_files(folder: &Path) -> Vec<String> {
    let Ok(manifest) = Folder::new(folder).manifest() else { return Vec::new() };
    manifest.segments.iter().map(SegmentFile::name).chain([MANIFEST.to_owned()]).collect()
}

/// Checks each byte of the cache in `folder`. The next update builds a damaged one again.
pub fn verify_cache(folder: &Path) -> Result<()> {
    let history = Folder::new(folder).load()?;
    let mut segments = history.manifest.segments.iter().zip(&history.segments);
    segments.try_for_each(|(file, segment)| segment.blocks.verify(file.checksum))
}

/// Makes `to` a copy of the cache in `from`.
///
/// It has an epoch of its own, since each of the two will give its next numbers to other commits.
pub fn copy_cache(from: &Path, to: &Path) -> Result<History> {
    let (original, target) = (Folder::new(from).load_verified()?, Folder::new(to));
    let _lock = target.lock(&Default::default())?;
    let numbering = History::fresh(String::new()).manifest.numbering;
    let mut manifest = Manifest { numbering, segments: Vec::new(), ..original.manifest.clone() };
    for segment in &original.segments {
        let (file, _) = target.write_segment(segment.numbers.clone(), segment.blocks.bytes())?;
        manifest.segments.push(file);
    }
    target.publish(&manifest)?;
    target.load()
}

impl SegmentFile {
    fn name(&self) -> String {
        let Range { start, end } = self.numbers;
        format!("{start}-{end}-{:08x}.{SEGMENT_EXTENSION}", self.checksum)
    }
}

impl Folder {
    pub(crate) fn new(path: &Path) -> Folder {
        Folder(path.to_owned())
    }

    pub(crate) fn memo(&self) -> Memo {
        Memo(self.0.join("memo"))
    }

    /// Waits for other updates to end, and keeps them out while the file is open.
    pub(crate) fn lock(&self, cancellation: &CancellationToken) -> Result<File> {
        fs::create_dir_all(&self.0).map_err(Error::io(&self.0))?;
        let path = self.0.join("lock");
        let check = || if cancellation.is_cancelled() { Err(Error::Stopped) } else { Ok(()) };
        wait_for_lock(&path, check, |source| Error::io(&path)(source))
    }

    /// The manifest's first line, which changes whenever the rest does.
    pub(crate) fn heading(&self) -> Option<Vec<u8>> {
        let mut heading = vec![0; heading(b"").len()];
        File::open(self.0.join(MANIFEST)).ok()?.read_exact(&mut heading).ok()?;
        Some(heading)
    }

    pub(crate) fn load(&self) -> Result<History> {
        loop {
            let heading = self.heading();
            match self.manifest().and_then(|manifest| self.open(manifest)) {
                // An update has merged segments since the manifest was read.
                Err(_) if self.heading() != heading => {}
                result => return result,
            }
        }
    }

    /// Loads the cache for an update, verifying the segments that may have been tampered with.
    pub(crate) fn load_verified(&self) -> Result<History> {
        let mut history = self.load()?;
        for (file, segment) in history.manifest.segments.iter_mut().zip(&history.segments) {
            let modified = modified(&self.segment_path(file));
            if modified != file.verified || modified == Some(SystemTime::UNIX_EPOCH) {
                segment.blocks.verify(file.checksum)?;
                file.verified = modified;
            }
        }
        Ok(history)
    }

    fn manifest(&self) -> Result<Manifest> {
        let path = self.0.join(MANIFEST);
        let text = match fs::read(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(Error::NotBuilt),
            text => text.map_err(Error::io(&path))?,
        };
        let parts = text.split_at_checked(heading(b"").len());
        let (_, body) = parts
            .filter(|(first, body)| *first == heading(body).as_bytes())
            .ok_or(Error::DamagedCache)?;
        serde_json::from_slice(body).map_err(|_| Error::DamagedCache)
    }

    fn open(&self, manifest: Manifest) -> Result<History> {
        let segments =
            manifest.segments.iter().map(|file| self.map(file)).collect::<Result<_>>()?;
        Ok(History::new(manifest, segments))
    }

    fn map(&self, file: &SegmentFile) -> Result<Arc<Segment>> {
        let path = self.segment_path(file);
        match Blocks::map(&path) {
            Ok(blocks) => Ok(Arc::new(Segment::new(file.numbers.clone(), blocks))),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Err(Error::DamagedCache),
            Err(source) => Err(Error::Io { path, source }),
        }
    }

    pub(super) fn write_segment(
        &self,
        numbers: Range<u32>,
        bytes: &[u8],
    ) -> Result<(SegmentFile, Arc<Segment>)> {
        let mut file = SegmentFile { numbers, checksum: crc32fast::hash(bytes), verified: None };
        let path = self.segment_path(&file);
        replace(&path, bytes).map_err(Error::io(&path))?;
        file.verified = modified(&path);
        self.map(&file).map(|segment| (file, segment))
    }

    /// Switches to `manifest`, and removes what it does not name.
    pub(super) fn publish(&self, manifest: &Manifest) -> Result<()> {
        let path = self.0.join(MANIFEST);
        let body = serde_json::to_string(manifest).map_err(io::Error::other);
        let body = body.map_err(Error::io(&path))?;
        let text = heading(body.as_bytes()) + &body;
        if fs::read(&path).ok().is_none_or(|old| old != text.as_bytes()) {
            replace(&path, text.as_bytes()).map_err(Error::io(&path))?;
        }

        let live: Vec<_> = manifest.segments.iter().map(|file| self.segment_path(file)).collect();
        for entry in fs::read_dir(&self.0).map_err(Error::io(&self.0))?.flatten() {
            let path = entry.path();
            let extension = path.extension().and_then(|extension| extension.to_str());
            if matches!(extension, Some(SEGMENT_EXTENSION | TEMPORARY_EXTENSION))
                && !live.contains(&path)
            {
                // Where a mapped file cannot be removed, a later update will do it.
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    fn segment_path(&self, file: &SegmentFile) -> PathBuf {
        self.0.join(file.name())
    }
}

fn heading(body: &[u8]) -> String {
    format!("{FORMAT} {}\n", blake3::hash(body))
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

//! Files that a cluster keeps for those who read them from a disk: history caches and SCIP data.
//!
//! They come in named sets, each with a short note. One document, the [`Head`], names the listing
//! of each set and is replaced by compare-and-swap. Listings and files are immutable pieces. A
//! process keeps a copy of each set that it has needed, which may be deleted at any time.

mod copy;
mod edit;
mod head;
mod pieces;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use fathom_error::{Error, ErrorKind, Result};
use fathom_opensearch::{Collection, Version};
use fathom_store::{FileSetEdit, FileSets, Progress, SetListing, until_first};
use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

use copy::Local;
use head::Head;
use pieces::Stored;

/// One page asks about the history many times, so the head is not read again for this long.
const TRUSTED_FOR: Duration = Duration::from_millis(500);

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error(
        "the history or SCIP data in {0} is damaged; delete the folder `shelf` in the indexer's \
         data folder, and index again"
    )]
    Damaged(String),
    #[error("a newer Fathom wrote the history or SCIP data in {0}")]
    Newer(String),
    #[error("other indexers keep changing the history or SCIP data in {0}; try again")]
    Overtaken(String),
}

impl From<Fault> for Error {
    fn from(cause: Fault) -> Error {
        let kind = match cause {
            Fault::Damaged(_) => ErrorKind::Damaged,
            Fault::Newer(_) => ErrorKind::Newer,
            Fault::Overtaken(_) => ErrorKind::Locked,
        };
        Error::new(kind, cause)
    }
}

pub(crate) struct ClusterFileSets {
    collection: Collection,
    /// What has been published, for readers.
    copies: PathBuf,
    /// What an indexer works on.
    drafts: PathBuf,
    known: Mutex<Known>,
}

#[derive(Default)]
struct Known {
    contents: Arc<Contents>,
    /// When the cluster was asked; `None` if it must be asked again.
    asked: Option<Instant>,
}

/// The file sets at one moment.
#[derive(Default)]
pub(crate) struct Contents {
    version: Option<Version>,
    sets: BTreeMap<String, Set>,
}

struct Set {
    stored: Stored,
    /// `None` if it is damaged.
    listing: Option<Arc<Listing>>,
}

#[derive(Default, Deserialize, Serialize)]
struct Listing {
    note: String,
    /// By name, in the order in which they must reach a folder.
    files: Vec<(String, Stored)>,
}

impl SetListing for Contents {
    fn has(&self, name: &str) -> bool {
        self.sets.contains_key(name)
    }

    fn note(&self, name: &str) -> Option<String> {
        Some(self.listing(name)?.note.clone())
    }

    fn damage(&self, name: &str) -> Error {
        Fault::Damaged(format!("the cluster's file set {name}")).into()
    }
}

impl Contents {
    fn listing(&self, name: &str) -> Option<&Arc<Listing>> {
        self.sets.get(name)?.listing.as_ref()
    }

    /// Changes whenever the set does. A missing one has 0.
    fn edition(&self, name: &str) -> u64 {
        self.sets.get(name).map_or(0, |set| set.stored.id)
    }
}

impl ClusterFileSets {
    /// Uses neither the network nor the data folder yet.
    pub(crate) fn new(collection: Collection, data_folder: &Path) -> ClusterFileSets {
        let [copies, drafts] = ["copies", "drafts"].map(|it| data_folder.join("shelf").join(it));
        ClusterFileSets { collection, copies, drafts, known: Mutex::default() }
    }

    /// The contents, cached for [`TRUSTED_FOR`].
    fn recent(&self) -> Result<Arc<Contents>> {
        let known = self.known.lock();
        if known.asked.is_some_and(|asked| asked.elapsed() < TRUSTED_FOR) {
            return Ok(Arc::clone(&known.contents));
        }
        drop(known);
        self.latest()
    }

    /// Brings the `local` copy of a set in line with `contents`.
    fn fill(&self, local: &Local<'_>, contents: &Contents, progress: &Progress) -> Result<()> {
        let edition = contents.edition(local.name);
        let files = match contents.listing(local.name) {
            Some(listing) => &listing.files[..],
            None if edition == 0 => &[],
            None => return Err(self.damaged()),
        };
        match local.fill(&self.collection, edition, files, progress)? {
            true => Ok(()),
            false if self.latest()?.edition(local.name) == edition => Err(self.damaged()),
            false => Err(self.overtaken()),
        }
    }

    fn latest(&self) -> Result<Arc<Contents>> {
        // No lock is held meanwhile, or requests would wait for an unreachable cluster in turn.
        let (asked, mut contents) = (Instant::now(), Arc::clone(&self.known.lock().contents));
        if self.collection.version(head::ID)? != contents.version {
            contents = Arc::new(self.read(&contents)?);
            copy::remove(&self.copies, |name| !contents.has(name));
        }
        let mut known = self.known.lock();
        if known.asked.is_none_or(|other| other < asked) {
            *known = Known { contents: Arc::clone(&contents), asked: Some(asked) };
        }
        Ok(contents)
    }

    /// Fetches the head, and the listings that `earlier` lacks.
    fn read(&self, earlier: &Contents) -> Result<Contents> {
        let known =
            earlier.sets.values().filter_map(|it| Some((it.stored.id, it.listing.clone()?)));
        let mut listings: BTreeMap<u64, Arc<Listing>> = known.collect();
        until_first(|| {
            let (version, head) = Head::read(&self.collection)?;
            let head = head.ok_or_else(|| self.damaged())?;
            let lacking = head.sets.values().filter(|it| !listings.contains_key(&it.id));
            let lacking: Vec<&Stored> = lacking.collect();
            for (stored, bytes) in lacking.iter().zip(pieces::fetch(&self.collection, &lacking)?) {
                let listing = bytes.and_then(|bytes| serde_json::from_slice(&bytes).ok());
                listings.extend(listing.map(|listing| (stored.id, Arc::new(listing))));
            }
            let is_whole = lacking.iter().all(|stored| listings.contains_key(&stored.id));
            if !is_whole && self.collection.version(head::ID)? != version {
                return Err(self.overtaken());
            }
            let set = |stored: Stored| Set { listing: listings.get(&stored.id).cloned(), stored };
            let sets = head.sets.into_iter().map(|(name, stored)| (name, set(stored)));
            Ok(Contents { version, sets: sets.collect() })
        })
    }

    fn damaged(&self) -> fathom_error::Error {
        Fault::Damaged(self.collection.to_string()).into()
    }

    fn overtaken(&self) -> fathom_error::Error {
        Fault::Overtaken(self.collection.to_string()).into()
    }
}

impl FileSets for ClusterFileSets {
    fn contents(&self) -> Result<Arc<dyn SetListing>> {
        Ok(self.recent()?)
    }

    fn expire(&self) {
        self.known.lock().asked = None;
    }

    fn copy(&self, name: &str) -> Result<PathBuf> {
        let local = Local::new(&self.copies, name);
        if !local.is_exactly(self.recent()?.edition(name)) {
            let _lock = copy::lock(&local.lock_file(), &Progress::default())?;
            // Another process may have filled the folder, and it must never go back.
            until_first(|| self.fill(&local, &*self.latest()?, &Progress::default()))?;
        }
        Ok(local.folder())
    }

    fn edit<'a>(&'a self, progress: &'a Progress) -> Result<Box<dyn FileSetEdit + 'a>> {
        Ok(Box::new(self.start_edit(progress)?))
    }
}

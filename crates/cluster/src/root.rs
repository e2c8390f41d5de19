//! The one document that changes. Writers take turns by compare-and-swap, so none holds a lock.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::time::{Duration, SystemTime};

use fathom_error::Result;
use fathom_opensearch::{Collection, LastChanges, Version};
use fathom_store::{Label, SourceMeta};
use serde::{Deserialize, Serialize};

use super::{Fault, objects};
use crate::chunk_terms::{pack, unpack};

pub(super) const ID: &str = "root";
/// Far more changes than can pass between a write and the reading that follows it.
const REMEMBERED_CHANGES: usize = 256;
const LONGEST_PAUSE_MILLISECONDS: u64 = 200;

#[derive(Clone, Default, Deserialize, Serialize)]
#[serde(default)]
pub(super) struct Root {
    /// Tells this index from one of the same name that was deleted.
    pub(super) identity: u64,
    /// How many updates have been published.
    pub(super) generation: u64,
    /// A random mark of the last update, since a generation recurs after a backup is restored.
    pub(super) edition: u64,
    pub(super) label: Label,
    /// The source metadata that belongs to no one project.
    pub(super) settings: SourceMeta,
    pub(super) parts: BTreeMap<String, Listed>,
    /// The first number that has not been given out.
    pub(super) next_number: u32,
    pub(super) leases: Vec<Lease>,
    pub(super) garbage: Vec<Garbage>,
    /// Generations before this one may have lost documents.
    pub(super) oldest_whole: u64,
    /// How long the next update leaves this generation whole, at least.
    pub(super) keep_seconds: u64,
    /// The last purge, until what it dropped has left the disks.
    pub(super) unfinished_purge: Option<Purge>,
    /// The vocabularies that hold words of a project which no longer names them.
    pub(super) abandoned_vocabularies: BTreeSet<u32>,
    /// Random marks of the latest changes, by which a writer that got no answer finds its own.
    changes: VecDeque<u64>,
}

#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Purge {
    pub(super) generation: u64,
    /// Where the shards stood once its documents were deleted.
    pub(super) deleted: Option<LastChanges>,
}

/// Where a project's catalog is.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Listed {
    #[serde(flatten)]
    pub(super) base: StoredLayer,
    /// What has changed since the base was written.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(super) delta: Option<StoredLayer>,
    /// False for a base in the JSON of mapping 1.
    #[serde(default)]
    pub(super) is_layered: bool,
    /// The generation that published it.
    pub(super) generation: u64,
}

/// Where one layer of a project's catalog is.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub(super) struct StoredLayer {
    pub(super) number: u32,
    /// How many documents have that number.
    pub(super) documents: u32,
    pub(super) digest: String,
}

impl Listed {
    pub(super) fn layers(&self) -> impl Iterator<Item = &StoredLayer> {
        std::iter::once(&self.base).chain(&self.delta)
    }

    /// The layer whose summary describes the catalog.
    pub(super) fn newest(&self) -> &StoredLayer {
        self.delta.as_ref().unwrap_or(&self.base)
    }
}

/// Numbers that an update under way may use.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Lease {
    pub(super) writer: u64,
    pub(super) numbers: Range<u32>,
    /// In seconds since 1970.
    pub(super) renewed: u64,
}

/// Documents that no catalog names any more.
#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub(super) struct Garbage {
    /// The first generation that does not need the documents.
    pub(super) generation: u64,
    /// When the documents may be deleted, in seconds since 1970.
    pub(super) due: u64,
    /// A bitmap, as it is sent in a query.
    pub(super) numbers: String,
}

/// The root as it was read.
pub(super) struct Seen {
    pub(super) root: Root,
    pub(super) version: Option<Version>,
}

pub(super) fn now() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs()
}

impl Root {
    /// Gives an empty root if none has been written.
    pub(super) fn read(collection: &Collection) -> Result<Seen> {
        let Some((version, sealed)) = collection.read(ID)? else {
            let root = Root { identity: fastrand::u64(..), ..Root::default() };
            return Ok(Seen { root, version: None });
        };
        let json = objects::unseal(ID, &sealed).and_then(unpack);
        let root = json.and_then(|json| serde_json::from_slice(&json).ok());
        let damaged = || Fault::damaged(collection, "its root is unreadable; delete the index");
        Ok(Seen { root: root.ok_or_else(damaged)?, version: Some(version) })
    }

    /// Whether all the documents of an `earlier` root are still there.
    pub(super) fn keeps_whole(&self, earlier: &Root) -> bool {
        self.identity == earlier.identity
            && (self.oldest_whole..self.generation).contains(&earlier.generation)
    }

    /// Applies `change` to the newest root, as often as another writer comes between.
    pub(super) fn amend<T>(
        collection: &Collection,
        change: impl Fn(&mut Root) -> Result<T>,
    ) -> Result<T> {
        let mut seen = Root::read(collection)?;
        loop {
            let (Seen { mut root, version }, mark) = (seen, fastrand::u64(..));
            let outcome = change(&mut root)?;
            root.changes.push_front(mark);
            root.changes.truncate(REMEMBERED_CHANGES);
            let json = serde_json::to_vec(&root).map_err(|cause| Fault::Packing(cause.into()))?;
            let sealed = objects::seal(ID, &pack(&json).map_err(Fault::Packing)?);
            if collection.swap(ID, version, &sealed)? {
                return Ok(outcome);
            }
            std::thread::sleep(Duration::from_millis(fastrand::u64(..LONGEST_PAUSE_MILLISECONDS)));
            seen = Root::read(collection)?;
            if seen.root.changes.contains(&mark) {
                return Ok(outcome);
            }
        }
    }
}

//! Bytes of any length, as documents of a bounded size.
//!
//! The ids are drawn at random and never used again, so deleting a piece cannot race with another
//! indexer's writing the same bytes.

use std::hash::{BuildHasher, RandomState};
use std::io::Read;
use std::path::Path;

use base64::prelude::{BASE64_STANDARD, Engine};
use fathom_error::{Error, Result};
use fathom_opensearch::{Bulk, Collection};
use fathom_store::{Progress, Reporter};
use serde::{Deserialize, Serialize};
use serde_json::json;

const PIECE_SIZE: u64 = 2 << 20;
/// Well below `index.max_terms_count`.
const MOST_IDS: usize = 10_000;

/// Where some bytes are kept.
#[derive(Clone, Deserialize, Serialize)]
pub(super) struct Stored {
    /// Never 0.
    pub(super) id: u64,
    pub(super) pieces: u64,
    /// The BLAKE3 hash of the bytes of all pieces together.
    pub(super) hash: String,
}

pub(super) fn ids(id: u64, pieces: u64) -> impl Iterator<Item = String> {
    (0..pieces).map(move |piece| format!("shelf-{id:016x}-{piece}"))
}

impl Stored {
    /// A place for bytes that are yet to be sent.
    pub(super) fn new(size: u64, hash: String) -> Stored {
        // Unlike `fastrand`, this is seeded by the system, so that two machines draw other ids.
        let id = RandomState::new().hash_one(&hash).max(1);
        Stored { id, pieces: size.div_ceil(PIECE_SIZE), hash }
    }

    pub(super) fn ids(&self) -> impl Iterator<Item = String> + use<> {
        ids(self.id, self.pieces)
    }

    /// `origin` names the bytes in an error.
    pub(super) fn send(
        &self,
        mut bytes: impl Read,
        origin: &Path,
        bulk: &mut Bulk,
        progress: &Progress,
    ) -> Result<()> {
        let (mut piece, mut hasher) = (Vec::new(), blake3::Hasher::new());
        for id in self.ids() {
            progress.check()?;
            piece.clear();
            let read = bytes.by_ref().take(PIECE_SIZE).read_to_end(&mut piece);
            read.map_err(|cause| Error::io(origin, cause))?;
            hasher.update(&piece);
            let document = format!(r#"{{"data":"{}"}}"#, BASE64_STANDARD.encode(&piece));
            bulk.add(&id, document.as_bytes())?;
        }
        match hasher.finalize().to_string() == self.hash {
            true => Ok(()),
            false => Err(Error::io(origin, std::io::Error::other("it changed while it was sent"))),
        }
    }
}

/// The bytes of each item, or `None` if gone or damaged. Only for items that fit in memory.
pub(super) fn fetch(collection: &Collection, all: &[&Stored]) -> Result<Vec<Option<Vec<u8>>>> {
    let ids: Vec<String> = all.iter().flat_map(|stored| stored.ids()).collect();
    let mut pieces = collection.fetch(&ids)?.into_iter();
    let join = |stored: &&Stored| {
        let own = pieces.by_ref().take(stored.pieces as usize);
        let bytes: Vec<u8> = own.flatten().flatten().collect();
        (blake3::hash(&bytes).to_string() == stored.hash).then_some(bytes)
    };
    Ok(all.iter().map(join).collect())
}

pub(super) fn delete(collection: &Collection, ids: &[String]) -> Result<()> {
    // A query finds only what has been refreshed.
    collection.refresh()?;
    for ids in ids.chunks(MOST_IDS) {
        collection.delete_matching(&json!({ "ids": { "values": ids } }))?;
    }
    Ok(())
}

//! Which repositories the commit search does not have whole.
//!
//! Each one's record tells that too, but a search should not read thousands of them. An update
//! withdraws this summary before it changes a record, and writes it again at its end.

use fathom_store::{Checkout, Entry};
use foldhash::HashMap;
use serde::{Deserialize, Serialize};

use super::storage::HistoryStorage;

#[derive(Clone, Debug, Deserialize, Serialize)]
pub(crate) struct Coverage {
    /// The [`digest_of_entries`] of the store that it describes. The store's label has it too.
    pub(crate) store: String,
    /// The [`Keys::digest`] of the repositories that it describes.
    pub(crate) repositories: String,
    /// The keys of those that failed, or of which the store lacks commits. Sorted.
    pub(crate) incomplete: Vec<String>,
}

impl Coverage {
    pub(crate) fn describes(&self, store: &str, keys: &Keys) -> bool {
        self.store == store && self.repositories == keys.digest
    }
}

/// The keys of a source's repositories.
pub(crate) struct Keys {
    /// In the order of the repositories.
    pub(crate) all: Vec<String>,
    /// By key, the index of its repository.
    pub(crate) places: HashMap<String, usize>,
    pub(crate) digest: String,
}

impl Keys {
    pub(crate) fn of(storage: &HistoryStorage, checkouts: &[Checkout]) -> Keys {
        let all: Vec<_> = checkouts.iter().map(|checkout| storage.key_of(checkout)).collect();
        let digest = blake3::hash(all.concat().as_bytes()).to_string();
        Keys { places: all.iter().cloned().zip(0..).collect(), all, digest }
    }
}

/// A blob's key stands for its repository, the numbering of that, and its commits.
pub(crate) fn digest_of_entries(entries: &[Entry]) -> String {
    let keys: Vec<u8> = entries.iter().flat_map(|entry| entry.blob.0).collect();
    blake3::hash(&keys).to_string()
}

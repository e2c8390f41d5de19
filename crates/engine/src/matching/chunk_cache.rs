//! Keeps the chunks that are read again and again unpacked, since that is a third of a server's work.

use std::hash::BuildHasher;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, OnceLock};

use fathom_store::BlobKey;
use foldhash::quality::FixedState;
use quick_cache::Weighter;
use quick_cache::sync::Cache;

use super::document::Unpacked;

const MOST_BYTES: u64 = 48 << 20;
/// A longer chunk is a line of data or of minified code.
const LONGEST_TEXT: usize = 128 << 10;
/// About how many chunks are remembered to have been read once.
const SEEN_SLOTS: usize = 4096;

/// A blob, and where the chunk and the next one start. It outlives an update.
pub(super) type Key = (BlobKey, u32, Option<u32>);

/// A chunk gets in when it is read a second time, so that a scan neither pays for it nor empties it.
#[derive(Default)]
pub(crate) struct ChunkCache {
    /// Hashes of keys, each in the slot that it names.
    seen: OnceLock<Box<[AtomicU32]>>,
    chunks: OnceLock<Cache<Key, Arc<Unpacked>, ByLength>>,
}

#[derive(Clone)]
struct ByLength;

impl Weighter<Key, Arc<Unpacked>> for ByLength {
    /// Its tokens, symbols and lines take about as much as its text.
    fn weight(&self, _: &Key, unpacked: &Arc<Unpacked>) -> u64 {
        (size_of::<Unpacked>() + 2 * unpacked.chunk.text().len()) as u64
    }
}

impl ChunkCache {
    pub(super) fn get(&self, key: &Key) -> Option<Arc<Unpacked>> {
        self.chunks.get()?.get(key)
    }

    /// Notes that a chunk is being read, and says whether it was not long ago.
    pub(super) fn is_repeated(&self, key: &Key) -> bool {
        let seen = self.seen.get_or_init(|| (0..SEEN_SLOTS).map(|_| AtomicU32::new(0)).collect());
        let hash = FixedState::default().hash_one(key);
        let mark = (hash >> 32) as u32;
        seen[hash as usize % SEEN_SLOTS].swap(mark, Relaxed) == mark
    }

    pub(super) fn insert(&self, key: Key, unpacked: &Arc<Unpacked>) {
        if unpacked.chunk.text().len() <= LONGEST_TEXT {
            let make = || Cache::with_weighter(SEEN_SLOTS / 2, MOST_BYTES, ByLength);
            self.chunks.get_or_init(make).insert(key, Arc::clone(unpacked));
        }
    }
}

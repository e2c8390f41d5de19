//! Fetches the chunks of files, several at a time, and remembers the last ones.

use std::sync::Arc;

use fathom_error::Result;
use fathom_store::{BlobKey, Chunk, ChunkStart, Content, FileId, Original};
use fathom_syntax::Language;
use parking_lot::Mutex;
use quick_cache::Weighter;

use super::objects;
use super::reader::ClusterReader;
use super::stored::{Kept, Stored};
use crate::chunk_terms::unpack;

const CACHE_BYTES: u64 = 128 << 20;
/// About the size of a packed chunk.
const USUAL_CHUNK_BYTES: u64 = 3 << 10;
/// How many chunks a miss fetches. Each further miss in a file fetches eight times as many.
const FIRST_READ_AHEAD: usize = 8;
pub(super) const MOST_CHUNKS_AT_ONCE: usize = 2048;
pub(super) const MOST_PREFETCHED: usize = (CACHE_BYTES / USUAL_CHUNK_BYTES / 4) as usize;

/// The number of a file, its blob and the place of a chunk. An index that is made anew or restored
/// from a backup gives its numbers to other files.
type Key = (u32, BlobKey, usize);

/// Packed chunks. They never change, so all readers of a store share them.
pub(super) struct Cache(quick_cache::sync::Cache<Key, Arc<[u8]>, ByLength>);

#[derive(Clone)]
struct ByLength;

impl Weighter<Key, Arc<[u8]>> for ByLength {
    fn weight(&self, _: &Key, packed: &Arc<[u8]>) -> u64 {
        (packed.len() + size_of::<(Key, Arc<[u8]>)>()) as u64
    }
}

impl Default for Cache {
    fn default() -> Cache {
        let count = (CACHE_BYTES / USUAL_CHUNK_BYTES) as usize;
        Cache(quick_cache::sync::Cache::with_weighter(count, CACHE_BYTES, ByLength))
    }
}

impl ClusterReader {
    fn key(&self, file: FileId, chunk: usize) -> Key {
        let stored = self.catalog.stored(file);
        (stored.number(), stored.blob(), chunk)
    }

    fn cached(&self, file: FileId, chunk: usize) -> Option<Arc<[u8]>> {
        self.store.cache.0.get(&self.key(file, chunk))
    }

    /// Brings these chunks into the cache.
    pub(super) fn cache_chunks(&self, chunks: impl Iterator<Item = (FileId, usize)>) -> Result<()> {
        let missing: Vec<_> =
            chunks.filter(|&(file, chunk)| self.cached(file, chunk).is_none()).collect();
        missing.chunks(MOST_CHUNKS_AT_ONCE).try_for_each(|batch| self.fetch(batch).map(drop))
    }

    fn fetch(&self, chunks: &[(FileId, usize)]) -> Result<Vec<Arc<[u8]>>> {
        let keys: Vec<Key> = chunks.iter().map(|&(file, chunk)| self.key(file, chunk)).collect();
        let ids: Vec<String> =
            keys.iter().map(|&(number, _, chunk)| objects::chunk_id(number, chunk)).collect();
        let fetched: Vec<Arc<[u8]>> = self.objects(&ids)?.into_iter().map(Arc::from).collect();
        for (key, packed) in keys.into_iter().zip(&fetched) {
            self.store.cache.0.insert(key, Arc::clone(packed));
        }
        Ok(fetched)
    }
}

pub(super) struct ClusterContent<'a> {
    reader: &'a ClusterReader,
    file: FileId,
    stored: Stored<'a>,
    /// Locked while fetching, so that threads that read one file do not ask for the same chunks.
    read_ahead: Mutex<usize>,
}

impl<'a> ClusterContent<'a> {
    pub(super) fn new(reader: &'a ClusterReader, file: FileId) -> Result<Self> {
        let stored = reader.catalog.try_stored(file)?;
        Ok(ClusterContent { reader, file, stored, read_ahead: Mutex::new(FIRST_READ_AHEAD) })
    }

    fn packed(&self, index: usize) -> Result<Option<Arc<[u8]>>> {
        let (file, mut read_ahead) = (self.file, self.read_ahead.lock());
        if let Some(packed) = self.reader.cached(file, index) {
            return Ok(Some(packed));
        }
        let following = index + 1..self.stored.chunk_count().min(index + *read_ahead);
        let missing = following.filter(|&chunk| self.reader.cached(file, chunk).is_none());
        let chunks: Vec<_> = [index].into_iter().chain(missing).map(|it| (file, it)).collect();
        *read_ahead = MOST_CHUNKS_AT_ONCE.min(*read_ahead * 8);
        Ok(self.reader.fetch(&chunks)?.into_iter().next())
    }
}

impl Content for ClusterContent<'_> {
    fn language(&self) -> Language {
        self.reader.catalog.facts(self.file).language
    }

    fn places(&self) -> Result<Vec<ChunkStart>> {
        Ok((0..).map_while(|chunk| self.stored.place(chunk)).collect())
    }

    fn chunk(&self, index: usize) -> Result<Chunk> {
        let place = self.stored.place(index).ok_or_else(|| self.reader.lost())?;
        let chunk =
            self.packed(index)?.and_then(|packed| crate::chunk_terms::unpack_chunk(&packed, place));
        chunk.ok_or_else(|| self.reader.lost())
    }

    fn text(&self) -> Result<String> {
        *self.read_ahead.lock() = MOST_CHUNKS_AT_ONCE;
        let mut text = String::with_capacity(self.stored.header.bytes.get() as usize);
        for index in 0..self.stored.chunk_count() {
            text.push_str(self.chunk(index)?.text());
        }
        Ok(text)
    }

    fn original(&self) -> Result<Original<Vec<u8>>> {
        if self.stored.keeps(Kept::Bytes) {
            let packed = self.reader.objects(&[objects::original_id(self.stored.number())])?;
            let bytes = packed.first().and_then(|packed| unpack(packed));
            return Ok(Original::Stored(bytes.ok_or_else(|| self.reader.lost())?));
        }
        Ok(if self.stored.keeps(Kept::Text) { Original::SameAsText } else { Original::Absent })
    }
}

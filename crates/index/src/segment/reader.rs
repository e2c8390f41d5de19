//! Reads a segment and the blobs in it.

use std::ops::Range;
use std::path::Path;
use std::sync::OnceLock;

use fathom_disk::{Container, FileMeta, Result, partition_point};
use fathom_store::{BlobKey, Chunk, ChunkStart, Original, decompress};
use zerocopy::little_endian::U32;

use super::{
    BLOBS, BlobRecord, CHUNK_ENDS, CHUNKS, CONTENT, ChunkRecord, Frame, KEYS, KeyRecord, MARKS,
    ORIGINAL_IS_STORED, ORIGINAL_IS_TEXT, WORDS,
};
use crate::postings::{Dictionary, Postings};

/// A mapped segment file. Opening it reads none of its tables.
pub(crate) struct Segment {
    container: Container,
    blob_starts: OnceLock<Vec<u32>>,
    ordinals: OnceLock<Vec<u32>>,
    /// For a segment of format 1 or 2, which stores none.
    keys: OnceLock<Vec<KeyRecord>>,
}

impl Segment {
    pub(crate) fn open(folder: &Path, meta: &FileMeta) -> Result<Segment> {
        let container = Container::open(folder, meta)?;
        let (blob_starts, ordinals, keys) = Default::default();
        Ok(Segment { container, blob_starts, ordinals, keys })
    }

    pub(crate) fn container(&self) -> &Container {
        &self.container
    }

    #[inline]
    pub(crate) fn blob_count(&self) -> usize {
        self.container.section(BLOBS).count::<BlobRecord>()
    }

    pub(crate) fn chunk_count(&self) -> usize {
        self.container.section(CHUNKS).count::<ChunkRecord>()
    }

    fn blobs(&self) -> Result<&[BlobRecord]> {
        self.container.section(BLOBS).all_records()
    }

    /// Where each blob's chunks start, and where the last one's end.
    pub(crate) fn blob_starts(&self) -> Result<&[u32]> {
        if let Some(starts) = self.blob_starts.get() {
            return Ok(starts);
        }
        let mut starts = vec![0];
        match self.container.section(CHUNK_ENDS).all_records::<U32>()? {
            [] => starts.extend(self.blobs()?.iter().map(|blob| blob.chunks_end.get())),
            ends => starts.extend(ends.iter().map(|end| end.get())),
        }
        let names_them_all = starts.last().is_some_and(|&end| end as usize == self.chunk_count());
        if !starts.is_sorted() || !names_them_all || starts.len() != self.blob_count() + 1 {
            return Err(self.container.section(BLOBS).malformed());
        }
        Ok(self.blob_starts.get_or_init(|| starts))
    }

    /// For each chunk, the ordinal of its blob.
    pub(crate) fn ordinals(&self) -> Result<&[u32]> {
        let blobs = self.blob_starts()?.windows(2).zip(0..);
        let repeat =
            |(chunks, ordinal): (&[u32], u32)| (chunks[0]..chunks[1]).map(move |_| ordinal);
        Ok(self.ordinals.get_or_init(|| blobs.flat_map(repeat).collect()))
    }

    pub(crate) fn blob(&self, ordinal: usize) -> Result<Blob<'_>> {
        let section = self.container.section(BLOBS);
        let (start, record) =
            match section.records::<BlobRecord>(ordinal.saturating_sub(1)..ordinal + 1)? {
                [before, record] => (before.chunks_end.get() as usize, record),
                [record] => (0, record),
                _ => return Err(section.malformed()),
            };
        let end = record.chunks_end.get() as usize;
        if start > end || end > self.chunk_count() {
            return Err(section.malformed());
        }
        Ok(Blob { container: &self.container, record, chunks: start..end })
    }

    /// The ordinal of the blob with this key.
    pub(crate) fn find(&self, key: BlobKey) -> Result<Option<usize>> {
        let section = self.container.section(KEYS);
        if section.len() == 0 && self.keys.get().is_none() {
            let keys = KeyRecord::all_of(self.blobs()?);
            self.keys.get_or_init(|| keys);
        }
        let record = |index: usize| match self.keys.get() {
            Some(keys) => Ok(&keys[index]),
            None => section.record::<KeyRecord>(index),
        };
        let (count, prefix) = (self.blob_count(), key.prefix());
        for index in partition_point(count, |index| Ok(record(index)?.prefix < prefix))?..count {
            let (found, ordinal) =
                record(index).map(|it| (it.prefix, it.ordinal.get() as usize))?;
            if found != prefix {
                break;
            } else if self.blob(ordinal)?.key() == key {
                return Ok(Some(ordinal));
            }
        }
        Ok(None)
    }

    /// The sum of its blobs' weights.
    pub(crate) fn weight(&self) -> Result<u64> {
        (0..self.blob_count()).map(|ordinal| Ok(self.blob(ordinal)?.weight())).sum()
    }

    pub(crate) fn postings(&self) -> Result<Postings<'_>> {
        Ok(Postings {
            words: Dictionary::open(&self.container, WORDS)?,
            marks: Dictionary::open(&self.container, MARKS)?,
            segment: self,
        })
    }
}

/// One stored version of a file.
#[derive(Clone)]
pub struct Blob<'a> {
    container: &'a Container,
    record: &'a BlobRecord,
    chunks: Range<usize>,
}

impl Blob<'_> {
    pub fn key(&self) -> BlobKey {
        self.record.key
    }

    pub fn text_length(&self) -> u32 {
        self.record.text_length.get()
    }

    pub fn line_count(&self) -> u32 {
        self.record.line_count.get()
    }

    /// About how many bytes it would take to index this again.
    pub(crate) fn weight(&self) -> u64 {
        u64::from(self.record.text_length.get())
            + u64::from(self.record.original_frame.length.get())
            + 256
    }

    /// Where each chunk starts.
    pub fn places(&self) -> Result<Vec<ChunkStart>> {
        let records: &[ChunkRecord] =
            self.container.section(CHUNKS).records(self.chunks.clone())?;
        Ok(records.iter().map(place).collect())
    }

    pub fn chunk(&self, index: usize) -> Result<Chunk> {
        let section = self.container.section(CHUNKS);
        let record: &ChunkRecord =
            section.record(self.chunks.clone().nth(index).ok_or_else(|| section.malformed())?)?;
        Chunk::read(self.unpack(record.frame)?, record.text_length.get() as usize, place(record))
            .ok_or_else(|| section.malformed())
    }

    pub fn text(&self) -> Result<String> {
        let section = self.container.section(CHUNKS);
        let mut text = Vec::with_capacity(self.record.text_length.get() as usize);
        for record in section.records::<ChunkRecord>(self.chunks.clone())? {
            let bytes = self.unpack(record.frame)?;
            text.extend_from_slice(
                bytes
                    .get(..record.text_length.get() as usize)
                    .ok_or_else(|| section.malformed())?,
            );
        }
        String::from_utf8(text).map_err(|_| section.malformed())
    }

    pub fn original(&self) -> Result<Original<Vec<u8>>> {
        Ok(match self.record.original {
            ORIGINAL_IS_TEXT => Original::SameAsText,
            ORIGINAL_IS_STORED => Original::Stored(self.unpack(self.record.original_frame)?),
            _ => Original::Absent,
        })
    }

    fn unpack(&self, frame: Frame) -> Result<Vec<u8>> {
        let (section, start) = (self.container.section(CONTENT), frame.offset.get() as usize);
        let packed =
            section.bytes(start..start.saturating_add(frame.packed_length.get() as usize))?;
        decompress(packed, frame.length.get() as usize).ok_or_else(|| section.malformed())
    }
}

fn place(record: &ChunkRecord) -> ChunkStart {
    ChunkStart {
        offset: record.start.get(),
        line: record.first_line.get(),
        symbol: record.first_symbol.get(),
    }
}

#[cfg(test)]
mod tests {
    use zerocopy::{FromZeros, IntoBytes};

    use super::*;
    use fathom_disk::ContainerWriter;

    #[test]
    fn a_blob_cannot_name_chunks_that_are_not_there() {
        let folder = tempfile::tempdir().unwrap();
        let opens = |chunks_end: u32| {
            let record = BlobRecord { chunks_end: chunks_end.into(), ..BlobRecord::new_zeroed() };
            let mut out = ContainerWriter::create(folder.path(), chunks_end.to_string()).unwrap();
            for section in [&[], record.as_bytes(), ChunkRecord::new_zeroed().as_bytes()] {
                out.end_section(section).unwrap();
            }
            let segment = Segment::open(folder.path(), &out.finish().unwrap()).unwrap();
            segment.blob_starts().is_ok() || segment.blob(0).is_ok()
        };
        assert_eq!([1, 2, u32::MAX].map(opens), [true, false, false]);
    }
}

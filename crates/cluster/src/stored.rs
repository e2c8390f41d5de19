//! Where the cluster has one version of one file, and what a reader must know before it asks.
//! These are the details of the file's row in its catalog.

use fathom_store::{BlobKey, ChunkStart};
use serde::Deserialize;
use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, FromZeros, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::mapping::ChunkFlag;
use crate::objects;

#[derive(Clone, Copy, FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned)]
#[repr(C)]
pub(crate) struct Header {
    pub(crate) blob: [u8; 32],
    pub(crate) number: U32,
    /// How many documents have that number.
    pub(crate) documents: U32,
    /// The number of a vocabulary that holds the file's words.
    pub(crate) vocabulary: U32,
    pub(crate) vocabulary_documents: U32,
    pub(crate) lines: U32,
    pub(crate) bytes: U32,
    /// A [`Kept`].
    pub(crate) original: u8,
    /// The bits of the file's [`ChunkFlag`]s.
    pub(crate) chunk_flags: u8,
}

/// What is kept of a file's bytes. The numbers are stored, and never change.
#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kept {
    Text = 0,
    Bytes = 1,
    Nothing = 2,
}

impl Header {
    /// The details of a row. `places` has the bytes, lines and symbols before each chunk.
    pub(crate) fn with_places(&self, places: &[[u32; 3]]) -> Vec<u8> {
        let places = places.as_flattened().iter().flat_map(|number| number.to_le_bytes());
        self.as_bytes().iter().copied().chain(places).collect()
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Stored<'a> {
    pub(crate) header: Header,
    places: &'a [[U32; 3]],
}

impl<'a> Stored<'a> {
    /// A damaged row has no details, and reads as a file without chunks.
    pub(crate) fn of(details: &'a [u8]) -> Stored<'a> {
        let (header, places) =
            Header::read_from_prefix(details).unwrap_or_else(|_| (Header::new_zeroed(), &[]));
        Stored { header, places: FromBytes::ref_from_bytes(places).unwrap_or_default() }
    }

    pub(crate) fn number(&self) -> u32 {
        self.header.number.get()
    }

    pub(crate) fn blob(&self) -> BlobKey {
        BlobKey(self.header.blob)
    }

    pub(crate) fn has(&self, flag: ChunkFlag) -> bool {
        self.header.chunk_flags & flag.bit() != 0
    }

    pub(crate) fn keeps(&self, kept: Kept) -> bool {
        self.header.original == kept as u8
    }

    /// The document numbers that the file needs, each with how many documents have it.
    pub(crate) fn holdings(&self) -> [(u32, u32); 2] {
        let Header { number, documents, vocabulary, vocabulary_documents, .. } = self.header;
        [(number.get(), documents.get()), (vocabulary.get(), vocabulary_documents.get())]
    }

    /// The ids of all its content.
    pub(crate) fn object_ids(self) -> impl Iterator<Item = String> {
        let (number, chunks) = (self.number(), 0..self.chunk_count());
        let original = self.keeps(Kept::Bytes).then(|| objects::original_id(number));
        chunks.map(move |chunk| objects::chunk_id(number, chunk)).chain(original)
    }

    pub(crate) fn chunk_count(&self) -> usize {
        self.places.len()
    }

    pub(crate) fn place(&self, chunk: usize) -> Option<ChunkStart> {
        let [offset, line, symbol] = self.places.get(chunk)?.map(U32::get);
        Some(ChunkStart { offset, line, symbol })
    }
}

//! The documents by which a file is found: one, with a nested one for each chunk.

use fathom_error::Result;
use fathom_opensearch::Bulk;
use fathom_store::rank;
use fathom_syntax::Language;
use fathom_text::{IndexPath, compose, marks};
use serde::Serialize;

use crate::Fault;
use crate::chunk_terms::{EncodedChunk, LONGEST_RUN};
use crate::mapping::{
    CHUNK_BITS, ChunkFlag, IDENTIFIER, LONGEST_TERM, MOST_CHUNKS_PER_DOCUMENT, WORD, symbol_use,
};
use crate::vocabulary::VocabularyBuilder;

/// Only a line of megabytes fills a field so far.
const LONGEST_FIELD: usize = 1 << 20;

#[derive(Serialize)]
struct FileDocument<'a> {
    owner: u32,
    file: u32,
    path: &'a str,
    /// Its folder and language, by which facets are counted.
    group: String,
    stems: Vec<String>,
    language: &'static str,
    chunk_count: usize,
    chunks: Vec<ChunkDocument>,
}

/// Each list has a term a line.
#[derive(Default, Serialize)]
struct ChunkDocument {
    id: u64,
    terms: String,
    pairs: String,
    marks: String,
    #[serde(rename = "quirks")]
    chunk_flags: Vec<&'static str>,
}

/// Takes the chunks of one file, and sends them on in as few documents as will do.
pub(super) struct DocumentBuilder<'a> {
    document: FileDocument<'a>,
    longest: usize,
    length: usize,
    documents: u32,
    chunks: u64,
    chunk_flags: u8,
}

impl<'a> DocumentBuilder<'a> {
    pub(super) fn new(number: u32, path: &'a str, language: Language, longest: usize) -> Self {
        let folder = path.folder();
        let document = FileDocument {
            owner: number,
            file: number,
            path,
            group: format!("{} {folder}", language.name()),
            stems: rank::stems(&compose(path)).map(str::to_ascii_lowercase).collect(),
            language: language.name(),
            chunk_count: 0,
            chunks: Vec::new(),
        };
        DocumentBuilder { document, longest, length: 0, documents: 0, chunks: 0, chunk_flags: 0 }
    }

    pub(super) fn add(
        &mut self,
        encoded: &EncodedChunk<'_>,
        words: &mut VocabularyBuilder,
        bulk: &mut Bulk,
    ) -> Result<()> {
        if self.length > self.longest || self.document.chunks.len() == MOST_CHUNKS_PER_DOCUMENT {
            self.chunk_flags |= ChunkFlag::Split.bit();
            self.send(bulk)?;
        }
        let number = self.document.file;
        let mut chunk = ChunkDocument {
            id: u64::from(number) << CHUNK_BITS | self.chunks,
            ..ChunkDocument::default()
        };
        let mut chunk_flags = if encoded.has_unspaced { ChunkFlag::Unspaced.bit() } else { 0 };

        let written = encoded
            .words
            .iter()
            .map(|(&word, &is_name)| (if is_name { IDENTIFIER } else { WORD }, word));
        for (letter, word) in
            written.chain(encoded.symbols.iter().map(|(name, kind)| (symbol_use(*kind), &**name)))
        {
            let omission = list(&mut chunk.terms, &[letter.encode_utf8(&mut [0; 4]), word]);
            if omission == 0 {
                words.add(word, letter, number);
            }
            chunk_flags |= omission;
        }
        for pair in &encoded.pairs {
            chunk_flags |=
                list(&mut chunk.pairs, &[pair.right, " ", &marks(&pair.marks), " ", pair.left]);
        }
        for run in &encoded.marks {
            chunk_flags |= list(&mut chunk.marks, &[&marks(run)]);
            chunk_flags |= if run.len() < LONGEST_RUN { 0 } else { ChunkFlag::Crowded.bit() };
        }

        let has = |flag: &ChunkFlag| chunk_flags & flag.bit() != 0;
        chunk.chunk_flags = [ChunkFlag::Unspaced, ChunkFlag::LongTerm, ChunkFlag::Crowded]
            .into_iter()
            .filter(has)
            .map(ChunkFlag::name)
            .collect();
        self.chunk_flags |= chunk_flags;
        self.length += chunk.terms.len() + chunk.pairs.len() + chunk.marks.len();
        self.chunks += 1;
        self.document.chunks.push(chunk);
        Ok(())
    }

    /// Gives the number of documents, and the bits of the file's chunk flags.
    pub(super) fn finish(mut self, bulk: &mut Bulk) -> Result<(u32, u8)> {
        self.send(bulk)?;
        Ok((self.documents, self.chunk_flags))
    }

    fn send(&mut self, bulk: &mut Bulk) -> Result<()> {
        self.document.chunk_count = self.document.chunks.len();
        let json =
            serde_json::to_vec(&self.document).map_err(|cause| Fault::Packing(cause.into()))?;
        bulk.add(&format!("{}.terms{}", self.document.file, self.documents), &json)?;
        self.document.chunks.clear();
        (self.length, self.documents) = (0, self.documents + 1);
        Ok(())
    }
}

/// Adds the term of these pieces to a field, or gives the bit of the flag that keeps it out.
fn list(field: &mut String, pieces: &[&str]) -> u8 {
    if pieces.iter().any(|piece| piece.len() > LONGEST_TERM) {
        return ChunkFlag::LongTerm.bit();
    }
    if field.len() > LONGEST_FIELD || pieces.iter().any(|piece| piece.contains('\n')) {
        return ChunkFlag::Crowded.bit();
    }
    field.extend(pieces.iter().copied().chain(["\n"]));
    0
}

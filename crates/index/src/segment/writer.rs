//! Writes a segment. Content goes to the file as it comes; only postings wait in memory.

use std::path::Path;

use fathom_syntax::{Analysis, Language, Span};
use fathom_text::{count_line_ends, next_line_start};
use zerocopy::IntoBytes;

use super::notes::NotesWriter;
use super::{
    BlobKey, BlobRecord, ChunkRecord, Frame, ORIGINAL_IS_ABSENT, ORIGINAL_IS_STORED,
    ORIGINAL_IS_TEXT,
};
use crate::container::{ContainerWriter, Seal};
use crate::error::{AtPath, Result};
use crate::postings::Inverter;

const COMPRESSION_LEVEL: i32 = 1;
/// How many times smaller ordinary source gets, at best.
const USUAL_RATIO: u64 = 4;
/// How many times the usual length a chunk of repetitive text may be.
const LONGEST_STRETCH: usize = 4;

/// A blob to be stored.
#[derive(Clone, Copy)]
pub struct NewBlob<'a> {
    pub key: BlobKey,
    pub language: Language,
    /// Shorter than 2 GiB, and empty for a binary file.
    pub text: &'a str,
    pub analysis: &'a Analysis,
    pub original: Original<&'a [u8]>,
}

/// The bytes of a file as they were on disk.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Original<Bytes> {
    SameAsText,
    Stored(Bytes),
    /// Too large to keep.
    Absent,
}

pub(crate) struct SegmentWriter {
    out: ContainerWriter,
    chunk_length: usize,
    compressor: zstd::bulk::Compressor<'static>,
    inverter: Inverter,
    blobs: Vec<BlobRecord>,
    chunks: Vec<ChunkRecord>,
    encoded_notes: Vec<u8>,
    packed: Vec<u8>,
}

impl SegmentWriter {
    pub(crate) fn create(
        folder: &Path,
        name: String,
        chunk_length: usize,
    ) -> Result<SegmentWriter> {
        Ok(SegmentWriter {
            out: ContainerWriter::create(folder, name)?,
            chunk_length,
            compressor: zstd::bulk::Compressor::new(COMPRESSION_LEVEL).at(folder)?,
            inverter: Inverter::new(),
            blobs: Vec::new(),
            chunks: Vec::new(),
            encoded_notes: Vec::new(),
            packed: Vec::new(),
        })
    }

    /// About how many bytes finishing now would take.
    pub(crate) fn memory(&self) -> usize {
        self.inverter.memory() + size_of_val(&*self.blobs) + size_of_val(&*self.chunks)
    }

    pub(crate) fn add(&mut self, blob: NewBlob<'_>) -> Result<()> {
        let line_count = self.add_text(blob)?;
        let (original, original_frame) = match blob.original {
            Original::SameAsText => (ORIGINAL_IS_TEXT, Frame::default()),
            Original::Stored(bytes) => (ORIGINAL_IS_STORED, self.write_frame(&[bytes])?),
            Original::Absent => (ORIGINAL_IS_ABSENT, Frame::default()),
        };
        self.blobs.push(BlobRecord {
            key: blob.key,
            chunks_end: (self.chunks.len() as u32).into(),
            text_length: (blob.text.len() as u32).into(),
            line_count: line_count.into(),
            original,
            original_frame,
        });
        Ok(())
    }

    /// Adds the chunks of a blob, and gives its number of lines.
    fn add_text(&mut self, NewBlob { text, analysis, language, .. }: NewBlob<'_>) -> Result<u32> {
        let (mut notes, mut encoded_notes) =
            (NotesWriter::default(), std::mem::take(&mut self.encoded_notes));
        let (mut tokens, mut symbols) = (&analysis.tokens[..], &analysis.symbols[..]);
        let (mut start, mut first_line, mut wanted_length) = (0, 0, self.chunk_length);
        while start < text.len() {
            let span = Span::new(start, chunk_end(text, start, wanted_length));
            tokens = &tokens[tokens.partition_point(|token| token.span.end <= span.start)..];
            let own_tokens = &tokens[..tokens.partition_point(|token| token.span.start < span.end)];
            let first_symbol = (analysis.symbols.len() - symbols.len()) as u32;
            let own_symbols;
            (own_symbols, symbols) =
                symbols.split_at(symbols.partition_point(|symbol| symbol.name.start < span.end));

            for symbol in own_symbols {
                self.inverter.add_symbol(symbol.name_in(text), symbol.kind);
            }
            self.inverter.add_chunk(text, span.range(), own_tokens, !language.has_analyser());

            encoded_notes.clear();
            notes.write(text, span, own_tokens, (first_symbol, own_symbols), &mut encoded_notes);
            let frame = self.write_frame(&[span.of(text).as_bytes(), &encoded_notes])?;
            self.chunks.push(ChunkRecord {
                frame,
                text_length: (span.end - span.start).into(),
                start: span.start.into(),
                first_line: first_line.into(),
                first_symbol: first_symbol.into(),
            });
            first_line += count_line_ends(span.of(text)) as u32;
            start = span.end as usize;
            wanted_length = self.length_after(frame);
        }
        self.inverter.end_blob();
        self.encoded_notes = encoded_notes;
        Ok(first_line + u32::from(!text.is_empty() && !text.ends_with(['\n', '\r'])))
    }

    /// Repetitive text unpacks faster and gains more from being packed together, so it gets longer chunks.
    fn length_after(&self, previous: Frame) -> usize {
        let usual_length = USUAL_RATIO * u64::from(previous.packed_length.get()).max(1);
        let scaled = self.chunk_length as u64 * u64::from(previous.length.get()) / usual_length;
        (scaled as usize).clamp(self.chunk_length, LONGEST_STRETCH * self.chunk_length)
    }

    /// Packs each part by itself, so that text and notes get their own entropy codes. Zstandard
    /// unpacks such a row of frames as if it were one.
    fn write_frame(&mut self, parts: &[&[u8]]) -> Result<Frame> {
        let offset = self.out.position();
        for part in parts {
            self.packed.clear();
            self.packed.reserve(zstd::zstd_safe::compress_bound(part.len()));
            self.compressor.compress_to_buffer(part, &mut self.packed).at(self.out.path())?;
            self.out.write(&self.packed)?;
        }
        Ok(Frame {
            offset: offset.into(),
            packed_length: ((self.out.position() - offset) as u32).into(),
            length: (parts.iter().map(|part| part.len()).sum::<usize>() as u32).into(),
        })
    }

    pub(crate) fn finish(mut self) -> Result<Seal> {
        drop((self.encoded_notes, self.packed));
        self.out.end_section(&[])?;
        self.out.end_section(self.blobs.as_bytes())?;
        self.out.end_section(self.chunks.as_bytes())?;
        self.inverter.finish(&mut self.out)?;
        self.out.finish()
    }
}

/// Cuts what is left into equal shares, since a short last chunk would compress badly.
fn chunk_end(text: &str, start: usize, wanted_length: usize) -> usize {
    let left = text.len() - start;
    let shares = ((left + wanted_length / 2) / wanted_length).max(1);
    next_line_start(text, start + left / shares - 1)
}

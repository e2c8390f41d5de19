//! Cuts a blob into chunks and packs each. Rank goes by chunks, so every store cuts with this.

use std::cell::RefCell;
use std::io;

use fathom_syntax::{Span, Symbol, Token};
use fathom_text::{count_line_ends, next_line_start};
use zstd::zstd_safe::DCtx;

use super::ChunkStart;
use super::notes::NotesWriter;
use crate::NewBlob;

/// About how many bytes of ordinary source make a chunk.
pub const CHUNK_LENGTH: usize = 10 << 10;
const COMPRESSION_LEVEL: i32 = 1;
/// How many times smaller ordinary source gets, at best.
const USUAL_RATIO: u64 = 4;
/// How many times the usual length a chunk of repetitive text may be.
const LONGEST_STRETCH: usize = 4;

pub struct Packer {
    chunk_length: usize,
    compressor: zstd::bulk::Compressor<'static>,
    encoded_notes: Vec<u8>,
    packed: Vec<u8>,
}

/// One chunk of a blob that is being stored.
pub struct Piece<'a> {
    pub place: ChunkStart,
    pub span: Span,
    /// The tokens that overlap the chunk.
    pub tokens: &'a [Token],
    /// The symbols whose names start in the chunk.
    pub symbols: &'a [Symbol],
    /// The chunk's text and then its notes, compressed.
    pub packed: &'a [u8],
    pub unpacked_length: usize,
}

impl Packer {
    pub fn new(chunk_length: usize) -> io::Result<Packer> {
        Ok(Packer {
            chunk_length,
            compressor: zstd::bulk::Compressor::new(COMPRESSION_LEVEL)?,
            encoded_notes: Vec::new(),
            packed: Vec::new(),
        })
    }

    /// Hands each chunk to `take`, and gives the number of lines.
    pub fn cut<E>(
        &mut self,
        NewBlob { text, analysis, .. }: NewBlob<'_>,
        failed: impl Fn(io::Error) -> E,
        mut take: impl FnMut(Piece<'_>) -> Result<(), E>,
    ) -> Result<u32, E> {
        let (mut notes, mut encoded_notes) =
            (NotesWriter::default(), std::mem::take(&mut self.encoded_notes));
        let (mut tokens, mut symbols) = (&analysis.tokens[..], &analysis.symbols[..]);
        let (mut start, mut line, mut wanted_length) = (0, 0, self.chunk_length);
        while start < text.len() {
            let span = Span::new(start, chunk_end(text, start, wanted_length));
            tokens = &tokens[tokens.partition_point(|token| token.span.end <= span.start)..];
            let own_tokens = &tokens[..tokens.partition_point(|token| token.span.start < span.end)];
            let symbol = (analysis.symbols.len() - symbols.len()) as u32;
            let own_symbols;
            (own_symbols, symbols) =
                symbols.split_at(symbols.partition_point(|symbol| symbol.name.start < span.end));

            encoded_notes.clear();
            notes.write(text, span, own_tokens, (symbol, own_symbols), &mut encoded_notes);
            let unpacked_length = span.range().len() + encoded_notes.len();
            take(Piece {
                place: ChunkStart { offset: span.start, line, symbol },
                span,
                tokens: own_tokens,
                symbols: own_symbols,
                packed: self.pack(&[span.of(text).as_bytes(), &encoded_notes]).map_err(&failed)?,
                unpacked_length,
            })?;
            line += count_line_ends(span.of(text)) as u32;
            start = span.end as usize;
            wanted_length = self.length_after(self.packed.len(), unpacked_length);
        }
        self.encoded_notes = encoded_notes;
        Ok(line + u32::from(!text.is_empty() && !text.ends_with(['\n', '\r'])))
    }

    /// Packs each part by itself, so that text and notes get their own entropy codes. Zstandard
    /// unpacks such a row of frames as if it were one.
    pub fn pack(&mut self, parts: &[&[u8]]) -> io::Result<&[u8]> {
        self.packed.clear();
        for part in parts {
            self.packed.reserve(zstd::zstd_safe::compress_bound(part.len()));
            let end = self.packed.len() as u64;
            let mut free = io::Cursor::new(&mut self.packed);
            free.set_position(end);
            self.compressor.compress_to_buffer(part, &mut free)?;
        }
        Ok(&self.packed)
    }

    /// Repetitive text unpacks faster and gains more from packing, so it gets longer chunks.
    fn length_after(&self, packed: usize, unpacked: usize) -> usize {
        let usual_length = USUAL_RATIO * (packed as u64).max(1);
        let scaled = self.chunk_length as u64 * unpacked as u64 / usual_length;
        (scaled as usize).clamp(self.chunk_length, LONGEST_STRETCH * self.chunk_length)
    }
}

/// Cuts what is left into equal shares, since a short last chunk would compress badly.
fn chunk_end(text: &str, start: usize, wanted_length: usize) -> usize {
    let left = text.len() - start;
    let shares = ((left + wanted_length / 2) / wanted_length).max(1);
    next_line_start(text, start + left / shares - 1)
}

thread_local! {
    /// Reused, since setting up a context costs about as much as unpacking a chunk.
    static DECOMPRESSOR: RefCell<DCtx<'static>> = RefCell::new(DCtx::create());
}

/// Unpacks only the first of the parts that were [packed](Packer::pack) together.
pub fn decompress_first(packed: &[u8], length: usize) -> Option<Vec<u8>> {
    decompress(packed.get(..zstd::zstd_safe::find_frame_compressed_size(packed).ok()?)?, length)
}

/// `None` unless `packed` unpacks to exactly `length` bytes.
pub fn decompress(packed: &[u8], length: usize) -> Option<Vec<u8>> {
    let mut plain = Vec::with_capacity(length);
    let outcome = DECOMPRESSOR.with_borrow_mut(|context| context.decompress(&mut plain, packed));
    (outcome == Ok(length)).then_some(plain)
}

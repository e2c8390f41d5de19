//! A file read a few whole lines at a time, so that a large one is never held whole.

use std::sync::Arc;

use fathom_store::{Chunk, FileId, Reader};

use super::highlight::{Mark, mark_chunk};
use crate::matching::{ChunkCache, Document};
use crate::{Result, Snapshot, Symbol, outline};

/// How many bytes of the next part a part shows, for what is written over several lines.
const LOOKAHEAD: usize = 512;
/// A part takes about this many times its length: as chunks, as text, and as marks and symbols.
const BYTES_PER_BYTE: usize = 3;

/// How much of a file to read, and in which steps. All are in bytes of its text.
#[derive(Clone, Copy)]
pub struct PartOptions {
    /// A part ends with the first chunk that takes it to this length.
    pub length: usize,
    /// The text ends here, if need be within a line.
    pub text_end: usize,
    /// No symbols are given past this offset.
    pub symbols_end: usize,
    /// Whether there are marks, as far as there are symbols.
    pub has_marks: bool,
}

impl PartOptions {
    /// All the text and symbols, without marks.
    pub const PLAIN: PartOptions = PartOptions {
        length: 128 << 10,
        text_end: usize::MAX,
        symbols_end: usize::MAX,
        has_marks: false,
    };
}

/// Some neighbouring lines of a file.
#[derive(Default)]
pub struct Part {
    /// The number of the first line, from 1.
    pub first_line: u32,
    /// The lines, with their line ends.
    pub text: String,
    /// The start of the text that follows.
    pub lookahead: String,
    /// The marks, whose ranges lie in `text` and whose indexes point into `symbols`.
    pub marks: Vec<Mark>,
    /// The symbols whose names lie in `text`.
    pub symbols: Vec<Symbol>,
}

/// The parts of a file, in order.
pub struct Parts {
    reader: Arc<dyn Reader>,
    cache: Arc<ChunkCache>,
    file: FileId,
    options: PartOptions,
    text_size: usize,
    /// `None` after the last part, and after an error.
    next_chunk: Option<usize>,
    weight: usize,
}

impl Snapshot {
    /// Reads the file at `path` as its parts are asked for.
    pub fn parts(&self, path: &str, options: PartOptions) -> Result<Parts> {
        let file = self.find(path)?;
        let text_size = self.reader.text_size(file)?.bytes as usize;
        let longest_chunk = Document::open(&*self.reader, file)?.longest_chunk(text_size);
        let length = options.length.min(options.text_end).saturating_add(longest_chunk);
        let weight = length.min(text_size) * BYTES_PER_BYTE;
        self.reserve(weight)?;
        let next_chunk = (text_size > 0).then_some(0);
        let (reader, cache) = (Arc::clone(&self.reader), Arc::clone(&self.shared.caches.chunks));
        Ok(Parts { reader, cache, file, options, text_size, next_chunk, weight })
    }
}

impl Parts {
    /// About how much memory the largest part takes.
    pub fn weight(&self) -> usize {
        self.weight
    }

    /// The number of the line in which the text ends.
    pub fn last_line(&self) -> Result<u32> {
        if self.text_size <= self.options.text_end {
            return Ok(self.reader.text_size(self.file)?.lines);
        }
        let document = Document::open(&*self.reader, self.file)?;
        let chunk = document.chunk_at(self.options.text_end as u32)?;
        let end = chunk.span_of(0..length_before(self.options.text_end, chunk)).end;
        Ok(document.line_at(end.saturating_sub(1))?.index + 1)
    }

    /// Has the next part start at or shortly before the line with this number.
    pub fn skip_to(&mut self, line: u32) -> Result<()> {
        let document = Document::open(&*self.reader, self.file)?;
        let chunk = document.chunk_index_of_line(line.saturating_sub(1));
        self.next_chunk = self.next_chunk.map(|_| chunk);
        Ok(())
    }

    /// The part that starts with the chunk `first`, and the chunk that starts the next.
    fn read(&self, first: usize) -> Result<(Part, Option<usize>)> {
        let PartOptions { length, text_end, symbols_end, has_marks } = self.options;
        let document = Document::cached(&*self.reader, self.file, &self.cache)?;
        if has_marks && first == 0 && self.text_size <= length.min(text_end) {
            document.unpack_all()?;
        }
        let start = document.chunk(first)?.place();
        let mut part = Part { first_line: start.line + 1, ..Part::default() };
        let (mut next, mut analysed_end) = (None, 0);
        for index in first..document.chunk_count() {
            let chunk = document.chunk(index)?;
            let text = &chunk.text()[..length_before(text_end, chunk)];
            if part.text.len() >= length.max(1) && !text.is_empty() {
                part.lookahead.push_str(&text[..text.floor_char_boundary(LOOKAHEAD)]);
                next = Some(index);
                break;
            }
            let analysed = chunk.span_of(0..length_before(symbols_end.min(text_end), chunk));
            if analysed.start < analysed.end {
                analysed_end = analysed.end;
                if has_marks {
                    mark_chunk(chunk, analysed, document.language(), &mut part.marks);
                }
            }
            part.text.push_str(text);
            if text.len() < chunk.text().len() {
                break;
            }
        }
        if first > 0 {
            part.marks.iter_mut().for_each(|mark| mark.count_from(start));
        }
        part.symbols = outline::read(&document, first, analysed_end)?;
        Ok((part, next))
    }
}

impl Iterator for Parts {
    type Item = Result<Part>;

    fn next(&mut self) -> Option<Result<Part>> {
        let first = self.next_chunk.take()?;
        Some(self.read(first).map(|(part, next)| {
            self.next_chunk = next;
            part
        }))
    }
}

/// How many bytes of `chunk` lie before the offset `end` of its file, in whole characters.
fn length_before(end: usize, chunk: &Chunk) -> usize {
    chunk.text().floor_char_boundary(end.saturating_sub(chunk.place().offset as usize))
}

//! A few whole lines of a blob, with all that a search needs to know about them.

mod identifiers;
mod notes;
mod packer;
mod text;

use std::ops::Range;
use std::sync::OnceLock;

use fathom_syntax::{Analysis, Class, Kind, Span, Symbol, Token};
use fathom_text::Composition;

pub use identifiers::Identifiers;
use notes::is_stored;
pub use packer::{CHUNK_LENGTH, Packer, Piece, decompress, decompress_first};
pub use text::IndexedText;

/// Where a chunk starts in its blob.
#[derive(Clone, Copy, Debug, Default)]
pub struct ChunkStart {
    pub offset: u32,
    /// Counted from 0.
    pub line: u32,
    pub symbol: u32,
}

/// A function that began in an earlier chunk and reaches into this one.
#[derive(Clone, Debug)]
struct OpenFunction {
    name: Box<str>,
    end: u32,
}

/// Offsets, here and in its tokens and symbols, count from the start of the blob.
#[derive(Clone, Debug, Default)]
pub struct Chunk {
    place: ChunkStart,
    text: String,
    tokens: Vec<Token>,
    symbols: Vec<Symbol>,
    /// The outermost first.
    open_functions: Vec<OpenFunction>,
    composition: OnceLock<Composition>,
}

#[derive(Clone, Copy, Debug)]
pub struct ChunkSymbol<'a> {
    pub name: &'a str,
    pub symbol: &'a Symbol,
}

impl Chunk {
    /// All of a text that is not stored, as one chunk.
    pub fn whole(text: String, analysis: &Analysis) -> Chunk {
        let tokens = analysis.tokens.iter().filter(|token| is_stored(token, &text));
        Chunk {
            tokens: tokens.copied().collect(),
            symbols: analysis.symbols.clone(),
            text,
            ..Chunk::default()
        }
    }

    /// Decodes a chunk from its text, followed by its notes.
    pub fn read(mut bytes: Vec<u8>, text_length: usize, place: ChunkStart) -> Option<Chunk> {
        let mut chunk = Chunk { place, ..Chunk::default() };
        notes::read(bytes.get(text_length..)?, &mut chunk)?;
        bytes.truncate(text_length);
        chunk.text = String::from_utf8(bytes).ok()?;
        Some(chunk)
    }

    pub fn place(&self) -> ChunkStart {
        self.place
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    /// The text in Unicode's composed form, which is what a search compares.
    pub fn composed_text(&self) -> &str {
        self.composition().text(&self.text)
    }

    /// The part of the blob that `range` of the [composed text](Self::composed_text) stands for.
    pub fn span_of_composed(&self, range: Range<usize>) -> Span {
        self.span_of(self.composition().to_written(range))
    }

    /// The range of the [composed text](Self::composed_text) that stands for `span` of the blob.
    pub fn composed_range(&self, span: Span) -> Range<usize> {
        let within = |offset: u32| offset.saturating_sub(self.place.offset) as usize;
        self.composition().to_composed(within(span.start)..within(span.end))
    }

    fn composition(&self) -> &Composition {
        self.composition.get_or_init(|| Composition::of(&self.text))
    }

    /// The chunk's bytes within its blob.
    pub fn span(&self) -> Span {
        self.span_of(0..self.text.len())
    }

    /// Turns a range of the chunk's text into a span of the blob.
    pub fn span_of(&self, range: Range<usize>) -> Span {
        let start = self.place.offset as usize;
        Span::new(start + range.start, start + range.end)
    }

    /// The text of `span`; empty unless it lies within this chunk.
    pub fn slice(&self, span: Span) -> &str {
        let within = |offset: u32| offset.wrapping_sub(self.place.offset) as usize;
        self.text.get(within(span.start)..within(span.end)).unwrap_or_default()
    }

    /// The symbols whose names stand here, in order.
    pub fn symbols(&self) -> impl DoubleEndedIterator<Item = ChunkSymbol<'_>> {
        self.symbols.iter().map(|symbol| self.named(symbol))
    }

    /// The symbols whose names overlap `span`.
    pub fn symbols_at(&self, span: Span) -> impl Iterator<Item = ChunkSymbol<'_>> {
        let before = self.symbols.partition_point(|symbol| symbol.name.start < span.end);
        let overlapping = self.symbols[..before]
            .iter()
            .rev()
            .take_while(move |symbol| symbol.name.end > span.start);
        overlapping.map(|symbol| self.named(symbol))
    }

    /// The symbol with this index among all those of the blob, if it stands here.
    pub fn symbol(&self, index: u32) -> Option<ChunkSymbol<'_>> {
        self.symbols
            .get(index.checked_sub(self.place.symbol)? as usize)
            .map(|symbol| self.named(symbol))
    }

    fn named<'a>(&'a self, symbol: &'a Symbol) -> ChunkSymbol<'a> {
        ChunkSymbol {
            name: symbol.spelling.as_deref().unwrap_or_else(|| self.slice(symbol.name)),
            symbol,
        }
    }

    /// The parts of tokens in this chunk, in order. Keywords and plain numbers are not stored,
    /// since the word itself tells them from identifiers.
    pub fn tokens(&self) -> &[Token] {
        &self.tokens
    }

    /// The class of the stored token at `offset`.
    pub fn class_at(&self, offset: u32) -> Option<Class> {
        let next = self.tokens.partition_point(|token| token.span.end <= offset);
        self.tokens.get(next).filter(|token| token.span.contains(offset)).map(|token| token.class)
    }

    /// The innermost function that holds `offset` after its name.
    pub fn function_at(&self, offset: u32) -> Option<&str> {
        let before = self.symbols.partition_point(|symbol| symbol.name.start < offset);
        let holds = |symbol: &&Symbol| {
            symbol.kind == Kind::Function && (symbol.name.end..symbol.extent.end).contains(&offset)
        };
        match self.symbols[..before].iter().rev().find(holds) {
            Some(function) => Some(self.named(function).name),
            None => self
                .open_functions
                .iter()
                .rev()
                .find(|open| offset < open.end)
                .map(|open| &*open.name),
        }
    }
}

//! A stored file whose chunks are unpacked as they are needed.

use std::borrow::Cow;
use std::cell::{Cell, OnceCell, RefCell, RefMut};
use std::sync::{Arc, OnceLock};

use fathom_store::{BlobKey, Chunk, ChunkStart, Content, FileId, Reader};
use fathom_syntax::{Class, Kind, Language, Span, Symbol};
use fathom_text::LineTable;
use foldhash::HashMap;
use rayon::prelude::*;

use super::chunk_cache::{ChunkCache, Key};
use super::plain_text::PlainText;
use super::structure::Memo;
use crate::Result;

/// A name that an answer repeats for each member or line is cut to this many bytes.
const LONGEST_REPEATED_NAME: usize = 512;

/// How many bytes of text stay unpacked in one pass over a file, besides the latest chunk.
const MOST_KEPT: usize = 1 << 20;

/// The name of a container, as an answer gives it.
pub(crate) fn shortened(name: &str) -> String {
    name[..name.floor_char_boundary(LONGEST_REPEATED_NAME)].to_owned()
}

pub(crate) struct Document<'a> {
    /// `None` for a text that is not stored.
    origin: Option<(&'a dyn Reader, FileId)>,
    content: Box<dyn Content + 'a>,
    language: Language,
    places: Vec<ChunkStart>,
    chunks: Vec<OnceCell<Arc<Unpacked>>>,
    cache: Option<(&'a ChunkCache, BlobKey)>,
    /// The chunk that was unpacked last, and its length.
    latest: Cell<(usize, usize)>,
    /// The total length of the unpacked chunks besides the latest.
    kept: Cell<usize>,
    memos: RefCell<HashMap<usize, Memo>>,
    /// False where the only question is whether anything matches.
    pub(crate) gives_lines: bool,
}

pub(super) struct Unpacked {
    pub(super) chunk: Chunk,
    lines: OnceLock<LineTable>,
}

impl Unpacked {
    /// `entry` says where a cache would have it.
    fn read(
        content: &dyn Content,
        index: usize,
        entry: Option<(&ChunkCache, Key)>,
    ) -> Result<Arc<Unpacked>> {
        if let Some(known) = entry.and_then(|(cache, key)| cache.get(&key)) {
            return Ok(known);
        }
        let unpacked = Arc::new(Unpacked { chunk: content.chunk(index)?, lines: OnceLock::new() });
        if let Some((cache, key)) = entry.filter(|(cache, key)| cache.is_repeated(key)) {
            cache.insert(key, &unpacked);
        }
        Ok(unpacked)
    }

    fn lines(&self) -> &LineTable {
        self.lines.get_or_init(|| LineTable::new(self.chunk.text()))
    }

    fn line(&self, within: usize) -> DocumentLine<'_> {
        let (chunk, range) = (&self.chunk, self.lines().range(self.chunk.text(), within));
        let next = self.lines().start(within + 1).unwrap_or(chunk.text().len());
        DocumentLine {
            index: chunk.place().line + within as u32,
            next_start: chunk.place().offset + next as u32,
            span: chunk.span_of(range),
            chunk,
        }
    }

    fn line_within(&self, offset: u32) -> usize {
        self.lines().line_of(offset.saturating_sub(self.chunk.place().offset) as usize)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct DocumentLine<'a> {
    /// Counted from 0.
    pub(crate) index: u32,
    /// Without the line end.
    pub(crate) span: Span,
    /// Where the line end stops.
    pub(crate) next_start: u32,
    pub(crate) chunk: &'a Chunk,
}

impl DocumentLine<'_> {
    /// The part of `span` that lies on this line.
    pub(crate) fn share_of(&self, span: Span) -> Span {
        let clamp = |offset: u32| offset.clamp(self.span.start, self.span.end);
        Span { start: clamp(span.start), end: clamp(span.end) }
    }
}

impl<'a> Document<'a> {
    pub(crate) fn open(reader: &'a dyn Reader, file: FileId) -> Result<Document<'a>> {
        let content = reader.content(file)?;
        let places = content.places()?;
        Ok(Document { origin: Some((reader, file)), ..Document::new(content, places) })
    }

    /// Any text, as one chunk.
    pub(crate) fn of_text(text: &'a str) -> Document<'a> {
        Document::new(Box::new(PlainText(text)), vec![ChunkStart::default()])
    }

    fn new(content: Box<dyn Content + 'a>, places: Vec<ChunkStart>) -> Document<'a> {
        let chunks = places.iter().map(|_| OnceCell::new()).collect();
        let (language, (latest, kept, memos)) = (content.language(), Default::default());
        Document {
            origin: None,
            language,
            content,
            places,
            chunks,
            cache: None,
            latest,
            kept,
            memos,
            gives_lines: true,
        }
    }

    /// One that shares its chunks with other readers.
    pub(crate) fn cached(
        reader: &'a dyn Reader,
        file: FileId,
        cache: &'a ChunkCache,
    ) -> Result<Document<'a>> {
        Ok(Document { cache: Some((cache, reader.blob(file)?)), ..Document::open(reader, file)? })
    }

    fn cache_entry(&self, index: usize) -> Option<(&'a ChunkCache, Key)> {
        let ((cache, blob), start) =
            (self.cache?, |index| Some(self.places.get::<usize>(index)?.offset));
        Some((cache, (blob, start(index)?, start(index + 1))))
    }

    pub(crate) fn path(&self) -> &str {
        self.origin.map_or("", |(reader, file)| reader.facts(file).path)
    }

    /// What the `pattern:` with this key has learnt of the file, in the chunks before.
    pub(super) fn memo(&self, key: usize) -> RefMut<'_, Memo> {
        RefMut::map(self.memos.borrow_mut(), |memos| memos.entry(key).or_default())
    }

    pub(crate) fn language(&self) -> Language {
        self.language
    }

    pub(crate) fn chunk_count(&self) -> usize {
        self.places.len()
    }

    /// In bytes, given the size of the whole text. A chunk is at least as long as its longest line.
    pub(crate) fn longest_chunk(&self, text_size: usize) -> usize {
        let starts = self.places.iter().map(|place| place.offset as usize);
        let ends = starts.clone().skip(1).chain([text_size]);
        starts.zip(ends).map(|(start, end)| end.saturating_sub(start)).max().unwrap_or(0)
    }

    /// Frees the chunks that are unpacked, if they are many. They are unpacked again when needed.
    pub(crate) fn shrink(&mut self) {
        if self.kept.get() > MOST_KEPT {
            let (latest, _) = self.latest.get();
            let others = self.chunks.iter_mut().enumerate().filter(|(index, _)| *index != latest);
            others.for_each(|(_, chunk)| *chunk = OnceCell::new());
            self.kept.set(0);
        }
    }

    /// All the text, unpacked anew.
    pub(crate) fn text(&self) -> Result<String> {
        self.content.text()
    }

    fn unpacked(&self, index: usize) -> Result<&Unpacked> {
        if let Some(unpacked) = self.chunks.get(index).and_then(OnceCell::get) {
            return Ok(unpacked);
        }
        let unpacked = Unpacked::read(&*self.content, index, self.cache_entry(index))?;
        let (_, length) = self.latest.replace((index, unpacked.chunk.text().len()));
        self.kept.update(|kept| kept + length);
        Ok(self.chunks[index].get_or_init(|| unpacked))
    }

    /// Unpacks every chunk now, in parallel.
    pub(crate) fn unpack_all(&self) -> Result<()> {
        let content = &*self.content;
        let entries = Vec::from_iter((0..self.chunk_count()).map(|index| self.cache_entry(index)));
        let read = |(index, entry)| Unpacked::read(content, index, entry);
        let chunks: Vec<_> =
            entries.into_par_iter().enumerate().map(read).collect::<Result<_>>()?;
        for (cell, unpacked) in self.chunks.iter().zip(chunks) {
            cell.get_or_init(|| unpacked);
        }
        Ok(())
    }

    /// The last chunk whose place does not lie after the one sought.
    fn unpacked_from(&self, is_not_after: impl FnMut(&ChunkStart) -> bool) -> Result<&Unpacked> {
        self.unpacked(self.places.partition_point(is_not_after).saturating_sub(1))
    }

    pub(crate) fn chunk(&self, index: usize) -> Result<&Chunk> {
        Ok(&self.unpacked(index)?.chunk)
    }

    /// Where a chunk starts, and its text. Unless lines are given or the chunk is read often, its
    /// notes stay packed.
    pub(crate) fn chunk_text(&self, index: usize) -> Result<(usize, Cow<'_, str>)> {
        let is_packed = |cell: &OnceCell<_>| cell.get().is_none();
        let is_popular =
            |(cache, key): (&ChunkCache, Key)| cache.get(&key).is_some() || cache.is_repeated(&key);
        if !self.gives_lines
            && self.chunks.get(index).is_some_and(is_packed)
            && !self.cache_entry(index).is_some_and(is_popular)
        {
            return Ok((
                self.places[index].offset as usize,
                self.content.chunk_text(index)?.into(),
            ));
        }
        let chunk = self.chunk(index)?;
        Ok((chunk.place().offset as usize, chunk.text().into()))
    }

    pub(crate) fn chunk_at(&self, offset: u32) -> Result<&Chunk> {
        self.chunk(self.chunk_index_at(offset))
    }

    pub(crate) fn chunk_index_at(&self, offset: u32) -> usize {
        self.places.partition_point(|place| place.offset <= offset).saturating_sub(1)
    }

    /// Lines count from 0.
    pub(crate) fn chunk_index_of_line(&self, line: u32) -> usize {
        self.places.partition_point(|place| place.line <= line).saturating_sub(1)
    }

    /// The chunk that holds `offset`, with its lines.
    pub(crate) fn chunk_with_lines(&self, offset: u32) -> Result<(&Chunk, &LineTable)> {
        let unpacked = self.unpacked(self.chunk_index_at(offset))?;
        Ok((&unpacked.chunk, unpacked.lines()))
    }

    pub(crate) fn chunk_of_symbol(&self, index: u32) -> Result<&Chunk> {
        Ok(&self.unpacked_from(|place| place.symbol <= index)?.chunk)
    }

    /// The line that holds `offset`, or the last.
    pub(crate) fn line_at(&self, offset: u32) -> Result<DocumentLine<'_>> {
        let unpacked = self.unpacked_from(|place| place.offset <= offset)?;
        Ok(unpacked.line(unpacked.line_within(offset)))
    }

    pub(crate) fn line(&self, index: u32) -> Result<Option<DocumentLine<'_>>> {
        let unpacked = self.unpacked(self.chunk_index_of_line(index))?;
        let within = (index - unpacked.chunk.place().line) as usize;
        Ok((within < unpacked.lines().len()).then(|| unpacked.line(within)))
    }

    /// The type that `symbol` is a method or member of.
    pub(crate) fn owner<'b>(&'b self, symbol: &'b Symbol) -> Result<Option<&'b str>> {
        if !matches!(symbol.kind, Kind::Function | Kind::Prototype | Kind::Member) {
            return Ok(None);
        }
        // A qualifier may name a type of another file, so it is taken at its word.
        if let Some(qualifier) = &symbol.qualifier {
            return Ok(qualifier.rsplit("::").next());
        }
        let Some(index) = symbol.parent else { return Ok(None) };
        let is_type =
            |kind| matches!(kind, Kind::Class | Kind::Struct | Kind::Union | Kind::Interface);
        let parent = self.chunk_of_symbol(index)?.symbol(index);
        Ok(parent.filter(|parent| is_type(parent.symbol.kind)).map(|parent| parent.name))
    }

    /// The words of each `using namespace a::b;` and `using a::b;` of C++ before `end`.
    pub(crate) fn names_in_usings(&self, end: u32) -> Result<Vec<&str>> {
        let mut names = Vec::new();
        for index in 0..=self.chunk_index_at(end) {
            let chunk = self.chunk(index)?;
            for (start, keyword) in chunk.text().match_indices("using ") {
                let offset = chunk.place().offset + start as u32;
                let rest = &chunk.text()[start + keyword.len()..];
                let is_in_path = |it: char| it.is_alphanumeric() || matches!(it, '_' | ':' | ' ');
                let after = rest.trim_start_matches(is_in_path);
                let is_code =
                    !matches!(chunk.class_at(offset), Some(Class::Comment | Class::String));
                if offset < end && is_code && after.starts_with(';') {
                    let words = rest[..rest.len() - after.len()].split([':', ' ']);
                    names.extend(words.filter(|word| !matches!(*word, "" | "namespace")));
                }
            }
        }
        Ok(names)
    }

    /// The names of what `symbol` belongs to, the nearest first, and no more than `most` of them.
    pub(crate) fn containers<'b>(
        &'b self,
        mut symbol: &'b Symbol,
        most: usize,
    ) -> Result<Vec<&'b str>> {
        let mut names = Vec::new();
        while names.len() < most {
            names.extend(symbol.qualifier.iter().flat_map(|qualifier| qualifier.rsplit("::")));
            let Some(index) = symbol.parent else { break };
            let Some(parent) = self.chunk_of_symbol(index)?.symbol(index) else { break };
            names.push(parent.name);
            symbol = parent.symbol;
        }
        names.truncate(most);
        Ok(names)
    }
}

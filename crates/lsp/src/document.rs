//! The text of a file, as the editor has it or as it is on disk.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fathom_engine::Buffer;
use fathom_text::{CharClass, LineTable, classify};

use crate::protocol::{Change, Encoding, Position, Uri};

const BYTE_ORDER_MARK: &str = "\u{feff}";

/// The open documents with the editor's names for them, by [`resolved`] location.
pub(crate) type Documents = HashMap<PathBuf, (Uri, Arc<Document>)>;

pub(crate) struct Document {
    pub(crate) buffer: Buffer,
    lines: LineTable,
    /// Whether the editor counts a byte order mark before the text. An index does not.
    has_mark: bool,
}

/// A name under the cursor.
#[derive(Clone, Copy)]
pub(crate) struct Cursor<'a> {
    /// From 0.
    pub(crate) line: u32,
    /// In `text`.
    pub(crate) offset: usize,
    /// That of the line.
    pub(crate) text: &'a str,
}

impl Document {
    pub(crate) fn new(text: String) -> Document {
        match text.strip_prefix(BYTE_ORDER_MARK) {
            Some(rest) => Document { has_mark: true, ..Document::verbatim(rest.to_owned()) },
            None => Document::verbatim(text),
        }
    }

    fn verbatim(text: String) -> Document {
        Document { lines: LineTable::new(&text), buffer: Buffer::new(text), has_mark: false }
    }

    /// How many characters the editor counts before the text of a line.
    pub(crate) fn margin(&self, line: u32, encoding: Encoding) -> u32 {
        if self.has_mark && line == 0 { encoding.length(BYTE_ORDER_MARK) } else { 0 }
    }

    /// `None` for binary content.
    pub(crate) fn decode(bytes: &[u8]) -> Option<Document> {
        fathom_text::decode(bytes).map(|text| Document::new(text.into_owned()))
    }

    pub(crate) fn read(location: &Path) -> Option<Document> {
        // Opening a FIFO would wait for ever.
        location.is_file().then(|| Document::decode(&std::fs::read(location).ok()?))?
    }

    /// Without its end. Empty past the last line.
    pub(crate) fn line(&self, index: u32) -> &str {
        let text = self.buffer.text();
        &text[self.lines.range(text, index as usize)]
    }

    pub(crate) fn lines_equal_to(&self, text: &str) -> impl Iterator<Item = u32> {
        (0..self.lines.len() as u32).filter(move |&line| self.line(line) == text)
    }

    /// The line nearest to `index` that is `text`, which was that line in another version.
    pub(crate) fn line_like(&self, index: u32, text: &str) -> Option<u32> {
        (self.line(index) == text)
            .then_some(index)
            .or_else(|| self.lines_equal_to(text).min_by_key(|it| it.abs_diff(index)))
    }

    /// A position that lies outside stands for the nearest end, as the protocol says.
    pub(crate) fn changed(&self, change: Change, encoding: Encoding) -> Document {
        let text = self.buffer.text();
        if self.has_mark {
            return Document::verbatim([BYTE_ORDER_MARK, text].concat()).changed(change, encoding);
        }
        let Some(range) = change.range else { return Document::new(change.text) };
        let offset = |Position { line, character }| {
            let (start, line) = (self.lines.start(line as usize), self.line(line));
            start.unwrap_or(text.len()) + encoding.offset(line, character).unwrap_or(line.len())
        };
        let start = offset(range.start);
        Document::new(
            [&text[..start], &change.text, &text[offset(range.end).max(start)..]].concat(),
        )
    }

    /// `None` outside the text. Just after a word, the cursor counts as on it.
    pub(crate) fn cursor(&self, position: Position, encoding: Encoding) -> Option<Cursor<'_>> {
        let text = Some(self.line(position.line)).filter(|text| !text.is_empty())?;
        let character = position.character.saturating_sub(self.margin(position.line, encoding));
        let mut offset = encoding.offset(text, character)?;
        if text[..offset].ends_with(is_word) && !text[offset..].starts_with(is_word) {
            offset = text.floor_char_boundary(offset - 1);
        }
        Some(Cursor { line: position.line, offset, text })
    }
}

impl<'a> Cursor<'a> {
    /// Where the word around it starts, and that word.
    pub(crate) fn word(self) -> (usize, &'a str) {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(self.offset));
        let start = before.trim_end_matches(is_word).len();
        let end = self.text.len() - after.trim_start_matches(is_word).len();
        (start, &self.text[start..end])
    }
}

pub(crate) fn is_word(character: char) -> bool {
    classify(character) == CharClass::Word
}

/// The one spelling of a location, which need not exist yet.
pub(crate) fn resolved(location: &Path) -> PathBuf {
    let through = |existing: &Path| {
        let mut resolved = existing.canonicalize().ok()?;
        resolved.extend(location.strip_prefix(existing).ok()?);
        Some(resolved)
    };
    location.ancestors().find_map(through).unwrap_or_else(|| location.to_owned())
}

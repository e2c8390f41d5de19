//! Neighbouring chunks of a file as one text, for what crosses their borders.

use std::ops::Range;

use fathom_syntax::{Class, Span};

use crate::Result;
use crate::matching::Document;

/// Whole lines of a file.
pub(super) struct Window {
    /// The offset of the text in its file.
    start: usize,
    pub(super) text: String,
    /// The comments and strings, in order, by their bytes in `text`.
    pub(super) tokens: Vec<(Class, Range<usize>)>,
}

impl Window {
    /// The chunk with this number, and those that hold so many bytes before and after it.
    pub(super) fn read(
        document: &Document<'_>,
        chunk: usize,
        (before, after): (usize, usize),
    ) -> Result<Window> {
        let own = document.chunk(chunk)?.span();
        let first = document.chunk_index_at(own.start.saturating_sub(before as u32)).min(chunk);
        let last = document.chunk_index_at(own.end.saturating_add(after as u32).saturating_sub(1));
        let start = document.chunk(first)?.span().start as usize;
        let mut window = Window { start, text: String::new(), tokens: Vec::new() };
        for index in first..=last.max(chunk) {
            let (chunk, border) = (document.chunk(index)?, window.text.len());
            window.text.push_str(chunk.text());
            let tokens = chunk.tokens().iter();
            for token in tokens.filter(|it| matches!(it.class, Class::String | Class::Comment)) {
                let within = |offset: u32| (offset as usize).saturating_sub(start);
                let range = within(token.span.start)..within(token.span.end);
                match window.tokens.last_mut() {
                    _ if window.text.get(range.clone()).is_none() => {}
                    Some((class, last))
                        if *class == token.class && last.end == border && range.start == border =>
                    {
                        last.end = range.end;
                    }
                    Some((_, last)) if range.start < last.end => {}
                    _ => window.tokens.push((token.class, range)),
                }
            }
        }
        Ok(window)
    }

    pub(super) fn span_of(&self, range: Range<usize>) -> Span {
        Span::new(self.start + range.start, self.start + range.end)
    }

    /// Whether `range` lies within a comment or a string, after the mark that opens it.
    pub(super) fn is_quoted(&self, range: &Range<usize>) -> bool {
        let next = self.tokens.partition_point(|(_, token)| token.start < range.start);
        self.tokens[..next].last().is_some_and(|(_, token)| range.end <= token.end)
    }
}

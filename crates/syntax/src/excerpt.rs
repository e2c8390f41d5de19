//! Parts of a file that are analysed as one text, and the merging of several such analyses.

use std::ops::Range;

use crate::{Analysis, Kind, Span, Symbol, Token};

/// Stretches of a file, joined in their order, with the way back to where they stand.
#[derive(Default)]
pub(crate) struct Excerpt {
    text: String,
    /// Where each piece starts in `text`, and the part of the file that it stands for.
    pieces: Vec<(u32, Span)>,
}

impl Excerpt {
    pub(crate) fn text(&self) -> &str {
        &self.text
    }

    /// Appends a `range` of the file, which must not start before the end of the last one.
    pub(crate) fn copy(&mut self, file: &str, range: Range<usize>) {
        self.replace(range.clone(), file.get(range).unwrap_or_default());
    }

    /// Appends `text` in place of a `range` of the file, such as the character of an escape.
    pub(crate) fn replace(&mut self, range: Range<usize>, text: &str) {
        if !text.is_empty() {
            self.pieces.push((self.text.len() as u32, Span::new(range.start, range.end)));
            self.text.push_str(text);
        }
    }

    /// Appends text that the file does not have. A name in it defines nothing.
    pub(crate) fn insert(&mut self, text: &str) {
        let end = self.pieces.last().map_or(0, |(_, span)| span.end as usize);
        self.replace(end..end, text);
    }

    /// The part of the file that a span of the excerpt stands for. It may be empty.
    fn place(&self, span: Span) -> Span {
        let piece_at = |offset: u32| {
            let index = self.pieces.partition_point(|piece| piece.0 <= offset).checked_sub(1)?;
            let (start, original) = self.pieces[index];
            let end = self.pieces.get(index + 1).map_or(self.text.len() as u32, |next| next.0);
            let is_copy = end - start == original.end - original.start;
            Some((original, is_copy.then(|| original.start + (offset - start))))
        };
        let start = piece_at(span.start).map_or(0, |(piece, byte)| byte.unwrap_or(piece.start));
        let last = span.end.checked_sub(1).and_then(piece_at);
        let end = last.map_or(0, |(piece, byte)| byte.map_or(piece.end, |byte| byte + 1));
        Span { start, end: end.max(start) }
    }

    /// Turns the excerpt's `analysis` into one of the `file`.
    pub(crate) fn place_analysis(&self, file: &str, mut analysis: Analysis) -> Analysis {
        analysis.tokens.retain_mut(|token| {
            token.span = self.place(token.span);
            token.span.start < token.span.end
        });
        let mut new_indexes = Vec::with_capacity(analysis.symbols.len());
        let mut count = 0;
        analysis.symbols.retain_mut(|symbol| {
            let name = symbol.name.of(&self.text);
            (symbol.name, symbol.extent) = (self.place(symbol.name), self.place(symbol.extent));
            let written = symbol.name.of(file);
            if written != name {
                symbol.spelling.get_or_insert_with(|| name.into());
            }
            symbol.parent = symbol.parent.and_then(|old| *new_indexes.get(old as usize)?);
            let is_kept = !written.is_empty() && !written.contains(['\n', '\r']);
            new_indexes.push(is_kept.then_some(count));
            count += u32::from(is_kept);
            is_kept
        });
        analysis
    }
}

/// Joins analyses of one file. Of tokens that overlap and of symbols at one place, the first stays.
pub(crate) fn merge(parts: Vec<Analysis>) -> Analysis {
    let mut merged = Analysis::default();
    // Until all are sorted, a parent is known by where its name starts.
    let mut symbols: Vec<(Symbol, Option<u32>)> = Vec::new();
    for part in parts {
        let start_of = |index: u32| Some(part.symbols.get(index as usize)?.name.start);
        let parents: Vec<_> = part.symbols.iter().map(|it| it.parent.and_then(start_of)).collect();
        symbols.extend(part.symbols.into_iter().zip(parents));
        merged.tokens.extend(part.tokens);
        merged.failure = merged.failure.or(part.failure);
    }
    sort_tokens(&mut merged.tokens);
    symbols.sort_by_key(|(symbol, _)| symbol.name.start);
    symbols.dedup_by(|(later, _), (earlier, _)| {
        let is_same = later.name.start == earlier.name.start;
        if is_same {
            cover(&mut earlier.extent, later.extent);
        }
        is_same
    });

    let mut function: Option<(u32, Span)> = None;
    for (index, (mut symbol, parent)) in (0..).zip(symbols) {
        let find = |start| merged.symbols.binary_search_by_key(&start, |it| it.name.start).ok();
        symbol.parent = parent.and_then(find).map(|parent| parent as u32);
        // The locals of a grammar's action belong to its rule, which another analyser has found.
        if symbol.parent.is_none() && symbol.kind.is_local() {
            symbol.parent = function.filter(|it| it.1.contains(symbol.name.start)).map(|it| it.0);
        } else if symbol.parent.is_none() && symbol.kind == Kind::Function {
            function = Some((index, symbol.extent));
        }
        merged.symbols.push(symbol);
    }
    for index in (0..merged.symbols.len()).rev() {
        let Symbol { parent, extent, .. } = merged.symbols[index];
        if let Some(parent) = parent {
            cover(&mut merged.symbols[parent as usize].extent, extent);
        }
    }
    merged
}

/// Puts tokens in order. Of two that overlap, the one that starts first stays.
pub(crate) fn sort_tokens(tokens: &mut Vec<Token>) {
    tokens.sort_by_key(|token| token.span.start);
    tokens.dedup_by(|later, earlier| later.span.start < earlier.span.end);
}

fn cover(outer: &mut Span, inner: Span) {
    *outer = Span { start: outer.start.min(inner.start), end: outer.end.max(inner.end) };
}

//! A file's text with what each stretch of it is, from the analysis that was stored with it.

use std::ops::Range;

use fathom_store::{Chunk, ChunkStart};
use fathom_syntax::{Analyser, Class, Language, Span};
use fathom_text::words;

use crate::{File, Part, PartOptions, Result, Snapshot, Symbol};

/// A file, ready to be shown.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Highlighted {
    /// The file.
    pub file: File,
    /// Its text, with its own line ends.
    pub text: String,
    /// Rising and disjoint. One may span lines. A file without an analyser has none.
    pub marks: Vec<Mark>,
    /// Its definitions and declarations.
    pub symbols: Vec<Symbol>,
}

/// A stretch of [`Highlighted::text`].
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Mark {
    /// Its bytes.
    pub range: Range<usize>,
    /// What it is.
    pub kind: MarkKind,
}

/// What a [`Mark`] is.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum MarkKind {
    /// A comment.
    Comment,
    /// A string or character literal.
    String,
    /// The file that an include or import names, with its quotes or brackets.
    Include,
    /// A reserved word.
    Keyword,
    /// A word that is a keyword only where it stands, such as `#define`.
    Directive,
    /// A number.
    Number,
    /// A use of a name.
    Identifier,
    /// The name of the symbol with this index in [`Highlighted::symbols`].
    Definition(usize),
}

impl Mark {
    /// Rebases the mark's bytes and symbol index from the start of its file to `start`.
    pub(super) fn count_from(&mut self, start: ChunkStart) {
        let offset = start.offset as usize;
        self.range = self.range.start - offset..self.range.end - offset;
        if let MarkKind::Definition(index) = &mut self.kind {
            *index -= start.symbol as usize;
        }
    }
}

impl Snapshot {
    /// The text of a file with its marks and symbols.
    pub fn highlight(&self, path: &str) -> Result<Highlighted> {
        let options = PartOptions { length: usize::MAX, has_marks: true, ..PartOptions::PLAIN };
        let whole = self.parts(path, options)?.next().transpose()?;
        let Part { text, marks, symbols, .. } = whole.unwrap_or_default();
        Ok(Highlighted { file: self.file(path)?, text, marks, symbols })
    }
}

/// The marks of a piece of code that is in no index, without its definitions. `language` is a name,
/// an alias or an extension; an unknown one gives no marks.
pub fn colours(language: &str, code: &str) -> Vec<Mark> {
    let by_extension = || Language::detect(&format!("code.{language}"), "");
    let language = Language::from_name(language).unwrap_or_else(by_extension);
    let (mut marks, mut done) = (Vec::new(), 0);
    for token in &Analyser::default().analyse(language, code).tokens {
        let before = Span { start: done, end: token.span.start };
        mark_words(before.of(code), done, language, &mut marks);
        marks.push(Mark { range: token.span.range(), kind: kind_of(token.class) });
        done = token.span.end;
    }
    mark_words(Span::new(done as usize, code.len()).of(code), done, language, &mut marks);
    marks
}

/// Marks `part`, which starts where the chunk does.
pub(super) fn mark_chunk(chunk: &Chunk, part: Span, language: Language, marks: &mut Vec<Mark>) {
    let Span { start: mut done, end } = part;
    let symbols = chunk.symbols().take_while(|found| found.symbol.name.start < end);
    let names = (chunk.place().symbol as usize..).zip(symbols);
    let mut known: Vec<(Span, MarkKind)> =
        names.map(|(index, found)| (found.symbol.name, MarkKind::Definition(index))).collect();
    let tokens = chunk.tokens().iter().take_while(|token| token.span.start < end);
    known.extend(tokens.map(|token| (token.span, kind_of(token.class))));
    known.sort_by_key(|(span, _)| span.start);

    for (span, kind) in known {
        // A name may lie inside a token, or be defined twice over; whichever starts first wins.
        let start = span.start.max(done);
        if start < span.end.min(end)
            && (start == span.start || !matches!(kind, MarkKind::Definition(_)))
        {
            mark_words(chunk.slice(Span { start: done, end: start }), done, language, marks);
            done = span.end.min(end);
            marks.push(Mark { range: Span { start, end: done }.range(), kind });
        }
    }
    mark_words(chunk.slice(Span { start: done, end }), done, language, marks);
}

/// Marks the words of `text`, which starts at the offset `start`.
fn mark_words(text: &str, start: u32, language: Language, marks: &mut Vec<Mark>) {
    if !language.has_analyser() {
        return;
    }
    let base = start as usize;
    marks.extend(words(text).map(|word| {
        let kind = match &text[word.clone()] {
            number if number.as_bytes()[0].is_ascii_digit() => MarkKind::Number,
            keyword if language.is_reserved(keyword) => MarkKind::Keyword,
            _ => MarkKind::Identifier,
        };
        Mark { range: base + word.start..base + word.end, kind }
    }));
}

fn kind_of(class: Class) -> MarkKind {
    match class {
        Class::Comment => MarkKind::Comment,
        Class::String => MarkKind::String,
        Class::Include => MarkKind::Include,
        Class::Directive => MarkKind::Directive,
        Class::Number => MarkKind::Number,
        Class::Keyword => MarkKind::Keyword,
    }
}

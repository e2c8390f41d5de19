//! The tokens of code, read in either direction from any place of a stored file.
//!
//! The stored analysis says where comments, strings and numbers lie. What is left is cut into
//! words, operators and single marks by rules that look only at the neighbouring bytes, so that
//! nothing is read but what lies around a match.

use std::borrow::Cow;
use std::ops::Range;

use fathom_syntax::{Class, Span};

use super::names::{Names, is_in_word};
use crate::Result;
use crate::matching::Document;

/// The marks that are one token together, the longest first. `**` is not among them, since it is
/// two tokens in `char **p`.
const OPERATORS: [&str; 27] = [
    "<<=", ">>=", "===", "!==", "...", "==", "!=", "<=", ">=", "&&", "||", "->", "=>", "::", ":=",
    "++", "--", "+=", "-=", "*=", "/=", "%=", "&=", "|=", "^=", "<<", ">>",
];
const OPERATOR_MARKS: &[u8] = b"<>=!.&|-+:*/%^";
/// A longer row of marks is a drawing, and each of its marks is a token.
const LONGEST_OPERATOR_ROW: usize = 16;

/// A place in the composed text of a chunk.
#[derive(Clone, Copy, Debug, Default, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub(super) struct Position {
    chunk: u32,
    offset: u32,
}

impl Position {
    pub(super) fn new(chunk: usize, offset: usize) -> Position {
        Position { chunk: chunk as u32, offset: offset as u32 }
    }
}

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub(super) enum Direction {
    Forward,
    Backward,
}

#[derive(Clone, Copy)]
pub(super) struct CodeToken {
    pub(super) start: Position,
    pub(super) end: Position,
    /// The first byte of an operator or a mark; `None` for a word, a string or a number.
    pub(super) mark: Option<u8>,
}

impl CodeToken {
    /// Where reading goes on after it.
    pub(super) fn beyond(self, direction: Direction) -> Position {
        if direction == Direction::Forward { self.end } else { self.start }
    }
}

/// One stored token of a chunk, or all that lies between two.
#[derive(Clone, Default)]
struct Stretch {
    chunk: u32,
    range: Range<usize>,
    class: Option<Class>,
}

pub(super) struct TokenReader<'a> {
    document: &'a Document<'a>,
    pub(super) names: Names,
    /// The chunk that was read last, and its composed text.
    latest_text: Option<(u32, &'a str)>,
    latest_stretch: Stretch,
    /// No token is given that reaches outside these.
    pub(super) bounds: Option<Range<Position>>,
    /// The end of the last chunk that was read, in the file.
    pub(super) furthest: u32,
}

impl<'a> TokenReader<'a> {
    pub(super) fn new(document: &'a Document<'a>) -> TokenReader<'a> {
        let (names, latest_stretch) = (Names::of(document.language()), Stretch::default());
        TokenReader {
            document,
            names,
            latest_text: None,
            latest_stretch,
            bounds: None,
            furthest: 0,
        }
    }

    /// The first token from `at` on, or the last before it.
    pub(super) fn next(&mut self, mut at: Position, way: Direction) -> Result<Option<CodeToken>> {
        while self.is_in_bounds(at) {
            let text = self.chunk_text(at.chunk)?;
            let (before, after) = text.split_at_checked(at.offset as usize).unwrap_or((text, ""));
            let found = match way {
                Direction::Forward => {
                    after.find(|c: char| !c.is_whitespace()).map(|it| before.len() + it)
                }
                Direction::Backward => before.rfind(|c: char| !c.is_whitespace()),
            };
            let Some(offset) = found else {
                let Some(next) = self.across_border(at.chunk, way)? else { break };
                at = next;
                continue;
            };
            let (token, counts) = self.read(at.chunk, offset, usize::MAX)?;
            if counts {
                return Ok(self.within_bounds(token));
            }
            at = token.beyond(way);
        }
        Ok(None)
    }

    /// The token that holds the character at `at`, unless it has over `longest` bytes in a chunk.
    pub(super) fn around(&mut self, at: Position, longest: usize) -> Result<Option<CodeToken>> {
        let (token, counts) = self.read(at.chunk, at.offset as usize, longest)?;
        Ok(self.within_bounds(token).filter(|_| counts))
    }

    /// The text between two places, of which the first is not the later.
    pub(super) fn text(&mut self, start: Position, end: Position) -> Result<Cow<'a, str>> {
        let mut text = Cow::Borrowed("");
        for chunk in start.chunk..=end.chunk {
            let all = self.chunk_text(chunk)?;
            let from = if chunk == start.chunk { start.offset as usize } else { 0 };
            let to = if chunk == end.chunk { end.offset as usize } else { all.len() };
            text += all.get(from..to).unwrap_or_default();
        }
        Ok(text)
    }

    pub(super) fn is_within_word(&mut self, at: Position) -> Result<bool> {
        Ok(self.names.is_within(self.chunk_text(at.chunk)?, at.offset as usize))
    }

    /// Where a place lies in the file as it is written.
    pub(super) fn offset(&self, at: Position) -> Result<u32> {
        let (chunk, offset) = (self.document.chunk(at.chunk as usize)?, at.offset as usize);
        Ok(chunk.span_of_composed(offset..offset).start)
    }

    /// The line that holds `at`.
    pub(super) fn line(&self, at: Position) -> Result<Range<Position>> {
        let line = self.document.line_at(self.offset(at)?)?;
        let Range { start, end } = line.chunk.composed_range(line.span);
        Ok(Position::new(at.chunk as usize, start)..Position::new(at.chunk as usize, end))
    }

    fn is_in_bounds(&self, at: Position) -> bool {
        self.bounds.as_ref().is_none_or(|bounds| bounds.start <= at && at <= bounds.end)
    }

    fn within_bounds(&self, token: CodeToken) -> Option<CodeToken> {
        (self.is_in_bounds(token.start) && self.is_in_bounds(token.end)).then_some(token)
    }

    fn chunk_text(&mut self, index: u32) -> Result<&'a str> {
        if let Some((_, text)) = self.latest_text.filter(|&(latest, _)| latest == index) {
            return Ok(text);
        }
        let chunk = self.document.chunk(index as usize)?;
        self.furthest = self.furthest.max(chunk.span().end);
        Ok(self.latest_text.insert((index, chunk.composed_text())).1)
    }

    /// The nearer end of the chunk that is next to `chunk`.
    fn across_border(&mut self, chunk: u32, way: Direction) -> Result<Option<Position>> {
        Ok(match way {
            Direction::Forward => (chunk as usize + 1 < self.document.chunk_count())
                .then_some(Position { chunk: chunk + 1, offset: 0 }),
            Direction::Backward => match chunk.checked_sub(1) {
                Some(chunk) => Some(Position::new(chunk as usize, self.chunk_text(chunk)?.len())),
                None => None,
            },
        })
    }

    /// What holds the character at `offset`, and whether that is a token: not a comment, and not
    /// the backslash that continues a line.
    fn read(&mut self, chunk: u32, offset: usize, longest: usize) -> Result<(CodeToken, bool)> {
        let (text, Stretch { range, class, .. }) =
            (self.chunk_text(chunk)?, self.stretch(chunk, offset)?);
        let token = |range: Range<usize>, mark| {
            let [start, end] = [range.start, range.end].map(|it| Position::new(chunk as usize, it));
            CodeToken { start, end, mark }
        };
        Ok(match class {
            Some(Class::Comment) => (token(range, None), false),
            Some(Class::String) if range.len() <= longest => {
                let CodeToken { start, end, .. } = token(range, None);
                let start = self.end_of_string(start, Direction::Backward)?;
                let end = self.end_of_string(end, Direction::Forward)?;
                (CodeToken { start, end, mark: None }, true)
            }
            Some(Class::String | Class::Include | Class::Number) => {
                (token(range.clone(), None), range.len() <= longest)
            }
            _ => {
                let own = token_around(&text[range.clone()], offset - range.start, self.names);
                let own = range.start + own.start..range.start + own.end;
                let first = text.as_bytes()[own.start];
                let continues_line = first == b'\\' && text[own.end..].starts_with(['\n', '\r']);
                (
                    token(
                        own,
                        Some(first).filter(|it| it.is_ascii_punctuation() && !b"_$".contains(it)),
                    ),
                    !continues_line,
                )
            }
        })
    }

    /// Follows a string from its `edge` in one chunk through those that it goes on in.
    fn end_of_string(&mut self, mut edge: Position, way: Direction) -> Result<Position> {
        loop {
            let is_forward = way == Direction::Forward;
            let border = if is_forward { self.chunk_text(edge.chunk)?.len() } else { 0 };
            let is_at_border = edge.offset as usize == border;
            let next = if is_at_border { self.across_border(edge.chunk, way)? } else { None };
            let Some(Position { chunk, offset }) = next else { return Ok(edge) };
            let Stretch { range, class, .. } =
                self.stretch(chunk, offset.saturating_sub(1) as usize)?;
            if class != Some(Class::String) {
                return Ok(edge);
            }
            edge = Position::new(chunk as usize, if is_forward { range.end } else { range.start });
        }
    }

    /// The stretch that holds the character at `offset`. Its ends lie between characters.
    fn stretch(&mut self, index: u32, offset: usize) -> Result<Stretch> {
        if self.latest_stretch.chunk != index || !self.latest_stretch.range.contains(&offset) {
            let chunk = self.document.chunk(index as usize)?;
            let (text, tokens) = (chunk.composed_text(), chunk.tokens());
            let written = chunk.span_of_composed(offset..offset).start;
            let next = tokens.partition_point(|token| token.span.end <= written);
            let own = tokens.get(next).filter(|token| token.span.contains(written));
            let between = || Span {
                start: tokens[..next].last().map_or(chunk.span().start, |token| token.span.end),
                end: tokens.get(next).map_or(chunk.span().end, |token| token.span.start),
            };
            let Range { start, end } = chunk.composed_range(own.map_or_else(between, |it| it.span));
            let range = text.floor_char_boundary(start.min(offset))
                ..text.ceil_char_boundary(end.max(offset + 1));
            self.latest_stretch = Stretch { chunk: index, range, class: own.map(|it| it.class) };
        }
        Ok(self.latest_stretch.clone())
    }
}

/// The name, operator or mark that holds the character at `offset` of `code`.
pub(super) fn token_around(code: &str, offset: usize, names: Names) -> Range<usize> {
    if let Some(name) = names.around(code, offset) {
        return name;
    }
    let (before, after) = code.split_at(offset);
    let alone = offset..code.ceil_char_boundary(offset + 1);
    let length = |bytes: &mut dyn Iterator<Item = u8>| {
        bytes.take(LONGEST_OPERATOR_ROW + 1).take_while(|it| OPERATOR_MARKS.contains(it)).count()
    };
    let ahead = length(&mut after.bytes());
    let behind = if ahead == 0 { 0 } else { length(&mut before.bytes().rev()) };
    if !(2..=LONGEST_OPERATOR_ROW).contains(&(behind + ahead)) {
        return alone;
    }
    let mut start = offset - behind;
    loop {
        let (before, rest) = code.split_at(start);
        // Unless it looks like a shift, `>>` closes two lists of type arguments.
        let is_shift =
            || before.ends_with(char::is_whitespace) || rest[2..].starts_with(is_in_word);
        let stands =
            |operator: &&str| rest.starts_with(operator) && (*operator != ">>" || is_shift());
        let end = start + OPERATORS.into_iter().find(stands).map_or(1, str::len);
        if offset < end {
            return start..end;
        }
        start = end;
    }
}

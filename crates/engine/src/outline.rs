//! The symbols of one file.

use fathom_syntax::{Class, Kind, Span, Token};

use crate::Result;
use crate::matching::{Document, shortened};

pub(crate) const LONGEST_SIGNATURE: usize = 1000;

/// A definition or a declaration.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Symbol {
    /// Its name, unqualified.
    pub name: String,
    /// Its kind, as `kind:` takes it.
    pub kind: &'static str,
    /// The line of its name, from 1.
    pub line: u32,
    /// The column of its name, in bytes from 1.
    pub column: u32,
    /// The first line of the whole definition.
    pub start_line: u32,
    /// The last line of the whole definition.
    pub end_line: u32,
    /// The name of the nearest type, namespace or function that it belongs to.
    pub container: Option<String>,
}

impl Symbol {
    /// Whether it is a local variable or a parameter.
    pub fn is_local(&self) -> bool {
        matches!(self.kind, "local" | "parameter")
    }
}

/// The symbols whose names start from the chunk `first` on, and before the offset `end`. A huge
/// name that reaches beyond `end` is cut.
pub(crate) fn read(document: &Document<'_>, first: usize, end: u32) -> Result<Vec<Symbol>> {
    let mut symbols = Vec::new();
    for index in first..document.chunk_count().min(document.chunk_index_at(end) + 1) {
        for found in document.chunk(index)?.symbols().take_while(|it| it.symbol.name.start < end) {
            let start = found.symbol.name.start;
            let line = document.line_at(start)?;
            symbols.push(Symbol {
                name: if found.symbol.name.end > end {
                    shortened(found.name)
                } else {
                    found.name.to_owned()
                },
                kind: found.symbol.kind.name(),
                line: line.index + 1,
                column: start.saturating_sub(line.span.start) + 1,
                start_line: document.line_at(found.symbol.extent.start)?.index + 1,
                end_line: document
                    .line_at(found.symbol.extent.end.saturating_sub(1).max(start))?
                    .index
                    + 1,
                container: document.containers(found.symbol, 1)?.first().copied().map(shortened),
            });
        }
    }
    Ok(symbols)
}

/// Where the body begins, or else the definition ends.
pub(crate) fn head_end(text: &str, tokens: &[Token], kind: Kind, name_end: u32, end: u32) -> u32 {
    let is_value = matches!(
        kind,
        Kind::Variable | Kind::Constant | Kind::Local | Kind::Parameter | Kind::Member
    );
    if is_value || matches!(kind, Kind::Macro | Kind::Typedef | Kind::Enumerator) {
        return end;
    }
    let has_braces = text[..end as usize].trim_end_matches([';', ',']).ends_with('}');
    let ends_with_line = !has_braces && !kind.is_declaration();
    let goes_on = |at: u32| text[..at as usize].trim_end().ends_with(',');
    let rest = Span { start: name_end, end }.of(text);
    let is_in_token = |at: u32| {
        let next = tokens.get(tokens.partition_point(|token| token.span.end <= at));
        next.is_some_and(|token| token.span.contains(at))
    };
    let mut depth = 0usize;
    for (at, byte) in (name_end..).zip(rest.bytes()).take(LONGEST_SIGNATURE) {
        match byte {
            _ if is_in_token(at) => {}
            b'{' if depth == 0 && has_braces => return at,
            b'\n' | b'\r' if depth == 0 && ends_with_line && !goes_on(at) => return at,
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    end
}

pub(crate) fn without_comments(text: &str, tokens: &[Token], span: Span) -> String {
    let tokens = &tokens[tokens.partition_point(|it| it.span.start < span.start)..];
    let within = tokens.iter().take_while(|token| token.span.start < span.end);
    let (mut kept, mut start) = (String::new(), span.start);
    for comment in within.filter(|token| token.class == Class::Comment) {
        kept.push_str(Span { start, end: comment.span.start }.of(text));
        start = comment.span.end;
    }
    kept + Span { start, end: span.end }.of(text)
}

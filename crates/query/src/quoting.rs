//! Quote marks and backslashes.

use crate::{Error, Piece};

/// The characters of `text` that no backslash protects, with their offsets.
pub(crate) fn unescaped(text: &str) -> impl Iterator<Item = (usize, char)> {
    let mut escaped = false;
    text.char_indices().filter(move |&(_, c)| {
        let free = !escaped && c != '\\';
        escaped = !escaped && c == '\\';
        free
    })
}

/// What stands between the quote mark at `open` and its partner, and the offset after the partner.
pub(crate) fn quoted(text: &str, open: usize) -> Result<(&str, usize), Error> {
    let rest = &text[open + 1..];
    match unescaped(rest).find(|&(_, c)| c == '"') {
        Some((length, _)) => Ok((&rest[..length], open + length + 2)),
        None => Err(unclosed_quote(open)),
    }
}

pub(crate) fn unclosed_quote(open: usize) -> Error {
    Error::new("this quote is never closed", open..open + 1)
        .with_hint(r#"end the phrase with ", or write \" to find a quote mark"#)
}

/// Whether a backslash before `c` is an escape.
///
/// Before a letter it is not, so that `"done\n"` finds what it looks like.
pub(crate) fn is_escapable(c: char) -> bool {
    c.is_ascii_punctuation() || c.is_whitespace()
}

/// Drops each backslash that escapes a character for which `resolves` holds.
pub(crate) fn unescape(text: &str, resolves: impl Fn(char) -> bool) -> String {
    let mut resolved = String::with_capacity(text.len());
    let mut chars = text.chars();
    while let Some(c) = chars.next() {
        let escaped = if c == '\\' { chars.next() } else { None };
        if !escaped.is_some_and(&resolves) {
            resolved.push(c);
        }
        resolved.extend(escaped);
    }
    resolved
}

/// Puts a backslash before each character for which `needs_escape` holds.
pub(crate) fn escape(text: &str, needs_escape: impl Fn(char) -> bool) -> String {
    text.chars().flat_map(|c| needs_escape(c).then_some('\\').into_iter().chain([c])).collect()
}

/// Cuts an unquoted term at its wildcards. Those between quote marks, as in `f("*")`, are text.
pub(crate) fn pieces(term: &str) -> Vec<Piece> {
    let literal =
        |text: &str| (!text.is_empty()).then(|| Piece::Literal(unescape(text, is_escapable)));
    let (mut pieces, mut start, mut in_quotes) = (Vec::new(), 0, false);
    for (at, c) in unescaped(term) {
        match c {
            '"' => in_quotes = !in_quotes,
            '*' | '?' if !in_quotes => {
                pieces.extend(literal(&term[start..at]));
                pieces.push(if c == '*' { Piece::AnyRun } else { Piece::AnyOne });
                start = at + 1;
            }
            _ => {}
        }
    }
    pieces.extend(literal(&term[start..]));
    pieces
}

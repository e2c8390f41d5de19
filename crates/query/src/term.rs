//! Parses the value of one term, and finds where it ends.

use std::ops::Range;

use crate::quoting::{
    self, Quoted, is_escapable, quoted, unescape, unescaped, with_straight_quotes,
};
use crate::suffix::Suffixes;
use crate::{Error, Field, Piece, Value, pattern, regex};

pub(crate) struct ParsedValue {
    pub(crate) value: Value,
    pub(crate) boost: f32,
    /// The offset just after the term.
    pub(crate) end: usize,
}

/// Reads the value at `start`, where [`at_term_end`] must not hold.
pub(crate) fn read(field: Field, text: &str, start: usize) -> Result<ParsedValue, Error> {
    match (field, quoted_value(text, start)?) {
        (Field::Text, Some(Quoted { content, end })) => {
            let content = unescape(&text[content], |c| matches!(c, '"' | '\\'));
            delimited(Value::Quoted { text: content, slop: 0 }, text, end)
        }
        (Field::Text, None) => Ok(exact_text(text, start)),
        (Field::Pattern, Some(Quoted { content, end })) => {
            delimited(Value::Pattern(pattern::read(text, content, true)?), text, end)
        }
        (Field::Pattern, None) => {
            let end = start + exact_text_length(&text[start..]);
            let value = Value::Pattern(pattern::read(text, start..end, false)?);
            Ok(ParsedValue { value, boost: 1.0, end })
        }
        (Field::Re | Field::File, Some(Quoted { content, end })) => {
            delimited(regex_or_glob(field, text, content)?, text, end)
        }
        (Field::Re | Field::File, None) => regex(field, text, start),
        (_, Some(quoted)) => phrase(text, quoted),
        (_, None) => word_regex(text, start)
            .or_else(|| range(text, start))
            .unwrap_or_else(|| unquoted(field, text, start)),
    }
}

/// Whether a term may end just before the offset `at`.
pub(crate) fn at_term_end(text: &str, at: usize) -> bool {
    text[at..].chars().next().is_none_or(|c| c.is_whitespace() || c == ')')
}

/// Whether the `(` that `rest` starts with is part of a value rather than the start of a group.
///
/// In `file:(a|b)\.c` and `text:(void)` it is, because it closes before the first space.
pub(crate) fn owns_parenthesis(field: Field, rest: &str) -> bool {
    match field {
        Field::Re | Field::File => !regex::leaves_group_open(regex::bare(rest)),
        Field::Text | Field::Pattern => {
            let value = &rest[..exact_text_length(rest)];
            value.matches('(').count() == value.matches(')').count()
        }
        _ => false,
    }
}

fn unquoted(field: Field, text: &str, start: usize) -> Result<ParsedValue, Error> {
    let rest = &text[start..];
    let length =
        extent(with_straight_quotes(rest)).map_err(|open| quoting::unclosed_quote(start + open))?;
    let end = start + length.unwrap_or(rest.len());
    // In a range of revisions, `~2` and `^2` name ancestors.
    let (stem, suffixes) = match &text[start..end] {
        range if field == Field::Rev && range.contains("..") => (range, Suffixes::after(text, end)),
        _ => Suffixes::split(text, start..end),
    };
    let (value, boost) = match <[Piece; 1]>::try_from(quoting::pieces(stem)) {
        Ok([Piece::Literal(word)]) => match suffixes.edits()? {
            Some(edits) => (Value::Fuzzy { word, edits }, suffixes.boost()?),
            None => (Value::Plain(word), suffixes.boost()?),
        },
        Ok(wildcard) => (Value::Wildcard(wildcard.into()), suffixes.boost_only()?),
        Err(pieces) => (Value::Wildcard(pieces), suffixes.boost_only()?),
    };
    Ok(ParsedValue { value, boost, end })
}

/// Finds the white space or unopened `)` that ends an unquoted term, passing over what stands
/// between quote marks. Fails with the offset of a quote mark that is never closed.
fn extent(chars: impl Iterator<Item = (usize, char)>) -> Result<Option<usize>, usize> {
    let (mut depth, mut open_quote) = (0_usize, None);
    for (at, c) in chars {
        match c {
            '"' => open_quote = open_quote.xor(Some(at)),
            _ if open_quote.is_some() => {}
            '(' => depth += 1,
            ')' if depth > 0 => depth -= 1,
            _ if c == ')' || c.is_whitespace() => return Ok(Some(at)),
            _ => {}
        }
    }
    open_quote.map_or(Ok(None), Err)
}

fn phrase(text: &str, Quoted { content, end }: Quoted) -> Result<ParsedValue, Error> {
    let suffixes = closing_suffixes(text, end)?;
    let value =
        Value::Quoted { text: unescape(&text[content], is_escapable), slop: suffixes.slop()? };
    Ok(ParsedValue { value, boost: suffixes.boost()?, end: suffixes.end })
}

fn exact_text(text: &str, start: usize) -> ParsedValue {
    let rest = &text[start..];
    let length = exact_text_length(rest);
    let value = Value::Quoted { text: rest[..length].to_owned(), slop: 0 };
    ParsedValue { value, boost: 1.0, end: start + length }
}

/// An unquoted `text:` has no escapes, so a quote mark with no partner is just a character.
fn exact_text_length(rest: &str) -> usize {
    let without_quotes = rest.char_indices().filter(|&(_, c)| c != '"');
    let length = extent(rest.char_indices()).or_else(|_| extent(without_quotes));
    length.ok().flatten().unwrap_or(rest.len())
}

/// A value of `re:` or `file:`: between slashes or bare.
fn regex(field: Field, text: &str, start: usize) -> Result<ParsedValue, Error> {
    let rest = &text[start..];
    if let Some(source) = slashed_term(text, start) {
        return slashed_regex(text, source);
    }
    // A path regex may well start with a slash, as in `file:/test/.*\.c`.
    if field == Field::Re && rest.starts_with('/') {
        return Err(Error::new("expected a regex between two slashes", start..start + 1)
            .with_hint(
                r"end the term with /; write \/ for a slash inside, and flags as in /(?i)abc/",
            ));
    }
    let end = start + regex::bare(rest).len();
    Ok(ParsedValue { value: regex_or_glob(field, text, start..end)?, boost: 1.0, end })
}

/// The regex at `span`. A value of `file:` that starts as only a glob can is told so.
fn regex_or_glob(field: Field, text: &str, span: Range<usize>) -> Result<Value, Error> {
    let source = &text[span.clone()];
    regex::checked(text, span).map_err(|error| match field {
        Field::File if source.starts_with(['*', '?']) => {
            error.with_hint(format!("file: takes a regex; for a glob, write path:{source}"))
        }
        _ => error,
    })
}

/// A `/regex/` on one word, which can hold no white space.
fn word_regex(text: &str, start: usize) -> Option<Result<ParsedValue, Error>> {
    let source = slashed_term(text, start)?;
    let spaced = unescaped(&text[source.clone()]).any(|(_, c)| c.is_whitespace());
    (!spaced).then(|| slashed_regex(text, source))
}

/// The source of the regex, if the whole term apart from its suffixes is `/source/`.
fn slashed_term(text: &str, start: usize) -> Option<Range<usize>> {
    regex::between_slashes(text, start).filter(|source| {
        !source.is_empty() && at_term_end(text, Suffixes::after(text, source.end + 1).end)
    })
}

fn slashed_regex(text: &str, source: Range<usize>) -> Result<ParsedValue, Error> {
    let end = source.end + 1;
    delimited(regex::checked(text, source)?, text, end)
}

/// Parses `[a TO b]`, where a brace in place of a bracket makes that bound exclusive.
fn range(text: &str, start: usize) -> Option<Result<ParsedValue, Error>> {
    let opening = &text[start..];
    let (low, rest) = bound(opening.strip_prefix(['[', '{'])?.trim_start())?;
    let rest = rest.strip_prefix(char::is_whitespace)?.trim_start().strip_prefix("TO")?;
    let (high, rest) = bound(rest.strip_prefix(char::is_whitespace)?.trim_start())?;
    let closing = rest.trim_start();
    let end = text.len() - closing.strip_prefix([']', '}'])?.len();
    let (low_inclusive, high_inclusive) = (opening.starts_with('['), closing.starts_with(']'));
    Some(delimited(Value::Range { low, high, low_inclusive, high_inclusive }, text, end))
}

/// The bound that `text` starts with, and the text after it.
fn bound(text: &str) -> Option<(Option<String>, &str)> {
    match quoted(text, 0) {
        Some(Quoted { content, end }) => {
            return Some((Some(unescape(&text[content], is_escapable)), &text[end..]));
        }
        None if text.starts_with('"') => return None,
        None => {}
    }
    let (end, _) = unescaped(text).find(|&(_, c)| c.is_whitespace() || matches!(c, ']' | '}'))?;
    match text.split_at(end) {
        ("", _) => None,
        ("*", rest) => Some((None, rest)),
        (word, rest) => Some((Some(unescape(word, is_escapable)), rest)),
    }
}

/// The quotes around the value at `start`, if it has any. Typographic quote marks that do not
/// enclose the whole value are part of it.
fn quoted_value(text: &str, start: usize) -> Result<Option<Quoted>, Error> {
    let found = quoted(text, start);
    if !text[start..].starts_with('"') {
        return Ok(found.filter(|it| at_term_end(text, Suffixes::after(text, it.end).end)));
    }
    match found {
        None => Err(quoting::unclosed_quote(start)),
        Some(Quoted { content, end }) if content.is_empty() => {
            Err(Error::new("there is nothing between these quotes", start..end).with_hint(
                r#"put text between them, or write text:"\"\"" to find two quote marks"#,
            ))
        }
        found => Ok(found),
    }
}

/// Completes a value whose closing delimiter stands just before `end`.
fn delimited(value: Value, text: &str, end: usize) -> Result<ParsedValue, Error> {
    let suffixes = closing_suffixes(text, end)?;
    Ok(ParsedValue { value, boost: suffixes.boost_only()?, end: suffixes.end })
}

/// The suffixes after a closing delimiter, which must finish the term.
fn closing_suffixes(text: &str, start: usize) -> Result<Suffixes<'_>, Error> {
    let suffixes = Suffixes::after(text, start);
    if at_term_end(text, suffixes.end) {
        return Ok(suffixes);
    }
    let stray = suffixes.end..text.ceil_char_boundary(suffixes.end + 1);
    Err(Error::new("expected a space before this", stray)
        .with_hint(r#"part terms with a space; inside quotes, write \" for a quote mark"#))
}

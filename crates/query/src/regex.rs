//! Where a regex ends, and whether it is well formed.

use std::ops::Range;

use regex_syntax::ast::{self, ErrorKind};

use crate::quoting::{unescape, unescaped};
use crate::{Error, Value};

/// The source between the slash at `open` and the next unescaped one.
pub(crate) fn between_slashes(text: &str, open: usize) -> Option<Range<usize>> {
    let rest = text[open..].strip_prefix('/')?;
    let (length, _) = unescaped(rest).find(|&(_, c)| c == '/')?;
    Some(open + 1..open + 1 + length)
}

/// The undelimited regex that `text` starts with.
///
/// It ends at white space or at an unmatched `)`, which only a regex parser can tell from the `)`
/// of `[^)]`.
pub(crate) fn bare(text: &str) -> &str {
    let end = unescaped(text).find(|&(_, c)| c.is_whitespace()).map_or(text.len(), |(at, _)| at);
    match ast::parse::Parser::new().parse(&text[..end]) {
        Err(error) if *error.kind() == ErrorKind::GroupUnopened => {
            &text[..error.span().start.offset]
        }
        _ => &text[..end],
    }
}

pub(crate) fn leaves_group_open(source: &str) -> bool {
    let parsed = ast::parse::Parser::new().parse(source);
    parsed.is_err_and(|error| *error.kind() == ErrorKind::GroupUnclosed)
}

/// Validates the regex at `span`.
pub(crate) fn checked(text: &str, span: Range<usize>) -> Result<Value, Error> {
    let source = &text[span.clone()];
    // `\/` and `\"` are valid in a regex too, so validating before unescaping keeps the offsets of
    // errors right.
    let (cause, place) = match regex_syntax::parse(source) {
        // A `(?x)` comment may end in a backslash, but then no slash could close the regex.
        Ok(_) if (source.len() - source.trim_end_matches('\\').len()) % 2 == 1 => {
            ("it ends in a backslash".to_owned(), source.len() - 1..source.len())
        }
        Ok(_) => return Ok(Value::Regex(unescape(source, |c| matches!(c, '/' | '"')))),
        Err(regex_syntax::Error::Parse(error)) => (error.kind().to_string(), offsets(error.span())),
        Err(regex_syntax::Error::Translate(error)) => {
            (error.kind().to_string(), offsets(error.span()))
        }
        Err(error) => (error.to_string(), 0..source.len()),
    };
    let place = span.start + place.start..span.start + place.end;
    Err(Error::new(format!("bad regex: {cause}"), place).with_hint(
        r#"put \ before a mark that stands for itself, or use text:"..." for exact characters"#,
    ))
}

fn offsets(span: &ast::Span) -> Range<usize> {
    span.start.offset..span.end.offset
}

//! Where words, numbers and lines end.

use fathom_text::is_combining_mark;

pub(crate) fn is_word_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || is_combining_mark(c)
}

/// The end of the word at `at`, or `at` if there is none.
#[inline]
pub(crate) fn word_end(text: &str, at: usize) -> usize {
    let is_plain = |byte: &&u8| byte.is_ascii_alphanumeric() || **byte == b'_';
    let end = at + text.as_bytes()[at..].iter().take_while(is_plain).count();
    if text.as_bytes().get(end).is_none_or(u8::is_ascii) {
        return end;
    }
    text[end..].find(|c| !is_word_char(c)).map_or(text.len(), |length| end + length)
}

/// The end of the number at `start`, with its fraction and signed exponent.
pub(crate) fn number_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    let is_hex = matches!(bytes[start..], [b'0', b'x' | b'X', ..]);
    let mut end = word_end(text, start);
    loop {
        let is_exponent = bytes[end - 1] | 0x20 == if is_hex { b'p' } else { b'e' };
        match bytes[end..] {
            [b'.', b'0'..=b'9', ..] => {}
            [b'+' | b'-', b'0'..=b'9', ..] if is_exponent => {}
            _ => return end,
        }
        end = word_end(text, end + 1);
    }
}

/// The offset of the next line end, or of the end of the text.
pub(crate) fn line_end(text: &str, at: usize) -> usize {
    memchr::memchr2(b'\n', b'\r', &text.as_bytes()[at..]).map_or(text.len(), |length| at + length)
}

/// The end of the `//` or `/*` comment at `at`, if there is one.
pub(crate) fn slash_comment_end(text: &str, at: usize) -> Option<usize> {
    match &text.as_bytes()[at..] {
        [b'/', b'/', ..] => Some(line_end(text, at)),
        [b'/', b'*', body @ ..] => {
            let slash = memchr::memchr_iter(b'/', body).find(|&end| body[..end].ends_with(b"*"));
            Some(slash.map_or(text.len(), |slash| at + slash + 3))
        }
        _ => None,
    }
}

/// The end of the character at `at`, taking CRLF for one.
pub(crate) fn char_end(text: &str, at: usize) -> usize {
    match text.as_bytes().get(at..) {
        Some([b'\r', b'\n', ..]) => at + 2,
        _ => text.ceil_char_boundary(at + 1),
    }
}

/// The one or three quote marks that open the literal at `at`.
pub(crate) fn quotes(text: &str, at: usize) -> &str {
    let is_triple = text.as_bytes()[at..].starts_with(&[text.as_bytes()[at]; 3]);
    &text[at..at + if is_triple { 3 } else { 1 }]
}

/// The end of the literal whose quotes begin at `start`; for an unterminated one, `Err` with where
/// it stops.
pub(crate) fn string_end(text: &str, start: usize) -> Result<usize, usize> {
    let quotes = quotes(text, start).as_bytes();
    let mut at = start + quotes.len();
    loop {
        let is_notable = |&byte: &u8| byte == quotes[0] || matches!(byte, b'\\' | b'\n' | b'\r');
        at += text.as_bytes()[at..].iter().position(is_notable).ok_or(text.len())?;
        match &text.as_bytes()[at..] {
            [b'\\', ..] => at = char_end(text, at + 1),
            rest if rest.starts_with(quotes) => return Ok(at + quotes.len()),
            _ if quotes.len() == 1 => return Err(at),
            _ => at += 1,
        }
    }
}

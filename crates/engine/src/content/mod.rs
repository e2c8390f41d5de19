//! From the bytes of a file to the text that is indexed, and its language.

mod genre;
mod partial_reason;

use std::borrow::Cow;
use std::io::{Cursor, Read};

use encoding_rs::Encoding;
use fathom_extract::{ExtractError, Extracted, Format, Limits, Source, extract, without_markup};
use fathom_store::{Original, Reason};
use fathom_syntax::Language;
use fathom_text::{Composition, SNIFF_LENGTH, decode_as, is_binary_head};

pub(crate) use genre::Genre;
pub(crate) use partial_reason::PartialReason;

/// The flag of an entry to which an override applied.
pub(crate) const OVERRIDDEN: u8 = 1 << 3;

pub(crate) fn is_overridden(flags: u8) -> bool {
    flags & OVERRIDDEN != 0
}

/// The flags of an entry whose content is not [plain](Content::is_plain), unless it has a
/// [`PartialReason`]. No bit is free, so this is a value of their bits that is none of them.
pub(crate) const NOT_PLAIN: u8 = 5 << 4;
/// In place of [`NOT_PLAIN`]: binary content that grep takes for text, since it starts with no NUL.
pub(crate) const BINARY_WITHOUT_NUL: u8 = 6 << 4;
/// An entry with none of these flags has plain content.
pub(crate) const MAYBE_NOT_PLAIN: u8 = 0xf0;

/// ripgrep finds nothing in a file that has a NUL among so many first bytes.
const GREP_BUFFER: usize = 64 << 10;

/// The largest text file that is indexed.
pub(crate) const LARGEST_FILE: u64 = 1 << 30;
/// Decoding can make text longer, and offsets into it must fit in 31 bits.
const LARGEST_TEXT: usize = i32::MAX as usize;
/// A larger file that is not indexed as it is written is read from the source when asked for.
pub(crate) const LARGEST_STORED_BINARY: u64 = 1 << 20;

pub(crate) struct Content<'a> {
    pub(crate) language: Language,
    pub(crate) text: Cow<'a, str>,
    pub(crate) original: Original<&'a [u8]>,
    /// Whether the text was extracted, rather than decoded.
    pub(crate) is_derived: bool,
    pub(crate) shortfall: Option<ExtractError>,
}

impl Content<'_> {
    /// The flags that say how grep has to read it.
    pub(crate) fn grep_flags(&self) -> u8 {
        let starts_as_text = |bytes: &[u8]| !bytes[..bytes.len().min(GREP_BUFFER)].contains(&0);
        match self.original {
            Original::Stored(bytes)
                if self.language == Language::BINARY && starts_as_text(bytes) =>
            {
                BINARY_WITHOUT_NUL
            }
            _ if self.is_plain() => 0,
            _ => NOT_PLAIN,
        }
    }

    /// Whether the postings and the line numbers of its chunks hold for its bytes as grep reads
    /// them: UTF-8 in composed form, with no NUL, and with LF in every line end.
    fn is_plain(&self) -> bool {
        let bytes = self.text.as_bytes();
        let is_crlf = |at: usize| bytes[at..].starts_with(b"\r\n");
        self.original == Original::SameAsText
            && memchr::memchr2_iter(0, b'\r', bytes).all(is_crlf)
            && Composition::of(&self.text).is_unchanged()
    }
}

/// Reads `opened` with the help of `bytes`. A `chosen` language of text applies to text only, also
/// inside a compressed file.
pub(crate) fn read<'a>(
    path: &str,
    size: u64,
    opened: &mut dyn Source,
    chosen: Option<Language>,
    encoding: Option<&'static Encoding>,
    bytes: &'a mut Vec<u8>,
) -> Result<Content<'a>, Reason> {
    let is_small = size <= LARGEST_STORED_BINARY;
    bytes.clear();
    if is_small {
        read_rest(opened, size, bytes)?;
    } else {
        opened.take(SNIFF_LENGTH as u64).read_to_end(bytes)?;
    }

    let is_opaque = chosen == Some(Language::BINARY);
    let chosen_format = chosen.and_then(Format::of_language);
    let format = chosen_format.or_else(|| Format::detect(path, bytes)).filter(|_| !is_opaque);
    let may_be_text =
        !is_opaque && format.is_none() && (is_small || !is_binary_head(bytes, encoding));
    if may_be_text && !is_small {
        read_rest(opened, size, bytes)?;
    }

    let bytes = &bytes[..];
    let kept = if is_small { Original::Stored(bytes) } else { Original::Absent };
    let derived = |Extracted { language, text, shortfall }| Content {
        language,
        text: Cow::Owned(text),
        original: kept,
        is_derived: true,
        shortfall,
    };
    let chosen = chosen.filter(|_| chosen_format.is_none());
    let detect = |path: &str, text: &str| chosen.unwrap_or_else(|| Language::detect(path, text));
    if let Some(format) = format {
        let source: &mut dyn Source = if is_small { &mut Cursor::new(bytes) } else { opened };
        return Ok(derived(extract(format, path, source, Limits::STANDARD, &detect)));
    }

    let decoded = may_be_text.then(|| decode_as(bytes, encoding)).flatten();
    let (language, text, original) = match decoded.map(|(text, _)| text) {
        None => (Language::BINARY, Cow::Borrowed(""), kept),
        Some(text) if text.len() > LARGEST_TEXT => return Err(Reason::TooLarge),
        Some(text) => {
            let language = detect(path, &text);
            if let Some(text) = without_markup(language, &text) {
                return Ok(derived(Extracted { language, text, shortfall: None }));
            }
            let is_verbatim = matches!(text, Cow::Borrowed(text) if text.len() == bytes.len());
            (
                language,
                text,
                if is_verbatim { Original::SameAsText } else { Original::Stored(bytes) },
            )
        }
    };
    Ok(Content { language, text, original, is_derived: false, shortfall: None })
}

fn read_rest(file: &mut dyn Source, size: u64, bytes: &mut Vec<u8>) -> Result<(), Reason> {
    if size <= LARGEST_FILE {
        // With room to spare, one call reads the file and a second finds its end.
        bytes.reserve(size as usize + 64);
        file.take(LARGEST_FILE + 1).read_to_end(bytes)?;
    }
    if size.max(bytes.len() as u64) > LARGEST_FILE { Err(Reason::TooLarge) } else { Ok(()) }
}

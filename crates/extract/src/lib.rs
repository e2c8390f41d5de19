//! The searchable text of files that are not source code: archives, compressed and compiled files,
//! and manual pages.
//!
//! Symbols are written into that text, so analysing it needs nothing else.

mod archive;
mod class;
mod compressed;
mod elf;
mod format;
mod listing;
mod manual;
mod names;

use std::io::{self, Read, Seek};
use std::panic::{self, AssertUnwindSafe};

use fathom_syntax::Language;

pub use format::Format;
use listing::Listing;
pub use manual::without_markup;
pub use names::QualifiedName;

/// Raise this whenever the extracted text of some file changes.
pub const VERSION: u32 = 2;

/// Bounds on the extraction of one file.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most bytes of extracted text.
    pub text: usize,
    /// The most bytes that are decompressed.
    pub decompressed: u64,
    /// The most nested layers of compression.
    pub layers: u8,
}

impl Limits {
    pub const STANDARD: Limits = Limits { text: 64 << 20, decompressed: 512 << 20, layers: 3 };
}

/// Why a file gave only a part of its text, or none.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum ExtractError {
    Damaged,
    /// The file exceeds a limit on bytes.
    TooLarge,
    TooManyLayers,
    /// The extractor panicked.
    Crashed,
}

impl From<io::Error> for ExtractError {
    fn from(_: io::Error) -> ExtractError {
        ExtractError::Damaged
    }
}

type ExtractResult<T = ()> = Result<T, ExtractError>;

/// The bytes of a file.
pub trait Source: Read + Seek {}

impl<T: Read + Seek> Source for T {}

/// The result of [`extract`].
#[derive(Debug)]
pub struct Extracted {
    /// The language to analyse `text` as.
    pub language: Language,
    pub text: String,
    pub shortfall: Option<ExtractError>,
}

/// The state of one file's extraction.
struct Extractor<'a> {
    limits: Limits,
    detect: &'a dyn Fn(&str, &str) -> Language,
    language: Language,
    listing: Listing,
}

/// Reads the file at `path` from the start of `source`. What precedes any damage is kept.
///
/// `detect` tells the language of a compressed text from its path and content.
pub fn extract(
    format: Format,
    path: &str,
    source: &mut dyn Source,
    limits: Limits,
    detect: &dyn Fn(&str, &str) -> Language,
) -> Extracted {
    let mut extractor = Extractor {
        limits,
        detect,
        language: format.language(),
        listing: Listing::new(limits.text),
    };
    let result = panic::catch_unwind(AssertUnwindSafe(|| extractor.read(format, path, source)));
    let shortfall = result.unwrap_or(Err(ExtractError::Crashed)).err();
    Extracted { language: extractor.language, text: extractor.listing.into_text(), shortfall }
}

impl Extractor<'_> {
    fn read(&mut self, format: Format, path: &str, source: &mut dyn Source) -> ExtractResult {
        source.rewind()?;
        let Extractor { limits, listing, .. } = self;
        match format {
            Format::Zip => archive::zip(source, None, listing),
            Format::Jar => archive::zip(source, Some(limits.decompressed), listing),
            Format::Tar => archive::tar_file(source, listing),
            Format::Gzip | Format::Bzip2 => self.decompress(format, path, source),
            Format::JavaClass => class::list(&read_up_to(source, limits.text as u64)?, "", listing),
            Format::Elf => elf::list(source, limits.text as u64, listing),
        }
    }
}

fn read_up_to(source: impl Read, limit: u64) -> ExtractResult<Vec<u8>> {
    let mut bytes = Vec::new();
    source.take(limit + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > limit { Err(ExtractError::TooLarge) } else { Ok(bytes) }
}

/// Whether files in `language` are indexed by their extracted text, and not by their content.
pub fn is_extracted(language: Language) -> bool {
    Format::of_language(language).is_some() || manual::is_manual(language)
}

//! Reads one file, and analyses and stores it unless the index has its blob already.

use std::borrow::Cow;
use std::fs;
use std::io::Read;
use std::path::Path;
use std::time::Duration;

use fathom_index::{BlobKey, NewBlob, Original, Stamp};
use fathom_syntax::{Analyser, Language};
use fathom_text::{SNIFF_LENGTH, decode, is_binary_head};

use crate::store::{Sink, Update};
use crate::walk::{File, Reason};
use crate::{Category, Result};

/// The largest text file that is indexed.
const LARGEST_FILE: u64 = 1 << 30;
/// Decoding can make text longer, and offsets into it must fit in 31 bits.
const LARGEST_TEXT: usize = i32::MAX as usize;
/// A larger binary file is known by its stamp and read from the source when asked for.
pub(super) const LARGEST_STORED_BINARY: u64 = 1 << 20;

/// The flag of an entry whose file was so fresh that it could change again and keep its stamp.
pub(super) const UNSETTLED: u8 = 1 << 2;

pub(super) struct Stored {
    pub(super) key: BlobKey,
    pub(super) language: Language,
    pub(super) flags: u8,
}

pub(super) struct Ingester<'a> {
    update: &'a dyn Update,
    sink: Box<dyn Sink + 'a>,
    analyser: Analyser,
    bytes: Vec<u8>,
    /// When the update began, since 1970.
    started: Duration,
}

impl<'a> Ingester<'a> {
    pub(super) fn new(update: &'a dyn Update, started: Duration) -> Self {
        Ingester {
            update,
            sink: update.sink(),
            analyser: Analyser::default(),
            bytes: Vec::new(),
            started,
        }
    }

    /// The outer error ends the update; the inner one leaves this file out.
    pub(super) fn ingest(
        &mut self,
        file: &File,
        location: &Path,
    ) -> Result<std::result::Result<Stored, Reason>> {
        let is_whole = match read(location, file.stamp.size, &mut self.bytes) {
            Ok(is_whole) => is_whole,
            Err(reason) => return Ok(Err(reason)),
        };
        let decoded = if is_whole { decode(&self.bytes) } else { None };
        let (language, original) = match &decoded {
            Some(text) if text.len() > LARGEST_TEXT => return Ok(Err(Reason::TooLarge)),
            Some(text) => {
                let is_verbatim =
                    matches!(text, Cow::Borrowed(text) if text.len() == self.bytes.len());
                let original = if is_verbatim {
                    Original::SameAsText
                } else {
                    Original::Stored(&self.bytes[..])
                };
                (Language::detect(&file.path, text), original)
            }
            None if file.stamp.size <= LARGEST_STORED_BINARY => {
                (Language::BINARY, Original::Stored(&self.bytes[..]))
            }
            None => (Language::BINARY, Original::Absent),
        };
        let text = decoded.as_deref().unwrap_or_default();

        let mut hasher = blake3::Hasher::new();
        match original {
            Original::Absent => hasher.update(format!("{} {:?}", file.path, file.stamp).as_bytes()),
            _ => hasher.update(&self.bytes),
        };
        hasher.update(format!("\0{} {}", language.name(), language.version()).as_bytes());
        let key = BlobKey(hasher.finalize().into());
        if self.update.claim(key)? {
            let analysis = self.analyser.analyse(language, text);
            self.sink.add(NewBlob { key, language, text, analysis, original })?;
        }
        let freshness = if is_settled(file.stamp, self.started) { 0 } else { UNSETTLED };
        Ok(Ok(Stored { key, language, flags: Category::of(&file.path, text) as u8 | freshness }))
    }

    pub(super) fn finish(self) -> Result<()> {
        drop((self.analyser, self.bytes));
        self.sink.finish()
    }
}

/// Reads the file into `bytes`. False if it stopped early because the file is large and binary.
fn read(location: &Path, size: u64, bytes: &mut Vec<u8>) -> std::result::Result<bool, Reason> {
    let mut file = fs::File::open(location)?;
    bytes.clear();
    if size > LARGEST_STORED_BINARY {
        file.by_ref().take(SNIFF_LENGTH as u64).read_to_end(bytes)?;
        if is_binary_head(bytes) {
            return Ok(false);
        }
    }
    if size <= LARGEST_FILE {
        // With room to spare, one call reads the file and a second finds its end.
        bytes.reserve(size as usize + 64);
        file.take(LARGEST_FILE + 1).read_to_end(bytes)?;
    }
    if size.max(bytes.len() as u64) > LARGEST_FILE { Err(Reason::TooLarge) } else { Ok(true) }
}

/// Whether any write after `started` must give the file another stamp.
fn is_settled(stamp: Stamp, started: Duration) -> bool {
    const SECOND: i64 = 1_000_000_000;
    let latest = if cfg!(unix) { stamp.changed_ns } else { stamp.modified_ns };
    // File systems that keep whole seconds may round to two; the others tick every few milliseconds.
    let tick = if latest % SECOND == 0 { 2 * SECOND } else { SECOND / 20 };
    i128::from(latest) + i128::from(tick) < started.as_nanos() as i128
}

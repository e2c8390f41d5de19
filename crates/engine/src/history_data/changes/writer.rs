//! Makes a segment of the index of changes in memory.

use fathom_disk::{ContainerWriter, varint};
use fathom_query::Side;
use fathom_text::{compose, may_have_escapes, word_after_escape, words};
use fathom_vcs::git::FileDiff;
use foldhash::HashMap;
use zerocopy::IntoBytes;
use zerocopy::little_endian::U32;
use zstd::bulk::Compressor;

use super::segment::{DocumentRecord, FrameRecord, REASONS, encode, posting, sort_key};
use crate::{Error, Result};

/// A frame of documents ends with the one that takes it past this many bytes.
const FRAME_LENGTH: usize = 32 << 10;
/// One word is found by unpacking its whole group.
const WORDS_PER_GROUP: usize = 512;
/// These two bound the memory of a writer.
const MOST_WORDS: usize = 300_000;
const MOST_TEXT: usize = 96 << 20;

#[derive(Default)]
pub(crate) struct SegmentWriter {
    compressor: Compressor<'static>,
    frames: Vec<u8>,
    frame_table: Vec<FrameRecord>,
    /// What the next frame is to hold.
    unpacked: Vec<u8>,
    documents: Vec<DocumentRecord>,
    skipped: Vec<DocumentRecord>,
    paths: Vec<u8>,
    /// Where the last paths start.
    last_paths: usize,
    words: HashMap<Box<str>, Postings>,
    text_length: usize,
}

struct Postings {
    last: u32,
    gaps: Vec<u8>,
}

impl SegmentWriter {
    pub(crate) fn is_empty(&self) -> bool {
        self.documents.is_empty() && self.skipped.is_empty()
    }

    pub(crate) fn is_full(&self) -> bool {
        self.words.len() > MOST_WORDS || self.text_length > MOST_TEXT
    }

    pub(crate) fn add(&mut self, diff: &FileDiff<'_>) -> Result<()> {
        let mut record = DocumentRecord {
            commit: diff.commit.into(),
            paths: self.add_paths(diff),
            frame: number(self.frame_table.len()),
            offset: number(self.unpacked.len()),
        };
        let lines = match &diff.lines {
            Ok(lines) => lines,
            Err(reason) => {
                record.offset = number(REASONS.partition_point(|it| it < reason));
                self.skipped.push(record);
                return Ok(());
            }
        };
        let document = self.documents.len() as u32;
        self.documents.push(record);
        self.post(&lines.removed, posting(document, Side::Removed));
        self.post(&lines.added, posting(document, Side::Added));
        encode(lines, &mut self.unpacked);
        if self.unpacked.len() >= FRAME_LENGTH { self.end_frame() } else { Ok(()) }
    }

    pub(crate) fn finish(mut self) -> Result<Vec<u8>> {
        self.end_frame()?;
        let mut words = Vec::from_iter(std::mem::take(&mut self.words));
        words.sort_by_cached_key(|(word, _)| sort_key(word));
        let (mut postings, mut groups) = (Vec::new(), Vec::new());
        for group in words.chunks(WORDS_PER_GROUP) {
            varint::push_bytes(&mut groups, sort_key(&group[0].0).as_bytes());
            varint::push(&mut groups, self.frame_table.len() as u64);
            varint::push(&mut groups, postings.len() as u64);
            for (word, Postings { gaps, .. }) in group {
                varint::push_bytes(&mut self.unpacked, word.as_bytes());
                varint::push(&mut self.unpacked, gaps.len() as u64);
                postings.extend_from_slice(gaps);
            }
            self.end_frame()?;
        }
        let mut container = ContainerWriter::in_memory();
        for section in [
            &self.frames,
            self.frame_table.as_bytes(),
            self.documents.as_bytes(),
            self.skipped.as_bytes(),
            &self.paths,
            &postings,
            &groups,
        ] {
            container.end_section(section)?;
        }
        Ok(container.into_bytes()?)
    }

    /// Neighbouring documents share their paths.
    fn add_paths(&mut self, diff: &FileDiff<'_>) -> [U32; 2] {
        let old_path = if diff.old_path == diff.path { "" } else { diff.old_path };
        let mut own = Vec::new();
        varint::push_bytes(&mut own, diff.path.as_bytes());
        varint::push_bytes(&mut own, old_path.as_bytes());
        if self.paths[self.last_paths..] != own {
            self.last_paths = self.paths.len();
            self.paths.append(&mut own);
        }
        [self.last_paths, self.paths.len()].map(number)
    }

    /// Posts the words that the index of the code would: composed, and in both readings of an escape.
    fn post(&mut self, text: &str, posting: u32) {
        self.text_length += text.len();
        let text = compose(text);
        let has_escapes = may_have_escapes(&text);
        for word in words(&text) {
            if has_escapes && let Some(rest) = word_after_escape(&text, &word) {
                self.post_word(&text[rest], posting);
            }
            self.post_word(&text[word], posting);
        }
    }

    fn post_word(&mut self, word: &str, posting: u32) {
        match self.words.get_mut(word) {
            Some(known) if known.last == posting => {}
            Some(Postings { last, gaps }) => {
                varint::push(gaps, posting - std::mem::replace(last, posting));
            }
            None => {
                let mut gaps = Vec::new();
                varint::push(&mut gaps, posting);
                self.words.insert(word.into(), Postings { last: posting, gaps });
            }
        }
    }

    fn end_frame(&mut self) -> Result<()> {
        let packed = self.compressor.compress(&self.unpacked);
        let start = number(self.frames.len());
        self.frames.append(&mut packed.map_err(|cause| Error::io("the index of changes", cause))?);
        let (end, unpacked_length) = (number(self.frames.len()), number(self.unpacked.len()));
        self.frame_table.push(FrameRecord { start, end, unpacked_length });
        self.unpacked.clear();
        Ok(())
    }
}

/// A writer is full long before an offset overflows.
fn number(value: usize) -> U32 {
    U32::new(value as u32)
}

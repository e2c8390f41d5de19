//! Reads a segment of the index of changes.
//!
//! Postings name the added or the removed side of a document, so a word is answered without reading
//! any text. There are no pairs of words: those would make the index larger than the repository.

use std::ops::Range;

use fathom_disk::{Container, Section, varint};
use fathom_query::Side;
use fathom_store::{Lookup, TermPattern};
use fathom_text::fold;
use fathom_vcs::diff::Hunk;
use fathom_vcs::git::{ChangedLines, Skipped};
use fixedbitset::FixedBitSet;
use zerocopy::little_endian::U32;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use crate::Result;

/// The sections. Frames are packed by zstd, and hold either documents or a group of words.
const FRAMES: usize = 0;
const FRAME_TABLE: usize = 1;
const DOCUMENTS: usize = 2;
const SKIPPED: usize = 3;
/// Each path, followed by its old one.
const PATHS: usize = 4;
/// For each word, the gaps between its [postings](posting).
const POSTINGS: usize = 5;
/// For each group of words: its first word folded, its frame, and where its postings start.
const GROUPS: usize = 6;

/// Stored by their index here.
pub(super) const REASONS: [Skipped; 6] = [
    Skipped::Binary,
    Skipped::TooLarge,
    Skipped::Missing,
    Skipped::Damaged,
    Skipped::Private,
    Skipped::Shallow,
];
/// A pattern with less known text rules out too little to be worth a pass over all words.
const SHORTEST_SELECTIVE: usize = 2;

pub(crate) type DocumentId = u32;

#[derive(FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned)]
#[repr(C)]
pub(super) struct FrameRecord {
    pub(super) start: U32,
    pub(super) end: U32,
    pub(super) unpacked_length: U32,
}

#[derive(FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned)]
#[repr(C)]
pub(super) struct DocumentRecord {
    pub(super) commit: U32,
    /// Its part of [`PATHS`].
    pub(super) paths: [U32; 2],
    pub(super) frame: U32,
    /// Where it starts in its frame. For a skipped change, the index of its reason.
    pub(super) offset: U32,
}

pub(super) fn posting(document: DocumentId, side: Side) -> u32 {
    2 * document + u32::from(side == Side::Added)
}

/// What is known of a document without unpacking it. The paths are the repository's own.
#[derive(Clone, Copy)]
pub(crate) struct Heading<'a> {
    pub(crate) commit: u32,
    pub(crate) path: &'a str,
    pub(crate) old_path: &'a str,
}

struct Group {
    first_word: String,
    frame: u32,
    postings: usize,
}

pub(crate) struct Segment {
    container: Container,
    groups: Vec<Group>,
}

/// Unpacks documents, and is quickest when their ids rise.
pub(crate) struct DocumentReader<'a> {
    segment: &'a Segment,
    last_frame: Option<(u32, Vec<u8>)>,
}

impl Segment {
    pub(crate) fn new(container: Container) -> Result<Segment> {
        let section = container.section(GROUPS);
        let (mut reader, mut groups) = (varint::Reader(section.all()?), Vec::new());
        let read = |it: &mut varint::Reader<'_>| {
            let first_word = it.text()?.to_owned();
            Some(Group { first_word, frame: it.number()?, postings: it.number()? as usize })
        };
        while !reader.0.is_empty() {
            groups.push(read(&mut reader).ok_or_else(|| section.malformed())?);
        }
        Ok(Segment { container, groups })
    }

    pub(crate) fn verify(&self) -> Result<()> {
        Ok(self.container.verify()?)
    }

    pub(crate) fn heading(&self, document: DocumentId) -> Result<Heading<'_>> {
        self.heading_of(self.section(DOCUMENTS).record(document as usize)?)
    }

    /// The changes that were not compared.
    pub(crate) fn skipped(&self) -> Result<Vec<(Heading<'_>, Skipped)>> {
        let read = |record: &DocumentRecord| {
            let reason = REASONS.get(record.offset.get() as usize).ok_or_else(|| self.malformed());
            Ok((self.heading_of(record)?, *reason?))
        };
        self.section(SKIPPED).all_records()?.iter().map(read).collect()
    }

    pub(crate) fn reader(&self) -> DocumentReader<'_> {
        DocumentReader { segment: self, last_frame: None }
    }

    /// Every document in whose `side` the lookup finds something, and perhaps more.
    pub(crate) fn candidates(&self, lookup: &Lookup, side: Side) -> Result<FixedBitSet> {
        let (mut found, each) = (self.no_documents(), |it| self.candidates(it, side));
        if let Lookup::Any(members) = lookup {
            members.iter().try_for_each(|it| each(it).map(|more| found.union_with(&more)))?;
            return Ok(found);
        }
        found.insert_range(..);
        let (patterns, members) = match lookup {
            Lookup::Term(pattern, _) => (vec![pattern], &[][..]),
            Lookup::Pair { left, right, .. } => (vec![left, right], &[][..]),
            Lookup::SameChunk(members) | Lookup::SameBlob(members) => (Vec::new(), &members[..]),
            _ => return Ok(found),
        };
        for pattern in patterns {
            if pattern.certain_length() >= SHORTEST_SELECTIVE || pattern.folded_whole().is_some() {
                found.intersect_with(&self.holders(pattern, side)?);
            }
        }
        for member in members {
            if !found.is_clear() {
                found.intersect_with(&each(member)?);
            }
        }
        Ok(found)
    }

    /// Exactly the documents that have a matching word in their `side`.
    pub(crate) fn holders(&self, pattern: &TermPattern, side: Side) -> Result<FixedBitSet> {
        let (prefix, mut found) = (pattern.prefix(), self.no_documents());
        let first = self.groups.partition_point(|it| *it.first_word < *prefix).saturating_sub(1);
        let end = self.groups.partition_point(|it| {
            *it.first_word <= *prefix
                || pattern.folded_whole().is_none() && it.first_word.starts_with(prefix)
        });
        for group in self.groups.get(first..end).unwrap_or_default() {
            let frame = self.frame(group.frame)?;
            let (mut words, mut start) = (varint::Reader(&frame), group.postings);
            while !words.0.is_empty() {
                let entry = words.bytes().zip(words.number());
                let (word, length) = entry.ok_or_else(|| self.malformed())?;
                if pattern.matches_utf8(word) {
                    self.add_postings(start..start + length as usize, side, &mut found)?;
                }
                start += length as usize;
            }
        }
        Ok(found)
    }

    fn add_postings(&self, place: Range<usize>, side: Side, found: &mut FixedBitSet) -> Result<()> {
        let (mut gaps, mut last) = (varint::Reader(self.section(POSTINGS).bytes(place)?), 0_u32);
        while let Some(gap) = gaps.number() {
            last = last.saturating_add(gap);
            if last as usize / 2 >= found.len() {
                return Err(self.malformed());
            }
            if posting(last / 2, side) == last {
                found.insert(last as usize / 2);
            }
        }
        Ok(())
    }

    fn no_documents(&self) -> FixedBitSet {
        FixedBitSet::with_capacity(self.section(DOCUMENTS).count::<DocumentRecord>())
    }

    fn heading_of(&self, record: &DocumentRecord) -> Result<Heading<'_>> {
        let [start, end] = record.paths.map(|offset| offset.get() as usize);
        let mut paths = varint::Reader(self.section(PATHS).bytes(start..end)?);
        let (path, old_path) = paths.text().zip(paths.text()).ok_or_else(|| self.malformed())?;
        let old_path = if old_path.is_empty() { path } else { old_path };
        Ok(Heading { commit: record.commit.get(), path, old_path })
    }

    fn frame(&self, number: u32) -> Result<Vec<u8>> {
        let record: &FrameRecord = self.section(FRAME_TABLE).record(number as usize)?;
        let place = record.start.get() as usize..record.end.get() as usize;
        let length = record.unpacked_length.get() as usize;
        fathom_store::decompress(self.section(FRAMES).bytes(place)?, length)
            .ok_or_else(|| self.malformed())
    }

    fn section(&self, number: usize) -> Section<'_> {
        self.container.section(number)
    }

    fn malformed(&self) -> crate::Error {
        self.section(FRAMES).malformed().into()
    }
}

impl DocumentReader<'_> {
    pub(crate) fn lines(&mut self, document: DocumentId) -> Result<ChangedLines> {
        let segment = self.segment;
        let record: &DocumentRecord = segment.section(DOCUMENTS).record(document as usize)?;
        let number = record.frame.get();
        let (_, frame) = match &mut self.last_frame {
            Some(last) if last.0 == number => last,
            other => other.insert((number, segment.frame(number)?)),
        };
        let bytes = frame.get(record.offset.get() as usize..);
        bytes.and_then(decode).ok_or_else(|| segment.malformed())
    }
}

/// The order of a segment's words, which keeps those with one folded prefix together.
pub(super) fn sort_key(word: &str) -> String {
    fold(word).into_owned()
}

pub(super) fn encode(lines: &ChangedLines, bytes: &mut Vec<u8>) {
    varint::push(bytes, lines.hunks.len() as u64);
    for range in lines.hunks.iter().flat_map(|hunk| [&hunk.old, &hunk.new]) {
        varint::push(bytes, range.start);
        varint::push(bytes, range.end - range.start);
    }
    varint::push_bytes(bytes, lines.removed.as_bytes());
    varint::push_bytes(bytes, lines.added.as_bytes());
}

fn decode(bytes: &[u8]) -> Option<ChangedLines> {
    let mut reader = varint::Reader(bytes);
    let count = reader.number()?;
    let mut range = || {
        let start = reader.number()?;
        Some(start..start.checked_add(reader.number()?)?)
    };
    let hunks = (0..count).map(|_| Some(Hunk { old: range()?, new: range()? }));
    let hunks = hunks.collect::<Option<_>>()?;
    Some(ChangedLines { hunks, removed: reader.text()?.into(), added: reader.text()?.into() })
}

//! The postings of one word, written and read.
//!
//! ```text
//! set     the chunks that hold the word, or a symbol of this name
//! subset  of those, where it is written as a word
//! subset  of those, where it is an identifier
//! small   how many kinds of symbol have this name; for each, the kind and a subset of the chunks
//! flag    whether pairs follow
//! set     the runs of marks that come before it; for each,
//!   set     the words before those marks; for each,
//!     set     which of the chunks hold this pair
//! ```
//!
//! Inner sets count places in the first, which takes far fewer bits than chunk numbers would.

use fathom_syntax::Kind;

use crate::bits::{BitReader, BitWriter};

/// A word in fewer chunks than this has no pairs: reading those chunks is quick enough.
const PAIRS_FROM: usize = 8;

/// The sizes of a segment, which bound the numbers in its postings.
#[derive(Clone, Copy)]
pub(super) struct Bounds {
    pub(super) chunks: u32,
    pub(super) words: u32,
    pub(super) marks: u32,
}

impl Bounds {
    /// Stands for the word before the first of a file.
    pub(super) fn no_word(self) -> u32 {
        self.words
    }
}

/// One way in which a word occurs in a chunk.
#[derive(Clone, Copy, Default)]
pub(super) struct Occurrence {
    pub(super) chunk: u32,
    pub(super) left: u32,
    /// The marks, above one bit that is set for an identifier.
    pub(super) marks_and_role: u32,
}

/// Holds the buffers that writing an entry needs.
#[derive(Default)]
pub(super) struct EntryWriter {
    chunks: Vec<u32>,
    written: Vec<u32>,
    identifiers: Vec<u32>,
    pairs: Vec<u64>,
    values: Vec<u32>,
}

#[inline]
fn push_new(values: &mut Vec<u32>, value: u32) {
    if values.last() != Some(&value) {
        values.push(value);
    }
}

fn width(bound: u32) -> u32 {
    u32::BITS - bound.leading_zeros()
}

impl EntryWriter {
    /// `occurrences` are in the order of their chunks, and `symbols` sorted.
    pub(super) fn write(
        &mut self,
        occurrences: &[Occurrence],
        symbols: &[(Kind, u32)],
        bounds: Bounds,
        out: &mut BitWriter,
    ) {
        self.list_chunks(occurrences, symbols);
        let count = self.chunks.len() as u32;
        // A pair is sorted as one number, so it must fit in one; it does in all but absurd files.
        let (place_width, left_width) = (width(count), width(bounds.no_word()));
        let has_pairs = self.chunks.len() >= PAIRS_FROM
            && !occurrences.is_empty()
            && place_width + left_width + width(bounds.marks) <= u64::BITS;

        self.written.clear();
        self.identifiers.clear();
        self.pairs.clear();
        let mut place = 0;
        for occurrence in occurrences {
            while self.chunks[place as usize] < occurrence.chunk {
                place += 1;
            }
            push_new(&mut self.written, place);
            if occurrence.marks_and_role & 1 == 1 {
                push_new(&mut self.identifiers, place);
            }
            if has_pairs {
                let before = u64::from(occurrence.marks_and_role >> 1) << left_width
                    | u64::from(occurrence.left);
                self.pairs.push(before << place_width | u64::from(place));
            }
        }

        out.set(&self.chunks, bounds.chunks);
        out.subset(&self.written, count);
        out.subset(&self.identifiers, count);
        self.write_symbols(symbols, out);
        out.flag(has_pairs);
        if has_pairs {
            self.write_pairs(place_width, left_width, bounds, out);
        }
    }

    fn list_chunks(&mut self, occurrences: &[Occurrence], symbols: &[(Kind, u32)]) {
        self.chunks.clear();
        occurrences.iter().for_each(|occurrence| push_new(&mut self.chunks, occurrence.chunk));
        // A name of several words, such as `operator==`, is a symbol without being a word.
        if symbols.iter().any(|(_, chunk)| self.chunks.binary_search(chunk).is_err()) {
            self.chunks.extend(symbols.iter().map(|&(_, chunk)| chunk));
            self.chunks.sort_unstable();
            self.chunks.dedup();
        }
    }

    fn write_symbols(&mut self, symbols: &[(Kind, u32)], out: &mut BitWriter) {
        let by_kind = symbols.chunk_by(|a, b| a.0 == b.0);
        out.small(by_kind.clone().count() as u32);
        for group in by_kind {
            self.values.clear();
            for (_, chunk) in group {
                push_new(
                    &mut self.values,
                    self.chunks.partition_point(|other| other < chunk) as u32,
                );
            }
            out.small(group[0].0 as u32);
            out.subset(&self.values, self.chunks.len() as u32);
        }
    }

    fn write_pairs(
        &mut self,
        place_width: u32,
        left_width: u32,
        bounds: Bounds,
        out: &mut BitWriter,
    ) {
        self.pairs.sort_unstable();
        let marks = |pair: &u64| (pair >> place_width >> left_width) as u32;
        let left = |pair: &u64| (pair >> place_width & ((1 << left_width) - 1)) as u32;
        let place = |pair: &u64| (pair & ((1 << place_width) - 1)) as u32;

        write_distinct(self.pairs.iter().map(marks), bounds.marks, &mut self.values, out);
        for same_marks in self.pairs.chunk_by(|a, b| marks(a) == marks(b)) {
            write_distinct(
                same_marks.iter().map(left),
                bounds.no_word() + 1,
                &mut self.values,
                out,
            );
            for same_left in same_marks.chunk_by(|a, b| left(a) == left(b)) {
                write_distinct(
                    same_left.iter().map(place),
                    self.chunks.len() as u32,
                    &mut self.values,
                    out,
                );
            }
        }
    }
}

#[inline]
fn write_distinct(
    sorted: impl Iterator<Item = u32>,
    bound: u32,
    buffer: &mut Vec<u32>,
    out: &mut BitWriter,
) {
    buffer.clear();
    sorted.for_each(|value| push_new(buffer, value));
    out.set(buffer, bound);
}

/// [`chunk_count`] reads no more than this of an entry.
pub(super) const COUNT_BYTES: usize = 8;

/// In how many chunks the word of an entry plays any role.
#[inline]
pub(super) fn chunk_count(entry: &[u8]) -> u32 {
    BitReader::new(entry).small().saturating_add(1)
}

/// What a word is in some of its chunks.
#[derive(Clone, Copy)]
pub(super) enum Use {
    Written,
    Identifier,
    Symbol(Kind),
}

/// Holds the buffers that reading an entry needs.
#[derive(Default)]
pub(super) struct EntryReader {
    chunks: Vec<u32>,
    places: Vec<u32>,
    marks: Vec<u32>,
    lefts: Vec<u32>,
}

impl EntryReader {
    /// Calls `visit` with each use of the word and its chunk, and stops before the pairs.
    pub(super) fn read_uses(
        &mut self,
        input: &mut BitReader<'_>,
        bounds: Bounds,
        mut visit: impl FnMut(Use, u32),
    ) {
        input.set(bounds.chunks, &mut self.chunks);
        let mut read = |input: &mut BitReader<'_>, how: Use| {
            input.subset(self.chunks.len() as u32, &mut self.places);
            self.places.iter().for_each(|&place| visit(how, self.chunks[place as usize]));
        };
        read(input, Use::Written);
        read(input, Use::Identifier);
        for _ in 0..input.small().min(u64::BITS) {
            // A kind that a later release added still is a definition.
            let kind = Kind::from_code(input.small() as u8).unwrap_or(Kind::Variable);
            read(input, Use::Symbol(kind));
        }
    }

    /// The chunks where the word is written, rising. It decodes less than [`Self::read_uses`].
    pub(super) fn read_written(
        &mut self,
        input: &mut BitReader<'_>,
        bounds: Bounds,
    ) -> impl Iterator<Item = u32> {
        input.set(bounds.chunks, &mut self.chunks);
        input.subset(self.chunks.len() as u32, &mut self.places);
        self.places.iter().map(|&place| self.chunks[place as usize])
    }

    /// The chunks of the entry whose uses were read last.
    pub(super) fn chunks(&self) -> &[u32] {
        &self.chunks
    }

    /// Goes on after [`read_uses`](Self::read_uses), calling `visit` with each chunk where the word
    /// follows one of the `wanted_marks` and a word that `wants_left` accepts. False if the entry
    /// has no pairs.
    pub(super) fn read_pairs<E>(
        &mut self,
        input: &mut BitReader<'_>,
        bounds: Bounds,
        wanted_marks: &[u32],
        mut wants_left: impl FnMut(u32) -> Result<bool, E>,
        mut visit: impl FnMut(u32),
    ) -> Result<bool, E> {
        if !input.flag() {
            return Ok(false);
        }
        input.set(bounds.marks, &mut self.marks);
        let is_wanted = |marks: &u32| wanted_marks.binary_search(marks).is_ok();
        let needed = self.marks.iter().rposition(is_wanted).map_or(0, |last| last + 1);
        for marks_are_wanted in self.marks[..needed].iter().map(is_wanted) {
            input.set(bounds.no_word() + 1, &mut self.lefts);
            for &left in &self.lefts {
                input.set(self.chunks.len() as u32, &mut self.places);
                if marks_are_wanted && wants_left(left)? {
                    self.places.iter().for_each(|&place| visit(self.chunks[place as usize]));
                }
            }
        }
        Ok(true)
    }
}

//! Sorted terms, each with its postings.
//!
//! Terms are ordered by folded text, so all the cases of a word, and all words with one prefix,
//! are neighbours. They are front-coded in blocks. For patterns without a prefix, each block has a
//! Bloom filter of its trigrams; the filters are stored one row a bit, so that a trigram selects
//! blocks with one short read. A term's last two bytes and a zero count as a trigram too.

use std::ops::Range;

use fathom_disk::{Container, ContainerWriter, Result, Section, varint};
use fathom_store::TermPattern;
use zerocopy::little_endian::U64;
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned};

use super::interner::push_folded;
use crate::bits::BitWriter;

const BLOCK_TERMS: usize = 32;
/// A block of source code's words sets about a quarter of them.
const FILTER_BITS: usize = 1024;
/// The filters that older releases wrote have so many bits, and lack the ends of terms.
const OLD_FILTER_BITS: usize = 256;

/// Copying this many bytes, whatever a term adds, is quicker than copying just what it does.
const USUAL_COPY: usize = 32;

/// Where a block starts. One more than there are blocks marks the ends.
#[derive(FromBytes, Immutable, IntoBytes, KnownLayout, Unaligned)]
#[repr(C)]
struct BlockStart {
    terms: U64,
    postings: U64,
}

#[inline]
fn filter_row(trigram: &[u8], bits: usize) -> usize {
    let value = trigram.iter().fold(0, |value, &byte| value << 8 | u32::from(byte));
    (value.wrapping_mul(0x9e37_79b1) >> (32 - bits.ilog2())) as usize
}

fn shared_length(a: &[u8], b: &[u8]) -> usize {
    a.iter().zip(b).take_while(|(a, b)| a == b).count()
}

pub(super) struct DictionaryWriter<'a> {
    /// The postings of the term that is added next go here.
    pub(super) postings: BitWriter,
    postings_length: usize,
    terms: Vec<u8>,
    blocks: Vec<BlockStart>,
    filters: Vec<u8>,
    count: usize,
    previous: &'a [u8],
    folded: Vec<u8>,
}

impl<'a> DictionaryWriter<'a> {
    pub(super) fn new(term_count: usize) -> Self {
        DictionaryWriter {
            postings: BitWriter::default(),
            postings_length: 0,
            terms: Vec::new(),
            blocks: Vec::new(),
            filters: vec![0; FILTER_BITS * term_count.div_ceil(BLOCK_TERMS * 8)],
            count: 0,
            previous: &[],
            folded: Vec::new(),
        }
    }

    /// Adds the next term in dictionary order, after its postings.
    pub(super) fn add(&mut self, term: &'a [u8]) {
        if self.count.is_multiple_of(BLOCK_TERMS) {
            self.start_block();
        }
        let shared = shared_length(self.previous, term);
        let postings_end = self.postings.align();
        varint::push(&mut self.terms, shared as u32);
        varint::push_bytes(&mut self.terms, &term[shared..]);
        varint::push(&mut self.terms, (postings_end - self.postings_length) as u32);

        // The trigrams of the shared start are in the filter already.
        let fresh = if term.is_ascii() { &term[shared.saturating_sub(2)..] } else { term };
        self.folded.clear();
        push_folded(fresh, &mut self.folded);
        self.folded.push(0);
        let (block, row_length) = (self.count / BLOCK_TERMS, self.filters.len() / FILTER_BITS);
        for trigram in self.folded.windows(3) {
            self.filters[filter_row(trigram, FILTER_BITS) * row_length + block / 8] |=
                1 << (block % 8);
        }
        (self.previous, self.postings_length) = (term, postings_end);
        self.count += 1;
    }

    fn start_block(&mut self) {
        let (terms, postings) = (self.terms.len() as u64, self.postings_length as u64);
        self.blocks.push(BlockStart { terms: terms.into(), postings: postings.into() });
        self.previous = &[];
    }

    /// Writes [`Dictionary::SECTIONS`] sections.
    pub(super) fn finish(mut self, out: &mut ContainerWriter) -> Result<()> {
        self.start_block();
        out.end_section(U64::from(self.count as u64).as_bytes())?;
        out.end_section(self.blocks.as_bytes())?;
        out.end_section(&self.terms)?;
        out.end_section(&self.filters)?;
        out.end_section(&self.postings.into_bytes())
    }
}

/// A term that a pattern matched.
pub(crate) struct Term<'a> {
    pub(crate) text: &'a str,
    pub(super) postings: &'a [u8],
}

#[derive(Clone, Copy)]
pub(crate) struct Dictionary<'a> {
    count: u32,
    blocks: Section<'a>,
    terms: Section<'a>,
    filters: Section<'a>,
    postings: Section<'a>,
}

impl<'a> Dictionary<'a> {
    pub(crate) const SECTIONS: usize = 5;

    pub(crate) fn open(container: &'a Container, first_section: usize) -> Result<Self> {
        let [count, blocks, terms, filters, postings] =
            std::array::from_fn::<_, { Dictionary::SECTIONS }, _>(|index| {
                container.section(first_section + index)
            });
        Ok(Dictionary {
            count: count.record::<U64>(0)?.get() as u32,
            blocks,
            terms,
            filters,
            postings,
        })
    }

    pub(super) fn len(self) -> u32 {
        self.count
    }

    /// Calls `visit` for each matching term, in order.
    pub(crate) fn for_each(
        self,
        pattern: &TermPattern,
        mut visit: impl FnMut(Term<'_>) -> Result<()>,
    ) -> Result<()> {
        self.scan(pattern, |cursor| visit(cursor.term()?))
    }

    /// Calls `visit` with a cursor on each matching term, in order. No postings are read.
    pub(super) fn scan(
        self,
        pattern: &TermPattern,
        mut visit: impl FnMut(&Cursor<'a>) -> Result<()>,
    ) -> Result<()> {
        let mut cursor = Cursor::new(self);
        for block in self.blocks_for(pattern)? {
            cursor.enter(block)?;
            while cursor.advance()? {
                if pattern.matches_utf8(cursor.bytes()) {
                    visit(&cursor)?;
                }
            }
        }
        Ok(())
    }

    /// The ranks of the matching terms.
    pub(super) fn ranks(self, pattern: &TermPattern) -> Result<Vec<u32>> {
        let mut ranks = Vec::new();
        self.scan(pattern, |cursor| {
            ranks.push(cursor.rank());
            Ok(())
        })?;
        Ok(ranks)
    }

    fn block_count(self) -> usize {
        (self.count as usize).div_ceil(BLOCK_TERMS)
    }

    /// The terms of a block, and where their postings start.
    #[inline]
    fn block(self, block: usize) -> Result<(varint::Reader<'a>, usize)> {
        let bounds: &[BlockStart] = self.blocks.records(block..block + 2)?;
        let terms = bounds[0].terms.get() as usize..bounds[1].terms.get() as usize;
        Ok((varint::Reader(self.terms.bytes(terms)?), bounds[0].postings.get() as usize))
    }

    /// The blocks that may hold a matching term, rising.
    fn blocks_for(self, pattern: &TermPattern) -> Result<Vec<usize>> {
        if let Some(cover) = pattern.cover() {
            let each = cover.iter().map(|pattern| self.blocks_for(pattern));
            let mut blocks = each.collect::<Result<Vec<_>>>()?.concat();
            blocks.sort();
            blocks.dedup();
            return Ok(blocks);
        }
        let blocks = self.blocks_with_prefix(pattern)?;
        if blocks.len() <= 1 {
            return Ok(blocks.collect());
        }
        let bytes = blocks.start / 8..blocks.end.div_ceil(8);
        let row_length = self.block_count().div_ceil(8);
        let is_old = self.filters.len() == OLD_FILTER_BITS * row_length;
        let bits = if is_old { OLD_FILTER_BITS } else { FILTER_BITS };
        let end = pattern.suffix().as_bytes().last_chunk().map(|&[a, b]| [a, b, 0]);
        let end = end.as_ref().filter(|_| !is_old).map(|end| &end[..]);

        let mut passed = vec![0u8; bytes.len()];
        for fragments in pattern.fragments() {
            let mut passed_all = vec![u8::MAX; bytes.len()];
            for trigram in fragments.iter().flat_map(|it| it.as_bytes().windows(3)).chain(end) {
                let row_start = filter_row(trigram, bits) * row_length;
                let row = self.filters.bytes(row_start + bytes.start..row_start + bytes.end)?;
                passed_all.iter_mut().zip(row).for_each(|(bits, row_bits)| *bits &= row_bits);
            }
            passed.iter_mut().zip(passed_all).for_each(|(bits, more)| *bits |= more);
        }
        let set = bytes.zip(passed).filter(|&(_, bits)| bits != 0).flat_map(|(byte, bits)| {
            (0..8).filter(move |bit| bits >> bit & 1 == 1).map(move |bit| byte * 8 + bit)
        });
        Ok(set.filter(|block| blocks.contains(block)).collect())
    }

    fn blocks_with_prefix(self, pattern: &TermPattern) -> Result<Range<usize>> {
        let (prefix, is_whole) = (pattern.prefix().as_bytes(), pattern.folded_whole().is_some());
        if prefix.is_empty() && !is_whole {
            return Ok(0..self.block_count());
        }
        let after = self.blocks_starting_with(0..self.block_count(), |first| first < prefix)?;
        let is_within = |first: &[u8]| first == prefix || !is_whole && first.starts_with(prefix);
        // Most often the very next block lies beyond the prefix.
        let next = after..self.block_count().min(after + 1);
        let end = match self.blocks_starting_with(next, is_within)? {
            end if end == after => end,
            end => self.blocks_starting_with(end..self.block_count(), is_within)?,
        };
        Ok(after.saturating_sub(1)..end)
    }

    /// The end of the first run of `blocks` that start with a folded term for which `holds` is true.
    fn blocks_starting_with(
        self,
        blocks: Range<usize>,
        holds: impl Fn(&[u8]) -> bool,
    ) -> Result<usize> {
        let mut folded = Vec::new();
        let (mut low, mut high) = (blocks.start, blocks.end);
        while low < high {
            let middle = low.midpoint(high);
            // The first term of a block shares nothing, so it stands there whole.
            let mut terms = self.block(middle)?.0;
            let first = terms.number().and_then(|_| terms.bytes());
            folded.clear();
            push_folded(first.ok_or_else(|| self.terms.malformed())?, &mut folded);
            if holds(&folded) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        Ok(low)
    }
}

/// Decodes the terms of one block after another.
pub(super) struct Cursor<'a> {
    dictionary: Dictionary<'a>,
    rest: varint::Reader<'a>,
    next_rank: u32,
    /// The term, and after its `length` anything.
    buffer: Vec<u8>,
    length: usize,
    postings: Range<usize>,
}

impl<'a> Cursor<'a> {
    pub(super) fn new(dictionary: Dictionary<'a>) -> Self {
        Cursor {
            dictionary,
            rest: varint::Reader(&[]),
            next_rank: 0,
            buffer: Vec::new(),
            length: 0,
            postings: 0..0,
        }
    }

    /// The term of this rank. Asking in rising order is cheapest.
    pub(super) fn seek(&mut self, rank: u32) -> Result<&[u8]> {
        let block = rank as usize / BLOCK_TERMS;
        if self.rest.0.is_empty()
            || rank < self.next_rank
            || block != self.next_rank as usize / BLOCK_TERMS
        {
            self.enter(block)?;
        }
        while self.next_rank <= rank {
            if !self.advance()? {
                return Err(self.dictionary.terms.malformed());
            }
        }
        Ok(self.bytes())
    }

    #[inline]
    pub(super) fn rank(&self) -> u32 {
        self.next_rank - 1
    }

    #[inline]
    pub(super) fn bytes(&self) -> &[u8] {
        &self.buffer[..self.length]
    }

    #[inline]
    pub(super) fn term(&self) -> Result<Term<'_>> {
        let text = str::from_utf8(self.bytes()).map_err(|_| self.dictionary.terms.malformed())?;
        Ok(Term { text, postings: self.postings_start(usize::MAX)? })
    }

    /// Up to `most` bytes of the term's postings, so that the rest need not be verified.
    #[inline]
    pub(super) fn postings_start(&self, most: usize) -> Result<&'a [u8]> {
        let Range { start, end } = self.postings;
        self.dictionary.postings.bytes(start..end.min(start.saturating_add(most)))
    }

    fn enter(&mut self, block: usize) -> Result<()> {
        let (terms, postings_start) = self.dictionary.block(block)?;
        (self.rest, self.postings) = (terms, 0..postings_start);
        self.next_rank = (block * BLOCK_TERMS) as u32;
        Ok(())
    }

    /// Moves to the next term; false at the end of the block.
    #[inline(always)]
    fn advance(&mut self) -> Result<bool> {
        if self.rest.0.is_empty() {
            return Ok(false);
        }
        self.decode().map(|()| true).ok_or_else(|| self.dictionary.terms.malformed())
    }

    #[inline(always)]
    fn decode(&mut self) -> Option<()> {
        let shared = (self.rest.number()? as usize).min(self.length);
        let (added, source) = (self.rest.number()? as usize, self.rest.0);
        let suffix = self.rest.0.split_off(..added)?;
        let postings_length = self.rest.number()? as usize;

        self.length = shared + added;
        if self.buffer.len() < self.length + USUAL_COPY {
            self.buffer.resize(2 * (self.length + USUAL_COPY), 0);
        }
        match source.first_chunk::<USUAL_COPY>().filter(|_| added <= USUAL_COPY) {
            Some(bytes) => self.buffer[shared..][..USUAL_COPY].copy_from_slice(bytes),
            None => self.buffer[shared..self.length].copy_from_slice(suffix),
        }
        self.postings = self.postings.end..self.postings.end.saturating_add(postings_length);
        self.next_rank += 1;
        Some(())
    }
}

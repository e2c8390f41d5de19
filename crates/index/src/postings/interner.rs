//! Numbers for the distinct terms of a segment.

use std::hash::Hasher;

use fathom_text::fold;
use foldhash::SharedSeed;
use foldhash::fast::FoldHasher;
use hashbrown::HashTable;

#[derive(Clone, Copy)]
struct Slot {
    start: u32,
    length: u32,
    id: u32,
}

/// Gives each term the next free number. The terms must come to less than 4 GiB.
#[derive(Default)]
pub(super) struct Interner {
    bytes: Vec<u8>,
    ends: Vec<u32>,
    slots: HashTable<Slot>,
}

#[inline]
fn hash(term: &[u8]) -> u64 {
    let mut hasher = FoldHasher::with_seed(0, SharedSeed::global_random());
    hasher.write(term);
    hasher.finish()
}

impl Interner {
    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// About how many bytes this takes, sorting included.
    pub(super) fn memory(&self) -> usize {
        2 * self.bytes.len() + 64 * self.len()
    }

    /// `term` must be UTF-8.
    #[inline]
    pub(super) fn intern(&mut self, term: &[u8]) -> u32 {
        let term_hash = hash(term);
        match self.slots.find(term_hash, |slot| slot.text(&self.bytes) == term) {
            Some(slot) => slot.id,
            None => self.insert(term_hash, term),
        }
    }

    fn insert(&mut self, term_hash: u64, term: &[u8]) -> u32 {
        let slot = Slot {
            start: self.bytes.len() as u32,
            length: term.len() as u32,
            id: self.len() as u32,
        };
        self.bytes.extend_from_slice(term);
        self.ends.push(self.bytes.len() as u32);
        self.slots.insert_unique(term_hash, slot, |slot| hash(slot.text(&self.bytes)));
        slot.id
    }

    /// Puts the terms in dictionary order: by folded text, then by their own.
    pub(super) fn sort(self) -> SortedTerms {
        drop(self.slots);
        let terms = Terms { bytes: self.bytes, ends: self.ends };
        let folded = terms.folded();
        let mut order: Vec<(u64, u32)> = (0..terms.ends.len() as u32).map(|id| (0, id)).collect();
        sort_from(0, &mut order, &folded, &terms);

        let ids: Vec<u32> = order.into_iter().map(|(_, id)| id).collect();
        let mut ranks = vec![0; ids.len()];
        for (rank, &id) in (0..).zip(&ids) {
            ranks[id as usize] = rank;
        }
        SortedTerms { terms, ids, ranks }
    }
}

impl Slot {
    #[inline]
    fn text(self, bytes: &[u8]) -> &[u8] {
        &bytes[self.start as usize..][..self.length as usize]
    }
}

/// Sorts terms that agree on their first `depth` folded bytes, by eight more at a time: comparing
/// numbers in place is much cheaper than following two references for each comparison.
fn sort_from(depth: usize, order: &mut [(u64, u32)], folded: &Terms, terms: &Terms) {
    const MOST_DEPTH: usize = 64;
    if order.len() <= 4 || depth >= MOST_DEPTH {
        return order.sort_unstable_by_key(|&(_, id)| (folded.get(id), terms.get(id)));
    }
    for (key, id) in order.iter_mut() {
        let rest = folded.get(*id).get(depth..).unwrap_or_default();
        let mut bytes = [0; 8];
        let length = rest.len().min(8);
        bytes[..length].copy_from_slice(&rest[..length]);
        *key = u64::from_be_bytes(bytes);
    }
    order.sort_unstable_by_key(|&(key, _)| key);
    for tied in order.chunk_by_mut(|a, b| a.0 == b.0).filter(|tied| tied.len() > 1) {
        sort_from(depth + 8, tied, folded, terms);
    }
}

struct Terms {
    bytes: Vec<u8>,
    ends: Vec<u32>,
}

impl Terms {
    #[inline]
    fn get(&self, id: u32) -> &[u8] {
        let start = id.checked_sub(1).map_or(0, |before| self.ends[before as usize]);
        &self.bytes[start as usize..self.ends[id as usize] as usize]
    }

    fn folded(&self) -> Terms {
        let mut folded = Terms { bytes: Vec::with_capacity(self.bytes.len()), ends: Vec::new() };
        for id in 0..self.ends.len() as u32 {
            push_folded(self.get(id), &mut folded.bytes);
            folded.ends.push(folded.bytes.len() as u32);
        }
        folded
    }
}

/// Appends the folded form of the UTF-8 in `term`.
#[inline]
pub(super) fn push_folded(term: &[u8], out: &mut Vec<u8>) {
    if term.is_ascii() {
        out.extend(term.iter().map(u8::to_ascii_lowercase));
    } else {
        out.extend_from_slice(fold(&String::from_utf8_lossy(term)).as_bytes());
    }
}

/// The terms of an [`Interner`] in dictionary order. A term's place in it is its rank.
pub(super) struct SortedTerms {
    terms: Terms,
    ids: Vec<u32>,
    ranks: Vec<u32>,
}

impl SortedTerms {
    pub(super) fn len(&self) -> usize {
        self.ids.len()
    }

    #[inline]
    pub(super) fn rank(&self, id: u32) -> u32 {
        self.ranks[id as usize]
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = &[u8]> {
        self.ids.iter().map(|&id| self.terms.get(id))
    }
}

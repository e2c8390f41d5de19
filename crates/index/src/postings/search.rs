//! Answers a [`Lookup`] from the postings of one segment.

use fathom_disk::Result;
use fathom_store::{Lookup, MatchTier, Role, TermPattern};
use fathom_text::Case;

use super::UNSPACED_TERM;
use super::budget::{BLOCK_COST, Budget};
use super::dictionary::{Cursor, Dictionary};
use super::entry::{Bounds, EntryReader, Use};
use crate::Hits;
use crate::bits::BitReader;
use crate::segment::Segment;

/// Listing the matching terms of up to so many blocks is quicker than testing terms one by one.
const FEW_BLOCKS: usize = 64;

pub(crate) struct Postings<'a> {
    pub(crate) words: Dictionary<'a>,
    pub(crate) marks: Dictionary<'a>,
    pub(crate) segment: &'a Segment,
}

impl Postings<'_> {
    pub(super) fn bounds(&self) -> Bounds {
        let chunks = self.segment.chunk_count() as u32;
        Bounds { chunks, words: self.words.len(), marks: self.marks.len() }
    }

    fn none(&self) -> Hits {
        Hits::none(self.bounds().chunks as usize)
    }

    pub(crate) fn find(&self, lookup: &Lookup) -> Result<Hits> {
        self.find_within(lookup, &Budget::unlimited())
    }

    fn find_within(&self, lookup: &Lookup, budget: &Budget) -> Result<Hits> {
        match lookup {
            Lookup::All => self.intersect(&[], budget, |_, _| Ok(())),
            Lookup::Term(pattern, role) => self.find_terms(pattern, *role, budget),
            Lookup::Pair { left, marks, right } => self.find_pairs([left, marks, right], budget),
            Lookup::Marks(pattern) => self.find_marks(pattern, budget),
            Lookup::Unspaced => {
                self.find_marks(&TermPattern::whole(UNSPACED_TERM, Case::Exact), budget)
            }
            Lookup::Any(lookups) => lookups.iter().try_fold(self.none(), |mut hits, lookup| {
                hits.unite(&self.find_within(lookup, budget)?);
                Ok(hits)
            }),
            Lookup::SameChunk(lookups) => self.intersect(lookups, budget, |hits, other| {
                hits.candidates.intersect_with(&other.candidates);
                Ok(())
            }),
            Lookup::SameBlob(lookups) => self.intersect(lookups, budget, |hits, other| {
                let starts = self.segment.blob_starts()?;
                for chunks in starts.windows(2).map(|it| it[0] as usize..it[1] as usize) {
                    if !other.candidates.contains_any_in_range(chunks.clone()) {
                        hits.candidates.remove_range(chunks);
                    }
                }
                Ok(())
            }),
        }
    }

    /// Narrows the first lookup's hits by each of the others that is quicker than reading them.
    /// What the first is certain of stays so while it is a candidate.
    fn intersect(
        &self,
        lookups: &[Lookup],
        budget: &Budget,
        narrow: impl Fn(&mut Hits, &Hits) -> Result<()>,
    ) -> Result<Hits> {
        let Some((first, others)) = lookups.split_first() else {
            let mut all = self.none();
            all.candidates.insert_range(..);
            return Ok(all);
        };
        let mut hits = self.find_within(first, budget)?;
        for lookup in others {
            if hits.candidates.is_clear() || budget.is_exceeded() {
                break;
            }
            let own_budget = Budget::to_narrow(hits.candidates.count_ones(..));
            let other = self.find_within(lookup, &own_budget)?;
            if !own_budget.is_exceeded() {
                narrow(&mut hits, &other)?;
            }
        }
        hits.certain.intersect_with(&hits.candidates);
        Ok(hits)
    }

    fn find_terms(&self, pattern: &TermPattern, role: Role, budget: &Budget) -> Result<Hits> {
        let (mut hits, mut entry) = (self.none(), EntryReader::default());
        for_each_entry(self.words, pattern, budget, |mut input| {
            entry.read_uses(&mut input, self.bounds(), |how, chunk| {
                let is_wanted = plays(how, role);
                if is_wanted {
                    hits.add_certain(chunk);
                }
                // A word ranks by all that it is; a symbol only by the kinds asked for.
                if is_wanted || !matches!(role, Role::Symbol(_)) {
                    match how {
                        Use::Written => {}
                        Use::Identifier => hits.raise(chunk as usize, MatchTier::IDENTIFIER),
                        Use::Symbol(kind) => hits.raise(chunk as usize, MatchTier::of(kind)),
                    }
                }
            });
            Ok(())
        })?;
        Ok(hits)
    }

    /// Only the candidates of the terms that match any of `patterns`, which spares reading what
    /// else a word is.
    pub(crate) fn find_candidates(&self, patterns: &[TermPattern], role: Role) -> Result<Hits> {
        let (mut hits, mut entry) = (self.none(), EntryReader::default());
        for pattern in patterns {
            if role != Role::Word {
                hits.candidates |= self.find(&Lookup::Term(pattern.clone(), role))?.candidates;
                continue;
            }
            for_each_entry(self.words, pattern, &Budget::unlimited(), |mut input| {
                let chunks = entry.read_written(&mut input, self.bounds());
                chunks.for_each(|chunk| hits.candidates.insert(chunk as usize));
                Ok(())
            })?;
        }
        Ok(hits)
    }

    fn find_marks(&self, pattern: &TermPattern, budget: &Budget) -> Result<Hits> {
        let (mut hits, mut chunks) = (self.none(), Vec::new());
        for_each_entry(self.marks, pattern, budget, |mut input| {
            input.subset(self.bounds().chunks, &mut chunks);
            chunks.iter().for_each(|&chunk| hits.candidates.insert(chunk as usize));
            Ok(())
        })?;
        Ok(hits)
    }

    fn find_pairs(&self, [left, marks, right]: [&TermPattern; 3], budget: &Budget) -> Result<Hits> {
        let (mut hits, bounds) = (self.none(), self.bounds());
        let Some(mut lefts) = Ranks::of(self.words, left, budget)? else { return Ok(hits) };
        let Some(mut marks) = Ranks::of(self.marks, marks, budget)? else { return Ok(hits) };

        let mut entry = EntryReader::default();
        for_each_entry(self.words, right, budget, |mut input| {
            entry.read_uses(&mut input, bounds, |_, _| {});
            let (wants_marks, wants_left) = (|it| marks.contain(it), |it| lefts.contain(it));
            let add = |chunk| hits.add_certain(chunk);
            if !entry.read_pairs(&mut input, bounds, wants_marks, wants_left, add)? {
                hits.candidates.extend(entry.chunks().iter().map(|&chunk| chunk as usize));
            }
            Ok(())
        })?;
        Ok(hits)
    }
}

/// Calls `visit` with the postings of each matching term, while the budget lasts.
fn for_each_entry(
    dictionary: Dictionary<'_>,
    pattern: &TermPattern,
    budget: &Budget,
    mut visit: impl FnMut(BitReader<'_>) -> Result<()>,
) -> Result<()> {
    let blocks = dictionary.blocks_for(pattern)?;
    if !budget.spend(blocks.len() * BLOCK_COST) {
        return Ok(());
    }
    dictionary.scan_blocks(pattern, &blocks, |cursor| {
        if budget.spend(cursor.postings_length()) {
            visit(BitReader::new(cursor.postings_start(usize::MAX)?))?;
        }
        Ok(())
    })
}

/// The ranks of the terms that match a pattern.
enum Ranks<'a> {
    All,
    /// Rising.
    Listed(Vec<u32>),
    /// Too many terms may match, so only those that are asked about are tested.
    Tested {
        cursor: Cursor<'a>,
        pattern: &'a TermPattern,
        end: u32,
    },
}

impl<'a> Ranks<'a> {
    /// `None` if no term matches, or the budget is used up.
    fn of(
        terms: Dictionary<'a>,
        pattern: &'a TermPattern,
        budget: &Budget,
    ) -> Result<Option<Self>> {
        if pattern.is_any() {
            return Ok(Some(Ranks::All));
        }
        let blocks = terms.blocks_for(pattern)?;
        if blocks.len() > FEW_BLOCKS {
            return Ok(Some(Ranks::Tested {
                cursor: Cursor::new(terms),
                pattern,
                end: terms.len(),
            }));
        }
        let mut ranks = Vec::new();
        if budget.spend(blocks.len() * BLOCK_COST) {
            terms.scan_blocks(pattern, &blocks, |cursor| {
                ranks.push(cursor.rank());
                Ok(())
            })?;
        }
        Ok((!ranks.is_empty()).then_some(Ranks::Listed(ranks)))
    }

    /// A rank past the last stands for no term, as before the first word of a file.
    #[inline]
    fn contain(&mut self, rank: u32) -> Result<bool> {
        Ok(match self {
            Ranks::All => true,
            Ranks::Listed(ranks) => ranks.binary_search(&rank).is_ok(),
            Ranks::Tested { cursor, pattern, end } => {
                rank < *end && pattern.matches_utf8(cursor.seek(rank)?)
            }
        })
    }
}

#[inline]
pub(super) fn plays(how: Use, role: Role) -> bool {
    match (how, role) {
        (Use::Written, Role::Word) | (Use::Identifier, Role::Identifier) => true,
        (Use::Symbol(kind), Role::Symbol(kinds)) => kinds.contains(kind),
        _ => false,
    }
}

//! Answers a [`Lookup`] from the postings of one segment.

use fathom_disk::Result;
use fathom_store::{Lookup, MatchTier, Role, TermPattern};
use fathom_text::Case;

use super::UNSPACED_TERM;
use super::dictionary::{Cursor, Dictionary};
use super::entry::{Bounds, EntryReader, Use};
use crate::Hits;
use crate::bits::BitReader;
use crate::segment::Segment;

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
        match lookup {
            Lookup::All => self.intersect(&[], |_, _| {}),
            Lookup::Term(pattern, role) => self.find_terms(pattern, *role),
            Lookup::Pair { left, marks, right } => self.find_pairs(left, marks, right),
            Lookup::Marks(pattern) => self.find_marks(pattern),
            Lookup::Unspaced => self.find_marks(&TermPattern::whole(UNSPACED_TERM, Case::Exact)),
            Lookup::Any(lookups) => lookups.iter().try_fold(self.none(), |mut hits, lookup| {
                hits.unite(&self.find(lookup)?);
                Ok(hits)
            }),
            Lookup::SameChunk(lookups) => self.intersect(lookups, |hits, other| {
                hits.candidates.intersect_with(&other.candidates)
            }),
            Lookup::SameBlob(lookups) => {
                let starts = self.segment.blob_starts()?;
                self.intersect(lookups, |hits, other| {
                    for chunks in starts.windows(2).map(|it| it[0] as usize..it[1] as usize) {
                        if !other.candidates.contains_any_in_range(chunks.clone()) {
                            hits.candidates.remove_range(chunks);
                        }
                    }
                })
            }
        }
    }

    /// Narrows the first lookup's hits by each of the others, until none is left. What the first is
    /// certain of stays so while it is a candidate.
    fn intersect(&self, lookups: &[Lookup], narrow: impl Fn(&mut Hits, &Hits)) -> Result<Hits> {
        let Some((first, others)) = lookups.split_first() else {
            let mut all = self.none();
            all.candidates.insert_range(..);
            return Ok(all);
        };
        let mut hits = self.find(first)?;
        for lookup in others {
            if !hits.candidates.is_clear() {
                narrow(&mut hits, &self.find(lookup)?);
            }
        }
        hits.certain.intersect_with(&hits.candidates);
        Ok(hits)
    }

    fn find_terms(&self, pattern: &TermPattern, role: Role) -> Result<Hits> {
        let (mut hits, mut entry) = (self.none(), EntryReader::default());
        self.words.for_each(pattern, |term| {
            entry.read_uses(&mut BitReader::new(term.postings), self.bounds(), |how, chunk| {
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
            self.words.for_each(pattern, |term| {
                let chunks = entry.read_written(&mut BitReader::new(term.postings), self.bounds());
                chunks.for_each(|chunk| hits.candidates.insert(chunk as usize));
                Ok(())
            })?;
        }
        Ok(hits)
    }

    fn find_marks(&self, pattern: &TermPattern) -> Result<Hits> {
        let (mut hits, mut chunks) = (self.none(), Vec::new());
        self.marks.for_each(pattern, |term| {
            BitReader::new(term.postings).subset(self.bounds().chunks, &mut chunks);
            chunks.iter().for_each(|&chunk| hits.candidates.insert(chunk as usize));
            Ok(())
        })?;
        Ok(hits)
    }

    fn find_pairs(
        &self,
        left: &TermPattern,
        marks: &TermPattern,
        right: &TermPattern,
    ) -> Result<Hits> {
        let (mut hits, bounds) = (self.none(), self.bounds());
        let wanted_marks = self.marks.ranks(marks)?;
        // Without a prefix, testing the words that do come before is cheaper than listing all that could.
        let wanted_lefts =
            if left.prefix().is_empty() { None } else { Some(self.words.ranks(left)?) };
        if wanted_marks.is_empty() || wanted_lefts.as_ref().is_some_and(Vec::is_empty) {
            return Ok(hits);
        }
        let mut cursor = Cursor::new(self.words);
        let mut wants_left = |rank: u32| match &wanted_lefts {
            Some(ranks) => Ok(ranks.binary_search(&rank).is_ok()),
            None if left.is_any() => Ok(true),
            None => Ok(rank != bounds.no_word() && left.matches_utf8(cursor.seek(rank)?)),
        };

        let mut entry = EntryReader::default();
        self.words.for_each(right, |term| {
            let mut input = BitReader::new(term.postings);
            entry.read_uses(&mut input, bounds, |_, _| {});
            if !entry.read_pairs(&mut input, bounds, &wanted_marks, &mut wants_left, |chunk| {
                hits.add_certain(chunk)
            })? {
                hits.candidates.extend(entry.chunks().iter().map(|&chunk| chunk as usize));
            }
            Ok(())
        })?;
        Ok(hits)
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

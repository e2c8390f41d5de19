//! Turns a [`Lookup`] into conditions on the chunks in a cluster.

use std::collections::BTreeMap;

use fathom_error::Result;
use fathom_store::{Lookup, MatchTier, Role, TermPattern, Test};
use fathom_syntax::Kind;
use fathom_text::Case;
use serde_json::json;

use super::dsl::Condition;
use super::expansion::{Expander, Words};
use super::members;
use super::regexp::{self, matching};
use crate::mapping::{self, ChunkFlag, IDENTIFIER, LONGEST_TERM, WORD, symbol_use};
use crate::reader::ClusterReader;
use crate::vocabulary::Usage;

/// OpenSearch takes 65,536 terms in one clause.
const MOST_TERMS_PER_CLAUSE: usize = 50_000;
/// In bytes. A longer regexp has a class such as `\w`, and takes milliseconds to compile each time.
const LONGEST_QUICK_REGEXP: usize = 500;

/// What the cluster can tell of one lookup.
pub(super) struct Probe {
    /// Every chunk that the lookup gives meets this.
    pub(super) possible: Condition,
    /// Every chunk that meets this holds what is asked for.
    pub(super) certain: Condition,
    /// What some chunk of the same file must meet besides.
    pub(super) elsewhere: Vec<Condition>,
    /// A file has the greatest tier whose condition one of its chunks meets.
    pub(super) tiers: Vec<(MatchTier, Condition)>,
}

impl Probe {
    pub(super) fn is_exact(&self) -> bool {
        self.possible == self.certain
    }

    fn doubtful(possible: Condition) -> Probe {
        Probe { possible, certain: Condition::Never, elsewhere: Vec::new(), tiers: Vec::new() }
    }
}

/// The terms that a pattern stands for.
enum Terms {
    Listed(Words),
    Regexp(String),
}

impl Terms {
    /// The condition that a chunk has one of the terms in one of these uses.
    fn used_as(&self, letters: &[char]) -> Condition {
        match self {
            _ if letters.is_empty() => Condition::Never,
            Terms::Regexp(regexp) => {
                let letters: String = letters.iter().copied().map(regexp::escaped).collect();
                matching(mapping::TERMS, &format!("[{letters}]{regexp}"))
            }
            Terms::Listed(words) => {
                let uses = words.iter().flat_map(|(word, usage)| {
                    letters.iter().filter(|&&it| usage.has(it)).map(move |it| format!("{it}{word}"))
                });
                let clause =
                    |terms: &[String]| json!({ "terms": { mapping::TERMS: terms } }).into();
                Condition::any(Vec::from_iter(uses).chunks(MOST_TERMS_PER_CLAUSE).map(clause))
            }
        }
    }
}

/// The letters of the uses in which a term plays `role`.
pub(super) fn letters_of(role: Role) -> Vec<char> {
    match role {
        Role::Word => vec![WORD, IDENTIFIER],
        Role::Identifier => vec![IDENTIFIER],
        Role::Symbol(kinds) => {
            Kind::ALL.iter().copied().filter(|&it| kinds.contains(it)).map(symbol_use).collect()
        }
    }
}

/// The condition that a chunk has one of `words` in one of these uses.
pub(super) fn words_used_as(words: &[(String, Usage)], letters: &[char]) -> Condition {
    Terms::Listed(words.iter().cloned().collect()).used_as(letters)
}

pub(super) struct Prober<'a> {
    pub(super) reader: &'a ClusterReader,
    pub(super) expander: Expander<'a>,
    /// Whether to send no regexp that the cluster could find too complex.
    pub(super) is_cautious: bool,
}

impl Prober<'_> {
    /// With `is_exact`, the first member of an intersection says all that the others do.
    pub(super) fn probe(&self, lookup: &Lookup, is_exact: bool) -> Result<Probe> {
        let probe = self.narrow(lookup, is_exact)?;
        Ok(Probe {
            possible: Condition::any([probe.possible, self.flagged(ChunkFlag::Crowded)]),
            certain: if is_exact { probe.certain } else { Condition::Never },
            elsewhere: (probe.elsewhere.into_iter())
                .map(|other| Condition::any([other, self.flagged(ChunkFlag::Crowded)]))
                .collect(),
            ..probe
        })
    }

    fn narrow(&self, lookup: &Lookup, is_exact: bool) -> Result<Probe> {
        Ok(match lookup {
            Lookup::All => Probe::doubtful(Condition::Always),
            Lookup::Term(pattern, role) => self.term(pattern, *role)?,
            Lookup::Pair { left, marks, right } => self.pair(left, marks, right)?,
            Lookup::Marks(pattern) => Probe::doubtful(match self.regexp(pattern) {
                Some(runs) => self.or_long(matching(mapping::MARKS, &runs), &[pattern]),
                None => Condition::Always,
            }),
            Lookup::Unspaced => Probe::doubtful(self.flagged(ChunkFlag::Unspaced)),
            Lookup::Any(members) => {
                let probes = members.iter().map(|member| self.narrow(member, is_exact));
                let probes: Vec<Probe> = probes.collect::<Result<_>>()?;
                Probe {
                    possible: Condition::any(probes.iter().map(|it| it.possible.clone())),
                    certain: Condition::any(probes.iter().map(|it| it.certain.clone())),
                    elsewhere: Vec::new(),
                    tiers: probes.into_iter().flat_map(|it| it.tiers).collect(),
                }
            }
            Lookup::SameChunk(members) | Lookup::SameBlob(members) => {
                let kept = match is_exact {
                    true => members.iter().take(1).collect(),
                    false => members::worthwhile(members, matches!(lookup, Lookup::SameBlob(_))),
                };
                let Some((first, others)) = kept.split_first() else {
                    return Ok(Probe::doubtful(Condition::Always));
                };
                let mut probe = self.narrow(first, is_exact)?;
                // A pair gives no tier, and neither does a word that takes its place.
                if matches!(members.first(), Some(Lookup::Pair { .. })) {
                    probe.tiers.clear();
                }
                for other in others {
                    let other = self.narrow(other, false)?.possible;
                    if matches!(lookup, Lookup::SameChunk(_)) {
                        probe.possible = Condition::all([probe.possible, other]);
                    } else {
                        probe.elsewhere.push(other);
                    }
                }
                probe
            }
        })
    }

    fn term(&self, pattern: &TermPattern, role: Role) -> Result<Probe> {
        let terms = self.terms(pattern)?;
        // A word ranks by all that it is; a symbol only by the kinds asked for.
        let mut letters = BTreeMap::<MatchTier, Vec<char>>::new();
        if !matches!(role, Role::Symbol(_)) {
            letters.insert(MatchTier::IDENTIFIER, vec![IDENTIFIER]);
        }
        let counts = |kind: &&Kind| !matches!(role, Role::Symbol(kinds) if !kinds.contains(**kind));
        for &kind in Kind::ALL.iter().filter(counts) {
            letters.entry(MatchTier::of(kind)).or_default().push(symbol_use(kind));
        }
        let certain = terms.used_as(&letters_of(role));
        Ok(Probe {
            possible: self.or_long(certain.clone(), &[pattern]),
            certain,
            elsewhere: Vec::new(),
            tiers: letters.into_iter().map(|(it, letters)| (it, terms.used_as(&letters))).collect(),
        })
    }

    fn pair(&self, left: &TermPattern, marks: &TermPattern, right: &TermPattern) -> Result<Probe> {
        // Pairs are many, and sorted by their right word.
        let is_cheap = !right.prefix().is_empty();
        let regexps = [right, marks, left].map(|pattern| self.regexp(pattern).filter(|_| is_cheap));
        let [Some(word), Some(between), Some(before)] = regexps else {
            return Ok(Probe::doubtful(self.term(right, Role::Word)?.possible));
        };
        let certain = matching(mapping::PAIRS, &format!("{word} {between} {before}"));
        let possible = self.or_long(certain.clone(), &[left, marks, right]);
        Ok(Probe { certain, ..Probe::doubtful(possible) })
    }

    fn terms(&self, pattern: &TermPattern) -> Result<Terms> {
        let (test, case) = pattern.test();
        if let (Test::Text { text, open_start: false, open_end: false }, Case::Exact) = (test, case)
        {
            let listable = (text.len() <= LONGEST_TERM).then(|| (text.clone(), Usage::ANY));
            return Ok(Terms::Listed(listable.into_iter().collect()));
        }
        let regexp = self.regexp(pattern);
        let is_quick = |regexp: &String| match test {
            Test::Text { open_start, .. } => !open_start,
            Test::Regex(_) => !pattern.prefix().is_empty() && regexp.len() <= LONGEST_QUICK_REGEXP,
            Test::Between(..) | Test::Near { .. } => true,
        };
        if let Some(regexp) = regexp.clone().filter(|it| is_quick(it) || pattern.is_any()) {
            return Ok(Terms::Regexp(regexp));
        }
        let blocks = self.expander.find(pattern, !self.is_cautious)?;
        match regexp.filter(|_| self.expander.are_too_many(&blocks)) {
            Some(regexp) => Ok(Terms::Regexp(regexp)),
            None => self.expander.words(pattern, blocks, u64::MAX).map(Terms::Listed),
        }
    }

    fn regexp(&self, pattern: &TermPattern) -> Option<String> {
        let is_safe = !self.is_cautious || !matches!(pattern.test().0, Test::Regex(_));
        regexp::of(pattern).filter(|_| is_safe)
    }

    /// Also admits chunks with a term too long to list, if one of `patterns` could match it.
    fn or_long(&self, listed: Condition, patterns: &[&TermPattern]) -> Condition {
        // Folding makes a character a third as long at most.
        let is_short =
            |it: &&TermPattern| it.folded_whole().is_some_and(|it| it.len() <= LONGEST_TERM / 3);
        if patterns.iter().all(is_short) {
            listed
        } else {
            Condition::any([listed, self.flagged(ChunkFlag::LongTerm)])
        }
    }

    fn flagged(&self, flag: ChunkFlag) -> Condition {
        match self.reader.catalog.holdings.chunk_flags & flag.bit() {
            0 => Condition::Never,
            _ => Condition::term(mapping::CHUNK_FLAGS, flag.name()),
        }
    }
}

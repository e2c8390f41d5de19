//! Orders candidates without reading them.
//!
//! Only what is the same however blobs fall into segments counts, so that an updated index ranks
//! as a fresh one does. Relevance is a whole number that a 32-bit float holds exactly, so that a
//! cluster can compute the very same. Only [`TYPED_BONUS`] depends on the store, until the engine
//! has checked it.

use std::cmp::Reverse;

use fathom_error::Result;
use fathom_text::compose;

use crate::{
    BlobHits, Candidate, CandidateChunks, Category, Clause, ContentVerifier, Facts, FileFilter,
    FileId, Filter, Lookup, MatchTier, Order, PathPattern, Plan, Stamp, TermPattern,
};

/// What a file gains by being a candidate for [`Plan::typed`]. The engine takes it back from those
/// that do not match.
pub const TYPED_BONUS: u32 = 1 << 23;
/// What a file gains by being no test, and neither generated nor vendored.
pub const SOURCE_BONUS: u32 = 1 << 22;
/// What a file gains for each word in the chunk that holds the most of them.
pub const WORD_STEP: u32 = 1 << 19;
/// How many of a query's words count for [`WORD_STEP`].
pub const MOST_WORDS: usize = 7;
/// What a file gains for each level of its match tier. Scores stay below this.
pub const TIER_STEP: u32 = 1 << 16;
/// The weight of one matching term, where a query's terms are few enough.
const USUAL_WEIGHT: f64 = 2000.0;
/// With their bonuses, weights that add up to this stay below [`TIER_STEP`].
const ALL_WEIGHTS: f64 = 27_000.0;

pub fn sort(candidates: &mut [Candidate]) {
    candidates.sort_unstable_by_key(|candidate| (Reverse(candidate.rank), candidate.file));
}

/// What a file gains by being named after a term of this weight.
pub fn name_bonus(weight: u32) -> u32 {
    weight * 9 / 10
}

/// Whether a file gains the [`SOURCE_BONUS`].
pub fn is_source(flags: u8) -> bool {
    crate::category_in(flags) == Category::Source
}

/// The terms that a file at `path` is named after, but for the case of ASCII letters.
pub fn stems(path: &str) -> impl Iterator<Item = &str> {
    let name = name_of(path);
    name.match_indices('.').map(|(dot, _)| &name[..dot]).chain([name])
}

/// Scores the files of one plan.
pub struct Scorer<'a> {
    plan: &'a Plan,
    /// By clause; `None` under a negation.
    pub weights: Vec<Option<u32>>,
    /// The clauses that count for [`WORD_STEP`]: none, or at least two.
    pub words: Vec<usize>,
    /// The phrases and regexes that count. Which files are candidates for them depends on the
    /// store, so they take reading, and count only in a query that gives weights.
    read_clauses: Vec<(usize, u32)>,
    /// The path patterns that count towards the score, in a plan without clauses.
    path_patterns: Vec<&'a PathPattern>,
}

impl<'a> Scorer<'a> {
    pub fn new(plan: &'a Plan) -> Scorer<'a> {
        let boosts = || plan.clauses.iter().map(|clause| clause.boost.map(f64::from));
        let unit = USUAL_WEIGHT.min(ALL_WEIGHTS / boosts().flatten().sum::<f64>());
        let weights: Vec<_> = boosts().map(|boost| Some((boost? * unit) as u32)).collect();
        let has_boosts = plan.has_boosts();
        let is_word = |clause: &Clause| {
            matches!(
                clause,
                Clause { lookup: Lookup::Term(..), languages: None, boost: Some(_), .. }
            )
        };
        let words = (0..plan.clauses.len()).filter(|&index| is_word(&plan.clauses[index]));
        let mut words: Vec<usize> = words.take(MOST_WORDS).collect();
        if has_boosts || words.len() < 2 {
            words.clear();
        }
        let read_clauses = (plan.clauses.iter().zip(&weights).enumerate())
            .filter(|(_, (clause, _))| has_boosts && !matches!(clause.lookup, Lookup::Term(..)))
            .filter_map(|(index, (_, &weight))| Some((index, weight?)))
            .collect();
        let path_patterns =
            if plan.clauses.is_empty() { path_patterns(&plan.filter) } else { Vec::new() };
        Scorer { plan, weights, words, read_clauses, path_patterns }
    }

    /// Whether [`weigh_by_content`](Self::weigh_by_content) gives anything.
    pub fn needs_content(&self) -> bool {
        !self.read_clauses.is_empty()
    }

    /// Whether a file's path can change its score.
    pub fn needs_path(&self) -> bool {
        let may_be_name = |clause: &Clause| matches!(&clause.lookup, Lookup::Term(term, _) if term.folded_whole().is_some());
        !self.path_patterns.is_empty() || self.plan.clauses.iter().any(may_be_name)
    }

    /// A file's match tier and score, given what the postings hold for each clause.
    #[inline]
    pub fn weigh(&self, file: Facts<'_>, evidence: impl Fn(usize) -> BlobHits) -> (MatchTier, u32) {
        let name = name_of(file.path);
        let matching = self.path_patterns.iter().filter(|pattern| pattern.matches(name));
        let (mut tier, mut score) = (MatchTier::TEXT, matching.count() as u32);
        for (index, (clause, weight)) in self.plan.clauses.iter().zip(&self.weights).enumerate() {
            let Some(weight) = weight.filter(|_| clause.applies_to(file.language)) else {
                continue;
            };
            let BlobHits { chunks, all_chunks, tier: own } = evidence(index);
            tier = tier.max(own);
            if let (Lookup::Term(pattern, _), 1..) = (&clause.lookup, chunks) {
                // Going by the share of chunks, and not by their number, keeps the same few giant
                // files from leading every search.
                let spread = u64::from(weight) * chunks as u64 / (2 * (all_chunks as u64 + 1));
                score += weight + spread as u32;
                score += if is_named_after(name, pattern) { name_bonus(weight) } else { 0 };
            }
        }
        (tier, score)
    }

    /// What to add to a file's score for words that stand close together.
    #[inline]
    pub fn weigh_closeness(&self, file: FileId, candidate_chunks: &impl CandidateChunks) -> u32 {
        let may_match = |clause| candidate_chunks.verdict(clause, file) != Some(false);
        let bonus = if self.plan.typed.is_some_and(may_match) { TYPED_BONUS } else { 0 };
        match self.words[..] {
            [] => bonus,
            _ => bonus + candidate_chunks.most_in_one_chunk(&self.words, file) as u32 * WORD_STEP,
        }
    }

    /// What to add to a file's score for the phrases and regexes that match.
    #[inline]
    pub fn weigh_by_content(
        &self,
        file: FileId,
        candidate_chunks: &dyn CandidateChunks,
        content_verifier: &dyn ContentVerifier,
    ) -> Result<u32> {
        let mut score = 0;
        for &(index, weight) in &self.read_clauses {
            let read = || content_verifier.finds(index, file, candidate_chunks.chunks(index, file));
            score += if candidate_chunks.verdict(index, file).map_or_else(read, Ok)? {
                weight
            } else {
                0
            };
        }
        Ok(score)
    }

    /// For [`Candidate::rank`].
    #[inline]
    pub fn rank(
        &self,
        file: Facts<'_>,
        tier: MatchTier,
        score: u32,
        stamp: impl FnOnce() -> Result<Stamp>,
    ) -> Result<i64> {
        Ok(match self.plan.order {
            Order::Relevance => {
                let bonus = if is_source(file.flags) { SOURCE_BONUS } else { 0 };
                i64::from(bonus + u32::from(tier.level()) * TIER_STEP + score)
            }
            Order::Modified => stamp()?.modified_ns,
            Order::Path => 0,
        })
    }
}

fn name_of(path: &str) -> &str {
    &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..]
}

/// Whether the pattern is one of the name's [`stems`].
fn is_named_after(name: &str, pattern: &TermPattern) -> bool {
    let Some(word) = pattern.folded_whole() else { return false };
    compose(name).split_at_checked(word.len()).is_some_and(|(stem, rest)| {
        (rest.is_empty() || rest.starts_with('.')) && stem.eq_ignore_ascii_case(word)
    })
}

/// The path patterns that are asked for rather than ruled out.
fn path_patterns(filter: &Filter) -> Vec<&PathPattern> {
    match filter {
        Filter::File(FileFilter::Path(pattern)) => vec![pattern],
        Filter::And(members) | Filter::Or(members) => {
            members.iter().flat_map(path_patterns).collect()
        }
        _ => Vec::new(),
    }
}

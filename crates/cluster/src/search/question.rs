//! A whole plan as OpenSearch's queries: which files match, in three values, and how they rank.

use fathom_error::Result;
use fathom_store::rank::{self, SOURCE_BONUS, Scorer, TIER_STEP, TYPED_BONUS, WORD_STEP};
use fathom_store::{Clause, Filter, Lookup, MatchTier, Plan, Scope};
use serde_json::{Value, json};

use super::catalog_filters::{files_passing, is_about_projects, narrowed};
use super::dsl::Condition;
use super::probe::Probe;
use crate::catalog::Catalog;

/// Must agree with [`Scorer::weigh`]. `_score` is the number of chunks that hold the term.
const TERM_SCORE: &str = "long weight = params.weight; \
    return weight + weight * (long) _score / (2 * (doc['chunk_count'].value + 1));";

pub(super) struct SearchQuery<'a> {
    pub(super) plan: &'a Plan,
    /// One for each clause.
    pub(super) probes: &'a [Probe],
    pub(super) catalog: &'a Catalog,
    /// No other files are asked about.
    pub(super) scope: &'a Scope,
}

/// The files where a filter may hold, and those among them where it certainly does.
pub(super) struct Verdicts {
    pub(super) possible: Condition,
    pub(super) certain: Condition,
}

impl Verdicts {
    pub(super) fn join(members: Vec<Verdicts>, join: fn(Vec<Condition>) -> Condition) -> Verdicts {
        let (possible, certain) = members.into_iter().map(|it| (it.possible, it.certain)).unzip();
        Verdicts { possible: join(possible), certain: join(certain) }
    }

    pub(super) fn doubtful(&self) -> Condition {
        if self.possible == self.certain {
            return Condition::Never;
        }
        Condition::all([self.possible.clone(), self.certain.clone().negated()])
    }
}

impl SearchQuery<'_> {
    pub(super) fn verdicts(&self, filter: &Filter) -> Result<Verdicts> {
        let each =
            |members: &[Filter]| members.iter().map(|it| self.verdicts(it)).collect::<Result<_>>();
        Ok(match filter {
            Filter::Clause(index) => self.verdicts_of_clause(*index),
            Filter::File(_) => {
                let SearchQuery { catalog, scope, .. } = *self;
                let numbers = match is_about_projects(filter) {
                    true => catalog.holdings_in(&narrowed(catalog, scope, &[filter]))?.files,
                    false => catalog.numbers(files_passing(catalog, scope, &[filter])?),
                };
                let files = Condition::numbers("file", numbers);
                Verdicts { possible: files.clone(), certain: files }
            }
            Filter::Not(inner) => {
                let Verdicts { possible, certain } = self.verdicts(inner)?;
                Verdicts { possible: certain.negated(), certain: possible.negated() }
            }
            Filter::And(members) => Verdicts::join(each(members)?, Condition::all),
            Filter::Or(members) => Verdicts::join(each(members)?, Condition::any),
        })
    }

    fn verdicts_of_clause(&self, index: usize) -> Verdicts {
        let (probe, language) = (&self.probes[index], in_language(&self.plan.clauses[index]));
        let needed = [&probe.possible].into_iter().chain(&probe.elsewhere).cloned();
        Verdicts {
            possible: Condition::all(
                needed.map(Condition::in_some_chunk).chain([language.clone()]),
            ),
            certain: Condition::all([probe.certain.clone().in_some_chunk(), language]),
        }
    }

    /// Queries whose scores add up to the rank of a file by relevance.
    pub(super) fn relevance(&self, scorer: &Scorer<'_>, source_files: &Condition) -> Vec<Value> {
        let mut queries = Vec::from_iter(source_files.clone().scoring(SOURCE_BONUS));
        queries.extend(tier(self.plan.clauses.iter().zip(self.probes)));
        queries.extend(self.closeness(scorer));
        for (index, (clause, weight)) in self.plan.clauses.iter().zip(&scorer.weights).enumerate() {
            let (Lookup::Term(pattern, _), Some(weight)) = (&clause.lookup, *weight) else {
                continue;
            };
            let Some(each_chunk) = self.holding(index).scoring(1) else { continue };
            let chunks =
                json!({ "nested": { "path": "chunks", "score_mode": "sum", "query": each_chunk } });
            let script = json!({ "source": TERM_SCORE, "params": { "weight": weight } });
            let stem = pattern.folded_whole().map(|word| Condition::term("stems", word));
            let bonus =
                Vec::from_iter(stem.and_then(|stem| stem.scoring(rank::name_bonus(weight))));
            queries.push(json!({ "bool": {
                "filter": in_language(clause),
                "must": { "script_score": { "query": chunks, "script": script } },
                "should": bonus,
            } }));
        }
        queries
    }

    /// Must agree with [`Scorer::weigh_closeness`].
    fn closeness(&self, scorer: &Scorer<'_>) -> impl Iterator<Item = Value> {
        let typed = self.plan.typed.map(|clause| self.verdicts_of_clause(clause).possible);
        let words: Vec<Value> =
            scorer.words.iter().filter_map(|&it| self.holding(it).scoring(WORD_STEP)).collect();
        let best_chunk = (!words.is_empty()).then(|| {
            let each_chunk = json!({ "bool": { "should": words } });
            json!({ "nested": { "path": "chunks", "score_mode": "max", "query": each_chunk } })
        });
        typed.and_then(|files| files.scoring(TYPED_BONUS)).into_iter().chain(best_chunk)
    }

    /// The chunks in which a term weighs. One with `in:` is never certain, yet it weighs in a file
    /// that matches anyway.
    fn holding(&self, clause: usize) -> Condition {
        let probe = &self.probes[clause];
        if self.plan.clauses[clause].is_exact { &probe.certain } else { &probe.possible }.clone()
    }
}

/// A query that scores a file by its match tier, unless no file can have one.
pub(super) fn tier<'a>(clauses: impl Iterator<Item = (&'a Clause, &'a Probe)>) -> Option<Value> {
    let mut levels = Vec::new();
    for (clause, probe) in clauses.filter(|(clause, _)| clause.boost.is_some()) {
        levels.extend(probe.tiers.iter().filter_map(|(tier, chunks)| {
            let files = Condition::all([chunks.clone().in_some_chunk(), in_language(clause)]);
            files.scoring(u32::from(tier.level()) * TIER_STEP)
        }));
    }
    (!levels.is_empty()).then(|| json!({ "dis_max": { "queries": levels } }))
}

pub(super) fn tier_in(score: f64) -> MatchTier {
    MatchTier::from_level((score as u32 % WORD_STEP / TIER_STEP) as u8)
}

/// The files that meet `filter`, scored by the sum of `scores`.
pub(super) fn scored(filter: Condition, scores: &[Value]) -> Value {
    json!({ "bool": { "filter": filter, "should": scores, "minimum_should_match": 0 } })
}

fn in_language(clause: &Clause) -> Condition {
    clause.languages.as_ref().map_or(Condition::Always, |languages| {
        let names: Vec<&str> = languages.iter().map(|language| language.name()).collect();
        json!({ "terms": { "language": names } }).into()
    })
}

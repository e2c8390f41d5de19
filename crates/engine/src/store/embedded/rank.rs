//! Orders candidates without reading them.
//!
//! Only what is the same however blobs fall into segments counts, so that an updated index ranks
//! as a fresh one does.

use std::cmp::Reverse;

use fathom_index::{Lookup, Standing, TermPattern};

use super::select::{Answers, Rows};
use crate::store::{Candidate, FileFilter, FileId, Filter, Leads, PathPattern, Plan, Referee};
use crate::{Category, Order, Result};

/// What a file gains by being named after the term, in units of one matching term.
const NAME_BONUS: f32 = 0.9;
/// What it gains at most by matching throughout. Going by the share of chunks, and not by their
/// number, keeps the same few giant files from leading every search.
const SPREAD_BONUS: f32 = 0.5;

pub(super) fn sort(
    plan: &Plan,
    answers: &Answers<'_>,
    rows: &Rows,
    referee: &dyn Referee,
) -> Result<Vec<Candidate>> {
    let catalog = answers.catalog;
    let path_patterns = path_patterns(&plan.filter);
    let has_boosts =
        plan.clauses.iter().any(|clause| clause.boost.is_some_and(|boost| boost != 1.0));
    let mut keyed = Vec::with_capacity(rows.possible.count_ones(..));
    for row in rows.possible.ones() {
        let (standing, mut score) = weigh(plan, answers, &path_patterns, row);
        if has_boosts {
            score += weigh_by_content(plan, answers, FileId(row), referee)?;
        }
        let key = match plan.order {
            Order::Relevance => {
                let is_source =
                    Category::from_flags(catalog.rows()[row].flags()) == Category::Source;
                // The bits of positive floats sort as the floats do.
                (is_source, standing, i64::from(score.to_bits()))
            }
            Order::Modified => (false, Standing::TEXT, catalog.stamp(row)?.modified_ns),
            Order::Path => (false, Standing::TEXT, 0),
        };
        keyed.push((
            key,
            Candidate { file: FileId(row), is_certain: rows.certain.contains(row), standing },
        ));
    }
    // Rows are sorted by path, and a stable sort leaves ties so.
    keyed.sort_by_key(|&(key, _)| Reverse(key));
    Ok(keyed.into_iter().map(|(_, candidate)| candidate).collect())
}

fn weigh(
    plan: &Plan,
    answers: &Answers<'_>,
    path_patterns: &[&PathPattern],
    row: usize,
) -> (Standing, f32) {
    let path = answers.catalog.path(row);
    let name = &path[path.bytes().rposition(|byte| byte == b'/').map_or(0, |slash| slash + 1)..];
    let (mut standing, mut score) = (Standing::TEXT, 0.0);
    for (index, clause) in plan.clauses.iter().enumerate() {
        let Some((boost, evidence)) =
            clause.boost.and_then(|boost| Some((boost, answers.evidence(index, row)?)))
        else {
            continue;
        };
        standing = standing.max(evidence.standing);
        if let Lookup::Term(pattern, _) = &clause.lookup {
            let spread = SPREAD_BONUS * evidence.chunks as f32 / (evidence.all_chunks + 1) as f32;
            score += boost
                * (1.0 + spread + if is_named_after(name, pattern) { NAME_BONUS } else { 0.0 });
        }
    }
    if plan.clauses.is_empty() {
        score += path_patterns.iter().filter(|pattern| pattern.matches(name)).count() as f32;
    }
    (standing, score)
}

/// The weight of the phrases and regexes that match. Which files are candidates for them depends on
/// the segments, so this reads content, and is done only for a query that gives weights.
fn weigh_by_content(
    plan: &Plan,
    answers: &Answers<'_>,
    file: FileId,
    referee: &dyn Referee,
) -> Result<f32> {
    let mut score = 0.0;
    for (index, clause) in plan.clauses.iter().enumerate() {
        let Some(boost) = clause.boost.filter(|_| !matches!(clause.lookup, Lookup::Term(..)))
        else {
            continue;
        };
        if answers
            .verdict(index, file)
            .map_or_else(|| referee.finds(index, file, answers.chunks(index, file)), Ok)?
        {
            score += boost;
        }
    }
    Ok(score)
}

fn is_named_after(name: &str, pattern: &TermPattern) -> bool {
    let stem =
        pattern.folded_whole().and_then(|word| Some((word, name.split_at_checked(word.len())?)));
    stem.is_some_and(|(word, (stem, rest))| {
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

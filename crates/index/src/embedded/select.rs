//! Runs a plan on sets of catalog rows, in a logic of three values: no, perhaps and certainly.

use fathom_error::Result;
use fathom_store::rank::{MOST_WORDS, Scorer, sort};
use fathom_store::{
    BlobHits, Candidate, CandidateChunks, Clause, ContentVerifier, FileFilter, FileId, Filter,
    PathPattern, Plan, Scope, Selection,
};
use fathom_text::find_literal_candidate;
use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use crate::{BlobId, Catalog, Found, Snapshot};

/// Handing fewer rows to another thread would take longer than it saves.
const ROWS_PER_TASK: usize = 256;

pub(super) fn run<'a>(
    snapshot: &'a Snapshot,
    plan: &Plan,
    scope: &Scope,
    content_verifier: &dyn ContentVerifier,
) -> Result<Selection<'a>> {
    let catalog = snapshot.catalog();
    let mut answers = Answers { catalog, clauses: Vec::new() };
    for clause in &plan.clauses {
        content_verifier.cancellation().check()?;
        answers.clauses.push(Answer::find(snapshot, clause)?);
    }
    let in_scope = catalog.rows_in_scope(scope)?;
    let rows = answers.evaluate(&plan.filter, &in_scope)?;

    let scorer = Scorer::new(plan);
    let needs_path = scorer.needs_path();
    let read = |row| Ok((row, scorer.weigh_by_content(FileId(row), &answers, content_verifier)?));
    let read: Vec<(usize, u32)> = rows.possible.ones().map(read).collect::<Result<_>>()?;
    let weigh = |&(row, by_content): &(usize, u32)| {
        let stored = if needs_path { catalog.row(row) } else { catalog.row_without_path(row) };
        let (file, facts) = (FileId(row), catalog.facts(stored));
        let (tier, score) = scorer.weigh(facts, |clause| answers.evidence(clause, stored.blob));
        let score = score + scorer.weigh_closeness(file, &answers) + by_content;
        // The catalog remembers a damaged stamp, and the check below reports it.
        let rank = scorer.rank(facts, tier, score, || Ok(catalog.stamp(row)?)).unwrap_or(0);
        Candidate { file, is_certain: rows.certain.contains(row), tier, rank }
    };
    let mut candidates: Vec<_> = read.par_iter().with_min_len(ROWS_PER_TASK).map(weigh).collect();
    catalog.check()?;
    sort(&mut candidates);
    Ok(Selection { candidates, remainder: None, candidate_chunks: Box::new(answers) })
}

/// The rows where a filter may hold, and those among them where it certainly does.
struct Rows {
    possible: FixedBitSet,
    certain: FixedBitSet,
}

impl Rows {
    fn exactly(rows: FixedBitSet) -> Rows {
        Rows { possible: rows.clone(), certain: rows }
    }
}

/// What the postings say about one clause.
struct Answer<'a> {
    /// `None` if no file is in a language that the clause applies to.
    found: Option<Found<'a>>,
    rows: Rows,
}

impl<'a> Answer<'a> {
    fn find(snapshot: &'a Snapshot, clause: &Clause) -> Result<Answer<'a>> {
        let catalog = snapshot.catalog();
        let applies: Vec<bool> =
            catalog.languages().iter().map(|&language| clause.applies_to(language)).collect();
        let found = applies.contains(&true).then(|| snapshot.find(&clause.lookup)).transpose()?;
        let mut rows = Rows::exactly(FixedBitSet::with_capacity(catalog.row_count()));
        for (blob, is_certain) in found.iter().flat_map(Found::blobs) {
            catalog.holders(blob, |row| {
                if clause.languages.is_none() || applies[catalog.row_without_path(row).language] {
                    rows.possible.insert(row);
                    rows.certain.set(row, clause.is_exact && is_certain);
                }
            })?;
        }
        Ok(Answer { found, rows })
    }
}

struct Answers<'a> {
    catalog: &'a Catalog,
    clauses: Vec<Answer<'a>>,
}

impl Answers<'_> {
    /// What the postings hold for a clause in a blob, whatever its language.
    fn evidence(&self, clause: usize, blob: BlobId) -> BlobHits {
        let found = self.clauses[clause].found.as_ref();
        found.map(|found| found.evidence(blob)).unwrap_or_default()
    }

    fn found(&self, clause: usize, row: usize) -> Option<&Found<'_>> {
        let answer = &self.clauses[clause];
        answer.found.as_ref().filter(|_| answer.rows.possible.contains(row))
    }

    /// Gives only rows among the searched files, `domain`.
    fn evaluate(&self, filter: &Filter, domain: &FixedBitSet) -> Result<Rows> {
        Ok(match filter {
            Filter::Clause(index) => {
                let rows = &self.clauses[*index].rows;
                Rows { possible: &rows.possible & domain, certain: &rows.certain & domain }
            }
            Filter::File(filter) => Rows::exactly(self.filter_files(filter, domain)?),
            Filter::Not(inner) => {
                let inner = self.evaluate(inner, domain)?;
                Rows { possible: domain ^ &inner.certain, certain: domain ^ &inner.possible }
            }
            Filter::And(members) => {
                // Clauses are answered already, and leave fewer paths to match.
                let (clauses, others): (Vec<_>, Vec<_>) =
                    members.iter().partition(|member| matches!(member, Filter::Clause(_)));
                let mut all = Rows::exactly(domain.clone());
                for member in clauses.into_iter().chain(others) {
                    let rows = self.evaluate(member, &all.possible)?;
                    all = Rows { certain: &rows.certain & &all.certain, ..rows };
                }
                all
            }
            Filter::Or(members) => {
                let mut any = Rows::exactly(FixedBitSet::with_capacity(domain.len()));
                for member in members {
                    let rows = self.evaluate(member, domain)?;
                    any.possible |= rows.possible;
                    any.certain |= rows.certain;
                }
                any
            }
        })
    }

    fn filter_files(&self, filter: &FileFilter, domain: &FixedBitSet) -> Result<FixedBitSet> {
        let catalog = self.catalog;
        let accepts = |row: usize| filter.accepts(catalog.facts(catalog.row(row)));
        let mut rows = match filter {
            // One scan of all the paths is far quicker than starting on each.
            FileFilter::Path(PathPattern::Steps { required_literal, .. })
                if !required_literal.is_empty() && domain.count_ones(..) * 8 >= domain.len() =>
            {
                catalog.rows_where(|paths| find_literal_candidate(paths, required_literal))?
            }
            _ => domain.ones().collect(),
        };
        rows.retain(|&row| domain.contains(row));
        let rows = rows.into_par_iter().with_min_len(ROWS_PER_TASK).filter(|&row| accepts(row));
        let mut kept = FixedBitSet::with_capacity(domain.len());
        kept.extend(rows.collect::<Vec<_>>());
        Ok(kept)
    }
}

impl CandidateChunks for Answers<'_> {
    fn chunks(&self, clause: usize, FileId(row): FileId) -> Vec<usize> {
        self.found(clause, row)
            .map(|found| found.chunks(self.catalog.row_without_path(row).blob))
            .unwrap_or_default()
    }

    /// Is asked of every candidate, so it makes no lists.
    fn most_in_one_chunk(&self, clauses: &[usize], FileId(row): FileId) -> usize {
        let blob = self.catalog.row_without_path(row).blob;
        let hits: [_; MOST_WORDS] =
            std::array::from_fn(|place| self.found(*clauses.get(place)?, row)?.around(blob));
        let hits = || hits.iter().flatten();
        let count = |chunk| hits().filter(|(hits, _)| hits.candidates.contains(chunk)).count();
        hits().next().and_then(|(_, chunks)| chunks.clone().map(count).max()).unwrap_or(0)
    }

    fn verdict(&self, clause: usize, FileId(row): FileId) -> Option<bool> {
        let Rows { possible, certain } = &self.clauses[clause].rows;
        (possible.contains(row) == certain.contains(row)).then(|| certain.contains(row))
    }
}

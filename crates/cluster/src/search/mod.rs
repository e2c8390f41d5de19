//! Searching a cluster.
//!
//! The files that certainly match stay there, and only their number and a page of them come back.
//! Files in doubt come with their candidate chunks, for the engine to read.

mod candidate_chunks;
pub(super) mod dsl;
mod probe;
mod question;
mod regexp;
mod remainder;
mod searched;
mod terms;

use std::sync::Arc;

use fathom_error::{CancellationToken, Result};
use fathom_store::rank::{self, Scorer};
use fathom_store::{
    Candidate, CandidateChunks, Clause, ContentVerifier, Facts, FileId, Filter, Lookup, Plan, Role,
    Scope, Selection, TermPattern,
};

use super::Fault;
use super::reader::ClusterReader;
use super::vocabulary::LastPage;
use candidate_chunks::{ChunkRequest, ClusterCandidateChunks};
use dsl::Condition;
use probe::Prober;
use question::{SearchQuery, Verdicts};
use remainder::Counted;
use searched::SearchedFiles;

pub(super) use searched::SearchedFilesCache;
pub(super) use terms::terms;

pub(super) fn select<'a>(
    reader: &'a ClusterReader,
    plan: &Plan,
    scope: &Scope,
    content_verifier: &dyn ContentVerifier,
) -> Result<Selection<'a>> {
    let mut members = Vec::new();
    conjuncts(&plan.filter, &mut members);
    let (on_content, on_catalog): (Vec<_>, Vec<_>) = members.into_iter().partition(|it| reads(it));

    let catalog = &reader.catalog;
    let searched = if on_catalog.is_empty() {
        reader.searched_files.of(catalog, scope)
    } else {
        let passes = |facts| scope.holds(facts) && on_catalog.iter().all(|it| accepts(it, facts));
        let files = catalog.files().filter(|&file| passes(catalog.facts(file)));
        Arc::new(SearchedFiles::new(catalog.holdings_of(files)))
    };
    let search =
        Search { reader, plan, conjuncts: &on_content, searched: &searched, content_verifier };
    with_fallback(|is_cautious| search.run(is_cautious))
}

/// The cluster may find a query too large or too complex, and is then asked in smaller pieces.
fn with_fallback<T>(attempt: impl Fn(bool) -> Result<T>) -> Result<T> {
    match attempt(false) {
        Err(error) if Fault::is_too_large(&error) => attempt(true),
        outcome => outcome,
    }
}

fn conjuncts<'a>(filter: &'a Filter, found: &mut Vec<&'a Filter>) {
    match filter {
        Filter::And(members) => members.iter().for_each(|member| conjuncts(member, found)),
        other => found.push(other),
    }
}

/// Whether a filter asks about content.
fn reads(filter: &Filter) -> bool {
    match filter {
        Filter::Clause(_) => true,
        Filter::File(_) => false,
        Filter::And(members) | Filter::Or(members) => members.iter().any(reads),
        Filter::Not(inner) => reads(inner),
    }
}

/// Decides a filter that does not ask about content.
fn accepts(filter: &Filter, file: Facts<'_>) -> bool {
    match filter {
        Filter::Clause(_) => false,
        Filter::File(filter) => filter.accepts(file),
        Filter::And(members) => members.iter().all(|member| accepts(member, file)),
        Filter::Or(members) => members.iter().any(|member| accepts(member, file)),
        Filter::Not(inner) => !accepts(inner, file),
    }
}

struct Search<'a, 'b> {
    reader: &'a ClusterReader,
    plan: &'b Plan,
    /// What is left of the plan's filter for the searched files.
    conjuncts: &'b [&'b Filter],
    searched: &'b SearchedFiles,
    content_verifier: &'b dyn ContentVerifier,
}

impl<'a> Search<'a, '_> {
    fn run(&self, is_cautious: bool) -> Result<Selection<'a>> {
        let Search { reader, plan, searched, .. } = *self;
        let (vocabularies, cancellation) =
            (&searched.vocabularies, self.content_verifier.cancellation());
        let prober = Prober {
            reader,
            vocabularies,
            is_cautious,
            cancellation,
            last_page: LastPage::default(),
        };
        let probe = |clause: &Clause| {
            self.go_on()?;
            prober.probe(&clause.lookup, clause.is_exact)
        };
        let probes = plan.clauses.iter().map(probe).collect::<Result<_>>()?;
        let (candidate_chunks, scorer) =
            (ClusterCandidateChunks::new(reader, &plan.clauses, probes), Scorer::new(plan));
        let (files, remainder) = if plan.clauses.is_empty() {
            (searched.all(&reader.catalog).collect(), None)
        } else {
            self.ask(&candidate_chunks, &scorer, is_cautious)?
        };

        let mut candidates = Vec::with_capacity(files.len());
        for file in files {
            let facts = reader.catalog.facts(file);
            let (tier, score) =
                scorer.weigh(facts, |clause| candidate_chunks.evidence(clause, file));
            let score = score + scorer.weigh_closeness(file, &candidate_chunks);
            let score =
                score + scorer.weigh_by_content(file, &candidate_chunks, self.content_verifier)?;
            let rank = scorer.rank(facts, tier, score, || reader.catalog.stamp(file))?;
            candidates.push(Candidate { file, is_certain: self.conjuncts.is_empty(), tier, rank });
        }
        rank::sort(&mut candidates);
        let remainder = remainder.map(|counted| Box::new(counted) as _);
        Ok(Selection { candidates, remainder, candidate_chunks: Box::new(candidate_chunks) })
    }

    /// Gives the files that are in doubt, and the others that match.
    fn ask(
        &self,
        candidate_chunks: &ClusterCandidateChunks<'a>,
        scorer: &Scorer<'_>,
        is_cautious: bool,
    ) -> Result<(Vec<FileId>, Option<Counted<'a>>)> {
        let Search { reader, plan, searched, .. } = *self;
        let question = SearchQuery {
            plan,
            probes: candidate_chunks.probes(),
            catalog: &reader.catalog,
            searched,
        };
        let members = self.conjuncts.iter().map(|member| question.verdicts(member)).collect();
        let mut verdicts = Verdicts::join(members, Condition::all);
        if is_cautious {
            verdicts = Verdicts { possible: Condition::Always, certain: Condition::Never };
        } else if scorer.needs_content() {
            verdicts.certain = Condition::Never;
        }

        let certain = Condition::all([searched.numbers.clone(), verdicts.certain.clone()]);
        let count = (certain != Condition::Never).then(|| {
            self.go_on()?;
            let scores = question.relevance(scorer, &searched.source_files);
            Counted::new(reader, (certain, searched), scores, plan.order)
        });
        let remainder = count.transpose()?;

        self.go_on()?;
        let chunk_request = ChunkRequest {
            files: &searched.files,
            numbers: Some(&searched.numbers),
            restriction: &verdicts.doubtful(),
            wants_tier: true,
        };
        let mut doubtful = candidate_chunks.pull(&chunk_request)?;
        let of_split = ChunkRequest {
            files: &searched.split,
            numbers: None,
            restriction: &Condition::Always,
            ..chunk_request
        };
        doubtful.extend(candidate_chunks.pull(&of_split)?);
        Ok((doubtful, remainder))
    }

    fn go_on(&self) -> Result<()> {
        self.content_verifier.cancellation().check()
    }
}

pub(super) fn holders(
    reader: &ClusterReader,
    pattern: &TermPattern,
    role: Role,
    scope: &Scope,
) -> Result<Vec<(FileId, Vec<usize>)>> {
    let lookup = Lookup::Term(pattern.clone(), role);
    let clauses = [Clause { lookup, is_exact: true, languages: None, boost: None }];
    let searched = reader.searched_files.of(&reader.catalog, scope);
    with_fallback(|is_cautious| {
        let vocabularies = &searched.vocabularies;
        let prober = Prober {
            reader,
            vocabularies,
            is_cautious,
            cancellation: &CancellationToken::default(),
            last_page: LastPage::default(),
        };
        let probe = prober.probe(&clauses[0].lookup, true)?;
        let restriction = &probe.possible.clone().in_some_chunk();
        let candidate_chunks = ClusterCandidateChunks::new(reader, &clauses, vec![probe]);
        let chunk_request = ChunkRequest {
            files: &searched.files,
            numbers: Some(&searched.numbers),
            restriction,
            wants_tier: false,
        };
        let mut files = candidate_chunks.pull(&chunk_request)?;
        files.extend(candidate_chunks.pull(&ChunkRequest {
            files: &searched.split,
            numbers: None,
            ..chunk_request
        })?);
        files.sort_unstable();
        reader.catalog.check()?;
        Ok(files.into_iter().map(|file| (file, candidate_chunks.chunks(0, file))).collect())
    })
}

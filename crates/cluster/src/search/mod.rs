//! Searching a cluster.
//!
//! The files that certainly match stay there, and only their number and a page of them come back.
//! Files in doubt come with their candidate chunks, for the engine to read.

mod candidate_chunks;
mod catalog_filters;
pub(super) mod dsl;
mod expansion;
mod members;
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
    Candidate, CandidateChunks, Clause, ContentVerifier, FileId, Filter, Lookup, Plan, Role, Scope,
    Selection, TermPattern,
};

use super::Fault;
use super::reader::ClusterReader;
use candidate_chunks::{ChunkRequest, ClusterCandidateChunks};
use catalog_filters::{files_passing, is_about_projects, narrowed, reads};
use dsl::Condition;
use expansion::Expander;
use probe::Prober;
use question::{SearchQuery, Verdicts};
use remainder::Counted;

pub(super) use searched::{SearchedFiles, SearchedFilesCache};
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

    let (on_projects, on_files): (Vec<_>, Vec<_>) =
        on_catalog.into_iter().partition(|it| is_about_projects(it));

    let catalog = &reader.catalog;
    let scope = &narrowed(catalog, scope, &on_projects);
    let files = || files_passing(catalog, scope, &on_files);
    let searched = if on_files.is_empty() || plan.clauses.is_empty() {
        reader.searched_files.of(catalog, scope)?
    } else {
        Arc::new(SearchedFiles::new(catalog.holdings_of(&files()?)?))
    };
    let (conjuncts, searched) = (&on_content[..], &*searched);
    let search =
        Search { reader, plan, conjuncts, scope, searched, files: &files, content_verifier };
    let selection = with_fallback(|is_cautious| search.run(is_cautious))?;
    catalog.check().map(|()| selection)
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

struct Search<'a, 'b> {
    reader: &'a ClusterReader,
    plan: &'b Plan,
    /// What is left of the plan's filter for the searched files.
    conjuncts: &'b [&'b Filter],
    scope: &'b Scope,
    searched: &'b SearchedFiles,
    /// Lists the searched files, rising, which takes the catalogs of all projects in scope.
    files: &'b dyn Fn() -> Result<Vec<FileId>>,
    content_verifier: &'b dyn ContentVerifier,
}

impl<'a> Search<'a, '_> {
    fn run(&self, is_cautious: bool) -> Result<Selection<'a>> {
        let Search { reader, plan, searched, .. } = *self;
        let cancellation = self.content_verifier.cancellation();
        let expander = Expander::new(reader, &searched.vocabularies, cancellation);
        let prober = Prober { reader, expander, is_cautious };
        let probe = |clause: &Clause| {
            self.go_on()?;
            prober.probe(&clause.lookup, clause.is_exact)
        };
        let probes = plan.clauses.iter().map(probe).collect::<Result<_>>()?;
        let (candidate_chunks, scorer) =
            (ClusterCandidateChunks::new(reader, &plan.clauses, probes), Scorer::new(plan));
        let (files, remainder) = if plan.clauses.is_empty() {
            ((self.files)()?, None)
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
            scope: self.scope,
        };
        let members =
            self.conjuncts.iter().map(|member| question.verdicts(member)).collect::<Result<_>>()?;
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
            Counted::new(reader, (certain, self.files), scores, plan.order)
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

/// The files where a term that matches any of `patterns` plays `role`, each with its chunks.
pub(super) fn holders(
    reader: &ClusterReader,
    patterns: &[TermPattern],
    role: Role,
    scope: &Scope,
) -> Result<Vec<(FileId, Vec<usize>)>> {
    let lookup = Lookup::Any(patterns.iter().map(|it| Lookup::Term(it.clone(), role)).collect());
    let clauses = [Clause { lookup, is_exact: true, languages: None, boost: None }];
    let searched = reader.searched_files.of(&reader.catalog, scope)?;
    let never = CancellationToken::default();
    with_fallback(|is_cautious| {
        let expander = Expander::new(reader, &searched.vocabularies, &never);
        let probe = Prober { reader, expander, is_cautious }.probe(&clauses[0].lookup, true)?;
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

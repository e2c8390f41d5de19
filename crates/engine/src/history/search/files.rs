//! From the commits that a term finds in one repository to the files that have them.

use fathom_store::{Facts, RevisionSet, Scope, WORKING_TREE};
use fathom_vcs::{self as vcs, Steps};
use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::check;
use super::lineage::{ChangesByPath, Estimate};
use super::words::Words;
use crate::compile::{CommitFilter, CommitQuery};
use crate::history::view::View;
use crate::{Result, SearchOptions};

/// Fewer files are not worth a thread.
const LEAST_SHARE: usize = 64;

/// One repository, and what the terms of a query find in it.
pub(super) struct Searched<'a> {
    pub(super) view: View<'a>,
    /// The revisions that are searched, newest first.
    pub(super) tips: Vec<Tip>,
    /// For each term, its commits that any of the tips reaches.
    pub(super) sets: Vec<FixedBitSet>,
    /// The commits of all the positive terms.
    pub(super) wanted: FixedBitSet,
    /// For each term, what its commits changed.
    touches: Vec<ChangesByPath>,
}

/// A revision of the index, in one repository.
pub(super) struct Tip {
    pub(super) revision: u32,
    /// `None` for what is checked out.
    pub(super) commit: Option<u32>,
    pub(super) reached: FixedBitSet,
}

impl<'a> Searched<'a> {
    /// Only commits with a number below `count` are in the store.
    pub(super) fn new(
        view: View<'a>,
        query: &CommitQuery,
        words: &Words,
        count: u32,
        revisions: &RevisionSet,
        options: &SearchOptions,
    ) -> Result<Searched<'a>> {
        let tips = tips(&view, revisions, options)?;
        let mut domain = FixedBitSet::with_capacity(count as usize);
        tips.iter().for_each(|tip| domain.union_with(&tip.reached));
        domain.remove_range(count as usize..);

        let (mut sets, mut touches, mut wanted) = (Vec::new(), Vec::new(), FixedBitSet::new());
        for term in &query.terms {
            check(options)?;
            let set = evaluate(&term.filter, domain.clone(), words, &view.history)?;
            if !term.is_negated {
                wanted.union_with(&set);
            }
            let shows = |own: &str| view.sees_all || view.path_of(own).is_some();
            touches.push(ChangesByPath::read(&view.history, &set, shows, options)?);
            sets.push(set);
        }
        Ok(Searched { view, tips, sets, wanted, touches })
    }

    pub(super) fn any(&self) -> bool {
        self.sets.iter().any(|set| !set.is_clear())
    }

    /// Whether the files of some commits are unknown, so that more files may match.
    pub(super) fn lacks_changes(&self) -> bool {
        let is_reached = |number| self.tips.iter().any(|tip| tip.reached.contains(number as usize));
        self.view.history.without_trees().any(is_reached)
    }

    /// For each term, the files of this repository that have one of its commits.
    pub(super) fn files(
        &self,
        scope: &Scope,
        options: &SearchOptions,
    ) -> Result<Vec<Vec<Facts<'a>>>> {
        let View { snapshot, checkout, .. } = self.view;
        let (reader, source_meta) = (&*snapshot.reader, snapshot.reader.source_meta()?);
        let (renames, mut own) = (self.view.history.renames()?, String::new());
        // Most files were neither changed by the commits nor ever moved.
        let files = reader.files_under(&checkout.folder, scope).filter(|(_, path)| {
            checkout.write_own_path(path, &mut own);
            (renames.contains_key(&own) || self.touches.iter().any(|it| it.contains(&own)))
                && source_meta.checkout_of(path).is_some_and(|it| it.folder == checkout.folder)
        });
        let files: Vec<Facts<'a>> = files.map(|(file, _)| reader.facts(file)).collect();
        let of_term = |term: usize| {
            let (mut open, mut found) = (files.clone(), Vec::new());
            for tip in self.tips.iter().filter(|tip| !tip.reached.is_disjoint(&self.sets[term])) {
                let has_one = |file: &Facts<'_>| {
                    check(options)?;
                    Ok(file.revisions.contains(tip.revision)
                        && self.has_commit(term, file.path, tip)?)
                };
                let verdicts = open.par_iter().with_min_len(LEAST_SHARE).map(has_one);
                let mut verdicts = verdicts.collect::<Result<Vec<bool>>>()?.into_iter();
                found.extend(open.extract_if(.., |_| verdicts.next() == Some(true)));
            }
            Ok(found)
        };
        (0..self.sets.len()).map(of_term).collect()
    }

    fn has_commit(&self, term: usize, path: &str, tip: &Tip) -> Result<bool> {
        let estimate = self.estimate(term, path, tip)?;
        Ok(!estimate.certain.is_empty() || !self.settle(estimate, term, path, tip)?.is_empty())
    }

    /// The commits of a term that are in the history of a file, some perhaps twice.
    pub(super) fn commits_of(&self, term: usize, path: &str, tip: &Tip) -> Result<Vec<u32>> {
        self.settle(self.estimate(term, path, tip)?, term, path, tip)
    }

    fn estimate(&self, term: usize, path: &str, tip: &Tip) -> Result<Estimate> {
        let (own, renames) = (self.view.checkout.own_path(path), self.view.history.renames()?);
        Ok(self.touches[term].estimate(&own, &tip.reached, renames))
    }

    fn settle(&self, estimate: Estimate, term: usize, path: &str, tip: &Tip) -> Result<Vec<u32>> {
        let mut commits = estimate.certain;
        if estimate.has_doubts {
            let logged = self.steps_of(path, tip)?.steps.into_iter().map(|step| step.number);
            commits.extend(logged.filter(|&number| self.sets[term].contains(number as usize)));
        }
        Ok(commits)
    }

    /// The log of a file.
    pub(super) fn steps_of(&self, path: &str, tip: &Tip) -> Result<Steps> {
        let mut log = self.view.history.steps_of(&self.view.checkout.own_path(path), tip.commit)?;
        self.view.hide_names(&mut log);
        Ok(log)
    }

    /// The searched revisions that hold a file, newest first.
    pub(super) fn tips_of(&self, file: Facts<'_>) -> impl Iterator<Item = &Tip> {
        self.tips.iter().filter(move |tip| file.revisions.contains(tip.revision))
    }
}

pub(super) fn tips(
    view: &View<'_>,
    revisions: &RevisionSet,
    options: &SearchOptions,
) -> Result<Vec<Tip>> {
    let (indexed, mut tips) = (&view.snapshot.reader.source_meta()?.revisions, Vec::new());
    for revision in revisions.numbers().rev() {
        check(options)?;
        // A submodule may lack the commit that a revision names, as a shallow one does.
        let id = indexed.get(revision as usize).and_then(|it| it.commit_in(view.checkout));
        let commit = match id.map(|id| view.history.number(id)).transpose()?.flatten() {
            _ if revision == WORKING_TREE => None,
            None => continue,
            number => number,
        };
        tips.push(Tip { revision, commit, reached: view.history.reachable(commit)? });
    }
    Ok(tips)
}

/// The commits among `domain` that pass `filter`.
fn evaluate(
    filter: &CommitFilter,
    mut domain: FixedBitSet,
    words: &Words,
    history: &vcs::History,
) -> Result<FixedBitSet> {
    let mut passed = FixedBitSet::with_capacity(domain.len());
    match filter {
        CommitFilter::Clause(clause) => {
            let numbers = words.of(*clause).iter().map(|&number| number as usize);
            passed.extend(numbers.filter(|&number| domain.contains(number)));
        }
        CommitFilter::Time(period) => {
            for number in domain.ones() {
                passed.set(number, period.contains(&history.authored(number as u32)?));
            }
        }
        CommitFilter::And(members) => {
            return members.iter().try_fold(domain, |left, it| evaluate(it, left, words, history));
        }
        CommitFilter::Or(members) => {
            for member in members {
                passed.union_with(&evaluate(member, domain.clone(), words, history)?);
            }
        }
        CommitFilter::Not(inner) => {
            domain.difference_with(&evaluate(inner, domain.clone(), words, history)?);
            return Ok(domain);
        }
    }
    Ok(passed)
}

//! The commits that each term of a query finds in one repository.

use std::collections::BTreeSet;

use fathom_store::{FileFilter, Filter, RevisionSet, WORKING_TREE};
use fathom_vcs::History;
use fixedbitset::FixedBitSet;

use super::changes::{Changes, Hit};
use super::check;
use super::lineage::ChangesByPath;
use super::listing::verdict;
use super::paths::PathCondition;
use super::unsearched::Unsearched;
use super::words::Words;
use crate::compile::{CommitFilter, CommitQuery, Compiled};
use crate::history::view::View;
use crate::{Result, SearchOptions};

/// One repository, and what the terms of a query find in it.
pub(super) struct Searched<'a> {
    pub(super) view: View<'a>,
    /// The revisions that are searched, newest first.
    pub(super) tips: Vec<Tip>,
    /// For each term, its commits.
    pub(super) sets: Vec<FixedBitSet>,
    /// The commits of all the positive terms.
    pub(super) wanted: FixedBitSet,
    /// For each term, what its commits changed; of `added:` and `removed:`, only what matches.
    pub(super) touches: Vec<ChangesByPath>,
    pub(super) changes: Changes,
    /// For each term, the changes in which it finds a line.
    pub(super) hits: Vec<Vec<Hit>>,
}

/// A revision of the index, in one repository.
pub(super) struct Tip {
    pub(super) revision: u32,
    /// `None` for what is checked out.
    pub(super) commit: Option<u32>,
    pub(super) reached: FixedBitSet,
}

/// What is known of one repository's commits before its terms are evaluated.
pub(super) struct Evidence<'a> {
    pub(super) words: &'a Words,
    /// Only the commits with a lower number are in the store.
    pub(super) stored: u32,
    /// Those with a lower number are in the history on disk.
    pub(super) cached: u32,
    /// The commits of each `rev:A..B`.
    pub(super) ranges: &'a [FixedBitSet],
}

impl<'a> Searched<'a> {
    pub(super) fn new(
        view: View<'a>,
        Compiled { commits: query, scope, plan, .. }: &Compiled,
        evidence: &Evidence<'_>,
        options: &SearchOptions,
    ) -> Result<(Searched<'a>, Unsearched)> {
        let tips = tips(&view, &scope.revisions, options)?;
        let mut reached = FixedBitSet::with_capacity(view.history.count() as usize);
        tips.iter().for_each(|tip| reached.union_with(&tip.reached));
        reached.remove_range(evidence.stored as usize..);

        let mut sets = Vec::new();
        for term in &query.terms {
            check(options)?;
            let mut domain = reached.clone();
            term.filter.visit_ranges(&mut |range| domain.union_with(&evidence.ranges[range]));
            sets.push(evaluate(&term.filter, domain, evidence, &view.history)?);
        }
        let (wanted, touches, changes) = Default::default();
        let hits = vec![Vec::new(); sets.len()];
        let mut searched = Searched { view, tips, sets, wanted, touches, changes, hits };
        let unsearched = searched.find_lines(query, &plan.filter, evidence.cached, options)?;
        for (term, set) in query.terms.iter().zip(&searched.sets) {
            if !term.is_negated {
                searched.wanted.union_with(set);
            }
        }
        if query.finds_lines() && query.is_required_by(&plan.filter) {
            searched.keep_whole_matches(&plan.filter);
        }
        searched.read_touches(query, options)?;
        Ok((searched, unsearched))
    }

    pub(super) fn any(&self) -> bool {
        self.sets.iter().any(|set| !set.is_clear())
    }

    /// Whether the files of some commits are unknown, so that more files may match.
    pub(super) fn lacks_changes(&self) -> bool {
        let is_reached = |number| self.tips.iter().any(|tip| tip.reached.contains(number as usize));
        self.view.history.without_trees().any(is_reached)
    }

    /// Narrows the sets of `added:` and `removed:` to the commits that have such a line.
    fn find_lines(
        &mut self,
        query: &CommitQuery,
        filter: &Filter,
        cached: u32,
        options: &SearchOptions,
    ) -> Result<Unsearched> {
        let terms = query.terms.iter().enumerate();
        let terms = Vec::from_iter(terms.filter_map(|(at, it)| Some((at, it.lines.as_ref()?))));
        if terms.is_empty() {
            return Ok(Unsearched::default());
        }
        // The other terms may rule a commit out whatever its lines are.
        let mut open = FixedBitSet::new();
        terms.iter().for_each(|&(index, _)| open.union_with(&self.sets[index]));
        if query.is_required_by(filter) {
            let is_known = |term: usize| query.terms[term].lines.is_none();
            open = open.ones().filter(|&it| self.may_match(filter, it, is_known)).collect();
        }
        let set = self.view.snapshot.changes_set(self.view.checkout)?;
        let Some(set) = set.filter(|_| !open.is_clear()) else {
            terms.iter().for_each(|&(index, _)| self.sets[index].clear());
            return Ok(Unsearched {
                repositories: usize::from(!open.is_clear()),
                ..Default::default()
            });
        };
        let mut changes = Changes::open(&self.view, &set, cached)?;
        let cancellation = &options.cancellation;
        let lacking = open.difference(&changes.covered).map(|number| number as u32);
        let (uncached, unindexed): (Vec<_>, Vec<_>) = lacking.partition(|&number| {
            number >= cached
                || !query.ranges.is_empty() && changes.unreached.contains(number as usize)
        });
        if !uncached.is_empty() {
            changes.add_commits(&self.view, &uncached, cancellation)?;
        }

        let mut skipped = BTreeSet::new();
        for (index, term) in terms {
            let paths = PathCondition::new(&self.view, filter, index)?;
            let commits = &self.sets[index] & &open;
            self.hits[index] = changes.find(term, &commits, &paths, cancellation)?;
            self.sets[index] = self.hits[index].iter().map(|hit| hit.commit as usize).collect();
            skipped.extend(changes.skipped(&commits, &paths)?);
        }
        let reasons = skipped.into_iter().map(|(_, _, reason)| reason).collect();
        self.changes = changes;
        Ok(Unsearched { changes: reasons, is_unfinished: !unindexed.is_empty(), repositories: 0 })
    }

    /// Keeps the commits that satisfy all the terms by themselves, so that `added:x hist:leak` finds
    /// no file in which one commit added `x` and another was about a leak.
    fn keep_whole_matches(&mut self, filter: &Filter) {
        let whole = self.wanted.ones().filter(|&number| self.may_match(filter, number, |_| true));
        self.wanted = whole.collect();
        self.sets.iter_mut().for_each(|set| *set = &*set & &self.wanted);
    }

    /// False if the terms that are known rule a commit out, whatever its files are.
    fn may_match(&self, filter: &Filter, number: usize, is_known: impl Fn(usize) -> bool) -> bool {
        let known = |condition: &FileFilter| match *condition {
            FileFilter::Listed { number: term, .. } if is_known(term) => {
                Some(self.sets[term].contains(number))
            }
            _ => None,
        };
        verdict(filter, &known) != Some(false)
    }

    fn read_touches(&mut self, query: &CommitQuery, options: &SearchOptions) -> Result<()> {
        let Searched { view, sets, touches, changes, hits, .. } = self;
        for ((term, set), hits) in query.terms.iter().zip(&*sets).zip(&*hits) {
            if term.lines.is_none() {
                let shows = |own: &str| view.sees_all || view.path_of(own).is_some();
                touches.push(ChangesByPath::read(&view.history, set, shows, options)?);
                continue;
            }
            let mut own = ChangesByPath::default();
            for &hit in hits.iter().filter(|hit| set.contains(hit.commit as usize)) {
                own.add(changes.heading(hit)?.path.as_bytes(), hit.commit);
            }
            touches.push(own);
        }
        Ok(())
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
    evidence: &Evidence<'_>,
    history: &History,
) -> Result<FixedBitSet> {
    let mut passed = FixedBitSet::with_capacity(domain.len());
    let among = |filter, domain| evaluate(filter, domain, evidence, history);
    match filter {
        CommitFilter::Clause(clause) => {
            let numbers = evidence.words.of(*clause).iter().map(|&number| number as usize);
            passed.extend(numbers.filter(|&number| domain.contains(number)));
        }
        CommitFilter::Since(moment) => {
            let mut cursor = history.cursor();
            for number in domain.ones() {
                let offset = || Ok(cursor.commit(number as u32)?.authored.offset);
                passed.set(number, moment.is_reached_at(history.authored(number as u32)?, offset)?);
            }
        }
        CommitFilter::Range(range) => passed.extend(domain.intersection(&evidence.ranges[*range])),
        CommitFilter::And(members) => {
            return members.iter().try_fold(domain, |left, member| among(member, left));
        }
        CommitFilter::Or(members) => {
            for member in members {
                passed.union_with(&among(member, domain.clone())?);
            }
        }
        CommitFilter::Not(inner) => {
            domain.difference_with(&among(inner, domain.clone())?);
            return Ok(domain);
        }
    }
    Ok(passed)
}

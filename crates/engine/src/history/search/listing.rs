//! The matching commits: those of one file, and all of them.

use std::cmp::Reverse;
use std::ops::Range;

use fathom_store::{Facts, FileFilter, FileId, Filter, Reader, RevisionSet};
use fathom_vcs::Change;
use fixedbitset::FixedBitSet;

use super::changes::Hit;
use super::paths::{Departures, accepts_path};
use super::terms::Searched;
use super::{CommitMatch, Found, words};
use crate::compile::{CommitQuery, Compiled, Part};
use crate::history::Entry;
use crate::{LineOptions, Result};

/// The commits of one file that a positive term finds.
#[derive(Default)]
pub(crate) struct FileCommits {
    /// The newest, as many as [`LineOptions::limit`] allows.
    pub(crate) first: Vec<CommitMatch>,
    pub(crate) count: usize,
    /// The searched revisions that hold the file and reach any of them.
    pub(crate) revisions: RevisionSet,
}

impl CommitQuery {
    /// Whether nothing passes `filter` unless a positive term finds a commit.
    pub(crate) fn is_required_by(&self, filter: &Filter) -> bool {
        let known = |condition: &FileFilter| match *condition {
            FileFilter::Listed { number, .. } if !self.terms[number].is_negated => Some(false),
            _ => None,
        };
        verdict(filter, &known) == Some(false)
    }
}

impl Found<'_> {
    pub(crate) fn commits_of(
        &self,
        reader: &dyn Reader,
        query: &CommitQuery,
        file: FileId,
        options: &LineOptions,
    ) -> Result<FileCommits> {
        let file = reader.facts(file);
        let Some(index) = self.repository_of(reader, file.path)? else {
            return Ok(FileCommits::default());
        };
        let searched = &self.repositories[index];
        // Each release branch may have come to the same content by commits of its own.
        let (mut steps, mut seen, mut by_revision) = (Vec::new(), FixedBitSet::new(), Vec::new());
        for tip in searched.tips_of(file) {
            let mut own = FixedBitSet::new();
            for term in (0..query.terms.len()).filter(|&term| !query.terms[term].is_negated) {
                own.extend(
                    searched.commits_of(term, file.path, tip)?.iter().map(|&it| it as usize),
                );
            }
            if options.limit != Some(0) && !own.is_subset(&seen) {
                let is_new = |number: usize| own.contains(number) && !seen.contains(number);
                let log = searched.steps_of(file.path, tip)?.steps.into_iter();
                steps.extend(log.filter(|step| is_new(step.number as usize)));
            }
            seen.union_with(&own);
            by_revision.push((tip.revision, own));
        }
        let holding = |has: &dyn Fn(&FixedBitSet) -> bool| -> RevisionSet {
            by_revision.iter().rev().filter(|(_, own)| has(own)).map(|&(it, _)| it).collect()
        };
        let describe = |step: &fathom_vcs::Step| {
            let change = Change { path: step.path().to_owned(), kind: step.kind.clone() };
            let found = self.describe(query, searched, step.number, Some(change), options)?;
            let revisions = holding(&|own| own.contains(step.number as usize));
            let revisions = searched.view.snapshot.revision_names(&revisions, file.revisions)?;
            Ok(CommitMatch { revisions, ..found })
        };
        let first = steps.iter().take(options.limit.unwrap_or(usize::MAX)).map(describe);
        let revisions = holding(&|own| !own.is_clear());
        let count = if options.limit == Some(0) { seen.count_ones(..) } else { steps.len() };
        Ok(FileCommits { first: first.collect::<Result<_>>()?, count, revisions })
    }

    /// All the matching commits, given the files that match.
    pub(crate) fn listed(
        &self,
        reader: &dyn Reader,
        compiled: &Compiled,
        hits: impl Iterator<Item = FileId>,
    ) -> Result<&[(usize, u32)]> {
        if let Some(listed) = self.listed.get() {
            return Ok(listed);
        }
        let mut hits_by_repository = vec![Vec::new(); self.repositories.len()];
        for file in hits.map(|file| reader.facts(file)) {
            if let Some(index) = self.repository_of(reader, file.path)? {
                hits_by_repository[index].push(file);
            }
        }
        let mut timed = Vec::new();
        for (index, (searched, hits)) in
            self.repositories.iter().zip(hits_by_repository).enumerate()
        {
            for number in searched.matching(&compiled.plan.filter, &hits)? {
                timed.push((
                    Reverse(searched.view.history.authored(number)?),
                    index,
                    Reverse(number),
                ));
            }
        }
        reader.check()?;
        timed.sort_unstable();
        let listed = timed.into_iter().map(|(_, index, Reverse(number))| (index, number));
        Ok(self.listed.get_or_init(|| listed.collect()))
    }

    /// Reads one of the commits that are [`listed`](Found::listed).
    pub(crate) fn read(
        &self,
        query: &CommitQuery,
        (index, number): (usize, u32),
        options: &LineOptions,
    ) -> Result<CommitMatch> {
        self.describe(query, &self.repositories[index], number, None, options)
    }

    fn repository_of(&self, reader: &dyn Reader, path: &str) -> Result<Option<usize>> {
        if self.repositories.is_empty() {
            return Ok(None);
        }
        let checkout = reader.source_meta()?.checkout_of(path);
        Ok(checkout
            .and_then(|it| self.repositories.binary_search_by_key(&it, |it| it.view.checkout).ok()))
    }

    fn describe(
        &self,
        query: &CommitQuery,
        searched: &Searched<'_>,
        number: u32,
        mut change: Option<Change>,
        options: &LineOptions,
    ) -> Result<CommitMatch> {
        let Searched { view, .. } = searched;
        let (checkout, commit) = (view.checkout, view.history.commit(number)?);
        // Where each file has its own numbers, a commit cannot be named without its file.
        if change.is_none() && commit.id != commit.revision {
            change = view.history.changes(number)?.pop();
        }
        let ranges = words::ranges(query, &commit)?;
        let (tags, commit) = (view.repository.tags(&commit.id)?, view.commit(commit)?);
        let only = change.as_ref().map(|change| &*change.path);
        let (diffs, has_more_lines) = searched.diffs(query, (number, &commit), only, options)?;
        let change = change.and_then(|change| view.change(&commit, &change));
        let entry = Entry { commit, tags, change };

        let within = |wanted: Part, text: &str| -> Vec<Range<usize>> {
            let own = ranges.iter().filter(|(part, _)| *part == wanted);
            let clipped = own.map(|(_, range)| range.start..range.end.min(text.len()));
            clipped
                .filter(|range| text.get(range.clone()).is_some_and(|it| !it.is_empty()))
                .collect()
        };
        Ok(CommitMatch {
            repository: checkout.folder.trim_end_matches('/').to_owned(),
            message_ranges: within(Part::Message, &entry.commit.message),
            author_ranges: within(Part::Author, &entry.commit.author),
            entry,
            diffs,
            has_more_lines,
            revisions: Vec::new(),
        })
    }
}

impl Searched<'_> {
    /// The commits that satisfy the history terms of `filter` by themselves, and that changed one
    /// of the `hits`, or a path that is all that the other terms ask for.
    fn matching(&self, filter: &Filter, hits: &[Facts<'_>]) -> Result<Vec<u32>> {
        let (mut cursor, mut matching) = (self.view.history.cursor(), Vec::new());
        let (mut of_hits, mut departures) = (None, None);
        for number in self.wanted.ones() {
            let verdict = self.decide(filter, number, None);
            let matches = match verdict {
                Some(false) => false,
                Some(true) if self.view.sees_all => true,
                _ if self.accepts(filter, number, &cursor.changes(number as u32)?) => true,
                _ if self.accepts_later_name(filter, number, &mut departures)? => true,
                _ => {
                    let of_hits = match &mut of_hits {
                        Some(known) => known,
                        unknown => unknown.insert(self.commits_of_all(hits)?),
                    };
                    of_hits.contains(number)
                }
            };
            matching.extend(matches.then_some(number as u32));
        }
        Ok(matching)
    }

    /// Whether `filter` holds for a commit that made these changes, whatever its files hold now.
    fn accepts(&self, filter: &Filter, number: usize, changes: &[Change]) -> bool {
        let holds = |path: Option<&str>| self.decide(filter, number, path) == Some(true);
        match changes {
            [] => self.view.shows_empty_commits() && holds(None),
            _ => self.view.paths_in(changes).any(|path| holds(Some(&path))),
        }
    }

    /// Whether `filter` holds for a later name of a file in which a commit has a matching line.
    fn accepts_later_name<'s>(
        &'s self,
        filter: &Filter,
        number: usize,
        departures: &mut Option<Departures<'s>>,
    ) -> Result<bool> {
        for &hit in self.hits.iter().flat_map(|hits| Hit::of_commit(hits, number as u32)) {
            let renames = self.view.history.renames()?;
            let departures = departures.get_or_insert_with(|| Departures::new(renames));
            let names = departures.later_names(self.changes.heading(hit)?.path, hit.commit);
            let mut paths = names.into_iter().filter_map(|own| self.view.path_of(own));
            if paths.any(|path| self.decide(filter, number, Some(&path)) == Some(true)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn commits_of_all(&self, files: &[Facts<'_>]) -> Result<FixedBitSet> {
        let mut all = FixedBitSet::with_capacity(self.view.history.count() as usize);
        // Revision by revision, since the history keeps what it has worked out for the last few.
        for tip in &self.tips {
            for term in
                (0..self.sets.len()).filter(|&term| !self.sets[term].is_disjoint(&self.wanted))
            {
                for file in files.iter().filter(|file| file.revisions.contains(tip.revision)) {
                    all.extend(
                        self.commits_of(term, file.path, tip)?.iter().map(|&it| it as usize),
                    );
                }
            }
        }
        Ok(all)
    }

    /// Whether `filter` holds for a commit, and for a path that it changed. `None` if that
    /// depends on a file's content, or on a path and none is given.
    fn decide(&self, filter: &Filter, number: usize, path: Option<&str>) -> Option<bool> {
        verdict(filter, &|condition| match condition {
            FileFilter::Listed { number: term, .. } => Some(self.sets[*term].contains(number)),
            FileFilter::Revisions(revisions) => {
                let mut asked = self.tips.iter().filter(|tip| revisions.contains(tip.revision));
                let is_searched = asked.clone().next().is_some();
                is_searched.then(|| asked.any(|tip| tip.reached.contains(number)))
            }
            _ => accepts_path(self.view.snapshot, condition, path?),
        })
    }
}

/// Whether `filter` holds, given those of its conditions that `known` decides. `None` if that
/// depends on the others, or on a file's content.
pub(super) fn verdict(
    filter: &Filter,
    known: &dyn Fn(&FileFilter) -> Option<bool>,
) -> Option<bool> {
    match filter {
        Filter::File(condition) => known(condition),
        Filter::Clause(_) => None,
        Filter::Not(inner) => verdict(inner, known).map(|holds| !holds),
        Filter::And(members) | Filter::Or(members) => {
            let decisive = matches!(filter, Filter::Or(_));
            let mut outcome = Some(!decisive);
            for member in members {
                match verdict(member, known) {
                    Some(holds) if holds == decisive => return Some(decisive),
                    Some(_) => {}
                    None => outcome = None,
                }
            }
            outcome
        }
    }
}

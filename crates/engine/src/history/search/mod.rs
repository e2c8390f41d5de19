//! The commit search: `hist:`, `author:`, `after:`, `before:`, `added:`, `removed:` and `rev:A..B`.
//!
//! Commits have a [`Store`](fathom_store::Store) of their own, in which a file is a batch of them
//! and a line is one. The lines that a term finds are the commits that count, and the history cache
//! leads from those to files. The lines of their diffs are in the index of changes.

mod batches;
mod changes;
mod completion;
mod files;
mod hunks;
mod lineage;
mod listing;
mod paths;
mod ranges;
mod terms;
mod unsearched;
mod words;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fathom_store::{Checkout, Facts, FileFilter, Filter, Reader, Scope, Versions};
use rayon::prelude::*;

use super::Entry;
use super::view::View;
use crate::compile::Compiled;
use crate::history_data::Fault;
use crate::history_data::fault::is_of_history;
use crate::history_data::records::{Record, Records};
use crate::{Error, ErrorKind, Query, Result, SearchOptions, Snapshot};
use ranges::End;
use terms::{Evidence, Searched};
use unsearched::Unsearched;
use words::Words;

pub(super) use batches::{Batch, Extent, add_batches, commit};
pub use hunks::{ChangedLine, MatchedDiff, MatchedHunk};
pub(crate) use listing::FileCommits;

/// A commit that a query found.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CommitMatch {
    /// The folder of its repository.
    pub repository: String,
    /// The commit and, under a file that matches, what it did to that file.
    pub entry: Entry,
    /// The bytes of its message that match, rising and disjoint.
    pub message_ranges: Vec<Range<usize>>,
    /// The bytes of its author's name that match, rising and disjoint.
    pub author_ranges: Vec<Range<usize>>,
    /// What `added:` and `removed:` match, by path. Under a file, only that one's.
    pub diffs: Vec<MatchedDiff>,
    /// Whether a limit left matching lines out of `diffs`.
    pub has_more_lines: bool,
    /// Under a file, those of its revisions that have the commit.
    pub revisions: Vec<String>,
}

impl CommitMatch {
    /// About how many bytes it takes in an answer.
    pub fn weight(&self) -> usize {
        let revisions = self.revisions.iter().map(|name| size_of::<String>() + name.len());
        self.entry.weight()
            + self.diffs.iter().map(MatchedDiff::weight).chain(revisions).sum::<usize>()
    }
}

/// What the history terms of a query have found.
#[derive(Default)]
pub(crate) struct Found<'a> {
    /// The repositories in which any term finds a commit, by folder.
    repositories: Vec<Searched<'a>>,
    /// Whether some commits, or their changes, have not been read.
    pub(crate) is_partial: bool,
    pub(crate) unsearched: Unsearched,
    /// The matching commits, newest first: an index into `repositories`, and a number.
    listed: OnceLock<Vec<(usize, u32)>>,
}

impl Snapshot {
    /// The part of the store of commits that may be in sight. It can hold excluded repositories.
    fn commit_scope(&self) -> Result<Scope> {
        if self.scope.projects.is_none() {
            return Ok(Scope::default());
        }
        let all = self.reader.source_meta()?.checkouts.iter().zip(&self.keys()?.all);
        let seen = all.filter(|(checkout, _)| self.sees_repository(&checkout.folder));
        let projects = Some(Arc::new(seen.map(|(_, key)| key.clone()).collect()));
        Ok(Scope { projects, ..Scope::default() })
    }

    /// What a history term needs and why that is not to be had here, if that is so.
    pub(crate) fn lack_of_history(&self, needs_changes: bool) -> Result<Option<String>> {
        let settings = self.records()?.settings();
        Ok(if !settings.config.enabled && !settings.has_exceptions {
            Some(format!("version history, but {}", Fault::Disabled))
        } else if needs_changes && settings.config.changes == Some(false) {
            Some("the index of changes, which `history.changes` turns off".to_owned())
        } else {
            let is_bare = self.reader.source_meta()?.checkouts.is_empty();
            is_bare.then(|| "version history, but no repository was found in the source".to_owned())
        })
    }
}

/// Answers the history terms of a query, and tells its plan which files each holds for.
pub(crate) fn run<'a>(
    snapshot: &'a Snapshot,
    typed: &Query,
    compiled: &mut Compiled,
    options: &SearchOptions,
) -> Result<Found<'a>> {
    let mut found = Found::default();
    let query = &compiled.commits;
    if query.terms.is_empty() {
        return Ok(found);
    }
    // What is a moment old will do for a page of a log, but not to call a search complete.
    snapshot.shared.history.storage.sets.expire();
    let reader = snapshot.commit_reader()?;
    let records = snapshot.records()?;
    found.is_partial = !records.cover(&*snapshot.at_working_tree().reader, &snapshot.scope);
    let Some(reader) = &reader else { return Ok(Found { is_partial: true, ..found }) };

    let (checkouts, keys) = (&snapshot.reader.source_meta()?.checkouts, snapshot.keys()?);
    let words = words::find(&**reader, query, &snapshot.commit_scope()?, options)?;
    let coverage = records.settings().coverage;
    let coverage = coverage.filter(|it| it.describes(&reader.label().recipe, keys));
    let incomplete = coverage.as_ref().map(|it| &it.incomplete);

    // Only a repository that has one of the words, or that lacks commits, has a say in the answer.
    let no_words = Words::default();
    let places: BTreeSet<usize> = match incomplete {
        Some(incomplete) if query.ranges.is_empty() && !no_words.may_satisfy_any(query) => {
            words.keys().chain(incomplete).filter_map(|key| keys.places.get(key)).copied().collect()
        }
        _ => (0..checkouts.len()).collect(),
    };
    let run = Run { snapshot, compiled, options, reader: &**reader, records: &records };
    let seen = places.into_iter().filter(|&it| snapshot.sees_repository(&checkouts[it].folder));
    let filter = &compiled.plan.filter;
    let seen = Vec::from_iter(seen.filter(|&it| !is_ruled_out(snapshot, &checkouts[it], filter)));
    let in_sight = Vec::from_iter(seen.iter().map(|&place| &checkouts[place]));
    let ends = ranges::resolve(snapshot, &in_sight, &query.ranges, typed)?;
    let search = |(place, ends): (usize, Vec<[End; 2]>)| {
        let key = &keys.all[place];
        let is_whole = incomplete.is_some_and(|keys| keys.binary_search(key).is_err());
        run.search(&checkouts[place], key, words.get(key).unwrap_or(&no_words), &ends, is_whole)
    };
    let outcomes: Vec<_> = seen.into_par_iter().zip(ends).map(search).collect::<Result<_>>()?;

    let mut versions = vec![Versions::default(); query.terms.len()];
    for Outcome { searched, files, is_partial, unsearched } in outcomes {
        found.is_partial |= is_partial || unsearched.is_unfinished;
        found.unsearched.add(unsearched);
        found.repositories.extend(searched.map(|searched| *searched));
        for (list, files) in versions.iter_mut().zip(files) {
            files.into_iter().for_each(|file| list.add(file));
        }
    }
    compiled.plan.filter.fill_lists(&mut versions);
    Ok(found)
}

/// One query, for which each repository is searched by itself.
struct Run<'a, 'b> {
    snapshot: &'a Snapshot,
    compiled: &'b Compiled,
    options: &'b SearchOptions,
    /// The store of the commits.
    reader: &'b dyn Reader,
    records: &'b Records<'a>,
}

/// What one repository adds to the answer.
#[derive(Default)]
struct Outcome<'a> {
    /// `None` if no term finds a commit in it.
    searched: Option<Box<Searched<'a>>>,
    /// For each term, the files that have one of its commits.
    files: Vec<Vec<Facts<'a>>>,
    is_partial: bool,
    unsearched: Unsearched,
}

impl<'a> Run<'a, '_> {
    /// `is_whole` says that the store is known to have all of the repository's commits.
    fn search(
        &self,
        checkout: &'a Checkout,
        key: &str,
        words: &Words,
        ends: &[[End; 2]],
        is_whole: bool,
    ) -> Result<Outcome<'a>> {
        let Run { snapshot, compiled, options, .. } = *self;
        let Compiled { commits: query, scope, plan, .. } = compiled;
        let bears_on_hits = || bears_on(snapshot, checkout, &plan.filter, scope);
        let (mut outcome, stored) = (Outcome::default(), batches::extent(self.reader, key)?);
        if !is_whole {
            let record = self.records.record(checkout);
            if let Some(Record { failure: Some(_), count, .. }) = record {
                outcome.is_partial = bears_on_hits()?;
                if count == 0 {
                    return Ok(outcome);
                }
            }
            outcome.is_partial |= record.is_none_or(|it| !stored.covers(it.epoch, it.count));
        }
        if stored.count == 0 || ends.is_empty() && !words.may_satisfy_any(query) {
            return Ok(outcome);
        }
        outcome.is_partial |= ends.iter().flatten().any(|end| end.failure().is_some());
        let search = || {
            let mut view = match ends {
                [] => View::of_cache(snapshot, checkout, key)?,
                _ => View::as_last_read(snapshot, checkout)?,
            };
            stored.require_epoch_of(&view.history)?;
            let cached = view.history.count();
            let (stored, mut words) = (stored.count.min(cached), Cow::Borrowed(words));
            let ranges = &ranges::commits(&mut view, &query.ranges, ends)?;
            let mut cursor = view.history.cursor();
            for number in stored..view.history.count() {
                if ranges.iter().any(|range| range.contains(number as usize)) {
                    check(options)?;
                    words.to_mut().add(query, number, &cursor.commit(number)?)?;
                }
            }
            let evidence = Evidence { words: &words, stored, cached, ranges };
            let (searched, unsearched) = Searched::new(view, compiled, &evidence, options)?;
            let files = searched.any().then(|| searched.files(scope, options)).transpose()?;
            Ok::<_, Error>((searched, files, unsearched))
        };
        match search() {
            Ok((searched, files, unsearched)) => {
                let lacks_trees =
                    (files.is_some() || query.finds_lines()) && searched.lacks_changes();
                outcome.is_partial |= lacks_trees && bears_on_hits()?;
                outcome.unsearched = unsearched;
                if let Some(files) = files {
                    (outcome.searched, outcome.files) = (Some(Box::new(searched)), files);
                }
            }
            Err(error) if is_passing(&error) => outcome.is_partial = true,
            Err(error) => return Err(error),
        }
        Ok(outcome)
    }
}

/// Whether a repository has a file that its history could make or keep from being a hit.
fn bears_on(
    snapshot: &Snapshot,
    checkout: &Checkout,
    filter: &Filter,
    scope: &Scope,
) -> Result<bool> {
    let (reader, source_meta) = (&*snapshot.reader, snapshot.reader.source_meta()?);
    Ok(reader.files_under(&checkout.folder, scope).any(|(file, path)| {
        let known = |condition: &FileFilter| match condition {
            FileFilter::Listed { .. } => None,
            _ => Some(condition.accepts(reader.facts(file))),
        };
        source_meta.checkout_of(path) == Some(checkout)
            && listing::verdict(filter, &known).is_none()
    }))
}

/// Whether `filter` asks for other projects than the one that a repository lies in.
fn is_ruled_out(snapshot: &Snapshot, checkout: &Checkout, filter: &Filter) -> bool {
    let known = |condition: &FileFilter| match condition {
        FileFilter::Project(_) => paths::accepts_path(snapshot, condition, &checkout.folder),
        _ => None,
    };
    !checkout.folder.is_empty() && listing::verdict(filter, &known) == Some(false)
}

/// Whether one repository's history cannot be read just now, which leaves the others' to search.
fn is_passing(error: &Error) -> bool {
    let is_lasting = matches!(error.downcast_ref(), Some(fathom_vcs::Error::Unsupported(_)));
    is_of_history(error) && error.kind() == ErrorKind::Unavailable && !is_lasting
}

fn check(options: &SearchOptions) -> Result<()> {
    options.cancellation.check()
}

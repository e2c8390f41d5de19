//! The commit search: `hist:`, `author:`, `after:` and `before:`.
//!
//! Commits have a [`Store`](fathom_store::Store) of their own, in which a file is a batch of them
//! and a line is one. The lines that a term finds are the commits that count, and the history cache
//! leads from those to files.

mod batches;
mod completion;
mod files;
mod lineage;
mod listing;
mod words;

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
use crate::{Error, ErrorKind, Result, SearchOptions, Snapshot};
use files::Searched;
use words::Words;

pub(super) use batches::{Batch, Extent, add_batches, commit};

/// A commit that `hist:`, `author:`, `after:` or `before:` found.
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
}

/// What the history terms of a query have found.
pub(crate) struct Found<'a> {
    reader: Option<Arc<dyn Reader>>,
    /// The repositories in which any term finds a commit, by folder.
    repositories: Vec<Searched<'a>>,
    /// Whether some commits, or their changes, have not been read.
    pub(crate) is_partial: bool,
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

    /// Why the history terms of a query can mean nothing here, if that is so.
    pub(crate) fn lack_of_history(&self) -> Result<Option<String>> {
        let settings = self.records()?.settings();
        Ok(if !settings.config.enabled && !settings.has_exceptions {
            Some(Fault::Disabled.to_string())
        } else {
            let is_bare = self.reader.source_meta()?.checkouts.is_empty();
            is_bare.then(|| "no repository was found in the source".to_owned())
        })
    }
}

/// Answers the history terms of a query, and tells its plan which files each holds for.
pub(crate) fn run<'a>(
    snapshot: &'a Snapshot,
    compiled: &mut Compiled,
    options: &SearchOptions,
) -> Result<Found<'a>> {
    let mut found = Found {
        reader: None,
        repositories: Vec::new(),
        is_partial: false,
        listed: OnceLock::new(),
    };
    let query = &compiled.commits;
    if query.terms.is_empty() {
        return Ok(found);
    }
    // What is a moment old will do for a page of a log, but not to call a search complete.
    snapshot.shared.history.storage.sets.expire();
    found.reader = snapshot.commit_reader()?;
    let records = snapshot.records()?;
    found.is_partial = !records.cover(&*snapshot.at_working_tree().reader, &snapshot.scope);
    let Some(reader) = &found.reader else { return Ok(Found { is_partial: true, ..found }) };

    let (checkouts, keys) = (&snapshot.reader.source_meta()?.checkouts, snapshot.keys()?);
    let words = words::find(&**reader, query, &snapshot.commit_scope()?, options)?;
    let coverage = records.settings().coverage;
    let coverage = coverage.filter(|it| it.describes(&reader.label().recipe, keys));
    let incomplete = coverage.as_ref().map(|it| &it.incomplete);

    // Only a repository that has one of the words, or that lacks commits, has a say in the answer.
    let no_words = Words::default();
    let places: BTreeSet<usize> = match incomplete {
        Some(incomplete) if !no_words.may_satisfy_any(query) => {
            words.keys().chain(incomplete).filter_map(|key| keys.places.get(key)).copied().collect()
        }
        _ => (0..checkouts.len()).collect(),
    };
    let run = Run { snapshot, compiled, options, reader: &**reader, records: &records };
    let seen = places.into_iter().filter(|&it| snapshot.sees_repository(&checkouts[it].folder));
    let search = |place: usize| {
        let key = &keys.all[place];
        let is_whole = incomplete.is_some_and(|keys| keys.binary_search(key).is_err());
        run.search(&checkouts[place], key, words.get(key).unwrap_or(&no_words), is_whole)
    };
    let outcomes: Vec<_> =
        Vec::from_iter(seen).into_par_iter().map(search).collect::<Result<_>>()?;

    let mut versions = vec![Versions::default(); query.terms.len()];
    for Outcome { searched, files, is_partial } in outcomes {
        found.is_partial |= is_partial;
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
}

impl<'a> Run<'a, '_> {
    /// `is_whole` says that the store is known to have all of the repository's commits.
    fn search(
        &self,
        checkout: &'a Checkout,
        key: &str,
        words: &Words,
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
        if stored.count == 0 || !words.may_satisfy_any(query) {
            return Ok(outcome);
        }
        let search = || {
            let view = View::of_cache(snapshot, checkout, key)?;
            stored.require_epoch_of(&view.history)?;
            let count = stored.count.min(view.history.count());
            let searched = Searched::new(view, query, words, count, &scope.revisions, options)?;
            Ok::<_, Error>((searched.files(scope, options)?, searched))
        };
        match search() {
            Ok((files, searched)) if searched.any() => {
                outcome.is_partial |= searched.lacks_changes() && bears_on_hits()?;
                (outcome.searched, outcome.files) = (Some(Box::new(searched)), files);
            }
            Ok(_) => {}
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

/// Whether one repository's history cannot be read just now, which leaves the others' to search.
fn is_passing(error: &Error) -> bool {
    is_of_history(error) && error.kind() == ErrorKind::Unavailable
}

fn check(options: &SearchOptions) -> Result<()> {
    options.cancellation.check()
}

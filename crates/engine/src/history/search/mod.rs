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

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fathom_store::{Checkout, FileFilter, Filter, Reader, Scope, Versions};

use super::Entry;
use super::view::View;
use crate::compile::Compiled;
use crate::history_data::Fault;
use crate::history_data::fault::is_of_history;
use crate::history_data::records::Record;
use crate::{Error, ErrorKind, Result, SearchOptions, Snapshot};
use files::Searched;

pub(super) use batches::{Batch, add_batches, commit};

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
    let Compiled { commits: query, scope, plan, .. } = compiled;
    if query.terms.is_empty() {
        return Ok(found);
    }
    // What is a moment old will do for a page of a log, but not to call a search complete.
    snapshot.shared.history.storage.sets.expire();
    found.reader = snapshot.commit_reader()?;
    let records = snapshot.records()?;
    found.is_partial = !records.cover(&*snapshot.at_working_tree().reader, &snapshot.scope);
    let Some(reader) = &found.reader else { return Ok(Found { is_partial: true, ..found }) };

    let checkouts: Vec<_> = snapshot.checkouts()?.map(|it| (snapshot.key_of(it), it)).collect();
    let keys = checkouts.iter().map(|(key, _)| key.clone());
    let mut all_words = words::find(&**reader, query, keys, options)?;
    let mut versions = vec![Versions::default(); query.terms.len()];
    for (key, checkout) in checkouts {
        let record = records.record(checkout);
        if let Some(Record { failure: Some(_), count, .. }) = record {
            found.is_partial |= bears_on(snapshot, checkout, &plan.filter, scope)?;
            if count == 0 {
                continue;
            }
        }
        let stored = batches::extent(&**reader, &key)?;
        found.is_partial |= record.is_none_or(|it| !stored.covers(it.epoch, it.count));
        let words = all_words.remove(&key).unwrap_or_default();
        if stored.count == 0 || !query.terms.iter().any(|term| words.may_satisfy(&term.filter)) {
            continue;
        }
        let mut search = || {
            let view = View::as_last_read(snapshot, checkout)?;
            stored.require_epoch_of(&view.history)?;
            let count = stored.count.min(view.history.count());
            let searched = Searched::new(view, query, &words, count, &scope.revisions, options)?;
            searched.add_files(scope, &mut versions, options)?;
            Ok::<_, Error>(searched)
        };
        match search() {
            Ok(searched) if searched.any() => {
                found.is_partial |=
                    searched.lacks_changes() && bears_on(snapshot, checkout, &plan.filter, scope)?;
                found.repositories.push(searched);
            }
            Ok(_) => {}
            Err(error) if is_passing(&error) => found.is_partial = true,
            Err(error) => return Err(error),
        }
    }
    plan.filter.fill_lists(&mut versions);
    Ok(found)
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

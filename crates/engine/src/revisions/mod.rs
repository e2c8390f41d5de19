//! Views of branches, tags and other commits.

mod order;
mod past;
mod tree;

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::SystemTime;

use fathom_store::{Checkout, IndexedRevision, RevisionSet, Stamp, WORKING_TREE};

use crate::error::Cause;
use crate::file::{prefix_of, time_of};
use crate::snapshot::Past;
use crate::{Result, Snapshot};

pub use order::RevisionRange;

/// A branch or tag.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Revision {
    /// The name that `rev:` takes.
    pub name: String,
    /// Whether it is a tag, and not a branch.
    pub is_tag: bool,
    /// The id of its commit. Where several repositories have the name, this is of the newest.
    pub commit: String,
    /// The time of its commit.
    pub time: SystemTime,
}

impl Snapshot {
    /// The indexed branches and tags, the newest first.
    pub fn revisions(&self) -> Result<Vec<Revision>> {
        let mut all: Vec<_> = self.indexed_revisions()?.collect();
        all.sort_by_key(|&(number, revision)| Reverse((revision.time, number)));
        let mut seen = HashSet::new();
        let distinct = all.into_iter().filter(|(_, revision)| seen.insert(&revision.name));
        let describe = |(_, revision): (u32, &IndexedRevision)| Revision {
            name: revision.name.clone(),
            is_tag: revision.is_tag,
            commit: revision.commits.first().map(|(_, id)| id.clone()).unwrap_or_default(),
            time: time_of(Stamp::committed(0, revision.time)),
        };
        Ok(distinct.map(describe).collect())
    }

    /// A view in which all methods answer for `revision`, and not for the working tree.
    ///
    /// If it is not indexed, it is sought in the repository around `path`. The file there is
    /// then read and analysed at once, and a Git repository's folders are listed as they were.
    /// All other files, and so all searches, remain those of the working tree.
    pub fn at_revision(&self, revision: &str, path: &str) -> Result<Snapshot> {
        let (path, mut view) = (path.trim_matches('/'), self.at_working_tree());
        let named: Vec<_> =
            self.indexed_revisions()?.filter(|(_, it)| it.name == revision).collect();
        let folder = prefix_of(path);
        let mut tops = named.iter().map(|(_, it)| it.folder());
        if tops.any(|top| folder.starts_with(top) || top.starts_with(&folder)) {
            view.scope.revisions = named.iter().map(|&(number, _)| number).collect();
        } else {
            view = Past::view(&view, revision, path)?;
        }
        view.revision = Some(revision.into());
        Ok(view)
    }

    /// The revision that this is a view of; `None` for the working tree.
    pub fn revision(&self) -> Option<&str> {
        self.revision.as_deref()
    }

    /// False in a view of a revision that is not indexed.
    pub fn is_searchable(&self) -> bool {
        self.past.is_none()
    }

    pub(crate) fn at_working_tree(&self) -> Snapshot {
        let mut view = self.stored();
        (view.scope.revisions, view.revision) = (RevisionSet::only(WORKING_TREE), None);
        view
    }

    /// What to ask a repository for in this view; `None` for its working tree or default branch.
    pub(crate) fn revision_in(&self, checkout: &Checkout) -> Result<Option<&str>> {
        let Some(name) = self.revision() else { return Ok(None) };
        let commit = match &self.past {
            Some(past) => past.revision_in(checkout),
            None => {
                let all = &self.reader.source_meta()?.revisions;
                let own = self.scope.revisions.numbers();
                own.filter_map(|number| all.get(number as usize))
                    .find_map(|it| it.commit_in(checkout))
            }
        };
        commit.map(Some).ok_or_else(|| Cause::UnknownRevision(name.to_owned()).into())
    }

    /// The branches and tags that the caller may see, with their numbers.
    pub(crate) fn indexed_revisions(
        &self,
    ) -> Result<impl Iterator<Item = (u32, &IndexedRevision)>> {
        let numbered = (0..).zip(&self.reader.source_meta()?.revisions);
        Ok(numbered.filter(|(_, it)| !it.is_default_branch() && self.sees_repository(it.folder())))
    }

    /// Whether the caller may know of the repository at `folder`. One that lies around all the
    /// projects is a part of each.
    pub(crate) fn sees_repository(&self, folder: &str) -> bool {
        let label = self.reader.label();
        match &self.scope.projects {
            Some(projects) if folder.is_empty() && label.has_project_folders => {
                !projects.is_empty()
            }
            _ => self.admits(folder),
        }
    }

    /// No file of this view was changed later. A file that a release shares with the working tree
    /// has the stamp of the checkout.
    pub(crate) fn latest_time(&self) -> Result<Option<SystemTime>> {
        let all = &self.reader.source_meta()?.revisions;
        let own = self.scope.revisions.numbers().filter(|&number| number != WORKING_TREE);
        let latest = own.filter_map(|number| all.get(number as usize)).map(|it| it.time).max();
        Ok(latest.map(|seconds| time_of(Stamp::committed(0, seconds))))
    }
}

//! One repository as one caller may see it. All that leaves a repository passes through here.

use std::ops::Range;
use std::sync::Arc;

use fathom_store::Checkout;
use fathom_text::IndexPath;
use fathom_vcs::{self as vcs, History, Steps};
use fixedbitset::FixedBitSet;

use super::{Change, ChangeKind, Commit, Entry, Version};
use crate::file::prefix_of;
use crate::history_data::Fault;
use crate::history_data::records::Record;
use crate::history_data::shared::FolderLog;
use crate::{Error, Result, Snapshot};

/// Paths named `own` are the repository's; all others are relative to the source root.
pub(super) struct View<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) checkout: &'a Checkout,
    pub(super) repository: Arc<vcs::Repository>,
    pub(super) history: Arc<History>,
    /// Whether nothing in the repository is hidden.
    pub(super) sees_all: bool,
}

impl Snapshot {
    /// The repositories of which the caller may see anything.
    pub(super) fn checkouts(&self) -> Result<impl Iterator<Item = &Checkout>> {
        Ok(self
            .reader
            .source_meta()?
            .checkouts
            .iter()
            .filter(|it| self.sees_repository(&it.folder)))
    }

    /// The innermost repository around a file or folder, unless that is hidden.
    pub(crate) fn checkout_around(&self, path: &str) -> Result<Option<&Checkout>> {
        let is_admitted = match path {
            "" => true,
            _ if path.split('/').any(|part| matches!(part, "" | "." | "..")) => false,
            _ => self.admits(path) || self.admits(&format!("{path}/")),
        };
        let checkout = self.reader.source_meta()?.checkout_of(path);
        Ok(checkout.filter(|it| is_admitted && self.sees_repository(&it.folder)))
    }

    pub(super) fn checkout_with_history(&self, path: &str) -> Result<&Checkout> {
        self.checkout_around(path)?.ok_or_else(|| self.without_history(path))
    }

    /// The id of the commit that a caller's `revision` names, if a branch, tag or HEAD reaches it.
    pub(crate) fn resolve(
        &self,
        repository: &vcs::Repository,
        own: &str,
        revision: &str,
    ) -> vcs::Result<String> {
        repository.until(self.cancellation.clone()).resolve(own, revision)
    }

    pub(super) fn sees_all_of(&self, checkout: &Checkout) -> bool {
        checkout.inner.is_empty() && self.admits_all(&checkout.folder)
    }

    /// The error for a path that has no commits.
    pub(super) fn without_history(&self, path: &str) -> Error {
        if self.holds(path) { Fault::Unversioned(path.into()).into() } else { self.not_found(path) }
    }

    pub(super) fn holds(&self, path: &str) -> bool {
        self.find(path).is_ok() || self.is_folder(path)
    }
}

impl<'a> View<'a> {
    pub(super) fn around(snapshot: &'a Snapshot, path: &str) -> Result<View<'a>> {
        View::of(snapshot, snapshot.checkout_with_history(path)?)
    }

    /// Fails if the last update could not read the repository, whose logs may then be outdated.
    pub(super) fn of(snapshot: &'a Snapshot, checkout: &'a Checkout) -> Result<View<'a>> {
        if let Some(failure) = snapshot.records()?.record(checkout).and_then(|it| it.failure) {
            return Err(Fault::Failed(failure).into());
        }
        View::with(snapshot, checkout, snapshot.open_repository(checkout, None)?)
    }

    /// Even if the last update failed, gives the commits that earlier updates read.
    pub(super) fn as_last_read(snapshot: &'a Snapshot, checkout: &'a Checkout) -> Result<View<'a>> {
        let repository = match snapshot.records()?.record(checkout) {
            Some(Record { failure: Some(cause), count: 0, .. }) => {
                return Err(Fault::Failed(cause).into());
            }
            Some(Record { failure: Some(cause), .. }) => snapshot.open_cache(checkout, cause)?,
            _ => snapshot.open_repository(checkout, None)?,
        };
        View::with(snapshot, checkout, repository)
    }

    /// The commits and logs of the repository with this key. Opening its cache alone is far quicker.
    pub(super) fn of_cache(
        snapshot: &'a Snapshot,
        checkout: &'a Checkout,
        key: &str,
    ) -> Result<View<'a>> {
        let shared = &snapshot.shared.history;
        let folder = shared.storage.sets.copy(key)?;
        let repository = shared.caches.get_or_insert_with(&folder, || {
            let reason = "the commit search reads no files".to_owned();
            Ok::<_, Error>(Arc::new(vcs::Repository::absent(&folder, reason, Vec::new())))
        })?;
        View::with(snapshot, checkout, repository)
    }

    fn with(
        snapshot: &'a Snapshot,
        checkout: &'a Checkout,
        repository: Arc<vcs::Repository>,
    ) -> Result<View<'a>> {
        let (history, sees_all) = (repository.history()?, snapshot.sees_all_of(checkout));
        Ok(View { snapshot, checkout, repository, history, sees_all })
    }

    /// The repository, for work that may take longer than the caller will wait.
    pub(super) fn stoppable(&self) -> vcs::Repository {
        self.repository.until(self.snapshot.cancellation.clone())
    }

    /// The commit that the snapshot is a view of; `None` for what is checked out.
    pub(super) fn revision(&self) -> Result<Option<&'a str>> {
        self.snapshot.revision_in(self.checkout)
    }

    /// The path of a file, unless it is hidden.
    pub(super) fn path_of(&self, own: &str) -> Option<String> {
        self.checkout.path_of(own).filter(|path| self.sees_all || self.snapshot.admits(path))
    }

    /// The paths that `changes` touch, but for hidden ones.
    pub(super) fn paths_in(&self, changes: &[vcs::Change]) -> impl Iterator<Item = String> {
        changes.iter().flat_map(own_paths).filter_map(|own| self.path_of(own))
    }

    /// The log of a file or folder at the snapshot's revision, and whether it is of a file.
    pub(super) fn steps(&self, path: &str) -> Result<(Steps, bool)> {
        self.steps_at(path, self.revision()?)
    }

    /// The log of a file or folder as of a commit, and whether it is of a file.
    pub(super) fn steps_at(&self, path: &str, revision: Option<&str>) -> Result<(Steps, bool)> {
        let own = self.checkout.own_path(path);
        let mut log = self.repository.steps(&own, revision)?;
        if log.steps.is_empty() {
            return Ok((log, false));
        }
        let is_file = log.is_file;
        let folder = prefix_of(path);
        if is_file {
            self.hide_names(&mut log);
        } else if !self.snapshot.admits_all(&folder) {
            let shown = self.shown_in_folder(&log, &folder, own, revision)?;
            log.steps.retain(|step| shown.contains(step.number as usize));
        }
        Ok((log, is_file))
    }

    /// The log of a file or folder as of the commit `new`, without the commits that `old` has.
    pub(super) fn steps_between(&self, path: &str, old: &str, new: &str) -> Result<Steps> {
        let (own, folder) = (self.checkout.own_path(path), prefix_of(path));
        let mut log = self.repository.steps(&own, Some(new))?;
        let shared = self.stoppable().ancestors_in(&log.history, old)?;
        log.steps.retain(|step| !shared.contains(step.number as usize));
        if log.is_file {
            self.hide_names(&mut log);
        } else if !self.snapshot.admits_all(&folder) {
            let shown = self.shown_among(&log, &folder, &own)?;
            log.steps.retain(|step| shown.contains(step.number as usize));
        }
        Ok(log)
    }

    /// The log of a file without the search for what it was copied from, which is slow.
    pub(super) fn quick_steps(&self, own: &str) -> Result<Steps> {
        let revision = self.revision()?;
        let id = revision.map(|revision| self.repository.find(own, revision)).transpose()?;
        let mut log = match id.map(|id| self.history.number(&id)).transpose()? {
            Some(None) => self.repository.steps(own, revision)?,
            tip => self.history.steps_of(own, tip.flatten())?,
        };
        self.hide_names(&mut log);
        Ok(log)
    }

    /// Takes out of a file's log the commits that it had under a hidden path. That is all of them
    /// if the name turned out to be a folder's, in which something is hidden.
    pub(super) fn hide_names(&self, log: &mut Steps) {
        let is_shown = |path: String| log.is_file || self.snapshot.admits_all(&prefix_of(&path));
        log.steps.retain(|step| self.sees_all || self.path_of(step.path()).is_some_and(is_shown));
    }

    /// The commits in a folder's log, but for those that changed only hidden files in it. This
    /// reads the changes of them all, so the answer is kept for the next page.
    fn shown_in_folder(
        &self,
        log: &Steps,
        folder: &str,
        own: String,
        revision: Option<&str>,
    ) -> Result<Arc<FixedBitSet>> {
        let key = FolderLog {
            checkout: self.checkout.folder.clone(),
            own,
            revision: revision.map(str::to_owned),
            scope: self.snapshot.scope.clone(),
            edition: (log.history.edition(), log.history.count()),
        };
        self.snapshot.shared.history.shown_in(&key, || self.shown_among(log, folder, &key.own))
    }

    fn shown_among(&self, log: &Steps, folder: &str, own: &str) -> Result<FixedBitSet> {
        let keeps_empty = self.snapshot.sees_projects_in(folder);
        let (mut cursor, count) = (log.history.cursor(), log.history.count());
        let mut shown = FixedBitSet::with_capacity(count as usize);
        shown.extend(log.steps.iter().map(|step| step.number as usize));
        for number in shown.clone().ones() {
            let changes = cursor.changes(number as u32)?;
            shown.set(number, changes.is_empty() && keeps_empty || self.shows_in(&changes, own));
        }
        Ok(shown)
    }

    /// Whether a commit that changes no file, as most merges do, can only concern what is in sight.
    pub(super) fn shows_empty_commits(&self) -> bool {
        self.checkout.inner.is_empty() && self.snapshot.sees_projects_in(&self.checkout.folder)
    }

    /// Whether a merge brings commits to its first parent that changed a project in sight.
    pub(super) fn merges_into_sight(&self, merge: &vcs::Commit) -> Result<bool> {
        let [first, _, ..] = &merge.parents[..] else { return Ok(false) };
        let (Some(after), Some(before)) =
            (self.history.number(&merge.id)?, self.history.number(first)?)
        else {
            return Ok(false);
        };
        let folders = if self.snapshot.sees_projects_in(&self.checkout.folder) {
            vec![self.checkout.folder.clone()]
        } else {
            self.snapshot.projects().into_iter().map(|name| name + "/").collect()
        };
        for own in folders.iter().map(|folder| self.checkout.own_path(folder)) {
            let count = |tip| self.history.steps_of(&own, Some(tip)).map(|log| log.steps.len());
            if count(after)? > count(before)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Whether `changes` touch the file or folder `name` where it is not hidden.
    pub(super) fn shows_in(&self, changes: &[vcs::Change], name: &str) -> bool {
        let mut touched = changes.iter().flat_map(own_paths);
        touched.any(|own| own.below(name).is_some() && self.path_of(own).is_some())
    }

    pub(super) fn page(
        &self,
        log: &Steps,
        places: Range<usize>,
        is_file: bool,
    ) -> Result<Vec<Entry>> {
        log.page(places)?.entries.into_iter().map(|entry| self.entry(entry, is_file)).collect()
    }

    pub(super) fn entry(&self, entry: vcs::LogEntry, is_file: bool) -> Result<Entry> {
        let commit = self.commit(entry.commit)?;
        let change = vcs::Change { path: entry.path, kind: entry.kind };
        let change = is_file.then(|| self.change(&commit, &change)).flatten();
        Ok(Entry { commit, tags: entry.tags, change })
    }

    pub(super) fn commit(&self, mut commit: vcs::Commit) -> Result<Commit> {
        if commit.id != commit.revision {
            for parent in &mut commit.parents {
                *parent = self.repository.commit(parent)?.revision;
            }
        }
        Ok(Commit::new(commit))
    }

    /// Whether a shallow clone ends at this commit, which then seems to have written all it holds.
    pub(super) fn is_boundary(&self, id: &str) -> bool {
        self.repository.objects().is_ok_and(|objects| objects.is_boundary(id))
    }

    pub(super) fn change(&self, commit: &Commit, change: &vcs::Change) -> Option<Change> {
        self.change_between(commit.parents.first(), &commit.id, change)
    }

    /// A file that moves out of sight is deleted, and one that moves into it is added.
    pub(super) fn change_between(
        &self,
        before: Option<&String>,
        after: &String,
        change: &vcs::Change,
    ) -> Option<Change> {
        let (old, new) = match &change.kind {
            vcs::ChangeKind::Added => (None, Some(&change.path)),
            vcs::ChangeKind::Modified => (Some(&change.path), Some(&change.path)),
            vcs::ChangeKind::Deleted => (Some(&change.path), None),
            vcs::ChangeKind::Renamed { from } => (Some(from), Some(&change.path)),
        };
        let version = |own: Option<&String>, revision: Option<&String>| {
            Some(Version { path: self.path_of(own?)?, revision: Some(revision?.clone()) })
        };
        let (old, new) = (version(old, before), version(new, Some(after)));
        let (kind, named) = match (&old, &new) {
            (None, None) => return None,
            (None, Some(new)) => (ChangeKind::Added, new),
            (Some(old), None) => (ChangeKind::Deleted, old),
            (Some(old), Some(new)) if old.path == new.path => (ChangeKind::Modified, new),
            (Some(_), Some(new)) => (ChangeKind::Renamed, new),
        };
        Some(Change { path: named.path.clone(), kind, old, new })
    }
}

fn own_paths(change: &vcs::Change) -> impl Iterator<Item = &str> {
    let from = match &change.kind {
        vcs::ChangeKind::Renamed { from } => Some(&**from),
        _ => None,
    };
    from.into_iter().chain([&*change.path])
}

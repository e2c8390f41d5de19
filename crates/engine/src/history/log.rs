//! Lists of commits, and single ones.

use std::ops::Range;

use fathom_vcs::{Gap, Steps};

use super::view::View;
use super::{Change, Commit, Entry, Version};
use crate::{Result, Snapshot};

/// A part of the history of a file or folder.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Log {
    /// How many commits there are in all.
    pub total: usize,
    /// The commits asked for, newest first.
    pub entries: Vec<Entry>,
    /// If set, why commits may be missing, and what gets them.
    pub gap: Option<String>,
    /// Whether a shallow clone ends at the oldest commit, and no later one is missing.
    pub is_shallow: bool,
}

/// A commit with all that it changed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CommitDetail {
    /// The commit.
    pub commit: Commit,
    /// The tags that name it, by version.
    pub tags: Vec<String>,
    /// By path. Those of a merge are the files that differ from every parent.
    pub changes: Vec<Change>,
    /// Whether the changes are unknown, since a partial clone lacks the commit's trees.
    pub lacks_changes: bool,
}

impl Snapshot {
    /// The commits at these places in the history of a folder, or of a file under all its names.
    /// It may have been deleted since.
    pub fn log(&self, path: &str, places: Range<usize>) -> Result<Log> {
        let path = path.trim_matches('/');
        let view = View::around(self, path)?;
        let (log, is_file) = view.steps(path)?;
        let is_top = path == view.checkout.folder.trim_end_matches('/');
        let awaits_first_commit = || view.history.count() == 0 && self.holds(path);
        let may_have_commits = || awaits_first_commit() || log.gap.is_some() && self.holds(path);
        if log.steps.is_empty() && !is_top && !may_have_commits() {
            log.whole()?;
            return Err(self.without_history(path));
        }
        let has_older_page = places.end < log.steps.len();
        let mut log = view.log(&log, places, is_file)?;
        log.gap.take_if(|_| log.is_shallow && has_older_page);
        Ok(log)
    }

    /// A file in the last commit that wrote it; `None` if no commit has. This is much quicker than
    /// the first entry of its [`log`](Snapshot::log).
    pub fn last_committed(&self, path: &str) -> Result<Option<Version>> {
        let view = View::around(self, path)?;
        let log = view.quick_steps(&view.checkout.own_path(path))?.whole()?;
        let mut written = log.steps.iter().filter(|it| it.kind != fathom_vcs::ChangeKind::Deleted);
        let Some(newest) = written.next() else { return Ok(None) };
        let id = log.history.commit(newest.number)?.id;
        Ok(view.path_of(newest.path()).map(|path| Version::new(&path, Some(&id))))
    }

    /// The path of a file that has been renamed since it was at `path`, in what is checked out.
    pub fn renamed_to(&self, path: &str) -> Result<Option<String>> {
        let view = View::around(self, path)?;
        let later = view.repository.renamed_to(&view.checkout.own_path(path), None)?;
        Ok(later.and_then(|own| view.path_of(&own)))
    }

    /// The path that the file at `path` has in an earlier or later `revision`, through its renames.
    /// That is `path` itself if no commit in its history leads to that revision.
    pub fn path_at(&self, path: &str, revision: &str) -> Result<String> {
        let view = View::around(self, path)?;
        let own = view.checkout.own_path(path);
        let id = self.resolve(&view.repository, &own, revision)?;
        let reached = view.repository.ancestors_in(&view.history, &id)?;
        let name_in = |log: &Steps| {
            let newest = log.steps.iter().find(|step| reached.contains(step.number as usize))?;
            view.path_of(newest.path())
        };
        let log = view.quick_steps(&own)?;
        let earlier = name_in(&log);
        // If the file had another name then, a rename from `path` is that of another file.
        if earlier.as_ref().is_none_or(|name| name == path)
            && let Some(later) = view.repository.renamed_to(&own, Some(&id))?
        {
            return Ok(view.path_of(&later).unwrap_or_else(|| path.to_owned()));
        }
        log.whole()?;
        Ok(match earlier {
            Some(name) => name,
            None => name_in(&view.steps(path)?.0).unwrap_or_else(|| path.to_owned()),
        })
    }

    /// The id of the commit that `revision` names in the repository around `path`. Unlike the
    /// [`commit`](Snapshot::commit) itself, it is given even if that changed only hidden paths.
    pub fn commit_id(&self, path: &str, revision: &str) -> Result<String> {
        let path = path.trim_matches('/');
        let view = View::as_last_read(self, self.checkout_with_history(path)?)?;
        Ok(self.resolve(&view.repository, &view.checkout.own_path(path), revision)?)
    }

    /// One commit of the repository around `path`.
    pub fn commit(&self, path: &str, revision: &str) -> Result<CommitDetail> {
        let path = path.trim_matches('/');
        let view = View::as_last_read(self, self.checkout_with_history(path)?)?;
        let id = self.resolve(&view.repository, &view.checkout.own_path(path), revision)?;
        let commit = view.repository.commit(&id)?;
        let (all, lacks_changes) = match view.repository.changes(&id) {
            Err(fathom_vcs::Error::MissingTrees) => (Vec::new(), true),
            all => (all?, false),
        };
        let is_shown = match all[..] {
            [] => view.shows_empty_commits() || view.merges_into_sight(&commit)?,
            _ => view.paths_in(&all).next().is_some(),
        };
        if !is_shown {
            return Err(fathom_vcs::Error::UnknownRevision(revision.to_owned()).into());
        }
        let commit = view.commit(commit)?;
        let mut changes: Vec<_> = all.iter().filter_map(|it| view.change(&commit, it)).collect();
        changes.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(CommitDetail { commit, tags: view.repository.tags(&id)?, changes, lacks_changes })
    }
}

impl View<'_> {
    pub(super) fn log(&self, log: &Steps, places: Range<usize>, is_file: bool) -> Result<Log> {
        let oldest = log.steps.last().map(|step| log.history.commit(step.number)).transpose()?;
        let is_shallow = log.gap.is_none() && oldest.is_some_and(|it| self.is_boundary(&it.id));
        let gap = log.gap.clone().or(is_shallow.then_some(Gap::Shallow)).map(|gap| gap.to_string());
        let entries = self.page(log, places, is_file)?;
        Ok(Log { total: log.steps.len(), entries, gap, is_shallow })
    }
}

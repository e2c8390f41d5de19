//! Branches and tags, indexed or not, and which of them hold a commit.

use fathom_store::Stamp;
use fathom_vcs::{self as vcs, Evidence, NamedCommit};

use super::Commit;
use super::view::View;
use crate::file::{prefix_of, time_of};
use crate::history_data::fault::{Fault, is_of_history, name_of};
use crate::{ErrorKind, Result, Revision, Snapshot};

/// The branches and tags that hold a commit or a backport of it.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Holders {
    /// The folder of its repository.
    pub repository: String,
    /// The commit.
    pub commit: Commit,
    /// The oldest tag that holds the commit itself.
    pub first_release: Option<String>,
    /// The tags by version, and then the branches.
    pub holders: Vec<Holder>,
    /// If set, why some may be missing.
    pub gap: Option<String>,
}

/// A branch or tag that holds a commit.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Holder {
    /// The branch or tag.
    pub revision: Revision,
    /// The id of the commit itself, or of its copy there.
    pub commit: String,
    /// How a copy was recognised: `trailer` or `patch id`. `None` for the commit itself.
    pub backport: Option<&'static str>,
}

impl Snapshot {
    /// All the branches and tags of the repository around `path`, indexed or not: the tags by
    /// version, and then the branches.
    pub fn references(&self, path: &str) -> Result<Vec<Revision>> {
        let view = View::around(self, path.trim_matches('/'))?;
        let mut all = view.repository.references()?;
        all.extend(view.branches_known_to_index(&all)?);
        all.dedup_by(|a, b| a.name == b.name);
        Ok(all.into_iter().map(describe).collect())
    }

    /// The oldest tag that holds a commit of the repository around `path`. Fails if no known tag
    /// does and some are unknown.
    pub fn first_release(&self, path: &str, commit: &Commit) -> Result<Option<String>> {
        let view = View::as_last_read(self, self.checkout_with_history(path.trim_matches('/'))?)?;
        let id = view.repository.find(&view.checkout.own_path(path), &commit.id)?;
        match view.stoppable().first_releases(&[&id])?.pop().flatten() {
            None if view.repository.lacks_tagged_commits()? => {
                Err(vcs::Error::Unsupported("the commits of some tags are unknown".into()).into())
            }
            release => Ok(release),
        }
    }

    /// What holds the commit that `revision` names, in a repository around or below `path`.
    pub fn contains(&self, path: &str, revision: &str) -> Result<Holders> {
        let (view, path) = self.view_with(path.trim_matches('/'), &[revision])?;
        let commit = self.commit(&path, revision)?.commit;
        let repository = view.stoppable();
        let id = repository.find(&view.checkout.own_path(&path), &commit.id)?;
        let known = if view.is_absent() { repository.references()? } else { Vec::new() };
        let found = repository.holders(&id, view.branches_known_to_index(&known)?)?;

        // A copy that changed only hidden paths is hidden.
        let shown = |(id, evidence): &(String, Evidence)| match evidence {
            Evidence::Itself => Some((commit.id.clone(), None)),
            Evidence::Trailer => Some((self.commit(&path, id).ok()?.commit.id, Some("trailer"))),
            Evidence::PatchId => Some((self.commit(&path, id).ok()?.commit.id, Some("patch id"))),
        };
        let commits: Vec<_> = found.commits.iter().map(shown).collect();
        self.cancellation.check()?;
        let holder = |(reference, held): (NamedCommit, Vec<usize>)| {
            let (commit, backport) = held.into_iter().find_map(|index| commits[index].clone())?;
            Some(Holder { revision: describe(reference), commit, backport })
        };
        let gap = match repository.objects() {
            Err(vcs::Error::Absent(_)) => Some(
                "this machine lacks the repository, so it knows only indexed revisions, and compares no patches",
            ),
            Err(_) => Some("outside Git, only the checked-out branch and its tags are known"),
            Ok(objects) if objects.is_shallow() => {
                Some("this clone is shallow; `git fetch --unshallow` gets the older commits")
            }
            Ok(objects) if !objects.unreadable_references()?.is_empty() => {
                Some("some branches or tags cannot be read; `git fsck` names them")
            }
            Ok(_) => found.lacks_patches.then_some(
                "some patches were not compared, since a file is missing from this clone or is over 64 MiB",
            ),
        };
        Ok(Holders {
            repository: view.checkout.folder.trim_end_matches('/').to_owned(),
            first_release: found.first_release,
            holders: found.references.into_iter().filter_map(holder).collect(),
            gap: gap.map(str::to_owned),
            commit,
        })
    }

    /// The repository that has all the `revisions`, and a path in it: the one around `path`, or else
    /// the only one below it.
    pub(super) fn view_with(&self, path: &str, revisions: &[&str]) -> Result<(View<'_>, String)> {
        let open = |checkout, path: &str| {
            let view = View::of(self, checkout)?;
            for revision in revisions {
                self.resolve(&view.repository, &view.checkout.own_path(path), revision)?;
            }
            Ok::<_, crate::Error>((view, path.to_owned()))
        };
        let around = self.checkout_around(path)?;
        let mut errors = match around.map(|checkout| open(checkout, path)) {
            Some(Err(error)) if error.kind() == ErrorKind::NotFound => vec![error],
            Some(outcome) => return outcome,
            None => Vec::new(),
        };
        let (prefix, mut found) = (prefix_of(path), Vec::new());
        for checkout in self.checkouts()?.filter(|it| it.folder.starts_with(&prefix)) {
            match open(checkout, checkout.folder.trim_end_matches('/')) {
                Ok(view) => found.push(view),
                Err(error) if is_of_history(&error) => errors.push(error),
                Err(error) => return Err(error),
            }
        }
        self.cancellation.check()?;
        if found.len() > 1 {
            let names: Vec<&str> = found.iter().map(|(_, path)| name_of(path)).collect();
            let revision = revisions.first().copied().unwrap_or_default().to_owned();
            return Err(Fault::SeveralRepositories(revision, names.join(", ")).into());
        }
        // The repository that knows the first revision tells best what is wrong.
        let is_about_first = |error: &crate::Error| matches!(error.downcast_ref(), Some(vcs::Error::UnknownRevision(name)) if revisions.first() == Some(&&**name));
        errors.sort_by_key(|error| (error.kind() == ErrorKind::Unavailable, is_about_first(error)));
        found
            .pop()
            .ok_or_else(|| errors.into_iter().next().unwrap_or_else(|| self.without_history(path)))
    }
}

impl View<'_> {
    /// Whether only the cache is at hand.
    fn is_absent(&self) -> bool {
        matches!(self.repository.objects(), Err(vcs::Error::Absent(_)))
    }

    /// The indexed branches that are not among those `known`, where the repository is not at hand.
    fn branches_known_to_index(&self, known: &[NamedCommit]) -> Result<Vec<NamedCommit>> {
        let indexed = self.snapshot.indexed_revisions()?.map(|(_, revision)| revision);
        let unknown = indexed
            .filter(|it| self.is_absent() && known.iter().all(|known| known.name != it.name));
        let own = unknown.filter(|it| it.folder() == self.checkout.folder).filter_map(|it| {
            let commit = it.commit_in(self.checkout)?.to_owned();
            Some(NamedCommit { name: it.name.clone(), is_tag: it.is_tag, commit, time: it.time })
        });
        Ok(own.collect())
    }
}

fn describe(NamedCommit { name, is_tag, commit, time }: NamedCommit) -> Revision {
    Revision { name, is_tag, commit, time: time_of(Stamp::committed(0, time)) }
}

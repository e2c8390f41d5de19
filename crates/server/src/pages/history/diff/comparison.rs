//! Which two files a diff compares, and how an address names them.

use fathom_engine::history::{Change, Diff, Version};
use fathom_engine::{ErrorKind, Snapshot};

use crate::pages::history::other_path;
use crate::pages::links::Links;
use crate::pages::visit::{Outcome, Visit};
use crate::{Budget, Failure};

/// [`Snapshot::diff`] or [`Snapshot::patch`].
type Compare<T> = fn(&Snapshot, Option<&Version>, Option<&Version>) -> fathom_engine::Result<T>;

/// Each `@` in a parameter costs a look-up.
const MOST_READINGS: usize = 8;

pub(in crate::pages) struct Comparison {
    pub(in crate::pages) path: String,
    /// `None` if the file was added.
    pub(in crate::pages) old: Option<Version>,
    /// `None` if it was deleted.
    pub(in crate::pages) new: Option<Version>,
    /// `r1` and `r2`. The second alone stands for what its commit changed.
    parameters: (Option<String>, String),
}

/// One side of a diff as OpenGrok names it. No revision stands for the working tree.
pub(in crate::pages::history) fn parameter(path: &str, revision: Option<&str>) -> String {
    format!("/{path}@{}", revision.unwrap_or_default())
}

fn parameter_of(version: &Version) -> String {
    parameter(&version.path, version.revision.as_deref())
}

impl Comparison {
    pub(in crate::pages::history) fn between(old: Version, new: Version) -> Comparison {
        Comparison {
            path: new.path.clone(),
            parameters: (Some(parameter_of(&old)), parameter_of(&new)),
            old: Some(old),
            new: Some(new),
        }
    }

    /// From `old` to the file that a commit left at `path`.
    pub(in crate::pages::history) fn leading_to(
        path: &str,
        commit: &str,
        old: Option<Version>,
    ) -> Comparison {
        let new = Version::new(path, Some(commit));
        let parameters = (old.as_ref().map(parameter_of), parameter_of(&new));
        Comparison { path: path.to_owned(), old, new: Some(new), parameters }
    }

    pub(in crate::pages) fn of(change: &Change, commit: &str) -> Comparison {
        let whole = Comparison::leading_to(&change.path, commit, change.old.clone());
        Comparison { new: change.new.clone(), ..whole }
    }

    /// What `r1` and `r2` ask for, and what `compare` makes of it. The engine decides for each
    /// side whether the visitor may see it.
    pub(super) fn asked<T>(
        visit: &Visit,
        budget: &Budget,
        compare: Compare<T>,
    ) -> Outcome<(Comparison, T)> {
        let snapshot = &budget.bound(visit.session.index()?);
        let side = |name| visit.params.get(name).map(|text| read(text, &visit.path, snapshot));
        let mut comparison = match (side("r1").transpose()?, side("r2").transpose()?) {
            (Some(old), new) => {
                Comparison::between(old, new.unwrap_or_else(|| Version::new(&visit.path, None)))
            }
            (None, Some(Version { path, revision: Some(revision), .. })) => {
                let detail = snapshot.commit(&path, &revision)?;
                let id = &detail.commit.id;
                match detail.changes.iter().find(|change| change.path == path) {
                    Some(change) => Comparison::of(change, id),
                    None => {
                        let parent = detail.commit.parents.first();
                        Comparison::leading_to(
                            &path,
                            id,
                            parent.map(|it| Version::new(&path, Some(it))),
                        )
                    }
                }
            }
            (None, _) => {
                return Err(Failure::bad_request("a diff needs r1=PATH@OLD and r2=PATH@NEW"));
            }
        };
        let compared = comparison.without_missing_side(snapshot, compare)?;
        Ok((comparison, compared))
    }

    pub(in crate::pages::history) fn diff(&self, snapshot: &Snapshot) -> Outcome<Diff> {
        Ok(snapshot.diff(self.old.as_ref(), self.new.as_ref())?)
    }

    /// A path that only one of two revisions holds was renamed, added or deleted between them.
    fn without_missing_side<T>(&mut self, snapshot: &Snapshot, compare: Compare<T>) -> Outcome<T> {
        let (old, new) = (self.old.as_ref(), self.new.as_ref());
        let error = match compare(snapshot, old, new) {
            Ok(compared) => return Ok(compared),
            Err(error) => error,
        };
        let has_one_path = old.zip(new).is_some_and(|(old, new)| old.path == new.path);
        if error.kind() == ErrorKind::NotFound && has_one_path {
            let mut is_renamed = false;
            for Version { path, revision, .. } in self.old.iter_mut().chain(&mut self.new) {
                if let Some(then) = other_path(snapshot, path, revision.as_deref()) {
                    (*path, is_renamed) = (then, true);
                }
            }
            let (old, new) = (self.old.as_ref(), self.new.as_ref());
            if is_renamed {
                self.path = new.map_or(&self.path, |it| &it.path).clone();
                return Ok(compare(snapshot, old, new)?);
            }
            if let Some(compared) = if_found(compare(snapshot, None, new))? {
                self.old = None;
                return Ok(compared);
            }
            if let Some(compared) = if_found(compare(snapshot, old, None))? {
                self.new = None;
                return Ok(compared);
            }
        }
        Err(error.into())
    }

    /// The path before a rename.
    pub(in crate::pages::history) fn former_path(&self) -> Option<&str> {
        self.old.as_ref().map(|old| old.path.as_str()).filter(|&old| old != self.path)
    }

    /// What happened to the file, in a word.
    pub(in crate::pages::history) fn kind(&self) -> &'static str {
        match (&self.old, &self.new) {
            (None, _) => "added",
            (_, None) => "deleted",
            _ if self.former_path().is_some() => "renamed",
            _ => "modified",
        }
    }

    /// The page of this diff.
    pub(in crate::pages) fn link(&self, links: &Links) -> String {
        self.link_with(links, "diff", &[])
    }

    /// Leads from a line of the new file to its place in the old one, if there is an old one.
    pub(in crate::pages::history) fn link_to_line_before(
        &self,
        links: &Links,
        line: u32,
    ) -> Option<String> {
        let line = line.to_string();
        self.old.as_ref().map(|_| self.link_with(links, "ui/before", &[("line", &line)]))
    }

    pub(super) fn link_with(&self, links: &Links, route: &str, more: &[(&str, &str)]) -> String {
        let (links, (old, new)) = (links.searching(), &self.parameters);
        let sides = old.iter().map(|old| ("r1", old.as_str())).chain([("r2", new.as_str())]);
        links.with(route, &self.path, sides.chain(more.iter().copied()))
    }
}

pub(super) fn if_found<T>(outcome: fathom_engine::Result<T>) -> Outcome<Option<T>> {
    match outcome {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        outcome => Ok(Some(outcome?)),
    }
}

/// Reads `PATH@REVISION`, or a revision of the page's own path. Paths and revisions may both hold
/// an `@`, so the first reading counts whose revision exists.
fn read(text: &str, own_path: &str, snapshot: &Snapshot) -> Outcome<Version> {
    let named = text.trim_start_matches('/');
    let of_own_path = named.strip_prefix(own_path).and_then(|rest| rest.strip_prefix('@'));
    let cuts = named.rmatch_indices('@').map(|(at, _)| (&named[..at], &named[at + 1..]));
    let readings = (of_own_path.map(|revision| (own_path, revision)).into_iter())
        .chain(cuts.take(MOST_READINGS))
        .chain((named == text).then_some((own_path, text)));

    let mut first_error = None;
    for (path, revision) in readings {
        if revision.is_empty() {
            return Ok(Version::new(path, None));
        }
        match snapshot.commit_id(path, revision) {
            Ok(_) => return Ok(Version::new(path, Some(revision))),
            Err(error) => _ = first_error.get_or_insert(error),
        }
    }
    let unreadable = || Failure::bad_request(format!("`{text}` is not of the form PATH@REVISION"));
    Err(first_error.map_or_else(unreadable, Failure::from))
}

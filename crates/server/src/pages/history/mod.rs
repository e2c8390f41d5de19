//! The pages that show history, and the ways into them from files and folders.

mod blame;
mod commit;
mod commit_view;
mod compare;
mod contains;
mod diff;
mod feed;
mod function;
mod log;
mod sides;
mod timeline;

use std::ops::Range;

use askama::Template;
use axum::response::{IntoResponse, Response};
use fathom_engine::history::{Log, Repository, State, Version};
use fathom_engine::{ErrorKind, Snapshot};

pub(super) use blame::BlameGutter;
pub(super) use commit::commit;
pub(super) use commit_view::{CommitRenderer, CommitView};
pub(super) use compare::compare;
pub(super) use contains::contains;
pub(super) use diff::{Comparison, diff, gap, line_before};
pub(super) use feed::feed;
pub(super) use log::log;
pub(super) use timeline::timeline;

use super::links::Choice;
use super::visit::{Outcome, Visit, render};
use super::wording::{RevisionName, When, sentence};
use crate::Failure;

/// What the bar of a file or folder under version control offers.
pub(super) struct Versioned {
    /// A link to this path on the site that the repository was cloned from.
    pub(super) elsewhere: Option<Choice>,
    /// What a comparison calls it where no revision is chosen.
    present: String,
}

impl Versioned {
    /// `None` where there is no history to show, now or later.
    pub(super) fn at(snapshot: &Snapshot, path: &str) -> Option<Versioned> {
        let repository = repository_with_history(snapshot, path)?;
        let is_folder = snapshot.is_folder(path);
        let is_untracked = !is_folder
            && match snapshot.last_committed(path) {
                Ok(version) => version.is_none(),
                Err(error) => error.kind() == ErrorKind::Invalid,
            };
        if is_untracked {
            return None;
        }
        let elsewhere = repository.forge.as_ref().and_then(|forge| {
            let commit = commit_in_view(snapshot, &repository, path)?;
            let href = if is_folder {
                forge.folder(&commit, path)
            } else {
                forge.file(&commit, path, None)
            };
            Some(Choice::new(forge.name(), href))
        });
        let present = if is_folder { head_name(&repository) } else { String::new() };
        Some(Versioned { elsewhere, present })
    }

    /// The list of the revisions that what is shown can be compared with.
    pub(super) fn compare_href(&self, visit: &Visit) -> String {
        let shown = visit.revision().unwrap_or(&self.present);
        sides::picker_href(&visit.links, &visit.path, [None, Some(shown)], "old")
    }
}

pub(super) fn repository_with_history(snapshot: &Snapshot, path: &str) -> Option<Repository> {
    snapshot.repository_of(path).ok()?.filter(|repository| repository.state != State::Disabled)
}

/// A name for the commit that is checked out. Not every system knows `HEAD`.
pub(super) fn head_name(repository: &Repository) -> String {
    let head = repository.head.as_ref().filter(|_| repository.system != "Git");
    head.map_or("HEAD", |head| &head.id).to_owned()
}

/// A part of a history. What is under no version control has none to be found.
fn log_of(snapshot: &Snapshot, path: &str, places: Range<usize>) -> Outcome<Log> {
    snapshot.log(path, places).map_err(|error| match error.kind() {
        ErrorKind::Invalid => Failure::not_found(error.to_string()),
        _ => error.into(),
    })
}

/// The other path that the file at `path` has in `revision`, or in the working tree.
pub(super) fn other_path(
    snapshot: &Snapshot,
    path: &str,
    revision: Option<&str>,
) -> Option<String> {
    match revision {
        Some(revision) => snapshot.path_at(path, revision).ok().filter(|then| then != path),
        None => snapshot.renamed_to(path).ok()?.filter(|now| snapshot.file(now).is_ok()),
    }
}

fn commit_in_view(snapshot: &Snapshot, repository: &Repository, path: &str) -> Option<String> {
    match snapshot.revision() {
        Some(revision) => Some(snapshot.commit(path, revision).ok()?.commit.id),
        None => Some(repository.head.as_ref()?.id.clone()),
    }
}

/// The id of a commit that holds a file or folder as its page shows it; nothing if there is none.
pub(super) async fn commit_id(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, _| {
            let path = &visit.path;
            let holds_it = |id: &String| {
                let (then, now) = (Version::new(path, Some(id)), Version::new(path, None));
                snapshot.revision().is_some()
                    || snapshot.is_folder(path)
                    || snapshot
                        .diff(Some(&then), Some(&now))
                        .is_ok_and(|diff| diff.hunks.is_empty())
            };
            let repository = repository_with_history(snapshot, path);
            let of_view = repository.and_then(|found| commit_in_view(snapshot, &found, path));
            // Some systems number the revisions of each file by itself.
            let latest = || snapshot.last_committed(path).ok()??.revision;
            let id = of_view.filter(holds_it).or_else(|| latest().filter(holds_it));
            Ok(id.unwrap_or_default().into_response())
        })
        .await
}

#[derive(Template)]
#[template(path = "history/repositories.html")]
struct RepositoryTable<'a> {
    visit: &'a Visit,
    repositories: Vec<Repository>,
}

/// The home page's table of repositories, as HTML.
pub(super) fn repositories(visit: &Visit) -> Outcome<String> {
    render(&RepositoryTable { visit, repositories: visit.session.index()?.repositories()? })
}

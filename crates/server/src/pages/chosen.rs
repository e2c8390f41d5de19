//! The revision that the parameter `r` chooses.

use fathom_engine::Snapshot;

use super::history::other_path;
use super::links::Chosen;
use super::visit::{Outcome, Visit};

/// These lead on from any name of a file to the one that it has in the revision.
const FOLLOW_RENAMES: [&str; 5] = ["xref", "raw", "download", "more", "history"];

/// The view that the visit asks for. Its links stay there from now on.
pub(super) fn enter(visit: &mut Visit, snapshot: &Snapshot) -> Outcome<Snapshot> {
    let Some(asked) = visit.params.get("r") else { return Ok(snapshot.clone()) };
    let (path, mut name) = (&visit.path, asked.to_owned());
    let mut view = snapshot.at_revision(asked, path)?;
    let (mut folder, mut commit) = (String::new(), None);
    if !view.is_searchable() {
        // A commit that a branch or tag has brought into the index can be searched under that name.
        if let Some(indexed) = snapshot.revisions()?.into_iter().find(|it| it.commit == asked) {
            view = snapshot.at_revision(&indexed.name, path)?;
            name = indexed.name;
        } else {
            folder = snapshot.repository_of(path)?.map(|it| it.folder).unwrap_or_default();
            commit = snapshot.commit(path, asked).ok().map(|detail| detail.commit.id);
        }
    }
    visit.links.revision =
        Some(Chosen { name, is_searchable: view.is_searchable(), folder, commit });
    Ok(view)
}

/// The address of the same page, if `view` lacks the file because it has another name there.
pub(super) fn under_former_name(
    visit: &Visit,
    snapshot: &Snapshot,
    view: &Outcome<Snapshot>,
) -> Option<String> {
    let (path, revision) = (&visit.path, visit.params.get("r"));
    let route = visit.uri.path().split('/').nth(1).filter(|it| FOLLOW_RENAMES.contains(it))?;
    // Without a revision, the other routes answer for the very path: a file that is gone has a log.
    if revision.is_none() && route != "xref"
        || view.as_ref().is_ok_and(|view| view.is_folder(path) || view.file(path).is_ok())
    {
        return None;
    }
    let other = other_path(snapshot, path, revision)?;
    let query = visit.uri.query().map(|query| format!("?{query}")).unwrap_or_default();
    Some(visit.links.at(None).to(route, &other) + &query)
}

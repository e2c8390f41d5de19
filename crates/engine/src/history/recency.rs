//! The order by time. A checkout gives every file the time of the checkout, so a file counts as
//! changed when it was last committed. Only one that no commit holds goes by its own time.

use std::collections::BTreeMap;

use fathom_store::{Checkout, FileId, RevisionSet, Selection, Stamp, WORKING_TREE, rank};
use fathom_vcs as vcs;

use super::view::View;
use crate::history_data::fault::is_of_history;
use crate::{ErrorKind, Result, Snapshot};

/// Ranks by their commits the files that a store has ranked by their stamps.
pub(crate) fn order_by_commit(
    snapshot: &Snapshot,
    revisions: &RevisionSet,
    selection: &mut Selection<'_>,
) -> Result<()> {
    if snapshot.lack_of_history()?.is_some() {
        return Ok(());
    }
    let (reader, source_meta) = (&*snapshot.reader, snapshot.reader.source_meta()?);
    let mut candidates = selection.slice(0..selection.count())?.into_owned();

    let mut groups: BTreeMap<(&Checkout, u32), Vec<usize>> = BTreeMap::new();
    for (place, candidate) in candidates.iter().enumerate() {
        let file = reader.facts(candidate.file);
        let mut searched = file.revisions.numbers().filter(|&it| revisions.contains(it));
        if let Some(key) = source_meta.checkout_of(file.path).zip(searched.next()) {
            groups.entry(key).or_default().push(place);
        }
    }
    for ((checkout, revision), places) in groups {
        let files = places.iter().map(|&place| candidates[place].file);
        let times = match commit_times(snapshot, checkout, revision, files) {
            // Its history is turned off, or has not been read yet.
            Err(error) if is_of_history(&error) && error.kind() != ErrorKind::Stopped => continue,
            times => times?,
        };
        for (place, time) in places.into_iter().zip(times) {
            if let Some(seconds) = time {
                candidates[place].rank = Stamp::committed(0, seconds).modified_ns;
            }
        }
    }
    rank::sort(&mut candidates);
    (selection.candidates, selection.remainder) = (candidates, None);
    Ok(())
}

/// The times of `files`, which are all in `checkout` and in the revision with this number.
fn commit_times(
    snapshot: &Snapshot,
    checkout: &Checkout,
    revision: u32,
    files: impl Iterator<Item = FileId>,
) -> Result<Vec<Option<i64>>> {
    let (reader, view) = (&*snapshot.reader, View::as_last_read(snapshot, checkout)?);
    let indexed = reader.source_meta()?.revisions.get(revision as usize);
    let id = indexed.and_then(|it| it.commit_in(checkout));
    let tip = match id.map(|id| view.history.number(id)).transpose()?.flatten() {
        _ if revision == WORKING_TREE => None,
        None => return Ok(Vec::new()),
        tip => tip,
    };
    let describe = |file| {
        let Stamp { size, modified_ns, .. } = reader.stamp(file)?;
        Ok((checkout.own_path(reader.facts(file).path), vcs::Stamp { size, modified_ns }))
    };
    let files: Vec<_> = files.map(describe).collect::<Result<_>>()?;
    Ok(view.stoppable().commit_times(&view.history, &files, tip)?)
}

//! When files were changed. A checkout gives every file the time of the checkout, so a file counts
//! as changed when it was last committed. Only one that no commit holds goes by its own time.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::time::SystemTime;

use fathom_store::{Checkout, FileId, RevisionSet, Selection, Stamp, WORKING_TREE, rank};
use fathom_text::IndexPath;
use fathom_vcs as vcs;
use foldhash::quality::FixedState;
use rayon::prelude::*;

use super::view::View;
use crate::file::time_of;
use crate::history_data::fault::is_of_history;
use crate::history_data::records::Record;
use crate::{ErrorKind, Result, Snapshot};

/// The times of so many files are worked out together, and kept even if the request is then stopped.
const FILES_PER_BATCH: usize = 4096;

/// Ranks by their commits the files that a store has ranked by their stamps.
pub(crate) fn order_by_commit(
    snapshot: &Snapshot,
    revisions: &RevisionSet,
    selection: &mut Selection<'_>,
) -> Result<()> {
    if snapshot.lack_of_history(false)?.is_some() {
        return Ok(());
    }
    let mut candidates = selection.slice(0..selection.count())?.into_owned();
    candidates.sort_unstable_by_key(|candidate| candidate.file);
    let files = Vec::from_iter(candidates.iter().map(|candidate| candidate.file));
    for (candidate, stamp) in candidates.iter_mut().zip(snapshot.commit_stamps(&files, revisions)?)
    {
        candidate.rank = stamp.map_or(candidate.rank, |stamp| stamp.modified_ns);
    }
    rank::sort(&mut candidates);
    (selection.candidates, selection.remainder) = (candidates, None);
    Ok(())
}

impl Snapshot {
    /// When the file at `path` was last committed. If no commit holds it as it is, or its history
    /// is not there, this is [`File::modified`](crate::File::modified).
    pub fn last_changed(&self, path: &str) -> Result<SystemTime> {
        let file = self.find(path)?;
        let committed = self.commit_stamps(&[file], &self.scope.revisions)?.pop().flatten();
        let time = time_of(committed.map_or_else(|| self.reader.stamp(file), Ok)?);
        Ok(self.latest_time()?.map_or(time, |latest| time.min(latest)))
    }

    /// For each of `files`, a stamp with the time of its last commit as of the first of `revisions`
    /// that holds it, if there is one. It is quickest for files in the order of their paths.
    pub(crate) fn commit_stamps(
        &self,
        files: &[FileId],
        revisions: &RevisionSet,
    ) -> Result<Vec<Option<Stamp>>> {
        let (source_meta, mut stamps) = (self.reader.source_meta()?, vec![None; files.len()]);
        if source_meta.checkouts.is_empty() || self.past.is_some() {
            return Ok(stamps);
        }
        let mut groups: BTreeMap<(&Checkout, u32), Vec<usize>> = BTreeMap::new();
        let mut last = None;
        for (place, &file) in files.iter().enumerate() {
            let file = self.reader.facts(file);
            let folder = file.path.folder();
            let known = last.filter(|&(last_folder, _)| last_folder == folder);
            let (_, checkout) =
                *last.insert(known.unwrap_or_else(|| (folder, source_meta.checkout_of(file.path))));
            let mut searched = file.revisions.numbers().filter(|&it| revisions.contains(it));
            if let Some(key) = checkout.zip(searched.next()) {
                groups.entry(key).or_default().push(place);
            }
        }

        let (records, mut batches) = (self.records()?, Vec::new());
        let config = records.settings().config;
        for (&(checkout, revision), places) in &groups {
            let is_enabled = |it: &Record| it.config.as_ref().unwrap_or(&config).enabled;
            if let Some(record) = records.record(checkout).filter(is_enabled) {
                let indexed = source_meta.revisions.get(revision as usize);
                let tip = (revision == WORKING_TREE, indexed.and_then(|it| it.commit_in(checkout)));
                let state = (record.edition, record.failure.is_some());
                let basis = FixedState::default().hash_one((checkout, tip, state));
                batches.extend(
                    places.chunks(FILES_PER_BATCH).map(|it| (checkout, revision, basis, it)),
                );
            }
        }
        let read = |&(checkout, revision, basis, places): &(_, _, _, &[usize])| {
            let files = Vec::from_iter(places.iter().map(|&place| files[place]));
            remembered_times(self, checkout, revision, basis, &files)
        };
        let times = batches.par_iter().map(read).collect::<Result<Vec<_>>>()?;
        for ((.., places), times) in batches.into_iter().zip(times) {
            for (&place, time) in places.iter().zip(times) {
                stamps[place] = time.map(|seconds| Stamp::committed(0, seconds));
            }
        }
        self.reader.check().map(|()| stamps)
    }
}

/// The [`commit_times`] of `files`. Each depends only on the file's path and stamp and on the state
/// of the history that `basis` stands for, so it is worked out once, however many updates follow.
fn remembered_times(
    snapshot: &Snapshot,
    checkout: &Checkout,
    revision: u32,
    basis: u64,
    files: &[FileId],
) -> Result<Vec<Option<i64>>> {
    let (reader, known) = (&*snapshot.reader, &snapshot.shared.history.storage.commit_times);
    let (mut times, mut missing) = (Vec::with_capacity(files.len()), Vec::new());
    for (place, &file) in files.iter().enumerate() {
        let Stamp { size, modified_ns, .. } = reader.stamp(file)?;
        let path = reader.facts(file).path;
        let key = FixedState::default().hash_one((basis, path, size, modified_ns));
        let time = known.get(&key);
        missing.extend(time.is_none().then_some((place, key)));
        times.push(time.flatten());
    }
    if missing.is_empty() {
        return Ok(times);
    }
    let asked = missing.iter().map(|&(place, _)| files[place]);
    let found = match commit_times(snapshot, checkout, revision, asked) {
        // Its history cannot be read now.
        Err(error) if is_of_history(&error) && error.kind() != ErrorKind::Stopped => Vec::new(),
        found => found?,
    };
    for ((place, key), time) in missing.into_iter().zip(found) {
        known.insert(key, time);
        times[place] = time;
    }
    Ok(times)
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

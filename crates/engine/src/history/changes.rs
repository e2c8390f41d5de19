//! Builds the index of changes, which `added:` and `removed:` search.
//!
//! A round compares a batch of commits on each thread and publishes them, so a kill loses only that
//! round, and two processes can take turns at one index.

use std::fs;
use std::num::NonZeroUsize;
use std::ops::Range;

use fathom_store::{Checkout, Reporter, until_first};
use fathom_vcs::History;
use fixedbitset::FixedBitSet;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::change_source::Source;
use super::view::View;
use crate::error::Cause;
use crate::history_data::changes::{Manifest, SET_PREFIX};
use crate::history_data::fault::{is_of_history, name_of};
use crate::history_data::records::Settings;
use crate::walk::WalkScope;
use crate::{Error, ErrorKind, Index, Progress, Result, Snapshot, UpdateScope};

/// Each thread takes about 100 MiB.
const MOST_THREADS: usize = 4;
/// A history has this many batches, as far as the limits on their length allow. Longer ones unpack
/// each file less often, and shorter ones lose less to a kill.
const USUAL_BATCHES: u32 = 8;
const SHORTEST_BATCH: u32 = 256;
const LONGEST_BATCH: u32 = 8192;
/// A batch whose segments have more bytes is never compared again for the sake of a merge.
const LARGEST_MERGED: u64 = 2 << 20;

impl Index {
    /// Adds to the index of changes the commits that the history has gained, in the repositories
    /// within `scope` and in those that have no such index yet. Gives a warning for each that
    /// cannot be read.
    pub fn update_changes(
        &self,
        scope: &UpdateScope,
        threads: Option<NonZeroUsize>,
        progress: &Progress,
    ) -> Result<Vec<String>> {
        let mut snapshot = self.snapshot()?;
        let walk_scope = WalkScope::new(scope, snapshot.reader.label());
        let (mut due, mut warnings) = (Vec::new(), Vec::new());
        for checkout in snapshot.checkouts()? {
            let Some(set) = snapshot.changes_set(checkout)? else { continue };
            if self.history.sets.contents()?.has(&set)
                && !walk_scope.reads_repository(&checkout.folder)
            {
                continue;
            }
            match snapshot.unindexed_commits(checkout, &set) {
                Ok(None) => {}
                Ok(Some(count)) => {
                    progress.expect_commits(count);
                    due.push(checkout.clone());
                }
                // The update of the history has told why it has none.
                Err(error) if is_of_history(&error) => {}
                Err(error) => return Err(error),
            }
        }
        if due.is_empty() {
            return Ok(warnings);
        }

        let threads = threads.or_else(|| std::thread::available_parallelism().ok());
        let pool = ThreadPoolBuilder::new()
            .num_threads(threads.map_or(1, NonZeroUsize::get).min(MOST_THREADS))
            .build()
            .map_err(Cause::Threads)?;
        for checkout in &due {
            let mut round = || until_first(|| self.round(&mut snapshot, checkout, progress));
            let outcome = pool.install(|| {
                while round()? {}
                Ok::<_, Error>(())
            });
            match outcome {
                // Another indexer has the repository.
                Err(error) if self.history.is_shared() && is_absent(&error) => {}
                Err(error) if is_of_history(&error) && error.kind() != ErrorKind::Stopped => {
                    let name = name_of(&checkout.folder);
                    warnings.push(format!("the changes of {name} cannot be indexed: {error}"));
                }
                outcome => outcome?,
            }
        }
        Ok(warnings)
    }

    /// Whether the index of changes has been begun for any repository.
    pub fn has_changes(&self) -> Result<bool> {
        let (snapshot, sets) = (self.snapshot()?, self.history.sets.contents()?);
        for checkout in snapshot.checkouts()? {
            if snapshot.changes_set(checkout)?.is_some_and(|set| sets.has(&set)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Removes the sets that a purge has outdated, without waiting for an update of the history.
    pub(crate) fn purge_changes(&self, progress: &Progress) -> Result<()> {
        let (snapshot, mut kept) = (self.snapshot()?, Vec::new());
        for checkout in snapshot.checkouts()? {
            kept.extend(snapshot.changes_set(checkout)?);
        }
        until_first(|| {
            let edit = self.history.sets.edit(progress)?;
            edit.remove(&|name| name.starts_with(SET_PREFIX) && kept.iter().all(|it| it != name));
            edit.publish()
        })
    }

    /// Changes when an update may have left work for [`update_changes`](Index::update_changes).
    /// `None` without a history, and in a cluster, where that work is the indexers'.
    pub fn history_edition(&self) -> Option<String> {
        let Settings { covered, coverage, config, .. } =
            (!self.history.is_shared()).then(|| self.history.records().ok())??.settings();
        serde_json::to_string(&(covered?, coverage?.store, config.changes)).ok()
    }

    /// Says whether there is more to do.
    fn round(
        &self,
        snapshot: &mut Snapshot,
        checkout: &Checkout,
        progress: &Progress,
    ) -> Result<bool> {
        let Some(set) = self.current_set(snapshot, checkout)? else { return Ok(false) };
        let repository = snapshot.open_repository(checkout, None)?;
        repository.objects()?;
        let edit = self.history.sets.edit(progress)?;
        edit.resume(&set)?;
        let folder = edit.folder(&set);
        let failed = |cause| Error::io(&folder, cause);
        fs::create_dir_all(&folder).map_err(failed)?;
        let _lock = fathom_disk::wait_for_lock(&folder.join("lock"), || progress.check(), failed)?;

        let history = repository.history()?;
        let mut manifest = Manifest::read(edit.published_note(&set), &history);
        manifest.drop_damaged(&folder);
        let reached = snapshot.indexed_commits(checkout, &history)?;
        let outdated = manifest.take_outdated(&history, &reached);
        let source = Source { snapshot, checkout, repository: &repository, history: &history };
        let batches = plan(&mut manifest, history.count(), progress);
        let write = |commits| source.write_batch(commits, &reached, &folder, progress);
        let batches: Result<Vec<_>> = batches.into_par_iter().map(write).collect();

        // What was excluded meanwhile must not come back to the disk.
        if self.current_set(snapshot, checkout)?.as_ref() != Some(&set) {
            edit.remove(&|name| name == set);
            return edit.publish().map(|()| true);
        }
        manifest.add(batches?);
        let has_more = !manifest.gaps(history.count()).is_empty();
        manifest.fill_with(outdated);
        let files: Vec<String> = manifest.files().cloned().collect();
        edit.put(&set, serde_json::to_string(&manifest).map_err(Error::malformed)?, &files)?;
        edit.publish()?;
        for entry in fs::read_dir(&folder).map_err(failed)?.flatten() {
            let name = entry.file_name().to_string_lossy().into_owned();
            if name != "lock" && !files.contains(&name) {
                // What resists goes in the next round.
                let _ = fs::remove_file(entry.path());
            }
        }
        Ok(has_more)
    }

    /// The set that a repository is to have by the latest settings, which `snapshot` then has too.
    fn current_set(&self, snapshot: &mut Snapshot, checkout: &Checkout) -> Result<Option<String>> {
        if !snapshot.is_current() {
            *snapshot = self.snapshot()?;
        }
        let is_kept = snapshot.reader.source_meta()?.checkouts.binary_search(checkout).is_ok();
        Ok(snapshot.changes_set(checkout)?.filter(|_| is_kept))
    }
}

fn is_absent(error: &Error) -> bool {
    matches!(error.downcast_ref(), Some(fathom_vcs::Error::Absent(_)))
}

/// The batches of the next round, the newest first. Small ones before the new commits are taken out
/// of `manifest` and made again with them, so that their number stays logarithmic.
fn plan(manifest: &mut Manifest, count: u32, progress: &Progress) -> Vec<Range<u32>> {
    let length = (count / USUAL_BATCHES).clamp(SHORTEST_BATCH, LONGEST_BATCH);
    while let Some(last) = manifest.batches.last() {
        let (own, new) = (last.commits.len() as u32, count.saturating_sub(last.commits.end));
        let size: u64 = last.files.iter().map(|(_, stamp)| stamp.size).sum();
        if own > new || own + new > length || size > LARGEST_MERGED {
            break;
        }
        progress.expect_commits(own.into());
        manifest.batches.pop();
    }
    let cut = |gap: Range<u32>| {
        let starts = gap.clone().step_by(length as usize).rev();
        starts.map(move |start| start..gap.end.min(start + length))
    };
    let batches = manifest.gaps(count).into_iter().rev().flat_map(cut);
    batches.take(rayon::current_num_threads()).collect()
}

impl Snapshot {
    pub(super) fn changes_set(&self, checkout: &Checkout) -> Result<Option<String>> {
        let config = self.records()?.config_of(checkout);
        self.shared.history.storage.changes_set(checkout, &config, &*self.reader)
    }

    /// What the checkout and the indexed revisions reach. The history also keeps the commits that a
    /// force-push has dropped, perhaps for the secrets in them.
    fn indexed_commits(&self, checkout: &Checkout, history: &History) -> Result<FixedBitSet> {
        let mut reached = history.reachable(None)?;
        let revisions = self.reader.source_meta()?.revisions.iter().rev();
        for id in revisions.filter_map(|revision| revision.commit_in(checkout)) {
            if let Some(tip) = history.number(id)?.filter(|&tip| !reached.contains(tip as usize)) {
                reached.union_with(&history.reachable(Some(tip))?);
            }
        }
        Ok(reached)
    }

    /// How many commits a repository's index lacks. `None` if it is to stay as it is.
    fn unindexed_commits(&self, checkout: &Checkout, set: &str) -> Result<Option<u64>> {
        let storage = &self.shared.history.storage;
        let history = View::of_cache(self, checkout, &self.key_of(checkout))?.history;
        let published = Manifest::read(storage.sets.contents()?.note(set), &history);
        let mut manifest = published.clone();
        manifest.take_outdated(&history, &self.indexed_commits(checkout, &history)?);
        if !storage.is_shared() {
            manifest.drop_damaged(&storage.sets.copy(set)?);
        }
        let count: usize = manifest.gaps(history.count()).iter().map(Range::len).sum();
        Ok((count > 0 || manifest != published).then_some(count as u64))
    }
}

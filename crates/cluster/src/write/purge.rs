//! Takes the words of files that are dropped on purpose out of the cluster, and off its disks.

use std::borrow::Cow;
use std::thread;
use std::time::{Duration, Instant};

use fathom_error::Result;
use fathom_opensearch::Collection;
use fathom_store::{Commit, Entry, FileId, LeftOut, PathRanges, Progress, Reporter, transfer};
use fathom_syntax::Settings;
use foldhash::HashSet;

use super::{ClusterUpdate, numbers};
use crate::Fault;
use crate::parts::Fetching;
use crate::reader::{ClusterReader, LONGEST_TRUST};
use crate::root::{Purge, Root, Seen, now};

/// OpenSearch looks every 30 seconds which changes its replicas no longer need.
const LONGEST_RETENTION: Duration = Duration::from_secs(100);

impl ClusterUpdate {
    /// The entries and omissions of the whole index after `commit`, sorted.
    pub(super) fn whole(&self, commit: &Commit<'_>) -> Result<(Vec<Entry>, Vec<LeftOut>)> {
        let (previous, stays) = (&self.previous, |path: &str| !commit.path_ranges.contains(path));
        let mut entries = commit.entries.to_vec();
        for file in previous.files().filter(|&file| stays(previous.facts(file).path)) {
            entries.push(previous.entry(file)?);
        }
        entries.sort_by(|a, b| a.path.cmp(&b.path));
        let mut omissions = previous.left_out(&PathRanges::ALL)?;
        omissions.retain(|it| stays(&it.path));
        omissions.extend_from_slice(commit.omissions);
        omissions.sort();
        Ok((entries, omissions))
    }

    /// Sends again each file that stays and shares a vocabulary with a project that loses a path,
    /// or has lost one since the last purge. Any vocabulary of that project may hold an older
    /// version of what it lost. False if there is no such project.
    pub(super) fn renew_vocabularies(
        &self,
        entries: &[Entry],
        analysis: &Settings,
    ) -> Result<bool> {
        let previous = &self.previous;
        let paths: HashSet<&str> = entries.iter().map(|entry| &*entry.path).collect();
        let facts = previous.files().map(|file| previous.facts(file));
        let dropped = facts.filter(|it| !paths.contains(it.path)).map(|it| it.project.into());
        let removed = &previous.source_meta.removed;
        let losers: HashSet<Cow<'_, str>> =
            dropped.chain(removed.iter().map(|path| self.base.label.project_of(path))).collect();
        // The empty path stands for all folders.
        let is_loser = |name: &str| losers.contains(name) || removed.iter().any(String::is_empty);
        let of_losers = previous.projects.iter().filter(|it| is_loser(&it.name));
        let abandoned = self.base.abandoned_vocabularies.iter().copied();
        let abandoned = abandoned.filter(|_| !losers.is_empty());
        let tainted: HashSet<u32> =
            of_losers.flat_map(|it| it.summary.holdings.vocabularies()).chain(abandoned).collect();

        let shares = |&file: &FileId| {
            tainted.contains(&previous.stored(file).header.vocabulary.get()) && self.is_whole(file)
        };
        let staying = entries.iter().filter_map(|entry| {
            Some((self.previously(&entry.path, entry.blob).filter(shares)?, entry.clone()))
        });
        let (seen, catalog) = (
            Seen { root: self.base.clone(), version: None },
            self.store.load(&self.base, Fetching::Eager)?,
        );
        let reader = ClusterReader::new(self.store.clone(), seen, self.began, catalog);
        transfer(&reader, self, &Vec::from_iter(staying), analysis, &Progress::default())?;
        Ok(!losers.is_empty())
    }
}

/// Deletes what the last purge has dropped, however long replaced files are kept otherwise.
pub(crate) fn finish(collection: &Collection, progress: &Progress) -> Result<()> {
    let root = Root::read(collection)?.root;
    let Some(Purge { generation, deleted }) = root.unfinished_purge.clone() else { return Ok(()) };
    let amend = |change: &dyn Fn(&mut Option<Purge>)| {
        Root::amend(collection, |root| {
            if root.unfinished_purge.as_ref().is_some_and(|it| it.generation == generation) {
                change(&mut root.unfinished_purge);
            }
            Ok(())
        })
    };
    // Only the first attempt waits, so that a replica that is away does not hold up each update.
    let patience = if deleted.is_none() { LONGEST_RETENTION } else { Duration::ZERO };
    let mark = match deleted {
        Some(mark) => mark,
        None => {
            if root.garbage.iter().any(|it| it.generation <= generation && it.due > now()) {
                // After this, each reader of an older generation asks whether that is still whole.
                thread::sleep(2 * LONGEST_TRUST);
            }
            numbers::collect(collection, &root, Some(generation))?;
            let mark = collection.last_changes()?;
            amend(&|purge| *purge = Some(Purge { generation, deleted: Some(mark.clone()) }))?;
            mark
        }
    };
    let began = Instant::now();
    while collection.retains(&mark)? {
        progress.check()?;
        if began.elapsed() >= patience {
            return Err(Fault::Retained(collection.to_string()).into());
        }
        thread::sleep(Duration::from_secs(1));
    }
    collection.expunge_deletes()?;
    amend(&|purge| *purge = None)
}

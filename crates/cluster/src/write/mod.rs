//! An update of an index in a cluster.
//!
//! It sends new documents, which no reader sees, and then swaps in a root that names new catalogs
//! for the projects that it changed. Another indexer may have published other projects meanwhile.

mod catalogs;
mod documents;
mod numbers;
pub(super) mod purge;
mod sink;

use std::collections::{BTreeMap, BTreeSet};
use std::time::{Duration, Instant};

use fathom_error::{Error, ErrorKind, Result};
use fathom_store::{
    BlobKey, Commit, Entry, FileId, Label, LeftOut, Overtaken, PathRanges, ProjectTotals, Sink,
    SourceMeta, Stamp, Update,
};
use foldhash::HashMap;
use parking_lot::Mutex;
use roaring::RoaringBitmap;

use super::catalog::Catalog;
use super::fault::{LOST_CATALOG, LOST_DOCUMENTS};
use super::parts::Fetching;
use super::root::{Listed, Purge, Root, now};
use super::search::dsl::{self, Condition};
use super::stored::Stored;
use super::{Clustered, Fault, inventory, mapping};
use catalogs::Changes;
use numbers::Numbers;
use sink::ClusterSink;

/// What makes a file's documents what they are: its path and its blob.
type Identity = (String, BlobKey);

/// The details of the files that an update has sent; `None` until the file's sink has finished.
type Added = HashMap<Identity, Option<Vec<u8>>>;

pub(super) struct ClusterUpdate {
    store: Clustered,
    base: Root,
    previous: Catalog,
    /// The numbers of the previous files and vocabularies that have lost documents.
    incomplete: RoaringBitmap,
    damage: Vec<String>,
    /// The projects whose catalogs are lost. Those that this update does not read whole stay so.
    lost: BTreeSet<String>,
    added: Mutex<Added>,
    numbers: Numbers,
    /// A moment before `base` was read.
    began: Instant,
}

/// A refresh passes over a shard that is just failing over, and does not say so.
const MOST_REFRESHES: u32 = 3;
const PAUSE_BEFORE_REFRESH: Duration = Duration::from_secs(1);

impl ClusterUpdate {
    /// Unless it `is_thorough`, a recent count of the index's documents is taken on trust.
    pub(super) fn begin(mut store: Clustered, is_thorough: bool) -> Result<ClusterUpdate> {
        mapping::create(&store.collection, &store.options)?;
        // Reads turn patient only now, so that a cluster that is down is reported at once.
        store.collection = store.collection.patient();
        let (began, base) = (Instant::now(), numbers::founded_root(&store.collection)?);
        let previous = store.load(&base, Fetching::Eager)?;
        let is_lost = |name: &&String| previous.project(name).is_none();
        let lost: BTreeSet<String> = base.parts.keys().filter(is_lost).cloned().collect();
        let is_trusted = !is_thorough && store.update_inventory.is_recent(&base);
        let incomplete =
            match is_trusted || store.update_inventory.take(&store.collection, &base, &previous)? {
                true => RoaringBitmap::new(),
                false => inventory::incomplete(&store.collection, &previous)?,
            };
        let faults = lost.iter().map(|_| LOST_CATALOG);
        let faults = faults.chain((!incomplete.is_empty()).then_some(LOST_DOCUMENTS));
        let damage: Vec<String> =
            faults.map(|fault| Fault::damaged(&store.collection, fault).to_string()).collect();
        // What seems lost may have been replaced and collected meanwhile.
        if !damage.is_empty() && Root::read(&store.collection)?.root.generation != base.generation {
            return ClusterUpdate::begin(store, is_thorough);
        }
        let numbers = Numbers::new(store.collection.clone());
        Ok(ClusterUpdate {
            lost,
            store,
            base,
            previous,
            incomplete,
            damage,
            added: Mutex::default(),
            numbers,
            began,
        })
    }

    fn is_whole(&self, file: FileId) -> bool {
        self.previous.stored(file).holdings().iter().all(|&(it, _)| !self.incomplete.contains(it))
    }

    fn previously(&self, path: &str, key: BlobKey) -> Option<FileId> {
        self.previous.files_at(path).find(|&file| self.previous.stored(file).blob() == key)
    }

    /// Makes the documents searchable, and makes sure that none was lost with a node on the way.
    fn reveal(&self, documents: &BTreeMap<u32, u32>) -> Result<()> {
        if documents.is_empty() {
            return Ok(());
        }
        let collection = &self.store.collection;
        let expected: u64 = documents.values().copied().map(u64::from).sum();
        for attempt in 0..MOST_REFRESHES {
            std::thread::sleep(PAUSE_BEFORE_REFRESH * attempt);
            collection.refresh()?;
            let sent = Condition::numbers("owner", documents.keys().collect());
            if dsl::count(collection, sent)? == expected {
                return Ok(());
            }
            self.check_precedence(&Root::read(collection)?.root, self.base.parts.keys())?;
        }
        Err(Fault::damaged(collection, "it lost documents while they were being sent"))
    }

    fn check_precedence<'a>(
        &self,
        root: &Root,
        mut projects: impl Iterator<Item = &'a String>,
    ) -> Result<()> {
        let catalog = |root: &Root, name: &str| root.parts.get(name).map(|it| it.generation);
        if root.identity != self.base.identity
            || projects.any(|name| catalog(root, name) != catalog(&self.base, name))
        {
            return Err(self.overtaken());
        }
        Ok(())
    }

    fn overtaken(&self) -> Error {
        Error::new(ErrorKind::Locked, Overtaken(self.store.collection.to_string()))
    }

    /// `has_purged` leaves a purge for [`purge::finish`].
    fn publish(&self, commit: &Commit<'_>, has_purged: bool) -> Result<ProjectTotals> {
        let (Commit { label, .. }, added) = (commit, std::mem::take(&mut *self.added.lock()));
        let (changes, settings) = self.send_catalogs(commit, &added)?;
        let files = added.values().flatten().flat_map(|details| Stored::of(details).holdings());
        let newest = changes.values().flatten().map(|it| it.listed.newest());
        self.reveal(&files.chain(newest.map(|it| (it.number, it.documents))).collect())?;

        let next = self.catalog_after(&changes, &settings)?;
        let (before, live) = (inventory::numbers(&self.previous), inventory::numbers(&next));
        let vocabularies = |catalog: &Catalog, name: &str| {
            catalog.project(name).map(|it| it.summary.holdings.vocabularies()).unwrap_or_default()
        };
        let given_up =
            |name: &String| vocabularies(&self.previous, name) - vocabularies(&next, name);
        let abandoned: RoaringBitmap = changes.keys().flat_map(given_up).collect();
        let published = Root::amend(&self.store.collection, |root| {
            let is_alone = root.generation == self.base.generation;
            if !is_alone && !are_independent(label, &root.label) {
                return Err(self.overtaken());
            }
            self.check_precedence(root, changes.keys())?;
            let generation = root.generation + 1;
            (root.generation, root.edition) = (generation, fastrand::u64(..));
            let mut dead = self.numbers.settle(root)? | &before;
            for (name, change) in changes.clone() {
                let replaced = match change {
                    Some(new) => root.parts.insert(name, Listed { generation, ..new.listed }),
                    None => root.parts.remove(&name),
                };
                dead.extend(replaced.iter().flat_map(Listed::layers).map(|layer| layer.number));
            }
            // Nothing tells which documents a lost catalog named.
            if !self.damage.is_empty() && self.lost.is_empty() && is_alone {
                dead |= numbers::unclaimed(root);
            }
            dead -= &live;
            // Readers of this generation and the older ones count on the time that they were told.
            let promised = now().saturating_add(root.keep_seconds);
            let due = root.garbage.iter().map(|it| it.due).fold(promised, u64::max);
            if has_purged {
                root.unfinished_purge = Some(Purge { generation, deleted: None });
            }
            root.abandoned_vocabularies.extend(&abandoned);
            root.abandoned_vocabularies.retain(|&number| !dead.contains(number));
            numbers::discard(root, dead, generation, due);
            // Another indexer may have purged since this one began.
            root.label = Label { purged: label.purged.max(root.label.purged), ..(*label).clone() };
            let (base, other) = (&self.base.settings, &root.settings);
            root.settings = SourceMeta {
                mounts: merged(&base.mounts, &settings.mounts, &other.mounts)
                    .map(|(location, path)| (location.clone(), path.clone()))
                    .collect(),
                removed: merged(&base.removed, &settings.removed, &other.removed)
                    .cloned()
                    .collect(),
                ..settings.clone()
            };
            root.keep_seconds = self.store.options.keep_seconds;
            Ok(root.clone())
        })?;
        self.numbers.forget();
        // The update stands even if this fails, and the next one tries again.
        let _ = numbers::collect(&self.store.collection, &published, None);
        let (old, new) = (self.previous.holdings.documents(), next.holdings.documents());
        if new >= (2 * old).max(old + self.store.options.merging_documents) {
            // A merge that outlasts the time limit goes on in the cluster.
            let _ = self.store.collection.merge_segments();
        }
        let totals = next.totals();
        let parts = next.projects.iter().map(|it| (it.name.clone(), it.known()));
        self.store.parts.remember(parts.collect());
        Ok(totals)
    }

    fn catalog_after(&self, changes: &Changes, settings: &SourceMeta) -> Result<Catalog> {
        let kept = self.previous.projects.iter().filter(|it| !changes.contains_key(&it.name));
        let kept = kept.map(|it| (it.name.clone(), it.known()));
        let new = changes.iter().filter_map(|(name, part)| Some((name.clone(), part.clone()?)));
        self.store.assemble(kept.chain(new).collect(), settings)
    }
}

/// `base` with the changes that both `own` and `other` have made to it. Sorted.
fn merged<Items: IntoIterator<Item: Ord + Copy>>(
    base: Items,
    own: Items,
    other: Items,
) -> impl Iterator<Item = Items::Item> {
    let [base, own, other] = [base, own, other].map(BTreeSet::from_iter);
    (&(&own & &other) | &(&(&own | &other) - &base)).into_iter()
}

/// Whether two indexers may publish without seeing each other's work. Unless both take the top
/// folders for projects, they could list one path under two names. Commits have no source root.
fn are_independent(own: &Label, other: &Label) -> bool {
    own.source.is_empty() || own.has_project_folders && other.has_project_folders
}

impl Update for ClusterUpdate {
    fn damage(&self) -> Vec<String> {
        self.damage.clone()
    }

    fn previous_label(&self) -> Option<Label> {
        (self.base.generation > 0).then(|| self.base.label.clone())
    }

    fn previous_projects(&self) -> Vec<String> {
        self.previous.live_projects().map(str::to_owned).collect()
    }

    fn previous_source_meta(&self) -> Result<Option<SourceMeta>> {
        let mut source_meta = self.previous.source_meta.clone();
        for revision in source_meta.revisions.iter_mut().skip(1).filter(|_| !self.damage.is_empty())
        {
            revision.has_gaps = true;
        }
        Ok((self.base.generation > 0).then_some(source_meta))
    }

    /// A file that has lost documents seems changed, and stays lost until its own project's indexer
    /// has read it again.
    fn previous_entries(&self, path_ranges: &PathRanges) -> Result<Vec<Entry>> {
        let entry = |file: FileId| {
            let mut entry = self.previous.entry(file)?;
            if !self.is_whole(file) {
                entry.stamp = Stamp::default();
                entry.origin.fill(0);
            }
            Ok(entry)
        };
        self.previous.files_within(path_ranges).map(entry).collect()
    }

    fn previous_omissions(&self, path_ranges: &PathRanges) -> Result<Vec<LeftOut>> {
        self.previous.left_out(path_ranges)
    }

    fn allows_path_ranges(&self) -> bool {
        self.damage.is_empty()
    }

    fn is_shared(&self) -> bool {
        true
    }

    fn reads_whole(&mut self, is_read: &dyn Fn(&str) -> bool) {
        self.lost.retain(|project| !is_read(project));
    }

    fn claim(&self, path: &str, key: BlobKey) -> Result<bool> {
        if self.previously(path, key).is_some_and(|file| self.is_whole(file)) {
            return Ok(false);
        }
        let mut added = self.added.lock();
        let count = added.len();
        added.entry((path.to_owned(), key)).or_default();
        Ok(added.len() > count)
    }

    fn sink(&self) -> Box<dyn Sink + '_> {
        Box::new(ClusterSink::new(self))
    }

    fn commit(self: Box<Self>, commit: Commit<'_>) -> Result<ProjectTotals> {
        if !commit.purges {
            return self.publish(&commit, false);
        }
        // Files anywhere may share a vocabulary with those that go.
        let (entries, omissions) = &self.whole(&commit)?;
        let has_purged = self.renew_vocabularies(entries, commit.settings)?;
        let path_ranges = &PathRanges::ALL;
        self.publish(&Commit { path_ranges, entries, omissions, ..commit }, has_purged)
    }

    fn keep(self: Box<Self>) -> Result<ProjectTotals> {
        self.previous.check()?;
        numbers::collect(&self.store.collection, &self.base, None)?;
        Ok(self.previous.totals())
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn what_either_indexer_adds_stays_and_what_either_clears_goes() {
        assert!(super::merged(&[1, 2, 3][..], &[2, 3, 4], &[1, 3, 5]).eq(&[3, 4, 5]));
    }
}

//! Splits what an update has found by project, and sends the layers of the catalogs that change.

use std::collections::BTreeMap;
use std::sync::Arc;

use fathom_error::Result;
use fathom_opensearch::Bulk;
use fathom_store::catalog::{BlobId, Edit, FullRow};
use fathom_store::{Commit, Entry, LeftOut, RevisionSet, SourceMeta, WORKING_TREE};
use foldhash::{HashMap, HashSet};

use super::{Added, ClusterUpdate};
use crate::catalog::Project;
use crate::chunk_terms::pack;
use crate::part::{Base, Part, ProjectMeta, RevisionName, name_of};
use crate::parts::{KnownPart, digest, in_memory};
use crate::root::{Listed, StoredLayer};
use crate::stored::Stored;
use crate::summary::Summary;
use crate::{Fault, objects};

/// A project's new catalog, or `None` if it is gone.
type Change = Option<KnownPart>;
/// By project.
pub(super) type Changes = BTreeMap<String, Change>;

/// One project's part of a [`Commit`].
#[derive(Default)]
struct Share<'a> {
    entries: Vec<&'a Entry>,
    omissions: Vec<&'a LeftOut>,
    source_meta: SourceMeta,
}

impl ClusterUpdate {
    /// Also gives the source metadata that belongs to no one project.
    pub(super) fn send_catalogs(
        &self,
        commit: &Commit<'_>,
        added: &Added,
    ) -> Result<(Changes, SourceMeta)> {
        let (mut shares, settings) = split(commit);
        for project in &self.previous.projects {
            shares.entry(&project.name).or_default();
        }
        let (mut changes, mut bulk) = (Changes::new(), self.store.collection.bulk());
        let revisions = commit.source_meta.revisions.iter().map(name_of).collect();
        let writer = CatalogWriter { update: self, commit, added, revisions };
        for (name, share) in shares.into_iter().filter(|(name, _)| !self.lost.contains(*name)) {
            let change = writer.send(self.previous.project(name), share, &mut bulk)?;
            changes.extend(change.map(|change| (name.to_owned(), change)));
        }
        // A catalog that was lost goes once its project has been read and found empty.
        for name in self.base.parts.keys().filter(|name| !self.lost.contains(*name)) {
            if self.previous.project(name).is_none() {
                changes.entry(name.clone()).or_default();
            }
        }
        self.previous.check()?;
        bulk.finish()?;
        Ok((changes, settings))
    }
}

struct CatalogWriter<'a> {
    update: &'a ClusterUpdate,
    commit: &'a Commit<'a>,
    added: &'a Added,
    /// The names of the whole index's revisions.
    revisions: HashSet<RevisionName>,
}

impl CatalogWriter<'_> {
    /// `None` if the project's catalog stays as it is.
    fn send(
        &self,
        old: Option<&Project>,
        share: Share<'_>,
        bulk: &mut Bulk,
    ) -> Result<Option<Change>> {
        let ClusterUpdate { store, incomplete, .. } = self.update;
        let Commit { path_ranges, purges, .. } = *self.commit;
        // Rows keep their revisions' numbers until a revision goes.
        let is_current = |it: &&Project| {
            let names = &it.summary.meta.revision_names;
            !path_ranges.is_all() || names.iter().all(|name| self.revisions.contains(name))
        };
        let old = old.filter(is_current);
        let mut revision_names =
            old.map(|it| it.summary.meta.revision_names.clone()).unwrap_or_default();
        let revision_sets = self.renumber(&share.entries, &mut revision_names);
        let meta = ProjectMeta { source_meta: share.source_meta, revision_names };

        let edit = Edit::between(
            old.and_then(Project::part).map(|part| &part.catalog),
            path_ranges,
            &share.entries,
            share.omissions,
            |row, entry| Ok(row == self.row(entry, &revision_sets)?),
            |entry| self.row(entry, &revision_sets),
        )?;

        let is_sound = |it: &&Project| {
            it.listed.is_layered && it.listed.layers().all(|it| !incomplete.contains(it.number))
        };
        let old = old.filter(is_sound);
        if old.is_some_and(|it| edit.is_empty() && it.summary.meta == meta) {
            return Ok(None);
        }
        // A base would go on naming the files that are purged.
        let is_short = !purges && edit.delta_length() <= Some(store.options.longest_delta);
        let (part, bytes, base) =
            match old.filter(|_| is_short).and_then(|it| Some((it.part()?, &it.listed))) {
                Some((part, listed)) => {
                    let bytes = part.write_delta(&edit, meta)?;
                    let part = Part::new(Arc::clone(&part.base), Some(in_memory(&bytes)?))?;
                    (part, bytes, Some(listed.base.clone()))
                }
                None => {
                    let bytes = Base::write(&edit, meta)?;
                    (Part::new(store.parts.keep(&digest(&bytes), &bytes)?, None)?, bytes, None)
                }
            };
        if part.is_empty() {
            return Ok(Some(None));
        }
        let layer = self.send_layer(&bytes, &part.summary, bulk)?;
        let (base, delta) = match base {
            Some(base) => (base, Some(layer)),
            None => (layer, None),
        };
        let listed = Listed { base, delta, is_layered: true, generation: 0 };
        Ok(Some(Some(KnownPart::whole(listed, part))))
    }

    fn send_layer(&self, bytes: &[u8], summary: &Summary, bulk: &mut Bulk) -> Result<StoredLayer> {
        let (number, packed) = (self.update.numbers.take()?, pack(bytes).map_err(Fault::Packing)?);
        let documents = objects::put(bulk, number, &objects::catalog_id(number), &packed)?
            + objects::put(bulk, number, &objects::summary_id(number), &summary.to_bytes()?)?;
        Ok(StoredLayer { number, documents, digest: digest(bytes) })
    }

    /// Gives the revision sets of `entries` in the project's own numbers, adding to `names`.
    fn renumber<'e>(
        &self,
        entries: &[&'e Entry],
        names: &mut Vec<RevisionName>,
    ) -> HashMap<&'e RevisionSet, RevisionSet> {
        let sets: HashSet<&RevisionSet> = entries.iter().map(|entry| &entry.revisions).collect();
        let known: HashMap<RevisionName, u32> = names.iter().cloned().zip(1..).collect();
        let mut numbers = HashMap::from_iter([(WORKING_TREE, WORKING_TREE)]);
        for number in RevisionSet::union(sets.iter().copied()).numbers() {
            let revision = self.commit.source_meta.revisions.get(number as usize);
            if let Some(name) = revision.filter(|_| number != WORKING_TREE).map(name_of) {
                let own = known.get(&name).copied().unwrap_or_else(|| {
                    names.push(name);
                    names.len() as u32
                });
                numbers.insert(number, own);
            }
        }
        let own =
            |set: &RevisionSet| set.numbers().filter_map(|it| numbers.get(&it).copied()).collect();
        sets.into_iter().map(|set| (set, own(set))).collect()
    }

    fn row<'r>(
        &'r self,
        entry: &'r Entry,
        revision_sets: &'r HashMap<&RevisionSet, RevisionSet>,
    ) -> fathom_disk::Result<FullRow<'r>> {
        let added = self.added.get(&(entry.path.clone(), entry.blob)).and_then(Option::as_deref);
        let previous = &self.update.previous;
        let kept = || Some(previous.details(self.update.previously(&entry.path, entry.blob)?));
        let lost = || fathom_disk::Error::damaged(entry.path.as_ref(), "the file was not stored");
        let details = added.or_else(kept).ok_or_else(lost)?;
        let row = FullRow::of(entry, BlobId(Stored::of(details).number()));
        let revisions = revision_sets.get(&entry.revisions).unwrap_or(&entry.revisions);
        Ok(FullRow { revisions, details, ..row })
    }
}

/// Also gives the source metadata that is left. What lies in no project's top folder goes to a
/// share with an empty name.
fn split<'a>(commit: &Commit<'a>) -> (BTreeMap<&'a str, Share<'a>>, SourceMeta) {
    let (mut shares, all) = (BTreeMap::<&str, Share<'_>>::new(), commit.source_meta);
    let has_folders = commit.label.has_project_folders;
    let top = |path: &'a str| path.split_once('/').filter(|_| has_folders).unwrap_or_default().0;
    for entry in commit.entries {
        shares.entry(&entry.project).or_default().entries.push(entry);
    }
    for left_out in commit.omissions {
        shares.entry(top(&left_out.path)).or_default().omissions.push(left_out);
    }
    for (path, location) in &all.locations {
        let own = &mut shares.entry(top(path)).or_default().source_meta;
        own.locations.insert(path.clone(), location.clone());
    }
    for (project, globs) in &all.project_globs {
        let own =
            &mut shares.entry(if has_folders { project } else { "" }).or_default().source_meta;
        own.project_globs.insert(project.clone(), globs.clone());
    }
    for checkout in &all.checkouts {
        let own = &mut shares.entry(top(&checkout.folder)).or_default().source_meta;
        own.checkouts.push(checkout.clone());
    }
    for revision in all.revisions.iter().skip(1) {
        let own = &mut shares.entry(top(revision.folder())).or_default().source_meta;
        own.revisions.push(revision.clone());
    }
    let (locations, project_globs, checkouts, revisions) = Default::default();
    (shares, SourceMeta { locations, project_globs, checkouts, revisions, ..all.clone() })
}

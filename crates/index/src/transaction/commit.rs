//! Ends an update: compacts segments, writes a layer of the catalog, and publishes.

use std::collections::BTreeMap;

use fathom_disk::{ContainerWriter, Error, FileMeta, Result};
use fathom_store::catalog::{Edit, FullRow};
use fathom_store::{BlobKey, Entry, LeftOut, NewBlob, PathRanges, Totals};
use fathom_syntax::{Analyser, Language};
use foldhash::HashMap;
use rayon::prelude::*;

use super::compaction::{self, Usage};
use super::{CATALOG_SUFFIX, Transaction};
use crate::manifest::{ListedSegment, Manifest};
use crate::segments::{OpenSegment, Segments};
use crate::{BlobId, Snapshot};

/// What an update makes of an index.
pub struct Change<'a> {
    /// The paths that the update replaces; all others stay. It must be everything unless the transaction
    /// [allows less](Transaction::allows_path_ranges).
    pub path_ranges: &'a PathRanges,
    /// The entries in the ranges, sorted by path.
    pub entries: &'a [Entry],
    /// The files in the ranges that are left out, in any order.
    pub omissions: &'a [LeftOut],
    pub label: serde_json::Value,
    pub attachment: &'a [u8],
    /// Whether no blob may stay on disk that no entry names.
    pub purges: bool,
}

type NewAnalyser<'a> = &'a (dyn Fn() -> Analyser + Sync);

impl Transaction {
    /// Publishes `change`, and gives the totals of each project. All writers must have finished.
    /// `new_analyser` serves the blobs that compaction moves.
    pub fn commit(
        self,
        change: Change<'_>,
        new_analyser: NewAnalyser<'_>,
    ) -> Result<BTreeMap<String, Totals>> {
        // An older format, or a damaged catalog, is written anew from the entries alone.
        let old = self.base.snapshot.as_ref().filter(|_| self.allows_path_ranges());
        let mut segments = self.base.segments.clone();
        for open in segments.0.iter_mut().filter(|_| old.is_none()) {
            open.listed.usage = Usage { live: 0, dead: open.segment.weight()? };
        }
        let new_blobs = self.adopt_written(&mut segments, old)?;
        let find_blob = |key| match new_blobs.get(&key) {
            Some(&id) => Ok(id),
            None => self.base.segments.find(key)?.ok_or_else(|| self.lost_blob()),
        };
        let is_same = |row, entry| old.map_or(Ok(false), |old| old.is_row_of(row, entry));
        let Change { path_ranges, entries, omissions, .. } = change;
        let catalog = old.map(Snapshot::catalog);
        let mut edit = Edit::between(catalog, path_ranges, entries, omissions, is_same, |entry| {
            Ok(FullRow::of(entry, find_blob(entry.blob)?))
        })?;
        drop(new_blobs);
        for (blob, is_live) in edit.changes_of_life()? {
            self.count_life(&mut segments, blob, is_live)?;
        }
        self.compact(&mut segments, &mut edit, old, change.purges, new_analyser)?;

        let (catalog, delta) = self.write_layer(&mut segments, &edit, old)?;
        let attachment = Some(self.write_attachment(change.attachment, old)?);
        old.map_or(Ok(()), |old| old.catalog().check())?;
        for sync in std::mem::take(&mut *self.syncs.lock()) {
            sync.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        }
        let listed =
            |open: OpenSegment| ListedSegment { first_blob: open.first_blob as u32, ..open.listed };
        let segments = segments.0.into_iter().map(listed).collect();
        let totals = edit.totals()?;
        Manifest { catalog, delta, attachment, segments, label: change.label }
            .publish(&self.folder)?;
        Ok(totals)
    }

    fn lost_blob(&self) -> Error {
        Error::damaged(&self.folder, "a blob was claimed and not stored")
    }

    /// Numbers the segments that writers have finished, as dead so far, and gives their blobs.
    fn adopt_written(
        &self,
        segments: &mut Segments,
        old: Option<&Snapshot>,
    ) -> Result<HashMap<BlobKey, BlobId>> {
        // The base still has the numbers of segments that were dropped.
        let unused = old.map_or(0, |old| old.catalog().base.blob_count());
        let (known, mut blobs) = (segments.0.len(), HashMap::default());
        for (meta, segment) in std::mem::take(&mut *self.written.lock()) {
            let usage = Usage { live: 0, dead: segment.weight()? };
            let listed = ListedSegment { meta, first_blob: 0, usage, update: self.first_number };
            segments.push(listed, segment.into(), unused);
        }
        for open in &segments.0[known..] {
            for ordinal in 0..open.segment.blob_count() {
                blobs.insert(open.segment.blob(ordinal)?.key(), open.id(ordinal));
            }
        }
        Ok(blobs)
    }

    /// Moves the weight of a blob between the live and the dead share of its segment.
    fn count_life(&self, segments: &mut Segments, blob: BlobId, is_live: bool) -> Result<()> {
        let (place, ordinal) = segments.locate(blob).ok_or_else(|| self.lost_blob())?;
        let OpenSegment { listed, segment, .. } = &mut segments.0[place];
        let (weight, Usage { live, dead }) = (segment.blob(ordinal)?.weight(), &mut listed.usage);
        let (from, to) = if is_live { (dead, live) } else { (live, dead) };
        (*from, *to) = (from.saturating_sub(weight), to.saturating_add(weight));
        Ok(())
    }

    /// Replaces the segments that are not worth keeping by new ones with their live blobs.
    fn compact<'a>(
        &self,
        segments: &mut Segments,
        edit: &mut Edit<'a>,
        old: Option<&'a Snapshot>,
        purges: bool,
        new_analyser: NewAnalyser<'_>,
    ) -> Result<()> {
        let usages: Vec<_> =
            segments.0.iter().map(|it| (it.listed.usage, it.listed.update)).collect();
        let mut is_dissolved = compaction::choose(&usages, self.tuning.small_segment);
        for (is_dissolved, (usage, _)) in is_dissolved.iter_mut().zip(&usages) {
            *is_dissolved |= purges && usage.dead > 0;
        }
        let dissolved = segments.0.iter().zip(&is_dissolved).filter(|(_, is)| **is);
        let dissolved: Vec<OpenSegment> = dissolved.map(|(open, _)| open.clone()).collect();
        if dissolved.is_empty() {
            return Ok(());
        }
        for open in &dissolved {
            for ordinal in 0..open.segment.blob_count() {
                let rows = edit.staying_holders(open.id(ordinal))?;
                rows.into_iter().try_for_each(|row| edit.reopen(row))?;
            }
        }
        // Now each live blob of those segments is named by an added row.
        let live: HashMap<BlobId, Language> =
            edit.added.iter().map(|row| (row.blob, row.language)).collect();
        let is_small = |open: &&OpenSegment| open.listed.usage.live < self.tuning.small_segment;
        let (small, large): (Vec<_>, Vec<_>) = dissolved.iter().partition(is_small);
        let groups: Vec<_> = large.chunks(1).chain([&*small]).collect();
        let rewrite = |group: &&[&OpenSegment]| self.rewrite(group, &live, &mut new_analyser());
        let moved: Vec<Vec<_>> = groups.par_iter().map(rewrite).collect::<Result<_>>()?;

        let (new_blobs, mut moves) = (self.adopt_written(segments, old)?, HashMap::default());
        for (from, key) in moved.into_iter().flatten() {
            let to = *new_blobs.get(&key).ok_or_else(|| self.lost_blob())?;
            self.count_life(segments, to, true)?;
            moves.insert(from, to);
        }
        edit.move_blobs(&moves);
        let mut is_dissolved = is_dissolved.into_iter();
        segments.0.retain(|_| is_dissolved.next() != Some(true));
        Ok(())
    }

    /// Stores the `live` blobs of some segments again, and gives those.
    fn rewrite(
        &self,
        group: &[&OpenSegment],
        live: &HashMap<BlobId, Language>,
        analyser: &mut Analyser,
    ) -> Result<Vec<(BlobId, BlobKey)>> {
        let (mut writer, mut moved) = (self.writer(), Vec::new());
        for open in group {
            for ordinal in 0..open.segment.blob_count() {
                let Some(&language) = live.get(&open.id(ordinal)) else { continue };
                let blob = open.segment.blob(ordinal)?;
                let (key, text, original) = (blob.key(), &blob.text()?, blob.original()?);
                let analysis = analyser.analyse(language, text);
                writer.add(NewBlob {
                    key,
                    language,
                    text,
                    analysis,
                    original: original.as_slice(),
                })?;
                moved.push((open.id(ordinal), key));
            }
        }
        writer.finish().map(|()| moved)
    }

    /// Writes a delta, or a new base if that would be too long. Gives the base and the delta.
    fn write_layer<'a>(
        &self,
        segments: &mut Segments,
        edit: &Edit<'a>,
        old: Option<&'a Snapshot>,
    ) -> Result<(FileMeta, Option<FileMeta>)> {
        let mut out = ContainerWriter::create(&self.folder, self.new_name(CATALOG_SUFFIX))?;
        let mut packed = Segments::default();
        for open in &segments.0 {
            packed.push(open.listed.clone(), open.segment.clone(), 0);
        }
        // Some tables have a place for each blob number, so not too many may lie unused.
        let longest = self.tuning.longest_delta;
        let has_room = segments.blob_end() <= 2 * packed.blob_end() + 16 * longest;
        if let Some(old) = old.filter(|_| has_room && edit.delta_length() <= Some(longest)) {
            edit.write_delta(&mut out, &[], old.catalog())?;
            return Ok((old.manifest.catalog.clone(), Some(self.synced(out)?)));
        }
        let renumber = |blob| {
            let (place, ordinal) = segments.locate(blob).ok_or_else(|| self.lost_blob())?;
            Ok(packed.0[place].id(ordinal))
        };
        edit.write_base(&mut out, &[], Some(packed.blob_end()), renumber)?;
        *segments = packed;
        Ok((self.synced(out)?, None))
    }

    fn write_attachment(&self, attachment: &[u8], old: Option<&Snapshot>) -> Result<FileMeta> {
        if let Some(old) = old
            && let Some(meta) = &old.manifest.attachment
            && old.attachment()? == attachment
        {
            return Ok(meta.clone());
        }
        let mut out = ContainerWriter::create(&self.folder, self.new_name(CATALOG_SUFFIX))?;
        out.end_section(attachment)?;
        self.synced(out)
    }

    fn synced(&self, out: ContainerWriter) -> Result<FileMeta> {
        let meta = out.finish()?;
        fathom_disk::sync(&self.folder.join(&meta.name)).map(|()| meta)
    }
}

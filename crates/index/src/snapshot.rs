//! The index as it was at one moment. Later updates do not disturb it.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use fathom_disk::{Container, Error, Result};
use fathom_store::catalog::{FullRow, Layer};
use fathom_store::{BlobHits, Entry, Lookup, Role, TermPattern};
use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use crate::manifest::Manifest;
use crate::postings::count_terms;
use crate::segment::Segment;
use crate::segments::{OpenSegment, Segments};
use crate::{Blob, BlobId, Catalog, Hits};

/// Waking another thread costs more than looking up one word in this many segments.
const FEW_SEGMENTS: usize = 16;

pub struct Snapshot {
    pub(crate) manifest: Manifest,
    catalog: Catalog,
    attachment: Option<Container>,
    segments: Segments,
}

impl Snapshot {
    /// Shares with `earlier` the files that have stayed, and all that it has learnt of them.
    pub fn open(folder: &Path, earlier: Option<&Snapshot>) -> Result<Snapshot> {
        let mut manifest = Manifest::read(folder)?;
        loop {
            let opened = Snapshot::open_files(folder, manifest.clone(), earlier);
            if !opened.as_ref().is_err_and(Error::is_damage) {
                return opened;
            }
            // An update may have replaced the files since the manifest was read.
            let latest = Manifest::read(folder)?;
            if latest == manifest {
                return opened;
            }
            manifest = latest;
        }
    }

    fn open_files(
        folder: &Path,
        manifest: Manifest,
        earlier: Option<&Snapshot>,
    ) -> Result<Snapshot> {
        let mut segments = Segments::default();
        for listed in &manifest.segments {
            let mut known = earlier.iter().flat_map(|earlier| &earlier.segments.0);
            let segment = match known.find(|open| open.listed.meta == listed.meta) {
                Some(open) => Arc::clone(&open.segment),
                None => Arc::new(Segment::open(folder, &listed.meta)?),
            };
            segments.push(listed.clone(), segment, listed.first_blob as usize);
        }
        Snapshot::assemble(folder, manifest, segments, earlier)
    }

    pub(crate) fn assemble(
        folder: &Path,
        manifest: Manifest,
        segments: Segments,
        earlier: Option<&Snapshot>,
    ) -> Result<Snapshot> {
        let layer = |meta| Layer::new(Container::open(folder, meta)?);
        let base = match earlier.filter(|earlier| earlier.manifest.catalog == manifest.catalog) {
            Some(earlier) => Arc::clone(&earlier.catalog.base),
            None => Arc::new(layer(&manifest.catalog)?),
        };
        let delta = manifest.delta.as_ref().map(layer).transpose()?;
        let attachment = manifest.attachment.as_ref().map(|meta| Container::open(folder, meta));
        let (catalog, attachment) = (Catalog::new(base, delta)?, attachment.transpose()?);
        Ok(Snapshot { manifest, catalog, attachment, segments })
    }

    /// Whether `folder` holds an index, be it whole or not.
    pub fn exists(folder: &Path) -> bool {
        folder.join(fathom_disk::manifest::FILE_NAME).exists()
    }

    /// The label of the index in `folder`, which can be read even if the rest is damaged.
    pub fn read_label(folder: &Path) -> Result<serde_json::Value> {
        Ok(Manifest::read(folder)?.label)
    }

    /// Whether no update has been published in `folder` since this was opened.
    pub fn is_current(&self, folder: &Path) -> bool {
        Manifest::read(folder).is_ok_and(|manifest| manifest == self.manifest)
    }

    pub fn label(&self) -> &serde_json::Value {
        &self.manifest.label
    }

    pub fn catalog(&self) -> &Catalog {
        &self.catalog
    }

    /// The bytes that the caller stored beside the entries.
    pub fn attachment(&self) -> Result<&[u8]> {
        self.attachment
            .as_ref()
            .map_or_else(|| self.catalog.base.attachment(), |it| it.section(0).all())
    }

    /// False for formats 1 and 2, whose callers kept omissions in the attachment.
    pub fn has_omission_rows(&self) -> bool {
        self.catalog.totals().is_some()
    }

    /// Every [`BlobId::index`] is less than this.
    pub fn blob_end(&self) -> usize {
        self.segments.blob_end()
    }

    pub fn size_on_disk(&self) -> u64 {
        self.manifest.files().map(|meta| meta.stamp.size).sum()
    }

    pub fn blob(&self, id: BlobId) -> Result<Blob<'_>> {
        self.catalog.check()?;
        let layer = self.catalog.delta.as_ref().unwrap_or(&self.catalog.base);
        let lost = || layer.container().damaged("it names a blob that no segment holds");
        self.segments.blob(id)?.ok_or_else(lost)
    }

    /// The whole entry of a live row of the catalog.
    pub fn entry(&self, row: usize) -> Result<Entry> {
        let row = self.catalog.full_row(row)?;
        Ok(row.to_entry(self.blob(row.blob)?.key()))
    }

    pub fn blob_key(&self, row: usize) -> Result<fathom_store::BlobKey> {
        Ok(self.blob(self.catalog.full_row(row)?.blob)?.key())
    }

    pub(crate) fn is_row_of(&self, row: FullRow<'_>, entry: &Entry) -> Result<bool> {
        Ok(row == FullRow::of(entry, row.blob) && self.blob(row.blob)?.key() == entry.blob)
    }

    pub fn find(&self, lookup: &Lookup) -> Result<Found<'_>> {
        fn find_in<'a>(open: &'a OpenSegment, lookup: &Lookup) -> Result<SegmentHits<'a>> {
            SegmentHits::new(open, open.segment.postings()?.find(lookup)?)
        }
        let segments = &self.segments.0;
        let hits = match lookup {
            Lookup::Term(pattern, _)
                if pattern.folded_whole().is_some() && segments.len() <= FEW_SEGMENTS =>
            {
                segments.iter().map(|open| find_in(open, lookup)).collect()
            }
            _ => segments.par_iter().map(|open| find_in(open, lookup)).collect::<Result<_>>(),
        };
        Ok(Found { segments: &self.segments, hits: hits? })
    }

    /// Like [`find`](Snapshot::find) for any of `patterns`, but with no certainty and no tiers.
    pub fn find_candidates(&self, patterns: &[TermPattern], role: Role) -> Result<Found<'_>> {
        let hits = self.segments.0.par_iter().map(|open| {
            let hits = open.segment.postings()?.find_candidates(patterns, role)?;
            SegmentHits::new(open, hits)
        });
        Ok(Found { segments: &self.segments, hits: hits.collect::<Result<_>>()? })
    }

    /// The matching terms that play `role` in any of `rows`, each with the number of those rows.
    /// Terms in fewer rows than `limit` others may be left out.
    pub fn count_terms(
        &self,
        pattern: &TermPattern,
        role: Role,
        rows: &FixedBitSet,
        limit: usize,
    ) -> Result<Vec<(String, usize)>> {
        let files = self.catalog.count_holders(rows, self.blob_end())?;
        count_terms(&self.segments, pattern, role, &files, limit)
    }

    /// Checks every byte against its checksum, and gives one error for each damaged file.
    pub fn verify(&self) -> Vec<Error> {
        let segments = self.segments.0.iter().map(|open| open.segment.container());
        let layers = [&*self.catalog.base].into_iter().chain(&self.catalog.delta);
        let files: Vec<&Container> =
            segments.chain(layers.map(Layer::container)).chain(&self.attachment).collect();
        files.par_iter().filter_map(|file| file.verify().err()).collect()
    }
}

/// The blob that a chunk belongs to, given where the chunks of each start.
fn ordinal_of(blob_starts: &[u32], chunk: usize) -> usize {
    blob_starts.partition_point(|&start| start as usize <= chunk) - 1
}

/// The answer to a [`Lookup`].
pub struct Found<'a> {
    segments: &'a Segments,
    hits: Vec<SegmentHits<'a>>,
}

struct SegmentHits<'a> {
    hits: Hits,
    /// Empty if there is no hit.
    blob_starts: &'a [u32],
}

impl<'a> SegmentHits<'a> {
    fn new(open: &'a OpenSegment, hits: Hits) -> Result<SegmentHits<'a>> {
        let blob_starts = if hits.is_blank() { &[] } else { open.segment.blob_starts()? };
        Ok(SegmentHits { hits, blob_starts })
    }

    #[inline]
    fn chunks_of(&self, ordinal: usize) -> Option<Range<usize>> {
        Some(*self.blob_starts.get(ordinal)? as usize..*self.blob_starts.get(ordinal + 1)? as usize)
    }
}

impl Found<'_> {
    /// The blobs with a candidate chunk, rising, each with whether it is known to hold what was
    /// asked for.
    pub fn blobs(&self) -> impl Iterator<Item = (BlobId, bool)> {
        self.hits.iter().zip(&self.segments.0).flat_map(|(found, open)| {
            let Hits { candidates, certain, .. } = &found.hits;
            let (mut candidates, mut done) = (candidates.ones(), 0);
            std::iter::from_fn(move || {
                let chunk = candidates.find(|&chunk| chunk >= done)?;
                let ordinal = ordinal_of(found.blob_starts, chunk);
                done = found.chunks_of(ordinal)?.end;
                let is_certain =
                    certain.contains(chunk) || certain.contains_any_in_range(chunk..done);
                Some((open.id(ordinal), is_certain))
            })
        })
    }

    /// The blobs with a candidate chunk, by [`BlobId::index`]. Quicker than
    /// [`blobs`](Found::blobs) where they are many.
    pub fn blob_set(&self) -> FixedBitSet {
        let mut blobs = FixedBitSet::with_capacity(self.segments.blob_end());
        for (found, open) in self.hits.iter().zip(&self.segments.0) {
            let mut ordinal = 0;
            for chunk in found.hits.candidates.ones() {
                while found.blob_starts[ordinal + 1] as usize <= chunk {
                    ordinal += 1;
                }
                blobs.insert(open.id(ordinal).index());
            }
        }
        blobs
    }

    /// The hits of a blob's segment and the blob's chunks, unless that segment has no hit.
    #[inline]
    pub(crate) fn around(&self, blob: BlobId) -> Option<(&Hits, Range<usize>)> {
        let (place, ordinal) = self.segments.locate(blob)?;
        Some((&self.hits[place].hits, self.hits[place].chunks_of(ordinal)?))
    }

    pub fn evidence(&self, blob: BlobId) -> BlobHits {
        self.around(blob).map(|(hits, chunks)| hits.evidence(chunks)).unwrap_or_default()
    }

    /// The candidate chunks of a blob, counted from its first.
    pub fn chunks(&self, blob: BlobId) -> Vec<usize> {
        let Some((hits, chunks)) = self.around(blob) else { return Vec::new() };
        let first = chunks.start;
        chunks.filter(|&chunk| hits.candidates.contains(chunk)).map(|chunk| chunk - first).collect()
    }
}

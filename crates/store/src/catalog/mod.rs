//! The catalog maps (path, blob) to a project and a set of revisions, and lists what was left out.
//!
//! All results come through it, so a blob that no row names is never seen. It has two layers: a
//! base, and a small delta of the rows that have changed since, with tombstones for those that they
//! replace. Rows are numbered through both in the order of their paths. A dead row keeps its number
//! and belongs to no revision, so no scope holds it.
//!
//! Rows are read in place and verified on first use. The methods that cannot fail treat a damaged
//! row as dead, and from then on [`Catalog::check`] fails: call it before an answer goes out.

mod edit;
mod format;
mod layer;
mod numbering;
mod row;
mod writer;

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use fathom_disk::{Error, Result};
use fathom_syntax::Language;
use fixedbitset::FixedBitSet;

use crate::{Facts, LeftOut, PathRanges, RevisionSet, Scope, Stamp, Totals};
use format::{DEAD_OMISSIONS, DEAD_ROWS, POSITIONS};

pub use edit::Edit;
pub use layer::Layer;
pub use row::{BlobId, FullRow, Row};

pub struct Catalog {
    pub base: Arc<Layer>,
    pub delta: Option<Layer>,
    /// For each row of the delta, how many rows of the base sort before it.
    positions: Vec<u32>,
    /// The number of each row of the delta.
    delta_rows: Vec<u32>,
    /// The base's own numbers of its dead rows and omissions, rising.
    dead_rows: Vec<u32>,
    dead_omissions: Vec<u32>,
    /// Those of the base, then those of the delta, and last one for dead rows.
    projects: Vec<Arc<str>>,
    languages: Vec<Language>,
    revision_sets: Vec<RevisionSet>,
    damage: OnceLock<(PathBuf, &'static str)>,
}

/// A row or an omission, by its number within its layer.
#[derive(Clone, Copy)]
enum InLayer {
    Base(usize),
    Delta(usize),
}

impl Catalog {
    pub fn new(base: Arc<Layer>, delta: Option<Layer>) -> Result<Catalog> {
        let numbers =
            |section, most| delta.as_ref().map(|it| it.numbers(section, most)).transpose();
        let positions = numbers(POSITIONS, base.len())?.unwrap_or_default();
        let dead_rows = numbers(DEAD_ROWS, base.len())?.unwrap_or_default();
        if let Some(delta) = &delta
            && (delta.len() != positions.len() || dead_rows.last() == Some(&(base.len() as u32)))
        {
            return Err(delta.container.section(POSITIONS).malformed());
        }
        let layers = || [&*base].into_iter().chain(&delta);
        let projects = layers().flat_map(|it| it.projects.iter().cloned());
        let languages = layers().flat_map(|it| it.languages.iter().copied());
        let revision_sets = layers().flat_map(|it| it.revision_sets.iter().cloned());
        Ok(Catalog {
            delta_rows: positions.iter().zip(0..).map(|(before, own)| before + own).collect(),
            positions,
            dead_rows,
            dead_omissions: numbers(DEAD_OMISSIONS, base.omission_count())?.unwrap_or_default(),
            projects: projects.chain([Arc::from("")]).collect(),
            languages: languages.chain([Language::BINARY]).collect(),
            revision_sets: revision_sets.chain([RevisionSet::default()]).collect(),
            damage: OnceLock::new(),
            base,
            delta,
        })
    }

    /// Fails if any method has met damage.
    pub fn check(&self) -> Result<()> {
        self.damage.get().map_or(Ok(()), |(file, fault)| Err(Error::damaged(file, fault)))
    }

    #[inline]
    fn unless_damaged<T>(&self, result: Result<T>) -> Option<T> {
        self.noting_damage(result).ok()
    }

    #[inline]
    fn noting_damage<T>(&self, result: Result<T>) -> Result<T> {
        if let Err(Error::Damaged { file, fault }) = &result {
            self.damage.get_or_init(|| (file.clone(), fault));
        }
        result
    }

    /// Each layer, with the constructor that marks a row number as that layer's.
    fn layers(&self) -> impl Iterator<Item = (&Layer, fn(usize) -> InLayer)> {
        let delta = self.delta.iter().map(|delta| (delta, InLayer::Delta as fn(_) -> _));
        [(&*self.base, InLayer::Base as fn(_) -> _)].into_iter().chain(delta)
    }

    /// How many rows there are, dead ones included.
    pub fn row_count(&self) -> usize {
        self.base.len() + self.positions.len()
    }

    pub fn languages(&self) -> &[Language] {
        &self.languages
    }

    pub fn revision_sets(&self) -> &[RevisionSet] {
        &self.revision_sets
    }

    /// The projects that have live rows, sorted.
    pub fn live_projects(&self) -> Vec<&str> {
        let mut names: Vec<&str> = match self.totals() {
            Some(totals) => totals.keys().map(String::as_str).collect(),
            None => self.base.projects.iter().map(|name| &**name).collect(),
        };
        names.sort_unstable();
        names
    }

    /// The totals of each project. `None` in formats 1 and 2.
    pub fn totals(&self) -> Option<&BTreeMap<String, Totals>> {
        self.delta.as_ref().unwrap_or(&self.base).totals.as_ref()
    }

    #[inline]
    fn locate(&self, row: usize) -> InLayer {
        match self.delta_rows.binary_search(&(row as u32)) {
            Ok(own) => InLayer::Delta(own),
            Err(before) => InLayer::Base(row - before),
        }
    }

    #[inline]
    fn number(&self, row: InLayer) -> usize {
        match row {
            InLayer::Base(own) => own + self.positions.partition_point(|&it| it as usize <= own),
            InLayer::Delta(own) => self.delta_rows[own] as usize,
        }
    }

    #[inline]
    fn is_dead(&self, row: InLayer) -> bool {
        matches!(row, InLayer::Base(own) if self.dead_rows.binary_search(&(own as u32)).is_ok())
    }

    pub fn is_live(&self, row: usize) -> bool {
        !self.is_dead(self.locate(row))
    }

    #[inline]
    fn layer_of(&self, row: InLayer) -> (&Layer, usize) {
        match (row, &self.delta) {
            (InLayer::Delta(own), Some(delta)) => (delta, own),
            (InLayer::Base(own) | InLayer::Delta(own), _) => (&self.base, own),
        }
    }

    #[inline]
    pub fn row(&self, number: usize) -> Row<'_> {
        self.read_row(number, Layer::row)
    }

    /// A row whose path is left empty. Reading the path takes most of the time of a whole row.
    #[inline]
    pub fn row_without_path(&self, number: usize) -> Row<'_> {
        self.read_row(number, Layer::row_without_path)
    }

    #[inline]
    fn read_row<'a>(
        &'a self,
        number: usize,
        read: impl FnOnce(&'a Layer, usize) -> Result<Row<'a>>,
    ) -> Row<'a> {
        let place = self.locate(number);
        let (layer, own) = self.layer_of(place);
        let dead = |path| Row {
            path,
            blob: BlobId(0),
            project: self.projects.len() - 1,
            language: self.languages.len() - 1,
            revision_set: self.revision_sets.len() - 1,
            flags: 0,
        };
        match (self.unless_damaged(read(layer, own)), place) {
            (None, _) => dead(""),
            (Some(row), _) if self.is_dead(place) => dead(row.path),
            (Some(row), InLayer::Base(_)) => row,
            (Some(row), InLayer::Delta(_)) => Row {
                project: self.base.projects.len() + row.project,
                language: self.base.languages.len() + row.language,
                revision_set: self.base.revision_sets.len() + row.revision_set,
                ..row
            },
        }
    }

    /// Gives [`row`](Catalog::row) for less to a caller that reads most rows.
    pub fn all_rows<'a>(&'a self) -> Result<impl Fn(usize) -> Row<'a>> {
        let base = self.noting_damage(self.base.all_rows())?;
        Ok(move |number| match self.locate(number) {
            place @ InLayer::Base(own) if !self.is_dead(place) => {
                base(own).unwrap_or_else(|| self.row(number))
            }
            _ => self.row(number),
        })
    }

    #[inline]
    pub fn facts<'a>(&'a self, row: Row<'a>) -> Facts<'a> {
        Facts {
            path: row.path,
            project: &self.projects[row.project],
            language: self.languages[row.language],
            flags: row.flags,
            revisions: &self.revision_sets[row.revision_set],
        }
    }

    pub fn stamp(&self, row: usize) -> Result<Stamp> {
        let (layer, own) = self.layer_of(self.locate(row));
        self.noting_damage(layer.stamp(own))
    }

    /// See [`FullRow::details`].
    pub fn details(&self, row: usize) -> &[u8] {
        let (layer, own) = self.layer_of(self.locate(row));
        self.unless_damaged(layer.details(own)).unwrap_or_default()
    }

    /// The row as it was written, even if it is dead.
    pub fn full_row(&self, number: usize) -> Result<FullRow<'_>> {
        let (layer, own) = self.layer_of(self.locate(number));
        self.noting_damage(layer.full_row(own))
    }

    /// The live rows that `scope` holds.
    pub fn rows_in_scope(&self, scope: &Scope) -> Result<FixedBitSet> {
        let mut rows = FixedBitSet::with_capacity(self.row_count());
        rows.insert_range(..);
        for (layer, place) in self.layers() {
            let projects: Vec<bool> = layer.projects.iter().map(|it| scope.allows(it)).collect();
            let sets: Vec<bool> =
                layer.revision_sets.iter().map(|it| it.intersects(&scope.revisions)).collect();
            if projects.contains(&false) || sets.contains(&false) {
                for (own, record) in layer.records()?.iter().enumerate() {
                    let project = projects.get(record.project.get() as usize);
                    let set = sets.get(record.revision_set.get() as usize);
                    if project == Some(&false) || set == Some(&false) {
                        rows.remove(self.number(place(own)));
                    }
                }
            }
        }
        self.dead_rows().for_each(|row| rows.remove(row));
        Ok(rows)
    }

    /// How many rows there are before the first whose path does not satisfy `holds`.
    pub fn rows_while(&self, holds: impl Fn(&str) -> bool) -> usize {
        self.layers().filter_map(|(layer, _)| self.unless_damaged(layer.rows_while(&holds))).sum()
    }

    /// The rows whose paths start with `prefix`.
    pub fn rows_under(&self, prefix: &str) -> Range<usize> {
        self.rows_while(|path| path < prefix)
            ..self.rows_while(|path| path < prefix || path.starts_with(prefix))
    }

    /// The live rows in the ranges, rising.
    pub fn rows_within(&self, path_ranges: &PathRanges) -> impl Iterator<Item = usize> {
        let rows =
            path_ranges.places(self.row_count(), |bound| self.rows_while(|path| path < bound));
        rows.filter(|&row| self.is_live(row))
    }

    /// The live rows of one path, rising.
    pub fn rows_at(&self, path: &str) -> impl Iterator<Item = usize> {
        let rows = self.rows_while(|other| other < path)..self.rows_while(|other| other <= path);
        rows.filter(|&row| self.is_live(row))
    }

    /// How many rows of the base sort before `path`.
    fn position_in_base(&self, path: &str) -> Result<u32> {
        Ok(self.base.rows_while(|other| other < path)? as u32)
    }

    /// The numbers of the delta's rows, rising.
    pub fn delta_rows(&self) -> impl Iterator<Item = usize> {
        self.delta_rows.iter().map(|&row| row as usize)
    }

    /// The numbers of the dead rows, rising.
    pub fn dead_rows(&self) -> impl Iterator<Item = usize> {
        self.dead_rows.iter().map(|&own| self.number(InLayer::Base(own as usize)))
    }

    /// The rows whose paths are `ending`, or end in a slash and that. Rising.
    pub fn rows_ending(&self, ending: &str) -> Vec<usize> {
        let mut rows = Vec::new();
        for (layer, place) in self.layers() {
            let namesakes = self.unless_damaged(layer.namesakes(ending)).into_iter().flatten();
            rows.extend(namesakes.map(|own| self.number(place(own))));
        }
        rows.retain(|&row| {
            let rest = self.row(row).path.strip_suffix(ending);
            rest.is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        });
        rows.sort_unstable();
        rows
    }

    /// The rows in whose paths `find` hits, and perhaps more. It is given many paths at once.
    pub fn rows_where(&self, find: impl Fn(&[u8]) -> Option<usize> + Sync) -> Result<Vec<usize>> {
        let mut rows = Vec::new();
        for (layer, place) in self.layers() {
            rows.extend(layer.rows_where(&find)?.into_iter().map(|own| self.number(place(own))));
        }
        Ok(rows)
    }

    /// The rows that have any of the flags in `mask`, dead ones included.
    pub fn rows_flagged(&self, mask: u8) -> Result<Vec<usize>> {
        let mut rows = Vec::new();
        for (layer, place) in self.layers() {
            let records = layer.records()?.iter().enumerate();
            let flagged = records.filter(|(_, record)| record.flags & mask != 0);
            rows.extend(flagged.map(|(own, _)| self.number(place(own))));
        }
        Ok(rows)
    }

    /// For each blob below `blob_end`, how many of `rows` name it. No path is read.
    pub fn count_holders(&self, rows: &FixedBitSet, blob_end: usize) -> Result<Vec<u32>> {
        let mut counts = vec![0; blob_end];
        let base = self.base.records()?;
        let delta = self.delta.as_ref().map(Layer::records).transpose()?.unwrap_or_default();
        for row in rows.ones() {
            let record = match self.locate(row) {
                InLayer::Base(own) => base.get(own),
                InLayer::Delta(own) => delta.get(own),
            };
            if let Some(count) = record.and_then(|it| counts.get_mut(it.blob.get() as usize)) {
                *count += 1;
            }
        }
        Ok(counts)
    }

    /// The rows that name any of `blobs`, dead ones included. No path is read.
    pub fn rows_naming(&self, blobs: &FixedBitSet) -> Result<FixedBitSet> {
        let mut rows = FixedBitSet::with_capacity(self.row_count());
        for (layer, place) in self.layers() {
            let records = layer.records()?.iter().enumerate();
            let naming = records.filter(|(_, record)| blobs.contains(record.blob.get() as usize));
            naming.for_each(|(own, _)| rows.insert(self.number(place(own))));
        }
        Ok(rows)
    }

    /// Calls `visit` with each live row that names `blob`, in no order.
    #[inline]
    pub fn holders(&self, blob: BlobId, mut visit: impl FnMut(usize)) -> Result<()> {
        self.base.holders(blob, |own| {
            if !self.is_dead(InLayer::Base(own)) {
                visit(self.number(InLayer::Base(own)));
            }
        })?;
        let Some(delta) = &self.delta else { return Ok(()) };
        delta.holders(blob, |own| visit(self.number(InLayer::Delta(own))))
    }

    pub fn has_omissions(&self) -> bool {
        self.base.omission_count() + self.delta_omission_count() > self.dead_omissions.len()
    }

    /// What is left out within the ranges. Sorted.
    pub fn left_out(&self, path_ranges: &PathRanges) -> fathom_error::Result<Vec<LeftOut>> {
        let omissions = self.omissions(path_ranges)?.into_iter();
        let mut left_out =
            omissions.map(LeftOut::from_row).collect::<fathom_error::Result<Vec<_>>>()?;
        left_out.sort();
        Ok(left_out)
    }

    /// The live omissions in the ranges, each a path and a reason. Sorted.
    pub fn omissions(&self, path_ranges: &PathRanges) -> Result<Vec<(&str, &str)>> {
        Ok(self.placed_omissions(path_ranges)?.into_iter().map(|(omission, _)| omission).collect())
    }

    fn placed_omissions(&self, path_ranges: &PathRanges) -> Result<Vec<((&str, &str), InLayer)>> {
        let mut omissions = Vec::new();
        for (layer, place) in self.layers() {
            let before = |bound: &str| self.unless_damaged(layer.omissions_before(bound));
            for own in
                path_ranges.places(layer.omission_count(), |bound| before(bound).unwrap_or(0))
            {
                let is_dead = self.dead_omissions.binary_search(&(own as u32)).is_ok();
                if !(is_dead && matches!(place(own), InLayer::Base(_))) {
                    omissions.push((layer.omission(own)?, place(own)));
                }
            }
        }
        omissions.sort_by_key(|&(omission, _)| omission);
        self.check().map(|()| omissions)
    }

    fn delta_omission_count(&self) -> usize {
        self.delta.as_ref().map_or(0, Layer::omission_count)
    }

    fn delta_omissions(&self) -> Result<Vec<(&str, &str)>> {
        let all = 0..self.delta_omission_count();
        all.filter_map(|own| Some(self.delta.as_ref()?.omission(own))).collect()
    }
}

//! Reads one layer of a catalog in place. Opening it reads its tables, and none of its rows.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use fathom_disk::{Container, Result, partition_point};
use fathom_syntax::Language;
use fathom_text::IndexPath;
use rayon::prelude::*;
use zerocopy::little_endian::{U32, U64};

use super::format::*;
use super::{BlobId, FullRow, Row};
use crate::{RevisionSet, Stamp, Totals, WORKING_TREE};

/// How many paths one thread searches at a time.
const ROWS_PER_SCAN: usize = 8192;

pub struct Layer {
    pub(super) container: Container,
    pub(super) projects: Vec<Arc<str>>,
    pub(super) languages: Vec<Language>,
    pub(super) revision_sets: Vec<RevisionSet>,
    pub(super) totals: Option<BTreeMap<String, Totals>>,
    /// Each row's blob with the row, sorted, for a layer that does not store its holders.
    rows_by_blob: OnceLock<Vec<(u32, u32)>>,
    /// The checksum of each row's file name with the row, sorted.
    rows_by_name: OnceLock<Vec<(u32, u32)>>,
}

impl Layer {
    pub fn new(container: Container) -> Result<Layer> {
        let section = container.section(NAMES);
        let names: Names =
            serde_json::from_slice(section.all()?).map_err(|_| section.malformed())?;
        // A language that a later release added is still text.
        let language = |name: &String| Language::from_name(name).unwrap_or(Language::PLAIN);
        Ok(Layer {
            revision_sets: read_revision_sets(&container)?,
            projects: names.projects.into_iter().map(Arc::from).collect(),
            languages: names.languages.iter().map(language).collect(),
            totals: names.totals,
            rows_by_blob: OnceLock::new(),
            rows_by_name: OnceLock::new(),
            container,
        })
    }

    pub fn container(&self) -> &Container {
        &self.container
    }

    pub fn attachment(&self) -> Result<&[u8]> {
        self.container.section(ATTACHMENT).all()
    }

    #[inline]
    pub(super) fn len(&self) -> usize {
        self.container.section(ROWS).count::<RowRecord>()
    }

    /// One row, whose numbers are valid indexes into this layer's tables.
    #[inline]
    pub(super) fn row(&self, index: usize) -> Result<Row<'_>> {
        let section = self.container.section(ROWS);
        let (start, record) =
            match section.records::<RowRecord>(index.saturating_sub(1)..index + 1)? {
                [before, record] => (before.path_end.get(), record),
                [record] => (0, record),
                _ => return Err(section.malformed()),
            };
        let path = start as usize..record.path_end.get() as usize;
        let path = self.container.section(PATHS).bytes(path)?;
        self.decode(record, str::from_utf8(path).map_err(|_| section.malformed())?)
    }

    #[inline]
    pub(super) fn row_without_path(&self, index: usize) -> Result<Row<'_>> {
        self.decode(self.container.section(ROWS).record(index)?, "")
    }

    /// Verifies all rows at once. The function gives one of them, unless it is malformed.
    pub(super) fn all_rows<'a>(&'a self) -> Result<impl Fn(usize) -> Option<Row<'a>>> {
        let (records, paths) = (self.records()?, self.container.section(PATHS));
        let paths = str::from_utf8(paths.all()?).map_err(|_| paths.malformed())?;
        Ok(move |index: usize| {
            let record = records.get(index)?;
            let start = records[..index].last().map_or(0, |before| before.path_end.get());
            self.decode(record, paths.get(start as usize..record.path_end.get() as usize)?).ok()
        })
    }

    #[inline]
    fn decode<'a>(&self, record: &RowRecord, path: &'a str) -> Result<Row<'a>> {
        let row = Row {
            path,
            blob: BlobId(record.blob.get()),
            project: record.project.get() as usize,
            language: record.language.into(),
            revision_set: record.revision_set.get() as usize,
            flags: record.flags,
        };
        let is_sound = row.project < self.projects.len()
            && row.language < self.languages.len()
            && row.revision_set < self.revision_sets.len();
        if is_sound { Ok(row) } else { Err(self.container.section(ROWS).malformed()) }
    }

    pub(super) fn full_row(&self, index: usize) -> Result<FullRow<'_>> {
        let Row { path, blob, project, language, revision_set, flags } = self.row(index)?;
        Ok(FullRow {
            path,
            project: &self.projects[project],
            revisions: &self.revision_sets[revision_set],
            origin: self.origin(index)?,
            blob,
            language: self.languages[language],
            flags,
            stamp: self.stamp(index)?,
            details: self.details(index)?,
        })
    }

    /// All the rows without their paths, for scanning at once. Their numbers may be out of range.
    pub(super) fn records(&self) -> Result<&[RowRecord]> {
        self.container.section(ROWS).all_records()
    }

    /// How many rows there are before the first whose path does not satisfy `holds`.
    pub(super) fn rows_while(&self, holds: impl Fn(&str) -> bool) -> Result<usize> {
        partition_point(self.len(), |row| Ok(holds(self.row(row)?.path)))
    }

    /// The rows in whose paths `find` hits. It is given many paths with nothing between them.
    pub(super) fn rows_where(
        &self,
        find: impl Fn(&[u8]) -> Option<usize> + Sync,
    ) -> Result<Vec<usize>> {
        let all = self.records()?;
        let scan = |first: usize, records: &[RowRecord]| {
            let end_of = |record: &RowRecord| record.path_end.get() as usize;
            let start = all[..first].last().map_or(0, end_of);
            let end = records.last().map_or(start, end_of);
            let paths = self.container.section(PATHS).bytes(start..end)?;
            let (mut rows, mut done) = (Vec::new(), start);
            while let Some(distance) = paths.get(done - start..).and_then(&find) {
                let row = records.partition_point(|it| end_of(it) <= done + distance);
                let Some(record) = records.get(row) else { break };
                rows.push(first + row);
                done = end_of(record).max(done + 1);
            }
            Ok(rows)
        };
        let runs = all.par_chunks(ROWS_PER_SCAN).enumerate();
        let runs = runs.map(|(index, records)| scan(index * ROWS_PER_SCAN, records));
        Ok(runs.collect::<Result<Vec<_>>>()?.concat())
    }

    /// The rows whose file names may be that of `path`. Rising.
    pub(super) fn namesakes(&self, path: &str) -> Result<impl Iterator<Item = usize> + use<'_>> {
        let digest = |path: &str| crc32fast::hash(path.file_name().as_bytes());
        let rows = self.sorted_by(&self.rows_by_name, |row| digest(row.path))?;
        Ok(rows_with(rows, digest(path)))
    }

    /// How many blobs its table of holders covers.
    #[inline]
    pub fn blob_count(&self) -> usize {
        self.container.section(HOLDER_STARTS).count::<U32>().saturating_sub(1)
    }

    /// Calls `visit` with each row that names `blob`, rising.
    #[inline]
    pub(super) fn holders(&self, blob: BlobId, visit: impl FnMut(usize)) -> Result<()> {
        let starts = self.container.section(HOLDER_STARTS);
        if starts.len() == 0 {
            self.search_holders(blob)?.into_iter().for_each(visit);
        } else if blob.index() < self.blob_count()
            && let [start, end] = starts.records::<U32>(blob.index()..blob.index() + 2)?
        {
            let own = start.get() as usize..end.get() as usize;
            let rows = self.container.section(HOLDERS).records::<U32>(own)?;
            if rows.iter().any(|row| row.get() as usize >= self.len()) {
                return Err(starts.malformed());
            }
            rows.iter().map(|row| row.get() as usize).for_each(visit);
        }
        Ok(())
    }

    fn search_holders(&self, blob: BlobId) -> Result<Vec<usize>> {
        let holders = self.container.section(HOLDERS);
        if holders.len() == 0 {
            let rows = self.sorted_by(&self.rows_by_blob, |row| row.blob.0)?;
            return Ok(rows_with(rows, blob.0).collect());
        }
        let row = |place| Ok(holders.record::<U32>(place)?.get() as usize);
        let count_while = |holds: fn(&BlobId, &BlobId) -> bool| {
            partition_point(self.len(), |place| Ok(holds(&self.row(row(place)?)?.blob, &blob)))
        };
        (count_while(BlobId::lt)?..count_while(BlobId::le)?).map(row).collect()
    }

    fn sorted_by<'a>(
        &self,
        cell: &'a OnceLock<Vec<(u32, u32)>>,
        key: impl Fn(Row<'_>) -> u32,
    ) -> Result<&'a [(u32, u32)]> {
        if let Some(rows) = cell.get() {
            return Ok(rows);
        }
        let keyed = (0..self.len()).map(|row| Ok((key(self.row(row)?), row as u32)));
        let mut rows = keyed.collect::<Result<Vec<_>>>()?;
        rows.sort_unstable();
        Ok(cell.get_or_init(|| rows))
    }

    pub(super) fn stamp(&self, row: usize) -> Result<Stamp> {
        let record: &StampRecord = self.container.section(STAMPS).record(row)?;
        Ok(Stamp {
            size: record.size.get(),
            modified_ns: record.modified_ns.get(),
            changed_ns: record.changed_ns.get(),
            inode: record.inode.get(),
        })
    }

    fn origin(&self, row: usize) -> Result<&[u8]> {
        let section = self.container.section(ORIGINS);
        if section.len() == 0 {
            return Ok(&[]);
        }
        let record: &OriginRecord = section.record(row)?;
        record.bytes.get(..record.length.into()).ok_or_else(|| section.malformed())
    }

    pub(super) fn omission_count(&self) -> usize {
        self.container.section(OMISSION_ENDS).count::<U64>()
    }

    /// A path and a reason.
    pub(super) fn omission(&self, index: usize) -> Result<(&str, &str)> {
        let text = str::from_utf8(self.item(OMISSION_ENDS, OMISSIONS, index)?).ok();
        let omission = text.and_then(|text| text.split_once('\0'));
        omission.ok_or_else(|| self.container.section(OMISSIONS).malformed())
    }

    pub(super) fn details(&self, row: usize) -> Result<&[u8]> {
        match self.container.section(DETAIL_ENDS).len() {
            0 => Ok(&[]),
            _ => self.item(DETAIL_ENDS, DETAILS, row),
        }
    }

    /// One of the `items`, whose ends are in another section.
    fn item(&self, ends: usize, items: usize, index: usize) -> Result<&[u8]> {
        let ends = self.container.section(ends);
        let end = |index: usize| ends.record::<U64>(index).map(|end| end.get() as usize);
        let start = index.checked_sub(1).map_or(Ok(0), end)?;
        self.container.section(items).bytes(start..end(index)?)
    }

    pub(super) fn omissions_before(&self, path: &str) -> Result<usize> {
        partition_point(self.omission_count(), |index| Ok(self.omission(index)?.0 < path))
    }

    /// A section of rising numbers, none of which is above `most`.
    pub(super) fn numbers(&self, section: usize, most: usize) -> Result<Vec<u32>> {
        let section = self.container.section(section);
        let numbers: Vec<u32> = section.all_records::<U32>()?.iter().map(|it| it.get()).collect();
        let is_sound = numbers.is_sorted() && numbers.last().is_none_or(|&it| it as usize <= most);
        if is_sound { Ok(numbers) } else { Err(section.malformed()) }
    }
}

fn rows_with(sorted: &[(u32, u32)], key: u32) -> impl Iterator<Item = usize> + use<'_> {
    let from = &sorted[sorted.partition_point(|&(other, _)| other < key)..];
    from.iter().take_while(move |&&(other, _)| other == key).map(|&(_, row)| row as usize)
}

fn read_revision_sets(container: &Container) -> Result<Vec<RevisionSet>> {
    let runs: &[Run] = container.section(REVISION_RUNS).all_records()?;
    if runs.is_empty() {
        return Ok(vec![RevisionSet::only(WORKING_TREE)]);
    }
    let to_set = |runs: &[Run]| {
        RevisionSet::from_runs(runs.iter().map(|run| run.start.get()..run.end.get()))
    };
    Ok(runs.split_inclusive(|run| run.start == run.end).map(to_set).collect())
}

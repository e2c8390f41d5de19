//! The difference between a catalog and the next one, and how it is written as a layer.

use std::borrow::Borrow;
use std::collections::{BTreeMap, BTreeSet};
use std::io::Write;

use fathom_disk::{ContainerWriter, Result};
use foldhash::HashMap;

use super::writer::{Placement, write};
use super::{BlobId, Catalog, FullRow, InLayer};
use crate::{Entry, LeftOut, PathRanges, Totals};

/// The rows of one path are always removed and added together, which keeps them in order.
pub struct Edit<'a> {
    /// `None` if the catalog is written from nothing.
    old: Option<&'a Catalog>,
    removed: BTreeSet<usize>,
    /// Sorted by path.
    pub added: Vec<FullRow<'a>>,
    removed_omissions: Vec<((&'a str, &'a str), InLayer)>,
    added_omissions: Vec<(&'a str, String)>,
}

impl<'a> Edit<'a> {
    /// What it takes for `path_ranges` to hold `entries`, which are sorted, and `omissions`.
    /// `is_same` says whether an old row stands for an entry; `to_row` is asked for the others.
    pub fn between(
        catalog: Option<&'a Catalog>,
        path_ranges: &PathRanges,
        entries: &'a [impl Borrow<Entry>],
        omissions: impl IntoIterator<Item = &'a LeftOut>,
        is_same: impl Fn(FullRow<'a>, &'a Entry) -> Result<bool>,
        to_row: impl Fn(&'a Entry) -> Result<FullRow<'a>>,
    ) -> Result<Edit<'a>> {
        let rows = catalog.into_iter().flat_map(|it| {
            it.rows_within(path_ranges).map(move |number| (number, it.row(number).path, it))
        });
        let mut rows = rows.peekable();
        let (mut removed, mut added, mut own) = (BTreeSet::new(), Vec::new(), Vec::new());
        for versions in entries.chunk_by(|a, b| a.borrow().path == b.borrow().path) {
            let path = &*versions[0].borrow().path;
            own.clear();
            let mut is_unchanged = true;
            while let Some((number, other, old)) = rows.next_if(|(_, other, _)| *other <= path) {
                if other < path {
                    removed.insert(number);
                    continue;
                }
                is_unchanged = match versions.get(own.len()) {
                    Some(entry) => is_unchanged && is_same(old.full_row(number)?, entry.borrow())?,
                    None => false,
                };
                own.push(number);
            }
            if !is_unchanged || own.len() < versions.len() {
                removed.extend(&own);
                for entry in versions {
                    added.push(to_row(entry.borrow())?);
                }
            }
        }
        removed.extend(rows.map(|(number, ..)| number));

        let mut omissions: BTreeSet<_> = omissions.into_iter().map(LeftOut::to_row).collect();
        let mut removed_omissions =
            catalog.map(|it| it.placed_omissions(path_ranges)).transpose()?.unwrap_or_default();
        removed_omissions.retain(|&((path, why), _)| !omissions.remove(&(path, why.to_owned())));
        let added_omissions = Vec::from_iter(omissions);
        Ok(Edit { old: catalog, removed, added, removed_omissions, added_omissions })
    }

    pub fn is_empty(&self) -> bool {
        self.removed.is_empty()
            && self.added.is_empty()
            && self.removed_omissions.is_empty()
            && self.added_omissions.is_empty()
    }

    /// The old rows that name `blob` and stay.
    pub fn staying_holders(&self, blob: BlobId) -> Result<Vec<usize>> {
        let mut rows = Vec::new();
        self.old.iter().try_for_each(|old| old.holders(blob, |row| rows.push(row)))?;
        rows.retain(|row| !self.removed.contains(row));
        Ok(rows)
    }

    /// The blobs that come to life, with `true`, and those that die.
    pub fn changes_of_life(&self) -> Result<HashMap<BlobId, bool>> {
        let mut blobs = HashMap::default();
        for row in self.removed_rows() {
            blobs.insert(row?.blob, false);
        }
        blobs.extend(self.added.iter().map(|row| (row.blob, true)));
        let mut changes = HashMap::default();
        for (blob, is_added) in blobs {
            let (mut was_live, mut is_live) = (false, is_added);
            if let Some(old) = self.old {
                old.holders(blob, |row| {
                    was_live = true;
                    is_live |= !self.removed.contains(&row);
                })?;
            }
            changes.extend((was_live != is_live).then_some((blob, is_live)));
        }
        Ok(changes)
    }

    /// Makes an old row part of the edit, so that it can be given another blob.
    /// [`Edit::move_blobs`] must follow.
    pub fn reopen(&mut self, row: usize) -> Result<()> {
        let Some(old) = self.old else { return Ok(()) };
        for row in old.rows_at(old.row(row).path) {
            if self.removed.insert(row) {
                self.added.push(old.full_row(row)?);
            }
        }
        Ok(())
    }

    pub fn move_blobs(&mut self, moves: &HashMap<BlobId, BlobId>) {
        for row in &mut self.added {
            row.blob = moves.get(&row.blob).copied().unwrap_or(row.blob);
        }
        self.added.sort_by_key(|row| row.path);
    }

    fn removed_rows(&self) -> impl Iterator<Item = Result<FullRow<'a>>> {
        self.old.into_iter().flat_map(|old| self.removed.iter().map(|&row| old.full_row(row)))
    }

    /// The totals of each project, for the whole catalog after the edit.
    pub fn totals(&self) -> Result<BTreeMap<String, Totals>> {
        let mut totals = self.old.and_then(Catalog::totals).cloned().unwrap_or_default();
        let added = self.added.iter().map(|&row| (Ok(row), 1));
        for (row, sign) in self.removed_rows().map(|row| (row, -1)).chain(added) {
            let FullRow { project, revisions, stamp, .. } = row?;
            match totals.get_mut(&**project) {
                Some(own) => own.count(revisions, stamp, sign),
                None => {
                    totals.entry(project.to_string()).or_default().count(revisions, stamp, sign)
                }
            }
        }
        totals.retain(|_, own| own.entries > 0);
        Ok(totals)
    }

    /// About how many rows, omissions and tombstones a delta would hold. `None` if there is no base.
    pub fn delta_length(&self) -> Option<usize> {
        let old = self.old?;
        let of_base = self.removed.iter().filter(|&&it| matches!(old.locate(it), InLayer::Base(_)));
        let rows = old.delta_rows().filter(|row| !self.removed.contains(row)).count();
        let omissions = old.delta_omission_count() + self.added_omissions.len();
        let tombstones = old.dead_rows.len() + old.dead_omissions.len() + of_base.count();
        Some(rows + self.added.len() + omissions + tombstones + self.removed_omissions.len())
    }

    /// The added rows, merged with those of the old `rows` that stay.
    fn merged(
        &self,
        rows: impl Iterator<Item = usize>,
    ) -> impl Iterator<Item = Result<FullRow<'a>>> {
        let staying = rows.filter(|row| !self.removed.contains(row));
        let mut old = staying.filter_map(|row| Some(self.old?.full_row(row))).peekable();
        let mut added = self.added.iter().peekable();
        std::iter::from_fn(move || {
            let is_next = |new: &&FullRow<'_>| match old.peek() {
                Some(Ok(old)) => new.path < old.path,
                other => other.is_none(),
            };
            added.next_if(is_next).map(|&row| Ok(row)).or_else(|| old.next())
        })
    }

    /// The added omissions, merged with those of `old` that stay.
    fn merged_omissions<'s>(&'s self, mut old: Vec<(&'s str, &'s str)>) -> Vec<(&'s str, &'s str)> {
        old.retain(|it| self.removed_omissions.binary_search_by_key(it, |&(it, _)| it).is_err());
        old.extend(self.added_omissions.iter().map(|(path, why)| (*path, &**why)));
        old.sort();
        old
    }

    /// All rows of the catalog after the edit, sorted by path.
    pub fn rows(&self) -> impl Iterator<Item = Result<FullRow<'a>>> {
        self.merged(self.old.into_iter().flat_map(|old| old.rows_within(&PathRanges::ALL)))
    }

    /// Writes the whole catalog as a base, in which `renumber` gives each blob's number. With a
    /// `blob_count`, which all are below, a blob's rows are found without a search.
    pub fn write_base(
        &self,
        out: &mut ContainerWriter<impl Write>,
        attachment: &[u8],
        blob_count: Option<usize>,
        renumber: impl Fn(BlobId) -> Result<BlobId>,
    ) -> Result<()> {
        let omissions = self.old.map(|old| old.omissions(&PathRanges::ALL)).transpose()?;
        let omissions = self.merged_omissions(omissions.unwrap_or_default());
        let renumbered = |row: FullRow<'a>| Ok(FullRow { blob: renumber(row.blob)?, ..row });
        let rows = self.rows().map(|row| renumbered(row?));
        write(out, rows, &omissions, self.totals()?, attachment, &Placement::Base { blob_count })
    }

    /// Writes all that differs from the base of `old`, which is the catalog that is edited.
    pub fn write_delta(
        &self,
        out: &mut ContainerWriter<impl Write>,
        attachment: &[u8],
        old: &'a Catalog,
    ) -> Result<()> {
        let rows: Vec<FullRow<'_>> = self.merged(old.delta_rows()).collect::<Result<_>>()?;
        let tombstones = |known: &[u32], removed: &mut dyn Iterator<Item = InLayer>| {
            let in_base = removed.filter_map(|place| match place {
                InLayer::Base(own) => Some(own as u32),
                InLayer::Delta(_) => None,
            });
            Vec::from_iter(known.iter().copied().chain(in_base).collect::<BTreeSet<u32>>())
        };
        let placement = Placement::Delta {
            positions: rows
                .iter()
                .map(|it| old.position_in_base(it.path))
                .collect::<Result<_>>()?,
            dead_rows: tombstones(
                &old.dead_rows,
                &mut self.removed.iter().map(|&it| old.locate(it)),
            ),
            dead_omissions: tombstones(
                &old.dead_omissions,
                &mut self.removed_omissions.iter().map(|&(_, place)| place),
            ),
        };
        let omissions = self.merged_omissions(old.delta_omissions()?);
        write(out, rows.into_iter().map(Ok), &omissions, self.totals()?, attachment, &placement)
    }
}

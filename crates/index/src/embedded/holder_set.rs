//! The holders of a term, whose chunks stay in the postings' bit sets until they are asked for.

use fathom_error::Result;
use fathom_store::{FileId, HolderSet, Role, Scope, TermPattern};
use fixedbitset::FixedBitSet;

use crate::{Catalog, Found, Snapshot};

/// A pass over so many rows takes about as long as looking up those of one blob.
const ROWS_PER_LOOKUP: usize = 100;

pub(super) struct Holders<'a> {
    catalog: &'a Catalog,
    found: Found<'a>,
    rows: FixedBitSet,
}

impl<'a> Holders<'a> {
    pub(super) fn find(
        snapshot: &'a Snapshot,
        patterns: &[TermPattern],
        role: Role,
        scope: &Scope,
    ) -> Result<Holders<'a>> {
        let (catalog, found) = (snapshot.catalog(), snapshot.find_candidates(patterns, role)?);
        let blobs = found.blob_set();
        let mut rows = FixedBitSet::with_capacity(catalog.row_count());
        if blobs.count_ones(..) * ROWS_PER_LOOKUP < catalog.row_count() {
            for (blob, _) in found.blobs() {
                catalog.holders(blob, |row| rows.insert(row))?;
            }
        } else {
            rows = catalog.rows_naming(&blobs)?;
        }
        rows.intersect_with(&catalog.rows_in_scope(scope)?);
        Ok(Holders { catalog, found, rows })
    }
}

impl HolderSet for Holders<'_> {
    fn files(&self) -> &FixedBitSet {
        &self.rows
    }

    fn chunks(&self, FileId(row): FileId) -> Vec<usize> {
        if !self.rows.contains(row) {
            return Vec::new();
        }
        self.found.chunks(self.catalog.row_without_path(row).blob)
    }
}

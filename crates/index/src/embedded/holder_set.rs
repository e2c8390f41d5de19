//! The holders of a term, whose chunks stay in the postings' bit sets until they are asked for.

use fathom_error::Result;
use fathom_store::{FileId, HolderSet, Role, Scope, TermPattern};
use fixedbitset::FixedBitSet;

use crate::{Catalog, Found, Snapshot};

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
        let mut rows = catalog.rows_naming(&found.blob_set())?;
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

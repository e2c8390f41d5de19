//! The files that a search may look at, in the forms that it needs.

use std::sync::Arc;

use fathom_error::Result;
use fathom_store::Scope;
use quick_cache::sync::Cache;
use roaring::RoaringBitmap;

use super::dsl::Condition;
use crate::catalog::Catalog;
use crate::holdings::Holdings;

const SCOPES_KEPT: usize = 16;

pub(crate) struct SearchedFiles {
    /// The numbers of the files that the cluster can judge.
    pub(super) files: RoaringBitmap,
    /// `files` as a condition.
    pub(super) numbers: Condition,
    /// The members of `files` that rank as source.
    pub(super) source_files: Condition,
    /// The numbers of the files of several documents, which the cluster cannot judge.
    pub(super) split: RoaringBitmap,
    /// The vocabularies of both `files` and `split`.
    pub(super) vocabularies: Condition,
}

impl SearchedFiles {
    pub(crate) fn new(holdings: Holdings) -> SearchedFiles {
        let vocabularies = Condition::numbers("owner", holdings.vocabularies());
        let (files, split) = (holdings.files - &holdings.split_files, holdings.split_files);
        SearchedFiles {
            numbers: Condition::numbers("file", files.clone()),
            source_files: Condition::numbers("file", holdings.source_files - &split),
            vocabularies,
            files,
            split,
        }
    }
}

/// The searched files of the most recent scopes.
pub(crate) struct SearchedFilesCache(Cache<Scope, Arc<SearchedFiles>>);

impl Default for SearchedFilesCache {
    fn default() -> SearchedFilesCache {
        SearchedFilesCache(Cache::new(SCOPES_KEPT))
    }
}

impl SearchedFilesCache {
    pub(crate) fn of(&self, catalog: &Catalog, scope: &Scope) -> Result<Arc<SearchedFiles>> {
        let gather = || Ok(Arc::new(SearchedFiles::new(catalog.holdings_in(scope)?)));
        self.0.get_or_insert_with(scope, gather)
    }
}

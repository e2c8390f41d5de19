//! An index on either back end.

use std::ops::Deref;
use std::path::Path;

use fathom_cluster::{Clustered, Options as ClusterOptions};
use fathom_index::Tuning;
use fathom_opensearch::{Cluster, Collection};

use crate::{Config, Index};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Backend {
    Embedded,
    Cluster,
}

/// Dropping it deletes it from the cluster.
pub(super) struct TestIndex(Index, Option<(Collection, ClusterOptions)>);

impl Backend {
    /// `batch_bytes` is the size of a segment's postings, or of a file's document.
    pub(super) fn index(self, folder: &Path, chunk_length: usize, batch_bytes: usize) -> TestIndex {
        if self == Backend::Embedded {
            let tuning = Tuning {
                chunk_length,
                segment_memory: batch_bytes,
                small_segment: 4 << 10,
                longest_delta: 48,
            };
            return TestIndex(Index::tuned(folder.to_owned(), tuning), None);
        }
        let nodes =
            std::env::var("FATHOM_TEST_CLUSTER").expect("FATHOM_TEST_CLUSTER names the cluster");
        let mut backend = Config::default().backend;
        backend.nodes = nodes.split(',').map(str::to_owned).collect();
        let cluster = Cluster::new(&backend.connection().unwrap()).unwrap();
        let options = ClusterOptions {
            shards: 2,
            replicas: Some(0),
            keep_seconds: 0,
            chunk_length,
            document_length: batch_bytes / 4,
            longest_delta: 12,
            merging_documents: 100,
            erases: false,
        };
        let name = format!("conformance-{:x}", fastrand::u64(..));
        let store = Clustered::new(&cluster, &name, folder, options).unwrap();
        let collection = store.collection().clone();
        let index = Index::clustered(folder.to_owned(), store, &Config::default()).unwrap();
        TestIndex(index, Some((collection, options)))
    }
}

impl TestIndex {
    pub(super) fn collection(&self) -> &Collection {
        &self.1.as_ref().unwrap().0
    }

    /// The same index in the cluster, as a new process finds it.
    pub(super) fn reopened(&self, folder: &Path) -> Index {
        let (collection, options) = self.1.as_ref().unwrap();
        let store = Clustered::new(collection.cluster(), collection.name(), folder, *options);
        Index::clustered(folder.to_owned(), store.unwrap(), &Config::default()).unwrap()
    }
}

impl Deref for TestIndex {
    type Target = Index;

    fn deref(&self) -> &Index {
        &self.0
    }
}

impl Drop for TestIndex {
    fn drop(&mut self) {
        if let Some((collection, _)) = &self.1 {
            let _ = collection.delete();
        }
    }
}

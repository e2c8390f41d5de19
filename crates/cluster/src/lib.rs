//! The store that keeps an index in an OpenSearch cluster.
//!
//! Every document but the root is immutable and belongs to a number that is never used again.
//! The root names each project's catalog, a catalog names the numbers of its files, and a search
//! sends the numbers that it may see as a bitmap. So replacing the root publishes an update.

mod catalog;
pub mod chunk_terms;
mod content;
mod fault;
mod file_sets;
mod holdings;
mod inventory;
mod mapping;
mod mapping_1;
mod objects;
mod part;
mod parts;
mod reader;
mod root;
mod search;
mod stored;
mod summary;
mod vocabulary;
mod write;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use fathom_error::{ErrorKind, Result};
use fathom_opensearch::{Cluster, Collection};
use fathom_store::{FileSets, Label, Progress, Reader, SourceMeta, Store, Update};

use catalog::{Catalog, Loader};
use content::Cache;
use fault::{Fault, LOST_CATALOG, LOST_DOCUMENTS};
use inventory::Inventory;
use parts::{Fetching, PartCache, Parts};
use reader::ClusterReader;
use root::{Root, Seen};

/// How a new index is laid out, and how it is updated.
#[derive(Clone, Copy)]
pub struct Options {
    pub shards: u32,
    /// `None` keeps one if there is a node for it, or one in each zone if the cluster demands it.
    pub replicas: Option<u32>,
    /// How long replaced files stay for those who still read them.
    pub keep_seconds: u64,
    pub chunk_length: usize,
    /// A file whose terms take more bytes than this is spread over several documents.
    pub document_length: usize,
    /// A project's catalog is written anew once its delta would have more rows than this.
    pub longest_delta: usize,
    /// An update that sends so many documents, and doubles the index, has its segments merged.
    pub merging_documents: u64,
    /// Whether the end of a purge waits until OpenSearch has freed the bytes.
    pub erases: bool,
}

impl Default for Options {
    fn default() -> Options {
        Options {
            shards: 1,
            replicas: None,
            keep_seconds: 600,
            chunk_length: fathom_store::CHUNK_LENGTH,
            document_length: 6 << 20,
            longest_delta: 4096,
            merging_documents: 20_000,
            erases: true,
        }
    }
}

/// An index in a cluster, as a [`Store`]. Cheap to clone.
#[derive(Clone)]
pub struct Clustered {
    collection: Collection,
    options: Options,
    /// Holds this machine's copies of catalogs, history caches and SCIP data.
    data_folder: PathBuf,
    parts: Arc<PartCache>,
    /// The last counts of documents that readers and updates have made.
    read_inventory: Arc<Inventory>,
    update_inventory: Arc<Inventory>,
    cache: Arc<Cache>,
}

impl Clustered {
    pub fn new(
        cluster: &Cluster,
        name: &str,
        data_folder: &Path,
        options: Options,
    ) -> Result<Clustered> {
        Ok(Clustered {
            collection: cluster.collection(name)?,
            options,
            data_folder: data_folder.to_owned(),
            parts: Arc::new(PartCache::new(data_folder.join("shelf/catalogs").join(name))),
            read_inventory: Arc::default(),
            update_inventory: Arc::default(),
            cache: Arc::default(),
        })
    }

    /// Another store in the same cluster, named after this one.
    pub fn sibling(&self, suffix: &str, chunk_length: usize) -> Result<Clustered> {
        let name = format!("{}.{suffix}", self.collection.name());
        let options = Options { chunk_length, ..self.options };
        Clustered::new(self.collection.cluster(), &name, &self.data_folder, options)
    }

    /// Where this index keeps history caches and SCIP data.
    pub fn file_sets(&self) -> Box<dyn FileSets> {
        Box::new(file_sets::ClusterFileSets::new(self.collection.clone(), &self.data_folder))
    }

    pub fn collection(&self) -> &Collection {
        &self.collection
    }

    fn published(&self) -> Result<Seen> {
        let seen = mapping::exists(&self.collection)?.then(|| Root::read(&self.collection));
        let published = seen.transpose()?.filter(|seen| seen.root.generation > 0);
        published.ok_or_else(|| Fault::Missing(self.collection.to_string()).into())
    }

    /// The catalog that `root` names, without the projects whose own are lost.
    fn load(&self, root: &Root, fetching: Fetching) -> Result<Catalog> {
        self.assemble(self.parts.load(&self.collection, root, fetching)?, &root.settings)
    }

    fn assemble(&self, parts: Parts, settings: &SourceMeta) -> Result<Catalog> {
        let loader = Loader::new(self.collection.clone(), Arc::clone(&self.parts));
        Catalog::assemble(parts, settings, loader)
    }

    fn open(&self, seen: Seen, asked: Instant) -> Result<ClusterReader> {
        let (root, catalog) = (&seen.root, self.load(&seen.root, Fetching::Lazy)?);
        if catalog.projects.len() < root.parts.len() {
            return Err(Fault::damaged(&self.collection, LOST_CATALOG));
        }
        if !self.read_inventory.is_followed_by(root)
            && !self.read_inventory.take(&self.collection, root, &catalog)?
        {
            return Err(Fault::damaged(&self.collection, LOST_DOCUMENTS));
        }
        Ok(ClusterReader::new(self.clone(), seen, asked, catalog))
    }
}

impl Store for Clustered {
    fn exists(&self) -> bool {
        self.published().is_ok()
    }

    fn label(&self) -> Result<Label> {
        Ok(self.published()?.root.label)
    }

    fn read(&self) -> Result<Arc<dyn Reader>> {
        loop {
            let (asked, seen) = (Instant::now(), self.published()?);
            let generation = seen.root.generation;
            match self.open(seen, asked) {
                // What seems lost may have been replaced and collected meanwhile.
                Err(error)
                    if error.kind() == ErrorKind::Damaged
                        && self.published()?.root.generation != generation => {}
                opened => return Ok(Arc::new(opened?)),
            }
        }
    }

    fn write(&self) -> Result<Box<dyn Update>> {
        Ok(Box::new(write::ClusterUpdate::begin(self.clone(), true)?))
    }

    fn write_paths(&self) -> Result<Box<dyn Update>> {
        Ok(Box::new(write::ClusterUpdate::begin(self.clone(), false)?))
    }

    fn finish_purging(&self, progress: &Progress) -> Result<()> {
        match self.options.erases {
            true => write::purge::finish(&self.collection.patient(), progress),
            false => Ok(()),
        }
    }
}

//! Where an index is kept.

#[cfg(feature = "cluster")]
mod cluster;
mod folder;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fathom_index::Embedded;
use fathom_store::Store;

use crate::history_data::HistoryStorage;
use crate::snapshot::Caches;
use crate::{Config, Error, Result, Snapshot};

/// The place of an index, which need not exist yet. Cheap to clone.
#[derive(Clone)]
pub struct Index {
    folder: PathBuf,
    pub(crate) store: Arc<dyn Store>,
    /// With the address of the cluster. `None` for an index in a folder.
    name_in_cluster: Option<String>,
    pub(crate) history: Arc<HistoryStorage>,
    caches: Caches,
}

impl Index {
    /// The index in `folder`.
    pub fn at(folder: impl Into<PathBuf>) -> Index {
        Index::tuned(folder.into(), fathom_index::Tuning::default())
    }

    pub(crate) fn tuned(folder: PathBuf, tuning: fathom_index::Tuning) -> Index {
        let store = Arc::new(Embedded::new(folder.clone(), tuning));
        let history = Arc::new(HistoryStorage::embedded(&folder));
        Index { folder, store, name_in_cluster: None, history, caches: Caches::default() }
    }

    /// The index where the `[backend]` of `config` says: in `folder`, or in a cluster, with only
    /// caches in `folder`. That table comes from [`Config::load`]. No request is sent yet.
    pub fn configured(folder: impl Into<PathBuf>, config: &Config) -> Result<Index> {
        if config.backend.nodes.is_empty() {
            return Ok(Index::at(folder));
        }
        #[cfg(feature = "cluster")]
        return Index::in_cluster(folder.into(), config);
        #[cfg(not(feature = "cluster"))]
        Err(Error::new(
            crate::ErrorKind::Config,
            "this Fathom was built without its `cluster` feature",
        ))
    }

    /// Where it is, for people: its folder, or its name and the address of its cluster.
    pub fn place(&self) -> String {
        self.name_in_cluster.clone().unwrap_or_else(|| self.folder.display().to_string())
    }

    /// The cached index of `folder` or of the nearest folder above it, with that source.
    pub fn discover(folder: &Path) -> Result<Option<(Index, PathBuf)>> {
        let folder = folder.canonicalize().map_err(|cause| Error::io(folder, cause))?;
        for source in folder.ancestors() {
            let index = Index::cached_for(source)?;
            if index.store.exists() {
                return Ok(Some((index, source.to_owned())));
            }
        }
        Ok(None)
    }

    /// The folder that holds the index.
    pub fn folder(&self) -> &Path {
        &self.folder
    }

    /// An empty folder to stand for the source root of a site whose projects are all elsewhere.
    pub fn empty_source(&self) -> Result<PathBuf> {
        self.create_folder()?;
        let folder = self.folder.join("root");
        std::fs::create_dir_all(&folder).map_err(|cause| Error::io(&folder, cause))?;
        Ok(folder)
    }

    /// The source root that was indexed last. It is known even if most of the index is damaged.
    pub fn source(&self) -> Result<PathBuf> {
        Ok(self.store.label()?.source.into())
    }

    /// Opens the index as it is now.
    pub fn snapshot(&self) -> Result<Snapshot> {
        let Index { history, caches, .. } = self.clone();
        Ok(Snapshot::new(self.store.read()?, history, caches))
    }

    /// The `exclude` and `include` globs that the index was last updated with.
    pub fn globs(&self) -> Result<(Vec<String>, Vec<String>)> {
        let reader = self.store.read()?;
        let source_meta = reader.source_meta()?;
        Ok((source_meta.exclude.clone(), source_meta.include.clone()))
    }
}

/// The one spelling of a path, which it keeps when its folders come to exist.
pub(crate) fn resolved(path: &Path) -> Result<PathBuf> {
    let path = std::path::absolute(path).map_err(|cause| Error::io(path, cause))?;
    let through = |existing: &Path| {
        let mut resolved = existing.canonicalize().ok()?;
        resolved.extend(path.strip_prefix(existing).ok()?);
        Some(resolved)
    };
    Ok(path.ancestors().find_map(through).unwrap_or_else(|| path.clone()))
}

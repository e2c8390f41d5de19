//! An index whose store is an OpenSearch cluster.

use std::fs;
use std::num::{NonZeroU32, NonZeroU64};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use fathom_cluster::{Clustered, Options};
use fathom_opensearch::{Cluster, Connection, Credentials};

use super::folder::digest;
use super::{Index, resolved};
use crate::history_data::HistoryStorage;
use crate::snapshot::Caches;
use crate::{BackendConfig, Config, Error, ErrorKind, Result, Secret};

const DEFAULT_TIMEOUT_SECONDS: u64 = 30;
/// Far beyond any use, and short of what overflows a clock.
const LONGEST_TIMEOUT_SECONDS: u64 = 86_400;

impl Index {
    pub(super) fn in_cluster(folder: PathBuf, config: &Config) -> Result<Index> {
        let backend = &config.backend;
        let usual = Options::default();
        let options = Options {
            shards: backend.shards.map_or(usual.shards, NonZeroU32::get),
            replicas: backend.replicas,
            keep_seconds: backend.keep_seconds.unwrap_or(usual.keep_seconds),
            ..usual
        };
        let name = match &backend.index {
            Some(name) => name.clone(),
            None => format!("fathom-{}", digest(&resolved(&folder)?)),
        };
        let unusable = |cause| {
            Error::new(ErrorKind::Config, format!("cannot use the [backend] settings: {cause}"))
        };
        let cluster = Cluster::new(&backend.connection().map_err(unusable)?)?;
        let store = Clustered::new(&cluster, &name, &folder, options)?;
        Index::clustered(folder, store, config)
    }

    pub(crate) fn clustered(folder: PathBuf, cluster: Clustered, config: &Config) -> Result<Index> {
        let history = Arc::new(HistoryStorage::clustered(&folder, &cluster, config)?);
        let name_in_cluster = Some(cluster.collection().to_string());
        let (store, caches) = (Arc::new(cluster), Caches::default());
        Ok(Index { folder, store, name_in_cluster, history, caches })
    }
}

impl BackendConfig {
    /// Reads the secrets and the certificates as they are now.
    pub(crate) fn connection(&self) -> Result<Connection, String> {
        let reveal = |key: &str, secret: &Secret| {
            secret.reveal().map_err(|cause| format!("`backend.{key}`: {cause}"))
        };
        let credentials = match (&self.user, &self.password, &self.token) {
            (Some(user), Some(password), _) => Some(Credentials::Basic {
                user: user.clone(),
                password: reveal("password", password)?,
            }),
            (_, _, Some(token)) => Some(Credentials::Bearer(reveal("token", token)?)),
            _ => None,
        };
        let read = |file: &Path| {
            fs::read(file)
                .map_err(|error| format!("`backend.ca`: cannot read {}: {error}", file.display()))
        };
        let seconds = self.timeout_seconds.map_or(DEFAULT_TIMEOUT_SECONDS, NonZeroU64::get);
        Ok(Connection {
            nodes: self.nodes.clone(),
            credentials,
            authority: self.ca.as_deref().map(read).transpose()?,
            timeout: Duration::from_secs(seconds.min(LONGEST_TIMEOUT_SECONDS)),
        })
    }
}

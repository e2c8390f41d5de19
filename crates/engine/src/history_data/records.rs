//! What the last update of the history was told, and what it found.
//!
//! Each call reads this anew, which is how a running server sees an update by another process.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use fathom_store::{Checkout, Reader, SETTINGS_SET, Scope, SetListing};
use fathom_vcs::{History, Options, Repository, System};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::Fault;
use super::coverage::Coverage;
use super::storage::{self, HistoryStorage};
use crate::{HistoryConfig, Result};

/// What the last update was told.
#[derive(Debug, Default, Deserialize, Serialize)]
pub(crate) struct Settings {
    pub(crate) config: HistoryConfig,
    /// Whether some project has its history although `config` turns history off.
    #[serde(default)]
    pub(crate) has_exceptions: bool,
    /// The state of the code's index that it finished with. A cluster has one for each project.
    pub(crate) covered: Option<Edition>,
    /// `None` while records change, and in a cluster, where several indexers write them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) coverage: Option<Coverage>,
}

/// Puts states of the code's index in order.
#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
pub(crate) struct Edition {
    #[serde(default)]
    serial: u64,
    /// Decides only among states that have no serial.
    updated: u64,
}

/// What the last update found in one repository, so that listing a thousand opens none.
#[derive(Debug, Default, Deserialize, Serialize)]
pub(crate) struct Record {
    pub(crate) branch: Option<String>,
    pub(crate) remote: Option<String>,
    pub(crate) head: Option<fathom_vcs::Commit>,
    /// The edition of the repository's cache.
    pub(crate) edition: u64,
    pub(crate) epoch: u64,
    pub(crate) count: u32,
    /// Why the last update could not read it. The rest is then of an earlier one, if any could.
    pub(crate) failure: Option<String>,
    /// The settings of its project, where they differ from the site's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub(crate) config: Option<HistoryConfig>,
}

pub(crate) struct Records<'a> {
    storage: &'a HistoryStorage,
    sets: Arc<dyn SetListing>,
}

impl Edition {
    pub(crate) fn of(reader: &dyn Reader) -> Edition {
        Edition { serial: reader.label().serial, updated: reader.label().updated }
    }
}

impl Record {
    pub(crate) fn with_cache(self, history: &History) -> Record {
        Record {
            edition: history.edition(),
            epoch: history.epoch(),
            count: history.count(),
            ..self
        }
    }
}

impl HistoryStorage {
    /// Fails only if the cluster does.
    pub(crate) fn records(&self) -> Result<Records<'_>> {
        Ok(Records { storage: self, sets: self.sets.contents()? })
    }
}

impl Records<'_> {
    pub(crate) fn settings(&self) -> Settings {
        parse(self.sets.note(SETTINGS_SET)).unwrap_or_default()
    }

    /// `None` before an update has come to the repository.
    pub(crate) fn record(&self, checkout: &Checkout) -> Option<Record> {
        parse(self.sets.note(&self.storage.key_of(checkout)))
    }

    /// The settings that hold for one repository.
    pub(crate) fn config_of(&self, checkout: &Checkout) -> HistoryConfig {
        self.record(checkout).and_then(|it| it.config).unwrap_or_else(|| self.settings().config)
    }

    /// Whether a history update has finished with the projects of `scope` as `code` has them.
    pub(crate) fn cover(&self, code: &dyn Reader, scope: &Scope) -> bool {
        if !self.storage.is_shared() {
            return self.settings().covered >= Some(Edition::of(code));
        }
        code.projects(scope).iter().all(|project| {
            parse(self.sets.note(&storage::project_set(project))) >= Some(code.generation(project))
        })
    }

    /// The folder of a repository's cache. That of a cluster is fetched if it is not here yet.
    pub(crate) fn cache(&self, checkout: &Checkout) -> Result<PathBuf> {
        self.storage.sets.copy(&self.storage.key_of(checkout))
    }
}

/// Opens `checkout`, which this machine has at `location`.
pub(crate) fn open(
    checkout: &Checkout,
    location: &Path,
    cache: &Path,
    remote: bool,
) -> Result<Repository> {
    let unknown = || Fault::Failed(format!("this release cannot read {}", checkout.system));
    let system = System::from_name(&checkout.system).ok_or_else(unknown)?;
    Ok(Repository::open(system, location, cache, &Options { remote })?)
}

/// A damaged note counts as missing, and the next update writes it again.
pub(crate) fn parse<T: DeserializeOwned>(note: Option<String>) -> Option<T> {
    serde_json::from_str(&note?).ok()
}

//! Opening a repository, or its cache alone where this machine lacks the repository.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use fathom_store::Checkout;
use fathom_vcs::{self as vcs, Repository, System};

use crate::history_data::fault::name_of;
use crate::history_data::shared::Opening;
use crate::history_data::{Fault, records};
use crate::{HistoryConfig, Result, Snapshot};

impl Snapshot {
    /// The repository with all its content, whatever the scope. If `revision` is given, a copy
    /// that lags behind the index will do, as long as it has that.
    pub(crate) fn open_repository(
        &self,
        checkout: &Checkout,
        revision: Option<&str>,
    ) -> Result<Arc<Repository>> {
        let records = self.records()?;
        let HistoryConfig { enabled, remote, .. } = records.config_of(checkout);
        if !enabled {
            return Err(Fault::Disabled.into());
        }
        let (cache, location) = (records.cache(checkout)?, self.search_for(checkout, revision)?);
        self.open_as(checkout, Opening { cache, location, remote })
    }

    /// Opens a repository's cache alone, which gives `reason` for whatever it cannot answer.
    pub(super) fn open_cache(
        &self,
        checkout: &Checkout,
        reason: String,
    ) -> Result<Arc<Repository>> {
        let cache = self.records()?.cache(checkout)?;
        self.open_as(checkout, Opening { cache, location: Err(reason), remote: false })
    }

    /// Where this machine has the repository of `checkout`.
    pub(crate) fn locate(&self, checkout: &Checkout, revision: Option<&str>) -> Result<PathBuf> {
        Ok(self.search_for(checkout, revision)?.map_err(vcs::Error::Absent)?)
    }

    fn search_for(
        &self,
        checkout: &Checkout,
        revision: Option<&str>,
    ) -> Result<Result<PathBuf, String>> {
        let Some(places) = &self.shared.history.storage.locator else {
            let (location, name) = (&checkout.location, name_of(&checkout.folder));
            return Ok((!is_missing(checkout)).then(|| location.clone()).ok_or_else(|| {
                format!("blame, diffs and old revisions need {name}, which has moved or is gone")
            }));
        };
        let head = self.records()?.record(checkout).and_then(|it| it.head).map(|it| it.id);
        let in_view = self.revision_in(checkout).ok().flatten();
        let (places, name) = (places.of(checkout), name_of(&checkout.folder));
        let has = |place: &Path, revision: &str| self.has_commit(checkout, place, revision);
        let is_current = |place: &&PathBuf| {
            head.as_deref().into_iter().chain(in_view).all(|commit| has(place, commit))
        };
        let will_do = |place: &&PathBuf| revision.is_some_and(|revision| has(place, revision));
        Ok(match places.iter().find(is_current).or_else(|| places.iter().find(will_do)) {
            Some(place) => Ok(place.clone()),
            None if places.is_empty() => Err(format!(
                "blame, diffs and old revisions need a checkout or mirror of {name}, and this \
                 machine has none"
            )),
            None => Err(format!(
                "this machine's checkout or mirror of {name} lacks commits that the index has; \
                 it must be fetched"
            )),
        })
    }

    /// Only Git is checked: any other system would have to run its program to tell.
    fn has_commit(&self, checkout: &Checkout, place: &Path, revision: &str) -> bool {
        // Git resolves a name without a cache, and it would take a download to have one.
        let opening = Opening { cache: PathBuf::new(), location: Ok(place.into()), remote: false };
        checkout.system != System::Git.name()
            || self.open_as(checkout, opening).is_ok_and(|it| it.find("", revision).is_ok())
    }

    fn open_as(&self, checkout: &Checkout, opening: Opening) -> Result<Arc<Repository>> {
        let open = &self.shared.history.repositories;
        if let Some(repository) = open.get(&opening) {
            return Ok(repository);
        }
        let repository = Arc::new(match &opening.location {
            Ok(location) => records::open(checkout, location, &opening.cache, opening.remote)?,
            Err(reason) => {
                let revisions = self.reader.source_meta()?.revisions.iter();
                let tips = revisions.filter_map(|it| it.commit_in(checkout)).map(str::to_owned);
                Repository::absent(&opening.cache, reason.clone(), tips.collect())
            }
        });
        open.get_or_insert_with(&opening, || Ok(repository))
    }
}

/// Whether a checkout's folder is gone, closed or empty, as that of a lost mount is.
pub(super) fn is_missing(checkout: &Checkout) -> bool {
    !fs::read_dir(&checkout.location).is_ok_and(|mut entries| entries.next().is_some())
}

//! What a snapshot reads of its history's settings and stores.

use std::sync::Arc;

use fathom_store::{Checkout, Reader};

use super::Links;
use crate::history_data::Shared;
use crate::history_data::coverage::Keys;
use crate::history_data::records::Records;
use crate::{ErrorKind, HistoryConfig, Result, Snapshot};

const MOST_LINKS: usize = 32;

impl Snapshot {
    /// The links for commit messages and authors, as the last update of the history set them.
    pub fn history_links(&self) -> Links {
        // Where the cluster does not answer, nor is there a commit to link from.
        self.links_from(self.records().map(|it| it.settings().config).unwrap_or_default())
    }

    /// The links for the repository around `path`, whose project may have links of its own.
    pub fn history_links_of(&self, path: &str) -> Links {
        match (self.checkout_around(path.trim_matches('/')), self.records()) {
            (Ok(Some(checkout)), Ok(records)) => self.links_from(records.config_of(checkout)),
            _ => self.history_links(),
        }
    }

    fn links_from(&self, config: HistoryConfig) -> Links {
        let mut made = self.shared.history.links.lock();
        if let Some((_, links)) = made.iter().find(|(made_from, _)| *made_from == config) {
            return links.clone();
        }
        let links = Links::new(&config);
        made.insert(0, (config, links.clone()));
        made.truncate(MOST_LINKS);
        links
    }

    pub(super) fn records(&self) -> Result<Records<'_>> {
        self.shared.history.storage.records()
    }

    pub(super) fn key_of(&self, checkout: &Checkout) -> String {
        self.shared.history.storage.key_of(checkout)
    }

    /// Those of all repositories, whatever the scope.
    pub(super) fn keys(&self) -> Result<&Keys> {
        let Shared { storage, keys, .. } = &self.shared.history;
        let checkouts = &self.reader.source_meta()?.checkouts;
        Ok(keys.get_or_init(|| Keys::of(storage, checkouts)))
    }

    /// The store of the commit search as it is now, if there is one yet.
    pub(super) fn commit_reader(&self) -> Result<Option<Arc<dyn Reader>>> {
        let Shared { storage, commits, .. } = &self.shared.history;
        let known = commits.lock().clone();
        if let Some(reader) = known.filter(|reader| reader.is_current()) {
            return Ok(Some(reader));
        }
        let reader = match storage.commits.read() {
            Err(error) if error.kind() == ErrorKind::NoIndex => None,
            reader => Some(reader?),
        };
        // The records must be no older than this.
        storage.sets.expire();
        commits.lock().clone_from(&reader);
        Ok(reader)
    }
}

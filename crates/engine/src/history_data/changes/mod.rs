//! How the index of changes is stored.
//!
//! Each Git repository has a file set. Its note lists batches of commits, and its files are their
//! immutable segments, in which a document is what one commit did to one file.

mod segment;
mod writer;

use std::ops::Range;
use std::path::Path;

use fathom_disk::{Container, Stamp};
use fathom_store::{Checkout, Reader};
use fathom_text::WORDS_VERSION;
use fathom_vcs::{History, System};
use fixedbitset::FixedBitSet;
use serde::{Deserialize, Serialize};

use super::{HistoryStorage, records};
use crate::walk::is_named_as_credentials;
use crate::{Error, HistoryConfig, Result};

pub(crate) use segment::{DocumentId, Heading, Segment};
pub(crate) use writer::SegmentWriter;

/// Rises when the same commits give other segments.
const VERSION: u32 = 2;
pub(crate) const SET_PREFIX: &str = "changes-";
pub(crate) const EXTENSION: &str = "changes";

/// The note of a set.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
pub(crate) struct Manifest {
    /// The [`History::numbering`] that the batches go by.
    numbering: u64,
    /// Rising and disjoint.
    pub(crate) batches: Vec<Batch>,
}

#[derive(Clone, Deserialize, PartialEq, Serialize)]
pub(crate) struct Batch {
    pub(crate) commits: Range<u32>,
    /// Those of them that were left out, since no indexed revision reached them. Rising.
    pub(crate) unreached: Vec<u32>,
    /// By name, its segments as they were when last known to be whole.
    pub(crate) files: Vec<(String, Stamp)>,
    /// If the repository lacked objects, the [`History::objects`] of that time.
    pub(crate) lacked: Option<String>,
}

impl HistoryStorage {
    /// The name of a repository's set, if it is to have one. New globs, a purge and the removal
    /// of credentials each give a new name, so that private lines are neither read nor kept.
    pub(crate) fn changes_set(
        &self,
        checkout: &Checkout,
        config: &HistoryConfig,
        code: &dyn Reader,
    ) -> Result<Option<String>> {
        if !config.enabled || config.changes == Some(false) || checkout.system != System::Git.name()
        {
            return Ok(None);
        }
        let (meta, project) = (code.source_meta()?, checkout.folder.split('/').next());
        let bears = |name: &str| checkout.folder.is_empty() || Some(name) == project;
        let own = Vec::from_iter(meta.project_globs.iter().filter(|(name, _)| bears(name)));
        let layout = (&checkout.inner, code.label().has_project_folders);
        let removed = meta.removed.iter().filter(|path| path.starts_with(&checkout.folder));
        let credentials = Vec::from_iter(removed.filter(|path| is_named_as_credentials(path)));
        let private = (&meta.exclude, &meta.include, own, code.label().purged, credentials);
        let recipe = (VERSION, WORDS_VERSION, private, &meta.encodings, layout);
        let recipe = blake3::hash(&serde_json::to_vec(&recipe).map_err(Error::malformed)?);
        Ok(Some(format!("{SET_PREFIX}{}-{}", self.key_of(checkout), &recipe.to_hex()[..16])))
    }
}

impl Manifest {
    /// The batches in `note` that are of `history`.
    pub(crate) fn read(note: Option<String>, history: &History) -> Manifest {
        let numbering = history.numbering();
        let stored = records::parse::<Manifest>(note).filter(|it| it.numbering == numbering);
        Manifest { numbering, batches: stored.unwrap_or_default().batches }
    }

    /// The same batches, for a copy of the history that has the same numbers.
    pub(crate) fn renumbered(self, history: &History) -> Manifest {
        Manifest { numbering: history.numbering(), ..self }
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = &String> {
        self.batches.iter().flat_map(|batch| &batch.files).map(|(name, _)| name)
    }

    /// The commits below `count` that no batch has, rising.
    pub(crate) fn gaps(&self, count: u32) -> Vec<Range<u32>> {
        let starts = [0].into_iter().chain(self.batches.iter().map(|it| it.commits.end));
        let ends = self.batches.iter().map(|it| it.commits.start).chain([count]);
        starts.zip(ends).map(|(start, end)| start..end).filter(|it| !it.is_empty()).collect()
    }

    /// Takes out the batches whose missing objects may have been fetched since, and those of which
    /// other commits are `reached` now.
    pub(crate) fn take_outdated(&mut self, history: &History, reached: &FixedBitSet) -> Vec<Batch> {
        let is_outdated = |batch: &mut Batch| {
            let unreached = batch.commits.clone().filter(|&it| !reached.contains(it as usize));
            batch.lacked.as_ref().is_some_and(|then| *then != history.objects())
                || !unreached.eq(batch.unreached.iter().copied())
        };
        self.batches.extract_if(.., is_outdated).collect()
    }

    /// Puts back the outdated batches that nothing has replaced yet.
    pub(crate) fn fill_with(&mut self, mut outdated: Vec<Batch>) {
        outdated.retain(|Batch { commits: old, .. }| {
            self.batches
                .iter()
                .all(|new| new.commits.end <= old.start || old.end <= new.commits.start)
        });
        self.add(outdated);
    }

    pub(crate) fn add(&mut self, batches: Vec<Batch>) {
        self.batches.extend(batches);
        self.batches.sort_unstable_by_key(|batch| batch.commits.start);
    }

    /// Drops the batches with a damaged segment. Only files whose stamps have changed are read.
    pub(crate) fn drop_damaged(&mut self, folder: &Path) {
        let is_whole = |(name, stamp): &mut (String, Stamp)| {
            Container::open_unlisted(&folder.join(name)).is_ok_and(|file| {
                std::mem::replace(stamp, file.stamp()) == file.stamp() || file.verify().is_ok()
            })
        };
        self.batches.retain_mut(|batch| batch.files.iter_mut().all(is_whole));
    }
}

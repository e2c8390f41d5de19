//! Brings an index up to date when a reader asks, or tells where it is not.

use std::collections::BTreeSet;
use std::path::PathBuf;

use fathom_engine::{
    Comparison, Config, Index, Progress, Result, Summary, UpdateScope, WalkReport,
};
use serde::{Deserialize, Serialize};

use crate::changes::Changes;
use crate::file_systems::reports_all_changes;

/// An index, with the source and the settings to update it by.
pub struct Target {
    /// What is updated.
    pub index: Index,
    /// The source root.
    pub source: PathBuf,
    /// The settings that the index was made with.
    pub config: Config,
}

impl Target {
    /// Whether the settings let watches stand for the whole tree. A followed link may lead to a
    /// single file, which no watch covers.
    pub fn is_watchable(&self) -> bool {
        let Config { sync, index, projects, .. } = &self.config;
        sync.watch
            && !sync.poll
            && index.follow.is_empty()
            && projects.iter().all(|project| project.watch != Some(false))
            && reports_all_changes(&self.source)
    }

    /// Updates the code within `scope`, by the stamps of its files.
    pub fn update(&self, scope: &UpdateScope, progress: &Progress) -> Result<Summary> {
        let mut config = self.config.clone();
        // The index knows its revisions, which flags may have chosen.
        config.index.revisions.take_if(|_| self.index.source().is_ok());
        self.index.update_part(&self.source, &config, scope, progress)
    }

    /// Reads the new commits of all repositories.
    pub fn update_history(&self, progress: &Progress) -> Result<()> {
        self.index.update_history(&self.config, progress).map(drop)
    }
}

/// What a command asks of a [`Refresher`] in another process.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub enum Request {
    /// To update the index.
    Update,
    /// To update the index, and list what it leaves out and has not recorded.
    UpdateAndList,
    /// To leave the index as it is, and list all that it has not recorded.
    List,
}

/// Updates the code of one index on request, and watches in between so as to look only at what
/// has changed. Where watching fails, it checks all stamps.
pub struct Refresher {
    /// The source and settings of the last request.
    basis: Option<(PathBuf, Config)>,
    /// `None` while all stamps are checked.
    changes: Option<Changes>,
    /// What the next update must look at. It outlasts an update that fails.
    pending: UpdateScope,
    /// The serial of the index, if the last request only compared the source with it.
    compared_with: Option<u64>,
    unrecorded: BTreeSet<String>,
}

impl Default for Refresher {
    fn default() -> Refresher {
        let (basis, changes, compared_with, unrecorded) = Default::default();
        Refresher { basis, changes, pending: UpdateScope::All, compared_with, unrecorded }
    }
}

impl Refresher {
    /// On success the index holds every change that was made before the call, except in the
    /// projects that it gives, which could not be read.
    pub fn refresh(&mut self, target: &Target, progress: &Progress) -> Result<Vec<String>> {
        let mut unavailable = Vec::new();
        self.catch_up(target, None, |scope| {
            let summary = target.update(scope, progress)?;
            unavailable = summary.unavailable;
            Ok((summary.unrecorded, summary.walk_report))
        })?;
        Ok(unavailable)
    }

    /// Leaves the index as it is. On success every change that was made before the call is in the
    /// index or [unrecorded](Self::unrecorded).
    pub fn compare(&mut self, target: &Target) -> Result<()> {
        let Target { index, source, config } = target;
        self.catch_up(target, Some(index.serial()?), |scope| {
            let Comparison { unrecorded, walk_report, .. } =
                index.compare(source, config, scope)?;
            Ok((unrecorded, walk_report))
        })
    }

    /// The files and folders that the index did not describe at the last request. After an update,
    /// these are only ones that it leaves out.
    pub fn unrecorded(&self) -> impl Iterator<Item = &str> {
        self.unrecorded.iter().map(String::as_str)
    }

    /// Has `walk` look at what has changed, and say what in it is unrecorded.
    fn catch_up(
        &mut self,
        target: &Target,
        compared_with: Option<u64>,
        mut walk: impl FnMut(&UpdateScope) -> Result<(Vec<String>, WalkReport)>,
    ) -> Result<()> {
        let changed = self.changes(target);
        self.pending.absorb(&changed);
        if std::mem::replace(&mut self.compared_with, compared_with) != compared_with {
            self.pending = UpdateScope::All;
        }
        if self.pending != UpdateScope::nothing() && self.follow(walk(&self.pending)?) {
            // A second look spares the next reader, and proves the new watches to have missed nothing.
            self.follow(walk(&self.pending)?);
        }
        Ok(())
    }

    /// What has changed since the last request. Starts the watches anew if they cannot tell.
    fn changes(&mut self, target: &Target) -> UpdateScope {
        let Target { index, source, config } = target;
        if self.basis.as_ref().is_some_and(|it| it.0 == *source && it.1 == *config) {
            let Some(changes) = &mut self.changes else { return UpdateScope::All };
            if let Some(scope) = changes.take().filter(|_| index.source().is_ok()) {
                return scope;
            }
        }
        self.basis = Some((source.clone(), config.clone()));
        self.changes = target.is_watchable().then(|| Changes::start(target)).flatten();
        UpdateScope::All
    }

    /// Takes in what a walk found, and says whether anything is newly watched.
    fn follow(&mut self, (unrecorded, walk_report): (Vec<String>, WalkReport)) -> bool {
        self.unrecorded.retain(|path| !walk_report.covers(path));
        self.unrecorded.extend(unrecorded);
        let unseen = self.changes.as_mut().and_then(|changes| changes.follow(&walk_report));
        self.changes.take_if(|_| unseen.is_none());
        self.pending = unseen.unwrap_or_else(UpdateScope::nothing);
        let has_new_watches = self.pending != UpdateScope::nothing();
        // No watch tells when the folder of a missing project returns.
        self.pending.absorb(&UpdateScope::of_missing(walk_report.missing));
        has_new_watches
    }
}

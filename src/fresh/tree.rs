//! The index of a process that serves one client for long: an agent or an editor.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fathom::{Config, Index, Progress};
use fathom_sync::{Refresher, Target};
use parking_lot::Mutex;

use super::{ensure_available, in_turn};
use crate::args::Common;
use crate::locate;
use crate::setup::{self, Flags, LastingSettings, Setup};

/// A source whose index this process keeps fresh.
pub(crate) struct Tree {
    pub(crate) index: Index,
    /// Canonical.
    pub(crate) source: PathBuf,
    common: Common,
    settings: LastingSettings,
    refresher: Mutex<Refresher>,
}

impl Tree {
    pub(crate) fn open(source: Option<&Path>, common: &Common, config: &Config) -> Result<Tree> {
        let top = match source {
            None => setup::checkout_to_index(common, config)?,
            // An index of its own would lack that tree's exclusions, and shadow it.
            Some(part) => setup::indexed_tree_around(part, common, config),
        };
        let source = top.as_deref().or(source);
        let index = locate::index_to_update(common, config, source)?;
        let is_meant = |it: &PathBuf| {
            source.is_none_or(|named| named.canonicalize().is_ok_and(|at| at == *it))
        };
        let (index, source) = match index.source().ok().filter(is_meant) {
            Some(source) if common.config.is_none() => (index, source),
            _ => adopt(source, common)?,
        };
        let settings = LastingSettings::of(&index, Flags::default());
        Ok(Tree { index, source, settings, common: common.clone(), refresher: Mutex::default() })
    }

    pub(crate) fn refresh(&self, needs_history: bool, progress: &Progress) -> Result<()> {
        let unavailable = in_turn(false, || {
            let mut refresher = self.refresher.lock();
            Ok(refresher.refresh(&self.target()?, progress)?)
        })?;
        if needs_history {
            in_turn(false, || Ok(self.target()?.update_history(progress)?))?;
        }
        ensure_available(&unavailable)
    }

    pub(crate) fn target(&self) -> Result<Target> {
        self.settings.restore()?;
        let common = Common { config: None, ..self.common.clone() };
        setup::target(&self.index, Some(&self.source), &common)
    }
}

/// Prepares an index as `fathom index` would, and gives it with its canonical source.
fn adopt(source: Option<&Path>, common: &Common) -> Result<(Index, PathBuf)> {
    let mut setup = Setup::plain(common, source)?;
    setup.adopt(false)?;
    Ok((setup.index, setup.source.canonicalize()?))
}

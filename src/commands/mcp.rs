//! `fathom mcp`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, ensure};
use fathom::{Config, Index, Progress};
use fathom_mcp::{Refresh, relay_stdio, serve_stdio};
use fathom_sync::{Refresher, Target};
use parking_lot::Mutex;

use super::{Outcome, serve};
use crate::args::Common;
use crate::backend::Remote;
use crate::setup::{self, Flags, LastingSettings, Setup};
use crate::{fresh, locate};

pub(super) fn run(source: Option<&Path>, common: &Common) -> Result<Outcome> {
    let config = locate::named_config(common)?;
    if let Some(address) = &common.server {
        ensure!(source.is_none(), "SOURCE and --server each say what to serve; give only one");
        let server = Remote::new(address)?;
        relay_stdio(move |message| server.post_mcp(message).map_err(|it| format!("{it:#}")))?;
        return Ok(Outcome::Found);
    }
    // Whoever sets up a client should hear at once that there is nothing to serve.
    let (index, refresh) = if source.is_none() && locate::is_index_named(common, &config) {
        let index = locate::index_by(common, &config)?;
        index.snapshot()?;
        (index, None)
    } else {
        let tree = Tree::open(source, common, &config)?;
        (tree.index.clone(), Some(tree.keep_fresh()?))
    };
    let reporter = common.clone();
    serve_stdio(index, config.server.limits(), refresh, move |event| {
        serve::log(event.into(), &reporter)
    })?;
    Ok(Outcome::Found)
}

/// A source whose index this process keeps fresh.
struct Tree {
    index: Index,
    /// Canonical.
    source: PathBuf,
    common: Common,
    settings: LastingSettings,
    refresher: Mutex<Refresher>,
}

impl Tree {
    fn open(source: Option<&Path>, common: &Common, config: &Config) -> Result<Tree> {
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

    /// Starts the first update, which a client's handshake does not wait for.
    fn keep_fresh(self) -> Result<Refresh> {
        let refresh: Refresh = Arc::new(move |needs_history| {
            self.refresh(needs_history).map_err(|cause| format!("{cause:#}"))
        });
        let first = Arc::clone(&refresh);
        // The next call meets any fault again, and tells of it.
        std::thread::Builder::new().name("update".to_owned()).spawn(move || first(true))?;
        Ok(refresh)
    }

    fn refresh(&self, needs_history: bool) -> Result<()> {
        let progress = &Progress::default();
        let unavailable = fresh::in_turn(false, || {
            let mut refresher = self.refresher.lock();
            Ok(refresher.refresh(&self.target()?, progress)?)
        })?;
        if needs_history {
            fresh::in_turn(false, || Ok(self.target()?.update_history(progress)?))?;
        }
        fresh::ensure_available(&unavailable)
    }

    fn target(&self) -> Result<Target> {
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

//! `fathom mcp`.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Result, ensure};
use fathom::Progress;
use fathom_mcp::{Refresh, relay_stdio, serve_stdio};

use super::{Outcome, serve};
use crate::args::Common;
use crate::backend::Remote;
use crate::fresh::Tree;
use crate::locate;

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
        (tree.index.clone(), Some(keep_fresh(tree)?))
    };
    let reporter = common.clone();
    serve_stdio(index, config.server.limits(), refresh, move |event| {
        serve::log(event.into(), &reporter)
    })?;
    Ok(Outcome::Found)
}

/// Starts the first update, which a client's handshake does not wait for.
fn keep_fresh(tree: Tree) -> Result<Refresh> {
    let refresh: Refresh = Arc::new(move |needs_history| {
        tree.refresh(needs_history, &Progress::default()).map_err(|cause| format!("{cause:#}"))
    });
    let first = Arc::clone(&refresh);
    // The next call meets any fault again, and tells of it.
    std::thread::Builder::new().name("update".to_owned()).spawn(move || first(true))?;
    Ok(refresh)
}

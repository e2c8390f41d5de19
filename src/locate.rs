//! Finds the index, the source and the file that a command is about.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use fathom::{Config, ErrorKind, Index, Snapshot};

use crate::args::{Common, Selection};

fn here() -> Result<PathBuf> {
    std::env::current_dir().context("cannot tell which folder this is")
}

/// The index that a reading command is to use.
pub(crate) fn index(common: &Common) -> Result<Index> {
    // No key concerns reading, but a file that was named and is broken should not pass in silence.
    common.config.as_deref().map(Config::load).transpose()?;
    if let Some(folder) = &common.data {
        return Ok(Index::at(folder));
    }
    let here = here()?;
    match Index::discover(&here)? {
        Some((index, _)) => Ok(index),
        None => bail!(
            "neither {} nor a folder above it has an index\nMake one with `fathom index SOURCE`, or name one with --data.",
            here.display()
        ),
    }
}

/// The index that a writing command is to update, and its source.
pub(crate) fn index_and_source(common: &Common, source: Option<&Path>) -> Result<(Index, PathBuf)> {
    Ok(match (common.data.as_ref().map(Index::at), source) {
        (Some(index), Some(source)) => (index, source.to_owned()),
        (None, Some(source)) => (Index::cached_for(source)?, source.to_owned()),
        (Some(index), None) => match index.source() {
            Err(error) if error.kind() == ErrorKind::NoIndex => (index, here()?),
            source => (index, source?),
        },
        (None, None) => match Index::discover(&here()?)? {
            Some(found) => found,
            None => (Index::cached_for(&here()?)?, here()?),
        },
    })
}

/// The configuration of `source`, with the flags added.
pub(crate) fn config(common: &Common, flags: &Selection, source: &Path) -> Result<Config> {
    let mut config = match &common.config {
        Some(file) => Config::load(file)?,
        None => Config::discover(source)?,
    };
    let index = &mut config.index;
    index.projects = flags.projects.then_some(true).or(index.projects);
    index.no_ignore |= flags.no_ignore;
    index.exclude.extend_from_slice(&flags.exclude);
    index.include.extend_from_slice(&flags.include);
    index.follow.extend_from_slice(&flags.follow);
    index.threads = flags.threads.or(index.threads);
    Ok(config)
}

/// The path in the index of a file given relative to the source root or, failing that, as a shell
/// would complete it.
pub(crate) fn path(given: &str, index: &Index, snapshot: &Snapshot) -> String {
    let from_root = given.trim_start_matches("./").trim_start_matches('/');
    let from_here = || {
        let location = Path::new(given).canonicalize().ok()?;
        let parts = location
            .strip_prefix(index.source().ok()?)
            .ok()?
            .iter()
            .map(|part| part.to_string_lossy());
        Some(parts.collect::<Vec<_>>().join("/"))
    };
    let is_indexed = |path: &str| snapshot.file(path).is_ok();
    let other =
        if is_indexed(from_root) { None } else { from_here().filter(|path| is_indexed(path)) };
    other.unwrap_or_else(|| from_root.to_owned())
}

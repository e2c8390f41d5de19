//! Finds the index, the source and the file that a command is about.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use fathom::{Config, ErrorKind, Index};

use crate::args::{Common, Selection};
use crate::backend::Backend;

fn here() -> Result<PathBuf> {
    std::env::current_dir().context("cannot tell which folder this is")
}

/// No key concerns reading, but a file that was named and is broken should not pass in silence.
pub(crate) fn check_config(common: &Common) -> Result<()> {
    common.config.as_deref().map(Config::load).transpose()?;
    Ok(())
}

fn require_local(common: &Common) -> Result<()> {
    ensure!(
        common.server.is_none(),
        "this command needs local access to the index, and cannot work through a server\n\
         Run it on the server's machine, and name the index with --data."
    );
    Ok(())
}

/// The index on this machine that a reading command is to use.
pub(crate) fn index(common: &Common) -> Result<Index> {
    require_local(common)?;
    check_config(common)?;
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
    require_local(common)?;
    Ok(match (common.data.as_ref().map(Index::at), source) {
        (Some(index), Some(source)) => (index, source.to_owned()),
        (None, Some(source)) => (Index::cached_for(source)?, source.to_owned()),
        (Some(index), None) => match index.source() {
            // What is left of an index must not be overwritten with whichever folder this is.
            Err(error) if error.kind() == ErrorKind::NoIndex && is_empty(index.folder()) => {
                (index, here()?)
            }
            source => (index, source?),
        },
        (None, None) => match Index::discover(&here()?)? {
            Some(found) => found,
            None => (Index::cached_for(&here()?)?, here()?),
        },
    })
}

fn is_empty(folder: &Path) -> bool {
    folder.read_dir().map_or(true, |mut entries| entries.next().is_none())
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
pub(crate) fn path(given: &str, backend: &dyn Backend) -> String {
    let from_root = given.trim_start_matches("./").trim_start_matches('/');
    let from_here = || {
        let location = Path::new(given).canonicalize().ok()?;
        if backend.has_file(from_root) {
            return None;
        }
        let parts = location.strip_prefix(backend.source().ok()?).ok()?.iter();
        let path = parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/");
        backend.has_file(&path).then_some(path)
    };
    from_here().unwrap_or_else(|| from_root.to_owned())
}

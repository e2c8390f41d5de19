//! Finds the index that covers a folder, and asks it once for the candidates.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;
use std::thread;

use anyhow::Result;
use fathom::grep::{Candidates, Pattern};
use fathom::{Config, Index, Snapshot};

use super::messages::Messages;
use crate::{fresh, locate, paths, report};

/// Checking the stamps of this many files takes about as long as asking a watcher does.
pub(super) const FEW_FILES: usize = 1000;

/// What one index knows about the pattern.
pub(super) struct Answer {
    pub(super) candidates: Candidates,
    /// The paths that it does not hold as they are now; see [`Candidates::unindexed`].
    pub(super) unindexed: Vec<String>,
    /// Whether all other files are known to be unchanged, so that no stamps need checking.
    pub(super) is_trusted: bool,
}

/// How an index bears on a folder.
pub(super) enum Coverage {
    /// With what the paths below the folder start with in the index.
    Indexed(Arc<Answer>, String),
    /// There is no index, or not for this folder.
    Missing,
    /// No index could help with this search.
    Useless,
}

pub(super) struct Indexes<'a> {
    pattern: Option<Pattern>,
    pub(super) messages: &'a Messages<'a>,
    config: Config,
    /// Opened on first need, so that searching a file or standard input needs no index.
    named: Option<(Index, Snapshot)>,
    /// By source root.
    answers: HashMap<PathBuf, Option<Arc<Answer>>>,
}

impl<'a> Indexes<'a> {
    pub(super) fn new(pattern: Option<Pattern>, messages: &'a Messages<'a>) -> Result<Self> {
        let config = locate::named_config(messages.common)?;
        Ok(Indexes { pattern, messages, config, named: None, answers: HashMap::new() })
    }

    /// Whether the named index itself is to be searched: this folder lies outside its source, and
    /// none of the `typed` paths is here.
    pub(super) fn is_only_source(&mut self, typed: &[PathBuf]) -> Result<bool> {
        if typed.iter().any(|path| path.as_os_str() == "-" || path.exists()) {
            return Ok(false);
        }
        let Some((_, snapshot)) = self.named()? else { return Ok(false) };
        Ok(!locate::here()?.canonicalize()?.starts_with(snapshot.source()))
    }

    /// The way from here to what `typed` names from the source root, if there is such a thing.
    pub(super) fn in_source_root(&mut self, typed: &Path) -> Option<PathBuf> {
        let here = Path::new(".").canonicalize().ok()?;
        let source = match self.named().ok()? {
            Some((_, snapshot)) => snapshot.source().to_owned(),
            None => Index::discover(&here).ok()??.1,
        };
        let is_plain = matches!(typed.components().next(), Some(Component::Normal(_)));
        let way = paths::relative(&paths::within(&source, &here)?, typed.to_str()?).into_owned();
        Some(PathBuf::from(way)).filter(|way| is_plain && way.exists())
    }

    pub(super) fn coverage(&mut self, folder: &Path) -> Result<Coverage> {
        let named = self.named()?;
        let (Some(pattern), Ok(folder)) = (&self.pattern, folder.canonicalize()) else {
            return Ok(Coverage::Useless);
        };
        let found = match named {
            Some((index, snapshot)) => Some((index, snapshot.source().to_owned(), Some(snapshot))),
            None => Index::discover(&folder).ok().flatten().map(|it| (it.0, it.1, None)),
        };
        let Some((index, source, named)) = found else { return Ok(Coverage::Missing) };
        let Some(path) = paths::within(&source, &folder) else { return Ok(Coverage::Missing) };

        let (common, is_embedded) = (self.messages.common, self.config.backend.nodes.is_empty());
        let ask = || {
            // A named index is never updated: it may be a server's, or kept as it is on purpose.
            let (unrecorded, candidates) = match named {
                None => {
                    let unrecorded = fresh::unrecorded(&index, true, common);
                    (unrecorded, index.snapshot()?.grep_candidates(pattern)?)
                }
                Some(snapshot)
                    if is_embedded && snapshot.paths_under("").nth(FEW_FILES).is_some() =>
                {
                    // The watcher may compare the source with a later edition.
                    let list = || {
                        fresh::unrecorded(&index, false, common).filter(|_| snapshot.is_current())
                    };
                    thread::scope(|scope| {
                        let listing = thread::Builder::new().spawn_scoped(scope, list)?;
                        let candidates = snapshot.grep_candidates(pattern)?;
                        anyhow::Ok((listing.join().ok().flatten(), candidates))
                    })?
                }
                Some(snapshot) => (None, snapshot.grep_candidates(pattern)?),
            };
            let Some(candidates) = candidates else { return Ok(None) };
            let (mut unindexed, is_trusted) = (candidates.unindexed()?, unrecorded.is_some());
            unindexed.extend(unrecorded.into_iter().flatten());
            anyhow::Ok(Some(Answer { candidates, unindexed, is_trusted }))
        };
        let answer = self.answers.entry(source).or_insert_with(|| {
            let unusable = |cause: &anyhow::Error| {
                report::warning(&format!("all files are read, since {cause:#}"), common);
            };
            ask().inspect_err(unusable).ok().flatten().map(Arc::new)
        });
        let prefix = if path.is_empty() { path } else { path + "/" };
        Ok(answer.clone().map_or(Coverage::Missing, |it| Coverage::Indexed(it, prefix)))
    }

    fn named(&mut self) -> Result<Option<(Index, Snapshot)>> {
        let common = self.messages.common;
        if self.named.is_none() && locate::is_index_named(common, &self.config) {
            let index = locate::index_by(common, &self.config)?;
            self.named = Some((index.clone(), index.snapshot()?));
        }
        Ok(self.named.clone())
    }
}

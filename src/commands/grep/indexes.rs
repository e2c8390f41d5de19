//! Finds the index that covers a folder, and asks it once for the candidates.

use std::collections::HashMap;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use fathom::grep::{Candidates, Pattern};
use fathom::{Config, Index, Snapshot};

use super::messages::Messages;
use crate::fresh::{self, Reads};
use crate::{locate, paths, report};

/// What one index knows about the pattern.
pub(super) struct Answer {
    pub(super) candidates: Candidates,
    /// The paths that it does not hold; see [`Candidates::unindexed`].
    pub(super) unindexed: Vec<String>,
    pub(super) freshness: Freshness,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Freshness {
    /// It has just been brought up to date.
    Current,
    /// A flag, variable or key names it, so it is read as it stands.
    Named,
    /// Its update failed.
    Stale,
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
    named: Option<Snapshot>,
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
        let Some(snapshot) = self.named()? else { return Ok(false) };
        Ok(!locate::here()?.canonicalize()?.starts_with(snapshot.source()))
    }

    /// The way from here to what `typed` names from the source root, if there is such a thing.
    pub(super) fn in_source_root(&mut self, typed: &Path) -> Option<PathBuf> {
        let here = Path::new(".").canonicalize().ok()?;
        let source = match self.named().ok()? {
            Some(snapshot) => snapshot.source().to_owned(),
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
        let found = match &named {
            Some(snapshot) => Some((None, snapshot.source().to_owned())),
            None => Index::discover(&folder).ok().flatten().map(|it| (Some(it.0), it.1)),
        };
        let Some((cached, source)) = found else { return Ok(Coverage::Missing) };
        let Some(path) = paths::within(&source, &folder) else { return Ok(Coverage::Missing) };

        let common = self.messages.common;
        let ask = || {
            let (snapshot, freshness) = match cached {
                Some(index) => match fresh::refresh(&index, Reads::Code, common) {
                    Ok(()) => (Some(index.snapshot()?), Freshness::Current),
                    Err(_) => (Some(index.snapshot()?), Freshness::Stale),
                },
                None => (named, Freshness::Named),
            };
            let found = snapshot.map(|it| it.grep_candidates(pattern)).transpose()?;
            let Some(candidates) = found.flatten() else { return Ok(None) };
            anyhow::Ok(Some(Answer { unindexed: candidates.unindexed()?, candidates, freshness }))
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

    fn named(&mut self) -> Result<Option<Snapshot>> {
        let common = self.messages.common;
        if self.named.is_none() && locate::is_index_named(common, &self.config) {
            self.named = Some(locate::index_by(common, &self.config)?.snapshot()?);
        }
        Ok(self.named.clone())
    }
}

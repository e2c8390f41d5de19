//! `fathom lsp`.

use std::io::Read;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Result, bail, ensure};
use fathom::navigation::{Relationship, UseFilter};
use fathom::{Config, Index, checkout_top};
use fathom_lsp::{Server, Setup, Source, Unanswerable};
use fathom_request::json::{
    File, Hover, PathRequest, Relative, SearchRequest, Symbol, Target, TargetRequest, Use,
};
use fathom_request::navigation::Answer;
use parking_lot::Mutex;

use super::Outcome;
use super::layout::layout;
use crate::args::{Common, LspArgs};
use crate::backend::{Backend, Remote, RemoteError};
use crate::fresh::Tree;
use crate::{locate, setup};

/// The local answer waits for the server's.
const SERVER_TIMEOUT: Duration = Duration::from_secs(30);
/// A server that has given no answer is not asked for so long.
const RETRY_INTERVAL: Duration = Duration::from_secs(60);

pub(super) fn run(args: &LspArgs, common: &Common) -> Result<Outcome> {
    let config = locate::named_config(common)?;
    let connect = |address: &str| {
        let remote = Remote::with_timeout(address, SERVER_TIMEOUT)?;
        Server::new(&remote.place(), Box::new(RemoteSource { remote, outage: Mutex::default() }))
    };
    let server = common.server.as_deref().map(connect).transpose()?;
    let common = Common { server: None, ..common.clone() };
    let (source, arch) = (args.source.clone(), args.arch.clone());
    if let Some(source) = &source {
        // Whoever sets up an editor should hear at once that there is nothing to serve.
        Tree::open(Some(source), &common, &config)?;
    }
    let is_named = source.is_some();
    let open = Box::new(move |folder: Option<&Path>| match is_named {
        true => fresh_tree(folder, &common, &config).map(Some),
        false => tree_around(folder, &common, &config),
    });
    let was_shut_down = fathom_lsp::serve(Setup { source, open, server, arch })?;
    // The protocol asks for the status 1 after an exit without a shutdown.
    Ok(if was_shut_down { Outcome::Found } else { Outcome::NothingFound })
}

/// The tree for a folder that the editor chose, or else for the current one if it is in a checkout.
fn tree_around(
    folder: Option<&Path>,
    common: &Common,
    config: &Config,
) -> Result<Option<fathom_lsp::Tree>> {
    let here = folder.map_or_else(locate::here, |folder| Ok(folder.to_owned()))?;
    let here = here.canonicalize().map_err(|cause| fathom::Error::io(&here, cause))?;
    if locate::is_index_named(common, config) {
        let index =
            locate::index_to_update(common, config, config.source.as_deref().or(Some(&here)))?;
        if let Some(source) =
            index.source().ok().filter(|it| folder.is_none() || here.starts_with(it))
        {
            // A cluster's index is shared, and its own indexer keeps it fresh.
            return Ok(Some(match config.backend.nodes.is_empty() {
                true => fresh_tree(Some(&source), common, config)?,
                false => fathom_lsp::Tree {
                    index,
                    layout: layout(source, &config.engine)?,
                    refresh: Box::new(|_| Ok(())),
                },
            }));
        }
    }
    let own = Index::cached_for(&here)?.source().ok();
    let top = || checkout_top(&here).filter(|top| !locate::holds_home(top)).map(Path::to_owned);
    let known = own.or_else(|| setup::indexed_tree_around(&here, common, config));
    let Some(source) = known.clone().or_else(top).or_else(|| folder.map(|_| here.clone())) else {
        return Ok(None);
    };
    ensure!(
        known.is_some() || !locate::holds_home(&source),
        "{} holds private files, so it is not indexed unless you name it: fathom lsp SOURCE",
        source.display()
    );
    fresh_tree(Some(&source), common, config).map(Some)
}

fn fresh_tree(source: Option<&Path>, common: &Common, config: &Config) -> Result<fathom_lsp::Tree> {
    let tree = Tree::open(source, common, config)?;
    let (index, layout) =
        (tree.index.clone(), layout(tree.source.clone(), &tree.target()?.config)?);
    let refresh = Box::new(move |progress: &_| tree.refresh(false, progress));
    Ok(fathom_lsp::Tree { index, layout, refresh })
}

struct RemoteSource {
    remote: Remote,
    /// When and why the server last gave no answer.
    outage: Mutex<Option<(Instant, String)>>,
}

impl RemoteSource {
    /// Tells a question that has no answer from a server that fails.
    fn ask<T>(&self, question: impl FnOnce(&Remote) -> Result<T>) -> Result<T> {
        let outage = self.outage.lock().clone();
        if let Some((_, cause)) = outage.filter(|(since, _)| since.elapsed() < RETRY_INTERVAL) {
            bail!(cause);
        }
        question(&self.remote).map_err(|error| {
            if error.is::<ureq::Error>() {
                *self.outage.lock() = Some((Instant::now(), format!("{error:#}")));
            }
            match error.downcast_ref::<RemoteError>() {
                Some(refusal) if refusal.is_not_found || refusal.is_bad_request => {
                    Unanswerable(refusal.to_string()).into()
                }
                _ => error,
            }
        })
    }
}

fn in_working_tree(path: &str) -> PathRequest {
    PathRequest { path: path.to_owned(), rev: None }
}

impl Source for RemoteSource {
    fn goto(&self, asked: &TargetRequest) -> Result<Answer<Target>> {
        self.ask(|remote| remote.goto(asked))
    }

    fn hover(&self, asked: &TargetRequest) -> Result<Hover> {
        self.ask(|remote| remote.hover(asked))
    }

    fn uses(&self, asked: &TargetRequest, filter: &UseFilter) -> Result<Answer<Use>> {
        self.ask(|remote| remote.uses(asked, filter))
    }

    fn related(
        &self,
        asked: &TargetRequest,
        relationship: Relationship,
        depth: u32,
    ) -> Result<Answer<Relative>> {
        self.ask(|remote| remote.related(asked, relationship, depth))
    }

    fn symbols(&self, path: &str) -> Result<Vec<Symbol>> {
        self.ask(|remote| remote.symbols(&in_working_tree(path)))
    }

    fn search(&self, request: &SearchRequest) -> Result<Vec<File>> {
        let mut all = Vec::new();
        let mut receive = |_, files: Vec<File>| {
            all.extend(files);
            Ok(())
        };
        self.ask(|remote| remote.search(request, &mut receive))?;
        Ok(all)
    }

    fn content(&self, path: &str) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.ask(|remote| remote.content(&in_working_tree(path)))?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}

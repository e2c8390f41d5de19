//! The editor's folders, and the trees that hold them.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock, Weak};

use anyhow::Result;
use fathom_engine::Snapshot;
use parking_lot::Mutex;

use crate::Tree;
use crate::context::Context;
use crate::document::Documents;

/// The most bytes that the engine analyses on the spot.
const LONGEST_BUFFER: usize = 64 << 20;

#[derive(Clone)]
pub(crate) struct Folder {
    /// As the editor spells it, which may be through a link.
    pub(crate) named: PathBuf,
    pub(crate) resolved: PathBuf,
    /// Folders of one tree share it.
    pub(crate) checkout: Arc<Checkout>,
}

/// A tree that is served.
pub(crate) struct Checkout {
    pub(crate) tree: Tree,
    /// Held during an update. It says whether one has been tried.
    updating: Mutex<bool>,
    newest: Mutex<Option<Newest>>,
    /// What its paths start with on the server, once that is known.
    pub(crate) server_prefix: OnceLock<String>,
}

struct Newest {
    stored: Snapshot,
    /// The last view with buffers, and the documents that it shows.
    edited: Option<(Weak<Documents>, Snapshot)>,
}

impl Checkout {
    pub(crate) fn new(tree: Tree) -> Checkout {
        let (updating, newest, server_prefix) = Default::default();
        Checkout { tree, updating, newest, server_prefix }
    }

    pub(crate) fn path_of(&self, location: &Path) -> Option<String> {
        self.tree.layout.path_of(location)
    }

    pub(crate) fn location_of(&self, path: &str) -> PathBuf {
        self.tree.layout.location_of(path)
    }

    /// Brings the index up to date. Where that fails, an older index still answers, with a warning.
    pub(crate) fn update(&self, context: &Context) -> Result<()> {
        let Tree { index, layout, refresh } = &self.tree;
        let mut was_tried = self.updating.lock();
        context.cancellation.check()?;
        let is_first = !std::mem::replace(&mut *was_tried, true);
        let name = layout.source.file_name().unwrap_or_default().to_string_lossy();
        let outcome = match context.capabilities.has_progress {
            true => context.reporter.during(&context.client, &name, is_first, refresh),
            false => refresh(&Default::default()),
        };
        if !self.newest.lock().as_ref().is_some_and(|newest| newest.stored.is_current()) {
            let stored = match index.snapshot() {
                Ok(stored) => stored,
                Err(error) => return outcome.and(Err(error.into())),
            };
            *self.newest.lock() = Some(Newest { stored, edited: None });
        }
        if let Err(cause) = outcome {
            context.client.warn(&format!("answers may be stale: {cause:#}"));
        }
        Ok(())
    }

    /// The index with the open documents laid over it. Unless it `must_be_fresh`, any index will do.
    pub(crate) fn snapshot(&self, context: &Context, must_be_fresh: bool) -> Result<Snapshot> {
        let documents = Arc::downgrade(&context.documents);
        if must_be_fresh || self.newest.lock().is_none() {
            self.update(context)?;
        }
        let mut newest = self.newest.lock();
        let newest = newest.as_mut().ok_or_else(|| anyhow::anyhow!("there is no index yet"))?;
        if let Some((_, view)) = newest.edited.as_ref().filter(|it| it.0.ptr_eq(&documents)) {
            return Ok(view.clone());
        }
        let buffers = context.documents.iter().filter_map(|(location, (_, document))| {
            let path = self.path_of(location)?;
            if document.buffer.text().len() > LONGEST_BUFFER {
                context.client.warn(&format!("{path} is so long that only its saved text counts"));
                return None;
            }
            Some((path, &document.buffer))
        });
        let view = newest.stored.with_buffers(buffers)?;
        Ok(newest.edited.insert((documents, view)).1.clone())
    }
}

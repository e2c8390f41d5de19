//! The Language Server Protocol, on standard input and output.
//!
//! One thread reads the messages and applies the edits in order. Each request runs on a thread of
//! its own, with the documents as they were when it came, so a slow one holds up no other.

#![warn(missing_docs)]

mod client;
mod context;
mod document;
mod framing;
mod layout;
mod places;
mod progress;
mod protocol;
mod remote;
mod requests;
mod session;
mod source;
mod workspace;

use std::path::{Path, PathBuf};

use anyhow::Result;
use fathom_engine::{Index, Progress};

pub use layout::Layout;
pub use remote::Server;
pub use session::serve;
pub use source::{Source, Unanswerable};

/// What the program gives the language server.
pub struct Setup {
    /// The folder to serve, in place of the editor's workspace folders.
    pub source: Option<PathBuf>,
    /// Finds or prepares the index that holds a folder.
    pub open: OpenTree,
    /// What answers for the code that is not checked out.
    pub server: Option<Server>,
    /// The architecture whose definitions come first, unless the editor names one.
    pub arch: Option<String>,
}

/// It gets no folder if the editor names none, and may then have no tree to give.
pub type OpenTree = Box<dyn Fn(Option<&Path>) -> Result<Option<Tree>>>;

/// Brings an index up to date with its source, or makes it.
pub type Refresh = Box<dyn Fn(&Progress) -> Result<()> + Send + Sync>;

/// A source tree with its index.
pub struct Tree {
    /// It need not exist yet.
    pub index: Index,
    /// Where its files lie.
    pub layout: Layout,
    /// Called before an answer.
    pub refresh: Refresh,
}

//! Version control: commits, logs, blame and old revisions, knowing nothing of the index.
//!
//! A [`Repository`] is a history cache in front of [`git`], or of a [`Backend`] for another system.
//! Paths are relative to the repository and use `/`; the empty path is its root.

mod address;
mod backend;
mod blame;
mod cache;
pub mod diff;
mod error;
pub mod git;
mod log;
mod model;
pub mod process;
pub mod programs;
mod repository;
mod strays;
pub mod trace;
mod version;

pub use address::{Address, Server};
pub use backend::{Annotation, Backend, Feed, Scan};
pub use blame::with_plain_ends;
pub use cache::{Cursor, History, Renames, cache_files, copy_cache, verify_cache};
pub use error::{Error, Gap, Result};
pub use fathom_error::CancellationToken;
pub use log::{Step, Steps};
pub use model::{
    Blame, Change, ChangeKind, Commit, Facts, Log, LogEntry, Options, Origin, Run, Stamp, System,
    Tag, Time, Version,
};
pub use repository::{Evidence, Holders, NamedCommit, Repository};
pub use strays::without_strays;
pub use version::VersionKey;

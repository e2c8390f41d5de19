//! Update an index, search it and navigate.
//!
//! An [`Index`] names a place where one is kept. Reading goes through a [`Snapshot`], which no
//! later update disturbs, and which can be narrowed to the projects that a caller may see.
//!
//! ```
//! use fathom_engine::{Config, Index, LineOptions, Progress, Query, SearchOptions};
//!
//! # let (source, data) = (tempfile::tempdir()?, tempfile::tempdir()?);
//! # let (source, data) = (source.path(), data.path());
//! std::fs::write(source.join("io.c"), "int load(void) { return 0; }\n")?;
//! let index = Index::at(data);
//! index.update(source, &Config::default(), &Progress::default())?;
//!
//! let snapshot = index.snapshot()?;
//! let matches = snapshot.search(&Query::parse("defs:load")?, &SearchOptions::default())?;
//! let page = matches.page(0..25, &LineOptions::default())?;
//! assert_eq!((page[0].file.path.as_str(), page[0].lines[0].number), ("io.c", 1));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#![warn(missing_docs)]
#![cfg_attr(not(feature = "cluster"), allow(dead_code, reason = "only a cluster has file sets"))]

mod browse;
mod causes;
mod compile;
mod config;
mod content;
mod copy;
mod error;
mod file;
mod git_tree;
pub mod grep;
pub mod history;
mod history_data;
mod index;
mod matching;
pub mod navigation;
mod outline;
pub mod places;
mod query;
mod questions;
mod revisions;
mod scip_store;
mod search;
mod snapshot;
mod status;
mod suggest;
#[cfg(test)]
mod tests;
mod update;
mod update_scope;
mod walk;

pub use browse::{
    Download, FoundPath, Highlighted, Mark, MarkKind, Part, PartOptions, Parts, colours, languages,
};
pub use causes::{CauseKind, EmptyCause, FormFilters};
pub use config::{
    BackendConfig, Config, ConfigError, ConfigFile, DefiningMacro, EncodingOverrides, Folder,
    ForgeKind, GitUrl, HistoryConfig, IndexConfig, LanguageOverrides, ProjectConfig, Secret,
    SyncConfig, UntrustedKey,
};
pub use fathom_error::{CancellationToken, Error, ErrorKind, Field, QueryError, Result};
pub use fathom_query::Style;
pub use fathom_store::{Category, Order, Progress};
pub use fathom_vcs::VersionKey;
pub use file::{File, FolderEntry, Tally};
pub use index::Index;
pub use matching::{LineOptions, SearchOptions};
pub use outline::Symbol;
pub use query::Query;
pub use revisions::{Revision, RevisionRange};
pub use search::{AllLines, Facets, FileMatch, Line, Matches, Relation};
pub use snapshot::{Buffer, Snapshot};
pub use status::{Incomplete, Omission, Status};
pub use suggest::Completion;
pub use update::{Comparison, Summary};
pub use update_scope::UpdateScope;
pub use walk::{FolderRole, WalkReport, WatchedFolder, checkout_top};

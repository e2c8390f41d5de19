//! Git, read straight from its files.
//!
//! Nothing is fetched, and no program that a repository's settings name is run.

mod ancestry;
mod attributes;
mod changed_lines;
mod commit;
mod compare;
mod config;
mod drivers;
mod encoding;
mod filters;
mod import;
mod layout;
mod objects;
mod packs;
mod patch;
mod references;
mod reftable;
mod renames;
mod settings;
mod similarity;
mod sources;
mod store;
mod tree;
mod versions;

pub use changed_lines::{ChangedLines, DiffRequest, FileDiff, LARGEST_COMPARED, Skipped};
pub use config::{config_files, effective_config, excludes_file};
pub use gix_hash::ObjectId as Id;
pub use layout::{Layout, is_bare, read_regular};
pub use objects::{Objects, Reader};
pub use references::{Head, Reference, ReferenceKind, UnreadableReference};
pub use tree::{Entry, EntryKind, spell};

pub(crate) use ancestry::{Ancestry, Touches};
pub(crate) use drivers::Filter;
pub(crate) use filters::{Staged, lfs_id, without_ids};
pub(crate) use patch::Patch;
pub(crate) use references::SHORTEST_ID;
pub(crate) use settings::{Mailmap, Settings};
pub(crate) use tree::Node;

use crate::Error;

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::Damaged(cause.to_string())
}

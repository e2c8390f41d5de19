//! The embedded index: immutable segments, a catalog of paths, and one manifest that names them.
//!
//! A lookup may give extra candidates and never loses a match. Every byte is checked against
//! its checksum before it is used, so damage is an [`Error`] and never a wrong answer.

mod bits;
mod embedded;
mod file_sets;
mod hits;
mod manifest;
mod postings;
mod segment;
mod segments;
mod snapshot;
mod table;
mod transaction;

pub use embedded::Embedded;
pub use fathom_disk::{Error, Result, remove};
pub use fathom_store::catalog::{BlobId, Catalog, Row};
pub use file_sets::FolderSets;
use hits::Hits;
pub use manifest::FORMAT_VERSION;
pub use segment::Blob;
pub use snapshot::{Found, Snapshot};
pub use table::{Table, TableWriter};
pub use transaction::{BlobWriter, Change, Transaction, Tuning};

//! Documents kept in an OpenSearch cluster. This crate knows nothing of source code.
//!
//! OpenSearch reports many failures inside a reply whose status is 200: for one item of a bulk
//! request, or for one shard of a search. Every call here either gives the whole answer or fails,
//! after it has tried other nodes and waited out what is likely to pass.
//!
//! Every call blocks, and may be made from any thread, one of an asynchronous runtime included.

mod address;
mod bulk;
mod cluster;
mod collection;
mod documents;
mod erasure;
mod error;
mod node;
mod reply;
mod retry;

pub use address::without_secrets;
pub use bulk::Bulk;
pub use cluster::{Cluster, Connection, Credentials};
pub use collection::Collection;
pub use documents::Version;
pub use erasure::LastChanges;
pub use error::{Error, Result};

//! Files that survive a kill and reveal damage: checksummed containers, the manifest that names
//! them, locks, varints, and replacing a file in one step.
//!
//! It knows nothing of what the files hold.

mod container;
mod draft;
mod error;
mod faults;
mod folder;
mod lock;
pub mod manifest;
mod mounts;
mod stamp;
pub mod varint;

pub use container::{
    Container, ContainerWriter, FileMeta, Record, Section, map_immutable, partition_point, sync,
};
pub use draft::{Access, Draft, replace};
pub use error::{AtPath, Error, Result};
pub use folder::create_private;
pub use lock::{WriteLock, remove, wait_for_lock};
pub use memmap2::Mmap;
pub use mounts::mounts;
pub use stamp::Stamp;

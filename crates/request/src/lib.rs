//! What every protocol needs to answer a request: budgets, threads, failures and JSON shapes.
//!
//! An [`Executor`] does the engine's work within a [`Budget`]. The request's [`Task`] takes turns
//! and memory from the [`Share`] of its client.

#![warn(missing_docs)]

mod arguments;
mod budget;
mod executor;
mod failure;
pub mod history;
pub mod json;
pub mod navigation;
mod priority;
mod shares;
mod task;
mod workers;

pub use arguments::{find, index_path, relationship, searchable};
pub use budget::{Budget, ITEM_BYTES, Limits};
pub use executor::Executor;
pub use failure::Failure;
pub use priority::{PrioritySemaphore, Slot};
pub use shares::{ClientId, Permit, Resource, Share, Shares};
pub use task::Task;

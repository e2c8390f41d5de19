//! History through the public interface, with the real programs making the repositories.

#![allow(clippy::unwrap_used, reason = "a test fails by panicking")]

mod blame;
mod cases;
mod changes;
mod changes_gaps;
mod cluster;
mod diffs;
mod filters;
mod fixture;
mod links;
mod mercurial;
mod missing;
mod model;
mod reach;
mod recency;
mod rented;
mod scope;
mod search;
mod stopping;
mod updates;

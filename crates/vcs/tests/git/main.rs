//! The Git back end and the history cache, held against the git program.

#![cfg(test)]

mod blame;
mod cache;
mod checkout;
mod layouts;
mod log;
mod oracle;
mod packs;
mod random;
mod reftable;
mod resuming;
mod revisions;

//! Update an index, search it and navigate.

mod config;
#[allow(dead_code, unused_imports)]
mod walk;

pub use config::{Config, ConfigError, Folder, IndexConfig};

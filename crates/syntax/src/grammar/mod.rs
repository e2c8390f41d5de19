//! The languages that tree-sitter parses and a query file describes, and what they share with the
//! hand-written parsers of [`crate::tree`].

mod outline;
pub(crate) mod scan;
mod sitter;

pub(crate) use outline::OutlineBuilder;
pub(crate) use sitter::{Grammar, ruby};

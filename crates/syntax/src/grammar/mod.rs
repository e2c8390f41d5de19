//! The mainstream languages.
//!
//! Most are parsed by tree-sitter and described by a query file. Python and Java have readers of
//! our own, since tree-sitter parses them more slowly than an index has to be built.

mod java;
mod lexeme;
mod outline;
mod python;
mod scan;
mod sitter;

pub(crate) use java::Java;
pub(crate) use python::Python;
pub(crate) use sitter::{Grammar, ruby};

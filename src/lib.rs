//! Fathom as a library. The `fathom` program is built on this same interface.

pub use fathom_engine::*;

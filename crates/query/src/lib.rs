//! Query text to a typed tree, with errors that point at a column.
//!
//! This crate knows nothing of files, languages or word splitting: whether `MI.getOperand` is one
//! word or three, and whether `cxx` is a language, is for the engine to say.
//!
//! ```
//! let query = fathom_query::parse("sym:getReg -path:(test OR unittests)")?;
//! assert_eq!(query.to_string(), "defs:getReg AND NOT (path:test OR path:unittests)");
//! # Ok::<(), fathom_query::Error>(())
//! ```

mod display;
mod error;
mod field;
mod parser;
mod pattern;
mod quoting;
mod regex;
mod style;
mod suffix;
mod term;
mod tree;

pub use error::Error;
pub use field::{Field, Side, Syntax};
pub use pattern::{Pattern, PatternPart};
pub use style::Style;
pub use tree::{Piece, Query, Term, Value};

/// The most bytes in a query.
pub const MAX_LENGTH: usize = 16 * 1024;
/// The most groups and negations that may stand inside one another.
pub const MAX_DEPTH: usize = 64;
/// The most terms in a query.
pub const MAX_TERMS: usize = 1024;
/// The most holes in one value of `pattern:`.
pub const MAX_HOLES: usize = 32;

/// Parses a whole query.
pub fn parse(text: &str) -> Result<Query, Error> {
    let query = parse_in(Field::Full, text)?;
    query.require_positive()?;
    Ok(query)
}

/// Parses one of OpenGrok's search boxes, whose bare terms belong to `field`.
///
/// Only the [`Field::Full`] box may switch to another field. A box may be purely negative, so call
/// [`Query::require_positive`] once the boxes are joined.
pub fn parse_in(field: Field, text: &str) -> Result<Query, Error> {
    parser::parse(field, text)
}

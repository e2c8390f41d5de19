//! A query as callers hold it.

use std::fmt;
use std::ops::Range;

/// A parsed query. It prints in a canonical form.
#[derive(Clone, Debug)]
pub struct Query {
    text: String,
    pub(crate) tree: fathom_query::Query,
}

impl Query {
    /// Parses the query language.
    pub fn parse(text: &str) -> Result<Query, QueryError> {
        let tree = fathom_query::parse(text).map_err(|fault| QueryError::new(text, fault))?;
        Ok(Query { text: text.to_owned(), tree })
    }

    /// The text that was parsed.
    pub fn text(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.tree.fmt(f)
    }
}

/// Why a query cannot be run, and where the fault is.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{message} (column {})", .span.start + 1)]
#[non_exhaustive]
pub struct QueryError {
    /// The text of the query.
    pub query: String,
    /// The bytes of `query` that are at fault.
    pub span: Range<usize>,
    /// What is wrong.
    pub message: String,
    /// How to mend it.
    pub hint: Option<String>,
}

impl QueryError {
    pub(crate) fn new(query: &str, fault: fathom_query::Error) -> QueryError {
        QueryError {
            query: query.to_owned(),
            span: fault.span,
            message: fault.message,
            hint: fault.hint,
        }
    }
}

//! A query as callers hold it.

use std::fmt;
use std::ops::Range;

use fathom_query::Query as Tree;

/// One of OpenGrok's search boxes.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Field {
    /// Any word.
    Full,
    /// Definitions.
    Defs,
    /// Identifiers in code.
    Refs,
    /// The path.
    Path,
    /// The words of a file's commits.
    Hist,
    /// The language.
    Type,
}

impl Field {
    /// The name that selects it in a query, without the colon.
    pub fn name(self) -> &'static str {
        self.in_queries().name()
    }

    pub(crate) fn in_queries(self) -> fathom_query::Field {
        match self {
            Field::Full => fathom_query::Field::Full,
            Field::Defs => fathom_query::Field::Defs,
            Field::Refs => fathom_query::Field::Refs,
            Field::Path => fathom_query::Field::Path,
            Field::Hist => fathom_query::Field::Hist,
            Field::Type => fathom_query::Field::Type,
        }
    }
}

/// A parsed query. It prints in a canonical form.
#[derive(Clone, Debug)]
pub struct Query {
    text: String,
    pub(crate) tree: Tree,
}

impl Query {
    /// Parses the query language.
    pub fn parse(text: &str) -> Result<Query, QueryError> {
        let tree = fathom_query::parse(text).map_err(|fault| QueryError::new(text, fault))?;
        Ok(Query { text: text.to_owned(), tree })
    }

    /// Joins search boxes, each of which is parsed alone and all of which must hold. Only the
    /// [`Field::Full`] box can name other fields. Blank boxes are passed over.
    pub fn from_fields(boxes: &[(Field, &str)]) -> Result<Query, QueryError> {
        let mut members = Vec::new();
        let boxes: Vec<_> = boxes.iter().filter(|(_, text)| !text.trim().is_empty()).collect();
        if let [(Field::Full, text)] = boxes[..] {
            return Query::parse(text);
        }
        for &(field, text) in boxes {
            let in_box = |fault| QueryError { field: Some(field), ..QueryError::new(text, fault) };
            match fathom_query::parse_in(field.in_queries(), text).map_err(in_box)? {
                // Spliced, so that an `in:` or `kind:` of one box applies to the others.
                Tree::And(more) => members.extend(more),
                other => members.push(other),
            }
        }
        let text = match &members[..] {
            [] => String::new(),
            [only] => only.to_string(),
            _ => Tree::And(members).to_string(),
        };
        Query::parse(&text)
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
    /// The search box that `query` is the text of, if the fault lies in one of several.
    pub field: Option<Field>,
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
            field: None,
            span: fault.span,
            message: fault.message,
            hint: fault.hint,
        }
    }
}

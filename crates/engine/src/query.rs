//! A query as callers hold it.

use std::fmt;

use fathom_error::{Field, QueryError};
use fathom_query::Query as Tree;
use fathom_store::Role;
use fathom_syntax::KindSet;

/// A parsed query. It prints in a canonical form.
#[derive(Clone, Debug)]
pub struct Query {
    text: String,
    pub(crate) tree: Tree,
}

impl Query {
    /// Parses the query language.
    pub fn parse(text: &str) -> Result<Query, QueryError> {
        let tree = fathom_query::parse(text).map_err(|fault| error_in(text, fault))?;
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
            let in_box = |fault| {
                let mut error = error_in(text, fault);
                error.field = Some(field);
                error
            };
            match fathom_query::parse_in(in_queries(field), text).map_err(in_box)? {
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

    /// Whether it asks for certain projects, and does not only rule some out.
    pub fn names_projects(&self) -> bool {
        self.tree.positive_terms().iter().any(|term| term.field == fathom_query::Field::Project)
    }

    /// Whether it asks for certain revisions.
    pub fn names_revisions(&self) -> bool {
        self.tree.positive_terms().iter().any(|term| term.field == fathom_query::Field::Rev)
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

pub(crate) fn error_in(query: &str, fault: fathom_query::Error) -> QueryError {
    let mut error = QueryError::new(query, fault.span, fault.message);
    error.hint = fault.hint;
    error
}

/// The part that the words of a field play in a file, if it is a field of words.
pub(crate) fn role_of(field: fathom_query::Field) -> Option<Role> {
    let symbols = |are_declarations: bool| {
        Role::Symbol(KindSet::matching(|kind| kind.is_declaration() == are_declarations))
    };
    match field {
        fathom_query::Field::Full => Some(Role::Word),
        fathom_query::Field::Refs => Some(Role::Identifier),
        fathom_query::Field::Defs => Some(symbols(false)),
        fathom_query::Field::Decls => Some(symbols(true)),
        _ => None,
    }
}

/// What the parser calls a search box.
pub(crate) fn in_queries(field: Field) -> fathom_query::Field {
    match field {
        Field::Defs => fathom_query::Field::Defs,
        Field::Refs => fathom_query::Field::Refs,
        Field::Path => fathom_query::Field::Path,
        Field::Hist => fathom_query::Field::Hist,
        Field::Type => fathom_query::Field::Type,
        _ => fathom_query::Field::Full,
    }
}

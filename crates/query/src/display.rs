//! The canonical text of a query, which parses back to the same tree.

use std::fmt;

use crate::quoting::{escape, is_escapable, is_typographic};
use crate::{Field, Piece, Query, Term, Value};

impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (members, separator) = match self {
            Query::Term(term) => return term.fmt(f),
            Query::Not(inner) => {
                f.write_str("NOT ")?;
                return write_member(f, self, inner);
            }
            Query::And(members) => (members, " AND "),
            Query::Or(members) => (members, " OR "),
        };
        for (index, member) in members.iter().enumerate() {
            if index > 0 {
                f.write_str(separator)?;
            }
            write_member(f, self, member)?;
        }
        Ok(())
    }
}

fn write_member(f: &mut fmt::Formatter<'_>, parent: &Query, member: &Query) -> fmt::Result {
    match (parent, member) {
        (_, Query::Term(_) | Query::Not(_)) | (Query::Or(_), Query::And(_)) => {
            write!(f, "{member}")
        }
        _ => write!(f, "({member})"),
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Whether a mark needs its backslash depends on the whole term, so parse it back to check.
        // Only a typographic quote could pair with one in another term, so those are always
        // escaped.
        let readable = self.spelled(|c| matches!(c, '*' | '?') || is_typographic(c));
        if matches!(self.value, Value::Group(_)) || self.round_trips(&readable) {
            f.write_str(&readable)
        } else if self.field == Field::Rev {
            // Two bare dots would make a boost part of a range.
            f.write_str(&self.spelled(is_escapable))
        } else {
            f.write_str(&self.spelled(|c| is_escapable(c) && !matches!(c, '_' | '.' | '-')))
        }
    }
}

impl Term {
    /// The term's text, where `needs_escape` picks the characters of unquoted text to escape.
    fn spelled(&self, needs_escape: fn(char) -> bool) -> String {
        let value = match &self.value {
            Value::Plain(text) => escape(text, needs_escape),
            Value::Wildcard(pieces) => pieces
                .iter()
                .map(|piece| match piece {
                    Piece::Literal(text) => escape(text, needs_escape),
                    Piece::AnyOne => "?".to_owned(),
                    Piece::AnyRun => "*".to_owned(),
                })
                .collect(),
            Value::Quoted { text, slop: 0 } => in_quotes(text),
            Value::Quoted { text, slop } => format!("{}~{slop}", in_quotes(text)),
            Value::Group(inner) => format!("({inner})"),
            Value::Pattern(pattern) => in_quotes(&pattern.source),
            Value::Regex(source) => format!("/{}/", escape(source, |c| c == '/')),
            Value::Fuzzy { word, edits } => format!("{}~{edits}", escape(word, needs_escape)),
            Value::Range { low, high, low_inclusive, high_inclusive } => format!(
                "{}{} TO {}{}",
                if *low_inclusive { '[' } else { '{' },
                bound(low.as_deref()),
                bound(high.as_deref()),
                if *high_inclusive { ']' } else { '}' },
            ),
        };
        let boost = if self.boost == 1.0 { String::new() } else { format!("^{}", self.boost) };
        format!("{}:{value}{boost}", self.field.name())
    }

    fn round_trips(&self, text: &str) -> bool {
        // The parentheses catch a term that would swallow the end of a group around it.
        match crate::parse_in(Field::Full, &format!("({text})")) {
            Ok(Query::Term(read)) => Term { span: self.span.clone(), ..read } == *self,
            _ => false,
        }
    }
}

fn in_quotes(text: &str) -> String {
    format!("\"{}\"", escape(text, |c| matches!(c, '"' | '\\')))
}

fn bound(word: Option<&str>) -> String {
    match word {
        None => "*".to_owned(),
        Some(word) if word.is_empty() || word.contains(|c| c != '_' && is_escapable(c)) => {
            in_quotes(word)
        }
        Some(word) => word.to_owned(),
    }
}

//! Operators, groups and field names: everything between the terms.

use std::ops::Range;

use crate::quoting::is_quote;
use crate::suffix::Suffixes;
use crate::term::{self, at_term_end};
use crate::{Error, Field, MAX_DEPTH, MAX_LENGTH, MAX_TERMS, Query, Term, Value};

pub(crate) fn parse(field: Field, text: &str) -> Result<Query, Error> {
    if text.len() > MAX_LENGTH {
        let message = format!("the query is longer than the limit of {MAX_LENGTH} bytes");
        return Err(Error::new(message, text.floor_char_boundary(MAX_LENGTH)..text.len())
            .with_hint("search for a shorter piece, or split the query"));
    }
    if text.trim().is_empty() {
        return Err(Error::new("the query is empty", 0..text.len())
            .with_hint("write a word to look for, or a field such as defs:main"));
    }
    let mut parser =
        Parser { text, at: 0, depth: 0, terms: 0, may_switch_field: field == Field::Full };
    let query = parser.alternatives(field)?;
    match parser.peek(field) {
        (TokenKind::End, _) => Ok(query),
        (_, span) => Err(unopened_group(span)),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum TokenKind {
    And,
    Or,
    Not,
    /// `+`, which changes nothing, since a space already means AND.
    Require,
    Open,
    Close,
    /// The start of a term; how far it reaches depends on its field.
    Term,
    End,
}

const KEYWORDS: [(&str, TokenKind); 5] = [
    ("AND", TokenKind::And),
    ("&&", TokenKind::And),
    ("OR", TokenKind::Or),
    ("||", TokenKind::Or),
    ("NOT", TokenKind::Not),
];

struct Parser<'a> {
    text: &'a str,
    at: usize,
    depth: usize,
    terms: usize,
    may_switch_field: bool,
}

impl Parser<'_> {
    fn alternatives(&mut self, field: Field) -> Result<Query, Error> {
        let mut members = vec![self.conjunction(field)?];
        while let (TokenKind::Or, span) = self.peek(field) {
            self.consume_operator(field, span)?;
            members.push(self.conjunction(field)?);
        }
        Ok(join(members, Query::Or))
    }

    fn conjunction(&mut self, field: Field) -> Result<Query, Error> {
        let mut members = vec![self.operand(field)?];
        loop {
            match self.peek(field) {
                (TokenKind::Or | TokenKind::Close | TokenKind::End, _) => {
                    return Ok(join(members, Query::And));
                }
                (TokenKind::And, span) => self.consume_operator(field, span)?,
                _ => {}
            }
            members.push(self.operand(field)?);
        }
    }

    fn operand(&mut self, field: Field) -> Result<Query, Error> {
        let (token, span) = self.peek(field);
        match token {
            TokenKind::Not | TokenKind::Require => {
                self.consume_operator(field, span.clone())?;
                let inner = self.nested(span, |parser| parser.operand(field))?;
                Ok(if token == TokenKind::Not { Query::Not(Box::new(inner)) } else { inner })
            }
            TokenKind::Open => self.group(field, span),
            TokenKind::Term => self.term(field, span.start),
            TokenKind::Close => Err(unopened_group(span)),
            TokenKind::And | TokenKind::Or | TokenKind::End => Err(self.dangling(span, "before")),
        }
    }

    fn group(&mut self, field: Field, open: Range<usize>) -> Result<Query, Error> {
        self.at = open.end;
        match self.peek(field) {
            (TokenKind::End, _) => return Err(unclosed_group(open)),
            (TokenKind::Close, close) => {
                return Err(Error::new("this group is empty", open.start..close.end)
                    .with_hint(r#"put a term in it, or write "()" to find parentheses"#));
            }
            _ => {}
        }
        let mut query = self.nested(open.clone(), |parser| parser.alternatives(field))?;
        let (TokenKind::Close, close) = self.peek(field) else {
            return Err(unclosed_group(open));
        };
        let suffixes = Suffixes::after(self.text, close.end);
        query.boost_by(suffixes.boost_only()?);
        self.at = suffixes.end;
        Ok(query)
    }

    fn term(&mut self, mut field: Field, start: usize) -> Result<Query, Error> {
        self.at = start;
        if let Some((named, value_start)) = self.field_name(start) {
            let outer = field;
            let inner = self.field_name(value_start);
            let refined = inner.and_then(|(inner, end)| Some((named.refined_by(inner)?, end)));
            let (named, value_start) = refined.unwrap_or((named, value_start));
            field = outer.refined_by(named).unwrap_or(named);
            self.at = value_start;
            if at_term_end(self.text, value_start) {
                let name = &self.text[start..value_start];
                return Err(Error::new(format!("{name} has no value"), start..value_start)
                    .with_hint(format!(
                        r#"write the value right after the colon, or "{name}" to find this text"#
                    )));
            }
            if named == Field::Line {
                return self.line(outer, start..value_start);
            }
            if let (TokenKind::Open, open) = self.peek(field) {
                return self.group(field, open);
            }
        }
        let term::ParsedValue { value, boost, end } =
            term::read(field.written_as(), self.text, self.at)?;
        self.at = end;
        self.terms += 1;
        if self.terms > MAX_TERMS {
            let message = format!("the query has more than the limit of {MAX_TERMS} terms");
            return Err(Error::new(message, start..end)
                .with_hint("use a wildcard or a regex, or split the query"));
        }
        Ok(Query::Term(Term { field, value, boost, span: start..end }))
    }

    /// What follows the `name` of `line:`, with the `field` that the terms around it have.
    fn line(&mut self, field: Field, name: Range<usize>) -> Result<Query, Error> {
        let inner = match self.peek(field) {
            (TokenKind::Open, open) => self.group(field, open)?,
            _ => self.nested(name.clone(), |parser| parser.operand(field))?,
        };
        inner.require_positive()?;
        let (value, span) = (Value::Group(Box::new(inner)), name.start..self.at);
        Ok(Query::Term(Term { field: Field::Line, value, boost: 1.0, span }))
    }

    /// The field named at the offset `at`, and where its value starts.
    fn field_name(&self, at: usize) -> Option<(Field, usize)> {
        let rest = &self.text[at..];
        let (name, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_lowercase())?);
        if !self.may_switch_field || !rest.starts_with(':') || rest.starts_with("::") {
            return None;
        }
        Some((Field::from_name(name)?, at + name.len() + 1))
    }

    fn peek(&self, field: Field) -> (TokenKind, Range<usize>) {
        let rest = self.text[self.at..].trim_start();
        let start = self.text.len() - rest.len();
        let (token, length) = match rest.as_bytes().first() {
            None => (TokenKind::End, 0),
            Some(b'(') if term::owns_parenthesis(field.written_as(), rest) => (TokenKind::Term, 0),
            Some(b'(') => (TokenKind::Open, 1),
            Some(b')') => (TokenKind::Close, 1),
            Some(b'-' | b'!') if is_sign(&rest[1..]) => (TokenKind::Not, 1),
            Some(b'+') if is_sign(&rest[1..]) => (TokenKind::Require, 1),
            Some(_) => keyword(rest).unwrap_or((TokenKind::Term, 0)),
        };
        (token, start..start + length)
    }

    /// Consumes an operator, and fails if no operand follows.
    fn consume_operator(&mut self, field: Field, span: Range<usize>) -> Result<(), Error> {
        self.at = span.end;
        match self.peek(field).0 {
            TokenKind::And | TokenKind::Or | TokenKind::Close | TokenKind::End => {
                Err(self.dangling(span, "after"))
            }
            TokenKind::Not | TokenKind::Require | TokenKind::Open | TokenKind::Term => Ok(()),
        }
    }

    fn nested(
        &mut self,
        opener: Range<usize>,
        inner: impl FnOnce(&mut Self) -> Result<Query, Error>,
    ) -> Result<Query, Error> {
        if self.depth == MAX_DEPTH {
            let message = format!("the query nests deeper than the limit of {MAX_DEPTH} levels");
            return Err(Error::new(message, opener).with_hint("use fewer groups and negations"));
        }
        self.depth += 1;
        let query = inner(self);
        self.depth -= 1;
        query
    }

    fn dangling(&self, span: Range<usize>, side: &str) -> Error {
        let operator = &self.text[span.clone()];
        Error::new(format!("{operator} needs a term {side} it"), span)
            .with_hint(format!(r#"add a term, or write "{operator}" to find this text"#))
    }
}

/// Whether a `+`, `-` or `!` followed by `rest` is an operator.
///
/// It is not when it stands alone, as in `a - b`, or begins a longer mark of the code being
/// searched for, as in `--flag`, `->next`, `!=` and `++i`.
fn is_sign(rest: &str) -> bool {
    !rest.starts_with(|c: char| c.is_whitespace() || matches!(c, '+' | '-' | '!' | '=' | '>'))
}

fn keyword(rest: &str) -> Option<(TokenKind, usize)> {
    KEYWORDS.into_iter().find_map(|(word, token)| {
        let after = rest.strip_prefix(word)?;
        (at_term_end(after, 0) || after.starts_with(|c| c == '(' || is_quote(c)))
            .then_some((token, word.len()))
    })
}

fn join(members: Vec<Query>, operator: fn(Vec<Query>) -> Query) -> Query {
    match <[Query; 1]>::try_from(members) {
        Ok([only]) => only,
        Err(members) => operator(members),
    }
}

fn unclosed_group(span: Range<usize>) -> Error {
    Error::new("this ( is never closed", span)
        .with_hint(r"end the group with ), or write \( to find a parenthesis")
}

fn unopened_group(span: Range<usize>) -> Error {
    Error::new("this ) closes nothing", span)
        .with_hint(r#"remove it, or put code that holds spaces in quotes: "f(a, b)""#)
}

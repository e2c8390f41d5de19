use std::ops::Range;

use crate::{Error, Field, Pattern};

/// A parsed query. A group in parentheses is never merged into its parent.
#[derive(Clone, Debug, PartialEq)]
pub enum Query {
    /// One thing to look for.
    Term(Term),
    /// Two or more queries that must all hold.
    And(Vec<Query>),
    /// Two or more queries of which one must hold.
    Or(Vec<Query>),
    /// A query that must not hold.
    Not(Box<Query>),
}

/// One thing to look for in one field.
#[derive(Clone, Debug, PartialEq)]
pub struct Term {
    /// Where to look.
    pub field: Field,
    /// What to look for.
    pub value: Value,
    /// The weight in ranking: 1 unless the term, or a group around it, ends in `^N`.
    pub boost: f32,
    /// The term's bytes in the query text, with its own field name and suffixes.
    pub span: Range<usize>,
}

/// What a term looks for.
#[derive(Clone, Debug, PartialEq)]
pub enum Value {
    /// Unquoted text with no wildcard, escapes resolved: `word`, `MI.getOperand`, `f(`.
    Plain(String),
    /// Unquoted text with a `*` or `?`.
    Wildcard(Vec<Piece>),
    /// A quoted phrase, or any value of `text:`.
    Quoted {
        /// What stands between the quote marks, escapes resolved.
        text: String,
        /// How many more words or marks may stand between those of the phrase.
        slop: u32,
    },
    /// The source of a well-formed regex. Every value of `re:` and `file:` is one.
    Regex(String),
    /// A word that may be misspelt.
    Fuzzy {
        /// The word as written.
        word: String,
        /// The greatest edit distance, at most 2.
        edits: u8,
    },
    /// The words that sort between two bounds.
    Range {
        /// The lower bound, or `None` for `*`.
        low: Option<String>,
        /// The upper bound, or `None` for `*`.
        high: Option<String>,
        /// Whether the range opens with `[` rather than `{`.
        low_inclusive: bool,
        /// Whether the range closes with `]` rather than `}`.
        high_inclusive: bool,
    },
    /// The value of `line:`. Its terms carry the boost.
    Group(Box<Query>),
    /// The value of `pattern:`.
    Pattern(Pattern),
}

/// A part of a wildcard pattern.
#[derive(Clone, Debug, PartialEq)]
pub enum Piece {
    /// These characters. Never empty, and never next to another literal.
    Literal(String),
    /// `?`: any one character.
    AnyOne,
    /// `*`: any number of characters.
    AnyRun,
}

impl Query {
    /// Fails if the query has only negated terms and modifiers.
    pub fn require_positive(&self) -> Result<(), Error> {
        let mut terms = Vec::new();
        self.collect_terms(true, &mut terms);
        if terms.iter().any(|(term, wanted)| *wanted && !term.field.is_modifier()) {
            return Ok(());
        }
        Err(match terms.iter().find(|(term, _)| !term.field.is_modifier()) {
            Some((negated, _)) => {
                Error::new("the query has only negative terms", negated.span.clone()).with_hint(
                    "add a term to look for; to find a leading - or !, put the term in quotes",
                )
            }
            None => {
                let span = terms.first().map_or(0..0, |(term, _)| term.span.clone());
                Error::new("the query says how to match, but not what to find", span)
                    .with_hint("case: and in: only change other terms; add a term to look for")
            }
        })
    }

    /// All the terms, in order. A `line:` is followed by the terms inside it.
    pub fn terms(&self) -> Vec<&Term> {
        let mut terms = Vec::new();
        self.collect_terms(true, &mut terms);
        terms.into_iter().map(|(term, _)| term).collect()
    }

    /// The terms that stand under an even number of negations, in order.
    pub fn positive_terms(&self) -> Vec<&Term> {
        let mut terms = Vec::new();
        self.collect_terms(true, &mut terms);
        terms.into_iter().filter_map(|(term, wanted)| wanted.then_some(term)).collect()
    }

    /// Lists each term, and whether it stands under an even number of negations.
    fn collect_terms<'a>(&'a self, wanted: bool, terms: &mut Vec<(&'a Term, bool)>) {
        match self {
            Query::Term(term) => {
                terms.push((term, wanted));
                if let Value::Group(inner) = &term.value {
                    let first = terms.len();
                    inner.collect_terms(true, terms);
                    // `-line:(a -b)` does not look for `b`.
                    terms[first..].iter_mut().for_each(|(_, own)| *own &= wanted);
                }
            }
            Query::Not(inner) => inner.collect_terms(!wanted, terms),
            Query::And(members) | Query::Or(members) => {
                members.iter().for_each(|member| member.collect_terms(wanted, terms));
            }
        }
    }

    /// Multiplies the boost of every term, stopping short of infinity.
    pub(crate) fn boost_by(&mut self, factor: f32) {
        match self {
            Query::Term(Term { value: Value::Group(inner), .. }) => inner.boost_by(factor),
            Query::Term(term) => term.boost = (term.boost * factor).min(f32::MAX),
            Query::Not(inner) => inner.boost_by(factor),
            Query::And(members) | Query::Or(members) => {
                members.iter_mut().for_each(|member| member.boost_by(factor));
            }
        }
    }
}

//! Text with wildcards, and the patterns on one term that a query's values stand for.

use std::ops::Bound;

use fathom_query::{Piece, Term, Value};
use fathom_store::TermPattern;
use fathom_text::{Case, compose};

use super::{Outcome, regex};

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(super) enum Glyph {
    Char(char),
    AnyOne,
    AnyRun,
}

impl Glyph {
    pub(super) fn char(self) -> Option<char> {
        match self {
            Glyph::Char(character) => Some(character),
            _ => None,
        }
    }
}

/// What a term's value comes to.
pub(super) enum Shape {
    /// Text that may be several words, and may hold wildcards.
    Glyphs { glyphs: Vec<Glyph>, slop: u32 },
    /// A condition on one whole term.
    Pattern(TermPattern),
}

pub(super) fn shape(term: &Term, case: Case) -> Outcome<Shape> {
    let bound = |text: &'_ Option<String>, is_inclusive: bool| match (text, is_inclusive) {
        (None, _) => Bound::Unbounded,
        (Some(text), true) => Bound::Included(compose(text).into_owned()),
        (Some(text), false) => Bound::Excluded(compose(text).into_owned()),
    };
    Ok(match &term.value {
        Value::Plain(_) | Value::Wildcard(_) | Value::Group(_) | Value::Pattern(_) => {
            Shape::Glyphs { glyphs: glyphs(&term.value), slop: 0 }
        }
        Value::Quoted { slop, .. } => Shape::Glyphs { glyphs: glyphs(&term.value), slop: *slop },
        Value::Regex(source) => Shape::Pattern(regex::whole_term(source, case, term)?),
        Value::Fuzzy { word, edits } => {
            Shape::Pattern(TermPattern::near(&compose(word), case, usize::from(*edits)))
        }
        Value::Range { low, high, low_inclusive, high_inclusive } => Shape::Pattern(
            TermPattern::between(bound(low, *low_inclusive), bound(high, *high_inclusive), case),
        ),
    })
}

/// The glyphs of a value that is text, in composed form; none for any other.
pub(super) fn glyphs(value: &Value) -> Vec<Glyph> {
    let of_text = |text: &str| compose(text).chars().map(Glyph::Char).collect();
    let of_piece = |piece: &Piece| match piece {
        Piece::Literal(text) => of_text(text),
        Piece::AnyOne => vec![Glyph::AnyOne],
        Piece::AnyRun => vec![Glyph::AnyRun],
    };
    match value {
        Value::Plain(text) | Value::Quoted { text, .. } => of_text(text),
        Value::Wildcard(pieces) => pieces.iter().flat_map(of_piece).collect(),
        _ => Vec::new(),
    }
}

/// The text of glyphs that hold no wildcard.
pub(super) fn plain(glyphs: &[Glyph]) -> Option<String> {
    glyphs.iter().map(|glyph| glyph.char()).collect()
}

/// The pattern of the terms that `glyphs` match as a whole.
pub(super) fn pattern(glyphs: &[Glyph], case: Case, term: &Term) -> Outcome<TermPattern> {
    let is_run = |glyph: &&Glyph| **glyph == Glyph::AnyRun;
    let leading = glyphs.iter().take_while(is_run).count();
    let trailing = glyphs[leading..].iter().rev().take_while(is_run).count();
    if let Some(text) = plain(&glyphs[leading..glyphs.len() - trailing]) {
        return Ok(TermPattern::partial(&text, case, leading > 0, trailing > 0));
    }
    let source = |glyph: &Glyph| match glyph {
        Glyph::Char(character) => regex_syntax::escape(character.encode_utf8(&mut [0; 4])),
        Glyph::AnyOne => ".".to_owned(),
        Glyph::AnyRun => ".*".to_owned(),
    };
    regex::whole_term(&glyphs.iter().map(source).collect::<String>(), case, term)
}

/// The pattern of a term whose value is one name, not to be cut into words.
pub(super) fn name_pattern(term: &Term, case: Case) -> Outcome<TermPattern> {
    match shape(term, case)? {
        Shape::Glyphs { glyphs, .. } => pattern(&glyphs, case, term),
        Shape::Pattern(pattern) => Ok(pattern),
    }
}

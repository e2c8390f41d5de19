//! `pattern:`, which is tokens with holes between them.
//!
//! The postings point at chunks that hold one word of the pattern's first piece of code, its
//! anchor. From each occurrence of that, the rest is matched forwards and then the holes before
//! it backwards. Each hole takes as few tokens as it can.

mod attempt;
mod tokens;

use std::ops::Range;

use fathom_query::PatternPart;
use fathom_store::TermPattern;
use fathom_syntax::Span;
use fathom_text::{Case, compose, words};

use super::Document;
use super::matcher::Take;
use crate::Result;
use attempt::{Attempt, Halt};
use tokens::{Direction, Position};

pub(super) use attempt::Memo;

/// Of a longer match, only what no earlier one covers is given. Otherwise, marking the lines of
/// many long matches that overlap would take quadratic time.
const LONGEST_REPEATED: u32 = 1024;

#[derive(Debug)]
pub(crate) struct Structure {
    /// The first piece of code.
    first: String,
    /// The longest word of `first`, or else its first character.
    anchor: Range<usize>,
    anchor_word: Option<TermPattern>,
    /// What follows `first`, a [`Step::Turn`], and then what precedes it, from right to left.
    steps: Vec<Step>,
    /// The place of the turn among the steps.
    turn: usize,
    /// For each step, whether it or a later one repeats a variable that an earlier one binds.
    depends_on_bindings: Vec<bool>,
    variables: usize,
    case: Case,
    /// Whether a match has to lie within one line.
    pub(crate) stays_in_line: bool,
}

#[derive(Debug)]
enum Step {
    Code(String),
    /// `$_`, or a variable that is not repeated.
    Hole,
    Ellipsis,
    /// The first occurrence of the repeated variable with this number.
    Bind(usize),
    Repeat(usize),
    Turn,
}

impl Structure {
    pub(crate) fn new(parts: &[PatternPart], case: Case) -> Structure {
        let lead = parts.iter().position(|it| matches!(it, PatternPart::Code(_))).unwrap_or(0);
        let (before, after) = (&parts[..lead], parts.get(lead + 1..).unwrap_or_default());
        let first = match parts.get(lead) {
            Some(PatternPart::Code(code)) => compose(code).into_owned(),
            _ => String::new(),
        };
        let mut bound: Vec<&PatternPart> = Vec::new();
        let in_order = after.iter().map(Some).chain([None]).chain(before.iter().rev().map(Some));
        let steps = in_order.map(|part| match part {
            None => Step::Turn,
            Some(PatternPart::Code(code)) => Step::Code(compose(code).into_owned()),
            Some(PatternPart::Ellipsis) => Step::Ellipsis,
            Some(part @ PatternPart::Hole { name: Some(_) })
                if parts.iter().filter(|other| *other == part).count() > 1 =>
            {
                bound.iter().position(|other| *other == part).map(Step::Repeat).unwrap_or_else(
                    || {
                        bound.push(part);
                        Step::Bind(bound.len() - 1)
                    },
                )
            }
            Some(PatternPart::Hole { .. }) => Step::Hole,
        });
        let steps: Vec<Step> = steps.collect();
        let depends = |index: usize| {
            // Variables are numbered in the order in which they are bound.
            let known = steps[..index].iter().filter(|it| matches!(it, Step::Bind(_))).count();
            steps[index..]
                .iter()
                .any(|it| matches!(it, Step::Repeat(variable) if *variable < known))
        };
        let word = words(&first).max_by_key(Range::len);
        Structure {
            anchor_word: word.clone().map(|word| TermPattern::whole(&first[word], case)),
            anchor: word.unwrap_or(0..first.ceil_char_boundary(1)),
            first,
            turn: after.len(),
            depends_on_bindings: (0..steps.len()).map(depends).collect(),
            variables: bound.len(),
            steps,
            case,
            stays_in_line: false,
        }
    }

    /// The word that lies in each chunk that leads to a match, if there is one.
    pub(crate) fn anchor_word(&self) -> Option<&TermPattern> {
        self.anchor_word.as_ref()
    }

    fn direction(&self, step: usize) -> Direction {
        if step <= self.turn { Direction::Forward } else { Direction::Backward }
    }

    pub(crate) fn find(&self, document: &Document<'_>, index: usize, take: Take<'_>) -> Result<()> {
        let text = document.chunk(index)?.composed_text();
        let anchors: &mut dyn Iterator<Item = usize> = match &self.anchor_word {
            Some(word) => &mut word.words_in(text).map(|found| found.start),
            None => &mut text.match_indices(&self.first[self.anchor.clone()]).map(|(at, _)| at),
        };
        let mut memo = document.memo(std::ptr::from_ref(self).addr());
        memo.enter_chunk(index);
        let mut attempt = Attempt::new(self, document, &mut memo, take);
        for anchor in anchors {
            match attempt.offer(Position::new(index, anchor)) {
                Ok(()) => {}
                Err(Halt::Enough) => break,
                Err(Halt::Failed(error)) => return Err(error),
            }
        }
        Ok(())
    }
}

/// What to give of a match, given the latest long stretch that is `covered` already.
fn uncovered(span: Span, covered: &mut Span) -> Option<Span> {
    if span.end - span.start <= LONGEST_REPEATED {
        return Some(span);
    }
    if !covered.contains(span.start) {
        *covered = span;
        return Some(span);
    }
    let rest = Span { start: covered.end, end: span.end };
    covered.end = covered.end.max(span.end);
    (rest.start < rest.end).then_some(rest)
}

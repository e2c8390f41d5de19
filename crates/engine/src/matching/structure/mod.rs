//! `pattern:`, which is tokens with holes between them.
//!
//! The postings point at chunks that hold one word of the pattern, its anchor. From each occurrence
//! of that, what follows is matched forwards and then what precedes backwards. Each hole takes as
//! few tokens as it can.

mod attempt;
mod names;
mod tokens;

use std::cmp::Reverse;
use std::ops::Range;

use fathom_query::PatternPart;
use fathom_store::TermPattern;
use fathom_syntax::{Language, Span};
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
    /// The piece of code that holds the anchor.
    middle: String,
    /// A word of `middle`, or else its first character.
    anchor: Range<usize>,
    anchor_word: Option<TermPattern>,
    /// What follows `middle`, a [`Step::Turn`], and then what precedes it, from right to left.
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
        let (place, middle, word) = choose_anchor(parts);
        let (before, after) = (&parts[..place], parts.get(place + 1..).unwrap_or_default());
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
        Structure {
            anchor_word: word.clone().map(|word| TermPattern::whole(&middle[word], case)),
            anchor: word.unwrap_or(0..middle.ceil_char_boundary(1)),
            middle,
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
            None => &mut text.match_indices(&self.middle[self.anchor.clone()]).map(|(at, _)| at),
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

/// The place and the text of the piece of code to start from, and its likeliest rare word.
///
/// Each occurrence of the first piece has a match of its own. A later piece gives the same matches
/// as long as each hole before it can be filled in only one way, from either side.
fn choose_anchor(parts: &[PatternPart]) -> (usize, String, Option<Range<usize>>) {
    let code = |place: usize| match parts.get(place) {
        Some(PatternPart::Code(code)) => Some(compose(code)),
        _ => None,
    };
    let after_fenced_hole = |&place: &usize| {
        let is_fenced = |character: char, brackets: &str| {
            brackets.contains(character)
                || matches!(character, ',' | ';') && parts[place + 1] != PatternPart::Ellipsis
        };
        let (left, right) = (code(place)?, code(place + 2)?);
        (left.ends_with(|it| is_fenced(it, "([{")) && right.starts_with(|it| is_fenced(it, ")]}")))
            .then_some(place + 2)
    };
    let first = (0..parts.len()).find(|&place| code(place).is_some());
    let candidates = std::iter::successors(first, after_fenced_hole).flat_map(|place| {
        let text = code(place).unwrap_or_default();
        let each = words(&text).map(|word| (rarity(&text[word.clone()]), Reverse(place), word));
        each.collect::<Vec<_>>()
    });
    let (place, word) = match candidates.max_by_key(|(rarity, place, _)| (*rarity, *place)) {
        Some((_, Reverse(place), word)) => (place, Some(word)),
        None => (first.unwrap_or(0), None),
    };
    (place, code(place).unwrap_or_default().into_owned(), word)
}

/// A guess: names are rarer than keywords, and long words than short ones.
fn rarity(word: &str) -> usize {
    let is_keyword = Language::all().filter(|it| it.is_reserved(word)).nth(1).is_some();
    if is_keyword { word.len().min(2) } else { word.len() }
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

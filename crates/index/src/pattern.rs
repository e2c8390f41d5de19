//! Patterns on one whole term: a word, a symbol's name or a run of marks.

use std::ops::Bound::{self, Excluded, Included};
use std::ops::RangeBounds;

use fathom_text::{Case, fold};
use regex_automata::meta::Regex;

/// Decides on terms, and says what a vocabulary can skip without asking.
#[derive(Clone, Debug)]
pub struct TermPattern {
    test: Test,
    case: Case,
    /// Folded. Every term that matches starts with it.
    prefix: String,
    /// Folded. Every term that matches holds all the fragments of one alternative.
    fragments: Vec<Vec<String>>,
}

#[derive(Clone, Debug)]
enum Test {
    Text { text: String, open_start: bool, open_end: bool },
    Regex(Regex),
    Near { text: String, edits: usize },
    Between(Bound<String>, Bound<String>),
}

impl TermPattern {
    /// Every term.
    pub fn any() -> TermPattern {
        TermPattern::partial("", Case::Exact, true, true)
    }

    pub fn whole(text: &str, case: Case) -> TermPattern {
        TermPattern::partial(text, case, false, false)
    }

    /// Terms that hold `text`, with anything before it if `open_start` and after it if `open_end`.
    pub fn partial(text: &str, case: Case, open_start: bool, open_end: bool) -> TermPattern {
        let folded = fold(text).into_owned();
        let (prefix, fragments) =
            if open_start { (String::new(), vec![folded]) } else { (folded, Vec::new()) };
        let test = Test::Text { text: case.apply(text).into_owned(), open_start, open_end };
        TermPattern { test, case, prefix, fragments: vec![fragments] }
    }

    /// Terms in which `regex` finds a match. The caller vouches that each of them, folded, starts
    /// with `prefix` and holds all the `fragments` of one alternative.
    pub fn regex(regex: Regex, prefix: String, fragments: Vec<Vec<String>>) -> TermPattern {
        TermPattern { test: Test::Regex(regex), case: Case::Exact, prefix, fragments }
    }

    /// Terms that so many insertions, deletions, changes or swaps turn into `text`.
    pub fn near(text: &str, case: Case, edits: usize) -> TermPattern {
        let test = Test::Near { text: case.apply(text).into_owned(), edits };
        TermPattern { test, case, prefix: String::new(), fragments: vec![Vec::new()] }
    }

    pub fn between(low: Bound<String>, high: Bound<String>, case: Case) -> TermPattern {
        let prefix = match (&low, &high) {
            (Included(low) | Excluded(low), Included(high) | Excluded(high)) => {
                low.chars().zip(high.chars()).take_while(|(a, b)| a == b).map(|(a, _)| a).collect()
            }
            _ => String::new(),
        };
        let own = |text: String| case.apply(&text).into_owned();
        let test = Test::Between(low.map(own), high.map(own));
        TermPattern { test, case, prefix: fold(&prefix).into_owned(), fragments: vec![Vec::new()] }
    }

    /// The folded text of the terms that match, if they all have the same.
    pub fn folded_whole(&self) -> Option<&str> {
        matches!(self.test, Test::Text { open_start: false, open_end: false, .. })
            .then_some(&self.prefix)
    }

    /// The length of the longest text that every match is known to hold.
    pub fn certain_length(&self) -> usize {
        let longest =
            |fragments: &Vec<String>| fragments.iter().map(String::len).max().unwrap_or(0);
        self.fragments.iter().map(longest).min().unwrap_or(0).max(self.prefix.len())
    }

    pub(crate) fn prefix(&self) -> &str {
        &self.prefix
    }

    pub(crate) fn fragments(&self) -> &[Vec<String>] {
        &self.fragments
    }

    pub(crate) fn is_any(&self) -> bool {
        matches!(&self.test, Test::Text { text, open_start: true, .. } if text.is_empty())
    }

    #[inline]
    pub fn matches(&self, term: &str) -> bool {
        match &self.test {
            Test::Text { text, open_start, open_end } => {
                if self.case == Case::Exact {
                    holds(term, text, *open_start, *open_end, <[u8]>::eq)
                } else if term.is_ascii() {
                    holds(term, text, *open_start, *open_end, <[u8]>::eq_ignore_ascii_case)
                } else {
                    holds(&fold(term), text, *open_start, *open_end, <[u8]>::eq)
                }
            }
            Test::Regex(regex) => self.may_match(term) && regex.is_match(term),
            Test::Near { text, edits } => is_near(term, text, self.case, *edits),
            Test::Between(low, high) => {
                let bounds = (low.as_ref().map(String::as_str), high.as_ref().map(String::as_str));
                RangeBounds::<str>::contains(&bounds, &self.case.apply(term))
            }
        }
    }

    /// Rules out most terms for less than it costs to start a regex.
    #[inline]
    fn may_match(&self, term: &str) -> bool {
        let total = |fragments: &Vec<String>| fragments.iter().map(String::len).sum::<usize>();
        !term.is_ascii()
            || (holds(term, &self.prefix, false, true, <[u8]>::eq_ignore_ascii_case)
                && self.fragments.iter().any(|fragments| total(fragments) <= term.len()))
    }
}

#[inline]
fn holds(
    term: &str,
    text: &str,
    open_start: bool,
    open_end: bool,
    same: impl Fn(&[u8], &[u8]) -> bool,
) -> bool {
    let (term, text) = (term.as_bytes(), text.as_bytes());
    let Some(spare) = term.len().checked_sub(text.len()) else { return false };
    let stands_at = |start: usize| same(&term[start..start + text.len()], text);
    match (open_start, open_end) {
        (false, false) => spare == 0 && stands_at(0),
        (false, true) => stands_at(0),
        (true, false) => stands_at(spare),
        (true, true) => (0..=spare).any(stands_at),
    }
}

fn is_near(term: &str, text: &str, case: Case, edits: usize) -> bool {
    if term.is_ascii() && text.is_ascii() {
        // An edit changes the length by one at most, and brings in one new letter at most.
        let letters = |text: &str| text.bytes().fold(0u128, |set, byte| set | 1 << (byte | 0x20));
        if term.len().abs_diff(text.len()) > edits
            || (letters(term) & !letters(text)).count_ones() as usize > edits
        {
            return false;
        }
    } else if term.chars().count().abs_diff(text.chars().count()) > edits {
        return false;
    }
    strsim::osa_distance(&case.apply(term), text) <= edits
}

#[cfg(test)]
mod tests {
    use super::*;

    fn kept(pattern: &TermPattern) -> Vec<&'static str> {
        let terms = ["get", "getReg", "GETREG", "setReg", "gteReg", "Größe"];
        terms.into_iter().filter(|term| pattern.matches(term)).collect()
    }

    #[test]
    fn text_matches_at_the_ends_that_are_closed() {
        assert_eq!(kept(&TermPattern::whole("getreg", Case::Ignore)), ["getReg", "GETREG"]);
        assert_eq!(kept(&TermPattern::partial("get", Case::Exact, false, true)), ["get", "getReg"]);
        assert_eq!(
            kept(&TermPattern::partial("tReg", Case::Exact, true, false)),
            ["getReg", "setReg"]
        );
        assert_eq!(kept(&TermPattern::partial("RÖ", Case::Ignore, true, true)), ["Größe"]);
    }

    #[test]
    fn a_swap_is_one_edit() {
        assert_eq!(
            kept(&TermPattern::near("getReg", Case::Exact, 1)),
            ["getReg", "setReg", "gteReg"]
        );
    }

    #[test]
    fn ranges_keep_to_their_ends() {
        let pattern =
            TermPattern::between(Excluded("GET".into()), Included("gtereg".into()), Case::Ignore);
        assert_eq!(kept(&pattern), ["getReg", "GETREG", "gteReg", "Größe"]);
    }
}

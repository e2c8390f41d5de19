//! Patterns on one whole term: a word, a symbol's name or a run of marks.

use std::cmp::Reverse;
use std::ops::Bound::{self, Excluded, Included};
use std::ops::{Range, RangeBounds};

use fathom_text::{
    Case, LazyRegex, compose, find_literal_candidate, fold, word_after_escape, words,
};

const LONGEST_FIRST_PIECE: usize = 5;

/// Decides on terms, and says what a vocabulary can skip without asking. The texts that it is made
/// of must be in Unicode's composed form, as the terms of a dictionary are.
#[derive(Clone, Debug)]
pub struct TermPattern {
    test: Test,
    case: Case,
    /// Folded. Every term that matches starts with it.
    prefix: String,
    /// Folded. Every term that matches ends with it.
    suffix: String,
    /// Folded. Every term that matches holds all the fragments of one alternative.
    fragments: Vec<Vec<String>>,
}

/// What a term must pass. Its texts are folded if case is ignored.
#[derive(Clone, Debug)]
pub enum Test {
    Text { text: String, open_start: bool, open_end: bool },
    Regex(LazyRegex),
    Near { text: String, edits: usize },
    Between(Bound<String>, Bound<String>),
}

impl TermPattern {
    pub fn any() -> TermPattern {
        TermPattern::partial("", Case::Exact, true, true)
    }

    pub fn whole(text: &str, case: Case) -> TermPattern {
        TermPattern::partial(text, case, false, false)
    }

    /// Terms that hold `text`, with anything before it if `open_start` and after it if `open_end`.
    pub fn partial(text: &str, case: Case, open_start: bool, open_end: bool) -> TermPattern {
        let folded = fold(text).into_owned();
        let suffix = if open_start && !open_end { folded.clone() } else { String::new() };
        let (prefix, fragments) =
            if open_start { (String::new(), vec![folded]) } else { (folded, Vec::new()) };
        let test = Test::Text { text: case.apply(text).into_owned(), open_start, open_end };
        TermPattern { test, case, prefix, suffix, fragments: vec![fragments] }
    }

    /// Terms in which `regex` finds a match. The caller vouches that each of them, folded, starts
    /// with `prefix` and holds all the `fragments` of one alternative.
    pub fn regex(regex: LazyRegex, prefix: String, mut fragments: Vec<Vec<String>>) -> TermPattern {
        // The longest rules out the most, and the prefix is tested anyway.
        for alternative in &mut fragments {
            alternative.retain(|fragment| *fragment != prefix);
            alternative.sort_by_key(|fragment| Reverse(fragment.len()));
        }
        let (test, suffix) = (Test::Regex(regex), String::new());
        TermPattern { test, case: Case::Exact, prefix, suffix, fragments }
    }

    /// The caller vouches that each matching term, folded, ends with `suffix`.
    #[must_use]
    pub fn ending_with(self, suffix: String) -> TermPattern {
        TermPattern { suffix, ..self }
    }

    /// Terms that so many insertions, deletions, changes or swaps turn into `text`.
    pub fn near(text: &str, case: Case, edits: usize) -> TermPattern {
        let test = Test::Near { text: case.apply(text).into_owned(), edits };
        TermPattern { test, case, ..TermPattern::any() }
    }

    /// Patterns that a dictionary can answer with less work, one of which each matching term passes.
    /// `None` if there are none.
    pub fn cover(&self) -> Option<Vec<TermPattern>> {
        let Test::Near { text, edits } = &self.test else { return None };
        // One piece more than there are edits, a character apart so that no swap harms two. The
        // first is short, since sorted terms make a short prefix as good as a long fragment.
        let letters: Vec<char> = fold(text).chars().collect();
        let first = (letters.len() / (edits + 1)).saturating_sub(1).clamp(1, LONGEST_FIRST_PIECE);
        let rest = letters.len().checked_sub(first).filter(|_| *edits > 0)?;
        let end = |piece: usize| first + rest * piece / edits;
        let piece = |index: usize| {
            let start = index.checked_sub(1).map_or(0, |before| end(before) + 1);
            let text: String = letters.get(start..end(index)).unwrap_or_default().iter().collect();
            TermPattern::partial(&text, Case::Ignore, index > 0, index < *edits)
        };
        Some((0..=*edits).map(piece).collect())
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
        TermPattern { test, case, prefix: fold(&prefix).into_owned(), ..TermPattern::any() }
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

    /// How much memory its regex takes, if it has one.
    pub fn regex_bytes(&self) -> usize {
        if let Test::Regex(regex) = &self.test { regex.size() } else { 0 }
    }

    pub fn test(&self) -> (&Test, Case) {
        (&self.test, self.case)
    }

    pub fn prefix(&self) -> &str {
        &self.prefix
    }

    pub fn suffix(&self) -> &str {
        &self.suffix
    }

    pub fn fragments(&self) -> &[Vec<String>] {
        &self.fragments
    }

    pub fn is_any(&self) -> bool {
        matches!(&self.test, Test::Text { text, open_start: true, .. } if text.is_empty())
    }

    /// Whether the composed form of `term` matches.
    #[inline]
    pub fn matches(&self, term: &str) -> bool {
        self.matches_utf8(compose(term).as_bytes())
    }

    /// Spares a dictionary from validating the terms that it only passes over.
    #[inline]
    pub fn matches_utf8(&self, term: &[u8]) -> bool {
        // A dictionary is sorted by the starts of terms, so most that it tries fail by their ends.
        let ends = term.last().zip(self.suffix.as_bytes().last());
        !ends.is_some_and(|(own, &wanted)| own.is_ascii() && own.to_ascii_lowercase() != wanted)
            && self.passes(term)
    }

    fn passes(&self, term: &[u8]) -> bool {
        let as_text = || String::from_utf8_lossy(term);
        match &self.test {
            Test::Text { text, open_start, open_end } => {
                if self.case == Case::Exact {
                    holds(term, text, *open_start, *open_end, |byte| byte)
                } else if term.is_ascii() {
                    holds(term, text, *open_start, *open_end, |byte| byte.to_ascii_lowercase())
                } else {
                    holds(fold(&as_text()).as_bytes(), text, *open_start, *open_end, |byte| byte)
                }
            }
            Test::Regex(regex) => {
                let is_possible = if term.is_ascii() {
                    self.may_match(term)
                } else {
                    self.may_match(fold(&as_text()).as_bytes())
                };
                is_possible && regex.for_text(term).is_match(term)
            }
            Test::Near { text, edits } => is_near(term, text, self.case, *edits),
            Test::Between(low, high) => {
                let bounds = (low.as_ref().map(String::as_str), high.as_ref().map(String::as_str));
                RangeBounds::<str>::contains(&bounds, &self.case.apply(&as_text()))
            }
        }
    }

    /// Rules out most terms, ASCII or folded, for less than it costs to start a regex.
    #[inline]
    fn may_match(&self, term: &[u8]) -> bool {
        let has = |text: &str, open_start: bool| {
            holds(term, text, open_start, true, |byte| byte.to_ascii_lowercase())
        };
        has(&self.prefix, false)
            && holds(term, &self.suffix, true, false, |byte| byte.to_ascii_lowercase())
            && self
                .fragments
                .iter()
                .any(|fragments| fragments.iter().all(|fragment| has(fragment, true)))
    }

    /// The words of a composed `text` that match, in order. `\nBoiler` has `nBoiler` and `Boiler`.
    pub fn words_in(&self, text: &str) -> impl Iterator<Item = Range<usize>> {
        let fragments = if let [only] = &self.fragments[..] { &only[..] } else { &[] };
        let required_literal = fragments
            .iter()
            .chain([&self.prefix])
            .max_by_key(|required_literal| required_literal.len());
        // Scanning for the required literal is many times quicker than trying each word.
        let stretches = stretches(text, required_literal.map_or("", String::as_str));
        let candidates = stretches.flat_map(|Range { start, end }| {
            words(&text[start..end]).map(move |word| start + word.start..start + word.end)
        });
        let readings = candidates.flat_map(|word| {
            let after_escape = word_after_escape(text, &word);
            std::iter::once(word).chain(after_escape)
        });
        readings.filter(|word| self.matches_utf8(&text.as_bytes()[word.clone()]))
    }
}

/// Parts of `text` that cut no word, and cover each word whose folded form has `required_literal`.
fn stretches(text: &str, required_literal: &str) -> impl Iterator<Item = Range<usize>> {
    let parts_words = |&byte: &u8| byte.is_ascii() && !byte.is_ascii_alphanumeric() && byte != b'_';
    let first_from = move |from: usize| {
        let rest = text.as_bytes().get(from..)?;
        if required_literal.is_empty() {
            return Some(from..text.len());
        }
        let (before, after) = rest.split_at(find_literal_candidate(rest, required_literal)?);
        let start = before.iter().rposition(parts_words).map_or(0, |cut| cut + 1);
        let end = after.iter().position(parts_words).map_or(rest.len(), |cut| before.len() + cut);
        Some(from + start..from + end)
    };
    std::iter::successors(first_from(0), move |last| first_from(last.end + 1))
}

/// Whether `term`, with each byte put through `read`, holds `text`.
#[inline(always)]
fn holds(
    term: &[u8],
    text: &str,
    open_start: bool,
    open_end: bool,
    read: impl Fn(u8) -> u8,
) -> bool {
    let Some(spare) = term.len().checked_sub(text.len()) else { return false };
    let stands_at = |start: usize| {
        term[start..].iter().zip(text.bytes()).all(|(&own, wanted)| read(own) == wanted)
    };
    match (open_start, open_end) {
        (false, false) => spare == 0 && stands_at(0),
        (false, true) => stands_at(0),
        (true, false) => stands_at(spare),
        (true, true) => {
            // Few terms get past two bytes, and looking for those takes no branch for each.
            let has_ends = |(&first, &last): (&u8, &u8)| {
                let ends = term.iter().zip(&term[text.len() - 1..]);
                ends.fold(false, |seen, (&a, &b)| {
                    seen | ((a | 0x20 == first | 0x20) & (b | 0x20 == last | 0x20))
                })
            };
            text.as_bytes().first().zip(text.as_bytes().last()).is_none_or(has_ends)
                && (0..spare + 1).any(stands_at)
        }
    }
}

fn is_near(term: &[u8], text: &str, case: Case, edits: usize) -> bool {
    // An edit changes the length by one character at most, and brings in one new letter at most.
    let letters = |text: &[u8]| text.iter().fold(0u64, |set, byte| set | 1 << (byte % 32));
    let is_possible = if term.is_ascii() && text.is_ascii() {
        term.len().abs_diff(text.len()) <= edits
            && (letters(term) & !letters(text.as_bytes())).count_ones() as usize <= edits
    } else {
        String::from_utf8_lossy(term).chars().count().abs_diff(text.chars().count()) <= edits
    };
    is_possible && strsim::osa_distance(&case.apply(&String::from_utf8_lossy(term)), text) <= edits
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
    fn the_words_of_a_text_are_found_in_any_script() {
        let text = "mask MASK_1 unmask(MAſK) é—Mask 缓mask存 masked\nma\u{212a} mask";
        for required_literal in ["mask", "mak", "存", "é", "", "k("] {
            for (open_start, open_end) in [(false, false), (false, true), (true, true)] {
                let pattern =
                    TermPattern::partial(required_literal, Case::Ignore, open_start, open_end);
                let tried = words(text).filter(|word| pattern.matches(&text[word.clone()]));
                assert!(pattern.words_in(text).eq(tried), "{pattern:?}");
            }
        }
        assert_eq!(TermPattern::whole("mask", Case::Ignore).words_in(text).count(), 5);
    }

    #[test]
    fn a_swap_is_one_edit() {
        assert_eq!(
            kept(&TermPattern::near("getReg", Case::Exact, 1)),
            ["getReg", "setReg", "gteReg"]
        );
    }

    #[test]
    fn the_cover_of_a_near_pattern_loses_no_term() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut word = || -> String {
            (0..random.usize(1..9)).map(|_| ['a', 'B', 'ö'][random.usize(..3)]).collect()
        };
        let mut matches = 0;
        for edits in [0, 1, 2].repeat(100) {
            let pattern = TermPattern::near(&word(), Case::Exact, edits);
            let Some(cover) = pattern.cover() else { continue };
            for term in (0..200).map(|_| word()).filter(|term| pattern.matches(term)) {
                assert!(cover.iter().any(|it| it.matches(&term)), "{term} {pattern:?}");
                matches += 1;
            }
        }
        assert!(matches > 1000, "{matches}");
    }

    #[test]
    fn ranges_keep_to_their_ends() {
        let pattern =
            TermPattern::between(Excluded("GET".into()), Included("gtereg".into()), Case::Ignore);
        assert_eq!(kept(&pattern), ["getReg", "GETREG", "gteReg", "Größe"]);
    }
}

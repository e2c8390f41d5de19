//! Matches a format string against a message, and scores how much of it the format explains.

use std::ops::Range;

use fathom_text::{CharClass, classify};
use memchr::memmem;

use super::literals::ends_in_opening_quote;
use super::template::{Literal, Part, squeeze};

/// What one byte of literal text scores.
pub(super) const BYTE: i32 = 4;
/// A number that fits its conversion tells `%d` from `%s`.
const NUMBER: i32 = 2;
const NOT_A_NUMBER: i32 = -3 * BYTE;
/// For a literal whose spaces, quotes or case differ.
const INEXACT: i32 = -3;
/// For a literal that opens the very quote that the message has before a value.
const OPENING_QUOTE: i32 = 10;
/// For text after the format's end.
const LEFT_OVER: i32 = -6;
/// For a message that lacks the format's start or end, besides a point for each byte that it lacks.
const CUT: i32 = -2 * BYTE;
const MOST_CUT_BYTES: usize = 24;
/// A format may break off after a value only once it has explained this much.
const LEAST_BEFORE_CUT: i32 = 16 * BYTE;
const SHORTEST_CUT_LITERAL: usize = 3;
const LONGEST_NUMBER: usize = 24;
/// Only so many words at the start of a message are compared, and no more bytes.
const MOST_WORDS: usize = u128::BITS as usize;
const LONGEST_MESSAGE: usize = 2000;

/// A message, prepared for comparison.
pub(super) struct Subject<'a> {
    pub(super) text: &'a str,
    pub(super) words: Vec<Range<usize>>,
    /// The text between spaces, as formats are.
    padded: String,
    squeezed: Vec<u8>,
    squeezed_words: Vec<Range<usize>>,
    /// By offset in `squeezed`, whether it lies between two bytes of one word.
    is_within_word: Vec<bool>,
}

/// How a format matches.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Alignment {
    pub(super) score: i32,
    /// A bit for each word of the message that the format's literal text holds.
    pub(super) words: u128,
    /// The same for the words from its first literal to its last, with the values between them.
    pub(super) covered: u128,
    /// How many marks of the message the format's literal text holds.
    pub(super) marks: usize,
    /// Whether the message has some of the literal text only in another case.
    pub(super) is_recased: bool,
    /// Whether the message lacks the format's start or its end.
    pub(super) is_cut: bool,
    /// Whether a value takes whatever stands before the literal text.
    pub(super) starts_with_value: bool,
    /// Whether a value takes whatever stands after the literal text.
    pub(super) ends_in_value: bool,
}

/// One way to match the parts so far.
#[derive(Clone, Copy)]
struct State {
    /// How much of the squeezed message is used up.
    at: usize,
    /// Whether a value came last, and may take any text from here on.
    is_open: bool,
    /// Whether any literal text has matched.
    has_begun: bool,
    alignment: Alignment,
}

impl State {
    fn gaining(mut self, points: i32) -> State {
        self.alignment.score += points;
        self
    }

    fn cut(mut self, bytes: usize) -> State {
        self.alignment.is_cut = true;
        self.gaining(CUT - bytes.min(MOST_CUT_BYTES) as i32)
    }
}

fn literal_bytes(part: &Part) -> usize {
    if let Part::Literal(literal) = part { literal.squeezed.len() } else { 0 }
}

impl<'a> Subject<'a> {
    pub(super) fn new(text: &'a str) -> Subject<'a> {
        let text = &text[..text.floor_char_boundary(LONGEST_MESSAGE)];
        let text =
            fathom_text::words(text).nth(MOST_WORDS).map_or(text, |word| &text[..word.start]);
        let words: Vec<_> = fathom_text::words(text).collect();
        let (mut squeezed, mut squeezed_words, mut done) = (Vec::new(), Vec::new(), 0);
        for word in &words {
            squeezed.extend(squeeze(&text[done..word.start]));
            squeezed_words.push(squeezed.len()..squeezed.len() + word.len());
            squeezed.extend(text[word.clone()].bytes().map(|byte| byte.to_ascii_lowercase()));
            done = word.end;
        }
        squeezed.extend(squeeze(&text[done..]));
        let mut is_within_word = vec![false; squeezed.len() + 1];
        squeezed_words.iter().for_each(|word| is_within_word[word.start + 1..word.end].fill(true));
        Subject {
            text,
            words,
            padded: format!(" {text} ").replace('\t', " "),
            squeezed,
            squeezed_words,
            is_within_word,
        }
    }

    pub(super) fn word(&self, index: usize) -> &'a str {
        &self.text[self.words[index].clone()]
    }

    /// The best way in which the format matches. It may start anywhere, after a prefix.
    pub(super) fn align(&self, parts: &[Part]) -> Option<Alignment> {
        let is_blank = |part: &&Part| matches!(part, Part::Literal(it) if it.squeezed.is_empty());
        let starts_with_value = parts.iter().find(|it| !is_blank(it)) == Some(&Part::Value);
        let alignment = Alignment { starts_with_value, ..Alignment::default() };
        let start = State { at: 0, is_open: true, has_begun: false, alignment };
        let (mut states, mut ends) = (vec![start], Vec::new());
        let (mut before, mut after) = (0, parts.iter().map(literal_bytes).sum::<usize>());
        for part in parts {
            let mut next = self.step(&states, part);
            if let Part::Literal(literal) = part {
                ends.extend(self.broken_off(&states, literal, after));
                next.extend(self.begun_within(start, literal, before));
            }
            (before, after) = (before + literal_bytes(part), after - literal_bytes(part));
            states = best_of_each(next);
        }
        let finish = |mut state: State| {
            state.alignment.ends_in_value = state.is_open;

            state.gaining(if state.is_open || state.at == self.squeezed.len() {
                0
            } else {
                LEFT_OVER
            })
        };
        let all = states.into_iter().map(finish).chain(ends).map(|state| state.alignment);
        all.filter(|it| it.words != 0).max_by_key(|it| it.score)
    }

    fn step(&self, states: &[State], part: &Part) -> Vec<State> {
        match part {
            Part::Literal(literal) => self.after_literal(states, literal),
            Part::Value => states.iter().map(|&state| State { is_open: true, ..state }).collect(),
            Part::Number { is_hexadecimal } => {
                states.iter().flat_map(|&state| self.after_number(state, *is_hexadecimal)).collect()
            }
            Part::Choice(choices) => {
                let follow = |parts: &Vec<Part>| {
                    let step = |states: Vec<State>, part| best_of_each(self.step(&states, part));
                    parts.iter().fold(states.to_vec(), step)
                };
                choices.iter().flat_map(follow).collect()
            }
        }
    }

    fn after_literal(&self, states: &[State], literal: &Literal) -> Vec<State> {
        let (bytes, text) = (&literal.squeezed[..], &literal.text);
        let is_gap = |it: char| classify(it) != CharClass::Word;
        let fits = |at: usize| {
            !(text.starts_with(is_gap) && self.is_within_word[at]
                || text.ends_with(is_gap) && self.is_within_word[at + bytes.len()])
        };
        if bytes.is_empty() || states.is_empty() {
            return states
                .iter()
                .copied()
                .filter(|state| state.is_open || fits(state.at))
                .collect();
        }
        let is_exact = self.padded.contains(text.as_str());
        let is_recased =
            !is_exact && self.padded.to_ascii_lowercase().contains(&text.to_ascii_lowercase());
        let exactness = match is_exact {
            true if ends_in_opening_quote(text) => OPENING_QUOTE,
            true => 0,
            false => INEXACT,
        };
        let starts = memmem::find_iter(&self.squeezed, bytes).filter(|&at| fits(at));
        let taken = |at: usize| {
            let reaching = states.iter().filter(|it| it.at == at || it.is_open && it.at < at);
            let mut best = *reaching.max_by_key(|state| state.alignment.score)?;
            best.alignment.is_recased |= is_recased;
            let end = at + bytes.len();
            // `irq%d` prints no space before its number.
            let is_parted = !text.ends_with(is_gap)
                && !self.is_within_word[end]
                && self.squeezed.get(end).is_some_and(u8::is_ascii_alphanumeric);
            Some(self.taking(best, at..end).gaining(if is_parted { INEXACT } else { exactness }))
        };
        starts.filter_map(taken).collect()
    }

    /// `state` after literal text has matched `range` of the squeezed message.
    fn taking(&self, mut state: State, range: Range<usize>) -> State {
        let from = if state.has_begun { state.at } else { range.start };
        for (index, word) in self.squeezed_words.iter().enumerate() {
            let overlap = word.end.min(range.end).saturating_sub(word.start.max(range.start));
            let is_held = 2 * overlap >= word.len() || overlap > SHORTEST_CUT_LITERAL;
            state.alignment.words |= u128::from(is_held) << index;
            state.alignment.covered |=
                u128::from(from < word.end && word.start < range.end) << index;
        }
        let is_mark = |byte: &&u8| byte.is_ascii_punctuation() && **byte != b'_';
        state.alignment.marks += self.squeezed[range.clone()].iter().filter(is_mark).count();
        State { at: range.end, is_open: false, has_begun: true, ..state }
            .gaining(BYTE * range.len() as i32)
    }

    fn after_number(&self, state: State, is_hexadecimal: bool) -> Vec<State> {
        if state.is_open {
            return vec![state];
        }
        let start =
            state.at + usize::from(matches!(self.squeezed.get(state.at), Some(b'-' | b'+')));
        let is_digit = |&(index, &byte): &(usize, &u8)| match is_hexadecimal {
            true => byte.is_ascii_hexdigit() || byte == b'x' && index == 1,
            false => byte.is_ascii_digit() || index > 0 && matches!(byte, b'.' | b','),
        };
        let digits =
            self.squeezed[start..].iter().enumerate().take(LONGEST_NUMBER).take_while(is_digit);
        let ends =
            digits.map(|(index, _)| State { at: start + index + 1, ..state }.gaining(NUMBER));
        ends.chain([State { is_open: true, ..state }.gaining(NOT_A_NUMBER)]).collect()
    }

    /// The best state in which the message ends before `literal` does. The format has `left` bytes
    /// of literal text from there on.
    fn broken_off(&self, states: &[State], literal: &Literal, left: usize) -> Option<State> {
        let end = self.squeezed.len();
        let starts = (end + 1).saturating_sub(literal.squeezed.len())..=end;
        let starts = starts.filter(|&at| literal.squeezed.starts_with(&self.squeezed[at..]));
        let ended = starts.flat_map(|at| {
            let is_plain = end - at >= SHORTEST_CUT_LITERAL && !self.is_within_word[at];
            let reaches = move |state: &&State| match state.is_open {
                true => state.at <= at && (is_plain || state.alignment.score >= LEAST_BEFORE_CUT),
                false => state.at == at,
            };
            states
                .iter()
                .filter(reaches)
                .map(move |&it| self.taking(it, at..end).cut(left - (end - at)))
        });
        ended.max_by_key(|state| state.alignment.score)
    }

    /// The state after `literal` if the message starts within it, `before` bytes into the format.
    fn begun_within(&self, start: State, literal: &Literal, before: usize) -> Option<State> {
        let bytes = &literal.squeezed;
        let mut skips = usize::from(before == 0)..=bytes.len().checked_sub(SHORTEST_CUT_LITERAL)?;
        let skipped = skips.find(|&skipped| self.squeezed.starts_with(&bytes[skipped..]))?;
        Some(self.taking(start, 0..bytes.len() - skipped).cut(before + skipped))
    }
}

/// Keeps the best of the states that stand at one place.
fn best_of_each(mut states: Vec<State>) -> Vec<State> {
    states.sort_by_key(|state| (state.at, state.is_open, -state.alignment.score));
    states.dedup_by_key(|state| (state.at, state.is_open));
    // A value that starts earlier can take whatever a later one can.
    let mut best_open = i32::MIN;
    states.retain(|state| {
        let is_better = state.alignment.score > best_open;
        if state.is_open && is_better {
            best_open = state.alignment.score;
        }
        is_better || !state.is_open
    });
    states
}

#[cfg(test)]
mod tests {
    use super::super::template::parse;
    use super::Subject;

    /// The words of the message that the format holds, if all of the format matches.
    fn explained(format: &str, message: &str, is_diagnostic: bool) -> Option<String> {
        let subject = Subject::new(message);
        let found = subject.align(&parse(format, is_diagnostic)).filter(|it| !it.is_cut)?;
        let held = (0..subject.words.len()).filter(|index| found.words >> index & 1 == 1);
        Some(held.map(|index| subject.word(index)).collect::<Vec<_>>().join(" "))
    }

    #[test]
    fn each_dialect_takes_its_values() {
        for (format, message, words) in [
            ("%s: read %-8zu of %#010llx", "sda: read 12     of 0x0000beef", "read of"),
            ("mac %pM via %pI4 100%% up", "mac 00:1a:2b via 10.0.0.1 100% up", "mac via 100 up"),
            ("got %+v in %q: %w", "got {A:1} in \"b c\": EOF", "got in"),
            ("ok=%t then %[1]d", "ok=true then 4", "ok then"),
            ("Crawled (%(status)d) %(request)r", "Crawled (200) <GET a>", "Crawled"),
            ("{} of {n:>4} in {{set}} {0:?}", "1 of   20 in {set} Some(1)", "of in set"),
            ("hello $name and ${a + b}!", "hello Kim and 3!", "hello and"),
        ] {
            assert_eq!(explained(format, message, false).as_deref(), Some(words), "{format}");
        }
        let format =
            "%0 has %select{no|%1 %plural{1:base|:bases}1}2 for type%s1%diff{ ($ vs $)|}3,4";
        let found = explained(format, "'A' has 2 bases for types ('int' vs 'long')", true);
        assert_eq!(found.as_deref(), Some("has bases for types vs"));
        assert_eq!(explained("%s to %s", "restore a stone", false), None);
    }

    #[test]
    fn the_format_that_explains_more_scores_more() {
        let subject = Subject::new("Failed to map page: -12");
        let formats = [
            "Failed to map page: %d",
            "Failed to map page: %s",
            "failed to map page: %s",
            "Failed to map page",
            "Failed to map page: %d, giving up at last",
            "Failed to %s: %d",
        ];
        let scores = formats.map(|format| subject.align(&parse(format, false)).unwrap().score);
        assert!(scores.is_sorted_by(|a, b| a > b), "{scores:?}");
    }
}

//! Finds the terms of a question in a text or a path.

use std::collections::BTreeMap;
use std::ops::Range;

use aho_corasick::automaton::{Automaton, StateID};
use aho_corasick::dfa::DFA;
use aho_corasick::{Anchored, PatternID};
use fixedbitset::FixedBitSet;

use super::parts::is_boundary;
use super::terms::Term;

/// A shorter form counts only as a whole part, since it lies by chance in too many words.
const SHORTEST_JOINED: usize = 3;
/// How much of its strength a form keeps where it is joined to another word.
const JOINED: f32 = 0.5;
/// An occurrence of less strength may well be another word.
pub(super) const SURE: f32 = 0.5;

#[derive(Clone, Debug)]
pub(super) struct Occurrence {
    pub(super) range: Range<usize>,
    /// A place among the question's terms.
    pub(super) term: usize,
    /// From 0 to 1.
    pub(super) strength: f32,
}

pub(super) struct Finder {
    automaton: DFA,
    start: StateID,
    /// By [`trigram`], whether a pattern may start so.
    openings: FixedBitSet,
    /// By pattern, the terms that it is a form of, each with its strength.
    meanings: Vec<Vec<(usize, f32)>>,
}

impl Finder {
    pub(super) fn new(terms: &[Term]) -> Option<Finder> {
        let mut patterns: BTreeMap<String, Vec<(usize, f32)>> = BTreeMap::new();
        for (place, term) in terms.iter().enumerate() {
            for form in &term.forms {
                let mut cases = vec![form.text.clone()];
                // The automaton ignores the case of ASCII only.
                if !form.text.is_ascii() {
                    cases.extend([capitalised(&form.text), form.text.to_uppercase()]);
                }
                for text in cases {
                    patterns.entry(text).or_default().push((place, form.strength));
                }
            }
        }
        let mut builder = DFA::builder();
        let built = builder.ascii_case_insensitive(true).prefilter(false).build(patterns.keys());
        let automaton = built.ok()?;
        let start = automaton.start_state(Anchored::No).ok()?;
        let mut openings = FixedBitSet::with_capacity(1 << 15);
        for pattern in patterns.keys() {
            let (mut bytes, length) = ([0; 3], pattern.len().min(3));
            bytes[..length].copy_from_slice(&pattern.as_bytes()[..length]);
            openings.insert_range(trigram(&bytes)..trigram(&bytes) + (1 << (5 * (3 - length))));
        }
        Some(Finder { automaton, start, openings, meanings: patterns.into_values().collect() })
    }

    /// The terms that are whole parts of words in `text`, by their starts.
    pub(super) fn in_text(&self, text: &str) -> Vec<Occurrence> {
        self.find(text, false)
    }

    /// Like [`in_text`](Self::in_text). Names of files often run words together, as `pagecache`
    /// does, so a term may also start or end a part.
    pub(super) fn in_path(&self, path: &str) -> Vec<Occurrence> {
        self.find(path, true)
    }

    /// Calls `visit` with each pattern and its bytes, also where they overlap. Stepping by hand
    /// spares setting up a search, which would take longer than reading a file's name.
    #[inline]
    fn for_each_form(&self, text: &str, mut visit: impl FnMut(PatternID, Range<usize>)) {
        let (automaton, text, mut state, mut end) =
            (&self.automaton, text.as_bytes(), self.start, 0);
        while end < text.len() {
            // Each step of the automaton waits for the last, where these tests run side by side.
            if state == self.start {
                let trigrams = text[end..].array_windows();
                end += trigrams.take_while(|it| !self.openings.contains(trigram(it))).count();
            }
            state = automaton.next_state(Anchored::No, state, text[end]);
            end += 1;
            if automaton.is_special(state) && automaton.is_match(state) {
                for index in 0..automaton.match_len(state) {
                    let pattern = automaton.match_pattern(state, index);
                    visit(pattern, end - automaton.pattern_len(pattern)..end);
                }
            }
        }
    }

    fn find(&self, text: &str, allows_joined: bool) -> Vec<Occurrence> {
        let mut found = Vec::new();
        self.for_each_form(text, |pattern, range| {
            let factor = match (is_boundary(text, range.start), is_boundary(text, range.end)) {
                (true, true) => 1.0,
                (true, _) | (_, true) if allows_joined && range.len() >= SHORTEST_JOINED => JOINED,
                _ => return,
            };
            let meanings = self.meanings[pattern].iter();
            for &(term, strength) in meanings.filter(|it| factor == 1.0 || it.1 >= SURE) {
                found.push(Occurrence { range: range.clone(), term, strength: strength * factor });
            }
        });
        // Of the forms of one term that start alike, the best is kept.
        found.sort_by(|a, b| {
            let place = |it: &Occurrence| (it.range.start, it.term);
            let better = b.strength.total_cmp(&a.strength).then(b.range.end.cmp(&a.range.end));
            place(a).cmp(&place(b)).then(better)
        });
        found.dedup_by_key(|it| (it.range.start, it.term));
        found
    }
}

/// Five bits of each byte, which leaves out the case of ASCII letters.
#[inline]
fn trigram(bytes: &[u8; 3]) -> usize {
    bytes.iter().fold(0, |bits, byte| bits << 5 | usize::from(byte & 31))
}

/// How much of `name`, which starts at `offset`, the occurrences account for, from 0 to 1.
pub(super) fn share_of(name: &str, occurrences: &[Occurrence], offset: usize) -> f32 {
    let letters = || name.char_indices().filter(|(_, letter)| letter.is_alphanumeric());
    let strength = |(at, _): (usize, char)| {
        let here = occurrences.iter().filter(|it| it.range.contains(&(offset + at)));
        here.map(|it| it.strength).fold(0.0, f32::max)
    };
    letters().map(strength).sum::<f32>() / letters().count().max(1) as f32
}

fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

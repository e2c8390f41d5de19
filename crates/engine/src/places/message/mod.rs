//! Finds the format string that a message was printed from.
//!
//! Nothing tells a message's own words from its values, so chunks are ranked by the pairs of words
//! that they share with it, and the strings of the best are matched against it as formats.

mod align;
mod emitters;
mod literals;
mod template;

use std::cmp::Reverse;

use fathom_store::rank;
use fathom_syntax::Class;
use foldhash::HashSet;

use super::candidates::{Candidates, ChunkId, ChunkScan};
use super::features::{
    Feature, TextFeature, is_stop_word, most_promising, pairs_and_lone_words, rarity,
};
use super::hints::Hints;
use super::log_line::is_level;
use super::lookup::{Found, Hit, PlaceSearch, is_code};
use super::window::Window;
use super::{How, Reading};
use crate::matching::Document;
use crate::{Result, Snapshot};
use align::{Alignment, BYTE, Subject};

/// How many features are looked up at first, and how many if those give no convincing format.
const FIRST_FEATURES: usize = 6;
const MOST_FEATURES: usize = 32;
/// The most chunks that are read for each of the two.
const MOST_CHUNKS: usize = 1000;
/// In bytes. A longer line of a string is data.
const LONGEST_FORMAT: usize = 4096;
/// A format with this many of a message's words is convincing, however long its values are.
const CONVINCING_WORDS: u32 = 5;
/// A single word is a format only if it has this many bytes, or is all the message.
const SHORTEST_LONE_WORD: usize = 8;

/// How sure it is that a text is a message, which decides how far a format is sought.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Expectation {
    /// It reads like a question too, so only a format that explains nearly all of it counts.
    Doubtful,
    Likely,
}

/// The formats of a message, each followed by the places that emit it.
pub(super) struct Formats {
    pub(super) found: Found,
    /// Whether the best explains so much that no other reading need be tried.
    pub(super) is_convincing: bool,
}

struct Match {
    hit: Hit,
    alignment: Alignment,
    /// The alignment's score, weighed by the kind of file and by the hints.
    score: i32,
    is_program: bool,
}

struct Message<'a> {
    subject: Subject<'a>,
    hints: &'a Hints,
    /// A bit for each word that is no number and no level.
    telling: u128,
    /// Those of them that are no stop words either, in lower case.
    keywords: HashSet<String>,
}

pub(super) fn formats(
    search: &PlaceSearch<'_>,
    text: &str,
    hints: &Hints,
    expectation: Expectation,
) -> Result<Formats> {
    let (message, snapshot) = (Message::new(text, hints), search.snapshot);
    let all = message.features();
    let mut scan = ChunkScan::<Match>::new(search, hints);
    let mut is_complete = true;
    for is_first in [true, false] {
        let features = match is_first {
            true => most_promising(&all, FIRST_FEATURES),
            false => message.with_words(&all),
        };
        let candidates = Candidates::find(search, &features, 0)?;
        let lowest = match expectation {
            Expectation::Doubtful => candidates.total_weight() * 3 / 5,
            Expectation::Likely if is_first => candidates.top_weight() / 3,
            Expectation::Likely => candidates.top_weight() / 2,
        };
        // A format that explains more than the best has about all the features that this has.
        let floor = |found: &[Match]| {
            let held = |found: &Match| {
                let holds = |it: &TextFeature| {
                    it.words.clone().all(|word| found.alignment.words >> word & 1 == 1)
                };
                let held = features.iter().zip(&candidates.weights).filter(|(it, _)| holds(it));
                held.map(|(_, weight)| weight).sum::<u32>() * if found.is_program { 4 } else { 2 }
                    / 5
            };
            found.iter().map(held).fold(lowest, u32::max)
        };
        let read =
            |document: &Document<'_>, chunk: ChunkId| message.read(snapshot, document, chunk);
        is_complete = scan.run(&candidates, MOST_CHUNKS, floor, read)?;
        let best = scan.found.iter().max_by_key(|it| it.score);
        let is_settled =
            best.is_some_and(|it| it.is_program && message.is_convincing(&it.alignment));
        if is_settled || expectation == Expectation::Doubtful {
            break;
        }
    }

    let mut matches = scan.found;
    matches.retain(|it| expectation == Expectation::Likely || message.is_beyond_doubt(it));
    matches.sort_by_key(|it| {
        (Reverse(it.score), hints.distance(it.hit.line), it.hit.file, it.hit.line)
    });
    let is_convincing = matches.first().is_some_and(|best| message.is_convincing(&best.alignment));
    let hits = message.choose(search, matches)?;
    Ok(Formats {
        found: Found::new(Reading::Message, hits).complete_if(is_complete),
        is_convincing,
    })
}

/// Whether a word is a number, an address or a hash.
fn is_number(word: &str) -> bool {
    word.starts_with(|it: char| it.is_ascii_digit())
        || word.len() >= 4
            && word.contains(|it: char| it.is_ascii_digit())
            && word.bytes().all(|it| it.is_ascii_hexdigit())
}

/// Whether a text has enough words of its own to be looked up as a message.
pub(super) fn has_words(text: &str) -> bool {
    let words = fathom_text::words(text).map(|word| &text[word]);
    words.filter(|word| word.len() > 3 && !is_number(word) && !is_level(word)).nth(1).is_some()
}

impl<'a> Message<'a> {
    fn new(text: &'a str, hints: &'a Hints) -> Message<'a> {
        let subject = Subject::new(text);
        let (mut telling, mut keywords) = (0, HashSet::default());
        for (index, range) in subject.words.iter().enumerate() {
            let word = subject.word(index);
            let is_label = subject.text[range.end..].starts_with([':', ']'])
                || !word.contains(char::is_lowercase);
            if !(is_number(word) || index < 6 && is_label && is_level(word)) {
                telling |= 1 << index;
                keywords.extend((!is_stop_word(word)).then(|| word.to_ascii_lowercase()));
            }
        }
        Message { subject, hints, telling, keywords }
    }

    fn features(&self) -> Vec<TextFeature> {
        let Subject { text, words, .. } = &self.subject;
        let rarity_of = |index: usize| {
            let (word, range) = (self.subject.word(index), &words[index]);
            let is_like_value = word.contains(|it: char| it.is_ascii_digit())
                || text[..range.start].ends_with(['/', '\\', '.', '='])
                || text[range.end..].starts_with(['/', '\\']);
            let rarity = if is_like_value { rarity(word).min(1) } else { rarity(word) };
            (self.telling >> index & 1 == 1).then_some(rarity)
        };
        pairs_and_lone_words(text, words, rarity_of)
    }

    /// The best of `features`, and the keywords in any case, for a format with few pairs.
    fn with_words(&self, features: &[TextFeature]) -> Vec<TextFeature> {
        let is_pair = |it: &&TextFeature| matches!(it.feature, Feature::Pair { .. });
        let pairs = features.iter().filter(is_pair).take(MOST_FEATURES / 2).cloned();
        let mut unused = self.keywords.clone();
        let words = (0..self.subject.words.len()).filter_map(|index| {
            let word = unused.take(&self.subject.word(index).to_ascii_lowercase())?;
            let promise = rarity(&word);
            Some(TextFeature {
                feature: Feature::FoldedWord(word),
                words: index..index + 1,
                promise,
            })
        });
        pairs.chain(words).take(MOST_FEATURES).collect()
    }

    /// Whether a string holds any keyword. Most do not, and are not parsed.
    fn is_relevant(&self, text: &str) -> bool {
        let is_keyword = |word: &str| self.keywords.iter().any(|it| it.eq_ignore_ascii_case(word));
        fathom_text::words(text).any(|word| {
            let after_escape = fathom_text::word_after_escape(text, &word);
            is_keyword(&text[after_escape.unwrap_or(word)])
        })
    }

    fn read(
        &self,
        snapshot: &Snapshot,
        document: &Document<'_>,
        (file, chunk): ChunkId,
    ) -> Result<Vec<Match>> {
        let mut window = Window::read(document, chunk, (0, 0))?;
        let is_relevant = |text: &str| self.is_relevant(text);
        let strings = window.tokens.iter().filter(|(class, _)| *class == Class::String);
        let mut relevant =
            strings.map(|(_, it)| it).filter(|&it| is_relevant(&window.text[it.clone()]));
        let Some(first) = relevant.next() else { return Ok(Vec::new()) };
        let last = relevant.next_back().unwrap_or(first);
        let margin = |distance: usize| literals::LONGEST_GAP.saturating_sub(distance);
        let margins = (margin(first.start), margin(window.text.len() - last.end));
        if margins != (0, 0) {
            window = Window::read(document, chunk, margins)?;
        }

        let facts = snapshot.reader.facts(file);
        let is_program = rank::is_source(facts.flags) && is_code(facts.language);
        let mut matches = Vec::new();
        for line in literals::printed_lines(&window, is_relevant) {
            snapshot.cancellation.check()?;
            if line.text.len() > LONGEST_FORMAT {
                continue;
            }
            let parts = template::parse(&line.text, facts.language.name() == "tablegen");
            let Some(alignment) = self.subject.align(&parts).filter(|it| self.is_enough(it)) else {
                continue;
            };
            let spans: Vec<_> = line.literals.into_iter().map(|it| window.span_of(it)).collect();
            let Some(&start) = spans.first() else { continue };
            let function = document.chunk_at(start.start)?.function_at(start.start);
            let named = 3 * u32::from(function.is_some_and(|it| self.hints.mentions(it)));
            let affinity = 2 * (self.hints.affinity(facts.path) + named) as i32;
            // Tests and documents quote whole messages, values and all.
            let score = affinity + if is_program { alignment.score } else { alignment.score / 2 };
            let hit = Hit { spans, ..Hit::at(document, file, start, How::Format)? };
            matches.push(Match { hit, alignment, score, is_program });
        }
        Ok(matches)
    }

    /// How many telling words a format holds, and how many the message has.
    fn share(&self, alignment: &Alignment) -> (u32, u32) {
        ((alignment.words & self.telling).count_ones(), self.telling.count_ones())
    }

    /// Whether a format matches by more than chance.
    fn is_enough(&self, alignment: &Alignment) -> bool {
        let (held, all) = self.share(alignment);
        let words = (0..self.subject.words.len())
            .filter(|it| (alignment.words & self.telling) >> it & 1 == 1);
        let rarities: Vec<usize> =
            words.map(|it| rarity(self.subject.word(it))).filter(|&it| it > 0).collect();
        let is_most = 2 * held >= all;
        match rarities[..] {
            [] => false,
            _ if alignment.is_cut => is_most && held >= 2 || held >= CONVINCING_WORDS,
            [only] => {
                held == all || held >= 2 && (is_most || only >= SHORTEST_LONE_WORD) && only > 2
            }
            _ => is_most || alignment.score >= 12 * BYTE && rarities.iter().any(|&it| it > 2),
        }
    }

    fn is_convincing(&self, alignment: &Alignment) -> bool {
        let (held, all) = self.share(alignment);
        held >= CONVINCING_WORDS || held == all || held >= 3 && 2 * held >= all
    }

    /// Whether a format explains so much of some plain words that they are no question.
    fn is_beyond_doubt(&self, found: &Match) -> bool {
        let (held, all) = self.share(&found.alignment);
        let is_sentence = self.subject.text.starts_with(char::is_uppercase);
        let fewest = 3 + u32::from(found.alignment.is_cut) - u32::from(is_sentence);
        found.is_program && (held >= fewest && 4 * held >= 3 * all || held >= 6 && 2 * held >= all)
    }

    /// Of the sorted `matches`, those that are nearly as good as the best, with its emitters, and
    /// the best for each other part of the message, as where an error wraps another.
    fn choose(&self, search: &PlaceSearch<'_>, matches: Vec<Match>) -> Result<Vec<Hit>> {
        let best = matches.first().map_or(0, |best| best.score);
        let (mut hits, mut explained) = (Vec::new(), 0);
        for found in matches {
            let words = found.alignment.words & self.telling;
            let is_other_part =
                words & explained == 0 && words.count_ones() >= 3 && found.is_program;
            if hits.is_empty() {
                let emitters = emitters::of(search, &found.hit)?;
                hits.extend([found.hit].into_iter().chain(emitters));
            } else if is_other_part || found.score >= best - 2 * BYTE {
                hits.push(found.hit);
            } else {
                continue;
            }
            explained |= words;
        }
        Ok(hits)
    }
}

//! Finds the format string that a message was printed from.
//!
//! Nothing tells a message's own words from its values, so chunks are ranked by the pairs of words
//! that they share with it, and the strings of the best are matched against it as formats.

mod align;
mod emitters;
mod literals;
mod template;
mod words;

use std::cmp::Reverse;

use fathom_syntax::Class;

use super::candidates::{Candidates, ChunkId, ChunkScan};
use super::features::{TextFeature, most_promising};
use super::hints::Hints;
use super::lookup::{Found, Hit, PlaceSearch, is_program};
use super::window::Window;
use super::{How, Reading};
use crate::matching::Document;
use crate::{Result, Snapshot};
use align::{Alignment, BYTE};
use words::Message;

pub(super) use words::has_words;

/// Each round looks up more, until one gives a convincing format: so many of the most promising
/// features, or all with the single words, and then at most so many chunks.
const ROUNDS: [(Option<usize>, usize); 3] = [(Some(3), 48), (Some(8), 400), (None, 1000)];
/// How many chunks are read for a format that has only the message's first word.
const MOST_OPENINGS: usize = 400;
/// How many times the words that no format explains yet are looked up by themselves.
const MOST_OTHER_PARTS: usize = 3;
/// The last round reads this many chunks of programs, however many tests and documents fit better.
const FEWEST_PROGRAM_CHUNKS: usize = 24;
/// In bytes. A longer line of a string is data.
const LONGEST_FORMAT: usize = 4096;

/// How sure it is that a text is a message, which decides how far a format is sought.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Expectation {
    /// It reads like a question too, so only a format that explains nearly all of it counts.
    Doubtful,
    Likely,
    /// It is what another format leaves of a message, which is often only values.
    Remainder,
}

/// The formats of a message. The best is followed by the places that emit it.
pub(super) struct Formats {
    pub(super) found: Found,
    /// Whether the best explains so much that no other reading need be tried.
    pub(super) is_convincing: bool,
}

struct Match {
    hit: Hit,
    alignment: Alignment,
    /// Weighed by the kind of file and by the hints.
    score: i32,
    is_program: bool,
}

pub(super) fn formats(
    search: &PlaceSearch<'_>,
    text: &str,
    hints: &Hints,
    expectation: Expectation,
) -> Result<Formats> {
    let message = Message::new(text);
    let (mut matches, mut is_complete) = find(search, &message, hints, expectation)?;
    if expectation == Expectation::Doubtful {
        matches.retain(|it| it.is_program && message.is_beyond_doubt(&it.alignment));
    }
    sort(&mut matches, hints);
    let is_convincing = matches.first().is_some_and(|Match { alignment, .. }| {
        message.is_enough(alignment)
            && (message.is_convincing(alignment) || message.is_whole(alignment))
    });
    is_complete &= add_other_parts(search, &message, hints, &mut matches)?;
    let found = Found::new(Reading::Message, choose(search, &message, matches)?);
    Ok(Formats { found: found.complete_if(is_complete), is_convincing })
}

fn sort(matches: &mut [Match], hints: &Hints) {
    matches.sort_by_key(|Match { score, hit, .. }| {
        (Reverse(*score), hints.distance(hit.line), hit.file, hit.line)
    });
}

/// Adds the formats of what stands before and after the best of the sorted `matches`, whose rare
/// words hid theirs. False if too many chunks were candidates.
fn add_other_parts(
    search: &PlaceSearch<'_>,
    message: &Message<'_>,
    hints: &Hints,
    matches: &mut Vec<Match>,
) -> Result<bool> {
    let Some(best) = matches.first().filter(|it| it.is_program) else { return Ok(true) };
    let (mut explained, mut is_complete) = (best.alignment.covered, true);
    for _ in 0..MOST_OTHER_PARTS {
        let Some(rest) = message.rest(explained) else { break };
        let (mut others, has_all) = find(search, &rest, hints, Expectation::Remainder)?;
        is_complete &= has_all;
        others.retain(|it| {
            let is_apart = it.alignment.words & explained == 0 && !it.alignment.is_cut;
            it.is_program && is_apart && rest.own_words(it.alignment.words).count_ones() >= 2
        });
        sort(&mut others, hints);
        let Some(best) = others.first() else { break };
        explained |= best.alignment.covered;
        matches.extend(others);
    }
    sort(&mut matches[1..], hints);
    Ok(is_complete)
}

/// The formats that match, and whether every chunk that might hold a better one was read.
fn find(
    search: &PlaceSearch<'_>,
    message: &Message<'_>,
    hints: &Hints,
    expectation: Expectation,
) -> Result<(Vec<Match>, bool)> {
    let (all, snapshot) = (message.features(), search.snapshot);
    let (mut scan, mut is_complete) = (ChunkScan::<Match>::new(search, hints), true);
    let is_doubtful = expectation == Expectation::Doubtful;
    let rounds = match expectation {
        Expectation::Doubtful if message.is_mostly_stop_words() => &ROUNDS[1..],
        Expectation::Likely => &ROUNDS[..],
        Expectation::Doubtful | Expectation::Remainder => &ROUNDS[1..2],
    };
    let read = |document: &Document<'_>, chunk| read(snapshot, document, chunk, message, hints);
    for &(count, most_chunks) in rounds {
        let features = match count {
            Some(count) => most_promising(&all, count),
            None => message.with_keywords(&all),
        };
        let candidates =
            Candidates::find_discounted(search, &features, 0, |it| message.discount(it))?;
        let lowest = match count {
            // Half of a sentence's words may be one of three pairs, and the commonest.
            Some(_) if is_doubtful && message.is_sentence() => candidates.total_weight() / 4,
            Some(_) if is_doubtful => candidates.total_weight() / 2,
            Some(_) => candidates.top_weight() / 3,
            None => (candidates.top_weight() / 2)
                .min(candidates.weight_above(FEWEST_PROGRAM_CHUNKS, |it| search.is_program(it))),
        };
        // A format that explains more than one that is found has about all of its features.
        let floor = |found: &[Match]| {
            let programs = found.iter().filter(|it| it.is_program);
            let held = programs.map(|it| held_weight(&it.alignment, &features, &candidates));
            lowest.max(held.max().unwrap_or(0) * 4 / 5)
        };
        is_complete = scan.run(&candidates, most_chunks, floor, read)?;
        let best = scan.found.iter().max_by_key(|it| it.score);
        // Single words are tried for a likely question only if values have spoilt all its pairs.
        if is_doubtful && candidates.top_weight() > 0
            || is_complete
                && best.is_some_and(|it| it.is_program && message.is_convincing(&it.alignment))
        {
            break;
        }
    }
    // A format of few words may have no pair, and the rare words of its values outweigh it.
    let is_settled = |found: &[Match]| {
        let mut programs = found.iter().filter(|it| it.is_program).map(|it| &it.alignment);
        programs.any(|it| message.is_convincing(it) && !it.is_recased || message.frames(it))
    };
    if expectation == Expectation::Likely
        && !is_settled(&scan.found)
        && (message.may_have_one_word() || scan.found.iter().any(|it| it.alignment.is_recased))
        && let Some(opening) = message.opening()
    {
        let candidates = Candidates::find(search, &[opening], 0)?;
        let floor = |found: &[Match]| if is_settled(found) { u32::MAX } else { 0 };
        is_complete &= scan.run(&candidates, MOST_OPENINGS, floor, read)?;
    }
    Ok((scan.found, is_complete))
}

/// The weight of the features that lie within the literal text of a format.
fn held_weight(alignment: &Alignment, features: &[TextFeature], candidates: &Candidates) -> u32 {
    let is_held = |it: &TextFeature| it.words.clone().all(|word| alignment.words >> word & 1 == 1);
    let weighted = features.iter().zip(&candidates.weights);
    weighted.filter(|(feature, _)| is_held(feature)).map(|(_, weight)| weight).sum()
}

/// The chunk with as much of its neighbours as its relevant strings may be joined to, if it has any.
fn window(document: &Document<'_>, chunk: usize, message: &Message<'_>) -> Result<Option<Window>> {
    let window = Window::read(document, chunk, (0, 0))?;
    let strings = window.tokens.iter().filter(|(class, _)| *class == Class::String);
    let mut relevant = strings.filter(|(_, it)| message.is_relevant(&window.text[it.clone()]));
    let Some(first) = relevant.next() else { return Ok(None) };
    let last = relevant.next_back().unwrap_or(first);
    let margin = |distance: usize| literals::LONGEST_GAP.saturating_sub(distance);
    match (margin(first.1.start), margin(window.text.len() - last.1.end)) {
        (0, 0) => Ok(Some(window)),
        margins => Window::read(document, chunk, margins).map(Some),
    }
}

fn read(
    snapshot: &Snapshot,
    document: &Document<'_>,
    (file, chunk): ChunkId,
    message: &Message<'_>,
    hints: &Hints,
) -> Result<Vec<Match>> {
    let Some(window) = window(document, chunk, message)? else { return Ok(Vec::new()) };
    let facts = snapshot.reader.facts(file);
    let (is_program, is_diagnostic) = (is_program(facts), facts.language.name() == "tablegen");
    let mut matches = Vec::new();
    let lines = literals::printed_lines(&window, |text| message.is_relevant(text));
    for line in lines.into_iter().filter(|line| line.text.len() <= LONGEST_FORMAT) {
        snapshot.cancellation.check()?;
        let aligned = message.subject.align(&template::parse(&line.text, is_diagnostic));
        let counts = |it: &Alignment| message.is_enough(it) || is_program && message.frames(it);
        let Some(alignment) = aligned.filter(counts) else { continue };
        let spans: Vec<_> = line.literals.into_iter().map(|it| window.span_of(it)).collect();
        let Some(&first) = spans.first() else { continue };
        let function = document.chunk_at(first.start)?.function_at(first.start);
        let named = 3 * u32::from(function.is_some_and(|it| hints.mentions(it)));
        let affinity = 2 * (hints.affinity(facts.path) + named) as i32;
        // Tests and documents quote whole messages, values and all.
        let score = affinity + message.score(&alignment) * if is_program { 5 } else { 2 } / 5;
        let hit = Hit { spans, ..Hit::at(document, file, first, How::Format)? };
        matches.push(Match { hit, alignment, score, is_program });
    }
    Ok(matches)
}

/// Of the sorted `matches`: the best with its emitters, those that are nearly as good, and the best
/// for each other part of the message, as where one error wraps another. A string that is only a
/// value comes after the format that prints it, however much longer it is, and so does one that
/// could not have printed the message, since its case differs.
fn choose(
    search: &PlaceSearch<'_>,
    message: &Message<'_>,
    mut matches: Vec<Match>,
) -> Result<Vec<Hit>> {
    let Some(&Match { score: best, alignment: inner, .. }) = matches.first() else {
        return Ok(Vec::new());
    };
    let is_outer = |Match { alignment, is_program, .. }: &Match| {
        *is_program
            && (message.encloses(alignment, &inner)
                || inner.is_recased && message.frames(alignment))
    };
    if let Some(outer) = matches.iter().position(is_outer) {
        matches[..=outer].rotate_right(1);
    }
    let (mut hits, mut explained) = (Vec::new(), 0);
    for found in matches {
        let words = message.held(&found.alignment);
        let says_much = words.count_ones() >= 2 || message.frames(&found.alignment);
        let is_other_part = words & explained == 0 && says_much && found.is_program;
        if hits.is_empty() {
            let emitters = emitters::of(search, &found.hit)?;
            hits.extend([found.hit].into_iter().chain(emitters));
        } else if is_other_part || found.score >= best - 4 * BYTE {
            hits.push(found.hit);
        } else {
            continue;
        }
        explained |= words;
    }
    Ok(hits)
}

//! What a file's text and symbols say for it, and which of its lines answers best.

use fathom_store::Chunk;
use fathom_syntax::{Class, Kind};
use fathom_text::next_line_start;

use super::Question;
use super::finder::{Occurrence, SURE, share_of};
use super::signals::{ByTerm, Signal, Signals, dot, strongest};

/// A chunk is longer only through a line of data or minified code. The rest of it is passed over.
const LONGEST_TEXT: usize = 64 << 10;
/// In bytes: the length of a usual file, of a line or two, and of a file's opening comment.
const USUAL_FILE: f32 = 10_000.0;
const SENTENCE: usize = 200;
const OPENING: f32 = 3000.0;

/// As much of a chunk or a line as is looked at.
pub(super) fn start_of(text: &str) -> &str {
    &text[..text.floor_char_boundary(LONGEST_TEXT)]
}

/// A chunk with the terms in it.
pub(super) struct Passage<'a> {
    chunk: &'a Chunk,
    text: &'a str,
    found: Vec<Occurrence>,
}

impl<'a> Passage<'a> {
    pub(super) fn new(chunk: &'a Chunk, question: &Question<'_>) -> Passage<'a> {
        let text = start_of(chunk.text());
        Passage { chunk, text, found: question.finder.in_text(text) }
    }

    /// The occurrences that start between these offsets of the text.
    fn between(&self, start: usize, end: usize) -> &[Occurrence] {
        let from = |offset: usize| self.found.partition_point(|it| it.range.start < offset);
        &self.found[from(start)..from(end)]
    }

    /// For each symbol with a term in its name, where that starts and its [`Signal::Symbol`].
    fn symbols(&self, weights: &ByTerm) -> impl Iterator<Item = (usize, f32)> {
        self.chunk.symbols().filter_map(move |found| {
            let (name, kind) = (found.symbol.name, found.symbol.kind);
            let start = name.start.checked_sub(self.chunk.place().offset)? as usize;
            let inside = self.between(start, start + name.range().len());
            if inside.is_empty() || kind.is_local() {
                return None;
            }
            let share = share_of(self.chunk.slice(name), inside, start);
            Some((start, dot(&strongest(inside), weights) * share * importance(kind)))
        })
    }

    /// The most weight that terms within a [`SENTENCE`] have.
    fn best_sentence(&self, weights: &ByTerm) -> f32 {
        let (mut latest, mut best) = (Vec::<&Occurrence>::new(), 0f32);
        for next in self.found.iter().filter(|it| it.strength >= SURE) {
            latest
                .retain(|it| it.term != next.term && it.range.start + SENTENCE >= next.range.start);
            latest.push(next);
            best = best.max(latest.iter().map(|it| it.strength * weights[it.term]).sum());
        }
        best
    }

    /// The score of each line that has a term, and the offset in the file of its first. A line gains
    /// by its terms, by those around it, and by defining something that is named after them.
    fn lines(&self, weights: &ByTerm) -> impl Iterator<Item = (f32, u32)> {
        let symbols: Vec<(usize, f32)> = self.symbols(weights).collect();
        let mut rest = &self.found[..];
        std::iter::from_fn(move || {
            let start = rest.first()?.range.start;
            let end = next_line_start(self.text, start);
            let own;
            (own, rest) = rest.split_at(rest.partition_point(|it| it.range.start < end).max(1));
            let offset = self.chunk.place().offset + start as u32;
            if self.chunk.class_at(offset) == Some(Class::Include) {
                return Some((0.0, offset));
            }
            let around = self.between(start.saturating_sub(SENTENCE), end + SENTENCE);
            let named = &symbols[..symbols.partition_point(|&(at, _)| at < end)];
            let line_start = self.text[..start].rfind(['\n', '\r']).unwrap_or(0);
            let named = named.iter().rev().take_while(|&&(at, _)| at >= line_start);
            let symbol = named.map(|&(_, score)| score).fold(0.0, f32::max);
            let [own, around] = [own, around].map(|it| dot(&strongest(it), weights));
            Some((own + around / 2.0 + 2.0 * symbol, offset))
        })
    }
}

fn importance(kind: Kind) -> f32 {
    match kind.prominence() {
        5 => 1.0,
        4 => 0.8,
        1 => 0.6,
        3 => 0.4,
        _ => 0.2,
    }
}

/// Sets the signals that take reading.
pub(super) fn weigh(passages: &[Passage<'_>], weights: &ByTerm, signals: &mut Signals) {
    let [mut counts, mut compounds, mut opening] = [ByTerm::default(); 3];
    for passage in passages {
        for (place, it) in passage.found.iter().enumerate() {
            let offset = passage.chunk.place().offset as f32 + it.range.start as f32;
            counts[it.term] += it.strength;
            opening[it.term] = opening[it.term].max(it.strength / (1.0 + offset / OPENING));
            let following = passage.found[place + 1..].iter();
            for next in following.take_while(|next| next.range.start <= it.range.end + 1) {
                if next.term != it.term && next.range.start >= it.range.end {
                    compounds[it.term] += it.strength * next.strength;
                    compounds[next.term] += it.strength * next.strength;
                }
            }
        }
        signals[Signal::Sentence] = signals[Signal::Sentence].max(passage.best_sentence(weights));
        let symbols = passage.symbols(weights).map(|(_, score)| score);
        signals[Signal::Symbol] = symbols.fold(signals[Signal::Symbol], f32::max);
    }
    let length = passages.iter().map(|it| it.text.len()).sum::<usize>() as f32 / USUAL_FILE;
    // BM25's saturation, with k1 as given and b = 0.5.
    let saturated =
        |counts: ByTerm, k1: f32| counts.map(|it| it / (it + k1 * (1.0 + length) / 2.0));
    signals[Signal::Frequency] = dot(&saturated(counts, 6.0), weights);
    signals[Signal::Compound] = dot(&saturated(compounds, 1.5), weights);
    signals[Signal::Density] = dot(&counts.map(|it| (it / (length + 0.3)).ln_1p() / 4.0), weights);
    signals[Signal::Opening] = dot(&opening, weights);
}

/// An offset in the best line, which among equals is the first. The file's start if none has a term.
pub(super) fn best_line(passages: &[Passage<'_>], weights: &ByTerm) -> u32 {
    let lines = passages.iter().flat_map(|passage| passage.lines(weights));
    lines.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1))).map_or(0, |(_, offset)| offset)
}

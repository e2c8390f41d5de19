//! Finds pasted source text, whatever its spacing, and also where it has changed a little.

mod pasted;
mod similar;

use std::cmp::Reverse;
use std::ops::Range;

use fathom_store::CHUNK_LENGTH;
use fathom_text::{CharClass, classify};
use memchr::memmem;

use super::candidates::{Candidates, ChunkId, ChunkScan};
use super::features::{Feature, TextFeature, most_promising, pairs_and_lone_words, rarity};
use super::hints::Hints;
use super::lookup::{Found, Hit, PlaceSearch, is_code};
use super::window::Window;
use super::{How, Reading};
use crate::Result;
use crate::matching::Document;
use similar::Shingles;

pub(super) use pasted::{Hunk, hunks};

const EXACT_FEATURES: usize = 3;
const SIMILAR_FEATURES: usize = 12;
/// The most chunks that are read for one text.
const MOST_EXACT_CHUNKS: usize = 2000;
const MOST_SIMILAR_CHUNKS: usize = 300;
/// Whole lines come first, and are sought until so many times the wanted places are parts of lines.
const SPARE_OCCURRENCES: usize = 20;
/// A shorter part of a word is the start of too many others to be looked up.
const SHORTEST_PART: usize = 3;

/// The places that hold a text but for its spacing.
pub(super) struct Exact {
    pub(super) found: Found,
    /// Whether the best is code, and not part of a comment, a string or a document.
    pub(super) is_code: bool,
    /// Whether the best is all of its lines.
    pub(super) is_whole_line: bool,
}

/// How much of its surroundings an occurrence takes. The greater is the better.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
enum Extent {
    PartOfWord,
    Words,
    Lines,
}

struct Occurrence {
    hit: Hit,
    extent: Extent,
    is_code: bool,
}

/// One way to read the pasted text.
struct Snippet<'a> {
    text: &'a str,
    words: Vec<Range<usize>>,
    features: Vec<TextFeature>,
    /// How many bytes beside a chunk the text may take.
    margin: usize,
}

impl<'a> Snippet<'a> {
    fn new(text: &'a str) -> Snippet<'a> {
        let words: Vec<_> = fathom_text::words(text).collect();
        let mut features =
            pairs_and_lone_words(text, &words, |index| Some(rarity(&text[words[index].clone()])));
        let marks = fathom_text::marks(text);
        if words.is_empty() && !marks.is_empty() {
            features.push(TextFeature { feature: Feature::Marks(marks), words: 0..0, promise: 0 });
        }
        // The source may be indented far more deeply.
        let margin = if text.contains('\n') { 2 * text.len() } else { 0 };
        Snippet { text, words, features, margin }
    }

    fn reach(&self) -> usize {
        self.margin.div_ceil(CHUNK_LENGTH)
    }

    /// The features that hold if the text starts and ends in the middle of words.
    fn features_if_cut(&self) -> Vec<TextFeature> {
        let Some((first, last)) = self.words.first().zip(self.words.last()) else {
            return Vec::new();
        };
        let whole = usize::from(first.start == 0)
            ..self.words.len() - usize::from(last.end == self.text.len());
        let is_whole =
            |it: &&TextFeature| whole.start <= it.words.start && it.words.end <= whole.end;
        let mut features: Vec<TextFeature> =
            self.features.iter().filter(is_whole).cloned().collect();
        if features.iter().all(|it| it.promise == 0) {
            let longest = self.words.iter().max_by_key(|word| word.len()).unwrap_or(first);
            let (text, is_start_open) = (self.text[longest.clone()].to_owned(), longest.start == 0);
            if text.len() >= SHORTEST_PART {
                let feature = Feature::PartOfWord { text, is_start_open };
                features.insert(0, TextFeature { feature, words: 0..0, promise: 1 });
            }
        }
        features
    }
}

/// Finds `text` as it is or, failing that, without line numbers and the marks of a diff.
pub(super) fn exact(search: &PlaceSearch<'_>, text: &str, hints: &Hints) -> Result<Exact> {
    let mut is_complete = true;
    for text in pasted::readings(text) {
        let snippet = Snippet::new(&text);
        let squeezed = squeeze(&text);
        let (finder, wanted) = (memmem::Finder::new(&squeezed), search.wanted());
        let read = |document: &Document<'_>, (file, chunk): ChunkId| {
            let window = Window::read(document, chunk, (snippet.margin, snippet.margin))?;
            let mut ranges = occurrences(&window.text, &finder);
            ranges.sort_by_cached_key(|range| Reverse(extent(&window.text, range)));
            let describe = |range: Range<usize>| {
                Ok(Occurrence {
                    extent: extent(&window.text, &range),
                    is_code: is_code(document.language()) && !window.is_quoted(&range),
                    hit: Hit::at(document, file, window.span_of(range), How::Exact)?,
                })
            };
            ranges.into_iter().map(describe).collect()
        };
        let mut scan = ChunkScan::<Occurrence>::new(search, hints);
        for features in [snippet.features.clone(), snippet.features_if_cut()] {
            let features = most_promising(&features, EXACT_FEATURES);
            let candidates = Candidates::find(search, &features, snippet.reach())?;
            if candidates.weights.contains(&0) {
                continue;
            }
            let floor = |found: &[Occurrence]| {
                let best = found.iter().filter(|it| it.extent == Extent::Lines);
                let distinct = Found::new(Reading::Code, best.map(|it| it.hit.clone()));
                let has_enough =
                    distinct.hits.len() >= wanted || found.len() >= SPARE_OCCURRENCES * wanted;
                if has_enough { u32::MAX } else { candidates.total_weight() }
            };
            let most_chunks = MOST_EXACT_CHUNKS / (1 + 2 * snippet.reach());
            is_complete &= scan.run(&candidates, most_chunks, floor, read)?;
            if !scan.found.is_empty() {
                return Ok(rank(search, scan.found, hints, is_complete));
            }
        }
    }
    Ok(rank(search, Vec::new(), hints, is_complete))
}

/// Whether code has `text` just as it is, in whole words and outside comments and strings.
pub(super) fn is_in_code(search: &PlaceSearch<'_>, text: &str) -> Result<bool> {
    let features = most_promising(&Snippet::new(text).features, EXACT_FEATURES);
    let (candidates, hints) = (Candidates::find(search, &features, 0)?, Hints::default());
    let read = |document: &Document<'_>, (_, chunk): ChunkId| {
        if !is_code(document.language()) || !document.chunk(chunk)?.text().contains(text) {
            return Ok(Vec::new());
        }
        let window = Window::read(document, chunk, (0, 0))?;
        let ranges = window.text.match_indices(text).map(|(at, _)| at..at + text.len());
        let counts = |range: &Range<usize>| {
            extent(&window.text, range) != Extent::PartOfWord && !window.is_quoted(range)
        };
        Ok(ranges.filter(counts).take(1).collect())
    };
    let mut scan = ChunkScan::<Range<usize>>::new(search, &hints);
    let floor = |found: &[_]| if found.is_empty() { candidates.total_weight() } else { u32::MAX };
    if !candidates.weights.contains(&0) {
        scan.run(&candidates, MOST_EXACT_CHUNKS, floor, read)?;
    }
    Ok(!scan.found.is_empty())
}

fn rank(
    search: &PlaceSearch<'_>,
    mut all: Vec<Occurrence>,
    hints: &Hints,
    is_complete: bool,
) -> Exact {
    all.sort_by_cached_key(|Occurrence { hit, extent, is_code }| {
        let affinity = hints.affinity(search.path(hit.file));
        let merit = (affinity, *extent, *is_code, search.is_program(hit.file));
        (Reverse(merit), hints.distance(hit.line), hit.file, hit.line)
    });
    Exact {
        is_code: all.first().is_some_and(|best| best.is_code),
        is_whole_line: all.first().is_some_and(|best| best.extent == Extent::Lines),
        found: Found::new(Reading::Code, all.into_iter().map(|it| it.hit)).complete_if(is_complete),
    }
}

/// Finds the stretches that have most of the tokens of `text`, in its order.
pub(super) fn similar(search: &PlaceSearch<'_>, text: &str, hints: &Hints) -> Result<Found> {
    let readings = pasted::readings(text);
    let mut scored: Vec<(u32, Hit)> = Vec::new();
    let mut is_complete = true;
    for text in readings.iter().skip(usize::from(readings.len() > 1)) {
        let (snippet, shingles) = (Snippet::new(text), Shingles::new(text));
        let features = most_promising(&snippet.features, SIMILAR_FEATURES);
        let candidates = Candidates::find(search, &features, snippet.reach())?;
        let lowest = candidates.total_weight() * 2 / 5;
        let near_top = lowest.max(candidates.top_weight() * 3 / 4);
        let read = |document: &Document<'_>, (file, chunk): ChunkId| {
            let window = Window::read(document, chunk, (snippet.margin, snippet.margin))?;
            let Some((score, range)) = shingles.best_in(&window.text) else {
                return Ok(Vec::new());
            };
            Ok(vec![(score, Hit::at(document, file, window.span_of(range), How::Similar)?)])
        };
        let mut scan = ChunkScan::new(search, hints);
        let floor = |found: &[(u32, Hit)]| if found.is_empty() { lowest } else { near_top };
        let most_chunks = MOST_SIMILAR_CHUNKS / (1 + snippet.reach());
        is_complete &= scan.run(&candidates, most_chunks, floor, read)?;
        scored.extend(scan.found);
    }
    scored.sort_by_cached_key(|(score, hit)| {
        let affinity = hints.affinity(search.path(hit.file));
        (Reverse((*score, affinity, search.is_program(hit.file))), hit.file, hit.line)
    });
    let best = scored.first().map_or(0, |(score, _)| *score);
    let hits = scored.into_iter().take_while(|(score, _)| *score >= best * 4 / 5);
    Ok(Found::new(Reading::Code, hits.map(|(_, hit)| hit)).complete_if(is_complete))
}

fn squeeze(text: &str) -> Vec<u8> {
    text.bytes().filter(|byte| !byte.is_ascii_whitespace()).collect()
}

/// Where `text` holds what `finder` looks for, once its white space is taken out. Of those that
/// start on one line, only the first is given.
fn occurrences(text: &str, finder: &memmem::Finder<'_>) -> Vec<Range<usize>> {
    let (squeezed, length) = (squeeze(text), finder.needle().len());
    let mut kept = text.bytes().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace());
    let (mut ranges, mut passed, mut line_end) = (Vec::new(), 0, 0);
    for at in finder.find_iter(&squeezed).filter(|_| length > 0) {
        let Some((start, _)) = kept.nth(at - passed) else { break };
        let last = if length > 1 { kept.nth(length - 2).map_or(start, |it| it.0) } else { start };
        passed = at + length;
        if start >= line_end {
            line_end = text[start..].find('\n').map_or(text.len(), |end| start + end);
            ranges.push(start..last + 1);
        }
    }
    ranges
}

fn extent(text: &str, range: &Range<usize>) -> Extent {
    let (before, own, after) = (&text[..range.start], &text[range.clone()], &text[range.end..]);
    let is_word = |it: char| classify(it) == CharClass::Word;
    let before_in_line = before.trim_end_matches([' ', '\t']);
    let after_in_line = after.trim_start_matches([' ', '\t', '\r', ';', ',', '{', '\\']);
    if before_in_line.chars().next_back().is_none_or(|it| it == '\n')
        && after_in_line.chars().next().is_none_or(|it| it == '\n')
    {
        Extent::Lines
    } else if before.ends_with(is_word) && own.starts_with(is_word)
        || own.ends_with(is_word) && after.starts_with(is_word)
    {
        Extent::PartOfWord
    } else {
        Extent::Words
    }
}

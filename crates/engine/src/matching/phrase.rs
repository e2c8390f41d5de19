//! Words and marks in a row.
//!
//! The postings point at chunks that hold one part of the phrase, its anchor. From each occurrence
//! of that the others are sought to both sides, into further chunks only if it comes to that.

use std::ops::{Range, RangeInclusive};

use fathom_store::{Chunk, TermPattern};
use fathom_syntax::Span;
use fathom_text::{
    CharClass, Lexemes, escape_at, is_after_escape, lexemes, may_have_escapes, straight_quote,
    word_after_escape,
};

use super::Document;
use super::matcher::{Take, is_identifier};
use crate::Result;

#[derive(Debug)]
pub(crate) struct Phrase {
    pub(crate) parts: Vec<PhrasePart>,
    /// An index into `parts`.
    pub(crate) anchor: usize,
    /// How far the parts may be out of place, from the one furthest early to the one furthest late.
    pub(crate) slop: u32,
    pub(crate) stream: Stream,
    /// The characters that a match may not cross. If there are any, the line feed is one.
    pub(crate) boundaries: &'static [char],
}

#[derive(Clone, Debug)]
pub(crate) struct PhrasePart {
    pub(crate) class: CharClass,
    pub(crate) pattern: TermPattern,
}

/// Which lexemes of the text count.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Stream {
    Everything,
    WordsAndMarks,
    Identifiers,
}

/// How a phrase takes escapes such as `\n`. It matches if it does in either reading.
#[derive(Clone, Copy, Eq, PartialEq)]
enum Reading {
    /// As the words and marks that they are written with. The phrase may still start after one.
    AsWritten,
    SkippingEscapes,
}

#[derive(Clone)]
struct Lexeme<'a> {
    class: CharClass,
    chunk: &'a Chunk,
    /// In the chunk's composed text.
    range: Range<usize>,
}

impl Lexeme<'_> {
    fn span(&self) -> Span {
        self.chunk.span_of_composed(self.range.clone())
    }

    /// `Boiler`, if this is the `nBoiler` of `\nBoiler`.
    fn after_escape(&self) -> Option<Self> {
        let range = word_after_escape(self.chunk.composed_text(), &self.range)?;
        Some(Lexeme { range, ..*self })
    }
}

impl PhrasePart {
    fn matches(&self, lexeme: &Lexeme<'_>) -> bool {
        let text = || &lexeme.chunk.composed_text()[lexeme.range.clone()];
        let straight = || text().chars().next().and_then(straight_quote);
        lexeme.class == self.class && self.pattern.matches(straight().unwrap_or_else(text))
    }
}

impl Phrase {
    pub(crate) fn find(&self, document: &Document<'_>, index: usize, take: Take<'_>) -> Result<()> {
        let (chunk, part) = (document.chunk(index)?, &self.parts[self.anchor]);
        let text = chunk.composed_text();
        let lexeme = |(class, range)| Lexeme { class, chunk, range };
        let anchors: &mut dyn Iterator<Item = Lexeme<'_>> = if part.class == CharClass::Word {
            &mut part.pattern.words_in(text).map(|range| lexeme((CharClass::Word, range)))
        } else {
            &mut lexemes(text).map(lexeme).filter(|lexeme| part.matches(lexeme))
        };

        let mut sides =
            [Side::new(document, chunk, self, false), Side::new(document, chunk, self, true)];
        let (mut sightings, has_escapes) = (Vec::new(), may_have_escapes(text));
        for anchor in anchors.filter(|anchor| self.counts(anchor, document)) {
            let mut found = None;
            for reading in [Reading::AsWritten, Reading::SkippingEscapes] {
                if self.can_anchor(&anchor, reading) {
                    sides.iter_mut().for_each(|side| side.start_at(index, &anchor, reading));
                    let own = self.around(anchor.span(), &mut sides, &mut sightings)?;
                    found = found.into_iter().chain(own).reduce(cover);
                }
                if !has_escapes && sides.iter().all(|side| side.index == index) {
                    break;
                }
            }
            if !take(found)? {
                break;
            }
        }
        Ok(())
    }

    fn counts(&self, lexeme: &Lexeme<'_>, document: &Document<'_>) -> bool {
        match self.stream {
            Stream::Everything => true,
            Stream::WordsAndMarks => lexeme.class != CharClass::Quote,
            Stream::Identifiers => {
                lexeme.class == CharClass::Word
                    && is_identifier(lexeme.chunk, &lexeme.range, document.language())
            }
        }
    }

    /// Whether the phrase is read in this way, and `lexeme` can then stand for its anchor.
    fn can_anchor(&self, lexeme: &Lexeme<'_>, reading: Reading) -> bool {
        let text = lexeme.chunk.composed_text();
        match reading {
            Reading::AsWritten => self.anchor == 0 || !is_after_escape(text, &lexeme.range),
            Reading::SkippingEscapes => {
                self.stream == Stream::WordsAndMarks
                    && escape_at(text, lexeme.range.start).is_none()
            }
        }
    }

    /// What the matches through one `anchor` cover.
    fn around(
        &self,
        anchor: Span,
        sides: &mut [Side<'_>; 2],
        sightings: &mut Vec<Vec<PartMatch>>,
    ) -> Result<Option<Span>> {
        if !self.sight(sides, sightings)? {
            return Ok(None);
        }
        // Every match has its parts out of place by one of these ranges.
        let slop = self.slop as isize;
        let matches =
            (-slop..=0).filter_map(|earliest| fit(anchor, sightings, earliest..=earliest + slop));
        Ok(matches.reduce(cover))
    }

    /// Lists where each part but the anchor stands within reach. False once one stands nowhere.
    fn sight(
        &self,
        sides: &mut [Side<'_>; 2],
        sightings: &mut Vec<Vec<PartMatch>>,
    ) -> Result<bool> {
        sightings.resize_with(self.parts.len() - 1, Vec::new);
        let others = self.parts.iter().enumerate().filter(|&(index, _)| index != self.anchor);
        for ((index, part), own) in others.zip(sightings) {
            own.clear();
            for shift in -(self.slop as isize)..=self.slop as isize {
                let distance = index as isize - self.anchor as isize + shift;
                let Some(steps) = distance.unsigned_abs().checked_sub(1) else { continue };
                let Some(lexeme) = sides[usize::from(distance > 0)].get(steps)? else { continue };
                let may_follow_escape = index == 0 && self.stream != Stream::Identifiers;
                let shorter = may_follow_escape.then(|| lexeme.after_escape()).flatten();
                let found = [lexeme].into_iter().chain(&shorter).find(|it| part.matches(it));
                own.extend(found.map(|lexeme| PartMatch { shift, distance, span: lexeme.span() }));
            }
            if own.is_empty() {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// A lexeme that matches a part.
struct PartMatch {
    /// How far it is from where the part belongs.
    shift: isize,
    /// How far it is from the anchor.
    distance: isize,
    span: Span,
}

/// If each part has a lexeme of its own that is out of place by one of `shifts`, all such lexemes.
fn fit(anchor: Span, sightings: &[Vec<PartMatch>], shifts: RangeInclusive<isize>) -> Option<Span> {
    let (mut touched, mut taken) = (anchor, Vec::new());
    for own in sightings {
        let own = &own[own.partition_point(|sighting| sighting.shift < *shifts.start())..];
        let own = &own[..own.partition_point(|sighting| sighting.shift <= *shifts.end())];
        touched = cover(touched, cover(own.first()?.span, own.last()?.span));
        if shifts.start() < shifts.end() {
            // Equal parts take their lexemes in order, so the earliest free one is never a mistake.
            taken.push(
                own.iter()
                    .map(|sighting| sighting.distance)
                    .find(|distance| !taken.contains(distance))?,
            );
        }
    }
    Some(touched)
}

fn cover(a: Span, b: Span) -> Span {
    Span { start: a.start.min(b.start), end: a.end.max(b.end) }
}

/// The lexemes on one side of an anchor, read as far as they are asked for.
struct Side<'a> {
    document: &'a Document<'a>,
    phrase: &'a Phrase,
    is_forward: bool,
    reading: Reading,
    index: usize,
    chunk: &'a Chunk,
    rest: Lexemes<'a>,
    /// Where `rest` begins, as long as it is in the anchor's chunk.
    edge: usize,
    seen: Vec<Lexeme<'a>>,
}

impl<'a> Side<'a> {
    fn new(
        document: &'a Document<'a>,
        chunk: &'a Chunk,
        phrase: &'a Phrase,
        is_forward: bool,
    ) -> Self {
        Side {
            document,
            phrase,
            is_forward,
            reading: Reading::AsWritten,
            index: 0,
            chunk,
            rest: lexemes(""),
            edge: 0,
            seen: Vec::new(),
        }
    }

    fn start_at(&mut self, index: usize, anchor: &Lexeme<'a>, reading: Reading) {
        let text = anchor.chunk.composed_text();
        let Range { mut start, end } = anchor.range;
        if reading == Reading::AsWritten && is_after_escape(text, &anchor.range) {
            // What comes before `Boiler` in `\nBoiler` is what comes before `nBoiler`.
            start = text[..start].trim_end_matches(|it: char| it.is_ascii_alphanumeric()).len();
        }
        let range = if self.is_forward { end..text.len() } else { 0..start };
        self.edge = if self.is_forward { end } else { start };
        (self.index, self.chunk, self.reading) = (index, anchor.chunk, reading);
        self.rest = self.lexemes().within(range);
        self.seen.clear();
    }

    fn lexemes(&self) -> Lexemes<'a> {
        lexemes(self.chunk.composed_text())
            .skipping_escapes(self.reading == Reading::SkippingEscapes)
    }

    /// The lexeme with `steps` others between it and the anchor.
    fn get(&mut self, steps: usize) -> Result<Option<&Lexeme<'a>>> {
        while self.seen.len() <= steps {
            match if self.is_forward { self.rest.next() } else { self.rest.next_back() } {
                Some((_, range)) if self.crosses_boundary(&range) => {
                    self.rest = lexemes("");
                    return Ok(None);
                }
                Some((class, range)) => {
                    self.edge = if self.is_forward { range.end } else { range.start };
                    let lexeme = Lexeme { class, chunk: self.chunk, range };
                    if self.phrase.counts(&lexeme, self.document) {
                        self.seen.push(lexeme);
                    }
                }
                None if self.enter_next_chunk()? => {}
                None => return Ok(None),
            }
        }
        Ok(self.seen.get(steps))
    }

    /// Whether a boundary lies between the last lexeme and the `next`.
    fn crosses_boundary(&self, next: &Range<usize>) -> bool {
        let gap = if self.is_forward { self.edge..next.start } else { next.end..self.edge };
        let boundaries = self.phrase.boundaries;
        !boundaries.is_empty() && self.chunk.composed_text()[gap].contains(boundaries)
    }

    fn enter_next_chunk(&mut self) -> Result<bool> {
        let next = if self.is_forward { self.index + 1 } else { self.index.wrapping_sub(1) };
        if !self.phrase.boundaries.is_empty() || next >= self.document.chunk_count() {
            return Ok(false);
        }
        (self.index, self.chunk) = (next, self.document.chunk(next)?);
        self.rest = self.lexemes();
        Ok(true)
    }
}

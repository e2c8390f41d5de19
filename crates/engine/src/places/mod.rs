//! From any text to the lines that it stands for: code, log lines, stack traces, paths, questions.
//!
//! `routing` cuts the text into items, and `one_line` tries the readings. Code and messages are found
//! alike: the postings of a few rare words and pairs rank the chunks, and the best are read.

mod answer;
mod candidates;
mod code;
mod features;
mod frames;
mod hints;
mod location;
mod log_line;
mod lookup;
mod message;
mod one_line;
mod routing;
mod shape;
mod window;

use fathom_syntax::Span;

use crate::matching::Document;
use crate::search::describe_line;
use crate::{Error, ErrorKind, Result, Snapshot};
use lookup::{Hit, PlaceSearch};

pub use answer::{How, Item, MOST_PLACES, MOST_TEXT_BYTES, Options, Place, Reading};

/// A longer line is cut to about this many bytes around its match.
const WIDEST_LINE: usize = 400;
/// The items of one answer share this many places, and each has at least one.
const MOST_PLACES_IN_ALL: usize = 5000;
/// While an answer is made, it takes about this many times its weight in memory.
const MEMORY_PER_BYTE: usize = 3;

/// Refuses a text of so many bytes if that is over [`MOST_TEXT_BYTES`].
pub fn check_length(bytes: usize) -> Result<()> {
    if bytes <= MOST_TEXT_BYTES {
        return Ok(());
    }
    let most = MOST_TEXT_BYTES >> 10;
    let message = format!("the text is over the limit of {most} KiB; give the part that matters");
    Err(Error::new(ErrorKind::Invalid, message))
}

impl Snapshot {
    /// Where `text` leads: an item for each frame or message in it, or else one for all of it.
    /// Once the view's [deadline](Snapshot::until) has passed, the items left are incomplete.
    pub fn places(&self, text: &str, options: &Options) -> Result<Vec<Item>> {
        check_length(text.len())?;
        if text.trim().is_empty() {
            return Err(Error::new(ErrorKind::Invalid, "the text is empty"));
        }
        if !(1..=MOST_PLACES).contains(&options.limit) {
            let message = format!("the limit must be from 1 to {MOST_PLACES} places");
            return Err(Error::new(ErrorKind::Invalid, message));
        }
        let search = PlaceSearch::new(self, options)?;
        let found = routing::route(&search, text, options.reading)?;
        let limit = options.limit.min(MOST_PLACES_IN_ALL / found.len().max(1)).max(1);
        let (mut items, mut bytes) = (Vec::new(), 0);
        for (input, found) in found {
            let hits = found.hits.iter().take(limit);
            let places = hits.map(|hit| self.place(hit)).collect::<Result<Vec<_>>>()?;
            bytes += places.iter().map(|it| it.file.weight() + it.line.weight()).sum::<usize>();
            self.reserve(bytes * MEMORY_PER_BYTE)?;
            items.push(Item {
                input,
                reading: found.reading,
                places,
                has_more: found.hits.len() > limit,
                is_complete: found.is_complete,
            });
        }
        self.reader.check().map(|()| items)
    }

    /// Whether a program has this line, or part of one, just as it is: with its spacing, in whole
    /// words, and outside comments and strings. It reads no more than [`places`](Snapshot::places),
    /// and says no if that does not find it.
    pub fn has_code(&self, text: &str) -> Result<bool> {
        check_length(text.len())?;
        let found = code::is_in_code(&PlaceSearch::new(self, &Options::default())?, text.trim())?;
        self.reader.check().map(|()| found)
    }

    fn place(&self, hit: &Hit) -> Result<Place> {
        let (document, file) = (Document::open(&*self.reader, hit.file)?, self.describe(hit.file)?);
        let line = document.line(hit.line)?.map_or_else(|| document.line_at(u32::MAX), Ok)?;
        let clamp = |offset: u32| offset.clamp(line.span.start, line.span.end);
        let spans = hit.spans.iter().map(|it| Span { start: clamp(it.start), end: clamp(it.end) });
        let mut spans: Vec<Span> = spans.collect();
        if spans.is_empty() {
            // An empty span marks nothing, and still gives the line its function.
            spans.push(Span { start: line.span.start, end: line.span.start });
        }
        let mut line = describe_line(&document, (line, spans), Some(WIDEST_LINE))?;
        line.ranges.retain(|range| !range.is_empty());
        Ok(Place { file, line, how: hit.how, note: hit.note.clone() })
    }
}

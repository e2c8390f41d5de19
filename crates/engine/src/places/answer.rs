//! What [`Snapshot::places`](crate::Snapshot::places) takes and gives.

use crate::{File, Line, Query};

/// The longest text that is taken, in bytes.
pub const MOST_TEXT_BYTES: usize = 256 << 10;

/// The most places that can be asked for an item.
pub const MOST_PLACES: usize = 100;

/// How to look for places. The projects, the revision and the deadline are the snapshot's.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Options {
    /// The most places of each item: 10 unless set, and at most [`MOST_PLACES`].
    pub limit: usize,
    /// Reads the text only in this way. `None` takes the reading that fits best.
    pub reading: Option<Reading>,
    /// Only the files that match this can hold a place.
    pub within: Option<Query>,
    /// The folder in which a relative path is tried first, as a path from the source root.
    pub folder: String,
}

impl Default for Options {
    fn default() -> Options {
        Options { limit: 10, reading: None, within: None, folder: String::new() }
    }
}

/// What a text is taken for.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Reading {
    /// A line or a block of source text.
    Code,
    /// What a program printed from a format string.
    Message,
    /// A frame of a stack trace, or the name of a function.
    Frame,
    /// The path of a file, perhaps with a line.
    Path,
    /// A question in plain words.
    Question,
}

impl Reading {
    /// Every reading.
    pub const ALL: [Reading; 5] =
        [Reading::Code, Reading::Message, Reading::Frame, Reading::Path, Reading::Question];

    /// Its name in JSON and on the command line.
    pub fn name(self) -> &'static str {
        match self {
            Reading::Code => "code",
            Reading::Message => "message",
            Reading::Frame => "frame",
            Reading::Path => "path",
            Reading::Question => "question",
        }
    }

    /// The reading with this [`name`](Reading::name).
    pub fn from_name(name: &str) -> Option<Reading> {
        Reading::ALL.into_iter().find(|reading| reading.name() == name)
    }
}

/// Why a line is a place.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum How {
    /// The text starts there, apart from its spacing.
    Exact,
    /// Text that differs a little starts there.
    Similar,
    /// The message's format string starts there.
    Format,
    /// It names the diagnostic or constant that holds the format string.
    Emitter,
    /// The input gives this file and line.
    Line,
    /// It defines the function that the input names.
    Definition,
    /// The input gives this file, and no line that it has.
    File,
    /// It bears on the question.
    Relevant,
}

impl How {
    /// Its name in JSON.
    pub fn name(self) -> &'static str {
        match self {
            How::Exact => "exact",
            How::Similar => "similar",
            How::Format => "format",
            How::Emitter => "emitter",
            How::Line => "line",
            How::Definition => "definition",
            How::File => "file",
            How::Relevant => "relevant",
        }
    }
}

/// One frame, message, path, piece of code or question, with where it leads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Item {
    /// Its part of the text, which may be several lines.
    pub input: String,
    /// What it was taken for.
    pub reading: Reading,
    /// The best first. Empty if it leads nowhere, as a frame in a library that is not indexed.
    pub places: Vec<Place>,
    /// Whether [`Options::limit`] left out places.
    pub has_more: bool,
    /// False if the time ran out or too many files were candidates, so a better place may exist.
    pub is_complete: bool,
}

/// A line that an item leads to.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Place {
    /// The file.
    pub file: File,
    /// The line, with the bytes that match and its function. A very long one is cut.
    pub line: Line,
    /// Why it is a place.
    pub how: How,
    /// A sentence on how it differs from what the input says, such as a line that has moved.
    pub note: Option<String>,
}

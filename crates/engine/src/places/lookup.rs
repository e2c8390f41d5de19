//! What all readings share: the state of one search, and the form of what they find.

use std::cell::RefCell;

use fathom_store::{Facts, FileId, rank};
use fathom_syntax::{Language, Span};
use foldhash::HashSet;

use super::candidates::PostingsCache;
use super::{How, Options, Reading};
use crate::content::Genre;
use crate::matching::Document;
use crate::{Result, Snapshot};

/// One call of [`Snapshot::places`].
pub(super) struct PlaceSearch<'a> {
    pub(super) snapshot: &'a Snapshot,
    pub(super) options: &'a Options,
    pub(super) postings: RefCell<PostingsCache>,
    /// The files that match [`Options::within`].
    pub(super) within: Option<HashSet<FileId>>,
}

impl<'a> PlaceSearch<'a> {
    pub(super) fn new(snapshot: &'a Snapshot, options: &'a Options) -> Result<PlaceSearch<'a>> {
        let within = options.within.as_ref().map(|query| snapshot.search_to_end(query)?.ids());
        let within = within.transpose()?.map(HashSet::from_iter);
        Ok(PlaceSearch { snapshot, options, postings: RefCell::default(), within })
    }

    /// Whether a file may hold a place.
    pub(super) fn admits(&self, file: FileId) -> bool {
        self.within.as_ref().is_none_or(|files| files.contains(&file))
    }

    /// One more than the limit, which tells whether there are more.
    pub(super) fn wanted(&self) -> usize {
        self.options.limit + 1
    }

    pub(super) fn path(&self, file: FileId) -> &'a str {
        self.snapshot.reader.facts(file).path
    }

    pub(super) fn is_program(&self, file: FileId) -> bool {
        is_program(self.snapshot.reader.facts(file))
    }
}

/// Whether a file is a program's own code: no test, copy, document, data or compiled file.
pub(super) fn is_program(file: Facts<'_>) -> bool {
    rank::is_source(file.flags) && is_code(file.language)
}

pub(super) fn is_code(language: Language) -> bool {
    matches!(Genre::of(language), Genre::Program | Genre::Description)
        && !fathom_extract::is_extracted(language)
}

/// A place, before its line is read for the answer.
#[derive(Clone, Debug)]
pub(super) struct Hit {
    pub(super) file: FileId,
    /// Counted from 0.
    pub(super) line: u32,
    /// What matches. It may reach beyond the line.
    pub(super) spans: Vec<Span>,
    pub(super) how: How,
    pub(super) note: Option<String>,
}

impl Hit {
    /// The line on which `span` starts.
    pub(super) fn at(document: &Document<'_>, file: FileId, span: Span, how: How) -> Result<Hit> {
        let line = document.line_at(span.start)?.index;
        Ok(Hit { file, line, spans: vec![span], how, note: None })
    }

    pub(super) fn with_note(self, note: String) -> Hit {
        Hit { note: Some(note), ..self }
    }
}

/// What one reading makes of one item.
#[derive(Clone, Debug)]
pub(super) struct Found {
    pub(super) reading: Reading,
    /// The best first, and each line once.
    pub(super) hits: Vec<Hit>,
    pub(super) is_complete: bool,
}

impl Found {
    pub(super) fn new(reading: Reading, hits: impl IntoIterator<Item = Hit>) -> Found {
        let mut seen = HashSet::default();
        let hits = hits.into_iter().filter(|hit| seen.insert((hit.file, hit.line))).collect();
        Found { reading, hits, is_complete: true }
    }

    pub(super) fn nothing(reading: Reading) -> Found {
        Found::new(reading, [])
    }

    pub(super) fn complete_if(self, is_complete: bool) -> Found {
        Found { is_complete: self.is_complete && is_complete, ..self }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.hits.is_empty()
    }

    /// Its hits and then those of `other`, under the reading of the first that has any.
    pub(super) fn followed_by(self, other: Found) -> Found {
        let reading =
            if self.is_empty() && !other.is_empty() { other.reading } else { self.reading };
        let is_complete = match (self.is_empty(), other.is_empty()) {
            (false, true) => self.is_complete,
            (true, false) => other.is_complete,
            _ => self.is_complete && other.is_complete,
        };
        Found::new(reading, self.hits.into_iter().chain(other.hits)).complete_if(is_complete)
    }

    /// Tries `other` only if this has no hit.
    pub(super) fn or_else(self, other: impl FnOnce() -> Result<Found>) -> Result<Found> {
        if self.is_empty() { Ok(self.followed_by(other()?)) } else { Ok(self) }
    }
}

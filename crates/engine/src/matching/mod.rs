//! What a match is: the matchers of a query's terms, over the chunks of one stored file.

mod chunk_cache;
pub(crate) mod document;
mod line_group;
pub(crate) mod matcher;
mod options;
mod phrase;
mod plain_text;
mod structure;

pub(crate) use chunk_cache::ChunkCache;
pub(crate) use document::{Document, DocumentLine, shortened};
pub(crate) use line_group::LineGroup;
pub(crate) use matcher::{Finder, Form, Matcher, Zones};
pub use options::{LineOptions, SearchOptions};
pub(crate) use phrase::{Phrase, PhrasePart, Stream};
pub(crate) use structure::Structure;

//! Which definition a name stands for, without a build.
//!
//! A [`Corpus`] supplies files with their stored analysis. A [`Resolver`] keeps what was read, and
//! a [`Session`] on the two answers questions. Nothing is computed at indexing time: types and
//! scopes are read from the text around the stored symbols when a question needs them. A
//! server also keeps [`References`], since some names stand in too many files to resolve on demand.

mod answer;
mod architecture;
mod bridges;
mod cache;
mod cfamily;
mod corpus;
mod file;
#[cfg(test)]
mod fixture;
mod note;
mod occurrence;
mod proximity;
mod reading;
mod references;
mod scoped;
mod session;
mod typed;
mod usage;

pub use answer::{Answer, Certainty, Definition, DefinitionSite, Entity, Include, Role, Use, Via};
pub use architecture::architecture_of;
pub use corpus::{Corpus, Error, FileId, MAX_CACHED_TEXT, Result, Version};
pub use file::{File, ParsedFile};
pub use note::Note;
pub use occurrence::names_its_class;
pub use references::References;
pub use session::{FileCache, Resolver, Session};
pub use usage::{RecordedUse, Search};

//! The inverted index of a segment: two dictionaries, of words and of runs of marks.
//!
//! A word's postings give its chunks and its role in each. For a word that is not rare they also
//! give each pair of (marks, word) that comes before it, so that the total for a phrase of two
//! words needs no content, and a longer phrase needs little.

mod counting;
mod dictionary;
mod entry;
mod interner;
mod inverter;
mod marks;
mod memo;
mod search;

pub(crate) use counting::count_terms;
pub(crate) use dictionary::Dictionary;
pub(crate) use inverter::Inverter;
pub(crate) use search::Postings;

/// The term among the marks that lists the chunks with an unspaced script. No mark is a space.
const UNSPACED_TERM: &str = " ";

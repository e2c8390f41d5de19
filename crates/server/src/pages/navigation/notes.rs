//! What an answer could not see.

use askama::Template;

use crate::pages::wording::{Figure, sentence};

/// Further notes are folded away.
const SHOWN: usize = 2;

#[derive(Template)]
#[template(path = "navigation/notes.html")]
pub(super) struct Notes(Vec<String>);

impl Notes {
    pub(super) fn new(notes: &[String]) -> Notes {
        // A note may begin with a name, which keeps its case.
        let is_prose = |note: &str| ["this ", "the ", "a "].iter().any(|it| note.starts_with(it));
        let worded = |note: &String| if is_prose(note) { sentence(note) } else { note.clone() };
        Notes(notes.iter().map(|note| worded(note) + ".").collect())
    }

    fn first(&self) -> impl Iterator<Item = &String> {
        self.0.iter().take(SHOWN)
    }

    fn rest(&self) -> impl Iterator<Item = &String> {
        self.0.iter().skip(SHOWN)
    }

    fn further(&self) -> usize {
        self.0.len().saturating_sub(SHOWN)
    }
}

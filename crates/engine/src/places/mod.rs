//! From any text to the lines that it stands for: code, log lines, stack traces, paths, questions.

mod answer;

use crate::matching::Document;
use crate::{Error, ErrorKind, Line, Result, Snapshot, questions};

pub use answer::{How, Item, MOST_PLACES, MOST_TEXT_BYTES, Options, Place, Reading};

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
        let mut places = Vec::new();
        for found in questions::answer(self, text, options.limit)? {
            let document = Document::open(&*self.reader, found.file)?;
            let Some(line) = document.line(found.line)? else { continue };
            let line = Line {
                number: found.line + 1,
                text: line.chunk.slice(line.span).to_owned(),
                cut_before: 0,
                cut_after: 0,
                ranges: found.ranges,
                kind: None,
                owner: None,
                scope: None,
            };
            let file = self.describe(found.file)?;
            places.push(Place { file, line, how: How::Relevant, note: None });
        }
        let (input, reading) = (text.to_owned(), Reading::Question);
        Ok(vec![Item { input, reading, places, has_more: false, is_complete: true }])
    }
}

//! Text that is in no store, as the content of a [`Document`](super::Document).

use fathom_store::{Chunk, ChunkStart, Content, Original};
use fathom_syntax::{Analysis, Language};

use crate::Result;

pub(super) struct PlainText<'a>(pub(super) &'a str);

impl Content for PlainText<'_> {
    fn language(&self) -> Language {
        Language::PLAIN
    }

    fn places(&self) -> Result<Vec<ChunkStart>> {
        Ok(vec![ChunkStart::default()])
    }

    fn chunk(&self, _: usize) -> Result<Chunk> {
        Ok(Chunk::whole(self.0.to_owned(), &Analysis::default()))
    }

    fn text(&self) -> Result<String> {
        Ok(self.0.to_owned())
    }

    fn original(&self) -> Result<Original<Vec<u8>>> {
        Ok(Original::SameAsText)
    }
}

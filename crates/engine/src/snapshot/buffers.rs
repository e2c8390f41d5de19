//! An editor's buffers, as one more layer of a snapshot.

use std::sync::Arc;

use encoding_rs::UTF_8;
use fathom_store::{BlobKey, FileId};
use parking_lot::Mutex;

use super::{MemoryFile, OverlayRow, Snapshot};
use crate::Result;

/// One state of a file in an editor. It is analysed once, however many views it is laid over.
pub struct Buffer {
    text: String,
    analysed: Mutex<Option<Analysed>>,
}

struct Analysed {
    /// The path that it was laid over, and the blob that the index had there.
    basis: (String, Option<BlobKey>),
    /// `None` if that blob has the same text.
    file: Option<Arc<MemoryFile>>,
}

impl Buffer {
    /// A buffer that holds `text`.
    pub fn new(text: String) -> Buffer {
        Buffer { text, analysed: Mutex::default() }
    }

    /// What it holds.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// `None` if its text is that of the `stored` file.
    fn file(
        &self,
        snapshot: &Snapshot,
        path: &str,
        stored: Option<FileId>,
    ) -> Result<Option<Arc<MemoryFile>>> {
        let reader = &snapshot.reader;
        let basis = (path.to_owned(), stored.map(|file| reader.blob(file)).transpose()?);
        let mut analysed = self.analysed.lock();
        if let Some(known) = analysed.as_ref().filter(|known| known.basis == basis) {
            return Ok(known.file.clone());
        }
        let file = match stored {
            Some(file)
                if reader.text_size(file)?.bytes as usize == self.text.len()
                    && reader.content(file)?.text()? == self.text =>
            {
                None
            }
            _ => {
                let bytes = self.text.clone().into_bytes();
                Some(Arc::new(MemoryFile::analyse(snapshot, path, bytes, Some(UTF_8), 0)?))
            }
        };
        Ok(analysed.insert(Analysed { basis, file }).file.clone())
    }
}

impl Snapshot {
    /// A view of the working tree in which each path holds its buffer, be the file indexed or not.
    /// Navigation and the reading of files see the buffers, and searches see what is stored.
    pub fn with_buffers<'a>(
        &self,
        buffers: impl IntoIterator<Item = (String, &'a Buffer)>,
    ) -> Result<Snapshot> {
        let (view, mut rows) = (self.at_working_tree(), Vec::new());
        for (path, buffer) in buffers {
            let replaced = view.find(&path).ok();
            let file = buffer.file(&view, &path, replaced)?;
            rows.extend(file.is_some().then_some(OverlayRow { path, replaced, file }));
        }
        Ok(if rows.is_empty() { view } else { view.overlaid(rows) })
    }
}

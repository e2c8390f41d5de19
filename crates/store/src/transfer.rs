//! Stores files again from their stored content, with no source.

use fathom_error::Result;
use fathom_syntax::{Analyser, Settings};

use crate::{Entry, FileId, NewBlob, Progress, Reader, Reporter, Update, batches};

/// Adds these files of `reader` to `update`, in parallel.
pub fn transfer(
    reader: &dyn Reader,
    update: &dyn Update,
    files: &[(FileId, Entry)],
    settings: &Settings,
    progress: &Progress,
) -> Result<()> {
    let size = |(_, entry): &(FileId, Entry)| entry.stamp.size;
    progress.expect(files.len(), files.iter().map(size).sum());
    batches::map(files, size, |batch| send(reader, update, batch, settings, progress)).map(drop)
}

/// Each file is analysed again, as in a compaction.
fn send(
    reader: &dyn Reader,
    update: &dyn Update,
    files: &mut batches::Batch<'_, (FileId, Entry)>,
    settings: &Settings,
    progress: &Progress,
) -> Result<Vec<()>> {
    let (mut sink, mut analyser) = (update.sink(), Analyser::new(settings.clone()));
    for (file, Entry { path, blob: key, language, stamp, .. }) in files {
        progress.check()?;
        let content = reader.content(*file)?;
        let (text, original) = (&content.text()?, content.original()?);
        let analysis = analyser.analyse(*language, text);
        sink.add(
            path,
            NewBlob {
                key: *key,
                language: *language,
                text,
                analysis,
                original: original.as_slice(),
            },
        )?;
        progress.advance(stamp.size);
    }
    sink.finish().map(|()| Vec::new())
}

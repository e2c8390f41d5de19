//! A commit that is not indexed: one of its files, analysed on the spot, and its folders.

use std::io::{self, Cursor};
use std::sync::Arc;

use fathom_store::{BlobKey, Checkout, Chunk, Entry, RevisionSet, Stamp, TextSize, WORKING_TREE};
use fathom_syntax::Analyser;
use fathom_text::LineTable;
use fathom_vcs::System;
use fathom_vcs::git::EntryKind;

use super::tree::find_commit;
use crate::content::{self, is_overridden};
use crate::error::Cause;
use crate::file::time_of;
use crate::git_tree::{entry_path, read_blob, tree_at};
use crate::snapshot::{Past, PastFile};
use crate::{DefiningMacro, Error, FolderEntry, Result, Snapshot, Tally};

/// The largest file that is read and analysed for one request.
const LARGEST_FILE: u64 = 64 << 20;

impl Past {
    pub(super) fn open(snapshot: &Snapshot, revision: &str, path: &str) -> Result<Past> {
        let unknown = || Cause::UnknownRevision(revision.to_owned());
        let innermost = snapshot.checkout_around(path)?.ok_or_else(unknown)?;
        // This also refuses where history is turned off.
        let repository = snapshot.open_repository(innermost, Some(revision))?;

        let (checkout, revision, time, commit, bytes) = if innermost.system == System::Git.name() {
            let around = snapshot.reader.source_meta()?.checkouts_around(path);
            let around: Vec<_> = around.filter(|it| snapshot.sees_repository(&it.folder)).collect();
            // The objects themselves need no history to have been built.
            let (checkout, objects, id) =
                find_commit(snapshot, &around, revision)?.ok_or_else(unknown)?;
            let mut reader = objects.reader();
            let root = reader.root_tree(id)?;
            let bytes = match reader.find(root, &checkout.own_path(path))? {
                Some((EntryKind::File, blob)) if snapshot.admits(path) => {
                    check_size(path, reader.size(blob)?)?;
                    Some(read_blob(&objects, blob)?)
                }
                _ => None,
            };
            let time = reader.commit(id)?.committed.seconds;
            (checkout, id.to_string(), time, Some((objects, id)), bytes)
        } else {
            let own_path = innermost.own_path(path);
            let id = snapshot.resolve(&repository, &own_path, revision)?;
            let is_file = snapshot.admits(path) && !snapshot.is_folder(path);
            let bytes = is_file.then(|| repository.read(&own_path, Some(revision))).transpose()?;
            let time = repository.commit(&id).map_or(0, |it| it.committed.seconds);
            (innermost, revision.to_owned(), time, None, bytes)
        };
        Ok(Past {
            index: Arc::clone(&snapshot.reader),
            path: path.to_owned(),
            file: bytes.map(|bytes| PastFile::analyse(snapshot, path, bytes, time)).transpose()?,
            checkout: checkout.clone(),
            revision,
            time,
            commit,
        })
    }

    pub(super) fn revision_in(&self, checkout: &Checkout) -> Option<&str> {
        (*checkout == self.checkout).then_some(&self.revision)
    }

    /// What a folder held, in no order, or `None` if the index knows better. `prefix` is empty or
    /// ends in `/`. Lines, and what lies in folders, are not counted.
    pub(crate) fn list(&self, view: &Snapshot, prefix: &str) -> Option<Result<Vec<FolderEntry>>> {
        let (objects, commit) = self.commit.as_ref()?;
        let list = |own_path: String| {
            let mut reader = objects.reader();
            let tree = tree_at(&mut reader, *commit, &own_path)?;
            let mut entries = Vec::new();
            for entry in tree.map(|tree| reader.tree(tree)).transpose()?.into_iter().flatten() {
                let path = entry_path(prefix, &entry.name, entry.kind);
                let Some(path) = path.filter(|path| view.admits(path)) else { continue };
                let is_folder = path.ends_with('/');
                // A partial clone may lack the blob, and that should not hide its name.
                let bytes = if is_folder { 0 } else { reader.size(entry.id).unwrap_or(0) };
                entries.push(FolderEntry {
                    name: path[prefix.len()..].trim_end_matches('/').to_owned(),
                    is_folder,
                    tally: Tally { files: u64::from(!is_folder), lines: 0, bytes },
                    modified: time_of(Stamp::committed(bytes, self.time)),
                });
            }
            Ok(entries)
        };
        prefix.starts_with(&self.checkout.folder).then(|| list(self.checkout.own_path(prefix)))
    }
}

fn check_size(path: &str, size: u64) -> Result<()> {
    let too_large = || Cause::TooLargeToView(path.to_owned(), LARGEST_FILE >> 20).into();
    if size > LARGEST_FILE { Err(too_large()) } else { Ok(()) }
}

impl PastFile {
    fn analyse(snapshot: &Snapshot, path: &str, bytes: Vec<u8>, time: i64) -> Result<PastFile> {
        // Only the index knows what the settings and attributes make of this path.
        let present = snapshot.find(path).ok().map(|file| snapshot.reader.facts(file));
        let chosen = present.filter(|facts| is_overridden(facts.flags)).map(|facts| facts.language);
        let (size, mut buffer) = (bytes.len() as u64, Vec::new());
        check_size(path, size)?;
        // As bytes, as text, and twice as tokens and symbols.
        snapshot.reserve(4 * bytes.len())?;
        let encoding = snapshot.stated_encoding(path);
        let content =
            content::read(path, size, &mut Cursor::new(&bytes), chosen, encoding, &mut buffer)
                .map_err(|reason| Error::io(path, io::Error::other(reason.to_string())))?;
        let (language, text) = (content.language, content.text.into_owned());

        let macros = &snapshot.reader.source_meta()?.macros;
        let mut analyser = Analyser::new(DefiningMacro::stored_settings(macros)?);
        // Caches go by the key, so it stands for all that the analysis depends on.
        let [stored, decoded] = [&bytes[..], text.as_bytes()].map(blake3::hash);
        let key =
            blake3::hash(format!("{stored} {decoded} {} {macros:?}", language.name()).as_bytes());
        let entry = Entry {
            path: path.to_owned(),
            project: snapshot.reader.label().project_of(path).into(),
            revisions: RevisionSet::only(WORKING_TREE),
            origin: Box::default(),
            blob: BlobKey(key.into()),
            language,
            flags: fathom_store::guess_category(path, &text, None, None) as u8,
            stamp: Stamp::committed(size, time),
        };
        let size = TextSize { lines: LineTable::new(&text).len() as u32, bytes: text.len() as u32 };
        let analysis = analyser.analyse(language, &text);
        Ok(PastFile { entry, size, chunk: Chunk::whole(text, analysis), bytes })
    }
}

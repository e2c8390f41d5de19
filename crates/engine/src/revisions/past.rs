//! A commit that is not indexed: one of its files, analysed on the spot, and its folders.

use std::sync::Arc;

use fathom_store::{Checkout, Stamp};
use fathom_vcs::System;
use fathom_vcs::git::EntryKind;

use super::tree::find_commit;
use crate::error::Cause;
use crate::file::time_of;
use crate::git_tree::{entry_path, read_blob, tree_at};
use crate::snapshot::{MemoryFile, OverlayRow, Past};
use crate::{FolderEntry, Result, Snapshot, Tally};

impl Past {
    /// The view of `snapshot` in which `path` is as `revision` has it.
    pub(super) fn view(snapshot: &Snapshot, revision: &str, path: &str) -> Result<Snapshot> {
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
                    MemoryFile::check_size(path, reader.size(blob)?)?;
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
        let encoding = snapshot.stated_encoding(path);
        let analyse = |bytes| MemoryFile::analyse(snapshot, path, bytes, encoding, time);
        let file = bytes.map(analyse).transpose()?.map(Arc::new);
        let row = OverlayRow { path: path.to_owned(), replaced: snapshot.find(path).ok(), file };
        let mut view = snapshot.overlaid(vec![row]);
        view.past = Some(Arc::new(Past { checkout: checkout.clone(), revision, time, commit }));
        Ok(view)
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

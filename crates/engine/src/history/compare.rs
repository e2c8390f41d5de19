//! Two revisions: the files, the definitions and the commits in which they differ.

use std::ops::Range;
use std::sync::Arc;

use fathom_syntax::Analyser;
use fathom_vcs::git::{EntryKind, Id, Reader};
use fathom_vcs::{self as vcs, System};
use foldhash::HashMap;
use rayon::prelude::*;

use super::definitions::{functions_and_types, pair};
use super::view::View;
use super::{
    Change, ChangeKind, Definition, DefinitionChange, DefinitionChanges, Event, Log, Version,
};
use crate::error::Cause;
use crate::history_data::Fault;
use crate::{ErrorKind, Result, Snapshot};

/// The definitions of a larger file are not compared.
const LARGEST_FILE: usize = 8 << 20;
/// No further file's definitions are compared once this many bytes have been read.
const MOST_BYTES: usize = 256 << 20;
/// The limit on all bytes is looked at after this many files.
const FILES_PER_BATCH: usize = 256;
/// About what a definition takes in memory, with what callers make of it.
const DEFINITION_BYTES: usize = 512;

/// Two revisions of one repository.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RevisionComparison {
    /// The file or folder that is compared.
    pub path: String,
    /// The id of the old commit.
    pub old: String,
    /// The id of the new commit.
    pub new: String,
    /// The files that differ, by path.
    pub files: Vec<Change>,
}

impl Snapshot {
    /// Compares a folder, or a file under its names on both sides, as `git diff OLD NEW` does.
    /// `path` may also lie around the only repository that has both revisions.
    pub fn compare(&self, old: &str, new: &str, path: &str) -> Result<RevisionComparison> {
        let (view, path) = self.view_with(path.trim_matches('/'), &[old, new])?;
        if [System::Cvs, System::Rcs, System::Sccs]
            .map(System::name)
            .contains(&&*view.checkout.system)
        {
            return Err(Fault::NumberedByFile.into());
        }
        let (repository, own) = (view.stoppable(), view.checkout.own_path(&path));
        let resolve = |revision| repository.resolve(&own, revision);
        let (old_id, new_id) = (resolve(old)?, resolve(new)?);
        let name_in = |id| Ok::<_, crate::Error>(view.checkout.own_path(&self.path_at(&path, id)?));
        let mut changes = repository.compare(&old_id, &new_id, &[&own])?;
        // A file on one side only may have another name on the other.
        if changes.iter().all(|it| it.path == own && it.kind != vcs::ChangeKind::Modified) {
            let (before, after) = (name_in(&old_id)?, name_in(&new_id)?);
            if before != own || after != own {
                changes = repository.compare(&old_id, &new_id, &[&before, &after])?;
            }
        }
        let shown = changes.iter().filter_map(|it| view.change_between(Some(&old_id), &new_id, it));
        let mut files: Vec<Change> = shown.collect();
        files.sort_by(|a, b| a.path.cmp(&b.path));
        let is_top = path == view.checkout.folder.trim_end_matches('/');
        if files.is_empty() && !is_top && view.steps_at(&path, Some(&new_id))?.0.steps.is_empty() {
            return Err(Cause::NotFound(format!("{path} in revision {old} or {new}")).into());
        }
        Ok(RevisionComparison { path, old: old_id, new: new_id, files })
    }

    /// The commits of a file or folder that `new` has and `old` lacks, as `git log OLD..NEW` has them.
    pub fn log_between(
        &self,
        path: &str,
        old: &str,
        new: &str,
        places: Range<usize>,
    ) -> Result<Log> {
        let view = View::around(self, path)?;
        let (repository, own) = (view.stoppable(), view.checkout.own_path(path));
        let (old, new) = (repository.resolve(&own, old)?, repository.resolve(&own, new)?);
        let log = view.steps_between(&self.path_at(path, &new)?, &old, &new)?;
        view.log(&log, places, log.is_file)
    }

    /// The functions and types that were added, removed, moved or changed.
    pub fn compare_definitions(
        &self,
        comparison: &RevisionComparison,
    ) -> Result<Arc<DefinitionChanges>> {
        let RevisionComparison { path, old, new, files } = comparison;
        let (known, key) = (&self.shared.history.comparisons, [path, old, new].map(String::clone));
        let key = (key, self.scope.clone());
        if let Some(changes) = known.get(&key) {
            return Ok(changes);
        }
        let view = View::around(self, path)?;
        let (mut sides, mut bytes, mut compared) = ([Vec::new(), Vec::new()], 0, 0);
        let mut is_stopped = false;
        for batch in files.chunks(FILES_PER_BATCH) {
            let start =
                || (view.repository.objects().ok().map(|it| it.reader()), self.analyser().ok());
            let read = |(reader, analyser): &mut (_, Option<_>), change| {
                analyser
                    .as_mut()
                    .map_or(Ok(None), |it| unlike_definitions(&view, change, reader, it))
            };
            let found: Vec<_> = match batch.par_iter().map_init(start, read).collect::<Result<_>>()
            {
                Err(error) if error.kind() == ErrorKind::Stopped => {
                    is_stopped = true;
                    break;
                }
                found => found?,
            };
            for (size, [before, after]) in found.into_iter().flatten() {
                (bytes, compared) = (bytes + size, compared + 1);
                sides[0].extend(before);
                sides[1].extend(after);
            }
            self.reserve((sides[0].len() + sides[1].len()) * DEFINITION_BYTES)?;
            if bytes > MOST_BYTES {
                break;
            }
        }
        let gap = (compared < files.len()).then(|| {
            let cause = match (is_stopped, bytes > MOST_BYTES) {
                (true, _) => "time ran out".to_owned(),
                (_, true) => format!("a comparison reads {} MiB at most", MOST_BYTES >> 20),
                _ => {
                    format!("they are over {} MiB, or missing from this clone", LARGEST_FILE >> 20)
                }
            };
            format!("{} of {} files were not read: {cause}", files.len() - compared, files.len())
        });
        let changes = Arc::new(DefinitionChanges { changes: changes(&sides, files), gap });
        if !is_stopped {
            known.insert(key, Arc::clone(&changes));
        }
        Ok(changes)
    }
}

/// How many bytes a file has on both sides, and the definitions of each that the other has not just
/// so. `None` if a side cannot be read.
fn unlike_definitions(
    view: &View<'_>,
    change: &Change,
    reader: &mut Option<Reader>,
    analyser: &mut Analyser,
) -> Result<Option<(usize, [Vec<Definition>; 2])>> {
    view.snapshot.cancellation.check()?;
    let (mut size, mut sides) = (0, [Vec::new(), Vec::new()]);
    for (side, version) in sides.iter_mut().zip([&change.old, &change.new]) {
        let Some(Version { path, revision: Some(id) }) = version else { continue };
        let bytes = match read(view, &view.checkout.own_path(path), id, reader) {
            Ok(Some(bytes)) => bytes,
            Ok(None) | Err(vcs::Error::MissingObject(_)) => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        size += bytes.len();
        match view.snapshot.read_unindexed(path, &bytes, view.snapshot.stated_encoding(path)) {
            Ok((language, text)) => {
                *side = functions_and_types(path, &text, analyser.analyse(language, &text));
            }
            // The index would leave it out too, as a damaged archive.
            Err(error) if error.kind() == ErrorKind::Io => {}
            Err(error) => return Err(error),
        }
    }
    let [old, new] = sides.each_ref().map(Vec::from_iter);
    let mut unlike = [Vec::new(), Vec::new()];
    for (before, after) in pair(&old, &new, &renames(std::slice::from_ref(change))) {
        let (before, after) = (before.map(|at| old[at]), after.map(|at| new[at]));
        if before.map(|it| it.digest) != after.map(|it| it.digest) {
            unlike[0].extend(before.cloned());
            unlike[1].extend(after.cloned());
        }
    }
    unlike.iter_mut().for_each(|side| side.sort_by_key(|it| it.line));
    Ok(Some((size, unlike)))
}

/// The bytes of a file, unless they are too many. One reader of Git's objects serves many files,
/// since it keeps their folders unpacked.
fn read(
    view: &View<'_>,
    own: &str,
    id: &str,
    reader: &mut Option<Reader>,
) -> vcs::Result<Option<Vec<u8>>> {
    let (Some(reader), Ok(commit)) = (reader, id.parse::<Id>()) else {
        return Ok(Some(view.repository.read(own, Some(id))?).filter(|it| it.len() <= LARGEST_FILE));
    };
    let (root, mut bytes) = (reader.root_tree(commit)?, Vec::new());
    if let Some((EntryKind::File, blob)) = reader.find(root, own)? {
        if reader.size(blob)? > LARGEST_FILE as u64 {
            return Ok(None);
        }
        reader.blob(blob, &mut bytes)?;
    }
    Ok(Some(bytes))
}

fn renames(files: &[Change]) -> HashMap<&str, &str> {
    let renamed = files.iter().filter(|change| change.kind == ChangeKind::Renamed);
    renamed.filter_map(|change| Some((&*change.old.as_ref()?.path, &*change.path))).collect()
}

fn changes(sides: &[Vec<Definition>; 2], files: &[Change]) -> Vec<DefinitionChange> {
    let [old, new] = sides.each_ref().map(Vec::from_iter);
    let describe = |(before, after): (Option<usize>, Option<usize>)| {
        let (before, after) = (before.map(|at| old[at]), after.map(|at| new[at]));
        let event = match (before, after) {
            (None, _) => Event::Added,
            (_, None) => Event::Removed,
            (Some(old), Some(new)) if old.digest == new.digest => Event::Moved,
            (Some(old), Some(new)) if unspaced(old).eq(unspaced(new)) => Event::Changed,
            _ => Event::Signature,
        };
        let definition = after.or(before)?.clone();
        Some(DefinitionChange { event, definition, before: after.and(before).cloned() })
    };
    let mut changes: Vec<_> =
        pair(&old, &new, &renames(files)).into_iter().filter_map(describe).collect();
    changes.sort_by_cached_key(|DefinitionChange { event, definition: it, .. }| {
        (*event, it.path.clone(), it.line, it.name.clone(), it.digest)
    });
    changes
}

fn unspaced(definition: &Definition) -> impl Iterator<Item = char> {
    definition.signature.chars().filter(|&c| c != ' ')
}

//! Turns commits into segments of the index of changes.

use std::ops::Range;
use std::path::Path;

use fathom_disk::Stamp;
use fathom_error::CancellationToken;
use fathom_store::{Checkout, Reason, Reporter};
use fathom_vcs::git::{DiffRequest, Skipped};
use fathom_vcs::{History, Repository};
use fixedbitset::FixedBitSet;
use foldhash::HashSet;

use crate::history_data::changes::{Batch, EXTENSION, SegmentWriter};
use crate::walk::is_named_as_credentials;
use crate::{Error, Progress, Result, Snapshot};

/// A repository whose commits are to be compared.
pub(super) struct Source<'a> {
    /// Only the paths that it admits are read.
    pub(super) snapshot: &'a Snapshot,
    pub(super) checkout: &'a Checkout,
    pub(super) repository: &'a Repository,
    pub(super) history: &'a History,
}

impl Source<'_> {
    /// Gives `keep` the bytes of each segment. Says whether the repository lacked any object.
    pub(super) fn segments(
        &self,
        commits: &[u32],
        advance: &dyn Fn(u64),
        cancellation: &CancellationToken,
        mut keep: impl FnMut(Vec<u8>) -> Result<()>,
    ) -> Result<bool> {
        let Source { snapshot, checkout, history, .. } = *self;
        let project_of = &|own: &str| {
            let path = checkout.path_of(own).filter(|path| snapshot.admits(path))?;
            Some(snapshot.reader.label().project_of(&path).into_owned())
        };
        let is_private = private_files(snapshot)?;
        let request = DiffRequest {
            history,
            commits,
            project_of,
            is_private: &|own| checkout.path_of(own).is_some_and(|path| is_private(&path)),
            encoding_of: &|own| snapshot.stated_encoding(&checkout.path_of(own)?),
            advance,
            cancellation,
        };
        let (mut writer, mut lacks_objects) = (SegmentWriter::default(), false);
        self.repository.objects()?.diff_commits(&request, &mut |diff| {
            lacks_objects |= matches!(diff.lines, Err(Skipped::Missing));
            writer.add(&diff)?;
            if writer.is_full() { keep(std::mem::take(&mut writer).finish()?) } else { Ok(()) }
        })?;
        if !writer.is_empty() {
            keep(writer.finish()?)?;
        }
        Ok(lacks_objects)
    }

    pub(super) fn write_batch(
        &self,
        commits: Range<u32>,
        reached: &FixedBitSet,
        folder: &Path,
        progress: &Progress,
    ) -> Result<Batch> {
        let mut files = Vec::new();
        let write = |bytes: Vec<u8>| {
            // Readers keep segments open by name, so no name is used twice.
            let name = format!("{}-{:016x}.{EXTENSION}", commits.start, fastrand::u64(..));
            let path = folder.join(&name);
            let written = fathom_disk::replace(&path, &bytes).and_then(|()| path.metadata());
            files.push((name, Stamp::of(&written.map_err(|cause| Error::io(&path, cause))?)));
            Ok(())
        };
        let (numbers, unreached): (Vec<_>, Vec<_>) =
            commits.clone().partition(|&number| reached.contains(number as usize));
        let advance = |count| progress.add_commits(count);
        advance(unreached.len() as u64);
        let lacks_objects = self.segments(&numbers, &advance, progress.cancellation(), write)?;
        let lacked = lacks_objects.then(|| self.history.objects());
        Ok(Batch { commits, unreached, files, lacked })
    }
}

/// Tells the files that the code's index leaves out as ignored or as credentials, or would if they
/// came back untracked.
fn private_files(snapshot: &Snapshot) -> Result<impl Fn(&str) -> bool + use<>> {
    let snapshot = snapshot.at_working_tree();
    let omissions = snapshot.reader.omissions()?.into_iter();
    let private =
        omissions.filter(|it| matches!(it.reason, Reason::Ignored(_) | Reason::Credentials));
    let private: HashSet<String> = private.map(|it| it.path).collect();
    Ok(move |path: &str| {
        let folders = path.match_indices('/').map(|(slash, _)| &path[..=slash]);
        (folders.chain([path]).any(|it| private.contains(it)) || is_named_as_credentials(path))
            && snapshot.find(path).is_err()
    })
}

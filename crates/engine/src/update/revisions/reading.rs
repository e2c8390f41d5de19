//! Turns versions of files into entries, reading from Git only those that are new.

use std::io::Cursor;
use std::sync::{Arc, OnceLock};

use fathom_store::{
    Checkout, Entry, LeftOut, Reason, Reporter, RevisionSet, SourceMeta, Stamp, batches,
};
use fathom_vcs::git::{Objects, Reader};
use foldhash::HashMap;
use rayon::prelude::*;

use super::Revisions;
use super::trees::Version;
use crate::Result;
use crate::content::LARGEST_FILE;
use crate::update::ingest::{Ingester, Verdicts};

/// How many sizes one task looks up.
const SIZES_PER_TASK: usize = 4096;

/// The repositories of the source, each opened when it is first needed.
pub(super) struct Repositories<'a> {
    pub(super) source_meta: &'a SourceMeta,
    opened: HashMap<&'a Checkout, OnceLock<Result<Objects, String>>>,
}

impl<'a> Repositories<'a> {
    pub(super) fn new(source_meta: &'a SourceMeta) -> Repositories<'a> {
        let opened =
            source_meta.checkouts.iter().map(|checkout| (checkout, OnceLock::new())).collect();
        Repositories { source_meta, opened }
    }

    pub(super) fn objects(&self, checkout: &Checkout) -> Result<&Objects, String> {
        let open = || Objects::open(&checkout.location).map_err(|cause| cause.to_string());
        let slot = self.opened.get(checkout).ok_or("it is no repository of the source")?;
        slot.get_or_init(open).as_ref().map_err(String::clone)
    }
}

/// Reads objects for one thread. Neighbours lie in one repository, so it keeps one reader.
struct BlobReader<'a> {
    repositories: &'a Repositories<'a>,
    current: Option<(&'a Checkout, Reader)>,
}

impl<'a> BlobReader<'a> {
    fn ask<T>(
        &mut self,
        checkout: &'a Checkout,
        question: impl FnOnce(&mut Reader) -> fathom_vcs::Result<T>,
    ) -> Result<T, Reason> {
        let (_, reader) = match self.current.take().filter(|(current, _)| *current == checkout) {
            Some(current) => self.current.insert(current),
            None => {
                let objects = self.repositories.objects(checkout).map_err(Reason::Unreadable)?;
                self.current.insert((checkout, objects.reader()))
            }
        };
        question(reader).map_err(|cause| Reason::Unreadable(cause.to_string()))
    }
}

#[derive(Default)]
pub(super) struct Read {
    pub(super) entries: Vec<Entry>,
    /// How many versions were not `reusable`.
    pub(super) count: usize,
}

/// `versions` are sorted by path, and their entries have no times yet.
pub(super) fn read<'a>(
    update: &Revisions<'_>,
    repositories: &'a Repositories<'a>,
    versions: Vec<Version<'a>>,
    reusable: impl Iterator<Item = &'a Entry>,
    verdicts: &Verdicts<'_>,
    gaps: &mut Vec<(RevisionSet, LeftOut)>,
) -> Result<Read> {
    if versions.is_empty() {
        return Ok(Read::default());
    }
    let known: HashMap<_, _> =
        reusable.map(|entry| ((&*entry.path, &*entry.origin), entry)).collect();
    let (mut entries, mut new) = (Vec::new(), Vec::new());
    for version in versions {
        match known.get(&(&*version.path, version.id.as_slice())) {
            Some(&entry) => entries.push(Entry { revisions: version.revisions, ..entry.clone() }),
            None => new.push(version),
        }
    }

    let reader = || BlobReader { repositories, current: None };
    let measured: Vec<(&Version<'a>, Result<u64, Reason>)> = new
        .par_iter()
        .with_min_len(SIZES_PER_TASK)
        .map_init(reader, |reader, it| (it, reader.ask(it.checkout, |git| git.size(it.id))))
        .collect();
    let size = |(_, size): &(&Version<'a>, Result<u64, Reason>)| *size.as_ref().unwrap_or(&0);
    update.progress.expect(measured.len(), measured.iter().map(size).sum());

    let outcomes = batches::map(&measured, size, |batch| {
        let mut ingester = Ingester::new(update.context, verdicts);
        let (mut reader, mut bytes, mut outcomes) = (reader(), Vec::new(), Vec::new());
        for item @ (version, measure) in batch {
            update.progress.check()?;
            let loaded = measure.clone().and_then(|size| match size {
                ..=LARGEST_FILE => {
                    reader.ask(version.checkout, |git| git.blob(version.id, &mut bytes))
                }
                _ => Err(Reason::TooLarge),
            });
            outcomes.push(match loaded {
                Ok(()) => ingest(update, &mut ingester, version, &bytes)?,
                Err(reason) => Err(reason),
            });
            update.progress.advance(size(item));
        }
        ingester.finish()?;
        Ok(outcomes)
    })?;

    let mut count = 0;
    for (version, outcome) in new.into_iter().zip(outcomes) {
        count += usize::from(outcome.is_ok());
        match outcome {
            Ok(entry) => entries.push(entry),
            Err(reason) => gaps.push((version.revisions, LeftOut { path: version.path, reason })),
        }
    }
    Ok(Read { entries, count })
}

fn ingest(
    update: &Revisions<'_>,
    ingester: &mut Ingester<'_>,
    Version { path, id, revisions, .. }: &Version<'_>,
    bytes: &[u8],
) -> Result<Result<Entry, Reason>> {
    // A file that is too large to store is known by its stamp, so that must differ when it does.
    let inode = id.as_slice().first_chunk().copied().map_or(0, u64::from_le_bytes);
    let stamp = Stamp { inode, ..Stamp::committed(bytes.len() as u64, 0) };
    let stored = ingester.ingest(path, stamp, &mut Cursor::new(bytes))?;
    Ok(stored.map(|stored| Entry {
        path: path.clone(),
        project: Arc::from(update.label.project_of(path)),
        revisions: revisions.clone(),
        origin: id.as_slice().into(),
        blob: stored.key,
        language: stored.language,
        flags: stored.flags,
        stamp,
    }))
}

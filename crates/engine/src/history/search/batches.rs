//! How commits lie in their store.
//!
//! A repository is a project there, and its file number N holds the commits from N times
//! [`LENGTH`] on. An update thus writes the new commits, and the last batch again.

use std::fmt::Write as _;
use std::ops::Range;
use std::sync::Arc;

use fathom_store as store;
use fathom_store::{
    BlobKey, Checkout, Entry, Label, NewBlob, Original, PathRanges, Reader, Reporter, RevisionSet,
    Scope, SourceMeta, Stamp, Update, WORKING_TREE,
};
use fathom_syntax::{Analysis, Language, Settings};
use fathom_text::{IndexPath, WORDS_VERSION};
use fathom_vcs::{Commit, History};
use rayon::prelude::*;

use crate::compile::Part;
use crate::history_data::fault::name_of;
use crate::{Progress, Result};

/// Rises when the text of a batch changes.
const VERSION: u32 = 1;
const LENGTH: u32 = 1024;
/// The most bytes of a field that are searched, which keeps a batch within a blob's limit.
const LONGEST_FIELD: usize = 512 << 10;
/// Each writer makes a segment, so fewer batches than this are not shared out.
const LEAST_SHARE: usize = 32;
pub(in crate::history) struct Batch<'a> {
    checkout: &'a Checkout,
    key: Arc<str>,
    history: Arc<History>,
    numbers: Range<u32>,
}

impl<'a> Batch<'a> {
    pub(in crate::history) fn all_of(
        checkout: &'a Checkout,
        key: &str,
        history: &Arc<History>,
    ) -> impl Iterator<Item = Batch<'a>> {
        let key: Arc<str> = key.into();
        (0..history.count()).step_by(LENGTH as usize).map(move |first| Batch {
            checkout,
            key: Arc::clone(&key),
            history: Arc::clone(history),
            numbers: first..history.count().min(first.saturating_add(LENGTH)),
        })
    }

    /// The stamp tells a search how far the store has come, and with which cache.
    fn entry(&self) -> Entry {
        let (project, epoch) = (&*self.key, self.history.epoch());
        let identity = format!("{VERSION} {WORDS_VERSION} {project} {epoch} {:?}", self.numbers);
        Entry {
            path: path_of(project, self.numbers.start),
            project: project.into(),
            revisions: RevisionSet::only(WORKING_TREE),
            origin: Box::default(),
            blob: BlobKey(blake3::hash(identity.as_bytes()).into()),
            language: Language::PLAIN,
            flags: 0,
            stamp: Stamp { size: self.numbers.end.into(), inode: epoch, ..Stamp::default() },
        }
    }

    fn text(&self) -> fathom_vcs::Result<String> {
        let mut text = String::new();
        for commit in self.history.commits(self.numbers.clone()) {
            push_line(&commit?, &mut text);
        }
        Ok(text)
    }
}

fn path_of(project: &str, number: u32) -> String {
    format!("{project}/{:07}", number / LENGTH)
}

/// The number of the first commit in a file of the store.
pub(super) fn first_number(path: &str) -> u32 {
    path.file_name().parse::<u32>().unwrap_or(0) * LENGTH
}

/// Tabs part the fields. Within one, a space takes the place of a tab or line end, so that every
/// byte keeps its offset.
pub(super) fn push_line(commit: &Commit, text: &mut String) {
    let mut author = commit.author.clone();
    if !commit.email.is_empty() {
        let _ = write!(author, " <{}>", commit.email);
    }
    for (field, end) in [(&commit.revision, '\t'), (&author, '\t'), (&commit.message, '\n')] {
        for piece in field[..field.floor_char_boundary(LONGEST_FIELD)].split(['\t', '\n', '\r']) {
            text.push_str(piece);
            text.push(' ');
        }
        text.pop();
        text.push(end);
    }
}

/// Which part of a commit's line `offset` lies in, and where that part starts.
pub(super) fn part_at(line: &str, offset: usize) -> (Part, usize) {
    let starts = line.match_indices('\t').map(|(tab, _)| tab + 1);
    let later = [Part::Author, Part::Message].into_iter().zip(starts);
    later.take_while(|&(_, start)| start <= offset).last().unwrap_or((Part::Id, 0))
}

/// How much of a repository the store holds.
#[derive(Default)]
pub(in crate::history) struct Extent {
    epoch: u64,
    /// All the commits with a lower number are there.
    pub(super) count: u32,
}

impl Extent {
    /// That of the repository with this key, among sorted entries.
    pub(in crate::history) fn among(entries: &[Entry], key: &str) -> Extent {
        let rest = &entries[entries.partition_point(|entry| *entry.path < *key)..];
        let own = rest.iter().take_while(|entry| *entry.project == *key);
        own.fold(Extent::default(), |extent, entry| extent.with(&entry.path, entry.stamp))
    }

    /// Takes in a batch, unless some before it are missing.
    fn with(self, path: &str, stamp: Stamp) -> Extent {
        let is_next = first_number(path) == self.count;
        if is_next { Extent { epoch: stamp.inode, count: stamp.size as u32 } } else { self }
    }

    /// Fails if the cache has been numbered anew, and the store not yet.
    pub(super) fn require_epoch_of(&self, history: &History) -> Result<()> {
        if self.epoch == history.epoch() { Ok(()) } else { Err(fathom_vcs::Error::NotBuilt.into()) }
    }

    pub(in crate::history) fn covers(&self, epoch: u64, count: u32) -> bool {
        count == 0 || self.epoch == epoch && self.count >= count
    }
}

pub(super) fn extent(reader: &dyn Reader, key: &str) -> Result<Extent> {
    let mut extent = Extent::default();
    for (file, path) in reader.files_under(key, &Scope::default()) {
        extent = extent.with(path, reader.stamp(file)?);
    }
    reader.check().map(|()| extent)
}

/// Stores the batches that are new. Gives the entries of all, but a warning for those that cannot
/// be read.
pub(in crate::history) fn add_batches(
    update: &dyn Update,
    batches: &[Batch<'_>],
    progress: &Progress,
) -> Result<(Vec<Entry>, Vec<String>)> {
    let (mut entries, mut new) = (Vec::new(), Vec::new());
    for (batch, entry) in batches.iter().map(|batch| (batch, batch.entry())) {
        if update.claim(&entry.path, entry.blob)? {
            new.push((batch, entry));
        } else {
            entries.push(entry);
        }
    }
    let share = new.len().div_ceil(rayon::current_num_threads()).max(LEAST_SHARE);
    let shares: Vec<_> =
        new.par_chunks(share).map(|it| add(update, it, progress)).collect::<Result<_>>()?;
    let mut warnings = Vec::new();
    for ((batch, entry), outcome) in new.into_iter().zip(shares.into_iter().flatten()) {
        match outcome {
            Ok(()) => entries.push(entry),
            Err(cause) => {
                let name = name_of(&batch.checkout.folder);
                warnings.push(format!("some commits of {name} cannot be searched: {cause}"));
            }
        }
    }
    warnings.dedup();
    entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
    Ok((entries, warnings))
}

fn add(
    update: &dyn Update,
    batches: &[(&Batch<'_>, Entry)],
    progress: &Progress,
) -> Result<Vec<fathom_vcs::Result<()>>> {
    let (mut sink, mut outcomes) = (update.sink(), Vec::new());
    for (batch, entry) in batches {
        progress.check()?;
        let text = batch.text();
        if let Ok(text) = &text {
            sink.add(
                &entry.path,
                NewBlob {
                    key: entry.blob,
                    language: entry.language,
                    text,
                    analysis: &Analysis::default(),
                    original: Original::SameAsText,
                },
            )?;
        }
        outcomes.push(text.map(drop));
    }
    sink.finish()?;
    Ok(outcomes)
}

/// `digest` is what a [`Coverage`](crate::history_data::coverage::Coverage) knows the store by.
pub(in crate::history) fn commit(
    update: Box<dyn Update>,
    entries: &[Entry],
    digest: String,
) -> Result<()> {
    let is_whole =
        update.previous_label().is_some_and(|it| it.recipe == digest) && update.damage().is_empty();
    if is_whole && update.previous_entries(&PathRanges::ALL)? == entries {
        return update.keep().map(drop);
    }
    let commit = store::Commit {
        path_ranges: &PathRanges::ALL,
        entries,
        omissions: &[],
        label: &Label { recipe: digest, ..Label::default() },
        source_meta: &SourceMeta::default(),
        settings: &Settings::default(),
        purges: false,
    };
    update.commit(commit).map(drop)
}

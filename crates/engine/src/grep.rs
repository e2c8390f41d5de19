//! Narrows a scan: which files, and which parts of them, a regex over raw bytes may match.
//!
//! The postings describe decoded text in composed form. So only plain files, whose bytes are just
//! that text, are ever ruled out, and all others are always candidates.

use std::collections::BTreeSet;
use std::fs::Metadata;
use std::ops::Range;
use std::path::Path;
use std::time::SystemTime;

use fathom_extract::Format;
use fathom_store::{
    ChunkStart, Clause, FileId, Filter, Lookup, Order, Plan, Reason, Stamp, compression,
};
use fathom_syntax::Language;

use crate::compile::lookup_for_grep;
use crate::content::{BINARY_WITHOUT_NUL, MAYBE_NOT_PLAIN};
use crate::file::{prefix_of, time_of};
use crate::update::{UNSETTLED, recipe};
use crate::{Error, ErrorKind, Result, Snapshot};

/// The names of ripgrep's ignore files, the strongest first.
pub const IGNORE_FILES: [&str; 3] = [".rgignore", ".ignore", ".gitignore"];

/// The longest regex that is looked up, in bytes. A list of very many words is quicker to scan for.
pub const LONGEST_REGEX: usize = 2048;

/// What the postings can be asked about a regex.
pub struct Pattern {
    lookup: Lookup,
    /// Whether a match can be told from its line alone.
    is_by_line: bool,
}

impl Pattern {
    /// `None` if the postings cannot narrow the search for `regex`. Unless `is_multiline`, only
    /// matches within a line count.
    pub fn new(regex: &str, is_multiline: bool) -> Result<Option<Pattern>> {
        if regex.len() > LONGEST_REGEX {
            return Ok(None);
        }
        let mut parser = regex_syntax::ParserBuilder::new().utf8(false).multi_line(true).build();
        let hir = parser.parse(regex).map_err(|cause| Error::new(ErrorKind::Invalid, cause))?;
        let is_by_line = !is_multiline && !hir.properties().look_set().contains_anchor_haystack();
        Ok(lookup_for_grep(&hir, is_multiline).map(|lookup| Pattern { lookup, is_by_line }))
    }
}

/// The indexed files that may match a [`Pattern`].
pub struct Candidates {
    snapshot: Snapshot,
    /// Sorted by path, each with the chunks that may match. With none, all of it may.
    files: Vec<(FileId, Vec<usize>)>,
}

/// How much of a file on disk has to be read.
#[derive(Debug, PartialEq)]
pub enum Extent {
    /// It cannot match.
    Nothing,
    /// Only the lines in these parts can match. Rising, and apart.
    Excerpts(Vec<Excerpt>),
    /// All of it.
    Whole,
}

/// Some whole lines of a file.
#[derive(Clone, Debug, PartialEq)]
pub struct Excerpt {
    /// Where they are.
    pub bytes: Range<u64>,
    /// How many lines lie between the previous excerpt, or the start of the file, and these.
    pub skipped_lines: u64,
}

/// A file that is to be read from the index.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StoredFile {
    /// From the source root.
    pub path: String,
    /// Its length in bytes.
    pub size: u64,
    /// When it was last changed.
    pub modified: SystemTime,
    /// Whether its own bytes are not text, whatever was extracted from them.
    pub is_binary: bool,
}

impl Snapshot {
    /// The source root that was indexed.
    pub fn source(&self) -> &Path {
        Path::new(&self.reader.label().source)
    }

    /// The paths of all the indexed files that start with `prefix`. Sorted.
    pub fn paths_under(&self, prefix: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.reader.files_under(prefix, &self.scope).map(|(_, path)| path)
    }

    /// `None` if another release wrote the index, which then may not say which files are plain.
    pub fn grep_candidates(&self, pattern: &Pattern) -> Result<Option<Candidates>> {
        let reader = &self.reader;
        if reader.label().recipe != recipe() {
            return Ok(None);
        }
        let lookup = pattern.lookup.clone();
        let clauses = vec![Clause { lookup, is_exact: false, languages: None, boost: None }];
        let plan = Plan { filter: Filter::Clause(0), clauses, order: Order::Path, typed: None };
        let selection = reader.select(&plan, &self.scope, &self.cancellation)?;

        let doubtful = reader.files_flagged(MAYBE_NOT_PLAIN | UNSETTLED, &self.scope)?;
        let mut files: Vec<_> = doubtful.into_iter().map(|file| (file, Vec::new())).collect();
        for found in selection.slice(0..selection.count())?.iter() {
            let chunks =
                pattern.is_by_line.then(|| selection.candidate_chunks.chunks(0, found.file));
            files.push((found.file, chunks.unwrap_or_default()));
        }
        // The sort is stable, so a doubtful file keeps the entry that has no chunks.
        files.sort_by_cached_key(|&(file, _)| reader.facts(file).path);
        files.dedup_by_key(|&mut (file, _)| file);
        reader.check()?;
        Ok(Some(Candidates { snapshot: self.clone(), files }))
    }

    /// The file at `path`, or else the files below it that may match, with the
    /// [ignore files](IGNORE_FILES) of all their folders up to the root. Sorted by path.
    pub fn files_to_grep(&self, pattern: Option<&Pattern>, path: &str) -> Result<Vec<StoredFile>> {
        let (reader, prefix) = (&self.reader, prefix_of(path));
        let mut files: Vec<FileId> = if prefix.is_empty() || self.is_folder(path) {
            match pattern.map(|it| self.grep_candidates(it)).transpose()?.flatten() {
                Some(found) => found.under(&prefix).iter().map(|&(file, _)| file).collect(),
                None => reader.files_under(&prefix, &self.scope).map(|(file, _)| file).collect(),
            }
        } else {
            vec![self.find(path.trim_matches('/'))?]
        };
        self.reserve(files.len() * 4 * size_of::<StoredFile>())?;

        let mut folders = BTreeSet::from([""]);
        for path in files.iter().map(|&file| reader.facts(file).path) {
            folders.extend(path.match_indices('/').map(|(slash, _)| &path[..=slash]));
        }
        for folder in folders {
            let find = |name: &&str| self.find(&format!("{folder}{name}")).ok();
            files.extend(IGNORE_FILES.iter().filter_map(find));
        }
        files.sort_by_cached_key(|&file| reader.facts(file).path);
        files.dedup();
        let files = files.into_iter().map(|file| self.stored_file(file)).collect();
        reader.check().and(files)
    }

    fn stored_file(&self, file: FileId) -> Result<StoredFile> {
        let (facts, stamp) = (self.reader.facts(file), self.reader.stamp(file)?);
        let is_binary = facts.language == Language::BINARY
            && facts.flags & MAYBE_NOT_PLAIN != BINARY_WITHOUT_NUL
            || Format::of_language(facts.language).is_some()
            || compression(facts.path, facts.language).is_some();
        let (path, modified) = (facts.path.to_owned(), time_of(stamp));
        Ok(StoredFile { path, size: stamp.size, modified, is_binary })
    }
}

impl Candidates {
    /// The paths of the candidates that start with `prefix`. Sorted.
    pub fn paths_under(&self, prefix: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.under(prefix).iter().map(|&(file, _)| self.path(file))
    }

    /// The paths of all the indexed files that start with `prefix`, candidates or not. Sorted.
    pub fn indexed_under(&self, prefix: &str) -> impl Iterator<Item = &str> + use<'_> {
        self.snapshot.paths_under(prefix)
    }

    /// The paths of the files and folders on disk that the index left out, links apart. A folder's
    /// ends in `/`, and the root's is empty.
    pub fn unindexed(&self) -> Result<Vec<String>> {
        let reader = &self.snapshot.reader;
        let on_disk = reader.omissions()?.into_iter().filter_map(|it| match it.reason {
            Reason::InRevision(..) | Reason::NotAFile => None,
            Reason::LinkWithin(_) | Reason::LinkOutside | Reason::BrokenLink => None,
            _ => Some(if it.path == "./" { String::new() } else { it.path }),
        });
        // The files that a bare repository has in the index are not those in its folder.
        let bare = reader.source_meta()?.checkouts.iter().filter(|checkout| checkout.is_bare);
        Ok(on_disk.chain(bare.map(|checkout| checkout.folder.clone())).collect())
    }

    /// What to read of the file at `path`, whose `metadata` is of this moment. Excerpts take in so
    /// many lines `before` and `after` any match. Where the index is damaged, all is to be read.
    pub fn extent(&self, path: &str, metadata: &Metadata, before: usize, after: usize) -> Extent {
        let reader = &self.snapshot.reader;
        let found = self.files.binary_search_by(|&(file, _)| self.path(file).cmp(path));
        let candidate = found.ok().map(|place| &self.files[place]);
        let extent = || {
            let file = candidate.map_or_else(|| self.snapshot.find(path), |it| Ok(it.0))?;
            Ok::<_, Error>(match candidate {
                _ if reader.stamp(file)? != Stamp::of(metadata) => Extent::Whole,
                None => Extent::Nothing,
                Some((_, chunks)) if chunks.is_empty() => Extent::Whole,
                Some((_, chunks)) => {
                    let starts = reader.content(file)?.places()?;
                    Extent::Excerpts(excerpts(&starts, metadata.len(), chunks, before, after))
                }
            })
        };
        extent().unwrap_or(Extent::Whole)
    }

    fn path(&self, file: FileId) -> &str {
        self.snapshot.reader.facts(file).path
    }

    fn under(&self, prefix: &str) -> &[(FileId, Vec<usize>)] {
        let rest = &self.files[self.files.partition_point(|it| self.path(it.0) < prefix)..];
        &rest[..rest.partition_point(|it| self.path(it.0).starts_with(prefix))]
    }
}

/// The rising `chunks` of a file of this `size`, with as many neighbours as their context needs.
fn excerpts(
    starts: &[ChunkStart],
    size: u64,
    chunks: &[usize],
    before: usize,
    after: usize,
) -> Vec<Excerpt> {
    let line = |chunk: usize| starts.get(chunk).map_or(usize::MAX, |start| start.line as usize);
    let offset = |chunk: usize| starts.get(chunk).map_or(size, |start| start.offset.into());
    let (mut excerpts, mut done) = (Vec::<Excerpt>::new(), 0);
    for &chunk in chunks {
        let lines = line(chunk).saturating_sub(before)..line(chunk + 1).saturating_add(after);
        let first = starts.partition_point(|it| it.line as usize <= lines.start).saturating_sub(1);
        let end = starts.partition_point(|it| (it.line as usize) < lines.end);
        match excerpts.last_mut() {
            Some(last) if first <= done => last.bytes.end = offset(end),
            _ => excerpts.push(Excerpt {
                bytes: offset(first)..offset(end),
                skipped_lines: line(first).saturating_sub(line(done)) as u64,
            }),
        }
        done = end;
    }
    excerpts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn excerpts_take_in_the_chunks_that_context_reaches() {
        let start = |chunk: u32| ChunkStart { offset: 100 * chunk, line: 10 * chunk, symbol: 0 };
        let starts = Vec::from_iter((0..8).map(start));
        let found = |chunks: &[usize], before, after| {
            let excerpts = excerpts(&starts, 777, chunks, before, after).into_iter();
            Vec::from_iter(excerpts.map(|it| (it.skipped_lines, it.bytes)))
        };
        assert_eq!(found(&[0, 1, 4, 7], 0, 0), [(0, 0..200), (20, 400..500), (20, 700..777)]);
        assert_eq!(found(&[2, 6], 10, 1), [(10, 100..400), (10, 500..777)]);
        assert_eq!(found(&[2, 6], 11, 0), [(0, 0..300), (10, 400..700)]);
        assert_eq!(found(&[2, 6], usize::MAX, usize::MAX), [(0, 0..777)]);
    }
}

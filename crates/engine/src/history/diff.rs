//! Comparing two files.

use std::io::Read;
use std::ops::Range;

use fathom_error::CancellationToken;
use fathom_store::Checkout;
use fathom_text::{IndexPath, LineTable, count_line_ends, decode_as};
use fathom_vcs::{self as vcs, System, diff, with_plain_ends};

use super::Version;
use crate::error::Cause;
use crate::{Error, Result, Snapshot};

/// The most bytes in a file that is compared.
const LARGEST_FILE: u64 = 32 << 20;
/// The most lines in a file that is compared.
const MOST_LINES: usize = 1 << 20;
/// Changed words are marked until the hunks have held this many bytes.
const WORDS_BUDGET: usize = 4 << 20;

/// Two texts and where they differ.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Diff {
    /// All the old lines.
    pub old: Vec<DiffLine>,
    /// All the new lines.
    pub new: Vec<DiffLine>,
    /// In order, and without context. The lines between them are the same on both sides.
    pub hunks: Vec<Hunk>,
    /// Why the files were not compared. There are then no lines.
    pub obstacle: Option<Obstacle>,
}

/// What keeps two files from being compared by lines.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum Obstacle {
    /// One of the files is not text.
    Binary,
    /// One of the files is too large.
    TooLarge,
}

/// A line on one side of a diff.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct DiffLine {
    /// Its number in its file.
    pub number: u32,
    /// Without its line end.
    pub text: String,
    /// The bytes of `text` that are changed words, rising and disjoint.
    pub words: Vec<Range<usize>>,
}

/// Old lines that new ones replace. One side may be empty.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Hunk {
    /// Indexes into [`Diff::old`].
    pub old: Range<usize>,
    /// Indexes into [`Diff::new`].
    pub new: Range<usize>,
    /// The old and new index of each line that was edited, rising.
    pub pairs: Vec<(usize, usize)>,
}

impl Snapshot {
    /// Compares two files, decoded as the index decodes them. A side that is `None` is empty.
    pub fn diff(&self, old: Option<&Version>, new: Option<&Version>) -> Result<Diff> {
        let hindered = |obstacle| Ok(Diff { obstacle: Some(obstacle), ..Diff::default() });
        let (Some(old_bytes), Some(new_bytes)) = (self.side(old)?, self.side(new)?) else {
            return hindered(Obstacle::TooLarge);
        };
        // As bytes, as text, as lines, and as what the caller makes of those.
        self.reserve(4 * (old_bytes.len() + new_bytes.len()))?;
        let decode = |bytes, side: Option<&Version>| {
            decode_as(bytes, side.and_then(|it| self.stated_encoding(&it.path))).map(|it| it.0)
        };
        let (Some(old_text), Some(new_text)) = (decode(&old_bytes, old), decode(&new_bytes, new))
        else {
            return hindered(Obstacle::Binary);
        };
        if count_line_ends(&old_text).max(count_line_ends(&new_text)) > MOST_LINES {
            return hindered(Obstacle::TooLarge);
        }
        // Git may have given a working file other line ends than its commits have.
        let is_working = |side: Option<&Version>| side.is_some_and(|it| it.revision.is_none());
        let hunks = if is_working(old) == is_working(new) {
            self.hunks(&old_text, &new_text)?
        } else {
            self.hunks(&with_plain_ends(&old_text), &with_plain_ends(&new_text))?
        };
        Ok(Diff::new(lines(&old_text, 0), lines(&new_text, 0), &hunks, &self.cancellation))
    }

    pub(super) fn hunks(&self, old: &str, new: &str) -> Result<Vec<diff::Hunk>> {
        Ok(diff::hunks_until(old, new, &self.cancellation).ok_or(vcs::Error::Stopped)?)
    }

    /// The bytes of one side of a comparison, unless they are too many.
    pub(super) fn side(&self, version: Option<&Version>) -> Result<Option<Vec<u8>>> {
        let Some(Version { path, revision }) = version else { return Ok(Some(Vec::new())) };
        let Some(revision) = revision else { return self.indexed_side(path) };
        let missing = || Error::from(Cause::NotFound(format!("{path} in revision {revision}")));
        let checkout = match self.checkout_around(path)? {
            Some(checkout) if self.admits(path) => checkout,
            None if self.holds(path) => return Err(self.without_history(path)),
            _ => return Err(missing()),
        };
        match self.read_version(checkout, path, revision)? {
            Ok(bytes) => Ok((bytes.len() as u64 <= LARGEST_FILE).then_some(bytes)),
            // The only read that Git refuses is that of a huge file.
            Err(vcs::Error::Unsupported(_)) if checkout.system == System::Git.name() => Ok(None),
            Err(vcs::Error::UnknownPath { .. }) => Err(missing()),
            Err(error) => Err(error.into()),
        }
    }

    /// A revision that `checkout` does not know may be one of a repository around it, which has a
    /// submodule or once had files of its own there.
    fn read_version(
        &self,
        checkout: &Checkout,
        path: &str,
        revision: &str,
    ) -> Result<vcs::Result<Vec<u8>>> {
        let top = checkout.folder.trim_end_matches('/');
        let repository = self.open_repository(checkout, Some(revision))?;
        let own = checkout.own_path(path);
        let id = self.resolve(&repository, &own, revision);
        let read = id.and_then(|id| repository.read(&own, Some(&id)));
        let parent = top.folder();
        match (&read, self.checkout_around(parent)?) {
            (Err(vcs::Error::UnknownRevision(_)), Some(outer)) if !top.is_empty() => {
                self.read_version(outer, path, revision)
            }
            _ => Ok(read),
        }
    }

    fn indexed_side(&self, path: &str) -> Result<Option<Vec<u8>>> {
        if self.file(path)?.size > LARGEST_FILE {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        self.open(path)?.read_to_end(&mut bytes).map_err(|cause| Error::io(path, cause))?;
        Ok(Some(bytes))
    }
}

/// The lines of `text`, before which its file has `skipped` others.
pub(super) fn lines(text: &str, skipped: u32) -> Vec<DiffLine> {
    let table = LineTable::new(text);
    let line = |(index, number)| DiffLine {
        number,
        text: text[table.range(text, index)].to_owned(),
        words: Vec::new(),
    };
    (0..table.len()).zip(skipped + 1..).map(line).collect()
}

impl Diff {
    /// `hunks` index into the two lists. Once it is time to stop, no more words are marked.
    pub(super) fn new(
        old: Vec<DiffLine>,
        new: Vec<DiffLine>,
        hunks: &[diff::Hunk],
        cancellation: &CancellationToken,
    ) -> Diff {
        let mut diff = Diff { old, new, hunks: Vec::new(), obstacle: None };
        let mut spent = 0;
        for hunk in hunks {
            let [old, new] = [&hunk.old, &hunk.new].map(|it| it.start as usize..it.end as usize);
            let [old_lines, new_lines] = [&diff.old[old.clone()], &diff.new[new.clone()]]
                .map(|lines| lines.iter().map(|line| &*line.text).collect::<Vec<_>>());
            let size: usize = old_lines.iter().chain(&new_lines).map(|line| line.len() + 1).sum();
            let mut pairs = Vec::new();
            if spent + size <= WORDS_BUDGET && !cancellation.is_cancelled() {
                spent += size;
                for pair in diff::pair_lines(&old_lines, &new_lines) {
                    let (old, new) = (old.start + pair.old, new.start + pair.new);
                    (diff.old[old].words, diff.new[new].words) = (pair.removed, pair.added);
                    pairs.push((old, new));
                }
            }
            diff.hunks.push(Hunk { old, new, pairs });
        }
        diff
    }
}

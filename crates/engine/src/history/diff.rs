//! Comparing two files.

use std::io::Read;
use std::ops::Range;

use fathom_error::CancellationToken;
use fathom_store::Checkout;
use fathom_text::{IndexPath, LineTable, count_line_ends, decode_as};
use fathom_vcs::{self as vcs, diff, with_plain_ends};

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
    /// Sentences on what the lines do not show: modes, line ends, encodings, sizes and limits.
    pub remarks: Vec<String>,
}

/// One of two files that are compared.
#[derive(Default)]
pub(super) struct Side {
    pub(super) bytes: Vec<u8>,
    /// Git's mode, for a file of a commit.
    pub(super) mode: Option<u32>,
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
        let hindered =
            |obstacle, remarks| Ok(Diff { obstacle: Some(obstacle), remarks, ..Diff::default() });
        let too_large = || {
            let mebibytes = LARGEST_FILE >> 20;
            let limit =
                format!("The limit is {mebibytes} MiB and {MOST_LINES} lines for each file.");
            hindered(Obstacle::TooLarge, vec![limit])
        };
        let (Some(old_side), Some(new_side)) = (self.side(old)?, self.side(new)?) else {
            return too_large();
        };
        let (old_bytes, new_bytes) = (old_side.bytes, new_side.bytes);
        let modes = old_side.mode.zip(new_side.mode).filter(|(old, new)| old != new);
        let mut remarks = Vec::from_iter(
            modes.map(|(old, new)| format!("The mode changed from {old:o} to {new:o}.")),
        );
        // As bytes, as text, as lines, and as what the caller makes of those.
        self.reserve(4 * (old_bytes.len() + new_bytes.len()))?;
        let decode = |bytes, side: Option<&Version>| {
            decode_as(bytes, side.and_then(|it| self.stated_encoding(&it.path))).map(|it| it.0)
        };
        let (Some(old_text), Some(new_text)) = (decode(&old_bytes, old), decode(&new_bytes, new))
        else {
            remarks.push(match (old.map(|_| old_bytes.len()), new.map(|_| new_bytes.len())) {
                (Some(_), Some(_)) if old_bytes == new_bytes => "The bytes are the same.".into(),
                (Some(old), Some(new)) => format!("The bytes differ: {old} before, {new} after."),
                (old, new) => format!("The file has {} bytes.", old.or(new).unwrap_or_default()),
            });
            return hindered(Obstacle::Binary, remarks);
        };
        if count_line_ends(&old_text).max(count_line_ends(&new_text)) > MOST_LINES {
            return too_large();
        }
        if old_text == new_text && old_bytes != new_bytes {
            remarks.push("Only the encoding changed.".to_owned());
        }
        // Git may have given a working file other line ends than its commits have.
        let is_working = |side: Option<&Version>| side.is_some_and(|it| it.revision.is_none());
        let hunks = if is_working(old) == is_working(new) {
            remarks.extend(line_end_remarks(&old_text, &new_text));
            self.hunks(&old_text, &new_text)?
        } else {
            self.hunks(&with_plain_ends(&old_text), &with_plain_ends(&new_text))?
        };
        let diff = Diff::new(lines(&old_text, 0), lines(&new_text, 0), &hunks, &self.cancellation);
        Ok(Diff { remarks, ..diff })
    }

    pub(super) fn hunks(&self, old: &str, new: &str) -> Result<Vec<diff::Hunk>> {
        Ok(diff::hunks_until(old, new, &self.cancellation).ok_or(vcs::Error::Stopped)?)
    }

    /// One side of a comparison, unless it is too large.
    pub(super) fn side(&self, version: Option<&Version>) -> Result<Option<Side>> {
        let Some(Version { path, revision }) = version else { return Ok(Some(Side::default())) };
        let Some(revision) = revision else { return self.indexed_side(path) };
        let missing = || Error::from(Cause::NotFound(format!("{path} in revision {revision}")));
        let checkout = match self.checkout_around(path)? {
            Some(checkout) if self.admits(path) => checkout,
            None if self.holds(path) => return Err(self.without_history(path)),
            _ => return Err(missing()),
        };
        match self.read_version(checkout, path, revision)? {
            Ok(side) => Ok((side.bytes.len() as u64 <= LARGEST_FILE).then_some(side)),
            Err(vcs::Error::TooLarge { .. }) => Ok(None),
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
    ) -> Result<vcs::Result<Side>> {
        let top = checkout.folder.trim_end_matches('/');
        let repository = self.open_repository(checkout, Some(revision))?;
        let own = checkout.own_path(path);
        let id = self.resolve(&repository, &own, revision);
        let read = id.and_then(|id| {
            Ok(Side { bytes: repository.read(&own, Some(&id))?, mode: repository.mode(&own, &id)? })
        });
        let parent = top.folder();
        match (&read, self.checkout_around(parent)?) {
            (Err(vcs::Error::UnknownRevision(_)), Some(outer)) if !top.is_empty() => {
                self.read_version(outer, path, revision)
            }
            _ => Ok(read),
        }
    }

    fn indexed_side(&self, path: &str) -> Result<Option<Side>> {
        if self.file(path)?.size > LARGEST_FILE {
            return Ok(None);
        }
        let mut bytes = Vec::new();
        self.open(path)?.read_to_end(&mut bytes).map_err(|cause| Error::io(path, cause))?;
        Ok(Some(Side { bytes, mode: None }))
    }
}

/// Changed line ends make lines differ that look the same.
fn line_end_remarks(old: &str, new: &str) -> Vec<String> {
    let style = |text: &str| {
        let (all, pairs) = (count_line_ends(text), text.matches("\r\n").count());
        match text.matches('\n').count() {
            _ if all == 0 => None,
            _ if pairs == all => Some("CRLF"),
            feeds if feeds == all && pairs == 0 => Some("LF"),
            0 => Some("CR"),
            _ => Some("mixed"),
        }
    };
    let styles = style(old).zip(style(new)).filter(|(old, new)| old != new);
    let mut remarks = Vec::from_iter(
        styles.map(|(old, new)| format!("The line ends changed from {old} to {new}.")),
    );
    let [was_ended, is_ended] = [old, new].map(|text| text.ends_with(['\n', '\r']));
    if was_ended != is_ended && !old.is_empty() && !new.is_empty() {
        let verb = if is_ended { "gained" } else { "lost" };
        remarks.push(format!("The last line {verb} its line end."));
    }
    remarks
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
        let mut diff = Diff { old, new, ..Diff::default() };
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

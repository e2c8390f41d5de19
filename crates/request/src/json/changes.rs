//! How the lines of a file came to be: blame and diffs.

use fathom_engine::history;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Commit, Listing, LogEntry, Version, pairs};

/// Neighbouring lines that one commit last changed.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct BlameRun {
    /// The first of them.
    pub line: u32,
    /// The last of them.
    pub end_line: u32,
    /// Where they come from; null if they are not committed, or in an incomplete list, unknown.
    pub origin: Option<Origin>,
    /// Present if `text` asks for them: the lines, without their ends.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lines: Option<Vec<String>>,
}

/// Where some lines come from.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Origin {
    /// The commit that last changed them.
    pub commit: Commit,
    /// The path that the file had then.
    pub path: String,
    /// The number that the first of them had then.
    pub line: u32,
    /// The file before that commit, if there was one.
    pub previous: Option<Version>,
    /// The oldest tag that holds the commit.
    pub first_release: Option<String>,
    /// Whether a shallow clone ends at the commit, so that the lines may be older.
    pub is_boundary: bool,
}

impl BlameRun {
    /// One of the runs of `blame`.
    pub fn new(run: &history::Run, blame: &history::Blame) -> BlameRun {
        let origin = run.origin.and_then(|index| blame.origins.get(index)).map(|origin| Origin {
            commit: origin.commit.clone().into(),
            path: origin.path.clone(),
            line: run.line_then,
            previous: origin.previous.clone().map(Version::from),
            first_release: origin.first_release.clone(),
            is_boundary: origin.is_boundary,
        });
        BlameRun {
            line: run.lines.start,
            end_line: run.lines.end.saturating_sub(1),
            origin,
            lines: None,
        }
    }
}

/// One page of the places where two files differ.
#[derive(Debug, Serialize, ToSchema)]
pub struct Diff {
    /// Why they were not compared, if they were not: `binary` or `too_large`.
    pub obstacle: Option<&'static str>,
    /// Sentences on what the lines do not show: modes, line ends, encodings, sizes and limits.
    pub remarks: Vec<String>,
    /// In order, and without context.
    #[serde(flatten)]
    #[schema(inline)]
    pub hunks: Listing<Hunk>,
}

/// Old lines that new ones replace. One side may be empty.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Hunk {
    /// The number of the first old line or, if there is none, of the one that follows.
    pub old_line: u32,
    /// The number of the first new line or, if there is none, of the one that follows.
    pub new_line: u32,
    /// The lines that go.
    pub old: Vec<DiffLine>,
    /// The lines that come.
    pub new: Vec<DiffLine>,
}

/// A line on one side of a hunk.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct DiffLine {
    /// Without its line end.
    pub text: String,
    /// The byte offsets in `text` at which each run of changed words starts and ends.
    pub ranges: Vec<[usize; 2]>,
}

impl Hunk {
    /// Its heading, and its lines after their signs.
    pub fn lines(&self) -> impl Iterator<Item = String> {
        let heading = format!("@@ -{} +{}", self.old_line, self.new_line);
        let old = self.old.iter().map(|line| format!("-{}", line.text));
        let new = self.new.iter().map(|line| format!("+{}", line.text));
        std::iter::once(heading).chain(old).chain(new)
    }

    /// All the hunks of `diff`.
    pub fn all(diff: &history::Diff) -> impl ExactSizeIterator<Item = Hunk> {
        let side = |lines: &[history::DiffLine], indexes: &std::ops::Range<usize>| {
            let copy = |line: &history::DiffLine| DiffLine {
                text: line.text.clone(),
                ranges: pairs(&line.words),
            };
            let first = lines.first().map_or(1, |line| line.number) + indexes.start as u32;
            (first, lines.get(indexes.clone()).unwrap_or_default().iter().map(copy).collect())
        };
        diff.hunks.iter().map(move |hunk| {
            let (old_line, old) = side(&diff.old, &hunk.old);
            let (new_line, new) = side(&diff.new, &hunk.new);
            Hunk { old_line, new_line, old, new }
        })
    }
}

/// A commit in the history of a file, folder or function.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct HistoryEntry {
    /// The commit.
    #[serde(flatten)]
    pub entry: LogEntry,
    /// Present in the history of a function: what the commit did to it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hunks: Option<Vec<Hunk>>,
}

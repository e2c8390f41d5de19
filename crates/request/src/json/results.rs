//! What a search finds.

use std::fmt;

use fathom_engine as engine;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{CommitMatch, Name, RevisionRange, pairs};

/// One page of matching files.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Results {
    /// The query as it was sent.
    pub query: String,
    /// How many files match, on all pages.
    pub total_files: usize,
    /// The files of this page, in order.
    pub files: Vec<File>,
    /// The `offset` of the next page, if there is one.
    pub next_offset: Option<usize>,
    /// Why this holds less than was asked for, if it does.
    pub cut_short: Option<Cut>,
    /// Changes with the index. Pages fit together as long as it stays the same.
    pub edition: u64,
    /// Present if no file matches and a corrected query finds some. The likeliest comes first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub causes: Vec<Cause>,
    /// How many commits match, also those whose files are gone; `commits` lists them. Present for
    /// `added:`, `removed:` and `rev:A..B`, and for any other commit term if no file matches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub total_commits: Option<usize>,
    /// Present if `added:` or `removed:` did not search some changes: which, as sentences.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// Why a query finds nothing, with a corrected query that does find something.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Cause {
    /// `field_name`, `regex`, `glob`, `hole`, `unknown_project`, `filter`, `case`,
    /// `spelling`, `part_of_word`, `role` or `terms`.
    #[schema(value_type = String)]
    pub kind: Name,
    /// The cause, as a sentence.
    pub message: String,
    /// The corrected query.
    pub query: String,
    /// How many files that finds.
    pub total_files: usize,
    /// False if it may find more, since not all files were tried.
    pub is_complete: bool,
}

impl Cause {
    /// The causes for `query`, if its `matches` in `view` are certainly none.
    pub fn all_for(
        view: &engine::Snapshot,
        query: &engine::Query,
        matches: &engine::Matches<'_>,
        options: &engine::SearchOptions,
    ) -> engine::Result<Vec<Cause>> {
        if matches.total() > 0 || !matches.is_complete() || matches.commit_total()? > 0 {
            return Ok(Vec::new());
        }
        let causes = view.causes(query, &engine::FormFilters::default(), options)?;
        Ok(causes.into_iter().map(Cause::from).collect())
    }
}

impl From<engine::EmptyCause> for Cause {
    fn from(cause: engine::EmptyCause) -> Cause {
        Cause {
            kind: cause.kind.name().into(),
            message: cause.message,
            query: cause.query,
            total_files: cause.files,
            is_complete: cause.is_complete,
        }
    }
}

impl fmt::Display for Cause {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Cause { message, query, total_files, .. } = self;
        let bound = if self.is_complete { "" } else { "at least " };
        let noun = if *total_files == 1 { "file" } else { "files" };
        write!(f, "{message} `{query}` finds {bound}{total_files} {noun}.")
    }
}

/// What a budget cut off. Where several apply, the last of them is given.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Cut {
    /// The page ends early. Nothing is lost: go on at `next_offset`.
    Files,
    /// One file's lines are too many or too long for an answer.
    Lines,
    /// Time ran out before all files were tried. Those found do match, and there may be more.
    Search,
    /// The query asks about history that has not been read. There may be more files.
    History,
}

impl Cut {
    /// What keeps `matches` from being all the files that match.
    pub fn of(matches: &engine::Matches<'_>) -> Option<Cut> {
        let cause = if matches.lacks_history() { Cut::History } else { Cut::Search };
        (!matches.is_complete()).then_some(cause)
    }
}

/// A file that matches.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct File {
    /// The project that it belongs to.
    pub project: String,
    /// Relative to the source root, with no leading slash.
    pub path: String,
    /// The revisions that hold this version, by version; empty for the working tree.
    pub revisions: Vec<String>,
    /// Present with `revisions`: the same, with neighbouring releases joined.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub revision_ranges: Vec<RevisionRange>,
    /// The name that `type:` takes.
    #[schema(value_type = String)]
    pub language: Name,
    /// `source`, `test`, `generated` or `vendored`.
    #[schema(value_type = String)]
    pub category: Name,
    /// Rising, each once. Empty if only its path, language or project was asked about.
    pub lines: Vec<Line>,
    /// Present if a limit left out matching lines.
    #[serde(default, skip_serializing_if = "is_default")]
    pub has_more_lines: bool,
    /// Present if the query asks about history: the commits that match, newest first. The limit on
    /// lines holds for them too.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub commits: Vec<CommitMatch>,
    /// Present with `commits`: how many match in all.
    #[serde(default, skip_serializing_if = "is_default")]
    pub total_commits: usize,
}

impl File {
    /// A file with these lines.
    pub fn new(file: engine::File, lines: Vec<engine::Line>, has_more_lines: bool) -> File {
        File {
            project: file.project,
            path: file.path,
            revisions: file.revisions,
            revision_ranges: file.revision_ranges.into_iter().map(Into::into).collect(),
            language: file.language.into(),
            category: file.category.name().into(),
            lines: lines.into_iter().map(Line::from).collect(),
            has_more_lines,
            commits: Vec::new(),
            total_commits: 0,
        }
    }
}

impl From<engine::FileMatch> for File {
    fn from(found: engine::FileMatch) -> File {
        File {
            commits: found.commits.into_iter().map(CommitMatch::from).collect(),
            total_commits: found.commit_count,
            ..File::new(found.file, found.lines, found.has_more_lines)
        }
    }
}

impl From<engine::File> for File {
    fn from(file: engine::File) -> File {
        File::new(file, Vec::new(), false)
    }
}

/// A line that matches, or stands near one that does.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Line {
    /// Counted from 1.
    pub number: u32,
    /// Without its line end.
    pub text: String,
    /// The byte offsets in `text` at which each match starts and ends; none in a line of context.
    pub ranges: Vec<[usize; 2]>,
    /// The kind of the symbol that is defined or declared where the line matches.
    #[schema(value_type = Option<String>)]
    pub kind: Option<Name>,
    /// The named function in which the first match lies.
    pub scope: Option<String>,
    /// Present if the line is too long for an answer: how many bytes are left out before `text`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cut_before: usize,
    /// Present if the line is too long for an answer: how many bytes are left out after `text`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cut_after: usize,
}

impl From<engine::Line> for Line {
    fn from(line: engine::Line) -> Line {
        Line {
            number: line.number,
            text: line.text,
            ranges: pairs(&line.ranges),
            kind: line.kind.map(Name::from),
            scope: line.scope,
            cut_before: line.cut_before,
            cut_after: line.cut_after,
        }
    }
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

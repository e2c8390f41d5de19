//! What can be asked. Each field is a parameter of the URL.

use std::ops::Range;

use fathom_engine::navigation::{Role, UseFilter};
use fathom_engine::{LineOptions, Order, SearchOptions, Snapshot};
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use crate::Failure;

/// The index as it is at `rev`, in the repository around `path`. No `rev` is the working tree.
pub fn view(snapshot: &Snapshot, rev: Option<&str>, path: &str) -> fathom_engine::Result<Snapshot> {
    match rev {
        None | Some("") => Ok(snapshot.clone()),
        Some(rev) => snapshot.at_revision(rev, path),
    }
}

/// A revision whose files can be read one by one, and not searched.
#[derive(Debug, thiserror::Error)]
#[error("the revision {0} is not indexed, so it cannot be searched; index it with --revisions")]
pub struct Unsearchable(String);

impl Unsearchable {
    /// Refuses a view in which a search would answer for the working tree.
    pub fn check(view: &Snapshot) -> Result<(), Unsearchable> {
        let unindexed = view.revision().filter(|_| !view.is_searchable());
        unindexed.map_or(Ok(()), |name| Err(Unsearchable(name.to_owned())))
    }
}

/// A search.
#[derive(Clone, Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct SearchRequest {
    /// The query.
    pub q: String,
    /// The order of the files.
    #[serde(default)]
    #[param(inline)]
    pub sort: Sort,
    /// Ignore case in every field.
    #[serde(default)]
    pub ignore_case: bool,
    /// Pass over this many files first.
    #[serde(default)]
    pub offset: usize,
    /// The most files, 25 unless given; 0 asks for all.
    #[serde(default = "usual_limit")]
    pub limit: usize,
    /// The `edition` of the previous page, so that this one fits it although the index has changed.
    pub edition: Option<u64>,
    /// The most matching lines of each file; 0, the default, asks for all.
    #[serde(default)]
    pub line_limit: usize,
    /// How many lines to add before and after each matching line.
    #[serde(default)]
    pub context: usize,
    /// Give the files without their lines.
    #[serde(default)]
    pub files_only: bool,
    /// Cut a longer line to about this many bytes around its first match.
    pub width: Option<usize>,
    /// An indexed branch or tag to search, in place of the working tree.
    pub rev: Option<String>,
}

fn usual_limit() -> usize {
    25
}

impl SearchRequest {
    /// Adds what is asked of the search to `options`.
    pub fn search_options(&self, mut options: SearchOptions) -> SearchOptions {
        options.order = self.sort.into();
        options.ignore_case = self.ignore_case;
        options
    }

    /// What is asked of each file's lines.
    pub fn line_options(&self) -> LineOptions {
        line_options(self.line_limit, self.context, self.width)
    }

    /// The places asked for, among `total` matching files.
    pub fn places(&self, total: usize) -> Range<usize> {
        let end = if self.limit == 0 { total } else { self.offset.saturating_add(self.limit) };
        self.offset.min(total)..end.min(total)
    }
}

/// A search for commits.
#[derive(Clone, Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CommitsRequest {
    /// A query with `hist:`, `author:`, `after:`, `before:`, `added:`, `removed:` or `rev:A..B`.
    pub q: String,
    /// Ignore case in every field.
    #[serde(default)]
    pub ignore_case: bool,
    /// The most matching lines of each commit's diff; 0, the default, asks for all.
    #[serde(default)]
    pub line_limit: usize,
    /// How many lines of its hunk to give before and after each matching line; at least 2.
    #[serde(default)]
    pub context: usize,
    /// Cut a longer line to about this many bytes around its first match.
    pub width: Option<usize>,
    /// An indexed branch or tag to search, in place of the working tree.
    pub rev: Option<String>,
}

impl CommitsRequest {
    /// What is asked of each commit's lines.
    pub fn line_options(&self) -> LineOptions {
        line_options(self.line_limit, self.context, self.width)
    }
}

impl From<&SearchRequest> for CommitsRequest {
    fn from(request: &SearchRequest) -> CommitsRequest {
        let SearchRequest { q, ignore_case, line_limit, context, width, rev, .. } = request.clone();
        CommitsRequest { q, ignore_case, line_limit, context, width, rev }
    }
}

fn line_options(limit: usize, context: usize, width: Option<usize>) -> LineOptions {
    let mut options = LineOptions::default();
    options.limit = (limit > 0).then_some(limit);
    options.context = context;
    options.width = width.filter(|&width| width > 0);
    options
}

/// The order of matching files. OpenGrok's names are understood too.
#[derive(Clone, Copy, Debug, Default, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "lowercase")]
pub enum Sort {
    /// Definitions first; tests, generated and vendored code last.
    #[default]
    #[serde(alias = "relevancy")]
    Relevance,
    /// By path.
    #[serde(alias = "fullpath")]
    Path,
    /// The most recently committed or edited first.
    #[serde(alias = "lastmodtime")]
    Modified,
}

impl From<Sort> for Order {
    fn from(sort: Sort) -> Order {
        match sort {
            Sort::Relevance => Order::Relevance,
            Sort::Path => Order::Path,
            Sort::Modified => Order::Modified,
        }
    }
}

/// The matching lines of one file.
#[derive(Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct LinesRequest {
    /// The query. Here `defs:X` stands for every line that holds the word X.
    pub q: String,
    /// The file, relative to the source root.
    pub path: String,
    /// Ignore case in every field.
    #[serde(default)]
    pub ignore_case: bool,
    /// How many lines to add before and after each matching line.
    #[serde(default)]
    pub context: usize,
    /// Cut a longer line to about this many bytes around its first match.
    pub width: Option<usize>,
    /// A branch, tag or commit to answer for, in place of the working tree.
    pub rev: Option<String>,
}

impl LinesRequest {
    /// Adds what is asked of the search to `options`.
    pub fn search_options(&self, mut options: SearchOptions) -> SearchOptions {
        options.ignore_case = self.ignore_case;
        options
    }

    /// What is asked of the lines.
    pub fn line_options(&self) -> LineOptions {
        let mut options = LineOptions::default();
        options.context = self.context;
        options.width = self.width.filter(|&width| width > 0);
        options
    }
}

/// Something about one file or folder.
#[derive(Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct PathRequest {
    /// Relative to the source root, which is itself the empty path.
    pub path: String,
    /// A branch, tag or commit to answer for, in place of the working tree.
    pub rev: Option<String>,
}

/// Something about one name: at a position, on a line, in a file, or wherever it is defined.
#[derive(Clone, Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct TargetRequest {
    /// The file, relative to the source root.
    pub path: Option<String>,
    /// From 1. Without `column` and `name`: what the line defines, or else the one thing it names.
    pub line: Option<u32>,
    /// Of any byte of the name, in bytes of UTF-8 from 1.
    pub column: Option<u32>,
    /// Such as `getReg` or `MachineOperand::getReg`. It needs no `path`.
    pub name: Option<String>,
    /// A branch, tag or commit to answer for, in place of the working tree.
    pub rev: Option<String>,
    /// A folder under `arch/`, whose definitions are to come first.
    pub arch: Option<String>,
}

/// Which uses are wanted.
#[derive(Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct UsesRequest {
    /// For a virtual method: also the methods above and below it, and all their uses.
    #[serde(default)]
    pub family: bool,
    /// Only in paths that hold this text or match this glob. A leading `/` ties it to the source
    /// root, and a leading `!` asks for the other paths.
    pub within: Option<String>,
    /// Only `definition`, `declaration`, `call`, `write` or `other`.
    pub role: Option<String>,
}

impl UsesRequest {
    /// What the engine takes, or a failure that lists the roles.
    pub fn filter(self) -> Result<UseFilter, Failure> {
        let role = |name: String| {
            Role::from_name(&name).ok_or_else(|| {
                let known: Vec<_> = Role::ALL.iter().map(|role| role.name()).collect();
                Failure::bad_request(format!("`role` takes {}, not `{name}`", known.join(", ")))
            })
        };
        let mut filter = UseFilter::default();
        (filter.family, filter.path) = (self.family, self.within);
        filter.role = self.role.filter(|name| !name.is_empty()).map(role).transpose()?;
        Ok(filter)
    }
}

impl From<&UseFilter> for UsesRequest {
    fn from(filter: &UseFilter) -> UsesRequest {
        let role = filter.role.map(|role| role.name().to_owned());
        UsesRequest { family: filter.family, within: filter.path.clone(), role }
    }
}

/// Which tree is wanted.
#[derive(Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct RelationRequest {
    /// `callers`, `callees`, `bases`, `derived`, `overrides` (the methods that override it),
    /// `overridden` (those that it overrides), `implementations` or `type_of`.
    pub relation: String,
    /// How many levels to follow, up to 100; 1 unless given.
    pub depth: Option<u32>,
}

/// A chain of calls.
#[derive(Clone, Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CallPathRequest {
    /// The calling function, as `PATH:LINE:COLUMN`, `PATH:LINE` or a name.
    pub from: String,
    /// The function to reach, written likewise.
    pub to: String,
    /// An indexed branch or tag to answer for, in place of the working tree.
    pub rev: Option<String>,
    /// A folder under `arch/`, whose definitions are to come first.
    pub arch: Option<String>,
}

//! `search` and `lines`.

use fathom_engine::{FileMatch, Line, LineOptions, Query, Snapshot};
use fathom_request::{Budget, find, searchable};
use rmcp::schemars::JsonSchema;
use serde::Deserialize;

use super::history::list_commits;
use super::{Outcome, Tool};
use crate::reply::{EXCERPT, Reply, Row, WHERE, counted, listed};
use fathom_request::json::{Cause, Commit, Cut};

const USUAL_FILES: usize = 20;
const MOST_FILES: usize = 200;
const LINES_PER_FILE: usize = 5;
const MOST_CONTEXT: usize = 10;
/// The weight of the files that are read for one answer, which shows far less.
const MOST_READ: usize = 1 << 20;

/// Find files and their matching lines in the whole code base, definitions first. Queries: word,
/// get*, "a phrase", text:"exact(", re:/regex/, defs:Name, refs:Name, path:dir/sub, path:*.h,
/// type:rust, hist:word, added:word and removed:word for commits, line:(a b) for one line, pattern:"f($_, ...)" for code with holes; a space
/// is AND; also OR, - and ( ).
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Search {
    /// Such as `defs:parse path:src -path:test`. A bare word matches whole words only.
    query: String,
    /// Give only the paths.
    #[serde(default)]
    files_only: bool,
    /// Lines to show around each match, up to 10.
    #[serde(default)]
    context: usize,
    /// The most files; 20 unless given.
    limit: Option<usize>,
    /// Files to pass over.
    #[serde(default)]
    offset: usize,
    /// An indexed branch or tag, in place of the working tree.
    rev: Option<String>,
}

impl Tool for Search {
    fn answer(self, snapshot: &Snapshot, budget: &Budget, reply: &mut Reply) -> Outcome {
        let view = searchable(snapshot, self.rev.as_deref())?;
        let (query, options) = (Query::parse(&self.query)?, budget.search_options());
        let matches = view.search(&query, &options)?;
        let has_only_commits = matches.total() == 0 && matches.commit_total()? > 0;
        if has_only_commits || query.lists_commits() && !self.files_only {
            return list_commits(&matches, self.offset, budget, reply);
        }
        let causes = Cause::all_for(&view, &query, &matches, &options)?;
        reply.say(counted(matches.total(), "file"));
        match Cut::of(&matches) {
            Some(Cut::History) => {
                reply.say("Some history has not been read, so there may be more.")
            }
            Some(_) => reply.say("Time ran out, so there may be more. Narrow it, as with path:."),
            None if matches.total() == 0 && causes.is_empty() => reply.say(format_args!(
                "All terms must match in one file, each as a whole word. {WHERE}"
            )),
            None => causes.iter().for_each(|cause| reply.say(cause)),
        }
        matches.notes().iter().for_each(|note| reply.say(note));
        let usual = if self.files_only { MOST_FILES } else { USUAL_FILES };
        let limit = self.limit.filter(|&limit| limit > 0).unwrap_or(usual).min(MOST_FILES);
        let places = self.offset..self.offset.saturating_add(limit);
        let rows: Vec<Row> = if self.files_only {
            let files = matches.first_files(places, MOST_READ)?;
            files.iter().map(|file| Row::new(title(file))).collect()
        } else {
            let options = line_options(LINES_PER_FILE, self.context, budget);
            matches.first_of_page(places, &options, MOST_READ)?.into_iter().map(file_row).collect()
        };
        reply.page(rows, self.offset, matches.total());
        Ok(())
    }
}

fn title(file: &fathom_engine::File) -> String {
    match &Vec::from_iter(file.revision_ranges.iter().map(ToString::to_string))[..] {
        [] => file.path.clone(),
        revisions => format!("{} (rev {})", file.path, listed(revisions)),
    }
}

fn file_row(found: FileMatch) -> Row {
    let mut lines = vec![title(&found.file)];
    lines.extend(found.lines.iter().map(describe));
    if found.has_more_lines {
        lines.push("… more with `lines`".to_owned());
    }
    let has_more_commits = found.commits.len() < found.commit_count;
    for commit in found.commits {
        let only_in = (commit.revisions != found.file.revisions)
            .then(|| format!(" (only in {})", listed(&commit.revisions)));
        let headline = Commit::from(commit.entry.commit).headline();
        lines.push(format!("commit {headline}{}", only_in.unwrap_or_default()));
    }
    if has_more_commits {
        lines.push(format!("… {} match in all", counted(found.commit_count, "commit")));
    }
    Row { lines, ..Row::default() }
}

/// List every line of one file that matches a query, each with its enclosing function.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Lines {
    /// As for `search`. Here defs:X gives every line with the word X.
    query: String,
    /// The file.
    path: String,
    /// Lines to show around each match, up to 10.
    #[serde(default)]
    context: usize,
    /// Lines of the answer to pass over.
    #[serde(default)]
    offset: usize,
    /// A branch, tag or commit, in place of the working tree.
    rev: Option<String>,
}

impl Tool for Lines {
    fn answer(self, snapshot: &Snapshot, budget: &Budget, reply: &mut Reply) -> Outcome {
        let (view, path) = find(snapshot, &self.path, self.rev.as_deref())?;
        let options = line_options(usize::MAX, self.context, budget);
        let query = Query::parse(&self.query)?;
        let (lines, has_more) =
            view.first_lines(&query, &path, &budget.search_options(), &options)?;
        let count = lines.iter().filter(|line| !line.ranges.is_empty()).count();
        let bound = if has_more { "At least " } else { "" };
        reply.say(format_args!("{bound}{} in {path}", counted(count, "matching line")));
        reply.list(lines.iter().map(|line| Row::new(describe(line))), self.offset);
        Ok(())
    }
}

fn line_options(limit: usize, context: usize, budget: &Budget) -> LineOptions {
    let mut options = budget.line_options();
    options.limit = Some(limit);
    options.context = context.min(MOST_CONTEXT);
    options.width = Some(EXCERPT);
    options
}

/// `12: text  [kind in scope]`, or `12- text` for a line of context.
fn describe(line: &Line) -> String {
    let mark = if line.ranges.is_empty() { '-' } else { ':' };
    let [before, after] =
        [line.cut_before, line.cut_after].map(|cut| if cut > 0 { "…" } else { "" });
    let note = match (line.kind, line.owner.as_ref().or(line.scope.as_ref())) {
        (Some(kind), Some(scope)) => format!("  [{kind} in {scope}]"),
        (Some(kind), None) => format!("  [{kind}]"),
        (None, Some(scope)) => format!("  [in {scope}]"),
        (None, None) => String::new(),
    };
    format!("{}{mark} {before}{}{after}{note}", line.number, line.text.trim())
}

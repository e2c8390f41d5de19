//! The history of one function.

use askama::Template;
use fathom_engine::history::Entry;
use fathom_engine::{Snapshot, Symbol};

use super::commit_view::{CommitRenderer, CommitView};
use super::diff::{Comparison, Folding, Format, Table};
use crate::pages::links::Choice;
use crate::pages::visit::{Outcome, Visit, page};
use crate::pages::wording::RevisionName;

const COMMITS_PER_PAGE: usize = 10;

#[derive(Template)]
#[template(path = "history/function.html")]
struct FunctionPage<'a> {
    visit: &'a Visit,
    path: &'a str,
    /// The folder of the repository.
    repository: String,
    function: Symbol,
    steps: Vec<Step>,
    newer: Option<String>,
    older: Option<String>,
}

struct Step {
    story: CommitView,
    /// The indexed revisions that have the function as the commit left it.
    held_by: Vec<Choice>,
    first_release: Option<String>,
    /// The commit's changes to the whole file.
    diff_href: String,
    table: Table,
}

pub(super) fn show(visit: &Visit, snapshot: &Snapshot, line: usize) -> Outcome {
    let (path, links) = (&visit.path, &visit.links);
    let start = visit.params.number("start")?.unwrap_or(0);
    let end = start.saturating_add(COMMITS_PER_PAGE);
    let log = snapshot.function_log(path, line.try_into().unwrap_or(u32::MAX), start..end)?;

    let renderer = CommitRenderer::new(links, snapshot);
    let steps = log.entries.into_iter().filter_map(|(Entry { commit, tags, change, .. }, diff)| {
        let comparison = Comparison::of(&change?, &commit.id);
        let held_by = snapshot.revision_ranges(path, &tags).unwrap_or_default();
        Some(Step {
            story: renderer.listed(path, &commit),
            held_by: held_by.iter().map(|range| links.to_range(range, path)).collect(),
            first_release: snapshot.first_release(path, &commit).ok().flatten(),
            diff_href: comparison.link(links),
            table: Table::new(visit, &comparison, &diff, Format::Unified, Folding::TIGHT),
        })
    });
    let from = |start: usize| {
        links.with("history", path, [("line", &*line.to_string()), ("start", &*start.to_string())])
    };
    page(&FunctionPage {
        visit,
        path,
        repository: snapshot.repository_of(path)?.map(|it| it.folder).unwrap_or_default(),
        function: log.function,
        steps: steps.collect(),
        newer: (start > 0).then(|| from(start.saturating_sub(COMMITS_PER_PAGE))),
        older: log.has_more.then(|| from(end)),
    })
}

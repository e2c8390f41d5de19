//! The page of one commit, with all that it changed.

use askama::Template;
use axum::response::Response;
use fathom_engine::Snapshot;
use fathom_engine::history::CommitDetail;
use fathom_text::IndexPath;

use super::commit_view::{CommitRenderer, CommitView};
use super::diff::{Comparison, Folding, Format, Table};
use crate::pages::links::{Choice, term};
use crate::pages::pager::Pager;
use crate::pages::visit::{Outcome, Visit, page};
use crate::pages::wording::{Figure, RevisionName, When, sentence};
use crate::{Budget, Failure};

const FILES_PER_PAGE: usize = 50;
const MERGED_COMMITS: usize = 20;
/// Once a page's diffs are this much HTML, the remaining files are only named.
const MOST_HTML: usize = 2 << 20;

#[derive(Template)]
#[template(path = "history/commit.html")]
struct CommitPage<'a> {
    visit: &'a Visit,
    /// The folder of the repository.
    path: &'a str,
    story: CommitView,
    tags: &'a [String],
    first_release: Option<String>,
    is_release_unknown: bool,
    merged: Option<Merged>,
    ways: Vec<Choice>,
    formats: [Choice; 2],
    total: usize,
    lacks_changes: bool,
    files: Vec<ChangedFile>,
    pager: Pager,
}

/// What a merge brought to its first parent.
struct Merged {
    /// The first of its commits.
    stories: Vec<CommitView>,
    /// `None` if they could not be read.
    total: Option<usize>,
    /// The comparison of the two.
    href: String,
}

struct ChangedFile {
    comparison: Comparison,
    /// Its diff, or why that is not here.
    table: Result<Table, String>,
}

impl CommitPage<'_> {
    fn name(&self, path: &str) -> String {
        path.below(self.path).unwrap_or(path).to_owned()
    }
}

/// `/commit/PATH?id=`
pub(in crate::pages) async fn commit(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, budget| {
            let unnamed = || Failure::bad_request("name a commit with the parameter `id`");
            let id = visit.params.get("id").or(visit.revision()).ok_or_else(unnamed)?;
            show(&visit, snapshot, &snapshot.commit(&visit.path, id)?, budget)
        })
        .await
}

fn show(visit: &Visit, snapshot: &Snapshot, detail: &CommitDetail, budget: &Budget) -> Outcome {
    let (CommitDetail { commit, tags, changes, .. }, links) = (detail, visit.links.searching());
    let format = Format::named(visit.params.get("format")).filter(|&it| it == Format::SideBySide);
    let format = format.unwrap_or(Format::Unified);
    let start = visit.params.number("start")?.unwrap_or(0).min(changes.len());
    let shown = start..changes.len().min(start + FILES_PER_PAGE);

    let mut html_length = 0;
    let files = changes[shown.clone()].iter().map(|change| {
        let comparison = Comparison::of(change, &commit.id);
        let table = if html_length > MOST_HTML || budget.is_spent() {
            Err("this page has no room for more changes".to_owned())
        } else {
            let diff = comparison.diff(snapshot).map_err(|failure| failure.message);
            diff.map(|diff| Table::new(visit, &comparison, &diff, format, Folding::TIGHT))
        };
        html_length += table.as_ref().map_or(0, Table::html_length);
        ChangedFile { comparison, table }
    });

    let repository = snapshot.repository_of(&visit.path)?;
    let folder = repository.as_ref().map_or("", |repository| &repository.folder);
    let forge = repository.as_ref().and_then(|repository| repository.forge.as_ref());
    let mut ways = vec![
        Choice::new("Browse the files", links.at(Some(&commit.id)).folder(folder)),
        Choice::new("Search history", links.search(&format!("hist:{}", term(&commit.id)))),
    ];
    ways.extend(
        forge.map(|it| Choice::new(format!("Open on {}", it.name()), it.commit(&commit.id))),
    );

    let address = |format: Format, start: usize| {
        let parameters = [("format", format.letter()), ("start", &start.to_string())];
        links.with("commit", &visit.path, [("id", &*commit.id)].into_iter().chain(parameters))
    };
    let offer = |other: Format| {
        Choice::new(other.label(), address(other, start)).chosen_if(other == format)
    };
    let renderer = CommitRenderer::new(&links, snapshot);
    let merged = |first_parent: &String| {
        // The log starts with the merge itself, unless that is hidden.
        let log = snapshot.log_between(folder, first_parent, &commit.id, 0..MERGED_COMMITS).ok();
        let entries = log.iter().flat_map(|log| &log.entries);
        let (own, others): (Vec<_>, Vec<_>) =
            entries.map(|it| &it.commit).partition(|it| it.id == commit.id);
        Merged {
            stories: others.into_iter().map(|it| renderer.listed(folder, it)).collect(),
            total: log.as_ref().map(|log| log.total - own.len()),
            href: links.with("compare", folder, [("old", &**first_parent), ("new", &commit.id)]),
        }
    };
    let first_release = snapshot.first_release(&visit.path, commit);
    page(&CommitPage {
        visit,
        path: folder,
        story: renderer.whole(&visit.path, commit),
        is_release_unknown: first_release.is_err(),
        first_release: first_release.unwrap_or_default(),
        merged: commit.parents.first().filter(|_| commit.parents.len() > 1).map(merged),
        tags,
        ways,
        formats: [Format::SideBySide, Format::Unified].map(offer),
        total: changes.len(),
        lacks_changes: detail.lacks_changes,
        files: files.collect(),
        pager: Pager::new(&shown, changes.len(), FILES_PER_PAGE, |start| address(format, start)),
    })
}

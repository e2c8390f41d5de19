//! The commits that a search of the history finds.

use std::ops::Range;

use askama::Template;
use axum::response::Response;
use fathom_engine::history::{ChangedLine, CommitMatch, MatchedDiff};
use fathom_engine::{Matches, Snapshot};

use super::{fault_page, run};
use crate::Budget;
use crate::pages::history::{CommitRenderer, CommitView, Comparison};
use crate::pages::links::Links;
use crate::pages::markup::emboldened;
use crate::pages::pager::Pager;
use crate::pages::visit::{Outcome, Visit, page, redirect};
use crate::pages::wording::{Figure, RevisionName};

pub(super) const MOST_PER_PAGE: usize = 1000;
const LINES_PER_COMMIT: usize = 5;
const WIDEST_LINE: usize = 400;
const MOST_REVISIONS: usize = 4;

#[derive(Template)]
#[template(path = "commits.html")]
struct CommitsPage<'a> {
    visit: &'a Visit,
    query: &'a str,
    /// Whether the query's own page lists commits too, and no files.
    lists_commits: bool,
    total: usize,
    lacks_history: bool,
    notes: Vec<String>,
    commits: FoundCommits,
    pager: Pager,
}

#[derive(Template)]
#[template(path = "parts/commits.html")]
pub(super) struct FoundCommits {
    commits: Vec<FoundCommit>,
}

struct FoundCommit {
    story: CommitView,
    /// The link to what it did to the file that it is listed under.
    diff_href: Option<String>,
    /// The newest revisions that have it, and how many more do. Given only where some of its file's
    /// revisions lack it.
    revisions: (Vec<String>, usize),
    diffs: Vec<FoundDiff>,
    has_more_lines: bool,
}

struct FoundDiff {
    path: String,
    href: String,
    hunks: Vec<Vec<Row>>,
}

struct Row {
    is_added: bool,
    number: u32,
    /// The line in the version that has it.
    href: String,
    html: String,
}

impl FoundDiff {
    fn new(MatchedDiff { change, hunks, .. }: &MatchedDiff, commit: &str, links: &Links) -> Self {
        let row = |is_added: bool, line: &ChangedLine| {
            let version = if is_added { &change.new } else { &change.old };
            let [before, after] =
                [line.cut_before, line.cut_after].map(|cut| if cut > 0 { "…" } else { "" });
            let text = emboldened(&line.text, 0..line.text.len(), line.ranges.iter().cloned());
            let href = version
                .as_ref()
                .map(|it| links.at(it.revision.as_deref()).place(&it.path, line.number));
            let (href, html) = (href.unwrap_or_default(), format!("{before}{text}{after}"));
            Row { is_added, number: line.number, href, html }
        };
        let hunks = hunks.iter().map(|hunk| {
            let removed = hunk.removed.iter().map(|line| row(false, line));
            removed.chain(hunk.added.iter().map(|line| row(true, line))).collect()
        });
        let href = Comparison::of(change, commit).link(links);
        FoundDiff { path: change.path.clone(), href, hunks: hunks.collect() }
    }
}

impl FoundCommits {
    /// The matching commits at `places`.
    pub(super) fn read(
        matches: &Matches<'_>,
        places: Range<usize>,
        links: &Links,
        snapshot: &Snapshot,
        budget: &Budget,
    ) -> Outcome<FoundCommits> {
        let mut options = budget.line_options();
        (options.limit, options.width) = (Some(LINES_PER_COMMIT), Some(WIDEST_LINE));
        Ok(FoundCommits::new(&matches.commits_with(places, &options)?, &[], links, snapshot))
    }

    /// `revisions` are those of the file that the commits are listed under.
    pub(super) fn new(
        found: &[CommitMatch],
        revisions: &[String],
        links: &Links,
        snapshot: &Snapshot,
    ) -> FoundCommits {
        let renderer = CommitRenderer::new(links, snapshot);
        let tell = |found: &CommitMatch| {
            let (commit, change) = (&found.entry.commit, found.entry.change.as_ref());
            let path = change.map_or(&found.repository, |change| &change.path);
            let own = if found.revisions == revisions { &[][..] } else { &found.revisions };
            let newest = own.iter().rev().take(MOST_REVISIONS).cloned().collect();
            FoundCommit {
                story: renderer.found(path, found),
                diff_href: change.map(|change| Comparison::of(change, &commit.id).link(links)),
                revisions: (newest, own.len().saturating_sub(MOST_REVISIONS)),
                diffs: found.diffs.iter().map(|it| FoundDiff::new(it, &commit.id, links)).collect(),
                has_more_lines: found.has_more_lines,
            }
        };
        FoundCommits { commits: found.iter().map(tell).collect() }
    }

    pub(super) fn len(&self) -> usize {
        self.commits.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.commits.is_empty()
    }
}

/// `/commits`, which takes what `/search` takes.
pub(in crate::pages) async fn commits(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, budget| {
            list(&visit, snapshot, budget).or_else(|failure| fault_page(&visit, failure))
        })
        .await
}

fn list(visit: &Visit, snapshot: &Snapshot, budget: &Budget) -> Outcome {
    let (form, links) = (&visit.form, &visit.links);
    if form.is_blank() {
        return redirect(links.top(""));
    }
    let snapshot = form.narrow(snapshot);
    let matches = run(form, &snapshot, budget)?;
    let (total, size) = (matches.commit_total()?, form.page_size.min(MOST_PER_PAGE));
    let shown = form.start.min(total)..form.start.saturating_add(size).min(total);
    let query = form.typed_query()?;
    page(&CommitsPage {
        visit,
        query: query.text(),
        lists_commits: query.lists_commits(),
        total,
        lacks_history: matches.lacks_history(),
        notes: matches.notes(),
        commits: FoundCommits::read(&matches, shown.clone(), links, &snapshot, budget)?,
        pager: Pager::new(&shown, total, size, |start| form.link_from(links, "commits", start)),
    })
}

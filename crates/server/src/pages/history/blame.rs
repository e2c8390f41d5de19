//! The strip that says beside each line which commit last changed it.

use std::ops::Range;

use askama::Template;
use fathom_engine::Snapshot;
use fathom_engine::history::{Origin, Run, Version};
use fathom_text::IndexPath;

use super::commit_view::{CommitRenderer, CommitView};
use super::diff::Comparison;
use crate::pages::links::{Links, term};
use crate::pages::visit::{Outcome, Visit, render};
use crate::pages::wording::{RevisionName, When};

/// The styles have this many colours, from the newest commit's to the oldest's.
const AGES: usize = 8;

#[derive(Template)]
#[template(path = "history/cards.html")]
pub(in crate::pages) struct BlameGutter {
    runs: Vec<GutterRun>,
    cards: Vec<CommitCard>,
    /// Why the commits of some lines are unknown.
    pub(in crate::pages) gap: Option<String>,
    /// What else the reader should know.
    pub(in crate::pages) notices: Vec<String>,
}

/// Neighbouring lines of one commit, with the HTML of the first and of each other.
struct GutterRun {
    lines: Range<u32>,
    first: String,
    other: String,
}

/// All about one commit, shown on request.
struct CommitCard {
    story: CommitView,
    age: usize,
    comparison: Comparison,
    first_release: Option<String>,
    is_release_unknown: bool,
    is_boundary: bool,
    contains_href: String,
    diff_href: String,
    annotated_href: String,
    search_href: String,
}

#[derive(Template)]
#[template(path = "history/blame.html")]
struct GutterCell<'a> {
    /// With its number; `None` for lines that are not committed.
    card: Option<(usize, &'a CommitCard)>,
    /// Whether lines without a card may be committed all the same.
    is_unknown: bool,
    is_first: bool,
    /// Where the lines were before their commit, or how they differ from the last one.
    before_href: Option<String>,
}

impl BlameGutter {
    pub(in crate::pages) fn new(visit: &Visit, snapshot: &Snapshot) -> Outcome<BlameGutter> {
        let (path, links) = (&visit.path, &visit.links);
        let blame = snapshot.blame(path)?;
        let renderer = CommitRenderer::new(links, snapshot);
        let oldest = blame.origins.len().saturating_sub(1).max(1);
        let card = |(place, origin)| {
            CommitCard::new(origin, place * (AGES - 1) / oldest, links, &renderer)
        };
        let cards: Vec<_> = blame.origins.iter().enumerate().map(card).collect();

        let (latest, is_unknown) =
            (snapshot.last_committed(path).ok().flatten(), blame.gap.is_some());
        let uncommitted = latest.map(|old| Comparison::between(old, Version::new(path, None)));
        let run = |Run { lines, origin, line_then, .. }: &Run| {
            let card = origin.and_then(|place| Some((place, cards.get(place)?)));
            let before_href = match card {
                Some((_, card)) => card.comparison.link_to_line_before(links, *line_then),
                None => uncommitted.as_ref().map(|comparison| comparison.link(links)),
            };
            Ok(GutterRun {
                lines: lines.clone(),
                first: render(&GutterCell { card, is_unknown, is_first: true, before_href })?,
                other: render(&GutterCell {
                    card,
                    is_unknown,
                    is_first: false,
                    before_href: None,
                })?,
            })
        };
        let runs = blame.runs.iter().map(run).collect::<Outcome<_>>()?;
        let added_by = visit.params.get("added").and_then(|id| snapshot.commit(path, id).ok());
        let added = added_by.map(|detail| {
            let id = detail.commit.id.short();
            format!("Commit {id} added that line, so it has no earlier version. The nearest line is selected.")
        });
        let boundary =
            blame.boundary().map(|it| format!("Some lines may be older than their commit: {it}."));
        let notices = added.into_iter().chain(boundary).collect();
        Ok(BlameGutter { runs, cards, notices, gap: blame.gap })
    }

    /// The HTML that stands beside a line.
    pub(in crate::pages) fn beside(&self, line: u32) -> &str {
        let place = self.runs.partition_point(|run| run.lines.end <= line);
        let Some(GutterRun { lines, first, other }) = self.runs.get(place) else { return "" };
        if line == lines.start { first } else { other }
    }
}

impl CommitCard {
    fn new(
        origin: &Origin,
        age: usize,
        links: &Links,
        renderer: &CommitRenderer<'_>,
    ) -> CommitCard {
        let Origin { commit, path, previous, .. } = origin;
        let comparison = Comparison::leading_to(path, &commit.id, previous.clone());
        let search = format!("hist:{} path:{}", term(&commit.id), term(path.file_name()));
        CommitCard {
            story: renderer.listed(path, commit),
            age,
            first_release: origin.first_release.clone(),
            is_release_unknown: origin.is_release_unknown,
            is_boundary: origin.is_boundary,
            contains_href: links.contains(path, &commit.id),
            diff_href: comparison.link(links),
            annotated_href: links.at(Some(&commit.id)).annotated(path),
            search_href: links.search(&search),
            comparison,
        }
    }
}

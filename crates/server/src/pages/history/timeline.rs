//! The page of a definition's timeline.

use askama::Template;
use axum::response::Response;
use fathom_engine::Snapshot;
use fathom_engine::history::{Event, Timeline, TimelineEvent, Version};
use rayon::prelude::*;

use super::commit_view::{CommitRenderer, CommitView};
use super::diff::{Comparison, Folding, Format, Table};
use crate::pages::links::Choice;
use crate::pages::pager::Pager;
use crate::pages::visit::{Outcome, Visit, page};
use crate::pages::wording::{Figure, RevisionName, When, sentence};

const EVENTS_PER_PAGE: usize = 10;
/// Of an event's commits, the others are folded.
const COMMITS_IN_SIGHT: usize = 4;

#[derive(Template)]
#[template(path = "history/timeline.html")]
struct TimelinePage<'a> {
    visit: &'a Visit,
    path: &'a str,
    name: &'a str,
    timeline: &'a Timeline,
    marks: Vec<Mark<'a>>,
    entries: Vec<Entry<'a>>,
    pager: Pager,
}

/// One release in the drawing.
struct Mark<'a> {
    release: &'a str,
    /// The name of its first event, or else `present` or `absent`.
    state: &'static str,
    /// Leads to that event.
    href: Option<String>,
    /// Its major version, if the release before has another.
    label: Option<&'a str>,
}

struct Entry<'a> {
    /// Its place among all the events, from 1.
    number: usize,
    event: &'a TimelineEvent,
    place: Choice,
    /// The diff of the whole file.
    diff_href: Option<String>,
    /// Its commits, or why they are unknown.
    commits: Result<Vec<CommitView>, String>,
    /// `None` for a move that changed nothing.
    table: Option<Table>,
}

/// `/timeline/PATH?name=`
pub(in crate::pages) async fn timeline(visit: Visit) -> Response {
    visit.answer(|visit, _, budget| show(&visit, &budget.bound(visit.session.index()?))).await
}

fn show(visit: &Visit, snapshot: &Snapshot) -> Outcome {
    let (path, name) = (&visit.path, visit.params.get("name").unwrap_or_default().trim());
    let revisions = visit.params.get("revisions");
    let timeline = &match name {
        "" => Timeline::default(),
        _ => snapshot.timeline(name, path, revisions)?,
    };
    let from = |start: usize| {
        let start = start.to_string();
        let kept = [("name", name), ("start", &start)].into_iter();
        visit.links.searching().with(
            "timeline",
            path,
            kept.chain(revisions.map(|it| ("revisions", it))),
        )
    };
    let shown = visit.asked_page(timeline.events.len(), EVENTS_PER_PAGE)?;
    let entry = |place: usize| Entry::new(place + 1, &timeline.events[place], visit, snapshot);
    page(&TimelinePage {
        visit,
        path,
        name,
        timeline,
        marks: marks(timeline, |place| match shown.contains(&place) {
            true => format!("#event-{}", place + 1),
            false => format!("{}#event-{}", from(place - place % EVENTS_PER_PAGE), place + 1),
        }),
        entries: shown.clone().into_par_iter().map(entry).collect(),
        pager: Pager::new(&shown, timeline.events.len(), EVENTS_PER_PAGE, from),
    })
}

fn marks(timeline: &Timeline, href_of: impl Fn(usize) -> String) -> Vec<Mark<'_>> {
    let Timeline { events, releases, .. } = timeline;
    let (mut definitions, mut last_major) = (0_usize, None);
    let ends = releases.iter().skip(1).map(|(_, start)| *start).chain([events.len()]);
    let mut marks = Vec::new();
    for ((release, start), end) in releases.iter().zip(ends) {
        let own = &events[*start..end];
        if own.first().is_some_and(|first| first.previous.is_none()) {
            definitions = 0;
        }
        let count = |event| own.iter().filter(|it| it.event == event).count();
        definitions = (definitions + count(Event::Added)).saturating_sub(count(Event::Removed));
        let unchanged = if definitions > 0 { "present" } else { "absent" };
        let major = release.split(|c: char| !c.is_ascii_digit()).find(|it| !it.is_empty());
        marks.push(Mark {
            release,
            state: own.first().map_or(unchanged, |it| it.event.name()),
            href: own.first().map(|_| href_of(*start)),
            label: major.filter(|_| std::mem::replace(&mut last_major, major) != major),
        });
    }
    marks
}

impl<'a> Entry<'a> {
    fn new(number: usize, event: &'a TimelineEvent, visit: &Visit, snapshot: &Snapshot) -> Self {
        let TimelineEvent { revision, previous, definition, before, diff, .. } = event;
        let (links, path, line) = (&visit.links, &definition.path, definition.line);
        let old_path = before.as_ref().map_or(path, |it| &it.path);
        let new = Version::new(path, Some(revision));
        let old = Version::new(old_path, previous.as_deref().or(Some(revision)));
        let holder = if event.event == Event::Removed { &old } else { &new };
        let href = format!("{}#{line}", links.at(holder.revision.as_deref()).file(path));
        let comparison = Comparison::between(old, new);

        let renderer = CommitRenderer::new(links, snapshot);
        let commits = snapshot.commits_behind(event).map_err(|error| error.to_string());
        Entry {
            number,
            event,
            place: Choice::new(format!("{path}:{line}"), href),
            diff_href: previous.as_ref().map(|_| comparison.link(links)),
            commits: commits.map(|all| all.iter().map(|it| renderer.listed(path, it)).collect()),
            table: (!diff.hunks.is_empty())
                .then(|| Table::new(visit, &comparison, diff, Format::Unified, Folding::TIGHT)),
        }
    }
}

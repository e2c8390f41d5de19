//! The page that compares two revisions of a folder.

use std::collections::BTreeMap;

use askama::Template;
use axum::response::Response;
use fathom_engine::Snapshot;
use fathom_engine::history::{Change, DefinitionChange, Event, RevisionComparison, Version};
use fathom_text::IndexPath;

use super::commit_view::{CommitRenderer, CommitView};
use super::diff::Comparison;
use super::sides::SidePicker;
use crate::pages::links::{Choice, Links};
use crate::pages::pager::Pager;
use crate::pages::visit::{Outcome, Visit, page, redirect};
use crate::pages::wording::{Figure, RevisionName};
use crate::{Budget, Failure};

const ROWS_PER_PAGE: usize = 200;
const COMMITS_PER_PAGE: usize = 50;
const EVENTS: [(Event, &str); 5] = [
    (Event::Removed, "Removed"),
    (Event::Signature, "Changed signature"),
    (Event::Added, "Added"),
    (Event::Moved, "Moved"),
    (Event::Changed, "Changed body"),
];

#[derive(Template)]
#[template(path = "history/compare.html")]
struct ComparePage<'a> {
    visit: &'a Visit,
    path: &'a str,
    sides: SidePicker,
    /// `None` until both sides are chosen.
    report: Option<Report>,
}

struct Report {
    title: String,
    tabs: Vec<Choice>,
    /// The commits that only the old side has, if there are any.
    behind: Option<Choice>,
    list: List,
}

struct List {
    /// Links to parts of the list.
    filters: Vec<Choice>,
    /// Why rows may be missing.
    gap: Option<String>,
    rows: Rows,
    pager: Pager,
}

enum Rows {
    Files(Vec<Comparison>),
    Definitions(Vec<DefinitionRow>),
    Commits(Vec<CommitView>),
}

struct DefinitionRow {
    /// Set in the first row of each event.
    heading: Option<&'static str>,
    change: DefinitionChange,
    href: String,
    /// The diff of its file, if both sides have it.
    diff_href: Option<String>,
}

impl ComparePage<'_> {
    fn name(&self, path: &str) -> String {
        path.below(self.path).filter(|name| !name.is_empty()).unwrap_or(path).to_owned()
    }
}

/// `/compare/PATH?old=&new=`
pub(in crate::pages) async fn compare(visit: Visit) -> Response {
    visit.answer(|visit, _, budget| show(&visit, budget)).await
}

fn show(visit: &Visit, budget: &Budget) -> Outcome {
    let (snapshot, path) = (&budget.bound(visit.session.index()?), &visit.path);
    let [old, new] = ["old", "new"].map(|side| {
        visit.params.has(side).then(|| visit.params.get(side).unwrap_or_default().trim())
    });
    let mut report = None;
    if let (Some(old), Some(new)) = (old, new) {
        let is_file_in = |name: &str| {
            let view = visit.view(Some(name).filter(|it| !it.is_empty()), path);
            view.is_ok_and(|view| view.file(path).is_ok())
        };
        let version = |name: &str| Version::new(path, Some(name).filter(|it| !it.is_empty()));
        if !path.is_empty() && (is_file_in(old) || is_file_in(new)) {
            return redirect(Comparison::between(version(old), version(new)).link(&visit.links));
        }
        if old.is_empty() || new.is_empty() {
            let cause = "a folder is compared between commits; choose HEAD for what is checked out";
            return Err(Failure::bad_request(cause));
        }
        let found = snapshot.compare(old, new, path)?;
        report = Some(Reporter { visit, snapshot, found: &found, old, new }.report()?);
    }
    page(&ComparePage { visit, path, sides: SidePicker::new(&visit.links, path, old, new), report })
}

/// Two revisions, under the names that the visitor gave them.
struct Reporter<'a> {
    visit: &'a Visit,
    snapshot: &'a Snapshot,
    found: &'a RevisionComparison,
    old: &'a str,
    new: &'a str,
}

impl Reporter<'_> {
    fn report(&self) -> Outcome<Report> {
        let RevisionComparison { path, old, new, files, .. } = self.found;
        let ahead = self.snapshot.log_between(path, old, new, 0..0)?.total;
        let behind = self.snapshot.log_between(path, new, old, 0..0)?.total;
        let shown = self.visit.params.get("show").unwrap_or("files");
        let list = match shown {
            "files" => self.files()?,
            "symbols" => self.definitions()?,
            "commits" => self.commits(ahead)?,
            other => {
                let cause = format!("`show` takes files, symbols or commits, not `{other}`");
                return Err(Failure::bad_request(cause));
            }
        };
        let tabs = [
            ("files", files.len().counted("file")),
            ("symbols", "Functions and types".to_owned()),
            ("commits", ahead.counted("commit")),
        ];
        let tab = |(name, label)| {
            Choice::new(label, self.href(path, &[("show", name)])).chosen_if(name == shown)
        };
        let swapped = Reporter { old: self.new, new: self.old, ..*self };
        Ok(Report {
            title: format!("{} → {}", self.old.short(), self.new.short()),
            tabs: tabs.map(tab).into(),
            behind: (behind > 0).then(|| {
                let label = format!("{} only in {}", behind.counted("commit"), self.old.short());
                Choice::new(label, swapped.href(path, &[("show", "commits")]))
            }),
            list,
        })
    }

    fn href(&self, path: &str, more: &[(&str, &str)]) -> String {
        let sides = [("old", self.old), ("new", self.new)];
        self.visit.links.searching().with(
            "compare",
            path,
            sides.into_iter().chain(more.iter().copied()),
        )
    }

    /// The places that are asked for in a list of `total`, and the links to the others.
    fn page(
        &self,
        total: usize,
        size: usize,
        kept: &[(&str, &str)],
    ) -> Outcome<(std::ops::Range<usize>, Pager)> {
        let shown = self.visit.asked_page(total, size)?;
        let from = |start: usize| {
            self.href(&self.found.path, &[kept, &[("start", &start.to_string())]].concat())
        };
        let pager = Pager::new(&shown, total, size, from);
        Ok((shown, pager))
    }

    fn between(&self, old_path: &str, new_path: &str) -> Comparison {
        Comparison::between(
            Version::new(old_path, Some(self.old)),
            Version::new(new_path, Some(self.new)),
        )
    }

    fn files(&self) -> Outcome<List> {
        let RevisionComparison { path, files, .. } = self.found;
        let mut folders: BTreeMap<&str, usize> = BTreeMap::new();
        for (folder, _) in files.iter().filter_map(|it| it.path.below(path)?.split_once('/')) {
            *folders.entry(folder).or_default() += 1;
        }
        let narrowed = |(folder, count): (&str, usize)| {
            let href = self.href(&(path.as_prefix() + folder), &[]);
            Choice::new(format!("{folder}/ {}", count.grouped()), href)
        };
        let row = |change: &Change| {
            let mut row =
                self.between(change.old.as_ref().map_or(&change.path, |it| &it.path), &change.path);
            (row.old, row.new) = (change.old.clone(), change.new.clone());
            row
        };
        let (shown, pager) = self.page(files.len(), ROWS_PER_PAGE, &[])?;
        Ok(List {
            filters: folders.into_iter().map(narrowed).collect(),
            gap: None,
            rows: Rows::Files(files[shown].iter().map(row).collect()),
            pager,
        })
    }

    fn definitions(&self) -> Outcome<List> {
        let all = self.snapshot.compare_definitions(self.found)?;
        let asked = self.visit.params.get("event").unwrap_or_default();
        let filter = |(event, label): (Event, &str)| {
            let count = all.changes.iter().filter(|it| it.event == event).count();
            let is_chosen = event.name() == asked;
            let toggled =
                [("show", "symbols"), ("event", if is_chosen { "" } else { event.name() })];
            let choice = Choice::new(
                format!("{label} {}", count.grouped()),
                self.href(&self.found.path, &toggled),
            );
            (count > 0).then(|| choice.chosen_if(is_chosen))
        };
        let listed: Vec<_> =
            all.changes.iter().filter(|it| asked.is_empty() || it.event.name() == asked).collect();
        let (shown, pager) =
            self.page(listed.len(), ROWS_PER_PAGE, &[("show", "symbols"), ("event", asked)])?;
        let (links, mut last): (&Links, _) = (&self.visit.links, None);
        let row = |&change: &&DefinitionChange| {
            let DefinitionChange { event, definition: it, before, .. } = change;
            let title = EVENTS.iter().find(|(known, _)| known == event).map(|(_, title)| *title);
            let revision = if *event == Event::Removed { self.old } else { self.new };
            DefinitionRow {
                heading: title.filter(|_| last.replace(*event) != Some(*event)),
                href: format!("{}#{}", links.at(Some(revision)).file(&it.path), it.line),
                diff_href: before.as_ref().map(|old| self.between(&old.path, &it.path).link(links)),
                change: change.clone(),
            }
        };
        Ok(List {
            rows: Rows::Definitions(listed[shown].iter().map(row).collect()),
            filters: EVENTS.into_iter().filter_map(filter).collect(),
            gap: all.gap.clone(),
            pager,
        })
    }

    fn commits(&self, total: usize) -> Outcome<List> {
        let RevisionComparison { path, old, new, .. } = self.found;
        let (shown, pager) = self.page(total, COMMITS_PER_PAGE, &[("show", "commits")])?;
        let log = self.snapshot.log_between(path, old, new, shown)?;
        let renderer = CommitRenderer::new(&self.visit.links, self.snapshot);
        let stories = log.entries.iter().map(|entry| renderer.listed(path, &entry.commit));
        Ok(List {
            filters: Vec::new(),
            rows: Rows::Commits(stories.collect()),
            gap: log.gap,
            pager,
        })
    }
}

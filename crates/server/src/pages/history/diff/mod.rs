//! The page of a diff, its patch, and what else is worked out from one.

mod comparison;
mod side;
mod table;

use askama::Template;
use axum::response::Response;
use fathom_engine::Snapshot;
use fathom_engine::history::{Diff, Version};
use fathom_text::IndexPath;

pub(in crate::pages) use comparison::Comparison;
pub(super) use comparison::parameter;
pub(super) use table::{Folding, Format, Table};

use super::commit_view::{CommitRenderer, CommitView};
use super::sides::SidePicker;
use crate::pages::browse;
use crate::pages::links::Choice;
use crate::pages::visit::{Outcome, Visit, html, page, redirect};
use crate::pages::wording::{Figure, RevisionName};
use crate::{Budget, Failure};

#[derive(Template)]
#[template(path = "history/diff.html")]
struct DiffPage<'a> {
    visit: &'a Visit,
    path: &'a str,
    ends: [End; 2],
    sides: SidePicker,
    formats: Vec<Choice>,
    extent: Choice,
    download_href: String,
    content: Content,
}

enum Content {
    Table(Table),
    /// With whether that is all of it.
    Patch(String, bool),
}

/// One of the two files.
struct End {
    title: &'static str,
    /// `None` where there is no file.
    file: Option<Choice>,
    story: Option<CommitView>,
}

/// `/diff/PATH`
pub(in crate::pages) async fn diff(visit: Visit) -> Response {
    visit
        .answer(|visit, _, budget| {
            if visit.params.get("action") == Some("download") {
                let (comparison, patch) = Comparison::asked(&visit, budget, Snapshot::patch)?;
                let name = format!("{}.diff", comparison.path.file_name());
                return Ok(browse::attachment(&name, patch));
            }
            let (comparison, diff) = Comparison::asked(&visit, budget, Snapshot::diff)?;
            show(&visit, &comparison, &diff, budget)
        })
        .await
}

fn show(visit: &Visit, comparison: &Comparison, diff: &Diff, budget: &Budget) -> Outcome {
    let format = Format::named(visit.params.get("format")).unwrap_or(Format::SideBySide);
    let is_full = visit.params.get("full") == Some("1");
    let differs = !diff.hunks.is_empty() || !diff.remarks.is_empty();
    let content = if format == Format::Text && diff.obstacle.is_none() && differs {
        let Comparison { old, new, .. } = comparison;
        let patch = budget.bound(visit.session.index()?).patch(old.as_ref(), new.as_ref())?;
        let shown = &patch[..patch.len().min(budget.max_bytes)];
        Content::Patch(String::from_utf8_lossy(shown).into_owned(), shown.len() == patch.len())
    } else {
        let folding = if is_full { Folding::NONE } else { Folding::ROOMY };
        Content::Table(Table::new(visit, comparison, diff, format, folding))
    };

    let link = |format: Format, is_full: bool| {
        let parameters = [("format", format.letter()), ("full", if is_full { "1" } else { "0" })];
        comparison.link_with(&visit.links, "diff", &parameters)
    };
    let offer = |it: Format| Choice::new(it.label(), link(it, is_full)).chosen_if(it == format);
    let [old, new] = [&comparison.old, &comparison.new]
        .map(|side| side.as_ref().map(|it| it.revision.as_deref().unwrap_or_default()));
    let download = [("format", "text"), ("action", "download")];
    page(&DiffPage {
        visit,
        path: &comparison.path,
        ends: [
            End::new("From", comparison.old.as_ref(), comparison, visit)?,
            End::new("To", comparison.new.as_ref(), comparison, visit)?,
        ],
        sides: SidePicker::new(&visit.links, &comparison.path, old, new),
        formats: Format::ALL.map(offer).into(),
        extent: Choice::new("Whole file", link(format, !is_full)).chosen_if(is_full),
        download_href: comparison.link_with(&visit.links, "diff", &download),
        content,
    })
}

impl End {
    fn new(
        title: &'static str,
        version: Option<&Version>,
        comparison: &Comparison,
        visit: &Visit,
    ) -> Outcome<End> {
        let Some(Version { path, revision, .. }) = version else {
            return Ok(End { title, file: None, story: None });
        };
        let (snapshot, revision) = (visit.session.index()?, revision.as_deref());
        let name = if comparison.former_path().is_some() { path } else { path.file_name() };
        let label = format!("{name} in {}", revision.map_or("the working tree", str::short));
        // A commit that changed only hidden paths is not described.
        let describe = |revision| comparison::if_found(snapshot.commit(path, revision));
        let detail = revision.map(describe).transpose()?.flatten();
        Ok(End {
            title,
            file: Some(Choice::new(label, visit.links.at(revision).file(path))),
            story: detail
                .map(|it| CommitRenderer::new(&visit.links, snapshot).listed(path, &it.commit)),
        })
    }
}

/// The rows that a folded gap hides: `count` lines from the line `old` and the line `new`.
pub(in crate::pages) async fn gap(visit: Visit) -> Response {
    visit
        .answer(|visit, _, budget| {
            let (comparison, diff) = Comparison::asked(&visit, budget, Snapshot::diff)?;
            let format = Format::named(visit.params.get("format")).unwrap_or(Format::Unified);
            let number = |name| visit.params.number(name).map(Option::unwrap_or_default);
            let first = (number("old")?.saturating_sub(1), number("new")?.saturating_sub(1));
            Ok(html(table::gap(&visit, &comparison, &diff, format, first, number("count")?)))
        })
        .await
}

/// Leads from a line that a commit changed to the annotated file before it, at that line's place.
pub(in crate::pages) async fn line_before(visit: Visit) -> Response {
    visit
        .answer(|visit, _, budget| {
            let (Comparison { old, new, path, .. }, diff) =
                Comparison::asked(&visit, budget, Snapshot::diff)?;
            let old = old.ok_or_else(|| Failure::not_found(format!("{path} is new there")))?;
            let index = visit.params.number("line")?.unwrap_or(1).saturating_sub(1);
            let line = old_index(&diff, index).min(diff.old.len().saturating_sub(1)) + 1;
            let links = visit.links.at(old.revision.as_deref());
            let is_added = diff.hunks.iter().any(|hunk| {
                hunk.new.contains(&index) && hunk.pairs.iter().all(|pair| pair.1 != index)
            });
            let author = new.and_then(|it| it.revision).filter(|_| is_added);
            let parameters =
                [("a", "true")].into_iter().chain(author.as_deref().map(|it| ("added", it)));
            redirect(format!("{}#{line}", links.with("xref", &old.path, parameters)))
        })
        .await
}

/// The old line that a new one is, or was edited from, or else the nearest.
fn old_index(diff: &Diff, new: usize) -> usize {
    let Some(hunk) = diff.hunks.iter().rfind(|hunk| hunk.new.start <= new) else { return new };
    if new >= hunk.new.end {
        return hunk.old.end.saturating_add(new - hunk.new.end);
    }
    let edited = hunk.pairs.iter().find(|pair| pair.1 == new).map(|pair| pair.0);
    edited.unwrap_or(hunk.old.start + (new - hunk.new.start).min(hunk.old.len().saturating_sub(1)))
}

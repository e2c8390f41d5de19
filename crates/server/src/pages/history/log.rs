//! The history of a file or folder.

use std::ops::Range;

use askama::Template;
use axum::response::Response;
use fathom_engine::history::{ChangeKind, Entry};
use fathom_engine::{Snapshot, Symbol};
use fathom_text::IndexPath;

use super::commit_view::{CommitRenderer, CommitView};
use super::diff::{Comparison, parameter};
use super::{function, log_of, other_path};
use crate::pages::MOST_LISTED;
use crate::pages::links::Choice;
use crate::pages::pager::Pager;
use crate::pages::visit::{Outcome, Visit, page};
use crate::pages::wording::{Figure, RevisionName, When};
use crate::{Budget, Failure};

const COMMITS_PER_PAGE: usize = 25;
const MOST_COMMITS: usize = 2000;
/// Of the files that a commit changed in a folder, this many are listed.
const MOST_FILES: usize = 20;

#[derive(Template)]
#[template(path = "history/log.html")]
struct LogPage<'a> {
    visit: &'a Visit,
    path: &'a str,
    is_folder: bool,
    shown: Range<usize>,
    total: usize,
    /// Why commits may be missing.
    gap: Option<String>,
    rows: Vec<Row>,
    /// The older and the newer version that were ticked on other pages.
    kept: [Option<&'a str>; 2],
    /// The file's blame, which for a file that is gone is of its last version.
    annotated_href: Option<String>,
    functions: Vec<Symbol>,
    pager: Pager,
}

struct Row {
    story: CommitView,
    tags: Vec<String>,
    /// What the tags lead to.
    tagged_path: String,
    /// The file or folder as the commit left it.
    href: String,
    /// In a file's history, that version as `/diff` takes it, and the link to the change.
    version: Option<(String, String)>,
    /// Whether its older and its newer radio button are set.
    is_ticked: [bool; 2],
    remark: Option<String>,
    /// In a folder's history, links to the first changes, each with the word for its kind.
    files: Vec<(Choice, &'static str)>,
    more_files: usize,
}

/// `/history/PATH`
pub(in crate::pages) async fn log(visit: Visit) -> Response {
    visit
        .answer(|mut visit, snapshot, budget| {
            let path = &visit.path.clone();
            let is_folder = snapshot.is_folder(path);
            visit.form.current_folder = if is_folder { path } else { path.folder() }.to_owned();
            visit.unless_cached(visit.state_with_history(snapshot), || {
                match visit.params.number("line")? {
                    Some(line) => function::show(&visit, snapshot, line),
                    None => show(&visit, snapshot, is_folder, budget),
                }
            })
        })
        .await
}

fn show(visit: &Visit, snapshot: &Snapshot, is_folder: bool, budget: &Budget) -> Outcome {
    let (path, params) = (&visit.path, &visit.params);
    let start = params.number("start")?.unwrap_or(0);
    let size = params.number("n")?.filter(|&n| n > 0).unwrap_or(COMMITS_PER_PAGE).min(MOST_COMMITS);
    let log = log_of(snapshot, path, start..start.saturating_add(size))?;
    // A folder that is gone is known by its entries alone.
    let is_folder = is_folder || log.entries.first().is_some_and(|entry| entry.change.is_none());
    let renderer = CommitRenderer::new(&visit.links, snapshot);
    // A page that runs out of time ends early, and the next goes on from there.
    let entries = log.entries.into_iter().enumerate();
    let in_time = entries.take_while(|(place, _)| *place == 0 || !budget.is_spent());
    let rows = in_time.map(|(_, entry)| row(visit, snapshot, &renderer, entry));
    let mut rows: Vec<Row> = rows.collect::<Outcome<_>>()?;
    let first = start.min(log.total);
    let shown = first..first + rows.len();
    let last_row = shown.len().saturating_sub(1);
    let row_named = |name, usual| Ok::<_, Failure>(params.number(name)?.unwrap_or(usual));
    // `old` and `new` carry what was ticked from page to page.
    let ticked = ["old", "new"].map(|name| params.get(name));
    let row_of = |version| {
        rows.iter().position(|row| row.version.as_ref().is_some_and(|it| it.0 == version))
    };
    let usual = [row_named("r1", 1)?, row_named("r2", 0)?];
    let compared = [0, 1].map(|side| ticked[side].map_or(Some(usual[side].min(last_row)), row_of));
    for (place, row) in rows.iter_mut().enumerate() {
        row.is_ticked = compared.map(|ticked| ticked == Some(place));
    }
    let annotated_href = match snapshot.file(path) {
        _ if is_folder => None,
        Ok(_) => Some(visit.links.annotated(path)),
        Err(_) => (snapshot.last_committed(path).ok().flatten())
            .map(|last| visit.links.at(last.revision.as_deref()).annotated(&last.path)),
    };
    let mut functions = snapshot.symbols(path).unwrap_or_default();
    functions.retain(|symbol| symbol.kind == "function");
    functions.truncate(MOST_LISTED);

    page(&LogPage {
        visit,
        path,
        is_folder,
        total: log.total,
        gap: log.gap,
        rows,
        kept: [0, 1].map(|side| ticked[side].filter(|_| compared[side].is_none())),
        annotated_href,
        functions,
        pager: Pager::new(&shown, log.total, size, |start| {
            let (size, start) = (size.to_string(), start.to_string());
            let kept =
                ["old", "new"].into_iter().zip(ticked).filter_map(|(name, it)| Some((name, it?)));
            visit.links.with(
                "history",
                path,
                [("n", &*size), ("start", &*start)].into_iter().chain(kept),
            )
        }),
        shown,
    })
}

fn row(
    visit: &Visit,
    snapshot: &Snapshot,
    renderer: &CommitRenderer<'_>,
    entry: Entry,
) -> Outcome<Row> {
    let (Entry { commit, tags, change, .. }, Visit { path, links, .. }) = (entry, visit);
    let then = links.at(Some(&commit.id));
    let mut row = Row {
        story: renderer.listed(path, &commit),
        tags,
        tagged_path: path.clone(),
        href: then.folder(path),
        version: None,
        is_ticked: [false; 2],
        remark: None,
        files: Vec::new(),
        more_files: 0,
    };

    if let Some(change) = change {
        let diff = Comparison::of(&change, &commit.id).link(links);
        row.href = if change.new.is_some() { then.file(&change.path) } else { diff.clone() };
        row.version = Some((parameter(&change.path, Some(&commit.id)), diff));
        row.remark = match (change.kind, change.old) {
            (ChangeKind::Renamed, Some(old)) => Some(format!("Renamed from {}", old.path)),
            (ChangeKind::Deleted, _) => {
                Some(match other_path(snapshot, &change.path, Some(&commit.id)) {
                    Some(later) => format!("Renamed to {later}"),
                    None => {
                        row.tagged_path = change.path.folder().to_owned();
                        "Deleted".to_owned()
                    }
                })
            }
            _ => None,
        };
    } else {
        let changes = snapshot.commit(path, &commit.id)?.changes;
        let mut inside = changes.iter().filter_map(|change| {
            let left = || change.old.as_ref()?.path.below(path);
            Some((change, change.path.below(path).or_else(left)?))
        });
        row.files.extend(inside.by_ref().take(MOST_FILES).map(|(change, name)| {
            let comparison = Comparison::of(change, &commit.id);
            (Choice::new(name, comparison.link(links)), comparison.kind())
        }));
        row.more_files = inside.count();
    }
    Ok(row)
}

//! The places where a name is used, or a file included.

use std::ops::Range;

use askama::Template;
use axum::response::Response;
use fathom_engine::Snapshot;
use fathom_engine::navigation::{Certainty, Role, Use, Uses, Via};
use fathom_text::IndexPath;

use super::definition::{Definition, links_into};
use super::heading::{Heading, Tab};
use super::narrowing::Narrowing;
use super::notes::Notes;
use super::{answer, asked_position};
use crate::json::UsesRequest;
use crate::pages::markup::emboldened;
use crate::pages::pager::Pager;
use crate::pages::visit::{Visit, page};
use crate::pages::wording::{Figure, RevisionName};

const USES_PER_PAGE: usize = 200;

/// The uses of one sort. Sections come in the order of these fields.
#[derive(Clone, Copy, Eq, Ord, PartialEq, PartialOrd)]
struct Sort {
    is_by_name: bool,
    rank: u8,
    title: &'static str,
}

impl Sort {
    fn new(role: Role, is_by_name: bool) -> Sort {
        let (rank, title) = match role {
            Role::Definition | Role::Declaration => (0, "Definitions and declarations"),
            Role::Call => (1, "Calls"),
            Role::Write => (2, "Writes"),
            _ => (3, "Other uses"),
        };
        Sort { is_by_name, rank, title }
    }

    fn by_role(found: &Use) -> Sort {
        Sort::new(found.role, found.certainty == Certainty::ByName)
    }

    fn id(self) -> String {
        format!("{}-{}", if self.is_by_name { "by-name" } else { "resolved" }, self.rank)
    }
}

#[derive(Template)]
#[template(path = "navigation/uses.html")]
struct UsesPage<'a> {
    visit: &'a Visit,
    heading: Heading,
    /// `None` for a file's includes.
    narrowing: Option<Narrowing<'a>>,
    /// If a family was asked for: its first root, and the number of its methods.
    family: Option<(Definition, usize)>,
    notes: Notes,
    sections: Vec<Section<'a>>,
    total: usize,
    by_name: usize,
    /// Where those begin.
    by_name_href: String,
    is_complete: bool,
    pager: Pager,
}

struct Section<'a> {
    sort: Sort,
    files: Vec<FileUses<'a>>,
}

struct FileUses<'a> {
    path: &'a str,
    href: String,
    folder_href: String,
    /// Where the pane of uses gets the lines around one, once it adds the line and the column.
    excerpt_href: String,
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    number: u32,
    column: u32,
    html: String,
    function: Option<&'a str>,
    role: Role,
    via: Option<&'a Via>,
}

pub(super) async fn of_name(visit: Visit) -> Response {
    answer(visit, |visit, snapshot, budget| {
        let (visit, position) = (&visit, &asked_position(&visit, snapshot, budget)?);
        let [within, role] = ["within", "role"].map(|it| visit.params.get(it).map(String::from));
        let family = visit.params.get("family") == Some("true");
        let filter = UsesRequest { family, within, role }.filter()?;
        let tab = if family { Tab::Family } else { Tab::Uses };
        let heading =
            Heading::of_name(visit, snapshot, position, &snapshot.resolution(position)?, tab)?;
        let find =
            |page| snapshot.page_of_uses(position, &filter, page, &budget.navigation_options());
        let asked = visit.asked_page(usize::MAX - USES_PER_PAGE, USES_PER_PAGE)?;
        let found = find(asked.clone())?;
        // Past the end of the list, its last page is shown.
        let shown = visit.asked_page(found.counts.total, USES_PER_PAGE)?;
        let Uses { resolved, by_name, family, counts, notes, is_complete, .. } =
            &if shown.start == asked.start { found } else { find(shown.clone())? };

        let narrowing = Narrowing { visit, position, counts };
        let uses = resolved.iter().chain(by_name).map(|found| (Sort::by_role(found), found));
        let first_by_name = counts.by_name.first().map(|&(role, _)| Sort::new(role, true));
        let extent =
            Extent { shown, total: counts.total, resolved: counts.resolved(), first_by_name };
        let listed = list(visit, snapshot, heading, uses.collect(), extent, |start| {
            narrowing.href_with("start", start)
        });
        page(&UsesPage {
            narrowing: Some(narrowing),
            family: family.first().map(|root| (Definition::of(visit, root), family.len())),
            notes: Notes::new(notes),
            is_complete: *is_complete,
            ..listed
        })
    })
    .await
}

pub(super) async fn of_file(visit: Visit) -> Response {
    answer(visit, |visit, snapshot, budget| {
        let includes = snapshot.includers(&visit.path, &budget.navigation_options())?;
        let sort = |found| Sort { rank: 0, title: "Includes", ..Sort::by_role(found) };
        let heading = Heading::plain("Files that include", visit.path.file_name());
        let from = |start: &str| visit.links.with("includers", &visit.path, [("start", start)]);
        let mut all: Vec<_> = includes.iter().map(|it| (sort(it), it)).collect();
        all.sort_by_key(|(sort, _)| *sort);
        let (total, shown) = (all.len(), visit.asked_page(all.len(), USES_PER_PAGE)?);
        let resolved = all.partition_point(|(sort, _)| !sort.is_by_name);
        let first_by_name = all.get(resolved).map(|(sort, _)| *sort);
        let uses = all[shown.clone()].to_vec();
        page(&list(
            &visit,
            snapshot,
            heading,
            uses,
            Extent { shown, total, resolved, first_by_name },
            from,
        ))
    })
    .await
}

/// Where a page lies in its list.
struct Extent {
    shown: Range<usize>,
    total: usize,
    /// How many come before those that are matched by name, and the sort of the first of these.
    resolved: usize,
    first_by_name: Option<Sort>,
}

/// `uses` are those of the page. `from` gives the address of the page that starts at a use.
fn list<'a>(
    visit: &'a Visit,
    snapshot: &Snapshot,
    heading: Heading,
    mut uses: Vec<(Sort, &'a Use)>,
    Extent { shown, total, resolved, first_by_name }: Extent,
    from: impl Fn(&str) -> String,
) -> UsesPage<'a> {
    uses.sort_by_key(|(sort, _)| *sort);
    let from = |start: usize| from(&start.to_string());
    let by_name_href = first_by_name.map(|sort| {
        let page = (!shown.contains(&resolved)).then(|| from(resolved - resolved % USES_PER_PAGE));
        format!("{}#{}", page.unwrap_or_default(), sort.id())
    });
    let sections = uses.chunk_by(|a, b| a.0 == b.0).map(|section| {
        let files = section.chunk_by(|a, b| a.1.position.path == b.1.position.path);
        Section {
            sort: section[0].0,
            files: files.map(|file| in_file(visit, snapshot, file)).collect(),
        }
    });
    UsesPage {
        visit,
        heading,
        narrowing: None,
        family: None,
        notes: Notes::new(&[]),
        sections: sections.collect(),
        total,
        by_name: total - resolved,
        by_name_href: by_name_href.unwrap_or_default(),
        is_complete: true,
        pager: Pager::new(&shown, total, USES_PER_PAGE, from),
    }
}

fn in_file<'a>(visit: &Visit, snapshot: &Snapshot, uses: &[(Sort, &'a Use)]) -> FileUses<'a> {
    let path = &uses[0].1.position.path;
    let links = links_into(visit, path);
    // A long line is cut around each use, so two in one line can differ in their text.
    let lines =
        uses.chunk_by(|a, b| (a.1.position.line, &a.1.text) == (b.1.position.line, &b.1.text));
    let row = |line: &[(Sort, &'a Use)]| {
        let first = line[0].1;
        Row {
            number: first.position.line,
            column: first.position.column,
            html: excerpt(&first.text, line.iter().map(|(_, found)| *found)),
            function: first.function.as_deref().filter(|_| first.role != Role::Definition),
            role: first.role,
            via: first.via.as_ref(),
        }
    };
    let rows = lines.map(row).collect();
    let version = snapshot.version_of(path).ok();
    let excerpt_href = links.with("ui/excerpt", path, version.as_deref().map(|it| ("version", it)));
    FileUses {
        path,
        excerpt_href,
        href: links.file(path),
        folder_href: links.folder(path.folder()),
        rows,
    }
}

/// A line without its indentation, as HTML with these uses in bold.
pub(super) fn excerpt<'a>(text: &str, uses: impl IntoIterator<Item = &'a Use>) -> String {
    let indentation = text.len() - text.trim_start().len();
    emboldened(text, indentation..text.len(), uses.into_iter().map(|found| found.range.clone()))
}

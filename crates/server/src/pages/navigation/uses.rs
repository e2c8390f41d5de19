//! The places where a name is used, or a file included.

use askama::Template;
use axum::response::Response;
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
use crate::pages::visit::{Outcome, Visit, page};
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
    fn by_role(found: &Use) -> Sort {
        let (rank, title) = match found.role {
            Role::Definition | Role::Declaration => (0, "Definitions and declarations"),
            Role::Call => (1, "Calls"),
            Role::Write => (2, "Writes"),
            _ => (3, "Other uses"),
        };
        Sort { is_by_name: found.certainty == Certainty::ByName, rank, title }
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
    rows: Vec<Row<'a>>,
}

struct Row<'a> {
    number: u32,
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
        let Uses { resolved, by_name, family, counts, notes, is_complete, .. } =
            &snapshot.uses_where(position, &filter, &budget.navigation_options())?;

        let narrowing = Narrowing { visit, position, counts };
        let uses = resolved.iter().chain(by_name).map(|found| (Sort::by_role(found), found));
        let listed =
            list(visit, heading, uses.collect(), |start| narrowing.href_with("start", start))?;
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
        page(&list(&visit, heading, includes.iter().map(|it| (sort(it), it)).collect(), from)?)
    })
    .await
}

/// `from` gives the address of the page that starts at a use.
fn list<'a>(
    visit: &'a Visit,
    heading: Heading,
    mut uses: Vec<(Sort, &'a Use)>,
    from: impl Fn(&str) -> String,
) -> Outcome<UsesPage<'a>> {
    uses.sort_by_key(|(sort, _)| *sort);
    let from = |start: usize| from(&start.to_string());
    let shown = visit.asked_page(uses.len(), USES_PER_PAGE)?;

    let resolved = uses.partition_point(|(sort, _)| !sort.is_by_name);
    let by_name_href = uses.get(resolved).map(|(sort, _)| {
        let page = (!shown.contains(&resolved)).then(|| from(resolved - resolved % USES_PER_PAGE));
        format!("{}#{}", page.unwrap_or_default(), sort.id())
    });
    let sections = uses[shown.clone()].chunk_by(|a, b| a.0 == b.0).map(|section| {
        let files = section.chunk_by(|a, b| a.1.position.path == b.1.position.path);
        Section { sort: section[0].0, files: files.map(|file| in_file(visit, file)).collect() }
    });
    Ok(UsesPage {
        visit,
        heading,
        narrowing: None,
        family: None,
        notes: Notes::new(&[]),
        sections: sections.collect(),
        total: uses.len(),
        by_name: uses.len() - resolved,
        by_name_href: by_name_href.unwrap_or_default(),
        is_complete: true,
        pager: Pager::new(&shown, uses.len(), USES_PER_PAGE, from),
    })
}

fn in_file<'a>(visit: &Visit, uses: &[(Sort, &'a Use)]) -> FileUses<'a> {
    let path = &uses[0].1.position.path;
    let links = links_into(visit, path);
    // A long line is cut around each use, so two in one line can differ in their text.
    let lines =
        uses.chunk_by(|a, b| (a.1.position.line, &a.1.text) == (b.1.position.line, &b.1.text));
    let row = |line: &[(Sort, &'a Use)]| {
        let first = line[0].1;
        Row {
            number: first.position.line,
            html: excerpt(&first.text, line.iter().map(|(_, found)| *found)),
            function: first.function.as_deref().filter(|_| first.role != Role::Definition),
            role: first.role,
            via: first.via.as_ref(),
        }
    };
    let rows = lines.map(row).collect();
    FileUses { path, href: links.file(path), folder_href: links.folder(path.folder()), rows }
}

/// A line without its indentation, as HTML with these uses in bold.
pub(super) fn excerpt<'a>(text: &str, uses: impl IntoIterator<Item = &'a Use>) -> String {
    let indentation = text.len() - text.trim_start().len();
    emboldened(text, indentation..text.len(), uses.into_iter().map(|found| found.range.clone()))
}

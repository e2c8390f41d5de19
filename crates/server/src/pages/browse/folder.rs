//! The page of a folder.

use std::cmp::Ordering;

use askama::Template;
use fathom_engine::{FolderEntry, Snapshot};
use fathom_text::IndexPath;

use super::document::{self, Content, Readme};
use super::tree;
use crate::pages::MOST_LISTED;
use crate::pages::history::{Versioned, repository_with_history};
use crate::pages::links::query_string;
use crate::pages::pager::Pager;
use crate::pages::visit::{Outcome, Visit, page};
use crate::pages::wording::{Figure, RevisionName, Size, When};

struct Column {
    title: &'static str,
    class: &'static str,
    /// Its value of `sort`; with a leading `-` the order is falling.
    key: &'static str,
    compare: fn(&FolderEntry, &FolderEntry) -> Ordering,
}

const COLUMNS: [Column; 4] = [
    Column {
        title: "Name",
        class: "",
        key: "name",
        compare: |a, b| a.name.to_lowercase().cmp(&b.name.to_lowercase()),
    },
    Column {
        title: "Size",
        class: "figure",
        key: "size",
        compare: |a, b| a.tally.bytes.cmp(&b.tally.bytes),
    },
    Column {
        title: "Lines",
        class: "figure minor",
        key: "lines",
        compare: |a, b| a.tally.lines.cmp(&b.tally.lines),
    },
    Column {
        title: "Date",
        class: "figure",
        key: "date",
        compare: |a, b| a.modified.cmp(&b.modified),
    },
];

struct Heading {
    title: &'static str,
    class: &'static str,
    /// Its `aria-sort`, if the listing is sorted by it.
    order: Option<&'static str>,
    next_sort: String,
}

impl Heading {
    fn new(column: &Column, sort: &str) -> Heading {
        let is_rising = (sort.trim_start_matches('-') == column.key).then(|| sort == column.key);
        // Of a figure, the largest is wanted first.
        let falls_next = is_rising.unwrap_or(column.key != "name");
        Heading {
            title: column.title,
            class: column.class,
            order: is_rising.map(|is_rising| if is_rising { "ascending" } else { "descending" }),
            next_sort: format!("{}{}", if falls_next { "-" } else { "" }, column.key),
        }
    }
}

#[derive(Template)]
#[template(path = "folder.html")]
struct FolderPage<'a> {
    visit: &'a Visit,
    path: &'a str,
    tree: String,
    /// False in a revision that is not indexed.
    is_counted: bool,
    file_count: u64,
    line_count: u64,
    headings: [Heading; 4],
    entries: Vec<FolderEntry>,
    pager: Pager,
    readme: Option<Readme>,
    versioned: Option<Versioned>,
    /// For each entry, whether it has a history.
    have_history: Vec<bool>,
    /// For each entry, what is said of it.
    descriptions: Vec<Option<String>>,
}

impl FolderPage<'_> {
    fn path_of(&self, entry: &FolderEntry) -> String {
        self.path.as_prefix() + &entry.name
    }

    fn sorted_by(&self, heading: &Heading) -> String {
        let revision = self.visit.revision().map(|name| ("r", name));
        query_string([("sort", &*heading.next_sort)].into_iter().chain(revision))
    }
}

pub(super) fn show(visit: &Visit, snapshot: &Snapshot, path: &str) -> Outcome {
    let mut entries = snapshot.list_with_commit_times(path)?;
    let readme = document::readme(&visit.links, snapshot, path, &entries)?;
    let file_count = entries.iter().map(|entry| entry.tally.files).sum();
    let line_count = entries.iter().map(|entry| entry.tally.lines).sum();

    let sort = visit.params.get("sort").unwrap_or("name");
    if let Some(column) = COLUMNS.iter().find(|column| column.key == sort.trim_start_matches('-')) {
        entries.sort_by(|a, b| {
            let order =
                if sort == column.key { (column.compare)(a, b) } else { (column.compare)(b, a) };
            b.is_folder.cmp(&a.is_folder).then(order)
        });
    }

    let shown = visit.asked_page(entries.len(), MOST_LISTED)?;
    let pager = Pager::new(&shown, entries.len(), MOST_LISTED, |start| {
        let start = start.to_string();
        visit.links.with("xref", &path.as_prefix(), [("sort", sort), ("start", &start)])
    });
    let mut entries: Vec<FolderEntry> = entries.drain(shown).collect();
    for entry in entries.iter_mut().filter(|entry| entry.is_folder) {
        let chain = lone_folders(snapshot, &format!("{path}/{}", entry.name))?;
        entry.name = format!("{}/{chain}", entry.name).trim_end_matches('/').to_owned();
    }

    let versioned = Versioned::at(snapshot, path);
    let is_repository = |entry: &FolderEntry| {
        entry.is_folder
            && repository_with_history(snapshot, &(path.as_prefix() + &entry.name)).is_some()
    };
    // Folders that are listed as one take the description of the deepest that has any.
    let describe = |entry: &FolderEntry| {
        let ends = entry.name.rmatch_indices('/').map(|(slash, _)| slash);
        [entry.name.len()]
            .into_iter()
            .chain(ends)
            .find_map(|end| visit.session.description(&(path.as_prefix() + &entry.name[..end])))
    };
    page(&FolderPage {
        descriptions: entries.iter().map(describe).collect(),
        have_history: entries.iter().map(|it| versioned.is_some() || is_repository(it)).collect(),
        versioned,
        visit,
        path,
        tree: tree::leading_to(&visit.links, snapshot, path)?,
        is_counted: snapshot.is_searchable(),
        file_count,
        line_count,
        headings: COLUMNS.each_ref().map(|column| Heading::new(column, sort)),
        entries,
        pager,
        readme,
    })
}

/// The way down from `folder` for as long as each holds one folder and nothing else: `src/main/`.
pub(in crate::pages) fn lone_folders(snapshot: &Snapshot, folder: &str) -> Outcome<String> {
    let mut chain = String::new();
    while let [only] = &snapshot.names(&format!("{folder}/{chain}"))?[..]
        && only.ends_with('/')
    {
        chain.push_str(only);
    }
    Ok(chain)
}

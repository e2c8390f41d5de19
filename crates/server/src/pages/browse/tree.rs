//! The tree of files beside a page.

use askama::Template;
use axum::response::Response;
use fathom_engine::Snapshot;
use fathom_text::IndexPath;

use super::lone_folders;
use crate::pages::links::Links;
use crate::pages::visit::{Outcome, Visit, html, render};
use crate::pages::wording::Figure;

/// Of a folder with more entries, the tree shows those around the present one.
const MOST_BRANCHES: usize = 300;

#[derive(Template)]
#[template(path = "parts/tree.html")]
struct Tree {
    href: String,
    branches: Vec<Branch>,
    left_out: usize,
}

struct Branch {
    name: String,
    href: String,
    /// Where to get what it holds, if it is a folder.
    contents_href: Option<String>,
    is_current: bool,
    /// The HTML of what an open folder holds.
    inside: Option<String>,
}

/// The tree from the root, with the folders on the way to `current` open.
pub(super) fn leading_to(links: &Links, snapshot: &Snapshot, current: &str) -> Outcome<String> {
    tree(links, snapshot, "", current)
}

/// What a folder holds, for when it is opened in the tree.
pub(in crate::pages) async fn branches(visit: Visit) -> Response {
    visit.answer(|visit, snapshot, _| tree(&visit.links, snapshot, &visit.path, "").map(html)).await
}

fn tree(links: &Links, snapshot: &Snapshot, folder: &str, current: &str) -> Outcome<String> {
    let prefix = folder.as_prefix();
    let on_the_way = current.strip_prefix(&prefix).and_then(|below| below.split('/').next());
    let names = snapshot.names(folder)?;
    let place = names.iter().position(|name| Some(name.trim_end_matches('/')) == on_the_way);
    let first = place.unwrap_or(0).saturating_sub(MOST_BRANCHES / 2);
    let first = first.min(names.len().saturating_sub(MOST_BRANCHES));

    let branch = |(index, name): (usize, &String)| {
        let (is_folder, name) = (name.ends_with('/'), name.trim_end_matches('/'));
        let mut path = [&prefix, name].concat();
        let is_open = is_folder && Some(index) == place;
        if is_open {
            // Folders that hold only the next share a row, so that a deep path leaves room for names.
            let chain = lone_folders(snapshot, &path)?;
            for folder in chain.split_terminator('/') {
                if path != current {
                    path.extend(["/", folder]);
                }
            }
        }
        Ok(Branch {
            name: path[prefix.len()..].to_owned(),
            href: if is_folder { links.folder(&path) } else { links.file(&path) },
            is_current: path == current,
            inside: is_open.then(|| tree(links, snapshot, &path, current)).transpose()?,
            contents_href: is_folder.then(|| links.to("ui/tree", &path)),
        })
    };
    let shown = names.iter().enumerate().skip(first).take(MOST_BRANCHES);
    render(&Tree {
        href: links.folder(folder),
        branches: shown.map(branch).collect::<Outcome<_>>()?,
        left_out: names.len().saturating_sub(MOST_BRANCHES),
    })
}

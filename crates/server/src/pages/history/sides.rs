//! The control that picks either side of a comparison.

use askama::Template;

use crate::pages::links::{Choice, Links, encoded, query_string};
use crate::pages::revisions::WORKING_TREE;
use crate::pages::wording::RevisionName;

#[derive(Template)]
#[template(path = "history/sides.html")]
pub(super) struct SidePicker {
    /// Each opens the list of revisions.
    old: Choice,
    new: Choice,
    swapped_href: String,
}

impl SidePicker {
    /// The empty name stands for the working tree, and `None` for a side that is yet to be chosen.
    pub(super) fn new(links: &Links, path: &str, old: Option<&str>, new: Option<&str>) -> Self {
        let offer = |side: &str, name: Option<&str>| {
            let label =
                name.map_or("Choose…", |it| if it.is_empty() { WORKING_TREE } else { it.short() });
            Choice::new(label, picker_href(links, path, [old, new], side))
        };
        SidePicker {
            old: offer("old", old),
            new: offer("new", new),
            swapped_href: links.searching().with("compare", path, named([new, old])),
        }
    }
}

/// The list of revisions for one `side` of a comparison of `path`.
pub(super) fn picker_href(
    links: &Links,
    path: &str,
    sides: [Option<&str>; 2],
    side: &str,
) -> String {
    let revision = links.searched_revision().map(|name| ("r", name));
    let from = format!("/compare/{}{}", encoded(path), query_string(named(sides).chain(revision)));
    format!("{}/ui/revisions{}", links.base, query_string([("from", &*from), ("side", side)]))
}

fn named(sides: [Option<&str>; 2]) -> impl Iterator<Item = (&str, &str)> {
    ["old", "new"].into_iter().zip(sides).filter_map(|(side, name)| Some((side, name?)))
}

//! The revision switcher: a list of links to one page in other revisions.

use std::cmp::Reverse;

use askama::Template;
use axum::response::Response;
use fathom_engine::{Revision, Snapshot, VersionKey};
use percent_encoding::percent_decode_str;

use super::history::{head_name, repository_with_history};
use super::links::{Choice, encoded, query_string};
use super::markup::emboldened;
use super::visit::{self, Outcome, Visit, html, render};
use super::wording::{Figure, RevisionName, When};

const MOST_LISTED: usize = 100;
pub(super) const WORKING_TREE: &str = "Working tree";
/// The pages that exist in every revision: those with a path, and those without.
const ROUTES_WITH_PATH: [&str; 4] = ["xref", "history", "more", "includers"];
const OTHER_ROUTES: [&str; 5] = ["", "search", "commits", "find", "help"];
/// These count lines or hits, which another revision has others of.
const PLACES: [&str; 6] = ["r", "start", "line", "fi", "h", "mo"];

#[derive(Template)]
#[template(path = "revisions.html")]
struct SwitcherPage<'a> {
    visit: &'a Visit,
    list: String,
}

#[derive(Template)]
#[template(path = "parts/revisions.html")]
struct List {
    offers: Vec<RevisionOption>,
    left_out: usize,
}

struct RevisionOption {
    href: String,
    name_html: String,
    about: String,
    is_chosen: bool,
}

/// The page that the visitor came from. It is taken apart and put together again, so that no
/// parameter can make the list lead to another site.
struct Origin {
    route: &'static str,
    /// `None` for a page about the whole index.
    path: Option<String>,
    parameters: Vec<(String, String)>,
    /// The parameter that is being chosen: `r`, or a side of a comparison.
    chosen: &'static str,
    revision: Option<String>,
}

impl Origin {
    fn parse(address: &str, side: Option<&str>) -> Origin {
        let (place, query) = address.split_once('?').unwrap_or((address, ""));
        let place = place.trim_start_matches('/');
        let (route, path) = place.split_once('/').unwrap_or((place, ""));
        let path = percent_decode_str(path).decode_utf8_lossy().into_owned();
        let mut parameters: Vec<_> =
            form_urlencoded::parse(query.as_bytes()).into_owned().collect();
        let side = ["old", "new"].into_iter().find(|&known| Some(known) == side);
        let chosen = side.unwrap_or("r");
        let revision = parameters.iter().find(|(name, _)| name == chosen).map(|(_, r)| r.clone());
        if side.is_some() {
            parameters.retain(|(name, _)| name != chosen);
            return Origin { route: "compare", path: Some(path), parameters, chosen, revision };
        }
        parameters.retain(|(name, _)| !PLACES.contains(&name.as_str()));

        let route = if route == "s" { "search" } else { route };
        let among = |routes: &[&'static str]| routes.iter().copied().find(|&known| known == route);
        match (among(&OTHER_ROUTES), among(&ROUTES_WITH_PATH)) {
            (Some(route), _) => Origin { route, path: None, parameters, chosen, revision },
            (_, Some(route)) => Origin { route, path: Some(path), parameters, chosen, revision },
            _ => {
                Origin { route: "xref", path: Some(path), parameters: Vec::new(), chosen, revision }
            }
        }
    }

    fn link(&self, base: &str, revision: Option<&str>) -> String {
        let path = self.path.as_ref().map(|path| format!("/{}", encoded(path))).unwrap_or_default();
        let kept = self.parameters.iter().map(|(name, value)| (name.as_str(), value.as_str()));
        let revision = revision.or((self.chosen != "r").then_some(""));
        let query = query_string(kept.chain(revision.map(|name| (self.chosen, name))));
        format!("{base}/{}{path}{query}", self.route)
    }
}

pub(super) fn switcher(visit: &Visit) -> Option<Choice> {
    let snapshot = visit.session.snapshot.as_ref()?;
    let is_wanted = visit.params.get("r").is_some()
        || snapshot.revisions().is_ok_and(|revisions| !revisions.is_empty())
        || snapshot.repository_of(&visit.path).is_ok_and(|found| found.is_some());
    let from = visit.params.get("from").map_or_else(|| visit.uri.to_string(), str::to_owned);
    let href = format!("{}/ui/revisions{}", visit.links.base, query_string([("from", &*from)]));
    let label = visit.revision().map_or(WORKING_TREE, str::short);
    is_wanted.then(|| Choice::new(label, href).chosen_if(visit.revision().is_some()))
}

pub(super) async fn page(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, _| {
            visit::page(&SwitcherPage { list: offers(&visit, snapshot)?, visit: &visit })
        })
        .await
}

pub(super) async fn list(visit: Visit) -> Response {
    visit.answer(|visit, snapshot, _| offers(&visit, snapshot).map(html)).await
}

fn offers(visit: &Visit, snapshot: &Snapshot) -> Outcome<String> {
    let origin =
        Origin::parse(visit.params.get("from").unwrap_or_default(), visit.params.get("side"));
    let typed = visit.params.get("name").unwrap_or_default().trim();
    let wanted = typed.to_ascii_lowercase();
    let place_in = |name: &str| name.to_ascii_lowercase().find(&wanted);
    let offer = |revision: Option<&str>, about: String| {
        let name = revision.unwrap_or(WORKING_TREE);
        let matched = place_in(name).map(|start| start..start + typed.len());
        RevisionOption {
            href: origin.link(&visit.links.base, revision),
            name_html: emboldened(name, 0..name.len(), matched),
            about,
            is_chosen: revision == origin.revision.as_deref().filter(|it| !it.is_empty()),
        }
    };

    let path = origin.path.as_deref().map(|path| path.trim_matches('/'));
    let compared = path.filter(|_| origin.chosen != "r");
    let mut found = match compared.and_then(|path| snapshot.references(path).ok()) {
        Some(all) => all,
        None => of_project_around(path.unwrap_or_default(), snapshot)?,
    };
    found.retain(|revision| place_in(&revision.name).is_some());
    found.sort_by_cached_key(|it| {
        // A clone has far more branches than anyone compares, and its releases come first.
        let is_later = if compared.is_some() { !it.is_tag } else { it.is_tag };
        (
            it.name != typed,
            is_later,
            Reverse((it.is_tag.then(|| VersionKey::new(&it.name)), it.time)),
        )
    });

    let mut offers = Vec::new();
    if found.first().is_none_or(|first| first.name != typed)
        && !typed.is_empty()
        && let Some(Ok(detail)) = path.map(|path| snapshot.commit(path, typed))
    {
        offers.push(offer(Some(typed), format!("not indexed · {}", detail.commit.summary())));
    }
    offers.extend(found.iter().take(MOST_LISTED).map(|Revision { name, is_tag, time, .. }| {
        offer(Some(name), format!("{} · {}", if *is_tag { "tag" } else { "branch" }, time.date()))
    }));
    // Only a file can be compared with the working tree.
    let folder = compared.filter(|path| snapshot.is_folder(path));
    let head =
        folder.and_then(|path| repository_with_history(snapshot, path)).map(|it| head_name(&it));
    let present = head.as_deref();
    let is_offered = present.map_or(folder.is_none(), |head| head != typed);
    if is_offered && place_in(present.unwrap_or(WORKING_TREE)).is_some() {
        let place = if typed.is_empty() { 0 } else { offers.len() };
        offers.insert(place, offer(present, String::new()));
    }
    render(&List { offers, left_out: found.len().saturating_sub(MOST_LISTED) })
}

fn of_project_around(path: &str, snapshot: &Snapshot) -> Outcome<Vec<Revision>> {
    let top = path.split('/').next().unwrap_or_default();
    Ok(match snapshot.project_folder(top) {
        "" => snapshot.revisions(),
        project => snapshot.only_projects([project]).revisions(),
    }?)
}

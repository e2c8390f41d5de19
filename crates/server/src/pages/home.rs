//! The pages about the index as a whole: home, query help and the OpenSearch descriptor.

use std::cmp::Reverse;
use std::time::SystemTime;

use askama::Template;
use axum::http::header::CONTENT_TYPE;
use axum::response::{IntoResponse, Response};
use fathom_engine::places::MOST_TEXT_BYTES;
use fathom_engine::{Field, Snapshot, Tally};

use super::examples::{Example, Sample, Topic};
use super::form::language_title;
use super::groups::{ProjectRow, ProjectTable};
use super::links::{Choice, encoded};
use super::visit::{Outcome, Visit, page, render};
use super::wording::{Figure, Size, When};
use super::{MOST_LISTED, browse, history, trouble};
use crate::Budget;

/// So many languages show until the parameter `expand` asks for all.
const USUAL_LANGUAGES: usize = 12;

#[derive(Template)]
#[template(path = "home.html")]
struct HomePage<'a> {
    visit: &'a Visit,
    content: String,
}

#[derive(Template)]
#[template(path = "parts/overview.html")]
struct Overview<'a> {
    visit: &'a Visit,
    name: &'a str,
    total: Tally,
    updated: SystemTime,
    starters: Vec<Example>,
    places: ProjectTable<'a>,
    languages: Vec<(Choice, Tally)>,
    more_languages: Option<Choice>,
    repositories: String,
}

#[derive(Template)]
#[template(path = "help.html")]
struct HelpPage<'a> {
    visit: &'a Visit,
    topics: Vec<Topic>,
}

#[derive(Template)]
#[template(path = "opensearch.xml")]
struct Descriptor {
    projects: String,
    logo: String,
    search: String,
}

pub(super) async fn home(mut visit: Visit) -> Response {
    if visit.session.snapshot.is_none() {
        return trouble::or_text(trouble::indexing_page(&visit));
    }
    visit.form.focus.get_or_insert(Field::Full);
    visit
        .answer(|visit, snapshot, budget| {
            page(&HomePage { content: overview(&visit, snapshot, budget)?, visit: &visit })
        })
        .await
}

/// What the index holds, and how to start.
pub(super) fn overview(visit: &Visit, snapshot: &Snapshot, budget: &Budget) -> Outcome<String> {
    let (status, links) = (snapshot.status()?, &visit.links);
    let has_projects = visit.projects.iter().any(|name| !snapshot.project_folder(name).is_empty());
    let top = if has_projects { String::new() } else { browse::lone_folders(snapshot, "")? };
    let folders = snapshot.list(&top)?.into_iter().filter(|entry| entry.is_folder);
    let mut paths = folders.map(|entry| (format!("{top}{}", entry.name), entry.tally));
    let place = |label: &str, path: &str, tally| ProjectRow {
        link: Choice::new(label, links.folder(path)),
        tally,
    };
    let most = if has_projects { usize::MAX } else { MOST_LISTED };
    let listed = paths.by_ref().take(most);
    let mut places: Vec<_> = listed.map(|(path, tally)| place(&path, &path, tally)).collect();
    let mut others = Tally::default();
    for (_, tally) in paths {
        others.files += tally.files;
        others.lines += tally.lines;
    }
    if others.files > 0 {
        places.push(place("Other folders", &top, others));
    }
    if places.is_empty() {
        places.push(place(visit.root_name(), "", status.total));
    }

    let mut languages: Vec<_> = status.languages.into_iter().collect();
    languages.sort_by_key(|(_, tally)| Reverse(tally.lines));
    let mut more_languages = None;
    if languages.len() > USUAL_LANGUAGES && visit.params.get("expand") != Some("language") {
        let label = format!("Show {} more", languages.split_off(USUAL_LANGUAGES).len());
        more_languages = Some(Choice::new(label, links.page("", [("expand", "language")])));
    }
    let languages = languages.into_iter().map(|(name, tally)| {
        (Choice::new(language_title(name), links.search(&format!("type:{name}"))), tally)
    });

    render(&Overview {
        visit,
        name: visit.root_name(),
        total: status.total,
        updated: status.updated,
        starters: Sample::from_index(snapshot, &budget.search_options()).starters(),
        places: if has_projects {
            ProjectTable::of_projects(visit, &places)
        } else {
            ProjectTable::of_folders(visit, &places)
        },
        languages: languages.collect(),
        more_languages,
        repositories: history::repositories(visit)?,
    })
}

pub(super) async fn help(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, budget| {
            let (snapshot, options) = (visit.form.narrow(snapshot), budget.search_options());
            let topics = Sample::from_index(&snapshot, &options).topics(&snapshot, &options);
            page(&HelpPage { visit: &visit, topics })
        })
        .await
}

/// Lets a browser search the chosen projects from its address bar.
pub(super) async fn descriptor(visit: Visit) -> Response {
    let (origin, chosen) = (visit.origin(), &visit.form.projects);
    let within: String = chosen.iter().map(|name| format!("project={}&", encoded(name))).collect();
    let descriptor = render(&Descriptor {
        projects: if chosen.is_empty() { "all projects".to_owned() } else { chosen.join(", ") },
        logo: format!("{origin}{}", visit.links.asset("logo.svg")),
        search: format!("{origin}{}/search?{within}", visit.links.base),
    });
    let media_type = [(CONTENT_TYPE, "application/opensearchdescription+xml")];
    trouble::or_text(descriptor.map(|xml| (media_type, xml).into_response()))
}

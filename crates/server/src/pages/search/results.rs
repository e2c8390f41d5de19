//! One page of results, with the ways to change it.

use std::ops::Range;

use askama::Template;
use fathom_engine::{Matches, Snapshot};
use fathom_text::IndexPath;

use super::causes::Causes;
use super::commits::{FoundCommits, MOST_PER_PAGE};
use super::facets::{self, Facet};
use super::hits::{self, Group};
use super::rows::USUAL_CONTEXT;
use crate::Budget;
use crate::pages::form::{ReadAs, SORTS};
use crate::pages::links::Choice;
use crate::pages::pager::Pager;
use crate::pages::visit::{self, Outcome, Visit};
use crate::pages::wording::Figure;

const COMMITS_ABOVE_FILES: usize = 5;

#[derive(Template)]
#[template(path = "parts/results.html")]
struct Results<'a> {
    visit: &'a Visit,
    query: &'a str,
    shown: Range<usize>,
    total: usize,
    is_complete: bool,
    lacks_history: bool,
    notes: Vec<String>,
    /// Whether the pages are of commits, and no file is listed.
    lists_commits: bool,
    /// Those of the page, or else the first of all that match.
    commits: FoundCommits,
    commit_total: usize,
    sorted_by: &'static str,
    views: Vec<Choice>,
    groups: Vec<Group>,
    pager: Pager,
    facets: Vec<Facet>,
    causes: Causes,
    as_text: Option<String>,
}

pub(super) fn render(
    visit: &Visit,
    snapshot: &Snapshot,
    matches: &Matches<'_>,
    causes: Causes,
    budget: &Budget,
) -> Outcome<String> {
    let (form, links) = (&visit.form, &visit.links);
    let query = form.typed_query()?;
    let (lists_commits, commit_total) = (query.lists_commits(), matches.commit_total()?);
    let (total, size) = match lists_commits {
        true => (commit_total, form.page_size.min(MOST_PER_PAGE)),
        false => (matches.path_total(), form.page_size),
    };
    let wanted = form.start.min(total)..form.start.saturating_add(size).min(total);
    let (files, commits) = match form.start {
        _ if lists_commits => (0..0, wanted.clone()),
        0 => (wanted.clone(), 0..COMMITS_ABOVE_FILES),
        _ => (wanted.clone(), 0..0),
    };
    let read = || hits::read(visit, snapshot, matches, files, budget);
    let (hits, counts) = rayon::join(read, || matches.try_facets());
    let (hits, is_whole) = hits?;
    let paths = hits.iter().filter(|hit| !hit.is_continued).count();
    let shown = wanted.start..wanted.start + if lists_commits { wanted.len() } else { paths };

    visit::render(&Results {
        visit,
        query: query.text(),
        total,
        is_complete: matches.is_complete() && is_whole,
        lacks_history: matches.lacks_history(),
        notes: matches.notes(),
        lists_commits,
        commits: FoundCommits::read(matches, commits, links, snapshot, budget)?,
        commit_total,
        sorted_by: form.sort.description,
        views: views(visit),
        groups: hits::group(hits, form.sort.order, matches),
        pager: Pager::new(&shown, total, size, |at| form.link_from(links, "search", at)),
        // They count files.
        facets: if lists_commits { Vec::new() } else { facets::of(visit, counts?, budget)? },
        shown,
        causes,
        as_text: link_as_text(visit),
    })
}

/// The address that reads the main box as text, unless that is blank.
pub(super) fn link_as_text(Visit { form, links, .. }: &Visit) -> Option<String> {
    (!form.main_text().is_empty()).then(|| {
        form.link_with(links, |form| {
            form.read_as = Some(ReadAs::Text(None));
            form.move_long_text_to_fragment();
        })
    })
}

fn views(Visit { form, links, .. }: &Visit) -> Vec<Choice> {
    let sorts = SORTS.into_iter().map(|sort| {
        let href = form.link_with(links, |form| form.sort = sort);
        Choice::new(sort.label, href).chosen_if(form.sort == sort)
    });
    let context = form.link_with(links, |changed| {
        changed.start = form.start;
        changed.context = if form.context == 0 { USUAL_CONTEXT } else { 0 };
    });
    sorts.chain([Choice::new("With context", context).chosen_if(form.context > 0)]).collect()
}

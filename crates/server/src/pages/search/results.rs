//! One page of results, with the ways to change it.

use std::ops::Range;

use askama::Template;
use fathom_engine::{Field, Matches, Snapshot};
use fathom_text::IndexPath;

use super::commits::FoundCommits;
use super::facets::{self, Facet};
use super::hits::{self, Group};
use super::rows::USUAL_CONTEXT;
use crate::Budget;
use crate::pages::form::{Form, SORTS};
use crate::pages::links::Choice;
use crate::pages::pager::Pager;
use crate::pages::visit::{self, Outcome, Visit};
use crate::pages::wording::Figure;

/// A shorter start has too many words to be worth a guess.
const SHORTEST_START: usize = 3;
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
    /// The first of all the commits that match.
    commits: FoundCommits,
    commit_total: usize,
    sorted_by: &'static str,
    views: Vec<Choice>,
    groups: Vec<Group>,
    pager: Pager,
    facets: Vec<Facet>,
    spellings: Vec<Choice>,
    wider: Vec<Choice>,
}

pub(super) fn render(
    visit: &Visit,
    snapshot: &Snapshot,
    matches: &Matches<'_>,
    budget: &Budget,
) -> Outcome<String> {
    let (form, links, total) = (&visit.form, &visit.links, matches.total());
    let query = form.typed_query()?;
    let wanted = form.start.min(total)..form.start.saturating_add(form.page_size).min(total);
    let hits = hits::read(visit, snapshot, matches, wanted.clone(), budget)?;
    let shown = wanted.start..wanted.start + hits.len();

    let commit_total = matches.commit_total()?;
    let (mut spellings, mut wider) = (Vec::new(), Vec::new());
    if total == 0 && commit_total == 0 && !budget.is_spent() {
        let causes = snapshot.causes(&query, &Default::default(), &budget.search_options())?;
        spellings.extend(causes.into_iter().map(|cause| {
            Choice::new(&cause.query, form.link_with(links, |form| form.set_query(&cause.query)))
        }));
        wider = wider_searches(visit);
    }

    let first_commits = if form.start == 0 { COMMITS_ABOVE_FILES } else { 0 };
    visit::render(&Results {
        visit,
        query: query.text(),
        total,
        is_complete: matches.is_complete() && shown == wanted,
        lacks_history: matches.lacks_history(),
        commits: FoundCommits::new(&matches.commits(0..first_commits)?, links, snapshot),
        commit_total,
        sorted_by: form.sort.description,
        views: views(visit),
        groups: hits::group(hits, form.sort.order),
        pager: Pager::new(&shown, total, form.page_size, |at| form.link_from(links, "search", at)),
        facets: facets::of(visit, matches.try_facets()?),
        shown,
        spellings,
        wider,
    })
}

/// The form with a wildcard after the last word of its main box, if that box ends in a word.
pub(super) fn open_ended(form: &Form) -> Option<Form> {
    let text = form.main_text();
    let last_word = text.chars().rev().take_while(|&c| c.is_alphanumeric() || c == '_');
    (last_word.count() >= SHORTEST_START).then(|| {
        let mut open_ended = form.clone();
        open_ended.set_text(Field::Full, &format!("{text}*"));
        open_ended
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

fn wider_searches(Visit { form, links, .. }: &Visit) -> Vec<Choice> {
    let mut choices = Vec::new();
    if !form.projects.is_empty() {
        let href = form.link_with(links, |form| form.projects.clear());
        choices.push(Choice::new("Search all projects", href));
    }
    if let Some(name) = form.main_text().strip_prefix("defs:") {
        let href = form.link_with(links, |form| form.set_query(name));
        choices.push(Choice::new("Search all text, not only definitions", href));
    } else if let Some(open_ended) = open_ended(form) {
        let label = format!("Search for {}", open_ended.main_text());
        choices.push(Choice::new(label, open_ended.link(links)));
    }
    choices
}

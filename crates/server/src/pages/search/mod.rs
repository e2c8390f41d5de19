//! Searching from a page: the list of hits, the jump to a single one, and faults in a query.

mod answer;
mod causes;
mod commits;
mod completion;
mod facets;
mod hits;
mod listing;
mod places;
mod results;
mod rows;

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use fathom_engine::{Field, Matches, Snapshot};

pub(super) use commits::commits;
pub(super) use completion::complete;
pub(super) use listing::{lines_matching, lines_of_hit};

use super::form::{Form, ReadAs};
use super::home;
use super::posted::Posted;
use super::visit::{Outcome, Visit, html, page, redirect, render};
use super::wording::sentence;
use crate::{Budget, Failure};
use answer::{Answer, Occasion, answer};

#[derive(Template)]
#[template(path = "search.html")]
struct SearchPage<'a> {
    visit: &'a Visit,
    title: &'a str,
    content: String,
}

#[derive(Template)]
#[template(path = "parts/fault.html")]
struct Fault<'a> {
    visit: &'a Visit,
    message: String,
    /// The query, cut before and after the fault.
    excerpt: Option<(&'a str, &'a str, &'a str)>,
    hint: Option<String>,
    /// The way back from a reading as a query that the address asked for.
    as_text: Option<String>,
}

/// What stands in for the results until the script has sent the text.
#[derive(Template)]
#[template(path = "parts/fragment.html")]
struct AwaitedText<'a> {
    visit: &'a Visit,
}

/// `/search`
pub(super) async fn search(visit: Visit) -> Response {
    visit
        .answer(|visit, snapshot, budget| respond(visit, snapshot, budget, Occasion::Submitted))
        .await
}

pub(super) async fn search_posted(Posted(visit): Posted) -> Response {
    search(visit).await
}

/// `/s`, to which identifiers link.
pub(super) async fn follow_symbol(visit: Visit) -> Response {
    visit.answer(|visit, snapshot, budget| respond(visit, snapshot, budget, Occasion::Symbol)).await
}

/// The content of the page for what has been typed so far. A fault is an ordinary answer here.
pub(super) async fn while_typing(visit: Visit) -> Response {
    visit
        .answer(|mut visit, snapshot, budget| {
            if visit.form.is_blank() {
                return home::overview(&visit, snapshot, budget).map(html);
            }
            match answer(&mut visit, snapshot, budget, Occasion::Typing) {
                Ok(Answer::Content { html: content, .. }) => Ok(html(content)),
                Ok(Answer::Jump(location)) => redirect(location),
                Err(failure) => fault(&visit, &failure).map(html),
            }
        })
        .await
}

pub(super) async fn while_typing_posted(Posted(visit): Posted) -> Response {
    while_typing(visit).await
}

fn respond(mut visit: Visit, snapshot: &Snapshot, budget: &Budget, occasion: Occasion) -> Outcome {
    if visit.form.is_blank() {
        return redirect(visit.links.top(""));
    }
    if visit.form.is_in_fragment && visit.form.main_text().is_empty() {
        let content = render(&AwaitedText { visit: &visit })?;
        return page(&SearchPage { visit: &visit, title: "Search", content });
    }
    match answer(&mut visit, snapshot, budget, occasion) {
        Ok(Answer::Jump(location)) => redirect(location),
        Ok(Answer::Content { title, html: content }) => {
            page(&SearchPage { visit: &visit, title: &format!("{title} - Search"), content })
        }
        Err(failure) => fault_page(&visit, failure),
    }
}

fn require_searchable(snapshot: &Snapshot) -> Outcome<()> {
    let Some(name) = snapshot.revision().filter(|_| !snapshot.is_searchable()) else {
        return Ok(());
    };
    Err(Failure::not_found(format!("revision {name} is not indexed, so it cannot be searched")))
}

fn run<'a>(form: &Form, snapshot: &'a Snapshot, budget: &Budget) -> Outcome<Matches<'a>> {
    require_searchable(snapshot)?;
    // First by itself, so that a fault is shown in the text as it was typed.
    form.typed_query()?;
    let mut options = budget.search_options();
    options.order = form.sort.order;
    Ok(snapshot.search(&form.query()?, &options)?)
}

/// Where to go in place of a list with one entry.
fn only_hit(
    visit: &Visit,
    matches: &Matches<'_>,
    by_name: bool,
    budget: &Budget,
) -> Outcome<Option<String>> {
    let form = &visit.form;
    let wants_list = visit.params.get("xrd").is_some() || !form.text(Field::Hist).is_empty();
    if wants_list || matches.commit_total()? > 0 || matches.total() != 1 || !matches.is_complete() {
        return Ok(None);
    }
    let mut options = budget.line_options();
    options.limit = Some(2);
    let Some(hit) = matches.page(0..1, &options)?.pop() else { return Ok(None) };
    let (path, name) = (&hit.file.path, form.text(Field::Defs).trim());
    let links = visit.links.at(hits::revision_of(&hit.file, visit));
    Ok(match &hit.lines[..] {
        _ if hit.has_more_lines => None,
        [] => Some(links.file(path)),
        [line] => match &line.ranges[..] {
            [only] if by_name && line.text.get(only.clone()) == Some(name) => {
                Some(links.place(path, name))
            }
            [_] => Some(links.place(path, line.number)),
            _ => None,
        },
        _ => None,
    })
}

/// The search page with the form as it was sent, if `failure` is the query's doing.
fn fault_page(visit: &Visit, failure: Failure) -> Outcome {
    if !failure.status.is_client_error() || failure.status == StatusCode::NOT_FOUND {
        return Err(failure);
    }
    let mut visit = visit.clone();
    let at_fault = failure.query_error.as_ref().and_then(|error| error.field);
    visit.form.focus = at_fault.or(Some(Field::Full));
    let content = fault(&visit, &failure)?;
    let page = page(&SearchPage { visit: &visit, title: "Search Error", content })?;
    Ok((failure.status, page).into_response())
}

fn fault(visit: &Visit, failure: &Failure) -> Outcome<String> {
    let error = failure.query_error.as_deref();
    let excerpt = error.and_then(|error| {
        let (text, span) = (&error.query, &error.span);
        Some((text.get(..span.start)?, text.get(span.clone())?, text.get(span.end..)?))
    });
    render(&Fault {
        visit,
        message: sentence(error.map_or(&failure.message, |error| &error.message)),
        excerpt,
        hint: error.and_then(|error| error.hint.as_deref()).map(sentence),
        as_text: results::link_as_text(visit).filter(|_| visit.form.read_as == Some(ReadAs::Query)),
    })
}

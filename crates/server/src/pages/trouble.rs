//! What is shown in place of a page: a failure, or the progress of the first index.

use askama::Template;
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};

use super::visit::{Outcome, Visit, html, page, render};
use super::wording::{Figure, Size, sentence};
use crate::{Failure, Indexing};

/// Where to go on from a path that is not there.
#[derive(Default)]
pub(super) struct Alternatives {
    /// The HTML of links to files that may have been meant.
    pub(super) nearby: String,
    pub(super) has_history: bool,
}

#[derive(Template)]
#[template(path = "failure.html")]
struct FailurePage<'a> {
    visit: &'a Visit,
    title: &'a str,
    message: String,
    leads: &'a Alternatives,
    /// Whether the address is about a version of a file that is gone.
    is_outdated: bool,
}

#[derive(Template)]
#[template(path = "indexing.html")]
struct IndexingPage<'a> {
    visit: &'a Visit,
    progress: String,
}

#[derive(Template)]
#[template(path = "parts/progress.html")]
struct Progress {
    indexing: Option<Indexing>,
}

/// A page with the status of `failure`.
pub(super) fn explain(visit: &Visit, failure: &Failure, leads: &Alternatives) -> Response {
    let shown = if visit.session.snapshot.is_none() && failure.status != StatusCode::NOT_FOUND {
        indexing_page(visit)
    } else {
        // A path keeps its case.
        let first_word = failure.message.split(' ').next().unwrap_or_default();
        let is_path =
            first_word.contains(['/', '.']) || visit.path.split(' ').next() == Some(first_word);
        let message = if is_path { failure.message.clone() } else { sentence(&failure.message) };
        let title = sentence(&failure.status.canonical_reason().unwrap_or("error").to_lowercase());
        let is_outdated = failure.status == StatusCode::CONFLICT && visit.params.has("version");
        let title = if is_outdated { "The file has changed" } else { &title };
        page(&FailurePage { visit, title, message, leads, is_outdated })
    };
    (failure.status, or_text(shown)).into_response()
}

pub(super) fn indexing_page(visit: &Visit) -> Outcome {
    page(&IndexingPage {
        visit,
        progress: render(&Progress { indexing: visit.session.indexing() })?,
    })
}

/// How far the first index has come; nothing once it is there.
pub(super) async fn progress(visit: Visit) -> Response {
    match visit.session.snapshot {
        Some(_) => html(String::new()),
        None => or_text(page(&Progress { indexing: visit.session.indexing() })),
    }
}

pub(super) async fn no_such_page(visit: Visit) -> Response {
    explain(
        &visit,
        &Failure::not_found("there is no page at this address"),
        &Alternatives::default(),
    )
}

/// The last resort, for when not even a page can be made.
pub(super) fn or_text(outcome: Outcome) -> Response {
    outcome.unwrap_or_else(|failure| (failure.status, failure.message).into_response())
}

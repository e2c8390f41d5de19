//! Fathom's own API. The comment on each handler is its text in the OpenAPI document.

mod files;
mod freshness;
mod history;
mod navigation;
mod places;
mod releases;
mod search;
mod tokens;

use std::cell::Cell;
use std::ops::Range;
use std::sync::Arc;

use axum::extract::{FromRequestParts, Query as UrlQuery};
use axum::http::request::Parts;
use axum::routing::{delete, get};
use axum::{Json, Router};
use fathom_engine::Snapshot;
use serde::Serialize;
use serde::de::DeserializeOwned;
use utoipa::OpenApi;
use utoipa::openapi::Server;

use super::{Answer, ApiError, answer, page};
use crate::json::{self, Listing, Paging};
use crate::{App, Budget, Failure, Session};

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/search", get(search::search))
        .route("/lines", get(search::lines))
        .route("/commits", get(search::commits))
        .route("/where", get(places::places).post(places::places_of_body))
        .route("/symbols", get(files::symbols))
        .route("/file", get(files::file))
        .route("/content", get(files::content))
        .route("/list", get(files::list))
        .route("/candidates", get(files::candidates))
        .route("/status", get(files::status))
        .route("/freshness", get(freshness::freshness))
        .route("/revisions", get(history::revisions))
        .route("/history", get(history::history))
        .route("/commit", get(history::commit))
        .route("/blame", get(history::blame))
        .route("/diff", get(history::diff))
        .route("/timeline", get(releases::timeline))
        .route("/contains", get(releases::contains))
        .route("/compare", get(releases::compare))
        .route("/goto", get(navigation::goto))
        .route("/definitions", get(navigation::definitions))
        .route("/hover", get(navigation::hover))
        .route("/uses", get(navigation::uses))
        .route("/related", get(navigation::related))
        .route("/path", get(navigation::path))
        .route("/architectures", get(navigation::architectures))
        .route("/includers", get(navigation::includers))
        .route("/tokens", get(tokens::tokens).post(tokens::make_token))
        .route("/tokens/{id}", delete(tokens::revoke_token))
        .route("/openapi.json", get(openapi))
}

#[derive(OpenApi)]
#[openapi(
    info(title = "Fathom", description = "Search and navigate source code and its history."),
    paths(
        search::search,
        search::lines,
        search::commits,
        places::places,
        places::places_of_body,
        files::symbols,
        files::file,
        files::content,
        files::list,
        files::candidates,
        files::status,
        freshness::freshness,
        history::revisions,
        history::history,
        history::commit,
        history::blame,
        history::diff,
        releases::timeline,
        releases::contains,
        releases::compare,
        navigation::goto,
        navigation::definitions,
        navigation::hover,
        navigation::uses,
        navigation::related,
        navigation::path,
        navigation::architectures,
        navigation::includers,
        tokens::tokens,
        tokens::make_token,
        tokens::revoke_token,
    )
)]
struct Document;

async fn openapi(session: Session) -> Json<utoipa::openapi::OpenApi> {
    let mut document = Document::openapi();
    document.servers = Some(vec![Server::new(format!("{}{}", session.base, json::ROOT))]);
    Json(document)
}

/// The parameters of a request, or a refusal that names the faulty one.
struct ApiQuery<T>(T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for ApiQuery<T> {
    type Rejection = ApiError;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<ApiQuery<T>, ApiError> {
        let parsed = UrlQuery::try_from_uri(&parts.uri);
        Ok(ApiQuery(parsed.map_err(|fault| Failure::bad_request(fault.body_text()))?.0))
    }
}

/// Makes the page of a list that a request asks for.
struct Pager<'a> {
    /// The places in the list that are wanted.
    places: Range<usize>,
    edition: u64,
    budget: &'a Budget,
    /// Whether the page that was made is not the last.
    has_more: Cell<bool>,
}

impl Pager<'_> {
    /// The page of a list of `total`, whose `items` start at the first place that is wanted.
    fn page<T: Serialize>(&self, items: impl Iterator<Item = T>, total: usize) -> Listing<T> {
        let items = page::first_fitting(items.take(self.places.len()), self.budget);
        let next_offset = Some(self.places.start + items.len()).filter(|&next| next < total);
        self.has_more.set(next_offset.is_some());
        Listing {
            total: Some(total),
            items,
            next_offset,
            is_complete: true,
            reason: None,
            edition: self.edition,
        }
    }

    /// As much of a list's items at the wanted places as fits an answer.
    fn fit<T: Serialize>(&self, list: Listing<T>) -> Listing<T> {
        let Listing { total, items, next_offset, is_complete, reason, .. } = list;
        let at_least = self.places.start + items.len() + usize::from(next_offset.is_some());
        let had_more = self.has_more.get();
        let page = self.page(items.into_iter(), at_least);
        self.has_more.update(|has_more| has_more || had_more);
        Listing { total, is_complete, reason, ..page }
    }

    /// The page of a whole list.
    fn pick<T: Serialize>(&self, all: impl ExactSizeIterator<Item = T>) -> Listing<T> {
        let total = all.len();
        self.page(all.skip(self.places.start), total)
    }
}

/// Answers with a page that `work` makes.
async fn paged<T: Serialize>(
    session: &Session,
    paging: Paging,
    work: impl FnOnce(&Snapshot, &Pager<'_>) -> Result<T, Failure> + Send + 'static,
) -> Answer {
    let (session, hold) = session.for_page(paging.edition);
    let edition = session.edition;
    answer(&session, move |snapshot, budget| {
        let places = paging.places(budget.max_files);
        let pager = Pager { places, edition, budget, has_more: Cell::new(false) };
        let page = work(snapshot, &pager)?;
        if pager.has_more.get() {
            hold();
        }
        Ok(page)
    })
    .await
}

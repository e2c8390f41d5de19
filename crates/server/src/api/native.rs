//! Fathom's own API. The comment on each handler is its text in the OpenAPI document.

use std::sync::Arc;

use axum::extract::{FromRequestParts, Query as UrlQuery};
use axum::http::HeaderMap;
use axum::http::request::Parts;
use axum::routing::get;
use axum::{Json, Router};
use fathom_engine::Query;
use serde::de::DeserializeOwned;
use utoipa::OpenApi;
use utoipa::openapi::Server;

use super::{Answer, Refusal, answer, index_path, page};
use crate::json::{
    self, Cut, Entry, Error, FileFacts, LinesRequest, PathRequest, Results, SearchRequest, Status,
    Symbol,
};
use crate::{App, Failure, Session};

pub(super) fn routes() -> Router<Arc<App>> {
    Router::new()
        .route("/search", get(search))
        .route("/lines", get(lines))
        .route("/symbols", get(symbols))
        .route("/file", get(file))
        .route("/content", get(content))
        .route("/list", get(list))
        .route("/status", get(status))
        .route("/openapi.json", get(openapi))
}

#[derive(OpenApi)]
#[openapi(
    info(title = "Fathom", description = "Search and read indexed source code."),
    paths(search, lines, symbols, file, content, list, status)
)]
struct Document;

async fn openapi(session: Session) -> Json<utoipa::openapi::OpenApi> {
    let mut document = Document::openapi();
    document.servers = Some(vec![Server::new(format!("{}{}", session.base, json::ROOT))]);
    Json(document)
}

/// The parameters of a request, or a refusal that names the faulty one.
struct Asked<T>(T);

impl<T: DeserializeOwned, S: Sync> FromRequestParts<S> for Asked<T> {
    type Rejection = Refusal;

    async fn from_request_parts(parts: &mut Parts, _: &S) -> Result<Asked<T>, Refusal> {
        let parsed = UrlQuery::try_from_uri(&parts.uri);
        Ok(Asked(parsed.map_err(|fault| Failure::bad_request(fault.body_text()))?.0))
    }
}

/// Find the files and lines that match a query
#[utoipa::path(get, path = "/search", tag = "search", params(SearchRequest), responses(
    (status = 200, description = "One page of files, also if nothing matches", body = Results),
    (status = "default", description = "A failure", body = Error),
))]
async fn search(session: Session, Asked(request): Asked<SearchRequest>) -> Answer {
    let edition = session.edition;
    answer(&session, move |snapshot, budget| {
        let options = request.search_options(budget.search_options());
        let matches = snapshot.search(&Query::parse(&request.q)?, &options)?;
        let (total_files, places) = (matches.total(), request.places(matches.total()));
        let (files, cut_short): (Vec<json::File>, _) = if request.files_only {
            let page = page::without_lines(&matches, places.clone(), budget)?;
            (page.files.into_iter().map(Into::into).collect(), page.cut)
        } else {
            let page = page::with_lines(&matches, places.clone(), &request.line_options(), budget)?;
            (page.files.into_iter().map(Into::into).collect(), page.cut)
        };
        let next_offset = Some(places.start + files.len()).filter(|&next| next < total_files);
        Ok(Results { query: request.q, total_files, files, next_offset, cut_short, edition })
    })
    .await
}

/// List every matching line of one file
#[utoipa::path(get, path = "/lines", tag = "search", params(LinesRequest), responses(
    (status = 200, description = "The file, or none if no line matches", body = Results),
    (status = "default", description = "A failure", body = Error),
))]
async fn lines(session: Session, Asked(request): Asked<LinesRequest>) -> Answer {
    let edition = session.edition;
    answer(&session, move |snapshot, budget| {
        let (query, path) = (Query::parse(&request.q)?, index_path(&request.path));
        let search = request.search_options(budget.search_options());
        let options = page::bound(&request.line_options(), budget);
        let mut lines = snapshot.lines(&query, &path, &search, &options)?;
        let is_trimmed = page::trim(&mut lines, budget) || budget.is_spent();
        let cut_short = (is_trimmed || lines.iter().any(page::is_clipped)).then_some(Cut::Lines);
        let found = json::File::new(snapshot.file(&path)?, lines, is_trimmed);
        let files = if found.lines.is_empty() { Vec::new() } else { vec![found] };
        let total_files = files.len();
        Ok(Results { query: request.q, total_files, files, next_offset: None, cut_short, edition })
    })
    .await
}

/// List the definitions of one file, locals and parameters too
#[utoipa::path(get, path = "/symbols", tag = "files", params(PathRequest), responses(
    (status = 200, description = "In the order in which they stand", body = [Symbol]),
    (status = "default", description = "A failure", body = Error),
))]
async fn symbols(session: Session, Asked(PathRequest { path }): Asked<PathRequest>) -> Answer {
    answer(&session, move |snapshot, _| {
        let symbols = snapshot.symbols(&index_path(&path))?;
        Ok(symbols.into_iter().map(Symbol::from).collect::<Vec<_>>())
    })
    .await
}

/// Describe one file
#[utoipa::path(get, path = "/file", tag = "files", params(PathRequest), responses(
    (status = 200, description = "Its language, size and date", body = FileFacts),
    (status = "default", description = "A failure", body = Error),
))]
async fn file(session: Session, Asked(PathRequest { path }): Asked<PathRequest>) -> Answer {
    answer(&session, move |snapshot, _| Ok(FileFacts::from(snapshot.file(&index_path(&path))?)))
        .await
}

/// Read one file
#[utoipa::path(get, path = "/content", tag = "files", params(PathRequest), responses(
    (
        status = 200,
        description = "Text in UTF-8, or the original bytes if it is binary or `Accept` prefers them",
        content((String = "text/plain"), ("application/octet-stream")),
    ),
    (status = "default", description = "A failure", body = Error),
))]
async fn content(session: Session, headers: HeaderMap, asked: Asked<PathRequest>) -> Answer {
    super::content::send(&session, index_path(&asked.0.path), &headers).await
}

/// List one folder
#[utoipa::path(get, path = "/list", tag = "files", params(PathRequest), responses(
    (status = 200, description = "Folders first, each sort by name", body = [Entry]),
    (status = "default", description = "A failure", body = Error),
))]
async fn list(session: Session, Asked(PathRequest { path }): Asked<PathRequest>) -> Answer {
    answer(&session, move |snapshot, _| {
        Ok(snapshot.list(&index_path(&path))?.into_iter().map(Entry::from).collect::<Vec<_>>())
    })
    .await
}

/// Count what the index holds, and list what was left out
#[utoipa::path(get, path = "/status", tag = "files", responses(
    (status = 200, description = "By project and by language", body = Status),
    (status = "default", description = "A failure", body = Error),
))]
async fn status(session: Session) -> Answer {
    answer(&session, |snapshot, _| Ok(Status::from(snapshot.status()?))).await
}

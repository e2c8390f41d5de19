//! Files, folders and the whole index.

use std::io;
use std::iter::once;

use axum::Json;
use axum::http::HeaderMap;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use fathom_engine::{PartOptions, Parts, Snapshot};

use super::{ApiQuery, paged};
use crate::api::{self, Answer, answer, find, searchable};
use crate::json::{
    Candidate, CandidatesRequest, Entry, Error, FileFacts, Listing, Paging, PathRequest, Status,
    Symbol,
};
use crate::{Budget, Session, sending};

/// List the definitions of one file, locals and parameters too
#[utoipa::path(get, path = "/symbols", tag = "files", params(PathRequest), responses(
    (status = 200, description = "In the order in which they stand", body = [Symbol]),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn symbols(session: Session, ApiQuery(request): ApiQuery<PathRequest>) -> Answer {
    let work = move |snapshot: &Snapshot, budget: &Budget| {
        let (view, path) = find(snapshot, &request.path, request.rev.as_deref())?;
        if view.file(&path)?.text_size <= sending::LONGEST_UNSTREAMED_TEXT {
            let symbols: Vec<_> = view.symbols(&path)?.into_iter().map(Symbol::from).collect();
            return Ok(Json(symbols).into_response());
        }
        let parts = view.parts(&path, PartOptions::PLAIN)?;
        let weight = parts.weight();
        let body = sending::stream(symbols_as_json(parts), weight, budget);
        Ok(([(CONTENT_TYPE, "application/json")], body).into_response())
    };
    Ok(session.respond(work).await?)
}

/// The pieces of one array.
fn symbols_as_json(parts: Parts) -> impl Iterator<Item = io::Result<Vec<u8>>> {
    let mut is_first = true;
    let members = parts.map(move |part| {
        let mut json = Vec::new();
        for symbol in part.map_err(io::Error::other)?.symbols {
            json.extend((!std::mem::take(&mut is_first)).then_some(b','));
            serde_json::to_writer(&mut json, &Symbol::from(symbol))?;
        }
        Ok(json)
    });
    once(Ok(b"[".to_vec())).chain(members).chain(once(Ok(b"]".to_vec())))
}

/// Describe one file
#[utoipa::path(get, path = "/file", tag = "files", params(PathRequest), responses(
    (status = 200, description = "Its language, size and date", body = FileFacts),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn file(session: Session, ApiQuery(request): ApiQuery<PathRequest>) -> Answer {
    answer(&session, move |snapshot, _| {
        let (view, path) = find(snapshot, &request.path, request.rev.as_deref())?;
        let mut file = view.file(&path)?;
        file.modified = view.last_changed(&path)?;
        Ok(FileFacts::from(file))
    })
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
pub(super) async fn content(
    session: Session,
    headers: HeaderMap,
    asked: ApiQuery<PathRequest>,
) -> Answer {
    api::content::send(&session, asked.0, &headers).await
}

/// List one folder
#[utoipa::path(get, path = "/list", tag = "files", params(PathRequest), responses(
    (status = 200, description = "Folders first, each sort by name", body = [Entry]),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn list(session: Session, ApiQuery(request): ApiQuery<PathRequest>) -> Answer {
    answer(&session, move |snapshot, _| {
        let (view, path) = find(snapshot, &request.path, request.rev.as_deref())?;
        Ok(view.list_with_commit_times(&path)?.into_iter().map(Entry::from).collect::<Vec<_>>())
    })
    .await
}

/// List the files that a client must read to find all the matches of a regex in their bytes
#[utoipa::path(get, path = "/candidates", tag = "files", params(CandidatesRequest, Paging), responses(
    (
        status = 200,
        description = "By path, with the ignore files that bear on them",
        body = Listing<Candidate>,
    ),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn candidates(
    session: Session,
    ApiQuery(request): ApiQuery<CandidatesRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    paged(&session, paging, move |snapshot, pager| {
        let should_stop = pager.budget.search_options().should_stop;
        let view = searchable(snapshot, request.rev.as_deref())?;
        let view = view.until(move || should_stop.as_ref().is_some_and(|it| it()));
        Ok(pager.pick(request.answer(&view)?.into_iter()))
    })
    .await
}

/// Count what the index holds, and list its revisions, its repositories and what was left out
#[utoipa::path(get, path = "/status", tag = "files", responses(
    (status = 200, description = "By project and by language", body = Status),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn status(session: Session) -> Answer {
    let sees_all = session.sees_all();
    answer(&session, move |snapshot, _| {
        let status = Status::read(snapshot)?;
        // The root's name is that of a project.
        Ok(if sees_all { status } else { Status { source: String::new(), ..status } })
    })
    .await
}

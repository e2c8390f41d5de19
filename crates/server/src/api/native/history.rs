//! Revisions, commits, blame and diffs.

use fathom_engine::history::{Obstacle, Version};
use fathom_request::history::{self as requests, function_log, log};
use serde::Deserialize;
use utoipa::IntoParams;

use super::{ApiQuery, paged};
use crate::api::{Answer, find, index_path, page};
use crate::json::{
    BlameRun, Change, CommitDetail, CommitRequest, Diff, Error, HistoryEntry, Hunk, Listing,
    Paging, PathRequest, Revision,
};
use crate::{Failure, Session};

/// List the branches and tags that are indexed
#[utoipa::path(get, path = "/revisions", tag = "history", params(Paging), responses(
    (status = 200, description = "Newest first", body = inline(Listing<Revision>)),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn revisions(session: Session, ApiQuery(paging): ApiQuery<Paging>) -> Answer {
    paged(&session, paging, |snapshot, pager| {
        Ok(pager.pick(snapshot.revisions()?.into_iter().map(Revision::from)))
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct Function {
    /// List the commits that changed the function around this line, each with its hunks.
    line: Option<u32>,
}

/// List the commits of a folder, of a file under all its names, or of a function
#[utoipa::path(get, path = "/history", tag = "history", params(PathRequest, Function, Paging), responses(
    (status = 200, description = "Newest first", body = inline(Listing<HistoryEntry>)),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn history(
    session: Session,
    ApiQuery(request): ApiQuery<PathRequest>,
    ApiQuery(Function { line }): ApiQuery<Function>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    paged(&session, paging, move |snapshot, pager| {
        let (view, path) = find(snapshot, &request.path, request.rev.as_deref())?;
        if let Some(line) = line {
            return Ok(pager.fit(function_log(&view, &path, line, &pager.places)?));
        }
        let entries = page::log(&view, &path, pager.places.clone(), pager.budget)?;
        Ok(pager.fit(log(entries, &pager.places)))
    })
    .await
}

/// Describe one commit, and list the files that it changed
#[utoipa::path(get, path = "/commit", tag = "history", params(CommitRequest, Paging), responses(
    (status = 200, description = "The commit", body = CommitDetail),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn commit(
    session: Session,
    ApiQuery(request): ApiQuery<CommitRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    paged(&session, paging, move |snapshot, pager| {
        let path = index_path(&request.path);
        let detail = snapshot.commit(&path, &request.rev)?;
        let first_release = snapshot.first_release(&path, &detail.commit).unwrap_or_default();
        let changes = pager.pick(detail.changes.into_iter().map(Change::from));
        let changes = Listing { is_complete: !detail.lacks_changes, ..changes };
        Ok(CommitDetail { commit: detail.commit.into(), tags: detail.tags, first_release, changes })
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct WithText {
    /// Give the text of the lines too.
    #[serde(default)]
    text: bool,
}

/// Tell which commit last changed each line of a file
#[utoipa::path(get, path = "/blame", tag = "history", params(PathRequest, WithText, Paging), responses(
    (status = 200, description = "Runs of lines, in order", body = inline(Listing<BlameRun>)),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn blame(
    session: Session,
    ApiQuery(WithText { text }): ApiQuery<WithText>,
    ApiQuery(request): ApiQuery<PathRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    paged(&session, paging, move |snapshot, pager| {
        let (view, path) = find(snapshot, &request.path, request.rev.as_deref())?;
        Ok(pager.fit(requests::blame(&view, &path, text, &pager.places)?))
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct DiffRequest {
    /// The new file. Without it the new side is empty.
    path: Option<String>,
    /// Its revision; the working tree unless given.
    rev: Option<String>,
    /// The old file; `path` unless given. Without this and `old_rev` the old side is empty.
    old_path: Option<String>,
    /// Its revision; the working tree unless given.
    old_rev: Option<String>,
}

/// Compare two files, or two revisions of one
#[utoipa::path(get, path = "/diff", tag = "history", params(DiffRequest, Paging), responses(
    (status = 200, description = "The hunks, with their changed words", body = Diff),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn diff(
    session: Session,
    ApiQuery(request): ApiQuery<DiffRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    paged(&session, paging, move |snapshot, pager| {
        let DiffRequest { path, rev, old_path, old_rev } = &request;
        let [path, rev, old_path, old_rev] =
            [path, rev, old_path, old_rev].map(|it| it.as_deref().filter(|it| !it.is_empty()));
        let version = |path: Option<&str>, rev| Some(Version::new(&index_path(path?), rev));
        let (old, new) = (version(old_path.or(old_rev.and(path)), old_rev), version(path, rev));
        if old.is_none() && new.is_none() {
            return Err(Failure::bad_request("`path` and `old_path` are both missing"));
        }
        let diff = snapshot.diff(old.as_ref(), new.as_ref())?;
        let name = |obstacle| if obstacle == Obstacle::Binary { "binary" } else { "too_large" };
        let hunks = pager.pick(Hunk::all(&diff));
        Ok(Diff { obstacle: diff.obstacle.map(name), remarks: diff.remarks, hunks })
    })
    .await
}

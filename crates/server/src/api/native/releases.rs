//! Timelines, what holds a commit, and comparisons.

use fathom_request::history;

use super::{ApiQuery, paged};
use crate::Session;
use crate::api::Answer;
use crate::json::{
    CommitRequest, CompareRequest, Comparison, Error, Holder, Listing, Paging, TimelineEvent,
    TimelineRequest,
};

/// List the releases in which the definitions of a name were added, changed, moved and removed
#[utoipa::path(get, path = "/timeline", tag = "history", params(TimelineRequest, Paging), responses(
    (status = 200, description = "By version", body = inline(Listing<TimelineEvent>)),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn timeline(
    session: Session,
    ApiQuery(request): ApiQuery<TimelineRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    paged(&session, paging, move |snapshot, pager| {
        Ok(pager.fit(history::timeline(snapshot, &request, &pager.places)?))
    })
    .await
}

/// List the branches and tags that hold a commit or a backport of it, indexed or not
#[utoipa::path(get, path = "/contains", tag = "history", params(CommitRequest, Paging), responses(
    (status = 200, description = "The tags by version, then the branches", body = inline(Listing<Holder>)),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn contains(
    session: Session,
    ApiQuery(request): ApiQuery<CommitRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    paged(&session, paging, move |snapshot, pager| {
        Ok(pager.fit(history::contains(snapshot, &request, &pager.places)?))
    })
    .await
}

/// Compare two revisions: their files, their functions and types, and their commits
#[utoipa::path(get, path = "/compare", tag = "history", params(CompareRequest, Paging), responses(
    (status = 200, description = "A page of each list", body = Comparison),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn compare(
    session: Session,
    ApiQuery(request): ApiQuery<CompareRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    paged(&session, paging, move |snapshot, pager| {
        let found = history::compare(snapshot, &request, &pager.places)?;
        Ok(Comparison {
            files: found.files.map(|list| pager.fit(list)),
            symbols: found.symbols.map(|list| pager.fit(list)),
            commits: found.commits.map(|list| pager.fit(list)),
            ..found
        })
    })
    .await
}

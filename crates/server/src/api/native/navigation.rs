//! From a name to what it stands for, and back.

use fathom_request::navigation;
use serde::{Deserialize, Serialize};
use utoipa::IntoParams;

use super::{ApiQuery, Pager, paged};
use crate::api::{Answer, answer, find, relationship, searchable};
use crate::json::{
    About, CallPath, CallPathRequest, Error, Hover, Listing, Paging, PathRequest, RelationRequest,
    Relative, Target, TargetRequest, Use, UsesRequest,
};
use crate::{Failure, Session};

/// The items of `found` start at the first place that is wanted.
fn page_of<T: Serialize>(found: navigation::Answer<T>, pager: &Pager<'_>) -> About<T> {
    let page = pager.page(found.items, found.total);
    About { summary: found.summary, listing: Listing { is_complete: found.is_complete, ..page } }
}

/// Find what a name stands for
#[utoipa::path(get, path = "/goto", tag = "navigation", params(TargetRequest, Paging), responses(
    (status = 200, description = "Best first", body = inline(About<Target>)),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn goto(
    session: Session,
    ApiQuery(asked): ApiQuery<TargetRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    paged(&session, paging, move |snapshot, pager| {
        let options = pager.budget.navigation_options();
        let mut found = navigation::goto::<Failure>(snapshot, &asked, &options)?;
        found.items = Box::new(found.items.skip(pager.places.start));
        Ok(page_of(found, pager))
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct NameRequest {
    /// Such as `getReg` or `MachineOperand::getReg`.
    name: String,
    /// An indexed branch or tag to look in, in place of the working tree.
    rev: Option<String>,
    /// A folder under `arch/`, whose definitions are to come first.
    arch: Option<String>,
}

/// Find the definitions and declarations with a name, but for locals and parameters
#[utoipa::path(get, path = "/definitions", tag = "navigation", params(NameRequest, Paging), responses(
    (status = 200, description = "Definitions first", body = inline(Listing<Target>)),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn definitions(
    session: Session,
    ApiQuery(NameRequest { name, rev, arch }): ApiQuery<NameRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    paged(&session, paging, move |snapshot, pager| {
        let options = pager.budget.navigation_options();
        let view = navigation::view::<Failure>(snapshot, None, rev.as_deref(), arch.as_deref())?;
        let targets = view.definitions(&name, &options)?;
        Ok(pager.pick(targets.into_iter().map(Target::from)))
    })
    .await
}

/// Give the signature and doc comment of what a name stands for
#[utoipa::path(get, path = "/hover", tag = "navigation", params(TargetRequest), responses(
    (status = 200, description = "Also if it is not defined", body = Hover),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn hover(session: Session, ApiQuery(asked): ApiQuery<TargetRequest>) -> Answer {
    answer(&session, move |snapshot, budget| {
        navigation::hover(snapshot, &asked, &budget.navigation_options())
    })
    .await
}

/// Find the uses of what a name stands for
#[utoipa::path(get, path = "/uses", tag = "navigation", params(TargetRequest, UsesRequest, Paging), responses(
    (
        status = 200,
        description = "The resolved ones and then those matched by name, each sorted by role",
        body = inline(About<Use>),
    ),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn uses(
    session: Session,
    ApiQuery(asked): ApiQuery<TargetRequest>,
    ApiQuery(wanted): ApiQuery<UsesRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    let filter = wanted.filter()?;
    paged(&session, paging, move |snapshot, pager| {
        let options = pager.budget.navigation_options();
        let page = pager.places.clone();
        Ok(page_of(navigation::uses::<Failure>(snapshot, &asked, &filter, page, &options)?, pager))
    })
    .await
}

/// Give a tree of calls, classes or overrides
#[utoipa::path(get, path = "/related", tag = "navigation", params(TargetRequest, RelationRequest, Paging), responses(
    (status = 200, description = "In each level, those matched by name last", body = inline(About<Relative>)),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn related(
    session: Session,
    ApiQuery(asked): ApiQuery<TargetRequest>,
    ApiQuery(RelationRequest { relation, depth }): ApiQuery<RelationRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    let (relation, depth) = (relationship(&relation)?, depth.unwrap_or(1));
    paged(&session, paging, move |snapshot, pager| {
        let options = pager.budget.navigation_options();
        let page = pager.places.clone();
        let tree =
            navigation::related::<Failure>(snapshot, &asked, relation, depth, page, &options)?;
        Ok(page_of(tree, pager))
    })
    .await
}

/// Find a chain of calls from one function to another
#[utoipa::path(get, path = "/path", tag = "navigation", params(CallPathRequest), responses(
    (status = 200, description = "Also if there is none", body = CallPath),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn path(session: Session, ApiQuery(asked): ApiQuery<CallPathRequest>) -> Answer {
    answer(&session, move |snapshot, budget| {
        navigation::call_path(snapshot, &asked, &budget.navigation_options())
    })
    .await
}

#[derive(Deserialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub(super) struct RevisionRequest {
    /// An indexed branch or tag to look in, in place of the working tree.
    rev: Option<String>,
}

/// List the names that `arch` takes
#[utoipa::path(get, path = "/architectures", tag = "navigation", params(RevisionRequest), responses(
    (status = 200, description = "Sorted; most trees have none", body = Vec<String>),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn architectures(
    session: Session,
    ApiQuery(RevisionRequest { rev }): ApiQuery<RevisionRequest>,
) -> Answer {
    answer(&session, move |snapshot, _| Ok(searchable(snapshot, rev.as_deref())?.architectures()?))
        .await
}

/// Find the includes and imports that name a file
#[utoipa::path(get, path = "/includers", tag = "navigation", params(PathRequest, Paging), responses(
    (status = 200, description = "By position", body = inline(Listing<Use>)),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn includers(
    session: Session,
    ApiQuery(request): ApiQuery<PathRequest>,
    ApiQuery(paging): ApiQuery<Paging>,
) -> Answer {
    paged(&session, paging, move |snapshot, pager| {
        let (view, path) = find(snapshot, &request.path, request.rev.as_deref())?;
        let includes = view.includers(&path, &pager.budget.navigation_options())?;
        Ok(pager.pick(includes.into_iter().map(Use::from)))
    })
    .await
}

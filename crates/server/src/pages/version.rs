//! Ties the requests of a file's page to the text that it shows. In another text, the same line and
//! column would stand for another name.

use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use fathom_engine::{ErrorKind, Snapshot};

use super::visit::{Outcome, Visit};
use crate::Failure;

/// Fails with 409 if the parameter `version` is not that of the visit's file.
pub(super) fn check(visit: &Visit, snapshot: &Snapshot) -> Outcome<()> {
    let Some(shown) = visit.params.get("version") else { return Ok(()) };
    let fate = match snapshot.version_of(&visit.path) {
        Ok(version) if version == shown => return Ok(()),
        Ok(_) => "has changed",
        Err(error) if error.kind() == ErrorKind::NotFound => "has been removed",
        Err(error) => return Err(error.into()),
    };
    let cause = format!("{} {fate} since the page that led here was made", visit.path);
    Err(Failure::new(StatusCode::CONFLICT, cause))
}

/// Does nothing but that check, which every visit passes first.
pub(super) async fn confirm(visit: Visit) -> Response {
    visit.answer(|_, _, _| Ok(StatusCode::NO_CONTENT.into_response())).await
}

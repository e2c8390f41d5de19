//! From any text to its lines.

use axum::Json;
use axum::extract::rejection::JsonRejection;
use axum::http::StatusCode;
use fathom_engine::places::check_length;

use super::ApiQuery;
use crate::api::{Answer, answer};
use crate::json::{Error, Located, WhereRequest};
use crate::{Failure, Session};

/// Find the lines behind code, a log line, a frame, a path or a question
#[utoipa::path(get, path = "/where", tag = "search", params(WhereRequest), responses(
    (status = 200, description = "An item for each frame or message", body = [Located]),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn places(session: Session, ApiQuery(request): ApiQuery<WhereRequest>) -> Answer {
    answer(&session, move |snapshot, _| Ok(request.answer(snapshot)?)).await
}

/// Find the lines behind a text that is too long for an address, such as a stack trace
#[utoipa::path(post, path = "/where", tag = "search", request_body = WhereRequest, responses(
    (status = 200, description = "An item for each frame or message", body = [Located]),
    (status = "default", description = "A failure", body = Error),
))]
pub(super) async fn places_of_body(
    session: Session,
    request: Result<Json<WhereRequest>, JsonRejection>,
) -> Answer {
    let Json(request) = request.map_err(|fault| {
        // A body that is too large to be read is refused in the words for a text that is too long.
        let too_long = check_length(usize::MAX)
            .err()
            .filter(|_| fault.status() == StatusCode::PAYLOAD_TOO_LARGE);
        Failure::new(
            fault.status(),
            too_long.map_or_else(|| fault.body_text(), |error| error.to_string()),
        )
    })?;
    places(session, ApiQuery(request)).await
}

//! A search form that comes in the body of a request, since its text is too long for an address.

use std::sync::Arc;

use axum::extract::{FromRequest, FromRequestParts, Request};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use fathom_engine::places::{MOST_TEXT_BYTES, check_length};
use futures_util::StreamExt;

use super::trouble::{self, Alternatives};
use super::visit::Visit;
use crate::{App, Failure, Params};

/// A form writes a line end as `%0D%0A`, and has a few more fields than its text.
const LARGEST_BODY: usize = 7 * MOST_TEXT_BYTES;
/// So much of a larger body is read and dropped, since a browser shows no answer before it has
/// sent all.
const LARGEST_DISCARDED: usize = 64 << 20;

/// A visit whose parameters are those of its body.
pub(super) struct Posted(pub(super) Visit);

impl FromRequest<Arc<App>> for Posted {
    type Rejection = Response;

    async fn from_request(request: Request, app: &Arc<App>) -> Result<Posted, Response> {
        let (mut parts, body) = request.into_parts();
        let visit = Visit::from_request_parts(&mut parts, app).await;
        let visit = visit.map_err(IntoResponse::into_response)?;
        let refuse = |status, cause: String| {
            trouble::explain(&visit, &Failure::new(status, cause), &Alternatives::default())
        };

        let (mut pieces, mut form, mut length) = (body.into_data_stream(), Vec::new(), 0);
        while length <= LARGEST_DISCARDED
            && let Some(piece) = pieces.next().await
        {
            let piece = piece.map_err(|cut| refuse(StatusCode::BAD_REQUEST, cut.to_string()))?;
            length += piece.len();
            if length <= LARGEST_BODY {
                form.extend_from_slice(&piece);
            }
        }
        if length > LARGEST_BODY
            && let Err(limit) = check_length(length)
        {
            return Err(refuse(StatusCode::PAYLOAD_TOO_LARGE, limit.to_string()));
        }
        Ok(Posted(visit.with_params(Params::parse(&String::from_utf8_lossy(&form)))))
    }
}

//! The pages.

use std::sync::Arc;

use axum::Router;
use axum::http::StatusCode;

use crate::App;

/// Every page, and the fallback of the whole site. Paths are without the prefix.
pub(crate) fn routes() -> Router<Arc<App>> {
    Router::new().fallback(StatusCode::NOT_FOUND)
}

//! The HTTP APIs.

use std::sync::Arc;

use axum::Router;
use axum::routing::get;

use crate::App;

pub(crate) fn routes() -> Router<Arc<App>> {
    Router::new().route("/api/v1/system/ping", get(()))
}

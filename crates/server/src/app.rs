//! What all requests share.

use std::sync::Arc;

use crate::budget::Limits;
use crate::live::LiveIndex;
use crate::workers::Workers;

/// The state of the router. Handlers reach the index through a [`Session`](crate::Session) only.
pub(crate) struct App {
    pub(crate) index: Arc<LiveIndex>,
    pub(crate) workers: Workers,
    pub(crate) limits: Limits,
}

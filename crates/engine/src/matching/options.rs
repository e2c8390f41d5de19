//! What a caller can choose about a search.

use std::sync::Arc;

use fathom_error::CancellationToken;

use crate::Order;

/// How to search.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct SearchOptions {
    /// The order of the files.
    pub order: Order,
    /// Ignore case in every field, unless the query has a `case:` of its own.
    pub ignore_case: bool,
    /// Asked often while a search runs. Once it says yes the search ends, with the files found so
    /// far or, if it has not come that far, with [`ErrorKind::Stopped`](crate::ErrorKind::Stopped).
    pub should_stop: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl SearchOptions {
    pub(crate) fn cancellation(&self) -> CancellationToken {
        CancellationToken::when(self.should_stop.clone())
    }
}

/// Which lines of a matching file to give.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct LineOptions {
    /// The most matching lines; `None` gives all. Of a file that has more, a search gives those
    /// with the words as typed, then those with most terms closest together, then the first.
    pub limit: Option<usize>,
    /// Where a search leaves out lines of a file, count all of them, up to this many.
    pub count_up_to: Option<usize>,
    /// How many lines to add before and after each.
    pub context: usize,
    /// Cut a longer line to about this many bytes around its first match; `None` cuts none.
    pub width: Option<usize>,
    /// No more is collected once the lines, with their matches and context, take about this many
    /// bytes. A first line with more matches than that is cut after the last that fits.
    pub max_bytes: Option<usize>,
    /// Asked now and then within a file. Once it says yes, a file that has given a line gives no
    /// more, as if the limit had been reached.
    pub should_stop: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

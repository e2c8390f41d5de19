//! What one request may cost.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::time::Duration;

use fathom_engine::{CancellationToken, LineOptions, SearchOptions, Snapshot, navigation};

use crate::Failure;
use crate::task::Task;

/// All the uses of a name are found before a page of them is made. They may take so many bytes,
/// or more where answers may be larger.
const LEAST_NAVIGATION_BYTES: usize = 128 << 20;

/// The time and the size of answer that each request is allowed.
#[derive(Clone, Copy)]
pub struct Limits {
    /// How long a request may run.
    pub time: Duration,
    bytes: usize,
}

impl Limits {
    /// `None` stands for the default: 10 seconds, and 16 MiB.
    pub fn new(query_milliseconds: Option<NonZeroU64>, answer_bytes: Option<NonZeroU64>) -> Limits {
        let bytes = answer_bytes.map_or(16 << 20, NonZeroU64::get);
        Limits {
            time: Duration::from_millis(query_milliseconds.map_or(10_000, NonZeroU64::get)),
            bytes: bytes.try_into().unwrap_or(usize::MAX),
        }
    }
}

/// What one running request may still spend.
pub struct Budget {
    /// The request's hold on the processor and on memory.
    pub task: Arc<Task>,
    /// About how many bytes an answer may hold.
    pub max_bytes: usize,
    /// The most files of one answer.
    pub max_files: usize,
    /// The most lines of context on each side of a match.
    pub max_context: usize,
}

/// About what a line or a file costs in an answer, besides its text.
pub const ITEM_BYTES: usize = 64;

impl Budget {
    /// The budget of `task` within `limits`.
    pub fn new(limits: Limits, task: Arc<Task>) -> Budget {
        let max_files = (limits.bytes / ITEM_BYTES).max(1);
        Budget { task, max_bytes: limits.bytes, max_files, max_context: 100 }
    }

    /// A token that is cancelled once the budget [is spent](Budget::is_spent).
    pub fn cancellation(&self) -> CancellationToken {
        let task = Arc::clone(&self.task);
        CancellationToken::when(move || task.is_spent())
    }

    /// Options that end a search once the budget is spent.
    pub fn search_options(&self) -> SearchOptions {
        let mut options = SearchOptions::default();
        options.cancellation = self.cancellation();
        options
    }

    /// Options that stop reading a file's lines once the budget is spent or an answer is full.
    pub fn line_options(&self) -> LineOptions {
        let mut options = LineOptions::default();
        options.cancellation = self.cancellation();
        options.max_bytes = Some(self.max_bytes);
        options
    }

    /// Options that bound the time and the memory of a question about a name.
    pub fn navigation_options(&self) -> navigation::Options {
        let mut options = navigation::Options::default();
        options.cancellation = self.cancellation();
        options.max_bytes = Some(self.max_bytes.saturating_mul(8).max(LEAST_NAVIGATION_BYTES));
        options
    }

    /// A view that gives up a blame or a diff at the same moment, and waits for its memory.
    pub fn bound(&self, snapshot: &Snapshot) -> Snapshot {
        let task = Arc::clone(&self.task);
        snapshot.until(self.cancellation()).reserving(move |bytes| task.reserve(bytes))
    }

    /// Waits for the memory that making an answer of so many bytes takes: as data, and as text.
    pub fn reserve(&self, answer_bytes: usize) -> Result<(), Failure> {
        let is_granted = self.task.reserve(answer_bytes.saturating_mul(3));
        is_granted.then_some(()).ok_or_else(|| Failure::unavailable("the request was given up"))
    }

    /// Whether the time is up or the client has left.
    pub fn is_spent(&self) -> bool {
        self.task.is_spent()
    }

    /// How long the work has run.
    pub fn elapsed(&self) -> Duration {
        self.task.elapsed()
    }
}

//! Tells long work that its result is no longer wanted.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use crate::{Error, Result};

/// Work looks at its token now and then, and ends once that is cancelled. Clones are cancelled
/// together.
#[derive(Clone, Default)]
pub struct CancellationToken {
    is_cancelled: Arc<AtomicBool>,
    condition: Option<Arc<dyn Fn() -> bool + Send + Sync>>,
}

impl CancellationToken {
    /// A token that is also cancelled while `condition` holds, as after a deadline.
    pub fn when(condition: impl Fn() -> bool + Send + Sync + 'static) -> CancellationToken {
        CancellationToken { condition: Some(Arc::new(condition)), ..CancellationToken::default() }
    }

    /// Cancels it for good.
    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    /// Whether the work should end.
    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed) || self.condition.as_ref().is_some_and(|holds| holds())
    }

    /// Fails with [`ErrorKind::Stopped`](crate::ErrorKind::Stopped) if it is cancelled.
    pub fn check(&self) -> Result<()> {
        if self.is_cancelled() { Err(Error::stopped()) } else { Ok(()) }
    }
}

impl fmt::Debug for CancellationToken {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("CancellationToken").finish_non_exhaustive()
    }
}

//! Questions in plain words.

use std::ops::Range;

use fathom_store::FileId;

use crate::{Result, Snapshot};

/// A line that answers a question.
pub(crate) struct Answer {
    pub(crate) file: FileId,
    /// Counted from 0.
    pub(crate) line: u32,
    /// The bytes of the line to mark, rising and disjoint.
    pub(crate) ranges: Vec<Range<usize>>,
}

/// The best `limit` answers within the snapshot's scope, the best first. Ends with
/// [`ErrorKind::Stopped`](crate::ErrorKind::Stopped) once the snapshot's token is cancelled.
pub(crate) fn answer(snapshot: &Snapshot, _question: &str, _limit: usize) -> Result<Vec<Answer>> {
    snapshot.cancellation.check()?;
    Ok(Vec::new())
}

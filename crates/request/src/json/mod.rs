//! The JSON of the native API and of the terminal. Keys may be added, and none ever goes.
//!
//! The comments on these types are also the text of the OpenAPI document.

mod changes;
mod commits;
mod errors;
mod files;
mod grep;
mod listing;
mod navigation;
mod places;
mod releases;
mod requests;
mod results;
mod status;
mod tokens;

use std::borrow::Cow;
use std::ops::Range;
use std::time::SystemTime;

pub use changes::{BlameRun, Diff, DiffLine, HistoryEntry, Hunk, Origin};
pub use commits::{
    Change, Commit, CommitDetail, CommitMatch, CommitResults, LogEntry, MatchedDiff, MatchedHunk,
    Repository, Revision, Version,
};
pub use errors::{Error, QueryFault};
pub use files::{Entry, FileFacts, Symbol};
pub use grep::{Candidate, CandidatesRequest};
pub use listing::{Listing, Paging};
pub use navigation::{
    About, CallPath, Certainty, Counts, FolderCount, Hover, Relative, RoleCount, Step, Summary,
    Table, Target, Use,
};
pub use places::{Located, Place, WhereRequest};
pub use releases::{
    ChangedFile, ChangedSymbol, CommitRequest, CompareRequest, ComparedList, Comparison, Holder,
    RevisionRange, TimelineEvent, TimelineRequest,
};
pub use requests::{
    CallPathRequest, CommitsRequest, LinesRequest, PathRequest, RelationRequest, SearchRequest,
    Sort, TargetRequest, Unsearchable, UsesRequest, view,
};
pub use results::{Cause, Cut, File, Line, Results};
pub use status::{
    Freshness, Incomplete, Omission, ProjectFreshness, Status, Tally, UpdateProgress,
};
pub use tokens::{NewToken, Token, TokenRequest};

/// Where the native API is, below a server's address.
pub const ROOT: &str = "/api/fathom/v1";

/// A name from one of the engine's tables, which costs nothing unless it came over the wire.
pub type Name = Cow<'static, str>;

/// The whole seconds since 1970, or zero for an earlier time.
pub fn seconds(time: SystemTime) -> u64 {
    time.duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default().as_secs()
}

fn pairs(ranges: &[Range<usize>]) -> Vec<[usize; 2]> {
    ranges.iter().map(|range| [range.start, range.end]).collect()
}

//! Logs, commits, blame and diffs.
//!
//! History is kept apart from the code's index, and [`Index::update_history`] builds it. The
//! methods that read it are those of [`Snapshot`], and answer for its projects and its revision.
//!
//! [`Index::update_history`]: crate::Index::update_history
//! [`Snapshot`]: crate::Snapshot

mod blame;
mod change_source;
mod changes;
mod check;
mod compare;
mod copying;
mod definitions;
mod diff;
mod forge;
mod function;
mod log;
mod opening;
mod patch;
pub(crate) mod recency;
mod release_line;
mod releases;
mod repository;
pub(crate) mod search;
mod shared;
mod timeline;
mod timeline_commits;
mod update;
mod view;

pub use crate::history_data::commit::{Change, ChangeKind, Commit, Entry, Time, Version};
pub use crate::history_data::definition::{Definition, DefinitionChange, DefinitionChanges, Event};
pub use crate::history_data::links::Links;
pub use blame::{Blame, Origin, Run};
pub use compare::RevisionComparison;
pub use diff::{Diff, DiffLine, Hunk, Obstacle};
pub use forge::Forge;
pub use function::FunctionLog;
pub use log::{CommitDetail, Log};
pub use releases::{Holder, Holders};
pub use repository::{Repository, State};
pub use search::{ChangedLine, CommitMatch, MatchedDiff, MatchedHunk};
pub use timeline::{Timeline, TimelineEvent};
pub use update::Summary;

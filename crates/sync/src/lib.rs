//! Keeps an index up with its source.
//!
//! Watches turn the system's events into a scope of paths. An [`Updater`] updates that scope
//! as the events come, and runs pulls and polls besides. A [`Refresher`] only gathers it, and
//! updates when a reader asks. A [`LiveIndex`] holds the newest snapshot, whoever has published it.

#![warn(missing_docs)]

mod anchors;
mod changes;
mod event;
mod file_systems;
mod job;
mod live;
mod pull;
mod refresh;
mod rule_files;
#[cfg(target_os = "linux")]
pub mod socket;
mod updater;
mod watches;

use std::path::{Path, PathBuf};
use std::{fs, io};

use anchors::WalkRoots;
pub use event::{Event, warnings_of};
pub use job::{Job, JobHandle};
pub use live::{Indexing, LiveIndex, Served};
pub use pull::{Pull, Pulls};
pub use refresh::{Refresher, Request, Target};
pub use updater::{ProjectState, Reload, Updater, watched_projects};
use watches::{WatchEvent, Watches};

/// Holds the socket and the cookie files of the watchers of the index in `index_folder`.
fn watcher_folder(index_folder: &Path) -> PathBuf {
    index_folder.join("watcher")
}

/// Makes that folder for its owner alone, but never the index's: that may have been removed.
fn create_watcher_folder(index_folder: &Path) -> io::Result<PathBuf> {
    let folder = watcher_folder(index_folder);
    let builder = &mut fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
    match builder.create(&folder) {
        Err(error) if error.kind() != io::ErrorKind::AlreadyExists => Err(error),
        _ => folder.canonicalize(),
    }
}

//! What a version control system has to offer.

use fathom_error::CancellationToken;

use crate::{Change, Commit, Result, Tag};

/// One checkout of a system other than Git. Logs, paging and caching are done for it.
///
/// A system that numbers each file's revisions makes each of them a commit with one change. Its
/// id holds the path and the number, its parent is the file's revision before, and each file
/// has a head of its own.
pub trait Backend: Send + Sync {
    /// Gives `feed` the commits of the checkout that it lacks, and says what is checked out.
    fn scan(&self, feed: &mut dyn Feed) -> Result<Scan>;

    /// Gives `feed` the commits that it lacks among `tips` and their ancestors. A system whose
    /// [`scan`](Backend::scan) gives every commit has nothing to do.
    fn extend(&self, _tips: &[String], _feed: &mut dyn Feed) -> Result<()> {
        Ok(())
    }

    /// The id of the commit that `revision`, which is any text from a user, names for `path`.
    ///
    /// This is asked only for what is not the id or a tag of a cached commit.
    fn resolve(&self, path: &str, revision: &str) -> Result<String>;

    /// The bytes of a file in the commit with the id `commit`.
    fn read(&self, path: &str, commit: &str) -> Result<Vec<u8>>;

    /// An annotation for each line of what [`read`](Backend::read) gives, where a line ends at
    /// a line feed. `None` has it worked out from the file's log, by reading each version, and
    /// so do annotations that are too few or too many, or name a commit that is not in that log.
    fn annotate(
        &self,
        _path: &str,
        _commit: &str,
        _cancellation: &CancellationToken,
    ) -> Result<Option<Vec<Annotation>>> {
        Ok(None)
    }
}

/// The history cache, as a back end sees it.
pub trait Feed {
    /// The heads that the last scan gave, which may be gone since. Empty at first.
    fn heads(&self) -> &[String];

    /// Whether the commit is cached, and with it all of its ancestors.
    fn contains(&self, id: &str) -> Result<bool>;

    /// Adds a commit. Parents come first: one that is unknown is left out.
    ///
    /// A cached commit may be given again, and is passed over. If its time or `revision`
    /// differs, the id has been reused: this fails, and the scan is repeated with an empty cache.
    fn add(&mut self, commit: Commit, changes: Vec<Change>) -> Result<()>;

    /// Whether the caller has lost interest, so that a long wait should end in `Error::Stopped`.
    fn cancellation(&self) -> &CancellationToken;
}

/// The state of a checkout.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Scan {
    pub branch: Option<String>,
    /// Credentials are removed from it afterwards. When it changes, the cache is built again.
    pub remote: Option<String>,
    /// The ids of what is checked out: one commit, none if there is none yet, or one a file.
    pub heads: Vec<String>,
    pub tags: Vec<Tag>,
}

/// Where a line came from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Annotation {
    /// The commit's id.
    pub commit: String,
    /// The line's number in that commit, from 1, if the system tells.
    pub line: Option<u32>,
}

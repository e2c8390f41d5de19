//! What can go wrong.

use std::io;
use std::path::{Path, PathBuf};

use fathom_error::ErrorKind;

pub type Result<T, E = Error> = std::result::Result<T, E>;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("unknown revision `{0}`")]
    UnknownRevision(String),
    #[error("ambiguous revision `{0}`: several commits' ids start so; give more digits")]
    AmbiguousRevision(String),
    #[error("`{path}` is not a file in revision `{revision}`")]
    UnknownPath { path: String, revision: String },
    #[error("`{0}` is binary, so it has no lines to annotate")]
    Binary(String),
    #[error("the history has not been read yet")]
    NotBuilt,
    #[error("the `{0}` program is not installed")]
    MissingProgram(String),
    #[error("`{program}` failed: {message}")]
    Program { program: String, message: String },
    /// The repository lacks an object, as a partial clone does. Nothing is ever fetched.
    #[error("object {0} is not in the repository")]
    MissingObject(String),
    #[error("{}", Gap::Trees)]
    MissingTrees,
    #[error("a version of `{path}` has over {mebibytes} MiB")]
    TooLarge { path: String, mebibytes: u64 },
    /// A whole sentence on what cannot be done.
    #[error("{0}")]
    Unsupported(String),
    /// Why there is only the cache to read.
    #[error("{0}")]
    Absent(String),
    #[error("the repository is damaged: {0}")]
    Damaged(String),
    #[error("the history cache is damaged, and the next update will rebuild it")]
    DamagedCache,
    #[error("reading the history was stopped")]
    Stopped,
    #[error("{}: {source}", path.display())]
    Io { path: PathBuf, source: io::Error },
}

/// Why a log or a blame is incomplete.
///
/// The fetch keeps a filter, since Git may prune what a partial clone has fetched without one.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Gap {
    #[error(
        "this partial clone lacks the trees that tell which files its commits changed; \
         `git fetch --refetch --filter=blob:limit=64m` gets them"
    )]
    Trees,
    #[error(
        "this partial clone lacks earlier versions of the file; \
         `git fetch --refetch --filter=blob:limit=64m` gets them"
    )]
    Versions,
    #[error("this clone is shallow, and lacks older commits; `git fetch --unshallow` gets them")]
    Shallow,
    #[error("Git LFS has not fetched the committed content; `git lfs fetch` gets it")]
    LfsContent,
    #[error(
        "the file was edited after Git's filter `{0}` converted it, and a filter is run only if \
         the user's or the system's Git settings define it"
    )]
    FilterNotRun(String),
    #[error("Git's filter `{0}` failed: {1}")]
    FilterFailed(String, String),
    #[error("the file was edited, and Git's filter `{0}` does not keep its lines")]
    FilterMovesLines(String),
}

impl Error {
    /// For `map_err`: says which file an operation failed on.
    pub fn io(path: &Path) -> impl FnOnce(io::Error) -> Error {
        move |source| Error::Io { path: path.to_owned(), source }
    }
}

impl From<Error> for fathom_error::Error {
    fn from(cause: Error) -> Self {
        let kind = match cause {
            Error::UnknownRevision(_) | Error::UnknownPath { .. } => ErrorKind::NotFound,
            Error::Stopped => ErrorKind::Stopped,
            Error::AmbiguousRevision(_) | Error::Binary(_) | Error::TooLarge { .. } => {
                ErrorKind::Invalid
            }
            _ => ErrorKind::Unavailable,
        };
        Self::new(kind, cause)
    }
}

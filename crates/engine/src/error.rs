//! The engine's own causes of failure.

use std::path::PathBuf;

use fathom_error::ErrorKind;

#[derive(Debug, thiserror::Error)]
pub(crate) enum Cause {
    #[error(
        "the index {0} holds the project {1}, which the copy would remove; choose another index"
    )]
    Occupied(String, String),
    #[error("there is no revision {0}")]
    UnknownRevision(String),
    #[error("the index holds no file {0}")]
    NotFound(String),
    #[error("{0} has changed since it was indexed, and is too large for the index to hold")]
    Outdated(String),
    #[error("{0} is over {1} MiB in that revision; index the revision to read it")]
    TooLargeToView(String, u64),
    #[error(
        "the pattern can match {0} in too many ways; put code on both sides of each repeated \
         variable, put the term in line:( ), or leave the file out with -path:"
    )]
    CostlyPattern(String),
    #[error("cannot start threads: {0}")]
    Threads(#[from] rayon::ThreadPoolBuildError),
    #[error(
        "{} is no index, and holds other files, such as {}; give --data a folder of its own",
        .0.display(), .1
    )]
    ForeignFolder(PathBuf, String),
    #[error("this user has no cache folder to keep an index in")]
    NoCacheFolder,
}

impl From<Cause> for fathom_error::Error {
    fn from(cause: Cause) -> Self {
        let kind = match cause {
            Cause::NotFound(_) | Cause::Outdated(_) | Cause::UnknownRevision(_) => {
                ErrorKind::NotFound
            }
            Cause::TooLargeToView(..)
            | Cause::CostlyPattern(_)
            | Cause::Occupied(..)
            | Cause::ForeignFolder(..) => ErrorKind::Invalid,
            Cause::Threads(_) | Cause::NoCacheFolder => ErrorKind::Io,
        };
        Self::new(kind, cause)
    }
}

//! Why history cannot be given.

use crate::{Error, ErrorKind};

#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("history is turned off by `history.enabled` or --no-history")]
    Disabled,
    #[error("this repository has no history here: {0}")]
    Failed(String),
    #[error("{} is not under version control", name_of(.0))]
    Unversioned(String),
    #[error("the text of {0} is extracted from it, so its lines have no history")]
    Extracted(String),
    #[error("line {line} of {path} is not in a function")]
    NoFunction { path: String, line: u32 },
    #[error("{0} is too large to compare")]
    TooLarge(String),
    #[error("ambiguous revision `{0}`: {1} each have it; give a path in one of them")]
    SeveralRepositories(String, String),
    #[error(
        "a timeline reads indexed releases, and {0}; index them with --revisions 'refs/tags/*'"
    )]
    NoReleases(String),
    #[error("this system numbers each file's revisions, so only the diff of a file can be shown")]
    NumberedByFile,
}

impl From<Fault> for Error {
    fn from(cause: Fault) -> Error {
        let kind = match cause {
            Fault::Unversioned(_)
            | Fault::Extracted(_)
            | Fault::NoFunction { .. }
            | Fault::SeveralRepositories(..)
            | Fault::NoReleases(_)
            | Fault::NumberedByFile
            | Fault::TooLarge(_) => ErrorKind::Invalid,
            Fault::Disabled | Fault::Failed(_) => ErrorKind::Unavailable,
        };
        Error::new(kind, cause)
    }
}

/// What to call a file or folder in a message.
pub(crate) fn name_of(path: &str) -> &str {
    if path.is_empty() { "the source root" } else { path.trim_end_matches('/') }
}

/// Whether `error` comes of one repository or its cache, and not of the index's storage.
pub(crate) fn is_of_history(error: &Error) -> bool {
    error.downcast_ref::<Fault>().is_some() || error.downcast_ref::<fathom_vcs::Error>().is_some()
}

/// Whether the system failed to read or write the history cache in `folder`.
pub(crate) fn is_of_cache(error: &Error, folder: &std::path::Path) -> bool {
    let cause = error.downcast_ref();
    matches!(cause, Some(fathom_vcs::Error::Io { path, .. }) if path.starts_with(folder))
}

//! The one error type of the engine and its stores, and the token that ends work early.
//!
//! Each crate has its own causes, and says in a `From` which [`ErrorKind`] each is.

#![warn(missing_docs)]

mod cancellation;
mod query;

use std::path::Path;
use std::{fmt, io};

pub use cancellation::CancellationToken;
pub use query::{Field, QueryError};

/// The result of anything that the engine does.
pub type Result<T, E = Error> = std::result::Result<T, E>;

type Cause = Box<dyn std::error::Error + Send + Sync>;

/// A failure. Its text names the cause.
#[derive(Debug)]
pub struct Error(Box<(ErrorKind, Cause)>);

/// The sorts of failure that callers tell apart.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The query is malformed; [`Error::as_query_error`] says where.
    Query,
    /// The configuration is malformed.
    Config,
    /// The index holds no such file or revision, or none that the caller may see.
    NotFound,
    /// No index has been made yet.
    NoIndex,
    /// The index is damaged. An update repairs it.
    Damaged,
    /// A newer release wrote the index.
    Newer,
    /// Another update is running.
    Locked,
    /// The caller asked to stop.
    Stopped,
    /// The system refused or failed.
    Io,
    /// An argument is wrong, such as a position that lies outside its file.
    Invalid,
    /// The cluster does not answer. Or history cannot be read: it is not built yet, or its repository or program fails.
    Unavailable,
}

impl Error {
    /// A failure whose text is that of `cause`.
    pub fn new(kind: ErrorKind, cause: impl Into<Cause>) -> Error {
        Error(Box::new((kind, cause.into())))
    }

    /// The system's failure to read or write `path`.
    pub fn io(path: impl AsRef<Path>, cause: io::Error) -> Error {
        Error::new(ErrorKind::Io, format!("{}: {cause}", path.as_ref().display()))
    }

    /// The end of work that its caller asked to stop.
    pub fn stopped() -> Error {
        Error::new(ErrorKind::Stopped, "the search was stopped before it ended")
    }

    /// Stored JSON that is not what was written.
    pub fn malformed(cause: serde_json::Error) -> Error {
        Error::new(ErrorKind::Damaged, format!("the index is damaged: {cause}"))
    }

    /// Which sort of failure this is.
    pub fn kind(&self) -> ErrorKind {
        self.0.0
    }

    /// The cause, if it is of this type.
    pub fn downcast_ref<T: std::error::Error + 'static>(&self) -> Option<&T> {
        self.0.1.downcast_ref()
    }

    /// The details of an [`ErrorKind::Query`].
    pub fn as_query_error(&self) -> Option<&QueryError> {
        self.downcast_ref()
    }
}

impl fmt::Display for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.1.fmt(formatter)
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        self.0.1.source()
    }
}

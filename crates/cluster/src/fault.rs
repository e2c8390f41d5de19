//! What can go wrong with an index in a cluster.

use std::io;

use fathom_error::{Error, ErrorKind};
use fathom_opensearch::{Collection, Error as Transport};

use super::mapping::VERSION;

pub(crate) const LOST_CATALOG: &str = "a project's catalog is lost";
pub(crate) const LOST_DOCUMENTS: &str = "some of its documents are lost";

/// A variant's first text is the name of the index with the address of its cluster.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Fault {
    #[error("cannot use the [backend] settings: {0}")]
    Settings(String),
    #[error("there is no index {0}")]
    Missing(String),
    #[error(
        "the index {0} was not made by Fathom; choose another name with `index` under [backend]"
    )]
    Foreign(String),
    #[error(
        "the index {0} was written by a newer Fathom: it has mapping {1}, and this one reads up to {VERSION}"
    )]
    Newer(String, u64),
    #[error("the index {0} is damaged: {1}")]
    Damaged(String, &'static str),
    #[error("the index {0} has changed while it was being read; ask again")]
    Superseded(String),
    #[error("the update of the index {0} stood still for so long that it was given up")]
    Expired(String),
    #[error("the index {0} keeps deleted documents for a replica that is away")]
    Retained(String),
    #[error("the index {0} has used all its document numbers; delete it and index again")]
    Exhausted(String),
    #[error("the index {0} gave an answer that OpenSearch does not give")]
    Unintelligible(String),
    #[error("cannot compress: {0}")]
    Packing(#[from] io::Error),
}

impl Fault {
    pub(super) fn damaged(collection: &Collection, what: &'static str) -> Error {
        Fault::Damaged(collection.to_string(), what).into()
    }

    /// Whether asking the cluster for less at once may help.
    pub(super) fn is_too_large(error: &Error) -> bool {
        matches!(error.downcast_ref(), Some(Transport::TooLarge { .. }))
    }
}

impl From<Fault> for Error {
    fn from(cause: Fault) -> Error {
        let kind = match cause {
            Fault::Missing(_) => ErrorKind::NoIndex,
            Fault::Settings(_) | Fault::Foreign(_) => ErrorKind::Config,
            Fault::Newer(..) => ErrorKind::Newer,
            Fault::Damaged(..) => ErrorKind::Damaged,
            Fault::Superseded(_) | Fault::Retained(_) | Fault::Unintelligible(_) => {
                ErrorKind::Unavailable
            }
            Fault::Exhausted(_) | Fault::Expired(_) | Fault::Packing(_) => ErrorKind::Io,
        };
        Error::new(kind, cause)
    }
}

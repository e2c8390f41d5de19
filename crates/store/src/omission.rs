//! What is in the source and not in the index, and why.

use std::{fmt, io};

use fathom_error::{Error, Result};
use serde::{Deserialize, Serialize};

/// Why a file or folder is not indexed.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Reason {
    /// Untracked, and ignored by a pattern in this file.
    Ignored(String),
    /// Matches this `exclude` glob.
    Excluded(String),
    NotIncluded,
    /// Untracked, and named as files that hold passwords or keys are.
    Credentials,
    VersionControl,
    Index,
    /// A link to the place that has this path.
    LinkWithin(String),
    LinkOutside,
    BrokenLink,
    /// Reached a second time; it has this path already.
    Repeated(String),
    /// The file at this location would take a path that another has.
    Clash(String),
    /// The project of this name is at this location.
    Displaced(String),
    /// A FIFO, socket or device.
    NotAFile,
    Unreadable(String),
    TooLarge,
    /// Only in the revisions that this names.
    InRevision(String, Box<Reason>),
}

impl Reason {
    pub fn is_by_pattern(&self) -> bool {
        matches!(self, Reason::Ignored(_) | Reason::Excluded(_) | Reason::NotIncluded)
    }

    /// Whether it is left out on purpose, so that nothing of it may stay in the index's files.
    pub fn is_private(&self) -> bool {
        use Reason::*;
        matches!(
            self,
            Ignored(_) | Excluded(_) | NotIncluded | Credentials | VersionControl | LinkOutside
        )
    }

    /// Whether the user would expect the file to be indexed, and so deserves a warning.
    pub fn is_fault(&self) -> bool {
        matches!(
            self,
            Reason::Clash(_) | Reason::Unreadable(_) | Reason::TooLarge | Reason::InRevision(..)
        )
    }
}

impl From<io::Error> for Reason {
    fn from(error: io::Error) -> Reason {
        Reason::Unreadable(error.to_string())
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Reason::Ignored(file) => write!(f, "ignored by {file}"),
            Reason::Excluded(glob) => write!(f, "excluded by the pattern {glob}"),
            Reason::NotIncluded => f.write_str("matches no include pattern"),
            Reason::Credentials => f.write_str(
                "an untracked file that may hold credentials; index it with --allow-credentials",
            ),
            Reason::VersionControl => f.write_str("version-control data"),
            Reason::Index => f.write_str("the index itself"),
            Reason::LinkWithin(path) => {
                write!(f, "a link to {path}, which goes by its own path")
            }
            Reason::LinkOutside => {
                f.write_str("a link out of the source root; allow it with --follow")
            }
            Reason::BrokenLink => f.write_str("a link to nothing, or a loop of links"),
            Reason::Repeated(path) => write!(f, "the same place as {path}"),
            Reason::Clash(location) => write!(f, "{location} needs this path, which is taken"),
            Reason::Displaced(location) => write!(f, "the project of this name is {location}"),
            Reason::NotAFile => f.write_str("not a regular file"),
            Reason::Unreadable(cause) => write!(f, "unreadable: {cause}"),
            Reason::InRevision(place, reason) => write!(f, "in {place}: {reason}"),
            Reason::TooLarge => f.write_str("larger than the limit on file size"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct LeftOut {
    /// A folder ends in `/`, and stands for all below it.
    pub path: String,
    pub reason: Reason,
}

impl LeftOut {
    /// `path` is empty for the root.
    pub fn new(path: impl Into<String>, reason: Reason) -> LeftOut {
        let path = path.into();
        LeftOut { path: if path.is_empty() { "./".to_owned() } else { path }, reason }
    }

    /// The path, and the reason as a catalog stores it.
    pub(crate) fn to_row(&self) -> (&str, String) {
        (&self.path, serde_json::json!(self.reason).to_string())
    }

    pub(crate) fn from_row((path, reason): (&str, &str)) -> Result<LeftOut> {
        let reason = serde_json::from_str(reason).map_err(Error::malformed)?;
        Ok(LeftOut { path: path.to_owned(), reason })
    }
}

//! The files that `fathom grep` has to read.

use fathom_engine::Snapshot;
use fathom_engine::grep::Pattern;
use serde::{Deserialize, Serialize};
use utoipa::{IntoParams, ToSchema};

use super::seconds;

/// A request for the files in whose bytes a regex may match.
#[derive(Clone, Debug, Deserialize, Serialize, IntoParams)]
#[into_params(parameter_in = Query)]
pub struct CandidatesRequest {
    /// In the syntax of Rust's `regex` crate. Without it, all files are listed.
    pub regex: Option<String>,
    /// Whether a match may reach over line ends.
    #[serde(default)]
    pub multiline: bool,
    /// The folder to look in, or one file; empty for the root.
    #[serde(default)]
    pub path: String,
    /// An indexed branch or tag, in place of the working tree.
    pub rev: Option<String>,
}

impl CandidatesRequest {
    /// The answer of a `view` that is at the requested revision.
    pub fn answer(&self, view: &Snapshot) -> fathom_engine::Result<Vec<Candidate>> {
        let pattern = self.regex.as_deref().map(|it| Pattern::new(it, self.multiline));
        let files = view.files_to_grep(pattern.transpose()?.flatten().as_ref(), &self.path)?;
        let describe = |file: fathom_engine::grep::StoredFile| Candidate {
            path: file.path,
            bytes: file.size,
            modified: seconds(file.modified),
            is_binary: file.is_binary,
        };
        Ok(files.into_iter().map(describe).collect())
    }
}

/// A file that may hold a match.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Candidate {
    /// Relative to the source root, with no leading slash.
    pub path: String,
    /// Its size on disk.
    pub bytes: u64,
    /// When it was last changed, in seconds since 1970.
    pub modified: u64,
    /// Whether its bytes are not text, as those of an archive or a program are not.
    pub is_binary: bool,
}

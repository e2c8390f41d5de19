//! Files, folders and definitions.

use fathom_engine as engine;
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Name, Tally, seconds};

/// What the index knows of a file.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct FileFacts {
    /// The project that it belongs to.
    pub project: String,
    /// Relative to the source root, with no leading slash.
    pub path: String,
    /// The name that `type:` takes.
    #[schema(value_type = String)]
    pub language: Name,
    /// `source`, `test`, `generated` or `vendored`.
    #[schema(value_type = String)]
    pub category: Name,
    /// Whether it is not text.
    pub is_binary: bool,
    /// How many lines it has.
    pub lines: u32,
    /// Its size on disk.
    pub bytes: u64,
    /// When it was last committed, or else changed on disk, in seconds since 1970.
    pub modified: u64,
}

impl From<engine::File> for FileFacts {
    fn from(file: engine::File) -> FileFacts {
        FileFacts {
            project: file.project,
            path: file.path,
            language: file.language.into(),
            category: file.category.name().into(),
            is_binary: file.is_binary,
            lines: file.line_count,
            bytes: file.size,
            modified: seconds(file.modified),
        }
    }
}

/// A file or folder within a folder.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Entry {
    /// Its name, without any slash.
    pub name: String,
    /// Whether it is a folder. The counts are then those of all the files below it.
    pub is_folder: bool,
    /// How much it comes to.
    #[serde(flatten)]
    pub tally: Tally,
    /// When it, or the latest file below it, was last committed, or else changed on disk, in
    /// seconds since 1970.
    pub modified: u64,
}

impl From<engine::FolderEntry> for Entry {
    fn from(entry: engine::FolderEntry) -> Entry {
        let engine::FolderEntry { name, is_folder, tally, modified, .. } = entry;
        Entry { name, is_folder, tally: tally.into(), modified: seconds(modified) }
    }
}

/// A definition or a declaration.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Symbol {
    /// Its name, unqualified.
    pub name: String,
    /// Its kind, as `kind:` takes it.
    #[schema(value_type = String)]
    pub kind: Name,
    /// The line of its name, from 1.
    pub line: u32,
    /// The column of its name, in bytes from 1.
    pub column: u32,
    /// The last line of the whole definition.
    pub end_line: u32,
    /// The nearest type, namespace or function that it belongs to.
    pub container: Option<String>,
}

impl From<engine::Symbol> for Symbol {
    fn from(symbol: engine::Symbol) -> Symbol {
        let engine::Symbol { name, kind, line, column, end_line, container, .. } = symbol;
        Symbol { name, kind: kind.into(), line, column, end_line, container }
    }
}

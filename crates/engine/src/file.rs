//! A file as callers see it.

use std::time::{Duration, SystemTime};

use fathom_store::{Entry, Stamp, TextSize, compression};
use fathom_syntax::Language;

use crate::{Category, RevisionRange};

/// One version of a file in the index.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct File {
    /// The project that it belongs to.
    pub project: String,
    /// Relative to the source root, cut by `/`, with no leading slash.
    pub path: String,
    /// The requested revisions that hold this version, by version; empty for the working tree.
    pub revisions: Vec<String>,
    /// The same revisions, with neighbouring releases joined.
    pub revision_ranges: Vec<RevisionRange>,
    /// The name that `type:` takes.
    pub language: &'static str,
    /// The language as people call it.
    pub language_title: &'static str,
    /// Whether it is a test, generated or vendored.
    pub category: Category,
    /// Whether it is not text, and so is found by its path alone.
    pub is_binary: bool,
    /// Whether its text is not its own but taken from it, as the names in an archive are.
    pub is_extracted: bool,
    /// Its length on disk, in bytes.
    pub size: u64,
    /// The length of its text, in bytes of UTF-8.
    pub text_size: u64,
    /// How many lines it has.
    pub line_count: u32,
    /// When it was last changed on disk.
    pub modified: SystemTime,
}

/// When a file was last changed, or 1970 if it claims to be older.
pub(crate) fn time_of(stamp: Stamp) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_nanos(stamp.modified_ns.try_into().unwrap_or(0))
}

impl File {
    /// About how many bytes it takes in an answer. Thousands of revisions may hold one file.
    pub fn weight(&self) -> usize {
        const KEYS: usize = 96;
        const NAME: usize = size_of::<String>();
        let revisions: usize = self.revisions.iter().map(|name| NAME + name.len()).sum();
        KEYS + self.project.len() + self.path.len() + revisions
    }

    /// `revisions` has a range for each one, in order.
    pub(crate) fn new(entry: Entry, text: TextSize, revisions: Vec<RevisionRange>) -> File {
        let is_extracted = fathom_extract::is_extracted(entry.language)
            || compression(&entry.path, entry.language).is_some();
        File {
            project: entry.project.to_string(),
            path: entry.path,
            revisions: revisions.iter().map(|it| it.first.clone()).collect(),
            revision_ranges: RevisionRange::joined(revisions),
            language: entry.language.name(),
            language_title: entry.language.title(),
            category: fathom_store::category_in(entry.flags),
            is_binary: entry.language == Language::BINARY,
            size: entry.stamp.size,
            is_extracted,
            text_size: text.bytes.into(),
            line_count: text.lines,
            modified: time_of(entry.stamp),
        }
    }
}

/// The number, lines and size of some files.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Tally {
    /// The number of files.
    pub files: u64,
    /// Their lines.
    pub lines: u64,
    /// Their size on disk.
    pub bytes: u64,
}

impl Tally {
    pub(crate) fn add(&mut self, file: &File) {
        self.files += 1;
        self.lines += u64::from(file.line_count);
        self.bytes += file.size;
    }
}

/// A file or a folder within a folder.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct FolderEntry {
    /// Its name, without any slash.
    pub name: String,
    /// Whether it is a folder.
    pub is_folder: bool,
    /// The file, or all the files below the folder.
    pub tally: Tally,
    /// When the file, or the newest file below the folder, was changed.
    pub modified: SystemTime,
}

/// What the paths in a folder start with.
pub(crate) fn prefix_of(folder: &str) -> String {
    match folder.trim_matches('/') {
        "" => String::new(),
        folder => format!("{folder}/"),
    }
}

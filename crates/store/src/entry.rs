//! What a catalog knows of one version of one file.

use std::collections::BTreeMap;
use std::sync::Arc;

use fathom_error::Result;
use fathom_syntax::Language;
use serde::{Deserialize, Serialize};

use crate::{BlobKey, Reader, RevisionSet, Scope, Stamp, WORKING_TREE};

#[derive(Clone, Debug, PartialEq)]
pub struct Entry {
    pub path: String,
    pub project: Arc<str>,
    /// The revisions that hold this version. Not empty.
    pub revisions: RevisionSet,
    /// What version control calls these bytes, in up to 32 of its own; empty if they were only
    /// read from a file.
    pub origin: Box<[u8]>,
    pub blob: BlobKey,
    pub language: Language,
    /// Bits that the caller gives a meaning to.
    pub flags: u8,
    pub stamp: Stamp,
}

/// The counts and sizes of a set of entries.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct Totals {
    pub entries: i64,
    /// Counts the working tree's files only, as `bytes` does.
    pub files: i64,
    pub bytes: i64,
}

impl Totals {
    /// Counts an entry in, or with a `sign` of -1 out.
    pub fn count(&mut self, revisions: &RevisionSet, stamp: Stamp, sign: i64) {
        self.entries = self.entries.wrapping_add(sign);
        if revisions.contains(WORKING_TREE) {
            self.files = self.files.wrapping_add(sign);
            self.bytes = self.bytes.wrapping_add((stamp.size as i64).wrapping_mul(sign));
        }
    }
}

/// The number, lines and size on disk of a project's files.
#[derive(Clone, Copy, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct ProjectSize {
    pub files: u64,
    pub lines: u64,
    pub bytes: u64,
}

impl ProjectSize {
    /// [`Reader::project_sizes`], by a pass over the files.
    pub fn count(
        reader: &(impl Reader + ?Sized),
        scope: &Scope,
    ) -> Result<BTreeMap<String, ProjectSize>> {
        let mut sizes = BTreeMap::<&str, ProjectSize>::new();
        for file in reader.files(scope)? {
            let size = sizes.entry(reader.project_and_language(file).0).or_default();
            size.files += 1;
            size.lines += u64::from(reader.text_size(file)?.lines);
            size.bytes += reader.stamp(file)?.size;
        }
        reader.check()?;
        Ok(sizes.into_iter().map(|(name, size)| (name.to_owned(), size)).collect())
    }
}

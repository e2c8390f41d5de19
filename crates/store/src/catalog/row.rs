//! The rows of a catalog, borrowed from its layers.

use std::sync::Arc;

use fathom_syntax::Language;

use crate::{BlobKey, Entry, RevisionSet, Stamp};

/// The number by which a store finds a blob, within one state of an index.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct BlobId(pub u32);

impl BlobId {
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// What a search needs to know of an [`Entry`].
#[derive(Clone, Copy)]
pub struct Row<'a> {
    pub path: &'a str,
    pub blob: BlobId,
    /// An index into [`Catalog::projects`](super::Catalog::projects).
    pub project: usize,
    /// An index into [`Catalog::languages`](super::Catalog::languages).
    pub language: usize,
    /// An index into [`Catalog::revision_sets`](super::Catalog::revision_sets).
    pub revision_set: usize,
    pub flags: u8,
}

/// An [`Entry`] that is borrowed, and names its blob by number.
#[derive(Clone, Copy, PartialEq)]
pub struct FullRow<'a> {
    pub path: &'a str,
    pub project: &'a Arc<str>,
    pub revisions: &'a RevisionSet,
    pub origin: &'a [u8],
    pub blob: BlobId,
    pub language: Language,
    pub flags: u8,
    pub stamp: Stamp,
    /// What else the store keeps of the file.
    pub details: &'a [u8],
}

impl<'a> FullRow<'a> {
    pub fn of(entry: &'a Entry, blob: BlobId) -> FullRow<'a> {
        let Entry { path, project, revisions, origin, language, flags, stamp, .. } = entry;
        let (language, flags, stamp) = (*language, *flags, *stamp);
        FullRow { path, project, revisions, origin, blob, language, flags, stamp, details: &[] }
    }

    pub fn to_entry(self, blob: BlobKey) -> Entry {
        Entry {
            path: self.path.to_owned(),
            project: Arc::clone(self.project),
            revisions: self.revisions.clone(),
            origin: self.origin.into(),
            blob,
            language: self.language,
            flags: self.flags,
            stamp: self.stamp,
        }
    }
}

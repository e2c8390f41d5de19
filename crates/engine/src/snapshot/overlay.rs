//! Lays files in memory over the index: an editor's buffers, or one file of a past commit. Postings
//! know nothing of them, so they are found by their paths only.

use std::sync::Arc;

use fathom_store::{
    BlobKey, Checkout, Content, ContentVerifier, Entry, Facts, FileId, Label, LeftOut, Plan,
    Reader, Role, Scope, Selection, SourceMeta, Stamp, TermPattern, TextSize,
};
use fathom_vcs::git::{Id, Objects};

use super::resolvers::Resolvers;
use super::{MemoryFile, Snapshot};
use crate::{Error, Result};

/// A commit that is not indexed. An [`Overlay`] holds the one file that is read from it.
pub(crate) struct Past {
    pub(crate) checkout: Checkout,
    pub(crate) revision: String,
    /// When it was committed, in seconds since 1970.
    pub(crate) time: i64,
    /// Only Git can list the folders of a commit.
    pub(crate) commit: Option<(Arc<Objects>, Id)>,
}

impl Past {
    /// The one file that is read from the commit.
    pub(crate) const FILE: FileId = Overlay::id_at(0);
}

/// As a [`Reader`], this is the index with some files replaced, added or taken out.
pub(crate) struct Overlay {
    pub(crate) index: Arc<dyn Reader>,
    /// Sorted by path. Their files are numbered downwards from the greatest number.
    rows: Vec<OverlayRow>,
    pub(crate) resolvers: Resolvers,
}

pub(crate) struct OverlayRow {
    pub(crate) path: String,
    /// The file that the index has at that path.
    pub(crate) replaced: Option<FileId>,
    /// `None` if there is to be no file there.
    pub(crate) file: Option<Arc<MemoryFile>>,
}

impl Overlay {
    const fn id_at(place: usize) -> FileId {
        FileId(usize::MAX - place)
    }

    /// Each file in `scope`, with its row.
    pub(crate) fn files_in(
        &self,
        scope: &Scope,
    ) -> impl Iterator<Item = (FileId, &OverlayRow, &MemoryFile)> {
        let rows = self.rows.iter().enumerate();
        let files = rows.filter_map(|(at, row)| Some((Self::id_at(at), row, row.file.as_deref()?)));
        files.filter(|&(id, ..)| scope.holds(self.facts(id)))
    }

    pub(crate) fn removes(&self, path: &str) -> bool {
        self.rows.iter().any(|row| row.file.is_none() && row.path == path)
    }

    fn own(&self, file: FileId) -> Option<&MemoryFile> {
        self.rows.get(usize::MAX - file.0)?.file.as_deref()
    }

    fn covers(&self, path: &str) -> bool {
        self.rows.binary_search_by(|row| row.path.as_str().cmp(path)).is_ok()
    }
}

impl Snapshot {
    /// This view with `rows` laid over its index, in place of any that were.
    pub(crate) fn overlaid(&self, mut rows: Vec<OverlayRow>) -> Snapshot {
        let view = self.stored();
        rows.sort_by(|a, b| a.path.cmp(&b.path));
        rows.dedup_by(|a, b| a.path == b.path);
        let (index, resolvers) = (Arc::clone(&view.reader), Resolvers::default());
        let overlay = Arc::new(Overlay { index, rows, resolvers });
        Snapshot { reader: overlay.clone(), overlay: Some(overlay), ..view }
    }

    /// This view with no files but the index's.
    pub(crate) fn stored(&self) -> Snapshot {
        let reader = Arc::clone(self.stored_reader());
        Snapshot { reader, overlay: None, past: None, ..self.clone() }
    }

    pub(crate) fn stored_reader(&self) -> &Arc<dyn Reader> {
        self.overlay.as_ref().map_or(&self.reader, |overlay| &overlay.index)
    }
}

impl Reader for Overlay {
    fn label(&self) -> &Label {
        self.index.label()
    }

    fn source_meta(&self) -> Result<&SourceMeta> {
        self.index.source_meta()
    }

    fn omissions(&self) -> Result<Vec<LeftOut>> {
        self.index.omissions()
    }

    fn check(&self) -> Result<()> {
        self.index.check()
    }

    fn is_current(&self) -> bool {
        self.index.is_current()
    }

    fn size(&self) -> u64 {
        self.index.size()
    }

    fn verify(&self) -> Vec<Error> {
        self.index.verify()
    }

    fn projects(&self, scope: &Scope) -> Vec<String> {
        self.index.projects(scope)
    }

    fn files_under(
        &self,
        prefix: &str,
        scope: &Scope,
    ) -> Box<dyn Iterator<Item = (FileId, &str)> + '_> {
        let own = self.files_in(scope).map(|(id, row, _)| (id, row.path.as_str()));
        let own: Vec<_> = own.filter(|(_, path)| path.starts_with(prefix)).collect();
        let stored = self.index.files_under(prefix, scope).filter(|(_, path)| !self.covers(path));
        let (mut own, mut stored) = (own.into_iter().peekable(), stored.peekable());
        Box::new(std::iter::from_fn(move || {
            let is_first = |own: &(_, &str)| stored.peek().is_none_or(|next| own.1 < next.1);
            own.next_if(is_first).or_else(|| stored.next())
        }))
    }

    fn names_under(&self, prefix: &str, scope: &Scope) -> Vec<&str> {
        self.index.names_under(prefix, scope)
    }

    fn files_ending(&self, ending: &str, scope: &Scope) -> Vec<FileId> {
        self.index.files_ending(ending, scope)
    }

    fn select(
        &self,
        plan: &Plan,
        scope: &Scope,
        content_verifier: &dyn ContentVerifier,
    ) -> Result<Selection<'_>> {
        self.index.select(plan, scope, content_verifier)
    }

    fn holders(
        &self,
        pattern: &TermPattern,
        role: Role,
        scope: &Scope,
    ) -> Result<Vec<(FileId, Vec<usize>)>> {
        let mut holders = self.index.holders(pattern, role, scope)?;
        holders.retain(|&(file, _)| !self.covers(self.index.facts(file).path));
        Ok(holders)
    }

    fn terms(
        &self,
        pattern: &TermPattern,
        role: Role,
        files: &[FileId],
    ) -> Result<Vec<(String, usize)>> {
        let indexed: Vec<FileId> =
            files.iter().copied().filter(|&file| self.own(file).is_none()).collect();
        self.index.terms(pattern, role, &indexed)
    }

    fn entry(&self, file: FileId) -> Result<Entry> {
        self.own(file).map_or_else(|| self.index.entry(file), |own| Ok(own.entry.clone()))
    }

    fn facts(&self, file: FileId) -> Facts<'_> {
        match self.own(file) {
            Some(MemoryFile {
                entry: Entry { path, project, language, flags, revisions, .. },
                ..
            }) => Facts { path, project, language: *language, flags: *flags, revisions },
            None => self.index.facts(file),
        }
    }

    fn blob(&self, file: FileId) -> Result<BlobKey> {
        self.own(file).map_or_else(|| self.index.blob(file), |own| Ok(own.entry.blob))
    }

    fn stamp(&self, file: FileId) -> Result<Stamp> {
        self.own(file).map_or_else(|| self.index.stamp(file), |own| Ok(own.entry.stamp))
    }

    fn text_size(&self, file: FileId) -> Result<TextSize> {
        self.own(file).map_or_else(|| self.index.text_size(file), |own| Ok(own.size))
    }

    fn content(&self, file: FileId) -> Result<Box<dyn Content + '_>> {
        match self.own(file) {
            Some(own) => Ok(Box::new(own)),
            None => self.index.content(file),
        }
    }
}

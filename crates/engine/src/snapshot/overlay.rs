//! Lays one file of a past commit over the index. Postings know nothing of it, so it is found by
//! its path only.

use std::sync::Arc;

use fathom_store::{
    BlobKey, Checkout, Chunk, ChunkStart, Content, ContentVerifier, Entry, Facts, FileId, Label,
    LeftOut, Original, Plan, Reader, Role, Scope, Selection, SourceMeta, Stamp, TermPattern,
    TextSize,
};
use fathom_syntax::Language;
use fathom_vcs::git::{Id, Objects};

use crate::{Error, Result};

/// As a [`Reader`], this is the index with one file replaced.
pub(crate) struct Past {
    pub(crate) index: Arc<dyn Reader>,
    pub(crate) path: String,
    /// `None` if the commit has no file at `path`.
    pub(crate) file: Option<PastFile>,
    pub(crate) checkout: Checkout,
    pub(crate) revision: String,
    /// When it was committed, in seconds since 1970.
    pub(crate) time: i64,
    /// Only Git can list the folders of a commit.
    pub(crate) commit: Option<(Arc<Objects>, Id)>,
}

pub(crate) struct PastFile {
    pub(crate) entry: Entry,
    pub(crate) size: TextSize,
    pub(crate) chunk: Chunk,
    pub(crate) bytes: Vec<u8>,
}

impl Past {
    /// The one file that is read from the commit.
    pub(crate) const FILE: FileId = FileId(usize::MAX);

    fn own(&self, file: FileId) -> Option<&PastFile> {
        self.file.as_ref().filter(|_| file == Past::FILE)
    }

    fn is_replaced(&self, file: FileId) -> bool {
        self.index.facts(file).path == self.path
    }
}

impl Reader for Past {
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
        let is_included = self.file.is_some()
            && self.path.starts_with(prefix)
            && scope.holds(self.facts(Past::FILE));
        let before =
            self.index.files_under(prefix, scope).take_while(|&(_, path)| *path < *self.path);
        let after =
            self.index.files_under(prefix, scope).skip_while(|&(_, path)| *path <= *self.path);
        Box::new(before.chain(is_included.then_some((Past::FILE, &*self.path))).chain(after))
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
        holders.retain(|&(file, _)| !self.is_replaced(file));
        Ok(holders)
    }

    fn terms(
        &self,
        pattern: &TermPattern,
        role: Role,
        files: &[FileId],
    ) -> Result<Vec<(String, usize)>> {
        let indexed: Vec<FileId> =
            files.iter().copied().filter(|&file| file != Past::FILE).collect();
        self.index.terms(pattern, role, &indexed)
    }

    fn entry(&self, file: FileId) -> Result<Entry> {
        self.own(file).map_or_else(|| self.index.entry(file), |own| Ok(own.entry.clone()))
    }

    fn facts(&self, file: FileId) -> Facts<'_> {
        match self.own(file) {
            Some(PastFile {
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

impl Content for &PastFile {
    fn language(&self) -> Language {
        self.entry.language
    }

    fn places(&self) -> Result<Vec<ChunkStart>> {
        Ok(Vec::from_iter((self.size.bytes > 0).then(ChunkStart::default)))
    }

    fn chunk(&self, _: usize) -> Result<Chunk> {
        Ok(self.chunk.clone())
    }

    fn text(&self) -> Result<String> {
        Ok(self.chunk.text().to_owned())
    }

    fn original(&self) -> Result<Original<Vec<u8>>> {
        Ok(Original::Stored(self.bytes.clone()))
    }
}

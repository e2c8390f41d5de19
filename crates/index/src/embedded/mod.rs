//! The embedded store: [`fathom_store::Store`] on an index in a folder.

mod holder_set;
mod select;
mod update;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, OnceLock, Weak};

use fathom_error::{Error, Result};
use fathom_store::{
    Chunk, ChunkStart, Content, ContentVerifier, Entry, Facts, FileId, HolderSet, Label, LeftOut,
    Lookup, Original, PathRanges, Plan, ProjectSize, Reader, Role, Scope, Selection, SourceMeta,
    Stamp, Store, TermPattern, TextSize, Update,
};
use fathom_syntax::Language;
use fixedbitset::FixedBitSet;
use parking_lot::Mutex;
use serde::Deserialize;

use crate::{Blob, Snapshot, Transaction, Tuning};

pub struct Embedded {
    folder: PathBuf,
    tuning: Tuning,
    /// While the last reader is in use, the next one shares the files that have stayed.
    last: Mutex<Weak<EmbeddedReader>>,
}

impl Embedded {
    pub fn new(folder: PathBuf, tuning: Tuning) -> Embedded {
        Embedded { folder, tuning, last: Mutex::default() }
    }
}

fn from_json<T>(parsed: serde_json::Result<T>) -> Result<T> {
    parsed.map_err(Error::malformed)
}

impl Store for Embedded {
    fn exists(&self) -> bool {
        Snapshot::exists(&self.folder)
    }

    fn label(&self) -> Result<Label> {
        from_json(Label::deserialize(Snapshot::read_label(&self.folder)?))
    }

    fn read(&self) -> Result<Arc<dyn Reader>> {
        let earlier = self.last.lock().upgrade();
        let snapshot = Snapshot::open(&self.folder, earlier.as_ref().map(|it| &it.snapshot))?;
        let (folder, label) =
            (self.folder.clone(), from_json(Label::deserialize(snapshot.label()))?);
        let reader = Arc::new(EmbeddedReader {
            folder,
            snapshot,
            label,
            source_meta: OnceLock::new(),
            sizes: OnceLock::new(),
        });
        *self.last.lock() = Arc::downgrade(&reader);
        Ok(reader)
    }

    fn write(&self) -> Result<Box<dyn Update>> {
        Ok(Box::new(Transaction::begin(&self.folder, self.tuning)?))
    }
}

/// A [`FileId`] is a row of its catalog.
struct EmbeddedReader {
    folder: PathBuf,
    snapshot: Snapshot,
    label: Label,
    source_meta: OnceLock<SourceMeta>,
    /// Those of the working tree, which a server's status is polled for.
    sizes: OnceLock<BTreeMap<String, ProjectSize>>,
}

impl EmbeddedReader {
    fn blob(&self, file: FileId) -> Result<Blob<'_>> {
        Ok(self.snapshot.blob(self.snapshot.catalog().row_without_path(file.0).blob)?)
    }
}

/// Sorted.
fn omissions(snapshot: &Snapshot, path_ranges: &PathRanges) -> Result<Vec<LeftOut>> {
    if snapshot.has_omission_rows() {
        return snapshot.catalog().left_out(path_ranges);
    }
    let mut omissions =
        from_json(serde_json::from_slice::<SourceMeta>(snapshot.attachment()?))?.left_out;
    omissions.sort();
    Ok(omissions)
}

impl Reader for EmbeddedReader {
    fn label(&self) -> &Label {
        &self.label
    }

    fn source_meta(&self) -> Result<&SourceMeta> {
        if let Some(source_meta) = self.source_meta.get() {
            return Ok(source_meta);
        }
        let source_meta = from_json(serde_json::from_slice(self.snapshot.attachment()?))?;
        Ok(self.source_meta.get_or_init(|| source_meta))
    }

    fn omissions(&self) -> Result<Vec<LeftOut>> {
        omissions(&self.snapshot, &PathRanges::ALL)
    }

    fn check(&self) -> Result<()> {
        Ok(self.snapshot.catalog().check()?)
    }

    fn is_current(&self) -> bool {
        self.snapshot.is_current(&self.folder)
    }

    fn size(&self) -> u64 {
        self.snapshot.size_on_disk()
    }

    fn verify(&self) -> Vec<Error> {
        self.snapshot.verify().into_iter().map(Error::from).collect()
    }

    fn projects(&self, scope: &Scope) -> Vec<String> {
        let names = self.snapshot.catalog().live_projects().into_iter();
        names.filter(|name| scope.allows(name)).map(str::to_owned).collect()
    }

    fn files_under(
        &self,
        prefix: &str,
        scope: &Scope,
    ) -> Box<dyn Iterator<Item = (FileId, &str)> + '_> {
        let (catalog, scope) = (self.snapshot.catalog(), scope.clone());
        let files =
            catalog.rows_under(prefix).map(|row| (FileId(row), catalog.facts(catalog.row(row))));
        Box::new(
            files.filter_map(move |(file, facts)| scope.holds(facts).then_some((file, facts.path))),
        )
    }

    fn files(&self, scope: &Scope) -> Result<Vec<FileId>> {
        Ok(self.snapshot.catalog().rows_in_scope(scope)?.ones().map(FileId).collect())
    }

    fn file_count(&self, scope: &Scope) -> Result<usize> {
        Ok(self.snapshot.catalog().rows_in_scope(scope)?.count_ones(..))
    }

    fn project_sizes(&self, scope: &Scope) -> Result<BTreeMap<String, ProjectSize>> {
        let whole = Scope::default();
        if scope.revisions != whole.revisions {
            return ProjectSize::count(self, scope);
        }
        let mut sizes = match self.sizes.get() {
            Some(sizes) => sizes.clone(),
            None => {
                ProjectSize::count(self, &whole).map(|it| self.sizes.get_or_init(|| it))?.clone()
            }
        };
        sizes.retain(|project, _| scope.allows(project));
        Ok(sizes)
    }

    fn names_under(&self, prefix: &str, scope: &Scope) -> Vec<&str> {
        let rows_under = |prefix: &str| self.snapshot.catalog().rows_under(prefix);
        fathom_store::names_under(prefix, scope, rows_under, |file| self.facts(file))
    }

    fn files_ending(&self, ending: &str, scope: &Scope) -> Vec<FileId> {
        let files = self.snapshot.catalog().rows_ending(ending).into_iter().map(FileId);
        files.filter(|&file| scope.holds(self.facts(file))).collect()
    }

    fn files_flagged(&self, mask: u8, scope: &Scope) -> Result<Vec<FileId>> {
        let files = self.snapshot.catalog().rows_flagged(mask)?.into_iter().map(FileId);
        Ok(files.filter(|&file| scope.holds(self.facts(file))).collect())
    }

    fn select(
        &self,
        plan: &Plan,
        scope: &Scope,
        content_verifier: &dyn ContentVerifier,
    ) -> Result<Selection<'_>> {
        select::run(&self.snapshot, plan, scope, content_verifier)
    }

    fn holders(
        &self,
        pattern: &TermPattern,
        role: Role,
        scope: &Scope,
    ) -> Result<Vec<(FileId, Vec<usize>)>> {
        let found = self.snapshot.find(&Lookup::Term(pattern.clone(), role))?;
        let mut holders = Vec::new();
        for (blob, _) in found.blobs() {
            self.snapshot.catalog().holders(blob, |row| {
                if scope.holds(self.facts(FileId(row))) {
                    holders.push((FileId(row), found.chunks(blob)));
                }
            })?;
        }
        holders.sort_unstable_by_key(|&(file, _)| file);
        self.check().map(|()| holders)
    }

    fn holder_set(
        &self,
        patterns: &[TermPattern],
        role: Role,
        scope: &Scope,
    ) -> Result<Box<dyn HolderSet + '_>> {
        Ok(Box::new(holder_set::Holders::find(&self.snapshot, patterns, role, scope)?))
    }

    fn terms(
        &self,
        pattern: &TermPattern,
        role: Role,
        files: &[FileId],
    ) -> Result<Vec<(String, usize)>> {
        let mut rows = FixedBitSet::with_capacity(self.snapshot.catalog().row_count());
        rows.extend(files.iter().map(|file| file.0));
        self.check()?;
        Ok(self.snapshot.count_terms(pattern, role, &rows, usize::MAX)?)
    }

    fn commonest_terms(
        &self,
        pattern: &TermPattern,
        role: Role,
        scope: &Scope,
        limit: usize,
    ) -> Result<Vec<(String, usize)>> {
        let rows = self.snapshot.catalog().rows_in_scope(scope)?;
        self.check()?;
        Ok(self.snapshot.count_terms(pattern, role, &rows, limit)?)
    }

    fn facts(&self, file: FileId) -> Facts<'_> {
        let catalog = self.snapshot.catalog();
        catalog.facts(catalog.row(file.0))
    }

    fn all_facts<'a>(&'a self) -> Result<Box<dyn Fn(FileId) -> Facts<'a> + Sync + 'a>> {
        let catalog = self.snapshot.catalog();
        let row = catalog.all_rows()?;
        Ok(Box::new(move |file| catalog.facts(row(file.0))))
    }

    fn project_and_language(&self, file: FileId) -> (&str, Language) {
        let catalog = self.snapshot.catalog();
        let Facts { project, language, .. } = catalog.facts(catalog.row_without_path(file.0));
        (project, language)
    }

    fn stamp(&self, file: FileId) -> Result<Stamp> {
        Ok(self.snapshot.catalog().stamp(file.0)?)
    }

    fn blob(&self, file: FileId) -> Result<fathom_store::BlobKey> {
        Ok(self.snapshot.blob_key(file.0)?)
    }

    fn entry(&self, file: FileId) -> Result<Entry> {
        Ok(self.snapshot.entry(file.0)?)
    }

    fn text_size(&self, file: FileId) -> Result<TextSize> {
        let blob = self.blob(file)?;
        Ok(TextSize { lines: blob.line_count(), bytes: blob.text_length() })
    }

    fn content(&self, file: FileId) -> Result<Box<dyn Content + '_>> {
        let blob = self.blob(file)?;
        Ok(Box::new(EmbeddedContent { blob, language: self.project_and_language(file).1 }))
    }
}

struct EmbeddedContent<'a> {
    blob: Blob<'a>,
    language: Language,
}

impl Content for EmbeddedContent<'_> {
    fn language(&self) -> Language {
        self.language
    }

    fn places(&self) -> Result<Vec<ChunkStart>> {
        Ok(self.blob.places()?)
    }

    fn chunk(&self, index: usize) -> Result<Chunk> {
        Ok(self.blob.chunk(index)?)
    }

    fn chunk_text(&self, index: usize) -> Result<String> {
        Ok(self.blob.chunk_text(index)?)
    }

    fn text(&self) -> Result<String> {
        Ok(self.blob.text()?)
    }

    fn original(&self) -> Result<Original<Vec<u8>>> {
        Ok(self.blob.original()?)
    }
}

//! One generation of an index in a cluster.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use fathom_error::{Error, ErrorKind, Result};
use fathom_opensearch::{Collection, Version};
use fathom_store::{
    Content, ContentVerifier, Entry, Facts, FileId, HolderSet, Label, LeftOut, ListedHolders,
    PathRanges, Plan, ProjectSize, Reader, Role, Scope, Selection, SourceMeta, Stamp, TermPattern,
    TextSize,
};
use parking_lot::Mutex;

use super::catalog::Catalog;
use super::content::{ClusterContent, MOST_CHUNKS_AT_ONCE, MOST_PREFETCHED};
use super::root::{self, Root, Seen};
use super::search::{self, SearchedFiles, SearchedFilesCache, dsl};
use super::{Clustered, Fault, objects};

/// For so long after it was known to be the newest, a reader counts on its generation being whole.
pub(super) const LONGEST_TRUST: Duration = Duration::from_secs(2);

pub(super) struct ClusterReader {
    pub(super) store: Clustered,
    pub(super) root: Root,
    pub(super) catalog: Catalog,
    pub(super) searched_files: SearchedFilesCache,
    /// When this was last known to be the newest generation, and the root's version then.
    confirmed: Mutex<(Instant, Option<Version>)>,
    /// Held by the thread that counts the documents.
    counting: Mutex<()>,
    /// Whether some of its documents are known to be gone, or going.
    is_void: AtomicBool,
    size: OnceLock<u64>,
}

impl ClusterReader {
    pub(super) fn new(store: Clustered, seen: Seen, asked: Instant, catalog: Catalog) -> Self {
        ClusterReader {
            store,
            root: seen.root,
            catalog,
            searched_files: SearchedFilesCache::default(),
            confirmed: Mutex::new((asked, seen.version)),
            counting: Mutex::default(),
            is_void: AtomicBool::new(false),
            size: OnceLock::new(),
        }
    }

    /// Does something in the cluster, and refuses the answer if documents of this generation may
    /// have been collected by then.
    pub(super) fn ask<T>(&self, question: impl FnOnce(&Collection) -> Result<T>) -> Result<T> {
        let collection = &self.store.collection;
        let answer = question(collection).inspect_err(|error| self.note_loss(error))?;
        // Half of the time is left for clocks that disagree.
        let trust = LONGEST_TRUST.min(Duration::from_secs(self.root.keep_seconds / 2));
        if self.confirmed.lock().0.elapsed() >= trust {
            self.is_newest()?;
        }
        if self.is_void.load(Relaxed) {
            return Err(Fault::Superseded(collection.to_string()).into());
        }
        Ok(answer)
    }

    /// An index that is made under the name of a deleted one gives its numbers to other files.
    fn note_loss(&self, error: &Error) {
        self.is_void.fetch_or(error.kind() == ErrorKind::NoIndex, Relaxed);
    }

    /// Asks the cluster, and notes if this generation is no longer whole.
    fn is_newest(&self) -> Result<bool> {
        let (asked, (_, known)) = (Instant::now(), *self.confirmed.lock());
        let mut version = self.store.collection.version(root::ID)?;
        if version != known {
            let newest = Root::read(&self.store.collection)?;
            if newest.root.edition != self.root.edition {
                self.is_void.fetch_or(!newest.root.keeps_whole(&self.root), Relaxed);
                return Ok(false);
            }
            version = newest.version;
        }
        *self.confirmed.lock() = (asked, version);
        Ok(true)
    }

    /// A lost shard that was replaced by an empty one answers as if nothing were amiss.
    fn check_inventory_if_due(&self) {
        let Clustered { read_inventory: inventory, collection, .. } = &self.store;
        if let Some(_only_one) = self.counting.try_lock()
            && !inventory.is_recent(&self.root)
            && let Ok(is_whole) = inventory.take(collection, &self.root, &self.catalog)
        {
            self.is_void.fetch_or(!is_whole, Relaxed);
        }
    }

    pub(super) fn objects(&self, ids: &[String]) -> Result<Vec<Vec<u8>>> {
        let objects = self.ask(|collection| objects::fetch(collection, ids))?;
        objects.into_iter().collect::<Option<_>>().ok_or_else(|| self.lost())
    }

    /// The files whose documents have these numbers, which the cluster gave.
    pub(super) fn numbered(&self, numbers: &[u64]) -> Result<Vec<FileId>> {
        self.catalog.numbered(numbers)?.ok_or_else(|| dsl::unintelligible(&self.store.collection))
    }

    pub(super) fn lost(&self) -> Error {
        Fault::damaged(&self.store.collection, "the content of a file is lost")
    }

    fn verify_content(&self) -> Result<()> {
        if !self.ask(|collection| {
            self.store.read_inventory.take(collection, &self.root, &self.catalog)
        })? {
            return Err(self.lost());
        }
        self.catalog.load(&self.catalog.projects)?;
        let mut ids: Vec<_> =
            self.catalog.layers().map(|(it, _)| objects::catalog_id(it)).collect();
        for file in self.catalog.files() {
            self.catalog.entry(file)?;
            ids.extend(self.catalog.stored(file).object_ids());
            if ids.len() >= MOST_CHUNKS_AT_ONCE {
                self.objects(&std::mem::take(&mut ids))?;
            }
        }
        self.objects(&ids).map(drop)
    }
}

impl Reader for ClusterReader {
    fn label(&self) -> &Label {
        &self.root.label
    }

    fn source_meta(&self) -> Result<&SourceMeta> {
        Ok(&self.catalog.source_meta)
    }

    fn omissions(&self) -> Result<Vec<LeftOut>> {
        self.catalog.left_out(&PathRanges::ALL)
    }

    fn check(&self) -> Result<()> {
        self.catalog.check()
    }

    fn is_current(&self) -> bool {
        self.check_inventory_if_due();
        self.is_newest().inspect_err(|error| self.note_loss(error)).unwrap_or(false)
            && !self.is_void.load(Relaxed)
            && self.check().is_ok()
    }

    fn size(&self) -> u64 {
        let known = self.size.get().copied();
        let asked =
            || self.store.collection.size().ok().map(|size| *self.size.get_or_init(|| size));
        known.or_else(asked).unwrap_or(0)
    }

    fn verify(&self) -> Vec<Error> {
        self.verify_content().err().into_iter().collect()
    }

    fn generation(&self, project: &str) -> u64 {
        self.root.parts.get(project).map_or(0, |listed| listed.generation)
    }

    fn projects(&self, scope: &Scope) -> Vec<String> {
        self.catalog.live_projects().filter(|name| scope.allows(name)).map(str::to_owned).collect()
    }

    fn files_under(
        &self,
        prefix: &str,
        scope: &Scope,
    ) -> Box<dyn Iterator<Item = (FileId, &str)> + '_> {
        Box::new(self.catalog.files_under(prefix, scope).map(|(file, it)| (file, it.path)))
    }

    fn files(&self, scope: &Scope) -> Result<Vec<FileId>> {
        self.catalog.files_in(scope)
    }

    fn file_count(&self, scope: &Scope) -> Result<usize> {
        Ok(self.catalog.holdings_in(scope)?.files.len() as usize)
    }

    fn project_sizes(&self, scope: &Scope) -> Result<BTreeMap<String, ProjectSize>> {
        self.catalog.sizes_in(scope).map_or_else(|| ProjectSize::count(self, scope), Ok)
    }

    fn names_under(&self, prefix: &str, scope: &Scope) -> Vec<&str> {
        // The check reports a failure, here and below.
        self.catalog.names_under(prefix, scope).unwrap_or_default()
    }

    fn files_ending(&self, ending: &str, scope: &Scope) -> Vec<FileId> {
        self.catalog.files_ending(ending, scope).unwrap_or_default()
    }

    fn select(
        &self,
        plan: &Plan,
        scope: &Scope,
        content_verifier: &dyn ContentVerifier,
    ) -> Result<Selection<'_>> {
        search::select(self, plan, scope, content_verifier)
    }

    fn holders(
        &self,
        pattern: &TermPattern,
        role: Role,
        scope: &Scope,
    ) -> Result<Vec<(FileId, Vec<usize>)>> {
        search::holders(self, std::slice::from_ref(pattern), role, scope)
    }

    fn holder_set(
        &self,
        patterns: &[TermPattern],
        role: Role,
        scope: &Scope,
    ) -> Result<Box<dyn HolderSet + '_>> {
        Ok(Box::new(ListedHolders::new(search::holders(self, patterns, role, scope)?)))
    }

    fn terms(
        &self,
        pattern: &TermPattern,
        role: Role,
        files: &[FileId],
    ) -> Result<Vec<(String, usize)>> {
        let searched = SearchedFiles::new(self.catalog.holdings_of(files)?);
        search::terms(self, (pattern, role), &searched, usize::MAX)
    }

    fn commonest_terms(
        &self,
        pattern: &TermPattern,
        role: Role,
        scope: &Scope,
        limit: usize,
    ) -> Result<Vec<(String, usize)>> {
        let searched = self.searched_files.of(&self.catalog, scope)?;
        search::terms(self, (pattern, role), &searched, limit)
    }

    fn entry(&self, file: FileId) -> Result<Entry> {
        self.catalog.entry(file)
    }

    fn facts(&self, file: FileId) -> Facts<'_> {
        self.catalog.facts(file)
    }

    fn blob(&self, file: FileId) -> Result<fathom_store::BlobKey> {
        Ok(self.catalog.try_stored(file)?.blob())
    }

    fn stamp(&self, file: FileId) -> Result<Stamp> {
        self.catalog.stamp(file)
    }

    fn text_size(&self, file: FileId) -> Result<TextSize> {
        let header = self.catalog.try_stored(file)?.header;
        Ok(TextSize { lines: header.lines.get(), bytes: header.bytes.get() })
    }

    fn content(&self, file: FileId) -> Result<Box<dyn Content + '_>> {
        Ok(Box::new(ClusterContent::new(self, file)?))
    }

    fn prefetch(&self, chunks: &[(FileId, Range<usize>)]) -> Result<()> {
        let existing = chunks.iter().flat_map(|(file, Range { start, end })| {
            let end = self.catalog.stored(*file).chunk_count().min(*end);
            (*start..end).map(|chunk| (*file, chunk))
        });
        // More could push the first out of the cache before they are read.
        self.cache_chunks(existing.take(MOST_PREFETCHED))
    }
}

//! Reading an index.

mod buffers;
mod file_names;
mod memory_file;
mod overlay;
pub(crate) mod paged_hits;
mod references;
mod resolvers;

use std::collections::BTreeSet;
use std::sync::{Arc, OnceLock};
use std::time::{Duration, SystemTime};

use encoding_rs::Encoding;
use fathom_error::CancellationToken;
use fathom_resolve::FileCache;
use fathom_store::{BlobKey, FileId, Reader, RevisionSet, Scope};
use parking_lot::Mutex;
use quick_cache::sync::Cache;

use crate::config::GlobTable;
use crate::error::Cause;
use crate::matching::{ChunkCache, Document};
use crate::walk::Filters;
use crate::{Config, Error, File, ProjectConfig, Result, RevisionRange, history_data, scip_store};

pub use buffers::Buffer;
pub(crate) use file_names::{FileNames, FolderRun, Letters};
pub(crate) use memory_file::MemoryFile;
pub(crate) use overlay::{Overlay, OverlayRow, Past};

/// For how many files the encoding is kept, which it takes all their bytes to tell.
const MOST_ENCODINGS: usize = 1024;
/// For how many sets of revisions the file finder's table is kept.
const MOST_FILE_NAMES: usize = 4;
/// Of how many projects it is kept whether they have architectures.
const MOST_PROJECTS_KNOWN: usize = 256;
/// Reading a chunk takes about this many times its length in memory.
const MEMORY_PER_CHUNK_BYTE: usize = 4;

/// An index at one moment, as one caller may see it. Cheap to clone.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) reader: Arc<dyn Reader>,
    pub(crate) scope: Scope,
    pub(crate) shared: Arc<Shared>,
    /// The name of the revision in view, as it was given.
    pub(crate) revision: Option<Arc<str>>,
    /// The revision in view, if it is not indexed.
    pub(crate) past: Option<Arc<Past>>,
    /// The files in memory, if there are any. It is then the `reader` too.
    pub(crate) overlay: Option<Arc<Overlay>>,
    /// The architecture whose definitions navigation puts first.
    pub(crate) architecture: Option<Arc<str>>,
    pub(crate) cancellation: CancellationToken,
    reserve: Arc<dyn Fn(usize) -> bool + Send + Sync>,
}

/// What all views of one snapshot have in common, whatever their scopes.
pub(crate) struct Shared {
    pub(crate) history: history_data::Shared,
    pub(crate) resolvers: resolvers::Resolvers,
    pub(crate) references: references::ReferenceTables,
    /// Where navigation keeps the lists that are read page by page.
    pub(crate) paged_hits: paged_hits::PagedHits,
    /// The SCIP store as it was last seen. An import replaces it without a new snapshot.
    pub(crate) scip: Mutex<Option<Arc<scip_store::Store>>>,
    pub(crate) caches: Caches,
    filters: OnceLock<Option<Filters>>,
    /// By the number of an indexed revision, its place among the versions of its repository.
    pub(crate) revision_places: OnceLock<Vec<u32>>,
    pub(crate) encodings: OnceLock<Option<GlobTable<&'static Encoding>>>,
    /// The encodings that files were found in, by blob and stated encoding.
    pub(crate) found_encodings: Cache<(BlobKey, Option<&'static str>), Option<&'static str>>,
    pub(crate) file_names: Cache<RevisionSet, Arc<FileNames>>,
    pub(crate) projects_with_architectures: Cache<(String, Scope), bool>,
}

/// What is known of blobs. It belongs to the index, so that it outlives an update.
#[derive(Clone, Default)]
pub(crate) struct Caches {
    pub(crate) parsed_files: FileCache,
    pub(crate) chunks: Arc<ChunkCache>,
}

impl Snapshot {
    pub(crate) fn new(
        reader: Arc<dyn Reader>,
        storage: Arc<history_data::HistoryStorage>,
        caches: Caches,
    ) -> Snapshot {
        let shared = Arc::new(Shared {
            history: history_data::Shared::new(storage),
            resolvers: resolvers::Resolvers::default(),
            references: references::ReferenceTables::default(),
            paged_hits: paged_hits::PagedHits::default(),
            scip: Mutex::default(),
            caches,
            filters: OnceLock::new(),
            revision_places: OnceLock::new(),
            encodings: OnceLock::new(),
            found_encodings: Cache::new(MOST_ENCODINGS),
            file_names: Cache::new(MOST_FILE_NAMES),
            projects_with_architectures: Cache::new(MOST_PROJECTS_KNOWN),
        });
        Snapshot {
            reader,
            scope: Scope::default(),
            shared,
            revision: None,
            past: None,
            overlay: None,
            architecture: None,
            cancellation: CancellationToken::default(),
            reserve: Arc::new(|_| true),
        }
    }

    /// A view in which nothing shows but these projects, as far as they show in this one.
    pub fn only_projects(&self, names: impl IntoIterator<Item = impl Into<String>>) -> Snapshot {
        let kept: BTreeSet<String> =
            names.into_iter().map(Into::into).filter(|name| self.scope.allows(name)).collect();
        let mut view = self.clone();
        view.scope.projects = Some(Arc::new(kept));
        view
    }

    pub(crate) fn in_scope(&self, scope: Scope) -> Snapshot {
        Snapshot { scope, ..self.clone() }
    }

    /// A view whose blames, diffs, patches and function logs end with
    /// [`ErrorKind::Stopped`](crate::ErrorKind::Stopped) once `cancellation` is cancelled.
    pub fn until(&self, cancellation: CancellationToken) -> Snapshot {
        Snapshot { cancellation, ..self.clone() }
    }

    /// A view that tells `reserve` about how many bytes of memory a piece of its work is to take,
    /// and again as that grows. `reserve` may wait for them. If it says no, the work ends with
    /// [`ErrorKind::Stopped`](crate::ErrorKind::Stopped).
    pub fn reserving(self, reserve: impl Fn(usize) -> bool + Send + Sync + 'static) -> Snapshot {
        Snapshot { reserve: Arc::new(reserve), ..self }
    }

    pub(crate) fn reserve(&self, bytes: usize) -> Result<()> {
        if (self.reserve)(bytes) { Ok(()) } else { Err(Error::stopped()) }
    }

    /// Opens a file, once there is time and memory to read its chunks.
    pub(crate) fn document(&self, file: FileId) -> Result<Document<'_>> {
        self.cancellation.check()?;
        self.document_regardless(file)
    }

    /// A [`document`](Self::document), even if the work is cancelled.
    pub(crate) fn document_regardless(&self, file: FileId) -> Result<Document<'_>> {
        let document = Document::cached(&*self.reader, file, &self.shared.caches.chunks)?;
        let size = self.reader.text_size(file)?.bytes as usize;
        self.reserve(document.longest_chunk(size) * MEMORY_PER_CHUNK_BYTE)?;
        Ok(document)
    }

    /// Whether no update has been published since this was opened.
    pub fn is_current(&self) -> bool {
        self.reader.is_current()
    }

    /// Whether files that an `older` snapshot shows have been excluded or ignored since.
    pub fn has_purged_since(&self, older: &Snapshot) -> bool {
        self.reader.label().purged != older.reader.label().purged
    }

    /// Whether the globs that this was indexed by leave out all that those of `config` do.
    pub fn has_exclusions_of(&self, config: &Config) -> bool {
        // Damage shows when the index is used, and is repaired by an update.
        let Ok(stored) = self.reader.source_meta() else { return true };
        let obeys = |(exclude, include): (&[String], &[String]), wanted: (&[String], &[String])| {
            wanted.0.iter().all(|glob| exclude.contains(glob))
                && (wanted.1.is_empty()
                    || !include.is_empty() && include.iter().all(|glob| wanted.1.contains(glob)))
        };
        let project_obeys = |project: &ProjectConfig| {
            let own = stored.project_globs.get(&project.name).cloned().unwrap_or_default();
            obeys((&own.exclude, &own.include), (&project.exclude, &project.include))
        };
        obeys((&stored.exclude, &stored.include), (&config.index.exclude, &config.index.include))
            && config.projects.iter().all(project_obeys)
    }

    /// The names of the projects, sorted.
    pub fn projects(&self) -> Vec<String> {
        self.reader.projects(&self.scope)
    }

    /// The folder that is a project, or the empty path if its files lie in the source root.
    pub fn project_folder<'a>(&self, project: &'a str) -> &'a str {
        let is_folder = || match self.past {
            Some(_) => self.is_folder(project),
            // A cluster can tell this without fetching the project's catalog.
            None => self.reader.names_under(project, &self.scope).contains(&"/"),
        };
        if self.reader.label().has_project_folders && is_folder() { project } else { "" }
    }

    /// When an update last changed the index.
    pub fn updated(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(self.reader.label().updated)
    }

    /// The file at `path`.
    pub fn file(&self, path: &str) -> Result<File> {
        self.describe(self.find(path)?)
    }

    /// A short name for the content of the file at `path`, which changes when that does.
    pub fn version_of(&self, path: &str) -> Result<String> {
        let key = self.reader.entry(self.find(path)?)?.blob;
        Ok(key.0.iter().take(6).map(|byte| format!("{byte:02x}")).collect())
    }

    /// Whether the caller may know of a file that is, or once was, at `path`. A folder ends in `/`.
    pub(crate) fn admits(&self, path: &str) -> bool {
        (self.scope.projects.is_none() || self.scope.allows(&self.reader.label().project_of(path)))
            && self.filters().is_some_and(|filters| filters.admit_path(path).is_ok())
    }

    /// Whether the caller may know of all below `folder`, which is empty or ends in `/`.
    pub(crate) fn admits_all(&self, folder: &str) -> bool {
        self.sees_projects_in(folder) && self.filters().is_some_and(|it| it.admit_all(folder))
    }

    /// Whether no project in `folder`, which is empty or ends in `/`, is hidden.
    pub(crate) fn sees_projects_in(&self, folder: &str) -> bool {
        let spans_projects = folder.is_empty() && self.reader.label().has_project_folders;
        if spans_projects { self.scope.projects.is_none() } else { self.admits(folder) }
    }

    /// `None` if the globs cannot be read, and then nothing is admitted.
    fn filters(&self) -> Option<&Filters> {
        let read = || Filters::of(self.reader.source_meta().ok()?).ok();
        self.shared.filters.get_or_init(read).as_ref()
    }

    pub(crate) fn find(&self, path: &str) -> Result<FileId> {
        self.find_in(path, &self.scope)
    }

    /// The newest version of a file among the revisions of `scope`.
    pub(crate) fn find_in(&self, path: &str, scope: &Scope) -> Result<FileId> {
        let first = self.reader.files_under(path, scope).next();
        let found = first.filter(|&(_, found)| found == path).map(|(file, _)| file);
        found.ok_or_else(|| self.not_found(path))
    }

    pub(crate) fn not_found(&self, path: &str) -> Error {
        if let Err(damage) = self.reader.check() {
            return damage;
        }
        match self.revision() {
            Some(revision) => Cause::NotFound(format!("{path} in revision {revision}")).into(),
            None => Cause::NotFound(path.to_owned()).into(),
        }
    }

    pub(crate) fn describe(&self, file: FileId) -> Result<File> {
        self.describe_in(file, &self.scope.revisions)
    }

    /// Of the revisions that hold the file, only those `asked` for are named.
    pub(crate) fn describe_in(&self, file: FileId, asked: &RevisionSet) -> Result<File> {
        let entry = self.reader.entry(file)?;
        let revisions = match self.revision().filter(|_| file == Past::FILE) {
            Some(name) => vec![RevisionRange::only(name, 0)],
            None => self.shared_revisions(asked, &entry.revisions)?,
        };
        Ok(File::new(entry, self.reader.text_size(file)?, revisions))
    }
}

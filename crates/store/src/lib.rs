//! The interface to storage, and what all stores share: the catalog, chunks, lookups, plans and ranks.
//!
//! The interface sits above postings: a store is given a [`Plan`] and a [`Scope`] and returns
//! candidate files in rank order. Analysis and the final word on every match stay with the engine,
//! so all stores give the same answers.

pub mod batches;
mod blob;
pub mod catalog;
mod category;
mod chunk;
mod entry;
mod file_sets;
mod gallop;
mod holder_set;
mod lookup;
mod omission;
mod path_ranges;
mod paths;
mod pattern;
mod plan;
mod progress;
pub mod rank;
mod revisions;
mod selection;
mod source_meta;
mod transfer;

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::ffi::OsStr;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use fathom_error::{Error, Result};
use fathom_syntax::{Language, Settings};
use serde::{Deserialize, Serialize};

pub use blob::{BlobKey, NewBlob, Original};
pub use category::{Category, category_in, guess_category};
pub use chunk::{
    CHUNK_LENGTH, Chunk, ChunkStart, ChunkSymbol, Identifiers, IndexedText, Packer, Piece,
    decompress, decompress_first,
};
pub use entry::{Entry, ProjectSize, Totals};
pub use fathom_disk::Stamp;
pub use file_sets::{FileSetEdit, FileSets, SCIP_SET, SETTINGS_SET, SetListing, until_first};
pub use gallop::gallop;
pub use holder_set::{HolderSet, ListedHolders};
pub use lookup::{BlobHits, Lookup, MatchTier, Role};
pub use omission::{LeftOut, Reason};
pub use path_ranges::PathRanges;
pub use paths::{PathPattern, PathStep};
pub use pattern::{TermPattern, Test};
pub use plan::{Clause, FileFilter, Filter, Order, Plan, Versions, compression};
pub use progress::{Progress, Reporter};
pub use revisions::{RevisionSet, WORKING_TREE};
pub use selection::{Candidate, CandidateChunks, ContentVerifier, Reading, Remainder, Selection};
pub use source_meta::{Checkout, IndexedRevision, ProjectGlobs, SourceMeta};
pub use transfer::transfer;

/// Another indexer published first, so the update of the index with this name must restart.
#[derive(Debug, thiserror::Error)]
#[error("the index {0} is being updated by another indexer, which got there first")]
pub struct Overtaken(pub String);

/// The few facts that describe an index as a whole.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct Label {
    pub source: String,
    pub has_project_folders: bool,
    /// Whether the source root held nothing, as is usual where all projects lie elsewhere.
    pub is_source_empty: bool,
    /// Stands for how files are read. When it differs, no file counts as unchanged.
    pub recipe: String,
    /// By language, a fingerprint of its analyser's version and settings.
    pub analysers: BTreeMap<String, String>,
    /// A fingerprint of the overrides of language, encoding and category.
    pub overrides: String,
    /// The globs of the branches and tags that are indexed.
    pub revisions: Vec<String>,
    /// In seconds since 1970.
    pub updated: u64,
    /// Rises with each update, whatever the clock does. The first release wrote none.
    pub serial: u64,
    /// The serial of the last update that erased files because they were excluded.
    pub purged: u64,
}

impl Label {
    /// The label of an update that `started` so long after 1970. The time keeps the serial rising
    /// where the last label was lost.
    pub fn renewed(&self, started: Duration) -> Label {
        let serial = self.serial.saturating_add(1).max(started.as_micros() as u64);
        Label { updated: started.as_secs(), serial, ..self.clone() }
    }

    /// The project that a file belongs to, or a folder that ends in `/`.
    pub fn project_of<'a>(&'a self, path: &'a str) -> Cow<'a, str> {
        match path.split_once('/') {
            Some((folder, _)) if self.has_project_folders => folder.into(),
            _ => Path::new(&self.source).file_name().map_or("root".into(), OsStr::to_string_lossy),
        }
    }
}

/// The part of an index that a caller sees.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub struct Scope {
    /// `None` allows all.
    pub projects: Option<Arc<BTreeSet<String>>>,
    /// Numbered as in [`SourceMeta::revisions`].
    pub revisions: RevisionSet,
}

impl Default for Scope {
    fn default() -> Scope {
        Scope { projects: None, revisions: RevisionSet::only(WORKING_TREE) }
    }
}

impl Scope {
    #[inline]
    pub fn allows(&self, project: &str) -> bool {
        self.projects.as_ref().is_none_or(|projects| projects.contains(project))
    }

    #[inline]
    pub fn holds(&self, file: Facts<'_>) -> bool {
        file.revisions.intersects(&self.revisions) && self.allows(file.project)
    }
}

/// One version of one file, within one [`Reader`].
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct FileId(pub usize);

pub trait Store: Send + Sync {
    fn exists(&self) -> bool;
    fn label(&self) -> Result<Label>;
    fn read(&self) -> Result<Arc<dyn Reader>>;
    /// Starts the only running update.
    fn write(&self) -> Result<Box<dyn Update>>;
    /// Starts an update of a few paths, which need not look for damage elsewhere.
    fn write_paths(&self) -> Result<Box<dyn Update>> {
        self.write()
    }
    /// Returns once nothing is left on disk of the files that any [`Commit`] has purged.
    fn finish_purging(&self, _progress: &Progress) -> Result<()> {
        Ok(())
    }
}

/// An index at one moment.
pub trait Reader: Send + Sync {
    fn label(&self) -> &Label;
    fn source_meta(&self) -> Result<&SourceMeta>;
    /// What is in the source and not in the index, sorted.
    fn omissions(&self) -> Result<Vec<LeftOut>>;
    /// Fails if one of the methods that cannot fail has met damage, and so may have missed a file.
    fn check(&self) -> Result<()> {
        Ok(())
    }
    fn is_current(&self) -> bool;
    fn size(&self) -> u64;
    fn verify(&self) -> Vec<Error>;
    /// Rises whenever a project's files are replaced, in a store that several indexers share.
    fn generation(&self, _project: &str) -> u64 {
        0
    }

    /// Sorted.
    fn projects(&self, scope: &Scope) -> Vec<String>;
    /// The files whose paths start with `prefix`, sorted by path and then the newest first.
    fn files_under(
        &self,
        prefix: &str,
        scope: &Scope,
    ) -> Box<dyn Iterator<Item = (FileId, &str)> + '_>;
    /// All files in `scope`, in no order. A store may spare itself reading their paths.
    fn files(&self, scope: &Scope) -> Result<Vec<FileId>> {
        Ok(self.files_under("", scope).map(|(file, _)| file).collect())
    }
    /// How many files `scope` holds.
    fn file_count(&self, scope: &Scope) -> Result<usize> {
        Ok(self.files(scope)?.len())
    }
    /// For each project that has files in `scope`.
    fn project_sizes(&self, scope: &Scope) -> Result<BTreeMap<String, ProjectSize>> {
        ProjectSize::count(self, scope)
    }
    /// The names directly below `prefix`, a folder's with its slash. Sorted, each once.
    fn names_under(&self, prefix: &str, scope: &Scope) -> Vec<&str>;
    /// The files whose paths are `ending`, or end in a slash and that. Sorted by path.
    fn files_ending(&self, ending: &str, scope: &Scope) -> Vec<FileId>;
    /// The files that have any of the flags in `mask`, in no order.
    fn files_flagged(&self, mask: u8, scope: &Scope) -> Result<Vec<FileId>> {
        let files = self.files_under("", scope).map(|(file, _)| file);
        Ok(files.filter(|&file| self.facts(file).flags & mask != 0).collect())
    }
    /// Every file that matches the plan, and perhaps more.
    fn select(
        &self,
        plan: &Plan,
        scope: &Scope,
        content_verifier: &dyn ContentVerifier,
    ) -> Result<Selection<'_>>;

    /// The files where a matching term plays `role`, each with the chunks where it does.
    /// Sorted by path. It costs what the answer does, where `select` costs a pass over all files.
    fn holders(
        &self,
        pattern: &TermPattern,
        role: Role,
        scope: &Scope,
    ) -> Result<Vec<(FileId, Vec<usize>)>>;

    /// The [`holders`](Reader::holders) of any of `patterns`. A store may spare itself listing
    /// the chunks of each, which for a common word is most of the work.
    fn holder_set(
        &self,
        patterns: &[TermPattern],
        role: Role,
        scope: &Scope,
    ) -> Result<Box<dyn HolderSet + '_>> {
        let mut all = Vec::new();
        for pattern in patterns {
            all.extend(self.holders(pattern, role, scope)?);
        }
        Ok(Box::new(ListedHolders::new(all)))
    }

    /// The matching terms that play `role` in any of `files`, each with the number of those files.
    /// Of very many, a store may give only the most widespread.
    fn terms(
        &self,
        pattern: &TermPattern,
        role: Role,
        files: &[FileId],
    ) -> Result<Vec<(String, usize)>>;

    /// The [`terms`](Reader::terms) of all files in `scope`. A store may leave out those that are
    /// in fewer files than `_limit` others.
    fn commonest_terms(
        &self,
        pattern: &TermPattern,
        role: Role,
        scope: &Scope,
        _limit: usize,
    ) -> Result<Vec<(String, usize)>> {
        self.terms(pattern, role, &self.files(scope)?)
    }

    fn entry(&self, file: FileId) -> Result<Entry>;
    /// The parts of the entry that cost nothing to ask for.
    fn facts(&self, file: FileId) -> Facts<'_>;
    /// Gives [`facts`](Reader::facts) for less to a caller that asks about most files.
    fn all_facts<'a>(&'a self) -> Result<Box<dyn Fn(FileId) -> Facts<'a> + Sync + 'a>> {
        Ok(Box::new(|file| self.facts(file)))
    }
    /// For a pass over many files. A store may spare itself reading the path.
    fn project_and_language(&self, file: FileId) -> (&str, Language) {
        let Facts { project, language, .. } = self.facts(file);
        (project, language)
    }
    fn stamp(&self, file: FileId) -> Result<Stamp>;
    fn blob(&self, file: FileId) -> Result<BlobKey>;
    fn text_size(&self, file: FileId) -> Result<TextSize>;
    fn content(&self, file: FileId) -> Result<Box<dyn Content + '_>>;
    /// Says that these chunks are read next, as far as their files have them, so that a distant
    /// store can send them together.
    fn prefetch(&self, _chunks: &[(FileId, Range<usize>)]) -> Result<()> {
        Ok(())
    }
}

/// [`Reader::names_under`], given the ids of the files under a prefix and the facts of each.
pub fn names_under<'a>(
    prefix: &str,
    scope: &Scope,
    files_under: impl Fn(&str) -> Range<usize>,
    facts: impl Fn(FileId) -> Facts<'a>,
) -> Vec<&'a str> {
    let (mut files, mut names) = (files_under(prefix), Vec::new());
    while let Some(file) =
        files.by_ref().map(|file| facts(FileId(file))).find(|&it| scope.holds(it))
    {
        let name = file.path[prefix.len()..].split_inclusive('/').next().unwrap_or_default();
        if name.ends_with('/') {
            let (folder, next) = (&file.path[..prefix.len() + name.len()], files.start);
            let is_inside = |place| facts(FileId(next + place)).path.starts_with(folder);
            files.start += gallop(files.len(), is_inside);
        }
        names.push(name);
    }
    names.dedup();
    names
}

#[derive(Clone, Copy)]
pub struct Facts<'a> {
    pub path: &'a str,
    pub project: &'a str,
    pub language: Language,
    pub flags: u8,
    pub revisions: &'a RevisionSet,
}

#[derive(Clone, Copy)]
pub struct TextSize {
    pub lines: u32,
    pub bytes: u32,
}

/// The stored content of one file.
pub trait Content: Sync {
    fn language(&self) -> Language;
    fn places(&self) -> Result<Vec<ChunkStart>>;
    fn chunk(&self, index: usize) -> Result<Chunk>;
    /// A store may unpack this for less than all of the chunk.
    fn chunk_text(&self, index: usize) -> Result<String> {
        Ok(self.chunk(index)?.text().to_owned())
    }
    fn text(&self) -> Result<String>;
    fn original(&self) -> Result<Original<Vec<u8>>>;
}

/// An update under way. Nothing of it shows before [`commit`](Update::commit) succeeds.
pub trait Update: Send + Sync {
    /// The damage that this update repairs.
    fn damage(&self) -> Vec<String>;
    fn previous_label(&self) -> Option<Label>;
    /// The projects that have files, sorted.
    fn previous_projects(&self) -> Vec<String>;
    /// The last update's source metadata, without its omissions.
    fn previous_source_meta(&self) -> Result<Option<SourceMeta>>;
    /// Sorted by path. An entry that still matches its file has its blob in the store.
    fn previous_entries(&self, path_ranges: &PathRanges) -> Result<Vec<Entry>>;
    /// Sorted.
    fn previous_omissions(&self, path_ranges: &PathRanges) -> Result<Vec<LeftOut>>;
    /// Whether a [`Commit`] may be of less than everything.
    fn allows_path_ranges(&self) -> bool;
    /// Whether other indexers may look after other projects, whose sources are not here.
    fn is_shared(&self) -> bool {
        false
    }
    /// Says which projects are walked from their top. Only those can be repaired without a catalog.
    fn reads_whole(&mut self, _is_read: &dyn Fn(&str) -> bool) {}

    /// True if the blob is not stored yet for a file at `path`. The caller must then add it, and
    /// no other is told to.
    fn claim(&self, path: &str, key: BlobKey) -> Result<bool>;
    /// A sink for one thread.
    fn sink(&self) -> Box<dyn Sink + '_>;

    fn commit(self: Box<Self>, commit: Commit<'_>) -> Result<ProjectTotals>;
    /// Ends an update that found nothing to change.
    fn keep(self: Box<Self>) -> Result<ProjectTotals>;
}

/// What an update makes of an index.
pub struct Commit<'a> {
    /// Paths outside the ranges stay as they are.
    pub path_ranges: &'a PathRanges,
    /// Every entry in the ranges, sorted by path.
    pub entries: &'a [Entry],
    pub omissions: &'a [LeftOut],
    pub label: &'a Label,
    pub source_meta: &'a SourceMeta,
    /// For blobs that are moved, and so analysed again.
    pub settings: &'a Settings,
    /// Whether nothing may be left of the files that are dropped, nor of their older versions.
    pub purges: bool,
}

/// By name, for the whole index after an update.
pub type ProjectTotals = BTreeMap<String, Totals>;

pub trait Sink {
    fn add(&mut self, path: &str, blob: NewBlob<'_>) -> Result<()>;
    fn finish(self: Box<Self>) -> Result<()>;
}

//! One project within the whole catalog, and the fetching of its rows.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fathom_error::{Error, ErrorKind, Result};
use fathom_opensearch::Collection;
use fathom_store::{Facts, FileId, RevisionSet, WORKING_TREE};
use parking_lot::Mutex;

use crate::fault::{Fault, LOST_CATALOG};
use crate::part::Part;
use crate::parts::{KnownPart, PartCache};
use crate::root::{Listed, Root};
use crate::summary::Summary;

pub(crate) struct Project {
    pub(crate) name: String,
    pub(crate) listed: Listed,
    pub(crate) summary: Arc<Summary>,
    /// For each of its revision names, that revision's number in the whole index.
    revision_numbers: Vec<Option<u32>>,
    rows: OnceLock<Rows>,
    pub(super) runs: Vec<Run>,
}

pub(super) struct Rows {
    pub(super) part: Arc<Part>,
    /// The revision sets of its catalog, in the numbers of the whole index.
    pub(super) revision_sets: Vec<RevisionSet>,
}

/// Rows of one project that follow each other in the whole list.
#[derive(Clone)]
pub(super) struct Run {
    pub(super) project: usize,
    pub(super) rows: Range<usize>,
    pub(super) first_file: usize,
    pub(super) first_path: String,
}

impl Run {
    pub(super) fn file(&self, row: usize) -> FileId {
        FileId(self.first_file + row - self.rows.start)
    }
}

impl Rows {
    pub(super) fn facts(&self, row: usize) -> Facts<'_> {
        let row = self.part.catalog.row(row);
        Facts { revisions: &self.revision_sets[row.revision_set], ..self.part.catalog.facts(row) }
    }
}

impl Project {
    pub(super) fn new(name: String, known: KnownPart, revision_numbers: Vec<Option<u32>>) -> Self {
        let KnownPart { listed, summary, part } = known;
        let (rows, runs) = Default::default();
        let project = Project { name, listed, summary, revision_numbers, rows, runs };
        part.into_iter().for_each(|part| project.fill(part));
        project
    }

    /// `None` if its rows have not been fetched.
    pub(crate) fn part(&self) -> Option<&Arc<Part>> {
        self.rows.get().map(|rows| &rows.part)
    }

    pub(crate) fn known(&self) -> KnownPart {
        let (listed, summary) = (self.listed.clone(), Arc::clone(&self.summary));
        KnownPart { listed, summary, part: self.part().cloned() }
    }

    pub(super) fn file(&self, row: usize) -> FileId {
        self.runs[self.runs.partition_point(|run| run.rows.start <= row) - 1].file(row)
    }

    fn fill(&self, part: Arc<Part>) {
        let renumber = |own: u32| match own.checked_sub(1) {
            Some(index) => *self.revision_numbers.get(index as usize)?,
            None => Some(WORKING_TREE),
        };
        let sets = part.catalog.revision_sets().iter().map(RevisionSet::numbers);
        let revision_sets = sets.map(|set| set.filter_map(renumber).collect()).collect();
        self.rows.get_or_init(|| Rows { part, revision_sets });
    }
}

/// Fetches the rows of projects when they are first read.
pub(crate) struct Loader {
    collection: Collection,
    parts: Arc<PartCache>,
    /// Held while fetching, so that the threads of a request do not each fetch a catalog.
    fetching: Mutex<()>,
    /// The first failure. Nothing is fetched after it, and a server opens the index again.
    failure: OnceLock<(ErrorKind, String)>,
}

impl Loader {
    pub(crate) fn new(collection: Collection, parts: Arc<PartCache>) -> Loader {
        Loader { collection, parts, fetching: Mutex::default(), failure: OnceLock::new() }
    }

    pub(super) fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |(kind, cause)| Err(Error::new(*kind, cause.clone())))
    }

    pub(super) fn rows<'a>(&self, project: &'a Project) -> Result<&'a Rows> {
        if let Some(rows) = project.rows.get() {
            return Ok(rows);
        }
        self.load([project])?;
        project.rows.get().ok_or_else(|| Fault::damaged(&self.collection, LOST_CATALOG))
    }

    /// Fetches together the rows of those projects that lack them.
    pub(super) fn load<'a>(&self, projects: impl IntoIterator<Item = &'a Project>) -> Result<()> {
        let mut lacking: Vec<_> = projects.into_iter().filter(|it| it.part().is_none()).collect();
        if lacking.is_empty() {
            return Ok(());
        }
        let _one_at_a_time = self.fetching.lock();
        self.check()?;
        lacking.retain(|project| project.part().is_none());
        lacking.sort_by_key(|project| &project.name);
        lacking.dedup_by_key(|project| &project.name);
        self.fetch(&lacking).inspect_err(|error| {
            self.failure.get_or_init(|| (error.kind(), error.to_string()));
        })
    }

    fn fetch(&self, projects: &[&Project]) -> Result<()> {
        let wanted = projects.iter().map(|project| (&*project.name, &project.listed));
        let mut parts = self.parts.complete(&self.collection, wanted)?;
        for project in projects {
            match parts.remove(&project.name).and_then(|known| known.part) {
                Some(part) => project.fill(part),
                None => return Err(self.loss_of(project)?),
            }
        }
        Ok(())
    }

    /// What seems lost may have been replaced and collected.
    fn loss_of(&self, project: &Project) -> Result<Error> {
        let root = Root::read(&self.collection)?.root;
        let newest = root.parts.get(&project.name);
        Ok(match newest.is_some_and(|it| it.layers().eq(project.listed.layers())) {
            true => Fault::damaged(&self.collection, LOST_CATALOG),
            false => Fault::Superseded(self.collection.to_string()).into(),
        })
    }
}

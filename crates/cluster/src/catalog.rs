//! The catalogs of all projects as one list of rows in the order of their paths. A [`FileId`] is a
//! place in it. Putting it together reads a few rows of each project.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fathom_error::Result;
use fathom_store::catalog::BlobId;
use fathom_store::{
    Entry, Facts, FileId, IndexedRevision, LeftOut, PathRanges, ProjectTotals, RevisionSet, Scope,
    SourceMeta, Stamp, WORKING_TREE,
};
use foldhash::HashMap;
use roaring::RoaringBitmap;

use crate::holdings::Holdings;
use crate::part::{Part, name_of};
use crate::parts::Parts;
use crate::root::Listed;
use crate::stored::Stored;

pub(crate) struct Catalog {
    /// Sorted by name.
    pub(crate) projects: Vec<Project>,
    /// Rising. One project has several where the paths of another lie between its own.
    runs: Vec<Run>,
    row_count: usize,
    /// Each run of file numbers, by its first, with its project's index. Sorted.
    owners: OnceLock<Vec<(u32, usize)>>,
    pub(crate) source_meta: SourceMeta,
    pub(crate) holdings: Holdings,
}

pub(crate) struct Project {
    pub(crate) name: String,
    pub(crate) listed: Listed,
    pub(crate) part: Arc<Part>,
    /// The revision sets of its catalog, in the numbers of the whole index.
    revision_sets: Vec<RevisionSet>,
    runs: Vec<Run>,
}

/// Rows of one project that follow each other in the whole list.
#[derive(Clone, Copy)]
struct Run {
    first_file: usize,
    first_row: usize,
    project: usize,
}

impl Project {
    fn facts(&self, row: usize) -> Facts<'_> {
        let row = self.part.catalog.row(row);
        Facts { revisions: &self.revision_sets[row.revision_set], ..self.part.catalog.facts(row) }
    }

    fn file(&self, row: usize) -> FileId {
        let run = self.runs[self.runs.partition_point(|run| run.first_row <= row) - 1];
        FileId(run.first_file + row - run.first_row)
    }
}

impl Catalog {
    /// `settings` is the source metadata that belongs to no one project.
    pub(crate) fn assemble(parts: Parts, settings: &SourceMeta) -> Catalog {
        let mut parts = Vec::from_iter(parts);
        parts.sort_by(|(a, _), (b, _)| a.cmp(b));
        let shares = parts.iter().map(|(_, (_, part))| part.meta.source_meta.clone());
        let source_meta = join_source_metas(shares, settings);
        let numbers: HashMap<_, u32> =
            source_meta.revisions.iter().map(name_of).zip(0..).skip(1).collect();

        let (mut projects, mut holdings) = (Vec::new(), Holdings::default());
        for (name, (listed, part)) in parts {
            let named = part.meta.revision_names.iter().map(|name| numbers.get(name).copied());
            let shared: Vec<_> = [Some(WORKING_TREE)].into_iter().chain(named).collect();
            let renumber = |own: u32| *shared.get(own as usize)?;
            let sets = part.catalog.revision_sets().iter().map(RevisionSet::numbers);
            let revision_sets = sets.map(|set| set.filter_map(renumber).collect()).collect();
            holdings.absorb(&part.holdings);
            projects.push(Project { name, listed, part, revision_sets, runs: Vec::new() });
        }
        let (runs, row_count) = interleave(&projects);
        runs.iter().for_each(|&run| projects[run.project].runs.push(run));
        Catalog { projects, runs, row_count, owners: OnceLock::new(), source_meta, holdings }
    }

    /// Fails if any method has met damage.
    pub(crate) fn check(&self) -> Result<()> {
        Ok(self.projects.iter().try_for_each(|project| project.part.catalog.check())?)
    }

    pub(crate) fn project(&self, name: &str) -> Option<&Project> {
        self.projects.get(self.projects.binary_search_by(|it| (*it.name).cmp(name)).ok()?)
    }

    /// The projects that have files, sorted.
    pub(crate) fn live_projects(&self) -> impl Iterator<Item = &str> {
        self.projects.iter().filter(|it| !it.part.holdings.files.is_empty()).map(|it| &*it.name)
    }

    pub(crate) fn totals(&self) -> ProjectTotals {
        let totals = self.projects.iter().filter_map(|project| project.part.catalog.totals());
        totals.flat_map(Clone::clone).collect()
    }

    /// What is left out within the ranges. Sorted.
    pub(crate) fn left_out(&self, path_ranges: &PathRanges) -> Result<Vec<LeftOut>> {
        let mut left_out = Vec::new();
        for project in &self.projects {
            left_out.extend(project.part.catalog.left_out(path_ranges)?);
        }
        left_out.sort();
        Ok(left_out)
    }

    /// The live rows, rising.
    pub(crate) fn files(&self) -> impl Iterator<Item = FileId> {
        self.live(0..self.row_count)
    }

    pub(crate) fn files_within(&self, path_ranges: &PathRanges) -> impl Iterator<Item = FileId> {
        self.live(path_ranges.places(self.row_count, |bound| self.rows_while(|it| it < bound)))
    }

    /// The versions of one file, the newest first.
    pub(crate) fn files_at(&self, path: &str) -> impl Iterator<Item = FileId> + use<'_> {
        self.live(self.rows_while(|it| it < path)..self.rows_while(|it| it <= path))
    }

    fn live(&self, rows: impl Iterator<Item = usize>) -> impl Iterator<Item = FileId> {
        rows.map(FileId).filter(|&file| {
            let (project, row) = self.locate(file);
            project.part.catalog.is_live(row)
        })
    }

    /// The rows whose paths start with `prefix`. No scope holds a dead one.
    pub(crate) fn rows_under(&self, prefix: &str) -> Range<usize> {
        self.rows_while(|path| path < prefix)
            ..self.rows_while(|path| path < prefix || path.starts_with(prefix))
    }

    fn rows_while(&self, holds: impl Fn(&str) -> bool) -> usize {
        let starts_before = |run: &Run| holds(self.projects[run.project].facts(run.first_row).path);
        let next = self.runs.partition_point(starts_before);
        let Some(run) = next.checked_sub(1).map(|last| self.runs[last]) else { return 0 };
        let rows = self.projects[run.project].part.catalog.rows_while(holds);
        let end = self.runs.get(next).map_or(self.row_count, |next| next.first_file);
        end.min(run.first_file + rows.saturating_sub(run.first_row))
    }

    /// The files in scope whose paths are `ending`, or end in a slash and that. Rising.
    pub(crate) fn files_ending(&self, ending: &str, scope: &Scope) -> Vec<FileId> {
        let mut files = Vec::new();
        for project in self.projects.iter().filter(|it| scope.allows(&it.name)) {
            let rows = project.part.catalog.rows_ending(ending).into_iter();
            files.extend(
                rows.filter(|&it| scope.holds(project.facts(it))).map(|it| project.file(it)),
            );
        }
        files.sort_unstable();
        files
    }

    pub(crate) fn holdings_of(&self, files: impl IntoIterator<Item = FileId>) -> Holdings {
        let mut holdings = Holdings::default();
        files.into_iter().for_each(|it| holdings.add(self.stored(it), self.facts(it).flags));
        holdings
    }

    /// Reads the rows only of the projects that lie partly in `scope`.
    pub(crate) fn holdings_in(&self, scope: &Scope) -> Holdings {
        let mut holdings = Holdings::default();
        for project in self.projects.iter().filter(|it| scope.allows(&it.name)) {
            // The last set is that of the dead rows.
            let sets = project.revision_sets.split_last().map_or(&[][..], |(_, live)| live);
            if sets.iter().all(|set| set.intersects(&scope.revisions)) {
                holdings.absorb(&project.part.holdings);
            } else {
                let rows = 0..project.part.catalog.row_count();
                let rows = rows.filter(|&row| scope.holds(project.facts(row)));
                holdings.absorb(&self.holdings_of(rows.map(|row| project.file(row))));
            }
        }
        holdings
    }

    /// The file whose documents have this number.
    pub(crate) fn numbered(&self, number: u64) -> Option<FileId> {
        let (number, owners) = (u32::try_from(number).ok()?, self.owners());
        let (_, owner) = owners[..owners.partition_point(|&(first, _)| first <= number)].last()?;
        let (project, mut file) = (&self.projects[*owner], None);
        project.part.catalog.holders(BlobId(number), |row| file = Some(project.file(row))).ok()?;
        file
    }

    fn owners(&self) -> &[(u32, usize)] {
        self.owners.get_or_init(|| {
            let mut owners = Vec::new();
            for (index, project) in self.projects.iter().enumerate() {
                let mut numbers = project.part.holdings.files.iter();
                owners.extend(std::iter::from_fn(|| Some((*numbers.next_range()?.start(), index))));
            }
            owners.sort_unstable();
            owners
        })
    }

    pub(crate) fn numbers(&self, files: impl IntoIterator<Item = FileId>) -> RoaringBitmap {
        files.into_iter().map(|file| self.stored(file).number()).collect()
    }

    /// The numbers of the projects' layers, each with how many documents have it.
    pub(crate) fn layers(&self) -> impl Iterator<Item = (u32, u32)> {
        let layers = self.projects.iter().flat_map(|project| project.listed.layers());
        layers.map(|layer| (layer.number, layer.documents))
    }

    fn locate(&self, FileId(file): FileId) -> (&Project, usize) {
        let run = self.runs[self.runs.partition_point(|run| run.first_file <= file) - 1];
        (&self.projects[run.project], run.first_row + file - run.first_file)
    }

    pub(crate) fn details(&self, file: FileId) -> &[u8] {
        let (project, row) = self.locate(file);
        project.part.catalog.details(row)
    }

    pub(crate) fn stored(&self, file: FileId) -> Stored<'_> {
        Stored::of(self.details(file))
    }

    pub(crate) fn facts(&self, file: FileId) -> Facts<'_> {
        let (project, row) = self.locate(file);
        project.facts(row)
    }

    pub(crate) fn stamp(&self, file: FileId) -> Result<Stamp> {
        let (project, row) = self.locate(file);
        Ok(project.part.catalog.stamp(row)?)
    }

    pub(crate) fn entry(&self, file: FileId) -> Result<Entry> {
        let (project, number) = self.locate(file);
        let row = project.part.catalog.full_row(number)?;
        let revisions = project.facts(number).revisions.clone();
        Ok(Entry { revisions, ..row.to_entry(Stored::of(row.details).blob()) })
    }
}

/// Merges the projects' rows by path, a run at a time. Also gives the number of all rows.
fn interleave(projects: &[Project]) -> (Vec<Run>, usize) {
    let cursor = |project: usize, row: usize| {
        let catalog = &projects[project].part.catalog;
        (row < catalog.row_count()).then(|| Reverse((catalog.row(row).path, project, row)))
    };
    let mut cursors: BinaryHeap<_> = (0..projects.len()).filter_map(|it| cursor(it, 0)).collect();
    let (mut runs, mut first_file) = (Vec::new(), 0);
    while let Some(Reverse((_, project, first_row))) = cursors.pop() {
        let catalog = &projects[project].part.catalog;
        let end = match cursors.peek() {
            Some(&Reverse((next, ..))) => catalog.rows_while(|it| it <= next).max(first_row + 1),
            None => catalog.row_count(),
        };
        runs.push(Run { first_file, first_row, project });
        first_file += end - first_row;
        cursors.extend(cursor(project, end));
    }
    (runs, first_file)
}

fn join_source_metas(
    shares: impl Iterator<Item = SourceMeta>,
    settings: &SourceMeta,
) -> SourceMeta {
    let mut source_meta = settings.clone();
    for share in shares {
        source_meta.locations.extend(share.locations);
        source_meta.project_globs.extend(share.project_globs);
        source_meta.checkouts.extend(share.checkouts);
        source_meta.revisions.extend(share.revisions);
    }
    source_meta.checkouts.sort();
    source_meta.revisions.sort_by(|a, b| a.folder().cmp(b.folder()));
    if !source_meta.revisions.is_empty() {
        source_meta.revisions.insert(0, IndexedRevision::default());
    }
    source_meta
}

//! The catalogs of all projects as one list of rows in the order of their paths. A [`FileId`] is a
//! place in it. It is put together from the projects' summaries, and a project's rows are fetched
//! when they are first read.
//!
//! The methods that cannot fail treat a row that cannot be had as dead, and from then on
//! [`Catalog::check`] fails.

mod listing;
mod project;

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::OnceLock;

use fathom_error::Result;
use fathom_store::catalog::BlobId;
use fathom_store::{
    Entry, Facts, FileId, IndexedRevision, LeftOut, PathRanges, ProjectTotals, RevisionSet,
    SourceMeta, Stamp,
};
use fathom_syntax::Language;
use foldhash::HashMap;
use roaring::RoaringBitmap;

use crate::holdings::Holdings;
use crate::part::name_of;
use crate::parts::Parts;
use crate::stored::Stored;
use project::{Rows, Run};

pub(crate) use project::{Loader, Project};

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
    loader: Loader,
    /// Those of a row that cannot be had.
    no_revisions: RevisionSet,
}

impl Catalog {
    /// `settings` is the source metadata that belongs to no one project.
    pub(crate) fn assemble(parts: Parts, settings: &SourceMeta, loader: Loader) -> Result<Catalog> {
        let mut parts = Vec::from_iter(parts);
        parts.sort_by(|(a, _), (b, _)| a.cmp(b));
        let shares = parts.iter().map(|(_, it)| it.summary.meta.source_meta.clone());
        let source_meta = join_source_metas(shares, settings);
        let numbers: HashMap<_, u32> =
            source_meta.revisions.iter().map(name_of).zip(0..).skip(1).collect();

        let (mut projects, mut holdings) = (Vec::new(), Holdings::default());
        for (name, known) in parts {
            let names = known.summary.meta.revision_names.iter();
            let revision_numbers = names.map(|name| numbers.get(name).copied()).collect();
            holdings.absorb(&known.summary.holdings);
            projects.push(Project::new(name, known, revision_numbers));
        }
        let (runs, row_count, owners, no_revisions) = Default::default();
        let mut catalog = Catalog {
            projects,
            runs,
            row_count,
            owners,
            source_meta,
            holdings,
            loader,
            no_revisions,
        };
        catalog.interleave()?;
        Ok(catalog)
    }

    /// Merges the projects' rows by path, a run at a time. It reads the rows only of a project
    /// that has the paths of another between its own.
    fn interleave(&mut self) -> Result<()> {
        let filled = self.projects.iter().enumerate().filter(|(_, it)| it.summary.row_count > 0);
        let mut cursors: BinaryHeap<_> =
            filled.map(|(index, it)| Reverse((it.summary.first_path.clone(), index, 0))).collect();
        while let Some(Reverse((first_path, index, start))) = cursors.pop() {
            let project = &self.projects[index];
            let end = match cursors.peek() {
                Some(Reverse((next, ..))) => self.rows_while(project, |it| *it <= **next),
                None => project.summary.row_count,
            };
            let rows = start..end.max(start + 1);
            if rows.end < project.summary.row_count {
                let path = self.loader.rows(project)?.facts(rows.end).path;
                cursors.push(Reverse((path.to_owned(), index, rows.end)));
            }
            let run = Run { project: index, rows, first_file: self.row_count, first_path };
            self.row_count += run.rows.len();
            self.projects[index].runs.push(run.clone());
            self.runs.push(run);
        }
        self.loader.check()
    }

    /// Fails if any method has met damage, or could not fetch a project's rows.
    pub(crate) fn check(&self) -> Result<()> {
        self.loader.check()?;
        Ok(self.projects.iter().filter_map(Project::part).try_for_each(|it| it.catalog.check())?)
    }

    /// Fetches the rows of these projects together, before they are read one by one.
    pub(crate) fn load<'a>(&self, projects: impl IntoIterator<Item = &'a Project>) -> Result<()> {
        self.loader.load(projects)
    }

    pub(crate) fn project(&self, name: &str) -> Option<&Project> {
        self.projects.get(self.projects.binary_search_by(|it| (*it.name).cmp(name)).ok()?)
    }

    /// The projects that have files, sorted.
    pub(crate) fn live_projects(&self) -> impl Iterator<Item = &str> {
        self.projects.iter().filter(|it| !it.summary.holdings.files.is_empty()).map(|it| &*it.name)
    }

    /// Of the projects whose rows have been fetched, which for an update are all.
    pub(crate) fn totals(&self) -> ProjectTotals {
        let totals = self.projects.iter().filter_map(|project| project.part()?.catalog.totals());
        totals.flat_map(Clone::clone).collect()
    }

    /// What is left out within the ranges. Sorted.
    pub(crate) fn left_out(&self, path_ranges: &PathRanges) -> Result<Vec<LeftOut>> {
        let projects = self.projects.iter().filter(|it| it.summary.has_omissions);
        self.load(projects.clone())?;
        let mut left_out = Vec::new();
        for project in projects {
            left_out.extend(self.loader.rows(project)?.part.catalog.left_out(path_ranges)?);
        }
        left_out.sort();
        Ok(left_out)
    }

    /// The files whose documents have these numbers, in the same order. `None` if one is no file's.
    pub(crate) fn numbered(&self, numbers: &[u64]) -> Result<Option<Vec<FileId>>> {
        let owned = numbers.iter().map(|&number| self.owner(u32::try_from(number).ok()?));
        let Some(owned) = owned.collect::<Option<Vec<_>>>() else { return Ok(None) };
        self.load(owned.iter().map(|&(project, _)| project))?;
        let file = |(project, number): (&Project, BlobId)| {
            let (catalog, mut file) = (&self.loader.rows(project)?.part.catalog, None);
            catalog.holders(number, |row| file = Some(project.file(row)))?;
            Ok(file)
        };
        owned.into_iter().map(file).collect()
    }

    fn owner(&self, number: u32) -> Option<(&Project, BlobId)> {
        let owners = self.owners.get_or_init(|| {
            let mut owners = Vec::new();
            for (index, project) in self.projects.iter().enumerate() {
                let mut numbers = project.summary.holdings.files.iter();
                owners.extend(std::iter::from_fn(|| Some((*numbers.next_range()?.start(), index))));
            }
            owners.sort_unstable();
            owners
        });
        let (_, owner) = owners[..owners.partition_point(|&(first, _)| first <= number)].last()?;
        Some((&self.projects[*owner], BlobId(number)))
    }

    pub(crate) fn numbers(&self, files: impl IntoIterator<Item = FileId>) -> RoaringBitmap {
        files.into_iter().map(|file| self.stored(file).number()).collect()
    }

    /// The numbers of the projects' layers, each with how many documents have it.
    pub(crate) fn layers(&self) -> impl Iterator<Item = (u32, u32)> {
        let layers = self.projects.iter().flat_map(|project| project.listed.layers());
        layers.map(|layer| (layer.number, layer.documents))
    }

    fn run_of(&self, FileId(file): FileId) -> &Run {
        &self.runs[self.runs.partition_point(|run| run.first_file <= file) - 1]
    }

    fn locate(&self, file: FileId) -> Result<(&Rows, usize)> {
        let run = self.run_of(file);
        let rows = self.loader.rows(&self.projects[run.project])?;
        Ok((rows, run.rows.start + file.0 - run.first_file))
    }

    pub(crate) fn details(&self, file: FileId) -> &[u8] {
        self.locate(file).map_or(&[], |(rows, row)| rows.part.catalog.details(row))
    }

    pub(crate) fn stored(&self, file: FileId) -> Stored<'_> {
        Stored::of(self.details(file))
    }

    /// Like [`stored`](Self::stored), but fails if the project's rows cannot be fetched.
    pub(crate) fn try_stored(&self, file: FileId) -> Result<Stored<'_>> {
        self.locate(file).map(|(rows, row)| Stored::of(rows.part.catalog.details(row)))
    }

    pub(crate) fn facts(&self, file: FileId) -> Facts<'_> {
        let (language, revisions) = (Language::BINARY, &self.no_revisions);
        let dead = Facts { path: "", project: "", language, flags: 0, revisions };
        self.locate(file).map_or(dead, |(rows, row)| rows.facts(row))
    }

    pub(crate) fn stamp(&self, file: FileId) -> Result<Stamp> {
        let (rows, row) = self.locate(file)?;
        Ok(rows.part.catalog.stamp(row)?)
    }

    pub(crate) fn entry(&self, file: FileId) -> Result<Entry> {
        let (rows, number) = self.locate(file)?;
        let row = rows.part.catalog.full_row(number)?;
        let revisions = rows.facts(number).revisions.clone();
        Ok(Entry { revisions, ..row.to_entry(Stored::of(row.details).blob()) })
    }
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

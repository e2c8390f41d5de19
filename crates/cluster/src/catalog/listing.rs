//! Finds files by their paths and scopes, in the rows of as few projects as will do.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use fathom_error::Result;
use fathom_store::{Facts, FileId, PathRanges, ProjectSize, Scope};

use super::Catalog;
use super::project::{Project, Run};
use crate::holdings::Holdings;

impl Catalog {
    /// The projects that may have files in `scope`.
    pub(crate) fn projects_in(&self, scope: &Scope) -> impl Iterator<Item = &Project> + Clone {
        self.projects.iter().filter(|project| project.may_lie_in(scope))
    }

    /// The live rows, rising.
    pub(crate) fn files(&self) -> impl Iterator<Item = FileId> {
        self.live(0..self.row_count)
    }

    pub(crate) fn files_within(&self, path_ranges: &PathRanges) -> impl Iterator<Item = FileId> {
        self.live(path_ranges.places(self.row_count, |bound| self.files_while(|it| it < bound)))
    }

    /// The versions of one file, the newest first.
    pub(crate) fn files_at(&self, path: &str) -> impl Iterator<Item = FileId> + use<'_> {
        self.live(self.files_while(|it| it < path)..self.files_while(|it| it <= path))
    }

    fn live(&self, rows: impl Iterator<Item = usize>) -> impl Iterator<Item = FileId> {
        rows.map(FileId)
            .filter(|&file| self.locate(file).is_ok_and(|(it, row)| it.part.catalog.is_live(row)))
    }

    /// How many rows precede the first whose path fails `holds`.
    fn files_while(&self, holds: impl Fn(&str) -> bool) -> usize {
        let runs = &self.runs[..self.runs.partition_point(|run| holds(&run.first_path))];
        runs.last().map_or(0, |run| run.file(self.row_within(run, holds)).0)
    }

    /// The first row of `run` whose path fails `holds`, or else its end.
    fn row_within(&self, run: &Run, holds: impl Fn(&str) -> bool) -> usize {
        self.rows_while(&self.projects[run.project], holds).clamp(run.rows.start, run.rows.end)
    }

    pub(super) fn rows_while(&self, project: &Project, holds: impl Fn(&str) -> bool) -> usize {
        let read = || Some(self.loader.rows(project).ok()?.part.catalog.rows_while(&holds));
        project.summary.rows_while(&holds).or_else(read).unwrap_or(0)
    }

    fn rows_under(&self, run: &Run, prefix: &str) -> Range<usize> {
        self.row_within(run, |path| path < prefix)
            ..self.row_within(run, |path| path < prefix || path.starts_with(prefix))
    }

    /// The runs in `scope` that have paths which start with `prefix`.
    fn runs_under(&self, prefix: &str, scope: &Scope) -> Vec<(&Run, Range<usize>)> {
        let start = self.runs.partition_point(|run| *run.first_path < *prefix);
        let later = self.runs[start..].iter().take_while(|run| run.first_path.starts_with(prefix));
        let runs = self.runs[..start].last().into_iter().chain(later);
        let runs = runs.filter(|run| self.projects[run.project].may_lie_in(scope));
        let runs = runs.map(|run| (run, self.rows_under(run, prefix)));
        runs.filter(|(_, rows)| !rows.is_empty()).collect()
    }

    /// The files in `scope` whose paths start with `prefix`, rising.
    pub(crate) fn files_under(
        &self,
        prefix: &str,
        scope: &Scope,
    ) -> impl Iterator<Item = (FileId, Facts<'_>)> + use<'_> {
        let (runs, revisions) = (self.runs_under(prefix, scope), scope.revisions.clone());
        let files = (0..runs.len()).filter_map(move |index| {
            // Batches double, since some callers take one file and some take all.
            if index.is_power_of_two() {
                let batch = runs.iter().skip(index).take(index);
                self.loader.load(batch.map(|(run, _)| &self.projects[run.project])).ok()?;
            }
            let (run, own) = runs[index].clone();
            let rows = self.loader.rows(&self.projects[run.project]).ok()?;
            Some(own.map(move |row| (run.file(row), rows.facts(row))))
        });
        files.flatten().filter(move |(_, file)| file.revisions.intersects(&revisions))
    }

    /// See [`Reader::names_under`](fathom_store::Reader::names_under).
    pub(crate) fn names_under(&self, prefix: &str, scope: &Scope) -> Result<Vec<&str>> {
        let (runs, mut names) = (self.runs_under(prefix, scope), Vec::new());
        for (run, _) in runs {
            let project = &self.projects[run.project];
            if let Some(folder) = project.sole_folder(prefix, scope) {
                names.push(folder);
                continue;
            }
            let rows = self.loader.rows(project)?;
            let rows_under = |prefix: &str| self.rows_under(run, prefix);
            names.extend(fathom_store::names_under(prefix, scope, rows_under, |it| {
                rows.facts(it.0)
            }));
        }
        names.dedup();
        Ok(names)
    }

    /// The files in scope whose paths are `ending`, or end in a slash and that. Rising.
    pub(crate) fn files_ending(&self, ending: &str, scope: &Scope) -> Result<Vec<FileId>> {
        self.files_among(scope, |catalog| Ok(catalog.rows_ending(ending)))
    }

    /// The files in `scope` among the rows that `choose` gives for each project. Rising.
    pub(crate) fn files_among(
        &self,
        scope: &Scope,
        choose: impl Fn(&fathom_store::catalog::Catalog) -> Result<Vec<usize>>,
    ) -> Result<Vec<FileId>> {
        self.load(self.projects_in(scope))?;
        let mut files = Vec::new();
        for project in self.projects_in(scope) {
            let rows = self.loader.rows(project)?;
            let chosen = choose(&rows.part.catalog)?.into_iter();
            let is_in_scope = |&row: &usize| rows.facts(row).revisions.intersects(&scope.revisions);
            files.extend(chosen.filter(is_in_scope).map(|row| project.file(row)));
        }
        files.sort_unstable();
        Ok(files)
    }

    /// The files in `scope`, in no order. It reads no rows of a project that lies wholly in it.
    pub(crate) fn files_in(&self, scope: &Scope) -> Result<Vec<FileId>> {
        let is_whole = |it: &&Project| it.summary.lies_in(scope).is_some();
        self.load(self.projects_in(scope).filter(|it| !is_whole(it)))?;
        let mut files = Vec::new();
        for project in self.projects_in(scope) {
            let rows = (!is_whole(&project)).then(|| self.loader.rows(project)).transpose()?;
            let holds = |row: &usize| match rows {
                Some(rows) => rows.facts(*row).revisions.intersects(&scope.revisions),
                None => project.summary.dead_rows.binary_search(row).is_err(),
            };
            for run in &project.runs {
                files.extend(run.rows.clone().filter(holds).map(|row| run.file(row)));
            }
        }
        Ok(files)
    }

    /// The holdings of distinct live files. It reads no rows of a project that has no others.
    pub(crate) fn holdings_of(&self, files: &[FileId]) -> Result<Holdings> {
        let project_of = |&file: &FileId| self.run_of(file).project;
        let mut counts = vec![0; self.projects.len()];
        files.iter().for_each(|file| counts[project_of(file)] += 1);
        let is_whole =
            |index: usize| counts[index] == self.projects[index].summary.holdings.files.len();
        let asked = (0..counts.len()).filter(|&index| counts[index] > 0);
        let (whole, partial): (Vec<_>, Vec<_>) = asked.partition(|&index| is_whole(index));
        self.load(partial.iter().map(|&index| &self.projects[index]))?;

        let mut holdings = Holdings::default();
        whole.iter().for_each(|&index| holdings.absorb(&self.projects[index].summary.holdings));
        for &file in files.iter().filter(|file| partial.binary_search(&project_of(file)).is_ok()) {
            holdings.add(self.stored(file), self.facts(file).flags);
        }
        self.check().map(|()| holdings)
    }

    /// Reads the rows only of the projects that lie partly in `scope`.
    pub(crate) fn holdings_in(&self, scope: &Scope) -> Result<Holdings> {
        let (whole, partial): (Vec<_>, Vec<_>) =
            self.projects_in(scope).partition(|it| it.summary.lies_in(scope).is_some());
        let partial = partial.into_iter().map(|project| project.name.clone()).collect();
        let partial = Scope { projects: Some(Arc::new(partial)), ..scope.clone() };
        let mut holdings = self.holdings_of(&self.files_in(&partial)?)?;
        whole.iter().for_each(|project| holdings.absorb(&project.summary.holdings));
        Ok(holdings)
    }

    /// The sizes of the projects that have files in `scope`, if their summaries tell.
    pub(crate) fn sizes_in(&self, scope: &Scope) -> Option<BTreeMap<String, ProjectSize>> {
        let sizes = self.projects_in(scope).map(|it| Some((&it.name, it.summary.size_in(scope)?)));
        let sizes = sizes.collect::<Option<Vec<_>>>()?.into_iter();
        Some(sizes.filter(|(_, it)| it.files > 0).map(|(name, it)| (name.clone(), it)).collect())
    }
}

impl Project {
    fn may_lie_in(&self, scope: &Scope) -> bool {
        scope.allows(&self.name) && self.summary.lies_in(scope) != Some(false)
    }

    /// The folder directly below `prefix`, if it has all the project's files and some are in `scope`.
    fn sole_folder(&self, prefix: &str, scope: &Scope) -> Option<&str> {
        let summary = &self.summary;
        let end = prefix.len() + summary.first_path.strip_prefix(prefix)?.find('/')? + 1;
        let has_files = summary.lies_in(scope)? && !summary.holdings.files.is_empty();
        let has_all = summary.last_path.starts_with(&summary.first_path[..end]);
        (has_files && has_all).then(|| &summary.first_path[prefix.len()..end])
    }
}

//! Reading an index.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::{Duration, SystemTime};

use crate::error::{Cause, Error, Result};
use crate::store::{FileId, Reader, Scope};
use crate::{File, Line, LineOptions, Matches, Query, SearchOptions, Status, Symbol};
use crate::{outline, search, status};

/// An index at one moment, as one caller may see it. Cheap to clone.
#[derive(Clone)]
pub struct Snapshot {
    pub(crate) reader: Arc<dyn Reader>,
    pub(crate) scope: Scope,
}

impl Snapshot {
    pub(crate) fn new(reader: Arc<dyn Reader>) -> Snapshot {
        Snapshot { reader, scope: Scope::default() }
    }

    /// A view in which nothing shows but these projects, as far as they show in this one.
    pub fn only_projects(&self, names: impl IntoIterator<Item = impl Into<String>>) -> Snapshot {
        let kept: BTreeSet<String> =
            names.into_iter().map(Into::into).filter(|name| self.scope.allows(name)).collect();
        Snapshot {
            reader: Arc::clone(&self.reader),
            scope: Scope { projects: Some(Arc::new(kept)) },
        }
    }

    /// Whether no update has been published since this was opened.
    pub fn is_current(&self) -> bool {
        self.reader.is_current()
    }

    /// The names of the projects, sorted.
    pub fn projects(&self) -> Vec<String> {
        self.reader.projects(&self.scope)
    }

    /// The folder that is a project, or the empty path if its files lie in the source root.
    pub fn project_folder<'a>(&self, project: &'a str) -> &'a str {
        if self.reader.label().has_project_folders && self.is_folder(project) {
            project
        } else {
            ""
        }
    }

    /// When an update last changed the index.
    pub fn updated(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + Duration::from_secs(self.reader.label().updated)
    }

    /// Finds and ranks all the files that match. Their lines are read a page at a time.
    pub fn search(&self, query: &Query, options: &SearchOptions) -> Result<Matches<'_>> {
        search::run(self, query, options)
    }

    /// Every line of one file that a positive term of `query` touches. Here `defs:X` stands for
    /// each line that holds the word X, so that a definition is read with its uses.
    pub fn lines(
        &self,
        query: &Query,
        path: &str,
        search: &SearchOptions,
        lines: &LineOptions,
    ) -> Result<Vec<Line>> {
        search::list(self, query, self.find(path)?, search, lines)
    }

    /// The file at `path`.
    pub fn file(&self, path: &str) -> Result<File> {
        self.describe(self.find(path)?)
    }

    /// All the definitions and declarations of a file, in the order of their names.
    pub fn symbols(&self, path: &str) -> Result<Vec<Symbol>> {
        outline::read(&search::Document::open(&*self.reader, self.find(path)?)?)
    }

    /// Counts, sizes, and what was left out.
    pub fn status(&self) -> Result<Status> {
        status::read(self)
    }

    /// Checks every stored byte against its checksum, and gives one error for each damaged part.
    pub fn verify(&self) -> Vec<Error> {
        self.reader.verify()
    }

    pub(crate) fn find(&self, path: &str) -> Result<FileId> {
        let first = self.reader.files_under(path, &self.scope).next();
        let found = first.filter(|&(_, found)| found == path).map(|(file, _)| file);
        found.ok_or_else(|| Cause::NotFound(path.to_owned()).into())
    }

    pub(crate) fn describe(&self, file: FileId) -> Result<File> {
        Ok(File::new(self.reader.entry(file)?, self.reader.text_size(file)?))
    }
}

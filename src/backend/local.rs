//! Reads an index on disk.

use std::path::PathBuf;

use anyhow::Result;
use fathom::{Index, Query, SearchOptions, Snapshot};
use fathom_server::json::{File, LinesRequest, SearchRequest, Status, Symbol};

use super::{Backend, Receiver};

/// How many files are read at once.
const BATCH: usize = 128;

pub(super) struct Local {
    index: Index,
    snapshot: Snapshot,
}

impl Local {
    pub(super) fn open(index: Index) -> Result<Local> {
        Ok(Local { snapshot: index.snapshot()?, index })
    }
}

impl Backend for Local {
    fn search(&self, request: &SearchRequest, receive: Receiver<'_>) -> Result<()> {
        let options = request.search_options(SearchOptions::default());
        let matches = self.snapshot.search(&Query::parse(&request.q)?, &options)?;
        let (places, lines) = (request.places(matches.total()), request.line_options());
        receive(matches.total(), Vec::new())?;
        for start in places.clone().step_by(BATCH) {
            let batch = start..places.end.min(start + BATCH);
            let files = if request.files_only {
                matches.files(batch)?.into_iter().map(File::from).collect()
            } else {
                matches.page(batch, &lines)?.into_iter().map(File::from).collect()
            };
            receive(matches.total(), files)?;
        }
        Ok(())
    }

    fn lines(&self, request: &LinesRequest) -> Result<Option<File>> {
        let (query, path) = (Query::parse(&request.q)?, &request.path);
        let options = request.search_options(SearchOptions::default());
        let lines = self.snapshot.lines(&query, path, &options, &request.line_options())?;
        let file = self.snapshot.file(path)?;
        Ok((!lines.is_empty()).then(|| File::new(file, lines, false)))
    }

    fn symbols(&self, path: &str) -> Result<Vec<Symbol>> {
        Ok(self.snapshot.symbols(path)?.into_iter().map(Symbol::from).collect())
    }

    fn status(&self) -> Result<Status> {
        Ok(self.snapshot.status()?.into())
    }

    fn has_file(&self, path: &str) -> bool {
        self.snapshot.file(path).is_ok()
    }

    fn source(&self) -> Result<PathBuf> {
        Ok(self.index.source()?)
    }

    fn place(&self) -> String {
        self.index.folder().to_string_lossy().into_owned()
    }
}

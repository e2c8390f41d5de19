//! Reads an index on disk.

use std::io::Read;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use anyhow::Result;
use fathom::navigation::{Options, Relationship, UseFilter};
use fathom::{CancellationToken, Index, Query, SearchOptions, Snapshot};
use fathom_request::json::{
    CallPath, CallPathRequest, Candidate, CandidatesRequest, Cause, Cut, File, Hover, LinesRequest,
    Located, PathRequest, Relative, SearchRequest, Status, Symbol, Target, TargetRequest,
    Unsearchable, Use, WhereRequest, view,
};
use fathom_request::navigation::{self, ALL, Answer};
use serde::de::DeserializeOwned;

use super::call::List;
use super::{Backend, Call, CommitReceiver, CommitsEnd, Receiver, ensure_whole};
use crate::fresh::watcher;

/// How many files are read at once.
const BATCH: usize = 128;
/// A batch ends early once it holds about this many bytes.
const BATCH_BYTES: usize = 16 << 20;

#[derive(Clone)]
pub(crate) struct Local {
    pub(crate) index: Index,
    pub(crate) snapshot: Snapshot,
    pub(crate) cancellation: CancellationToken,
    /// Whether the index's watcher may answer in its place.
    pub(super) is_watched: bool,
}

impl Local {
    pub(crate) fn open(index: Index) -> Result<Local> {
        let (snapshot, cancellation) = (index.snapshot()?, CancellationToken::default());
        Ok(Local { index, snapshot, cancellation, is_watched: false })
    }

    fn ask_watcher<T: DeserializeOwned>(&self, call: Call) -> Option<T> {
        self.is_watched.then(|| watcher::call(&self.index, call))?
    }

    fn cancelled_after(&self, patience: Duration) -> CancellationToken {
        let (started, own) = (Instant::now(), self.cancellation.clone());
        CancellationToken::when(move || started.elapsed() >= patience || own.is_cancelled())
    }

    fn options(&self) -> Options {
        let mut options = Options::default();
        options.cancellation = self.cancellation.clone();
        options
    }
}

impl Backend for Local {
    fn search(&self, request: &SearchRequest, receive: Receiver<'_>) -> Result<Vec<Cause>> {
        let mut options = request.search_options(SearchOptions::default());
        options.cancellation = self.cancellation.clone();
        let view = view(&self.snapshot, request.rev.as_deref(), "")?;
        Unsearchable::check(&view)?;
        let query = Query::parse(&request.q)?;
        let matches = view.search(&query, &options)?;
        let (places, lines) = (request.places(matches.total()), request.line_options());
        receive(matches.total(), Vec::new())?;
        let mut start = places.start;
        while start < places.end {
            let batch = start..places.end.min(start + BATCH);
            let files: Vec<File> = if request.files_only {
                matches.files(batch)?.into_iter().map(File::from).collect()
            } else {
                matches
                    .first_of_page(batch, &lines, BATCH_BYTES)?
                    .into_iter()
                    .map(File::from)
                    .collect()
            };
            start += files.len().max(1);
            receive(matches.total(), files)?;
        }
        ensure_whole(Cut::of(&matches))?;
        Ok(Cause::all_for(&view, &query, &matches, &options)?)
    }

    fn commits(&self, request: &SearchRequest, receive: CommitReceiver<'_>) -> Result<CommitsEnd> {
        let view = view(&self.snapshot, request.rev.as_deref(), "")?;
        Unsearchable::check(&view)?;
        let options = request.search_options(SearchOptions::default());
        let matches = view.search(&Query::parse(&request.q)?, &options)?;
        let (total, lines) = (matches.commit_total()?, request.line_options());
        for place in request.places(total) {
            let mut found = matches.commits_with(place..place + 1, &lines)?.into_iter();
            found.try_for_each(|found| receive(found.into()))?;
        }
        Ok(CommitsEnd { total, notes: matches.notes(), cut: Cut::of(&matches) })
    }

    fn lines(&self, request: &LinesRequest) -> Result<Option<File>> {
        let (query, path) = (Query::parse(&request.q)?, &request.path);
        let options = request.search_options(SearchOptions::default());
        let view = view(&self.snapshot, request.rev.as_deref(), path)?;
        let lines = view.lines(&query, path, &options, &request.line_options())?;
        let file = view.file(path)?;
        Ok((!lines.is_empty()).then(|| File::new(file, lines, false)))
    }

    fn places(&self, request: &WhereRequest, patience: Duration) -> Result<Vec<Located>> {
        Ok(request.answer(&self.snapshot.until(self.cancelled_after(patience)))?)
    }

    fn symbols(&self, PathRequest { path, rev }: &PathRequest) -> Result<Vec<Symbol>> {
        let symbols = view(&self.snapshot, rev.as_deref(), path)?.symbols(path)?;
        Ok(symbols.into_iter().map(Symbol::from).collect())
    }

    fn goto(&self, asked: &TargetRequest) -> Result<Answer<Target>> {
        match self.ask_watcher(Call::Goto(asked.clone())) {
            Some(list) => Ok(List::into_answer(list)),
            None => navigation::goto(&self.snapshot, asked, &self.options()),
        }
    }

    fn hover(&self, asked: &TargetRequest) -> Result<Hover> {
        match self.ask_watcher(Call::Hover(asked.clone())) {
            Some(hover) => Ok(hover),
            None => navigation::hover(&self.snapshot, asked, &self.options()),
        }
    }

    fn uses(&self, asked: &TargetRequest, filter: &UseFilter) -> Result<Answer<Use>> {
        match self.ask_watcher(Call::Uses(asked.clone(), filter.into())) {
            Some(list) => Ok(List::into_answer(list)),
            None => navigation::uses(&self.snapshot, asked, filter, ALL, &self.options()),
        }
    }

    fn related(
        &self,
        asked: &TargetRequest,
        relationship: Relationship,
        depth: u32,
    ) -> Result<Answer<Relative>> {
        let name = relationship.name().to_owned();
        match self.ask_watcher(Call::Related { asked: asked.clone(), relationship: name, depth }) {
            Some(list) => Ok(List::into_answer(list)),
            None => navigation::related(
                &self.snapshot,
                asked,
                relationship,
                depth,
                ALL,
                &self.options(),
            ),
        }
    }

    fn call_path(&self, asked: &CallPathRequest, patience: Duration) -> Result<CallPath> {
        if let Some(path) = self.ask_watcher(Call::Path(asked.clone(), patience)) {
            return Ok(path);
        }
        let mut options = Options::default();
        options.cancellation = self.cancelled_after(patience);
        navigation::call_path(&self.snapshot, asked, &options)
    }

    fn status(&self) -> Result<Status> {
        Ok(Status::read(&self.snapshot)?)
    }

    fn candidates(&self, request: &CandidatesRequest) -> Result<Vec<Candidate>> {
        let view = view(&self.snapshot, request.rev.as_deref(), "")?;
        Unsearchable::check(&view)?;
        Ok(request.answer(&view)?)
    }

    fn content(&self, PathRequest { path, rev }: &PathRequest) -> Result<Box<dyn Read>> {
        Ok(Box::new(view(&self.snapshot, rev.as_deref(), path)?.open(path)?))
    }

    fn has_file(&self, PathRequest { path, rev }: &PathRequest) -> bool {
        view(&self.snapshot, rev.as_deref(), path).and_then(|view| view.file(path)).is_ok()
    }

    fn source(&self) -> Result<PathBuf> {
        Ok(self.snapshot.source().to_owned())
    }

    fn place(&self) -> String {
        self.index.place()
    }
}

//! Where the reading commands get their answers: an index on disk, or a running server.

mod call;
mod history;
mod local;
mod remote;

use std::io;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Result, bail};
use fathom::navigation::{Relationship, UseFilter};
use fathom_request::json::{
    CallPath, CallPathRequest, Candidate, CandidatesRequest, Cause, CommitMatch, Cut, File, Hover,
    LinesRequest, Located, PathRequest, Relative, SearchRequest, Status, Symbol, Target,
    TargetRequest, Use, WhereRequest,
};
use fathom_request::navigation::Answer;

pub(crate) use call::Call;
pub(crate) use local::Local;
pub(crate) use remote::{Remote, RemoteError};

use crate::args::Common;
use crate::fresh::{self, Reads};
use crate::output::Output;
use crate::{locate, paths};

/// Takes the number of all matching files, and the next few of those that were asked for.
pub(crate) type Receiver<'a> = &'a mut dyn FnMut(usize, Vec<File>) -> io::Result<()>;

/// Takes the next of the commits that were asked for.
pub(crate) type CommitReceiver<'a> = &'a mut dyn FnMut(CommitMatch) -> io::Result<()>;

/// What is left to say once all commits have been received.
pub(crate) struct CommitsEnd {
    pub(crate) total: usize,
    /// Which changes were not searched.
    pub(crate) notes: Vec<String>,
    cut: Option<Cut>,
}

impl CommitsEnd {
    pub(crate) fn ensure_whole(&self) -> Result<()> {
        ensure_whole(self.cut)
    }
}

/// Both kinds answer in the server's JSON types, so that one piece of code prints them.
pub(crate) trait Backend: history::History + Send + Sync {
    /// Calls `receive` at least once, and as the files come, so that output starts early and memory
    /// stays flat. If no file matches, gives the causes.
    fn search(&self, request: &SearchRequest, receive: Receiver<'_>) -> Result<Vec<Cause>>;

    /// The commits that match, at the places that `request` asks for.
    fn commits(&self, request: &SearchRequest, receive: CommitReceiver<'_>) -> Result<CommitsEnd>;

    /// The file with its matching lines, if it has any.
    fn lines(&self, request: &LinesRequest) -> Result<Option<File>>;

    /// A search on this machine gives up after `patience`.
    fn places(&self, request: &WhereRequest, patience: Duration) -> Result<Vec<Located>>;

    fn symbols(&self, file: &PathRequest) -> Result<Vec<Symbol>>;

    fn goto(&self, asked: &TargetRequest) -> Result<Answer<Target>>;

    fn hover(&self, asked: &TargetRequest) -> Result<Hover>;

    fn uses(&self, asked: &TargetRequest, filter: &UseFilter) -> Result<Answer<Use>>;

    fn related(
        &self,
        asked: &TargetRequest,
        relationship: Relationship,
        depth: u32,
    ) -> Result<Answer<Relative>>;

    /// A search on this machine gives up after `patience`.
    fn call_path(&self, asked: &CallPathRequest, patience: Duration) -> Result<CallPath>;

    fn status(&self) -> Result<Status>;

    fn candidates(&self, request: &CandidatesRequest) -> Result<Vec<Candidate>>;

    /// The original bytes of a file.
    fn content(&self, file: &PathRequest) -> Result<Box<dyn io::Read>>;

    fn has_file(&self, file: &PathRequest) -> bool;

    /// The source root that was indexed.
    fn source(&self) -> Result<PathBuf>;

    /// Where the index is, for people to read.
    fn place(&self) -> String;
}

/// Also has `out` print the paths of an index on this machine from the current folder.
pub(crate) fn open(common: &Common, reads: Reads, out: &mut Output) -> Result<Box<dyn Backend>> {
    Ok(match &common.server {
        Some(address) => {
            locate::named_config(common)?;
            Box::new(Remote::new(address)?)
        }
        None => {
            let mut local = open_local(common, reads, out)?;
            local.is_watched = fresh::watched_index(common, reads).is_some();
            Box::new(local)
        }
    })
}

/// Opens the index on this machine, and has `out` print its paths from the current folder.
pub(crate) fn open_local(common: &Common, reads: Reads, out: &mut Output) -> Result<Local> {
    let local = fresh::open(common, reads)?;
    out.folder = paths::current_folder(local.snapshot.source()).unwrap_or_default();
    Ok(local)
}

/// Makes a [search](Backend::search), through the index's watcher if one is running.
pub(crate) fn search(
    request: &SearchRequest,
    common: &Common,
    reads: Reads,
    out: &mut Output,
    mut print: impl FnMut(usize, Vec<File>, &mut Output) -> io::Result<()>,
) -> Result<Vec<Cause>> {
    #[cfg(target_os = "linux")]
    if !matches!(request.sort, fathom_request::json::Sort::Modified)
        && let Some(index) = fresh::watched_index(common, reads)
        && let Some(search) = fresh::watcher::Search::begin(&index, request)
    {
        out.folder = paths::current_folder(&search.source).unwrap_or_default();
        return search.receive(&mut |total, files| print(total, files, out));
    }
    open(common, reads, out)?.search(request, &mut |total, files| print(total, files, out))
}

/// Finds [places](Backend::places) from the current folder, through the watcher if one is running.
pub(crate) fn places(
    mut request: WhereRequest,
    patience: Duration,
    common: &Common,
    out: &mut Output,
) -> Result<Vec<Located>> {
    let reads = Reads::at(request.rev.as_deref());
    if let Some(index) = fresh::watched_index(common, reads)
        && let Ok(source) = index.source()
    {
        out.folder = paths::current_folder(&source).unwrap_or_default();
        request.folder = Some(out.folder.clone());
        if let Some(items) = fresh::watcher::call(&index, Call::Places(request.clone(), patience)) {
            return Ok(items);
        }
    }
    let backend = open(common, reads, out)?;
    request.folder = Some(out.folder.clone());
    backend.places(&request, patience)
}

/// Output that lacks matches must not pass for whole.
fn ensure_whole(cut: Option<Cut>) -> Result<()> {
    match cut {
        None | Some(Cut::Files) => Ok(()),
        Some(Cut::Lines) => bail!("a file's lines exceed the server's limit, so some are missing"),
        Some(Cut::Search) => bail!("the server ran out of time, so matches may be missing"),
        Some(Cut::History) => {
            bail!("some history has not been read, so matches may be wrong or missing")
        }
    }
}

//! Has reading commands answer for the files as they are now.

mod tree;
#[cfg(target_os = "linux")]
pub(crate) mod watcher;

/// Other systems have no watcher process.
#[cfg(not(target_os = "linux"))]
pub(crate) mod watcher {
    use super::{Common, Index, Request};
    use crate::backend::Call;

    pub(crate) fn call<T>(_: &Index, _: Call) -> Option<T> {
        None
    }

    pub(super) fn ask(_: &Index, _: Request, _: &Common) -> Option<Vec<String>> {
        None
    }
}

use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use fathom::{ErrorKind, Index, Progress, UpdateScope};
use fathom_sync::Request;

use crate::args::Common;
use crate::backend::Local;
use crate::{locate, report, setup};
pub(crate) use tree::Tree;

/// How often to look whether another process has given up the lock.
const LOCK_INTERVAL: Duration = Duration::from_millis(50);
/// A shorter wait for the lock is not worth a note.
const SILENT_WAIT: Duration = Duration::from_secs(1);

/// What a command reads. History is brought up to date only for those that need it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Reads {
    Code,
    /// The code too.
    History,
}

impl Reads {
    /// What a command with this `--rev` reads.
    pub(crate) fn at(rev: Option<&str>) -> Reads {
        if rev.is_some() { Reads::History } else { Reads::Code }
    }

    /// What a command with this query and `--rev` reads.
    pub(crate) fn by(query: &fathom::Query, rev: Option<&str>) -> Reads {
        if query.needs_history() { Reads::History } else { Reads::at(rev) }
    }
}

/// Opens the index that a reading command is to use. One that was not named is brought up to date.
pub(crate) fn open(common: &Common, reads: Reads) -> Result<Local> {
    let config = locate::named_config(common)?;
    let index = locate::index_by(common, &config)?;
    if locate::is_index_named(common, &config) {
        return Local::open(index);
    }
    let updated = watcher::ask(&index, Request::Update, common)
        .map_or_else(|| update(&index, common), |_| Ok(Vec::new()));
    // Opened later, it could be another command's edition, which the history does not cover yet.
    let local = Local::open(index)?;
    let refreshed = updated.and_then(|unavailable| {
        if reads == Reads::History {
            update_history(&local.index, common)?;
        }
        ensure_available(&unavailable)
    });
    if let Err(cause) = refreshed {
        report::warning(&format!("the answer may be stale: {cause:#}"), common);
    }
    Ok(local)
}

/// The index, if its watcher may answer for it. That looks after neither history nor a named index.
pub(crate) fn watched_index(common: &Common, reads: Reads) -> Option<Index> {
    let config = locate::named_config(common).ok()?;
    let is_watched = reads == Reads::Code && !locate::is_index_named(common, &config);
    is_watched.then(|| locate::index_by(common, &config).ok())?
}

fn update_history(index: &Index, common: &Common) -> Result<()> {
    let load = || setup::remembered_target(index, common);
    in_turn(false, || Ok(load()?.update_history(&Progress::default())?))
}

/// The files and folders that the index does not describe, once it has been updated if it
/// `may_update`. `None` if only the stamps of all files can tell.
pub(crate) fn unrecorded(index: &Index, may_update: bool, common: &Common) -> Option<Vec<String>> {
    if !may_update {
        return watcher::ask(index, Request::List, common);
    }
    let is_updated = || update(index, common).is_ok_and(|unavailable| unavailable.is_empty());
    watcher::ask(index, Request::UpdateAndList, common).or_else(|| is_updated().then(Vec::new))
}

/// Checks all stamps, and gives the projects that could not be read.
fn update(index: &Index, common: &Common) -> Result<Vec<String>> {
    let load = || setup::remembered_target(index, common);
    Ok(in_turn(false, || Ok(load()?.update(&UpdateScope::All, &Progress::default())?))?.unavailable)
}

/// Fails if an update had to pass over these projects.
pub(crate) fn ensure_available(unavailable: &[String]) -> Result<()> {
    let names = unavailable.join(", ");
    ensure!(names.is_empty(), "could not update {names}; what was indexed before is kept");
    Ok(())
}

/// Makes an update, after any other process that is making one.
pub(crate) fn in_turn<T>(is_quiet: bool, mut update: impl FnMut() -> Result<T>) -> Result<T> {
    let (started, mut is_told) = (Instant::now(), is_quiet);
    loop {
        match update() {
            Err(error) if report::kind_of(&error) == Some(ErrorKind::Locked) => {
                if started.elapsed() > SILENT_WAIT && !std::mem::replace(&mut is_told, true) {
                    report::note(&format!("{error}; waiting for it"));
                }
                std::thread::sleep(LOCK_INTERVAL);
            }
            outcome => return outcome,
        }
    }
}

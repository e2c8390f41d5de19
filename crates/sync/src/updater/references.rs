//! Has the references of the served index resolved ahead of the questions about them.

use std::time::{Duration, Instant};

use fathom_engine::CancellationToken;
use fathom_engine::navigation::ReferenceKeeper;

use super::{Reload, Updater};
use crate::{Event, Served};

const LOOK_INTERVAL: Duration = Duration::from_millis(100);
/// Saves come in bursts, and the next one should find the cores free.
const QUIET_TIME: Duration = Duration::from_secs(1);

pub(super) fn run(updater: &Updater, _: &dyn Reload) {
    // Requests come first. On Linux this holds for one thread and those that it starts.
    #[cfg(target_os = "linux")]
    let _ = rustix::process::nice(10);
    let (mut keeper, mut last) = (ReferenceKeeper::default(), None);
    while updater.code.rest(LOOK_INTERVAL) {
        let Some(Served { snapshot, edition }) = updater.index.served() else { continue };
        last.take_if(|&mut (known, _)| known != edition);
        let (_, since) = last.get_or_insert((edition, Instant::now()));
        if since.elapsed() < QUIET_TIME {
            continue;
        }
        updater.want_references();
        // An update does not cancel it, or frequent ones would keep it from ever finishing.
        let this = updater.this.clone();
        let cancellation =
            CancellationToken::when(move || this.upgrade().is_none_or(|it| it.code.is_closed()));
        if let Err(error) = keeper.follow(&snapshot, cancellation) {
            updater.report(Event::Warning(format!("references were not resolved ahead: {error}")));
        }
    }
}

impl Updater {
    /// A cluster may hold far more than this server is asked about, so there a slow question has to
    /// ask for them.
    pub(super) fn want_references(&self) {
        if let Some(served) = self.index.served().filter(|_| self.config().backend.nodes.is_empty())
        {
            served.snapshot.want_references();
        }
    }
}

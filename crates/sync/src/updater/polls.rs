//! Looks for the changes that no watch tells of.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use fathom_engine::{Config, UpdateScope};

use super::queue::Work;
use super::watch::watched_projects;
use crate::job::{JobHandle, Promise};
use crate::{Event, Updater};

/// Polling takes at most one part in this many of the time.
const POLL_SHARE: u32 = 5;
/// Even where all is watched, one poll in this many looks at it.
const POLLS_PER_SWEEP: u32 = 60;

pub(super) struct Polls<'a> {
    updater: &'a Updater,
    /// Each has its own, so that minutes of reading history keep no saved file waiting.
    code: Throttle,
    history: Throttle,
    /// How many have passed since the last look at all that is watched.
    since_sweep: u32,
}

impl<'a> Polls<'a> {
    pub(super) fn new(updater: &'a Updater) -> Polls<'a> {
        let (code, history) = (Throttle::new(), Throttle::new());
        Polls { updater, code, history, since_sweep: 0 }
    }

    /// Starts a poll if one is due.
    pub(super) fn advance(&mut self, config: &Config) {
        let (updater, index) = (self.updater, &self.updater.index);
        let period = Duration::from_secs(config.sync.poll_seconds.get());
        let is_history_due = self.history.is_due(period);
        if !self.code.is_due(period) || config.source.is_none() {
            return;
        }
        let mut work = Work::new(self.scope(config));
        work.code_promises.push(self.code.start());
        if is_history_due {
            work.promises.push(self.history.start());
        } else {
            work.is_code_only = updater.poll_reason().is_some() && !index.has_failed();
        }
        if work.scope != UpdateScope::nothing() || is_history_due && index.index.has_lost_history()
        {
            updater.code.push(work);
        }
    }

    /// What may have changed without a word.
    fn scope(&mut self, config: &Config) -> UpdateScope {
        let (updater, index) = (self.updater, &self.updater.index);
        let is_polling = updater.watcher.polling().is_some();
        if updater.watcher.may_resume() {
            updater.watcher.restart(config);
            self.updater.report(Event::Notice("Watching for changes again.".to_owned()));
            return UpdateScope::All;
        }
        let has_new_anchor = updater.anchors.lock().have_changed();
        if has_new_anchor && !is_polling || updater.watcher.has_lost_anchor() {
            updater.watcher.restart(config);
            return UpdateScope::All;
        }
        if index.has_failed() {
            return UpdateScope::All;
        }

        let missing = updater.statuses.lock().missing.clone();
        let is_mirror = |name: &String| config.project(name).is_some_and(|it| it.url.is_some());
        let mut scope =
            UpdateScope::of_missing(missing.into_iter().filter(|name| !is_mirror(name)));
        scope.absorb(&updater.watcher.take_rule_changes());
        updater.watcher.unreported().iter().for_each(|folder| scope.add_path(folder));
        self.since_sweep = (self.since_sweep + 1) % POLLS_PER_SWEEP;
        if is_polling || self.since_sweep == 0 {
            scope.absorb(&self.watched(config));
        }
        scope
    }

    fn watched(&self, config: &Config) -> UpdateScope {
        if config.sync.watch && config.projects.iter().all(|it| it.watch != Some(false)) {
            return UpdateScope::All;
        }
        let in_root = config.source.iter().flat_map(std::fs::read_dir).flatten().flatten();
        let in_root = in_root.filter_map(|entry| entry.file_name().into_string().ok());
        let indexed =
            self.updater.index.served().map(|it| it.snapshot.projects()).unwrap_or_default();
        let configured = config.projects.iter().map(|project| project.name.clone());
        let names: BTreeSet<String> = in_root.chain(indexed).chain(configured).collect();
        let (is_watched, mut scope) = (watched_projects(config), UpdateScope::nothing());
        names.iter().filter(|it| is_watched(&format!("{it}/"))).for_each(|it| scope.add_path(it));
        scope
    }
}

/// Spaces out a job that is done over and over.
struct Throttle {
    running: Option<(JobHandle, Instant)>,
    ended: Instant,
    /// The last two. One long run was a large change, or a wait for other work, and earns no rest.
    took: [Duration; 2],
}

impl Throttle {
    fn new() -> Throttle {
        Throttle { running: None, ended: Instant::now(), took: [Duration::ZERO; 2] }
    }

    fn is_due(&mut self, period: Duration) -> bool {
        if let Some((_, started)) = self.running.take_if(|(handle, _)| handle.outcome().is_some()) {
            (self.ended, self.took) = (Instant::now(), [self.took[1], started.elapsed()]);
        }
        let rest = self.took[0].min(self.took[1]) * (POLL_SHARE - 1);
        self.running.is_none() && self.ended.elapsed() >= period.max(rest)
    }

    /// The job runs until the promise is dropped.
    fn start(&mut self) -> Promise {
        let (handle, promise) = JobHandle::new();
        self.running = Some((handle, Instant::now()));
        promise
    }
}

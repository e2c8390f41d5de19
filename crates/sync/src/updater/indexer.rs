//! The threads that update the index: one each for the code, for history, and for the index of
//! changes. Each may take far longer than the one before, and must not keep that waiting.

use std::collections::HashSet;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use fathom_engine::{Config, Error, ErrorKind, Progress, Summary, UpdateScope};

use super::queue::{Queue, Work};
use crate::{Event, Reload, Updater, warnings_of};

/// An editor saves in several steps, which should make one update.
const SETTLE: Duration = Duration::from_millis(20);
/// Work that comes sooner than this after the last is part of a burst.
const CALM: Duration = Duration::from_millis(250);
/// How many updates of a burst follow each other without rest.
const FREE_UPDATES: u32 = 3;
const LONGEST_REST: Duration = Duration::from_secs(5);
/// How often to look whether another process has given up the lock.
const LOCK_INTERVAL: Duration = Duration::from_millis(200);
/// How often to try a cluster that does not answer.
const OUTAGE_INTERVAL: Duration = Duration::from_secs(5);
const PANICKED: &str = "the update ran into a fault in Fathom";

pub(super) struct Indexer<'a> {
    updater: &'a Updater,
    queue: &'a Queue,
    /// The warnings that need not be repeated.
    reported: HashSet<String>,
}

impl<'a> Indexer<'a> {
    /// Does the work of `queue` until it is closed. In a burst, it rests as long as it works.
    pub(super) fn run(
        updater: &'a Updater,
        queue: &'a Queue,
        step: impl Fn(&mut Indexer<'a>, Work),
    ) {
        let mut indexer = Indexer { updater, queue, reported: HashSet::new() };
        let (mut ended, mut took, mut streak) = (Instant::now(), Duration::ZERO, 0u32);
        while queue.wait() {
            streak = if ended.elapsed() < CALM { streak.saturating_add(1) } else { 0 };
            queue.rest(if streak < FREE_UPDATES {
                SETTLE
            } else {
                took.clamp(SETTLE, LONGEST_REST)
            });
            let started = Instant::now();
            queue.take().into_iter().for_each(|work| step(&mut indexer, work));
            (ended, took) = (Instant::now(), started.elapsed());
        }
    }

    /// Updates and serves the code, and passes the work on to the history's thread.
    pub(super) fn update_code(&mut self, mut work: Work, reload: &dyn Reload) {
        let (updater, live) = (self.updater, &self.updater.index);
        let config = self.updater.config();
        let Some(source) = &config.source else {
            return work.fail("this server has no source: it serves the index as it is");
        };
        updater.statuses.lock().indexing = Some(work.scope.clone());
        if work.is_announced {
            live.announce_update();
        }
        let queue = self.queue;
        let outcome = self.run_step(&work, || {
            while reload.is_pending() && queue.rest(SETTLE) {}
            let config = updater.config();
            let source = config.source.as_ref().unwrap_or(source);
            live.index.update_part(source, &config, &work.scope, &live.progress)
        });
        updater.statuses.lock().indexing = None;
        let (mut summary, elapsed) = match outcome {
            Ok(outcome) => outcome,
            Err(cause) => return live.end_update(Err(cause)),
        };
        live.refresh();
        if work.scope == UpdateScope::All {
            live.end_update(Ok(()));
        }
        let projects = live.served().map(|it| it.snapshot.projects()).unwrap_or_default();
        updater.statuses.lock().note_update(&work.scope, &projects, &summary);

        let (walk_report, has_read) = (std::mem::take(&mut summary.walk_report), summary.read > 0);
        self.report_code(&work, summary, elapsed);
        // What changed between the walk and the watch has told nobody.
        let unseen = updater.watcher.follow(updater, &walk_report);
        if unseen != UpdateScope::nothing() {
            updater.code.push(Work { is_code_only: true, ..Work::new(unseen) });
        } else if work.is_code_only && !has_read {
            work.scope = UpdateScope::nothing();
        }
        if work.is_announced {
            self.import_scip(&work, &config);
        }
        work.code_promises.clear();
        // Even with nothing to read, the history must note that it goes with the new code.
        updater.history.push(work);
    }

    fn report_code(&mut self, work: &Work, summary: Summary, elapsed: Duration) {
        self.warn_once(work, warnings_of(&summary));
        self.updater.report(match work.is_announced {
            true => Event::Updated { summary, elapsed },
            false => Event::Refreshed { summary, elapsed },
        });
    }

    /// A failure costs no more than its own file.
    fn import_scip(&mut self, work: &Work, config: &Config) {
        let live = &self.updater.index;
        for file in &config.index.scip {
            if let Ok((imported, _)) = self.run_step(work, || live.index.import_scip(file)) {
                live.refresh();
                self.updater.report(Event::Imported { file: file.clone(), imported });
            }
        }
    }

    pub(super) fn update_history(&mut self, work: Work) {
        let (updater, live) = (self.updater, &self.updater.index);
        let config = self.updater.config();
        if live.served().is_none() {
            return;
        }
        let progress: &Progress = &updater.history_progress;
        updater.statuses.lock().reading_history = Some(work.scope.clone());
        let outcome =
            self.run_step(&work, || live.index.update_history_part(&config, &work.scope, progress));
        // First, so that the project does not seem idle in between.
        if outcome.is_ok() {
            updater.request_changes(&work.scope);
        }
        updater.statuses.lock().reading_history = None;
        let Ok((summary, elapsed)) = outcome else { return };
        live.refresh();
        self.warn_once(&work, summary.warnings.iter().cloned());
        if work.is_announced {
            self.updater.report(Event::HistoryUpdated { summary, elapsed });
        }
    }

    pub(super) fn update_changes(&mut self, work: Work) {
        let (updater, threads) = (self.updater, self.updater.config().index.threads);
        let (index, progress) = (&updater.index.index, &updater.history_progress);
        updater.statuses.lock().indexing_changes = Some(work.scope.clone());
        let outcome =
            self.run_step(&work, || match index.update_changes(&work.scope, threads, progress) {
                // A server without a source may have no right to write, and all else works without.
                Err(error) if error.kind() == ErrorKind::Io => {
                    Ok(vec![format!("the index of changes cannot be updated: {error}")])
                }
                outcome => outcome,
            });
        let mut statuses = updater.statuses.lock();
        statuses.indexing_changes.take_if(|_| self.queue.is_empty());
        drop(statuses);
        self.warn_once(&work, outcome.into_iter().flat_map(|(warnings, _)| warnings));
    }

    /// The event of announced work holds all its warnings. Other work tells only of new ones.
    fn warn_once(&mut self, work: &Work, warnings: impl Iterator<Item = String>) {
        let warnings: Vec<String> = warnings.collect();
        for warning in
            warnings.iter().filter(|it| !work.is_announced && !self.reported.contains(*it))
        {
            self.updater.report(Event::Warning(warning.clone()));
        }
        // What an update of everything no longer finds is news again if it comes back.
        if work.scope == UpdateScope::All {
            self.reported.clear();
        }
        self.reported.extend(warnings);
    }

    /// Takes a step, after any other process that is taking it. Gives how long it took, or else
    /// the failure, which has been reported.
    fn run_step<T>(
        &mut self,
        work: &Work,
        step: impl Fn() -> Result<T, Error>,
    ) -> Result<(T, Duration), String> {
        let mut has_waited = false;
        loop {
            let started = Instant::now();
            let error = match catch_unwind(AssertUnwindSafe(&step)) {
                Ok(Ok(outcome)) => return Ok((outcome, started.elapsed())),
                Ok(Err(error)) => error,
                // The index is as it was. Without this thread it would stay so for ever.
                Err(_) => {
                    self.updater.report(Event::Warning(PANICKED.to_owned()));
                    work.fail(PANICKED);
                    return Err(PANICKED.to_owned());
                }
            };
            let cause = error.to_string();
            let pause = match error.kind() {
                ErrorKind::Locked => LOCK_INTERVAL,
                ErrorKind::Unavailable => OUTAGE_INTERVAL,
                kind => {
                    let is_news = self.reported.insert(cause.clone()) || work.is_announced;
                    if is_news && kind != ErrorKind::Stopped {
                        self.updater.report(Event::Failed(error));
                    }
                    work.fail(&cause);
                    return Err(cause);
                }
            };
            if !std::mem::replace(&mut has_waited, true) {
                self.updater.report(Event::Waiting(error));
            }
            if !self.queue.rest(pause) {
                return Err(cause);
            }
        }
    }
}

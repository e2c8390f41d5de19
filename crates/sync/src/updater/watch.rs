//! Turns changes to working trees into work, or says why they must be polled for.

use std::collections::{BTreeSet, HashMap};
use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use crate::{WatchEvent, Watches};
use fathom_engine::{Config, UpdateScope, WalkReport};
use parking_lot::Mutex;

use super::queue::Work;
use crate::file_systems::reports_all_changes;
use crate::{Event, Updater};

/// How long to poll after the system has lost changes, which it does in a storm.
const OVERFLOW_PAUSE: Duration = Duration::from_secs(60);

pub(super) const UNREPORTED: &str =
    "some folders lie on a file system, such as NFS, that does not report all changes";

#[derive(Default)]
pub(super) struct Watcher {
    watches: Mutex<Option<Watches>>,
    /// Apart, so that asking for it never waits for thousands of watches to be set.
    mode: Mutex<Mode>,
    /// The outermost watched folders whose file systems do not report all changes.
    unreported: Mutex<BTreeSet<String>>,
}

#[derive(Clone, Default)]
enum Mode {
    #[default]
    Off,
    Watching,
    Polling {
        why: String,
        until: Option<Instant>,
    },
}

impl Watcher {
    /// Drops all watches. The next update of everything sets them as `config` says.
    pub(super) fn restart(&self, config: &Config) {
        let why = "the configuration asks for it".to_owned();
        self.enter(if config.sync.poll {
            Mode::Polling { why, until: None }
        } else {
            Mode::Watching
        });
    }

    pub(super) fn stop(&self) {
        self.enter(Mode::Off);
    }

    fn enter(&self, mode: Mode) {
        *self.mode.lock() = mode;
        *self.watches.lock() = None;
        self.unreported.lock().clear();
    }

    /// The folders that must be polled though they are watched, which shows this machine's writes.
    pub(super) fn unreported(&self) -> BTreeSet<String> {
        self.unreported.lock().clone()
    }

    /// Only Linux tells which file systems those are.
    fn note_unreported(&self, walk_report: &WalkReport, is_watched: impl Fn(&str) -> bool) {
        let places = walk_report.places().filter(|_| cfg!(target_os = "linux"));
        let found = places.filter(|(at, it)| is_watched(&it.folder) && !reports_all_changes(at));
        let mut all: BTreeSet<String> = found.map(|(_, place)| place.folder).collect();
        let mut outermost = self.unreported.lock();
        all.extend(
            std::mem::take(&mut *outermost).into_iter().filter(|it| !walk_report.covers(it)),
        );
        for folder in all {
            if outermost.last().is_none_or(|above| !folder.starts_with(above)) {
                outermost.insert(folder);
            }
        }
    }

    pub(super) fn is_on(&self) -> bool {
        !matches!(*self.mode.lock(), Mode::Off)
    }

    /// Why changes must be polled for, if they must.
    pub(super) fn polling(&self) -> Option<String> {
        match &*self.mode.lock() {
            Mode::Polling { why, .. } => Some(why.clone()),
            Mode::Off | Mode::Watching => None,
        }
    }

    /// Whether a pause after an overflow is over, so that it is time to [`Watcher::restart`].
    pub(super) fn may_resume(&self) -> bool {
        matches!(*self.mode.lock(), Mode::Polling { until: Some(it), .. } if it <= Instant::now())
    }

    /// See [`Watches::has_lost_anchor`].
    pub(super) fn has_lost_anchor(&self) -> bool {
        self.watches.lock().as_ref().is_some_and(Watches::has_lost_anchor)
    }

    /// See [`Watches::take_rule_changes`].
    pub(super) fn take_rule_changes(&self) -> UpdateScope {
        self.watches.lock().as_mut().map_or_else(UpdateScope::nothing, Watches::take_rule_changes)
    }

    fn fall_back(&self, updater: &Updater, why: String, until: Option<Instant>) {
        let seconds = updater.config().sync.poll_seconds;
        let news = format!("{why}; looking for changes every {seconds} s instead");
        self.enter(Mode::Polling { why, until });
        updater.report(Event::Warning(news));
    }

    /// Watches what an update found, and no longer what it did not. Gives what is newly watched.
    pub(super) fn follow(&self, updater: &Updater, walk_report: &WalkReport) -> UpdateScope {
        let mut watches = self.watches.lock();
        if !matches!(*self.mode.lock(), Mode::Watching) {
            return UpdateScope::nothing();
        }
        // Not the update's own: a reload may have restarted the watching since that began.
        let config = updater.config();
        let is_watched = watched_projects(&config);
        if watches.is_none() && !walk_report.places().any(|(_, place)| is_watched(&place.folder)) {
            return UpdateScope::nothing();
        }
        self.note_unreported(walk_report, &is_watched);
        let started = watches.take().map_or_else(|| start(updater), Ok);
        let outcome = started.and_then(|started| {
            watches.insert(started).follow(walk_report, is_watched, config.sync.watch_limit)
        });
        drop(watches);
        outcome.unwrap_or_else(|why| {
            self.fall_back(updater, why, None);
            UpdateScope::nothing()
        })
    }

    fn handle(&self, updater: &Updater, notice: WatchEvent) {
        match notice {
            WatchEvent::Changed(change) => {
                let scope = self.watches.lock().as_mut().map(|it| it.scope_of(&change));
                if let Some(scope) = scope.filter(|it| *it != UpdateScope::nothing()) {
                    updater.code.push(Work::new(scope));
                }
            }
            WatchEvent::Overflow => {
                let why = "files changed faster than the system could tell".to_owned();
                if self.polling().is_none() {
                    self.fall_back(updater, why, Some(Instant::now() + OVERFLOW_PAUSE));
                }
                updater.code.push(Work::new(UpdateScope::All));
            }
            WatchEvent::Failed(why) if self.polling().is_none() => {
                self.fall_back(updater, why, None)
            }
            WatchEvent::Failed(_) => {}
        }
    }
}

fn start(updater: &Updater) -> Result<Watches, String> {
    let updater = updater.this.clone();
    Watches::start(move |notice| {
        let Some(updater) = updater.upgrade() else { return ControlFlow::Break(()) };
        updater.watcher.handle(&updater, notice);
        ControlFlow::Continue(())
    })
}

/// Says of a folder, which is empty or ends in `/`, whether it is to be kept up with.
pub fn watched_projects(config: &Config) -> impl Fn(&str) -> bool {
    let projects = config.projects.iter();
    let own: HashMap<&str, bool> = projects.filter_map(|it| Some((&*it.name, it.watch?))).collect();
    move |folder| {
        let project = folder.split_once('/').and_then(|(project, _)| own.get(project));
        project.copied().unwrap_or(config.sync.watch)
    }
}

//! Keeps a served index up with its sources.
//!
//! Watches, polls, pulls and requests all put work into one queue. One thread updates the code from
//! it, and hands each piece on to a second, which reads the history, and that to a third, which
//! indexes the lines that the commits change.

mod indexer;
mod polls;
mod queue;
mod reconfigure;
mod references;
mod schedule;
mod status;
mod watch;

use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, Weak};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use fathom_engine::{Config, Progress, UpdateScope};
use parking_lot::Mutex;

use crate::anchors::WalkRoots;
use crate::job::Promise;
use crate::pull::{Pull, Pulled, Puller};
use crate::{Event, Job, JobHandle, LiveIndex};
use indexer::Indexer;
use queue::{Queue, Work};
pub use reconfigure::Reload;
pub use status::ProjectState;
use status::ProjectStatuses;
use watch::Watcher;
pub use watch::watched_projects;

/// Updates an index in the background, on request and as its sources change.
pub struct Updater {
    /// For the callbacks of watches, which must not keep it alive.
    this: Weak<Updater>,
    index: Arc<LiveIndex>,
    config: Mutex<Arc<Config>>,
    observe: Box<dyn Fn(&Event) + Send + Sync>,
    code: Queue,
    history: Queue,
    changes: Queue,
    history_progress: Progress,
    /// The last edition of a history that another process reads.
    followed_history: Mutex<Option<String>>,
    puller: Arc<Puller>,
    watcher: Watcher,
    anchors: Mutex<WalkRoots>,
    statuses: Mutex<ProjectStatuses>,
    threads: Mutex<Vec<JoinHandle<()>>>,
}

impl Updater {
    /// Does nothing until it is started. `observe` sees each of its events before `index` reports
    /// that.
    pub fn new(
        index: Arc<LiveIndex>,
        config: Config,
        observe: impl Fn(&Event) + Send + Sync + 'static,
    ) -> Arc<Updater> {
        Arc::new_cyclic(|this: &Weak<Updater>| {
            let owner = this.clone();
            let on_end = move |pulled| {
                if let Some(updater) = owner.upgrade() {
                    updater.after_pull(pulled);
                }
            };
            Updater {
                this: this.clone(),
                index,
                config: Mutex::new(Arc::new(config)),
                observe: Box::new(observe),
                code: Queue::default(),
                history: Queue::default(),
                changes: Queue::default(),
                history_progress: Progress::default(),
                followed_history: Mutex::default(),
                puller: Puller::new(on_end),
                watcher: Watcher::default(),
                anchors: Mutex::default(),
                statuses: Mutex::default(),
                threads: Mutex::default(),
            }
        })
    }

    /// Starts the threads that do the work, which run until [`Updater::stop`].
    pub fn start(self: &Arc<Updater>, reload: Arc<dyn Reload>) -> io::Result<()> {
        let start = |name: &str, work: fn(&Updater, &dyn Reload)| {
            let (updater, reload) = (Arc::clone(self), Arc::clone(&reload));
            let thread = std::thread::Builder::new().name(name.to_owned());
            self.threads.lock().push(thread.spawn(move || work(&updater, &*reload))?);
            io::Result::Ok(())
        };
        start("update", |updater, reload| {
            Indexer::run(updater, &updater.code, |indexer, work| indexer.update_code(work, reload));
        })?;
        start("history", |updater, _| {
            Indexer::run(updater, &updater.history, Indexer::update_history)
        })?;
        start("changes", |updater, _| {
            Indexer::run(updater, &updater.changes, Indexer::update_changes)
        })?;
        start("references", references::run)?;
        start("schedule", schedule::run)?;
        self.follow_history();
        start("follow", |updater, _| {
            while updater.code.rest(LiveIndex::follow_interval(&updater.config())) {
                updater.index.refresh();
                updater.follow_history();
                if updater.index.take_refusal() {
                    updater.code.push(Work::new(UpdateScope::All));
                }
                if updater.index.take_deletion() {
                    updater.rebuild();
                }
            }
        })
    }

    /// Without a source, another process reads the history, and the changes are left to index.
    fn follow_history(&self) {
        if self.config().source.is_none()
            && let Some(edition) = self.index.index.history_edition()
            && self.followed_history.lock().replace(edition.clone()) != Some(edition)
        {
            self.request_changes(&UpdateScope::All);
        }
    }

    fn request_changes(&self, scope: &UpdateScope) {
        if *scope != UpdateScope::nothing() && self.config().history.changes != Some(false) {
            let mut statuses = self.statuses.lock();
            statuses.indexing_changes.get_or_insert_with(|| scope.clone());
            self.changes.push(Work::new(scope.clone()));
        }
    }

    /// Makes a deleted index again, with the mirrors that lay in its folder.
    fn rebuild(&self) {
        // A mirror would make the folder too, and leave it open to all. The update tells of a failure.
        let _ = self.index.index.create_folder();
        self.request(Job::Reindex(None));
        let mirrors = self.pulls().into_iter().filter(|(_, pull)| pull.is_mirror());
        self.request(Job::Sync(Some(mirrors.map(|(name, _)| name).collect())));
    }

    /// From now on folders are watched and projects pulled, without being asked.
    pub fn keep_fresh(&self) {
        let config = self.config();
        self.anchors.lock().follow(&config);
        self.watcher.restart(&config);
        self.index.require(config);
    }

    /// Whether [`Updater::keep_fresh`] is in force.
    pub fn is_keeping_fresh(&self) -> bool {
        self.watcher.is_on()
    }

    /// Why changes must be polled for, if they must.
    pub fn poll_reason(&self) -> Option<String> {
        let is_remote = !self.watcher.unreported().is_empty();
        self.watcher.polling().or_else(|| is_remote.then(|| watch::UNREPORTED.to_owned()))
    }

    /// Queues `job`. Jobs that wait together become one.
    pub fn request(&self, job: Job) -> JobHandle {
        let (handle, promise) = JobHandle::new();
        let work = |scope| Work {
            is_announced: scope == UpdateScope::All,
            promises: vec![promise.clone()],
            ..Work::new(scope)
        };
        let of_projects =
            |names: Option<_>| names.map_or(UpdateScope::All, UpdateScope::of_projects);
        match job {
            Job::Reindex(names) => self.code.push(work(of_projects(names))),
            Job::Sync(names) => {
                let rest = of_projects(self.pull(names, &promise));
                if rest != UpdateScope::nothing() {
                    self.code.push(work(rest));
                }
            }
            Job::DropData(name) => self.code.push(work(UpdateScope::Drop(name))),
            Job::DropHistory(name) => self.history.push(work(UpdateScope::Drop(name))),
        }
        handle
    }

    /// Pulls those of the projects that can be pulled, and gives the others.
    fn pull(&self, mut names: Option<Vec<String>>, promise: &Promise) -> Option<Vec<String>> {
        let mut pulls = self.pulls();
        if let Some(names) = &mut names {
            pulls.retain(|name, _| names.contains(name));
            names.retain(|name| !pulls.contains_key(name));
        }
        for (project, pull) in &pulls {
            self.puller.request(project, pull, names.is_some(), Some(promise.clone()));
        }
        self.puller.advance();
        names
    }

    /// Has all work end soon.
    pub fn stop(&self) {
        self.code.close();
        self.history.close();
        self.changes.close();
        self.index.progress.stop();
        self.history_progress.stop();
        self.puller.stop();
        self.watcher.stop();
    }

    /// Waits for all work to end, at most until `deadline`. An update that dies with the process
    /// instead leaves the index whole.
    pub fn join(&self, deadline: Instant) {
        let is_running =
            || self.puller.is_running() || !self.threads.lock().iter().all(JoinHandle::is_finished);
        while is_running() && Instant::now() < deadline {
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// By project, how each is pulled.
    pub fn pulls(&self) -> BTreeMap<String, Pull> {
        let served = self.index.served();
        Pull::all(&self.config(), self.index.folder(), served.as_ref().map(|it| &it.snapshot))
    }

    fn config(&self) -> Arc<Config> {
        Arc::clone(&self.config.lock())
    }

    fn report(&self, event: Event) {
        (self.observe)(&event);
        self.index.report(event);
    }

    fn after_pull(&self, pulled: Pulled) {
        let Pulled { project, outcome, promises } = pulled;
        let is_news = self.statuses.lock().note_pull(&project, &outcome);
        if is_news {
            self.report(match &outcome {
                Ok(()) => Event::Notice(format!("{project} is up to date again.")),
                Err(cause) => Event::Warning(format!("{project}: {cause}")),
            });
        }
        let work = Work { promises, ..Work::new(UpdateScope::of_projects([project.clone()])) };
        match outcome {
            Ok(()) if self.config().source.is_some() => self.code.push(work),
            Ok(()) => {}
            Err(cause) => work.fail(&format!("{project}: {cause}")),
        }
    }
}

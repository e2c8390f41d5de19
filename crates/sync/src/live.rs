//! Keeps the served snapshot up with the index on disk.

use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant, SystemTime};

use fathom_engine::{Config, Error, ErrorKind, Index, Progress, Snapshot};
use parking_lot::Mutex;

use crate::Event;

/// How often to look whether another process has published an update.
const FOLLOW_INTERVAL: Duration = Duration::from_millis(200);
/// How often to look where each look is a request to a cluster.
const CLUSTER_INTERVAL: Duration = Duration::from_secs(1);

/// How long a snapshot is kept for a reader who has not asked for the next page yet.
const HOLD: Duration = Duration::from_secs(120);
/// How many snapshots are kept for such readers.
const MOST_HELD: usize = 16;

/// How far the server's own update has come. The totals are zero until it has found what to read.
#[derive(Clone, Debug)]
pub struct Indexing {
    /// The files that it has read.
    pub files_read: u64,
    /// The files that it reads in all.
    pub files_to_read: u64,
    /// The bytes that it has read.
    pub bytes_read: u64,
    /// The bytes that it reads in all.
    pub bytes_to_read: u64,
    /// Set once the update has failed, and so runs no more.
    pub error: Option<String>,
}

impl Indexing {
    /// Why there is no index to answer from yet.
    pub fn explain_missing_index(indexing: Option<Indexing>) -> String {
        match indexing {
            Some(Indexing { error: Some(error), .. }) => format!("indexing failed: {error}"),
            Some(Indexing { files_read, files_to_read: all @ 1.., .. }) => {
                format!("the first index is being made: {files_read} of {all} files are read")
            }
            _ => "the first index is being made".to_owned(),
        }
    }
}

/// A snapshot in service.
#[derive(Clone)]
pub struct Served {
    /// All projects, before any access rule.
    pub snapshot: Snapshot,
    /// Tells it from any other, also across restarts: the microsecond at which it was opened.
    pub edition: u64,
}

impl Served {
    fn new(snapshot: Snapshot) -> Served {
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        Served { snapshot, edition: now.as_micros() as u64 }
    }
}

enum Update {
    Idle,
    Running,
    Failed(String),
}

/// An index, and the newest snapshot of it that opens.
pub struct LiveIndex {
    /// Where the index is kept.
    pub index: Index,
    served: Mutex<Option<Served>>,
    /// Snapshots that are read page by page, each with the time of its last page. Newest last.
    held: Mutex<Vec<(Served, Instant)>>,
    /// The settings of a process that indexes too. No snapshot is served that they would exclude from.
    required: Mutex<Option<Arc<Config>>>,
    /// The last snapshot that was passed over for that reason, and whether that has been acted on.
    refused: Mutex<Option<(Snapshot, bool)>>,
    /// Whether the index that is served has been deleted, until that is acted on.
    is_deleted: AtomicBool,
    /// Why the newest one did not open. Held while opening, so that no older one overtakes it.
    opening_fault: Mutex<Option<String>>,
    /// Why the index's cluster did not answer. Requests may read this, since it is held briefly.
    outage: Mutex<Option<String>>,
    update: Mutex<Update>,
    /// How far the update of the code has come.
    pub progress: Progress,
    report: Box<dyn Fn(Event) + Send + Sync>,
}

impl LiveIndex {
    /// An index that is missing or damaged is no error, since an update mends that.
    pub fn open(
        index: Index,
        report: Box<dyn Fn(Event) + Send + Sync>,
    ) -> Result<LiveIndex, Error> {
        use ErrorKind::{Damaged, NoIndex, Unavailable};
        let (served, fault) = match index.snapshot() {
            Err(error) if matches!(error.kind(), NoIndex | Damaged | Unavailable) => {
                (None, Some(error))
            }
            opened => (Some(Served::new(opened?)), None),
        };
        let outage = fault.as_ref().and_then(outage_of);
        Ok(LiveIndex {
            index,
            served: Mutex::new(served),
            held: Mutex::default(),
            required: Mutex::default(),
            refused: Mutex::default(),
            is_deleted: AtomicBool::new(false),
            // Nothing else would tell of an outage.
            opening_fault: Mutex::new(fault.filter(|_| outage.is_none()).map(|it| it.to_string())),
            outage: Mutex::new(outage),
            update: Mutex::new(Update::Idle),
            progress: Progress::default(),
            report,
        })
    }

    /// The data folder.
    pub fn folder(&self) -> &Path {
        self.index.folder()
    }

    pub(crate) fn report(&self, event: Event) {
        (self.report)(event);
    }

    /// `None` until there is an index.
    pub fn served(&self) -> Option<Served> {
        self.served.lock().clone()
    }

    /// Keeps a snapshot for a while, even if it is replaced, since more pages of it will be asked for.
    pub fn hold(&self, served: Served) {
        let mut held = self.held.lock();
        held.retain(|(it, _)| it.edition != served.edition);
        held.push((served, Instant::now()));
        if held.len() > MOST_HELD {
            held.remove(0);
        }
    }

    /// The snapshot of `edition` if it is still held, and else the newest.
    pub fn served_at(&self, edition: u64) -> Option<Served> {
        self.release();
        let held =
            self.held.lock().iter().map(|it| &it.0).find(|it| it.edition == edition).cloned();
        held.or_else(|| self.served())
    }

    /// Lets go of the snapshots that nobody reads, and of those with files or projects that were
    /// taken out since.
    fn release(&self) {
        let Some(newest) = self.served().filter(|_| !self.held.lock().is_empty()) else { return };
        let projects = newest.snapshot.projects();
        self.held.lock().retain(|(held, asked)| {
            let stays = |project: &String| projects.binary_search(project).is_ok();
            asked.elapsed() < HOLD
                && !newest.snapshot.has_purged_since(&held.snapshot)
                && held.snapshot.projects().iter().all(stays)
        });
    }

    /// Why the cluster that holds the index did not answer at the last try.
    pub fn outage(&self) -> Option<String> {
        self.outage.lock().clone()
    }

    /// The state of this process's update, while it runs and after it has failed.
    pub fn indexing(&self) -> Option<Indexing> {
        let outage = self.outage().filter(|_| self.served().is_none());
        let error = match &*self.update.lock() {
            _ if outage.is_some() => outage,
            Update::Idle => return None,
            Update::Running => None,
            Update::Failed(error) => Some(error.clone()),
        };
        let (files_read, files_to_read) = self.progress.files();
        let (bytes_read, bytes_to_read) = self.progress.bytes();
        Some(Indexing { files_read, files_to_read, bytes_read, bytes_to_read, error })
    }

    /// Whether an update has failed, and none of everything has succeeded since.
    pub fn has_failed(&self) -> bool {
        matches!(*self.update.lock(), Update::Failed(_))
    }

    /// How often to [`refresh`](LiveIndex::refresh).
    pub(crate) fn follow_interval(config: &Config) -> Duration {
        if config.backend.nodes.is_empty() { FOLLOW_INTERVAL } else { CLUSTER_INTERVAL }
    }

    /// Requests under way keep the snapshot that they started with.
    pub fn refresh(&self) {
        let mut fault = self.opening_fault.lock();
        let is_current = self.served().is_some_and(|served| served.snapshot.is_current());
        let is_refused = self.refused.lock().as_ref().is_some_and(|(it, _)| it.is_current());
        let opened = (!is_current && !is_refused).then(|| self.index.snapshot()).transpose();
        *self.outage.lock() = opened.as_ref().err().and_then(outage_of);
        match opened {
            Ok(snapshot) => {
                *fault = None;
                let snapshot = snapshot.filter(|snapshot| self.admit(snapshot));
                // Named, so that its files are unmapped after the lock is released.
                let _previous = snapshot.and_then(|it| self.served.lock().replace(Served::new(it)));
            }
            Err(error) if fault.as_ref() == Some(&error.to_string()) => {}
            Err(error) => {
                *fault = Some(error.to_string());
                if error.kind() == ErrorKind::NoIndex && self.served().is_some() {
                    self.is_deleted.store(true, Ordering::Relaxed);
                }
                self.report(Event::Failed(error));
            }
        }
        self.release();
    }

    /// From now on, passes over what another command publishes without the exclusions of `config`.
    /// The indexers of a cluster each have their own.
    pub(crate) fn require(&self, config: Arc<Config>) {
        let is_indexer = config.source.is_some() && config.backend.nodes.is_empty();
        *self.required.lock() = is_indexer.then_some(config);
        *self.refused.lock() = None;
    }

    fn admit(&self, snapshot: &Snapshot) -> bool {
        let required = self.required.lock().clone();
        let is_admitted = required.is_none_or(|config| snapshot.has_exclusions_of(&config));
        *self.refused.lock() = (!is_admitted).then(|| (snapshot.clone(), false));
        is_admitted
    }

    /// True once for each snapshot that was passed over, which an update must then replace.
    pub(crate) fn take_refusal(&self) -> bool {
        self.refused.lock().as_mut().is_some_and(|(_, is_told)| !std::mem::replace(is_told, true))
    }

    /// True once after the index has been deleted, if this process is one that updates it.
    pub(crate) fn take_deletion(&self) -> bool {
        self.is_deleted.swap(false, Ordering::Relaxed) && self.required.lock().is_some()
    }

    /// Shows an update as running, until one of everything has ended.
    pub fn announce_update(&self) {
        *self.update.lock() = Update::Running;
    }

    pub(crate) fn end_update(&self, outcome: Result<(), String>) {
        *self.update.lock() = outcome.map_or_else(Update::Failed, |()| Update::Idle);
    }
}

fn outage_of(error: &Error) -> Option<String> {
    (error.kind() == ErrorKind::Unavailable).then(|| error.to_string())
}

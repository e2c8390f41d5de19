//! Runs pulls side by side, so that a slow one holds up no other.

use std::collections::{BTreeMap, VecDeque};
use std::path::Path;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant};

use fathom_engine::{Config, Index, UpdateScope};
use fathom_vcs::CancellationToken;
use parking_lot::Mutex;

use super::{Method, Pull};
use crate::job::Promise;

/// How many pulls start at once.
const MOST_RECENT: usize = 8;
/// A pull that has run this long no longer counts among those.
const SLOW: Duration = Duration::from_secs(5);
/// How many run in all, but for those that someone has asked for by name.
const MOST_RUNNING: usize = 64;
const CALLED_OFF: &str = "the pull was called off";

/// How one pull has ended.
pub(crate) struct Pulled {
    pub(crate) project: String,
    pub(crate) outcome: Result<(), String>,
    pub(crate) promises: Vec<Promise>,
}

pub(crate) struct Puller {
    state: Mutex<State>,
    on_end: Box<dyn Fn(Pulled) + Send + Sync>,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<Request>,
    /// By project.
    running: BTreeMap<String, Running>,
    is_stopped: bool,
}

struct Running {
    since: Instant,
    activity: &'static str,
    method: Method,
    cancellation: CancellationToken,
}

struct Request {
    project: String,
    pull: Pull,
    is_urgent: bool,
    promises: Vec<Promise>,
}

impl Puller {
    pub(crate) fn new(on_end: impl Fn(Pulled) + Send + Sync + 'static) -> Arc<Puller> {
        Arc::new(Puller { state: Mutex::default(), on_end: Box::new(on_end) })
    }

    /// However often a project is asked for, one pull of it runs and one waits.
    pub(crate) fn request(
        &self,
        project: &str,
        pull: &Pull,
        is_urgent: bool,
        promise: Option<Promise>,
    ) {
        let waiting = &mut self.state.lock().waiting;
        let mut request = Request {
            project: project.to_owned(),
            pull: pull.clone(),
            is_urgent,
            promises: Vec::from_iter(promise),
        };
        let same = waiting.iter().position(|other| other.project == project);
        if let Some(earlier) = same.and_then(|place| waiting.remove(place)) {
            request.is_urgent |= earlier.is_urgent;
            request.promises.extend(earlier.promises);
        }
        let place = if is_urgent { 0 } else { same.unwrap_or(waiting.len()) };
        waiting.insert(place, request);
    }

    /// Calls off all pulls but these, so that a hung one does not hold up its own correction.
    pub(crate) fn keep_only(&self, pulls: &BTreeMap<String, Pull>) {
        let is_wanted = |project: &str, method: &Method| {
            pulls.get(project).is_some_and(|it| it.method == *method)
        };
        let State { waiting, running, .. } = &mut *self.state.lock();
        waiting.retain(|Request { project, pull, promises, .. }| {
            let stays = is_wanted(project, &pull.method);
            promises.iter().filter(|_| !stays).for_each(|promise| promise.fail(CALLED_OFF));
            stays
        });
        let unwanted = running.iter().filter(|(project, it)| !is_wanted(project, &it.method));
        unwanted.for_each(|(_, it)| it.cancellation.cancel());
    }

    /// Starts what may start. Call it after requests, and now and then, as pulls turn slow.
    pub(crate) fn advance(self: &Arc<Puller>) {
        while let Some((request, cancellation)) = self.next() {
            let (puller, project) = (Arc::clone(self), request.project.clone());
            let promises = request.promises.clone();
            let thread = std::thread::Builder::new().name("pull".to_owned());
            let run = move || {
                let Request { project, pull, promises, .. } = request;
                let outcome = pull.run(cancellation);
                puller.end(Pulled { project, outcome, promises });
                puller.advance();
            };
            if let Err(cause) = thread.spawn(run) {
                self.end(Pulled { project, outcome: Err(cause.to_string()), promises });
            }
        }
    }

    /// With the request comes the cancellation that stops it.
    fn next(&self) -> Option<(Request, CancellationToken)> {
        let State { waiting, running, is_stopped } = &mut *self.state.lock();
        let recent = running.values().filter(|it| it.since.elapsed() < SLOW).count();
        if recent >= MOST_RECENT || *is_stopped {
            return None;
        }
        let has_room = running.len() < MOST_RUNNING;
        let may_start =
            |it: &Request| (has_room || it.is_urgent) && !running.contains_key(&it.project);
        let request = waiting.remove(waiting.iter().position(may_start)?)?;
        let cancellation = CancellationToken::default();
        let started = Running {
            since: Instant::now(),
            activity: request.pull.activity(),
            method: request.pull.method.clone(),
            cancellation: cancellation.clone(),
        };
        running.insert(request.project.clone(), started);
        Some((request, cancellation))
    }

    fn end(&self, pulled: Pulled) {
        let project = pulled.project.clone();
        let was_stopped = |it: &Running| it.cancellation.is_cancelled();
        let is_called_off = self.state.lock().running.get(&project).is_some_and(was_stopped);
        if is_called_off {
            pulled.promises.iter().for_each(|promise| promise.fail(CALLED_OFF));
        } else {
            (self.on_end)(pulled);
        }
        self.state.lock().running.remove(&project);
    }

    /// By project, what is being done or waits to be.
    pub(crate) fn activities(&self) -> BTreeMap<String, &'static str> {
        let state = self.state.lock();
        let waiting = state.waiting.iter().map(|it| (it.project.clone(), "waiting to pull"));
        waiting.chain(state.running.iter().map(|(name, it)| (name.clone(), it.activity))).collect()
    }

    /// Ends the programs that run, and starts no more.
    pub(crate) fn stop(&self) {
        self.state.lock().is_stopped = true;
        self.keep_only(&BTreeMap::new());
    }

    pub(crate) fn is_running(&self) -> bool {
        !self.state.lock().running.is_empty()
    }
}

/// One round of fetching mirrors and running pull commands, for a program that is no server.
pub struct Pulls {
    puller: Arc<Puller>,
    ended: Receiver<Pulled>,
    left: usize,
}

impl Pulls {
    /// Starts the pulls of the projects that `scope` bears on.
    pub fn start(index: &Index, source: &Path, config: &Config, scope: &UpdateScope) -> Pulls {
        let mut config = config.clone();
        config.source = Some(source.to_owned());
        let indexed = (!config.sync.pull.is_empty()).then(|| index.snapshot().ok()).flatten();
        let mut pulls = Pull::all(&config, index.folder(), indexed.as_ref());
        let only = scope.projects();
        pulls.retain(|name, _| only.as_ref().is_none_or(|only| only.contains(&**name)));

        let (sender, ended) = mpsc::channel();
        let puller = Puller::new(move |pulled| drop(sender.send(pulled)));
        pulls.iter().for_each(|(project, pull)| puller.request(project, pull, false, None));
        Pulls { puller, ended, left: pulls.len() }
    }

    /// Waits until all have ended, or none has for `patience`. Gives those that ended meanwhile.
    pub fn wait(&mut self, patience: Duration) -> Vec<(String, Result<(), String>)> {
        let (mut outcomes, mut last) = (Vec::new(), Instant::now());
        while self.left > 0 && last.elapsed() < patience {
            self.puller.advance();
            if let Ok(pulled) = self.ended.recv_timeout(Duration::from_millis(200)) {
                outcomes.push((pulled.project, pulled.outcome));
                (self.left, last) = (self.left - 1, Instant::now());
            }
        }
        outcomes
    }

    /// Whether all have ended.
    pub fn is_done(&self) -> bool {
        self.left == 0
    }
}

impl Drop for Pulls {
    fn drop(&mut self) {
        self.puller.stop();
        while self.puller.is_running() {
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}

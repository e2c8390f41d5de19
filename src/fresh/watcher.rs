//! The process that watches a source between commands, so that they need not check its stamps. It also
//! keeps the index open for their questions, since opening it takes longer than most answers do.

use std::io;
use std::ops::ControlFlow;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixListener;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::thread::{self, Scope};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow, bail};
use fathom::{CancellationToken, ErrorKind, Index, Progress};
use fathom_request::json::{Cause, File, SearchRequest};
use fathom_sync::socket::{self, Asker, Client};
use fathom_sync::{Refresher, Request, Target};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::args::Common;
use crate::backend::{Backend, Call, Local, Receiver};
use crate::{report, setup};

/// The index is closed after so long without a command, to give back what its searches have kept.
const OPEN_TIME: Duration = Duration::from_secs(300);
/// Only a search that takes longer looks whether its command is still there.
const QUICK: Duration = Duration::from_millis(200);
/// As much as the main thread has.
const STACK_BYTES: usize = 8 << 20;

#[derive(Deserialize, Serialize)]
enum Question {
    /// The reply is a list of paths.
    Refresh(Request),
    /// An update, whose reply is the source root, and then a search with a series of [`Reply`].
    Search(SearchRequest),
    /// The same, and then the answer.
    Call(Call),
}

#[derive(Deserialize, Serialize)]
enum Reply {
    Files(usize, Vec<File>),
    End(Vec<Cause>),
    Failed { message: String, is_damage: bool },
}

/// The answer of the watcher, which is started if need be. It gives no reasons for failing: the
/// caller's own look at the source will meet the same fault.
pub(super) fn ask(index: &Index, request: Request, common: &Common) -> Option<Vec<String>> {
    let folder = index.folder();
    let start = || {
        setup::remembered_target(index, common).ok().filter(Target::is_watchable)?;
        Client::connect_or_start(folder, |listener| spawn(folder, listener)).ok()
    };
    let mut client = setup::may_watch().then(|| Client::connect(folder).ok().or_else(start))??;
    client.ask(&Question::Refresh(request)).ok()
}

/// The connection to a watcher that has updated the index for `question`, and the source root.
fn ask_running(index: &Index, question: &Question) -> Option<(Client, PathBuf)> {
    let mut client = setup::may_watch().then(|| Client::connect(index.folder()).ok())??;
    client.ask(question).ok().map(|source| (client, source))
}

/// The answer of a running watcher. `None` for any failure, as with [`ask`].
pub(crate) fn call<T: DeserializeOwned>(index: &Index, call: Call) -> Option<T> {
    ask_running(index, &Question::Call(call))?.0.next_reply().ok()
}

/// A search that a running watcher has begun, on the files as they are now.
pub(crate) struct Search {
    client: Client,
    /// The number of files, and the reply that follows it.
    first: (usize, Reply),
    pub(crate) source: PathBuf,
}

impl Search {
    /// `None` for any failure before there is something to print, as with [`ask`].
    pub(crate) fn begin(index: &Index, request: &SearchRequest) -> Option<Search> {
        let (mut client, source) = ask_running(index, &Question::Search(request.clone()))?;
        let Reply::Files(total, _) = client.next_reply().ok()? else { return None };
        let reply = client.next_reply().ok().filter(|it| !matches!(it, Reply::Failed { .. }))?;
        Some(Search { client, first: (total, reply), source })
    }

    /// Does what [`Backend::search`] does.
    pub(crate) fn receive(mut self, receive: Receiver<'_>) -> Result<Vec<Cause>> {
        let (total, mut reply) = self.first;
        receive(total, Vec::new())?;
        loop {
            match reply {
                Reply::Files(total, files) => receive(total, files)?,
                Reply::End(causes) => return Ok(causes),
                Reply::Failed { message, is_damage: false } => bail!(message),
                Reply::Failed { message, is_damage: true } => {
                    return Err(fathom::Error::new(ErrorKind::Damaged, message).into());
                }
            }
            let ended = "the watcher ended before all results had come; run the search again";
            reply = self.client.next_reply().map_err(|_| anyhow!(ended))?;
        }
    }
}

fn spawn(folder: &Path, listener: UnixListener) -> io::Result<()> {
    // It must hold open none of the pipes, locks and folders of whoever ran this command.
    close_fds::set_fds_cloexec(3, &[]);
    let mut command = Command::new(std::env::current_exe()?);
    command.arg("watch").arg("--data").arg(std::path::absolute(folder)?).current_dir("/");
    command.stdin(OwnedFd::from(listener)).stdout(Stdio::null()).stderr(Stdio::null());
    command.spawn().map(drop)
}

/// The watcher itself, whose standard input is the socket to listen on.
pub(crate) fn run(common: &Common) -> Result<()> {
    let index = Index::at(common.data.as_ref().context("name the index with --data")?);
    let listener = UnixListener::from(io::stdin().as_fd().try_clone_to_owned()?);
    listener.local_addr().context("only a reading command can start a watcher")?;
    // The signals of the command's terminal are not meant for the watcher.
    let _ = rustix::process::setsid();

    // Searches whose output is still being read outlast the socket.
    thread::scope(|scope| {
        let refresher = Refresher::default();
        let mut watcher = Watcher { common, index: &index, refresher, open: None, scope };
        Ok(socket::serve(listener, index.folder(), &mut watcher)?)
    })
}

struct Watcher<'scope, 'env> {
    common: &'env Common,
    index: &'env Index,
    refresher: Refresher,
    open: Option<Local>,
    /// Each reply has a thread, since a command may stop reading for as long as its pager likes.
    scope: &'scope Scope<'scope, 'env>,
}

impl socket::Watcher for Watcher<'_, '_> {
    type Question = Question;

    fn answer(&mut self, question: Question, asker: Asker) -> ControlFlow<(), Duration> {
        let target = setup::remembered_target(self.index, self.common).ok();
        let Some(target) = target.filter(Target::is_watchable) else {
            return ControlFlow::Break(());
        };
        let is_done = match question {
            Question::Refresh(Request::List) => self.refresher.compare(&target).is_ok(),
            _ => {
                self.refresher.refresh(&target, &Progress::default()).is_ok_and(|it| it.is_empty())
            }
        };
        if is_done {
            // A command that is hung up on does the work itself.
            let _ = self.reply(question, asker);
        }
        ControlFlow::Continue(Duration::from_secs(target.config.sync.idle_seconds.get()))
    }

    fn rest(&mut self, since_last_question: Duration) {
        // An edition that is mapped keeps the files that a purge has deleted.
        let is_over = |it: &mut Local| since_last_question > OPEN_TIME || !it.snapshot.is_current();
        self.open.take_if(is_over);
        mimalloc::collect(false);
    }
}

impl Watcher<'_, '_> {
    fn current(&mut self) -> Result<Local> {
        let current = self.open.take().filter(|it| it.snapshot.is_current());
        // An `Index` of its own takes its cache of files with it when it is closed.
        let open = || Local::open(Index::at(self.index.folder()));
        Ok(self.open.insert(current.map_or_else(open, Ok)?).clone())
    }

    fn reply(&mut self, question: Question, asker: Asker) -> Result<()> {
        let thread = thread::Builder::new().stack_size(STACK_BYTES);
        match question {
            Question::Refresh(request) => {
                let listed = self.refresher.unrecorded().take_while(|_| request != Request::Update);
                let paths = Vec::from_iter(listed.map(str::to_owned));
                thread.spawn_scoped(self.scope, move || asker.reply(&paths))?;
            }
            Question::Search(request) => {
                let local = self.current()?;
                thread.spawn_scoped(self.scope, move || search(local, &request, asker))?;
            }
            Question::Call(call) => {
                let mut local = self.current()?;
                thread.spawn_scoped(self.scope, move || {
                    let asker = begin_reply(&mut local, asker)?;
                    anyhow::Ok(asker.reply(&call.answer(&local)?)?)
                })?;
            }
        }
        Ok(())
    }
}

/// Says that the index is up to date, and has the work end if the command does.
fn begin_reply(local: &mut Local, asker: Asker) -> io::Result<Arc<Asker>> {
    asker.reply(&local.snapshot.source())?;
    let asker = Arc::new(asker);
    let (started, waiting) = (Instant::now(), Arc::clone(&asker));
    local.cancellation =
        CancellationToken::when(move || started.elapsed() > QUICK && waiting.has_left());
    Ok(asker)
}

fn search(mut local: Local, request: &SearchRequest, asker: Asker) -> io::Result<()> {
    let asker = begin_reply(&mut local, asker)?;
    let ended = local.search(request, &mut |total, files| asker.reply(&Reply::Files(total, files)));
    let failed = |error| Reply::Failed {
        is_damage: report::kind_of(&error) == Some(ErrorKind::Damaged),
        message: format!("{error:#}"),
    };
    asker.reply(&ended.map_or_else(failed, Reply::End))
}

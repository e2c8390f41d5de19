//! The process that watches a source between commands, so that they need not check its stamps.

use std::io;
use std::ops::ControlFlow;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use anyhow::{Context, Result};
use fathom::{Index, Progress};
use fathom_sync::socket::{self, Answer, Client};
use fathom_sync::{Refresher, Request, Target};

use crate::args::Common;
use crate::setup;

/// The answer of the watcher, which is started if need be. It gives no reasons for failing: the
/// caller's own look at the source will meet the same fault.
pub(super) fn ask(index: &Index, request: Request, common: &Common) -> Option<Vec<String>> {
    let folder = index.folder();
    let start = || {
        setup::remembered_target(index, common).ok().filter(Target::is_watchable)?;
        Client::connect_or_start(folder, |listener| spawn(folder, listener)).ok()
    };
    let client = setup::may_watch().then(|| Client::connect(folder).ok().or_else(start))??;
    client.ask(request).ok()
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

    let (mut refresher, progress) = (Refresher::default(), Progress::default());
    let refresh = |request| {
        let target = setup::remembered_target(&index, common).ok().filter(Target::is_watchable);
        let Some(target) = target else { return ControlFlow::Break(()) };
        let is_done = match request {
            Request::List => refresher.compare(&target).is_ok(),
            _ => refresher.refresh(&target, &progress).is_ok_and(|it| it.is_empty()),
        };
        let listed = refresher.unrecorded().take_while(|_| request != Request::Update);
        ControlFlow::Continue(Answer {
            unrecorded: is_done.then(|| listed.map(str::to_owned).collect()),
            idle_time: Duration::from_secs(target.config.sync.idle_seconds.get()),
        })
    };
    Ok(socket::serve(listener, index.folder(), refresh)?)
}

//! Starts and stops a server.

use std::io;
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Router;
use axum_server::Handle;
use fathom_engine::Index;
use fathom_sync::{Job, JobHandle};
use tokio::net::TcpListener;
use tokio::runtime::{self, Builder, Runtime};
use tokio::task::JoinHandle;

use crate::config::SiteConfig;
use crate::dispatcher::Dispatcher;
use crate::reload::ConfigSource;
use crate::{App, ServerEvent, admin, api, auth, mcp, observe, pages, webhook};

const DEFAULT_ADDRESS: &str = "127.0.0.1:8080";
/// How long requests and work under way get to finish once the server stops.
const GRACE: Duration = Duration::from_secs(3);

/// Why a server cannot start.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// The address is malformed, taken or not this machine's.
    #[error("cannot listen on {address}: {}", explain(.cause))]
    Listen {
        /// The address as it was given.
        address: String,
        /// What the system said.
        cause: io::Error,
    },
    /// The prefix cannot stand in a URL.
    #[error("the prefix `{0}` is not a path of letters, digits and `-._~`, such as /code")]
    Prefix(String),
    /// The settings cannot be put into force.
    #[error("{0}")]
    Settings(String),
    /// The index exists and cannot be opened.
    #[error(transparent)]
    Index(#[from] fathom_engine::Error),
    /// The system refused a thread or the like.
    #[error("cannot start the server: {0}")]
    System(io::Error),
}

fn explain(cause: &io::Error) -> String {
    match cause.kind() {
        io::ErrorKind::AddrInUse => "the port is taken; choose another with --listen".to_owned(),
        io::ErrorKind::InvalidInput => {
            format!("write an address and a port, as in {DEFAULT_ADDRESS}")
        }
        _ => cause.to_string(),
    }
}

/// A running server. Dropping it stops it, once the requests under way have their answers.
pub struct Server {
    runtime: runtime::Handle,
    /// `None` once it has been shut down.
    threads: Option<Runtime>,
    address: SocketAddr,
    prefix: String,
    app: Arc<App>,
    handle: Handle<SocketAddr>,
    serving: JoinHandle<io::Result<()>>,
}

impl Server {
    /// Serves `index`, which need not exist yet, and each update of it that any process publishes.
    pub fn start(
        index: Index,
        config: SiteConfig,
        report: impl Fn(ServerEvent) + Send + Sync + 'static,
    ) -> Result<Server, StartError> {
        let runtime =
            Builder::new_multi_thread().enable_all().build().map_err(StartError::System)?;
        let wanted = config.server.listen.as_deref().unwrap_or(DEFAULT_ADDRESS);
        let refused = |cause| StartError::Listen { address: wanted.to_owned(), cause };
        let listener = runtime.block_on(TcpListener::bind(wanted)).map_err(refused)?;
        let address = listener.local_addr().map_err(refused)?;

        let handle = Handle::new();
        let context = runtime.enter();
        let app = App::new(index, config, report)?;
        let (dispatcher, prefix) = Dispatcher::new(&app, address.ip())?;
        let serving = runtime.spawn(dispatcher.serve(listener, handle.clone()));
        drop(context);
        let (runtime, threads) = (runtime.handle().clone(), Some(runtime));
        let server = Server { runtime, threads, address, prefix, app, handle, serving };
        server.app.updater.start(server.app.clone()).map_err(StartError::System)?;
        Ok(server)
    }

    /// Where it listens, with the port that the system chose for port 0.
    pub fn address(&self) -> SocketAddr {
        self.address
    }

    /// The address of the home page.
    pub fn url(&self) -> String {
        let scheme = if self.app.tls.is_some() { "https" } else { "http" };
        format!("{scheme}://{}{}/", self.address, self.prefix)
    }

    /// From now on, watches the folders of the configuration, fetches its mirrors and runs its
    /// pull commands.
    pub fn keep_fresh(&self) {
        self.app.updater.keep_fresh();
    }

    /// Starts to bring the index in line with the configuration's `source`. A [`ServerEvent`] tells
    /// how each step ends.
    pub fn reindex(&self) -> JobHandle {
        self.app.index.announce_update();
        self.app.updater.request(Job::Reindex(None))
    }

    /// Pulls and updates on `GET /reindex` at `address`, for whoever has `token`. Only loopback
    /// may do without one.
    pub fn listen_for_reindex(
        &self,
        address: &str,
        token: Option<&str>,
    ) -> Result<SocketAddr, StartError> {
        let refused = |cause| StartError::Listen { address: address.to_owned(), cause };
        let listener = self.runtime.block_on(TcpListener::bind(address)).map_err(refused)?;
        let bound = listener.local_addr().map_err(refused)?;
        if token.is_none() && !bound.ip().is_loopback() {
            let cause = format!("/reindex on {bound} needs a token; set FATHOM_REINDEX_TOKEN");
            return Err(StartError::Settings(cause));
        }
        let routes = crate::trigger::routes(Arc::clone(&self.app), token);
        self.runtime.spawn(axum::serve(listener, routes).into_future());
        Ok(bound)
    }

    /// Adopts the configuration of `source` whenever one of its files changes, and on SIGHUP.
    pub fn reload_from(&self, source: impl ConfigSource + 'static) {
        self.app.reloader.follow(Box::new(source));
    }

    /// From now on Ctrl-C and SIGTERM do not end the process, but [`Signals::wait`], and SIGHUP
    /// reloads the configuration.
    pub fn catch_signals(&self) -> Result<Signals<'_>, StartError> {
        let _context = self.runtime.enter();
        let caught = stop_signal(Arc::clone(&self.app)).map_err(StartError::System)?;
        Ok(Signals { runtime: &self.runtime, caught: self.runtime.spawn(caught) })
    }
}

/// Every route that is served.
pub(crate) fn routes() -> Router<Arc<App>> {
    let reading = api::routes().merge(mcp::routes()).merge(pages::routes());
    let running = admin::routes().merge(observe::routes()).merge(webhook::routes());
    reading.merge(auth::routes()).merge(running)
}

impl Drop for Server {
    fn drop(&mut self) {
        let deadline = Instant::now() + GRACE;
        self.handle.graceful_shutdown(None);
        self.app.updater.stop();
        let serving = &mut self.serving;
        // Whatever is unfinished after that is cut off with the runtime.
        let _ = self.runtime.block_on(async { tokio::time::timeout(GRACE, serving).await });
        self.app.updater.join(deadline);
        // Dropping it would wait for ever for a call that hangs, as on a dead file system.
        if let Some(threads) = self.threads.take() {
            threads.shutdown_timeout(deadline.saturating_duration_since(Instant::now()));
        }
    }
}

/// The signals that ask a server to stop.
pub struct Signals<'a> {
    runtime: &'a runtime::Handle,
    caught: JoinHandle<()>,
}

impl Signals<'_> {
    /// Returns once one has come.
    pub fn wait(self) {
        self.runtime.block_on(self.caught).unwrap_or_default();
    }
}

#[cfg(unix)]
fn stop_signal(app: Arc<App>) -> io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hang_up = signal(SignalKind::hangup())?;
    Ok(async move {
        loop {
            tokio::select! {
                _ = interrupt.recv() => return,
                _ = terminate.recv() => return,
                _ = hang_up.recv() => {
                    // It reports its own outcome.
                    let app = Arc::clone(&app);
                    tokio::task::spawn_blocking(move || app.reload());
                }
            }
        }
    })
}

#[cfg(windows)]
fn stop_signal(_: Arc<App>) -> io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}

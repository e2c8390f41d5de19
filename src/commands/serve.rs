//! `fathom serve`.

use std::io::{self, Write};
use std::net::SocketAddr;
use std::path::PathBuf;

use anyhow::{Result, bail, ensure};
use fathom::{Config, ErrorKind, Index, Progress};
use fathom_server::{ConfigSource, Server, ServerEvent};
use fathom_sync::Event;
use parking_lot::Mutex;

use super::{Outcome, news};
use crate::args::{Common, IndexerArgs, Selection, ServeArgs};
use crate::logging::Log;
use crate::output::Output;
use crate::setup::{
    Flags, LastingSettings, Request, Setup, checkout_to_index, indexed_tree_around, login_file_of,
};
use crate::{fresh, locate};

pub(super) fn run(args: &ServeArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let named = locate::named_config(common)?;
    let mut origin = Origin {
        had_source: names_source(args, &named),
        args: args.clone(),
        common: common.clone(),
        files: Vec::from_iter(common.config.clone()),
    };
    let (index, mut config) = if is_served_as_it_is(args, common, &named) {
        (open_as_it_is(args, common)?, named)
    } else {
        if args.source.is_none() {
            origin.args.source = checkout_to_index(common, &named)?;
        }
        let setup = start(&origin.args, common, &named)?;
        (setup.index.clone(), origin.take_up(&setup))
    };
    args.amend(&mut config);
    let own_flags = Flags::given(&args.selection, &IndexerArgs::default())?;
    let settings = LastingSettings::of(&index, own_flags);
    if config.source.is_none() {
        // An index that is served as it is must open, though its cluster may come back.
        let fault = index.snapshot().err().filter(|error| error.kind() != ErrorKind::Unavailable);
        fault.map_or(Ok(()), Err)?;
    }

    let reporter = common.clone();
    let log = Log::start(&config.log, move |event| log(event, &reporter))?;
    let server_log = log.clone();
    let server = Server::start(index, config.clone(), move |event| server_log.tell(event))?;
    let address = server.address();
    if !origin.files.is_empty() {
        let (origin, log) = (Mutex::new(origin), log.clone());
        server.reload_from(Reloading { origin, settings, address, log });
    }
    let signals = server.catch_signals()?;
    writeln!(out, "Listening on {}", server.url())?;
    if let Some(address) = &args.reindex_listen {
        let token = std::env::var_os("FATHOM_REINDEX_TOKEN").filter(|token| !token.is_empty());
        let token = token.as_ref().map(|token| token.to_string_lossy());
        let address = server.listen_for_reindex(address, token.as_deref())?;
        writeln!(out, "Reindexing on GET http://{address}/reindex")?;
    }
    out.flush()?;
    warn_if_open(address, &config, &log);
    // Blame and diffs of a cluster's index need the mirrors here too.
    if config.source.is_some() || !config.backend.nodes.is_empty() {
        server.keep_fresh();
    }
    if config.source.is_some() {
        server.reindex();
    }
    signals.wait();
    drop(server);
    log.flush();
    Ok(Outcome::Found)
}

fn warn_if_open(address: SocketAddr, config: &Config, log: &Log) {
    if !address.ip().is_loopback() && !config.auth.has_login() {
        let warning = "whoever can reach this address can read all the indexed source";
        log.tell(Event::Warning(warning.to_owned()).into());
    }
}

fn names_index(common: &Common, named: &Config) -> bool {
    common.data.is_some() || named.data.is_some() || named.backend.index.is_some()
}

fn names_source(args: &ServeArgs, named: &Config) -> bool {
    args.source.is_some() || named.source.is_some() || named.is_rootless()
}

fn is_served_as_it_is(args: &ServeArgs, common: &Common, named: &Config) -> bool {
    names_index(common, named) && !names_source(args, named)
}

fn open_as_it_is(args: &ServeArgs, common: &Common) -> Result<Index> {
    ensure!(
        args.selection == Selection::default(),
        "with --data and no SOURCE nothing is indexed, so flags for indexing would do nothing\n\
         Name the SOURCE too."
    );
    let index = locate::index(common)?;
    if common.config.is_none()
        && let Some(file) = login_file_of(index.folder())
    {
        bail!(
            "this index was made with {}, which asks for a login\n\
             Name that file with --config, or another to serve it by other rules.",
            file.display()
        );
    }
    Ok(index)
}

/// Has the index remember the server's flags.
fn start(args: &ServeArgs, common: &Common, named: &Config) -> Result<Setup> {
    let (source, selection) = (args.source.as_deref(), &args.selection);
    let around = source.and_then(|source| indexed_tree_around(source, common, named));
    if let Some((source, tree)) = source.zip(around).filter(|_| !selection.force) {
        bail!(
            "{} is part of the index of {}\n\
             Serve that source, or make a second index with --force or --data.",
            source.display(),
            tree.display()
        );
    }
    let flags = Flags::given(selection, &IndexerArgs::default())?;
    let mut setup = Setup::new(common, Request { source, selection, flags }, None)?;
    setup.adopt(false)?;
    if selection.force {
        let Setup { index, source, config, .. } = &setup;
        fresh::in_turn(false, || Ok(index.update(source, config, &Progress::default())?))?;
    }
    Ok(setup)
}

/// What a running server goes by.
struct Origin {
    args: ServeArgs,
    common: Common,
    had_source: bool,
    files: Vec<PathBuf>,
}

impl Origin {
    /// Follows the files of `setup`, and gives its configuration. A file that the index names is
    /// kept as if it had been given, since it holds the login, which no later command may take away.
    fn take_up(&mut self, setup: &Setup) -> Config {
        if self.common.config.is_none() && setup.config_file.is_some() {
            self.common.config.clone_from(&setup.config_file);
            self.common.data = Some(setup.index.folder().to_owned());
            if !names_source(&self.args, &setup.config) {
                self.args.source = Some(setup.source.clone());
            }
        }
        self.files = setup.files();
        let mut config = setup.config.clone();
        config.source = Some(setup.source.clone());
        // A server's --force is for its start, and a mount may be lost at any time after.
        config.index.accepts_empty = false;
        config
    }

    /// What the file and the flags say now. A later `fathom index` may add to the server's own flags.
    fn reread(&mut self, settings: &LastingSettings) -> Result<Config> {
        let Origin { args, common, had_source, .. } = &*self;
        let named = locate::named_config(common)?;
        // A file that has lost its source must not make the server publish the folder that it runs in.
        ensure!(
            !had_source || names_source(args, &named) || names_index(common, &named),
            "the configuration no longer names a `source`, or a `url` or `path` for each project"
        );
        if is_served_as_it_is(args, common, &named) {
            return Ok(named);
        }
        let selection = &Selection { reset_settings: false, ..args.selection.clone() };
        let (source, flags) = (args.source.as_deref(), settings.restore()?);
        let setup = Setup::new(common, Request { source, selection, flags }, None)?;
        setup.check_readable()?;
        Ok(self.take_up(&setup))
    }
}

struct Reloading {
    origin: Mutex<Origin>,
    settings: LastingSettings,
    address: SocketAddr,
    log: Log,
}

impl ConfigSource for Reloading {
    fn files(&self) -> Vec<PathBuf> {
        self.origin.lock().files.clone()
    }

    fn read(&self) -> Result<Config, String> {
        let mut origin = self.origin.lock();
        let mut config = origin.reread(&self.settings).map_err(|cause| format!("{cause:#}"))?;
        origin.args.amend(&mut config);
        warn_if_open(self.address, &config, &self.log);
        Ok(config)
    }
}

/// Logs an event on standard error.
pub(super) fn log(event: ServerEvent, common: &Common) {
    // A server outlives the reader of its log.
    let _ = news::tell_of_server(event, common, &mut io::stderr());
}

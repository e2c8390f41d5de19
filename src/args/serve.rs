//! The arguments of `fathom serve`.

use std::path::PathBuf;

use clap::ValueHint;
use fathom::Config;
use fathom_server::config::{LogFormat, LogLevel};
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use super::Selection;

#[derive(Clone, Debug, clap::Args)]
pub(crate) struct ServeArgs {
    /// The source root [default: that of the configuration or the index, or else this folder;
    /// with --data, serve that index as it is]
    #[arg(value_hint = ValueHint::DirPath)]
    pub(crate) source: Option<PathBuf>,
    /// Where to listen; port 0 takes a free one [default: 127.0.0.1:8080]
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub(crate) listen: Option<String>,
    /// Serve under this path too, besides / and /source
    #[arg(long, value_name = "PATH")]
    pub(crate) prefix: Option<String>,
    #[command(flatten)]
    pub(crate) selection: Selection,
    /// Do not watch the source for changes
    #[arg(long)]
    pub(crate) no_watch: bool,
    /// Run this in each project to pull it, unless the configuration has a command
    #[arg(long, value_name = "PROGRAM", value_hint = ValueHint::CommandName)]
    pub(crate) pull: Option<String>,
    /// How often to pull; 0 is at the start and on request [default: 10]
    #[arg(long, value_name = "N")]
    pub(crate) sync_minutes: Option<u32>,
    /// Pull and update on GET /reindex here, for whoever has the token in FATHOM_REINDEX_TOKEN
    #[arg(long, value_name = "ADDRESS:PORT")]
    pub(crate) reindex_listen: Option<String>,
    /// Log from this level up: off, error, warn, info, debug or trace
    #[arg(long, value_name = "LEVEL", value_parser = as_in_configuration::<LogLevel>)]
    pub(crate) log_level: Option<LogLevel>,
    /// Log as text or as json
    #[arg(long, value_name = "FORMAT", value_parser = as_in_configuration::<LogFormat>)]
    pub(crate) log_format: Option<LogFormat>,
}

impl ServeArgs {
    /// Puts the flags that are not about indexing into force.
    pub(crate) fn amend(&self, config: &mut Config) {
        let Config { server, log, engine: fathom_engine::Config { sync, .. }, .. } = config;
        server.listen = self.listen.clone().or(server.listen.take());
        server.prefix = self.prefix.clone().or(server.prefix.take());
        sync.watch &= !self.no_watch;
        if sync.pull.is_empty() {
            sync.pull.extend(self.pull.clone());
        }
        sync.pull_seconds = self.sync_minutes.map_or(sync.pull_seconds, |it| u64::from(it) * 60);
        log.level = self.log_level.or(log.level);
        log.format = self.log_format.or(log.format);
    }
}

fn as_in_configuration<T: DeserializeOwned>(name: &str) -> Result<T, value::Error> {
    T::deserialize(name.into_deserializer())
}

//! Changes the configuration of a running server.

use std::net::Ipv4Addr;
use std::path::PathBuf;
use std::sync::OnceLock;

use fathom_disk::Stamp;
use fathom_sync::{Event, Reload};
use parking_lot::Mutex;

use crate::config::SiteConfig;
use crate::front::Front;
use crate::{App, ServerEvent, tls, webhook};

/// Where a running server's configuration comes from.
pub trait ConfigSource: Send + Sync {
    /// The files whose changes alter it, the configuration first. They need not exist, and may be
    /// others after each read.
    fn files(&self) -> Vec<PathBuf>;

    /// What the files and the command line say together.
    fn read(&self) -> Result<SiteConfig, String>;
}

/// `None` for a file that is absent.
type Stamps = Vec<Option<Stamp>>;

#[derive(Default)]
pub(crate) struct Reloader {
    origin: OnceLock<Box<dyn ConfigSource>>,
    /// The stamps of the files when they were last read, and at the last look.
    stamps: Mutex<(Stamps, Stamps)>,
    /// Why the file is not in force.
    error: Mutex<Option<String>>,
    /// Held through a change, so that none undoes another.
    turn: Mutex<()>,
}

impl Reloader {
    pub(crate) fn follow(&self, origin: Box<dyn ConfigSource>) {
        let now = stamps_of(&origin.files());
        *self.stamps.lock() = (now.clone(), now);
        self.origin.get_or_init(|| origin);
    }

    pub(crate) fn error(&self) -> Option<String> {
        self.error.lock().clone()
    }
}

fn stamps_of(files: &[PathBuf]) -> Stamps {
    files.iter().map(|file| file.metadata().ok().as_ref().map(Stamp::of)).collect()
}

impl App {
    /// Reads the configuration file again. On an error nothing changes.
    pub(crate) fn reload(&self) -> Result<(), String> {
        let Reloader { origin, stamps, error, turn } = &self.reloader;
        let origin = origin.get().ok_or("this server has no configuration file")?;
        let _turn = turn.lock();
        let files = &origin.files();
        let now = stamps_of(files);
        stamps.lock().0.clone_from(&now);
        // A full disk leaves such a file, and it would open every project to all.
        let running = self.config();
        let is_guarded = running.auth.has_login() || !running.access.is_empty();
        let is_cut_off = matches!(now[..], [Some(Stamp { size: 0, .. }), ..]) && is_guarded;
        let outcome = match is_cut_off {
            true => Err(format!("{} is empty", files[0].display())),
            false => origin.read().and_then(|config| self.adopt(config)),
        };
        *error.lock() = outcome.clone().err();
        self.report(match &outcome {
            Ok(()) => ServerEvent::Reloaded(self.config()),
            Err(cause) => ServerEvent::ReloadFailed(cause.clone()),
        });
        outcome
    }

    /// Changes the running configuration, until the next reload. On an error nothing changes.
    pub(crate) fn amend(&self, change: impl FnOnce(&mut SiteConfig)) -> Result<(), String> {
        let _turn = self.reloader.turn.lock();
        let mut config = SiteConfig::clone(&self.config());
        change(&mut config);
        self.adopt(config)
    }

    fn adopt(&self, mut config: SiteConfig) -> Result<(), String> {
        let old = self.config();
        let unchangeable = keep_fixed_keys(&old, &mut config);
        Front::new(&config.server, Ipv4Addr::LOCALHOST.into()).map_err(|it| it.to_string())?;
        webhook::check_secrets(&config)?;
        let certificate = config.server.tls.as_ref().map(tls::server_config).transpose()?;
        let login = self.auth.prepare(&config)?;

        self.auth.adopt(login);
        if let Some((tls, certificate)) = self.tls.as_ref().zip(certificate) {
            tls.reload_from_config(certificate);
        }
        self.replace_config(config);
        for key in unchangeable {
            self.report(Event::Warning(format!("a change of {key} needs a restart")).into());
        }
        self.updater.apply_changes_since(&old);
        Ok(())
    }
}

impl Reload for App {
    fn is_pending(&self) -> bool {
        let Reloader { origin, stamps, turn, .. } = &self.reloader;
        let _turn = turn.lock();
        origin.get().is_some_and(|origin| stamps_of(&origin.files()) != stamps.lock().0)
    }

    /// Reloads a file that has changed and then stayed as it is, so that none is read half written.
    fn reload_if_changed(&self) {
        let Some(origin) = self.reloader.origin.get() else { return };
        let now = stamps_of(&origin.files());
        let seen = std::mem::replace(&mut self.reloader.stamps.lock().1, now.clone());
        if now == seen && self.is_pending() {
            // It has been reported.
            let _ = self.reload();
        }
    }
}

/// Puts back into `new` what a running server cannot change, and names it.
fn keep_fixed_keys(old: &SiteConfig, new: &mut SiteConfig) -> Vec<&'static str> {
    fn keep<T: Clone + PartialEq>(old: &T, new: &mut T) -> bool {
        std::mem::replace(new, old.clone()) != *old
    }
    let (tls, new_tls) = (&old.server.tls, &mut new.server.tls);
    let has_new_role = old.source.is_some() != new.engine.source.is_some();
    let keys = [
        ("[server.tls] from or to none", tls.is_some() != new_tls.is_some() && keep(tls, new_tls)),
        ("`source` from or to none", has_new_role && keep(&old.source, &mut new.engine.source)),
        ("`listen`", keep(&old.server.listen, &mut new.server.listen)),
        ("`data`", keep(&old.data, &mut new.data)),
        ("[backend]", keep(&old.backend, &mut new.backend)),
    ];
    keys.into_iter().filter(|&(_, differs)| differs).map(|(key, _)| key).collect()
}

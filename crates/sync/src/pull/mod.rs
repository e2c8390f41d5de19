//! How each project gets its new commits.

mod backfill;
mod child;
mod mirror;
mod puller;
mod remote;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use fathom_engine::{Config, ProjectConfig, Snapshot};
use fathom_vcs::CancellationToken;
use fathom_vcs::process::Limits;

use mirror::Mirror;

pub use puller::Pulls;
pub(crate) use puller::{Pulled, Puller};

/// How much a program may print. It is held in a temporary file.
const MOST_BYTES: u64 = 256 << 20;

/// How one project is pulled, and how often.
#[derive(Clone, Debug, PartialEq)]
pub struct Pull {
    pub(crate) method: Method,
    /// `None` if it is only done at the start and on request.
    pub period: Option<Duration>,
    timeout: Duration,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Method {
    Mirror(Mirror),
    Command { program: PathBuf, arguments: Vec<String>, folder: PathBuf },
}

impl Pull {
    /// By project, all that `config` asks for. `indexed` knows the projects that it does not name.
    pub(crate) fn all(
        config: &Config,
        data: &Path,
        indexed: Option<&Snapshot>,
    ) -> BTreeMap<String, Pull> {
        let named = config.projects.iter().filter_map(|project| {
            let in_root = || config.source.as_ref().map(|root| root.join(&project.name));
            let folder = project.path.clone().or_else(in_root);
            Some((project.name.clone(), Pull::of(config, project, data, folder)?))
        });
        let mut all: BTreeMap<String, Pull> = named.collect();
        let Some((snapshot, root)) = indexed.zip(config.source.as_ref()) else { return all };
        if config.sync.pull.is_empty() {
            return all;
        }

        let named: HashSet<&String> = config.projects.iter().map(|it| &it.name).collect();
        let names = snapshot.projects();
        for name in names.iter().filter(|name| !named.contains(name)) {
            // Beside project folders, the root's own files are no checkout.
            let folder = Some(snapshot.project_folder(name));
            let folder = folder.filter(|it| !it.is_empty() || names.len() == 1);
            let pull =
                Pull::of(config, &ProjectConfig::default(), data, folder.map(|it| root.join(it)));
            all.extend(pull.map(|pull| (name.clone(), pull)));
        }
        all
    }

    fn of(
        config: &Config,
        project: &ProjectConfig,
        data: &Path,
        folder: Option<PathBuf>,
    ) -> Option<Pull> {
        let method = match project.url.clone().zip(project.mirror_in(data)) {
            Some((url, folder)) => {
                Method::Mirror(Mirror { url, branch: project.branch.clone(), folder })
            }
            None => {
                let command = project.pull.as_ref().unwrap_or(&config.sync.pull);
                let (program, arguments) = command.split_first()?;
                // Only a server that indexes a checkout has reason to change it.
                let folder = folder.filter(|_| config.source.is_some())?;
                Method::Command {
                    program: anchored(program),
                    arguments: arguments.to_vec(),
                    folder,
                }
            }
        };
        let period = project.pull_seconds.unwrap_or(config.sync.pull_seconds);
        let timeout = project.timeout_seconds.unwrap_or(config.sync.timeout_seconds);
        Some(Pull {
            method,
            period: (period > 0).then(|| Duration::from_secs(period)),
            timeout: Duration::from_secs(timeout.get()),
        })
    }

    /// Whether it fetches a mirror, and runs no command.
    pub fn is_mirror(&self) -> bool {
        matches!(self.method, Method::Mirror(_))
    }

    /// When its mirror last agreed with the remote, if it has one.
    pub fn fetched(&self) -> Option<SystemTime> {
        match &self.method {
            Method::Mirror(mirror) => mirror.fetched(),
            Method::Command { .. } => None,
        }
    }

    pub(crate) fn activity(&self) -> &'static str {
        match &self.method {
            Method::Mirror(mirror) if mirror.fetched().is_some() => "fetching",
            Method::Mirror(_) => "cloning",
            Method::Command { .. } => "pulling",
        }
    }

    pub(crate) fn run(&self, cancellation: CancellationToken) -> Result<(), String> {
        let limits = &Limits {
            started: Instant::now(),
            time: self.timeout,
            bytes: MOST_BYTES,
            cancellation,
        };
        let activity = self.activity();
        let outcome = match &self.method {
            Method::Mirror(mirror) => mirror.update(limits),
            Method::Command { folder, .. } if !folder.is_dir() => {
                Err(format!("there is no folder {}", folder.display()))
            }
            Method::Command { program, arguments, folder } => {
                let mut command = child::command(program);
                let pulled = child::run(command.args(arguments).current_dir(folder), limits, &[]);
                if pulled.is_ok() && backfill::is_plain_pull(program, arguments) {
                    // The new code is wanted in any case, and the history says what it lacks.
                    let _ = backfill::trees(program, folder, limits);
                }
                pulled.map(drop)
            }
        };
        outcome.map_err(|cause| format!("{activity} failed: {cause}"))
    }
}

/// Left relative, a path would start in the project's folder, and run what came with the source.
fn anchored(program: &str) -> PathBuf {
    let absolute = std::path::absolute(program).ok();
    absolute.filter(|_| program.contains(std::path::is_separator)).unwrap_or_else(|| program.into())
}

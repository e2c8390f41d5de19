//! How fresh each project is, for the status page and its JSON.

use std::collections::HashMap;

use fathom_engine::history::State;
use fathom_engine::{ProjectConfig, Snapshot, Tally};
use fathom_sync::{ProjectState, watched_projects};

use crate::json::{Freshness, ProjectFreshness, UpdateProgress, seconds};
use crate::{Failure, Session};

/// Errors name folders and servers, which a caller who sees only some projects must not learn of.
const WITHHELD: &str = "the last update failed; an administrator can see why";

/// What the index itself says of each project.
#[derive(Default)]
struct Stored {
    sizes: HashMap<String, Tally>,
    history_errors: HashMap<String, Vec<String>>,
}

impl Stored {
    fn read(snapshot: &Snapshot) -> fathom_engine::Result<Stored> {
        let sizes = snapshot.project_sizes()?.into_iter().collect();
        let mut history_errors: HashMap<_, Vec<_>> = HashMap::new();
        for repository in snapshot.repositories()? {
            if let State::Failed(cause) = repository.state {
                let errors = history_errors.entry(repository.project).or_default();
                errors.push(format!("no history: {cause}"));
            }
        }
        Ok(Stored { sizes, history_errors })
    }
}

impl Session {
    /// The projects that the caller may see, by name, also those that have no index yet.
    pub(crate) fn project_states(&self) -> Vec<ProjectState> {
        self.app.updater.project_states(self.snapshot.as_ref(), |name| self.may_see(name))
    }

    /// It answers before there is an index, too.
    pub(crate) async fn freshness(&self) -> Result<Freshness, Failure> {
        let mut stored = match self.snapshot {
            Some(_) => self.run(|snapshot, _| Ok(Stored::read(snapshot)?)).await?,
            None => Stored::default(),
        };
        let (config, updater) = (self.app.config(), &self.app.updater);
        let is_trusted = self.is_admin() || self.sees_all();
        let configured: HashMap<&str, &ProjectConfig> =
            config.projects.iter().map(|project| (&*project.name, project)).collect();
        let (pulls, is_watched) = (updater.pulls(), watched_projects(&config));
        let (is_on, polling) =
            (updater.is_keeping_fresh() && config.source.is_some(), updater.poll_reason());

        let describe = |ProjectState { name, updated, pulled, mut errors, activity }| {
            let own = configured.get(&*name);
            let is_mirror = own.is_some_and(|it| it.url.is_some());
            let size = stored.sizes.remove(&name);
            let of_index = self.snapshot.as_ref().filter(|_| size.is_some()).map(Snapshot::updated);
            errors.extend(stored.history_errors.remove(&name).into_iter().flatten());
            if !is_trusted && !errors.is_empty() {
                errors = vec![WITHHELD.to_owned()];
            }
            let (updated, pulled) = match pulls.get(&name) {
                // An update only finds that the index agrees with the mirror, however old that is.
                Some(pull) if pull.is_mirror() && config.source.is_some() => {
                    let fetched = pull.fetched();
                    (updated.or(of_index).min(fetched), fetched)
                }
                _ => (updated.or(of_index), pulled),
            };
            let period = pulls
                .get(&name)
                .and_then(|pull| pull.period)
                .filter(|_| updater.is_keeping_fresh());
            ProjectFreshness {
                description: own.and_then(|it| it.description.clone()),
                url: own.and_then(|it| it.url.as_ref()).map(ToString::to_string),
                size: size.unwrap_or_default().into(),
                updated: updated.map(seconds),
                pulled: pulled.map(seconds),
                pull_seconds: period.map(|period| period.as_secs()),
                is_watched: is_on && !is_mirror && is_watched(&format!("{name}/")),
                activity: activity.map(str::to_owned),
                errors,
                name,
            }
        };
        let projects = self.project_states().into_iter().map(describe).collect();

        let (files_read, files_to_read) = self.app.index.progress.files();
        let is_reading = files_read < files_to_read && !self.app.index.has_failed();
        let failure = self.app.index.indexing().and_then(|indexing| indexing.error);
        let may_administer = self.is_admin() || !config.auth.has_login();
        Ok(Freshness {
            projects,
            progress: (is_trusted && is_reading)
                .then_some(UpdateProgress { files_read, files_to_read }),
            poll_seconds: polling.as_ref().map(|_| config.sync.poll_seconds.get()),
            poll_reason: polling.filter(|_| is_trusted),
            update_error: failure.map(|it| if is_trusted { it } else { WITHHELD.to_owned() }),
            reload_error: self.app.reloader.error().filter(|_| may_administer && is_trusted),
        })
    }
}

//! What has become of each project.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::time::SystemTime;

use fathom_engine::{Omission, Snapshot, Summary, UpdateScope};

use crate::Updater;

/// The most faults of files that are named for one project.
const MOST_FAULTS: usize = 5;

/// How up to date a project is.
#[derive(Clone, Debug, Default)]
pub struct ProjectState {
    /// Its name.
    pub name: String,
    /// When this server last found or made the index to agree with its folder.
    pub updated: Option<SystemTime>,
    /// When it was last fetched or pulled with success.
    pub pulled: Option<SystemTime>,
    /// What went wrong at the last try.
    pub errors: Vec<String>,
    /// What is being done to it now.
    pub activity: Option<&'static str>,
}

#[derive(Default)]
pub(super) struct ProjectStatuses {
    updated: HashMap<String, SystemTime>,
    pulled: HashMap<String, SystemTime>,
    pull_errors: HashMap<String, String>,
    /// By project, and then by path, why files could not be indexed.
    faults: HashMap<String, BTreeMap<String, String>>,
    /// The configured projects whose folders cannot be read.
    pub(super) missing: BTreeSet<String>,
    pub(super) indexing: Option<UpdateScope>,
    pub(super) reading_history: Option<UpdateScope>,
    pub(super) indexing_changes: Option<UpdateScope>,
}

/// What is known of the projects in a part of the tree, when one project may be the whole tree.
fn bears_on(scope: &UpdateScope, is_whole_tree: bool) -> impl Fn(&str) -> bool {
    let named = scope.projects();
    move |name| named.as_ref().is_none_or(|it| it.contains(name) || is_whole_tree && !it.is_empty())
}

impl ProjectStatuses {
    /// `projects` are all that the index now holds, sorted.
    pub(super) fn note_update(
        &mut self,
        scope: &UpdateScope,
        projects: &[String],
        summary: &Summary,
    ) {
        let walk_report = &summary.walk_report;
        self.missing
            .retain(|name| !walk_report.covers(&format!("{}/", name.trim_end_matches('/'))));
        self.missing.extend(walk_report.missing.iter().cloned());

        let (now, is_updated) =
            (SystemTime::now(), bears_on(scope, !walk_report.has_project_folders));
        self.updated.retain(|name, _| projects.binary_search(name).is_ok());
        for name in projects.iter().filter(|it| is_updated(it) && !self.missing.contains(*it)) {
            self.updated.insert(name.clone(), now);
        }

        self.faults
            .values_mut()
            .for_each(|faults| faults.retain(|path, _| !walk_report.covers(path)));
        for Omission { path, reason, .. } in summary.left_out.iter().filter(|it| it.is_fault) {
            let folder = path.split_once('/').filter(|_| walk_report.has_project_folders);
            let project = folder.map_or(&*walk_report.root_name, |(top, _)| top);
            self.faults.entry(project.to_owned()).or_default().insert(path.clone(), reason.clone());
        }
    }

    /// Whether the outcome is news: a failure unlike the last, or the end of one.
    pub(super) fn note_pull(&mut self, name: &str, outcome: &Result<(), String>) -> bool {
        let last = match outcome {
            Ok(()) => {
                self.pulled.insert(name.to_owned(), SystemTime::now());
                self.pull_errors.remove(name)
            }
            Err(cause) => self.pull_errors.insert(name.to_owned(), cause.clone()),
        };
        last.as_ref() != outcome.as_ref().err()
    }

    /// Forgets the pulls of projects that are pulled no more.
    pub(super) fn keep_pulls(&mut self, is_pulled: impl Fn(&str) -> bool) {
        self.pulled.retain(|name, _| is_pulled(name));
        self.pull_errors.retain(|name, _| is_pulled(name));
    }
}

impl Updater {
    /// By name, the projects of `snapshot`, and those configured ones that the caller `may_see`.
    pub fn project_states(
        &self,
        snapshot: Option<&Snapshot>,
        may_see: impl Fn(&str) -> bool,
    ) -> Vec<ProjectState> {
        let config = self.config();
        let indexed = snapshot.iter().flat_map(|snapshot| snapshot.projects());
        let configured = config.projects.iter().map(|project| project.name.clone());
        let names: BTreeSet<String> =
            indexed.chain(configured.filter(|name| may_see(name))).collect();
        let is_whole_tree = names.len() == 1
            && (snapshot.iter().zip(&names))
                .any(|(snapshot, name)| snapshot.project_folder(name).is_empty());

        self.want_references();
        let resolving =
            snapshot.is_some_and(Snapshot::awaits_references).then_some("resolving references");

        let (pulls, statuses): (BTreeMap<_, _>, _) =
            (self.puller.activities(), self.statuses.lock());
        let steps = [
            (&statuses.indexing, "indexing"),
            (&statuses.reading_history, "reading history"),
            (&statuses.indexing_changes, "indexing changes"),
        ]
        .map(|(scope, step)| (scope.as_ref().map(|scope| bears_on(scope, is_whole_tree)), step));
        let state = |name: String| {
            let step = steps.iter().find(|(is, _)| is.as_ref().is_some_and(|is| is(&name)));
            let faults = statuses.faults.get(&name).into_iter().flatten().take(MOST_FAULTS);
            let faults = faults.map(|(path, reason)| format!("{path}: {reason}"));
            ProjectState {
                updated: statuses.updated.get(&name).copied(),
                pulled: statuses.pulled.get(&name).copied(),
                errors: statuses
                    .pull_errors
                    .get(&name)
                    .cloned()
                    .into_iter()
                    .chain(faults)
                    .collect(),
                activity: pulls
                    .get(&name)
                    .copied()
                    .or(step.map(|&(_, activity)| activity))
                    .or(resolving),
                name,
            }
        };
        names.into_iter().map(state).collect()
    }
}

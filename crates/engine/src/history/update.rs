//! Brings the history in line with the repositories that the code's index knows.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use fathom_store::{Checkout, Entry, PathRanges, Reporter, SETTINGS_SET, until_first};
use fathom_vcs::{Facts, Gap, History, Repository};
use foldhash::{HashMap, HashSet};
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

use super::opening::is_missing;
use super::search::{self, Batch, Extent};
use crate::error::Cause;
use crate::history_data::coverage::{Coverage, Keys, digest_of_entries};
use crate::history_data::draft::Draft;
use crate::history_data::fault::{is_of_cache, name_of};
use crate::history_data::records::{self, Record, Settings};
use crate::walk::{Filters, WalkScope};
use crate::{Config, ErrorKind, HistoryConfig, Index, Progress, Result, UpdateScope};

/// The most repositories that one warning names.
const MOST_NAMED: usize = 3;
const ELSEWHERE: &str =
    "it is not where the index says on this machine, so its history stays as it is";
const MISSING: &str = "its folder is missing or empty";

/// What an update of the history did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// How many repositories have their history.
    pub repositories: usize,
    /// How many commits are new.
    pub added: u64,
    /// What could not be read: one line for each missing program or damaged repository.
    pub warnings: Vec<String>,
}

impl Index {
    /// Reads the new commits of each repository that the last [`update`](Index::update) found.
    /// Searches and updates of the code go on meanwhile.
    pub fn update_history(&self, config: &Config, progress: &Progress) -> Result<Summary> {
        self.update_history_part(config, &UpdateScope::All, progress)
    }

    /// Reads the new commits of the repositories within `scope`, and keeps the others' as they are.
    pub fn update_history_part(
        &self,
        config: &Config,
        scope: &UpdateScope,
        progress: &Progress,
    ) -> Result<Summary> {
        // Nothing is to be made where there is no index.
        self.store.label()?;
        let run = Run { index: self, config, scope, progress, added: AtomicU64::new(0) };
        // An embedded index has a lock; on a cluster, the indexer that comes second begins again.
        let attempt = || match self.history.is_shared() {
            true => until_first(|| run.attempt()),
            false => run.attempt(),
        };
        let threads = config.index.threads.map_or(0, NonZeroUsize::get);
        let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(Cause::Threads)?;
        // As with the code, damage that shows on the way is left behind by the next attempt.
        pool.install(|| match attempt() {
            Err(error) if error.kind() == ErrorKind::Damaged => attempt(),
            outcome => outcome,
        })
    }

    /// Whether its folder holds no history, as before the first update or after that was deleted.
    pub fn has_lost_history(&self) -> bool {
        !self.history.is_shared()
            && self.history.sets.contents().is_ok_and(|it| !it.has(SETTINGS_SET))
    }
}

struct Run<'a> {
    index: &'a Index,
    config: &'a Config,
    scope: &'a UpdateScope,
    progress: &'a Progress,
    /// How many commits all attempts have read.
    added: AtomicU64,
}

/// What an update has left of one repository's history.
struct Outcome {
    /// `None` if no update has been able to read it.
    history: Option<Arc<History>>,
    /// Why this update could not read the repository.
    failure: Option<String>,
}

impl Run<'_> {
    fn attempt(&self) -> Result<Summary> {
        // Indexers publish the code, the caches and then the commits. Reading them the other way
        // round, this one finds nothing of which it does not know the source.
        let storage = &*self.index.history;
        let mut update = storage.commits.write()?;
        let draft = storage.draft(self.progress)?;
        let code = self.index.store.read()?;
        let (source_meta, key_of) = (code.source_meta()?, |checkout| storage.key_of(checkout));
        let (site, walk_scope) = (&self.config.history, WalkScope::new(self.scope, code.label()));
        // Where history was deleted, the other projects have none that could stay.
        let Settings { covered, coverage, .. } = draft.settings();
        let is_new =
            !storage.is_shared() && (covered.is_none() || update.previous_label().is_none());
        let own = self.own_settings();
        let own_of = |it: &Checkout| it.folder.split_once('/').and_then(|(name, _)| own.get(name));
        let has_exceptions = !site.enabled && own.values().any(|config| config.enabled);
        let settings = Settings { config: site.clone(), has_exceptions, covered, coverage };
        draft.write_settings(&settings)?;

        let stays =
            |it: &&Checkout| (site.enabled || has_exceptions) && !walk_scope.drops(&it.folder);
        let (checkouts, untouched): (Vec<_>, Vec<_>) = source_meta
            .checkouts
            .iter()
            .filter(stays)
            .partition(|it| is_new || walk_scope.reads_repository(&it.folder));
        // That another machine has indexed the code last is no fault of the repository.
        let (checkouts, elsewhere): (Vec<_>, Vec<_>) =
            checkouts.into_iter().partition(|it| !storage.is_shared() || !is_missing(it));
        let mut kept = HashSet::default();
        for checkout in checkouts.iter().chain(&untouched).chain(&elsewhere) {
            kept.insert(key_of(checkout));
            kept.extend(storage.changes_set(checkout, own_of(checkout).unwrap_or(site), &*code)?);
        }
        draft.keep_only(&kept, &*code);
        let untouched: HashSet<_> =
            untouched.iter().chain(&elsewhere).map(|it| key_of(it)).collect();
        update.reads_whole(&|key| !untouched.contains(key));

        let mut tips: HashMap<&str, Vec<String>> = HashMap::default();
        for (folder, commit) in source_meta.revisions.iter().flat_map(|revision| &revision.commits)
        {
            tips.entry(folder).or_default().push(commit.clone());
        }
        let record = |checkout: &&Checkout| {
            let tips = tips.get(&*checkout.folder).map_or(&[][..], Vec::as_slice);
            self.record(&draft, checkout, tips, own_of(checkout))
        };
        let outcomes: Vec<_> =
            checkouts.par_iter().with_max_len(1).map(record).collect::<Result<_>>()?;
        let (mut summary, mut batches) = (Summary::default(), Vec::new());
        let mut failures: BTreeMap<(&str, String), Vec<&str>> = BTreeMap::new();
        for checkout in &elsewhere {
            let names = failures.entry(("history", ELSEWHERE.to_owned())).or_default();
            names.push(name_of(&checkout.folder));
        }
        for (checkout, outcome) in checkouts.into_iter().zip(outcomes) {
            let Some(Outcome { history, failure }) = outcome else { continue };
            let name = name_of(&checkout.folder);
            let lack = if history.is_some() { "new history" } else { "history" };
            if let Some(history) = history {
                batches.extend(Batch::all_of(checkout, &key_of(checkout), &history));
                if history.reaches_missing_trees(None).unwrap_or_default() {
                    let warning =
                        format!("logs and blame in {name} are incomplete: {}", Gap::Trees);
                    summary.warnings.push(warning);
                }
            }
            match failure {
                None => summary.repositories += 1,
                Some(cause) => failures.entry((lack, cause)).or_default().push(name),
            }
        }
        let (mut entries, unread) = search::add_batches(&*update, &batches, self.progress)?;
        if !untouched.is_empty() {
            let previous = update.previous_entries(&PathRanges::ALL)?.into_iter();
            entries.extend(previous.filter(|entry| untouched.contains(&*entry.project)));
            entries.sort_unstable_by(|a, b| a.path.cmp(&b.path));
        }
        summary.added = self.added.load(Relaxed);
        summary
            .warnings
            .extend(failures.iter().map(|((lack, cause), names)| warning(lack, cause, names)));
        summary.warnings.extend(unread);

        // A repository in the source root is a part of every project.
        let is_part_of = |checkout: &Checkout, project: &str| {
            checkout.folder.is_empty() || code.label().project_of(&checkout.folder) == project
        };
        let is_done = |project: &str| {
            walk_scope.touches(project) && !elsewhere.iter().any(|it| is_part_of(it, project))
        };
        let coverage =
            (!storage.is_shared()).then(|| self.coverage(&draft, &source_meta.checkouts, &entries));
        let digest = coverage.as_ref().map(|it| it.store.clone()).unwrap_or_default();
        // Until the commit, each record's count tells a search that the store lags behind.
        draft.cover(Settings { coverage, ..settings }, &*code, is_done)?;
        draft.sets.publish()?;
        search::commit(update, &entries, digest)?;
        Ok(summary)
    }

    /// What the commit search will lack once it has these entries.
    fn coverage(&self, draft: &Draft<'_>, checkouts: &[Checkout], entries: &[Entry]) -> Coverage {
        let (store, keys) = (digest_of_entries(entries), Keys::of(&self.index.history, checkouts));
        if let Some(same) = draft.settings().coverage.filter(|it| it.describes(&store, &keys)) {
            return same;
        }
        let is_whole = |key: &String| {
            let stored = Extent::among(entries, key);
            records::parse::<Record>(draft.sets.published_note(key))
                .is_some_and(|it| it.failure.is_none() && stored.covers(it.epoch, it.count))
        };
        let mut incomplete: Vec<_> = keys.all.into_par_iter().filter(|it| !is_whole(it)).collect();
        incomplete.sort_unstable();
        Coverage { store, repositories: keys.digest, incomplete }
    }

    /// By name, the settings of the projects whose own differ from the site's.
    fn own_settings(&self) -> HashMap<&str, HistoryConfig> {
        let site = &self.config.history;
        let all = self.config.projects.iter().map(|it| (&*it.name, it.history_over(site)));
        all.filter(|(_, config)| config != site).collect()
    }

    /// An unreadable repository keeps the commits that it had. `None` if it is to have none.
    fn record(
        &self,
        draft: &Draft<'_>,
        checkout: &Checkout,
        tips: &[String],
        own: Option<&HistoryConfig>,
    ) -> Result<Option<Outcome>> {
        let key = &self.index.history.key_of(checkout);
        let blank = Record { config: own.cloned(), ..Record::default() };
        if !own.unwrap_or(&self.config.history).enabled {
            draft.empty_cache(key);
            draft.write_record(key, &blank)?;
            return Ok(None);
        }
        self.progress.check()?;
        let cache = draft.cache(key)?;
        let is_missing = is_missing(checkout);
        let read = match (!is_missing)
            .then(|| self.read(checkout, &cache, &draft.sets.readers_folder(key), tips))
        {
            None => Err(MISSING.to_owned()),
            // A full disk is no fault of the repository, whose history so far is whole.
            Some(Err(error)) if is_of_cache(&error, &cache) => return Err(error),
            Some(read) => read.map_err(|error| error.to_string()),
        };
        self.progress.check()?;
        let failure = read.as_ref().err().cloned();
        let kept = || contents(&Repository::absent(&cache, String::new(), Vec::new())).ok();
        let (record, history) = match read.ok().or_else(kept) {
            Some((Facts { branch, remote, head }, history)) => {
                // The code of a missing folder stays too, so the two agree if they did before.
                let failure = match is_missing {
                    true => {
                        self.index.history.records()?.record(checkout).and_then(|it| it.failure)
                    }
                    false => failure.clone(),
                };
                let record = Record { branch, remote, head, failure, ..blank };
                (record.with_cache(&history), Some(history))
            }
            None => (Record { failure: failure.clone(), ..blank }, None),
        };
        draft.write_record(key, &record)?;
        Ok(Some(Outcome { history, failure }))
    }

    fn read(
        &self,
        checkout: &Checkout,
        cache: &Path,
        readers_cache: &Path,
        tips: &[String],
    ) -> Result<(Facts, Arc<History>)> {
        let repository =
            records::open(checkout, &checkout.location, cache, self.config.history.remote)?;
        let added = repository.update(
            tips,
            &|it| self.progress.add_commits(it),
            self.progress.cancellation(),
        )?;
        self.added.fetch_add(added, Relaxed);
        let filters = LazyCell::new(|| Filters::new(self.config).ok());
        repository.note_checkouts(readers_cache, &|own| {
            let path = checkout.path_of(own);
            path.zip(filters.as_ref()).is_some_and(|(path, it)| it.admit_path(&path).is_ok())
        });
        contents(&repository)
    }
}

fn contents(repository: &Repository) -> Result<(Facts, Arc<History>)> {
    Ok((repository.facts()?, repository.history()?))
}

fn warning(lack: &str, cause: &str, names: &[&str]) -> String {
    let (named, others) = names.split_at(names.len().min(MOST_NAMED));
    match others.len() {
        0 => format!("no {lack} for {}: {cause}", named.join(", ")),
        count => format!("no {lack} for {} and {count} more: {cause}", named.join(", ")),
    }
}

//! Brings an index in line with its source.

mod compare;
mod findings;
mod ingest;
mod lost;
mod overrides;
mod prefetch;
mod purge;
mod revisions;
mod working;

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use fathom_store::{
    Commit, Entry, Label, LeftOut, Overtaken, ProjectTotals, Reporter, Store, Update,
};
use fathom_syntax::Language;
use foldhash::HashSet;
use rayon::ThreadPoolBuilder;

use crate::content::is_overridden;
use crate::error::Cause;
use crate::index::resolved;
use crate::walk::{Filters, Tree, WalkError, WalkReport};
use crate::{Config, DefiningMacro, Index, Omission, Progress, Result, UpdateScope};
pub use compare::Comparison;
use findings::{Findings, Start};
use ingest::Context;
pub(crate) use ingest::UNSETTLED;
use overrides::{Override, Overrides};
use revisions::{Previous, Revisions};
use working::{Merge, Merged};

/// Rises when decoding, language detection or flags change, so that all files are read again.
const READING_VERSION: u32 = 2;

/// How often an update starts again because another indexer has published one of its projects.
const MOST_RESTARTS: usize = 4;

/// What an update did.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Summary {
    /// How many files the index now holds.
    pub files: usize,
    /// The size on disk of all the indexed files.
    pub bytes: u64,
    /// How many projects have files.
    pub projects: usize,
    /// How many files are new.
    pub added: usize,
    /// How many files have another content.
    pub changed: usize,
    /// How many files are gone.
    pub removed: usize,
    /// How many files had to be read.
    pub read: usize,
    /// How many branches and tags it holds besides.
    pub revisions: usize,
    /// What the user should hear of, such as a glob that matches no revision.
    pub warnings: Vec<String>,
    /// What is in the source and not in the index; of a partial update, at least within its part.
    pub left_out: Vec<Omission>,
    /// The paths among those that were not worth an edition, and that the index knows nothing of.
    pub unrecorded: Vec<String>,
    /// The projects whose folders are gone, unreadable or empty. They keep the files they had.
    pub unavailable: Vec<String>,
    /// Whether files were taken out on purpose, so that all trace of them was erased.
    pub(crate) has_purged: bool,
    /// The damage that was found and repaired.
    pub repaired: Vec<String>,
    /// What the walk looked at.
    pub walk_report: WalkReport,
}

impl Index {
    /// Brings the index in line with `source`, reading only what changed and repairing any damage.
    /// If this fails, or the process dies, the index stays as it was.
    pub fn update(&self, source: &Path, config: &Config, progress: &Progress) -> Result<Summary> {
        self.update_part(source, config, &UpdateScope::All, progress)
    }

    /// Updates what lies within `scope`, and keeps the rest as it is. This costs what the scope
    /// holds, whatever the size of the index.
    pub fn update_part(
        &self,
        source: &Path,
        config: &Config,
        scope: &UpdateScope,
        progress: &Progress,
    ) -> Result<Summary> {
        let root = root_of(source, &resolved(self.folder())?)?;
        self.create_folder()?;
        self.close_cache();
        let mut summary =
            run(&*self.store, &resolved(self.folder())?, &root, config, scope, progress)?;
        if summary.has_purged {
            self.purge_scip(progress)?;
            self.purge_changes(progress)?;
        }
        if (summary.has_purged || !scope.is_of_paths())
            && let Err(cause) = self.store.finish_purging(progress)
        {
            summary.warnings.push(format!(
                "excluded files are out of the index, and the next update tries again to erase \
                 them from its disks: {cause}"
            ));
        }
        Ok(summary)
    }
}

/// The canonical form of `source`, if it can be indexed into the canonical `data`.
fn root_of(source: &Path, data: &Path) -> Result<PathBuf> {
    let unreadable = |cause| WalkError::Root { root: source.to_owned(), cause };
    let root = source.canonicalize().map_err(unreadable)?;
    fs::read_dir(&root).map_err(unreadable)?;
    if data == root { Err(WalkError::RootIsIndex(root).into()) } else { Ok(root) }
}

/// Both `data` and `root` are canonical.
fn run(
    store: &dyn Store,
    data: &Path,
    root: &Path,
    config: &Config,
    scope: &UpdateScope,
    progress: &Progress,
) -> Result<Summary> {
    let threads = config.index.threads.map_or(0, NonZeroUsize::get);
    let pool = ThreadPoolBuilder::new().num_threads(threads).build().map_err(Cause::Threads)?;
    let attempt = || {
        progress.reset();
        pool.install(|| {
            let update = if scope.is_of_paths() { store.write_paths() } else { store.write() };
            attempt(update?, root, data, config, scope, progress)
        })
    };
    // Damage that shows only on the way is marked, and the next attempt leaves it behind.
    let mut outcome = match attempt() {
        Err(error) if error.kind() == crate::ErrorKind::Damaged => attempt(),
        outcome => outcome,
    };
    for _ in 0..MOST_RESTARTS {
        if outcome.as_ref().is_err_and(|error| error.downcast_ref::<Overtaken>().is_some()) {
            outcome = attempt();
        }
    }
    outcome
}

fn attempt(
    update: Box<dyn Update>,
    root: &Path,
    data: &Path,
    config: &Config,
    scope: &UpdateScope,
    progress: &Progress,
) -> Result<Summary> {
    let started = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
    let (mut update, settings) = (update, &DefiningMacro::settings(&config.macros));
    let (old_label, old_source_meta) = (update.previous_label(), update.previous_source_meta()?);
    let is_new = old_source_meta.is_none();
    let (old_label, old_source_meta) =
        (&old_label.unwrap_or_default(), &old_source_meta.unwrap_or_default());
    let projects = &update.previous_projects();
    let (label, source_meta) = (old_label, old_source_meta);
    let start = Start {
        update: &*update,
        root,
        data,
        config,
        scope,
        settings,
        label,
        source_meta,
        projects,
    };
    let findings = start.find()?;
    let changes = &findings.changes_since(old_label);
    let Findings {
        path_ranges,
        previous_entries,
        previous_omissions,
        tree,
        overrides,
        label,
        source_meta,
    } = findings;
    let (mut previous, mut source_meta, walk_scope) =
        (previous_entries, source_meta, &tree.walk_scope().clone());

    update.reads_whole(&|project| walk_scope.covers(&format!("{project}/")));
    let mut summary = Summary { repaired: update.damage(), ..Summary::default() };
    let context = Context { update: &*update, settings, overrides: &overrides, started };
    // An exclusion holds at once, even out of scope. Other indexers go by their own globs.
    if !source_meta.has_globs_of(old_source_meta) {
        let filters = Filters::of(&source_meta).map_err(WalkError::Glob)?;
        let is_of_another = |path: &str| update.is_shared() && !walk_scope.is_spared(path);
        previous.retain(|Entry { path, .. }| {
            walk_scope.covers(path) || is_of_another(path) || filters.admit_path(path).is_ok()
        });
    }
    let versions = Previous::take(&mut previous, old_source_meta);
    let merge = Merge { tree: &tree, label: &label, context, progress };
    let Merged { mut entries, failures, gone, is_altered } =
        merge.run(previous, changes, &mut summary)?;
    let Tree { left_out: mut omissions, walk_report, .. } = tree;
    let revisions = Revisions {
        config,
        label: &label,
        source_meta: &source_meta,
        changes,
        walk_scope,
        context,
        progress,
    };
    let outcome = revisions.add_to(&mut entries, versions, &mut summary)?;
    source_meta.revisions = outcome.revisions;

    let restated: HashSet<String> =
        walk_report.missing.iter().map(|name| format!("{}/", name.trim_end_matches('/'))).collect();
    let stays = |it: &&LeftOut| !walk_scope.covers(&it.path) && !restated.contains(&it.path);
    omissions.extend(previous_omissions.iter().filter(stays).cloned());
    omissions.extend(failures.into_iter().chain(outcome.left_out));
    omissions.sort();
    omissions.dedup();

    // A build that writes ignored files all the time is not worth an edition for each.
    let is_news = |it: &&LeftOut| !(walk_scope.is_of_paths() && it.reason.is_by_pattern());
    let omitted = [&*previous_omissions, &omissions];
    let purges = !is_new && purge::is_due([old_source_meta, &source_meta], omitted, &gone);
    if purges {
        source_meta.removed.clear();
    } else {
        purge::note_removed(&mut source_meta.removed, gone);
    }
    let is_same = !is_new
        && !is_altered
        && outcome.read == 0
        && summary.repaired.is_empty()
        && (&label, &source_meta) == (old_label, old_source_meta)
        && omissions.iter().filter(is_news).eq(previous_omissions.iter().filter(is_news))
        && (update.is_shared() || update.allows_path_ranges());
    let totals = if is_same {
        summary.unrecorded = compare::new_paths(&omissions, &previous_omissions);
        update.keep()?
    } else {
        let label = label.renewed(started);
        let purged = if purges { label.serial } else { label.purged };
        let (path_ranges, label, source_meta) =
            (&path_ranges, &Label { purged, ..label }, &source_meta);
        let (entries, omissions) = (&entries, &omissions);
        summary.has_purged = purges;
        update.commit(Commit {
            path_ranges,
            entries,
            omissions,
            label,
            source_meta,
            settings,
            purges,
        })?
    };

    summary.count(&totals);
    summary.warnings = outcome.warnings;
    let is_known = |name: &String| {
        totals.contains_key(name)
            || config.project(name).is_some()
            || *name == walk_report.root_name
    };
    let unknown = scope.named_projects().filter(|name| !is_known(name));
    summary.warnings.extend(unknown.map(|name| format!("there is no project {name}")));
    summary.left_out = omissions.iter().map(Omission::new).collect();
    let is_lost_folder = |name: &&String| {
        (name.contains('/') || projects.binary_search(name).is_ok())
            && config.project(name).is_none_or(|it| it.url.is_none())
    };
    summary.unavailable = walk_report.missing.iter().filter(is_lost_folder).cloned().collect();
    Ok(Summary { walk_report, ..summary })
}

impl Summary {
    /// Takes the size of the index from the totals of its projects.
    pub(crate) fn count(&mut self, totals: &ProjectTotals) {
        self.files = totals.values().map(|own| own.files as usize).sum();
        self.bytes = totals.values().map(|own| own.bytes as u64).sum();
        self.projects = totals.values().filter(|own| own.files > 0).count();
    }
}

/// Stands for all that decides the text and the language of a file, overrides apart.
pub(crate) fn recipe() -> String {
    let names: Vec<&str> = Language::all().map(Language::name).collect();
    fingerprint(&format!("{READING_VERSION} {} {names:?}", fathom_extract::VERSION))
}

fn fingerprint(description: &str) -> String {
    blake3::hash(description.as_bytes()).to_hex()[..16].to_owned()
}

/// What has changed since the last update, besides files.
struct Changes {
    is_recipe_new: bool,
    are_overrides_new: bool,
    /// Whether files may belong to other projects than they did.
    is_layout_new: bool,
    /// The languages whose analyser or settings are new.
    languages: Vec<Language>,
}

impl Changes {
    fn affect(&self, entry: &Entry, overrides: &Overrides) -> bool {
        let has_or_had_override =
            || is_overridden(entry.flags) || overrides.of(&entry.path) != Override::default();
        self.is_recipe_new
            || self.languages.contains(&entry.language)
            || self.are_overrides_new && has_or_had_override()
    }
}

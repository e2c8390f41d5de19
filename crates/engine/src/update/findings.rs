//! The first half of an update: what the source and the index hold within the walk's scope.

use std::collections::BTreeMap;
use std::path::Path;

use fathom_store::{Checkout, Entry, Label, LeftOut, PathRanges, SourceMeta, Update};
use fathom_syntax::{Language, Settings};

use super::lost::Mounts;
use super::overrides::{Overrides, holds_attributes};
use super::{Changes, fingerprint, recipe};
use crate::config::converted;
use crate::content::LARGEST_STORED_BINARY;
use crate::walk::{self, Tree, WalkError, WalkScope, project_globs};
use crate::{Config, Result, UpdateScope};

/// What an update starts from.
pub(super) struct Start<'a> {
    pub(super) update: &'a dyn Update,
    pub(super) root: &'a Path,
    pub(super) data: &'a Path,
    pub(super) config: &'a Config,
    pub(super) scope: &'a UpdateScope,
    pub(super) settings: &'a Settings,
    pub(super) label: &'a Label,
    pub(super) source_meta: &'a SourceMeta,
    /// The projects that have files, sorted.
    pub(super) projects: &'a [String],
}

/// What an update has found, before it reads any file.
pub(super) struct Findings {
    /// The part of the catalog that it reads and replaces. It holds all that the walk covers.
    pub(super) path_ranges: PathRanges,
    pub(super) previous_entries: Vec<Entry>,
    pub(super) previous_omissions: Vec<LeftOut>,
    pub(super) tree: Tree,
    pub(super) overrides: Overrides,
    pub(super) label: Label,
    /// The new source metadata, without its revisions.
    pub(super) source_meta: SourceMeta,
}

impl Start<'_> {
    /// Looks at no more of the index than the update can change.
    pub(super) fn find(&self) -> Result<Findings> {
        let layout = self.layout_of_part();
        let walk_scope =
            layout.as_ref().map(|it| WalkScope::new(self.scope, it)).unwrap_or_default();
        let has_project_folders = layout.map(|layout| layout.has_project_folders);
        let path_ranges = if self.update.allows_path_ranges() {
            walk_scope.path_ranges()
        } else {
            PathRanges::ALL
        };
        let mut findings = self.look(walk_scope.clone(), path_ranges, has_project_folders)?;

        // A repository that comes or goes may turn the top folders into projects.
        let may_turn =
            has_project_folders == Some(false) && self.config.has_project_folders().is_none();
        if may_turn && findings.source_meta.checkouts != self.source_meta.checkouts {
            findings = self.look(WalkScope::default(), PathRanges::ALL, None)?;
        } else if !findings.path_ranges.is_all() && self.reaches_further(&findings) {
            findings = self.look(walk_scope, PathRanges::ALL, has_project_folders)?;
        }
        Ok(findings)
    }

    /// The source and the layout by which to tell the projects of a partial update. `None` if the
    /// whole tree must be walked: because that is asked for, or the rest cannot stay as it is.
    fn layout_of_part(&self) -> Option<Label> {
        let Start { update, config, .. } = self;
        let may_keep_rest = update.is_shared() || update.damage().is_empty();
        if *self.scope == UpdateScope::All || !may_keep_rest {
            return None;
        }
        let only: Vec<&String> = self.scope.named_projects().collect();
        let (asked, mut layout) = (config.has_project_folders(), Label::default());
        layout.source = self.root.to_string_lossy().into_owned();
        layout.has_project_folders = match update.previous_label() {
            Some(previous) => Some(previous.has_project_folders)
                .filter(|&it| asked.is_none_or(|asked| asked == it))?,
            None if only.is_empty() => return None,
            None => {
                asked.or(only.iter().all(|name| **name != layout.project_of("")).then_some(true))?
            }
        };
        Some(layout)
    }

    /// Whether what was found bears on entries outside the ranges.
    fn reaches_further(&self, Findings { tree, label, source_meta, .. }: &Findings) -> bool {
        let old = self.source_meta;
        let has_revisions = !old.revisions.is_empty()
            || !label.revisions.is_empty()
            || self.config.projects.iter().any(|project| project.revisions.is_some())
            || source_meta.checkouts.iter().any(|checkout| checkout.is_bare);
        let is_read = |checkout: &Checkout| tree.walk_scope().reads_repository(&checkout.folder);
        // Revisions are numbered through all repositories.
        has_revisions && source_meta.checkouts.iter().chain(&old.checkouts).any(is_read)
            || label != self.label
            || !source_meta.has_globs_of(old)
            || !tree.walk_report.missing.is_empty()
    }

    fn look(
        &self,
        walk_scope: WalkScope,
        path_ranges: PathRanges,
        has_folders: Option<bool>,
    ) -> Result<Findings> {
        let Start { update, root, data, config, .. } = *self;
        let (guarded, Mounts { known: mounts, lost }) =
            (self.guarded_folders()?, self.mounts(&walk_scope)?);
        let (walked, previous_entries) = rayon::join(
            || walk::walk(root, config, data, walk_scope.clone(), &guarded, lost.clone()),
            || update.previous_entries(&path_ranges),
        );
        let (walked, previous_entries) = (walked?, previous_entries?);
        // A mount may have gone during the walk.
        if !self.source_meta.mounts.is_empty() && self.mounts(&walk_scope)?.lost != lost {
            return self.look(walk_scope, path_ranges, has_folders);
        }
        let previous_omissions = update.previous_omissions(&path_ranges)?;
        let has_folders = has_folders.or(config.has_project_folders());
        let tree = walked.into_tree(&self.source_meta.checkouts, has_folders);

        let omitted = previous_omissions.iter().map(|left_out| &*left_out.path);
        let known = previous_entries.iter().map(|entry| &*entry.path).chain(omitted);
        let source_meta = SourceMeta {
            locations: self.locations(&tree, known),
            checkouts: tree.checkouts.clone(),
            exclude: config.index.exclude.clone(),
            include: config.index.include.clone(),
            project_globs: project_globs(config),
            macros: converted(&config.macros)?,
            encodings: converted(&config.encodings)?,
            mounts,
            removed: self.source_meta.removed.clone(),
            ..SourceMeta::default()
        };
        let overrides = Overrides::read(config, root, &source_meta)?;
        let analyser = |language: Language| {
            (language.name().to_owned(), fingerprint(&self.settings.recipe(language)))
        };
        let label = Label {
            source: root.to_string_lossy().into_owned(),
            is_source_empty: self.check_source(&tree, &previous_entries)?,
            has_project_folders: tree.has_project_folders,
            recipe: recipe(),
            analysers: Language::all().map(analyser).collect(),
            overrides: overrides.fingerprint.clone(),
            revisions: config.index.revisions.as_ref().unwrap_or(&self.label.revisions).clone(),
            ..self.label.clone()
        };
        Ok(Findings {
            path_ranges,
            previous_entries,
            previous_omissions,
            tree,
            overrides,
            label,
            source_meta,
        })
    }

    /// The folders that keep their files if they are found empty, sorted: those of projects, and of
    /// repositories deeper down. A submodule's does not count, since Git itself empties those.
    fn guarded_folders(&self) -> Result<Vec<String>> {
        if self.config.index.accepts_empty {
            return Ok(Vec::new());
        }
        let is_outermost =
            |it: &&Checkout| self.source_meta.checkouts_around(&it.folder).all(|up| up == *it);
        let is_in_place = |it: &&Checkout| it.location == self.root.join(&it.folder);
        let checkouts = self.source_meta.checkouts.iter().filter(is_in_place).filter(is_outermost);
        let folders = checkouts.map(|it| it.folder.trim_end_matches('/').to_owned());
        let mut folders: Vec<String> = folders.filter(|it| it.contains('/')).collect();
        if self.label.has_project_folders && self.config.has_project_folders() != Some(false) {
            // The files in the root itself are a project too, and a folder may have its name.
            let of_root = &*self.label.project_of("");
            let mut has_folder = false;
            if self.projects.iter().any(|it| it == of_root) && self.root.join(of_root).is_dir() {
                let entries = self.update.previous_entries(&PathRanges::of([of_root]))?;
                let prefix = format!("{of_root}/");
                has_folder = entries.iter().any(|entry| entry.path.starts_with(&prefix));
            }
            folders.extend(self.projects.iter().filter(|it| has_folder || *it != of_root).cloned());
        }
        folders.sort();
        Ok(folders)
    }

    /// Fails if the source root has become empty and the update would drop its files. Else says
    /// whether it is empty with reason. This comes after the walk, during which a mount may go.
    fn check_source(&self, tree: &Tree, previous: &[Entry]) -> Result<bool> {
        let Start { root, data, config, .. } = *self;
        let Err(cause) = walk::mounts::check(root, data) else { return Ok(false) };
        if config.index.accepts_empty || self.label.is_source_empty || config.is_rootless() {
            return Ok(true);
        }
        let lies_elsewhere = |entry: &&Entry| {
            let project = config.project(&entry.project);
            project.is_some_and(|project| project.url.is_some() || project.path.is_some())
                || config.folders.iter().any(|it| Path::new(&entry.path).starts_with(&it.at))
        };
        let from_root = || previous.iter().filter(|entry| !lies_elsewhere(entry));
        if from_root().any(|entry| tree.walk_scope().covers(&entry.path)) {
            return Err(WalkError::Root { root: root.to_owned(), cause }.into());
        }
        Ok(from_root().next().is_none())
    }

    /// For [`SourceMeta::locations`]. `known` are the paths that the ranges held.
    fn locations<'a>(
        &self,
        tree: &Tree,
        known: impl Iterator<Item = &'a str>,
    ) -> BTreeMap<String, String> {
        let mut locations = self.source_meta.locations.clone();
        // Formats 1 and 2 listed files of attributes only if they lay elsewhere.
        for path in known.filter(|path| holds_attributes(path)) {
            locations.entry(path.to_owned()).or_insert_with(|| path.to_owned());
        }
        locations.retain(|path, _| !tree.walk_scope().covers(path));

        let mut note = |path: &str, location: &Path| {
            let is_in_place = location == self.root.join(path);
            if holds_attributes(path) || !is_in_place {
                let location = if is_in_place { path.into() } else { location.to_string_lossy() };
                locations.insert(path.to_owned(), location.into_owned());
            }
        };
        for file in &tree.files {
            if file.stamp.size > LARGEST_STORED_BINARY || holds_attributes(&file.path) {
                note(&file.path, &tree.location(file));
            }
        }
        for LeftOut { path, .. } in tree.left_out.iter().filter(|it| holds_attributes(&it.path)) {
            let top = tree.checkouts.iter().rfind(|it| path.starts_with(&it.folder));
            let location = top.map(|top| top.location.join(top.own_path(path)));
            note(path, &location.unwrap_or_else(|| self.root.join(path)));
        }
        locations
    }
}

impl Findings {
    pub(super) fn changes_since(&self, old: &Label) -> Changes {
        let new = &self.label;
        let is_new = |name| old.analysers.get(name) != new.analysers.get(name);
        Changes {
            is_recipe_new: old.recipe != new.recipe,
            are_overrides_new: old.overrides != new.overrides,
            is_layout_new: (&old.source, old.has_project_folders)
                != (&new.source, new.has_project_folders),
            languages: Language::all().filter(|language| is_new(language.name())).collect(),
        }
    }
}

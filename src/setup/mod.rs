//! What a command that indexes goes by: a configuration, its own flags, and the remembered ones.

mod lasting;
mod remembered;
mod source;
mod target;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use fathom::{Config, Index, UpdateScope};
use fathom_opengrok::Configuration;

use crate::args::{Common, Selection};
use crate::{locate, report};
pub(crate) use lasting::LastingSettings;
use remembered::{Base, IndexerFlags, Remembered};
pub(crate) use remembered::{Flags, file_in as settings_file, login_file_of};
pub(crate) use source::{checkout_to_index, indexed_tree_around};
#[cfg(target_os = "linux")]
pub(crate) use target::may_watch;
pub(crate) use target::{remembered_target, target};

/// What the command line says, besides [`Common`].
pub(crate) struct Request<'a> {
    pub(crate) source: Option<&'a Path>,
    pub(crate) selection: &'a Selection,
    pub(crate) flags: Flags,
}

/// A configuration that comes from OpenGrok's files or flags, and not from a `fathom.toml`.
pub(crate) enum ImportedConfig {
    Translated {
        config: Config,
        /// Whether it comes from XML files that were named, and not from flags alone.
        is_named: bool,
    },
    /// The settings of a running server, which has its own file.
    Served(Config),
}

pub(crate) struct Setup {
    pub(crate) index: Index,
    /// Absolute.
    pub(crate) source: PathBuf,
    pub(crate) config: Config,
    pub(crate) scope: UpdateScope,
    /// The file of `--config`, given now or remembered.
    pub(crate) config_file: Option<PathBuf>,
    given: Flags,
    may_replace_file: bool,
    before: Option<Remembered>,
    after: Remembered,
}

impl Setup {
    /// Changes nothing yet.
    pub(crate) fn new(
        common: &Common,
        request: Request,
        imported: Option<ImportedConfig>,
    ) -> Result<Setup> {
        let Request { source, selection, flags: given } = request;
        let is_named = matches!(imported, Some(ImportedConfig::Translated { is_named: true, .. }));
        let (mut named, base) = match imported {
            Some(ImportedConfig::Translated { config, .. }) => {
                let mut kept = Config::default();
                kept.take_indexing_from(config.clone());
                (config, Some(Base::Translated(kept.into())))
            }
            Some(ImportedConfig::Served(config)) => (config, None),
            None => {
                let file = common.config.as_deref().map(std::path::absolute).transpose()?;
                (locate::named_config(common)?, Some(file.map_or(Base::InSource, Base::File)))
            }
        };
        locate::add_backend(common, &mut named);
        let folder = locate::index_to_update(common, &named, source)?.folder().to_owned();
        let before = match Remembered::load(&folder) {
            Err(_) if selection.reset_settings => Some(Remembered::default()),
            loaded => loaded?,
        };
        let may_replace_file =
            selection.reset_settings || is_named && login_file_of(&folder).is_none();
        let mut after = before.clone().unwrap_or_default();
        if selection.reset_settings {
            (after.base, after.flags) = Default::default();
        }
        let is_recalled = base == Some(Base::InSource);
        if let Some(base) = base.filter(|_| !is_recalled) {
            // A file that takes the place of OpenGrok's settings has their patterns in it.
            if matches!((&after.base, &base), (Base::Translated(_), Base::File(_))) {
                after.flags.opengrok = IndexerFlags::default();
            }
            after.base = base;
        }

        let mut common = common.clone();
        match after.base.clone() {
            Base::File(file) if is_recalled => {
                (common.config, common.data) = (Some(file), Some(folder));
                named = locate::named_config(&common).context(
                    "the configuration file that this index was made with cannot be used; \
                     name another with --config, or do without with --reset-settings",
                )?;
            }
            Base::Translated(config) if is_recalled => named.take_indexing_from(*config),
            _ => {}
        }
        let last_source = after.source.as_deref().map(Path::new);
        let (index, source) = locate::index_and_source(&common, &named, source, last_source)?;
        let source = std::path::absolute(source)?;
        let mut config = named;
        if is_recalled && after.base == Base::InSource {
            config = Config::discover(&source)?;
            locate::add_backend(&common, &mut config);
        }

        let config_file = common.config;
        let scope = UpdateScope::All;
        let mut setup = Setup {
            index,
            source,
            config,
            scope,
            config_file,
            given,
            may_replace_file,
            before,
            after,
        };
        if setup.before.is_none() && !selection.reset_settings {
            setup.recover_flags()?;
        }
        setup.apply_flags(selection)?;
        Ok(setup)
    }

    /// An index that has no settings file, such as one in a cluster that another machine made, still
    /// tells which globs it was made with.
    fn recover_flags(&mut self) -> Result<()> {
        let is_configured = self.after.base != Base::InSource;
        let mut mirrors = self.index.folder().join("mirrors").read_dir().into_iter().flatten();
        ensure!(
            is_configured || mirrors.next().is_none(),
            "this index has mirrors, which only its configuration file names\n\
             Name the file with --config, or drop them with --reset-settings."
        );
        // Indexers that share a cluster each go by their own file.
        if is_configured && !self.config.backend.nodes.is_empty() {
            return Ok(());
        }
        let (mut exclude, mut include) = self.index.globs().unwrap_or_default();
        let mut own = self.config.clone();
        self.config_file.iter().for_each(|file| own.exclude_secrets(file, &self.source));
        exclude.retain(|glob| !own.index.exclude.contains(glob));
        include.retain(|glob| !own.index.include.contains(glob));
        (self.after.flags.exclude, self.after.flags.include) = (exclude, include);
        Ok(())
    }

    fn apply_flags(&mut self, selection: &Selection) -> Result<()> {
        let Setup { config, source, after, .. } = self;
        after.flags = self.given.clone().or(std::mem::take(&mut after.flags));
        add_patterns(&after.flags, source, config)?;
        after.flags.apply(config);

        let index = &mut config.index;
        index.threads = selection.threads.or(index.threads);
        index.accepts_empty = selection.force;
        if selection.no_revisions {
            index.revisions = Some(Vec::new());
        } else if !selection.revisions.is_empty() {
            index.revisions.get_or_insert_default().extend_from_slice(&selection.revisions);
        }
        // A mistyped name or glob should neither wait for the whole update nor be remembered.
        for file in &selection.scip {
            file.metadata()
                .with_context(|| format!("cannot read the SCIP index {}", file.display()))?;
            index.scip.push(file.clone());
        }
        index.check_globs()?;
        self.config_file.iter().for_each(|file| config.exclude_secrets(file, source));
        Ok(())
    }

    /// Limits the update to these projects, if there are any.
    pub(crate) fn narrow(&mut self, projects: &[String]) {
        if !projects.is_empty() {
            self.scope = UpdateScope::of_projects(projects.iter().cloned());
        }
    }

    /// A mistyped source should end the command, and not leave a server with nothing to serve.
    pub(crate) fn check_readable(&self) -> Result<()> {
        let entries = self.source.read_dir().map(drop);
        entries.with_context(|| format!("cannot read the source root {}", self.source.display()))
    }

    /// Makes the index's folder, and has it remember these settings for later commands.
    pub(crate) fn adopt(&mut self, is_quiet: bool) -> Result<()> {
        self.check_readable()?;
        let mut notes = Vec::from_iter(self.check_base()?);
        notes.extend(self.check_source()?);
        self.index.create_folder()?;
        self.after.source = Some(self.source.to_string_lossy().into_owned());
        self.after.has_login = self.config.auth.has_login();
        self.after.save(self.index.folder())?;

        let before = self.before.clone().unwrap_or_default();
        let mut kept = self.after.flags.without(&self.given);
        let dropped = before.flags.without(&self.after.flags);
        if !kept.is_empty() {
            kept.push("(--reset-settings forgets them)".to_owned());
            notes.push(format!("the index remembers {}", kept.join(" ")));
        }
        if !dropped.is_empty() {
            notes.push(format!("no longer in force: {}", dropped.join(" ")));
        }
        notes.iter().filter(|_| !is_quiet).for_each(|note| report::note(note));
        Ok(())
    }

    /// Refuses to put OpenGrok's flags in the place of a file, with its mirrors and exclusions.
    fn check_base(&self) -> Result<Option<String>> {
        let Base::Translated(_) = self.after.base else { return Ok(None) };
        let in_source = Some(self.source.join("fathom.toml")).filter(|file| file.exists());
        let replaced = match self.before.as_ref().map(|it| &it.base) {
            Some(Base::File(file)) => Some(file),
            Some(Base::InSource) => in_source.as_ref(),
            _ => None,
        };
        if let Some(file) = replaced.map(|file| file.display()) {
            ensure!(
                self.may_replace_file,
                "this index goes by {file}, which OpenGrok's flags would replace\n\
                 Name that file with --config, or do without it with --reset-settings."
            );
            return Ok(Some(format!("no longer in force: {file}")));
        }
        let unread = "is not read, since the index goes by OpenGrok's settings";
        Ok(in_source.map(|it| format!("{} {unread} (--reset-settings forgets them)", it.display())))
    }

    /// Refuses to replace the index of another source. One that has moved only gets a note.
    fn check_source(&self) -> Result<Option<String>> {
        let Ok(indexed) = self.index.source() else { return Ok(None) };
        let before = self.before.as_ref();
        let is_named_alike = before.and_then(|it| it.source.as_deref()) == self.source.to_str();
        let is_configured = self.config.source.as_ref() == Some(&self.source)
            && before.is_some_and(|before| before.base == self.after.base);
        // The indexers of a cluster each have their own projects, in their own places.
        let is_shared = !self.config.backend.nodes.is_empty() && self.scope != UpdateScope::All;
        let is_same = self.source.canonicalize().is_ok_and(|root| root == indexed);
        if is_same || is_named_alike || is_configured || is_shared {
            return Ok(None);
        }
        if indexed.exists() && !self.config.index.accepts_empty {
            bail!(
                "{} is the index of {}\nChoose another folder with --data, or replace it with --force.",
                self.index.place(),
                indexed.display()
            );
        }
        Ok(Some(format!("the index was of {} until now", indexed.display())))
    }
}

/// Adds the patterns of `-i`, `-I` and `-N` that a configuration lacks, without OpenGrok's defaults.
fn add_patterns(flags: &Flags, source: &Path, config: &mut Config) -> Result<()> {
    let IndexerFlags { ignore, only_files, symlink, .. } = &flags.opengrok;
    if [ignore, only_files, symlink].iter().all(|list| list.is_empty()) {
        return Ok(());
    }
    let mut beans = Configuration::default();
    beans.set("sourceRoot", absolute(source)?.as_str());
    flags.add_patterns_to(&mut beans);
    let mut globs = beans.globs()?;
    let index = &mut config.index;
    globs.add_exclusions_to(&mut index.exclude);
    globs.include.retain(|glob| !index.include.contains(glob));
    // First, since they hold an exception for folders that must not undo the file's globs.
    index.include.splice(..0, globs.include);
    index.follow.extend(globs.follow);
    Ok(())
}

pub(crate) fn absolute(path: &Path) -> Result<String> {
    let path = std::path::absolute(path).context("a path cannot be empty")?;
    path.to_str().map(str::to_owned).with_context(|| format!("{} is not UTF-8", path.display()))
}

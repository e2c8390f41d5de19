//! What an index remembers of the commands that made it, in a file of its folder.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::{fs, mem};

use anyhow::{Context, Result};
use fathom::Config;
use fathom_disk::{Access, Draft};
use fathom_opengrok::Configuration;
use serde::{Deserialize, Serialize};

use crate::args::{IndexerArgs, Selection};

#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub(super) struct Remembered {
    /// The source root as it was named, which may be through a link.
    pub(super) source: Option<String>,
    pub(super) base: Base,
    /// Whether that configuration asked for a login, in case it cannot be read later.
    pub(super) has_login: bool,
    pub(super) flags: Flags,
}

/// The configuration that flags are added to.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Base {
    /// `fathom.toml` in the source root, if there is one.
    #[default]
    InSource,
    /// The file of `--config`. Only its name is kept, since it may hold passwords.
    File(PathBuf),
    /// What OpenGrok's files and flags said of indexing.
    Translated(Box<Config>),
}

/// The flags that last until they are given again.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub(crate) struct Flags {
    pub(super) projects: bool,
    pub(super) no_ignore: bool,
    pub(super) no_history: bool,
    pub(super) exclude: Vec<String>,
    pub(super) include: Vec<String>,
    pub(super) follow: Vec<String>,
    pub(super) allow_credentials: Vec<String>,
    pub(super) opengrok: IndexerFlags,
}

/// The lasting flags of OpenGrok's indexer.
#[derive(Clone, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub(super) struct IndexerFlags {
    pub(super) history: bool,
    pub(super) ignore: Vec<String>,
    pub(super) only_files: Vec<String>,
    /// Absolute.
    pub(super) symlink: Vec<String>,
}

pub(crate) fn file_in(folder: &Path) -> PathBuf {
    folder.join("fathom.settings")
}

/// The file of `--config` that the index in `folder` was made with, if that asks for a login.
pub(crate) fn login_file_of(folder: &Path) -> Option<PathBuf> {
    let Remembered { base: Base::File(file), has_login, .. } = Remembered::load(folder).ok()??
    else {
        return None;
    };
    Config::load(&file).map_or(has_login, |config| config.auth.has_login()).then_some(file)
}

impl Remembered {
    pub(super) fn load(folder: &Path) -> Result<Option<Remembered>> {
        let file = file_in(folder);
        let read = match fs::read(&file) {
            Err(it) if matches!(it.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                return Ok(None);
            }
            read => read.and_then(|json| Ok(serde_json::from_slice(&json)?)),
        };
        read.map(Some).map_err(|cause| {
            let advice = match cause.kind() {
                ErrorKind::PermissionDenied => "Run this as the index's owner.",
                _ => "Give all its flags again, with --reset-settings.",
            };
            anyhow::anyhow!(
                "cannot read the index's settings in {}: {cause}\n{advice}",
                file.display()
            )
        })
    }

    pub(super) fn save(&self, folder: &Path) -> Result<()> {
        let file = file_in(folder);
        let write = || -> Result<()> {
            let json = serde_json::to_string_pretty(self)? + "\n";
            if !fs::read(&file).is_ok_and(|old| old == json.as_bytes()) {
                Draft::unique(&file, Access::Default)?
                    .write(json.as_bytes())?
                    .sync()?
                    .publish(&file)?;
            }
            Ok(())
        };
        write().with_context(|| format!("cannot write {}", file.display()))
    }
}

impl Flags {
    pub(crate) fn given(selection: &Selection, indexer: &IndexerArgs) -> Result<Flags> {
        let links = indexer.symlink.iter().map(|link| super::absolute(Path::new(link)));
        Ok(Flags {
            projects: selection.projects,
            no_ignore: selection.no_ignore,
            no_history: selection.no_history,
            exclude: selection.exclude.clone(),
            include: selection.include.clone(),
            follow: selection.follow.clone(),
            allow_credentials: selection.allow_credentials.clone(),
            opengrok: IndexerFlags {
                history: indexer.history,
                ignore: indexer.ignore.clone(),
                only_files: indexer.only_files.clone(),
                symlink: links.collect::<Result<_>>()?,
            },
        })
    }

    /// Takes from `earlier` each flag that is not given here.
    pub(super) fn or(mut self, mut earlier: Flags) -> Flags {
        let says_nothing_of_history = !self.no_history && !self.opengrok.history;
        if says_nothing_of_history {
            self.no_history = earlier.no_history;
            self.opengrok.history = earlier.opengrok.history;
        }
        self.projects |= earlier.projects;
        self.no_ignore |= earlier.no_ignore;
        for ((_, list), (_, earlier)) in self.lists().into_iter().zip(earlier.lists()) {
            if list.is_empty() {
                *list = mem::take(earlier);
            }
        }
        self
    }

    /// These flags without their globs.
    pub(super) fn switches(&self) -> Flags {
        let mut switches = self.clone();
        switches.lists().into_iter().for_each(|(_, list)| list.clear());
        switches
    }

    /// Adds the globs of `other` that these lack.
    pub(super) fn add_globs_of(&mut self, other: &Flags) {
        let mut other = other.clone();
        for ((_, list), (_, more)) in self.lists().into_iter().zip(other.lists()) {
            more.retain(|glob| !list.contains(glob));
            list.append(more);
        }
    }

    fn lists(&mut self) -> [(&'static str, &mut Vec<String>); 7] {
        [
            ("--exclude", &mut self.exclude),
            ("--include", &mut self.include),
            ("--follow", &mut self.follow),
            ("--allow-credentials", &mut self.allow_credentials),
            ("-i", &mut self.opengrok.ignore),
            ("-I", &mut self.opengrok.only_files),
            ("-N", &mut self.opengrok.symlink),
        ]
    }

    /// The flags that `other` lacks, as they are typed.
    pub(super) fn without(&self, other: &Flags) -> Vec<String> {
        let others = other.clone().typed();
        self.clone().typed().into_iter().filter(|flag| !others.contains(flag)).collect()
    }

    fn typed(mut self) -> Vec<String> {
        let switches = [
            ("--projects", self.projects),
            ("--no-ignore", self.no_ignore),
            ("--no-history", self.no_history),
            ("-H", self.opengrok.history),
        ];
        let switches = switches.into_iter().filter(|&(_, is_on)| is_on);
        let mut typed: Vec<String> = switches.map(|(flag, _)| flag.to_owned()).collect();
        for (flag, values) in self.lists() {
            typed.extend(values.iter().map(|value| format!("{flag} '{value}'")));
        }
        typed
    }

    /// Puts `-i`, `-I` and `-N` into OpenGrok's settings.
    pub(crate) fn add_patterns_to(&self, beans: &mut Configuration) {
        let IndexerFlags { ignore, only_files, symlink, .. } = &self.opengrok;
        ignore.iter().for_each(|pattern| beans.ignore(pattern));
        only_files.iter().for_each(|pattern| beans.add(&["includedNames", "items"], pattern));
        symlink.iter().for_each(|link| beans.add(&["allowedSymlinks"], link));
    }

    /// Adds all but OpenGrok's patterns to a configuration.
    pub(super) fn apply(&self, config: &mut Config) {
        let index = &mut config.index;
        index.projects = self.projects.then_some(true).or(index.projects);
        index.no_ignore |= self.no_ignore;
        index.exclude.extend_from_slice(&self.exclude);
        index.include.extend_from_slice(&self.include);
        index.follow.extend_from_slice(&self.follow);
        index.allow_credentials.extend_from_slice(&self.allow_credentials);
        config.history.enabled |= self.opengrok.history;
        config.history.enabled &= !self.no_history;
    }
}

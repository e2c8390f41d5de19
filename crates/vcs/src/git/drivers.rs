//! The filters that convert working files, and the commands that Git's settings give them.
//!
//! Only a command from the settings of the user or the system is ever run, and it runs outside the
//! repository, whose files and settings could otherwise make it start another.

use std::collections::BTreeSet;
use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, fs, iter};

use fathom_text::IndexPath;
use gix_config::File;

use super::attributes::{ATTRIBUTES_FILE, Attributes};
use super::filters::Staged;
use super::objects::MAX_FILE_SIZE;
use super::{Objects, effective_config, spell};
use crate::process::{self, Failure, Limits};

/// Its contents are read from its own store.
const LFS: &str = "lfs";
const TIME_LIMIT: Duration = Duration::from_secs(30);
const VARIABLES: [&str; 7] = ["PATH", "HOME", "USER", "LOGNAME", "TMPDIR", "LANG", "LC_ALL"];

/// A filter that may have converted a working file.
pub(crate) struct Filter {
    pub(crate) name: String,
    /// The command that gives what Git would store, if it is the user's own.
    clean: Option<String>,
}

/// The two ways in which settings can say how to clean a file.
fn commands(config: &File, name: &str) -> [Option<String>; 2] {
    ["clean", "process"].map(|key| {
        let command = config.string(&*format!("filter.{name}.{key}"))?;
        (!command.is_empty()).then(|| spell(&command).into_owned())
    })
}

impl Objects {
    /// The filter of a working file, Git LFS apart. `None` if Git stores the file as it is.
    pub(crate) fn filter_of(&self, path: &str) -> Option<Filter> {
        let config = effective_config(Some(&self.layout)).unwrap_or_default();
        let folders = iter::once("").chain(path.match_indices('/').map(|(end, _)| &path[..end]));
        let name = Attributes::read(&self.layout, &config, folders).filter(path)?;
        let in_force = commands(&config, &name);
        // Another owner's settings may define a filter that ours do not.
        if name == LFS || in_force == [None, None] && self.is_ours() {
            return None;
        }
        let is_users = effective_config(None).is_ok_and(|own| commands(&own, &name) == in_force);
        let [clean, _] = in_force;
        Some(Filter { name, clean: clean.filter(|_| is_users) })
    }

    /// The files that a filter other than Git LFS converts, with their entries in Git's index.
    pub(crate) fn filtered_files(&self) -> Vec<(String, Staged)> {
        let config = effective_config(Some(&self.layout)).unwrap_or_default();
        let mut drivers = config.sections_by_name("filter").into_iter().flatten();
        if !drivers.any(|it| it.header().subsection_name().is_some_and(|name| name != LFS)) {
            return Vec::new();
        }
        let mut files = self.all_staged();
        let rules = files.iter().filter(|(path, _)| path.file_name() == ATTRIBUTES_FILE);
        let folders: BTreeSet<&str> = rules.map(|(path, _)| path.folder()).chain([""]).collect();
        let mut attributes = Attributes::read(&self.layout, &config, folders);
        files.retain(|(path, _)| attributes.filter(path).is_some_and(|name| name != LFS));
        files
    }

    #[cfg(unix)]
    fn is_ours(&self) -> bool {
        use std::os::unix::fs::MetadataExt;
        let user = rustix::process::geteuid().as_raw();
        self.layout.own.metadata().is_ok_and(|folder| folder.uid() == user)
    }

    #[cfg(not(unix))]
    fn is_ours(&self) -> bool {
        true
    }
}

impl Filter {
    /// What Git would store for a working file. `None` if the command is not ours to run.
    pub(crate) fn clean(
        &self,
        path: &str,
        text: &str,
        should_stop: &dyn Fn() -> bool,
    ) -> Option<Result<Vec<u8>, Failure>> {
        let command = self.clean.as_ref()?;
        let run = || {
            let scratch = tempfile::tempdir()?;
            let folder = scratch.path().join("empty");
            fs::create_dir(&folder)?;
            fs::write(scratch.path().join("input"), text)?;
            // The path is an argument, so that the shell reads nothing in it as a command.
            let script = format!("exec < ../input\n{}", command.replace("%f", "\"$1\""));
            let path = if path.starts_with('-') { format!("./{path}") } else { path.to_owned() };
            let mut shell = Command::new("sh");
            shell.args(["-c", &script, "sh", &path]).current_dir(folder).env_clear();
            shell.envs(VARIABLES.iter().filter_map(|name| Some((name, env::var_os(name)?))));
            shell.env("GIT_CEILING_DIRECTORIES", scratch.path());
            let started = Instant::now();
            let limits = Limits { started, time: TIME_LIMIT, bytes: MAX_FILE_SIZE, should_stop };
            Ok(process::run(&mut shell, limits, &[])?.bytes)
        };
        Some(run())
    }
}

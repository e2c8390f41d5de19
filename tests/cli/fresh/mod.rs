//! Without `--data`, reading commands answer for the files as they are now, from any folder.

mod agents;
mod grep;
mod subfolders;
mod terminal;
#[cfg(target_os = "linux")]
mod watcher;

use std::fs;
use std::ops::Deref;
use std::path::PathBuf;
use std::process::Command;
use std::time::Duration;

use crate::sandbox::{Run, Sandbox};

/// A sandbox whose index is in the cache folder. No watcher outlives it.
struct Tree {
    sandbox: Sandbox,
    is_watched: bool,
}

impl Deref for Tree {
    type Target = Sandbox;

    fn deref(&self) -> &Sandbox {
        &self.sandbox
    }
}

impl Tree {
    fn new(files: &[(&str, &str)]) -> Tree {
        Tree { sandbox: Sandbox::new(files), is_watched: true }
    }

    fn indexed(files: &[(&str, &str)]) -> Tree {
        let tree = Tree::new(files);
        tree.at("", "index").succeeded();
        tree
    }

    /// One that is watched, and one whose stamps are checked.
    fn both(files: &[(&str, &str)]) -> [Tree; 2] {
        [true, false].map(|is_watched| Tree { sandbox: Sandbox::new(files), is_watched })
    }

    fn home(&self) -> PathBuf {
        self.source().parent().unwrap().to_owned()
    }

    /// Long enough that the path of a socket in it fits no address.
    fn cache(&self) -> PathBuf {
        self.home().join("cache".repeat(24))
    }

    /// The folders of the cached indexes.
    fn indexes(&self) -> Vec<PathBuf> {
        let listed: Vec<serde_json::Value> =
            serde_json::from_str(&self.at("..", "cache list --json").stdout).unwrap();
        listed.iter().map(|index| index["folder"].as_str().unwrap().into()).collect()
    }

    /// The program in `folder` of the source, with `line` split at spaces.
    fn command_at(&self, folder: &str, line: &str) -> Command {
        let mut command = self.command(&Vec::from_iter(line.split(' ')));
        command.env_remove("FATHOM_DATA").env("XDG_CACHE_HOME", self.cache());
        command.env("FATHOM_NO_WATCH", if self.is_watched { "" } else { "1" });
        command.current_dir(self.home().join("app").join(folder));
        command
    }

    fn at(&self, folder: &str, line: &str) -> Run {
        Run::of(&mut self.command_at(folder, line))
    }

    /// The files that match, in an answer that comes with no warning.
    #[track_caller]
    fn found(&self, query: &str) -> String {
        let run = self.at("", &format!("search -l --sort path {query}"));
        assert!(matches!(run.code, Some(0 | 1)) && !run.stderr.contains("warning"), "{run:?}");
        Vec::from_iter(run.stdout.lines()).join(" ")
    }

    /// The process ids of the watchers that its commands have started. Only Linux has any.
    fn watchers(&self) -> Vec<u32> {
        let start = format!("\0watch\0--data\0{}/", self.home().display());
        let id = |process: fs::DirEntry| {
            fs::read_to_string(process.path().join("cmdline")).ok()?.find(&start)?;
            process.file_name().to_str()?.parse().ok()
        };
        fs::read_dir("/proc").into_iter().flatten().flatten().filter_map(id).collect()
    }

    fn loses_its_watchers(&self) -> bool {
        self.comes_to_have_watchers(<[u32]>::is_empty)
    }

    fn comes_to_have_watchers(&self, are_right: impl Fn(&[u32]) -> bool) -> bool {
        (0..3000).any(|_| {
            std::thread::sleep(Duration::from_millis(20));
            are_right(&self.watchers())
        })
    }
}

impl Drop for Tree {
    fn drop(&mut self) {
        let _ = fs::remove_dir_all(self.cache());
        assert!(self.loses_its_watchers() || std::thread::panicking());
    }
}

//! A repository in a temporary folder, made and questioned with git.

use std::cell::Cell;
use std::ffi::OsStr;
use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::Command;

use fathom_testing::{git, output};
use fathom_vcs::{Options, Repository, System};
use tempfile::TempDir;

use crate::oracle::{self, Row};

pub(crate) struct Checkout {
    temporary: TempDir,
    pub(crate) folder: PathBuf,
    pub(crate) cache: PathBuf,
    clock: Cell<u64>,
}

impl Checkout {
    pub(crate) fn new() -> Checkout {
        Checkout::made_by(&["init", "--initial-branch=main"])
    }

    /// Runs a git command that takes the folder to make as its last argument.
    pub(crate) fn made_by(arguments: &[&str]) -> Checkout {
        let checkout = Checkout::without_git();
        checkout.git(&[arguments, &["."]].concat());
        checkout
    }

    pub(crate) fn without_git() -> Checkout {
        let temporary = tempfile::tempdir().unwrap();
        let [folder, cache] = ["work", "cache"].map(|name| temporary.path().join(name));
        fs::create_dir(&folder).unwrap();
        Checkout { temporary, folder, cache, clock: Cell::new(1_700_000_000) }
    }

    pub(crate) fn cloned(&self, options: &[&str]) -> Checkout {
        Checkout::made_by(&[&["clone"], options, &[&self.address()]].concat())
    }

    pub(crate) fn address(&self) -> String {
        format!("file://{}", self.folder.display())
    }

    /// A path next to the work tree.
    pub(crate) fn beside(&self, name: &str) -> PathBuf {
        self.temporary.path().join(name)
    }

    /// Where a loose object is.
    pub(crate) fn object_file(&self, id: &str) -> PathBuf {
        self.folder.join(format!(".git/objects/{}/{}", &id[..2], &id[2..]))
    }

    pub(crate) fn command(&self) -> Command {
        let date = format!("{} +0000", self.clock.replace(self.clock.get() + 60));
        let mut command = git::command_at(&self.folder, &date);
        command.args(["-c", "user.name=Ann Author", "-c", "user.email=ann@example.org"]);
        command.args(["-c", "core.quotePath=false"]);
        command
    }

    pub(crate) fn git(&self, arguments: &[impl AsRef<OsStr>]) -> String {
        output(self.command().args(arguments))
    }

    pub(crate) fn git_with_input(&self, arguments: &[&str], input: &[u8]) -> String {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(input).and_then(|()| file.rewind()).unwrap();
        output(self.command().args(arguments).stdin(file))
    }

    pub(crate) fn write(&self, path: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let file = self.folder.join(path);
        fs::create_dir_all(file.parent().unwrap()).unwrap();
        fs::write(file, content).unwrap();
    }

    /// Commits everything, and returns the id.
    pub(crate) fn commit(&self, message: &str) -> String {
        self.git(&["add", "--all"]);
        self.git(&["commit", "--allow-empty", "--message", message]);
        self.git(&["rev-parse", "HEAD"])
    }

    pub(crate) fn commit_file(
        &self,
        message: &str,
        path: &str,
        content: impl AsRef<[u8]>,
    ) -> String {
        self.write(path, content);
        self.commit(message)
    }

    pub(crate) fn open(&self) -> Repository {
        open(&self.folder, &self.cache)
    }

    pub(crate) fn updated(&self) -> Repository {
        let repository = self.open();
        update(&repository);
        repository
    }

    pub(crate) fn blame(&self, path: &str, options: &[&str]) -> Vec<Row> {
        let arguments = [&oracle::BLAME, options, &["--", path]].concat();
        let porcelain = self.command().args(arguments).output().unwrap().stdout;
        let rows = oracle::rows_of_git(&String::from_utf8_lossy(&porcelain));
        assert!(!rows.is_empty(), "git has no blame of {path}");
        rows
    }
}

pub(crate) fn open(location: &Path, cache: &Path) -> Repository {
    Repository::open(System::Git, location, cache, &Options::default()).unwrap()
}

pub(crate) fn try_update(repository: &Repository) -> fathom_vcs::Result<u64> {
    repository.update(&[], &|_| (), &Default::default())
}

pub(crate) fn update(repository: &Repository) -> u64 {
    try_update(repository).unwrap()
}

/// The messages in a log, with spaces between.
pub(crate) fn log(repository: &Repository, path: &str) -> String {
    log_at(repository, path, None)
}

pub(crate) fn log_at(repository: &Repository, path: &str, revision: Option<&str>) -> String {
    let log = repository.steps(path, revision).unwrap().page(0..usize::MAX).unwrap();
    assert_eq!(log.total, log.entries.len());
    log.entries.iter().map(|entry| &*entry.commit.message).collect::<Vec<_>>().join(" ")
}

pub(crate) fn rows(repository: &Repository, path: &str) -> Vec<Row> {
    oracle::rows_of(&repository.blame(path, None).unwrap())
}

/// The message of each line's commit, or `-` if it has none.
pub(crate) fn owners(blame: &fathom_vcs::Blame) -> String {
    let owner = |run: &fathom_vcs::Run| {
        let message = run.origin.as_ref().map_or("-", |it| &blame.commits[it.commit].message);
        message.repeat(run.count as usize)
    };
    blame.runs.iter().map(owner).collect()
}

/// Ten lines, each with `word` in it.
pub(crate) fn text(word: &str) -> String {
    (1..=10).map(|line| format!("line {line} of the {word}\n")).collect()
}

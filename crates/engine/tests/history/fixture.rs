//! A source tree with repositories, and its index.

use std::cell::Cell;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use fathom_engine::history::{Blame, Summary};
use fathom_engine::{Config, Index, Order, Progress, Query, SearchOptions, Snapshot};
use fathom_testing::git;
pub(crate) use fathom_testing::output as run;
use tempfile::TempDir;

use crate::rented::Rented;

/// 2020-01-01 at noon. Each commit is a day later than the one before.
const FIRST_DAY: i64 = 1_577_880_000;
const DAY: i64 = 86_400;

/// While this variable is set, each [`Site::new`] has its index in the test cluster.
pub(crate) const ON_A_CLUSTER: &str = "FATHOM_TEST_HISTORY_ON_CLUSTER";

pub(crate) struct Site {
    temporary: TempDir,
    pub(crate) source: PathBuf,
    pub(crate) index: Index,
    pub(crate) config: Config,
    rented: Option<Rented>,
}

pub(crate) struct Repo {
    pub(crate) folder: PathBuf,
    days: Cell<i64>,
}

impl Site {
    pub(crate) fn new() -> Site {
        let mut site = Site::embedded();
        site.rented = std::env::var_os(ON_A_CLUSTER).map(|_| Rented::new());
        site.index = site.reopened();
        site
    }

    /// For a test of the files in the index's folder.
    pub(crate) fn embedded() -> Site {
        let temporary = tempfile::tempdir().unwrap();
        let source = temporary.path().join("source");
        fs::create_dir(&source).unwrap();
        let index = Index::at(temporary.path().join("data"));
        Site { temporary, source, index, config: Config::default(), rented: None }
    }

    /// The index as another process would open it.
    pub(crate) fn reopened(&self) -> Index {
        let folder = self.index.folder();
        self.rented.as_ref().map_or_else(|| Index::at(folder), |rented| rented.index(folder))
    }

    /// A site whose source root is a repository.
    pub(crate) fn with_repo() -> (Site, Repo) {
        let site = Site::new();
        let repo = site.repo("");
        (site, repo)
    }

    pub(crate) fn repo(&self, folder: &str) -> Repo {
        Repo::init(self.source.join(folder))
    }

    /// A path that is neither in the source nor in the index.
    pub(crate) fn beside(&self, name: &str) -> PathBuf {
        self.temporary.path().join(name)
    }

    pub(crate) fn update_code(&self) -> Snapshot {
        self.index.update(&self.source, &self.config, &Progress::default()).unwrap();
        self.index.snapshot().unwrap()
    }

    pub(crate) fn update_history(&self) -> Summary {
        self.index.update_history(&self.config, &Progress::default()).unwrap()
    }

    pub(crate) fn update(&self) -> Snapshot {
        let snapshot = self.update_code();
        assert_eq!(self.update_history().warnings, [""; 0]);
        snapshot
    }

    /// The same source in a new index.
    pub(crate) fn fresh(&self) -> Snapshot {
        let index = Index::at(self.beside("fresh"));
        index.update(&self.source, &self.config, &Progress::default()).unwrap();
        index.update_history(&self.config, &Progress::default()).unwrap();
        index.snapshot().unwrap()
    }
}

impl Repo {
    pub(crate) fn init(folder: PathBuf) -> Repo {
        fs::create_dir_all(&folder).unwrap();
        let repo = Repo { folder, days: Cell::new(0) };
        repo.git(&["init", "--initial-branch=main"]);
        repo
    }

    pub(crate) fn command(&self, arguments: &[&str]) -> Command {
        let date = format!("{} +0000", FIRST_DAY + DAY * self.days.get());
        let mut command = git::command_at(&self.folder, &date);
        command.args(arguments);
        for role in ["AUTHOR", "COMMITTER"] {
            command.env(format!("GIT_{role}_NAME"), "First Author");
            command.env(format!("GIT_{role}_EMAIL"), "first@example.org");
        }
        command
    }

    pub(crate) fn git(&self, arguments: &[&str]) -> String {
        run(&mut self.command(arguments))
    }

    pub(crate) fn write(&self, path: &str, content: impl AsRef<[u8]>) -> &Repo {
        write(&self.folder.join(path), content);
        self
    }

    pub(crate) fn remove(&self, path: &str) -> &Repo {
        fs::remove_file(self.folder.join(path)).unwrap();
        self
    }

    pub(crate) fn rename(&self, from: &str, to: &str) -> &Repo {
        let to = self.folder.join(to);
        fs::create_dir_all(to.parent().unwrap()).unwrap();
        fs::rename(self.folder.join(from), to).unwrap();
        self
    }

    /// Commits all that has changed, and gives the id.
    pub(crate) fn commit(&self, message: &str) -> String {
        self.commit_with(message, &[])
    }

    pub(crate) fn commit_with(&self, message: &str, options: &[&str]) -> String {
        self.git(&["add", "--all"]);
        self.git(&[&["commit", "--allow-empty", "--message", message], options].concat());
        self.days.set(self.days.get() + 1);
        self.git(&["rev-parse", "HEAD"])
    }
}

pub(crate) fn write(file: &Path, content: impl AsRef<[u8]>) {
    fs::create_dir_all(file.parent().unwrap()).unwrap();
    fs::write(file, content).unwrap();
}

/// Ten lines that no other `name` gives, so that Git sees a move as one.
pub(crate) fn ten_lines(name: &str) -> String {
    (1..=10).map(|number| format!("int {name}_{name}_{number};\n")).collect()
}

/// The summaries in the history of a file or folder.
pub(crate) fn log(snapshot: &Snapshot, path: &str) -> Vec<String> {
    let log = snapshot.log(path, 0..usize::MAX).unwrap();
    assert_eq!(log.total, log.entries.len());
    log.entries.iter().map(|entry| entry.commit.summary().to_owned()).collect()
}

/// For each line, the summary of its commit, or `-` if it has none.
pub(crate) fn blamed(snapshot: &Snapshot, path: &str) -> Vec<String> {
    let Blame { origins, runs, gap, .. } = snapshot.blame(path).unwrap();
    let mut rows = Vec::new();
    for run in runs {
        assert_eq!(run.lines.start as usize, rows.len() + 1);
        let summary = run
            .origin
            .map_or(if gap.is_some() { "?" } else { "-" }, |index| origins[index].commit.summary());
        rows.extend(run.lines.map(|_| summary.to_owned()));
    }
    assert_eq!(rows.len(), snapshot.file(path).unwrap().line_count as usize);
    rows
}

pub(crate) fn search<'a>(snapshot: &'a Snapshot, query: &str) -> fathom_engine::Matches<'a> {
    let mut options = SearchOptions::default();
    options.order = Order::Path;
    snapshot.search(&Query::parse(query).unwrap(), &options).unwrap()
}

/// The paths of a complete answer.
pub(crate) fn hits(snapshot: &Snapshot, query: &str) -> Vec<String> {
    let matches = search(snapshot, query);
    assert!(matches.is_complete(), "{query}");
    matches.files(0..usize::MAX).unwrap().into_iter().map(|file| file.path).collect()
}

/// The summaries of the matching commits.
pub(crate) fn commits(snapshot: &Snapshot, query: &str) -> Vec<String> {
    let matches = search(snapshot, query);
    let commits = matches.commits(0..usize::MAX).unwrap();
    assert_eq!(matches.commit_total().unwrap(), commits.len());
    commits.iter().map(|found| found.entry.commit.summary().to_owned()).collect()
}

pub(crate) const NONE: [&str; 0] = [];

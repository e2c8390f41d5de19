//! Clones and fetches a bare repository with the `git` program, which brings the user's keys,
//! credential helpers and proxies.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::SystemTime;

use fathom_engine::GitUrl;
use fathom_vcs::process::Limits;

use super::child::{self, git};
use super::remote::Remote;

const REFERENCES: [&str; 2] = ["+refs/heads/*:refs/heads/*", "+refs/tags/*:refs/tags/*"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mirror {
    pub(super) url: GitUrl,
    pub(super) branch: Option<String>,
    pub(super) folder: PathBuf,
}

impl Mirror {
    /// Whatever fails, the folder holds a whole repository or none.
    pub(super) fn update(&self, limits: Limits<'_>) -> Result<(), String> {
        let _lock = self.lock(limits)?;
        // What a killed process has left.
        remove(&self.beside("draft"))?;
        let remote = &Remote::of(&self.url, limits)?;
        if self.folder.exists() && !self.url.differs_from_origin_of(&self.folder) {
            match self.fetch(remote, limits) {
                Err(_) if self.is_broken(limits) => {}
                fetched => return fetched,
            }
        }
        let cloned = self.clone_afresh(remote, limits);
        cloned.and(remove(&self.beside("draft")))
    }

    /// When it last agreed with its remote, at which time [`Mirror::settle`] wrote its settings.
    pub(super) fn fetched(&self) -> Option<SystemTime> {
        let time = self.folder.join("config").metadata().ok()?.modified().ok()?;
        (!self.url.differs_from_origin_of(&self.folder)).then_some(time)
    }

    fn beside(&self, extension: &str) -> PathBuf {
        self.folder.with_extension(extension)
    }

    /// Waits for any other process that is at it. The system releases the lock if we die.
    fn lock(&self, limits: Limits<'_>) -> Result<File, String> {
        let path = self.beside("turn");
        let file = (path.parent().map_or(Ok(()), fs::create_dir_all))
            .and_then(|()| File::create(&path))
            .map_err(at(&path))?;
        loop {
            match file.try_lock() {
                Ok(()) => return Ok(file),
                Err(TryLockError::WouldBlock) => limits.pause().map_err(|it| it.to_string())?,
                Err(TryLockError::Error(cause)) => return Err(at(&path)(cause)),
            }
        }
    }

    fn clone_afresh(&self, remote: &Remote<'_>, limits: Limits<'_>) -> Result<(), String> {
        let draft = self.beside("draft");
        let options = ["clone", "--quiet", "--bare", "--template="];
        let mut clone = remote.git();
        // The remote is looked up by this name. Git 2.34 refuses `--origin`.
        clone.args(["-c", "clone.defaultRemoteName=origin"]);
        // A local clone would copy damage, and share files with its origin.
        clone.args(options).args(["--no-local", "--", remote.address]).arg(&draft);
        self.run(&mut clone, limits)?;
        self.settle(&draft, self.branch.as_deref(), limits)?;
        remove(&self.folder)?;
        fs::rename(&draft, &self.folder).map_err(at(&self.folder))
    }

    fn fetch(&self, remote: &Remote<'_>, limits: Limits<'_>) -> Result<(), String> {
        let (folder, url) = (&self.folder, remote.address);
        let options = ["fetch", "--quiet", "--prune", "--no-recurse-submodules", "--", url];
        let branch = match &self.branch {
            Some(branch) => Some(branch.clone()),
            None => self.default_branch(remote, limits)?,
        };
        // Pruning the branch that shows would leave the project with another's files.
        if let Some(branch) = &self.branch {
            let wanted = format!("refs/heads/{branch}");
            let listed = self.run(
                remote.git().env("GIT_DIR", folder).args(["ls-remote", "--", url, &wanted]),
                limits,
            )?;
            if listed.is_empty() {
                return Err(no_branch(branch));
            }
        }
        let fetched =
            self.run(remote.git().env("GIT_DIR", folder).args(options).args(REFERENCES), limits);
        // Git notes the URL there, with any token in its query.
        let _ = fs::remove_file(folder.join("FETCH_HEAD"));
        fetched?;
        self.settle(folder, branch.as_deref(), limits)
    }

    fn default_branch(
        &self,
        remote: &Remote<'_>,
        limits: Limits<'_>,
    ) -> Result<Option<String>, String> {
        let question = ["ls-remote", "--symref", "--", remote.address, "HEAD"];
        let answer = self.run(remote.git().env("GIT_DIR", &self.folder).args(question), limits)?;
        let mut lines = answer.lines();
        let named =
            lines.find_map(|it| it.strip_prefix("ref: refs/heads/")?.strip_suffix("\tHEAD"));
        Ok(named.map(str::to_owned))
    }

    /// Shows `branch`, and notes the URL without its credentials.
    fn settle(
        &self,
        folder: &Path,
        branch: Option<&str>,
        limits: Limits<'_>,
    ) -> Result<(), String> {
        branch.map_or(Ok(()), |branch| self.show(folder, branch, limits))?;
        let url = self.url.to_string();
        self.run(git_in(folder).args(["config", "--", "remote.origin.url", &url]), limits).map(drop)
    }

    fn show(&self, folder: &Path, branch: &str, limits: Limits<'_>) -> Result<(), String> {
        let reference = format!("refs/heads/{branch}");
        if self.branch.is_some() {
            let shown = self.run(git_in(folder).args(["for-each-ref", &reference]), limits)?;
            if !shown.lines().any(|line| line.ends_with(&reference)) {
                return Err(no_branch(branch));
            }
        }
        self.run(git_in(folder).args(["symbolic-ref", "HEAD", &reference]), limits).map(drop)
    }

    /// Whether a fetch failed for the mirror's own sake, so that only a new clone will do.
    fn is_broken(&self, limits: Limits<'_>) -> bool {
        let tips = ["rev-list", "--quiet", "--objects", "--no-walk", "--all"];
        // While we hold our own lock, one of Git's is what a killed fetch has left.
        let is_broken =
            holds_lock(&self.folder) || self.run(git_in(&self.folder).args(tips), limits).is_err();
        is_broken && limits.pause().is_ok()
    }

    fn run(&self, git: &mut Command, limits: Limits<'_>) -> Result<String, String> {
        child::run(git, limits, &self.url.secrets())
    }
}

fn git_in(folder: &Path) -> Command {
    let mut git = git();
    git.env("GIT_DIR", folder);
    git
}

fn holds_lock(folder: &Path) -> bool {
    fs::read_dir(folder).into_iter().flatten().flatten().any(|entry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => {
            // The objects' folders are many, and no lock in them keeps a fetch from working.
            !entry.path().ends_with("objects") && holds_lock(&entry.path())
        }
        _ => entry.file_name().as_encoded_bytes().ends_with(b".lock"),
    })
}

fn no_branch(branch: &str) -> String {
    format!("the remote has no branch `{branch}`")
}

fn remove(folder: &Path) -> Result<(), String> {
    match fs::remove_dir_all(folder) {
        Err(cause) if cause.kind() != io::ErrorKind::NotFound => Err(at(folder)(cause)),
        _ => Ok(()),
    }
}

fn at(path: &Path) -> impl Fn(io::Error) -> String {
    move |cause| format!("{}: {cause}", path.display())
}

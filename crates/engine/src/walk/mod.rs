//! Finds the files of a source tree, and says why each of the others is left out.
//!
//! A *path* here is the name by which users know a file: text, relative to the root, cut by `/`.
//! A *location* is where the file is on disk. Locations are always canonical, so two of them are
//! the same place exactly when they are equal.

mod assemble;
mod checkouts;
mod credentials;
mod filters;
mod ignores;
pub(crate) mod mounts;
mod scan;
#[cfg(test)]
mod tests;
mod vcs;
mod walk_report;
mod walk_scope;
mod walker;
mod work_tree;

use std::path::{Path, PathBuf};
use std::{fs, io};

use fathom_error::ErrorKind;
use fathom_store::{Checkout, LeftOut, Reason, Stamp};

use crate::config::Config;
use crate::file::prefix_of;
use scan::Found;

pub(crate) use credentials::is_named_as_credentials;
pub(crate) use filters::{Filters, project_globs};
pub use walk_report::{FolderRole, WalkReport, WatchedFolder, checkout_top};
pub(crate) use walk_scope::WalkScope;
pub(crate) use work_tree::{ignores_case, text_of_patterns};

/// What a walk found within its scope.
#[derive(Debug)]
pub(crate) struct Tree {
    root: PathBuf,
    /// Sorted. A top folder with no file to index makes no project.
    pub(crate) projects: Vec<String>,
    /// Whether each top folder is a project.
    pub(crate) has_project_folders: bool,
    /// Sorted by path.
    pub(crate) files: Vec<File>,
    /// Sorted by path.
    pub(crate) left_out: Vec<LeftOut>,
    /// The checkouts of the whole source, sorted.
    pub(crate) checkouts: Vec<Checkout>,
    pub(crate) walk_report: WalkReport,
}

/// A regular file to index.
#[derive(Debug)]
pub(crate) struct File {
    /// Unique in its tree. Bytes that are not UTF-8 are written as `\xNN`.
    pub(crate) path: String,
    /// An index into [`Tree::projects`].
    pub(crate) project: u32,
    pub(crate) stamp: Stamp,
    /// The location, for the few files where it is not the root followed by the path.
    elsewhere: Option<PathBuf>,
}

/// Why a walk could not start. Trouble further down the tree is a [`LeftOut`] instead.
#[derive(Debug, thiserror::Error)]
pub(crate) enum WalkError {
    #[error("cannot read the source folder {}: {cause}", root.display())]
    Root { root: PathBuf, cause: io::Error },
    #[error("{} cannot be both source and index; give --data a folder of its own", .0.display())]
    RootIsIndex(PathBuf),
    #[error(transparent)]
    Glob(#[from] ignore::Error),
}

impl Tree {
    pub(crate) fn walk_scope(&self) -> &WalkScope {
        &self.walk_report.walk_scope
    }

    /// Where to read `file` from.
    pub(crate) fn location(&self, file: &File) -> PathBuf {
        match &file.elsewhere {
            Some(location) => location.clone(),
            None => self.root.join(&file.path),
        }
    }
}

/// What the scans found, in no order.
pub(crate) struct Walked {
    root: PathBuf,
    found: Found,
    walk_scope: WalkScope,
    /// The projects that were spared, and why.
    missing: Vec<(String, Option<Reason>)>,
}

/// Walks `root` on the current rayon pool. Both `root` and `data_dir` must be canonical.
/// `indexed` are the folders of the index's projects and repositories, sorted: none may be empty.
/// `lost` are further folders that keep their files, each with the cause.
pub(crate) fn walk(
    root: &Path,
    config: &Config,
    data_dir: &Path,
    walk_scope: WalkScope,
    indexed: &[String],
    lost: Vec<(String, String)>,
) -> Result<Walked, WalkError> {
    fs::read_dir(root).map_err(|cause| WalkError::Root { root: root.to_owned(), cause })?;
    Ok(walker::Walker::new(root, config, data_dir, walk_scope)?.walk(config, indexed, lost))
}

impl Walked {
    /// `previous` are the last update's checkouts; those outside the walk's scope stay.
    pub(crate) fn into_tree(self, previous: &[Checkout], project_folders: Option<bool>) -> Tree {
        let Walked { root, mut found, walk_scope, missing } = self;
        // The way to what was asked for passes other things too.
        found.files.retain(|file| walk_scope.covers(&file.path));
        found.left_out.retain(|left_out| walk_scope.covers(&left_out.path));
        found.checkouts.retain(|checkout| walk_scope.covers(&checkout.folder));
        let [folders, git_folders] = [&mut found.folders, &mut found.git_folders]
            .map(|all| all.drain(..).filter(|(folder, _)| walk_scope.covers(folder)).collect());
        let checkouts = found.checkouts.clone();
        found.checkouts.append(&mut found.mirrors);
        found
            .checkouts
            .extend(previous.iter().filter(|it| !walk_scope.covers(&it.folder)).cloned());

        let faults = (missing.iter()).filter_map(|(name, reason)| {
            Some(LeftOut::new(prefix_of(name.trim_end_matches('/')), reason.clone()?))
        });
        found.left_out.extend(faults);
        // A project that could not be looked at may be the only repository.
        let lacks_project = missing.iter().any(|(name, _)| !name.contains('/'));
        let project_folders = project_folders.or(lacks_project.then_some(true));
        let missing = missing.into_iter().map(|(name, _)| name).collect();
        let walk_report = WalkReport {
            walk_scope,
            folders,
            checkouts,
            git_folders,
            missing,
            ..WalkReport::default()
        };
        assemble::tree(root, project_folders, found, walk_report)
    }
}

impl From<WalkError> for fathom_error::Error {
    fn from(cause: WalkError) -> Self {
        let kind = match cause {
            WalkError::Root { .. } => ErrorKind::Io,
            WalkError::Glob(_) | WalkError::RootIsIndex(_) => ErrorKind::Config,
        };
        Self::new(kind, cause)
    }
}

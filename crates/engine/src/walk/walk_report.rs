//! The walk report: the places on disk where a change would alter what a walk found.

use std::path::{Path, PathBuf};

use fathom_store::Checkout;
use fathom_vcs::System;
use fathom_vcs::git::Layout;

use super::WalkScope;
use super::ignores::{GITIGNORE, Rules};
use super::work_tree::{MARKERS, WorkTree};

/// A fetch may bring a partial clone the objects that it lacked, and move no branch.
const GIT: FolderRole = FolderRole::Marks(&["HEAD", "FETCH_HEAD", "packed-refs", "shallow"]);

/// What one update looked at, for a watcher to watch.
#[derive(Clone, Debug, Default)]
pub struct WalkReport {
    pub(super) walk_scope: WalkScope,
    pub(super) folders: Vec<(String, PathBuf)>,
    pub(super) checkouts: Vec<Checkout>,
    /// Each `.git` folder, with the folder that holds it. Git may still be filling it.
    pub(super) git_folders: Vec<(String, PathBuf)>,
    /// Whether each top folder is a project.
    pub has_project_folders: bool,
    /// The project of all other files.
    pub root_name: String,
    /// The folders of the projects and repositories that cannot be read. They keep their files.
    /// One that is no project has a slash in it, or at its end.
    pub missing: Vec<String>,
}

/// A folder on disk to watch.
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct WatchedFolder {
    /// The folder in the index that it bears on: empty, or ending in `/`.
    pub folder: String,
    /// What a change in it means.
    pub role: FolderRole,
}

/// What a watched folder holds.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum FolderRole {
    /// Source files.
    Files,
    /// A repository's data. The entries with these names change with its commits.
    Marks(&'static [&'static str]),
    /// Git's branches and tags, at any depth.
    References,
}

impl WalkReport {
    /// Whether the update would have found the folder, which is empty or ends in `/`.
    pub fn covers(&self, folder: &str) -> bool {
        self.walk_scope.covers(folder)
    }

    /// The folders that were listed, and those of their repositories, each by its location.
    pub fn places<'a>(&'a self) -> impl Iterator<Item = (PathBuf, WatchedFolder)> {
        let place = |folder: &String, role| WatchedFolder { folder: folder.clone(), role };
        let all = |folders: &'a [(String, PathBuf)], role| {
            folders.iter().map(move |(folder, location)| (location.clone(), place(folder, role)))
        };
        let marks = self.checkouts.iter().flat_map(move |checkout| {
            marks(checkout).into_iter().map(move |(at, role)| (at, place(&checkout.folder, role)))
        });
        all(&self.folders, FolderRole::Files).chain(all(&self.git_folders, GIT)).chain(marks)
    }

    /// The files that decide what is indexed and lie in none of the [places](WalkReport::places),
    /// such as Git's index and the user's ignore file. They need not exist. Each comes with the
    /// folder that it bears on.
    pub fn rule_files(&self) -> Vec<(PathBuf, &str)> {
        let mut files = Vec::new();
        let of_work_tree = |top: &Path| WorkTree::open(top).map_or_else(Vec::new, |it| it.inputs);
        for Checkout { folder, location, .. } in &self.checkouts {
            files.extend(of_work_tree(location).into_iter().map(|file| (file, &**folder)));
        }
        for (folder, root) in self.folders.iter().filter(|(folder, _)| folder.is_empty()) {
            let names = [GITIGNORE, ".gitattributes", ".git/HEAD"];
            let above = root.ancestors().skip(1).flat_map(|it| names.map(|name| it.join(name)));
            let around = root.ancestors().flat_map(of_work_tree);
            files.extend(above.chain(around).map(|file| (file, &**folder)));
        }
        files
    }
}

/// The top of the nearest checkout that holds the canonical `folder`, unless that ignores it.
pub fn checkout_top(folder: &Path) -> Option<&Path> {
    let has = |top: &Path, names: &[&str]| names.iter().any(|name| top.join(name).exists());
    let top = folder.ancestors().find(|it| has(it, &MARKERS) || has(it, &[".svn", ".bzr"]))?;
    let is_ignored = top != folder && has(top, &MARKERS) && Rules::around(folder, true).is_none();
    (!is_ignored).then_some(top)
}

/// Systems that keep their history by file or on a server have no one place that tells of a commit.
fn marks(checkout: &Checkout) -> Vec<(PathBuf, FolderRole)> {
    let at = |folder, names| (checkout.location.join(folder), FolderRole::Marks(names));
    match System::from_name(&checkout.system) {
        Some(System::Git) => Layout::at(&checkout.location).map_or_else(Vec::new, |layout| {
            let tables = Some(layout.common.join("reftable")).filter(|folder| folder.is_dir());
            let references = tables.unwrap_or_else(|| layout.common.join("refs"));
            // A linked work tree keeps its HEAD in tables of its own.
            let head =
                Some(layout.own.join("reftable")).filter(|it| it.is_dir() && *it != references);
            let common = (layout.common != layout.own).then_some((layout.common, GIT));
            let common = common.into_iter().chain(head.map(|it| (it, FolderRole::References)));
            [(layout.own, GIT), (references, FolderRole::References)]
                .into_iter()
                .chain(common)
                .collect()
        }),
        Some(System::Mercurial) => {
            vec![at(".hg", &["dirstate", "bookmarks"]), at(".hg/store", &["00changelog.i"])]
        }
        Some(System::Subversion) => vec![at(".svn", &["wc.db"])],
        Some(System::Bazaar) => vec![at(".bzr/branch", &["last-revision", "tags"])],
        _ => Vec::new(),
    }
}

//! What is kept about the source besides its files.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::LeftOut;

/// Source metadata. No ordinary search needs it, so it is read on first use.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct SourceMeta {
    /// Only in formats 1 and 2. Read them through [`crate::Reader::omissions`].
    pub left_out: Vec<LeftOut>,
    /// By path, where each file of attributes is, and each large file that is not where its path
    /// says. A relative location starts at the source root.
    pub locations: BTreeMap<String, String>,
    /// Sorted by folder.
    pub checkouts: Vec<Checkout>,
    /// By number, so the first is a blank for the working tree. Each repository's are together,
    /// the oldest first. Empty if nothing was read from Git's objects.
    pub revisions: Vec<IndexedRevision>,
    /// The settings that also hold for files of commits that are not indexed.
    pub exclude: Vec<String>,
    pub include: Vec<String>,
    pub project_globs: BTreeMap<String, ProjectGlobs>,
    /// The `[[macros]]` and `[encodings]` tables, as they are written.
    pub macros: Vec<serde_json::Value>,
    pub encodings: BTreeMap<String, String>,
    /// By location, the paths of the mount points and further folders that held anything.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub mounts: BTreeMap<String, String>,
    /// The files whose words may still be stored though they are gone, or folders that hold them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub removed: Vec<String>,
}

/// A repository in or around the source.
#[derive(Clone, Debug, Deserialize, Eq, Hash, Ord, PartialEq, PartialOrd, Serialize)]
pub struct Checkout {
    /// The path under which its files appear: empty, or ending in `/`.
    pub folder: String,
    /// The name of its version-control system.
    pub system: String,
    /// The top of its working tree, or its own folder if it is bare.
    pub location: PathBuf,
    /// The way from `location` to `folder`: empty, or ending in `/`. Nothing outside it may show.
    pub inner: String,
    pub is_bare: bool,
}

/// A branch or tag of one repository, whose files are in the index.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
#[serde(default)]
pub struct IndexedRevision {
    /// Empty for the default branch of a bare repository, which stands in for its working tree.
    pub name: String,
    pub is_tag: bool,
    /// The time of its commit, in seconds since 1970.
    pub time: i64,
    /// The folder of a checkout with a commit id: the repository's own, then its submodules'.
    pub commits: Vec<(String, String)>,
    /// Whether some of it could not be read, so that the next update tries again.
    pub has_gaps: bool,
}

impl SourceMeta {
    /// Whether the two admit the same files of a revision.
    pub fn has_globs_of(&self, other: &SourceMeta) -> bool {
        (&self.exclude, &self.include) == (&other.exclude, &other.include)
            && self.project_globs == other.project_globs
    }

    /// The innermost repository around a file or folder.
    pub fn checkout_of(&self, path: &str) -> Option<&Checkout> {
        self.checkouts_around(path).next()
    }

    /// All the repositories around a file or folder, the innermost first.
    pub fn checkouts_around(&self, path: &str) -> impl Iterator<Item = &Checkout> + use<'_> {
        let path = format!("{path}/");
        let ends: Vec<usize> =
            path.rmatch_indices('/').map(|(slash, _)| slash + 1).chain([0]).collect();
        ends.into_iter().filter_map(move |end| {
            let first = self.checkouts.partition_point(|checkout| *checkout.folder < path[..end]);
            self.checkouts.get(first).filter(|checkout| checkout.folder == path[..end])
        })
    }
}

impl Checkout {
    /// What the repository calls a file or folder that lies in it.
    pub fn own_path(&self, path: &str) -> String {
        let mut own = String::new();
        self.write_own_path(path, &mut own);
        own
    }

    /// Replaces `own` with the [`own_path`](Self::own_path), which spares a loop its allocations.
    pub fn write_own_path(&self, path: &str, own: &mut String) {
        own.clone_from(&self.inner);
        own.push_str(path.get(self.folder.len()..).unwrap_or_default());
        own.truncate(own.trim_end_matches('/').len());
    }

    /// The path of what the repository calls `own_path`, unless that lies outside the source.
    pub fn path_of(&self, own_path: &str) -> Option<String> {
        Some(format!("{}{}", self.folder, own_path.strip_prefix(&self.inner)?))
    }
}

impl IndexedRevision {
    pub fn is_default_branch(&self) -> bool {
        self.name.is_empty()
    }

    /// The folder of the repository that it is a branch or tag of.
    pub fn folder(&self) -> &str {
        self.commits.first().map_or("", |(folder, _)| folder)
    }

    pub fn commit_in(&self, checkout: &Checkout) -> Option<&str> {
        self.commits.iter().find(|(folder, _)| *folder == checkout.folder).map(|(_, id)| &**id)
    }
}

/// A project's own globs, which start at its top.
#[derive(Clone, Debug, Default, Deserialize, PartialEq, Serialize)]
pub struct ProjectGlobs {
    pub exclude: Vec<String>,
    pub include: Vec<String>,
}

//! Narrows the uses of a name by path and role, and counts them for narrowing further.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fathom_text::IndexPath;
use ignore::gitignore::Gitignore;

use super::corpus::Files;
use super::hits::Hit;
use super::{Fault, Role};
use crate::config::compile_globs;

/// A folder's subfolders are counted too if it holds at least one in so many of the uses.
const LEAST_SHARE: usize = 3;

/// Which uses are wanted.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct UseFilter {
    /// For a method: also the methods that it overrides or that override those, and their uses.
    pub family: bool,
    /// Text that the path holds, or a glob for a file or a folder at any depth. A leading `/` ties
    /// it to the source root, and a leading `!` asks for all other paths.
    pub path: Option<String>,
    /// Only the uses with this role.
    pub role: Option<Role>,
}

/// How the uses are spread.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Counts {
    /// How many there are on all pages.
    pub total: usize,
    /// How many of those are matched only by name, for each role that has any.
    pub by_name: Vec<(Role, usize)>,
    /// The folders in which they part ways, the fullest first. A folder with a third of them or
    /// more is followed by its subfolders.
    pub folders: Vec<FolderCount>,
    /// Each role that occurs, whichever role was asked for.
    pub roles: Vec<(Role, usize)>,
}

/// The number of uses in a folder and below it.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct FolderCount {
    /// From the source root.
    pub path: String,
    /// The number of uses.
    pub count: usize,
}

pub(super) struct PathFilter {
    pattern: Pattern,
    is_negated: bool,
}

enum Pattern {
    Prefix(String),
    Text(String),
    Glob(Box<Gitignore>),
}

impl PathFilter {
    pub(super) fn new(written: &str) -> Result<PathFilter, Fault> {
        let text = written.strip_prefix('!').unwrap_or(written);
        let pattern = match text.strip_prefix('/') {
            rest if text.contains(['*', '?', '[', '{']) => {
                let glob = if rest.is_some() { text.to_owned() } else { format!("**/{text}") };
                let compiled =
                    compile_globs(&[glob]).map_err(|cause| Fault::Glob(cause.to_string()))?;
                Pattern::Glob(Box::new(compiled))
            }
            Some(rest) => Pattern::Prefix(rest.to_owned()),
            None => Pattern::Text(text.to_owned()),
        };
        Ok(PathFilter { pattern, is_negated: text.len() < written.len() })
    }

    pub(super) fn admits(&self, path: &str) -> bool {
        let matches = match &self.pattern {
            Pattern::Prefix(prefix) => path.starts_with(prefix),
            Pattern::Text(text) => path.contains(text),
            Pattern::Glob(glob) => glob.matched_path_or_any_parents(path, false).is_ignore(),
        };
        matches != self.is_negated
    }
}

impl Counts {
    /// Counts `uses`, which are sorted by position, and keeps only those with `role`.
    pub(super) fn narrowing(
        uses: &mut Vec<&Hit>,
        role: Option<Role>,
        is_by_name: impl Fn(&Hit) -> bool,
        files: &Files<'_>,
    ) -> Counts {
        let roles = count_roles(uses.iter().copied());
        uses.retain(|hit| role.is_none_or(|role| hit.site.shown_role() == role));
        let by_name = count_roles(uses.iter().copied().filter(|hit| is_by_name(hit)));

        let mut by_folder: BTreeMap<&str, usize> = BTreeMap::new();
        for in_file in uses.chunk_by(|a, b| a.file == b.file) {
            *by_folder.entry(files.path_of(in_file[0].file).folder()).or_default() += in_file.len();
        }
        let mut folders = Vec::new();
        let mut pending = subfolders("", &Vec::from_iter(by_folder));
        while let Some(Subfolder { path, count, below }) = pending.pop() {
            if count * LEAST_SHARE >= uses.len() {
                pending.extend(subfolders(path, &below));
            }
            // Choosing a folder that holds them all would narrow nothing.
            if count < uses.len() {
                folders.push(FolderCount { path: path.to_owned(), count });
            }
        }
        Counts { total: uses.len(), by_name, folders, roles }
    }

    /// How many of the [`total`](Self::total) are resolved.
    pub fn resolved(&self) -> usize {
        self.total - self.by_name.iter().map(|(_, count)| count).sum::<usize>()
    }
}

fn count_roles<'a>(hits: impl Iterator<Item = &'a Hit>) -> Vec<(Role, usize)> {
    let mut roles = BTreeMap::new();
    hits.for_each(|hit| *roles.entry(hit.site.shown_role()).or_default() += 1);
    roles.into_iter().collect()
}

struct Subfolder<'a> {
    path: &'a str,
    count: usize,
    /// The folders in it that hold uses themselves, with their numbers.
    below: Vec<(&'a str, usize)>,
}

/// The folders directly in `parent`, the fullest last. One whose uses all lie in a single subfolder
/// gives way to that.
fn subfolders<'a>(parent: &str, counts: &[(&'a str, usize)]) -> Vec<Subfolder<'a>> {
    let mut groups: BTreeMap<&str, Vec<(&str, usize)>> = BTreeMap::new();
    for &(folder, count) in counts.iter().filter(|(folder, _)| folder.len() > parent.len()) {
        let name = folder[parent.len()..].split('/').find(|name| !name.is_empty());
        groups.entry(name.unwrap_or_default()).or_default().push((folder, count));
    }
    let subfolder = |below: Vec<(&'a str, usize)>| {
        let mut path = below[0].0;
        while !below.iter().all(|&(folder, _)| is_within(folder, path)) {
            path = path.folder();
        }
        Subfolder { path, count: below.iter().map(|(_, count)| count).sum(), below }
    };
    let mut all: Vec<_> = groups.into_values().map(subfolder).collect();
    all.sort_by_key(|it| (it.count, Reverse(it.path)));
    all
}

fn is_within(folder: &str, outer: &str) -> bool {
    let rest = folder.strip_prefix(outer);
    outer.is_empty() || rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}

//! What an update is to look at.

use std::collections::BTreeSet;

/// Past this many, paths give way to their top folders, so that a storm takes bounded memory.
const MOST_PATHS: usize = 4096;

/// The part of a tree that an update is to look at.
#[derive(Clone, Debug, PartialEq)]
pub enum UpdateScope {
    /// The whole tree.
    All,
    /// Some projects and paths.
    Part {
        /// Whole projects, by name.
        projects: BTreeSet<String>,
        /// Files and folders, with no slash at the end.
        paths: BTreeSet<String>,
    },
    /// Takes a project out.
    Drop(String),
}

impl UpdateScope {
    /// The projects and deeper folders that an update could not read, to try them again.
    pub fn of_missing(folders: impl IntoIterator<Item = String>) -> UpdateScope {
        let (deeper, projects): (Vec<_>, Vec<_>) =
            folders.into_iter().partition(|it| it.contains('/'));
        let mut scope = UpdateScope::of_projects(projects);
        deeper.iter().for_each(|folder| scope.add_path(folder));
        scope
    }

    /// The empty scope.
    pub fn nothing() -> UpdateScope {
        UpdateScope::of_projects([])
    }

    /// These projects and nothing else.
    pub fn of_projects(names: impl IntoIterator<Item = String>) -> UpdateScope {
        UpdateScope::Part { projects: names.into_iter().collect(), paths: BTreeSet::new() }
    }

    /// Whether it names only files and folders, as after a save.
    pub(crate) fn is_of_paths(&self) -> bool {
        matches!(self, UpdateScope::Part { projects, .. } if projects.is_empty())
    }

    /// The projects that it names whole.
    pub(crate) fn named_projects(&self) -> impl Iterator<Item = &String> {
        let projects =
            if let UpdateScope::Part { projects, .. } = self { Some(projects) } else { None };
        projects.into_iter().flatten()
    }

    /// Adds a file or folder; the empty path is the root.
    pub fn add_path(&mut self, path: &str) {
        let UpdateScope::Part { paths, .. } = self else { return };
        paths.insert(path.trim_end_matches('/').to_owned());
        if paths.len() > MOST_PATHS {
            *paths = paths.iter().map(|path| top_of(path).to_owned()).collect();
        }
        if path.is_empty() || paths.len() > MOST_PATHS {
            *self = UpdateScope::All;
        }
    }

    /// Takes on `later`, unless their order matters.
    pub fn absorb(&mut self, later: &UpdateScope) -> bool {
        match (&mut *self, later) {
            (UpdateScope::Drop(_), _) | (_, UpdateScope::Drop(_)) => return false,
            (UpdateScope::All, _) | (_, UpdateScope::All) => *self = UpdateScope::All,
            (UpdateScope::Part { projects, .. }, UpdateScope::Part { projects: more, paths }) => {
                projects.extend(more.iter().cloned());
                paths.iter().for_each(|path| self.add_path(path));
            }
        }
        true
    }

    /// The projects that it bears on, if they are top folders. `None` is all.
    pub fn projects(&self) -> Option<BTreeSet<&str>> {
        match self {
            UpdateScope::All => None,
            UpdateScope::Part { projects, paths } => {
                Some(projects.iter().chain(paths).map(|path| top_of(path)).collect())
            }
            UpdateScope::Drop(name) => Some(BTreeSet::from([name.as_str()])),
        }
    }
}

/// The first name of a path.
fn top_of(path: &str) -> &str {
    path.split_once('/').map_or(path, |(top, _)| top)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_storm_of_paths_shrinks_to_their_top_folders_and_then_to_all() {
        let mut scope = UpdateScope::nothing();
        (0..=MOST_PATHS).for_each(|number| scope.add_path(&format!("app/{number}.c")));
        assert_eq!(scope, UpdateScope::Part { projects: [].into(), paths: ["app".into()].into() });
        (0..MOST_PATHS).for_each(|number| scope.add_path(&format!("{number}.c")));
        assert_eq!(scope, UpdateScope::All);
    }
}

//! The part of a tree that one update looks at. All else stays as the last one left it.

use fathom_store::{Label, PathRanges};
use foldhash::HashSet;

use crate::UpdateScope;

/// Its paths are those of files, or of folders with their slash. The default is the whole tree.
#[derive(Clone, Debug, Default)]
pub(crate) struct WalkScope {
    /// `None` is all.
    part: Option<Part>,
    /// The folders of projects and repositories that cannot be read, with no slash at the end.
    spared: HashSet<String>,
}

#[derive(Clone, Debug)]
struct Part {
    /// Tells the project of a path.
    label: Label,
    projects: HashSet<String>,
    /// The projects that count as empty.
    dropped: HashSet<String>,
    /// Further files and folders, with no slash at the end.
    paths: HashSet<String>,
    /// The folders above `paths`, with no slash at the end.
    on_the_way: HashSet<String>,
}

impl WalkScope {
    /// What `scope` comes to in an index that has the source and the layout of `label`.
    pub(crate) fn new(scope: &UpdateScope, label: &Label) -> WalkScope {
        let (paths, dropped) = match scope {
            UpdateScope::All => return WalkScope::default(),
            UpdateScope::Part { paths, .. } => {
                (paths.iter().cloned().collect(), HashSet::default())
            }
            UpdateScope::Drop(name) => (HashSet::default(), HashSet::from_iter([name.clone()])),
        };
        let above = |path: &String| -> Vec<String> {
            path.match_indices('/').map(|(slash, _)| path[..slash].to_owned()).collect()
        };
        let part = Part {
            label: label.clone(),
            projects: scope.named_projects().cloned().collect(),
            dropped,
            on_the_way: HashSet::iter(&paths).flat_map(above).collect(),
            paths,
        };
        WalkScope { part: Some(part), spared: HashSet::default() }
    }

    pub(crate) fn is_partial(&self) -> bool {
        self.part.is_some()
    }

    /// Whether it is of single files and folders, as after a watch has told of them.
    pub(crate) fn is_of_paths(&self) -> bool {
        self.part.as_ref().is_some_and(|part| part.projects.is_empty() && part.dropped.is_empty())
    }

    /// A part of the catalog that holds all that this covers.
    pub(crate) fn path_ranges(&self) -> PathRanges {
        let Some(Part { label, projects, dropped, paths, .. }) = &self.part else {
            return PathRanges::ALL;
        };
        let projects = || projects.iter().chain(dropped);
        // The files in the root itself are no range of paths.
        if projects().any(|name| *name == label.project_of("")) {
            return PathRanges::ALL;
        }
        PathRanges::of(projects().chain(paths).map(String::as_str))
    }

    pub(super) fn is_everything(&self) -> bool {
        self.part.is_none() && self.spared.is_empty()
    }

    pub(super) fn spare(&mut self, folder: &str) {
        self.spared.insert(folder.to_owned());
    }

    pub(crate) fn is_spared(&self, path: &str) -> bool {
        !self.spared.is_empty()
            && path.match_indices('/').any(|(slash, _)| self.spared.contains(&path[..slash]))
    }

    /// Whether what the update finds at `path` takes the place of what was there.
    pub(crate) fn covers(&self, path: &str) -> bool {
        !self.is_spared(path) && self.part.as_ref().is_none_or(|part| part.covers(path))
    }

    pub(crate) fn drops(&self, path: &str) -> bool {
        self.part.as_ref().is_some_and(|part| part.is_in(&part.dropped, path))
    }

    /// Whether the walk must look at `path`, for its own sake or for something below it.
    pub(crate) fn enters(&self, path: &str) -> bool {
        let is_on_the_way = |part: &Part| part.on_the_way.contains(path.trim_end_matches('/'));
        !self.drops(path)
            && !self.is_spared(path)
            && self.part.as_ref().is_none_or(|part| part.covers(path) || is_on_the_way(part))
    }

    /// Whether the update is of any part of a project.
    pub(crate) fn touches(&self, project: &str) -> bool {
        self.part.as_ref().is_none_or(|part| {
            // A path may be that of a file or of a folder.
            let mut paths = part.paths.iter().flat_map(|path| [path.clone(), format!("{path}/")]);
            part.projects.contains(project)
                || paths.any(|path| part.label.project_of(&path) == project)
        })
    }

    /// Whether to read the repository at `folder`. One in the root holds every project.
    pub(crate) fn reads_repository(&self, folder: &str) -> bool {
        let has_projects = self.part.as_ref().is_some_and(|part| !part.projects.is_empty());
        self.covers(folder) || folder.is_empty() && has_projects
    }
}

impl Part {
    fn is_in(&self, projects: &HashSet<String>, path: &str) -> bool {
        !projects.is_empty() && projects.contains(&*self.label.project_of(path))
    }

    fn covers(&self, path: &str) -> bool {
        // Most paths part from the way at their first or second name.
        for end in path.match_indices('/').map(|(slash, _)| slash).chain([path.len()]) {
            if self.paths.contains(&path[..end]) {
                return true;
            } else if !self.on_the_way.contains(&path[..end]) {
                break;
            }
        }
        self.is_in(&self.projects, path) || self.is_in(&self.dropped, path)
    }
}

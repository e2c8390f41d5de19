//! Finds the mounts in the source, and the further folders, that have gone since the last update.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use fathom_store::PathRanges;

use super::findings::Start;
use crate::walk::{Filters, WalkError, WalkScope, mounts};
use crate::{Folder, Result};

/// What has become of the places whose files can vanish without being deleted.
#[derive(Default)]
pub(super) struct Mounts {
    /// For [`fathom_store::SourceMeta::mounts`].
    pub(super) known: BTreeMap<String, String>,
    /// The paths that are to keep their files, each with the cause.
    pub(super) lost: Vec<(String, String)>,
}

impl Start<'_> {
    /// Looks only at the places that the walk would, since a mount whose server is gone may hang.
    pub(super) fn mounts(&self, walk_scope: &WalkScope) -> Result<Mounts> {
        let Start { root, data, config, .. } = *self;
        let mut known = BTreeMap::new();
        for (point, _) in fathom_disk::mounts() {
            let path = point.strip_prefix(root).ok().and_then(Path::to_str);
            if let Some(path) = path.filter(|path| !path.is_empty()) {
                known.insert(point.to_string_lossy().into_owned(), path.to_owned());
            }
        }
        if self.source_meta.mounts.is_empty() && config.folders.is_empty() {
            return Ok(Mounts { known, lost: Vec::new() });
        }
        let filters = Filters::of(self.source_meta).map_err(WalkError::Glob)?;
        let is_walked = |path: &str| {
            let prefix = format!("{path}/");
            walk_scope.enters(&prefix) && filters.admit_prefix(&prefix).is_ok()
        };
        let further = || config.folders.iter().filter(|it| !it.at.is_empty());
        for Folder { path, at, .. } in further().filter(|it| is_walked(&it.at)) {
            if mounts::check(path, data).is_ok() {
                known.insert(path.to_string_lossy().into_owned(), at.clone());
            }
        }

        let mut lost = Vec::new();
        for (name, path) in &self.source_meta.mounts {
            let location = Path::new(name);
            let is_further = further().any(|it| it.path == location && it.at == *path);
            let is_own = is_further || location == root.join(path);
            // It may also be another indexer's.
            if is_own && !is_walked(path) || !is_own && self.update.is_shared() {
                known.insert(name.clone(), path.clone());
                continue;
            } else if !is_own || config.index.accepts_empty {
                continue;
            }
            let Err(cause) = mounts::check(location, data) else { continue };
            // What is still mounted is lost only if it cannot be read, as when its server is gone.
            let was_emptied = known.contains_key(name) && location.read_dir().is_ok();
            // An automounter removes the mount point, which a project's history should outlive.
            let is_project = !is_further && self.projects.binary_search(path).is_ok();
            if was_emptied
                || !is_project && was_deleted(location, &cause, data)
                || is_further && self.has_other_files(path, location)
            {
                continue;
            }
            let (entries, prefix) =
                (self.update.previous_entries(&PathRanges::of([&**path]))?, format!("{path}/"));
            if entries.iter().any(|entry| entry.path.starts_with(&prefix)) {
                known.insert(name.clone(), path.clone());
                lost.push((path.clone(), format!("{name}: {cause}")));
            }
        }
        Ok(Mounts { known, lost })
    }

    /// Whether any folder but `location` puts files at or below `path`. Those must stay fresh.
    fn has_other_files(&self, path: &str, location: &Path) -> bool {
        let Start { root, config, .. } = *self;
        let projects =
            config.projects.iter().filter_map(|it| Some((&*it.name, it.path.as_deref()?)));
        let further = config.folders.iter().map(|it| (&*it.at, &*it.path));
        let mut places = projects.chain(further).chain([("", root)]);
        config.project(path).is_some_and(|project| project.url.is_some())
            || places.any(|(at, other)| {
                let below = Path::new(path).strip_prefix(at);
                other != location
                    && below.map_or(Path::new(at).starts_with(path), |it| other.join(it).exists())
            })
    }
}

/// Whether a folder is gone from one that holds other things. A lost mount leaves an empty folder
/// above what it held, or a link that leads nowhere.
fn was_deleted(folder: &Path, cause: &io::Error, data: &Path) -> bool {
    let nearest = folder.ancestors().find(|it| it.symlink_metadata().is_ok());
    cause.kind() == io::ErrorKind::NotFound
        && nearest.is_some_and(|above| mounts::check(above, data).is_ok())
}

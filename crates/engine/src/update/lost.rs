//! Finds the mounts in the source, and the further folders, that have gone since the last update.

use std::collections::BTreeMap;
use std::io;
use std::path::Path;

use fathom_store::PathRanges;

use super::findings::Start;
use crate::Result;
use crate::walk::{WalkError, mounts};

/// What has become of the places whose files can vanish without being deleted.
#[derive(Default)]
pub(super) struct Mounts {
    /// For [`fathom_store::SourceMeta::mounts`].
    pub(super) known: BTreeMap<String, String>,
    /// The paths that are to keep their files, each with the cause.
    pub(super) lost: Vec<(String, String)>,
}

impl Start<'_> {
    /// Fails if a further folder is lost whose files lie among all the others.
    pub(super) fn mounts(&self) -> Result<Mounts> {
        let Start { root, data, config, .. } = *self;
        let mut known = BTreeMap::new();
        for (point, _) in fathom_disk::mounts() {
            let path = point.strip_prefix(root).ok().and_then(Path::to_str);
            if let Some(path) = path.filter(|path| !path.is_empty()) {
                known.insert(point.to_string_lossy().into_owned(), path.to_owned());
            }
        }
        for folder in config.folders.iter().filter(|it| mounts::check(&it.path, data).is_ok()) {
            known.insert(folder.path.to_string_lossy().into_owned(), folder.at.clone());
        }

        let mut lost = Vec::new();
        for (name, path) in &self.source_meta.mounts {
            let location = Path::new(name);
            let is_further = config.folders.iter().any(|it| it.path == location && it.at == *path);
            if !is_further && location != root.join(path) {
                // It may be another indexer's.
                known.extend(self.update.is_shared().then(|| (name.clone(), path.clone())));
                continue;
            } else if config.index.accepts_empty {
                continue;
            }
            let Err(cause) = mounts::check(location, data) else { continue };
            // What is still mounted is lost only if it cannot be read, as when its server is gone.
            let was_emptied = known.contains_key(name) && location.read_dir().is_ok();
            if was_emptied || is_further && was_deleted(location, &cause, data) {
                continue;
            } else if path.is_empty() {
                return Err(WalkError::Root { root: location.to_owned(), cause }.into());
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
}

/// Whether a folder is gone from one that holds other things. A lost mount leaves an empty folder
/// above what it held, or a link that leads nowhere.
fn was_deleted(folder: &Path, cause: &io::Error, data: &Path) -> bool {
    let nearest = folder.ancestors().find(|it| it.symlink_metadata().is_ok());
    cause.kind() == io::ErrorKind::NotFound
        && nearest.is_some_and(|above| mounts::check(above, data).is_ok())
}

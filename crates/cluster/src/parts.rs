//! Brings the projects' catalogs from the cluster, and only those that have changed.
//!
//! Each base is also kept as a file in the data folder, so that a new process maps it and fetches
//! only the deltas.

use std::fs;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use fathom_disk::{Access, Container, Draft};
use fathom_error::Result;
use fathom_opensearch::Collection;
use foldhash::{HashMap, HashSet};
use parking_lot::Mutex;

use crate::chunk_terms::unpack;
use crate::part::{Base, Part};
use crate::root::{Listed, Root, StoredLayer};
use crate::{mapping_1, objects};

/// A copy has this time until a reader that meets damage touches it.
const UNTOUCHED: SystemTime = SystemTime::UNIX_EPOCH;

/// By project.
pub(crate) type Parts = HashMap<String, (Listed, Arc<Part>)>;

pub(crate) struct PartCache {
    /// Holds the copies of the bases, each named by its digest.
    folder: PathBuf,
    /// The parts that were last read or published.
    known: Mutex<Parts>,
}

impl PartCache {
    pub(crate) fn new(folder: PathBuf) -> PartCache {
        PartCache { folder, known: Mutex::default() }
    }

    /// The parts that `root` names, without those that the cluster has lost.
    pub(crate) fn load(&self, collection: &Collection, root: &Root) -> Result<Parts> {
        let mut known = self.known.lock().clone();
        let (mut parts, mut lacking) = (Parts::default(), Vec::new());
        for (name, listed) in &root.parts {
            let known = known.remove(name).filter(|(_, part)| part.catalog.check().is_ok());
            match known.filter(|(old, _)| old.base.digest == listed.base.digest) {
                Some((old, part)) if old.delta == listed.delta => {
                    parts.insert(name.clone(), (listed.clone(), part));
                }
                Some((_, part)) => lacking.push((name, listed, Some(Arc::clone(&part.base)))),
                None => lacking.push((name, listed, self.copy_of(&listed.base.digest))),
            }
        }
        let wanted = lacking.iter().flat_map(|(_, listed, base)| {
            listed.layers().skip(usize::from(base.is_some())).map(|layer| layer.number)
        });
        let wanted: Vec<u32> = wanted.collect();
        let ids: Vec<String> = wanted.iter().map(|&number| objects::catalog_id(number)).collect();
        let mut fetched: HashMap<_, _> =
            wanted.into_iter().zip(objects::fetch(collection, &ids)?).collect();
        let mut bytes_of = |layer: &StoredLayer| unpack(&fetched.remove(&layer.number)??);
        let has_news = !lacking.is_empty() || !known.is_empty();
        for (name, listed, base) in lacking {
            let part = self.assemble(name, listed, base, &mut bytes_of);
            parts.extend(part.map(|part| (name.clone(), (listed.clone(), Arc::new(part)))));
        }
        if has_news {
            self.remember(parts.clone());
        }
        Ok(parts)
    }

    fn assemble(
        &self,
        project: &str,
        listed: &Listed,
        base: Option<Arc<Base>>,
        bytes_of: &mut dyn FnMut(&StoredLayer) -> Option<Vec<u8>>,
    ) -> Option<Part> {
        let base = base.or_else(|| {
            let mut bytes = bytes_of(&listed.base)?;
            if !listed.is_layered {
                bytes = mapping_1::convert(project, &bytes)?;
            }
            self.keep(&listed.base.digest, &bytes).ok()
        })?;
        let delta = match &listed.delta {
            Some(delta) => Some(in_memory(&bytes_of(delta)?).ok()?),
            None => None,
        };
        Part::new(base, delta).ok()
    }

    /// Keeps these parts for the next reading, and removes the copies of all other bases.
    pub(crate) fn remember(&self, parts: Parts) {
        let digests: HashSet<&str> = parts.values().map(|(it, _)| &*it.base.digest).collect();
        for file in fs::read_dir(&self.folder).into_iter().flatten().flatten() {
            if file.file_name().to_str().is_none_or(|name| !digests.contains(name)) {
                let _ = fs::remove_file(file.path());
            }
        }
        *self.known.lock() = parts;
    }

    fn copy_of(&self, digest: &str) -> Option<Arc<Base>> {
        let file = self.file_of(digest)?;
        file.metadata().and_then(|it| it.modified()).ok().filter(|&time| time == UNTOUCHED)?;
        Base::open(Container::open_unlisted(&file).ok()?).ok().map(Arc::new)
    }

    /// Opens a base from a new copy, or from memory where the data folder cannot be written.
    pub(crate) fn keep(&self, digest: &str, bytes: &[u8]) -> Result<Arc<Base>> {
        let write = |file: PathBuf| -> io::Result<()> {
            fathom_disk::create_private(&self.folder)?;
            let draft = Draft::unique(&file, Access::Default)?.write(bytes)?;
            draft.file().set_modified(UNTOUCHED)?;
            draft.publish(&file)
        };
        let copy = self.file_of(digest).and_then(|file| write(file).ok());
        match copy.and_then(|()| self.copy_of(digest)) {
            Some(base) => Ok(base),
            None => Base::open(in_memory(bytes)?).map(Arc::new),
        }
    }

    /// The digest comes from the cluster, and must not lead out of the folder.
    fn file_of(&self, digest: &str) -> Option<PathBuf> {
        let is_plain = !digest.is_empty() && digest.bytes().all(|byte| byte.is_ascii_hexdigit());
        is_plain.then(|| self.folder.join(digest))
    }
}

pub(crate) fn in_memory(bytes: &[u8]) -> Result<Container> {
    // No file can have this name, so that damage touches none.
    Ok(Container::from_bytes(Path::new(""), bytes)?)
}

//! Brings the projects' catalogs from the cluster: only those that have changed, and only once they
//! are needed. Of the others it has the summaries.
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
use crate::summary::Summary;
use crate::{mapping_1, objects};

/// A copy has this time until a reader that meets damage touches it.
const UNTOUCHED: SystemTime = SystemTime::UNIX_EPOCH;
/// The catalogs of so many projects are fetched together, and are in memory until they are copied.
const PROJECTS_AT_ONCE: usize = 64;

/// By project.
pub(crate) type Parts = HashMap<String, KnownPart>;

/// What this process has of one project's catalog.
#[derive(Clone)]
pub(crate) struct KnownPart {
    pub(crate) listed: Listed,
    pub(crate) summary: Arc<Summary>,
    /// `None` until its rows are needed.
    pub(crate) part: Option<Arc<Part>>,
}

impl KnownPart {
    pub(crate) fn whole(listed: Listed, part: Part) -> KnownPart {
        KnownPart { listed, summary: Arc::clone(&part.summary), part: Some(Arc::new(part)) }
    }
}

/// A catalog to be fetched.
struct Wanted<'a> {
    project: &'a str,
    listed: &'a Listed,
    /// Its base, if this machine has that already.
    base: Option<Arc<Base>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Fetching {
    /// Only summaries, but for the projects whose bases this machine has.
    Lazy,
    Eager,
}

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

    /// The parts that `root` names, without those that the cluster is found to have lost.
    pub(crate) fn load(
        &self,
        collection: &Collection,
        root: &Root,
        fetching: Fetching,
    ) -> Result<Parts> {
        let (mut known, is_lazy) = (self.known.lock().clone(), fetching == Fetching::Lazy);
        let (mut parts, mut lacking) = (Parts::default(), Vec::new());
        for (project, listed) in &root.parts {
            let is_usable = |old: &KnownPart| {
                old.listed.base.digest == listed.base.digest
                    && old.part.as_ref().map_or(is_lazy, |part| part.catalog.check().is_ok())
            };
            match known.remove(project).filter(is_usable) {
                Some(old) if old.listed.delta == listed.delta => {
                    parts.insert(project.clone(), KnownPart { listed: listed.clone(), ..old });
                }
                old => {
                    let base = old.and_then(|it| Some(Arc::clone(&it.part?.base)));
                    let base = base.or_else(|| self.copy_of(&listed.base.digest));
                    lacking.push(Wanted { project, listed, base });
                }
            }
        }
        let has_news = !lacking.is_empty() || !known.is_empty();

        let (summarised, mut lacking): (Vec<_>, Vec<_>) =
            lacking.into_iter().partition(|it| is_lazy && it.base.is_none());
        let ids = summarised.iter().map(|it| objects::summary_id(it.listed.newest().number));
        let summaries = objects::fetch(collection, &Vec::from_iter(ids))?;
        for (wanted, bytes) in summarised.into_iter().zip(summaries) {
            match bytes.and_then(|bytes| Summary::from_bytes(&bytes)).map(Arc::new) {
                Some(summary) => {
                    let known = KnownPart { listed: wanted.listed.clone(), summary, part: None };
                    parts.insert(wanted.project.to_owned(), known);
                }
                // Earlier releases wrote none.
                None => lacking.push(wanted),
            }
        }
        parts.extend(self.fetch(collection, &lacking)?);
        if has_news {
            self.remember(parts.clone());
        }
        Ok(parts)
    }

    /// The whole catalogs of projects that were known by their summaries, but for those that are lost.
    pub(crate) fn complete<'a>(
        &self,
        collection: &Collection,
        projects: impl Iterator<Item = (&'a str, &'a Listed)>,
    ) -> Result<Parts> {
        let wanted = projects.map(|(project, listed)| Wanted {
            project,
            listed,
            base: self.copy_of(&listed.base.digest),
        });
        let parts = self.fetch(collection, &Vec::from_iter(wanted))?;
        let mut known = self.known.lock();
        for (project, KnownPart { listed, part, .. }) in &parts {
            match known.get_mut(project).filter(|it| it.listed.base.digest == listed.base.digest) {
                Some(newest) if newest.listed.delta == listed.delta => newest.part.clone_from(part),
                Some(_) => {}
                // A replaced base may name files that have been purged.
                None => drop(self.file_of(&listed.base.digest).map(fs::remove_file)),
            }
        }
        Ok(parts)
    }

    fn fetch(&self, collection: &Collection, wanted: &[Wanted<'_>]) -> Result<Parts> {
        let mut parts = Parts::default();
        for batch in wanted.chunks(PROJECTS_AT_ONCE) {
            let layers = batch.iter().flat_map(|it| it.listed.layers().skip(it.base.iter().len()));
            let numbers: Vec<u32> = layers.map(|layer| layer.number).collect();
            let ids: Vec<String> = numbers.iter().copied().map(objects::catalog_id).collect();
            let mut fetched: HashMap<_, _> =
                numbers.into_iter().zip(objects::fetch(collection, &ids)?).collect();
            let mut bytes_of = |layer: &StoredLayer| unpack(&fetched.remove(&layer.number)??);
            parts.extend(batch.iter().filter_map(|wanted| {
                let part = self.assemble(wanted, &mut bytes_of)?;
                Some((wanted.project.to_owned(), KnownPart::whole(wanted.listed.clone(), part)))
            }));
        }
        Ok(parts)
    }

    fn assemble(
        &self,
        Wanted { project, listed, base }: &Wanted<'_>,
        bytes_of: &mut dyn FnMut(&StoredLayer) -> Option<Vec<u8>>,
    ) -> Option<Part> {
        // An index that was made anew since the root was read has other layers under the numbers.
        let mut bytes_of = |layer: &StoredLayer| {
            bytes_of(layer).filter(|bytes| !listed.is_layered || digest(bytes) == layer.digest)
        };
        let base = base.clone().or_else(|| {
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
        let digests: HashSet<&str> = parts.values().map(|it| &*it.listed.base.digest).collect();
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

pub(crate) fn digest(layer: &[u8]) -> String {
    blake3::hash(layer).to_hex()[..32].to_owned()
}

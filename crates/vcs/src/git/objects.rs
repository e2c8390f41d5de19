//! A repository's objects.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use gix_object::Kind;
use gix_odb::Header;
use gix_pack::Find;
use gix_pack::cache::lru::MemoryCappedHashmap;
use parking_lot::Mutex;

use super::filters::StagedFiles;
use super::packs::{Packs, Unpacker};
use super::store::Store;
use super::{Id, Layout, damaged, read_regular, references};
use crate::{Error, Result};

/// How many bytes of objects gix keeps for a reader, since the next is usually a delta of one of them.
const DELTA_CACHE_SIZE: usize = 24 << 20;

/// No object is larger. A damaged header could otherwise ask for all the memory there is.
const OBJECT_SIZE_LIMIT: usize = (1 << 31) - 1;

/// A larger file is not compared, blamed or shown.
pub(super) const MAX_FILE_SIZE: u64 = 64 << 20;

type Handle = gix_odb::store::Handle<Arc<gix_odb::Store>>;

/// An open repository. It sees later commits and references, but not a later deepening.
pub struct Objects {
    pub(super) layout: Layout,
    pub(super) hash: gix_hash::Kind,
    pub(super) references: Store,
    store: Arc<gix_odb::Store>,
    packs: Arc<Packs>,
    /// The commits whose parents a shallow clone lacks.
    shallow: Arc<BTreeSet<Id>>,
    /// Changes when the same commits come to have other parents or content.
    pub(crate) basis: String,
    /// What Git's index held when it had this stamp.
    pub(super) last_staged: Mutex<Option<(fathom_disk::Stamp, StagedFiles)>>,
}

impl Objects {
    /// Opens the work tree or bare repository at `location`.
    pub fn open(location: &Path) -> Result<Objects> {
        let missing = || damaged(format_args!("{} leads to no Git folder", location.display()));
        let layout = Layout::at(location).ok_or_else(missing)?;
        let config = layout.config();
        let hash = Layout::hash(&config);
        let references = Store::open(&layout, &config, hash)?;

        let folder = layout.common.join("objects");
        let options = gix_odb::store::init::Options {
            alloc_limit_bytes: Some(OBJECT_SIZE_LIMIT),
            ..Default::default()
        };
        let replacements = references::replacements(&references)?;
        let mut pairs = replacements.iter().copied();
        let store = gix_odb::Store::at_opts(folder.clone(), hash, &mut pairs, options)
            .map_err(Error::io(&folder))?;
        let replaced = replacements.iter().map(|&(old, _)| old).collect();
        let packs = Arc::new(Packs::new(folder.join("pack"), hash, replaced));
        let shallow = read_regular(&layout.common.join("shallow")).unwrap_or_default();
        let shallow: Arc<BTreeSet<_>> = Arc::new(listed_ids(&shallow).collect());
        let mut basis = blake3::Hasher::new();
        for id in shallow.iter().chain(replacements.iter().flat_map(|(old, new)| [old, new])) {
            basis.update(id.as_slice());
        }
        let basis = basis.finalize().to_string();
        let (store, last_staged) = (Arc::new(store), Mutex::default());
        Ok(Objects { layout, hash, references, store, packs, shallow, basis, last_staged })
    }

    /// Whether it is a partial clone, which lacks objects by design.
    pub(crate) fn is_partial(&self) -> bool {
        let files = std::fs::read_dir(self.layout.common.join("objects/pack"));
        let mut files = files.into_iter().flatten().flatten();
        files.any(|file| file.path().extension() == Some("promisor".as_ref()))
    }

    /// Whether the clone lacks the parents of some commits.
    pub fn is_shallow(&self) -> bool {
        !self.shallow.is_empty()
    }

    /// Whether the clone is shallow and ends at this commit.
    pub fn is_boundary(&self, commit: &str) -> bool {
        commit.parse().is_ok_and(|id: Id| self.shallow.contains(&id))
    }

    /// The id that a file with this content has or would have.
    pub fn blob_id(&self, bytes: &[u8]) -> Result<Id> {
        gix_object::compute_hash(self.hash, Kind::Blob, bytes).map_err(damaged)
    }

    /// A reader for one thread. Keep it for as long as you can.
    pub fn reader(&self) -> Reader {
        Reader::new(self.hash, self.store.to_handle_arc(), self.packs.clone(), self.shallow.clone())
    }
}

/// The ids in a file that has one on each line, and comments after `#`.
pub(super) fn listed_ids(text: &[u8]) -> impl Iterator<Item = Id> {
    text.split(|&byte| byte == b'\n')
        .filter_map(|line| Id::from_hex(line.split(|&byte| byte == b'#').next()?.trim_ascii()).ok())
}

/// Reads objects. One that is not there is [`Error::MissingObject`].
pub struct Reader {
    pub(super) hash: gix_hash::Kind,
    pub(super) handle: Handle,
    unpacker: Unpacker,
    deltas: MemoryCappedHashmap,
    pub(super) shallow: Arc<BTreeSet<Id>>,
    pub(super) buffer: Vec<u8>,
    pub(super) other_buffer: Vec<u8>,
}

impl Clone for Reader {
    fn clone(&self) -> Reader {
        Reader::new(
            self.hash,
            self.handle.clone(),
            self.unpacker.packs.clone(),
            self.shallow.clone(),
        )
    }
}

impl Reader {
    fn new(
        hash: gix_hash::Kind,
        handle: Handle,
        packs: Arc<Packs>,
        shallow: Arc<BTreeSet<Id>>,
    ) -> Reader {
        let (unpacker, deltas) = (Unpacker::new(packs), MemoryCappedHashmap::new(DELTA_CACHE_SIZE));
        Reader {
            hash,
            handle,
            unpacker,
            deltas,
            shallow,
            buffer: Vec::new(),
            other_buffer: Vec::new(),
        }
    }

    /// The length of a blob, without reading it.
    pub fn size(&mut self, id: Id) -> Result<u64> {
        self.check_kind_of_id(id)?;
        self.unpacker.size(id).map_or_else(|| Ok(self.header(id)?.size()), Ok)
    }

    /// Replaces the content of `bytes` with a blob.
    pub fn blob(&mut self, id: Id, bytes: &mut Vec<u8>) -> Result<()> {
        self.read(id, Kind::Blob, bytes)
    }

    /// Reads a blob into `bytes`, unless the file at `path` is too large for a request to hold.
    pub(crate) fn file(&mut self, path: &str, id: Id, bytes: &mut Vec<u8>) -> Result<()> {
        if self.size(id)? > MAX_FILE_SIZE {
            return Err(Error::TooLarge { path: path.to_owned(), mebibytes: MAX_FILE_SIZE >> 20 });
        }
        self.blob(id, bytes)
    }

    pub(super) fn header(&self, id: Id) -> Result<gix_odb::find::Header> {
        self.check_kind_of_id(id)?;
        let header = self.handle.try_header(&id).map_err(|cause| unreadable(id, cause))?;
        header.ok_or_else(|| Error::MissingObject(id.to_string()))
    }

    pub(super) fn read(&mut self, id: Id, kind: Kind, bytes: &mut Vec<u8>) -> Result<()> {
        self.check_kind_of_id(id)?;
        // Git knows the empty tree without storing it.
        if kind == Kind::Tree && id.is_empty_tree() {
            bytes.clear();
            return Ok(());
        }
        if self.unpacker.read(id, bytes) == Some(kind) {
            return Ok(());
        }
        let found = self.handle.try_find_cached(&id, bytes, &mut self.deltas);
        let (object, _) = found
            .map_err(|cause| unreadable(id, cause))?
            .ok_or_else(|| Error::MissingObject(id.to_string()))?;
        if object.kind != kind {
            return Err(damaged(format_args!("{id} is a {}, not a {kind}", object.kind)));
        }
        let length = object.data.len();
        bytes.truncate(length);
        Ok(())
    }

    /// Reads an object into the reader's own buffer.
    pub(super) fn load(&mut self, id: Id, kind: Kind) -> Result<()> {
        let mut bytes = std::mem::take(&mut self.buffer);
        let result = self.read(id, kind, &mut bytes);
        self.buffer = bytes;
        result
    }

    fn check_kind_of_id(&self, id: Id) -> Result<()> {
        if id.kind() == self.hash { Ok(()) } else { Err(Error::MissingObject(id.to_string())) }
    }
}

fn unreadable(id: Id, cause: impl std::fmt::Display) -> Error {
    damaged(format_args!("object {id} cannot be read: {cause}"))
}

//! Working files that Git has converted on checkout: see gitattributes(5).

use std::borrow::Cow;
use std::sync::Arc;

use foldhash::HashMap;
use gix_object::bstr::ByteSlice;

use super::objects::MAX_FILE_SIZE;
use super::{Id, Objects, read_regular, spell};
use crate::Stamp;

/// Git LFS takes no longer file for a pointer.
const LONGEST_POINTER: usize = 1023;

/// The SHA-256 of the content that a Git LFS pointer stands for.
pub(crate) fn lfs_id(blob: &[u8]) -> Option<&str> {
    let text = str::from_utf8(blob).ok().filter(|text| text.len() <= LONGEST_POINTER)?;
    let mut lines = text.strip_prefix("version https://git-lfs.github.com/spec/v1\n")?.lines();
    let id = lines.find_map(|line| line.strip_prefix("oid sha256:"))?;
    (id.len() == 64 && id.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(id)
}

/// Turns each `$Id: … $` that the attribute `ident` wrote back into `$Id$`.
pub(crate) fn without_ids(text: &str) -> Cow<'_, str> {
    let mut pieces = text.split("$Id: ");
    let mut plain = Cow::Borrowed(pieces.next().unwrap_or_default());
    for piece in pieces {
        let rest = piece.split_once(" $").filter(|(id, _)| Id::from_hex(id.as_bytes()).is_ok());
        plain.to_mut().extend(rest.map_or(["$Id: ", piece], |(_, rest)| ["$Id$", rest]));
    }
    plain
}

/// What Git's index says: that the working file with this stamp is that blob, converted.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Staged {
    pub(crate) blob: Id,
    pub(crate) stamp: Stamp,
}

pub(crate) type StagedFiles = Arc<HashMap<String, Staged>>;

impl Staged {
    fn of(entry: &gix_index::Entry) -> Staged {
        let (time, size) = (entry.stat.mtime, entry.stat.size);
        let modified_ns = i64::from(time.secs) * 1_000_000_000 + i64::from(time.nsecs);
        Staged { blob: entry.id, stamp: Stamp { size: size.into(), modified_ns } }
    }
}

impl Objects {
    /// The content that a pointer stands for, if Git LFS has fetched it.
    pub(crate) fn lfs_content(&self, pointer: &[u8]) -> Option<Vec<u8>> {
        let id = lfs_id(pointer)?;
        let file = self.layout.common.join(format!("lfs/objects/{}/{}/{id}", &id[..2], &id[2..4]));
        (file.metadata().ok()?.len() <= MAX_FILE_SIZE).then(|| read_regular(&file))?
    }

    pub(crate) fn staged(&self, path: &str) -> Option<Staged> {
        self.index()?.entry_by_path(path.as_bytes().as_bstr()).map(Staged::of)
    }

    pub(crate) fn all_staged(&self) -> Vec<(String, Staged)> {
        let Some(index) = self.index() else { return Vec::new() };
        let named =
            |entry: &gix_index::Entry| (spell(entry.path(&index)).into_owned(), Staged::of(entry));
        index.entries().iter().map(named).collect()
    }

    /// All that is staged. Git's index is read again only once it has changed.
    pub(crate) fn staged_by_path(&self) -> StagedFiles {
        let Ok(metadata) = self.layout.own.join("index").metadata() else { return Arc::default() };
        let (stamp, mut last) = (fathom_disk::Stamp::of(&metadata), self.last_staged.lock());
        last.take_if(|(known, _)| *known != stamp);
        let read = || (stamp, Arc::new(self.all_staged().into_iter().collect()));
        Arc::clone(&last.get_or_insert_with(read).1)
    }

    /// Whether the working file with this `stamp` has the content that is staged. A copied or
    /// touched file has another stamp than Git knows, so it is read.
    pub(crate) fn is_as(&self, path: &str, stamp: Stamp, staged: Staged) -> bool {
        let is_blob = |bytes: &[u8]| {
            let id = gix_object::compute_hash(self.hash, gix_object::Kind::Blob, bytes);
            id.is_ok_and(|id| id == staged.blob)
        };
        // Git writes a size of 0 where it does not trust a stamp.
        let is_worth_reading =
            [0, stamp.size].contains(&staged.stamp.size) && stamp.size <= MAX_FILE_SIZE;
        let read = || read_regular(&self.layout.work_tree.as_ref()?.join(path));
        stamp == staged.stamp
            || is_worth_reading
                && read().is_some_and(|it| is_blob(&it) || is_blob(&it.replace("\r\n", "\n")))
    }

    /// The bytes of a working file, if it is still as Git's index has it.
    pub(crate) fn unedited(&self, path: &str, staged: Staged) -> Option<Vec<u8>> {
        let file = self.layout.work_tree.as_ref()?.join(path);
        let is_unedited = || {
            file.symlink_metadata().is_ok_and(|metadata| {
                let fathom_disk::Stamp { size, modified_ns, .. } =
                    fathom_disk::Stamp::of(&metadata);
                metadata.is_file() && staged.stamp == Stamp { size, modified_ns }
            })
        };
        let bytes =
            (staged.stamp.size <= MAX_FILE_SIZE && is_unedited()).then(|| read_regular(&file));
        bytes.flatten().filter(|_| is_unedited())
    }

    fn index(&self) -> Option<gix_index::File> {
        let file = self.layout.own.join("index");
        let options = gix_index::decode::Options { thread_limit: Some(1), ..Default::default() };
        let skip_checksum = false;
        file.is_file()
            .then(|| gix_index::File::at(&file, self.hash, skip_checksum, options).ok())?
    }
}

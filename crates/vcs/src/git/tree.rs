//! Trees.

use std::borrow::Cow;

use gix_object::Kind;

use super::{Id, Reader, damaged};
use crate::Result;
use crate::cache::{ABSENT, Fingerprint};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// Any bytes: a repository may hold names such as `..` that no checkout could.
    pub name: Vec<u8>,
    pub kind: EntryKind,
    pub id: Id,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EntryKind {
    File,
    Folder,
    Link,
    Submodule,
}

/// What a name in a tree stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Node {
    pub(crate) id: Id,
    mode: u32,
}

impl Node {
    const FILE: u32 = 0o100_644;
    const EXECUTABLE: u32 = 0o100_755;
    const FOLDER: u32 = 0o040_000;
    const LINK: u32 = 0o120_000;
    const SUBMODULE: u32 = 0o160_000;

    /// Early trees have modes such as 664, which Git reads as the nearest of today's.
    fn new(id: Id, mode: u32) -> Node {
        let mode = match mode & 0o170_000 {
            0o100_000 if mode & 0o100 != 0 => Node::EXECUTABLE,
            0o100_000 => Node::FILE,
            kind @ (Node::FOLDER | Node::LINK) => kind,
            _ => Node::SUBMODULE,
        };
        Node { id, mode }
    }

    pub(crate) fn folder(id: Id) -> Node {
        Node { id, mode: Node::FOLDER }
    }

    pub(crate) fn fingerprint(node: Option<Node>) -> Fingerprint {
        node.map_or(ABSENT, |node| {
            let start = node.id.as_slice().first_chunk().copied().unwrap_or_default();
            (Fingerprint::from_le_bytes(start) ^ node.mode).max(ABSENT + 1)
        })
    }

    /// The fingerprints of a file with this content, executable or not.
    pub(crate) fn file_fingerprints(id: Id) -> [Fingerprint; 2] {
        [Node::FILE, Node::EXECUTABLE].map(|mode| Node::fingerprint(Some(Node { id, mode })))
    }

    pub(crate) fn mode(self) -> u32 {
        self.mode
    }

    pub(super) fn has_content_of(self, other: Node) -> bool {
        self.id == other.id && self.kind() == other.kind()
    }

    /// What follows the name in a path, and when names are sorted.
    pub(super) fn suffix(self) -> &'static str {
        if self.mode == Node::FOLDER { "/" } else { "" }
    }

    pub(crate) fn kind(self) -> EntryKind {
        match self.mode {
            Node::FOLDER => EntryKind::Folder,
            Node::LINK => EntryKind::Link,
            Node::SUBMODULE => EntryKind::Submodule,
            _ => EntryKind::File,
        }
    }
}

/// The entries of a tree that are yet to be read.
#[derive(Clone)]
pub(super) struct Entries<'a> {
    pub(super) rest: &'a [u8],
    pub(super) hash: gix_hash::Kind,
}

impl<'a> Entries<'a> {
    /// The first entry's length, if it is whole.
    pub(super) fn first_length(&self) -> Option<usize> {
        let length = memchr::memchr(0, self.rest)? + 1 + self.hash.len_in_bytes();
        (length <= self.rest.len()).then_some(length)
    }

    fn parse(&mut self) -> Option<(&'a [u8], Node)> {
        let (entry, rest) = self.rest.split_at(self.first_length()?);
        let (label, id) = entry.split_at(entry.len() - self.hash.len_in_bytes());
        let space = label.iter().position(|&byte| byte == b' ')?;
        let mode = u32::from_str_radix(str::from_utf8(&label[..space]).ok()?, 8).ok()?;
        self.rest = rest;
        Some((&label[space + 1..label.len() - 1], Node::new(Id::try_from(id).ok()?, mode)))
    }
}

impl<'a> Iterator for Entries<'a> {
    type Item = Result<(&'a [u8], Node)>;

    fn next(&mut self) -> Option<Self::Item> {
        if self.rest.is_empty() {
            return None;
        }
        Some(self.parse().ok_or_else(|| {
            self.rest = &[];
            damaged("a tree is malformed")
        }))
    }
}

impl Reader {
    /// The entries of a tree, in Git's order: a folder sorts as if its name ended in `/`.
    pub fn tree(&mut self, id: Id) -> Result<Vec<Entry>> {
        let entry = |(name, node): (&[u8], Node)| Entry {
            name: name.to_vec(),
            kind: node.kind(),
            id: node.id,
        };
        self.entries(id)?.map(|found| found.map(entry)).collect()
    }

    /// What `path`, as [`spell`] writes it, leads to from the tree `root`.
    pub fn find(&mut self, root: Id, path: &str) -> Result<Option<(EntryKind, Id)>> {
        Ok(self.node(root, path)?.map(|node| (node.kind(), node.id)))
    }

    pub(crate) fn node(&mut self, root: Id, path: &str) -> Result<Option<Node>> {
        let mut node = Node::folder(root);
        for part in path.split_terminator('/') {
            if node.kind() != EntryKind::Folder {
                return Ok(None);
            }
            let has_escapes = part.contains('\\');
            let is_part =
                |name: &[u8]| name == part.as_bytes() || has_escapes && spell(name) == part;
            let mut entries = self.entries(node.id)?;
            match entries.find(|entry| entry.as_ref().map_or(true, |(name, _)| is_part(name))) {
                Some(entry) => node = entry?.1,
                None => return Ok(None),
            }
        }
        Ok(Some(node))
    }

    pub(super) fn entries(&mut self, tree: Id) -> Result<Entries<'_>> {
        self.load(tree, Kind::Tree)?;
        Ok(Entries { rest: &self.buffer, hash: self.hash })
    }
}

/// A name as text, with the bytes that are not UTF-8 written as `\xNN`.
pub fn spell(name: &[u8]) -> Cow<'_, str> {
    str::from_utf8(name).map(Cow::Borrowed).unwrap_or_else(|_| {
        name.utf8_chunks()
            .map(|chunk| format!("{}{}", chunk.valid(), chunk.invalid().escape_ascii()))
            .collect()
    })
}

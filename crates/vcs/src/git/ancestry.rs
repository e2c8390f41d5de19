//! Finds the commit that last changed a path, without walking the commits in between.
//!
//! Git goes from a commit to its first parent that has the same content, until none has. Where
//! it ends, the content is still the same, and the cache knows which commits made which content.

use foldhash::HashMap;

use super::sources::Source;
use super::{EntryKind, Id, Node, Reader, damaged};
use crate::cache::{ABSENT, Cursor, Fingerprint, Graph, History, Touch};
use crate::{Error, Result};

/// The touches of one file or folder.
pub(crate) struct Touches {
    key: String,
    pub(crate) all: Vec<Touch>,
    /// Indexes into `all`, rising.
    by_content: HashMap<Fingerprint, Vec<usize>>,
}

impl Touches {
    pub(crate) fn load(history: &History, key: &str) -> Result<Touches> {
        let all = history.touches(key)?;
        let mut by_content: HashMap<_, Vec<_>> = HashMap::default();
        for (index, touch) in all.iter().enumerate() {
            by_content.entry(touch.after).or_default().push(index);
        }
        Ok(Touches { key: key.to_owned(), all, by_content })
    }
}

/// Git's objects, by the numbers of the cache.
pub(crate) struct Ancestry<'a> {
    pub(crate) reader: Reader,
    pub(crate) graph: &'a Graph,
    cursor: Cursor<'a>,
}

impl<'a> Ancestry<'a> {
    pub(crate) fn new(reader: Reader, history: &'a History) -> Result<Self> {
        Ok(Ancestry { reader, graph: history.graph()?, cursor: history.cursor() })
    }

    fn tree(&mut self, commit: u32) -> Result<Id> {
        let id = self.cursor.commit(commit)?.id;
        self.reader.root_tree(Id::from_hex(id.as_bytes()).map_err(|_| Error::DamagedCache)?)
    }

    /// The file or folder with the cache's `key` in a commit.
    pub(crate) fn node(&mut self, commit: u32, key: &str) -> Result<Option<Node>> {
        let tree = self.tree(commit)?;
        let node = self.reader.node(tree, key)?;
        Ok(node.filter(|node| (node.kind() == EntryKind::Folder) == key.ends_with('/')))
    }

    /// The touch that made the `content` that `commit` has. `None` if the path never existed.
    pub(crate) fn last_change<'t>(
        &mut self,
        touches: &'t Touches,
        mut commit: u32,
        content: Fingerprint,
    ) -> Result<Option<&'t Touch>> {
        let mut possible = touches.by_content.get(&content).map_or(&[][..], Vec::as_slice);
        let mut node = None;
        loop {
            let earlier = possible.partition_point(|&index| touches.all[index].commit <= commit);
            possible = &possible[..earlier];
            let Some(last) = possible.last().map(|&index| &touches.all[index]) else {
                return Ok(None);
            };
            if last.commit == commit || (possible.len() == 1 && content != ABSENT) {
                return Ok(Some(last));
            }
            commit = match *self.graph.parents(commit) {
                [] => return Ok(None),
                [parent] => parent,
                ref parents => {
                    let same = node.map_or_else(|| self.node(commit, &touches.key), Ok)?;
                    node = Some(same);
                    self.first_with(parents, &touches.key, same)?
                }
            };
        }
    }

    /// The commit that made the `node` that `commit` has, found as Git does, for a cache that lacks
    /// some changes. Where the trees end, it is the oldest commit that is known to have the node.
    pub(crate) fn last_change_by_trees(
        &mut self,
        mut commit: u32,
        key: &str,
        node: Node,
    ) -> Result<u32> {
        'commits: loop {
            for &parent in self.graph.parents(commit) {
                match self.node(parent, key) {
                    Ok(same) if same == Some(node) => {
                        commit = parent;
                        continue 'commits;
                    }
                    Ok(_) | Err(Error::MissingObject(_)) => {}
                    Err(error) => return Err(error),
                }
            }
            return Ok(commit);
        }
    }

    /// The first of `parents` that has `node`, given that one has.
    fn first_with(&mut self, parents: &[u32], key: &str, node: Option<Node>) -> Result<u32> {
        let (&last, others) =
            parents.split_last().ok_or_else(|| damaged("a merge has no parent"))?;
        for &parent in others {
            if self.node(parent, key)? == node {
                return Ok(parent);
            }
        }
        Ok(last)
    }

    /// The file of `parent` that `commit` renamed to `path`, where it is `node`.
    ///
    /// Unlike a commit's list of changes, this lets several files come from one.
    pub(crate) fn renamed_from(
        &mut self,
        [parent, commit]: [u32; 2],
        path: &str,
        node: Node,
    ) -> Result<Option<Source>> {
        let (old, new) = (self.tree(parent)?, self.tree(commit)?);
        let deleted = self.reader.deleted_files(old, new)?;
        self.original(path, node, deleted)
    }

    /// The file of its only parent that `commit` renamed or copied to `path`.
    pub(crate) fn copied_from(&mut self, commit: u32, path: &str) -> Result<Option<String>> {
        let (&[parent], Some(node)) = (self.graph.parents(commit), self.node(commit, path)?) else {
            return Ok(None);
        };
        let (old, new) = (self.tree(parent)?, self.tree(commit)?);
        let files = self.reader.files_around(old, new, path)?;
        Ok(self.original(path, node, files)?.map(|source| source.path))
    }

    /// Fails if there is none, but it could be a deleted file whose content a partial clone lacks.
    fn original(&mut self, path: &str, node: Node, files: Vec<Source>) -> Result<Option<Source>> {
        let deleted = files.iter().filter(|it| it.is_deleted && it.node.kind() == EntryKind::File);
        let blobs: Vec<Id> = deleted.map(|it| it.node.id).collect();
        let original = self.reader.original(path, node, files)?;
        if original.is_none() {
            blobs.into_iter().try_for_each(|blob| self.reader.size(blob).map(drop))?;
        }
        Ok(original)
    }
}

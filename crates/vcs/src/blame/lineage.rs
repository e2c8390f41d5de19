//! The earlier versions of a file.

use foldhash::HashMap;

use super::path_before;
use crate::cache::History;
use crate::git::{Ancestry, EntryKind, Node, Objects, Touches, lfs_id};
use crate::{Backend, ChangeKind, Result, Step};

/// A version of a file, under the commit that made it.
pub(crate) struct FileVersion<Content> {
    pub(crate) number: u32,
    pub(crate) path: String,
    pub(crate) content: Content,
}

pub(crate) trait Lineage {
    /// What it takes to read a version and find those before it.
    type Content;

    /// The versions that `version` was made from, each with the parent commit that has it.
    fn before(
        &mut self,
        version: &FileVersion<Self::Content>,
    ) -> Result<Vec<(u32, FileVersion<Self::Content>)>>;

    fn read(&mut self, version: &FileVersion<Self::Content>, bytes: &mut Vec<u8>) -> Result<()>;
}

pub(crate) struct GitLineage<'a> {
    history: &'a History,
    ancestry: Ancestry<'a>,
    touches: HashMap<String, Touches>,
}

impl<'a> GitLineage<'a> {
    pub(crate) fn new(history: &'a History, ancestry: Ancestry<'a>) -> Self {
        GitLineage { history, ancestry, touches: HashMap::default() }
    }

    /// The version of the file at `path` that `commit` has.
    pub(crate) fn version(&mut self, commit: u32, path: &str) -> Result<Option<FileVersion<Node>>> {
        match self.ancestry.node(commit, path)? {
            Some(node) if node.kind() != EntryKind::Submodule => self.made(commit, path, node),
            _ => Ok(None),
        }
    }

    fn made(&mut self, commit: u32, path: &str, node: Node) -> Result<Option<FileVersion<Node>>> {
        if self.history.without_trees().next().is_some() {
            let number = self.ancestry.last_change_by_trees(commit, path, node)?;
            return Ok(Some(FileVersion { number, path: path.to_owned(), content: node }));
        }
        if !self.touches.contains_key(path) {
            self.touches.insert(path.to_owned(), Touches::load(self.history, path)?);
        }
        let content = Node::fingerprint(Some(node));
        let touch = self.ancestry.last_change(&self.touches[path], commit, content)?;
        Ok(touch.map(|touch| FileVersion {
            number: touch.commit,
            path: path.to_owned(),
            content: node,
        }))
    }
}

impl Lineage for GitLineage<'_> {
    type Content = Node;

    fn before(&mut self, version: &FileVersion<Node>) -> Result<Vec<(u32, FileVersion<Node>)>> {
        let FileVersion { number, ref path, content } = *version;
        let mut versions = Vec::new();
        for &parent in self.ancestry.graph.parents(number) {
            let earlier = match self.ancestry.node(parent, path)? {
                Some(node) if node.kind() == content.kind() => self.made(parent, path, node)?,
                _ => match self.ancestry.renamed_from([parent, number], path, content)? {
                    Some(source) => self.made(parent, &source.path, source.node)?,
                    None => None,
                },
            };
            versions.extend(earlier.map(|earlier| (parent, earlier)));
        }
        Ok(versions)
    }

    fn read(&mut self, version: &FileVersion<Node>, bytes: &mut Vec<u8>) -> Result<()> {
        self.ancestry.reader.file(&version.path, version.content.id, bytes)
    }
}

/// The contents behind Git LFS pointers. The line of descent ends at one that was not fetched.
pub(crate) struct LfsLineage<'a> {
    pub(crate) pointers: GitLineage<'a>,
    pub(crate) objects: &'a Objects,
}

impl Lineage for LfsLineage<'_> {
    type Content = Node;

    fn before(&mut self, version: &FileVersion<Node>) -> Result<Vec<(u32, FileVersion<Node>)>> {
        let (mut versions, mut bytes) = (Vec::new(), Vec::new());
        for (parent, earlier) in self.pointers.before(version)? {
            self.read(&earlier, &mut bytes)?;
            versions.extend(lfs_id(&bytes).is_none().then_some((parent, earlier)));
        }
        Ok(versions)
    }

    fn read(&mut self, version: &FileVersion<Node>, bytes: &mut Vec<u8>) -> Result<()> {
        self.pointers.read(version, bytes)?;
        if let Some(content) = self.objects.lfs_content(bytes) {
            *bytes = content;
        }
        Ok(())
    }
}

/// A file's earlier versions, in a system of which only the log is known.
pub(crate) struct LogLineage<'a> {
    pub(crate) history: &'a History,
    pub(crate) backend: &'a dyn Backend,
}

impl From<Step> for FileVersion<Step> {
    fn from(step: Step) -> Self {
        FileVersion { number: step.number, path: step.path.to_string(), content: step }
    }
}

impl Lineage for LogLineage<'_> {
    type Content = Step;

    fn before(&mut self, version: &FileVersion<Step>) -> Result<Vec<(u32, FileVersion<Step>)>> {
        let Some(path) = path_before(&version.content) else { return Ok(Vec::new()) };
        let mut versions = Vec::new();
        for &parent in self.history.graph()?.parents(version.number) {
            let newest = self.history.file_steps(path, Some(parent))?.into_iter().next();
            let newest = newest.filter(|step| step.kind != ChangeKind::Deleted);
            versions.extend(newest.map(|step| (parent, step.into())));
        }
        Ok(versions)
    }

    fn read(&mut self, version: &FileVersion<Step>, bytes: &mut Vec<u8>) -> Result<()> {
        *bytes = self.backend.read(&version.path, &self.history.commit(version.number)?.id)?;
        Ok(())
    }
}

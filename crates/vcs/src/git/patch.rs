//! Whether two commits make the same changes, as `git patch-id --verbatim` judges it.

use std::sync::OnceLock;

use fathom_text::without_lone_returns;

use super::compare::Difference;
use super::{EntryKind, Id, Node, Reader};
use crate::Result;
use crate::diff::hunks;

/// How many unchanged lines on each side of a change are part of the patch.
const CONTEXT: usize = 3;

/// What a commit with one parent changed.
pub(crate) struct Patch {
    /// Never empty.
    files: Vec<Difference>,
    /// By how many bytes the first file grew. That rules out most commits without reading a file.
    growth: i64,
    id: OnceLock<blake3::Hash>,
}

impl Patch {
    /// `None` for a merge, a first commit, and one that changes nothing.
    pub(crate) fn of(commit: Id, reader: &mut Reader) -> Result<Option<Patch>> {
        let Some([old, new]) = trees(commit, reader)? else { return Ok(None) };
        let mut files = reader.compare(new, &[old])?;
        files.retain(|difference| !difference.is_folder());
        let Some(first) = files.first() else { return Ok(None) };
        let growth = size(first.new, reader)? - size(first.first_old(), reader)?;
        Ok(Some(Patch { files, growth, id: OnceLock::new() }))
    }

    /// A file that every copy changes.
    pub(crate) fn path(&self) -> &str {
        &self.files[0].path
    }

    pub(crate) fn is_made_by(&self, commit: Id, reader: &mut Reader) -> Result<bool> {
        let Some([old, new]) = trees(commit, reader)? else { return Ok(false) };
        let (old, new) = (reader.node(old, self.path())?, reader.node(new, self.path())?);
        if old == new || size(new, reader)? - size(old, reader)? != self.growth {
            return Ok(false);
        }
        let Some(other) = Patch::of(commit, reader)? else { return Ok(false) };
        let has_same_paths =
            self.files.iter().map(|it| &it.path).eq(other.files.iter().map(|it| &it.path));
        Ok(has_same_paths && self.id(reader)? == other.id(reader)?)
    }

    fn id(&self, reader: &mut Reader) -> Result<blake3::Hash> {
        if let Some(&known) = self.id.get() {
            return Ok(known);
        }
        let mut hasher = blake3::Hasher::new();
        for file in &self.files {
            let (old, new) = (file.first_old(), file.new);
            let modes = [old, new].map(|node| node.map(Node::mode));
            hasher.update(format!("{:?}", (modes[0] != modes[1]).then_some(modes)).as_bytes());
            match (text(&file.path, old, reader)?, text(&file.path, new, reader)?) {
                (Some(old), Some(new)) => hash_hunks(&old, &new, &mut hasher),
                _ => _ = hasher.update(format!("{old:?} {new:?}").as_bytes()),
            }
        }
        Ok(*self.id.get_or_init(|| hasher.finalize()))
    }
}

/// The trees before and after a commit that has one parent.
fn trees(commit: Id, reader: &mut Reader) -> Result<Option<[Id; 2]>> {
    let links = reader.links(commit)?;
    let [parent] = links.parents[..] else { return Ok(None) };
    Ok(Some([reader.root_tree(parent)?, links.tree]))
}

fn blob(node: Option<Node>) -> Option<Id> {
    node.filter(|it| matches!(it.kind(), EntryKind::File | EntryKind::Link)).map(|it| it.id)
}

fn size(node: Option<Node>, reader: &mut Reader) -> Result<i64> {
    blob(node).map_or(Ok(0), |id| Ok(reader.size(id)? as i64))
}

/// `None` for what has no lines.
fn text(path: &str, node: Option<Node>, reader: &mut Reader) -> Result<Option<String>> {
    let mut bytes = Vec::new();
    match blob(node) {
        Some(id) => reader.file(path, id, &mut bytes)?,
        None if node.is_some() => return Ok(None),
        None => {}
    }
    Ok(fathom_text::decode(&bytes).map(|text| without_lone_returns(&text).into_owned()))
}

fn hash_hunks(old: &str, new: &str, hasher: &mut blake3::Hasher) {
    let [old_lines, new_lines] = [old, new].map(|it| Vec::from_iter(it.split_inclusive('\n')));
    for hunk in hunks(old, new) {
        for (lines, range) in [(&old_lines, hunk.old), (&new_lines, hunk.new)] {
            let shown = lines.iter().take(range.end as usize + CONTEXT);
            for line in shown.skip((range.start as usize).saturating_sub(CONTEXT)) {
                hasher.update(line.as_bytes());
            }
            hasher.update(b"\0");
        }
    }
}

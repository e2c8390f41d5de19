//! Brings commits into the history cache.

use std::sync::atomic::{AtomicUsize, Ordering};

use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::commit::{Links, describe};
use super::compare::Difference;
use super::{Id, Node, Objects, Reader, damaged, renames};
use crate::cache::{Touch, Writer};
use crate::{Change, ChangeKind, Commit, Error, Feed, Result};

/// How many commits are worked on at a time, and how many touches they may have between them.
const BATCH_SIZE: usize = 1 << 15;
const BATCH_TOUCHES: usize = 1 << 20;

/// How many commits may be read for a revision that is outside the cache.
const MAX_UNCACHED: usize = 50_000;

/// Fewer commits are not worth a thread, which has to unpack its first trees from afar.
const LEAST_SHARE: usize = 1 << 10;

/// How many bytes of commits are kept from the walk, to save reading them again.
const KEPT_TEXT_SIZE: usize = 64 << 20;

/// A commit that the cache lacks.
struct UncachedCommit {
    id: Id,
    links: Links,
    text: Option<Box<[u8]>>,
}

/// A commit as the cache takes it.
struct ImportedCommit {
    commit: Commit,
    /// `None` if a partial clone lacks the trees that would tell.
    changes: Option<Vec<Change>>,
    touches: Vec<(String, Touch)>,
}

impl Objects {
    /// Gives `writer` the commits that it lacks among `tips` and their ancestors.
    pub(crate) fn import(&self, tips: &[Id], writer: &mut Writer) -> Result<()> {
        let lacking = walk(&mut self.reader(), tips, writer)?;
        let trees = lacking.iter().map(|commit| (commit.id, commit.links.tree)).collect();
        let (mut rest, mut batch_size) = (&lacking[..], BATCH_SIZE);
        while !rest.is_empty() {
            let (batch, later) = rest.split_at(batch_size.min(rest.len()));
            let Some(shares) = self.work_on_batch(batch, &trees, writer)? else {
                batch_size = batch.len().div_ceil(8);
                continue;
            };
            for worked in shares.into_iter().flatten() {
                if worked.changes.is_none() {
                    writer.note_missing_trees();
                }
                writer.push(&worked.commit, &worked.changes.unwrap_or_default(), worked.touches)?;
            }
            (rest, batch_size) = (later, BATCH_SIZE.min(2 * batch_size));
        }
        Ok(())
    }

    /// `None` if the commits are too large to hold at once.
    fn work_on_batch(
        &self,
        batch: &[UncachedCommit],
        trees: &HashMap<Id, Id>,
        writer: &Writer,
    ) -> Result<Option<Vec<Vec<ImportedCommit>>>> {
        let (first, progress, touches) =
            (writer.next_number(), writer.progress, AtomicUsize::new(0));
        // A request holds a lock, and so must not take up other tasks while it waits for threads.
        let threads = if writer.is_in_memory() { 1 } else { rayon::current_num_threads() };
        let is_partial = self.is_partial();
        let share = batch.len().div_ceil(threads).max(LEAST_SHARE);
        let shares = batch.par_chunks(share).enumerate().map(|(index, commits)| {
            let (first, mut reader) = (first + (index * share) as u32, self.reader());
            let mut all = Vec::with_capacity(commits.len());
            // A pack keeps an older tree as a delta of a newer one, which is at hand in this order.
            for (index, commit) in commits.iter().enumerate().rev() {
                progress.check()?;
                let worked = work_on(commit, first + index as u32, trees, is_partial, &mut reader)?;
                if touches.fetch_add(worked.touches.len(), Ordering::Relaxed) > BATCH_TOUCHES {
                    return Ok(None);
                }
                all.push(worked);
                (progress.advance)(1);
            }
            all.reverse();
            Ok(Some(all))
        });
        shares.collect()
    }
}

/// The commits that are not cached, parents first and each line of descent in one stretch.
fn walk(reader: &mut Reader, tips: &[Id], writer: &Writer) -> Result<Vec<UncachedCommit>> {
    enum Task {
        Visit(Id),
        Finish(UncachedCommit),
    }
    let mut tasks: Vec<_> = tips.iter().rev().copied().map(Task::Visit).collect();
    let mut is_finished = HashMap::default();
    let (mut lacking, mut text_size) = (Vec::new(), 0);
    while let Some(task) = tasks.pop() {
        let id = match task {
            Task::Visit(id) => id,
            Task::Finish(commit) => {
                is_finished.insert(commit.id, true);
                lacking.push(commit);
                continue;
            }
        };
        match is_finished.get(&id) {
            Some(true) => continue,
            Some(false) => return Err(damaged(format_args!("commit {id} is its own ancestor"))),
            None if writer.contains(&id.to_string())? => continue,
            None => is_finished.insert(id, false),
        };
        writer.progress.check()?;
        if writer.is_in_memory() && is_finished.len() > MAX_UNCACHED {
            return Err(Error::Unsupported(format!(
                "this revision has over {MAX_UNCACHED} commits that are not in the history; index it with --revisions"
            )));
        }
        let links = reader.links(id)?;
        text_size += reader.buffer.len();
        let text = (text_size < KEPT_TEXT_SIZE).then(|| reader.buffer[..].into());
        tasks.push(Task::Finish(UncachedCommit { id, links: links.clone(), text }));
        tasks.extend(links.parents.into_iter().rev().map(Task::Visit));
    }
    Ok(lacking)
}

fn work_on(
    lacking: &UncachedCommit,
    number: u32,
    trees: &HashMap<Id, Id>,
    is_partial: bool,
    reader: &mut Reader,
) -> Result<ImportedCommit> {
    let UncachedCommit { id, links, text } = lacking;
    let commit = match text {
        Some(text) => describe(*id, links, text),
        None => reader.commit(*id)?,
    };
    let tree = |id: &Id| trees.get(id).map_or_else(|| reader.root_tree(*id), |tree| Ok(*tree));
    let parents = links.parents.iter().map(tree).collect::<Result<Vec<_>>>()?;
    let differences = match reader.compare(links.tree, &parents) {
        Err(Error::MissingObject(_)) if is_partial => {
            return Ok(ImportedCommit { commit, changes: None, touches: Vec::new() });
        }
        differences => differences?,
    };
    let changes = changes(&differences, reader)?;
    Ok(ImportedCommit {
        commit,
        touches: touches(number, differences, &changes),
        changes: Some(changes),
    })
}

impl Reader {
    /// What a commit changed, without the cache.
    pub(crate) fn changes(&mut self, commit: Id) -> Result<Vec<Change>> {
        changes(&self.differences(commit)?, self)
    }

    /// What a commit has otherwise than all its parents, by path.
    pub(super) fn differences(&mut self, commit: Id) -> Result<Vec<Difference>> {
        let links = self.links(commit)?;
        let parents = links.parents.iter().map(|&parent| self.root_tree(parent));
        let parents = parents.collect::<Result<Vec<_>>>()?;
        self.compare(links.tree, &parents)
    }

    /// What differs between two commits, among the paths that are wanted.
    pub(crate) fn changes_between(
        &mut self,
        old: Id,
        new: Id,
        is_wanted: impl Fn(&str) -> bool,
    ) -> Result<Vec<Change>> {
        let (old, new) = (self.root_tree(old)?, self.root_tree(new)?);
        let mut differences = self.compare(new, &[old])?;
        differences.retain(|difference| is_wanted(&difference.path));
        changes(&differences, self)
    }
}

fn changes(differences: &[Difference], reader: &mut Reader) -> Result<Vec<Change>> {
    let renames = renames::find(differences, reader)?;
    let moved: HashSet<&str> = renames.values().copied().collect();
    let files = differences.iter().filter(|it| !it.is_folder() && !moved.contains(&*it.path));
    let change = |difference: &Difference| Change {
        path: difference.path.clone(),
        kind: match renames.get(&*difference.path) {
            Some(&from) => ChangeKind::Renamed { from: from.to_owned() },
            None => kind(difference),
        },
    };
    Ok(files.map(change).collect())
}

fn kind(difference: &Difference) -> ChangeKind {
    match difference.new {
        None => ChangeKind::Deleted,
        Some(_) if difference.old.iter().all(Option::is_none) => ChangeKind::Added,
        Some(_) => ChangeKind::Modified,
    }
}

fn touches(commit: u32, differences: Vec<Difference>, changes: &[Change]) -> Vec<(String, Touch)> {
    let mut changes = changes.iter().peekable();
    let touch = |difference: Difference| {
        let change = changes.next_if(|change| change.path == difference.path);
        let touch = Touch {
            commit,
            kind: change.map_or_else(|| kind(&difference), |change| change.kind.clone()),
            after: Node::fingerprint(difference.new),
            before: difference.old.iter().copied().map(Node::fingerprint).collect(),
        };
        (difference.path, touch)
    };
    differences.into_iter().map(touch).collect()
}

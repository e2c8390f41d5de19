//! Finds the file that a new one was made from, as `git log --follow` and `git blame` do.

use std::cmp::Reverse;

use fathom_text::IndexPath;
use parking_lot::Mutex;
use rayon::prelude::*;

use super::compare::Difference;
use super::similarity::{Candidate, LEAST_SCORE};
use super::{EntryKind, Id, Node, Reader, spell};
use crate::Result;

/// How many files an original is looked for among. Git has no bound, and takes seconds.
const MAX_FILES: usize = 20_000;

/// Fewer files or folders are not worth a thread.
const LEAST_SHARE: usize = 32;

/// A file of the parent commit.
pub(crate) struct Source {
    pub(crate) path: String,
    pub(crate) node: Node,
    /// Whether the commit deleted it, which makes it the likelier original.
    pub(super) is_deleted: bool,
}

impl Reader {
    /// The files that the tree `old` has and `new` lacks.
    pub(super) fn deleted_files(&mut self, old: Id, new: Id) -> Result<Vec<Source>> {
        let gone = self.compare(new, &[old])?.into_iter().filter(Difference::is_deleted_file);
        let source = |it: Difference| {
            Some(Source { node: it.first_old()?, path: it.path, is_deleted: true })
        };
        Ok(gone.filter_map(source).collect())
    }

    /// The files of the tree `old`, by path: all of them, or else those nearest to `path`.
    pub(super) fn files_around(&mut self, old: Id, new: Id, path: &str) -> Result<Vec<Source>> {
        let mut files = self.deleted_files(old, new)?;
        let around = path.rmatch_indices('/').map(|(slash, _)| &path[..=slash]).chain([""]);
        for top in around {
            let tree = self.node(old, top)?.filter(|node| node.kind() == EntryKind::Folder);
            let mut folders = Vec::from_iter(tree.map(|tree| (top.to_owned(), tree)));
            let mut room = MAX_FILES.saturating_sub(files.len());
            while !folders.is_empty() && room > 0 {
                let listings =
                    self.each(&folders, |reader, (folder, tree)| reader.list(folder, *tree))?;
                folders.clear();
                for (inner, node) in listings.into_iter().flatten().take(room) {
                    room -= 1;
                    match node.kind() {
                        EntryKind::Folder if path.starts_with(&inner) => {}
                        EntryKind::Folder => folders.push((inner, node)),
                        _ => files.push(Source { path: inner, node, is_deleted: false }),
                    }
                }
            }
        }
        files.sort_by(|one, other| one.path.cmp(&other.path));
        files.dedup_by(|one, other| one.path == other.path);
        Ok(files)
    }

    /// The paths of a folder's entries, where a folder's ends in `/`.
    fn list(&mut self, folder: &str, tree: Node) -> Result<Vec<(String, Node)>> {
        let named =
            |(name, node): (&[u8], Node)| ([folder, &spell(name), node.suffix()].concat(), node);
        self.entries(tree.id)?.map(|entry| entry.map(named)).collect()
    }

    /// Which of `sources` the file `node` at `path` comes from, if it is enough like any.
    pub(super) fn original(
        &mut self,
        path: &str,
        node: Node,
        mut sources: Vec<Source>,
    ) -> Result<Option<Source>> {
        let mut target = Candidate::new(path, node);
        let is_namesake = |source: &Source| source.path.file_name() == path.file_name();
        let equal =
            sources.iter().enumerate().filter(|(_, source)| source.node.has_content_of(node));
        let likelihood =
            |source: &Source| u8::from(source.is_deleted) + u8::from(is_namesake(source));
        if let Some((index, _)) = equal.min_by_key(|(_, source)| Reverse(likelihood(source))) {
            return Ok(Some(sources.swap_remove(index)));
        }

        let Some(pieces) = target.pieces(self)? else { return Ok(None) };
        let ranks = self.each(&sources, |reader, source| {
            let score =
                Candidate::new(&source.path, source.node).score(pieces, LEAST_SCORE, reader)?;
            Ok((score, is_namesake(source)))
        })?;
        let best = shortlist(&ranks).into_iter().filter(|&index| ranks[index].0 >= LEAST_SCORE);
        let best = best.min_by_key(|&index| Reverse((sources[index].is_deleted, ranks[index])));
        Ok(best.map(|index| sources.swap_remove(index)))
    }

    /// Works on `items`, on several threads if they are many.
    fn each<T: Sync, U: Send>(
        &mut self,
        items: &[T],
        work: impl Fn(&mut Reader, &T) -> Result<U> + Sync,
    ) -> Result<Vec<U>> {
        if items.len() < 2 * LEAST_SHARE {
            return items.iter().map(|item| work(self, item)).collect();
        }
        // Readers are used again, for the bases of deltas that they have unpacked.
        let (model, idle) = (Mutex::new(self), Mutex::new(Vec::new()));
        let work_on = |share: &[T]| {
            let reader = idle.lock().pop();
            let mut reader = reader.unwrap_or_else(|| Reader::clone(&model.lock()));
            let done: Result<Vec<U>> = share.iter().map(|item| work(&mut reader, item)).collect();
            idle.lock().push(reader);
            done
        };
        let shares: Vec<_> = items.par_chunks(LEAST_SHARE).map(work_on).collect::<Result<_>>()?;
        Ok(shares.into_iter().flatten().collect())
    }
}

/// The indexes of the four best ranks, each in the place of the one that it ousted.
///
/// Git breaks ties by that place, and small files such as makefiles tie often.
fn shortlist<Rank: Ord>(ranks: &[Rank]) -> Vec<usize> {
    let mut best: Vec<_> = (0..ranks.len().min(4)).collect();
    for (index, rank) in ranks.iter().enumerate().skip(best.len()) {
        let worst = best.iter_mut().min_by_key(|kept| &ranks[**kept]);
        if let Some(worst) = worst.filter(|worst| *rank > ranks[**worst]) {
            *worst = index;
        }
    }
    best
}

//! The branches and tags that hold a commit, or a copy of it.
//!
//! Nothing is stored for this. A copy is no ancestor or descendant of the commit and is not older
//! than its patch, which leaves few commits to look at.

use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::Repository;
use super::references::{NamedCommit, ReferenceGraph};
use crate::git::{Id, Patch, SHORTEST_ID};
use crate::{Commit, Error, Result};

/// What stands before and after the original's id in a line of a copy's message, in lower case:
/// those of `git cherry-pick -x`, of `hg graft --log`, and of the stable kernels.
const TRAILERS: [(&str, &str); 5] = [
    ("(cherry picked from commit ", ""),
    ("(backported from commit ", ""),
    ("(grafted from ", ""),
    ("[ upstream commit ", ""),
    ("commit ", " upstream"),
];

/// Why a commit counts as the one that was asked about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Evidence {
    Itself,
    /// The message of one names the other, or both name a third.
    Trailer,
    /// Both make the same changes between the same lines.
    PatchId,
}

/// The references that hold a commit.
#[derive(Clone, Debug, Default)]
pub struct Holders {
    /// The commit and its copies, by id.
    pub commits: Vec<(String, Evidence)>,
    /// Each with indexes into `commits`, rising.
    pub references: Vec<(NamedCommit, Vec<usize>)>,
    /// The oldest tag that holds the commit itself.
    pub first_release: Option<String>,
    /// Whether some patches could not be compared, for want of their files.
    pub lacks_patches: bool,
}

impl Repository {
    /// Which of the [`references`](Repository::references) and of `more` hold the commit `id`.
    pub fn holders(&self, id: &str, more: Vec<NamedCommit>) -> Result<Holders> {
        let graph = self.reference_graph(self.history()?)?;
        let Some(number) = graph.number(id)? else { return Ok(Holders::default()) };
        let commit = self.commit(id)?;
        let candidates = candidates(&graph, number, commit.authored.seconds)?;
        let mut holders =
            Holders { first_release: graph.first_release(number)?, ..Holders::default() };
        holders.commits.push((id.to_owned(), Evidence::Itself));
        let named = self.copies_by_trailer(&graph, &commit, &candidates)?;
        holders.commits.extend(named.into_iter().map(|id| (id, Evidence::Trailer)));
        for copy in self.copies_by_patch(&graph, id, candidates)? {
            match copy {
                Ok(id) if holders.commits.iter().any(|(known, _)| *known == id) => {}
                Ok(id) => holders.commits.push((id, Evidence::PatchId)),
                Err(Error::MissingObject(_) | Error::TooLarge { .. } | Error::Absent(_)) => {
                    holders.lacks_patches = true;
                }
                Err(error) => return Err(error),
            }
        }

        let mut references = graph.references.clone();
        for reference in more {
            references.extend(graph.number(&reference.commit)?.map(|tip| (reference, tip)));
        }
        let mut held = vec![Vec::new(); references.len()];
        for (index, (id, _)) in holders.commits.iter().enumerate() {
            let Some(number) = graph.number(id)? else { continue };
            let descendants = descendants(&graph, number)?;
            for ((_, tip), held) in references.iter().zip(&mut held) {
                held.extend(descendants.contains(*tip as usize).then_some(index));
            }
        }
        let all = references.into_iter().map(|(reference, _)| reference).zip(held);
        holders.references = all.filter(|(_, held)| !held.is_empty()).collect();
        Ok(holders)
    }

    /// The commits that trailers link with `commit`, in either direction and through each other.
    fn copies_by_trailer(
        &self,
        graph: &ReferenceGraph,
        commit: &Commit,
        candidates: &FixedBitSet,
    ) -> Result<Vec<String>> {
        let (mut cursor, mut reader) =
            (graph.history.cursor(), self.objects().map(|it| it.reader()));
        let mut copies = Vec::new();
        for number in candidates.ones().map(|number| number as u32) {
            self.progress().check()?;
            let Commit { id, message, .. } = match (graph.uncached(number), &mut reader) {
                (Some(uncached), Ok(reader)) => reader.commit(uncached.id)?,
                _ => cursor.commit(number)?,
            };
            let originals = originals(&message);
            copies.extend((!originals.is_empty()).then_some((id, originals)));
        }

        // An original links its copies even where this repository does not have it.
        let (mut found, mut names) = (Vec::new(), vec![commit.id.clone()]);
        let mut next = vec![(commit.id.clone(), originals(&commit.message))];
        while !next.is_empty() {
            for (id, originals) in next {
                let known = originals.iter().filter_map(|it| self.find("", it).ok());
                for id in known.chain([id.clone()]) {
                    found.extend((id != commit.id && !found.contains(&id)).then_some(id));
                }
                names.extend(originals.into_iter().chain([id]));
            }
            let is_named =
                |id: &String| names.iter().any(|it| it.starts_with(id) || id.starts_with(it));
            let linked =
                copies.extract_if(.., |(id, from)| is_named(id) || from.iter().any(is_named));
            // A copy may squash several commits, which are no copies of each other.
            next = linked
                .map(|(id, from)| (id, if from.len() > 1 { Vec::new() } else { from }))
                .collect();
        }
        Ok(found)
    }

    /// The candidates with the patch of the commit `id`, and the errors of those that may have it.
    fn copies_by_patch(
        &self,
        graph: &ReferenceGraph,
        id: &str,
        mut candidates: FixedBitSet,
    ) -> Result<Vec<Result<String>>> {
        let objects = match self.objects() {
            _ if candidates.is_clear() => return Ok(Vec::new()),
            Err(Error::Unsupported(_)) => return Ok(Vec::new()),
            Err(absent) => return Ok(vec![Err(absent)]),
            Ok(objects) => objects,
        };
        let patch = match Patch::of(objects.commit_named(id)?, &mut objects.reader()) {
            Ok(Some(patch)) => patch,
            Ok(None) => return Ok(Vec::new()),
            Err(error) => return Ok(vec![Err(error)]),
        };
        let mut touching = FixedBitSet::with_capacity(graph.count() as usize);
        touching.insert_range(graph.history.count() as usize..);
        touching.extend(graph.history.without_trees().map(|number| number as usize));
        touching.extend(graph.history.touches(patch.path())?.iter().map(|it| it.commit as usize));
        candidates.intersect_with(&touching);

        let examine = |reader: &mut _, number: usize| {
            self.progress().check()?;
            let id: Id = match graph.uncached(number as u32) {
                Some(uncached) => uncached.id,
                None => {
                    graph.history.commit(number as u32)?.id.parse().or(Err(Error::DamagedCache))?
                }
            };
            Ok(patch.is_made_by(id, reader)?.then(|| id.to_string()))
        };
        let numbers = Vec::from_iter(candidates.ones()).into_par_iter();
        Ok(numbers.map_init(|| objects.reader(), examine).filter_map(Result::transpose).collect())
    }
}

/// The commits that may be copies of the one with this number, which was written at `authored`.
fn candidates(graph: &ReferenceGraph, number: u32, authored: i64) -> Result<FixedBitSet> {
    let mut ancestors = FixedBitSet::with_capacity(graph.count() as usize);
    graph.walk(number, |at| !ancestors.put(at))?;
    let mut reached = ancestors.clone();
    for &(_, tip) in &graph.references {
        graph.walk(tip, |at| !reached.put(at))?;
    }
    reached.difference_with(&ancestors);
    reached.difference_with(&descendants(graph, number)?);
    let cached = graph.history.graph()?;
    let time = |at: u32| graph.uncached(at).map(|it| it.committed).or(cached.committed(at));
    Ok(reached.ones().filter(|&at| time(at as u32) >= Some(authored)).collect())
}

/// A commit and all that reach it.
fn descendants(graph: &ReferenceGraph, number: u32) -> Result<FixedBitSet> {
    let mut found = FixedBitSet::with_capacity(graph.count() as usize);
    found.insert(number as usize);
    for later in number + 1..graph.count() {
        let reaches = graph.parents(later)?.iter().any(|&parent| found.contains(parent as usize));
        found.set(later as usize, reaches);
    }
    Ok(found)
}

/// The whole or short ids that a message says that its commit was copied from.
fn originals(message: &str) -> Vec<String> {
    let named = |line: &str, (before, after): (&str, &str)| {
        let starts_with = |text: &str, start: &str| {
            text.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start))
        };
        let rest = starts_with(line, before).then(|| &line[before.len()..])?;
        let (id, rest) = rest.split_at(rest.bytes().take_while(u8::is_ascii_hexdigit).count());
        (id.len() >= SHORTEST_ID && starts_with(rest, after)).then(|| id.to_ascii_lowercase())
    };
    let in_line = |line: &str| TRAILERS.into_iter().find_map(|it| named(line.trim_start(), it));
    message.lines().filter_map(in_line).collect()
}

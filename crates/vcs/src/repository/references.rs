//! All branches and tags with the commits that they reach, whether the cache has those or not.

use std::sync::{Arc, OnceLock};

use fixedbitset::FixedBitSet;
use foldhash::{HashMap, HashSet};

use super::{Repository, Source, current};
use crate::cache::Progress;
use crate::git::{Id, Objects, Reader, ReferenceKind};
use crate::{Error, History, Result, VersionKey, without_strays};

/// A branch or a tag.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedCommit {
    pub name: String,
    pub is_tag: bool,
    /// The id of its commit.
    pub commit: String,
    /// When that was committed, in seconds since 1970.
    pub time: i64,
}

/// The cache's graph, and numbered after it the commits that only other references reach. Of those
/// no tree is read, so that a clone with thousands of maintenance releases stays affordable.
pub(super) struct ReferenceGraph {
    pub(super) history: Arc<History>,
    /// What the references pointed at when this was made.
    targets: Vec<(String, Id)>,
    /// With the numbers of their commits.
    pub(super) references: Vec<(NamedCommit, u32)>,
    uncached: Vec<UncachedCommit>,
    numbers: HashMap<Id, u32>,
    /// For each commit, an index into `references`.
    first_releases: OnceLock<Vec<Option<u32>>>,
}

pub(super) struct UncachedCommit {
    pub(super) id: Id,
    pub(super) committed: i64,
    parents: Vec<u32>,
}

impl Repository {
    /// The tags by version, and then the branches, local ones first. Without Git's own files, the only branch that is
    /// known is the one that was checked out.
    pub fn references(&self) -> Result<Vec<NamedCommit>> {
        let mut all = match &*self.source {
            Source::Git(_, objects) => git_references(&current(objects))?,
            Source::Backend(_) | Source::Absent(..) => cached_references(&*self.history()?)?,
        };
        all.sort_by_cached_key(|it| {
            (!it.is_tag, it.name.contains('/') && !it.is_tag, VersionKey::new(&it.name))
        });
        Ok(all)
    }

    /// For each commit, the oldest tag that holds it. Where tags have versions, only those count.
    pub fn first_releases(&self, ids: &[&str]) -> Result<Vec<Option<String>>> {
        let history = self.history()?;
        let numbers =
            ids.iter().map(|id| history.number(id)).collect::<Result<Option<Vec<_>>>>()?;
        let Some(numbers) = numbers else {
            let graph = self.reference_graph(history)?;
            let release =
                |id: &&str| graph.number(id)?.map_or(Ok(None), |it| graph.first_release(it));
            return ids.iter().map(release).collect();
        };
        // Every blame and commit asks, and the graph may take seconds to read, so the answers for
        // the cached commits are kept on disk: where each run of them starts, and its release.
        let state = format!("{:?}", (history.edition(), history.count(), self.objects().is_ok()));
        let runs: Vec<(u32, Option<String>)> =
            self.cache.memo().get_or(&["releases", &state], || {
                let graph = self.reference_graph(Arc::clone(&history))?;
                let places = graph.first_releases()?;
                let starts_run =
                    |&at: &u32| at == 0 || places[at as usize - 1] != places[at as usize];
                let starts = (0..history.count()).filter(starts_run);
                starts.map(|start| Ok((start, graph.first_release(start)?))).collect()
            })?;
        let release =
            |number| runs[..runs.partition_point(|run| run.0 <= number)].last()?.1.clone();
        Ok(numbers.into_iter().map(release).collect())
    }

    /// Whether some tags are known by name only. Without Git's own files, those of other branches are.
    pub fn lacks_tagged_commits(&self) -> Result<bool> {
        let history = self.history()?;
        Ok(self.objects().is_err() && history.tags()?.count() < history.scan()?.tags.len())
    }

    /// The commits of `history` that the commit `id` reaches. That itself may be outside it.
    pub fn ancestors_in(&self, history: &History, id: &str) -> Result<FixedBitSet> {
        let mut reached = FixedBitSet::with_capacity(history.count() as usize);
        let (mut pending, mut seen) = (vec![id.to_owned()], HashSet::default());
        while let Some(id) = pending.pop() {
            self.progress().check()?;
            match history.number(&id)? {
                Some(number) => history.graph()?.mark_ancestors(number, &mut reached),
                None if seen.insert(id.clone()) => pending.extend(self.commit(&id)?.parents),
                None => {}
            }
        }
        Ok(reached)
    }

    pub(super) fn reference_graph(&self, history: Arc<History>) -> Result<Arc<ReferenceGraph>> {
        let objects = self.objects().ok();
        let targets = objects.as_ref().map(|it| it.targets()).transpose()?.unwrap_or_default();
        let kept = self.reference_graph.lock().clone();
        if let Some(graph) =
            kept.filter(|it| Arc::ptr_eq(&it.history, &history) && it.targets == targets)
        {
            return Ok(graph);
        }
        let (references, uncached, numbers, first_releases) = Default::default();
        let mut graph =
            ReferenceGraph { history, targets, references, uncached, numbers, first_releases };
        let mut reader = objects.map(|objects| objects.reader());
        for reference in self.references()? {
            if let (Some(reader), Ok(tip)) = (&mut reader, reference.commit.parse()) {
                graph.extend(tip, reader, self.progress())?;
            }
            let number = graph.number(&reference.commit)?;
            graph.references.extend(number.map(|number| (reference, number)));
        }
        Ok(self.reference_graph.lock().insert(Arc::new(graph)).clone())
    }
}

fn git_references(objects: &Objects) -> Result<Vec<NamedCommit>> {
    let all = objects.references()?;
    let tags = all.iter().filter(|it| it.kind == ReferenceKind::Tag);
    let tags: HashSet<&str> = tags.map(|it| &*it.name).collect();
    let named = all.iter().filter(|it| !it.name.ends_with("/HEAD")).map(|it| NamedCommit {
        name: match it.kind {
            // Git gives a shared name to the tag.
            ReferenceKind::Branch if tags.contains(&*it.name) => format!("heads/{}", it.name),
            _ => it.name.clone(),
        },
        is_tag: it.kind == ReferenceKind::Tag,
        commit: it.commit.to_string(),
        time: it.time,
    });
    Ok(named.collect())
}

fn cached_references(history: &History) -> Result<Vec<NamedCommit>> {
    let (scan, graph) = (history.scan()?, history.graph()?);
    let tags = scan.tags.iter().map(|tag| (&tag.name, true, &tag.commit));
    let branch = scan.branch.iter().flat_map(|name| scan.heads.iter().map(move |id| (name, id)));
    let describe = |(name, is_tag, commit): (&String, bool, &String)| {
        let time = history.number(commit)?.and_then(|number| graph.committed(number));
        let (name, commit) = (name.clone(), commit.clone());
        Ok(NamedCommit { name, is_tag, commit, time: time.unwrap_or_default() })
    };
    tags.chain(branch.map(|(name, id)| (name, false, id))).map(describe).collect()
}

impl ReferenceGraph {
    pub(super) fn count(&self) -> u32 {
        self.history.count() + self.uncached.len() as u32
    }

    pub(super) fn number(&self, id: &str) -> Result<Option<u32>> {
        let uncached = || self.numbers.get(&id.parse::<Id>().ok()?).copied();
        Ok(self.history.number(id)?.or_else(uncached))
    }

    pub(super) fn uncached(&self, number: u32) -> Option<&UncachedCommit> {
        self.uncached.get(number.checked_sub(self.history.count())? as usize)
    }

    pub(super) fn parents(&self, number: u32) -> Result<&[u32]> {
        match self.uncached(number) {
            Some(commit) => Ok(&commit.parents),
            None => Ok(self.history.graph()?.parents(number)),
        }
    }

    /// Visits a commit and its ancestors, but goes past none for which `enter` says no.
    pub(super) fn walk(&self, tip: u32, mut enter: impl FnMut(usize) -> bool) -> Result<()> {
        let mut pending = vec![tip];
        while let Some(number) = pending.pop() {
            if enter(number as usize) {
                pending.extend(self.parents(number)?);
            }
        }
        Ok(())
    }

    /// Numbers the commits that are new among `tip` and its ancestors, parents first.
    fn extend(&mut self, tip: Id, reader: &mut Reader, progress: Progress) -> Result<()> {
        let (mut pending, mut seen) = (vec![(tip, None)], HashSet::default());
        while let Some((id, read)) = pending.pop() {
            if let Some((committed, parents)) = read {
                let number = |parent: String| self.number(&parent).transpose();
                let parents = Vec::into_iter(parents).filter_map(number).collect::<Result<_>>()?;
                self.numbers.insert(id, self.count());
                self.uncached.push(UncachedCommit { id, committed, parents });
            } else if self.number(&id.to_string())?.is_none() && seen.insert(id) {
                progress.check()?;
                let commit = match reader.commit(id) {
                    // A broken branch must not hide what the others hold.
                    Err(Error::MissingObject(_) | Error::Damaged(_)) => continue,
                    commit => commit?,
                };
                pending.push((id, Some((commit.committed.seconds, commit.parents.clone()))));
                pending
                    .extend(commit.parents.iter().flat_map(|it| it.parse()).map(|it| (it, None)));
            }
        }
        Ok(())
    }

    pub(super) fn first_release(&self, number: u32) -> Result<Option<String>> {
        let place = self.first_releases()?[number as usize];
        Ok(place.map(|place| self.references[place as usize].0.name.clone()))
    }

    fn first_releases(&self) -> Result<&[Option<u32>]> {
        if let Some(known) = self.first_releases.get() {
            return Ok(known);
        }
        let tags = (0_u32..).zip(&self.references).filter(|(_, it)| it.0.is_tag);
        let keyed =
            tags.map(|(place, (tag, tip))| (VersionKey::new(&tag.name), (place, *tip, tag.time)));
        let mut tags = Vec::from_iter(keyed);
        if tags.iter().any(|(key, _)| key.series().is_some()) {
            tags.retain(|(key, _)| key.series().is_some());
        }
        let series = tags.chunk_by(|a, b| a.0.series() == b.0.series());
        let releases: HashSet<_> =
            series.flat_map(|it| without_strays(it, |(_, _, time)| time)).collect();
        // A stray tag is named only for the commits that no release holds.
        tags.sort_by_key(|&(_, tag @ (_, _, time))| (!releases.contains(&tag), time));
        let mut firsts = vec![None; self.count() as usize];
        for (_, (place, tip, _)) in tags {
            self.walk(tip, |at| firsts[at].is_none() && firsts[at].replace(place).is_none())?;
        }
        Ok(self.first_releases.get_or_init(|| firsts))
    }
}

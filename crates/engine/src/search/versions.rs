//! The order of a search of several revisions: each file's versions together, the lowest first.

use std::ops::Range;

use fathom_store::{Candidate, FileId, Order, WORKING_TREE};
use foldhash::{HashMap, HashSet};

use super::Matches;
use super::order::BATCH;
use crate::Result;

pub(super) struct Versions {
    candidates: Vec<Candidate>,
    /// Where the versions of each file start.
    starts: Vec<usize>,
}

impl Versions {
    pub(super) fn slice(&self, places: Range<usize>) -> &[Candidate] {
        let up_to_end = &self.candidates[..places.end.min(self.candidates.len())];
        up_to_end.get(places.start..).unwrap_or_default()
    }

    pub(super) fn one_of_each(&self) -> impl Iterator<Item = FileId> {
        self.starts.iter().map(|&start| self.candidates[start].file)
    }
}

impl Matches<'_> {
    /// How many paths match. That is less than the [`total`](Matches::total) where a file matches in
    /// several versions, unless the order is by time.
    pub fn path_total(&self) -> usize {
        self.versions.as_ref().map_or(self.total(), |versions| versions.starts.len())
    }

    /// The places of all the versions of the paths at these places.
    pub fn places_of_paths(&self, paths: Range<usize>) -> Range<usize> {
        let Some(Versions { starts, .. }) = &self.versions else { return paths };
        let place = |path: usize| starts.get(path).copied().unwrap_or(self.total());
        place(paths.start)..place(paths.end)
    }

    /// A file stands where its best version did.
    pub(super) fn group_versions(&mut self) -> Result<()> {
        let (reader, asked) = (&*self.snapshot.reader, &self.compiled.scope.revisions);
        if asked.numbers().nth(1).is_none() || self.compiled.plan.order == Order::Modified {
            return Ok(());
        }
        // One revision of each of several repositories gives no file two versions.
        let (revisions, mut folders) = (&reader.source_meta()?.revisions, HashSet::default());
        let is_alone = |number: u32| {
            number != WORKING_TREE
                && revisions.get(number as usize).is_some_and(|it| folders.insert(it.folder()))
        };
        if asked.numbers().all(is_alone) {
            return Ok(());
        }
        let (best, all) = (self.slice(0..BATCH)?, self.selection.slice(0..self.total())?);
        let mut groups: HashMap<&str, usize> = HashMap::default();
        let mut group_of = |candidate: &Candidate| {
            let next = groups.len();
            *groups.entry(reader.facts(candidate.file).path).or_insert(next)
        };
        best.iter().for_each(|candidate| _ = group_of(candidate));
        let places = self.snapshot.revision_places()?;
        let lowest = |candidate: &Candidate| {
            let own = reader.facts(candidate.file).revisions.numbers();
            own.filter(|&it| asked.contains(it)).filter_map(|it| places.get(it as usize)).min()
        };
        let mut keyed = Vec::from_iter(all.iter().map(|it| (group_of(it), lowest(it), *it)));
        keyed.sort_by_key(|&(group, lowest, _)| (group, lowest));
        let starts = (0..keyed.len()).filter(|&at| at == 0 || keyed[at - 1].0 != keyed[at].0);
        let (starts, candidates) = (starts.collect(), keyed.iter().map(|it| it.2).collect());
        self.versions = Some(Versions { candidates, starts });
        Ok(())
    }
}

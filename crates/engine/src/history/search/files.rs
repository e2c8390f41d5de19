//! From the commits that a term finds in one repository to the files that have them.

use fathom_store::{Facts, Scope};
use fathom_vcs::{Step, Steps};
use rayon::prelude::*;

use super::check;
use super::lineage::Estimate;
use super::terms::{Searched, Tip};
use crate::history::view::View;
use crate::{Result, SearchOptions};

/// Fewer files are not worth a thread.
const LEAST_SHARE: usize = 64;

impl<'a> Searched<'a> {
    /// For each term, the files of this repository that have one of its commits.
    pub(super) fn files(
        &self,
        scope: &Scope,
        options: &SearchOptions,
    ) -> Result<Vec<Vec<Facts<'a>>>> {
        let View { snapshot, checkout, .. } = self.view;
        let (reader, source_meta) = (&*snapshot.reader, snapshot.reader.source_meta()?);
        let (renames, mut own) = (self.view.history.renames()?, String::new());
        // Most files were neither changed by the commits nor ever moved.
        let files = reader.files_under(&checkout.folder, scope).filter(|(_, path)| {
            checkout.write_own_path(path, &mut own);
            (renames.contains_key(&own) || self.touches.iter().any(|it| it.contains(&own)))
                && source_meta.checkout_of(path).is_some_and(|it| it.folder == checkout.folder)
        });
        let files: Vec<Facts<'a>> = files.map(|(file, _)| reader.facts(file)).collect();
        let of_term = |term: usize| {
            let (mut open, mut found) = (files.clone(), Vec::new());
            for tip in self.tips.iter().filter(|tip| !tip.reached.is_disjoint(&self.sets[term])) {
                let has_one = |file: &Facts<'_>| {
                    check(options)?;
                    Ok(file.revisions.contains(tip.revision)
                        && self.has_commit(term, file.path, tip)?)
                };
                let verdicts = open.par_iter().with_min_len(LEAST_SHARE).map(has_one);
                let mut verdicts = verdicts.collect::<Result<Vec<bool>>>()?.into_iter();
                found.extend(open.extract_if(.., |_| verdicts.next() == Some(true)));
            }
            Ok(found)
        };
        (0..self.sets.len()).map(of_term).collect()
    }

    fn has_commit(&self, term: usize, path: &str, tip: &Tip) -> Result<bool> {
        let estimate = self.estimate(term, path, tip)?;
        Ok(!estimate.certain.is_empty() || !self.settle(estimate, term, path, tip)?.is_empty())
    }

    /// The commits of a term that are in the history of a file, some perhaps twice.
    pub(super) fn commits_of(&self, term: usize, path: &str, tip: &Tip) -> Result<Vec<u32>> {
        self.settle(self.estimate(term, path, tip)?, term, path, tip)
    }

    fn estimate(&self, term: usize, path: &str, tip: &Tip) -> Result<Estimate> {
        let (own, renames) = (self.view.checkout.own_path(path), self.view.history.renames()?);
        Ok(self.touches[term].estimate(&own, &tip.reached, renames))
    }

    fn settle(&self, estimate: Estimate, term: usize, path: &str, tip: &Tip) -> Result<Vec<u32>> {
        let mut commits = estimate.certain;
        if estimate.has_doubts {
            // A line counts only for the file that has it.
            let counts = |step: &Step| match self.hits[term][..] {
                [] => self.sets[term].contains(step.number as usize),
                _ => self.touches[term].has(step.path(), step.number),
            };
            let logged = self.steps_of(path, tip)?.steps.into_iter().filter(counts);
            commits.extend(logged.map(|step| step.number));
        }
        Ok(commits)
    }

    /// The log of a file.
    pub(super) fn steps_of(&self, path: &str, tip: &Tip) -> Result<Steps> {
        let mut log = self.view.history.steps_of(&self.view.checkout.own_path(path), tip.commit)?;
        self.view.hide_names(&mut log);
        Ok(log)
    }

    /// The searched revisions that hold a file, newest first.
    pub(super) fn tips_of(&self, file: Facts<'_>) -> impl Iterator<Item = &Tip> {
        self.tips.iter().filter(move |tip| file.revisions.contains(tip.revision))
    }
}

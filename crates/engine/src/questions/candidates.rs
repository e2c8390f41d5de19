//! Chooses the files that are worth reading, from postings and paths alone.

use std::collections::BTreeMap;

use fathom_store::{CHUNK_LENGTH, FileId};
use fixedbitset::FixedBitSet;
use rayon::prelude::*;

use super::Question;
use super::paths::PathScorer;
use super::signals::{Signal, Signals, keep_best, select_best};
use crate::{Result, Snapshot};

/// For how many files the chunks are compared, which costs more than the other signals.
const SHORTLIST: usize = 1000;
/// How many files one task weighs.
const FILES_PER_TASK: usize = 8 * SHORTLIST;
/// How many chunks of a file are read.
const MOST_CHUNKS: usize = 6;

pub(super) struct Candidate {
    pub(super) file: FileId,
    pub(super) signals: Signals,
}

/// The files that hold or define each term, with the term's weight.
struct TermSets<'a> {
    holding: Vec<(&'a FixedBitSet, f32)>,
    defining: Vec<(&'a FixedBitSet, f32)>,
}

impl<'a> TermSets<'a> {
    fn new(question: &'a Question<'_>) -> TermSets<'a> {
        let holding = question.holders.iter().map(|it| it.files()).zip(question.weights);
        let defining = question.definers.iter().zip(question.weights);
        let defining = defining.filter_map(|(it, weight)| Some((it.as_ref()?.files(), weight)));
        TermSets { holding: holding.collect(), defining: defining.collect() }
    }

    fn weigh(&self, FileId(file): FileId, signals: &mut Signals) {
        let share = |sets: &[(&FixedBitSet, f32)]| {
            sets.iter().fold(0.0, |sum, (set, weight)| sum + weight * f32::from(set.contains(file)))
        };
        signals[Signal::Present] = share(&self.holding);
        signals[Signal::Defines] = share(&self.defining);
    }
}

/// The best `count` of `files`, among those that the caller `admits`.
pub(super) fn choose(
    snapshot: &Snapshot,
    question: &Question<'_>,
    files: &[FileId],
    count: usize,
    admits: &(dyn Fn(FileId) -> bool + Sync),
) -> Result<Vec<Candidate>> {
    let (sets, facts) = (TermSets::new(question), snapshot.reader.all_facts()?);
    let best_of = |files: &[FileId]| {
        let (mut paths, mut scores) = (PathScorer::new(question), Vec::new());
        for &file in files {
            let mut signals = paths.weigh(facts(file));
            sets.weigh(file, &mut signals);
            if signals[Signal::Present] + signals[Signal::FileName] > 0.0 && admits(file) {
                scores.push((signals.before_reading(), file));
            }
        }
        select_best(&mut scores, SHORTLIST, |&file| file);
        scores.to_vec()
    };
    let mut shortlist = files.par_chunks(FILES_PER_TASK).map(best_of).collect::<Vec<_>>().concat();
    select_best(&mut shortlist, SHORTLIST, |&file| file);
    // Neighbours share their folders, and the pages of the index.
    shortlist.sort_unstable_by_key(|&(_, file)| file);
    snapshot.cancellation.check()?;

    let weigh = |paths: &mut _, &(_, file): &(f32, FileId)| {
        let size = snapshot.reader.text_size(file)?.bytes;
        let mut signals = PathScorer::weigh(paths, facts(file));
        sets.weigh(file, &mut signals);
        weigh_chunks(question, file, size as f32 / CHUNK_LENGTH as f32, &mut signals);
        Ok((size > 0).then(|| (signals.before_reading(), Candidate { file, signals })))
    };
    let weighed = shortlist.par_iter().map_init(|| PathScorer::new(question), weigh);
    let mut candidates: Vec<_> = weighed.filter_map(Result::transpose).collect::<Result<_>>()?;
    keep_best(&mut candidates, count, |candidate| candidate.file);
    Ok(candidates.into_iter().map(|(_, candidate)| candidate).collect())
}

/// `length` is about how many chunks the file has.
fn weigh_chunks(question: &Question<'_>, file: FileId, length: f32, signals: &mut Signals) {
    let mut scores = Vec::new();
    for (holders, weight) in question.holders.iter().zip(question.weights) {
        let chunks = holders.chunks(file);
        scores.resize(chunks.last().map_or(0, |last| last + 1).max(scores.len()), 0.0);
        chunks.iter().for_each(|&chunk| scores[chunk] += weight);
        signals[Signal::Spread] += weight * (chunks.len() as f32 / (length + 1.0)).min(1.0);
    }
    signals[Signal::BestChunk] = scores.into_iter().fold(0.0, f32::max);
    signals[Signal::Size] = (length + 0.1).ln();
}

/// The first chunk of a file, and those with the most terms.
pub(super) fn chunks_to_read(question: &Question<'_>, file: FileId) -> Vec<usize> {
    let mut scores = BTreeMap::<usize, f32>::new();
    for (holders, weight) in question.holders.iter().zip(question.weights) {
        holders.chunks(file).into_iter().for_each(|it| *scores.entry(it).or_default() += weight);
    }
    let definers = question.definers.iter().flatten();
    // A file's opening says what it is for.
    for chunk in definers.filter_map(|it| it.chunks(file).first().copied()).chain([0]) {
        *scores.entry(chunk).or_default() += 1.0;
    }
    let mut scores = Vec::from_iter(scores.into_iter().map(|(chunk, score)| (score, chunk)));
    keep_best(&mut scores, MOST_CHUNKS, |&chunk| chunk);
    scores.into_iter().map(|(_, chunk)| chunk).collect()
}

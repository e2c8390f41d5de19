//! Chooses the files that are worth reading, from postings and paths alone.

use std::collections::BTreeMap;

use fathom_store::{CHUNK_LENGTH, FileId};
use rayon::prelude::*;

use super::Question;
use super::holders::Holders;
use super::paths::PathScorer;
use super::signals::{Signal, Signals, keep_best};
use crate::{Result, Snapshot};

/// For how many files the chunks are compared, which costs more than the other signals.
const SHORTLIST: usize = 1000;
/// How many chunks of a file are read.
const MOST_CHUNKS: usize = 6;

pub(super) struct Candidate {
    pub(super) file: FileId,
    pub(super) signals: Signals,
    /// The chunks to read: the first, and those with the most terms.
    pub(super) chunks: Vec<usize>,
}

/// The best `count` of `files`, which are rising, among those that the caller `admits`.
pub(super) fn choose(
    snapshot: &Snapshot,
    question: &Question,
    files: &[FileId],
    count: usize,
    admits: &dyn Fn(FileId) -> bool,
) -> Result<Vec<Candidate>> {
    let present = share_by_file(question, &question.holders, files);
    let defined = share_by_file(question, &question.definers, files);
    let signals_of = |mut signals: Signals, place: usize| {
        (signals[Signal::Present], signals[Signal::Defines]) = (present[place], defined[place]);
        signals
    };
    let facts = |place: usize| snapshot.reader.facts(files[place]);
    let scores = (0..files.len()).into_par_iter().map_init(
        || PathScorer::new(question),
        |paths, place| {
            let signals = signals_of(paths.weigh(facts(place)), place);
            let has_a_term = signals[Signal::Present] + signals[Signal::FileName] > 0.0;
            has_a_term.then(|| (signals.before_reading(), place))
        },
    );
    let mut shortlist: Vec<(f32, usize)> = scores.flatten_iter().collect();
    shortlist.retain(|&(_, place)| admits(files[place]));
    keep_best(&mut shortlist, SHORTLIST, |&place| place);
    snapshot.cancellation.check()?;

    let (mut candidates, mut paths) = (Vec::new(), PathScorer::new(question));
    for (_, place) in shortlist {
        let (file, size) = (files[place], snapshot.reader.text_size(files[place])?.bytes);
        if size > 0 {
            let signals = signals_of(paths.weigh(facts(place)), place);
            let mut candidate = Candidate { file, signals, chunks: Vec::new() };
            candidate.weigh_chunks(question, size as f32 / CHUNK_LENGTH as f32);
            candidates.push((candidate.signals.before_reading(), candidate));
        }
    }
    keep_best(&mut candidates, count, |candidate| candidate.file);
    Ok(candidates.into_iter().map(|(_, candidate)| candidate).collect())
}

/// For each of `files`, the weight of the terms whose `holders` it is among.
fn share_by_file(question: &Question, holders: &[Holders], files: &[FileId]) -> Vec<f32> {
    let mut shares = vec![0.0; files.len()];
    for (holders, weight) in holders.iter().zip(question.weights) {
        let mut rest = files.iter().zip(&mut shares);
        for holder in holders.files() {
            if let Some((_, share)) = rest.find(|&(&file, _)| file == holder) {
                *share += weight;
            }
        }
    }
    shares
}

impl Candidate {
    /// `length` is about how many chunks the file has.
    fn weigh_chunks(&mut self, question: &Question, length: f32) {
        let mut scores = BTreeMap::<usize, f32>::new();
        for (holders, weight) in question.holders.iter().zip(question.weights) {
            let chunks = holders.chunks(self.file);
            chunks.iter().for_each(|&chunk| *scores.entry(chunk).or_default() += weight);
            self.signals[Signal::Spread] +=
                weight * (chunks.len() as f32 / (length + 1.0)).min(1.0);
        }
        self.signals[Signal::BestChunk] = scores.values().copied().fold(0.0, f32::max);
        self.signals[Signal::Size] = (length + 0.1).ln();

        // A file's opening says what it is for.
        let definitions = question.definers.iter().filter_map(|it| it.chunks(self.file).first());
        for &chunk in definitions.chain([&0]) {
            *scores.entry(chunk).or_default() += 1.0;
        }
        let mut scores = Vec::from_iter(scores.into_iter().map(|(chunk, score)| (score, chunk)));
        keep_best(&mut scores, MOST_CHUNKS, |&chunk| chunk);
        self.chunks = scores.into_iter().map(|(_, chunk)| chunk).collect();
    }
}

//! What speaks for a file, and how much. A score is the sum of the signals times their weights.
//!
//! Unless it says otherwise, a signal is a share of the question: the sum, over the terms that it
//! holds for, of their weights. `docs/performance.md` says what the table was fitted to.

use std::cmp::Ordering;
use std::ops::{Index, IndexMut};

use super::finder::Occurrence;
use super::terms::MOST_TERMS;

/// Declares [`Signal`] with its weights: before a file is read, and afterwards for a question of one
/// word and for a long one. The first names a thing, and the second describes what code does.
macro_rules! signals {
    ($($(#[$doc:meta])* $name:ident = [$before:literal, $short:literal, $long:literal],)*) => {
        #[derive(Clone, Copy)]
        pub(super) enum Signal {
            $($(#[$doc])* $name,)*
        }

        const BEFORE_READING: &[f32] = &[$($before,)*];
        const SHORT: &[f32] = &[$($short,)*];
        const LONG: &[f32] = &[$($long,)*];
    };
}

signals! {
    /// 1 for a test.
    Test = [-3.8, -4.4, -4.4],
    /// 1 for generated or vendored code.
    Foreign = [-2.3, -2.8, -2.8],
    /// 1 for documentation.
    Prose = [-3.6, -3.1, -3.1],
    /// 1 for data and settings.
    Data = [-3.2, -2.0, -2.0],
    /// The logarithm of its size.
    Size = [-0.3, 1.3, -1.0],
    /// The terms in its name.
    FileName = [4.7, 0.0, 0.8],
    /// How much of its name is terms.
    FileNameShare = [1.4, 5.3, 0.0],
    /// Whether its name has the first term, which is mostly the subject.
    FileNameFirst = [0.7, 1.6, 0.2],
    /// The name in the question that is all of its name.
    NamedAfter = [1.6, 0.5, 1.7],
    /// The other terms in its folders.
    Folder = [6.5, 5.0, 5.7],
    /// The terms that it holds.
    Present = [2.6, 0.0, 1.5],
    /// The names in the question that it defines.
    Defines = [4.4, 3.6, 1.3],
    /// The terms in its best chunk.
    BestChunk = [6.3, 0.0, 2.4],
    /// The terms, by the share of its chunks that hold each.
    Spread = [3.1, 0.0, 1.7],
    /// The terms by their frequency, as in BM25.
    Frequency = [0.0, 0.3, 5.2],
    /// The terms by the logarithm of their frequency, which keeps rising for a file's own subject.
    Density = [0.0, 0.3, 4.7],
    /// The terms by how often they stand right next to another, as in `pageCache`.
    Compound = [0.0, 0.0, 3.9],
    /// The most terms within a line or two.
    Sentence = [0.0, 0.0, 3.6],
    /// The terms by how early they first stand.
    Opening = [0.0, 2.0, 3.2],
    /// The terms in the name of its best symbol, by how much of that name they are.
    Symbol = [0.0, 1.8, 4.7],
}

/// From this many words on, a question is long.
const LONG_QUESTION: usize = 9;

#[derive(Clone, Default)]
pub(super) struct Signals([f32; LONG.len()]);

impl Signals {
    #[inline]
    pub(super) fn before_reading(&self) -> f32 {
        // The weights are constants, so the signals that take reading cost nothing here.
        let counted = self.0.iter().zip(BEFORE_READING).filter(|&(_, &weight)| weight != 0.0);
        counted.map(|(value, weight)| value * weight).sum()
    }

    /// For a question of so many `words`.
    pub(super) fn after_reading(&self, words: usize) -> f32 {
        let length = (words.clamp(1, LONG_QUESTION) - 1) as f32 / (LONG_QUESTION - 1) as f32;
        (1.0 - length) * dot(&self.0, SHORT) + length * dot(&self.0, LONG)
    }
}

impl Index<Signal> for Signals {
    type Output = f32;

    fn index(&self, signal: Signal) -> &f32 {
        &self.0[signal as usize]
    }
}

impl IndexMut<Signal> for Signals {
    fn index_mut(&mut self, signal: Signal) -> &mut f32 {
        &mut self.0[signal as usize]
    }
}

/// A number for each term of a question.
pub(super) type ByTerm = [f32; MOST_TERMS];

pub(super) fn dot(values: &[f32], weights: &[f32]) -> f32 {
    values.iter().zip(weights).map(|(value, weight)| value * weight).sum()
}

/// The greatest strength with which each term occurs.
pub(super) fn strongest<'a>(occurrences: impl IntoIterator<Item = &'a Occurrence>) -> ByTerm {
    let mut strengths = ByTerm::default();
    for occurrence in occurrences {
        strengths[occurrence.term] = occurrence.strength.max(strengths[occurrence.term]);
    }
    strengths
}

/// Keeps the `count` items with the greatest scores, in no order. Equals go by `key`.
pub(super) fn select_best<T, K: Ord>(
    items: &mut Vec<(f32, T)>,
    count: usize,
    key: impl Fn(&T) -> K,
) {
    if count < items.len() {
        items.select_nth_unstable_by(count, best_first(key));
        items.truncate(count);
    }
}

/// Like [`select_best`], and puts the best first.
pub(super) fn keep_best<T, K: Ord>(items: &mut Vec<(f32, T)>, count: usize, key: impl Fn(&T) -> K) {
    select_best(items, count, &key);
    items.sort_unstable_by(best_first(key));
}

fn best_first<T, K: Ord>(key: impl Fn(&T) -> K) -> impl Fn(&(f32, T), &(f32, T)) -> Ordering {
    move |a, b| b.0.total_cmp(&a.0).then_with(|| key(&a.1).cmp(&key(&b.1)))
}

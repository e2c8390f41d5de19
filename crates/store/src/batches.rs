//! Shares files among threads in runs of neighbours.
//!
//! Each run becomes a segment. Neighbours use the same words, so such a segment has a smaller
//! dictionary than one of files dealt out in turn.

use std::ops::Range;

use fathom_error::Result;
use parking_lot::Mutex;
use rayon::prelude::*;

/// Less than this is not worth a thread.
const SMALLEST_BATCH: u64 = 1 << 20;
/// Ordinary source of this size fits in one writer's memory.
const LARGEST_BATCH: u64 = 80 << 20;
/// What opening a file costs, in bytes read.
const FILE_OVERHEAD: u64 = 512;

/// The items of one thread.
pub struct Batch<'a, T> {
    items: &'a [T],
    /// For each batch, the items that nobody has taken yet.
    left: &'a Mutex<Vec<Range<usize>>>,
    number: usize,
    /// Whether it goes on with the items of others when its own are done.
    steals: bool,
    taken: Vec<usize>,
}

impl<'a, T> Batch<'a, T> {
    /// The items that it will give, unless it or another batch ends early.
    pub fn planned(&self) -> &'a [T] {
        &self.items[self.left.lock()[self.number].clone()]
    }
}

impl<'a, T> Iterator for Batch<'a, T> {
    type Item = &'a T;

    fn next(&mut self) -> Option<&'a T> {
        let mut left = self.left.lock();
        if self.steals && left[self.number].is_empty() {
            let longest = left.iter_mut().max_by_key(|run| run.len())?;
            let later_half = longest.start.midpoint(longest.end)..longest.end;
            longest.end = later_half.start;
            left[self.number] = later_half;
        }
        let index = left[self.number].next()?;
        self.taken.push(index);
        self.items.get(index)
    }
}

/// Calls `work` on batches of `items` in parallel. It gives one result for each item of its batch,
/// or none at all, and the results come back in the order of `items`.
pub fn map<T: Sync, U: Send>(
    items: &[T],
    size: impl Fn(&T) -> u64,
    work: impl Fn(&mut Batch<'_, T>) -> Result<Vec<U>> + Sync,
) -> Result<Vec<U>> {
    let cost = |item: &T| size(item).min(LARGEST_BATCH) + FILE_OVERHEAD;
    let runs = split(items, cost, rayon::current_num_threads() as u64);
    // Size says little about the time that a few files take, and one writer has room for them all.
    let steals = items.iter().map(cost).sum::<u64>() <= LARGEST_BATCH;
    let (count, left) = (runs.len(), &Mutex::new(runs));
    let run = |number| {
        let mut batch = Batch { items, left, number, steals, taken: Vec::new() };
        let results = work(&mut batch)?;
        Ok((batch.taken, results))
    };
    let done: Vec<_> =
        (0..count).into_par_iter().with_max_len(1).map(run).collect::<Result<_>>()?;
    if !steals {
        return Ok(done.into_iter().flat_map(|(_, results)| results).collect());
    }
    let mut numbered: Vec<(usize, U)> =
        done.into_iter().flat_map(|(taken, results)| taken.into_iter().zip(results)).collect();
    numbered.sort_by_key(|&(index, _)| index);
    Ok(numbered.into_iter().map(|(_, result)| result).collect())
}

/// Batches of about equal size, in a number that keeps all threads busy to the end.
fn split<T>(items: &[T], cost: impl Fn(&T) -> u64, threads: u64) -> Vec<Range<usize>> {
    let total: u64 = items.iter().map(&cost).sum();
    let most = total / SMALLEST_BATCH;
    let count = total.div_ceil(LARGEST_BATCH).next_multiple_of(threads).min(most).max(1);
    let share = total.div_ceil(count);

    let (mut batches, mut start, mut so_far) = (Vec::new(), 0, 0);
    for (index, item) in items.iter().enumerate() {
        so_far += cost(item);
        if so_far >= share * (batches.len() as u64 + 1) || index + 1 == items.len() {
            batches.push(start..index + 1);
            start = index + 1;
        }
    }
    batches
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lengths(megabytes: usize, threads: u64) -> Vec<usize> {
        let items = vec![1 << 20; megabytes];
        split(&items, |&size| size, threads).iter().map(|batch| batch.len()).collect()
    }

    #[test]
    fn batches_are_even_and_neither_tiny_nor_huge() {
        assert_eq!(lengths(0, 2), [0; 0]);
        assert_eq!(lengths(1, 8), [1]);
        assert_eq!(lengths(6, 2), [3, 3]);
        assert_eq!(lengths(5, 8), [1; 5]);
        assert_eq!(lengths(64, 8), [8; 8]);
        assert_eq!(lengths(140, 2), [70, 70]);
        assert_eq!(lengths(200, 2), [50; 4]);
    }

    #[test]
    fn a_batch_that_ends_early_takes_items_of_a_slower_one() {
        let items: Vec<usize> = (0..8).collect();
        let (has_begun, is_done) = (std::sync::Barrier::new(2), std::sync::Barrier::new(2));
        let work = |batch: &mut Batch<'_, usize>| {
            let is_slow = batch.planned()[0] == 0;
            let mut done = Vec::from_iter(batch.next().map(|&item| (item, is_slow)));
            has_begun.wait();
            if !is_slow {
                done.extend(batch.map(|&item| (item, is_slow)));
            }
            is_done.wait();
            Ok(done)
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(2).build().unwrap();
        let done = pool.install(|| map(&items, |_| 1 << 20, work)).unwrap();
        assert_eq!(done, Vec::from_iter((0..8).map(|item| (item, item == 0))));
    }
}

//! Which of some commits are in a file's history.
//!
//! Reading a file's log takes long enough to matter when all files are asked about. The paths that
//! the commits changed and the list of renames settle nearly every case without it.

use fathom_vcs::{History, Renames};
use fixedbitset::FixedBitSet;
use foldhash::{HashMap, HashSet};
use rayon::prelude::*;

use super::check;
use crate::{Result, SearchOptions};

/// Fewer commits are not worth a thread.
const LEAST_SHARE: usize = 128;

/// By path, the given commits that changed it.
#[derive(Default)]
pub(super) struct ChangesByPath(HashMap<Vec<u8>, Vec<u32>>);

/// What is known of a file without its log.
pub(super) struct Estimate {
    /// Commits that changed it under the name that it had at the time.
    pub(super) certain: Vec<u32>,
    /// Whether others changed one of its names, as a branch may have that was merged after a move.
    pub(super) has_doubts: bool,
}

impl ChangesByPath {
    /// Only the paths that `shows` holds for are kept.
    pub(super) fn read(
        history: &History,
        commits: &FixedBitSet,
        shows: impl Fn(&str) -> bool,
        options: &SearchOptions,
    ) -> Result<ChangesByPath> {
        let read_share = |numbers: &[u32]| {
            let (mut cursor, mut touches) = (history.cursor(), ChangesByPath::default());
            for &number in numbers {
                check(options)?;
                cursor.changed_paths(number, |path| touches.add(path, number))?;
            }
            Ok::<_, crate::Error>(touches)
        };
        let numbers: Vec<u32> = commits.ones().map(|number| number as u32).collect();
        let share = numbers.len().div_ceil(rayon::current_num_threads()).max(LEAST_SHARE);
        let shares = numbers.par_chunks(share).map(read_share);
        let mut touches = shares.try_reduce(ChangesByPath::default, |mut all, share| {
            if all.0.is_empty() {
                return Ok(share);
            }
            for (path, numbers) in share.0 {
                all.0.entry(path).or_default().extend(numbers);
            }
            Ok(all)
        })?;
        touches.0.retain(|path, _| str::from_utf8(path).is_ok_and(&shows));
        Ok(touches)
    }

    /// Commits must be added in the order of their numbers.
    pub(super) fn add(&mut self, path: &[u8], number: u32) {
        match self.0.get_mut(path) {
            Some(numbers) => numbers.push(number),
            None => drop(self.0.insert(path.to_vec(), vec![number])),
        }
    }

    pub(super) fn has(&self, path: &str, number: u32) -> bool {
        self.0.get(path.as_bytes()).is_some_and(|numbers| numbers.binary_search(&number).is_ok())
    }

    pub(super) fn contains(&self, path: &str) -> bool {
        self.0.contains_key(path.as_bytes())
    }

    /// For the file that is at `path` in a revision which has `reached` these commits.
    pub(super) fn estimate(
        &self,
        path: &str,
        reached: &FixedBitSet,
        renames: &Renames,
    ) -> Estimate {
        let is_reached = |number: &u32| reached.contains(*number as usize);
        let under = |name: &str| {
            self.0.get(name.as_bytes()).into_iter().flatten().copied().filter(is_reached)
        };

        // Parents have lower numbers, so each name has the numbers from its arrival to the next.
        let (mut certain, mut name, mut end) = (Vec::new(), Some(path), u32::MAX);
        while let Some(current) = name {
            let arrival =
                arrivals(renames, current).rfind(|(number, _)| *number < end && is_reached(number));
            let start = arrival.map_or(0, |&(number, _)| number);
            certain.extend(under(current).filter(|number| (start..end).contains(number)));
            (name, end) = (arrival.map(|(_, from)| &**from), start);
        }
        let possible: usize = names_of(renames, path).into_iter().map(|it| under(it).count()).sum();
        Estimate { has_doubts: possible > certain.len(), certain }
    }
}

fn arrivals<'a>(
    renames: &'a Renames,
    path: &str,
) -> impl DoubleEndedIterator<Item = &'a (u32, String)> + use<'a> {
    renames.get(path).into_iter().flatten()
}

/// `path`, and each path that a file has moved there from, at any remove.
fn names_of<'a>(renames: &'a Renames, path: &'a str) -> HashSet<&'a str> {
    let (mut names, mut waiting) = (HashSet::default(), vec![path]);
    while let Some(name) = waiting.pop() {
        if names.insert(name) {
            waiting.extend(arrivals(renames, name).map(|(_, from)| &**from));
        }
    }
    names
}

//! The functions that have been reached from each end, and the order of the work that is left.

use std::collections::BTreeMap;

use fathom_resolve::{FileId, Result};
use foldhash::{HashMap, HashSet};

use super::work::Work;
use super::{End, Step};
use crate::navigation::answers::HeapSize;
use crate::navigation::navigator::Navigator;
use crate::navigation::{Certainty, Options, Position, Relative, Target, Use};

/// What each call between an end and some work adds to its place in the queue, in files to read.
const COST_OF_A_STEP: usize = 32;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Side {
    /// Reached from the start, through callees.
    Forward,
    /// Reached from the end, through callers.
    Backward,
}

struct Reached {
    target: Target,
    depth: usize,
    /// The function from which it was reached, and the call between the two.
    link: Option<(Position, Use)>,
}

/// Work of one sort, the nearest and cheapest first.
#[derive(Default)]
struct Queue {
    /// By rank, and then in the order of arrival. Each with its expected cost.
    pending: BTreeMap<(usize, usize), (usize, Work)>,
    arrivals: usize,
    spent: usize,
}

pub(super) struct Graph<'a> {
    pub(super) navigator: &'a Navigator<'a>,
    pub(super) options: &'a Options,
    reached: [HashMap<Position, Reached>; 2],
    /// The files of the functions that were reached from the start.
    pub(super) forward_files: HashSet<FileId>,
    /// The pointers and virtual methods whose targets have been queued.
    pub(super) followed: HashSet<Position>,
    /// For bodies, indirect calls and callers.
    queues: [Queue; 3],
    /// The calls that wait until the sure ones have run out. `None` once they have.
    doubtful: Option<Doubtful>,
    /// Whether neither end is a test, so that a chain through one is doubtful.
    avoids_tests: bool,
    meeting: Option<Position>,
    bytes: usize,
    pub(super) is_whole: bool,
}

#[derive(Default)]
struct Doubtful {
    calls: Vec<(Side, Position, Relative)>,
    work: Vec<Work>,
}

impl<'a> Graph<'a> {
    pub(super) fn new(
        navigator: &'a Navigator<'a>,
        options: &'a Options,
        from: &End,
        to: &End,
    ) -> Graph<'a> {
        let mut graph = Graph {
            navigator,
            options,
            reached: Default::default(),
            forward_files: HashSet::default(),
            followed: HashSet::default(),
            queues: Default::default(),
            doubtful: Some(Doubtful::default()),
            avoids_tests: false,
            meeting: None,
            bytes: 0,
            is_whole: true,
        };
        graph.avoids_tests = !graph.is_aside(&from.target) && !graph.is_aside(&to.target);
        // A mock of the start is not the start.
        let starts = from.targets.iter().filter(|it| !graph.avoids_tests || !graph.is_aside(it));
        for target in starts.cloned().collect::<Vec<_>>() {
            let position = target.position.clone();
            if graph.insert(Side::Forward, Reached { target, depth: 0, link: None }) {
                graph.push(1, Work::Body(position));
            }
        }
        for target in &to.targets {
            graph.insert(Side::Backward, Reached { target: target.clone(), depth: 0, link: None });
        }
        graph.push(1, Work::callers_of(to.target.position.clone()));
        graph
    }

    /// How many functions have been reached.
    pub(super) fn len(&self) -> usize {
        self.reached.iter().map(HashMap::len).sum()
    }

    /// The chain, or else whether the search came to its end.
    pub(super) fn search(&mut self) -> Result<(Vec<Step>, bool)> {
        while self.meeting.is_none() {
            self.navigator.files.snapshot.reserve(self.bytes)?;
            let is_full = self.options.max_bytes.is_some_and(|most| self.bytes > most);
            self.is_whole &= !is_full && !self.options.cancellation.is_cancelled();
            match self.next_queue().filter(|_| self.is_whole) {
                Some(number) => {
                    let Some((_, (_, work))) = self.queues[number].pending.pop_first() else {
                        break;
                    };
                    self.queues[number].spent += self.run(work)?;
                }
                None => {
                    let Some(Doubtful { calls, work }) = self.doubtful.take() else { break };
                    work.into_iter().for_each(|work| self.push(1, work));
                    calls
                        .into_iter()
                        .for_each(|(side, from, found)| self.reach(side, &from, found));
                }
            }
        }
        Ok((self.steps(), self.is_whole))
    }

    /// `None` once either side has run out, as the other can then find no chain.
    fn next_queue(&self) -> Option<usize> {
        let [bodies, indirect, callers] = self.queues.each_ref().map(|it| it.pending.is_empty());
        let total = |(number, queue): (usize, &Queue)| {
            let (_, (cost, _)) = queue.pending.first_key_value()?;
            Some((queue.spent + cost, number))
        };
        let cheapest = self.queues.iter().enumerate().filter_map(total).min();
        cheapest.filter(|_| !(callers || (bodies && indirect))).map(|(_, number)| number)
    }

    /// Queues work that is expected to read about `cost` files.
    pub(super) fn push(&mut self, cost: usize, work: Work) {
        let (number, side, function) = match &work {
            Work::Body(function) => (0, Side::Forward, function),
            Work::Indirect { caller, .. } => (1, Side::Forward, caller),
            Work::Callers { function, .. } => (2, Side::Backward, function),
        };
        let depth = self.reached[side as usize].get(function).map_or(0, |it| it.depth);
        self.bytes += size_of::<Work>() + function.path.len();
        let queue = &mut self.queues[number];
        queue.arrivals += 1;
        queue.pending.insert((depth * COST_OF_A_STEP + cost, queue.arrivals), (cost, work));
    }

    /// Queues work for when the sure calls have run out.
    pub(super) fn postpone(&mut self, work: Work) {
        match &mut self.doubtful {
            Some(doubtful) => {
                self.bytes += size_of::<Work>();
                doubtful.work.push(work);
            }
            None => self.push(1, work),
        }
    }

    /// Takes in a caller or a callee of the function at `from`.
    pub(super) fn reach(&mut self, side: Side, from: &Position, mut found: Relative) {
        if self.reached[side as usize].contains_key(&found.target.position) {
            return;
        }
        found.calls.sort_by_key(|call| (call.certainty, call.via.is_none()));
        found.calls.truncate(1);
        let is_sure = found.calls.iter().any(|it| it.certainty != Certainty::ByName)
            && !(self.avoids_tests && self.is_aside(&found.target))
            && !self.navigator.files.is_of_other_architecture(&found.target.position.path);
        self.bytes += found.weight();
        if let Some(doubtful) = self.doubtful.as_mut().filter(|_| !is_sure) {
            doubtful.calls.push((side, from.clone(), found));
            return;
        }
        let Relative { target, mut calls } = found;
        let (position, is_file) = (target.position.clone(), target.kind == "file");
        let depth = self.reached[side as usize].get(from).map_or(0, |it| it.depth) + 1;
        let link = calls.pop().map(|call| (from.clone(), call));
        self.insert(side, Reached { target, depth, link });
        match side {
            _ if is_file => {}
            Side::Forward => self.push(1, Work::Body(position)),
            Side::Backward => self.push(1, Work::callers_of(position)),
        }
    }

    /// False if it was there already.
    fn insert(&mut self, side: Side, reached: Reached) -> bool {
        let position = reached.target.position.clone();
        if side == Side::Forward {
            self.forward_files.extend(self.navigator.files.find(&position.path));
        }
        let is_new = self.reached[side as usize].insert(position.clone(), reached).is_none();
        let length = |at: &Position| {
            self.reached.iter().map(|side| Some(side.get(at)?.depth)).sum::<Option<usize>>()
        };
        if let Some(own) = length(&position)
            && self.meeting.as_ref().and_then(length).is_none_or(|known| own < known)
        {
            self.meeting = Some(position);
        }
        is_new
    }

    fn is_aside(&self, target: &Target) -> bool {
        let files = &self.navigator.files;
        files.find(&target.position.path).is_some_and(|file| files.is_aside(file))
    }

    /// The functions from where the sides meet to one of the ends.
    fn way(&self, side: Side) -> impl Iterator<Item = &Reached> {
        let reached = &self.reached[side as usize];
        let first = self.meeting.as_ref().and_then(|it| reached.get(it));
        std::iter::successors(first, |it| reached.get(&it.link.as_ref()?.0))
    }

    fn steps(&self) -> Vec<Step> {
        let step = |function: &Reached, linked: &Reached| {
            let call = linked.link.as_ref().map(|(_, call)| call.clone());
            let certainty = call.as_ref().map_or(function.target.certainty, |it| it.certainty);
            Step { target: Target { certainty, ..function.target.clone() }, call }
        };
        let mut steps: Vec<_> = self.way(Side::Forward).map(|it| step(it, it)).collect();
        steps.reverse();
        let callees = self.way(Side::Backward).skip(1).zip(self.way(Side::Backward));
        steps.extend(callees.map(|(callee, caller)| step(callee, caller)));
        steps
    }
}

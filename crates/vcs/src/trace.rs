//! The commits that changed a range of lines, as `git log -L` finds them, in any system.

use std::collections::BTreeMap;
use std::ops::Range;
use std::rc::Rc;

use fathom_text::without_lone_returns;
use fixedbitset::FixedBitSet;

use crate::diff::{Differ, Hunk, Lines};
use crate::{ChangeKind, Error, LogEntry, Repository, Result, Steps};

/// What one commit did to the lines.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    pub entry: LogEntry,
    /// The lines in the commit's first parent. Empty where the commit wrote them all.
    pub old: Excerpt,
    pub new: Excerpt,
    /// Counted within the excerpts.
    pub hunks: Vec<Hunk>,
}

/// Some neighbouring lines of a file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Excerpt {
    /// How many lines of the file come before them.
    pub skipped: u32,
    pub text: String,
}

/// Yields the steps, newest first, and reads no more versions than those asked for need.
pub struct Trace<'a> {
    repository: &'a Repository,
    differ: Differ,
    /// By commit number, so that the last has no descendant left to wait for.
    pending: BTreeMap<u32, Suspect>,
    /// The commits at which it ends, by their numbers in the cache.
    excluded: FixedBitSet,
}

/// A version of the file, with the lines to follow in it.
struct Suspect {
    maker: LogPosition,
    lines: Lines,
    range: Range<u32>,
}

/// A commit in a log of the file.
struct LogPosition {
    log: Rc<Steps>,
    at: usize,
}

impl LogPosition {
    fn newest(repository: &Repository, path: &str, revision: Option<&str>) -> Result<Option<Self>> {
        let log = repository.steps(path, revision)?.whole()?;
        Ok((!log.steps.is_empty()).then(|| LogPosition { log: log.into(), at: 0 }))
    }

    fn step(&self) -> &crate::Step {
        &self.log.steps[self.at]
    }

    /// The commits that made the file as each parent of this one has it.
    fn before(&self, repository: &Repository) -> Result<Vec<LogPosition>> {
        let path = match &self.step().kind {
            ChangeKind::Added => return Ok(Vec::new()),
            ChangeKind::Renamed { from } => from,
            _ => self.step().path(),
        };
        // With no merge on the way it is the next in the log, which saves making another log.
        let graph = self.log.history.graph()?;
        let next = self.log.steps.get(self.at + 1).map(|step| step.number);
        let mut number = self.step().number;
        while let &[parent] = graph.parents(number) {
            if Some(parent) == next {
                return Ok(vec![LogPosition { log: self.log.clone(), at: self.at + 1 }]);
            }
            number = parent;
        }
        let parents = self.log.history.commit(self.step().number)?.parents;
        parents
            .iter()
            .filter_map(|id| LogPosition::newest(repository, path, Some(id)).transpose())
            .collect()
    }
}

impl<'a> Trace<'a> {
    /// Follows the lines `range`, counted from 0, of `text`: the file in `revision`, or the
    /// working file, whose uncommitted changes are passed over.
    pub fn new(
        repository: &'a Repository,
        path: &str,
        revision: Option<&str>,
        text: &str,
        range: Range<u32>,
    ) -> Result<Self> {
        let (differ, pending, excluded) = Default::default();
        let mut trace = Trace { repository, differ, pending, excluded };
        let lines = trace.differ.lines(without_lone_returns(text).as_bytes());
        let range = range.start..range.end.min(lines.len() as u32);
        if !range.is_empty()
            && let Some(maker) = LogPosition::newest(repository, path, revision)?
            && let Some((suspect, _)) = trace.earlier(maker, &lines, &range)?
        {
            trace.wait_for(suspect);
        }
        Ok(trace)
    }

    /// Leaves out the commit `id` and its ancestors, as `ID..` does.
    pub fn since(self, id: &str) -> Result<Self> {
        let excluded = self.repository.ancestors_in(&*self.repository.history()?, id)?;
        Ok(Trace { excluded, ..self })
    }

    /// The version by `maker` with what `range` of `later` was there, and the hunks in between.
    fn earlier(
        &mut self,
        maker: LogPosition,
        later: &Lines,
        range: &Range<u32>,
    ) -> Result<Option<(Suspect, Vec<Hunk>)>> {
        let id = maker.log.history.commit(maker.step().number)?.id;
        let bytes = match self.repository.read(maker.step().path(), Some(&id)) {
            Err(Error::UnknownPath { .. }) => return Ok(None),
            bytes => bytes?,
        };
        let Ok(text) = self.repository.decode(maker.step().path(), &bytes) else { return Ok(None) };
        let lines = self.differ.lines(without_lone_returns(&text).as_bytes());
        let (range, touching) = carry_back(range, self.differ.plain_hunks(&lines, later));
        Ok(Some((Suspect { maker, lines, range }, touching)))
    }

    fn wait_for(&mut self, suspect: Suspect) {
        let Range { start, end } = suspect.range;
        if start < end {
            let number = suspect.maker.step().number;
            let known = &mut self.pending.entry(number).or_insert(suspect).range;
            *known = known.start.min(start)..known.end.max(end);
        }
    }

    /// Hands the lines on to the parents, and says what the commit itself did to them.
    fn examine(&mut self, suspect: Suspect) -> Result<Option<Step>> {
        let Suspect { maker, lines, range } = suspect;
        let mut parents = Vec::new();
        for before in maker.before(self.repository)? {
            match self.earlier(before, &lines, &range)? {
                Some((same, hunks)) if hunks.is_empty() => {
                    self.wait_for(same);
                    return Ok(None);
                }
                other => parents.extend(other),
            }
        }

        let new = self.excerpt(&lines, &range);
        let (old, hunks) = match parents.first() {
            Some((parent, hunks)) => {
                let within = |hunk: &Hunk| Hunk {
                    old: relative_to(&parent.range, &hunk.old),
                    new: relative_to(&range, &hunk.new),
                };
                (self.excerpt(&parent.lines, &parent.range), hunks.iter().map(within).collect())
            }
            None => {
                let all = Hunk { old: 0..0, new: 0..range.end - range.start };
                (Excerpt { skipped: 0, text: String::new() }, vec![all])
            }
        };
        parents.into_iter().for_each(|(parent, _)| self.wait_for(parent));
        let entry = maker.log.page(maker.at..maker.at + 1)?.entries.pop();
        Ok(entry.map(|entry| Step { entry, old, new, hunks }))
    }

    fn excerpt(&self, lines: &Lines, range: &Range<u32>) -> Excerpt {
        let line = |line| String::from_utf8_lossy(self.differ.line(lines, line as usize));
        Excerpt { skipped: range.start, text: range.clone().map(line).collect() }
    }
}

impl Iterator for Trace<'_> {
    type Item = Result<Step>;

    fn next(&mut self) -> Option<Result<Step>> {
        loop {
            let (number, suspect) = self.pending.pop_last()?;
            if !self.excluded.contains(number as usize)
                && let Some(step) = self.examine(suspect).transpose()
            {
                return Some(step);
            }
        }
    }
}

/// What `range` of the new text was in the old, and the hunks that touch it.
fn carry_back(range: &Range<u32>, mut hunks: Vec<Hunk>) -> (Range<u32>, Vec<Hunk>) {
    hunks.truncate(hunks.partition_point(|hunk| hunk.new.start < range.end));
    let touching = hunks.split_off(hunks.partition_point(|hunk| hunk.new.end <= range.start));
    // A line within a hunk goes to the hunk's end, and a later one keeps its distance from there.
    let after = |hunk: Option<&Hunk>, line: u32| {
        hunk.map_or(line, |hunk| hunk.old.end + line.saturating_sub(hunk.new.end))
    };
    let start = match touching.first() {
        Some(first) if first.new.start <= range.start => first.old.start,
        _ => after(hunks.last(), range.start),
    };
    (start..after(touching.last().or(hunks.last()), range.end), touching)
}

/// The part of `lines` that is in `frame`, counted from the frame's start.
fn relative_to(frame: &Range<u32>, lines: &Range<u32>) -> Range<u32> {
    let place = |line: u32| line.min(frame.end).saturating_sub(frame.start);
    place(lines.start)..place(lines.end)
}

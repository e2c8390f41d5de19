//! Trees of relatives, several levels deep.

use std::collections::VecDeque;
use std::ops::Range;

use fathom_resolve::Result;
use foldhash::HashSet;

use super::answers::HeapSize;
use super::navigator::{Navigator, Subject};
use super::related::Listed;
use super::{Certainty, Fault, Options, Position, Relationship, Relative, Target};

/// The most levels of a tree.
const MOST_DEPTH: u32 = 100;

/// The relatives of a definition, with theirs below them.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Tree {
    /// The definition that was asked about, if it is in the index.
    pub target: Option<Target>,
    /// Its own relatives.
    pub top: Level,
    /// Whether the name is known to come from outside the index.
    pub is_external: bool,
    /// False if a limit was reached at any level, so that relatives may be missing.
    pub is_complete: bool,
    /// What the answer could not see, in words.
    pub notes: Vec<String>,
}

/// The relatives of one node.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// Those matched only by name come last.
    pub nodes: Vec<Node>,
    /// How many more there are, if only some were asked for.
    pub further: usize,
    /// How many of those are matched only by name.
    pub further_by_name: usize,
    /// False if a limit was reached, so that relatives may be missing.
    pub is_complete: bool,
}

/// A relative in a tree.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Node {
    /// The definition, and its calls.
    pub relative: Relative,
    /// What lies below it.
    pub branch: Branch,
}

/// What lies below a node.
#[derive(Clone, Debug, Eq, PartialEq)]
pub enum Branch {
    /// Its relatives were not sought.
    Closed,
    /// Its relatives.
    Open(Level),
    /// It is among its own ancestors, so the tree ends here.
    Recursive,
    /// Its relatives are below another node of the tree.
    Repeated,
    /// It can have none, like a file whose top level makes a call.
    End,
}

impl Branch {
    /// `closed`, `open`, `recursive`, `repeated` or `end`.
    pub fn name(&self) -> &'static str {
        match self {
            Branch::Closed => "closed",
            Branch::Open(_) => "open",
            Branch::Recursive => "recursive",
            Branch::Repeated => "repeated",
            Branch::End => "end",
        }
    }
}

impl Level {
    fn new(relatives: Vec<Relative>, further: (usize, usize), is_complete: bool) -> Level {
        let nodes = relatives.into_iter().map(|relative| Node { relative, branch: Branch::Closed });
        let (further, further_by_name) = further;
        Level { nodes: nodes.collect(), further, further_by_name, is_complete }
    }

    /// A level of the first `count` of some relatives, which counts the others.
    pub fn first(found: &super::Relatives, count: usize) -> Level {
        let (shown, rest) = found.relatives.split_at(count.min(found.relatives.len()));
        let guesses = rest.iter().filter(|it| it.target.certainty == Certainty::ByName);
        let further = (found.further + rest.len(), found.further_by_name + guesses.count());
        Level::new(shown.to_vec(), further, found.is_complete)
    }

    /// Grows a tree below these relatives of `root`, level by level, so that a budget goes to the
    /// nearest nodes first. `open` gives the branch of each node that may have one. It is told the
    /// positions from the top level down to that node.
    pub fn grow<E>(
        &mut self,
        root: &Position,
        mut open: impl FnMut(&[Position]) -> std::result::Result<Branch, E>,
    ) -> std::result::Result<(), E> {
        let mut queue = VecDeque::from([(Vec::new(), self)]);
        while let Some((mut way, level)) = queue.pop_front() {
            for Node { relative: Relative { target, .. }, branch } in &mut level.nodes {
                let is_recursive = *root == target.position || way.contains(&target.position);
                way.push(target.position.clone());
                *branch = match target.kind {
                    "file" => Branch::End,
                    _ if is_recursive => Branch::Recursive,
                    _ => open(&way)?,
                };
                if let Branch::Open(below) = branch {
                    queue.push_back((way.clone(), below));
                }
                way.pop();
            }
        }
        Ok(())
    }
}

impl Navigator<'_> {
    /// A `page` is one of the top level.
    pub(super) fn tree(
        &self,
        position: &Position,
        relationship: Relationship,
        depth: u32,
        page: Option<Range<usize>>,
        options: &Options,
    ) -> Result<Tree> {
        if !(1..=MOST_DEPTH).contains(&depth) {
            return Err(Fault::Depth(depth, MOST_DEPTH).into());
        }
        let (mut bytes, mut is_whole) = (0, true);
        let mut level = |subject: &Subject, page| -> Result<Level> {
            let max_bytes = options.max_bytes.map(|most| most.saturating_sub(bytes));
            let rest = Options { max_bytes, ..options.clone() };
            let Listed { relatives, further, is_whole: is_complete } =
                self.relatives(subject, relationship, page, &rest)?;
            bytes += relatives.iter().map(Relative::weight).sum::<usize>();
            self.files.snapshot.reserve(bytes)?;
            is_whole &= is_complete && options.max_bytes.is_none_or(|most| bytes <= most);
            Ok(Level::new(relatives, further, is_whole))
        };

        let subject = self.subject(position)?;
        let (target, mut top) = (self.target_of(&subject)?, level(&subject, page)?);
        let (mut opened, mut goes_on) = (HashSet::default(), top.is_complete);
        top.grow(target.as_ref().map_or(position, |it| &it.position), |way| -> Result<Branch> {
            let Some(position) = way.last().filter(|_| goes_on && way.len() < depth as usize)
            else {
                return Ok(Branch::Closed);
            };
            if !opened.insert(position.clone()) {
                return Ok(Branch::Repeated);
            }
            if options.cancellation.is_cancelled() {
                goes_on = false;
                return Ok(Branch::Closed);
            }
            let Some(subject) = self.subject_if_any(position)? else { return Ok(Branch::End) };
            let below = level(&subject, None)?;
            goes_on = below.is_complete;
            Ok(Branch::Open(below))
        })?;
        let (notes, is_complete) = self.notes_of_list(&subject, goes_on);
        Ok(Tree { target, top, is_external: subject.answer.is_external(), is_complete, notes })
    }
}

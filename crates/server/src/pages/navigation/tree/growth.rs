//! Builds the part of a tree that is open.

use std::sync::Arc;

use fathom_engine::navigation::{self, Branch, Position, Relatives, Use};

use super::opened::OpenNodes;
use crate::pages::assets::digest;
use crate::pages::navigation::definition::Definition;
use crate::pages::visit::{Outcome, Visit};

const ROOT: &str = "top";
/// How many relatives a level shows at first, and how many each request for more adds.
const FIRST_RELATIVES: usize = 30;
const MORE_RELATIVES: usize = 100;
const MOST_NODES: usize = 2000;

pub(super) struct Node {
    /// Stands for the way from the root to this node.
    pub(super) key: String,
    pub(super) place: Definition,
    /// One for each line.
    pub(super) calls: Vec<Use>,
    pub(super) state: State,
}

pub(super) enum State {
    Closed,
    Open(Level),
    /// It is among its own ancestors.
    Recursive,
    /// It is a file, whose top level makes a call.
    End,
}

pub(super) struct Level {
    pub(super) nodes: Vec<Node>,
    /// How many relatives are not shown, and how many of those are only matched by name.
    pub(super) further: usize,
    pub(super) further_by_name: usize,
    pub(super) is_complete: bool,
}

impl Node {
    pub(super) fn is_root(&self) -> bool {
        self.key == ROOT
    }

    pub(super) fn is_recursive(&self) -> bool {
        matches!(self.state, State::Recursive)
    }

    pub(super) fn level(&self) -> Option<&Level> {
        if let State::Open(level) = &self.state { Some(level) } else { None }
    }

    pub(super) fn children(&self) -> &[Node] {
        self.level().map_or(&[], |level| &level.nodes)
    }

    /// Whether `key` is that of this node or of one below it.
    pub(super) fn holds(&self, key: &str) -> bool {
        self.key == key || self.children().iter().any(|child| child.holds(key))
    }
}

/// Gives the first so many relatives.
type Ask<'a> = &'a dyn Fn(&Position, usize) -> Outcome<Arc<Relatives>>;

/// A tree as far as it is open.
pub(super) struct Growth {
    pub(super) root: Node,
    pub(super) opened: OpenNodes,
    /// What its levels could not see.
    pub(super) notes: Vec<String>,
    /// Whether the page can hold no more.
    pub(super) is_full: bool,
}

/// The tree of the name at `asked`, which stands for `place`. Besides the nodes that are `opened`,
/// those of the levels above `depth` are opened while there is room.
pub(super) fn grow(
    visit: &Visit,
    asked: &Position,
    place: Definition,
    mut opened: OpenNodes,
    depth: usize,
    ask: Ask<'_>,
) -> Outcome<Growth> {
    let (mut room, mut notes) = (MOST_NODES, Vec::new());
    let mut level = |position: &Position, extensions: usize| -> Outcome<navigation::Level> {
        let wanted = FIRST_RELATIVES + extensions * MORE_RELATIVES;
        let found = ask(position, wanted.min(MOST_NODES))?;
        let level = navigation::Level::first(&found, wanted.min(room));
        room -= level.nodes.len();
        let news: Vec<_> = found.notes.iter().filter(|it| !notes.contains(*it)).cloned().collect();
        notes.extend(news);
        Ok(level)
    };
    let mut top = level(asked, opened.count(ROOT))?;
    top.grow(&place.position, |way| -> Outcome<Branch> {
        let key = way.iter().fold(ROOT.to_owned(), |above, position| key_of(&above, position));
        if way.len() < depth
            && opened.count(&key) == 0
            && let Some(more) = opened.with_more_of(&key)
        {
            opened = more;
        }
        match way.last().zip(opened.count(&key).checked_sub(1)) {
            Some((position, extensions)) => Ok(Branch::Open(level(position, extensions)?)),
            None => Ok(Branch::Closed),
        }
    })?;
    let state = State::Open(shown(visit, ROOT, top));
    let root = Node { key: ROOT.to_owned(), place, calls: Vec::new(), state };
    Ok(Growth { root, is_full: room == 0 || opened.is_full(), opened, notes })
}

fn key_of(parent_key: &str, position: &Position) -> String {
    let mut key = digest((parent_key, position));
    key.truncate(OpenNodes::KEY_LENGTH);
    key
}

/// The level below the node with `parent_key`, as the page shows it.
fn shown(visit: &Visit, parent_key: &str, level: navigation::Level) -> Level {
    let node = |navigation::Node { relative, branch, .. }| {
        let key = key_of(parent_key, &relative.target.position);
        let state = match branch {
            Branch::Open(below) => State::Open(shown(visit, &key, below)),
            Branch::Closed | Branch::Repeated => State::Closed,
            Branch::Recursive => State::Recursive,
            Branch::End => State::End,
        };
        let lines = relative.calls.chunk_by(|a, b| a.position.line == b.position.line);
        let calls = lines.map(|line| line[0].clone()).collect();
        let place = Definition::of(visit, &relative.target);
        Node { key, place, calls, state }
    };
    let navigation::Level { nodes, further, further_by_name, is_complete, .. } = level;
    Level { nodes: nodes.into_iter().map(node).collect(), further, further_by_name, is_complete }
}

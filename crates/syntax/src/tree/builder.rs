//! How a parser grows its tree.
//!
//! A rule takes a [`Mark`], parses the children, and then wraps them with [`Parser::finish`].

use super::lexer::Sort;
use super::node::NONE;
use super::parser::Parser;
use super::{Flag, Flags, Node, Slot, Tag};
use crate::{Kind, Span};

/// Where a node begins.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pending: usize,
    start: u32,
}

impl Parser<'_> {
    pub(super) fn mark(&self) -> Mark {
        let start = if self.is_done() { self.end() } else { self.lexeme(self.at).span.start };
        Mark { pending: self.pending.len(), start }
    }

    /// The nodes that were made since `mark` and have no parent yet.
    pub(super) fn since(&self, mark: Mark) -> &[u32] {
        &self.pending[mark.pending..]
    }

    /// The latest node that was made since `mark`.
    pub(super) fn latest(&mut self, mark: Mark) -> Option<&mut Node> {
        let index = *self.since(mark).last()?;
        self.nodes.get_mut(index as usize)
    }

    pub(super) fn children(&self, node: u32) -> Vec<u32> {
        let next = |&child: &u32| self.nodes[child as usize].next_sibling();
        std::iter::successors(self.nodes[node as usize].first_child(), next).collect()
    }

    /// Makes a node of everything since `mark`.
    pub(super) fn finish(&mut self, mark: Mark, tag: Tag) -> &mut Node {
        let (index, mut first_child) = (self.nodes.len(), NONE);
        for child in self.pending.drain(mark.pending..).rev() {
            let node = &mut self.nodes[child as usize];
            (node.parent, node.next, first_child) = (index as u32, first_child, child);
        }
        let span = Span { start: mark.start, end: self.end().max(mark.start) };
        let (slot, flags) = (Slot::None, Flags::default());
        self.nodes.push(Node {
            tag,
            slot,
            kind: None,
            flags,
            span,
            parent: NONE,
            first_child,
            next: NONE,
        });
        self.pending.push(index as u32);
        &mut self.nodes[index]
    }

    /// Makes a node of what `rule` reads.
    pub(super) fn node(&mut self, tag: Tag, rule: impl FnOnce(&mut Self)) -> &mut Node {
        let start = self.mark();
        rule(self);
        self.finish(start, tag)
    }

    /// Gives `slot` to the nodes that were made since `mark`.
    pub(super) fn assign(&mut self, mark: Mark, slot: Slot) {
        for &index in &self.pending[mark.pending..] {
            self.nodes[index as usize].slot = slot;
        }
    }

    /// Gives `slot` to the nodes that `rule` makes.
    pub(super) fn fill(&mut self, slot: Slot, rule: impl FnOnce(&mut Self)) {
        let start = self.mark();
        rule(self);
        self.assign(start, slot);
    }

    /// Fills `slot` by `rule` if `word` is here to introduce it.
    pub(super) fn fill_after(
        &mut self,
        word: &str,
        slot: Slot,
        rule: impl FnOnce(&mut Self),
    ) -> bool {
        let is_there = self.eat(word);
        if is_there {
            self.fill(slot, rule);
        }
        is_there
    }

    /// Makes a node of the current lexeme, which is a keyword if it is a word.
    pub(super) fn leaf(&mut self, tag: Tag) -> &mut Node {
        self.node(tag, Self::bump)
    }

    /// Makes a name of the current lexeme, without its quotes or its sigil.
    pub(super) fn name(&mut self, slot: Slot) -> &mut Node {
        let (front, back) = match (self.word.as_bytes(), self.sort) {
            ([first, _, .., last], Sort::Text) if first == last && first.is_ascii() => (1, 1),
            ([b'#' | b'\'', _, ..], _) => (1, 0),
            ([b'r', b'#', ..], Sort::Name) => (2, 0),
            _ => (0, 0),
        };
        let node = self.node(Tag::Name, Self::skip);
        node.span = Span { start: node.span.start + front, end: node.span.end - back };
        node.slot = slot;
        node
    }

    /// Declares the name here, if there is one, as a symbol of `kind`.
    pub(super) fn bind(&mut self, slot: Slot, kind: impl Into<Option<Kind>>) {
        if self.is_name() {
            let kind = kind.into().filter(|&it| self.word != "_" || it == Kind::Function);
            self.name(slot).declare(kind);
        }
    }
}

impl Node {
    pub(super) fn with(&mut self, flag: Flag, is_set: bool) -> &mut Node {
        self.flags.set(flag, is_set);
        self
    }

    pub(super) fn declare(&mut self, kind: Option<Kind>) -> &mut Node {
        (self.tag, self.kind) = (Tag::Binding, kind);
        self
    }
}

//! A file's syntax tree with the tables that lookup needs, and a handle on one of its nodes.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use fathom_syntax::tree::{self, Dialect, Flag, Slot, Tag, Tree};
use fathom_syntax::{Kind, Language, Span};
use foldhash::fast::FixedState;

use super::manifest::Manifest;
use super::scope_table::{self, Entry};
use crate::{File, FileId};

/// The number of the files that describe the standard libraries, which are in no corpus.
/// The engine gives the very last number to a file of a past revision.
pub(super) const LIBRARY: FileId = FileId(u32::MAX - 1);

/// What is kept with a file once it has been needed.
pub(crate) struct Tables {
    /// That of the whole file, which may only hold the code.
    pub(super) language: Language,
    parsed: OnceLock<Option<Parsed>>,
    pub(super) manifest: OnceLock<Manifest>,
}

impl Tables {
    pub(crate) fn new(language: Language) -> Tables {
        Tables { language, parsed: OnceLock::new(), manifest: OnceLock::new() }
    }
}

struct Parsed {
    dialect: Dialect,
    tree: Tree,
    /// The names and the plain strings, in the order of the text.
    leaves: Vec<u32>,
    /// Sorted.
    entries: Vec<Entry>,
    /// For each node, the child of the nearest scope around it in which a name may be found.
    exits: Vec<u32>,
}

pub(super) fn hash_of(name: &str) -> u32 {
    FixedState::default().hash_one(name) as u32
}

#[derive(Clone, Copy)]
pub(super) struct Node<'a> {
    pub(super) file: &'a Arc<File>,
    parsed: &'a Parsed,
    pub(super) id: u32,
}

impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id && std::ptr::eq(self.parsed, other.parsed)
    }
}

impl Eq for Node<'_> {}

impl Hash for Node<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.file.id, self.id).hash(state);
    }
}

impl<'a> Node<'a> {
    /// The root of the file's tree, if its language has one.
    pub(super) fn root_of(file: &'a Arc<File>) -> Option<Node<'a>> {
        let parse = || {
            let (dialect, tree) =
                (file.language.tree_dialect()?, file.typed.language.tree(&file.text)?);
            let is_leaf = |&id: &u32| match tree.node(id).tag {
                Tag::Text => tree.node(id).first_child().is_none(),
                tag => matches!(tag, Tag::Name | Tag::Binding),
            };
            let mut leaves: Vec<u32> = (0..tree.nodes.len() as u32).filter(is_leaf).collect();
            leaves.sort_by_key(|&id| tree.node(id).span.start);
            let mut parsed = Parsed { dialect, tree, leaves, entries: vec![], exits: vec![] };
            let root = Node { file, parsed: &parsed, id: 0 }.root();
            let entries = scope_table::entries(root);
            (parsed.exits, parsed.entries) = (scope_table::exits(root, &entries), entries);
            Some(parsed)
        };
        let parsed = file.typed.parsed.get_or_init(parse).as_ref()?;
        Some(Node { file, parsed, id: 0 }.root())
    }

    pub(super) fn with_id(self, id: u32) -> Node<'a> {
        Node { id, ..self }
    }

    pub(super) fn root(self) -> Node<'a> {
        self.with_id(self.parsed.tree.nodes.len() as u32 - 1)
    }

    /// The name or the plain string in this node's file that covers `offset`.
    pub(super) fn leaf_at(self, offset: u32) -> Option<Node<'a>> {
        let leaves = &self.parsed.leaves;
        let index = leaves.partition_point(|&id| self.with_id(id).span().end <= offset);
        Some(self.with_id(*leaves.get(index)?)).filter(|it| it.span().contains(offset))
    }

    pub(super) fn name_at(self, offset: u32) -> Option<Node<'a>> {
        self.leaf_at(offset).filter(|it| it.tag() != Tag::Text)
    }

    /// The names of the symbols in this node's file that are called `name`.
    pub(super) fn symbols_named(self, name: &'a str) -> impl Iterator<Item = Node<'a>> {
        self.file.symbols_named(name).filter_map(move |it| self.name_at(it.1.name.start))
    }

    fn data(self) -> &'a tree::Node {
        self.parsed.tree.node(self.id)
    }

    pub(super) fn dialect(self) -> Dialect {
        self.parsed.dialect
    }

    pub(super) fn is_library(self) -> bool {
        self.file.id == LIBRARY
    }

    pub(super) fn tag(self) -> Tag {
        self.data().tag
    }

    pub(super) fn slot(self) -> Slot {
        self.data().slot
    }

    pub(super) fn kind(self) -> Option<Kind> {
        self.data().kind
    }

    pub(super) fn span(self) -> Span {
        self.data().span
    }

    pub(super) fn has(self, flag: Flag) -> bool {
        self.data().flags.contains(flag)
    }

    pub(super) fn text(self) -> &'a str {
        let text = self.span().of(&self.file.text);
        // A library declares a primitive type, whose name is a keyword, with a `_` after it.
        if self.is_library() && self.dialect() == Dialect::Java {
            text.trim_end_matches('_')
        } else {
            text
        }
    }

    /// The text of a string, without its quotes.
    pub(super) fn unquoted(self) -> &'a str {
        self.text().trim_matches(['"', '\'', '`'])
    }

    pub(super) fn parent(self) -> Option<Node<'a>> {
        self.data().parent().map(|id| self.with_id(id))
    }

    /// The parent, if it has `tag`.
    pub(super) fn under(self, tag: Tag) -> Option<Node<'a>> {
        self.parent().filter(|it| it.tag() == tag)
    }

    /// The nodes around this one, from the inside out.
    pub(super) fn ancestors(self) -> impl Iterator<Item = Node<'a>> {
        std::iter::successors(self.parent(), |it| it.parent())
    }

    /// Each ancestor after its child that holds this node, from the inside out.
    pub(super) fn ascent(self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        std::iter::once(self).chain(self.ancestors()).zip(self.ancestors())
    }

    /// The part of the [`Node::ascent`] in which a name may be found. A long chain of operators or
    /// of `else if` is passed in one step.
    pub(super) fn scopes(self) -> impl Iterator<Item = (Node<'a>, Node<'a>)> {
        let exit = |node: Node<'a>| {
            let child = node.with_id(node.parsed.exits[node.id as usize]);
            Some((child, child.parent()?))
        };
        std::iter::successors(exit(self), move |it| exit(it.1))
    }

    pub(super) fn enclosing(self, tag: Tag) -> Option<Node<'a>> {
        self.ancestors().find(|it| it.tag() == tag)
    }

    pub(super) fn contains(self, other: Node<'a>) -> bool {
        self.root() == other.root() && self.span().contains(other.span().start)
    }

    pub(super) fn first(self) -> Option<Node<'a>> {
        self.data().first_child().map(|id| self.with_id(id))
    }

    pub(super) fn next(self) -> Option<Node<'a>> {
        self.data().next_sibling().map(|id| self.with_id(id))
    }

    pub(super) fn children(self) -> impl Iterator<Item = Node<'a>> + Clone {
        std::iter::successors(self.first(), |it| it.next())
    }

    pub(super) fn all(self, slot: Slot) -> impl Iterator<Item = Node<'a>> + Clone {
        self.children().filter(move |it| it.slot() == slot)
    }

    pub(super) fn get(self, slot: Slot) -> Option<Node<'a>> {
        self.all(slot).next()
    }

    pub(super) fn tagged(self, tag: Tag) -> impl Iterator<Item = Node<'a>> {
        self.children().filter(move |it| it.tag() == tag)
    }

    /// The declared name; empty if there is none.
    pub(super) fn name(self) -> &'a str {
        self.get(Slot::Name).map_or("", Node::text)
    }

    /// The key of a pair, which in a shorthand is also its value.
    pub(super) fn key(self) -> Option<Node<'a>> {
        self.get(Slot::Name).or_else(|| self.get(Slot::Value).filter(|_| self.has(Flag::Shorthand)))
    }

    /// The `C` of `&a.b.C<T>`.
    pub(super) fn last_name(self) -> Option<Node<'a>> {
        let inner = |it: &Node<'a>| match it.tag() {
            Tag::Member => it.get(Slot::Name),
            Tag::Apply | Tag::Index | Tag::Reference | Tag::Dereference | Tag::Group => it.first(),
            _ => None,
        };
        std::iter::successors(Some(self), inner).last().filter(|it| it.tag() == Tag::Name)
    }

    /// The `a.b` whose `b` this is, or else this name itself.
    pub(super) fn access(self) -> Node<'a> {
        self.under(Tag::Member).filter(|_| self.slot() == Slot::Name).unwrap_or(self)
    }

    /// This with the type arguments that follow it, if any do.
    pub(super) fn applied(self) -> Node<'a> {
        self.heading(Tag::Apply).unwrap_or(self)
    }

    /// The parent, if it has `tag` and this is its head.
    pub(super) fn heading(self, tag: Tag) -> Option<Node<'a>> {
        self.under(tag).filter(|_| self.slot() == Slot::Head)
    }

    /// What declares this name. An import or a shorthand may also stand for its own name.
    pub(super) fn declaration(self) -> Node<'a> {
        match self.tag() {
            Tag::Binding | Tag::Name => self.with_id(self.parsed.tree.declaration_of(self.id)),
            _ => self,
        }
    }

    /// The class or `impl` that this is a member of.
    pub(super) fn owner(self) -> Option<Node<'a>> {
        let is_transparent = |it: &Node| match self.dialect() {
            Dialect::Python => !matches!(it.tag(), Tag::Class | Tag::Function),
            _ => it.tag() == Tag::MacroCall,
        };
        let owner = self.ancestors().find(|it| !is_transparent(it));
        owner.filter(|it| matches!(it.tag(), Tag::Class | Tag::Impl))
    }

    pub(super) fn entries(self, key: &str) -> &'a [Entry] {
        let (entries, key) = (&self.parsed.entries, (self.id, hash_of(key)));
        let rest = &entries[entries.partition_point(|it| (it.0, it.1) < key)..];
        &rest[..rest.partition_point(|it| (it.0, it.1) == key)]
    }

    /// What the table has in this scope under `key`, in the order of the text.
    pub(super) fn listed(self, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        self.entries(key).iter().map(move |it| self.with_id(it.2))
    }

    /// The names that this scope declares as `name`.
    pub(super) fn declared(self, name: &str) -> impl Iterator<Item = Node<'a>> {
        self.listed(name).filter(move |it| it.text() == name)
    }

    pub(super) fn is_pattern_part(self) -> bool {
        self.data().is_pattern_part()
    }
}

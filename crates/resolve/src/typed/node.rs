//! A file's syntax tree with the tables that lookup needs, and a handle on one of its nodes.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

use fathom_syntax::tree::{self, Dialect, Flag, Slot, Tag, Tree};
use fathom_syntax::{Kind, Language, Span};
use foldhash::fast::FixedState;

use super::manifest::Manifest;
use super::scope_table;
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
    /// The nodes that are names, in the order of the text.
    names: Vec<u32>,
    /// A scope, the hash of a name, and the node that declares it there. Sorted.
    entries: Vec<(u32, u32, u32)>,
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
            let is_name = |&id: &u32| matches!(tree.node(id).tag, Tag::Name | Tag::Binding);
            let mut names: Vec<u32> = (0..tree.nodes.len() as u32).filter(is_name).collect();
            names.sort_by_key(|&id| tree.node(id).span.start);
            let mut parsed = Parsed { dialect, tree, names, entries: Vec::new() };
            parsed.entries = scope_table::entries(Node { file, parsed: &parsed, id: 0 }.root());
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

    /// The name in this node's file that covers `offset`.
    pub(super) fn name_at(self, offset: u32) -> Option<Node<'a>> {
        let names = &self.parsed.names;
        let index = names.partition_point(|&id| self.with_id(id).span().end <= offset);
        Some(self.with_id(*names.get(index)?)).filter(|it| it.span().contains(offset))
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

    /// What the table has in this scope under `key`, in the order of the text.
    pub(super) fn listed(self, key: &str) -> impl Iterator<Item = Node<'a>> + use<'a> {
        let (entries, key) = (&self.parsed.entries, (self.id, hash_of(key)));
        let rest = &entries[entries.partition_point(|it| (it.0, it.1) < key)..];
        rest.iter().take_while(move |it| (it.0, it.1) == key).map(move |it| self.with_id(it.2))
    }

    /// The names that this scope declares as `name`.
    pub(super) fn declared(self, name: &str) -> impl Iterator<Item = Node<'a>> {
        self.listed(name).filter(move |it| it.text() == name)
    }

    pub(super) fn is_pattern_part(self) -> bool {
        self.data().is_pattern_part()
    }
}

//! Names in strings that the language itself reads as names.

use std::sync::Arc;

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};
use fathom_syntax::{Class, Span};

use super::checker::Checker;
use super::lookup::{Query, Space};
use super::node::Node;
use super::types::{Item, Module, Type};
use crate::{File, scoped};

/// What a string names.
enum Reading<'a> {
    /// Types, as an annotation of Python does.
    Types,
    /// Something in its module, as `__all__` does.
    Export,
    /// A member of this value.
    Member(Node<'a>),
    /// A member of this type or class.
    Key(Node<'a>),
}

/// The name that is written at `offset`, in code or in a string.
pub(crate) fn name_at(file: &Arc<File>, offset: u32) -> Option<Span> {
    scoped::name_at(file, offset).or_else(|| {
        // The `w` of Rust's `{:0w$}` is in no token, and is no word of its own.
        let is_quoted = file.token_at(offset).is_none_or(|it| it.class == Class::String);
        let leaf = is_quoted.then(|| Node::root_of(file)?.leaf_at(offset))??;
        if leaf.tag() != Tag::Text {
            return Some(leaf.span());
        }
        let (reading, text) = (Reading::of(leaf)?, leaf.unquoted());
        let start =
            leaf.span().end as usize - leaf.text().trim_start_matches(['"', '\'', '`']).len();
        let at = (offset as usize).checked_sub(start).filter(|&it| it < text.len())?;
        let range = match reading {
            Reading::Types => fathom_text::words(text).find(|it| it.contains(&at))?,
            _ => 0..text.len(),
        };
        // A string within an annotation is the value of a `Literal`.
        let is_value = text[..range.start].ends_with(['"', '\'']);
        (!is_value).then(|| Span::new(start + range.start, start + range.end))
    })
}

impl<'a> Reading<'a> {
    fn of(text: Node<'a>) -> Option<Reading<'a>> {
        let is_list =
            |it: Node| matches!(it.tag(), Tag::Union | Tag::List | Tag::Tuple | Tag::Operation);
        let (item, holder) = text.ascent().find(|it| !is_list(it.1))?;
        let head = holder.first()?;
        let (first, is_alone) = (head.next(), item == text);
        let before = first.filter(|it| it.next() == Some(item));
        Some(match (text.dialect(), holder.tag(), head_name(holder)) {
            (Dialect::Script, Tag::Index, _) if item == head => return None,
            (Dialect::Script, Tag::Index, _) if holder.has(Flag::Type) => Reading::Key(head),
            (Dialect::Script, Tag::Index, _) if is_alone => Reading::Member(head),
            (Dialect::Script, Tag::Apply, "Pick" | "Omit") => Reading::Key(before?),
            (Dialect::Script, Tag::In, _) if head == text => Reading::Member(first?),
            (Dialect::Python, Tag::Call, "getattr" | "hasattr" | "setattr" | "delattr")
                if is_alone =>
            {
                Reading::Member(before?)
            }
            (Dialect::Python, Tag::Let, _) if head.text() == "__slots__" => {
                Reading::Key(holder.owner()?)
            }
            (Dialect::Python, ..) if head.text().starts_with("__all__") => Reading::Export,
            (Dialect::Python, ..) if is_annotation(text) => Reading::Types,
            _ => return None,
        })
    }
}

/// The last name of what `node` calls, indexes or sets.
fn head_name<'a>(node: Node<'a>) -> &'a str {
    node.first().and_then(Node::last_name).map_or("", Node::text)
}

/// Whether a string of Python stands where a type must.
fn is_annotation(text: Node) -> bool {
    let verdict = |(child, parent): (Node, Node)| {
        let is_first = parent.first().and_then(Node::next).is_some_and(|it| it.id == child.id);
        Some(match (parent.tag(), head_name(parent)) {
            (Tag::Index, "Literal") => false,
            (Tag::Index, "Annotated") | (Tag::Call, "cast") => is_first,
            (Tag::Index, "Optional" | "Union" | "Callable") => true,
            (Tag::Index | Tag::Union | Tag::List | Tag::Tuple | Tag::Group, _) => return None,
            (Tag::Pair, "bound") => parent.parent().is_some_and(|it| head_name(it) == "TypeVar"),
            (Tag::Let, _) if child.slot() == Slot::Value => {
                parent.get(Slot::Type).is_some_and(|it| it.text().ends_with("TypeAlias"))
            }
            _ => matches!(child.slot(), Slot::Type | Slot::Base),
        })
    };
    text.ascent().find_map(verdict).unwrap_or(false)
}

impl<'a> Checker<'a> {
    /// What the name at `span` in the string `text` stands for.
    pub(super) fn quoted(&self, text: Node<'a>, span: Span) -> Vec<Item<'a>> {
        let owner = match Reading::of(text) {
            None => Type::Unknown,
            Some(Reading::Types) => {
                let before = Span { start: text.span().start, ..span }.of(&text.file.text);
                let mut paths =
                    before.rsplit(|it: char| !it.is_alphanumeric() && !"_.".contains(it));
                return self.dotted(paths.next().unwrap_or_default(), Space::Type, text);
            }
            Some(Reading::Export) => Type::Module(Module::Scope(text.root())),
            Some(Reading::Member(object)) => self.value(object),
            Some(Reading::Key(type_)) => self.type_of(type_, &[]),
        };
        self.member(owner, Query::new(span.of(&text.file.text), Space::Value, text))
    }
}

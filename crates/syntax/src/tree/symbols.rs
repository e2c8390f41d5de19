//! Takes the symbols of a file from its tree.

use super::{Dialect, Flag, Node, Slot, Tag, Tree};
use crate::Kind;
use crate::grammar::OutlineBuilder;

/// A longer path is an expression rather than a name.
const MAX_PATH_LENGTH: usize = 64;

/// Parts of a path that name no container.
const FILLERS: [&str; 6] = ["self", "prototype", "module", "exports", "crate", "super"];

pub(super) fn collect(dialect: Dialect, tree: &Tree, text: &str) -> OutlineBuilder {
    let mut outline = OutlineBuilder::default();
    let child =
        |index: u32, slot: Slot| tree.children(index).find(|&it| tree.node(it).slot == slot);
    for (index, node) in (0..).zip(&tree.nodes) {
        match (node.tag, node.kind) {
            (Tag::Binding | Tag::Name, Some(kind)) => {
                let declaration = tree.declaration_of(index);
                let is_bare = matches!(kind, Kind::Label | Kind::Declaration)
                    && tree.node(declaration).tag != Tag::Module;
                let extent = if is_bare { node.span } else { tree.node(declaration).span };
                let definition = outline.define(kind, node.span, extent);
                if node.flags.contains(Flag::Implicit) {
                    outline.mark_implicit(definition);
                }
                let owner = match node.parent().filter(|&it| tree.node(it).tag == Tag::Member) {
                    Some(member) if node.slot == Slot::Name => child(member, Slot::Head),
                    None if dialect == Dialect::Go && kind == Kind::Function => {
                        child(declaration, Slot::Receiver).and_then(|it| child(it, Slot::Type))
                    }
                    _ => None,
                };
                outline.qualify(definition, owner.and_then(|it| qualifier(tree, it, text)));
            }
            (Tag::Function, _) if child(index, Slot::Name).is_none() => outline.closure(node.span),
            (Tag::Comprehension, _) => outline.closure(node.span),
            (Tag::Impl, _) => {
                let subject = child(index, Slot::Type).and_then(|it| qualifier(tree, it, text));
                if let Some(subject) = subject {
                    outline.extension(node.span, subject);
                }
            }
            _ => {}
        }
    }
    outline
}

/// `a::B` for a type or a path such as `&mut a.B<T>`.
fn qualifier(tree: &Tree, index: u32, text: &str) -> Option<Box<str>> {
    let inner = |node: &&Node| node.first_child().map(|it| tree.node(it));
    let mut parts = Vec::new();
    for node in std::iter::successors(Some(tree.node(index)), inner).take(MAX_PATH_LENGTH) {
        match node.tag {
            Tag::Name => parts.push(node.span.of(text)),
            Tag::Member => {
                let name = inner(&node).and_then(Node::next_sibling);
                parts.extend(name.map(|it| tree.node(it).span.of(text)));
            }
            Tag::Call => return None,
            _ => {}
        }
    }
    parts.retain(|part| !part.is_empty() && !FILLERS.contains(part));
    parts.reverse();
    (!parts.is_empty()).then(|| parts.join("::").into())
}

//! Go, Rust, JavaScript, TypeScript, Java and Python, parsed by hand into one kind of syntax tree.
//!
//! Indexing takes the symbols from the tree and drops it; the resolver parses again when it needs
//! types. Tree-sitter is several times too slow for the first, and cannot see into Rust's macro
//! calls.
//!
//! The lexer pairs brackets before the parser starts, so a syntax error costs only what its
//! brackets hold.

mod builder;
mod expression;
mod go;
mod java;
mod lexer;
mod node;
mod parser;
mod python;
mod rust;
mod script;
mod statement;
mod symbols;

pub use node::{Flag, Flags, Node, Slot, Tag};
use parser::Parser;

use crate::Analysis;
use crate::reader::{Reader, Scratch};

#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
pub enum Dialect {
    Go,
    Rust,
    /// JavaScript and TypeScript, with or without JSX.
    Script,
    /// Also Android's interface definitions.
    Java,
    Python,
    /// Bazel's files, in which a call with a `name` makes a target.
    Starlark,
    /// `Android.bp`, with C's comments and with `name: "target"`.
    Blueprint,
}

/// The syntax of one file.
#[derive(Debug)]
pub struct Tree {
    /// Children come before their parent, so the last is the [`Tag::File`].
    pub nodes: Vec<Node>,
}

impl Dialect {
    fn is_pythonic(self) -> bool {
        matches!(self, Dialect::Python | Dialect::Starlark | Dialect::Blueprint)
    }

    fn parse(self, text: &str, analysis: &mut Analysis) -> Tree {
        let mut parser = Parser::new(self, text, lexer::lex(self, text));
        let start = parser.mark();
        match self {
            Dialect::Go => parser.repeat(Parser::go_statement),
            Dialect::Rust => parser.repeat(Parser::rust_statement),
            Dialect::Script => parser.repeat(Parser::script_statement),
            Dialect::Java => parser.repeat(Parser::java_member),
            _ => parser.repeat(Parser::python_statement),
        }
        parser.finish(start, Tag::File);
        parser.into_tree(analysis)
    }
}

impl Reader for Dialect {
    fn version(&self) -> u32 {
        4
    }

    fn is_reserved(&self, word: &str) -> bool {
        match self {
            Dialect::Go => go::is_reserved(word),
            Dialect::Rust => rust::is_reserved(word),
            // Any word may name a property.
            Dialect::Script => false,
            Dialect::Java => java::is_reserved(word),
            Dialect::Python | Dialect::Starlark => python::is_reserved(word),
            Dialect::Blueprint => matches!(word, "true" | "false"),
        }
    }

    fn analyse(&self, text: &str, _: &mut Scratch, analysis: &mut Analysis) {
        let tree = self.parse(text, analysis);
        symbols::collect(*self, &tree, text).finish(text, analysis);
    }

    fn dialect(&self) -> Option<Dialect> {
        Some(*self)
    }

    fn tree(&self, text: &str) -> Option<Tree> {
        let mut tree = self.parse(text, &mut Analysis::default());
        tree.nodes.shrink_to_fit();
        Some(tree)
    }
}

impl Tree {
    pub fn node(&self, index: u32) -> &Node {
        &self.nodes[index as usize]
    }

    pub fn children(&self, index: u32) -> impl Iterator<Item = u32> {
        let next = |&child: &u32| self.node(child).next_sibling();
        std::iter::successors(self.node(index).first_child(), next)
    }

    /// The declaration, or the assignment, that the name at `index` belongs to.
    pub fn declaration_of(&self, index: u32) -> u32 {
        let mut current = index;
        while let Some(parent) = self.node(current).parent() {
            let is_key = self.node(parent).tag == Tag::Pair
                && (self.node(current).slot == Slot::Name || self.node(index).tag != Tag::Binding);
            current = parent;
            if is_key || !self.node(parent).is_pattern_part() {
                break;
            }
        }
        current
    }
}

//! What differs between the languages: modules, imports and standard libraries.
//!
//! A file in `library/` declares, in the language itself, the generic types and functions through
//! which values of the corpus pass. A name that leads there is reported as external.

mod go;
mod go_interfaces;
mod java;
mod python;
mod rust_members;
mod rust_modules;
mod rust_traits;
mod rust_values;
mod script;
mod script_paths;

use std::sync::{Arc, OnceLock};

use fathom_syntax::tree::Dialect;
use fathom_syntax::{Analysis, Language};

use super::checker::Checker;
use super::lookup::Query;
use super::node::{LIBRARY, Node};
use super::types::{Item, Module, Type};
use crate::File;
pub(super) use go::receiver_parameter;
pub(super) use script::is_intrinsic;

/// Where an import starts, and how many of its names that has taken.
type ImportStart<'a> = (Vec<Item<'a>>, usize);

pub(super) struct Rules {
    /// The name of the language, and the text of its library.
    library: (&'static str, &'static str),
    parsed: OnceLock<Option<Arc<File>>>,
    /// The library's names for an array, and for what is awaited.
    pub(super) list: &'static str,
    pub(super) future: &'static str,
    /// What a scope has besides its declarations, seen from its child.
    pub(super) in_scope: for<'a> fn(&Checker<'a>, Query<'a>, Node<'a>, Node<'a>) -> Vec<Item<'a>>,
    /// What a name stands for that no scope of its file has.
    pub(super) global: for<'a> fn(&Checker<'a>, Query<'a>) -> Vec<Item<'a>>,
    pub(super) in_module: for<'a> fn(&Checker<'a>, Module<'a>, Query<'a>) -> Vec<Item<'a>>,
    /// Where an import starts, given its first name.
    pub(super) import_root:
        for<'a> fn(&Checker<'a>, Node<'a>, Option<Query<'a>>) -> ImportStart<'a>,
    /// What a loop over a type yields.
    pub(super) element: for<'a> fn(&Checker<'a>, Type<'a>, Node<'a>) -> Type<'a>,
}

pub(super) fn rules(dialect: Dialect) -> &'static Rules {
    match dialect {
        Dialect::Go => &go::RULES,
        Dialect::Rust => &rust_modules::RULES,
        Dialect::Script => &script::RULES,
        Dialect::Java => &java::RULES,
        Dialect::Python | Dialect::Starlark | Dialect::Blueprint => &python::RULES,
    }
}

impl<'a> Checker<'a> {
    /// The root of the library of the language of `from`.
    pub(super) fn library(&self, from: Node<'a>) -> Option<Node<'a>> {
        let Rules { library: (name, text), parsed, .. } = rules(from.dialect());
        let file = |language| {
            Arc::new(File::new(
                LIBRARY,
                String::new(),
                language,
                text.to_string(),
                Analysis::default(),
            ))
        };
        Node::root_of(parsed.get_or_init(|| Language::from_name(name).map(file)).as_ref()?)
    }

    /// What the library declares at its top level.
    fn in_library(&self, query: Query<'a>) -> Vec<Item<'a>> {
        let names = self.library(query.from).into_iter().flat_map(|it| it.declared(query.name));
        names.filter(|&it| query.accepts(it)).map(|it| Item::declared(it, &[])).collect()
    }

    /// A member of the module `path`, which is outside the corpus.
    pub(super) fn outside_member(&self, path: &'a str, query: Query<'a>) -> Vec<Item<'a>> {
        let (dialect, root) = (query.from.dialect(), path.split(['.', '/']).next().unwrap_or(path));
        let described = match (dialect, root) {
            (Dialect::Go, _) => {
                let package = path.rsplit('/').next().unwrap_or(path);
                self.in_library(Query {
                    name: self.keep_text(&format!("{package}_{}", query.name)),
                    ..query
                })
            }
            (
                Dialect::Rust,
                "std" | "core" | "alloc" | "parking_lot" | "anyhow" | "futures" | "futures_core"
                | "futures_util" | "once_cell" | "hashbrown" | "indexmap",
            )
            | (Dialect::Java, "java")
            | (
                Dialect::Python,
                "typing" | "typing_extensions" | "collections" | "builtins" | "asyncio" | "weakref"
                | "queue" | "abc" | "copy",
            ) => self.in_library(query),
            _ => Vec::new(),
        };
        let is_module = !matches!(dialect, Dialect::Go | Dialect::Script)
            && query.name.starts_with(char::is_lowercase);
        match is_module {
            _ if !described.is_empty() => described,
            true => vec![Item::module(Module::Outside(path))],
            // It may be generated from the corpus, or built with it, and so hand out its types.
            false if dialect == Dialect::Java && !matches!(root, "java" | "javax") => {
                vec![Item::of(Type::Opaque(query.name))]
            }
            false => vec![Item::of(Type::External(query.name))],
        }
    }
}

/// External, if `name` is among the `words`, which spaces separate.
fn builtin<'a>(words: &str, name: &'a str) -> Vec<Item<'a>> {
    Vec::from_iter(
        words
            .split_ascii_whitespace()
            .any(|it| it == name)
            .then_some(Item::of(Type::External(name))),
    )
}

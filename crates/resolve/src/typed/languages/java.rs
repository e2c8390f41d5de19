//! Java's packages, imports and conversions.

use std::sync::OnceLock;

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};
use fathom_syntax::{Kind, KindSet};
use fathom_text::IndexPath;

use super::{Rules, builtin};
use crate::scoped;
use crate::typed::checker::Checker;
use crate::typed::lookup::{Query, Space};
use crate::typed::node::Node;
use crate::typed::types::{Item, Module, Type};

/// The usual classes of `java.lang` that the library does not describe.
const LANG: &str = "AutoCloseable ClassLoader Cloneable Error Exception IllegalArgumentException \
    IllegalStateException InterruptedException Math Process ProcessBuilder Runtime RuntimeException \
    StringBuffer StringBuilder System Thread Throwable Void";

/// The numeric types from the narrowest, each with its box.
const NUMBERS: [[&str; 2]; 7] = [
    ["byte", "Byte"],
    ["short", "Short"],
    ["char", "Character"],
    ["int", "Integer"],
    ["long", "Long"],
    ["float", "Float"],
    ["double", "Double"],
];

pub(super) static RULES: Rules = Rules {
    library: ("java", include_str!("../library/java.txt")),
    parsed: OnceLock::new(),
    list: "Array",
    future: "",
    in_scope: |checker, query, child, scope| match scope.tag() {
        Tag::Class
            if !matches!(child.slot(), Slot::Base | Slot::Name)
                && child.tag() != Tag::TypeParameter
                && query.space != Space::Label =>
        {
            let found = checker.member(checker.own_type(scope), query);
            // A base outside the corpus may have the name, but the scopes further out are likelier.
            if found.iter().any(|it| it.name.is_some()) { found } else { Vec::new() }
        }
        _ => Vec::new(),
    },
    global: |checker, query| checker.java_global(query),
    in_module: |checker, module, query| match module {
        Module::Package(package) => checker.java_package_member(package, query),
        _ => Vec::new(),
    },
    import_root: |_, _, _| (vec![Item::module(Module::Package(""))], 0),
    element: |checker, type_, from| {
        checker.argument_as(type_, "Iterable", 0, from).unwrap_or(Type::Unknown)
    },
};

fn package_of<'a>(root: Node<'a>) -> &'a str {
    root.tagged(Tag::Package).next().map_or("", Node::name)
}

impl<'a> Checker<'a> {
    fn java_global(&self, query: Query<'a>) -> Vec<Item<'a>> {
        let root = query.from.root();
        let is_capital = query.name.starts_with(char::is_uppercase);
        let mut found = Vec::new();
        if query.space != Space::Method && !root.is_library() {
            found = self.java_classes(package_of(root), query);
        }
        if found.is_empty() {
            found = self.through_globs(root, query, |_| true);
        }
        if found.is_empty() && (is_capital || query.space == Space::Type) {
            found = self.in_library(query);
        }
        let inherited = query
            .from
            .ancestors()
            .filter(|it| it.tag() == Tag::Class)
            .flat_map(|it| self.member(self.own_type(it), query));
        match query.space {
            _ if !found.is_empty() => found,
            // Every class of the corpus would have been found.
            Space::Type | Space::Value
                if is_capital
                    && (query.space == Space::Type
                        || query.from.slot() == Slot::Head
                            && query.name.contains(char::is_lowercase)) =>
            {
                vec![builtin(LANG, query.name).pop().unwrap_or(Item::of(Type::Opaque(query.name)))]
            }
            Space::Type | Space::Value
                if query.from.slot() == Slot::Head
                    && (query.space == Space::Type
                        || matches!(
                            query.name,
                            "java" | "javax" | "org" | "com" | "net" | "io"
                        )) =>
            {
                self.java_package_member("", query)
            }
            _ if let Some(item) = { inherited }.next() => {
                vec![if item.is_unknown() { item } else { Item::of(Type::Opaque("")) }]
            }
            _ if self.has_outside_glob(root) => vec![Item::of(Type::Opaque(""))],
            _ => found,
        }
    }

    fn java_package_member(&self, package: &'a str, query: Query<'a>) -> Vec<Item<'a>> {
        let found = self.java_classes(package, query);
        match package {
            _ if !found.is_empty() => found,
            _ if query.name.starts_with(char::is_uppercase) => self.outside_member(package, query),
            "" => vec![Item::module(Module::Package(query.name))],
            _ => vec![Item::module(Module::Package(
                self.keep_text(&format!("{package}.{}", query.name)),
            ))],
        }
    }

    /// The classes called so in `package`. Modules of one build may each have one.
    fn java_classes(&self, package: &str, query: Query<'a>) -> Vec<Item<'a>> {
        let files = self.session.defining(
            query.name,
            KindSet::matching(|it| scoped::is_type(it) || it == Kind::Module),
        );
        let files = self.session.nearest_first(&query.from.file.path, &files);
        let mut found = Vec::new();
        for id in files
            .into_iter()
            .filter(|&id| scoped::interoperates(query.from.file, self.session.language(id)))
        {
            let Some(file) = self.load(id) else { continue };
            let own = file.symbols.first().filter(|it| it.kind == Kind::Namespace);
            if own.map_or("", |it| it.name_in(&file.text)).rsplit('.').next()
                != package.rsplit('.').next()
            {
                continue;
            } else if file.language.tree_dialect() != Some(Dialect::Java) {
                self.has_left_java.set(true);
                found.push(Item::of(Type::Unknown));
            } else if let Some(root) = Node::root_of(file).filter(|&it| package_of(it) == package) {
                found.extend(
                    root.declared(query.name)
                        .filter(|it| it.tag() == Tag::Binding)
                        .map(|it| Item::declared(it, &[])),
                );
                if file.path.folder() == query.from.file.path.folder() && !found.is_empty() {
                    break;
                }
            }
        }
        found
    }

    pub(in crate::typed) fn java_literal(&self, node: Node<'a>) -> Type<'a> {
        let text = node.text();
        let name = match node.tag() {
            Tag::Text if text.starts_with('\'') => "char",
            Tag::Text => "String",
            Tag::Number if text.ends_with(['l', 'L']) => "long",
            Tag::Number if text.starts_with("0x") => "int",
            Tag::Number if text.ends_with(['f', 'F']) => "float",
            Tag::Number if text.contains(['.', 'e', 'E', 'd', 'D']) => "double",
            Tag::Number => "int",
            _ => "boolean",
        };
        self.library_type(node, name, &[])
    }

    /// Whether `given` converts to `wanted`, which is none of its known supertypes.
    pub(in crate::typed) fn java_is_assignable(
        &self,
        given: Type<'a>,
        wanted: Type<'a>,
        from: Node<'a>,
    ) -> Option<bool> {
        let rank = |it: Type| {
            NUMBERS.iter().position(|names| names.iter().any(|name| it.is_library(name)))
        };
        let is_boolean = |it: Type| it.is_library("boolean") || it.is_library("Boolean");
        let is_final = |it: Type| {
            rank(it).is_some()
                || is_boolean(it)
                || it.is_library("String")
                || it.is_library("Array")
        };
        let is_own = |it: Type| it.own_class().is_some();
        match (given, wanted) {
            (Type::Null, _) => Some(!wanted.name().starts_with(char::is_lowercase)),
            _ if let (Some(given), Some(wanted)) = (rank(given), rank(wanted)) => {
                Some(given <= wanted)
            }
            _ if is_boolean(given) && is_boolean(wanted) => Some(true),
            _ if given.name().is_empty() || wanted.name().is_empty() => None,
            (Type::External(a) | Type::Opaque(a), Type::External(b) | Type::Opaque(b))
                if a == b =>
            {
                Some(true)
            }
            _ if is_final(given) || is_final(wanted) || is_own(wanted) => Some(false),
            _ if is_own(given) => {
                let ancestry = self.ancestry(given, from);
                let is_closed = ancestry.iter().all(|&it| is_own(it));
                ancestry
                    .iter()
                    .any(|it| it.name() == wanted.name())
                    .then_some(true)
                    .or(is_closed.then_some(false))
            }
            _ => None,
        }
    }

    /// What a name in `case NAME` or in `@Annotation(name = …)` stands for.
    pub(in crate::typed) fn java_label(&self, name: Node<'a>) -> Option<Vec<Item<'a>>> {
        let parent = name.parent()?;
        let (owner, space) = match (parent.tag(), name.slot()) {
            (Tag::Arm, Slot::Pattern) => {
                (self.value_in(parent.parent()?, Slot::Value), Space::Value)
            }
            (Tag::Pair, Slot::Name) => {
                (self.type_in(parent.parent()?, Slot::Head, &[])?, Space::Method)
            }
            _ => return None,
        };
        let found = self.member(owner, Query::new(name.text(), space, name));
        let is_constant = || {
            self.meaning(name)
                .iter()
                .any(|it| it.declaration().is_some_and(|it| it.has(Flag::Static)))
        };
        (space == Space::Method || found.iter().any(|it| it.is_in_corpus()) || !is_constant())
            .then_some(found)
    }
}

//! The exports of JavaScript and TypeScript, their older classes, and JSX.

use std::sync::OnceLock;

use fathom_syntax::Symbol;
use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};

use super::{Rules, builtin};
use crate::typed::calls::Signature;
use crate::typed::checker::Checker;
use crate::typed::lookup::{Query, Space};
use crate::typed::members::best;
use crate::typed::node::Node;
use crate::typed::scope_table::{ATTACHED, IMPORTS};
use crate::typed::types::{Item, Module, Type};

const GLOBALS: &str = "string number boolean symbol bigint console window document navigator process \
    globalThis JSON Math Date Error TypeError RangeError RegExp Number String Boolean Symbol BigInt URL \
    URLSearchParams Buffer fetch Request Response Headers AbortController AbortSignal Blob File FormData \
    setTimeout clearTimeout setInterval clearInterval parseInt parseFloat isNaN encodeURIComponent \
    decodeURIComponent localStorage HTMLElement HTMLDivElement HTMLInputElement Element Event \
    KeyboardEvent MouseEvent Uint8Array TextEncoder TextDecoder Intl NodeJS crypto performance";

/// The symbols within which code adds members to `window` or to `process.env`.
const HOLDERS: [&str; 5] = ["Window", "ProcessEnv", "window", "globalThis", "global"];

pub(super) static RULES: Rules = Rules {
    library: ("typescript", include_str!("../library/typescript.txt")),
    parsed: OnceLock::new(),
    list: "Array",
    future: "Promise",
    in_scope: |_, _, _, _| Vec::new(),
    global: |checker, query| match query.name {
        "any" | "unknown" | "object" => vec![Item::of(Type::Unknown)],
        "never" => vec![Item::of(checker.static_of(Type::Null))],
        "React" => Vec::from_iter(checker.script_package("react", query.from).map(Item::module)),
        _ => [
            attached(query.from, &[""], query.name),
            checker.in_library(query),
            checker.script_builtin(query),
        ]
        .into_iter()
        .find(|it| !it.is_empty())
        .unwrap_or_default(),
    },
    in_module: |checker, module, query| match module {
        Module::Scope(scope) => checker.script_export(scope, query),
        _ => Vec::new(),
    },
    import_root: |checker, import, first| match (import.get(Slot::Head), first) {
        (Some(_), _) => (vec![Item::of(checker.script_module(import))], 0),
        (None, first) => (first.map_or(Vec::new(), |it| checker.lookup(it)), 1),
    },
    element: |checker, type_, from| match type_ {
        Type::External(_) => Type::External(""),
        _ => checker.argument_as(type_, "Iterable", 0, from).unwrap_or(Type::Unknown),
    },
};

/// What the file of `from` assigns to `name` after one of the `owners`.
fn attached<'a>(from: Node<'a>, owners: &[&str], name: &str) -> Vec<Item<'a>> {
    let owner = |it: Node<'a>| it.under(Tag::Member).and_then(Node::first).map_or("", Node::text);
    let names =
        from.root().listed(ATTACHED).filter(|&it| it.text() == name && owners.contains(&owner(it)));
    names.map(|it| Item::declared(it, &[])).collect()
}

/// The name of a function, a class or an object, or that of the variable that it is given to.
fn given_name<'a>(node: Node<'a>) -> &'a str {
    let variable = || node.parent()?.get(Slot::Pattern).map(Node::text);
    node.get(Slot::Name).map(Node::text).or_else(variable).unwrap_or("?")
}

impl<'a> Checker<'a> {
    /// A global of the browser or of Node. One that the corpus declares too is matched by name.
    fn script_builtin(&self, query: Query<'a>) -> Vec<Item<'a>> {
        let outside = builtin(GLOBALS, query.name);
        let is_type_name = !outside.is_empty() && query.name.starts_with(char::is_uppercase);
        match is_type_name && !self.script_added("globalThis", query).is_empty() {
            true => vec![Item::of(Type::Unknown)],
            false => outside,
        }
    }

    /// The module that an import, or a call of `require`, names.
    pub(in crate::typed) fn script_module(&self, import: Node<'a>) -> Type<'a> {
        let Some(source) = import.get(Slot::Head) else { return Type::Unknown };
        self.remember(&self.inferred, source, || {
            self.script_path(source.unquoted(), import).map_or(Type::Unknown, Type::Module)
        })
    }

    pub(in crate::typed) fn script_required(&self, call: Node<'a>) -> Type<'a> {
        let module = self.script_module(call);
        let Type::Module(Module::Scope(root)) = module else { return module };
        let whole = whole_export(root).filter(|it| it.tag() != Tag::Object);
        whole.map_or(module, |it| self.value(it))
    }

    /// A package outside the corpus, as the library describes it if it does.
    pub(super) fn script_package(&self, path: &'a str, from: Node<'a>) -> Option<Module<'a>> {
        let name = if path.starts_with("zod/v") { "zod" } else { path };
        self.library(from)?.declared(name).next().map(|it| Module::Scope(it.declaration()))
    }

    fn script_export(&self, scope: Node<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        let is_exported = |name: Node<'a>| {
            let statement = name.ancestors().take_while(|&it| it != scope).last().unwrap_or(name);
            statement.has(Flag::Public) && !statement.has(Flag::Default)
                || scope.tag() == Tag::Module
        };
        let found = self.remember(&self.exports, (scope, query.name, query.space as u8), || {
            let names =
                scope.declared(query.name).filter(|&it| query.accepts(it) && is_exported(it));
            let mut found = self.items(names.collect(), query, &[]);
            if found.is_empty() && query.name == "default" {
                found = self.script_default(scope, query);
            } else if found.is_empty() {
                found = self.through_globs(scope, query, |_| true);
            }
            if found.is_empty() {
                found = attached(scope, &["exports", "module.exports"], query.name);
            }
            if found.is_empty()
                && let Some(whole) = whole_export(scope)
            {
                found = self
                    .member(self.value(whole), query)
                    .into_iter()
                    .flat_map(|it| self.behind_shorthand(it))
                    .collect();
            }
            if found.is_empty() && (scope.is_library() || self.has_outside_glob(scope)) {
                found.push(Item::of(Type::External(query.name)));
            }
            self.keep(found)
        });
        found.to_vec()
    }

    /// The variable that `{ name }` hands on, or else the item itself.
    fn behind_shorthand(&self, item: Item<'a>) -> Vec<Item<'a>> {
        item.name
            .filter(|it| it.tag() == Tag::Name && it.slot() == Slot::Value)
            .map_or(vec![item], |it| self.meaning(it).to_vec())
    }

    fn script_default(&self, scope: Node<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        let declared =
            scope.children().filter(|it| it.has(Flag::Default)).filter_map(|it| it.get(Slot::Name));
        let declared: Vec<Item> = declared.map(|it| Item::declared(it, &[])).collect();
        match scope.tagged(Tag::Export).next().and_then(Node::first).or_else(|| whole_export(scope))
        {
            Some(value) if value.tag() == Tag::Name => {
                self.lookup(Query { name: value.text(), from: value, space: query.space })
            }
            Some(value) => vec![Item {
                name: value.get(Slot::Name).filter(|it| it.tag() == Tag::Binding),
                env: &[],
                value: Some(self.value(value)),
            }],
            None if scope.is_library() => vec![Item::module(Module::Scope(scope))],
            None => declared,
        }
    }

    /// What `import name from` gives for `module`.
    pub(in crate::typed) fn default_export(
        &self,
        module: &[Item<'a>],
        query: Query<'a>,
    ) -> Vec<Item<'a>> {
        let found = self.member(self.value_of_all(module, query.from), query);
        if found.is_empty() { module.to_vec() } else { found }
    }

    /// What is assigned to a member of a function, a class or its prototype.
    pub(in crate::typed) fn script_attached(
        &self,
        owner: Type<'a>,
        query: Query<'a>,
        is_static: bool,
    ) -> Vec<Item<'a>> {
        let (Type::Instance(node, _) | Type::Function(node, _)) = owner else { return Vec::new() };
        let name = given_name(node);
        attached(
            node,
            &[&if is_static { name.to_owned() } else { format!("{name}.prototype") }],
            query.name,
        )
    }

    /// What the corpus adds to the outside object `owner`, such as `window`. Only what it declares
    /// in that object's interface is certain.
    pub(in crate::typed) fn script_added(&self, owner: &str, query: Query<'a>) -> Vec<Item<'a>> {
        let is_global = matches!(owner, "window" | "globalThis");
        if !is_global && owner != "env" {
            return Vec::new();
        }
        let added = |root: Node<'a>, symbol: &Symbol| {
            let parent = || Some(root.file.symbol(symbol.parent?)?.name_in(&root.file.text));
            match (symbol.qualifier.as_deref().or_else(parent), is_global) {
                (Some("Window"), true) | (Some("ProcessEnv"), false) => {
                    let name = root.name_at(symbol.name.start)?;
                    let is_ambient =
                        name.enclosing(Tag::Module).is_some() || is_classic_script(root);
                    is_ambient.then_some(Item::declared(name, &[]))
                }
                (Some("window" | "globalThis" | "global"), true) => Some(Item::of(Type::Unknown)),
                (None, true) => is_classic_script(root).then_some(Item::of(Type::Unknown)),
                _ => None,
            }
        };
        let files = self.defining(Dialect::Script, query.name, |it| !it.is_local());
        let mut found = Vec::new();
        for file in files.into_iter().filter_map(|id| self.load(id)) {
            // Most namesakes are members of other types, whose files need not be parsed.
            let is_candidate = |symbol: &Symbol| {
                let parent = symbol.parent.and_then(|it| file.symbol(it));
                parent.is_none_or(|it| HOLDERS.contains(&it.name_in(&file.text)))
            };
            let symbols = file.symbols_named(query.name).filter(|it| is_candidate(it.1));
            found.extend(symbols.filter_map(|it| added(Node::root_of(file)?, it.1)));
        }
        best(found)
    }

    /// The type of `this` in a function that is not a method of a class.
    pub(in crate::typed) fn script_this(&self, function: Node<'a>) -> Type<'a> {
        let holder = function.under(Tag::Pair).unwrap_or(function);
        let target = function.under(Tag::Assign).and_then(|it| it.first()?.get(Slot::Head));
        match (holder.under(Tag::Object), target) {
            (Some(object), _) => Type::Instance(object, &[]),
            (_, Some(prototype)) if prototype.name() == "prototype" => {
                match self.value_in(prototype, Slot::Head) {
                    Type::Function(class, _) => Type::Instance(class, &[]),
                    class => self.instance_of(class),
                }
            }
            _ => Type::Instance(function, &[]),
        }
    }

    /// The type whose members the attributes of `element` set.
    pub(in crate::typed) fn script_props(&self, element: Node<'a>) -> Type<'a> {
        if element.first().is_some_and(is_intrinsic) {
            return Type::Opaque("");
        }
        match self.callee(element) {
            Type::External(_) | Type::Opaque(_) => Type::Opaque(""),
            Type::Static(class) => self.value_of_all(
                &self.member(*class, Query::new("props", Space::Value, element)),
                element,
            ),
            callee => {
                let props = |&(function, env): &Signature<'a>| {
                    let pattern = || Some(self.pattern_type(self.parameters(function).first()?.1?));
                    let env = self.inferred_arguments(element, (function, env), None);
                    self.parameter_type(function, 0, env).or_else(pattern)
                };
                self.signatures(callee, element).first().and_then(props).unwrap_or(Type::Unknown)
            }
        }
    }
}

/// Whether this names an element of HTML, such as `div`.
pub(in crate::typed) fn is_intrinsic(name: Node) -> bool {
    name.tag() == Tag::Name
        && matches!(name.slot(), Slot::Head | Slot::Else)
        && name.under(Tag::Element).is_some()
        && name.text().starts_with(char::is_lowercase)
}

/// The value of `module.exports = value`.
fn whole_export(root: Node) -> Option<Node> {
    let is_export = |it: &Node| it.first().is_some_and(|it| it.text() == "module.exports");
    root.tagged(Tag::Assign).filter(is_export).last()?.get(Slot::Value)
}

/// Whether the file is no module, so that its top level is global.
fn is_classic_script(root: Node) -> bool {
    // What `declare module "name" { … }` imports is its own.
    root.listed(IMPORTS).all(|it| it.enclosing(Tag::Module).is_some())
        && !root.children().any(|it| it.has(Flag::Public))
}

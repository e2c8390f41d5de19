//! Files each declared name under its scope. The members of a type are filed under the type.

use fathom_syntax::Kind;
use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};

use super::node::{Node, hash_of};
use super::stores::Store;

/// A scope, the hash of a name, and the node that declares it there.
pub(super) type Entry = (u32, u32, u32);

/// Under a scope, its imports of every name.
pub(super) const GLOBS: &str = "<globs>";
/// Under a function, its `return` statements.
pub(super) const RETURNS: &str = "<returns>";
/// Under a block or an arm, its `if` and `assert` statements, which may narrow a type after them.
pub(super) const GUARDS: &str = "<guards>";
/// Under a file, its `impl` blocks.
pub(super) const IMPLS: &str = "<impls>";
/// Under a file, its outermost imports and its `mod name;` items.
pub(super) const IMPORTS: &str = "<imports>";
/// Under a file, Go's methods and JavaScript's assignments to members. Their scope is decided by
/// what stands before the name.
pub(super) const ATTACHED: &str = "<attached>";

/// Under a file, the places at which a variable or an attribute called `name` may be changed. Under
/// the call of a macro, its argument of that name.
pub(super) fn assignments(name: &str) -> String {
    format!("<{name} =>")
}

pub(super) fn entries(root: Node) -> Vec<Entry> {
    // The nearest scope around each node. Parents come last, so this goes from the outside in.
    let mut scopes = vec![root.id; root.id as usize + 1];
    for node in (0..root.id).rev().map(|id| root.with_id(id)) {
        let parent = node.parent().unwrap_or(root);
        scopes[node.id as usize] =
            if is_scope(parent) { parent.id } else { scopes[parent.id as usize] };
    }
    let mut entries = Vec::new();
    for node in (0..root.id).map(|id| root.with_id(id)) {
        let around = |it: Node| root.with_id(scopes[it.id as usize]);
        let outward = |from: Node, is_wanted: fn(Node) -> bool| {
            let mut all =
                std::iter::successors(Some(around(from)), |&it| (it != root).then(|| around(it)));
            all.find(|&it| is_wanted(it)).unwrap_or(root)
        };
        let mut add =
            |scope: Node, key: &str, node: Node| entries.push((scope.id, hash_of(key), node.id));
        if Store::at(node).is_some() {
            add(root, &assignments(node.text()), node);
        }
        match node.tag() {
            Tag::Return => add(outward(node, |it| it.tag() == Tag::Function), RETURNS, node),
            Tag::Keyword if let Some(call) = node.under(Tag::MacroCall) => {
                add(call, &assignments(node.text()), node);
            }
            Tag::If | Tag::Assert
                if let Some(block) = node.under(Tag::Block).or(node.under(Tag::Arm)) =>
            {
                add(block, GUARDS, node);
            }
            Tag::Impl => add(root, IMPLS, node),
            Tag::Module if node.first().is_some_and(|it| it.kind() == Some(Kind::Declaration)) => {
                add(root, IMPORTS, node);
            }
            Tag::Import => {
                if node.under(Tag::Import).is_none() {
                    add(root, IMPORTS, node);
                }
                if node.has(Flag::Glob) {
                    add(around(node), GLOBS, node);
                } else if let Some(name) = imported_name(node) {
                    add(around(node), name.text(), name);
                }
            }
            Tag::Binding | Tag::Name
                if node.has(Flag::Implicit) && node.kind() == Some(Kind::Member) =>
            {
                let is_owner = |it: Node| {
                    let is_old_class = it.dialect() == Dialect::Script
                        && it.tag() == Tag::Function
                        && !it.has(Flag::Arrow)
                        && it
                            .parent()
                            .is_none_or(|it| !matches!(it.tag(), Tag::Class | Tag::Assign));
                    it.tag() == Tag::Class || is_old_class
                };
                add(outward(node, is_owner), node.text(), node);
                if node.tag() == Tag::Binding {
                    add(around(node), node.text(), node);
                }
            }
            Tag::Name if node.has(Flag::Embedded) => add(around(node), node.text(), node),
            Tag::Name if node.kind().is_some() && node.declaration().tag() == Tag::Assign => {
                add(root, ATTACHED, node);
            }
            Tag::Name
                if node.dialect() == Dialect::Script
                    && node.under(Tag::Pair).is_some_and(|it| it.has(Flag::Shorthand)) =>
            {
                add(around(node), node.text(), node);
            }
            Tag::Binding => {
                let declaration = node.declaration();
                let scope = match (declaration.tag(), node.dialect()) {
                    (Tag::Import | Tag::Package, _) => continue,
                    (Tag::Function, Dialect::Go) if declaration.get(Slot::Receiver).is_some() => {
                        add(root, ATTACHED, node);
                        continue;
                    }
                    (Tag::Label, _) => outward(node, |it| it.tag() == Tag::Function),
                    (Tag::TypeParameter, Dialect::Script)
                        if declaration.text().starts_with("infer ") =>
                    {
                        outward(node, |it| it.tag() == Tag::If)
                    }
                    (Tag::Let, _) if declaration.has(Flag::Hoisted) => outward(node, |it| {
                        matches!(it.tag(), Tag::Function | Tag::Module | Tag::Class)
                    }),
                    // After `if (!(x instanceof T t)) return;`, `t` stays in scope.
                    (Tag::Let, Dialect::Java)
                        if declaration.ancestors().take(3).any(|it| it.tag() == Tag::Not) =>
                    {
                        outward(node, |it| it.tag() != Tag::If)
                    }
                    (Tag::Let, _) => outward(node, |it| it.tag() != Tag::Object),
                    (Tag::Parameter, _) => {
                        outward(node, |it| matches!(it.tag(), Tag::Function | Tag::IndexSignature))
                    }
                    _ => around(declaration),
                };
                add(scope, node.text(), node);
            }
            _ => {}
        }
    }
    entries.sort_unstable();
    entries.dedup();
    entries.shrink_to_fit();
    entries
}

/// For each node, the child of the nearest ancestor that has entries, or whose language may give it
/// names besides those.
pub(super) fn exits(root: Node, entries: &[Entry]) -> Vec<u32> {
    let mut has_entries = vec![false; root.id as usize + 1];
    entries.iter().for_each(|it| has_entries[it.0 as usize] = true);
    let mut exits = Vec::from_iter(0..=root.id);
    for node in (0..root.id).rev().map(|id| root.with_id(id)) {
        let parent = node.parent().unwrap_or(root);
        let is_container = matches!(
            parent.tag(),
            Tag::File | Tag::Module | Tag::Class | Tag::Impl | Tag::Function
        );
        if !is_container && !has_entries[parent.id as usize] {
            exits[node.id as usize] = exits[parent.id as usize];
        }
    }
    exits
}

fn is_scope(node: Node) -> bool {
    match node.tag() {
        Tag::File | Tag::Module | Tag::Class | Tag::Impl | Tag::Function | Tag::Alias => true,
        Tag::Variant | Tag::Mapped | Tag::IndexSignature | Tag::Comprehension => true,
        Tag::Object => node.dialect() == Dialect::Script,
        // In Go, the parameters and the outermost block share a scope.
        Tag::Block if node.dialect() == Dialect::Go => node.under(Tag::Function).is_none(),
        Tag::Arm => !matches!(node.dialect(), Dialect::Python | Dialect::Script),
        Tag::Block | Tag::If | Tag::Loop | Tag::Match => node.dialect() != Dialect::Python,
        _ => false,
    }
}

/// The names of the path of one import, without those of the imports around it.
pub(super) fn segments(import: Node) -> impl Iterator<Item = Node> {
    import.tagged(Tag::Name)
}

/// The name under which an import without nested ones is known.
pub(super) fn imported_name(import: Node) -> Option<Node> {
    let last = segments(import).last();
    match import.get(Slot::Name) {
        _ if import.tagged(Tag::Import).next().is_some() => None,
        Some(alias) => Some(alias),
        // `import a.b` gives `a`.
        None if import.dialect() == Dialect::Python => segments(import).next(),
        None if last?.text() == "self" => segments(import.under(Tag::Import)?).last(),
        None => last,
    }
}

//! What a name stands for in the scopes around it.

use fathom_syntax::Kind;
use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};

use super::checker::Checker;
use super::languages::rules;
use super::node::Node;
use super::scope_table::{self, GLOBS};
use super::types::{Env, Item, Module, Type};

/// The sort of thing that a name must be, where a language keeps the sorts apart.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Space {
    Any,
    Type,
    Value,
    /// What is called.
    Method,
    Macro,
    Label,
}

/// A name to look up.
#[derive(Clone, Copy)]
pub(super) struct Query<'a> {
    pub(super) name: &'a str,
    pub(super) space: Space,
    /// Where it is asked.
    pub(super) from: Node<'a>,
}

impl<'a> Query<'a> {
    pub(super) fn new(name: &'a str, space: Space, from: Node<'a>) -> Query<'a> {
        Query { name, space, from }
    }

    /// For `name`, which is `whole` or its last part.
    fn of(name: Node<'a>, whole: Node<'a>) -> Query<'a> {
        let applied = whole.applied();
        let role = applied.parent().map(Node::tag).filter(|_| applied.slot() == Slot::Head);
        let is_reference = whole.has(Flag::Path) && whole.dialect() == Dialect::Java;
        let space = match role {
            Some(Tag::MacroCall) => Space::Macro,
            _ if whole.slot() == Slot::Name && whole.under(Tag::Jump).is_some() => Space::Label,
            _ if whole.has(Flag::Type) => Space::Type,
            Some(Tag::Call) => Space::Method,
            _ if is_reference => Space::Method,
            _ if whole.under(Tag::Export).is_some() => Space::Any,
            _ => Space::Value,
        };
        Query { name: name.text(), space, from: name }
    }

    /// Whether what `name` declares is of the wanted sort.
    pub(super) fn accepts(self, name: Node<'a>) -> bool {
        let declaration = name.declaration();
        let tag = declaration.tag();
        match (self.space, name.dialect()) {
            (Space::Label, _) => tag == Tag::Label,
            _ if tag == Tag::Label => false,
            _ if tag == Tag::Import => true,
            (Space::Any, _) | (_, Dialect::Go | Dialect::Python) => true,
            (Space::Macro, _) => tag == Tag::Macro,
            (Space::Type, _) => {
                matches!(
                    tag,
                    Tag::Class | Tag::Alias | Tag::TypeParameter | Tag::Module | Tag::Variant
                ) || name.kind() == Some(Kind::Class)
                    || declaration.under(Tag::Import).is_some()
            }
            (Space::Method, Dialect::Java) => {
                tag == Tag::Function && !declaration.has(Flag::Constructor)
                    || declaration.has(Flag::Getter)
            }
            (_, Dialect::Java) => tag != Tag::Function,
            (_, Dialect::Rust) => !matches!(tag, Tag::Module | Tag::Macro),
            _ => {
                !matches!(tag, Tag::Alias | Tag::TypeParameter)
                    && declaration.kind() != Some(Kind::Interface)
            }
        }
    }
}

impl<'a> Checker<'a> {
    /// What a name, a member or a path in an import stands for. Empty if that is not known.
    pub(super) fn meaning(&self, node: Node<'a>) -> &'a [Item<'a>] {
        self.remember(&self.meanings, node, || match node.tag() {
            Tag::Name | Tag::Binding if node.under(Tag::Import).is_some() => {
                self.keep(self.imported(node, Space::Any))
            }
            Tag::Name | Tag::Binding => self.keep(self.lookup(Query::of(node, node))),
            Tag::Member => {
                let owner = node.get(Slot::Head).map_or(Type::Unknown, |it| self.value(it));
                self.keep(self.accessed(node, owner))
            }
            Tag::Apply => node.first().map_or(&[][..], |it| self.meaning(it)),
            _ => &[],
        })
    }

    /// What the member expression `member` stands for if its head is an `owner`.
    pub(super) fn accessed(&self, member: Node<'a>, owner: Type<'a>) -> Vec<Item<'a>> {
        member
            .get(Slot::Name)
            .map_or(Vec::new(), |name| self.member(owner, Query::of(name, member)))
    }

    pub(super) fn lookup(&self, query: Query<'a>) -> Vec<Item<'a>> {
        let rules = rules(query.from.dialect());
        let mut has_left_function = false;
        for (child, scope) in query.from.scopes() {
            let mut names = unhidden(scope, query);
            names.retain(|&it| {
                query.accepts(it) && is_visible(it, query.from, child, scope, has_left_function)
            });
            let mut found = self.items(innermost(names), query, &[]);
            if found.is_empty() {
                found = (rules.in_scope)(self, query, child, scope);
            }
            if !found.is_empty() {
                return found;
            }
            has_left_function |= scope.tag() == Tag::Function && child.slot() == Slot::Body;
            // A module of Rust does not see the one around it, except for macros.
            if scope.tag() == Tag::Module
                && scope.dialect() == Dialect::Rust
                && query.space != Space::Macro
            {
                break;
            }
        }
        (rules.global)(self, query)
    }

    /// What a `path` such as `a.b.C`, which has no nodes of its own, stands for at `from`.
    pub(super) fn dotted(&self, path: &'a str, space: Space, from: Node<'a>) -> Vec<Item<'a>> {
        let mut names = path.split('.').map(|it| Query::new(it.trim_end_matches('?'), space, from));
        let first = names.next().map_or(Vec::new(), |it| self.lookup(it));
        names.fold(first, |outer, name| self.member(self.value_of_all(&outer, from), name))
    }

    /// What the declared `names` stand for, with imports followed.
    pub(super) fn items(
        &self,
        mut names: Vec<Node<'a>>,
        query: Query<'a>,
        env: Env<'a>,
    ) -> Vec<Item<'a>> {
        if names.len() > 1 && query.from.dialect() == Dialect::Rust {
            names.sort_by_cached_key(|&it| self.step(false, || self.is_unlikely(it)));
        }
        let mut found = Vec::new();
        for name in names {
            if name.under(Tag::Import).is_none() {
                found.push(Item::declared(name, env));
            } else if name != query.from
                && !name
                    .parent()
                    .is_some_and(|it| name.dialect() == Dialect::Rust && it.contains(query.from))
            {
                let imported = self.remember(&self.exports, (name, "", query.space as u8), || {
                    self.keep(self.imported(name, query.space))
                });
                // Only Rust may import one name twice, as different sorts of things.
                let is_final = name.dialect() != Dialect::Rust && imported.is_empty();
                found.extend(
                    imported.iter().copied().chain(is_final.then_some(Item::of(Type::Unknown))),
                );
            }
        }
        found
    }

    /// What a name in an import stands for: a part of its path, or its alias.
    fn imported(&self, name: Node<'a>, space: Space) -> Vec<Item<'a>> {
        let Some(import) = name.parent() else { return Vec::new() };
        let last = Some(name).filter(|it| it.tag() == Tag::Name);
        self.import_up_to(import, last, space)
    }

    /// What the path of `import` leads to, as far as `last` or else to its end.
    pub(super) fn import_up_to(
        &self,
        import: Node<'a>,
        last: Option<Node<'a>>,
        space: Space,
    ) -> Vec<Item<'a>> {
        let mut imports: Vec<Node> =
            import.ancestors().take_while(|it| it.tag() == Tag::Import).collect();
        imports.reverse();
        imports.push(import);
        let mut path: Vec<Node> =
            imports.iter().flat_map(|&it| scope_table::segments(it)).collect();
        path.retain(|it| last.is_none_or(|last| it.id <= last.id));
        if path.len() > 1 {
            path.pop_if(|it| it.text() == "self" && it.dialect() == Dialect::Rust);
        }
        let query = |index: usize| {
            let is_inner = index + 1 < path.len() && import.dialect() != Dialect::Python;
            path.get(index)
                .map(|&it| Query::new(it.text(), if is_inner { Space::Type } else { space }, it))
        };
        let (mut found, taken) = (rules(import.dialect()).import_root)(self, imports[0], query(0));
        for query in (taken..path.len()).filter_map(query) {
            let is_submodule = import.dialect() == Dialect::Python
                && (imports.len() == 1 || query.from.parent() == Some(imports[0]));
            found = match self.value_of_all(&found, query.from) {
                Type::Module(package) if is_submodule => self.python_submodule(package, query),
                owner => self.member(owner, query),
            };
        }
        if import.has(Flag::Default) {
            return self.default_export(&found, Query::new("default", space, import));
        }
        found
    }

    /// What the imports of every name in `scope` give for `query`.
    pub(super) fn through_globs(
        &self,
        scope: Node<'a>,
        query: Query<'a>,
        is_open: impl Fn(Node<'a>) -> bool,
    ) -> Vec<Item<'a>> {
        let mut found = Vec::new();
        for glob in scope.listed(GLOBS).filter(|&it| is_open(it)) {
            let source = self.remember(&self.meanings, glob, || {
                self.keep(self.import_up_to(glob, None, Space::Type))
            });
            let items = self.member(self.value_of_all(source, glob), Query { from: glob, ..query });
            // What lies outside may or may not have the name.
            found.extend(items.into_iter().filter(|it| {
                it.name.is_some() || matches!(it.value, Some(Type::Module(Module::Scope(_))))
            }));
        }
        found
    }

    /// Whether `scope` imports every name of something outside the corpus.
    pub(super) fn has_outside_glob(&self, scope: Node<'a>) -> bool {
        scope.listed(GLOBS).any(|glob| {
            let source = self.value_of_all(&self.import_up_to(glob, None, Space::Type), glob);
            matches!(source, Type::Module(Module::Outside(_)) | Type::External(_) | Type::Opaque(_))
                || matches!(source, Type::Static(it) if it.is_outside())
        })
    }
}

/// The names that `scope` declares for `query`. Where it binds one name again and again, those after
/// the first few are left out that a later one hides, so that thousands cost no more than a few.
fn unhidden<'a>(scope: Node<'a>, query: Query<'a>) -> Vec<Node<'a>> {
    const FEW: usize = 16;
    let (entries, from) = (scope.entries(query.name), query.from);
    let (first, rest) = entries.split_at(entries.len().min(FEW));
    let earlier = &rest[..rest.partition_point(|it| it.2 <= from.id)];
    // In Python, a loop or a function may also see what is bound after it.
    let repeats = |it: &Node| matches!(it.tag(), Tag::Loop | Tag::Function);
    let hides = |name: Node<'a>| {
        let binding = name.declaration();
        (name.tag(), binding.tag(), name.text()) == (Tag::Binding, Tag::Let, query.name)
            && binding.span().end <= from.span().start
            && binding.parent().is_some_and(|it| it.contains(from))
            && match from.dialect() {
                Dialect::Python => {
                    from.ancestors().find(repeats).is_none_or(|it| it.contains(name))
                }
                dialect => dialect != Dialect::Script,
            }
    };
    let latest = earlier.iter().rposition(|it| hides(scope.with_id(it.2)));
    let kept = first.iter().chain(latest.map_or(rest, |it| &earlier[it..]));
    kept.map(|it| scope.with_id(it.2)).filter(|it| it.text() == query.name).collect()
}

/// Whether `name`, which `scope` declares, can be seen from `from`, which lies in its `child`.
fn is_visible(name: Node, from: Node, child: Node, scope: Node, has_left_function: bool) -> bool {
    let (declaration, dialect) = (name.declaration(), name.dialect());
    match (declaration.tag(), scope.tag(), dialect) {
        (Tag::TypeParameter | Tag::Label, ..) => true,
        (_, Tag::Class, Dialect::Python) => {
            name.tag() == Tag::Binding
                && child.slot() == Slot::Body
                && !has_left_function
                && (name == from || declaration.span().end <= from.span().start)
                || name.under(Tag::Import).is_some()
        }
        (_, Tag::Class | Tag::Impl | Tag::Object | Tag::Variant, _) => false,
        (Tag::Assign, ..) => false,
        (Tag::Import, _, Dialect::Script) => !name.ancestors().any(|it| it.has(Flag::Public)),
        (_, _, Dialect::Script) | (_, Tag::File, _) => true,
        // The first iterable is evaluated outside.
        (_, Tag::Comprehension, _) => name == from || !declaration.contains(from),
        (_, Tag::Function, _) if child.slot() != Slot::Body => false,
        (Tag::Let, _, Dialect::Java) => name.span().start <= from.span().start,
        (Tag::Let, _, Dialect::Rust) if child.slot() == Slot::Else => false,
        (Tag::Let, _, Dialect::Go | Dialect::Rust) => {
            name == from || declaration.span().end <= from.span().start
        }
        _ => true,
    }
}

/// Of the visible `names` of one scope, those that count.
fn innermost(mut names: Vec<Node>) -> Vec<Node> {
    let Some(last) = names.last().map(|it| it.declaration()).filter(|it| it.tag() == Tag::Let)
    else {
        return names;
    };
    match last.dialect() {
        Dialect::Rust | Dialect::Java => names.retain(|it| it.declaration() == last),
        // `:=` assigns to a variable that its scope already has.
        Dialect::Go => {}
        _ => return names,
    }
    names.truncate(1);
    names
}

//! The members and the supertypes of a type.

use fathom_syntax::Kind;
use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};

use super::checker::Checker;
use super::languages::rules;
use super::lookup::{Query, Space};
use super::node::Node;
use super::types::{Env, Item, Module, Type, bound};

/// The most supertypes that are searched, since each use of a member walks them all.
const MAX_ANCESTORS: usize = 256;

impl<'a> Checker<'a> {
    /// Empty if `owner` has no such member, as far as can be seen.
    pub(super) fn member(&self, owner: Type<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        let dialect = query.from.dialect();
        self.step(Vec::new(), || match owner {
            Type::Unknown => vec![Item::of(Type::Unknown)],
            Type::Null => Vec::new(),
            Type::Union(parts) => parts.iter().flat_map(|&it| self.member(it, query)).collect(),
            Type::Module(Module::Outside(path)) => self.outside_member(path, query),
            Type::Module(module) => (rules(dialect).in_module)(self, module, query),
            _ if dialect == Dialect::Rust => self.rust_member(owner, query),
            _ => self.plain_member(owner, query),
        })
    }

    /// A member by inheritance alone.
    pub(super) fn plain_member(&self, owner: Type<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        let from = query.from;
        match owner {
            Type::External(name)
                if from.dialect() == Dialect::Script
                    && let added = self.script_added(name, query)
                    && !added.is_empty() =>
            {
                added
            }
            Type::External(_) => vec![Item::of(match from.dialect() {
                // Only its own package can name what is not exported.
                Dialect::Go if !query.name.starts_with(char::is_uppercase) => Type::Unknown,
                // The name of a field or a method is not that of its type.
                Dialect::Java if query.space != Space::Type => Type::External(""),
                _ => Type::External(query.name),
            })],
            Type::Opaque(_) => vec![Item::of(Type::Opaque(""))],
            Type::Static(inner) => {
                let found = self.member(*inner, query);
                if found.is_empty() && from.dialect() == Dialect::Script {
                    self.script_attached(*inner, query, true)
                } else {
                    found
                }
            }
            Type::Intersection(parts) => {
                best(parts.iter().flat_map(|&it| self.member(it, query)).collect())
            }
            Type::Parameter(key) => {
                self.member(self.intersection(self.bounds(key, from, &[])), query)
            }
            Type::Tuple(parts) if let Ok(index) = query.name.parse::<usize>() => {
                Vec::from_iter(parts.get(index).map(|&it| Item::of(it)))
            }
            Type::Tuple(parts) => {
                self.member(self.list_of(from, self.union(parts.iter().copied())), query)
            }
            Type::Literal(_) | Type::Keys(_) => vec![Item::of(Type::External(query.name))],
            Type::Function(..) if from.dialect() == Dialect::Script => {
                self.script_attached(owner, query, true)
            }
            Type::Instance(node, env) => match node.tag() {
                Tag::Mapped => self.mapped_member(node, env, query),
                Tag::Object => self.literal_member(node, env, query),
                _ => self.inherited(owner, query),
            },
            _ => Vec::new(),
        }
    }

    /// The members that `node` itself declares. `receiver` is what `this` stands for in them.
    pub(super) fn own_members(
        &self,
        node: Node<'a>,
        env: Env<'a>,
        receiver: Type<'a>,
        query: Query<'a>,
    ) -> Vec<Item<'a>> {
        let is_private = |it: Node| it.file.text[..it.span().start as usize].ends_with('#');
        let mut names: Vec<Node> = node.declared(query.name).collect();
        names.retain(|&it| {
            query.accepts(it)
                && it.declaration().tag() != Tag::TypeParameter
                && is_private(it) == is_private(query.from)
        });
        if node.dialect() == Dialect::Script && names.iter().any(|it| it.tag() == Tag::Binding) {
            names.retain(|it| it.tag() == Tag::Binding);
        }
        let env = if names.is_empty() { env } else { self.bind(env, node, receiver) };
        let mut found = self.items(names, query, env);
        match node.dialect() {
            Dialect::Go if found.is_empty() => found = self.go_methods(node, env, query.name),
            Dialect::Script if found.is_empty() => {
                found = self.script_attached(Type::Instance(node, env), query, false)
            }
            _ => {}
        }
        found
    }

    fn inherited(&self, owner: Type<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        let (dialect, mut found) = (query.from.dialect(), Vec::<Item>::new());
        let (mut fallback, mut is_first) = (Vec::new(), true);
        let is_annotated = |it: &Item| {
            it.declaration().is_some_and(|it| it.tag() != Tag::Let || it.get(Slot::Type).is_some())
        };
        let is_open = matches!(dialect, Dialect::Python | Dialect::Script)
            && matches!(owner, Type::Instance(class, _) if class.kind() == Some(Kind::Class));
        for ancestor in self.ancestry(owner, query.from) {
            let own = match ancestor {
                Type::Instance(node, env) if !matches!(node.tag(), Tag::Mapped | Tag::Object) => {
                    let own = self.own_members(node, env, owner, query);
                    fallback.extend(self.unlisted_member(node, env).filter(|_| own.is_empty()));
                    own
                }
                // Any code may give such an object a field that its outside base does not declare.
                Type::External(_) if is_open => self.member(Type::Opaque(""), query),
                _ => self.member(ancestor, query),
            };
            let (own, vague): (Vec<Item>, Vec<Item>) =
                own.into_iter().partition(|it| it.name.is_some());
            fallback.extend(vague);
            match dialect {
                _ if own.is_empty() => continue,
                // Overloads add up, unless they are overridden.
                Dialect::Java if query.space == Space::Method => {
                    let kept: Vec<Item> = own
                        .into_iter()
                        .filter(|&base| !found.iter().any(|&it| self.has_same_parameters(it, base)))
                        .collect();
                    found.extend(kept);
                }
                // An attribute that a class only assigns is the one that its base has.
                Dialect::Python if !own.iter().any(is_annotated) => found.extend(own),
                Dialect::Python if !is_first => {
                    let is_variable = own
                        .iter()
                        .all(|it| it.declaration().is_some_and(|it| it.tag() == Tag::Let));
                    return if is_variable { [own, found].concat() } else { [found, own].concat() };
                }
                _ => return own,
            }
            is_first = false;
        }
        if found.is_empty() || dialect == Dialect::Java && query.space == Space::Method {
            found.extend(best(fallback).into_iter().take(1));
        }
        found
    }

    /// What stands for the members that `class` does not list.
    fn unlisted_member(&self, class: Node<'a>, env: Env<'a>) -> Option<Item<'a>> {
        let signature = (class.dialect() == Dialect::Script)
            .then(|| class.tagged(Tag::IndexSignature).next())
            .flatten();
        match signature {
            Some(signature) => self.type_in(signature, Slot::Type, env).map(|it| Item {
                name: class.get(Slot::Name).filter(|it| it.is_library()),
                env,
                value: Some(it),
            }),
            // Go's library lists every method of its types.
            None if !class.is_library() || class.dialect() == Dialect::Go => None,
            None if Type::Instance(class, env).is_outside() => Some(Item::of(Type::External(""))),
            None => Some(Item::of(Type::Opaque(""))),
        }
    }

    /// Whether the method `own` overrides `base`, going by their parameters.
    pub(super) fn has_same_parameters(&self, own: Item<'a>, base: Item<'a>) -> bool {
        let types = |item: Item<'a>| {
            let parameters = item.declaration().map_or(Vec::new(), |it| self.parameters(it));
            Vec::from_iter(
                parameters
                    .into_iter()
                    .map(|it| (self.type_of(it.0, item.env), it.0.has(Flag::Rest))),
            )
        };
        let (own, base) = (types(own), types(base));
        own.len() == base.len()
            && own.iter().zip(&base).all(|(a, b)| a.1 == b.1 && self.may_be_same(a.0, b.0))
    }

    /// False if the two are proved to be different types.
    pub(super) fn may_be_same(&self, a: Type<'a>, b: Type<'a>) -> bool {
        self.step(true, || match (a, b) {
            (Type::Unknown | Type::Parameter(_), _) | (_, Type::Unknown | Type::Parameter(_)) => {
                true
            }
            (Type::Union(parts), other) | (other, Type::Union(parts)) => {
                parts.iter().any(|&it| self.may_be_same(it, other))
            }
            (Type::Tuple(a), Type::Tuple(b)) => {
                a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| self.may_be_same(a, b))
            }
            (Type::Instance(a, own), Type::Instance(b, others)) if a == b => own
                .iter()
                .all(|it| bound(others, it.0).is_none_or(|other| self.may_be_same(it.1, other))),
            (Type::Instance(a, _), Type::Instance(b, _)) => {
                a.name().is_empty() && b.name().is_empty()
            }
            (Type::Function(..), Type::Function(..)) => true,
            (Type::Instance(node, _), _) | (_, Type::Instance(node, _))
                if node.name().is_empty() =>
            {
                a.name() == "any" || b.name() == "any"
            }
            (Type::Instance(..), _) | (_, Type::Instance(..)) => false,
            _ => a.name() == b.name(),
        })
    }

    fn literal_member(&self, object: Node<'a>, env: Env<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        let mut found: Vec<Item> =
            object.declared(query.name).map(|it| Item::declared(it, env)).collect();
        let last = found.last().and_then(|it| it.name).map_or(0, |it| it.id);
        for spread in object.tagged(Tag::Spread).filter(|it| it.id > last).filter_map(Node::first) {
            found.extend(self.member(self.substitute(self.value(spread), env), query));
        }
        best(found)
    }

    /// A member of `{ [K in Keys as Name]: Type }`. It is declared where the key is.
    fn mapped_member(&self, mapped: Node<'a>, env: Env<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        let Some(parameter) = mapped.first() else { return Vec::new() };
        let keys = self.type_in(parameter, Slot::Base, env).unwrap_or(Type::Unknown);
        let env = self.bind(env, parameter, Type::Literal(query.name));
        let sources = match keys {
            _ if matches!(self.type_in(mapped, Slot::Value, env), Some(Type::Null)) => {
                return Vec::new();
            }
            Type::Keys(source) => self.member(*source, query),
            _ if self.is_assignable(Type::Literal(query.name), keys, mapped) == Some(false) => {
                return Vec::new();
            }
            _ => vec![Item::of(Type::Null)],
        };
        // These keep the type of the member, which then need not be worked out.
        if mapped.get(Slot::Type).is_some_and(|it| it.text() == "T[P]") && mapped.is_library() {
            return sources;
        }
        let value = Some(self.type_in(mapped, Slot::Type, env).unwrap_or(Type::Unknown));
        let changed = |it: Item<'a>| {
            if it.name.is_none() && matches!(keys, Type::Keys(_)) {
                it
            } else {
                Item { value, ..it }
            }
        };
        sources.into_iter().map(changed).collect()
    }

    /// The direct supertypes of `type_`, and what Go embeds in it.
    pub(super) fn bases(&self, type_: Type<'a>) -> Vec<Type<'a>> {
        let Type::Instance(node, env) = type_ else { return Vec::new() };
        let written = node.children().filter_map(|it| match it.slot() {
            Slot::Base if it.tag() != Tag::Pair => Some(it),
            Slot::Type if node.tag() == Tag::Alias => Some(it),
            _ => it.get(Slot::Type).filter(|_| it.tag() == Tag::Field && it.has(Flag::Embedded)),
        });
        let mut bases: Vec<Type> = written.map(|it| self.type_of(it, env)).collect();
        if node.dialect() == Dialect::Java {
            match node.parent().filter(|_| node.slot() == Slot::Body) {
                Some(new) if new.tag() == Tag::Call => {
                    bases.extend(self.type_in(new, Slot::Head, env))
                }
                Some(constant) => bases.extend(constant.parent().map(|it| self.own_type(it))),
                None if node.kind() == Some(Kind::Enum) => {
                    bases.push(self.library_type(node, "Enum", &[type_]))
                }
                None => {}
            }
        }
        bases.retain(|it| !it.is_library("Generic") && !it.is_library("Protocol"));
        bases
    }

    /// `type_` and its supertypes, in the order in which members are looked up.
    pub(super) fn ancestry(&self, type_: Type<'a>, from: Node<'a>) -> Vec<Type<'a>> {
        let (mut order, mut waiting) =
            (Vec::<Type>::new(), std::collections::VecDeque::from([type_]));
        let is_same = |a: Type<'a>, b: Type<'a>| matches!((a, b), (Type::Instance(a, _), Type::Instance(b, _)) if a == b);
        while let Some(next) = waiting.pop_front().filter(|_| self.step(false, || true)) {
            if order.iter().any(|&it| is_same(it, next)) {
                continue;
            }
            if order.len() > MAX_ANCESTORS {
                self.give_up();
                break;
            }
            let bases = self.bases(next);
            // In Python, a base comes after all that derive from it.
            let is_base = |it: &Type<'a>| {
                from.dialect() == Dialect::Python && bases.iter().any(|&base| is_same(base, *it))
            };
            order.insert(order.iter().position(is_base).unwrap_or(order.len()), next);
            match from.dialect() {
                Dialect::Go => waiting.extend(bases),
                _ => bases.into_iter().rev().for_each(|it| waiting.push_front(it)),
            }
        }
        order
    }

    /// The arguments with which `type_` is a `class`.
    pub(super) fn upcast(&self, type_: Type<'a>, class: Node<'a>) -> Option<Env<'a>> {
        self.step(None, || match type_ {
            Type::Instance(own, env) if own == class => Some(env),
            Type::Union(parts) | Type::Intersection(parts) => {
                parts.iter().find_map(|&it| self.upcast(it, class))
            }
            Type::Parameter(key) => {
                let bounds = self.bounds(key, key, &[]).into_iter();
                bounds
                    .filter(|it| !matches!(it, Type::Parameter(_)))
                    .find_map(|it| self.upcast(it, class))
            }
            Type::Tuple(parts) if class.dialect() != Dialect::Rust => {
                self.upcast(self.list_of(class, self.union(parts.iter().copied())), class)
            }
            Type::Instance(..) => self.ancestry(type_, class).into_iter().find_map(|it| match it {
                Type::Instance(own, env) if own == class => Some(env),
                _ => None,
            }),
            _ => None,
        })
    }

    /// The type argument at `index` with which `type_` is the library's `name`.
    pub(super) fn argument_as(
        &self,
        type_: Type<'a>,
        name: &str,
        index: usize,
        from: Node<'a>,
    ) -> Option<Type<'a>> {
        let Type::Instance(class, _) = self.library_type(from, name, &[]) else { return None };
        bound(self.upcast(type_, class)?, *self.type_parameters(class).get(index)?)
    }
}

/// The declared ones among `items`, if there are any. Otherwise what is not known comes first.
pub(super) fn best(mut items: Vec<Item>) -> Vec<Item> {
    if items.iter().any(|it| it.name.is_some()) {
        items.retain(|it| it.name.is_some());
    } else {
        items.sort_by_key(|it| !it.is_unknown());
        items.truncate(1);
    }
    items
}

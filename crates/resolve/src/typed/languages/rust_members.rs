//! Rust's fields, methods and associated items: `impl` blocks and `Deref`.

use fathom_syntax::Kind;
use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};

use super::rust_traits::written_name;
use crate::typed::checker::Checker;
use crate::typed::lookup::{Query, Space};
use crate::typed::node::Node;
use crate::typed::scope_table::IMPLS;
use crate::typed::types::{Env, Item, Type, bound};

/// With more files than this, the index is asked which of them mention a type.
const FEW_FILES: usize = 6;

fn is_associated(kind: Kind) -> bool {
    matches!(kind, Kind::Function | Kind::Prototype | Kind::Constant | Kind::Typedef)
}

impl<'a> Checker<'a> {
    pub(in crate::typed) fn rust_member(&self, owner: Type<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        if let Type::Static(inner) = owner {
            let of = |it| match self.rust_associated_items(it, query, &|_| true) {
                found if found.is_empty() => self.rust_unlisted(it, query),
                found => found,
            };
            return inner.alternatives().into_iter().flat_map(of).collect();
        }
        let mut steps = Vec::new();
        for step in self.rust_dereferences(owner, query.from) {
            let is_wrapper = steps.is_empty() && step.is_library("Pin");
            // `self: Pin<&mut Self>` makes a method one of what is pinned.
            let is_method = |it: Node<'a>| {
                it.get(Slot::Receiver).is_some_and(|it| !is_wrapper || it.get(Slot::Type).is_none())
            };
            let found = match step {
                Type::Union(_) | Type::Unknown => self.member(step, query),
                _ if query.space == Space::Method => {
                    self.rust_associated_items(step, query, &is_method)
                }
                _ => self.rust_field(step, query),
            };
            if !found.is_empty() {
                return found;
            }
            steps.push(step);
        }
        match (query.name, steps.last()) {
            // What `pin_project` generates has the fields of its struct.
            ("project" | "project_ref", Some(&last @ Type::Instance(..))) => {
                self.rust_unlisted(self.library_type(query.from, "Projection", &[last]), query)
            }
            ("clone" | "to_owned", _) => self.rust_unlisted(owner, query),
            (_, Some(&last)) => self.rust_unlisted(last, query),
            _ => Vec::new(),
        }
    }

    /// A member that no `impl` of the corpus gives to `owner`.
    fn rust_unlisted(&self, owner: Type<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        let Type::Instance(derived, _) = self.library_type(query.from, "Derived", &[]) else {
            return Vec::new();
        };
        let common = self.own_members(derived, &[], owner, query);
        match owner {
            _ if !common.is_empty() && !owner.is_unknown() => common,
            Type::External(_) | Type::Intersection([Type::External(_)]) => {
                vec![Item::of(Type::External(""))]
            }
            Type::Instance(class, _) if class.is_library() => vec![Item::of(Type::Opaque(""))],
            _ => vec![Item::of(Type::Unknown)],
        }
    }

    fn rust_field(&self, owner: Type<'a>, query: Query<'a>) -> Vec<Item<'a>> {
        match (owner, query.name.parse::<usize>()) {
            (Type::Tuple(_), Ok(_)) => self.plain_member(owner, query),
            (Type::Instance(_, [(_, projected)]), _) if owner.is_library("Projection") => {
                let pinned =
                    |it: Item<'a>| match it.declaration().is_some_and(|it| it.has(Flag::Pinned)) {
                        true => Item {
                            value: Some(self.library_type(query.from, "Pin", &[self.value_of(it)])),
                            ..it
                        },
                        false => it,
                    };
                self.member(*projected, query).into_iter().map(pinned).collect()
            }
            (Type::Instance(class, env), Ok(index)) => {
                let field = class.tagged(Tag::Field).nth(index);
                Vec::from_iter(field.and_then(|it| self.type_in(it, Slot::Type, env)).map(Item::of))
            }
            (Type::Instance(class, env), _) if class.kind() != Some(Kind::Interface) => {
                self.own_members(class, env, owner, query)
            }
            _ => Vec::new(),
        }
    }

    /// `type_`, and then what it dereferences to, again and again.
    pub(in crate::typed) fn rust_dereferences(
        &self,
        type_: Type<'a>,
        from: Node<'a>,
    ) -> impl Iterator<Item = Type<'a>> {
        let mut seen: Vec<Type> = Vec::new();
        std::iter::from_fn(move || {
            let next = match seen.last() {
                None => type_,
                Some(&last @ Type::Instance(class, _)) => {
                    let mut blocks = class
                        .root()
                        .listed(IMPLS)
                        .filter(|&it| written_name(it, Slot::Base) == "Deref");
                    blocks.find_map(|it| {
                        Some(self.aliased(
                            it.declared("Target").next()?.declaration(),
                            self.rust_applies(it, last, from)?,
                        ))
                    })?
                }
                Some(&last @ Type::Parameter(_)) => self
                    .rust_associated(last, "Target", from)
                    .known()
                    .filter(|it| !matches!(it, Type::Parameter(key) if key.tag() == Tag::Alias))?,
                _ => return None,
            };
            let is_new = !seen.iter().any(|it| it.is(next)) && self.step(false, || true);
            seen.push(next);
            is_new.then_some(next)
        })
    }

    /// The arguments with which the `impl` is for `type_`, if it is for that very type.
    pub(super) fn rust_applies(
        &self,
        block: Node<'a>,
        type_: Type<'a>,
        from: Node<'a>,
    ) -> Option<Env<'a>> {
        let is_it = |it: &Type<'a>| match (*it, type_) {
            (Type::Instance(a, _), Type::Instance(b, _)) => {
                a == b && (self.may_be_same(*it, type_))
            }
            (Type::External(a) | Type::Opaque(a), Type::External(b) | Type::Opaque(b)) => {
                a == b && !a.is_empty()
            }
            _ => false,
        };
        let subject =
            self.type_in(block, Slot::Type, &[])?.alternatives().into_iter().find(is_it)?;
        let mut bindings = Vec::new();
        self.unify(subject, type_, &mut bindings, from);
        let unbound: Vec<_> =
            block.tagged(Tag::TypeParameter).filter(|&it| bound(&bindings, it).is_none()).collect();
        bindings.extend(unbound.into_iter().map(|it| (it, Type::Unknown)));
        Some(self.keep(bindings))
    }

    /// What `impl` blocks and traits give to `owner`, of the items for which `is_wanted` holds.
    fn rust_associated_items(
        &self,
        owner: Type<'a>,
        query: Query<'a>,
        is_wanted: &dyn Fn(Node<'a>) -> bool,
    ) -> Vec<Item<'a>> {
        let wanted = |mut items: Vec<Item<'a>>| {
            items.retain(|it| it.declaration().is_some_and(is_wanted));
            items
        };
        let in_blocks = |roots: &[Node<'a>]| {
            let blocks = roots
                .iter()
                .flat_map(|it| it.listed(IMPLS))
                .filter(|it| it.declared(query.name).next().is_some());
            let applying =
                blocks.filter_map(|it| Some((it, self.rust_applies(it, owner, query.from)?)));
            let mut found = wanted(
                applying.flat_map(|(it, env)| self.own_members(it, env, owner, query)).collect(),
            );
            if found.iter().any(is_inherent) {
                found.retain(is_inherent);
            }
            found.sort_by_cached_key(|it| it.name.is_some_and(|it| self.is_unlikely(it)));
            found
        };
        let mut found = Vec::new();
        if let Type::Instance(class, env) = owner {
            let own = wanted(self.own_members(class, env, owner, query));
            found = own
                .into_iter()
                .filter(|it| it.declaration().is_some_and(|it| it.tag() == Tag::Variant))
                .collect();
            found.extend(in_blocks(&[class.root()]));
            if found.iter().any(is_inherent) {
                return found;
            }
        }
        let traits = self.rust_bounds(owner, query.from);
        for &bound in &traits {
            if let Type::Instance(class, env) = bound
                && let own = wanted(self.own_members(class, env, owner, query))
                && !own.is_empty()
            {
                return own;
            }
        }
        let mut files = self.defining(Dialect::Rust, query.name, is_associated);
        let all = files.clone();
        if files.len() > FEW_FILES && !owner.name().is_empty() {
            self.retain_using(&mut files, owner.name());
        }
        let is_for_owner = |qualifier: &str| {
            qualifier.rsplit("::").next() == Some(owner.name()) || owner.is_library("Slice")
        };
        let files =
            files.into_iter().filter(|_| !owner.name().is_empty()).filter_map(|id| self.load(id));
        let files = files.filter(|file| {
            file.symbols_named(query.name)
                .any(|it| it.1.qualifier.as_deref().is_some_and(is_for_owner))
        });
        let roots: Vec<Node> = files
            .filter_map(Node::root_of)
            .filter(|&it| !matches!(owner, Type::Instance(class, _) if class.root() == it))
            .collect();
        found.extend(in_blocks(&roots));
        if found.iter().any(is_inherent) {
            found.retain(is_inherent);
        }
        if !found.is_empty() {
            return found;
        }
        self.rust_provided(owner, query, &all, is_wanted)
    }

    /// The associated type `name` of `type_`.
    pub(in crate::typed) fn rust_associated(
        &self,
        type_: Type<'a>,
        name: &'a str,
        from: Node<'a>,
    ) -> Type<'a> {
        let of = |it| {
            let found =
                self.rust_associated_items(it, Query::new(name, Space::Type, from), &|it| {
                    it.tag() == Tag::Alias
                });
            found.first().map(|&it| self.instance_of(self.value_of(it)))
        };
        self.step(Type::Unknown, || {
            self.each(type_, |it| match it {
                Type::Instance(..) => {
                    self.rust_dereferences(it, from).find_map(of).unwrap_or(Type::Unknown)
                }
                _ => of(it).unwrap_or(Type::Unknown),
            })
        })
    }
}

fn is_inherent(item: &Item) -> bool {
    item.declaration().and_then(Node::owner).is_some_and(|it| it.get(Slot::Base).is_none())
}

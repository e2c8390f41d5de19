//! Which traits a type of Rust has, and what they provide by themselves.

use fathom_syntax::Kind;
use fathom_syntax::tree::{Flag, Slot, Tag};

use crate::FileId;
use crate::typed::checker::Checker;
use crate::typed::lookup::{Query, Space};
use crate::typed::node::Node;
use crate::typed::scope_table::IMPLS;
use crate::typed::types::{Item, Type};

impl<'a> Checker<'a> {
    /// What the traits in `files` give to `owner` where no `impl` block does.
    pub(super) fn rust_provided(
        &self,
        owner: Type<'a>,
        query: Query<'a>,
        files: &[FileId],
        is_wanted: &dyn Fn(Node<'a>) -> bool,
    ) -> Vec<Item<'a>> {
        let mut providers = Vec::new();
        for file in files.iter().filter_map(|&id| self.load(id)) {
            let parents = file.symbols_named(query.name).filter_map(|it| file.symbol(it.1.parent?));
            let traits = parents.filter(|it| it.kind == Kind::Interface);
            providers.extend(traits.filter_map(|it| Node::root_of(file)?.name_at(it.name.start)));
        }
        providers.retain(|it| self.rust_is_in_scope(it.declaration(), query.from));
        providers.extend(self.library(query.from).and_then(|it| it.declared("Iterator").next()));
        let mut found = Vec::new();
        for class in providers.into_iter().map(Node::declaration) {
            let mut own = self.own_members(class, &[], owner, query);
            own.retain(|it| it.declaration().is_some_and(is_wanted));
            let implements = || self.rust_implements(owner, self.own_type(class), query.from);
            match if own.is_empty() { Some(false) } else { implements() } {
                Some(true) => return own,
                None if !class.is_library() => {
                    found.extend(own.into_iter().chain([Item::of(Type::Unknown)]))
                }
                _ => {}
            }
        }
        found
    }

    fn rust_is_in_scope(&self, class: Node<'a>, from: Node<'a>) -> bool {
        let by_name = || {
            self.lookup(Query::new(class.name(), Space::Type, from))
                .iter()
                .any(|it| it.declaration() == Some(class))
        };
        class.root() == from.root()
            || from.has(Flag::Type)
            || by_name()
            || from.file.text.contains(&format!("{} as ", class.name()))
    }

    /// The traits that `type_` is known by, with their supertraits.
    pub(super) fn rust_bounds(&self, type_: Type<'a>, from: Node<'a>) -> Vec<Type<'a>> {
        let direct = match type_ {
            Type::Parameter(key) => self.bounds(key, from, &[]),
            Type::Intersection(parts) => parts.to_vec(),
            Type::Instance(class, _) if class.kind() == Some(Kind::Interface) => vec![type_],
            _ => Vec::new(),
        };
        direct.into_iter().flat_map(|it| self.ancestry(it, from)).collect()
    }

    /// `None` if the `impl` may be outside the corpus.
    fn rust_implements(&self, type_: Type<'a>, wanted: Type<'a>, from: Node<'a>) -> Option<bool> {
        let name = wanted.name();
        if matches!(name, "" | "Sized" | "Send" | "Sync" | "Unpin")
            || self.rust_bounds(type_, from).iter().any(|it| it.name() == name)
        {
            return Some(true);
        }
        let home = |it: Type<'a>| {
            if let Type::Instance(class, _) = it { Some(class.root()) } else { None }
        };
        let is_for_trait = |it: &Node<'a>| written_name(*it, Slot::Base) == name;
        let applies = |root: Node<'a>| {
            root.listed(IMPLS)
                .filter(is_for_trait)
                .any(|it| self.rust_applies(it, type_, from).is_some())
        };
        let elsewhere = || {
            let mut files = self.using(name).to_vec();
            self.retain_using(&mut files, type_.name());
            files.into_iter().filter_map(|id| self.open(id)).any(applies)
        };
        if home(type_).into_iter().chain(home(wanted)).any(applies) {
            return Some(true);
        }
        let mut verdict =
            home(type_).filter(|it| !it.is_library() || home(wanted).is_some()).map(|_| false);
        for block in home(wanted).into_iter().flat_map(|it| it.listed(IMPLS)).filter(is_for_trait) {
            let written = block.get(Slot::Type).filter(|it| it.tag() == Tag::Name);
            let Some(Type::Parameter(key)) = written.map(|it| self.type_of(it, &[])) else {
                continue;
            };
            let holds = |it| {
                matches!(
                    self.unless_active(key, || self
                        .rust_implements(type_, it, from)
                        .map_or(Type::Unknown, |it| if it { Type::Null } else { wanted })),
                    Type::Null
                )
            };
            if self.bounds(key, key, &[]).into_iter().all(holds) {
                return Some(true);
            }
            verdict = verdict.filter(|_| home(type_).is_some_and(|it| !it.is_library()));
        }
        if !type_.name().is_empty()
            && home(type_).is_none_or(|it| {
                !it.is_library() || home(wanted).is_some_and(|it| !it.is_library())
            })
            && elsewhere()
        {
            Some(true)
        } else {
            verdict
        }
    }
}

pub(super) fn written_name<'a>(block: Node<'a>, slot: Slot) -> &'a str {
    block.get(slot).and_then(Node::last_name).map_or("", Node::text)
}

//! What a variable of Python or JavaScript may hold besides the value that it is declared with.

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};

use super::checker::Checker;
use super::node::Node;
use super::scope_table::assignments;
use super::types::{Item, Type};
use crate::reading::is_other_test;

/// The methods that put something into a container of the library.
const ADDERS: &str =
    "add|append|appendleft|extend|insert|push|set|setdefault|splice|unshift|update";

/// How a variable or an attribute may be changed.
#[derive(Clone, Copy)]
pub(super) enum Store<'a> {
    /// It gets another value.
    Whole,
    /// If it is a container, it gets another element.
    Element,
    /// It is given to this callee, which may add elements.
    Passed(Node<'a>),
}

impl<'a> Store<'a> {
    pub(super) fn at(name: Node<'a>) -> Option<Store<'a>> {
        let target = Some(name).filter(|it| matches!(it.tag(), Tag::Name | Tag::Binding))?.access();
        let parent = target.parent()?;
        let is_assigned = |it: Node| {
            it.slot() == Slot::Pattern && it.under(Tag::Assign).or(it.under(Tag::Let)).is_some()
        };
        let store = match (parent.tag(), target.slot()) {
            // A class of Python may override an attribute of its base.
            (Tag::Let, _) if name.tag() == Tag::Binding => {
                parent.parent()?.under(Tag::Class).filter(|it| it.dialect() == Dialect::Python)?;
                Store::Whole
            }
            _ if name.tag() == Tag::Binding => return None,
            _ if is_assigned(target) && !parent.has(Flag::Compound) => Store::Whole,
            _ if !is_dynamic(name) => return None,
            (Tag::Tuple | Tag::List, _) if is_assigned(parent) => Store::Whole,
            (Tag::Assign, Slot::Pattern) => Store::Element,
            (Tag::Index | Tag::Slice, Slot::Head) if is_assigned(parent) => Store::Element,
            (Tag::Member, _) if ADDERS.split('|').any(|it| it == parent.name()) => Store::Element,
            (Tag::Call, Slot::None) => Store::Passed(parent.first()?),
            _ => return None,
        };
        Some(store)
    }
}

/// Whether the first value of a variable leaves open what it holds later, unlike in TypeScript.
pub(super) fn is_dynamic(node: Node) -> bool {
    node.dialect() == Dialect::Python || node.file.language.name() == "javascript"
}

impl<'a> Checker<'a> {
    /// `declared`, which is the type of `items`, with what other code stores in them.
    pub(super) fn with_stores(&self, items: &[Item<'a>], declared: Type<'a>) -> Type<'a> {
        let is_untyped = |it: Node| {
            matches!(it.tag(), Tag::Let | Tag::Field | Tag::Assign | Tag::Pair)
                && it.get(Slot::Type).is_none()
                && is_dynamic(it)
        };
        // The members of any other value are matched by name in any case.
        let is_telling =
            |it: Type| matches!(it, Type::Instance(..) | Type::Static(_) | Type::Tuple(_));
        let is_open = items.iter().all(|it| it.declaration().is_some_and(is_untyped));
        let known = declared.alternatives();
        let is_needed = is_open && known.iter().any(|&it| is_telling(it));
        let Some(plain) = is_needed.then(|| self.without_stores()).flatten() else {
            return declared;
        };
        // An object of a derived class is reached through the members of its base.
        let is_covered = |stored: Type<'a>| {
            let mut classes = known.iter().filter_map(|it| it.as_instance().own_class());
            classes.any(|it| self.upcast(stored.as_instance(), it).is_some())
        };
        // Of the assignments that declare one variable, only the first is a symbol.
        let mut names = items.iter().filter_map(|it| it.name);
        let is_symbol = |it: &Node| it.file.symbol_at(it.span().start).is_some();
        let stored = names.next().into_iter().chain(names.filter(is_symbol)).map(|name| {
            let mixed = self.each(declared, |it| match it {
                Type::Instance(class, _) if class.is_library() => self.constructed(class, &[]),
                Type::Tuple(_) if name.dialect() == Dialect::Script => {
                    self.list_of(name, Type::Unknown)
                }
                _ => Type::Null,
            });
            let key = (name, matches!(mixed, Type::Null));
            let stored = self.remember(&self.stores, key, || plain.stored_in(name, mixed));
            self.each(stored, |it| if is_covered(it) { Type::Null } else { it })
        });
        self.union([declared].into_iter().chain(stored))
    }

    /// What is stored in the variable or the attribute that `name` declares. `mixed` is its type
    /// once it has been given any other element.
    fn stored_in(&self, name: Node<'a>, mixed: Type<'a>) -> Type<'a> {
        let scope = name.enclosing(Tag::Function).filter(|_| self.owner_of(name).is_none());
        let (word, mut roots) = (name.text(), vec![name.root()]);
        if scope.is_none() && fathom_text::is_word(word) {
            let regex = format!(r"(\.|^\s*){word}\s*([,\[].*)?[+|]?=|\b{word}\.({ADDERS})\(");
            let mut files = self.session.matching_cached(&regex).to_vec();
            files.retain(|&id| {
                id != name.file.id && self.session.language(id) == name.file.language
            });
            roots.extend(files.into_iter().filter_map(|id| self.open(id)));
        }
        let key = assignments(word);
        let is_in_reach =
            |it: &Node<'a>| *it != name && scope.is_none_or(|scope| scope.contains(*it));
        let places = roots.into_iter().flat_map(|it| it.listed(&key)).filter(is_in_reach);
        let stored = |it| self.budgeted(|| self.stored_at(it, name, mixed));
        let values = places.filter_map(|it| stored(it).unwrap_or(Some(Type::Unknown)));
        self.union(values.chain([Type::Null]))
    }

    /// What `place` stores, if it may stand for what `name` declares.
    fn stored_at(&self, place: Node<'a>, name: Node<'a>, mixed: Type<'a>) -> Option<Type<'a>> {
        let store = Store::at(place)
            .filter(|it| matches!(it, Store::Whole) || !matches!(mixed, Type::Null))?;
        let (target, owner) = (place.access(), self.owner_of(name));
        let receiver = match place.tag() {
            Tag::Binding => self.own_type(self.owner_of(place)?),
            _ => target.get(Slot::Head).map_or(Type::Null, |it| self.value(it)),
        };
        let is_it = owner.is_some_and(|it| self.upcast(receiver, it).is_some())
            || self.meaning(target).iter().any(|it| it.name == Some(name));
        let is_own = |callee| self.meaning(callee).iter().any(|it| it.is_in_corpus());
        let value = match (store, target.under(Tag::Assign)) {
            _ if !(is_it || owner.is_some() && receiver.is_unknown()) => return None,
            (Store::Passed(callee), _) if !is_it || !is_own(callee) => return None,
            (Store::Element | Store::Passed(_), _) => mixed,
            (Store::Whole, Some(assignment)) => self.value_in(assignment, Slot::Value),
            (Store::Whole, None) => self.pattern_type(place),
        };
        // A mock, or any value for some namesake, says nothing of what the code works with.
        let is_sure = is_it && !is_other_test(&name.file.path, &place.file.path);
        Some(self.each(value, |it| if it.is_unknown() && !is_sure { Type::Null } else { it }))
    }
}

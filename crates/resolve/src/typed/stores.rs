//! What a variable of Python or JavaScript may hold besides the value that it is declared with.

use fathom_syntax::Kind;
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

/// The type of a value that is stored, or `None` for an element.
pub(super) type Stored<'a> = Option<Type<'a>>;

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
        let refilled = |container: Type<'a>, from| match container {
            Type::Instance(class, _) if class.is_library() => self.constructed(class, &[]),
            Type::Tuple(_) if Node::dialect(from) == Dialect::Script => {
                self.list_of(from, Type::Unknown)
            }
            _ => container,
        };
        let mut types = vec![declared];
        // Of the assignments that declare one variable, only the first is a symbol.
        let names = items.iter().filter_map(|it| it.name).enumerate();
        for (_, name) in
            names.filter(|(index, it)| *index == 0 || it.file.symbol_at(it.span().start).is_some())
        {
            for &stored in self.remember(&self.stores, name, || plain.stored_in(name)) {
                types.push(match stored {
                    Some(value) => {
                        self.each(value, |it| if is_covered(it) { Type::Null } else { it })
                    }
                    None => self.each(declared, |it| refilled(it, name)),
                });
            }
        }
        self.union(types)
    }

    /// What is stored in the variable or the attribute that `name` declares: whole values as one
    /// union, and whether elements are.
    fn stored_in(&self, name: Node<'a>) -> &'a [Stored<'a>] {
        let is_member = name.kind() == Some(Kind::Member) || self.owner_of(name).is_some();
        let scope = name.enclosing(Tag::Function).filter(|_| !is_member);
        let mut roots = vec![name.root()];
        if scope.is_none() && fathom_text::is_word(name.text()) {
            let word = name.text();
            let regex = format!(r"(\.|^\s*){word}\s*([,\[].*)?[+|]?=|\b{word}\.({ADDERS})\(");
            let files = self.session.matching_cached(&regex);
            let is_other = |id: &&crate::FileId| {
                **id != name.file.id && self.session.language(**id) == name.file.language
            };
            roots.extend(files.iter().filter(is_other).filter_map(|&id| self.open(id)));
        }
        let key = assignments(name.text());
        let places = roots.into_iter().flat_map(|it| it.listed(&key));
        let (mut values, mut has_elements) = (vec![Type::Null], false);
        for place in places.filter(|&it| it != name && scope.is_none_or(|scope| scope.contains(it)))
        {
            match self.budgeted(|| self.stored_at(place, name)).unwrap_or(Some(Some(Type::Unknown)))
            {
                Some(Some(value)) => values.push(value),
                Some(None) => has_elements = true,
                None => {}
            }
        }
        self.keep([Some(self.union(values))].into_iter().chain(has_elements.then_some(None)))
    }

    /// What `place` stores, if it may stand for what `name` declares.
    fn stored_at(&self, place: Node<'a>, name: Node<'a>) -> Option<Stored<'a>> {
        let target = place.access();
        let receiver = match place.tag() {
            Tag::Binding => self.own_type(self.owner_of(place)?),
            _ => target.get(Slot::Head).map_or(Type::Null, |it| self.value(it)),
        };
        let owner = self.owner_of(name);
        let is_it = owner.is_some_and(|it| self.upcast(receiver, it).is_some())
            || self.meaning(target).iter().any(|it| it.name == Some(name));
        let may_be_it = owner.is_some() && receiver.is_unknown();
        match Store::at(place).filter(|_| is_it || may_be_it)? {
            Store::Element => Some(None),
            Store::Passed(callee) => {
                (is_it && self.meaning(callee).iter().any(|it| it.is_in_corpus())).then_some(None)
            }
            Store::Whole => {
                let value = match target.under(Tag::Assign) {
                    Some(assignment) => self.value_in(assignment, Slot::Value),
                    None => self.pattern_type(place),
                };
                // A mock, or any value for some namesake, says nothing of what the code works with.
                let is_sure = is_it && !is_other_test(&name.file.path, &place.file.path);
                Some(Some(
                    self.each(
                        value,
                        |it| if is_sure { it } else { it.known().unwrap_or(Type::Null) },
                    ),
                ))
            }
        }
    }
}

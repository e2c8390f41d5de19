//! Which types of Go satisfy which interfaces.

use fathom_syntax::Kind;
use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};
use fathom_text::IndexPath;

use crate::typed::checker::Checker;
use crate::typed::lookup::{Query, Space};
use crate::typed::node::Node;
use crate::typed::types::{Env, Item, Type};

/// Finds at least the files that embed a type of another package or `error`, or define one as it.
const EMBEDDING: &str = r"(^|[{;]|^(type)?\s*\w+\s)\s*\*?(\w+\.\w+(\[.*\])?|error)\s*($|[;}`/])";

/// A type as it is written, with what its type parameters stand for.
type Written<'a> = (Node<'a>, Env<'a>);

impl<'a> Checker<'a> {
    /// The types that may satisfy `interface`. `None` if none of its methods is known.
    pub(in crate::typed) fn go_candidates(&self, interface: Node<'a>) -> Option<Vec<Node<'a>>> {
        let wanted = self.go_wanted(interface);
        let names = wanted.iter().filter_map(|it| Some(it.name?.text()));
        let count = |it: &&str| self.defining(Dialect::Go, it, |it| it == Kind::Function).len();
        let is_method = |it| matches!(it, Kind::Function | Kind::Prototype);
        let mut classes = self.types_with(Dialect::Go, names.min_by_key(count)?, is_method);
        // A type may get every method from one that is outside the corpus.
        if wanted.iter().all(|&it| self.go_is_portable(it)) {
            let mut files = self.session.matching(EMBEDDING);
            files.retain(|&id| self.session.language(id) == interface.file.language);
            let declared =
                files.into_iter().filter_map(|id| self.open(id)).flat_map(Node::children);
            classes.extend(declared.filter(|it| {
                matches!(it.tag(), Tag::Class | Tag::Alias)
                    && self
                        .budgeted(|| self.bases(self.own_type(*it)))
                        .is_none_or(|bases| bases.iter().any(|it| it.own_class().is_none()))
            }));
        }
        let mut classes = self.with_heirs(classes);
        classes.retain(|it| it.kind() != Some(Kind::Interface));
        Some(classes)
    }

    /// Whether it is certain that `class` satisfies `interface`. `None` if it does not.
    pub(in crate::typed) fn go_satisfies(
        &self,
        class: Node<'a>,
        interface: Node<'a>,
    ) -> Option<bool> {
        let verdict = self.budgeted(|| self.go_implements(class, interface)).flatten();
        (verdict != Some(false)).then_some(verdict.is_some())
    }

    /// Whether a type outside the corpus could have `method`: it is exported, and its signature
    /// names no type of the corpus.
    fn go_is_portable(&self, method: Item<'a>) -> bool {
        let is_own = |it: Type| it.own_class().is_some_and(|it| !it.name().is_empty());
        let Some(function) = method.declaration() else { return true };
        let mut written = function.children().filter(|it| it.slot() != Slot::Name);
        function.name().starts_with(char::is_uppercase)
            && !written.any(|it| self.type_of(it, method.env).may_mention(is_own))
    }

    /// The names of the methods of a type of Go, and of those that it embeds.
    pub(in crate::typed) fn go_method_names(&self, class: Node<'a>) -> Vec<&'a str> {
        let mut names = Vec::new();
        for ancestor in self.ancestry(self.own_type(class), class) {
            let Type::Instance(class, _) = ancestor else { continue };
            names.extend(class.tagged(Tag::Function).map(Node::name));
            for file in self.using(class.name()).iter().filter_map(|&id| self.load(id)) {
                let methods =
                    file.symbols.iter().filter(|it| it.qualifier.as_deref() == Some(class.name()));
                names.extend(methods.map(|it| it.name_in(&file.text)));
            }
        }
        names
    }

    /// The methods that an interface wants, as far as they are known.
    fn go_wanted(&self, interface: Node<'a>) -> Vec<Item<'a>> {
        let own = |it: Type<'a>| match it {
            Type::Instance(class, env) => class
                .tagged(Tag::Function)
                .filter_map(|it| Some(Item::declared(it.get(Slot::Name)?, env)))
                .collect(),
            _ => Vec::new(),
        };
        self.ancestry(self.own_type(interface), interface).into_iter().flat_map(own).collect()
    }

    /// Whether the type that `class` declares has every method of `interface`. `None` if that
    /// depends on code outside the corpus.
    fn go_implements(&self, class: Node<'a>, interface: Node<'a>) -> Option<bool> {
        let (wanted, own) = (self.go_wanted(interface), self.own_type(class));
        let mut verdict = self
            .ancestry(self.own_type(interface), interface)
            .iter()
            .all(|it| matches!(it, Type::Instance(..)))
            .then_some(true);
        let is_closed = |it: &Type| matches!(it, Type::Instance(..) | Type::External(_));
        let is_open = !self.ancestry(own, class).iter().all(is_closed);
        for &method in &wanted {
            let name = method.name?;
            let is_reachable = |it: Node| {
                name.text().starts_with(char::is_uppercase)
                    || it.file.path.folder() == name.file.path.folder()
            };
            match self.member(own, Query::new(name.text(), Space::Method, name)).first() {
                Some(found) if found.name.is_none() && (is_open || self.go_is_portable(method)) => {
                    verdict = None
                }
                Some(&found)
                    if let Some(function) = found.declaration()
                        && function.tag() == Tag::Function
                        && is_reachable(function)
                        && !self.go_leaves_behind(class, function)
                        && self.go_may_be_same(
                            (function, found.env),
                            (name.declaration(), method.env),
                        ) => {}
                _ => return Some(false),
            }
        }
        if wanted.is_empty() || class == interface { Some(false) } else { verdict }
    }

    /// Whether `method` is one of the `B` in `type A B`, which `A` does not get.
    fn go_leaves_behind(&self, class: Node<'a>, method: Node<'a>) -> bool {
        let is_owner = |it: &Type<'a>| match *it {
            Type::Instance(base, _) => Some(base) == self.go_owner(method),
            _ => false,
        };
        class.tag() == Tag::Alias
            && method.get(Slot::Receiver).is_some()
            && self.bases(self.own_type(class)).iter().any(is_owner)
    }

    /// False if two written types or signatures are proved to differ. Unlike a [`Type`], they tell a
    /// pointer from what it points to.
    fn go_may_be_same(&self, (a, own): Written<'a>, (b, others): Written<'a>) -> bool {
        let same = |a: Option<Node<'a>>, b: Option<Node<'a>>| {
            a.zip(b).is_none_or(|(a, b)| self.go_may_be_same((a, own), (b, others)))
        };
        let all_same = |a: Vec<Node<'a>>, b: Vec<Node<'a>>| {
            a.len() == b.len() && a.into_iter().zip(b).all(|(a, b)| same(Some(a), Some(b)))
        };
        let listed = |list: Node<'a>| Vec::from_iter(self.parameters(list).iter().map(|it| it.0));
        let results = |function: Node<'a>| match function.get(Slot::Type) {
            Some(list) if list.tag() == Tag::Tuple => listed(list),
            only => Vec::from_iter(only),
        };
        let is_pointer = |it: Node| matches!(it.tag(), Tag::Reference | Tag::Dereference);
        let may_be_pointer = |it: Node<'a>| {
            let is_alias = |it: Node| {
                matches!(it.tag(), Tag::Alias | Tag::TypeParameter) && !it.has(Flag::Distinct)
            };
            is_pointer(it)
                || it.tag() == Tag::Group
                || self.meaning(it).iter().filter_map(|it| it.declaration()).any(is_alias)
        };
        self.step(true, || match (a.tag(), b.tag()) {
            (Tag::Function, Tag::Function) => {
                all_same(listed(a), listed(b)) && all_same(results(a), results(b))
            }
            _ if a.has(Flag::Rest) != b.has(Flag::Rest) => false,
            (Tag::Parameter, Tag::Parameter) => same(a.get(Slot::Type), b.get(Slot::Type)),
            (Tag::Parameter, _) => same(a.get(Slot::Type), Some(b)),
            (_, Tag::Parameter) => same(Some(a), b.get(Slot::Type)),
            (Tag::Array, Tag::Array) => same(a.get(Slot::Type), b.get(Slot::Type)),
            (Tag::Map, Tag::Map) => all_same(a.children().collect(), b.children().collect()),
            _ if is_pointer(a) && is_pointer(b) => same(a.first(), b.first()),
            _ if is_pointer(a) && !may_be_pointer(b) || is_pointer(b) && !may_be_pointer(a) => {
                false
            }
            _ => self.may_be_same(self.type_of(a, own), self.type_of(b, others)),
        })
    }
}

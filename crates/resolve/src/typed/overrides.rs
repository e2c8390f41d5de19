//! Which members a use of another member may reach.

use std::sync::Arc;

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};
use fathom_syntax::{Kind, Span};
use foldhash::HashSet;

use super::checker::Checker;
use super::lookup::{Query, Space};
use super::node::Node;
use super::relations::{ask, derived_type_of};
use super::targets::definition_at;
use super::types::{Item, Type};
use crate::reading::is_other_test;
use crate::{Definition, File, Session, scoped};

/// The methods that every class of Java overrides without naming a base.
const OBJECT_METHODS: [&str; 5] = ["clone", "equals", "finalize", "hashCode", "toString"];

/// The members of its type's bases and interfaces that `member` overrides.
pub(crate) fn overridden(session: &Session, member: &Definition) -> Vec<Definition> {
    ask(session, &member.file, member.span(), |checker, name| {
        let class = checker.overriding_type(name, member)?;
        Some(checker.above(class, name).into_iter().filter_map(definition_at).collect())
    })
}

/// The members that `member` may stand in for though its own type does not say so: those of the
/// other bases of a type that inherits it, and those of an interface that its type merely fits.
pub(crate) fn possibly_overridden(session: &Session, member: &Definition) -> Vec<Definition> {
    ask(session, &member.file, member.span(), |checker, name| {
        let class = checker.overriding_type(name, member).filter(|&it| !is_structural(it))?;
        let others = checker.types_with(name.dialect(), name.text(), |it| !it.is_local());
        if class.tag() == Tag::Impl || others.iter().all(|&it| it == class) {
            return None;
        }
        let mut found = Vec::new();
        for heir in checker.with_heirs(vec![class]) {
            let members = checker.budgeted(|| {
                let own = checker.member(checker.own_type(heir), any_member(name));
                own.iter().find(|it| it.name == Some(name))?;
                let fitted = others.iter().filter(|&&it| checker.fits(heir, it));
                let above = if heir == class { Vec::new() } else { checker.above(heir, name) };
                Some(Vec::from_iter(fitted.flat_map(|it| it.declared(name.text())).chain(above)))
            });
            found.extend(members.flatten().into_iter().flatten().filter(|&it| it != name));
        }
        let mut seen = HashSet::default();
        found.retain(|it| seen.insert((it.file.id, it.id)));
        Some(found.into_iter().filter_map(definition_at).collect())
    })
}

/// Whether `key` is one of an object literal that may be used as the interface that has `member`.
pub(crate) fn may_fill(session: &Session, key: &Definition, member: &Definition) -> bool {
    let is_script = key.file.language.tree_dialect() == Some(Dialect::Script);
    is_script
        && key.name() == member.name()
        && ask(session, &key.file, key.span(), |checker, name| {
            let literal = name.declaration().under(Tag::Object)?;
            let wanted = checker.open(member.file.id)?.name_at(member.span().start)?;
            Some(checker.fits(literal, checker.owner_of(wanted)?))
        })
}

/// A method of Go, Java or Rust that may be called through a type outside the corpus.
pub(crate) struct OutsideOverride {
    method: Definition,
    /// The names of the outside types that its own is known to derive from.
    bases: Vec<String>,
    /// Whether there may be others.
    is_open: bool,
}

impl OutsideOverride {
    pub(crate) fn of(session: &Session, method: &Definition) -> Option<OutsideOverride> {
        ask(session, &method.file, method.span(), |checker, name| {
            let class = checker.overriding_type(name, method)?;
            let mut bases = match name.dialect() {
                Dialect::Go if name.text().starts_with(char::is_uppercase) => vec![Type::Unknown],
                Dialect::Rust => vec![checker.type_in(class, Slot::Base, &[])?],
                Dialect::Java if !name.declaration().has(Flag::Static) => {
                    let ancestry =
                        |it| checker.budgeted(|| checker.ancestry(checker.own_type(it), it));
                    let all = checker.with_heirs(vec![class]).into_iter().map(ancestry);
                    all.flat_map(|it| it.unwrap_or(vec![Type::Unknown])).collect()
                }
                _ => return None,
            };
            if name.dialect() == Dialect::Java && OBJECT_METHODS.contains(&name.text()) {
                bases.push(checker.library_type(name, "Object", &[]));
            }
            bases.retain(|it| it.own_class().is_none());
            let is_open = name.dialect() != Dialect::Rust
                && bases.iter().any(|it| !matches!(it, Type::Instance(..)));
            let bases = Vec::from_iter(bases.iter().map(|it| it.name().to_owned()));
            let found = OutsideOverride { method: method.clone(), bases, is_open };
            Some(Some(found).filter(|it| !it.bases.is_empty()))
        })
    }

    /// Whether the name at `span`, which stands for something outside the corpus, may reach it.
    pub(crate) fn is_reached(&self, session: &Session, file: &Arc<File>, span: Span) -> bool {
        ask(session, file, span, |checker, name| {
            let (dialect, access) = (name.dialect(), name.access());
            let method = checker.open(self.method.file.id)?.name_at(self.method.span().start)?;
            let call = access.applied().heading(Tag::Call);
            // One call of Go may give all the arguments of another.
            let is_spread = |it: Node| it.get(Slot::None).is_some_and(|it| it.tag() == Tag::Call);
            let counted = call.filter(|&it| dialect != Dialect::Go || !is_spread(it));
            if counted.is_some_and(|it| !checker.takes_count(method.declaration(), it)) {
                return None;
            }
            let Some(head) = access.get(Slot::Head) else {
                return Some(dialect == Dialect::Java && call.is_some());
            };
            let (receiver, declared) = (checker.value(head), checker.meaning(head).first());
            let written = declared.and_then(|it| it.declaration()?.get(Slot::Type)).map(Node::tag);
            let may_dispatch = match dialect {
                // No interface is used through a pointer.
                Dialect::Go => written != Some(Tag::Reference) || receiver.own_class().is_some(),
                _ => call.is_some() || access.has(Flag::Path),
            };
            let mut receivers = receiver.alternatives().into_iter().map(|it| match dialect {
                Dialect::Rust => checker.rust_dereferences(it, name).last().unwrap_or(it),
                _ => it,
            });
            Some(may_dispatch && receivers.any(|it| self.may_be(it.as_instance(), dialect)))
        })
    }

    /// Whether a value of the type `receiver` may be one of the method's own type.
    fn may_be(&self, receiver: Type, dialect: Dialect) -> bool {
        let name = receiver.name();
        match receiver {
            Type::Module(_) | Type::Tuple(_) => false,
            _ if name.is_empty() || self.bases.iter().any(|it| it == name) => true,
            Type::Instance(class, _) if class.is_library() => {
                class.kind() == Some(Kind::Interface) && (self.is_open || dialect == Dialect::Rust)
            }
            _ => self.is_open,
        }
    }
}

fn any_member(name: Node) -> Query {
    let space = if name.dialect() == Dialect::Java { Space::Method } else { Space::Any };
    Query::new(name.text(), space, name)
}

/// Whether any type with the members of `class` counts as one, without naming it.
fn is_structural(class: Node) -> bool {
    let is_protocol = |it: Node| it.last_name().is_some_and(|it| it.text() == "Protocol");
    match class.dialect() {
        Dialect::Python => class.all(Slot::Base).any(is_protocol),
        Dialect::Script => {
            class.tag() == Tag::Class && class.kind().is_none_or(|it| it == Kind::Interface)
        }
        _ => false,
    }
}

impl<'a> Checker<'a> {
    /// The type, `impl` or object literal that `name` declares a member of.
    pub(super) fn owner_of(&self, name: Node<'a>) -> Option<Node<'a>> {
        let declaration = name.declaration();
        match name.dialect() {
            Dialect::Go => self.go_owner(declaration),
            _ if name.has(Flag::Implicit) && name.kind() == Some(Kind::Member) => {
                name.enclosing(Tag::Class)
            }
            _ => declaration.owner().or(declaration.under(Tag::Object)),
        }
    }

    /// The owner of `name`, if that declares the sort of `member` that can override another.
    fn overriding_type(&self, name: Node<'a>, member: &Definition) -> Option<Node<'a>> {
        let is_abstract = name.dialect() == Dialect::Go && member.kind() == Kind::Prototype;
        let can_override = member.can_override() && !name.declaration().has(Flag::Constructor);
        self.owner_of(name).filter(|_| can_override && !is_abstract)
    }

    /// The named types of Go, or the types of another `dialect`, that declare a member `name`.
    pub(super) fn types_with(
        &self,
        dialect: Dialect,
        name: &'a str,
        is_wanted: fn(Kind) -> bool,
    ) -> Vec<Node<'a>> {
        let names =
            self.roots_defining(dialect, name, is_wanted).flat_map(|it| it.symbols_named(name));
        let members = names.filter(|it| it.kind().is_some_and(is_wanted));
        let owners = members.filter_map(|it| self.budgeted(|| self.owner_of(it))?);
        owners.filter(|it| dialect != Dialect::Go || !it.name().is_empty()).collect()
    }

    /// `classes`, and those that derive from or embed one of them, at any depth.
    pub(super) fn with_heirs(&self, mut classes: Vec<Node<'a>>) -> Vec<Node<'a>> {
        let (mut seen, mut next) = (HashSet::default(), 0);
        classes.retain(|&it| seen.insert(it));
        while let Some(&class) = classes.get(next) {
            let files = if class.name().is_empty() { &[] } else { self.using(class.name()) };
            for file in files.iter().filter_map(|&id| self.load(id)) {
                // The symbols tell that most places are in no list of bases, without any parsing.
                let may_be_base = |span: &Span| {
                    let symbol = file.symbol_at(span.start).and_then(|it| file.symbol(it));
                    let around = file.around(span.start).next().map(|it| it.1.kind);
                    symbol.is_some_and(|it| it.kind == Kind::Member)
                        || around.is_some_and(scoped::is_type)
                };
                let is_it = |name: &Node<'a>| {
                    let items = self.budgeted(|| self.meaning(name.access())).unwrap_or_default();
                    items.iter().any(|it| it.declaration() == Some(class))
                };
                let spans = file.occurrences(class.name()).filter(may_be_base);
                let names = spans.filter_map(|it| Node::root_of(file)?.name_at(it.start));
                let heirs = names.filter_map(|it| derived_type_of(it).filter(|_| is_it(&it)));
                classes.extend(heirs.filter(|&it| seen.insert(it)));
            }
            next += 1;
        }
        classes
    }

    /// The members of the bases of `class`, or of the interfaces that it satisfies in Go, that the
    /// member `name` takes the place of.
    fn above(&self, class: Node<'a>, name: Node<'a>) -> Vec<Node<'a>> {
        let bases = if name.dialect() == Dialect::Go {
            let mut interfaces =
                self.types_with(Dialect::Go, name.text(), |it| it == Kind::Prototype);
            interfaces.retain(|&it| self.go_satisfies(class, it).is_some());
            interfaces.sort_by_key(|it| is_other_test("", &it.file.path));
            interfaces.into_iter().map(|it| self.own_type(it)).collect()
        } else {
            self.bases(self.own_type(class))
        };
        let bases = bases.into_iter().flat_map(Type::alternatives);
        let found = bases.flat_map(|it| self.plain_member(it, any_member(name)));
        let is_alike = |it: &Item<'a>| {
            name.dialect() != Dialect::Java
                || self.has_same_parameters(Item::declared(name, &[]), *it)
        };
        found.filter(is_alike).filter_map(|it| it.name).collect()
    }

    /// Whether a class, or an object literal that is given no type, may be used as an `interface`
    /// of TypeScript or a protocol of Python, going by the names of their members.
    fn fits(&self, class: Node<'a>, interface: Node<'a>) -> bool {
        let is_typed = || {
            let wanted = self.literal_context(class).unwrap_or(Type::Unknown).alternatives();
            wanted.iter().all(|it| !matches!(it, Type::Unknown | Type::Parameter(_)))
        };
        if !is_structural(interface) || class.tag() == Tag::Object && is_typed() {
            return false;
        }
        let ancestry = self.ancestry(self.own_type(interface), interface);
        let classes = ancestry.into_iter().filter_map(Type::own_class);
        let members = classes.flat_map(|it| it.get(Slot::Body).unwrap_or(it).children());
        let required = members
            .filter(|it| matches!(it.tag(), Tag::Field | Tag::Function) && !it.has(Flag::Optional));
        let mut names = required.filter_map(|it| it.get(Slot::Name));
        names.all(|it| !self.member(Type::Instance(class, &[]), any_member(it)).is_empty())
    }
}

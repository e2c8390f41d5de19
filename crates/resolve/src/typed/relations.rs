//! Relations between names and definitions: roles, bases, overrides and imports.

use std::sync::Arc;

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};
use fathom_syntax::{Kind, Span};

use super::checker::{Checker, Storage};
use super::lookup::{Query, Space};
use super::node::Node;
use super::scope_table::{IMPORTS, segments};
use super::targets::definition_at;
use super::types::{Item, Module, Type};
use crate::reading::is_other_test;
use crate::{Definition, File, FileId, Include, Note, Role, Session};

/// Runs `work` on the declaration of the name at `span`, and notes if that takes too long.
fn ask<T: Default>(
    session: &Session,
    file: &Arc<File>,
    span: Span,
    work: impl for<'a> FnOnce(&Checker<'a>, Node<'a>) -> Option<T>,
) -> T {
    let storage = Storage::default();
    let checker = Checker::new(session, &storage);
    let found = checker.budgeted(|| work(&checker, Node::root_of(file)?.name_at(span.start)?));
    if found.is_none() {
        super::note_limit(session, span.of(&file.text), file);
    }
    found.flatten().unwrap_or_default()
}

/// The whole of a path or a generic whose last name is `name`.
fn whole(name: Node) -> Node {
    name.ancestors()
        .take_while(|it| it.last_name() == Some(name) && it.tag() != Tag::Group)
        .last()
        .unwrap_or(name)
}

/// The class or `impl` in whose base list `name` stands.
fn derived_type_of(name: Node) -> Option<Node> {
    let base = whole(name);
    let holder = if name.has(Flag::Embedded) {
        base.parent()?
    } else {
        Some(base).filter(|it| it.slot() == Slot::Base)?
    };
    holder.parent().filter(|it| matches!(it.tag(), Tag::Class | Tag::Impl))
}

/// `None` for the name of a symbol, or where the parser has found no name.
pub(crate) fn role(file: &Arc<File>, span: Span) -> Option<Role> {
    let name = Node::root_of(file)?.name_at(span.start)?;
    let (path, is_symbol) = (whole(name), file.symbol_at(span.start).is_some());
    let target = name.under(Tag::Member).filter(|_| name.slot() == Slot::Name).unwrap_or(name);
    let target = target.under(Tag::Tuple).unwrap_or(target);
    let is_called = path.slot() == Slot::Head
        && path
            .parent()
            .is_some_and(|it| matches!(it.tag(), Tag::Call | Tag::MacroCall | Tag::Element));
    Some(match target.parent().map(Node::tag) {
        _ if derived_type_of(name).is_some() => Role::Base,
        _ if is_symbol => return None,
        Some(Tag::Assign | Tag::Let)
            if target.slot() == Slot::Pattern && name.dialect() != Dialect::Rust =>
        {
            Role::Write
        }
        Some(Tag::Assign) if target.slot() == Slot::Pattern => Role::Write,
        _ if is_called
            && path.parent().is_none_or(|it| it.slot() != Slot::Pattern)
            && (path.tag() != Tag::Index || name.dialect() == Dialect::Go) =>
        {
            Role::Call
        }
        _ => Role::Other,
    })
}

fn class_of(type_: Type) -> Option<Definition> {
    match type_.alternatives().first()? {
        Type::Instance(class, _) => definition_at(class.get(Slot::Name)?),
        _ => None,
    }
}

pub(crate) fn heir(session: &Session, file: &Arc<File>, base: Span) -> Option<Definition> {
    ask(session, file, base, |checker, name| {
        let derived = derived_type_of(name)?;
        let heir = class_of(
            checker.type_in(derived, Slot::Type, &[]).unwrap_or(Type::Instance(derived, &[])),
        );
        if heir.is_none() {
            let (base, path) = (name.text(), &file.path);
            session.note(Note::NotFollowed(match derived.get(Slot::Type).map(Node::text) {
                Some(type_) => format!(
                    "{path} also implements {base} for {type_}, which is no type of the index"
                ),
                None => format!("a type without a name in {path} also derives from {base}"),
            }));
        }
        Some(heir)
    })
}

/// The direct bases, each with whether it is certain. Go's types have the interfaces that they
/// satisfy, and Rust's the traits that they implement.
pub(crate) fn bases(session: &Session, class: &Definition) -> Vec<(Definition, bool)> {
    ask(session, &class.file, class.span(), |checker, name| {
        let class = name.declaration();
        let mut bases: Vec<_> =
            checker.bases(checker.own_type(class)).into_iter().map(|it| (it, true)).collect();
        match name.dialect() {
            _ if class.kind() == Some(Kind::Interface) => {}
            Dialect::Rust => {
                let blocks = checker
                    .using(name.text())
                    .iter()
                    .filter_map(|&id| checker.open(id))
                    .flat_map(|it| it.listed(super::scope_table::IMPLS));
                let own = blocks.filter(|&it| {
                    checker
                        .type_in(it, Slot::Type, &[])
                        .is_some_and(|it| checker.upcast(it, class).is_some())
                });
                bases.extend(
                    own.filter_map(|it| Some((checker.type_in(it, Slot::Base, &[])?, true))),
                );
            }
            Dialect::Go => {
                let interfaces = checker
                    .go_method_names(class)
                    .into_iter()
                    .flat_map(|it| checker.go_having(it, Kind::Prototype));
                let verdicts = interfaces.map(|it| {
                    (it, checker.budgeted(|| checker.go_implements(class, it)).flatten())
                });
                bases.extend(
                    verdicts
                        .filter(|it| it.1 != Some(false))
                        .map(|it| (Type::Instance(it.0, &[]), it.1.is_some())),
                );
            }
            _ => {}
        }
        Some(distinct(bases.into_iter().filter_map(|it| Some((class_of(it.0)?, it.1)))))
    })
}

/// The types of Go that have every method of `interface`, each with whether that is certain.
pub(crate) fn implementers(session: &Session, interface: &Definition) -> Vec<(Definition, bool)> {
    ask(session, &interface.file, interface.span(), |checker, name| {
        let interface = Some(name.declaration())
            .filter(|it| it.dialect() == Dialect::Go && it.kind() == Some(Kind::Interface))?;
        let names = checker.go_wanted(interface).into_iter().filter_map(|it| Some(it.name?.text()));
        let rarest = names
            .min_by_key(|it| checker.defining(Dialect::Go, it, |it| it == Kind::Function).len());
        let Some(rarest) = rarest else {
            session.note(Note::NotFollowed(format!(
                "no method of {} is in the index, so the types that satisfy it are not listed",
                name.text()
            )));
            return None;
        };
        let mut classes =
            [checker.go_having(rarest, Kind::Function), checker.go_having(rarest, Kind::Prototype)]
                .concat();
        let mut next = 0;
        // A type also has the methods of those that it embeds.
        while let Some(&class) = classes.get(next) {
            let files = checker.defining(Dialect::Go, class.name(), |it| it == Kind::Member);
            for root in files.into_iter().filter_map(|id| checker.open(id)) {
                let fields = root
                    .file
                    .symbols_named(class.name())
                    .filter_map(|it| root.name_at(it.1.name.start));
                let embedders = fields
                    .filter_map(derived_type_of)
                    .filter(|it| !classes.contains(it) && !it.name().is_empty());
                classes.extend(Vec::from_iter(embedders));
            }
            next += 1;
        }
        classes.retain(|it| it.kind() != Some(Kind::Interface));
        let verdicts = classes
            .into_iter()
            .map(|it| (it, checker.budgeted(|| checker.go_implements(it, interface)).flatten()));
        Some(distinct(
            verdicts
                .filter(|it| it.1 != Some(false))
                .filter_map(|it| Some((definition_at(it.0.get(Slot::Name)?)?, it.1.is_some()))),
        ))
    })
}

/// Each once, with tests and mocks last.
fn distinct(all: impl Iterator<Item = (Definition, bool)>) -> Vec<(Definition, bool)> {
    let mut seen = foldhash::HashSet::default();
    let mut kept = Vec::from_iter(all.filter(|it| seen.insert((it.0.file.id, it.0.span().start))));
    kept.sort_by_key(|it| is_other_test("", &it.0.file.path));
    kept
}

impl<'a> Checker<'a> {
    /// The types of Go that declare a method `name`, as a symbol of `kind`.
    fn go_having(&self, name: &'a str, kind: Kind) -> Vec<Node<'a>> {
        let files = self.defining(
            Dialect::Go,
            name,
            if kind == Kind::Function {
                |it| it == Kind::Function
            } else {
                |it| it == Kind::Prototype
            },
        );
        let mut found = Vec::new();
        for root in files.into_iter().filter_map(|id| self.open(id)) {
            let methods = root
                .file
                .symbols_named(name)
                .filter(|it| it.1.kind == kind)
                .filter_map(|it| root.name_at(it.1.name.start));
            found.extend(
                methods
                    .filter_map(|it| self.go_owner(it.declaration()))
                    .filter(|it| !it.name().is_empty()),
            );
        }
        found
    }

    /// The names of the methods of a type of Go, and of those that it embeds.
    fn go_method_names(&self, class: Node<'a>) -> Vec<&'a str> {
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
}

pub(crate) fn overridden(session: &Session, method: &Definition) -> Vec<Definition> {
    ask(session, &method.file, method.span(), |checker, name| {
        let function = Some(name.declaration()).filter(|it| {
            !it.has(Flag::Constructor) && matches!(method.kind(), Kind::Function | Kind::Prototype)
        })?;
        let bases = match name.dialect() {
            Dialect::Go => {
                let class =
                    checker.go_owner(function).filter(|_| method.kind() == Kind::Function)?;
                let mut interfaces = checker.go_having(name.text(), Kind::Prototype);
                interfaces.retain(|&it| checker.go_implements(class, it) != Some(false));
                interfaces.sort_by_key(|it| is_other_test("", &it.file.path));
                interfaces.into_iter().map(|it| checker.own_type(it)).collect()
            }
            _ => checker.bases(checker.own_type(function.owner()?)),
        };
        let found = bases
            .into_iter()
            .flat_map(Type::alternatives)
            .flat_map(|it| checker.plain_member(it, Query::new(name.text(), Space::Method, name)));
        let found = found.filter(|&it| {
            name.dialect() != Dialect::Java
                || checker.has_same_parameters(Item::declared(name, &[]), it)
        });
        Some(found.filter_map(|it| definition_at(it.name?)).collect())
    })
}

pub(crate) fn is_default_export(session: &Session, definition: &Definition) -> bool {
    ask(session, &definition.file, definition.span(), |checker, name| {
        let module = Type::Module(Module::Scope(
            Some(name.root()).filter(|it| it.dialect() == Dialect::Script)?,
        ));
        Some(
            checker
                .member(module, Query::new("default", Space::Any, name))
                .iter()
                .any(|it| it.name == Some(name)),
        )
    })
}

/// The other names under which `file` may import what is called `name`.
pub(crate) fn aliases<'a>(file: &'a Arc<File>, name: &str, may_be_default: bool) -> Vec<&'a str> {
    let mut imports: Vec<Node> =
        Node::root_of(file).into_iter().flat_map(|it| it.listed(IMPORTS)).collect();
    let mut found = Vec::new();
    while let Some(import) = imports.pop() {
        imports.extend(import.tagged(Tag::Import));
        // As in `const { name: alias } = require(…)`.
        let keys =
            import.under(Tag::Let).and_then(Node::first).into_iter().flat_map(Node::children);
        found.extend(
            keys.filter(|it| it.name() == name)
                .filter_map(|it| it.get(Slot::Value))
                .map(Node::text),
        );
        let last = segments(import).last().map(Node::text);
        if last == Some(name)
            || may_be_default && (import.has(Flag::Default) || last == Some("default"))
        {
            found.extend(import.get(Slot::Name).map(Node::text).filter(|it| *it != name));
        }
    }
    found
}

pub(crate) fn includes(session: &Session, file: &Arc<File>) -> Vec<Include> {
    let storage = Storage::default();
    let checker = Checker::new(session, &storage);
    let mut imports: Vec<Node> =
        Node::root_of(file).into_iter().flat_map(|it| it.listed(IMPORTS)).collect();
    let mut includes = Vec::new();
    while let Some(import) = imports.pop() {
        let source = import.get(Slot::Head).filter(|it| it.tag() == Tag::Text);
        let is_nested = import.tagged(Tag::Import).next().is_some();
        imports.extend(import.tagged(Tag::Import).filter(|_| source.is_none()));
        let Some(place) = source
            .or(segments(import).last())
            .or(import.get(Slot::Name).filter(|_| import.tag() == Tag::Module))
        else {
            continue;
        };
        let found = checker.budgeted(|| match import.tag() {
            Tag::Module => vec![Item::declared(place, &[])],
            _ => checker.import_up_to(import, None, Space::Any),
        });
        let found = found.and_then(|it| it.first().copied());
        let files: Vec<FileId> = match found.map(|it| {
            (
                it.name,
                if it.declaration().is_some_and(|it| it.tag() != Tag::Module) {
                    Type::Unknown
                } else {
                    checker.value_of(it)
                },
            )
        }) {
            Some((_, Type::Module(Module::Scope(scope)))) => vec![scope.file.id],
            Some((_, Type::Module(Module::Folder(folder)))) => checker.go_files(folder),
            // The module of Python's `from a import b` is listed by itself.
            _ if import.dialect() == Dialect::Python && import.under(Tag::Import).is_some() => {
                continue;
            }
            Some((Some(name), _)) => vec![name.file.id],
            _ => Vec::new(),
        };
        let is_listed = match import.dialect() {
            Dialect::Rust => !is_nested,
            Dialect::Script => source.is_some(),
            _ => true,
        };
        includes.extend(is_listed.then(|| Include {
            span: place.span(),
            files: files.into_iter().filter(|&it| it != super::node::LIBRARY).collect(),
        }));
    }
    includes.sort_by_key(|include| include.span);
    includes
}

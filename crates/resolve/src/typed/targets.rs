//! From a name in the text to the definitions that answer for it.

use std::sync::Arc;

use fathom_syntax::Span;
use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};
use fathom_text::IndexPath;
use foldhash::HashSet;

use super::checker::Checker;
use super::languages::{is_intrinsic, receiver_parameter};
use super::lookup::{Query, Space};
use super::node::Node;
use super::scope_table::assignments;
use super::types::{Item, Module, Type};
use crate::{Answer, Certainty, Definition, DefinitionSite};

impl<'a> Checker<'a> {
    /// An answer by name has only the likeliest targets, and not yet their namesakes.
    pub(super) fn answer(&self, name: Node<'a>, span: Span) -> Answer {
        let (whole, applied) = (name.access(), name.access().applied());
        let call = applied.heading(Tag::Call);
        let named = match name.tag() {
            Tag::Text => self.quoted(name, span).into_iter(),
            _ => self.named(name, whole).into_iter(),
        };
        let mut items: Vec<Item> = named.flat_map(|it| self.behind_require(it)).collect();
        if let Some(call) = call
            .filter(|_| items.len() > 1 && matches!(name.dialect(), Dialect::Java | Dialect::Rust))
        {
            items = self.chosen(&items, call);
        }
        let (mut targets, mut seen) = (Vec::new(), HashSet::default());
        targets.extend(
            items.iter().filter_map(|&it| self.definition(it)).filter(|it| seen.insert(it.clone())),
        );
        // Only the first assignment to a variable is its definition.
        if targets.iter().any(|it| it.symbol().is_some()) && name.dialect() == Dialect::Python {
            targets.retain(|it| !matches!(it.place, DefinitionSite::Parameter(_)));
        }
        let is_known = |it: &Item| {
            !it.is_unknown() && !matches!(it.value, Some(Type::Module(Module::Package(_))))
        };
        let is_outside = |it: &Item| {
            it.name.is_some()
                || matches!(
                    it.value,
                    Some(Type::External(_) | Type::Opaque(_) | Type::Module(Module::Outside(_)))
                )
                || matches!(it.value, Some(Type::Module(Module::Scope(it))) if it.is_library())
        };
        let certainty = match &targets[..] {
            _ if items.is_empty() || !items.iter().all(is_known) => Certainty::ByName,
            [] if items.iter().all(is_outside) => return Answer::external(),
            [] => Certainty::ByName,
            [_] => Certainty::Resolved,
            // The classes of Python share an attribute that each of them assigns.
            _ if name.dialect() == Dialect::Python
                && targets.iter().all(|it| it.kind() == fathom_syntax::Kind::Member)
                && whole.first().is_some_and(|it| it.text() == "self") =>
            {
                Certainty::Resolved
            }
            [first, rest @ ..]
                if rest.iter().all(|it| super::entity(it) == super::entity(first)) =>
            {
                Certainty::Resolved
            }
            _ => Certainty::OneOf,
        };
        let mut related: Vec<Item> = items
            .iter()
            .filter_map(|it| it.name)
            .chain([name])
            .flat_map(|it| self.also_named(it))
            .collect();
        if let Some(call) = call.filter(|_| {
            name.dialect() != Dialect::Rust && matches!(self.value(applied), Type::Static(_))
        }) {
            related.extend(
                self.called(call)
                    .into_iter()
                    .filter_map(|it| Some(Item::declared(it.0.get(Slot::Name)?, &[]))),
            );
        }
        let related = related.into_iter().filter_map(|it| self.definition(it));
        targets.extend(related.filter(|it| seen.insert(it.clone())));
        Answer { targets, certainty }
    }

    /// The export that `const { name } = require(…)` takes, or else the item itself.
    fn behind_require(&self, item: Item<'a>) -> Vec<Item<'a>> {
        let is_required =
            |it: &Node| it.declaration().get(Slot::Value).is_some_and(|it| it.tag() == Tag::Import);
        let pair = item.name.filter(is_required).and_then(|it| it.under(Tag::Pair));
        let found = pair.and_then(|it| Some(self.keyed(it, it.key()?)));
        found.filter(|it| it.iter().any(|it| it.is_in_corpus())).unwrap_or(vec![item])
    }

    /// What `name`, which is `whole` or its last part, stands for.
    fn named(&self, name: Node<'a>, whole: Node<'a>) -> Vec<Item<'a>> {
        let own = vec![Item::declared(name, &[])];
        let is_key = name.tag() == Tag::Binding
            && name.slot() == Slot::Name
            && name.declaration().parent().is_some_and(|it| it.tag() == Tag::Object)
            && name.dialect() == Dialect::Script;
        match name.under(Tag::Pair).filter(|_| name.slot() == Slot::Name) {
            _ if is_named_argument(name) => Vec::new(),
            _ if is_intrinsic(name) => vec![Item::of(Type::External(""))],
            _ if name.dialect() == Dialect::Java
                && let Some(found) = self.java_label(name) =>
            {
                found
            }
            Some(pair) if name.tag() == Tag::Name => self.key(pair, name),
            _ if name.dialect() == Dialect::Go
                && let Some(found) = self.go_named(name) =>
            {
                vec![Item::declared(found, &[])]
            }
            _ if is_key => {
                let wanted = self.key(name.declaration(), name);
                if wanted.iter().any(|it| it.is_in_corpus()) {
                    return wanted;
                }
                let unknown =
                    wanted.into_iter().filter(|it| it.is_unknown() && name.kind().is_none());
                own.into_iter().chain(unknown).collect()
            }
            _ if name.under(Tag::Import).is_some() => self.meaning(name).to_vec(),
            _ if name.has(Flag::Embedded) => Some(self.meaning(whole).to_vec())
                .filter(|it| it.iter().any(|it| it.is_in_corpus()))
                .unwrap_or(own),
            _ if name.tag() == Tag::Binding
                && name.declaration().tag() == Tag::Let
                && matches!(name.dialect(), Dialect::Go | Dialect::Python) =>
            {
                Some(self.meaning(name).to_vec())
                    .filter(|it| it.iter().any(|it| it.is_in_corpus()))
                    .unwrap_or(own)
            }
            _ if name.tag() == Tag::Binding => own,
            // `name = function …` makes a symbol, but the variable may be declared elsewhere.
            _ if name.kind().is_some()
                && whole == name
                && name.slot() != Slot::Head
                && name.declaration().tag() != Tag::Assign =>
            {
                own
            }
            _ => {
                let found = self.meaning(whole);
                if name.kind().is_some() && !found.iter().any(|it| it.is_in_corpus()) {
                    own
                } else {
                    found.to_vec()
                }
            }
        }
    }

    /// Where the package or the type parameter of a receiver that `name` means is declared.
    fn go_named(&self, name: Node<'a>) -> Option<Node<'a>> {
        if name.under(Tag::Package).is_some() {
            return self.go_clause(name.file.path.folder(), Some(name));
        }
        let item =
            Some(name).filter(|it| it.access() == name).and_then(|it| self.meaning(it).first())?;
        match item.value {
            Some(Type::Module(Module::Folder(folder)))
                if name.root().declared(name.text()).next().is_none() =>
            {
                self.go_clause(folder, None).filter(|it| it.text() == name.text())
            }
            _ if item.declaration()?.tag() != Tag::TypeParameter => None,
            _ => name.scopes().find_map(|it| receiver_parameter(it.1, name.text())),
        }
    }

    /// What the key of `pair` stands for: a field, a prop or a parameter.
    fn key(&self, pair: Node<'a>, key: Node<'a>) -> Vec<Item<'a>> {
        let Some(holder) = pair.parent() else { return Vec::new() };
        let top = pair.ascent().find(|it| !it.1.is_pattern_part()).map(|it| it.0);
        let query = Query::new(key.text(), Space::Value, key);
        match holder.tag() {
            _ if top.is_some_and(|it| {
                it.slot() == Slot::Pattern && it.under(Tag::Assign).is_none()
            }) =>
            {
                self.keyed(pair, key)
            }
            Tag::Apply => {
                self.member(self.type_of(holder, &[]), Query { space: Space::Type, ..query })
            }
            Tag::Call => {
                let parameters =
                    self.called(holder).into_iter().flat_map(|it| it.0.declared(key.text()));
                let found: Vec<Item> = parameters
                    .filter(|it| it.declaration().tag() == Tag::Parameter)
                    .map(|it| Item::declared(it, &[]))
                    .collect();
                match self.callee(holder) {
                    Type::Static(class) if found.is_empty() => self.member(*class, query),
                    Type::External(_) | Type::Module(Module::Outside(_)) => {
                        vec![Item::of(Type::External(""))]
                    }
                    _ => found,
                }
            }
            _ if key.dialect() == Dialect::Go => match self.value(holder) {
                owner
                    if ["Map", "Slice"]
                        .iter()
                        .any(|it| self.argument_as(owner, it, 0, key).is_some()) =>
                {
                    self.meaning(key).to_vec()
                }
                // It may be a map, whose keys are expressions.
                Type::External(_) if !key.text().starts_with(char::is_uppercase) => {
                    self.meaning(key).to_vec()
                }
                owner => self.member(owner, query),
            },
            _ => self.literal_context(holder).map_or(Vec::new(), |it| self.member(it, query)),
        }
    }

    /// What else is renamed with `name`: the field of a shorthand, or the type of an embedded field.
    fn also_named(&self, name: Node<'a>) -> Vec<Item<'a>> {
        let own = Item::declared(name, &[]);
        match name.under(Tag::Pair).filter(|it| it.key() == Some(name) && !name.is_library()) {
            Some(pair) if name.dialect() == Dialect::Script => {
                let is_declared =
                    pair.parent().is_some_and(|it| it.declared(name.text()).any(|it| it == name));
                self.key(pair, name).into_iter().chain(is_declared.then_some(own)).collect()
            }
            Some(pair) if pair.has(Flag::Shorthand) => self.key(pair, name),
            _ if name.has(Flag::Embedded) => self
                .meaning(name.under(Tag::Member).unwrap_or(name))
                .iter()
                .copied()
                .chain([own])
                .collect(),
            _ => Vec::new(),
        }
    }

    pub(super) fn definition(&self, item: Item<'a>) -> Option<Definition> {
        let whole = |file: &Arc<crate::File>| Definition {
            file: Arc::clone(file),
            place: DefinitionSite::File,
        };
        match (item.name, item.value) {
            (Some(name), _) => definition_at(name),
            (_, Some(Type::Module(Module::Scope(scope)))) if !scope.is_library() => {
                scope.get(Slot::Name).map_or(Some(whole(scope.file)), definition_at)
            }
            (_, Some(Type::Module(Module::Folder(folder)))) => {
                self.load(*self.go_files(folder).first()?).map(whole)
            }
            _ => None,
        }
    }
}

/// Whether this is the first `a` of Rust's `format!("{a}", a = 1)`, which is no variable.
fn is_named_argument(name: Node) -> bool {
    let call = name.under(Tag::Text).and_then(|it| it.under(Tag::MacroCall));
    call.is_some_and(|it| it.listed(&assignments(name.text())).any(|it| it.text() == name.text()))
}

pub(super) fn definition_at(name: Node) -> Option<Definition> {
    let place = match name.file.symbol_at(name.span().start) {
        _ if name.is_library() => return None,
        Some(index) => DefinitionSite::Symbol(index),
        None if name.under(Tag::Pair).is_some() => DefinitionSite::Key(name.span()),
        None => DefinitionSite::Parameter(name.span()),
    };
    Some(Definition { file: Arc::clone(name.file), place })
}

//! Type parameters: which a declaration has, what they are bound to, and what is known of them.

use fathom_syntax::Kind;
use fathom_syntax::tree::{Dialect, Slot, Tag};

use super::checker::Checker;
use super::node::Node;
use super::types::{Env, Type, bound};

impl<'a> Checker<'a> {
    pub(super) fn type_parameters(&self, declaration: Node<'a>) -> Vec<Node<'a>> {
        let is_head = |it: &Node| !matches!(it.tag(), Tag::Field | Tag::Function | Tag::Variant);
        let own =
            declaration.children().take_while(is_head).filter(|it| it.tag() == Tag::TypeParameter);
        let mut found: Vec<Node> = own.collect();
        if found.is_empty() && declaration.dialect() == Dialect::Python {
            let mut bases: Vec<Node> = declaration.all(Slot::Base).collect();
            bases.sort_by_key(|it| {
                !matches!(it.last_name().map(Node::text), Some("Generic" | "Protocol"))
            });
            for variable in bases.into_iter().flat_map(|it| self.type_variables(it)) {
                if !found.contains(&variable) {
                    found.push(variable);
                }
            }
        }
        found
    }

    /// Python's type variables among the arguments of `written`.
    pub(super) fn type_variables(&self, written: Node<'a>) -> Vec<Node<'a>> {
        if written.tag() != Tag::Name {
            return self.step(Vec::new(), || {
                written.all(Slot::None).flat_map(|it| self.type_variables(it)).collect()
            });
        }
        let found = self.meaning(written).iter().filter_map(|it| it.declaration());
        found.filter(|&it| is_type_variable(it)).take(1).collect()
    }

    /// `outer` with the parameters of `declaration` bound to `arguments`, or to their defaults.
    pub(super) fn arguments_for(
        &self,
        declaration: Node<'a>,
        arguments: &[Type<'a>],
        outer: Env<'a>,
    ) -> Env<'a> {
        let mut env = Vec::new();
        for (index, parameter) in self.type_parameters(declaration).into_iter().enumerate() {
            let default = || self.default_of(parameter, self.keep(env.clone()));
            let argument = arguments.get(index).copied().or_else(default);
            env.push((parameter, argument.unwrap_or(Type::Unknown)));
        }
        self.keep(env.into_iter().chain(outer.iter().copied()))
    }

    pub(super) fn default_of(&self, parameter: Node<'a>, env: Env<'a>) -> Option<Type<'a>> {
        let written = parameter
            .get(Slot::Value)
            .filter(|it| parameter.tag() == Tag::TypeParameter && it.text() != "Self")?;
        Some(self.unless_active(parameter, || self.type_of(written, env)))
    }

    /// The type of `this` within `class`.
    pub(super) fn own_type(&self, class: Node<'a>) -> Type<'a> {
        let parameters = self.type_parameters(class).into_iter();
        Type::Instance(class, self.keep(parameters.map(|it| (it, Type::Parameter(it)))))
    }

    /// The type that `Self` or `this` names at `node`.
    pub(super) fn self_type(&self, node: Node<'a>, env: Env<'a>) -> Type<'a> {
        let Some(owner) = node.ancestors().find(|it| matches!(it.tag(), Tag::Class | Tag::Impl))
        else {
            return Type::Unknown;
        };
        match owner.get(Slot::Type) {
            Some(subject) if subject.contains(node) => Type::Unknown,
            Some(subject) => self.type_of(subject, env),
            None if let Some(known) = bound(env, owner) => known,
            None if owner.dialect() == Dialect::Rust && owner.kind() == Some(Kind::Interface) => {
                Type::Parameter(owner)
            }
            None => self.own_type(owner),
        }
    }

    /// What is known of the type parameter `key` at `from`.
    pub(super) fn bounds(&self, key: Node<'a>, from: Node<'a>, env: Env<'a>) -> Vec<Type<'a>> {
        let mut written: Vec<Node> = match key.tag() {
            Tag::Class => Vec::new(),
            Tag::Let => {
                let arguments =
                    key.get(Slot::Value).into_iter().flat_map(|it| it.tagged(Tag::Pair));
                arguments
                    .filter(|it| it.name() == "bound")
                    .filter_map(|it| it.get(Slot::Value))
                    .collect()
            }
            _ => key.all(Slot::Base).collect(),
        };
        if key.dialect() == Dialect::Rust {
            let name = if key.tag() == Tag::Class { "Self" } else { key.name() };
            let near = from.ancestors().filter(|it| matches!(it.tag(), Tag::Function | Tag::Impl));
            let holders = near.filter(|&it| Some(it) != key.parent()).chain(key.parent());
            let is_about = |it: &Node| {
                it.get(Slot::Type).and_then(Node::last_name).is_some_and(|it| it.text() == name)
            };
            written.extend(
                holders
                    .flat_map(|it| it.tagged(Tag::Bound))
                    .filter(is_about)
                    .flat_map(|it| it.all(Slot::Base)),
            );
        }
        let own = (key.tag() == Tag::Class).then(|| self.own_type(key));
        own.into_iter().chain(written.into_iter().map(|it| self.type_of(it, env))).collect()
    }

    /// `env` with a type for each parameter of `function` that no argument has told.
    pub(super) fn with_defaults(&self, function: Node<'a>, env: Env<'a>) -> Env<'a> {
        let unbound = function.tagged(Tag::TypeParameter).filter(|&it| bound(env, it).is_none());
        unbound.fold(env, |env, it| {
            self.bind(env, it, self.default_of(it, env).unwrap_or(Type::Unknown))
        })
    }

    /// An instance of `class` with the arguments that `env` has for it.
    pub(super) fn constructed(&self, class: Node<'a>, env: Env<'a>) -> Type<'a> {
        let parameters = self.type_parameters(class).into_iter();
        Type::Instance(
            class,
            self.keep(parameters.map(|it| (it, bound(env, it).unwrap_or(Type::Unknown)))),
        )
    }
}

/// Whether this is Python's `T = TypeVar("T")`.
pub(super) fn is_type_variable(declaration: Node) -> bool {
    let call = declaration
        .get(Slot::Value)
        .filter(|it| it.tag() == Tag::Call && it.dialect() == Dialect::Python);
    call.and_then(|it| it.first()?.last_name())
        .is_some_and(|it| matches!(it.text(), "TypeVar" | "ParamSpec"))
}

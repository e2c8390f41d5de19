//! Calls: signatures, the choice among overloads, and results.

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};

use super::checker::Checker;
use super::lookup::{Query, Space};
use super::node::Node;
use super::scope_table::RETURNS;
use super::types::{Env, Item, Type};

/// A function, or a struct or variant of Rust that is called like one.
pub(super) type Signature<'a> = (Node<'a>, Env<'a>);

impl<'a> Checker<'a> {
    /// Each parameter that takes an argument, with its pattern.
    pub(super) fn parameters(&self, function: Node<'a>) -> Vec<(Node<'a>, Option<Node<'a>>)> {
        let mut found = Vec::new();
        for parameter in
            function.all(Slot::None).filter(|it| matches!(it.tag(), Tag::Parameter | Tag::Field))
        {
            let count = found.len();
            found.extend(parameter.all(Slot::Pattern).map(|it| (parameter, Some(it))));
            found.extend((found.len() == count).then_some((parameter, None)));
        }
        let has_self = function.dialect() == Dialect::Python
            && function.owner().is_some()
            && !function.has(Flag::Static);
        found.split_off(usize::from(has_self).min(found.len()))
    }

    /// The type of the argument at `index`.
    pub(super) fn parameter_type(
        &self,
        function: Node<'a>,
        index: usize,
        env: Env<'a>,
    ) -> Option<Type<'a>> {
        let parameters = self.parameters(function);
        let rest = parameters.iter().take(index + 1).position(|it| it.0.has(Flag::Rest));
        let type_ = self.type_in(parameters.get(rest.unwrap_or(index))?.0, Slot::Type, env)?;
        Some(match rest.filter(|_| function.dialect() == Dialect::Script) {
            Some(first) => self.positional(type_, index - first, function),
            None => type_,
        })
    }

    /// The ways to call a value of `type_`.
    pub(super) fn signatures(&self, type_: Type<'a>, from: Node<'a>) -> Vec<Signature<'a>> {
        let of_all =
            |parts: &[Type<'a>]| parts.iter().flat_map(|&it| self.signatures(it, from)).collect();
        self.step(Vec::new(), || match (type_, from.dialect()) {
            (Type::Function(function, env), _) => vec![(function, env)],
            (Type::Union(parts) | Type::Intersection(parts), _) => of_all(parts),
            (Type::Parameter(key), _) => of_all(&self.bounds(key, from, &[])),
            (Type::Instance(..), Dialect::Python) => self.methods(type_, "__call__", from),
            (Type::Instance(..), Dialect::Rust) => {
                of_all(&Vec::from_iter(self.rust_dereferences(type_, from).nth(1)))
            }
            (Type::Instance(..), dialect) => {
                let is_signature = |it: &Node| match dialect {
                    Dialect::Java => it.get(Slot::Body).is_none(),
                    _ => it.get(Slot::Name).is_none() && it.get(Slot::Body).is_none(),
                };
                let own = |it: Type<'a>| match it {
                    Type::Instance(class, env) => class
                        .tagged(Tag::Function)
                        .filter(is_signature)
                        .map(|it| (it, env))
                        .collect(),
                    _ => self.signatures(it, from),
                };
                self.ancestry(type_, from).into_iter().flat_map(own).collect()
            }
            _ => Vec::new(),
        })
    }

    fn methods(&self, owner: Type<'a>, name: &'a str, from: Node<'a>) -> Vec<Signature<'a>> {
        let found = self.member(owner, Query::new(name, Space::Method, from)).into_iter();
        found
            .filter_map(|it| {
                Some((it.declaration().filter(|it| it.tag() == Tag::Function)?, it.env))
            })
            .collect()
    }

    /// What a method gives that the language calls by itself.
    pub(super) fn method_result(&self, owner: Type<'a>, name: &'a str, from: Node<'a>) -> Type<'a> {
        self.each(owner, |it| {
            self.methods(it, name, from).first().map_or(Type::Unknown, |it| self.result(it.0, it.1))
        })
    }

    pub(super) fn constructors(&self, class: Type<'a>, from: Node<'a>) -> Vec<Signature<'a>> {
        let Type::Instance(node, _) = class else { return Vec::new() };
        if matches!(from.dialect(), Dialect::Rust | Dialect::Go) {
            return Vec::from_iter((from.dialect() == Dialect::Rust).then_some((node, &[][..])));
        }
        let own = |ancestor: Type<'a>| {
            let Type::Instance(class, env) = ancestor else { return None };
            let name = match from.dialect() {
                Dialect::Python => "__init__",
                Dialect::Script => "constructor",
                _ => class.name(),
            };
            let found =
                class.declared(name).map(Node::declaration).filter(|it| it.has(Flag::Constructor));
            Some(Vec::from_iter(found.map(|it| (it, env))))
                .filter(|it| !it.is_empty() || from.dialect() == Dialect::Java)
        };
        self.ancestry(self.own_type(node), from).into_iter().find_map(own).unwrap_or_default()
    }

    /// The signatures that `call`, which may be a JSX element, may use. The best comes first.
    pub(super) fn called(&self, call: Node<'a>) -> Vec<Signature<'a>> {
        let signatures = match self.callee(call) {
            Type::Static(class) => self.constructors(*class, call),
            class if call.first().is_some_and(|it| matches!(it.tag(), Tag::Super | Tag::This)) => {
                let first =
                    if let Type::Intersection([first, ..]) = class { *first } else { class };
                self.constructors(first, call)
            }
            callee => self.signatures(callee, call),
        };
        self.choose(signatures, call)
    }

    pub(super) fn callee(&self, call: Node<'a>) -> Type<'a> {
        match self.value_in(call, Slot::Head) {
            Type::Union([first, ..]) if matches!(first, Type::Static(_)) => *first,
            callee => callee,
        }
    }

    /// Drops the overloads that cannot take the arguments of `call`, unless none can.
    pub(super) fn choose(
        &self,
        signatures: Vec<Signature<'a>>,
        call: Node<'a>,
    ) -> Vec<Signature<'a>> {
        if signatures.len() < 2 || call.tag() != Tag::Call {
            return signatures;
        }
        let mut fitting: Vec<Signature> =
            signatures.iter().copied().filter(|it| self.takes_count(it.0, call)).collect();
        if fitting.len() < 2 {
            return if fitting.is_empty() { signatures } else { fitting };
        }
        let mut scored: Vec<_> =
            fitting.iter().filter_map(|&it| Some((self.distance(it, call)?, it))).collect();
        scored.sort_by_key(|it| it.0);
        if let Some(&(nearest, _)) = scored.first() {
            // Where the type of an argument is not known, any overload may be meant.
            // Java prefers a doubtful one to a loose one, such as one that takes any `Object`.
            let is_loose = nearest.1 > 0 && call.dialect() == Dialect::Java;
            scored.retain(|it| nearest.0 || it.0 == nearest || is_loose && it.0.0);
            fitting = scored.into_iter().map(|it| it.1).collect();
        }
        fitting
    }

    pub(super) fn takes_count(&self, function: Node<'a>, call: Node<'a>) -> bool {
        let (parameters, count) = (self.parameters(function), call.all(Slot::None).count());
        let is_rest = |it: Node| it.has(Flag::Rest) || it.has(Flag::Keywords);
        let required = parameters.iter().filter(|it| {
            !is_rest(it.0) && !it.0.has(Flag::Optional) && it.0.get(Slot::Value).is_none()
        });
        let receiver = usize::from(
            function.dialect() == Dialect::Rust
                && function.get(Slot::Receiver).is_some()
                && call.first().is_some_and(|it| it.has(Flag::Path)),
        );
        count >= required.count() + receiver
            && (count <= parameters.len() + receiver || parameters.iter().any(|it| is_rest(it.0)))
    }

    /// Whether there is doubt that the arguments fit, and how loosely they do. `None` if they don't.
    fn distance(&self, signature: Signature<'a>, call: Node<'a>) -> Option<(bool, u32)> {
        let has_rest = signature.0.tagged(Tag::Parameter).any(|it| it.has(Flag::Rest));
        let (mut is_doubtful, mut distance) = (false, 100 * u32::from(has_rest));
        for argument in call.all(Slot::None) {
            let wanted = self.argument_type(call, argument, signature).unwrap_or(Type::Unknown);
            let given = self.value(argument_value(argument));
            match self.is_assignable(given, wanted, call) {
                Some(false) if !has_rest => return None,
                Some(true) => {
                    distance += u32::from(given.name() != wanted.name())
                        + u32::from(wanted.name() == "Object")
                }
                _ => (is_doubtful, distance) = (true, distance + 3),
            }
        }
        Some((is_doubtful, distance))
    }

    /// The type that `signature` wants for `argument`.
    pub(super) fn argument_type(
        &self,
        call: Node<'a>,
        argument: Node<'a>,
        (function, env): Signature<'a>,
    ) -> Option<Type<'a>> {
        if argument.tag() == Tag::Pair {
            return self.type_in(
                function.declared(argument.name()).next()?.declaration(),
                Slot::Type,
                env,
            );
        }
        let index = call.all(Slot::None).take_while(|&it| it != argument).count();
        let head = call
            .first()
            .map(|it| if it.tag() == Tag::Apply { it.first().unwrap_or(it) } else { it });
        match function.get(Slot::Receiver).filter(|_| {
            function.dialect() == Dialect::Rust && head.is_some_and(|it| it.has(Flag::Path))
        }) {
            Some(receiver) if index == 0 => Some(
                self.type_in(receiver, Slot::Type, env)
                    .unwrap_or_else(|| self.self_type(function, env)),
            ),
            Some(_) => self.parameter_type(function, index - 1, env),
            None => self.parameter_type(function, index, env),
        }
    }

    pub(super) fn call_result(&self, call: Node<'a>) -> Type<'a> {
        let special = match call.dialect() {
            Dialect::Go => self.go_builtin(call),
            Dialect::Python => self.python_builtin(call),
            _ => call.get(Slot::Body).map(|class| Type::Instance(class, &[])),
        };
        let result = |callee: Type<'a>| match callee {
            Type::Static(&Type::Instance(class, env))
                if class.tag() == Tag::Class && Type::Instance(class, env).is_open() =>
            {
                let signature = self.called(call).first().copied();
                let inferred =
                    signature.map_or(&[][..], |it| self.inferred_arguments(call, it, None));
                let known =
                    env.iter().chain(inferred).copied().filter(|it| !matches!(it.1, Type::Unknown));
                self.constructed(class, self.keep(known))
            }
            Type::Static(class) => *class,
            Type::Function(function, _) if call.has(Flag::New) && !function.has(Flag::New) => {
                Type::Instance(function, &[])
            }
            Type::Opaque(name) if call.has(Flag::New) && !name.is_empty() => callee,
            Type::External(name) => {
                // The callee has the type arguments, as in `Get[Row]()` and `all.<Row>get()`.
                let lists = call.first().into_iter().chain([call]);
                let is_closed =
                    lists.flat_map(|it| it.all(Slot::None)).all(|it| self.value(it).is_outside());
                match (call.dialect(), call.has(Flag::New)) {
                    (Dialect::Java, true) if is_closed => callee,
                    (Dialect::Java | Dialect::Script, true) => Type::Opaque(name),
                    (Dialect::Go | Dialect::Java, _) if is_closed => Type::External(""),
                    _ => Type::Unknown,
                }
            }
            _ => {
                let chosen = self.choose(self.signatures(callee, call), call);
                let Some(&(function, env)) = chosen.first() else { return Type::Unknown };
                let is_generic = function.tag() != Tag::Function
                    || function.tagged(Tag::TypeParameter).next().is_some()
                    || matches!(call.dialect(), Dialect::Python | Dialect::Rust);
                let plain = self.result(function, env);
                if !is_generic || !plain.is_open() {
                    return plain;
                }
                let inferred = self.inferred_arguments(call, (function, env), None);
                self.result(function, self.with_defaults(function, inferred))
            }
        };
        special.unwrap_or_else(|| self.each(self.value_in(call, Slot::Head), result))
    }

    /// What `function` returns.
    pub(super) fn result(&self, function: Node<'a>, env: Env<'a>) -> Type<'a> {
        if function.tag() != Tag::Function {
            return self.constructed(function.under(Tag::Class).unwrap_or(function), env);
        }
        let written = self.type_in(function, Slot::Type, env);
        let result = written.unwrap_or_else(|| {
            self.substitute(
                self.remember(&self.inferred, function, || self.returned(function)),
                env,
            )
        });
        let is_wrapped = function.has(Flag::Async)
            && (written.is_none() || function.dialect() != Dialect::Script);
        if is_wrapped
            && !result.name().starts_with("AsyncIter")
            && result.name() != "AsyncGenerator"
        {
            self.future_of(function, result)
        } else {
            result
        }
    }

    fn returned(&self, function: Node<'a>) -> Type<'a> {
        let is_typed = !matches!(function.dialect(), Dialect::Script | Dialect::Python);
        let Some(body) =
            function.get(Slot::Body).filter(|_| !is_typed || function.has(Flag::Arrow))
        else {
            return if is_typed { Type::Null } else { Type::Unknown };
        };
        let tail = Some(body).filter(|it| it.tag() != Tag::Block || it.dialect() == Dialect::Rust);
        self.first_of(
            function,
            tail.into_iter().chain(function.listed(RETURNS).filter_map(Node::first)),
        )
    }

    /// Keeps those of the functions among `items` that `call` may mean.
    pub(super) fn chosen(&self, items: &[Item<'a>], call: Node<'a>) -> Vec<Item<'a>> {
        let functions = items.iter().filter_map(|it| {
            Some((it.declaration().filter(|it| it.tag() == Tag::Function)?, it.env))
        });
        let mut signatures: Vec<Signature> = functions.collect();
        let vague = items.iter().copied().find(|it| it.name.is_none());
        if signatures.is_empty() {
            return items.to_vec();
        } else if let Some(vague) = vague.filter(|_| call.dialect() == Dialect::Java) {
            // A base outside the corpus has the method, if none here fits.
            signatures
                .retain(|&it| self.takes_count(it.0, call) && self.distance(it, call).is_some());
            if signatures.is_empty() {
                return vec![vague];
            }
        }
        let chosen = self.choose(signatures, call).into_iter();
        let unknown = vague.filter(|it| it.is_unknown() && call.dialect() != Dialect::Java);
        chosen
            .filter_map(|it| Some(Item::declared(it.0.get(Slot::Name)?, it.1)))
            .chain(unknown)
            .collect()
    }
}

pub(super) fn argument_value(argument: Node) -> Node {
    argument.get(Slot::Value).filter(|_| argument.tag() == Tag::Pair).unwrap_or(argument)
}

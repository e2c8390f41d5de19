//! Inference of type arguments, and of the type that a context wants.

use fathom_syntax::Kind;
use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};

use super::calls::{Signature, argument_value};
use super::checker::Checker;
use super::lookup::{Query, Space};
use super::node::Node;
use super::types::{Env, Type, bound};

type Bindings<'a> = Vec<(Node<'a>, Type<'a>)>;

impl<'a> Checker<'a> {
    /// The type arguments of `call`. Lambdas come last, and `before` and those after it not at all,
    /// since the types of their parameters depend on the result.
    pub(super) fn inferred_arguments(
        &self,
        call: Node<'a>,
        (function, env): Signature<'a>,
        before: Option<Node<'a>>,
    ) -> Env<'a> {
        let is_own = |it: &(Node<'a>, Type<'a>)| {
            matches!(it.1, Type::Parameter(key) if key == it.0) && function.has(Flag::Constructor)
        };
        let mut bindings: Bindings =
            env.iter().copied().filter(|it| !(it.1.is_unknown() || is_own(it))).collect();
        let explicit = call
            .first()
            .filter(|it| matches!(it.tag(), Tag::Apply | Tag::Index))
            .into_iter()
            .flat_map(|it| it.all(Slot::None));
        let generic =
            function.owner().filter(|_| function.has(Flag::Constructor)).unwrap_or(function);
        let explicit =
            self.type_parameters(generic).into_iter().zip(explicit.map(|it| self.type_of(it, &[])));
        bindings
            .extend(explicit.filter(|it| !it.1.is_unknown() || call.dialect() != Dialect::Rust));
        if call.tag() == Tag::Element {
            return self.keep(bindings);
        }
        let is_lambda = |it: &Node| argument_value(*it).tag() == Tag::Function;
        let lambdas = call
            .all(Slot::None)
            .filter(is_lambda)
            .take_while(|_| before.is_none_or(|it| is_lambda(&it)))
            .take_while(|&it| Some(it) != before);
        for argument in
            call.all(Slot::None).filter(|it| !is_lambda(it) && Some(*it) != before).chain(lambdas)
        {
            let env = self.keep(bindings.clone());
            let Some(wanted) =
                self.argument_type(call, argument, (function, env)).filter(|it| it.is_open())
            else {
                continue;
            };
            let given = self.value(argument_value(argument));
            self.unify(wanted, given, &mut bindings, call);
            if let Type::Parameter(key) = wanted
                && call.dialect() != Dialect::Script
            {
                for bound in self.bounds(key, function.first().unwrap_or(function), env) {
                    self.unify(bound, given, &mut bindings, call);
                }
            }
        }
        self.keep(bindings)
    }

    /// Binds the type parameters in `pattern` so that it matches `actual`.
    pub(super) fn unify(
        &self,
        pattern: Type<'a>,
        actual: Type<'a>,
        bindings: &mut Bindings<'a>,
        from: Node<'a>,
    ) {
        self.step((), || match (pattern, actual) {
            (_, Type::Unknown | Type::Null) => {}
            (Type::Parameter(key), _) if bound(bindings, key).is_some() => {}
            (Type::Parameter(key), _) => bindings.push((key, actual)),
            (Type::Union(parts), _) => {
                let (bare, shaped): (Vec<Type>, Vec<Type>) =
                    parts.iter().partition(|it| matches!(it, Type::Parameter(_)));
                let shape_of = |given: Type<'a>| {
                    shaped
                        .iter()
                        .copied()
                        .find(|&it| self.is_assignable(given, it, from) == Some(true))
                };
                let mut rest = Vec::new();
                for given in actual.alternatives() {
                    match shape_of(given) {
                        Some(shape) => self.unify(shape, given, bindings, from),
                        None => rest.push(given),
                    }
                }
                for &part in if bare.is_empty() { &shaped } else { &bare } {
                    self.unify(part, self.union(rest.clone()), bindings, from);
                }
            }
            (Type::Intersection(parts), _) => {
                parts.iter().for_each(|&it| self.unify(it, actual, bindings, from))
            }
            (Type::Static(inner), Type::Static(given)) => {
                self.unify(*inner, *given, bindings, from)
            }
            (Type::Tuple(parts), Type::Tuple(given)) => {
                parts.iter().zip(given).for_each(|(&a, &b)| self.unify(a, b, bindings, from))
            }
            (Type::Instance(class, env), _)
                if let Some(given) = self.upcast_any(actual, class, env, from) =>
            {
                for &(key, part) in env {
                    self.unify(part, bound(given, key).unwrap_or(Type::Unknown), bindings, from);
                }
            }
            (Type::Instance(class, env), Type::Instance(..))
                if class.dialect() == Dialect::Script
                    && class.tag() == Tag::Class
                    && pattern.is_open() =>
            {
                self.unless_active(class, || {
                    for member in class.children().filter(|it| it.tag() == Tag::Field) {
                        let given =
                            self.member(actual, Query::new(member.name(), Space::Value, from));
                        let wanted = self.type_in(member, Slot::Type, env).unwrap_or(Type::Unknown);
                        if wanted.is_open() {
                            self.unify(wanted, self.value_of_all(&given, from), bindings, from);
                        }
                    }
                    Type::Null
                });
            }
            (Type::Function(..), _)
            | (Type::Instance(..), Type::Function(..) | Type::Intersection(_)) => {
                let (wanted, given) =
                    (self.signatures(pattern, from), self.signatures(actual, from));
                if let (Some(&wanted), Some(&given)) = (wanted.first(), given.first()) {
                    self.unless_active(wanted.0, || {
                        self.unify_signatures(wanted, given, bindings, from);
                        Type::Null
                    });
                }
            }
            _ => {}
        });
    }

    /// Like `upcast`, but over all alternatives and with Rust's associated types.
    fn upcast_any(
        &self,
        actual: Type<'a>,
        class: Node<'a>,
        wanted: Env<'a>,
        from: Node<'a>,
    ) -> Option<Env<'a>> {
        if class.dialect() == Dialect::Rust && class.kind() == Some(Kind::Interface) {
            let associated = wanted.iter().filter(|it| it.0.tag() == Tag::Alias);
            return Some(self.keep(
                associated.map(|it| (it.0, self.rust_associated(actual, it.0.name(), from))),
            ));
        }
        let all: Vec<Env> =
            actual.alternatives().into_iter().filter_map(|it| self.upcast(it, class)).collect();
        let merged = |key| (key, self.union(all.iter().filter_map(|it| bound(it, key))));
        Some(self.keep(all.first()?.iter().map(|it| merged(it.0))))
    }

    fn unify_signatures(
        &self,
        wanted: Signature<'a>,
        given: Signature<'a>,
        bindings: &mut Bindings<'a>,
        from: Node<'a>,
    ) {
        let count = self.parameters(given.0).len();
        let given_at =
            |index| self.parameter_type(given.0, index, given.1).unwrap_or(Type::Unknown);
        for (index, (parameter, _)) in self.parameters(wanted.0).into_iter().enumerate() {
            let actual = if parameter.has(Flag::Rest) {
                self.tuple((index..count).map(given_at))
            } else {
                given_at(index)
            };
            self.unify(self.type_of(parameter, wanted.1), actual, bindings, from);
        }
        if let Some(result) = self.type_in(wanted.0, Slot::Type, wanted.1).filter(|it| it.is_open())
        {
            self.unify(result, self.result(given.0, given.1), bindings, from);
        }
    }

    /// The type that the context of `node` wants. `None` if it wants none.
    pub(super) fn expected(&self, node: Node<'a>) -> Option<Type<'a>> {
        self.remember(&self.expectations, node, || self.context_type(node))
    }

    fn context_type(&self, node: Node<'a>) -> Option<Type<'a>> {
        let parent = node.parent()?;
        match (parent.tag(), node.slot()) {
            (Tag::Let | Tag::Field | Tag::Parameter | Tag::Cast, _) => {
                self.type_in(parent, Slot::Type, &[])
            }
            (Tag::Assign, Slot::Value)
                if parent
                    .first()?
                    .last_name()
                    .is_none_or(|it| it.kind().is_none() || it.has(Flag::Implicit)) =>
            {
                Some(self.value(parent.first()?))
            }
            (Tag::Return, _) => self.expected_result(parent.enclosing(Tag::Function)?),
            (Tag::Function, Slot::Body) => self.expected_result(parent),
            (Tag::Call, Slot::None) => self.expected_argument(parent, node),
            (Tag::Pair, _) if let Some(call) = parent.under(Tag::Call) => {
                self.expected_argument(call, parent)
            }
            (Tag::Pair | Tag::Object, _) if node.dialect() == Dialect::Go => {
                let object = parent.under(Tag::Object).filter(|_| parent.tag() == Tag::Pair);
                let owner = self.value(object.unwrap_or(parent));
                let index = usize::from(node.slot() != Slot::Name);
                self.argument_as(owner, "Map", index, node)
                    .or_else(|| self.argument_as(owner, "Slice", 0, node))
                    .or(Some(Type::Unknown))
            }
            (Tag::Pair, Slot::Value) => {
                self.expected_member(parent.parent()?, parent.key()?.text())
            }
            (Tag::Object, _) if node.tag() == Tag::Function => {
                self.expected_member(parent, node.name())
            }
            (Tag::Element, _) if node.tag() == Tag::Spread => self.literal_context(parent),
            (Tag::Element, _) => self.expected_member(parent, "children"),
            (Tag::List, _) if node.tag() != Tag::Spread => {
                let index = || parent.children().take_while(|&it| it != node).count();
                let position = |it| if matches!(it, Type::Tuple(_)) { index() } else { 0 };
                Some(
                    self.each(self.expected(parent)?, |it| self.positional(it, position(it), node)),
                )
            }
            (Tag::If, Slot::Body | Slot::Else)
            | (Tag::Group | Tag::Or | Tag::And | Tag::Await | Tag::Reference, _)
            | (Tag::Object | Tag::List | Tag::Spread, _) => self.expected(parent),
            _ => None,
        }
    }

    fn expected_member(&self, literal: Node<'a>, name: &'a str) -> Option<Type<'a>> {
        let found =
            self.member(self.literal_context(literal)?, Query::new(name, Space::Value, literal));
        (!found.is_empty()).then(|| self.value_of_all(&found, literal))
    }

    /// The type whose members the keys of an object literal, or the attributes of an element, set.
    pub(super) fn literal_context(&self, literal: Node<'a>) -> Option<Type<'a>> {
        let wanted = match literal.get(Slot::Type) {
            Some(written) => self.type_of(written, &[]),
            None if literal.tag() == Tag::Element => self.script_props(literal),
            None => self.expected(literal)?,
        };
        // A literal text picks among the alternatives.
        let texts = literal.tagged(Tag::Pair).filter_map(|it| {
            Some((
                it.name(),
                it.get(Slot::Value).filter(|it| matches!(it.tag(), Tag::Text | Tag::Boolean))?,
            ))
        });
        Some(texts.fold(wanted, |wanted, (key, text)| {
            self.discriminated(wanted, key, &[text.unquoted()], true, literal)
        }))
    }

    fn expected_result(&self, function: Node<'a>) -> Option<Type<'a>> {
        let wanted = self.type_in(function, Slot::Type, &[]).or_else(|| {
            let context = self.expected(function)?;
            let signature = self.signatures(context, function).first().copied();
            signature.map_or(
                Some(Type::Unknown).filter(|_| !matches!(context, Type::Parameter(_))),
                |it| self.type_in(it.0, Slot::Type, it.1),
            )
        })?;
        Some(if function.dialect() == Dialect::Script {
            self.awaited(wanted, function)
        } else {
            wanted
        })
    }

    fn expected_argument(&self, call: Node<'a>, argument: Node<'a>) -> Option<Type<'a>> {
        let Some(&(function, env)) = self.called(call).first() else {
            let is_outside =
                matches!(self.callee(call), Type::External(_)) && call.dialect() == Dialect::Script;
            return Some(if is_outside { Type::Opaque("") } else { Type::Unknown });
        };
        let env = match self.argument_type(call, argument, (function, env))? {
            plain if !plain.is_open() => return Some(plain),
            _ => self.inferred_arguments(call, (function, env), Some(argument)),
        };
        match self.argument_type(call, argument, (function, env))? {
            Type::Parameter(key) => {
                self.intersection(self.bounds(key, function.first()?, env)).known()
            }
            wanted => Some(wanted),
        }
    }
}

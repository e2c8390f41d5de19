//! The types of expressions.

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};

use super::checker::Checker;
use super::languages::rules;
use super::lookup::{Query, Space};
use super::node::Node;
use super::types::Type;

impl<'a> Checker<'a> {
    pub(super) fn value(&self, node: Node<'a>) -> Type<'a> {
        self.remember(&self.values, node, || self.expression_type(node))
    }

    pub(super) fn value_in(&self, node: Node<'a>, slot: Slot) -> Type<'a> {
        node.get(slot).map_or(Type::Unknown, |it| self.value(it))
    }

    fn expression_type(&self, node: Node<'a>) -> Type<'a> {
        let dialect = node.dialect();
        let first = || node.first().map_or(Type::Unknown, |it| self.value(it));
        let all = || node.children().map(|it| self.value(it));
        match node.tag() {
            Tag::Name if dialect == Dialect::Rust && node.text() == "Self" => {
                self.static_of(self.self_type(node, &[]))
            }
            Tag::Member if dialect == Dialect::Java && matches!(node.name(), "class" | "this") => {
                let class = self.instance_of(first());
                if node.name() == "this" {
                    class
                } else {
                    self.library_type(node, "Class", &[class])
                }
            }
            Tag::Name | Tag::Member => {
                let items = self.meaning(node);
                let declared = self.each(self.value_of_all(items, node), |it| match it {
                    // A field of an outside container may hold a value of the corpus.
                    Type::Opaque("") if node.tag() == Tag::Member => Type::Unknown,
                    _ => it,
                });
                self.narrowed(node, self.with_stores(items, declared))
            }
            Tag::Apply if matches!(first(), Type::Function(..) | Type::Intersection(_)) => first(),
            Tag::Cast if node.has(Flag::Type) => self.static_of(self.type_of(node, &[])),
            Tag::Apply if dialect == Dialect::Script && !matches!(first(), Type::Static(_)) => {
                first()
            }
            Tag::Apply | Tag::Array | Tag::Map | Tag::Channel => {
                self.static_of(self.type_of(node, &[]))
            }
            Tag::Class => self.static_of(self.own_type(node)),
            Tag::This => self.this(node),
            Tag::Super => self.intersection(self.bases(self.self_type(node, &[]))),
            Tag::Null | Tag::Return | Tag::Jump => Type::Null,
            Tag::Text | Tag::Number | Tag::Boolean if dialect == Dialect::Script => {
                Type::Literal(node.unquoted())
            }
            Tag::Is | Tag::And if dialect == Dialect::Java => self.java_literal(node),
            Tag::Text | Tag::Number | Tag::Boolean | Tag::Not | Tag::Equal | Tag::NotEqual => {
                if dialect == Dialect::Java {
                    self.java_literal(node)
                } else {
                    Type::External("")
                }
            }
            Tag::Element => Type::External(""),
            Tag::Call => self.call_result(node),
            Tag::MacroCall => self.rust_macro_value(node),
            Tag::Import if node.has(Flag::Async) => self.future_of(node, self.script_module(node)),
            Tag::Import => self.script_required(node),
            Tag::Index => match (first(), node.get(Slot::None)) {
                (Type::Static(_), _) => self.static_of(self.type_of(node, &[])),
                (function @ Type::Function(..), _) => function,
                // A range gives a slice.
                (owner, Some(key)) if dialect == Dialect::Rust && key.tag() == Tag::Other => owner,
                (owner, key) => {
                    self.indexed(owner, key.map_or(Type::Unknown, |it| self.key_type(it)), node)
                }
            },
            Tag::Object if let Some(written) = node.get(Slot::Type) => {
                self.literal_type(node, written)
            }
            Tag::Object if dialect == Dialect::Go => self.expected(node).unwrap_or(Type::Unknown),
            Tag::Object if dialect == Dialect::Python => self.python_display(node),
            Tag::Object => Type::Instance(node, &[]),
            Tag::Function => Type::Function(node, &[]),
            Tag::Tuple => self.tuple(all()),
            Tag::List
                if dialect == Dialect::Script
                    && node.first().is_some()
                    && node.tagged(Tag::Spread).next().is_none() =>
            {
                self.tuple(all())
            }
            Tag::List if node.first().is_some_and(|it| it.tag() == Tag::Comprehension) => first(),
            Tag::List if node.first().is_none() && dialect == Dialect::Script => {
                self.list_of(node, Type::Null)
            }
            Tag::List => self.list_of(node, self.union(all())),
            Tag::Comprehension => self.list_of(node, first()),
            Tag::Spread => self.element(first(), node),
            Tag::Group | Tag::Reference | Tag::Dereference | Tag::Slice => first(),
            Tag::Await => self.awaited(first(), node),
            Tag::Try => self.each(first(), |it| self.rust_unwrapped(it)),
            Tag::Receive => self.element(first(), node),
            Tag::And => node.children().last().map_or(Type::Unknown, |it| self.value(it)),
            Tag::Or | Tag::Union => self.union(all()),
            Tag::Operation if dialect == Dialect::Java => {
                all().find(|it| it.is_library("String")).unwrap_or_else(|| self.union(all()))
            }
            Tag::Operation if dialect == Dialect::Go => {
                all().find(|it| matches!(it, Type::Instance(..))).unwrap_or_else(first)
            }
            Tag::Operation if dialect == Dialect::Rust && node.children().count() == 2 => {
                self.rust_operation(node)
            }
            Tag::Operation
                if matches!(first(), Type::External(_) | Type::Literal(_))
                    || first().is_library("list") =>
            {
                first()
            }
            Tag::Assign | Tag::Let => self.value_in(node, Slot::Value),
            Tag::Cast if node.has(Flag::Satisfies) => first(),
            Tag::Cast => self.type_in(node, Slot::Type, &[]).unwrap_or_else(first),
            Tag::If => self
                .first_of(node, [Slot::Body, Slot::Else].into_iter().filter_map(|it| node.get(it))),
            Tag::Match => {
                self.first_of(node, node.tagged(Tag::Arm).filter_map(|it| it.get(Slot::Body)))
            }
            Tag::Block => {
                let is_tail =
                    |it: &Node| !node.file.text[it.span().end as usize..].starts_with(';');
                let tail =
                    node.children().last().filter(is_tail).map_or(Type::Null, |it| self.value(it));
                if node.has(Flag::Async) { self.future_of(node, tail) } else { tail }
            }
            _ => Type::Unknown,
        }
    }

    /// The type of one of several branches. In Rust they all have the same.
    pub(super) fn first_of(
        &self,
        node: Node<'a>,
        branches: impl Iterator<Item = Node<'a>>,
    ) -> Type<'a> {
        let types = branches.map(|it| self.value(it));
        if node.dialect() != Dialect::Rust {
            return self.union(types);
        }
        let mut best = Type::Null;
        for type_ in types.filter(|it| !matches!(it, Type::Null)) {
            if !type_.is_open() {
                return type_;
            } else if matches!(best, Type::Null | Type::Unknown)
                || best.may_mention(|it| it.is_unknown()) && !type_.is_unknown()
            {
                best = type_;
            }
        }
        best
    }

    fn key_type(&self, key: Node<'a>) -> Type<'a> {
        match key.tag() {
            Tag::Number | Tag::Text => Type::Literal(key.unquoted()),
            _ if key.dialect() == Dialect::Script => self.value(key),
            _ => Type::Unknown,
        }
    }

    /// The type of a literal or a pattern whose type is `written`.
    pub(super) fn literal_type(&self, object: Node<'a>, written: Node<'a>) -> Type<'a> {
        let type_ = self.type_of(written, &[]);
        let Type::Instance(class, env) = type_ else { return type_ };
        if object.dialect() != Dialect::Rust || !type_.is_open() {
            return type_;
        }
        let mut bindings: Vec<_> = env.iter().copied().filter(|it| !it.1.is_unknown()).collect();
        for pair in object.tagged(Tag::Pair) {
            let field = pair.key().and_then(|it| class.declared(it.text()).next());
            let declared = field.and_then(|it| self.type_in(it.declaration(), Slot::Type, &[]));
            if let Some(declared) = declared.filter(|it| it.is_open()) {
                self.unify(declared, self.value_in(pair, Slot::Value), &mut bindings, pair);
            }
        }
        self.constructed(class.under(Tag::Class).unwrap_or(class), self.keep(bindings))
    }

    fn this(&self, node: Node<'a>) -> Type<'a> {
        let is_plain = |it: &Node| it.tag() == Tag::Function && !it.has(Flag::Arrow);
        let function = node.ancestors().take_while(|it| it.tag() != Tag::Class).find(is_plain);
        let receiver =
            function.and_then(|it| self.type_in(it.get(Slot::Receiver)?, Slot::Type, &[]));
        match function.filter(|it| node.dialect() == Dialect::Script && it.owner().is_none()) {
            _ if let Some(receiver) = receiver => receiver,
            Some(function) => self.script_this(function),
            None => self.self_type(node, &[]),
        }
    }

    /// The type of `owner[key]`.
    pub(super) fn indexed(&self, owner: Type<'a>, key: Type<'a>, from: Node<'a>) -> Type<'a> {
        let named = |owner, name| {
            self.value_of_all(&self.member(owner, Query::new(name, Space::Value, from)), from)
        };
        self.each(owner, |owner| {
            self.each(key, |key| match (owner, key, from.dialect()) {
                (Type::External(_), ..) if from.dialect() != Dialect::Python => Type::External(""),
                (Type::Tuple(_), Type::Literal(index), _) => named(owner, index),
                (Type::Tuple(parts), ..) => self.union(parts.iter().copied()),
                (_, _, Dialect::Python) => self.method_result(owner, "__getitem__", from),
                (_, _, Dialect::Rust) => self.method_result(owner, "index", from),
                (_, _, Dialect::Go)
                    if let Some(value) = self.argument_as(owner, "Map", 1, from) =>
                {
                    value
                }
                _ if let Some(element) =
                    self.argument_as(owner, rules(from.dialect()).list, 0, from) =>
                {
                    element
                }
                (_, Type::Literal(name), _) => named(owner, name),
                (Type::Instance(object, env), ..) if object.tag() == Tag::Object => {
                    self.union(object.children().map(|it| {
                        match it.first().filter(|_| it.tag() == Tag::Spread) {
                            Some(spread) => self.step(Type::Unknown, || {
                                self.indexed(self.value(spread), key, from)
                            }),
                            None => self.substitute(self.value_in(it, Slot::Value), env),
                        }
                    }))
                }
                (Type::Instance(mapped, env), ..) if mapped.tag() == Tag::Mapped => {
                    self.type_in(mapped, Slot::Type, env).unwrap_or(Type::Unknown)
                }
                _ => named(owner, ""),
            })
        })
    }

    /// What a loop over `type_` yields.
    pub(super) fn element(&self, type_: Type<'a>, from: Node<'a>) -> Type<'a> {
        self.each(type_, |it| match it {
            Type::Null => it,
            _ => (rules(from.dialect()).element)(self, it, from),
        })
    }

    pub(super) fn future_of(&self, from: Node<'a>, result: Type<'a>) -> Type<'a> {
        self.library_type(from, rules(from.dialect()).future, &[result])
    }

    pub(super) fn awaited(&self, type_: Type<'a>, from: Node<'a>) -> Type<'a> {
        self.each(type_, |it| match self.argument_as(it, rules(from.dialect()).future, 0, from) {
            Some(result) if from.dialect() == Dialect::Script => {
                self.step(Type::Unknown, || self.awaited(result, from))
            }
            Some(result) => result,
            None if from.dialect() == Dialect::Rust => self.rust_associated(it, "Output", from),
            None if from.dialect() == Dialect::Script => it,
            None => Type::Unknown,
        })
    }
}

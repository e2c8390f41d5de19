//! The types of declared names, which patterns take from the values that they match.

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};

use super::checker::Checker;
use super::lookup::{Query, Space};
use super::node::Node;
use super::scope_table;
use super::stores::is_dynamic;
use super::types::{Env, Item, Module, Type, bound};

impl<'a> Checker<'a> {
    /// The type of a name at `from` that stands for `items`.
    pub(super) fn value_of_all(&self, items: &[Item<'a>], from: Node<'a>) -> Type<'a> {
        let is_overload = |it: &Item<'a>| {
            it.declaration().is_some_and(|it| {
                it.tag() == Tag::Function && !it.has(Flag::Getter) && !it.has(Flag::Setter)
            })
        };
        match items {
            [only] => self.value_of(*only),
            [first, ..] if is_overload(first) => self.intersection(
                items.iter().filter(|it| it.name.is_some()).map(|&it| self.value_of(it)),
            ),
            _ if from.dialect() == Dialect::Python => self
                .union(self.python_reaching(items, from).into_iter().map(|it| self.value_of(it))),
            _ => self.union(items.iter().map(|&it| self.value_of(it))),
        }
    }

    pub(super) fn value_of(&self, item: Item<'a>) -> Type<'a> {
        let Some(name) = item.name.filter(|_| item.value.is_none()) else {
            return item.value.unwrap_or(Type::Unknown);
        };
        let (declaration, env) = (name.declaration(), item.env);
        let inferred = || {
            self.substitute(self.remember(&self.inferred, name, || self.pattern_type(name)), env)
        };
        match declaration.tag() {
            Tag::Class => self.static_of(self.constructed(declaration, &[])),
            Tag::Alias => {
                self.static_of(self.aliased(declaration, self.arguments_for(declaration, &[], env)))
            }
            Tag::TypeParameter => {
                self.static_of(bound(env, declaration).unwrap_or(Type::Parameter(declaration)))
            }
            Tag::Module if name.dialect() == Dialect::Rust => self
                .rust_module(declaration)
                .map_or(Type::Unknown, |it| Type::Module(Module::Scope(it))),
            Tag::Module => Type::Module(Module::Scope(declaration)),
            Tag::Function if declaration.has(Flag::Getter) => self.result(declaration, env),
            Tag::Function if declaration.has(Flag::Setter) => Type::Null,
            Tag::Function => Type::Function(declaration, env),
            Tag::Variant if name.dialect() == Dialect::Script => Type::Literal(name.text()),
            Tag::Variant if declaration.tagged(Tag::Field).next().is_some() => {
                Type::Function(declaration, env)
            }
            Tag::Variant => {
                declaration.parent().map_or(Type::Unknown, |it| self.constructed(it, env))
            }
            Tag::Field | Tag::Let | Tag::Parameter
                if name.slot() != Slot::None
                    && name.slot() != Slot::Value
                    && let Some(type_) = self.annotated(name, declaration, env) =>
            {
                let is_per_thread = || {
                    declaration
                        .under(Tag::MacroCall)
                        .and_then(Node::first)
                        .is_some_and(|it| it.text().ends_with("thread_local"))
                };
                match name.dialect() {
                    Dialect::Python => self.python_described(type_, name),
                    Dialect::Rust if is_per_thread() => {
                        self.library_type(name, "LocalKey", &[type_])
                    }
                    _ => type_,
                }
            }
            Tag::Field if declaration.has(Flag::Embedded) => {
                self.type_in(declaration, Slot::Type, env).unwrap_or(Type::Unknown)
            }
            Tag::Field | Tag::Assign | Tag::Pair => {
                self.substitute(self.value_in(declaration, Slot::Value), env)
            }
            _ => inferred(),
        }
    }

    /// The type that `declaration` gives in writing to `pattern`.
    fn annotated(
        &self,
        pattern: Node<'a>,
        declaration: Node<'a>,
        env: Env<'a>,
    ) -> Option<Type<'a>> {
        let written = declaration.get(Slot::Type).filter(|it| {
            !(it.dialect() == Dialect::Python && matches!(it.text(), "Final" | "TypeAlias"))
        })?;
        let type_ = self.type_of(written, env);
        Some(match declaration.dialect() {
            Dialect::Python if declaration.has(Flag::Keywords) => {
                self.library_type(pattern, "dict", &[Type::External("str"), type_])
            }
            Dialect::Script => type_,
            _ if declaration.has(Flag::Rest) || pattern.has(Flag::Rest) => {
                self.list_of(pattern, type_)
            }
            // As in `let all: Vec<_> = …`.
            Dialect::Rust
                if written.text().contains("<_")
                    && let Some(value) = declaration.get(Slot::Value) =>
            {
                self.rust_completed(type_, value)
            }
            _ => type_,
        })
    }

    /// The type of what `pattern` matches.
    pub(super) fn pattern_type(&self, pattern: Node<'a>) -> Type<'a> {
        let Some(parent) = pattern.parent() else { return Type::Unknown };
        let whole = || self.step(Type::Unknown, || self.pattern_type(parent));
        let position = || parent.all(Slot::None).take_while(|&it| it != pattern).count();
        match parent.tag() {
            Tag::Let | Tag::Parameter
                if let Some(type_) = self.annotated(pattern, parent, Env::default()) =>
            {
                type_
            }
            Tag::Let => self.bound_value(parent, pattern),
            Tag::Parameter => self.unannotated_parameter(parent),
            Tag::Spread => whole(),
            Tag::Tuple | Tag::List if pattern.tag() == Tag::Spread => whole(),
            Tag::Tuple | Tag::List => {
                self.each(whole(), |it| self.positional(it, position(), pattern))
            }
            Tag::Pair => {
                let found = parent.key().map_or(Vec::new(), |it| self.keyed(parent, it));
                self.value_of_all(&found, pattern)
            }
            Tag::Call if pattern.dialect() == Dialect::Rust => {
                self.each(self.matched_variant(parent, Slot::Head), |it| match it {
                    Type::Instance(variant, env) => variant
                        .tagged(Tag::Field)
                        .nth(position())
                        .and_then(|it| self.type_in(it, Slot::Type, env))
                        .unwrap_or(Type::Unknown),
                    _ => Type::Unknown,
                })
            }
            Tag::Call => Type::Unknown,
            _ if parent.is_pattern_part() => whole(),
            _ => Type::Unknown,
        }
    }

    /// The member that `key` names in the pattern `pair`.
    pub(super) fn keyed(&self, pair: Node<'a>, key: Node<'a>) -> Vec<Item<'a>> {
        let owner = pair.parent().map_or(Type::Unknown, |object| match object.dialect() {
            Dialect::Rust => self.matched_variant(object, Slot::Type),
            Dialect::Python => self.instance_of(self.value_in(object, Slot::Head)),
            _ => self.step(Type::Unknown, || self.pattern_type(object)),
        });
        self.member(owner, Query::new(key.text(), Space::Value, key))
    }

    /// The struct or variant that Rust's `pattern` names in `slot`, with the matched arguments.
    fn matched_variant(&self, pattern: Node<'a>, slot: Slot) -> Type<'a> {
        self.each(self.type_in(pattern, slot, &[]).unwrap_or(Type::Unknown), |named| {
            let Type::Instance(variant, env) = named else { return named };
            let class = variant.under(Tag::Class).unwrap_or(variant);
            if self.type_parameters(class).is_empty() {
                return named;
            }
            let matched = self.step(Type::Unknown, || self.pattern_type(pattern));
            let found =
                self.rust_dereferences(matched, pattern).find_map(|it| self.upcast(it, class));
            let written = self.type_parameters(class).into_iter().map_while(|it| bound(env, it));
            let written = || self.arguments_for(class, &Vec::from_iter(written), &[]);
            Type::Instance(variant, found.unwrap_or_else(written))
        })
    }

    pub(super) fn positional(&self, whole: Type<'a>, index: usize, from: Node<'a>) -> Type<'a> {
        match whole {
            Type::Tuple(parts) => parts.get(index).copied().unwrap_or(Type::Unknown),
            Type::External(_) if from.dialect() != Dialect::Python => Type::External(""),
            // As in `value, ok := table[key]`.
            _ if from.dialect() == Dialect::Go && index == 0 => whole,
            _ if from.dialect() == Dialect::Go => Type::Unknown,
            _ => self.element(whole, from),
        }
    }

    /// The type of the value that `binding` gives to its `pattern`.
    fn bound_value(&self, binding: Node<'a>, pattern: Node<'a>) -> Type<'a> {
        let arm = || binding.under(Tag::Arm)?.enclosing(Tag::Match)?.get(Slot::Value);
        let Some(source) = binding.get(Slot::Value).or_else(arm) else {
            return self.first_assigned(binding, pattern);
        };
        let (value, is_async) = (self.value(source), binding.has(Flag::Async));
        match binding.dialect() {
            Dialect::Python if binding.has(Flag::Enter) && is_async => {
                self.awaited(self.method_result(value, "__aenter__", binding), binding)
            }
            Dialect::Python if binding.has(Flag::Enter) => {
                self.method_result(value, "__enter__", binding)
            }
            Dialect::Go if binding.has(Flag::Each) => self.go_range(value, pattern),
            _ if binding.has(Flag::Each) => self.element(value, binding),
            Dialect::Script if matches!(value, Type::Null) => self.first_assigned(binding, pattern),
            _ => value,
        }
    }

    /// The type of a variable that is declared without one and without a value.
    fn first_assigned(&self, binding: Node<'a>, name: Node<'a>) -> Type<'a> {
        // A constant of Go repeats the one above.
        if binding.dialect() == Dialect::Go {
            let earlier = binding
                .parent()
                .into_iter()
                .flat_map(|it| it.tagged(Tag::Let))
                .take_while(|&it| it != binding);
            let model = earlier.filter(|it| it.get(Slot::Value).is_some()).last();
            return model.and_then(|it| self.type_in(it, Slot::Type, &[])).unwrap_or(Type::Unknown);
        }
        let later = binding.id..binding.parent().map_or(0, |it| it.id);
        let is_it = |it: &Node<'a>| {
            later.contains(&it.id) && self.meaning(*it).iter().any(|it| it.name == Some(name))
        };
        let targets = name.root().listed(&scope_table::assignments(name.text())).filter(is_it);
        self.first_of(binding, targets.filter_map(|it| it.under(Tag::Assign)?.get(Slot::Value)))
    }

    fn unannotated_parameter(&self, parameter: Node<'a>) -> Type<'a> {
        let Some(function) = parameter.parent() else { return Type::Unknown };
        let index = function.tagged(Tag::Parameter).take_while(|&it| it != parameter).count();
        if let Some(class) = function.owner().filter(|it| {
            it.dialect() == Dialect::Python && index == 0 && !function.has(Flag::Static)
        }) {
            let is_of_class = function.has(Flag::ByType)
                || matches!(function.name(), "__new__" | "__init_subclass__");
            return if is_of_class {
                self.static_of(self.own_type(class))
            } else {
                self.own_type(class)
            };
        }
        let expected = self.expected(function).unwrap_or(Type::Unknown);
        if let Some(listed) = self
            .argument_as(expected, "Callable", 0, parameter)
            .filter(|_| parameter.dialect() == Dialect::Python)
        {
            return self.positional(listed, index, parameter);
        }
        let from_context = self
            .signatures(expected, function)
            .into_iter()
            .find_map(|(signature, env)| self.parameter_type(signature, index, env));
        from_context.unwrap_or_else(|| match self.value_in(parameter, Slot::Value) {
            Type::Null => Type::Unknown,
            // A caller may pass something else.
            default if is_dynamic(parameter) => self.union([default, Type::Unknown]),
            default => default,
        })
    }
}

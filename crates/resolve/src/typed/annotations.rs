//! From a type as it is written to a [`Type`].

use fathom_syntax::tree::{Dialect, Flag, Slot, Tag};

use super::checker::Checker;
use super::generics::is_type_variable;
use super::languages::rules;
use super::lookup::{Query, Space};
use super::node::Node;
use super::types::{Env, Item, Type, bound};

impl<'a> Checker<'a> {
    /// The type that is written in the child `slot` of `node`.
    pub(super) fn type_in(&self, node: Node<'a>, slot: Slot, env: Env<'a>) -> Option<Type<'a>> {
        node.get(slot).map(|it| self.type_of(it, env))
    }

    pub(super) fn type_of(&self, node: Node<'a>, env: Env<'a>) -> Type<'a> {
        self.step(Type::Unknown, || self.written_type(node, env))
    }

    fn written_type(&self, node: Node<'a>, env: Env<'a>) -> Type<'a> {
        let (dialect, of) = (node.dialect(), |it| self.type_of(it, env));
        let first = || node.first().map_or(Type::Unknown, of);
        match node.tag() {
            Tag::Name | Tag::Member => self.named_type(node, None, env),
            Tag::Index if dialect == Dialect::Script => {
                let key = node.get(Slot::None).map_or(Type::Unknown, of);
                self.indexed(first(), key, node)
            }
            Tag::Apply | Tag::Index => {
                node.first().map_or(Type::Unknown, |it| self.named_type(it, Some(node), env))
            }
            Tag::This => self.self_type(node, env),
            Tag::Reference | Tag::Dereference | Tag::Group | Tag::Spread => first(),
            Tag::Array => {
                self.list_of(node, self.type_in(node, Slot::Type, env).unwrap_or(Type::Unknown))
            }
            Tag::Map => self.library_type(node, "Map", &Vec::from_iter(node.children().map(of))),
            Tag::Channel => self.library_type(node, "Channel", &[first()]),
            Tag::Tuple if dialect == Dialect::Go => match self.parameters(node)[..] {
                [(only, _)] => of(only),
                ref results => self.tuple(results.iter().map(|it| of(it.0))),
            },
            Tag::Parameter => self.type_in(node, Slot::Type, env).unwrap_or(Type::Unknown),
            Tag::Tuple | Tag::List => self.tuple(node.children().map(of)),
            Tag::Union => self.union(node.children().map(of)),
            // Rust's `dyn Trait` is thus told from a struct, where both are outside the corpus.
            Tag::Intersection if dialect == Dialect::Rust && node.children().count() == 1 => {
                match first() {
                    outside @ Type::External(_) => Type::Intersection(self.keep([outside])),
                    own => own,
                }
            }
            Tag::Intersection => self.intersection(node.children().map(of)),
            Tag::Class | Tag::Mapped => Type::Instance(node, env),
            Tag::Function => Type::Function(node, env),
            Tag::TypeParameter => bound(env, node).unwrap_or(Type::Parameter(node)),
            Tag::TypeOf => {
                node.first().map_or(Type::Unknown, |it| self.substitute(self.value(it), env))
            }
            Tag::KeyOf => Type::Keys(self.arena.alloc(first())),
            Tag::If => self.conditional(node, env),
            // Rust's `<T as Trait>`.
            Tag::Cast => first(),
            Tag::Text if dialect == Dialect::Python => self.quoted_type(node, env),
            Tag::Text | Tag::Boolean | Tag::Number => Type::Literal(node.unquoted()),
            Tag::Null => Type::Null,
            // A class of JavaScript may extend any value.
            Tag::Call => self.instance_of(self.value(node)),
            _ => Type::Unknown,
        }
    }

    /// The type whose static side is `value`.
    pub(super) fn instance_of(&self, value: Type<'a>) -> Type<'a> {
        self.each(value, |it| match it {
            Type::Static(inner) => *inner,
            Type::External(_) | Type::Opaque(_) => it,
            Type::Tuple(parts) => self.union(parts.iter().map(|&it| self.instance_of(it))),
            _ => Type::Unknown,
        })
    }

    /// Python's `"a.Name"`.
    fn quoted_type(&self, node: Node<'a>, env: Env<'a>) -> Type<'a> {
        let is_path =
            |it: &&str| it.chars().all(|it| it.is_alphanumeric() || it == '_' || it == '.');
        let Some(path) = Some(node.unquoted().trim_end_matches(" | None")).filter(is_path) else {
            return Type::Unknown;
        };
        let found = self.dotted(path, Space::Type, node);
        self.union(found.iter().map(|&it| self.item_type(it, node, None, env)))
    }

    /// The type that `path` names, with the arguments in `applied`.
    fn named_type(&self, path: Node<'a>, applied: Option<Node<'a>>, env: Env<'a>) -> Type<'a> {
        let is_dependent = |head: &Node<'a>| {
            let is_parameter =
                |it: &Item| it.declaration().is_some_and(|it| it.tag() == Tag::TypeParameter);
            head.dialect() == Dialect::Rust
                && (head.tag() == Tag::Cast
                    || head.text() == "Self"
                    || self.meaning(*head).iter().any(is_parameter))
        };
        let items = match path.get(Slot::Head).filter(is_dependent) {
            _ if path.text() == "Self"
                && path.dialect() != Dialect::Script
                && path.enclosing(Tag::Class).or(path.enclosing(Tag::Impl)).is_some() =>
            {
                return self.self_type(path, env);
            }
            Some(head) => self.keep(self.accessed(path, self.static_of(self.type_of(head, env)))),
            None => self.meaning(path),
        };
        let types = items.iter().map(|&it| self.item_type(it, path, applied, env));
        match path.dialect() {
            // Declarations of one name merge, except with a value that shares it.
            Dialect::Script => {
                self.intersection(types.filter(|it| items.len() == 1 || !it.is_unknown()))
            }
            _ => self.union(types),
        }
    }

    fn item_type(
        &self,
        item: Item<'a>,
        path: Node<'a>,
        applied: Option<Node<'a>>,
        env: Env<'a>,
    ) -> Type<'a> {
        let written = || applied.into_iter().flat_map(|it| it.all(Slot::None));
        let arguments = || {
            self.keep(written().filter(|it| it.tag() != Tag::Pair).map(|it| self.type_of(it, env)))
        };
        let Some(declaration) = item.declaration().filter(|_| item.value.is_none()) else {
            return match self.instance_of(item.value.unwrap_or(Type::Unknown)) {
                // It may be an alias for its argument, as TypeScript's utility types are.
                Type::External(_)
                    if path.dialect() == Dialect::Script
                        && !arguments().iter().all(|it| it.is_outside()) =>
                {
                    Type::Unknown
                }
                Type::External(name) if !arguments().iter().all(|it| it.is_outside()) => {
                    Type::Opaque(name)
                }
                other => other,
            };
        };
        match declaration.tag() {
            Tag::TypeParameter => bound(env, declaration).unwrap_or(Type::Parameter(declaration)),
            Tag::Class
                if declaration.is_library()
                    && let Some(special) = self.special_form(declaration, arguments()) =>
            {
                special
            }
            Tag::Class => {
                let mut own = self.arguments_for(declaration, arguments(), &[]);
                // Rust's `Iterator<Item = T>`.
                for pair in written().filter(|it| it.tag() == Tag::Pair) {
                    let found = self.member(
                        self.static_of(Type::Instance(declaration, own)),
                        Query::new(pair.name(), Space::Type, pair),
                    );
                    if let Some(alias) = found.first().and_then(|it| it.declaration()) {
                        let value = self.type_in(pair, Slot::Value, env);
                        own = self.bind(own, alias, value.unwrap_or(Type::Unknown));
                    }
                }
                Type::Instance(declaration, own)
            }
            Tag::Alias => {
                self.aliased(declaration, self.arguments_for(declaration, arguments(), item.env))
            }
            Tag::Variant if path.dialect() == Dialect::Script => Type::Literal(declaration.name()),
            Tag::Variant => Type::Instance(declaration, item.env),
            Tag::Let if is_type_variable(declaration) => {
                bound(env, declaration).unwrap_or(Type::Parameter(declaration))
            }
            Tag::Let
                if path.dialect() == Dialect::Python
                    && declaration.get(Slot::Value).is_some_and(|it| it.tag() != Tag::Call) =>
            {
                // An alias may mention itself, as that of JSON's values does.
                let alias = self.remember(&self.inferred, declaration, || {
                    self.type_in(declaration, Slot::Value, &[]).unwrap_or(Type::Unknown)
                });
                let variables =
                    declaration.get(Slot::Value).into_iter().flat_map(|it| self.type_variables(it));
                self.substitute(alias, self.keep(variables.zip(arguments().iter().copied())))
            }
            _ => self.instance_of(self.value_of(item)),
        }
    }

    pub(super) fn aliased(&self, alias: Node<'a>, env: Env<'a>) -> Type<'a> {
        let Some(written) = alias.get(Slot::Type) else {
            return bound(env, alias).unwrap_or(Type::Parameter(alias));
        };
        match env {
            _ if alias.has(Flag::Distinct) => Type::Instance(alias, env),
            [] => self.remember(&self.inferred, alias, || self.type_of(written, env)),
            _ if written.tag() == Tag::If
                || alias.is_library()
                || alias.dialect() != Dialect::Script =>
            {
                self.type_of(written, env)
            }
            // Only a conditional type can end its own recursion.
            _ => self.unless_active(alias, || self.type_of(written, env)),
        }
    }

    /// The types that the libraries cannot declare in their own languages.
    fn special_form(&self, class: Node<'a>, arguments: &'a [Type<'a>]) -> Option<Type<'a>> {
        let first = arguments.first().copied().unwrap_or(Type::Unknown);
        Some(match (class.dialect(), class.name()) {
            (_, "Outside") => Type::External(""),
            (Dialect::Script, "AllAwaited") => match first {
                Type::Tuple(parts) => self.tuple(parts.iter().map(|&it| self.awaited(it, class))),
                _ => self.list_of(class, self.awaited(self.element(first, class), class)),
            },
            (Dialect::Python, "Any") => Type::Unknown,
            (Dialect::Python, "Optional" | "ClassVar" | "Final" | "Annotated") => first,
            (Dialect::Python, "Union") => self.union(arguments.iter().copied()),
            (Dialect::Python, "type" | "Type") => self.each(first, |it| self.static_of(it)),
            // Unless it ends in `...`.
            (Dialect::Python, "tuple" | "Tuple")
                if arguments.len() > 2 || arguments.get(1).is_some_and(|it| !it.is_unknown()) =>
            {
                Type::Tuple(arguments)
            }
            _ => return None,
        })
    }

    /// An instance of the type `name` from the library of the language of `from`.
    pub(super) fn library_type(
        &self,
        from: Node<'a>,
        name: &str,
        arguments: &[Type<'a>],
    ) -> Type<'a> {
        let class = self.library(from).and_then(|it| {
            it.declared(name).map(Node::declaration).find(|it| it.tag() == Tag::Class)
        });
        class.map_or(Type::Unknown, |it| Type::Instance(it, self.arguments_for(it, arguments, &[])))
    }

    pub(super) fn list_of(&self, from: Node<'a>, element: Type<'a>) -> Type<'a> {
        self.library_type(from, rules(from.dialect()).list, &[element])
    }

    /// TypeScript's `Value extends Pattern ? Body : Else`.
    fn conditional(&self, node: Node<'a>, env: Env<'a>) -> Type<'a> {
        let (Some(checked), Some(pattern)) = (node.get(Slot::Value), node.get(Slot::Pattern))
        else {
            return Type::Unknown;
        };
        let parameter = self.meaning(checked).first().and_then(|it| it.declaration());
        let parameter = parameter.filter(|it| it.tag() == Tag::TypeParameter);
        self.each(self.type_of(checked, env), |actual| {
            if matches!(actual, Type::Unknown | Type::Parameter(_) | Type::External(_) | Type::Null)
            {
                return if matches!(actual, Type::Parameter(_)) { Type::Unknown } else { actual };
            }
            let env = parameter.map_or(env, |it| self.bind(env, it, actual));
            let (pattern, mut bindings) = (self.type_of(pattern, env), env.to_vec());
            self.unify(pattern, actual, &mut bindings, node);
            let branch = |slot| {
                self.type_in(node, slot, self.keep(bindings.clone())).unwrap_or(Type::Unknown)
            };
            match self.is_assignable(actual, pattern, node) {
                Some(false) => branch(Slot::Else),
                None if bindings.len() == env.len() => {
                    self.union([branch(Slot::Body), branch(Slot::Else)])
                }
                _ => branch(Slot::Body),
            }
        })
    }
}

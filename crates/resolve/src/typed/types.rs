//! Types, and what names stand for.

use fathom_syntax::tree::{Slot, Tag};

use super::checker::Checker;
use super::node::Node;

/// How deep two types are compared. A type may be exponentially larger than its source.
const MAX_COMPARED_DEPTH: u32 = 4;

/// What type parameters stand for. The first entry for a key counts. Under a class stands its
/// `this` or `Self`, and under one of Rust's associated types its value.
pub(super) type Env<'a> = &'a [(Node<'a>, Type<'a>)];

/// References and pointers are the type that they lead to.
#[derive(Clone, Copy)]
pub(super) enum Type<'a> {
    Unknown,
    /// `null`, `None`, `never` and whatever else has no members.
    Null,
    /// A type of this name from outside the corpus, whose members are outside too.
    External(&'a str),
    /// An external type that may hand out values of the corpus, as a container does.
    Opaque(&'a str),
    /// A class, a variant, an object literal, a mapped type or a distinct type of Go.
    Instance(Node<'a>, Env<'a>),
    Function(Node<'a>, Env<'a>),
    /// A type where it stands as a value, as before `::` or a static member.
    Static(&'a Type<'a>),
    Module(Module<'a>),
    /// A type parameter that is not bound, by its key in an [`Env`].
    Parameter(Node<'a>),
    Tuple(&'a [Type<'a>]),
    /// One of these, the likeliest first. Definitions for different builds also make one.
    Union(&'a [Type<'a>]),
    /// All of these at once. Overloads also make one.
    Intersection(&'a [Type<'a>]),
    Literal(&'a str),
    /// TypeScript's `keyof`.
    Keys(&'a Type<'a>),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Module<'a> {
    /// A file, or a module in one.
    Scope(Node<'a>),
    /// A package of Go, or one of Python that has no `__init__.py`.
    Folder(&'a str),
    /// A package of Java.
    Package(&'a str),
    /// A module of this path outside the corpus.
    Outside(&'a str),
}

/// One thing that a name may stand for.
#[derive(Clone, Copy)]
pub(super) struct Item<'a> {
    /// Where it is declared.
    pub(super) name: Option<Node<'a>>,
    pub(super) env: Env<'a>,
    /// Its type as a value, where that does not follow from the declaration.
    pub(super) value: Option<Type<'a>>,
}

impl<'a> Item<'a> {
    pub(super) fn declared(name: Node<'a>, env: Env<'a>) -> Item<'a> {
        Item { name: Some(name), env, value: None }
    }

    pub(super) fn of(value: Type<'a>) -> Item<'a> {
        Item { name: None, env: &[], value: Some(value) }
    }

    pub(super) fn module(module: Module<'a>) -> Item<'a> {
        Item::of(Type::Module(module))
    }

    pub(super) fn declaration(self) -> Option<Node<'a>> {
        self.name.map(Node::declaration)
    }

    pub(super) fn is_unknown(self) -> bool {
        self.name.is_none() && matches!(self.value, Some(Type::Unknown))
    }

    pub(super) fn is_in_corpus(self) -> bool {
        self.name.is_some_and(|it| !it.is_library())
    }
}

pub(super) fn bound<'a>(env: Env<'a>, key: Node<'a>) -> Option<Type<'a>> {
    env.iter().find(|it| it.0 == key).map(|it| it.1)
}

impl<'a> Type<'a> {
    pub(super) fn is_unknown(self) -> bool {
        matches!(self, Type::Unknown)
    }

    pub(super) fn known(self) -> Option<Type<'a>> {
        (!self.is_unknown()).then_some(self)
    }

    /// The type whose static side this is, or else the type itself.
    pub(super) fn as_instance(self) -> Type<'a> {
        if let Type::Static(inner) = self { *inner } else { self }
    }

    /// The class, if it is one of the corpus.
    pub(super) fn own_class(self) -> Option<Node<'a>> {
        if let Type::Instance(class, _) = self {
            Some(class).filter(|it| !it.is_library())
        } else {
            None
        }
    }

    /// The alternatives of a union, or else the type itself.
    pub(super) fn alternatives(self) -> Vec<Type<'a>> {
        match self {
            Type::Union(parts) => parts.to_vec(),
            _ => vec![self],
        }
    }

    /// The declared name; empty if there is none.
    pub(super) fn name(self) -> &'a str {
        match self {
            Type::External(name) | Type::Opaque(name) => name,
            Type::Instance(node, _) => node.name(),
            _ => "",
        }
    }

    /// Whether this is the type called `name` of the standard library.
    pub(super) fn is_library(self, name: &str) -> bool {
        matches!(self, Type::Instance(node, _) if node.is_library() && node.name() == name)
    }

    pub(super) fn is(self, other: Type<'a>) -> bool {
        self.is_within(other, MAX_COMPARED_DEPTH)
    }

    fn is_within(self, other: Type<'a>, depth: u32) -> bool {
        use Type::*;
        let same = |a: Type<'a>, b: Type<'a>| depth > 0 && a.is_within(b, depth - 1);
        match (self, other) {
            (Unknown, Unknown) | (Null, Null) => true,
            (External(a), External(b)) | (Opaque(a), Opaque(b)) | (Literal(a), Literal(b)) => {
                a == b
            }
            (Instance(a, own), Instance(b, others)) | (Function(a, own), Function(b, others)) => {
                a == b
                    && (std::ptr::eq(own, others)
                        || own.len() == others.len()
                            && own.iter().zip(others).all(|(a, b)| same(a.1, b.1)))
            }
            (Static(a), Static(b)) | (Keys(a), Keys(b)) => same(*a, *b),
            (Module(a), Module(b)) => a == b,
            (Parameter(a), Parameter(b)) => a == b,
            (Tuple(a), Tuple(b)) | (Union(a), Union(b)) | (Intersection(a), Intersection(b)) => {
                std::ptr::eq(a, b)
                    || a.len() == b.len() && a.iter().zip(b).all(|(&a, &b)| same(a, b))
            }
            _ => false,
        }
    }

    /// Whether `test` may hold for this type or one of its arguments.
    pub(super) fn may_mention(self, test: fn(Type) -> bool) -> bool {
        self.may_mention_within(test, MAX_COMPARED_DEPTH)
    }

    fn may_mention_within(self, test: fn(Type) -> bool, depth: u32) -> bool {
        let inner = |it: Type| depth == 0 || it.may_mention_within(test, depth - 1);
        test(self)
            || match self {
                Type::Instance(_, env) | Type::Function(_, env) => env.iter().any(|it| inner(it.1)),
                Type::Static(it) | Type::Keys(it) => inner(*it),
                Type::Tuple(all) | Type::Union(all) | Type::Intersection(all) => {
                    all.iter().any(|&it| inner(it))
                }
                _ => false,
            }
    }

    /// Whether binding more type parameters may change this type.
    pub(super) fn is_open(self) -> bool {
        self.may_mention(|it| match it {
            Type::Parameter(_) | Type::Unknown | Type::Function(..) => true,
            Type::Instance(node, _) => node.get(Slot::Name).is_none(),
            _ => false,
        })
    }

    /// Whether no value of the corpus can be got from one of this type.
    pub(super) fn is_outside(self) -> bool {
        !self.may_mention(|it| match it {
            Type::Instance(node, _) | Type::Function(node, _) => !node.is_library(),
            Type::Unknown | Type::Opaque(_) | Type::Parameter(_) => true,
            _ => false,
        })
    }
}

impl<'a> Checker<'a> {
    pub(super) fn static_of(&self, type_: Type<'a>) -> Type<'a> {
        match type_ {
            Type::Unknown => type_,
            _ => Type::Static(self.arena.alloc(type_)),
        }
    }

    pub(super) fn tuple(&self, parts: impl IntoIterator<Item = Type<'a>>) -> Type<'a> {
        Type::Tuple(self.keep(parts))
    }

    pub(super) fn union(&self, parts: impl IntoIterator<Item = Type<'a>>) -> Type<'a> {
        let mut kept: Vec<Type> = Vec::new();
        let mut is_empty = true;
        for part in parts.into_iter().flat_map(Type::alternatives) {
            is_empty = false;
            // Only the latest are compared, so that a long union costs linear time.
            if !matches!(part, Type::Null) && !kept.iter().rev().take(64).any(|it| it.is(part)) {
                kept.push(part);
            }
        }
        match kept[..] {
            [] if is_empty => Type::Unknown,
            [] => Type::Null,
            [only] => only,
            _ => Type::Union(self.keep(kept)),
        }
    }

    pub(super) fn intersection(&self, parts: impl IntoIterator<Item = Type<'a>>) -> Type<'a> {
        match self.keep(parts) {
            [] => Type::Unknown,
            [only] => *only,
            parts => Type::Intersection(parts),
        }
    }

    /// Applies `change` to each alternative of `type_`.
    pub(super) fn each(&self, type_: Type<'a>, change: impl Fn(Type<'a>) -> Type<'a>) -> Type<'a> {
        match type_ {
            Type::Union(parts) => self.union(parts.iter().map(|&it| change(it))),
            _ => change(type_),
        }
    }

    /// `env` with `key` standing for `value`.
    pub(super) fn bind(&self, env: Env<'a>, key: Node<'a>, value: Type<'a>) -> Env<'a> {
        self.keep([(key, value)].into_iter().chain(env.iter().copied().filter(|it| it.0 != key)))
    }

    /// Replaces the type parameters in a type that was inferred without knowing them.
    pub(super) fn substitute(&self, type_: Type<'a>, env: Env<'a>) -> Type<'a> {
        if env.is_empty() {
            return type_;
        }
        let all = |parts: &'a [Type<'a>]| parts.iter().map(move |&it| self.substitute(it, env));
        let within = |node: Node<'a>, own: Env<'a>| {
            let is_named = node.tag() != Tag::Function && node.get(Slot::Name).is_some();
            let outer = env.iter().filter(|it| !is_named && bound(own, it.0).is_none());
            self.keep(own.iter().map(|it| (it.0, self.substitute(it.1, env))).chain(outer.copied()))
        };
        self.step(Type::Unknown, || match type_ {
            Type::Parameter(key) => bound(env, key).unwrap_or(type_),
            Type::Instance(node, own) => Type::Instance(node, within(node, own)),
            Type::Function(node, own) => Type::Function(node, within(node, own)),
            Type::Static(inner) => self.static_of(self.substitute(*inner, env)),
            Type::Tuple(parts) => self.tuple(all(parts)),
            Type::Union(parts) => self.union(all(parts)),
            Type::Intersection(parts) => self.intersection(all(parts)),
            _ => type_,
        })
    }
}

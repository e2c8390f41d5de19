//! The nodes of a syntax tree. Types, patterns and expressions share them, since Go and Python
//! write one like another.

use crate::{Kind, Span};

/// What a node is. Its children are told apart by their [`Slot`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Tag {
    File,
    /// The package clause of Go or Java.
    Package,
    /// A source, then the names of a path, then a new name or nested imports.
    Import,
    /// `export default value`.
    Export,
    Module,
    /// Any type with members, named or not.
    Class,
    /// Rust's `impl Base for Type`.
    Impl,
    Alias,
    Variant,
    Field,
    /// A function, a method, a lambda or the type of one.
    Function,
    Parameter,
    TypeParameter,
    /// One clause of Rust's `where`.
    Bound,
    /// Binds a pattern to a value.
    Let,
    Macro,
    MacroCall,
    Decorator,
    Label,
    /// The name of an argument of a Rust macro.
    Keyword,

    /// A name that is declared here.
    Binding,
    /// A name that is used here.
    Name,
    This,
    Super,
    Text,
    Number,
    Boolean,
    Null,
    Member,
    Call,
    /// A generic with its type arguments.
    Apply,
    Index,
    Slice,
    /// A literal or a pattern with keys.
    Object,
    /// A key with its value, a named argument or an attribute.
    Pair,
    /// A JSX element.
    Element,
    Tuple,
    List,
    Comprehension,
    Spread,
    /// `&x`, or the type of a reference or a pointer.
    Reference,
    /// `*x`, which in Go is also a type.
    Dereference,
    Await,
    /// Rust's `x?`.
    Try,
    /// Go's `<-x`.
    Receive,
    /// Parentheses, and whatever else has the value of its first child.
    Group,
    Not,
    And,
    Or,
    Equal,
    NotEqual,
    In,
    /// `x instanceof T`, or TypeScript's result type `x is T`.
    Is,
    /// Any other operators, with their operands.
    Operation,
    Assign,
    Cast,

    Block,
    /// The statement, the expression or a conditional type.
    If,
    Loop,
    Match,
    Arm,
    Return,
    /// `break`, `continue`, `throw` and their like.
    Jump,
    Assert,

    Array,
    Map,
    Channel,
    Union,
    Intersection,
    TypeOf,
    KeyOf,
    /// TypeScript's `{ [K in T]: V }`.
    Mapped,
    /// TypeScript's `[key: K]: V`.
    IndexSignature,
    /// Something whose parts matter only by themselves.
    Other,
}

/// What a node is to its parent.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Slot {
    None,
    Name,
    /// What is called, indexed, accessed or imported from.
    Head,
    Pattern,
    /// The declared type, or that of a function's result.
    Type,
    Value,
    /// A supertype or a bound.
    Base,
    Receiver,
    Condition,
    Body,
    Else,
}

#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Flag {
    /// A name or a member that stands where a type must.
    Type,
    /// A member after `::`.
    Path,
    Static,
    Async,
    Getter,
    Setter,
    Constructor,
    /// Takes the remaining arguments or elements.
    Rest,
    /// Python's `**`.
    Keywords,
    Optional,
    /// Exported in JavaScript, or `pub` in Rust.
    Public,
    /// The default export, or an import of it.
    Default,
    /// An import of every name.
    Glob,
    /// Defined by assignment, so that only the first counts as a symbol.
    Implicit,
    /// A key that is also the value or the pattern.
    Shorthand,
    New,
    /// A pattern that takes each element of its value.
    Each,
    /// A pattern that takes what a context manager gives.
    Enter,
    /// JavaScript's `var`, which belongs to the function.
    Hoisted,
    /// Left out of a usual build by `#[cfg]`.
    Unlikely,
    /// A lambda, which has no `this` of its own.
    Arrow,
    /// Go's `type A B`, which is no alias.
    Distinct,
    Embedded,
    /// An assignment that also reads.
    Compound,
    /// A field that `pin_project` pins.
    Pinned,
    /// TypeScript's `satisfies`, which keeps the type of the value.
    Satisfies,
    /// A choice by the type of a value.
    ByType,
}

/// A set of [`Flag`]s.
#[derive(Clone, Copy, Debug, Default, Eq, PartialEq)]
pub struct Flags(u32);

impl Flags {
    pub fn contains(self, flag: Flag) -> bool {
        self.0 & 1 << flag as u8 != 0
    }

    pub(super) fn set(&mut self, flag: Flag, is_set: bool) {
        self.0 |= u32::from(is_set) << flag as u8;
    }

    pub(super) fn extend(&mut self, other: Flags) {
        self.0 |= other.0;
    }
}

/// Stands for no node.
pub(super) const NONE: u32 = u32::MAX;

#[derive(Clone, Copy, Debug)]
pub struct Node {
    pub tag: Tag,
    pub slot: Slot,
    /// For a name, the kind of symbol that it makes. For a class, its kind.
    pub kind: Option<Kind>,
    pub flags: Flags,
    pub span: Span,
    pub(super) parent: u32,
    pub(super) first_child: u32,
    pub(super) next: u32,
}

impl Node {
    pub fn parent(&self) -> Option<u32> {
        (self.parent != NONE).then_some(self.parent)
    }

    pub fn first_child(&self) -> Option<u32> {
        (self.first_child != NONE).then_some(self.first_child)
    }

    pub fn next_sibling(&self) -> Option<u32> {
        (self.next != NONE).then_some(self.next)
    }

    /// Whether this may stand between a declared name and its declaration.
    pub fn is_pattern_part(&self) -> bool {
        use Tag::*;
        matches!(
            self.tag,
            Member | Call | Object | Pair | Tuple | List | Spread | Reference | Group | Union
        )
    }
}

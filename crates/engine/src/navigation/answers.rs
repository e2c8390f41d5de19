//! What navigation takes and gives.

use std::fmt;
use std::ops::Range;
use std::str::FromStr;

use super::{Counts, Fault};
use crate::Error;

/// A place in a file. It is written and parsed as `PATH:LINE:COLUMN`.
#[derive(Clone, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
#[non_exhaustive]
pub struct Position {
    /// Relative to the source root.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// In bytes of UTF-8, from 1.
    pub column: u32,
}

impl Position {
    /// The place at `line` and `column` of the file at `path`.
    pub fn new(path: impl Into<String>, line: u32, column: u32) -> Position {
        Position { path: path.into(), line, column }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "{}:{}:{}", self.path, self.line, self.column)
    }
}

impl FromStr for Position {
    type Err = Error;

    fn from_str(text: &str) -> Result<Position, Error> {
        let parse = || {
            let (rest, column) = text.rsplit_once(':')?;
            let (path, line) = rest.rsplit_once(':').filter(|(path, _)| !path.is_empty())?;
            Some(Position::new(path, line.parse().ok()?, column.parse().ok()?))
        };
        parse().ok_or_else(|| Fault::NotAPosition(text.to_owned()).into())
    }
}

/// How an answer was found. The surest is the least.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Certainty {
    /// An imported SCIP index says so.
    Precise,
    /// The rules of the language lead there.
    Resolved,
    /// Only the name is the same.
    ByName,
}

impl Certainty {
    pub(super) fn of(is_resolved: bool) -> Certainty {
        if is_resolved { Certainty::Resolved } else { Certainty::ByName }
    }

    /// `precise`, `resolved` or `by_name`.
    pub fn name(self) -> &'static str {
        match self {
            Certainty::Precise => "precise",
            Certainty::Resolved => "resolved",
            Certainty::ByName => "by_name",
        }
    }
}

/// A definition or a declaration that a name may stand for.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// Where its name starts.
    pub position: Position,
    /// Its name, unqualified.
    pub name: String,
    /// Its name after those of its containers, joined as its language does.
    pub qualified_name: String,
    /// Its kind, as `kind:` takes it, or `file` for the target of an include or an import.
    pub kind: &'static str,
    /// The line of its name. A very long one is cut around the name.
    pub text: String,
    /// The first line of the whole definition.
    pub start_line: u32,
    /// The last line of the whole definition.
    pub end_line: u32,
    /// Whether it only announces something that is defined elsewhere.
    pub is_declaration: bool,
    /// How it was found.
    pub certainty: Certainty,
}

/// What a reader wants to know of a name without leaving it.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Hover {
    /// The likeliest definition.
    pub target: Target,
    /// The head of that definition, without its body.
    pub signature: String,
    /// The doc comment of the definition or of a declaration, without its comment marks.
    pub documentation: Option<String>,
}

/// All that is known of the name at a position.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Resolution {
    /// What it stands for, best first. On a definition its declarations come first.
    pub targets: Vec<Target>,
    /// The likeliest definition, with its signature and doc comment.
    pub hover: Option<Hover>,
    /// Whether the name is known to come from outside the index.
    pub is_external: bool,
    /// False if a limit was reached or the caller asked to stop, so that some may be missing.
    pub is_complete: bool,
    /// What the answer could not see, in words.
    pub notes: Vec<String>,
}

/// What is done with a name where it stands.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
#[non_exhaustive]
pub enum Role {
    /// The name is defined.
    Definition,
    /// The name is declared.
    Declaration,
    /// The name is called.
    Call,
    /// The name is assigned to, incremented or decremented.
    Write,
    /// Anything else.
    Other,
}

impl Role {
    /// Every role.
    pub const ALL: &[Role] =
        &[Role::Definition, Role::Declaration, Role::Call, Role::Write, Role::Other];

    /// `definition`, `declaration`, `call`, `write` or `other`.
    pub fn name(self) -> &'static str {
        match self {
            Role::Definition => "definition",
            Role::Declaration => "declaration",
            Role::Call => "call",
            Role::Write => "write",
            Role::Other => "other",
        }
    }

    /// The role with this [`name`](Role::name).
    pub fn from_name(name: &str) -> Option<Role> {
        Role::ALL.iter().copied().find(|role| role.name() == name)
    }
}

/// One place where a name stands.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Use {
    /// Where the name starts.
    pub position: Position,
    /// Its line. A very long one is cut around the name.
    pub text: String,
    /// The bytes of `text` that are the name.
    pub range: Range<usize>,
    /// The name of the function around it.
    pub function: Option<String>,
    /// What is done with it.
    pub role: Role,
    /// How it was found.
    pub certainty: Certainty,
    /// Set for a call through a function pointer. The name is then that of the member.
    pub via: Option<Via>,
}

/// How an indirect call reaches a function.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Via {
    /// The member that is called, such as `file_operations::read_iter`.
    pub member: String,
    /// The name and the position of the variable or the function that fills the member.
    pub table: Option<(String, Position)>,
}

/// What a question about the whole index collects.
pub(super) trait HeapSize {
    fn weight(&self) -> usize;
}

impl HeapSize for Target {
    fn weight(&self) -> usize {
        let texts = [&self.position.path, &self.name, &self.qualified_name, &self.text];
        size_of::<Target>() + texts.into_iter().map(String::len).sum::<usize>()
    }
}

impl HeapSize for Use {
    fn weight(&self) -> usize {
        let function = self.function.as_ref().map_or(0, String::len);
        let via = self.via.as_ref().map_or(0, |Via { member, table }| {
            member.len() + table.as_ref().map_or(0, |(name, at)| name.len() + at.path.len())
        });
        size_of::<Use>() + self.position.path.len() + self.text.len() + function + via
    }
}

impl HeapSize for Relative {
    fn weight(&self) -> usize {
        self.target.weight() + self.calls.iter().map(Use::weight).sum::<usize>()
    }
}

/// A target with its sort key.
impl<K> HeapSize for (K, Target) {
    fn weight(&self) -> usize {
        self.1.weight()
    }
}

/// Where something is used. Both lists are sorted by position.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Uses {
    /// The name that was asked about.
    pub name: String,
    /// What it stands for, if that is in the index.
    pub target: Option<Target>,
    /// The places that stand for it, its definitions and declarations among them.
    pub resolved: Vec<Use>,
    /// The places with the same name that are not known to stand for something else, and the
    /// calls of a method that it overrides, since they may reach it.
    pub by_name: Vec<Use>,
    /// If the family was asked for, its methods. Those that override nothing come first.
    pub family: Vec<Target>,
    /// Their numbers by folder and role.
    pub counts: Counts,
    /// Whether the name is known to come from outside the index.
    pub is_external: bool,
    /// False if a limit was reached or the caller asked to stop, so that some may be missing.
    pub is_complete: bool,
    /// What the answer could not see, in words.
    pub notes: Vec<String>,
}

/// A way in which one definition leads to others.
#[derive(Clone, Copy, Debug, Eq, Hash, PartialEq)]
#[non_exhaustive]
pub enum Relationship {
    /// The functions that call it.
    Callers,
    /// The functions that it calls.
    Callees,
    /// The types that it derives from directly.
    Bases,
    /// The types that derive from it directly.
    Derived,
    /// The nearest methods of derived types that override it.
    Overrides,
    /// The nearest methods of base types that it overrides.
    Overridden,
    /// What a call of it may run: its bodies, its overrides at any depth, or the functions that are
    /// stored in it. For a type, those that derive from it directly.
    Implementations,
    /// Its type, or that of its result.
    TypeOf,
}

impl Relationship {
    /// Every relationship.
    pub const ALL: &[Relationship] = &[
        Relationship::Callers,
        Relationship::Callees,
        Relationship::Bases,
        Relationship::Derived,
        Relationship::Overrides,
        Relationship::Overridden,
        Relationship::Implementations,
        Relationship::TypeOf,
    ];

    /// `callers`, `callees`, `bases`, `derived`, `overrides`, `overridden`, `implementations` or
    /// `type_of`.
    pub fn name(self) -> &'static str {
        match self {
            Relationship::Callers => "callers",
            Relationship::Callees => "callees",
            Relationship::Bases => "bases",
            Relationship::Derived => "derived",
            Relationship::Overrides => "overrides",
            Relationship::Overridden => "overridden",
            Relationship::Implementations => "implementations",
            Relationship::TypeOf => "type_of",
        }
    }

    /// The relationship with this [`name`](Relationship::name).
    pub fn from_name(name: &str) -> Option<Relationship> {
        Relationship::ALL.iter().copied().find(|relationship| relationship.name() == name)
    }
}

/// One level of a tree of definitions.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Relatives {
    /// The definition that was asked about, if it is in the index.
    pub target: Option<Target>,
    /// Those matched only by name come last. Except among callees, tests follow the other code.
    pub relatives: Vec<Relative>,
    /// How many others there are, if only a page was asked for.
    pub further: usize,
    /// How many of those are matched only by name.
    pub further_by_name: usize,
    /// Whether the name is known to come from outside the index.
    pub is_external: bool,
    /// False if a limit was reached or the caller asked to stop, so that some may be missing.
    pub is_complete: bool,
    /// What the answer could not see, in words.
    pub notes: Vec<String>,
}

/// A node of a tree of definitions. Ask again at its target's position for the next level.
#[derive(Clone, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Relative {
    /// The related definition. Its certainty is that of the relationship.
    pub target: Target,
    /// The calls, for callers and callees.
    pub calls: Vec<Use>,
}

/// What an import of a SCIP index did.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Imported {
    /// The folder that the paths in it are relative to; empty for the source root.
    pub folder: String,
    /// How many of its documents now answer for their files.
    pub documents: usize,
    /// The paths of those left out because the file has changed since they were made.
    pub changed: Vec<String>,
    /// The paths of those left out because the index holds no such file.
    pub missing: Vec<String>,
}

/// How much work a question about the whole index may take.
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct Options {
    /// No further files are read once this many places are found; `None` reads all.
    pub limit: Option<usize>,
    /// No further files are read once the answer takes about this many bytes of memory.
    pub max_bytes: Option<usize>,
    /// Checked between files. Once it is cancelled, the answer holds what was found so far.
    pub cancellation: crate::CancellationToken,
}

impl Options {
    pub(super) fn unlimited(&self) -> Options {
        Options { limit: None, ..self.clone() }
    }
}

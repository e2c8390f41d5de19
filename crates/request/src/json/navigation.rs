//! What a name stands for, and where it is used.

use fathom_engine::{Snapshot, navigation};
use serde::{Deserialize, Serialize};
use utoipa::ToSchema;

use super::{Listing, Name, pairs};

/// How an answer was found, from the surest.
#[derive(Clone, Copy, Debug, Eq, Ord, PartialEq, PartialOrd, Deserialize, Serialize, ToSchema)]
#[serde(rename_all = "snake_case")]
pub enum Certainty {
    /// An imported SCIP index says so.
    Precise,
    /// The rules of the language lead there.
    Resolved,
    /// Only the name is the same.
    ByName,
}

impl Certainty {
    /// As it stands in a sentence.
    pub fn words(self) -> &'static str {
        match self {
            Certainty::Precise => "precise",
            Certainty::Resolved => "resolved",
            Certainty::ByName => "by name",
        }
    }
}

impl From<navigation::Certainty> for Certainty {
    fn from(certainty: navigation::Certainty) -> Certainty {
        match certainty {
            navigation::Certainty::Precise => Certainty::Precise,
            navigation::Certainty::Resolved => Certainty::Resolved,
            _ => Certainty::ByName,
        }
    }
}

/// A definition or a declaration that a name may stand for.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Target {
    /// Its file.
    pub path: String,
    /// The line of its name, from 1.
    pub line: u32,
    /// The column of its name, in bytes from 1.
    pub column: u32,
    /// The last line of the whole definition.
    pub end_line: u32,
    /// Its name, unqualified.
    pub name: String,
    /// Its name after those of its containers.
    pub qualified_name: String,
    /// Its kind, as `kind:` takes it, or `file` for the target of an include or an import.
    #[schema(value_type = String)]
    pub kind: Name,
    /// The line of its name. A very long one is cut.
    pub text: String,
    /// Whether it only announces something that is defined elsewhere.
    pub is_declaration: bool,
    /// How it was found.
    pub certainty: Certainty,
}

impl From<navigation::Target> for Target {
    fn from(target: navigation::Target) -> Target {
        Target {
            path: target.position.path,
            line: target.position.line,
            column: target.position.column,
            end_line: target.end_line,
            name: target.name,
            qualified_name: target.qualified_name,
            kind: target.kind.into(),
            text: target.text,
            is_declaration: target.is_declaration,
            certainty: target.certainty.into(),
        }
    }
}

/// What is said of an answer about a name as a whole.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Summary {
    /// The likeliest definition; null if it is not in the index.
    pub target: Option<Target>,
    /// Whether the name is known to come from outside the index.
    pub is_external: bool,
    /// Whether `rev` is not indexed, so that all files but the one asked about are the working tree's.
    pub is_unindexed: bool,
    /// What the answer could not see, in words.
    pub notes: Vec<String>,
    /// For uses: their numbers on all pages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub counts: Option<Counts>,
    /// For the uses of a family: its methods. Those that override nothing come first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub family: Option<Vec<Target>>,
}

impl Summary {
    pub(crate) fn new(
        view: &Snapshot,
        target: Option<navigation::Target>,
        is_external: bool,
        notes: Vec<String>,
    ) -> Summary {
        let (target, is_unindexed) = (target.map(Target::from), !view.is_searchable());
        Summary { target, is_external, is_unindexed, notes, counts: None, family: None }
    }
}

/// How the uses of a name are spread.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Counts {
    /// How many are resolved.
    pub resolved: usize,
    /// How many are matched only by name.
    pub by_name: usize,
    /// The folders in which they part ways, the fullest first. A folder with a third of them or
    /// more is followed by its subfolders.
    pub folders: Vec<FolderCount>,
    /// Each role that occurs, whichever `role` was asked for.
    pub roles: Vec<RoleCount>,
}

/// The uses in a folder and below it.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct FolderCount {
    /// From the source root.
    pub path: String,
    /// Their number.
    pub count: usize,
}

/// The uses with one role.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct RoleCount {
    /// `definition`, `declaration`, `call`, `write` or `other`.
    #[schema(value_type = String)]
    pub role: Name,
    /// Their number.
    pub count: usize,
}

impl From<navigation::Counts> for Counts {
    fn from(counts: navigation::Counts) -> Counts {
        let (resolved, by_name) = (counts.resolved(), counts.total - counts.resolved());
        let folders = counts.folders.into_iter();
        let folders = folders.map(|it| FolderCount { path: it.path, count: it.count }).collect();
        let roles = counts.roles.into_iter();
        let roles = roles.map(|(role, count)| RoleCount { role: role.name().into(), count });
        Counts { resolved, by_name, folders, roles: roles.collect() }
    }
}

/// What a reader wants to know of a name without leaving it.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Hover {
    /// The definition, and what the answer could not see.
    #[serde(flatten)]
    #[schema(inline)]
    pub summary: Summary,
    /// The head of the definition, without its body; null if the name is not defined.
    pub signature: Option<String>,
    /// Its doc comment, without the comment marks.
    pub documentation: Option<String>,
    /// False if a limit was reached, so that there may be a likelier definition.
    pub is_complete: bool,
}

/// The variable whose initializer, or the function whose assignment, stores a function in a member.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Table {
    /// Its name.
    pub name: String,
    /// Its file.
    pub path: String,
    /// The line of its name, from 1.
    pub line: u32,
    /// The column of its name, in bytes from 1.
    pub column: u32,
}

/// One place where a name stands.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Use {
    /// Its file.
    pub path: String,
    /// From 1.
    pub line: u32,
    /// In bytes from 1.
    pub column: u32,
    /// The line. A very long one is cut around the name.
    pub text: String,
    /// The byte offsets in `text` at which the name starts and ends.
    pub ranges: Vec<[usize; 2]>,
    /// The named function around it.
    pub scope: Option<String>,
    /// `definition`, `declaration`, `call`, `write` or `other`.
    #[schema(value_type = String)]
    pub role: Name,
    /// How it was found.
    pub certainty: Certainty,
    /// Only on an indirect call: the member that it goes through.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub via: Option<String>,
    /// Only on a call through a function pointer: what fills that member.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub table: Option<Table>,
}

impl Use {
    /// `via file_operations::read in ext4_file_operations`, for an indirect call.
    pub fn via_words(&self) -> Option<String> {
        let table = self.table.as_ref().map(|table| format!(" in {}", table.name));
        Some(format!("via {}{}", self.via.as_ref()?, table.unwrap_or_default()))
    }

    /// The title of the group that it belongs to, such as `Calls, by name only`.
    pub fn group(&self) -> String {
        let title = match &*self.role {
            "definition" => "Definitions",
            "declaration" => "Declarations",
            "call" => "Calls",
            "write" => "Writes",
            _ => "Other uses",
        };
        let manner = if self.certainty == Certainty::ByName { "by name only" } else { "resolved" };
        format!("{title}, {manner}")
    }
}

impl From<navigation::Use> for Use {
    fn from(found: navigation::Use) -> Use {
        let (via, table) = found.via.map(|via| (via.member, via.table)).unzip();
        let place = |(name, at): (String, navigation::Position)| Table {
            name,
            path: at.path,
            line: at.line,
            column: at.column,
        };
        Use {
            path: found.position.path,
            line: found.position.line,
            column: found.position.column,
            text: found.text,
            ranges: pairs(&[found.range]),
            scope: found.function,
            role: found.role.name().into(),
            certainty: found.certainty.into(),
            via,
            table: table.flatten().map(place),
        }
    }
}

/// A node of a tree of definitions. Those below it follow it in the list.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Relative {
    /// The related definition. Its certainty is that of the relationship.
    #[serde(flatten)]
    pub target: Target,
    /// The calls, for callers and callees.
    pub calls: Vec<Use>,
    /// Its level, from 1.
    pub depth: u32,
    /// `open` if its relatives follow, `closed` if they were not sought, `recursive` if it is among
    /// its own ancestors, `repeated` if they are below another node, `end` if it can have none.
    #[schema(value_type = String)]
    pub branch: Name,
}

impl Relative {
    /// Why its relatives do not follow it, where that needs saying.
    pub fn ending(&self) -> Option<&'static str> {
        match &*self.branch {
            "recursive" => Some("recursive"),
            "repeated" => Some("expanded elsewhere"),
            _ => None,
        }
    }
}

/// One page of a list about a name.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct About<T> {
    /// The definition, and what the answer could not see.
    #[serde(flatten)]
    #[schema(inline)]
    pub summary: Summary,
    /// The page.
    #[serde(flatten)]
    #[schema(inline)]
    pub listing: Listing<T>,
}

/// A chain of calls from one function to another.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct CallPath {
    /// The function at its start.
    pub from: Target,
    /// The function at its end.
    pub to: Target,
    /// The functions from the one to the other. Empty if no chain was found.
    pub items: Vec<Step>,
    /// False if no chain was found before a limit was reached, so that there may be one.
    pub is_complete: bool,
    /// What the answer could not see, in words.
    pub notes: Vec<String>,
}

/// A function in a chain of calls.
#[derive(Debug, Deserialize, Serialize, ToSchema)]
pub struct Step {
    /// The function. Its certainty is that of the call.
    #[serde(flatten)]
    pub target: Target,
    /// The member or the virtual method that the call goes through; null for a direct call.
    pub via: Option<String>,
    /// The call that leads to it, in the function before; null for the first.
    pub call: Option<Use>,
}

impl From<navigation::CallPath> for CallPath {
    fn from(found: navigation::CallPath) -> CallPath {
        let step = |step: navigation::Step| {
            let call = step.call.map(Use::from);
            let via = call.as_ref().and_then(|call| call.via.clone());
            Step { target: step.target.into(), via, call }
        };
        CallPath {
            from: found.from.into(),
            to: found.to.into(),
            items: found.steps.into_iter().map(step).collect(),
            is_complete: found.is_complete,
            notes: found.notes,
        }
    }
}

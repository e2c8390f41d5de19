//! A tool for each relation between definitions, so that an agent finds it by its name.

use fathom_engine::Snapshot;
use fathom_engine::navigation::{Relationship, is_for_tests};
use fathom_request::json::{Certainty, Relative, Target};
use fathom_request::{Budget, Failure, navigation, relationship};
use rmcp::schemars::JsonSchema;
use serde::Deserialize;

use super::navigation::{Place, explain, page_at, subject, use_line};
use super::{Outcome, Tool};
use crate::reply::{Reply, Row, listed};

const CALLS_PER_FUNCTION: usize = 3;

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
struct Tree {
    #[serde(flatten)]
    place: Place,
    /// How many levels to follow, 1 unless given.
    depth: Option<u32>,
    /// Definitions to pass over.
    #[serde(default)]
    offset: usize,
}

impl Tree {
    fn answer(
        self,
        relation: Relationship,
        snapshot: &Snapshot,
        budget: &Budget,
        reply: &mut Reply,
    ) -> Outcome {
        let (depth, options) = (self.depth.unwrap_or(1), &budget.navigation_options());
        let (asked, page) = (&self.place.into(), page_at(self.offset));
        let found =
            navigation::related::<Failure>(snapshot, asked, relation, depth, page, options)?;
        let subject = subject(&found.summary);
        reply.say(format_args!("{subject}, {}: {}", relation.name(), found.total));
        explain(&found.summary, reply);
        // Callees are in the order of their calls, and a tree's nodes under their parents.
        let is_by_file = depth == 1 && relation != Relationship::Callees;
        reply.page(found.items.map(|it| node(it, is_by_file)), self.offset, found.total);
        Ok(())
    }
}

/// It says only what is unusual, since a list repeats it for each node.
fn node(node: Relative, is_by_file: bool) -> Row {
    let Relative { target, calls, depth, .. } = &node;
    let Target { path, line, end_line, kind, qualified_name, certainty, .. } = target;
    let is_test = is_for_tests(path, qualified_name);
    let remarks = [
        (*certainty == Certainty::ByName).then_some("by name"),
        is_test.then_some("test"),
        node.ending(),
    ];
    let remarks = Vec::from_iter(remarks.into_iter().flatten()).join(", ");
    let remarks = if remarks.is_empty() { remarks } else { format!(" ({remarks})") };
    let indent = "    ".repeat(depth.saturating_sub(1) as usize);
    let file = if is_by_file { String::new() } else { format!("{path}:") };
    let end = if end_line > line { format!("-{end_line}") } else { String::new() };
    let kind = if kind == "function" { String::new() } else { format!("{kind} ") };
    let mut lines = vec![format!("{indent}{file}{line}{end} {kind}{qualified_name}{remarks}")];
    let shown = if is_test && is_by_file { 0 } else { CALLS_PER_FUNCTION };
    for call in calls.iter().take(shown) {
        let is_guess = call.certainty == Certainty::ByName && call.certainty != *certainty;
        let note = if is_guess { "  (by name)" } else { "" };
        lines.push(format!("{indent}  {}{note}", use_line(call)));
    }
    if calls.len() > shown {
        let numbers = Vec::from_iter(calls[shown..].iter().map(|call| call.line.to_string()));
        lines.push(format!(
            "{indent}  {}at {}",
            if shown > 0 { "also " } else { "" },
            listed(&numbers)
        ));
    }
    Row { lines, headings: Vec::from_iter(is_by_file.then(|| path.clone())) }
}

/// List the functions that call a function, each with its calls. Give `path`, `line` and `name`, or
/// a qualified `name`.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Callers {
    #[serde(flatten)]
    tree: Tree,
    /// The name of another relation's tool, such as `callees`, to answer as that does.
    relation: Option<String>,
}

impl Tool for Callers {
    fn answer(self, snapshot: &Snapshot, budget: &Budget, reply: &mut Reply) -> Outcome {
        let relation = self.relation.as_deref().map_or(Ok(Relationship::Callers), relationship)?;
        self.tree.answer(relation, snapshot, budget, reply)
    }
}

/// Defines a tool for each of these relationships, under the same name.
macro_rules! relations {
    ($($(#[$description:meta])+ $name:ident;)*) => {$(
        $(#[$description])+
        #[derive(Deserialize, JsonSchema)]
        #[schemars(crate = "rmcp::schemars")]
        pub(super) struct $name {
            #[serde(flatten)]
            tree: Tree,
        }

        impl Tool for $name {
            fn answer(self, snapshot: &Snapshot, budget: &Budget, reply: &mut Reply) -> Outcome {
                self.tree.answer(Relationship::$name, snapshot, budget, reply)
            }
        }
    )*};
}

relations! {
    /// List the functions that a function calls, and where each is defined.
    Callees;
    /// List what a call may run: all implementations of an interface's or a virtual method, or the
    /// functions that are stored in a function pointer.
    Implementations;
    /// List the nearest methods that override a method.
    Overrides;
    /// List the methods of base types that a method overrides or implements.
    Overridden;
    /// List the subclasses of a class, or the types that implement an interface or a trait.
    Derived;
    /// List the base classes, interfaces and traits of a type.
    Bases;
    /// Find the definition of the type of a variable or field, or of a function's result.
    TypeOf;
}

//! `goto`, `uses` and `path`.

use std::ops::Range;

use fathom_engine::Snapshot;
use fathom_engine::navigation::is_for_tests;
use fathom_request::json::{
    CallPathRequest, Step, Summary, Target, TargetRequest, Use, UsesRequest,
};
use fathom_request::{Budget, Failure, navigation};
use rmcp::schemars::JsonSchema;
use serde::Deserialize;

use super::{Outcome, Tool};
use crate::reply::{Reply, Row, counted, excerpt, listed};

const MOST_COMMENT_LINES: usize = 12;
/// Further notes are only counted.
const MOST_NOTES: usize = 5;

#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Place {
    /// The name as it is written. Without `path`, qualify it if need be: `Class::method`.
    name: Option<String>,
    /// The file in which the name stands.
    path: Option<String>,
    /// Its line there.
    line: Option<u32>,
    /// In place of `name`: its column in bytes, from 1.
    column: Option<u32>,
    /// A branch, tag or commit, in place of the working tree.
    rev: Option<String>,
    /// A folder under `arch/`, such as `arm64`, whose definitions are to come first.
    arch: Option<String>,
}

impl From<Place> for TargetRequest {
    fn from(Place { name, path, line, column, rev, arch }: Place) -> TargetRequest {
        TargetRequest { path, line, column, name, rev, arch }
    }
}

/// The items to ask for, which are more than usually fit a reply.
pub(super) fn page_at(offset: usize) -> Range<usize> {
    offset..offset.saturating_add(500)
}

/// Says what the answer could not see.
pub(super) fn explain(summary: &Summary, reply: &mut Reply) {
    if summary.is_unindexed {
        reply.say("That revision is not indexed: lines of other files are the working tree's.");
    }
    list_notes(&summary.notes, reply);
}

fn list_notes(notes: &[String], reply: &mut Reply) {
    notes.iter().take(MOST_NOTES).for_each(|note| reply.say(format_args!("Note: {note}.")));
    if notes.len() > MOST_NOTES {
        reply.say(format_args!("… {}", counted(notes.len() - MOST_NOTES, "more note")));
    }
}

/// Find the definition that a name stands for, with its signature and doc comment. Give `path`,
/// `line` and `name` of a use, or a `name` alone for all that is defined so.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Goto {
    #[serde(flatten)]
    place: Place,
    /// Definitions to pass over.
    #[serde(default)]
    offset: usize,
}

impl Tool for Goto {
    fn answer(self, snapshot: &Snapshot, budget: &Budget, reply: &mut Reply) -> Outcome {
        let (asked, options) = (&self.place.into(), &budget.navigation_options());
        let found = navigation::goto::<Failure>(snapshot, asked, options)?;
        explain(&found.summary, reply);
        if found.total == 0 {
            reply.say("No definition is indexed; it may be a library's. `uses` lists where it is.");
            return Ok(());
        }
        // The comment is an extra, which a name with several meanings lacks.
        let hover = || navigation::hover::<Failure>(snapshot, asked, options).ok();
        let mut signature = String::new();
        if let Some(hover) = (self.offset == 0).then(hover).flatten() {
            signature = without_layout(&hover.signature.unwrap_or_default());
            reply.say(&signature);
            let comment = hover.documentation.unwrap_or_default();
            let summary = comment.lines().take_while(|line| !line.trim().is_empty());
            let summary: Vec<_> = summary.take(MOST_COMMENT_LINES).map(excerpt).collect();
            let is_cut = summary.len() < comment.lines().count();
            for line in summary.iter().map(String::as_str).chain(is_cut.then_some("…")) {
                reply.say(format_args!("  {line}"));
            }
        }
        reply.say(format_args!("{}, best first", counted(found.total, "place")));
        let describe = |target: Target| {
            let is_said =
                without_layout(target.text.trim_end_matches([' ', '{', ';'])) == signature;
            let text = (!is_said).then(|| format!("  {}", excerpt(&target.text)));
            Row { lines: [rated(&target)].into_iter().chain(text).collect(), ..Row::default() }
        };
        reply.page(found.items.skip(self.offset).map(describe), self.offset, found.total);
        Ok(())
    }
}

fn without_layout(code: &str) -> String {
    code.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// `io.c:9-14 function load (resolved)`.
fn rated(target: &Target) -> String {
    let Target { path, line, end_line, kind, qualified_name, certainty, .. } = target;
    let end = if end_line > line { format!("-{end_line}") } else { String::new() };
    let test = if is_for_tests(path, qualified_name) { ", test" } else { "" };
    format!("{path}:{line}{end} {kind} {qualified_name} ({}{test})", certainty.words())
}

pub(super) fn subject(summary: &Summary) -> String {
    summary.target.as_ref().map_or_else(|| "A name that the index does not define".into(), rated)
}

/// List where a function, type, field or variable is used: calls, writes and other uses, with
/// those that only match by name apart. A function is named at its first use. Give `path`, `line` and `name`, or a qualified `name`.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Uses {
    #[serde(flatten)]
    place: Place,
    /// For a virtual method: all that changes with it, which is its root declarations, every
    /// override and every call of any of them.
    #[serde(default)]
    family: bool,
    /// Only in paths that hold this text or match this glob; with a leading `!`, in the others.
    within: Option<String>,
    /// Only `definition`, `declaration`, `call`, `write` or `other`.
    role: Option<String>,
    /// Uses to pass over.
    #[serde(default)]
    offset: usize,
}

impl Tool for Uses {
    fn answer(self, snapshot: &Snapshot, budget: &Budget, reply: &mut Reply) -> Outcome {
        /// With more uses than this, the answer says how to narrow them.
        const MANY_USES: usize = 100;
        let Uses { place, family, within, role, offset } = self;
        let (filter, options) =
            (UsesRequest { family, within, role }.filter()?, budget.navigation_options());
        let found = navigation::uses::<Failure>(
            snapshot,
            &place.into(),
            &filter,
            page_at(offset),
            &options,
        )?;
        let subject = subject(&found.summary);
        if let Some(counts) = &found.summary.counts {
            let (resolved, by_name) = (counts.resolved, counts.by_name);
            reply.say(format_args!("{subject}: {resolved} resolved, {by_name} by name only"));
            if found.total > MANY_USES && offset == 0 && !counts.folders.is_empty() {
                let folders = counts.folders.iter().map(|it| format!("/{}/ {}", it.path, it.count));
                reply.say(format_args!("For `within`: {}", listed(&folders.collect::<Vec<_>>())));
            }
        }
        if let Some(family @ [root, ..]) = found.summary.family.as_deref() {
            let methods = counted(family.len(), "method");
            reply.say(format_args!("A family of {methods}, from {}", rated(root)));
        }
        explain(&found.summary, reply);
        let mut last = (Vec::new(), None);
        let describe = |found: Use| {
            let headings = vec![format!("# {}", found.group()), found.path.clone()];
            let place = (headings.clone(), found.scope.clone());
            let is_same = std::mem::replace(&mut last, place) == last;
            let scope =
                found.scope.as_ref().filter(|_| !is_same).map(|name| format!("  [in {name}]"));
            Row::new(format!("{}{}", use_line(&found), scope.unwrap_or_default())).under(headings)
        };
        reply.page(found.items.map(describe), offset, found.total);
        Ok(())
    }
}

/// The number of a use's line, and an excerpt that holds the name, however far on that stands.
pub(super) fn use_line(found: &Use) -> String {
    const LEAD: usize = 120;
    let name = found.ranges.first().map_or(0, |&[start, _]| start);
    let (before, rest) =
        found.text.split_at(found.text.floor_char_boundary(name.saturating_sub(LEAD)));
    let cut = if before.trim().is_empty() { "" } else { "…" };
    let via = found.via_words().map(|via| format!("  ({via})")).unwrap_or_default();
    format!("{}: {cut}{}{via}", found.line, excerpt(rest))
}

/// Find a chain of calls from one function to another, through virtual methods and function
/// pointers too.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Path {
    /// The calling function: a name such as `Class::method`, or `PATH:LINE`.
    from: String,
    /// The function to reach, written likewise.
    to: String,
    /// An indexed branch or tag, in place of the working tree.
    rev: Option<String>,
    /// A folder under `arch/`, such as `arm64`, whose definitions are to come first.
    arch: Option<String>,
    /// Functions to pass over.
    #[serde(default)]
    offset: usize,
}

impl Tool for Path {
    fn answer(self, snapshot: &Snapshot, budget: &Budget, reply: &mut Reply) -> Outcome {
        let Path { from, to, rev, arch, offset } = self;
        let asked = CallPathRequest { from, to, rev, arch };
        let found =
            navigation::call_path::<Failure>(snapshot, &asked, &budget.navigation_options())?;
        let ends = format!("from {} to {}", found.from.qualified_name, found.to.qualified_name);
        reply.say(match (found.items.len(), found.is_complete) {
            (0, true) => format!("No chain of calls leads {ends}."),
            (0, false) => format!("It is not known whether a chain of calls leads {ends}."),
            (count, _) => format!("{} {ends}", counted(count - 1, "call")),
        });
        list_notes(&found.notes, reply);
        let describe = |Step { target, call, .. }: Step| {
            let call = call.map(|call| format!("  {}", use_line(&call)));
            Row { lines: call.into_iter().chain([rated(&target)]).collect(), ..Row::default() }
        };
        reply.list(found.items.into_iter().map(describe), offset);
        Ok(())
    }
}

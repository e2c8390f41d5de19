//! `timeline`, `contains` and `compare`.

use fathom_engine::Snapshot;
use fathom_request::json::{
    CommitRequest, CompareRequest, ComparedList, Hunk, Listing, TimelineRequest,
};
use fathom_request::{Budget, Failure, history};
use rmcp::schemars::JsonSchema;
use serde::Deserialize;

use super::{Outcome, Tool};
use crate::reply::{Reply, Row, counted, excerpt};

const EVENTS: usize = 30;
const LINES_PER_EVENT: usize = 12;
/// More rows than this fit no answer.
const MOST_ROWS: usize = 500;
/// Of each list of a comparison, so many rows are given unless one list is asked for.
const ROWS_IN_OVERVIEW: usize = 25;

/// Says how long a list is and what it lacks, and gives its total.
fn introduce<T>(list: &Listing<T>, noun: &str, reply: &mut Reply) -> usize {
    let total = list.total.unwrap_or_default();
    reply.say(counted(total, noun));
    if let Some(reason) = &list.reason {
        reply.say(format_args!("Incomplete: {reason}."));
    }
    total
}

/// List the indexed releases in which a definition was added, changed, moved or removed, by
/// version, each with its commits and diff. The name may be gone today.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Timeline {
    /// A name, or `Class::method`.
    name: String,
    /// Only in this file or folder.
    #[serde(default)]
    path: String,
    /// A glob for the revisions to read, such as `v2.*`.
    revisions: Option<String>,
    /// Items to pass over.
    #[serde(default)]
    offset: usize,
}

impl Tool for Timeline {
    fn answer(self, snapshot: &Snapshot, _: &Budget, reply: &mut Reply) -> Outcome {
        let Timeline { name, path, revisions, offset } = self;
        let asked = TimelineRequest { name, path, revisions };
        let found = history::timeline(snapshot, &asked, &(offset..offset.saturating_add(EVENTS)))?;
        let total = introduce(&found, "event", reply);
        let rows = found.items.iter().map(|it| {
            let title = format!("# {} {} {}:{}", it.revision, it.event, it.path, it.line);
            let mut lines = vec![title + &it.details()];
            lines.extend(it.commits.iter().flatten().map(|commit| excerpt(&commit.headline())));
            let mut diff = it.hunks.iter().flat_map(Hunk::lines);
            lines.extend(diff.by_ref().take(LINES_PER_EVENT));
            lines.extend(diff.next().map(|_| "… more with `read` and `rev`".to_owned()));
            Row { lines, ..Row::default() }
        });
        reply.page(rows, offset, total);
        Ok(())
    }
}

/// List the tags and branches that hold a commit or a backport of it: which releases have a fix.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Contains {
    /// Its id.
    commit: String,
    /// A path in its repository, where several have the commit.
    #[serde(default)]
    path: String,
    /// Items to pass over.
    #[serde(default)]
    offset: usize,
}

impl Tool for Contains {
    fn answer(self, snapshot: &Snapshot, _: &Budget, reply: &mut Reply) -> Outcome {
        let asked = CommitRequest { rev: self.commit, path: self.path };
        let found = history::contains(snapshot, &asked, &history::ALL)?;
        introduce(&found, "revision", reply);
        let rows = found.items.iter().map(|holder| {
            let remark = holder.remark().map(|it| format!(" ({it})")).unwrap_or_default();
            let heading = if holder.is_tag { "# Tags" } else { "# Branches" };
            Row::new(format!("{}{remark}", holder.revision)).under(vec![heading.to_owned()])
        });
        reply.list(rows, self.offset);
        Ok(())
    }
}

/// Compare two branches, tags or commits: the files that differ, the functions and types that were
/// added, removed or changed, and the commits that only `new` has.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Compare {
    /// The old revision.
    old: String,
    /// The new revision.
    new: String,
    /// Only this file or folder.
    #[serde(default)]
    path: String,
    /// All of one list, in place of the start of each: `files`, `symbols` or `commits`.
    #[schemars(with = "Option<String>")]
    only: Option<ComparedList>,
    /// With `only`: items to pass over.
    #[serde(default)]
    offset: usize,
}

impl Tool for Compare {
    fn answer(self, snapshot: &Snapshot, _: &Budget, reply: &mut Reply) -> Outcome {
        let Compare { old, new, path, only, offset } = self;
        let places = match (only, offset) {
            (Some(_), _) => offset..offset.saturating_add(MOST_ROWS),
            (None, 0) => 0..ROWS_IN_OVERVIEW,
            (None, _) => return Err(Failure::bad_request("`offset` needs `only`")),
        };
        let found = history::compare(snapshot, &CompareRequest { old, new, path, only }, &places)?;
        let offset = only.map(|_| offset);
        write(found.files, "file", offset, reply, |it| {
            let origin = it.old_path.iter().filter(|old| **old != it.path);
            format!("{} {}", it.kind, it.path)
                + &String::from_iter(origin.map(|old| format!(" from {old}")))
        });
        write(found.symbols, "symbol", offset, reply, |it| {
            let change = it.old_signature.iter().map(|old| format!(": {old} => {}", it.signature));
            format!("{} {}:{} {it}{}", it.event, it.path, it.line, String::from_iter(change))
        });
        write(found.commits, "commit", offset, reply, |it| excerpt(&it.commit.headline()));
        Ok(())
    }
}

/// A page of a list from `offset`, or without that its start in an overview.
fn write<T>(
    list: Option<Listing<T>>,
    noun: &str,
    offset: Option<usize>,
    reply: &mut Reply,
    describe: impl Fn(&T) -> String,
) {
    let Some(list) = list else { return };
    let (total, lines) = (introduce(&list, noun, reply), list.items.iter().map(describe));
    if let Some(offset) = offset {
        return reply.page(lines.map(Row::new), offset, total);
    }
    lines.for_each(|line| reply.say(excerpt(&line)));
    if list.next_offset.is_some() {
        reply.say(format_args!("… more with `only`: \"{noun}s\""));
    }
}

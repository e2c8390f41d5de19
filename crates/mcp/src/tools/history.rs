//! `history` and `blame`.

use fathom_engine::history::{Change, Diff, Entry};
use fathom_engine::{Matches, Query, Snapshot};
use fathom_request::{Budget, Failure, find, index_path, searchable};
use rmcp::schemars::JsonSchema;
use serde::Deserialize;

use super::files::lines_meant;
use super::{Outcome, Tool};
use crate::passage::Passage;
use crate::reply::{EXCERPT, Reply, Row, counted, excerpt, listed};
use fathom_request::json::{self, Commit, Hunk};

const COMMITS: usize = 30;
const FUNCTION_COMMITS: usize = 10;
const LINES_PER_COMMIT: usize = 20;
const MATCHES_PER_COMMIT: usize = 3;

/// List the commits of a file (following renames), of a folder, or with `name` or `line` of one
/// function, newest first. With `commit`, show its message and files, or its diff of the file at
/// `path`. With `query`, search all commits.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct History {
    /// A file or folder; the source root unless given.
    #[serde(default)]
    path: String,
    /// A function in that file.
    name: Option<String>,
    /// A line of a function in that file.
    line: Option<u32>,
    /// The id of one commit to show.
    commit: Option<String>,
    /// In place of `path`: a query such as `hist:leak author:kim after:2024-01-31`, or for the
    /// lines of diffs `removed:oldName`, `added:re:/x/ rev:v1..v2`.
    query: Option<String>,
    /// Items to pass over.
    #[serde(default)]
    offset: usize,
    /// A branch, tag or commit to start from, in place of the working tree.
    rev: Option<String>,
}

impl Tool for History {
    fn answer(self, snapshot: &Snapshot, budget: &Budget, reply: &mut Reply) -> Outcome {
        let (offset, rev) = (self.offset, self.rev.as_deref());
        if let Some(commit) = &self.commit {
            return one_commit(snapshot, &index_path(&self.path), commit, offset, reply);
        }
        match &self.query {
            Some(_) if !self.path.is_empty() => {
                return Err(Failure::bad_request("with `query`, write the path in it as path:"));
            }
            Some(query) => {
                let (view, query) = (searchable(snapshot, rev)?, Query::parse(query)?);
                let matches = view.search(&query, &budget.search_options())?;
                if !query.needs_history() {
                    reply.say("Only hist:, author:, after:, before:, added: and removed: ask about commits.");
                }
                return list_commits(&matches, offset, budget, reply);
            }
            None => {}
        }
        let (view, path) = find(snapshot, &self.path, rev)?;
        let line = match &self.name {
            Some(name) => Some(view.symbol_named(&path, name, self.line)?.line),
            None => self.line,
        };
        if let Some(line) = line {
            return function(&view, &path, line, offset, reply);
        }
        let log = view.log(&path, offset..offset.saturating_add(COMMITS))?;
        reply.say(counted(log.total, "commit"));
        if let Some(gap) = &log.gap {
            reply.say(format_args!("There may be more: {gap}."));
        }
        reply.page(log.entries.into_iter().map(|it| Row::new(headline(it))), offset, log.total);
        Ok(())
    }
}

fn headline(Entry { commit, tags, change, .. }: Entry) -> String {
    let mut line = excerpt(&Commit::from(commit).headline());
    if !tags.is_empty() {
        line += &format!(" (tag {})", listed(&tags));
    }
    if let Some(change) = change.filter(|it| it.old.as_ref().is_none_or(|old| old.path != it.path))
    {
        line += &format!(" [{}]", describe(change));
    }
    line
}

/// `modified a.c`, `renamed b.c from a.c`.
fn describe(change: Change) -> String {
    let json::Change { path, kind, old, .. } = change.into();
    let origin = old.filter(|old| old.path != path).map(|old| format!(" from {}", old.path));
    format!("{kind} {path}{}", origin.unwrap_or_default())
}

fn diff_lines(diff: &Diff) -> Vec<String> {
    let hunks: Vec<Hunk> = Hunk::all(diff).collect();
    diff.remarks.iter().cloned().chain(hunks.iter().flat_map(Hunk::lines)).collect()
}

pub(super) fn list_commits(
    matches: &Matches<'_>,
    offset: usize,
    budget: &Budget,
    reply: &mut Reply,
) -> Outcome {
    let total = matches.commit_total()?;
    reply.say(counted(total, "commit"));
    if !matches.is_complete() {
        reply.say("There may be more: some history has not been read, or time ran out.");
    }
    matches.notes().iter().for_each(|note| reply.say(note));
    let mut options = budget.line_options();
    (options.limit, options.width) = (Some(MATCHES_PER_COMMIT), Some(EXCERPT));
    let found = matches.commits_with(offset..offset.saturating_add(COMMITS), &options)?;
    let rows = found.into_iter().map(|found| {
        let heading = (!found.repository.is_empty()).then(|| format!("# {}", found.repository));
        let mut lines = vec![headline(found.entry)];
        for diff in found.diffs.into_iter().map(json::MatchedDiff::from) {
            lines.push(diff.change.path);
            let changed = diff.hunks.iter().flat_map(json::MatchedHunk::lines);
            lines.extend(
                changed.map(|(sign, it)| format!("{sign}{}: {}", it.number, it.text.trim())),
            );
        }
        lines.extend(found.has_more_lines.then(|| "… more with `commit` and `path`".to_owned()));
        Row { lines, ..Row::default() }.under(heading.into_iter().collect())
    });
    reply.page(rows, offset, total);
    Ok(())
}

fn function(view: &Snapshot, path: &str, line: u32, offset: usize, reply: &mut Reply) -> Outcome {
    let log = view.function_log(path, line, offset..offset.saturating_add(FUNCTION_COMMITS))?;
    reply.say(format_args!("The commits that changed {}", log.function.name));
    let at_least = offset + log.entries.len() + usize::from(log.has_more);
    let rows = log.entries.into_iter().map(|(entry, diff)| {
        let mut lines = diff_lines(&diff);
        if lines.len() > LINES_PER_COMMIT {
            lines.truncate(LINES_PER_COMMIT);
            lines.push("… more with `commit` and `path`".to_owned());
        }
        lines.insert(0, headline(entry));
        Row { lines, ..Row::default() }
    });
    reply.page(rows, offset, at_least);
    Ok(())
}

fn one_commit(
    snapshot: &Snapshot,
    path: &str,
    id: &str,
    offset: usize,
    reply: &mut Reply,
) -> Outcome {
    let detail = snapshot.commit(path, id)?;
    let first_release = snapshot.first_release(path, &detail.commit);
    let Commit { id, author, email, date, message, parents } = detail.commit.into();
    reply.say(format_args!("{id} {date} {author} <{email}>"));
    match first_release {
        Ok(Some(release)) => reply.say(format_args!("First released in {release}.")),
        Ok(None) => {}
        Err(cause) => reply.say(format_args!("Its first release is unknown: {cause}.")),
    }
    if let [first, _, ..] = &parents[..] {
        reply.say(format_args!("A merge: `compare` with `old` {first} shows what it brought."));
    }
    let mut lines: Vec<String> = message.trim().lines().map(|line| format!("  {line}")).collect();
    if let Some(change) = detail.changes.iter().find(|change| change.path == path) {
        let diff = snapshot.diff(change.old.as_ref(), change.new.as_ref())?;
        lines.push(describe(change.clone()));
        lines.extend(diff.obstacle.map(|_| "It is binary or too large to compare.".to_owned()));
        lines.extend(diff_lines(&diff));
    } else if detail.lacks_changes {
        lines.push("Its changes are unknown: this partial clone lacks its trees.".to_owned());
    } else {
        lines.push(format!(
            "{}; give one as `path` for its diff",
            counted(detail.changes.len(), "file")
        ));
        lines.extend(detail.changes.into_iter().map(describe));
    }
    reply.list(lines.into_iter().map(Row::new), offset);
    Ok(())
}

/// Show lines of a file under the commits that last changed them. Give a range of lines or the
/// `name` of a definition.
#[derive(Deserialize, JsonSchema)]
#[schemars(crate = "rmcp::schemars")]
pub(super) struct Blame {
    /// The file.
    path: String,
    /// A definition in it, in place of a range.
    name: Option<String>,
    /// The first line.
    line: Option<u32>,
    /// The last line.
    end_line: Option<u32>,
    /// A branch, tag or commit, in place of the working tree.
    rev: Option<String>,
}

impl Tool for Blame {
    fn answer(self, snapshot: &Snapshot, _: &Budget, reply: &mut Reply) -> Outcome {
        let (view, path) = find(snapshot, &self.path, self.rev.as_deref())?;
        let wanted = lines_meant(&view, &path, self.name.as_deref(), self.line, self.end_line)?;
        let passage = Passage::read(&view, &path, &wanted)?;
        let blame = view.blame(&path)?;
        reply.say(format_args!("{path}, {}", counted(passage.line_count, "line")));
        if let Some(gap) = &blame.gap {
            reply.say(format_args!("The commits of some lines are unknown: {gap}."));
        }
        if let Some(boundary) = blame.boundary() {
            reply.say(format_args!("Some lines may be older than their commit: {boundary}."));
        }
        let describe = |number: u32, text: &str| {
            let run = blame.runs.get(blame.runs.partition_point(|run| run.lines.end <= number));
            let heading = match run.and_then(|run| blame.origins.get(run.origin?)) {
                Some(origin) => {
                    let release =
                        origin.first_release.iter().map(|it| format!(" (first released in {it})"));
                    excerpt(&Commit::from(origin.commit.clone()).headline())
                        + &String::from_iter(release)
                }
                None if blame.gap.is_some() => "Unknown".to_owned(),
                None => "Not committed".to_owned(),
            };
            Row::new(format!("{number}: {}", excerpt(text))).under(vec![format!("# {heading}")])
        };
        reply.range(&path, &passage, describe);
        Ok(())
    }
}

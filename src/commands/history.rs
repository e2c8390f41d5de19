//! `fathom log` and `fathom blame`.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use fathom_request::json::{BlameRun, HistoryEntry, Hunk, Listing, LogEntry, PathRequest};
use serde::Serialize;

use super::Outcome;
use crate::args::{BlameArgs, Common, LogArgs};
use crate::backend::{self, Backend};
use crate::fresh::Reads;
use crate::output::{Inert, Output, write_json};
use crate::{paths, report};

/// How many commits a terminal is shown unless `--limit` says otherwise.
const TERMINAL_COMMITS: usize = 25;
/// Of an author's name, blame shows this many characters.
const WIDEST_AUTHOR: usize = 20;

pub(super) fn log(args: &LogArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let backend = backend::open(common, Reads::History, out)?;
    let limit = match args.limit {
        None if out.is_terminal && !args.json => TERMINAL_COMMITS,
        None | Some(0) => usize::MAX,
        Some(limit) => limit,
    };
    let log = at_path(&args.path, &*backend, |path| {
        backend.log(&PathRequest { path, rev: args.rev.clone() }, args.line, limit)
    })?;
    let outcome = print(&log, args.json, out, |HistoryEntry { entry, hunks }, out| {
        write_entry(entry, out)?;
        write_hunks(hunks.as_deref().unwrap_or_default(), out)
    })?;
    if log.next_offset.is_some() && args.limit.is_none() {
        report::note("there are more commits; --limit 0 shows all");
    }
    Ok(outcome)
}

pub(super) fn blame(args: &BlameArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let backend = backend::open(common, Reads::History, out)?;
    let blame = backend.blame(&paths::file(&args.path, args.rev.as_deref(), &*backend))?;
    let label = |run: &BlameRun| match &run.origin {
        Some(origin) => {
            let mut commit = origin.commit.clone();
            commit.author = commit.author.chars().take(WIDEST_AUTHOR).collect();
            // Git marks the commit at which a shallow clone ends in the same way.
            let mark = if origin.is_boundary { "^" } else { "" };
            let release = origin.first_release.iter().map(|name| format!(" ({name})"));
            format!("{mark}{}{}", commit.byline(), String::from_iter(release))
        }
        None if blame.is_complete => "Not committed".to_owned(),
        None => "Unknown".to_owned(),
    };
    let width = blame.items.iter().map(|run| label(run).chars().count()).max().unwrap_or(0);
    let digits = blame.items.last().map_or(0, |run| run.end_line.to_string().len());
    print(&blame, args.json, out, |run, out| {
        let (label, style) = (format!("{:width$}", label(run)), out.palette.number);
        (run.line..).zip(run.lines.iter().flatten()).try_for_each(|(number, text)| {
            out.aside(&label)?;
            writeln!(out, " {style}{number:digits$}{style:#}: {}", Inert(text))
        })
    })
}

/// Asks about a path from the current folder, and if that fails from the source root. The path may
/// be gone or exist in another revision only, so the disk cannot tell which is meant.
pub(super) fn at_path<T>(
    given: &str,
    backend: &dyn Backend,
    ask: impl Fn(String) -> Result<T>,
) -> Result<T> {
    let from = |start: &str| {
        let path = paths::file(&Path::new(start).join(given).to_string_lossy(), None, backend).path;
        fathom_request::index_path(&path)
    };
    let here = from(".");
    ask(here.clone()).or_else(|error| match from("") {
        there if there == here => Err(error),
        there => ask(there).or(Err(error)),
    })
}

/// Prints a list as JSON or item by item, and then why it is incomplete if it is.
pub(super) fn print<T: Serialize>(
    list: &Listing<T>,
    is_json: bool,
    out: &mut Output,
    write: impl Fn(&T, &mut Output) -> io::Result<()>,
) -> Result<Outcome> {
    if is_json {
        write_json(out, &list.items)?;
    } else {
        list.items.iter().try_for_each(|item| write(item, out))?;
    }
    out.flush()?;
    list.reason
        .iter()
        .for_each(|reason| report::note(&format!("the answer is incomplete: {reason}")));
    Ok(if list.is_complete { Outcome::of(list.items.len()) } else { Outcome::Incomplete })
}

pub(super) fn write_entry(
    LogEntry { commit, tags, change }: &LogEntry,
    out: &mut Output,
) -> io::Result<()> {
    out.aside(&format!("{}: ", commit.byline()))?;
    write!(out, "{}", Inert(commit.subject()))?;
    match change.as_ref().map(|it| (&*it.kind, &it.old)) {
        Some(("renamed", Some(old))) => out.aside(&format!("  [renamed from {}]", old.path))?,
        Some(("deleted", _)) => out.aside("  [deleted]")?,
        _ => {}
    }
    match &tags[..] {
        [] => {}
        [first, _, _, .., last] => {
            out.aside(&format!("  ({} tags: {first} … {last})", tags.len()))?
        }
        _ => out.aside(&format!("  ({})", tags.join(", ")))?,
    }
    writeln!(out)
}

pub(super) fn write_hunks(hunks: &[Hunk], out: &mut Output) -> io::Result<()> {
    for line in hunks.iter().flat_map(Hunk::lines) {
        let style = match line.chars().next() {
            Some('+') => out.palette.added,
            Some('-') => out.palette.removed,
            _ => out.palette.aside,
        };
        writeln!(out, "    {style}{}{style:#}", Inert(&line))?;
    }
    Ok(())
}

//! `fathom timeline`, `fathom contains` and `fathom compare`.

use std::io::{self, Write};

use anyhow::Result;
use fathom_request::json::{
    ChangedFile, ChangedSymbol, CommitRequest, CompareRequest, Comparison, Listing, TimelineEvent,
    TimelineRequest,
};
use serde_json::json;

use super::Outcome;
use super::history::{at_path, print, write_entry, write_hunks};
use crate::args::{Common, CompareArgs, ContainsArgs, TimelineArgs};
use crate::fresh::Reads;
use crate::output::{Inert, Output, counted, write_json};
use crate::{backend, report};

pub(super) fn timeline(args: &TimelineArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let backend = backend::open(common, Reads::History, out)?;
    let ask = |path| {
        backend.timeline(&TimelineRequest {
            name: args.name.clone(),
            path,
            revisions: args.rev.clone(),
        })
    };
    let events = match &args.path {
        Some(path) => at_path(path, &*backend, ask)?,
        None => ask(String::new())?,
    };
    if events.items.is_empty() && !args.json {
        report::note(&format!("no indexed release defines `{}`", args.name));
    }
    let width = events.items.iter().map(|it| it.revision.chars().count()).max().unwrap_or(0);
    print(&events, args.json, out, |event, out| {
        write_event(event, width, out)?;
        write_hunks(if args.diff { &event.hunks } else { &[] }, out)
    })
}

fn write_event(event: &TimelineEvent, width: usize, out: &mut Output) -> io::Result<()> {
    let (style, revision) = (out.palette.heading, format!("{:width$}", event.revision));
    write!(out, "{style}{} {:7}{style:#} ", Inert(&revision), Inert(&event.event).to_string())?;
    write_place(&event.path, event.line, out)?;
    out.aside(&event.details())?;
    writeln!(out)?;
    event.commits.iter().flatten().try_for_each(|commit| {
        out.aside(&format!("    {}: ", commit.byline()))?;
        writeln!(out, "{}", Inert(commit.subject()))
    })
}

fn write_place(path: &str, line: u32, out: &mut Output) -> io::Result<()> {
    out.path(path)?;
    write!(out, ":")?;
    out.number(line)
}

pub(super) fn contains(args: &ContainsArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let backend = backend::open(common, Reads::History, out)?;
    let ask = |path| backend.contains(&CommitRequest { rev: args.commit.clone(), path });
    let holders = match &args.path {
        Some(path) => at_path(path, &*backend, ask)?,
        None if out.folder.is_empty() => ask(String::new())?,
        None => ask(out.folder.clone()).or_else(|error| ask(String::new()).or(Err(error)))?,
    };
    let tags = holders.items.iter().filter(|holder| holder.is_tag);
    let width = tags.map(|it| it.revision.chars().count()).max().unwrap_or(0);
    print(&holders, args.json, out, |holder, out| {
        write!(out, "{}", Inert(&holder.revision))?;
        if let Some(remark) = holder.remark() {
            let padding = width.saturating_sub(holder.revision.chars().count());
            out.aside(&format!("{:padding$}  {remark}", ""))?;
        }
        writeln!(out)
    })
}

pub(super) fn compare(args: &CompareArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let backend = backend::open(common, Reads::History, out)?;
    let only = serde_json::from_value(json!(args.only))?;
    let ask = |path| {
        backend.compare(&CompareRequest {
            old: args.old.clone(),
            new: args.new.clone(),
            path,
            only,
        })
    };
    let Comparison { old, new, files, symbols, commits } = match &args.path {
        Some(path) => at_path(path, &*backend, ask)?,
        None if out.folder.is_empty() => ask(String::new())?,
        None => {
            let folders = backend.status()?.repositories.into_iter().map(|it| it.folder);
            let around = folders.filter(|it| std::path::Path::new(&out.folder).starts_with(it));
            ask(around.max_by_key(String::len).unwrap_or_default())?
        }
    };

    let mut sections = Sections { is_json: args.json, count: 0, reasons: Vec::new() };
    let files = sections.write(files, "file", out, write_file)?;
    let symbols = sections.write(symbols, "symbol", out, write_symbol)?;
    let commits = sections.write(commits, "commit", out, write_entry)?;
    let Sections { count, reasons, .. } = sections;
    if args.json {
        let is_complete = reasons.is_empty();
        write_json(
            out,
            &json!({
                "old": old, "new": new, "is_complete": is_complete,
                "files": files, "symbols": symbols, "commits": commits,
            }),
        )?;
    }
    out.flush()?;
    reasons.iter().for_each(|reason| report::note(reason));
    Ok(if reasons.is_empty() { Outcome::of(count) } else { Outcome::Incomplete })
}

/// The lists of a comparison so far.
struct Sections {
    is_json: bool,
    /// How many items they have.
    count: usize,
    /// Why they are incomplete.
    reasons: Vec<String>,
}

impl Sections {
    /// Prints a list under its heading unless JSON is wanted, and gives its items.
    fn write<T>(
        &mut self,
        list: Option<Listing<T>>,
        noun: &str,
        out: &mut Output,
        write: impl Fn(&T, &mut Output) -> io::Result<()>,
    ) -> io::Result<Option<Vec<T>>> {
        let Some(Listing { items, reason, .. }) = list else { return Ok(None) };
        if !self.is_json {
            if self.count > 0 {
                writeln!(out)?;
            }
            out.heading(&counted(items.len(), noun))?;
            items.iter().try_for_each(|item| write(item, out))?;
        }
        self.count += items.len();
        self.reasons.extend(reason.map(|reason| format!("{noun}s may be missing: {reason}")));
        Ok(Some(items))
    }
}

fn write_file(file: &ChangedFile, out: &mut Output) -> io::Result<()> {
    write!(out, "{:9} ", Inert(&file.kind).to_string())?;
    if let Some(old) = file.old_path.as_ref().filter(|old| **old != file.path) {
        out.path(old)?;
        write!(out, " -> ")?;
    }
    out.path(&file.path)?;
    writeln!(out)
}

fn write_symbol(symbol: &ChangedSymbol, out: &mut Output) -> io::Result<()> {
    write!(out, "{:9} ", Inert(&symbol.event).to_string())?;
    write_place(&symbol.path, symbol.line, out)?;
    writeln!(out, ": {}", Inert(&symbol.to_string()))?;
    if let Some(old) = &symbol.old_signature {
        let (removed, added) = (out.palette.removed, out.palette.added);
        writeln!(out, "    {removed}-{}{removed:#}", Inert(old))?;
        writeln!(out, "    {added}+{}{added:#}", Inert(&symbol.signature))?;
    }
    Ok(())
}

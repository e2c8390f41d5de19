//! `fathom search`.

use std::io::{self, Write};
use std::ops::Range;

use anyhow::Result;
use fathom::{FileMatch, Line, LineOptions, Matches, Order, Query, SearchOptions};
use indicatif::HumanCount;

use super::Outcome;
use crate::args::{Common, SearchArgs, Sort};
use crate::output::{JsonResults, Output, counted};
use crate::{json, locate};

/// How much a terminal is shown unless `--limit` says otherwise.
const TERMINAL_FILES: usize = 25;
const TERMINAL_LINES: usize = 10;
/// Files are read in batches, so that output starts early and memory stays flat.
const BATCH: usize = 128;

pub(super) fn run(args: &SearchArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let query = Query::parse(&args.query.join(" "))?;
    let snapshot = locate::index(common)?.snapshot()?;
    let mut options = SearchOptions::default();
    options.ignore_case = args.ignore_case;
    options.order = match args.sort {
        Sort::Relevance => Order::Relevance,
        Sort::Path => Order::Path,
        Sort::Modified => Order::Modified,
    };
    let matches = snapshot.search(&query, &options)?;

    let limit = args.limit.unwrap_or(if out.is_terminal { TERMINAL_FILES } else { 0 });
    let end = if limit == 0 { usize::MAX } else { args.offset.saturating_add(limit) };
    let shown = args.offset.min(matches.total())..end.min(matches.total());
    let mut lines = LineOptions::default();
    lines.context = if args.count || args.vimgrep { 0 } else { args.context };

    if args.json {
        let mut results = JsonResults::begin(out, query.text(), matches.total())?;
        each_file(&matches, &shown, &lines, |found| {
            results.add(out, &json::File::new(found.file, found.lines))
        })?;
        results.end(out)?;
        return Ok(Outcome::of(matches.total()));
    }
    if args.files_with_matches {
        matches.files(shown.clone())?.iter().try_for_each(|file| write_path(&file.path, out))?;
    } else if args.count {
        each_file(&matches, &shown, &lines, |found| write_count(&found, out))?;
    } else if args.vimgrep {
        each_file(&matches, &shown, &lines, |found| write_vimgrep(&found, out))?;
    } else {
        lines.limit = (out.is_terminal && args.limit.is_none()).then_some(TERMINAL_LINES);
        let mut printer = LinePrinter { has_context: args.context > 0, follows_lines: false };
        each_file(&matches, &shown, &lines, |found| printer.write(&found, out))?;
    }
    if out.is_terminal && shown.len() < matches.total() {
        write_footer(&shown, matches.total(), out)?;
    }
    Ok(Outcome::of(matches.total()))
}

fn each_file(
    matches: &Matches<'_>,
    places: &Range<usize>,
    options: &LineOptions,
    mut write: impl FnMut(FileMatch) -> io::Result<()>,
) -> Result<()> {
    for start in places.clone().step_by(BATCH) {
        matches
            .page(start..places.end.min(start + BATCH), options)?
            .into_iter()
            .try_for_each(&mut write)?;
    }
    Ok(())
}

fn write_path(path: &str, out: &mut Output) -> io::Result<()> {
    out.path(path)?;
    writeln!(out)
}

fn write_count(found: &FileMatch, out: &mut Output) -> io::Result<()> {
    out.path(&found.file.path)?;
    writeln!(out, ":{}", found.lines.len())
}

fn write_vimgrep(found: &FileMatch, out: &mut Output) -> io::Result<()> {
    if found.lines.is_empty() {
        out.path(&found.file.path)?;
        writeln!(out, ":1:1:")?;
    }
    for line in &found.lines {
        for range in &line.ranges {
            out.path(&found.file.path)?;
            write!(out, ":{}:{}:", line.number, range.start + 1)?;
            out.text(line)?;
            writeln!(out)?;
        }
    }
    Ok(())
}

fn write_footer(shown: &Range<usize>, total: usize, out: &mut Output) -> io::Result<()> {
    let [first, last] = [shown.start + 1, shown.end].map(|place| HumanCount(place as u64));
    let part = if shown.is_empty() { "None".to_owned() } else { format!("{first} to {last}") };
    let next = if shown.end < total {
        format!("--offset {} shows the next, and ", shown.end)
    } else {
        String::new()
    };
    writeln!(out)?;
    out.aside(&format!("{part} of {}; {next}--limit 0 shows all.", counted(total, "file")))?;
    writeln!(out)
}

/// Prints lines under headings in a terminal, and each with its path elsewhere.
struct LinePrinter {
    has_context: bool,
    follows_lines: bool,
}

impl LinePrinter {
    fn write(&mut self, found: &FileMatch, out: &mut Output) -> io::Result<()> {
        let has_lines = !found.lines.is_empty();
        if std::mem::replace(&mut self.follows_lines, has_lines)
            && (out.is_terminal || self.has_context)
        {
            writeln!(out, "{}", if out.is_terminal { "" } else { "--" })?;
        }
        if out.is_terminal || !has_lines {
            write_path(&found.file.path, out)?;
        }
        for (index, line) in found.lines.iter().enumerate() {
            if self.has_context && index > 0 && found.lines[index - 1].number + 1 < line.number {
                writeln!(out, "--")?;
            }
            write_line(&found.file.path, line, out)?;
        }
        if found.has_more_lines {
            out.aside("… more lines; `fathom lines` or --limit 0 shows them")?;
            writeln!(out)?;
        }
        Ok(())
    }
}

fn write_line(path: &str, line: &Line, out: &mut Output) -> io::Result<()> {
    let separator = if line.ranges.is_empty() { '-' } else { ':' };
    if !out.is_terminal {
        out.path(path)?;
        write!(out, "{separator}")?;
    }
    out.number(line.number)?;
    write!(out, "{separator}")?;
    out.text(line)?;
    if out.is_terminal {
        if let Some(kind) = line.kind {
            out.aside(&format!("  {kind}"))?;
        }
        out.scope(line)?;
    }
    writeln!(out)
}

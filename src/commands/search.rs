//! `fathom search`.

use std::io::{self, Write};
use std::ops::Range;

use anyhow::Result;
use fathom::Query;
use fathom_server::json::{self, File, Line, SearchRequest};
use indicatif::HumanCount;

use super::Outcome;
use crate::args::{Common, SearchArgs, Sort};
use crate::backend;
use crate::output::{JsonResults, Output, counted};

/// How much a terminal is shown unless `--limit` says otherwise.
const TERMINAL_FILES: usize = 25;
const TERMINAL_LINES: usize = 10;

pub(super) fn run(args: &SearchArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let request = request(args, out.is_terminal);
    // A faulty query is the first thing to mend, wherever the index is.
    Query::parse(&request.q)?;

    let mut printer = LinePrinter { has_context: args.context > 0, follows_lines: false };
    let (mut total, mut json) = (0, None);
    backend::open(common)?.search(&request, &mut |total_files, files| {
        total = total_files;
        if args.json && json.is_none() {
            json = Some(JsonResults::begin(out, &request.q, total)?);
        }
        files.iter().try_for_each(|file| match &mut json {
            Some(results) => results.add(out, file),
            None if args.files_with_matches => write_path(&file.path, out),
            None if args.count => write_count(file, out),
            None if args.vimgrep => write_vimgrep(file, out),
            None => printer.write(file, out),
        })
    })?;

    let shown = request.places(total);
    if let Some(results) = json {
        results.end(out)?;
    } else if out.is_terminal && shown.len() < total {
        write_footer(&shown, total, out)?;
    }
    Ok(Outcome::of(total))
}

fn request(args: &SearchArgs, is_terminal: bool) -> SearchRequest {
    let is_brief = is_terminal && args.limit.is_none();
    let needs_all_lines = args.json || args.count || args.vimgrep;
    SearchRequest {
        q: args.query.join(" "),
        sort: match args.sort {
            Sort::Relevance => json::Sort::Relevance,
            Sort::Path => json::Sort::Path,
            Sort::Modified => json::Sort::Modified,
        },
        ignore_case: args.ignore_case,
        offset: args.offset,
        limit: args.limit.unwrap_or(if is_brief { TERMINAL_FILES } else { 0 }),
        line_limit: if is_brief && !needs_all_lines { TERMINAL_LINES } else { 0 },
        context: if args.count || args.vimgrep { 0 } else { args.context },
        files_only: args.files_with_matches,
    }
}

fn write_path(path: &str, out: &mut Output) -> io::Result<()> {
    out.path(path)?;
    writeln!(out)
}

fn write_count(found: &File, out: &mut Output) -> io::Result<()> {
    out.path(&found.path)?;
    writeln!(out, ":{}", found.lines.len())
}

fn write_vimgrep(found: &File, out: &mut Output) -> io::Result<()> {
    if found.lines.is_empty() {
        out.path(&found.path)?;
        writeln!(out, ":1:1:")?;
    }
    for line in &found.lines {
        for [start, _] in &line.ranges {
            out.path(&found.path)?;
            write!(out, ":{}:{}:", line.number, start + 1)?;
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
    fn write(&mut self, found: &File, out: &mut Output) -> io::Result<()> {
        let has_lines = !found.lines.is_empty();
        if std::mem::replace(&mut self.follows_lines, has_lines)
            && (out.is_terminal || self.has_context)
        {
            writeln!(out, "{}", if out.is_terminal { "" } else { "--" })?;
        }
        if out.is_terminal || !has_lines {
            write_path(&found.path, out)?;
        }
        for (index, line) in found.lines.iter().enumerate() {
            if self.has_context && index > 0 && found.lines[index - 1].number + 1 < line.number {
                writeln!(out, "--")?;
            }
            write_line(&found.path, line, out)?;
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
        if let Some(kind) = &line.kind {
            out.aside(&format!("  {kind}"))?;
        }
        out.scope(line)?;
    }
    writeln!(out)
}

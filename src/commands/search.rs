//! `fathom search`.

use std::io::{self, Write};
use std::ops::Range;

use anyhow::Result;
use fathom::Query;
use fathom_request::json::{self, CommitMatch, File, Line, SearchRequest};
use indicatif::HumanCount;

use super::Outcome;
use crate::args::{Common, SearchArgs, Sort};
use crate::fresh::Reads;
use crate::output::{JsonResults, Output, counted};
use crate::{backend, report};

/// How much a terminal is shown unless `--limit` says otherwise.
const TERMINAL_FILES: usize = 25;
const TERMINAL_LINES: usize = 10;

pub(super) fn run(args: &SearchArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let request = request(args, out);
    // A faulty query is the first thing to mend, wherever the index is.
    let reads = Reads::by(&Query::parse(&request.q)?, args.rev.as_deref());

    let mut printer = LinePrinter { has_context: args.context > 0, follows_lines: false };
    let (mut total, mut json) = (0, None);
    let causes = backend::search(&request, common, reads, out, |total_files, files, out| {
        total = total_files;
        if args.json && json.is_none() {
            json = Some(JsonResults::begin(out, &request.q, total)?);
        }
        files.iter().try_for_each(|file| match &mut json {
            Some(results) => results.add(out, file),
            None if args.files_with_matches => write_title(file, out),
            None if args.count => write_count(file, out),
            None if args.vimgrep => write_vimgrep(file, out),
            None => printer.write(file, out),
        })
    })?;

    let shown = request.places(total);
    if let Some(results) = json {
        results.end(out, &causes)?;
    } else if total == 0 {
        causes.iter().for_each(|cause| report::note(&cause.to_string()));
        if causes.is_empty() && out.is_terminal {
            report::note(&format!("No file matches. {}", report::WHERE));
        }
    } else if out.is_terminal && shown.len() < total {
        write_footer(&shown, total, out)?;
    }
    Ok(Outcome::of(total))
}

fn request(args: &SearchArgs, out: &Output) -> SearchRequest {
    let is_brief = out.is_terminal && args.limit.is_none();
    let needs_all_lines = args.json || args.count || args.vimgrep;
    SearchRequest {
        edition: None,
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
        width: out.width().filter(|_| !needs_all_lines),
        rev: args.rev.clone(),
    }
}

/// The path, after its revisions as `git grep` has them.
fn write_path(found: &File, out: &mut Output) -> io::Result<()> {
    if !found.revisions.is_empty() {
        out.aside(&format!("{}:", found.revisions.join(",")))?;
    }
    out.path(&found.path)
}

/// A line with the path. A terminal gets the revisions after it, where they do not hide it.
fn write_title(found: &File, out: &mut Output) -> io::Result<()> {
    if out.is_terminal && !found.revisions.is_empty() {
        out.path(&found.path)?;
        out.aside(&format!("  in {}", found.revisions.join(", ")))?;
    } else {
        write_path(found, out)?;
    }
    writeln!(out)
}

fn write_count(found: &File, out: &mut Output) -> io::Result<()> {
    write_path(found, out)?;
    writeln!(out, ":{}", found.lines.len() + found.total_commits)
}

fn write_vimgrep(found: &File, out: &mut Output) -> io::Result<()> {
    let start = |line: u32, column: usize, out: &mut Output| {
        out.position(&found.path, line, column)?;
        match &found.revisions[..] {
            [] => Ok(()),
            revisions => out.aside(&format!("[{}] ", revisions.join(","))),
        }
    };
    if found.lines.is_empty() && found.commits.is_empty() {
        start(1, 1, out)?;
        writeln!(out)?;
    }
    for line in &found.lines {
        for [offset, _] in &line.ranges {
            start(line.number, offset + 1, out)?;
            out.text(line)?;
            writeln!(out)?;
        }
    }
    for commit in &found.commits {
        start(1, 1, out)?;
        write_commit(commit, out)?;
    }
    Ok(())
}

/// The commit's headline, with the first line of its message that matches in place of its subject.
fn write_commit(found: &CommitMatch, out: &mut Output) -> io::Result<()> {
    let commit = &found.entry.commit;
    let message = commit.message.as_str();
    let first_text = message.len() - message.trim_start().len();
    let focus = found.ranges.first().map_or(first_text, |&[start, _]| start);
    let start = message.get(..focus).and_then(|before| before.rfind('\n')).map_or(0, |end| end + 1);
    let line = message[start..].lines().next().unwrap_or_default();
    let ranges = found.ranges.iter().take_while(|[from, _]| *from < start + line.len());
    let within = |range: &[usize; 2]| range.map(|at| at.saturating_sub(start).min(line.len()));
    out.aside(&format!("{}: ", commit.byline()))?;
    out.marked(line, &ranges.map(within).collect::<Vec<_>>(), false)?;
    writeln!(out)
}

fn write_footer(shown: &Range<usize>, total: usize, out: &mut Output) -> io::Result<()> {
    let [first, last] = [shown.start + 1, shown.end].map(|place| HumanCount(place as u64));
    if shown.is_empty() {
        out.aside(&format!("--offset is past the end, at {}.", counted(total, "file")))?;
        return writeln!(out);
    }
    let next = if shown.end < total {
        format!("--offset {} shows the next, and ", shown.end)
    } else {
        String::new()
    };
    writeln!(out)?;
    out.aside(&format!(
        "{first} to {last} of {}; {next}--limit 0 shows all.",
        counted(total, "file")
    ))?;
    writeln!(out)
}

/// Prints lines under headings in a terminal, and each with its path elsewhere.
struct LinePrinter {
    has_context: bool,
    follows_lines: bool,
}

impl LinePrinter {
    fn write(&mut self, found: &File, out: &mut Output) -> io::Result<()> {
        let has_lines = !found.lines.is_empty() || !found.commits.is_empty();
        if std::mem::replace(&mut self.follows_lines, has_lines)
            && (out.is_terminal || self.has_context)
        {
            writeln!(out, "{}", if out.is_terminal { "" } else { "--" })?;
        }
        if out.is_terminal || !has_lines {
            write_title(found, out)?;
        }
        for (index, line) in found.lines.iter().enumerate() {
            if self.has_context && index > 0 && found.lines[index - 1].number + 1 < line.number {
                writeln!(out, "--")?;
            }
            write_line(found, line, out)?;
        }
        if found.has_more_lines {
            out.aside("… more lines; `fathom lines` or --limit 0 shows them")?;
            writeln!(out)?;
        }
        for commit in &found.commits {
            if !out.is_terminal {
                write_path(found, out)?;
                write!(out, ":")?;
            }
            write_commit(commit, out)?;
        }
        if found.commits.len() < found.total_commits {
            let all = counted(found.total_commits, "commit");
            out.aside(&format!("… {all} in all; --limit 0 shows them"))?;
            writeln!(out)?;
        }
        Ok(())
    }
}

fn write_line(found: &File, line: &Line, out: &mut Output) -> io::Result<()> {
    let separator = if line.ranges.is_empty() { '-' } else { ':' };
    if !out.is_terminal {
        write_path(found, out)?;
        write!(out, "{separator}")?;
    }
    out.number(line.number)?;
    write!(out, "{separator}")?;
    out.text(line)?;
    if out.is_terminal {
        if let Some(kind) = &line.kind {
            out.aside(&format!("  {kind}"))?;
        }
        out.scope(line.scope.as_deref())?;
    }
    writeln!(out)
}

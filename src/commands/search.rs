//! `fathom search`.

use std::io::{self, Write};
use std::ops::Range;

use anyhow::Result;
use fathom::{Query, RevisionRange, UpdateScope};
use fathom_request::json::{self, File, Line, SearchRequest};
use indicatif::HumanCount;

use super::index::update_changes;
use super::{Outcome, commits};
use crate::args::{Common, SearchArgs, Sort};
use crate::backend::{Backend, CommitsEnd};
use crate::fresh::{self, Reads};
use crate::output::{JsonResults, Output, counted};
use crate::{backend, report};

/// How much a terminal is shown unless `--limit` says otherwise.
const TERMINAL_FILES: usize = 25;
const TERMINAL_LINES: usize = 10;
/// Versions of a file that show the same lines are printed once, so more of them fit.
const TERMINAL_VERSIONS: usize = 500;

pub(super) fn run(args: &SearchArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let mut request = request(args, out);
    // A faulty query is the first thing to mend, wherever the index is.
    let query = Query::parse(&request.q)?;
    let reads = Reads::by(&query, args.rev.as_deref());
    let history = query.needs_history().then(|| open(&query, common, out)).transpose()?;
    let shows_commits = !(args.files_with_matches || args.count || args.vimgrep);
    if let Some(backend) = &history
        && query.lists_commits()
        && shows_commits
        && !args.json
    {
        return print_commits(&**backend, &request, out);
    }
    let joins_versions =
        out.is_terminal && query.names_revisions() && !(args.json || args.count || args.vimgrep);
    if joins_versions && args.limit.is_none() {
        request.limit = TERMINAL_VERSIONS;
    }

    let mut printer = LinePrinter { has_context: args.context > 0, follows_lines: false };
    let (mut total, mut json) = (0, None);
    let mut versions = Vec::new();
    let mut print = |total_files, files: Vec<File>, out: &mut Output| {
        total = total_files;
        if args.json && json.is_none() {
            json = Some(JsonResults::begin(out, &request.q, total)?);
        }
        if joins_versions {
            versions.extend(files);
            return Ok(());
        }
        files.iter().try_for_each(|file| match &mut json {
            Some(results) => results.add(out, file),
            None if args.files_with_matches => write_title(file, out),
            None if args.count => write_count(file, out),
            None if args.vimgrep => write_vimgrep(file, out),
            None => printer.write(file, out),
        })
    };
    let causes = match &history {
        Some(backend) => backend.search(&request, &mut |total, files| print(total, files, out)),
        None => backend::search(&request, common, reads, out, print),
    };
    versions.dedup_by(join_versions);
    versions.iter().try_for_each(|file| printer.write(file, out))?;
    let causes = causes?;

    // Commits may match although their files are gone.
    let has_commits = query.lists_commits() || total == 0 && causes.is_empty();
    if let Some(backend) = history.as_ref().filter(|_| query.needs_changes())
        && !(has_commits && (shows_commits || args.json))
    {
        let past_the_end = SearchRequest { offset: usize::MAX, ..request.clone() };
        let CommitsEnd { notes, .. } = backend.commits(&past_the_end, &mut |_| Ok(()))?;
        out.flush()?;
        notes.iter().for_each(|note| report::note(note));
    }
    let history = history.filter(|_| has_commits);
    let shown = request.places(total);
    if let Some(mut results) = json {
        if let Some(backend) = history {
            results.begin_commits(out)?;
            let end = backend.commits(&request, &mut |found| results.add(out, &found))?;
            results.end_commits(out, end.total, &end.notes, &causes)?;
            return end.ensure_whole().map(|()| Outcome::of(total + end.total));
        }
        results.end(out, &causes)?;
    } else if let Some(backend) = history.filter(|_| shows_commits) {
        return print_commits(&*backend, &request, out);
    } else if total == 0 {
        causes.iter().for_each(|cause| report::note(&cause.to_string()));
        if causes.is_empty() && out.is_terminal {
            report::note(&format!("No file matches. {}", report::WHERE));
        }
    } else if out.is_terminal && shown.len() < total {
        write_footer(&shown, total, "file", out)?;
    }
    Ok(Outcome::of(total))
}

/// For a query about history. An index on this machine first gets the changes that it needs.
fn open(query: &Query, common: &Common, out: &mut Output) -> Result<Box<dyn Backend>> {
    if common.server.is_some() || !query.needs_changes() {
        return backend::open(common, Reads::History, out);
    }
    let index = fresh::index(common, Reads::History)?;
    if let Err(cause) = update_changes(&index, &UpdateScope::All, None, false, common)
        // Where there is nothing to answer from, opening the index says why.
        && index.source().is_ok()
    {
        report::warning(&format!("the index of changes cannot be updated: {cause:#}"), common);
    }
    Ok(Box::new(backend::open_local(index, out)?))
}

fn print_commits(
    backend: &dyn Backend,
    request: &SearchRequest,
    out: &mut Output,
) -> Result<Outcome> {
    let end = commits::print(backend, request, out)?;
    let shown = request.places(end.total);
    if out.is_terminal && shown.len() < end.total {
        write_footer(&shown, end.total, "commit", out)?;
    }
    out.flush()?;
    end.notes.iter().for_each(|note| report::note(note));
    end.ensure_whole()?;
    if end.total == 0 && out.is_terminal {
        report::note("No commit matches.");
    }
    Ok(Outcome::of(end.total))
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

/// Makes `kept` stand for the `next` version too, with its line numbers, if both read the same.
fn join_versions(next: &mut File, kept: &mut File) -> bool {
    let shown = |file: &File| {
        let lines = file.lines.iter().map(|line| line.text.clone());
        Vec::from_iter(lines.chain(file.commits.iter().map(|it| it.entry.commit.id.clone())))
    };
    let is_named = !next.revisions.is_empty() && !kept.revisions.is_empty();
    let is_same = is_named && next.path == kept.path && shown(next) == shown(kept);
    if is_same {
        next.revision_ranges.append(&mut kept.revision_ranges);
        std::mem::swap(next, kept);
    }
    is_same
}

/// The path, after its revisions as `git grep` has them.
fn write_path(path: &str, revisions: &[String], out: &mut Output) -> io::Result<()> {
    if !revisions.is_empty() {
        out.aside(&format!("{}:", revisions.join(",")))?;
    }
    out.path(path)
}

/// A line with the path. A terminal gets the revisions after it, where they do not hide it.
fn write_title(found: &File, out: &mut Output) -> io::Result<()> {
    if out.is_terminal && !found.revisions.is_empty() {
        out.path(&found.path)?;
        let ranges = RevisionRange::joined(found.revision_ranges.iter().cloned().map(Into::into));
        out.aside(&format!(
            "  in {}",
            Vec::from_iter(ranges.iter().map(ToString::to_string)).join(", ")
        ))?;
    } else {
        write_path(&found.path, &found.revisions, out)?;
    }
    writeln!(out)
}

fn write_count(found: &File, out: &mut Output) -> io::Result<()> {
    write_path(&found.path, &found.revisions, out)?;
    writeln!(out, ":{}", found.lines.len() + found.total_commits)
}

fn write_vimgrep(found: &File, out: &mut Output) -> io::Result<()> {
    let start = |line: u32, column: usize, revisions: &[String], out: &mut Output| {
        out.position(&found.path, line, column)?;
        match revisions {
            [] => Ok(()),
            revisions => out.aside(&format!("[{}] ", revisions.join(","))),
        }
    };
    if found.lines.is_empty() && found.commits.is_empty() {
        start(1, 1, &found.revisions, out)?;
        writeln!(out)?;
    }
    for line in &found.lines {
        for [offset, _] in &line.ranges {
            start(line.number, offset + 1, &found.revisions, out)?;
            out.text(line)?;
            writeln!(out)?;
        }
    }
    for commit in &found.commits {
        start(1, 1, &commit.revisions, out)?;
        commits::write_headline(commit, out)?;
    }
    Ok(())
}

fn write_footer(
    shown: &Range<usize>,
    total: usize,
    noun: &str,
    out: &mut Output,
) -> io::Result<()> {
    let [first, last] = [shown.start + 1, shown.end].map(|place| HumanCount(place as u64));
    if shown.is_empty() {
        out.aside(&format!("--offset is past the end, at {}.", counted(total, noun)))?;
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
        counted(total, noun)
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
                write_path(&found.path, &commit.revisions, out)?;
                write!(out, ":")?;
            } else if commit.revisions != found.revisions {
                out.aside(&format!("[{}] ", commit.revisions.join(",")))?;
            }
            commits::write_headline(commit, out)?;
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
        write_path(&found.path, &found.revisions, out)?;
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

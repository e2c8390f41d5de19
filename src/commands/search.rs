//! `fathom search`.

use std::io::{self, Write};

use anyhow::Result;
use fathom::{Query, RevisionRange};
use fathom_request::json::{self, File, Line, SearchRequest};

use super::{Outcome, commits};
use crate::args::{Common, SearchArgs, Sort};
use crate::fresh::Reads;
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
    let history = query.needs_history().then(|| commits::open(&query, common, out)).transpose()?;
    let shows_commits = !(args.files_with_matches || args.count || args.vimgrep);
    if let Some(backend) = &history
        && query.lists_commits()
        && shows_commits
        && !args.json
    {
        return commits::print(&**backend, &request, out);
    }
    let joins_versions =
        out.is_terminal && query.names_revisions() && !(args.json || args.count || args.vimgrep);
    let is_cut_by_path = joins_versions && args.limit.is_none();
    if is_cut_by_path {
        request.limit = TERMINAL_VERSIONS;
    }

    let mut printer = LinePrinter { has_context: args.context > 0, follows_lines: false };
    let (mut total, mut json) = (0, None);
    let mut versions: Vec<File> = Vec::new();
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
    let mut shown = request.places(total);
    if is_cut_by_path {
        let files = versions.chunk_by(|a, b| a.path == b.path).take(TERMINAL_FILES);
        let count = files.map(<[File]>::len).sum();
        versions.truncate(count);
        (shown.end, request.limit) = (shown.start + count, TERMINAL_FILES);
    }
    versions.dedup_by(join_versions);
    versions.iter().try_for_each(|file| printer.write(file, out))?;
    let causes = causes?;

    // Commits may match although their files are gone.
    let has_commits = query.lists_commits() || total == 0 && causes.is_empty();
    if let Some(backend) = history.as_ref().filter(|_| query.needs_changes())
        && !(has_commits && (shows_commits || args.json))
    {
        commits::print_notes(&**backend, &request, out)?;
    }
    let history = history.filter(|_| has_commits);
    if let Some(mut results) = json {
        if let Some(backend) = history {
            results.begin_commits(out)?;
            let end = backend.commits(&request, &mut |found| results.add(out, &found))?;
            results.end_commits(out, end.total, &end.notes, &causes)?;
            return end.ensure_whole().map(|()| Outcome::of(total + end.total));
        }
        results.end(out, &causes)?;
    } else if let Some(backend) = history.filter(|_| shows_commits) {
        return commits::print(&*backend, &request, out);
    } else if total == 0 {
        causes.iter().for_each(|cause| report::note(&cause.to_string()));
        if causes.is_empty() && out.is_terminal {
            report::note(&format!("No file matches. {}", report::WHERE));
        }
    } else if out.is_terminal && shown.len() < total {
        out.footer(&shown, total, "file")?;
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

/// Makes `kept` stand for the `next` version too, with its line numbers, if both read the same.
fn join_versions(next: &mut File, kept: &mut File) -> bool {
    let shown = |file: &File| {
        let lines = file.lines.iter().map(|line| line.text.clone());
        let commits = file.commits.iter().map(|it| it.entry.commit.id.clone());
        (Vec::from_iter(lines.chain(commits)), file.has_more_lines)
    };
    // A commit that only some revisions have must stay beside those.
    let may_join = |file: &File| {
        !file.revisions.is_empty() && file.commits.iter().all(|it| it.revisions == file.revisions)
    };
    let is_same =
        may_join(next) && may_join(kept) && next.path == kept.path && shown(next) == shown(kept);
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

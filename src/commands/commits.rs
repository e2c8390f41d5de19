//! The commits that `fathom search` finds.

use std::io::{self, Write};

use anyhow::Result;
use fathom::{Query, UpdateScope};
use fathom_request::json::{CommitMatch, SearchRequest};

use super::Outcome;
use super::index::update_changes;
use crate::args::Common;
use crate::backend::{self, Backend};
use crate::fresh::Reads;
use crate::output::Output;
use crate::report;

/// For a query about history. An index on this machine first gets the changes that it needs.
pub(super) fn open(query: &Query, common: &Common, out: &mut Output) -> Result<Box<dyn Backend>> {
    if common.server.is_some() || !query.needs_changes() {
        return backend::open(common, Reads::History, out);
    }
    let local = backend::open_local(common, Reads::History, out)?;
    if let Err(cause) = update_changes(&local.index, &UpdateScope::All, None, false, common) {
        report::warning(&format!("the index of changes cannot be updated: {cause:#}"), common);
    }
    Ok(Box::new(local))
}

/// Prints the commits that `request` finds, each with the lines of its diff that match.
pub(super) fn print(
    backend: &dyn Backend,
    request: &SearchRequest,
    out: &mut Output,
) -> Result<Outcome> {
    let mut is_first = true;
    let end = backend.commits(request, &mut |found| {
        if !std::mem::take(&mut is_first) && out.is_terminal && !found.diffs.is_empty() {
            writeln!(out)?;
        }
        write_headline(&found, out)?;
        write_diffs(&found, out)
    })?;
    let shown = request.places(end.total);
    if out.is_terminal && shown.len() < end.total {
        out.footer(&shown, end.total, "commit")?;
    }
    out.flush()?;
    end.notes.iter().for_each(|note| report::note(note));
    end.ensure_whole()?;
    if end.total == 0 && out.is_terminal {
        report::note("No commit matches.");
    }
    Ok(Outcome::of(end.total))
}

/// Says which changes were not searched, for an answer that is of files.
pub(super) fn print_notes(
    backend: &dyn Backend,
    request: &SearchRequest,
    out: &mut Output,
) -> Result<()> {
    let past_the_end = SearchRequest { offset: usize::MAX, ..request.clone() };
    let end = backend.commits(&past_the_end, &mut |_| Ok(()))?;
    out.flush()?;
    end.notes.iter().for_each(|note| report::note(note));
    Ok(())
}

/// The commit's headline, with the first line of its message that matches in place of its subject.
pub(super) fn write_headline(found: &CommitMatch, out: &mut Output) -> io::Result<()> {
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

/// A terminal gets the hunks under their paths. Elsewhere each line names its commit and path, with
/// `:` if it matches and `-` if it does not, as in grep.
fn write_diffs(found: &CommitMatch, out: &mut Output) -> io::Result<()> {
    for diff in &found.diffs {
        if out.is_terminal {
            out.path(&diff.change.path)?;
            writeln!(out)?;
        }
        for (index, hunk) in diff.hunks.iter().enumerate() {
            if out.is_terminal && index > 0 {
                out.aside("--")?;
                writeln!(out)?;
            }
            for (sign, line) in hunk.lines() {
                let separator = if line.ranges.is_empty() { '-' } else { ':' };
                if !out.is_terminal {
                    write!(out, "{}:", found.entry.commit.short_id())?;
                    let old = diff.change.old.as_ref().filter(|_| sign == '-');
                    out.path(old.map_or(&diff.change.path, |old| &old.path))?;
                    write!(out, "{separator}")?;
                }
                out.number(line.number)?;
                write!(out, "{separator}{sign}")?;
                out.text(line)?;
                writeln!(out)?;
            }
        }
    }
    if found.has_more_lines {
        out.aside("… more lines; --limit 0 shows them")?;
        writeln!(out)?;
    }
    Ok(())
}

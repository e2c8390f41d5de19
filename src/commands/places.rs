//! `fathom where`.

use std::io::{self, IsTerminal, Read, Write};
use std::time::Duration;

use anyhow::{Context, Result};
use fathom::places::{MOST_TEXT_BYTES, check_length};
use fathom_request::json::{Located, Place, WhereRequest};

use super::Outcome;
use crate::args::{Common, WhereArgs};
use crate::output::{Output, write_json};
use crate::{backend, report};

pub(super) fn run(args: &WhereArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let text = text(args)?;
    let request = WhereRequest {
        text,
        folder: None,
        reading: args.reading.clone(),
        limit: args.limit,
        project: args.project.clone(),
        rev: args.rev.clone(),
    };
    let items = backend::places(request, Duration::from_secs(args.timeout), common, out)?;
    if args.json {
        write_json(out, &items)?;
    } else {
        write_items(&items, out)?;
    }
    out.flush()?;
    if items.iter().any(|item| item.has_more) && !args.json {
        report::note("there are more places; --limit shows them");
    }
    let unanswered = items.iter().filter(|it| it.places.is_empty() && !it.is_complete).count();
    if unanswered > 1 {
        let all = items.len();
        report::note(&format!(
            "a limit left {unanswered} of {all} items without a place; give less text, or a longer --timeout"
        ));
    } else if items.iter().any(|item| !item.is_complete) {
        report::note("not every candidate was read, so a better place may exist");
    }
    let found = items.iter().map(|item| item.places.len()).sum();
    Ok(if unanswered > 0 { Outcome::Incomplete } else { Outcome::of(found) })
}

/// Reads no further than the limit, so that an endless input is refused too.
fn text(args: &WhereArgs) -> Result<String> {
    let mut bytes = args.text.join(" ").into_bytes();
    if args.text.is_empty() {
        if io::stdin().is_terminal() {
            report::note("paste the text, and end it with Ctrl-D");
        }
        let mut input = io::stdin().take(MOST_TEXT_BYTES as u64 + 1);
        input.read_to_end(&mut bytes).context("cannot read standard input")?;
    }
    check_length(bytes.len())?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Each place is a line as compilers print it. Where there are several items, each has a heading.
fn write_items(items: &[Located], out: &mut Output) -> io::Result<()> {
    for (index, item) in items.iter().enumerate() {
        if items.len() > 1 {
            if index > 0 && out.is_terminal {
                writeln!(out)?;
            }
            // The mark keeps an editor from taking a frame's own path for a place.
            out.heading(&format!("> {}", item.input.lines().next().unwrap_or_default().trim()))?;
        }
        item.places.iter().try_for_each(|place| write_place(place, out))?;
    }
    Ok(())
}

fn write_place(place: &Place, out: &mut Output) -> io::Result<()> {
    out.path(&place.path)?;
    write!(out, ":")?;
    out.number(place.line)?;
    write!(out, ":")?;
    out.aside(if place.cut_before > 0 { "…" } else { "" })?;
    out.marked(&place.text, &place.ranges, place.how == "definition")?;
    out.aside(if place.cut_after > 0 { "…" } else { "" })?;
    if out.is_terminal {
        out.aside(&format!("  {}", place.how))?;
        out.scope(place.scope.as_deref().filter(|_| place.how != "definition"))?;
    }
    if let Some(note) = &place.note {
        out.aside(&format!("  ({note})"))?;
    }
    writeln!(out)
}

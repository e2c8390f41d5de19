//! `fathom goto`, `hover`, `uses`, `callers` and its kin, and `path`.

mod text;

use std::io::{self, Write};
use std::time::Duration;

use anyhow::Result;
use fathom::navigation::{Relationship, UseFilter};
use fathom_request::json::{CallPathRequest, Summary};
use fathom_request::navigation::Answer;
use serde::Serialize;

use super::Outcome;
use crate::args::{CallPathArgs, Common, NavigationArgs, TargetArgs, TreeArgs, UsesArgs};
use crate::backend::{self, Backend};
use crate::fresh::Reads;
use crate::output::{Output, counted, write_json};
use crate::{paths, report};

/// Further notes are only counted.
const MOST_NOTES: usize = 10;

fn open(args: &NavigationArgs, common: &Common, out: &mut Output) -> Result<Box<dyn Backend>> {
    backend::open(common, Reads::at(args.rev.as_deref()), out)
}

pub(super) fn goto(args: &TargetArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let backend = open(&args.navigation, common, out)?;
    let answer = backend.goto(&paths::target(args, &*backend)?)?;
    // The best place is of use although others may be missing.
    let answer = Answer { is_complete: true, ..answer };
    show(answer, &args.navigation, common, out, text::targets)
}

pub(super) fn hover(args: &TargetArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let backend = open(&args.navigation, common, out)?;
    let hover = backend.hover(&paths::target(args, &*backend)?)?;
    if args.navigation.json {
        write_json(out, &hover)?;
    } else {
        text::hover(&hover, out)?;
    }
    explain(&hover.summary, &args.navigation, common, out)?;
    Ok(Outcome::of(hover.summary.target.iter().count()))
}

pub(super) fn uses(args: &UsesArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let backend = open(&args.target.navigation, common, out)?;
    let mut filter = UseFilter::default();
    (filter.family, filter.role) = (args.family, args.role);
    filter.path = args.path.as_deref().map(|glob| paths::filter(glob, &out.folder));
    let answer = backend.uses(&paths::target(&args.target, &*backend)?, &filter)?;
    show(answer, &args.target.navigation, common, out, text::uses)
}

pub(super) fn tree(
    args: &TreeArgs,
    relationship: Relationship,
    common: &Common,
    out: &mut Output,
) -> Result<Outcome> {
    let backend = open(&args.target.navigation, common, out)?;
    let asked = paths::target(&args.target, &*backend)?;
    let answer = backend.related(&asked, relationship, args.depth)?;
    show(answer, &args.target.navigation, common, out, |nodes, is_for_people, out| {
        text::tree(nodes, relationship, is_for_people, out)
    })
}

pub(super) fn call_path(args: &CallPathArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let NavigationArgs { rev, arch, json, .. } = &args.navigation;
    let backend = open(&args.navigation, common, out)?;
    let written = |target| paths::written_target(target, rev.as_deref(), &*backend);
    let (from, to) = (written(&args.from)?, written(&args.to)?);
    let asked = CallPathRequest { from, to, rev: rev.clone(), arch: arch.clone() };
    let found = backend.call_path(&asked, Duration::from_secs(args.timeout))?;
    if *json {
        write_json(out, &found.items)?;
    } else {
        text::steps(&found.items, out)?;
    }
    out.flush()?;
    if found.items.is_empty() && found.is_complete {
        let (from, to) = (&found.from.qualified_name, &found.to.qualified_name);
        report::note(&format!("no chain of calls leads from {from} to {to}"));
    }
    list_notes(&found.notes);
    Ok(if found.is_complete { Outcome::of(found.items.len()) } else { Outcome::Incomplete })
}

/// `write` is told whether people are to read the items, and not an editor or a script.
fn show<T: Serialize>(
    answer: Answer<T>,
    args: &NavigationArgs,
    common: &Common,
    out: &mut Output,
    write: impl FnOnce(&[T], bool, &mut Output) -> io::Result<()>,
) -> Result<Outcome> {
    let items: Vec<T> = answer.items.collect();
    if args.json {
        write_json(out, &items)?;
    } else {
        write(&items, out.is_terminal && !args.vimgrep, out)?;
    }
    explain(&answer.summary, args, common, out)?;
    Ok(if answer.is_complete { Outcome::of(items.len()) } else { Outcome::Incomplete })
}

/// Says, after the answer, what it could not see.
fn explain(
    summary: &Summary,
    args: &NavigationArgs,
    common: &Common,
    out: &mut Output,
) -> io::Result<()> {
    out.flush()?;
    if let Some(rev) = args.rev.as_ref().filter(|_| summary.is_unindexed) {
        let message =
            format!("{rev} is not indexed, so lines of other files are the working tree's");
        report::warning(&message, common);
    }
    list_notes(&summary.notes);
    Ok(())
}

fn list_notes(notes: &[String]) {
    notes.iter().take(MOST_NOTES).for_each(|note| report::note(note));
    if notes.len() > MOST_NOTES {
        report::note(&format!("and {}", counted(notes.len() - MOST_NOTES, "more note")));
    }
}

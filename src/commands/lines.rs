//! `fathom lines`.

use std::io::Write;

use anyhow::Result;
use fathom::{LineOptions, Query, SearchOptions};

use super::Outcome;
use crate::args::{Common, LinesArgs};
use crate::output::{Inert, JsonResults, Output};
use crate::{json, locate};

pub(super) fn run(args: &LinesArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let query = Query::parse(&args.query)?;
    let index = locate::index(common)?;
    let snapshot = index.snapshot()?;
    let path = locate::path(&args.path, &index, &snapshot);

    let mut options = SearchOptions::default();
    options.ignore_case = args.ignore_case;
    let mut lines = snapshot.lines(&query, &path, &options, &LineOptions::default())?;
    if args.no_scope {
        lines.iter_mut().for_each(|line| line.scope = None);
    }
    let outcome = Outcome::of(lines.len());

    if args.json {
        let mut results = JsonResults::begin(out, query.text(), usize::from(!lines.is_empty()))?;
        if !lines.is_empty() {
            results.add(out, &json::File::new(snapshot.file(&path)?, lines))?;
        }
        results.end(out)?;
        return Ok(outcome);
    }
    let heading = out.palette.heading;
    writeln!(out, "{heading}Lines Matching {}{heading:#}", Inert(query.text()))?;
    for line in &lines {
        out.number(line.number)?;
        write!(out, " ")?;
        out.text(line)?;
        out.scope(line)?;
        writeln!(out)?;
    }
    Ok(outcome)
}

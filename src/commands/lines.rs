//! `fathom lines`.

use std::io::Write;

use anyhow::Result;
use fathom_request::json::{LinesRequest, PathRequest};

use super::Outcome;
use crate::args::{Common, LinesArgs};
use crate::fresh::Reads;
use crate::output::{JsonResults, Output};
use crate::{backend, paths};

pub(super) fn run(args: &LinesArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let reads = Reads::by(&fathom::Query::parse(&args.query)?, args.file.rev.as_deref());
    let backend = backend::open(common, reads, out)?;
    let PathRequest { path, rev } =
        paths::file(&args.file.path, args.file.rev.as_deref(), &*backend);
    let mut found = backend.lines(&LinesRequest {
        q: args.query.clone(),
        path,
        rev,
        width: out.width().filter(|_| !args.json),
        ignore_case: args.ignore_case,
        context: 0,
    })?;
    if args.no_scope {
        found.iter_mut().flat_map(|file| &mut file.lines).for_each(|line| line.scope = None);
    }
    let total_files = usize::from(found.is_some());
    let outcome = Outcome::of(total_files);

    if args.json {
        let mut results = JsonResults::begin(out, &args.query, total_files)?;
        found.iter().try_for_each(|file| results.add(out, file))?;
        results.end(out, &[])?;
        return Ok(outcome);
    }
    out.heading(&format!("Lines Matching {}", args.query))?;
    for line in found.iter().flat_map(|file| &file.lines) {
        out.number(line.number)?;
        write!(out, " ")?;
        out.text(line)?;
        out.scope(line.scope.as_deref())?;
        writeln!(out)?;
    }
    Ok(outcome)
}

//! `fathom symbols`.

use std::io::Write;

use anyhow::Result;

use super::Outcome;
use crate::args::{Common, SymbolsArgs};
use crate::output::{Inert, Output, write_json};
use crate::{json, locate};

pub(super) fn run(args: &SymbolsArgs, common: &Common, out: &mut Output) -> Result<Outcome> {
    let index = locate::index(common)?;
    let snapshot = index.snapshot()?;
    let symbols = snapshot.symbols(&locate::path(&args.path, &index, &snapshot))?;
    let outcome = Outcome::of(symbols.len());
    if args.json {
        write_json(out, &symbols.into_iter().map(json::Symbol::from).collect::<Vec<_>>())?;
        return Ok(outcome);
    }

    let (number, name) = (out.palette.number, out.palette.heading);
    let width = symbols.last().map_or(0, |last| last.line.to_string().len());
    for symbol in &symbols {
        write!(out, "{number}{:>width$}{number:#} {:11} ", symbol.line, symbol.kind)?;
        write!(out, "{name}{}{name:#}", Inert(&symbol.name))?;
        if let Some(container) = &symbol.container {
            out.aside(&format!(" in {container}"))?;
        }
        if symbol.end_line > symbol.line {
            out.aside(&format!(", to line {}", symbol.end_line))?;
        }
        writeln!(out)?;
    }
    Ok(outcome)
}

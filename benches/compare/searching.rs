//! One-shot searches, process start included, beside a ripgrep scan for the same words.

use std::num::NonZeroUsize;
use std::process::Command;

use anyhow::{Context, Result};
use fathom_query::{Field, Piece, Query, Term, Value};
use regex_syntax::escape;

use crate::measure::{Cost, Exit, output, yardstick};
use crate::scratch::Scratch;
use crate::table::{Table, figure};

struct Search {
    milliseconds: f64,
    files: u64,
}

pub(crate) fn compare(scratch: &Scratch, queries: &[String], runs: NonZeroUsize) -> Result<Table> {
    let mut table =
        Table::new(&["Search", "Fathom ms", "Files", "rg ms", "rg files", "rg over Fathom"]);
    let mut ratios = Vec::new();
    for query in queries {
        let files = total_files(scratch, query)?;
        let fathom = Search::time(fathom_search(scratch, query), files, runs)?;
        let mut cells = fathom.cells();
        match yardstick(scan(scratch, &fathom_query::parse(query)?, runs)) {
            Ok(ripgrep) => {
                let ratio = ripgrep.milliseconds / fathom.milliseconds;
                cells.extend(ripgrep.cells());
                cells.push(figure(ratio));
                ratios.push(ratio);
            }
            Err(absence) => cells.push(absence.to_owned()),
        }
        table.row(&format!("`{query}`"), cells);
    }
    if let Some(least) = ratios.iter().copied().reduce(f64::min) {
        let mean = (ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / ratios.len() as f64).exp();
        for (label, ratio) in [("Geometric mean", mean), ("Least", least)] {
            table.row(label, std::iter::repeat_n(String::new(), 4).chain([figure(ratio)]));
        }
    }
    Ok(table)
}

/// How many files Fathom finds.
pub(crate) fn total_files(scratch: &Scratch, query: &str) -> Result<u64> {
    let printed = output(fathom_search(scratch, query).arg("--json"))?;
    let answer: serde_json::Value =
        serde_json::from_slice(&printed).context("`fathom search --json` printed no JSON")?;
    answer["total_files"].as_u64().context("`fathom search --json` gave no total_files")
}

fn fathom_search(scratch: &Scratch, query: &str) -> Command {
    // The space keeps a leading negation from being read as a flag.
    let query = if query.starts_with('-') { format!(" {query}") } else { query.to_owned() };
    let mut command = scratch.fathom("search");
    command.args(["--limit", "25", &query]);
    command
}

impl Search {
    fn time(mut command: Command, files: u64, runs: NonZeroUsize) -> Result<Search> {
        let cost = Cost::median(runs, || Cost::of(&mut command, Exit::FoundOrNot))?;
        Ok(Search { milliseconds: cost.wall_seconds * 1e3, files })
    }

    fn cells(&self) -> Vec<String> {
        vec![figure(self.milliseconds), self.files.to_string()]
    }
}

/// Has ripgrep count the lines that hold any term of `query`, or list the files if no term is
/// about content. It knows neither AND nor definitions, so it often finds more files.
fn scan(scratch: &Scratch, query: &Query, runs: NonZeroUsize) -> Result<Search> {
    let patterns = patterns(query);
    let ripgrep = || {
        let mut command = Command::new("rg");
        command.args(["--no-config", "-uu", if patterns.is_empty() { "--files" } else { "-c" }]);
        command.args(patterns.iter().flat_map(|pattern| ["-e", pattern])).arg(&scratch.source);
        command
    };
    let files = output(ripgrep().arg("--null"))?.iter().filter(|&&byte| byte == 0).count();
    Search::time(ripgrep(), files as u64, runs)
}

fn patterns(query: &Query) -> Vec<String> {
    match query {
        Query::Term(term) => pattern(term).into_iter().collect(),
        Query::And(members) | Query::Or(members) => members.iter().flat_map(patterns).collect(),
        Query::Not(_) => Vec::new(),
    }
}

/// The regex that a user of ripgrep would write for `term`.
fn pattern(term: &Term) -> Option<String> {
    let source = match &term.value {
        Value::Quoted { text, .. } if term.field == Field::Text => escape(text),
        Value::Plain(text) | Value::Quoted { text, .. } | Value::Fuzzy { word: text, .. } => {
            text.split_whitespace().map(escape).collect::<Vec<_>>().join(r"\s+")
        }
        Value::Wildcard(pieces) => pieces
            .iter()
            .map(|piece| match piece {
                Piece::Literal(text) => escape(text),
                Piece::AnyOne => r"\w".to_owned(),
                Piece::AnyRun => r"\w*".to_owned(),
            })
            .collect(),
        Value::Regex(source) => source.clone(),
        Value::Range { low, high, .. } => escape(low.as_ref().or(high.as_ref())?),
        Value::Group(_) | Value::Pattern(_) => return None,
    };
    // A Unicode word boundary would push ripgrep off its fastest engine.
    let whole_word = format!(r"(?-u:\b)(?:{source})(?-u:\b)");
    match term.field {
        Field::Text | Field::Re => Some(source),
        Field::Defs | Field::Refs | Field::Decls => Some(whole_word),
        Field::Full => Some(format!("(?i:{whole_word})")),
        _ => None,
    }
}

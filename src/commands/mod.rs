//! One module for each command.

mod cache;
mod check;
mod commits;
mod copy;
mod grep;
mod history;
mod import;
mod index;
mod indexer;
mod layout;
mod lines;
mod lsp;
mod man_pages;
mod mcp;
mod navigate;
mod news;
mod places;
mod releases;
mod search;
mod serve;
mod status;
mod symbols;
mod tags;

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use fathom::navigation::Relationship;

use crate::args::{Args, Command};
use crate::output::Output;
pub(crate) use news::warnings;

/// How a command that did not fail ended.
#[derive(Clone, Copy)]
pub(crate) enum Outcome {
    Found,
    NothingFound,
    /// What was found is printed, and so is why more may be missing.
    Incomplete,
}

impl Outcome {
    fn of(count: usize) -> Outcome {
        if count > 0 { Outcome::Found } else { Outcome::NothingFound }
    }
}

pub(crate) fn run(Args { command, common }: &Args) -> Result<Outcome> {
    let mut out = Output::new(common.color);
    let outcome = match command {
        Command::Index(args) if indexer::is_meant(args) => indexer::run(args, common, &mut out),
        Command::Index(args) => index::run(args, common, &mut out),
        Command::Serve(args) => serve::run(args, common, &mut out),
        Command::Search(args) => search::run(args, common, &mut out),
        Command::Grep(options) => {
            // Its threads could not write while this locks standard output.
            drop(out);
            return grep::run(options, common);
        }
        Command::Lines(args) => lines::run(args, common, &mut out),
        Command::Where(args) => places::run(args, common, &mut out),
        Command::Symbols(args) => symbols::run(args, common, &mut out),
        Command::Goto(args) => navigate::goto(args, common, &mut out),
        Command::Hover(args) => navigate::hover(args, common, &mut out),
        Command::Uses(args) => navigate::uses(args, common, &mut out),
        Command::Callers(args) => navigate::tree(args, Relationship::Callers, common, &mut out),
        Command::Callees(args) => navigate::tree(args, Relationship::Callees, common, &mut out),
        Command::Overrides(args) => navigate::tree(args, Relationship::Overrides, common, &mut out),
        Command::Derived(args) => navigate::tree(args, Relationship::Derived, common, &mut out),
        Command::Bases(args) => navigate::tree(args, Relationship::Bases, common, &mut out),
        Command::Implementations(args) => {
            navigate::tree(args, Relationship::Implementations, common, &mut out)
        }
        Command::TypeOf(args) => navigate::tree(args, Relationship::TypeOf, common, &mut out),
        Command::Path(args) => navigate::call_path(args, common, &mut out),
        Command::Log(args) => history::log(args, common, &mut out),
        Command::Blame(args) => history::blame(args, common, &mut out),
        Command::Timeline(args) => releases::timeline(args, common, &mut out),
        Command::Contains(args) => releases::contains(args, common, &mut out),
        Command::Compare(args) => releases::compare(args, common, &mut out),
        Command::Mcp { source } => {
            // The protocol has standard output to itself, and could not write while this locks it.
            drop(out);
            return mcp::run(source.as_deref(), common);
        }
        Command::Lsp(args) => {
            drop(out);
            return lsp::run(args, common);
        }
        Command::Tags(args) => tags::run(args, common, &mut out),
        #[cfg(target_os = "linux")]
        Command::Watch => crate::fresh::watcher::run(common).map(|()| Outcome::Found),
        Command::Status(args) => status::run(args, common, &mut out),
        Command::Check => check::run(common, &mut out),
        Command::Cache(command) => cache::run(command, &mut out),
        Command::Copy(args) => copy::run(args, common, &mut out),
        Command::ImportOpengrok(args) => import::run(args, common, &mut out),
        Command::Completions { shell } => {
            // The generator panics on a failed write, so it gets a buffer.
            let mut script = Vec::new();
            clap_complete::generate(*shell, &mut Args::command(), "fathom", &mut script);
            out.write_all(&script)?;
            Ok(Outcome::Found)
        }
        Command::ManPages { folder } => man_pages::run(folder),
    }?;
    out.flush()?;
    Ok(outcome)
}

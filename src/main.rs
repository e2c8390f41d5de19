//! The `fathom` program.

mod args;
mod commands;
mod json;
mod locate;
mod output;
mod report;

use std::process::ExitCode;

use clap::Parser;

fn main() -> ExitCode {
    // Only test builds have fail points; they read theirs from the environment.
    let _scenario = fail::has_failpoints().then(fail::FailScenario::setup);
    let args = args::Args::parse();
    match commands::run(&args) {
        Ok(commands::Outcome::Found) => ExitCode::SUCCESS,
        Ok(commands::Outcome::NothingFound) => ExitCode::from(1),
        Err(error) if report::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            report::error(&error, &args.common);
            ExitCode::from(2)
        }
    }
}

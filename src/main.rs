//! The `fathom` program.

mod args;
mod backend;
mod commands;
mod fresh;
mod locate;
mod logging;
mod output;
mod paths;
mod report;
mod resources;
mod setup;

use std::process::ExitCode;

/// The system's allocator takes a tenth of the time of a search.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    // Only test builds have fail points; they read theirs from the environment.
    let _scenario = fail::has_failpoints().then(fail::FailScenario::setup);
    let args = args::Args::read();
    if matches!(
        args.command,
        args::Command::Serve(_) | args::Command::Mcp { .. } | args::Command::Lsp(_)
    ) {
        resources::prepare_for_serving();
    }
    match commands::run(&args) {
        Ok(commands::Outcome::Found) => ExitCode::SUCCESS,
        Ok(commands::Outcome::NothingFound) => ExitCode::from(1),
        Ok(commands::Outcome::Incomplete) => ExitCode::from(2),
        Err(error) if report::is_closed_pipe(&error) => ExitCode::SUCCESS,
        Err(error) => {
            report::error(&error, &args.common);
            ExitCode::from(2)
        }
    }
}

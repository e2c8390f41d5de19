//! Runs a program that reaches a server: it may ask no questions, and has a time limit.

use std::ffi::OsStr;
use std::process::Command;

use fathom_vcs::process::{self, Failure, Limits};

/// Git asks on the terminal whatever its input is, unless it is told not to.
const NO_PROMPTS: [(&str, &str); 2] = [("GIT_TERMINAL_PROMPT", "0"), ("GCM_INTERACTIVE", "never")];
/// Git sets these for its hooks, from which `fathom index` may be run.
const OTHER_REPOSITORY: [&str; 8] = [
    "GIT_DIR",
    "GIT_COMMON_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_NAMESPACE",
    "GIT_OBJECT_DIRECTORY",
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_QUARANTINE_PATH",
];

/// Git's housekeeping would otherwise outlive the fetch, and the server.
pub(super) const IN_FOREGROUND: [&str; 4] =
    ["-c", "gc.autoDetach=false", "-c", "maintenance.autoDetach=false"];

pub(super) fn git() -> Command {
    let mut git = command("git");
    git.args(IN_FOREGROUND);
    git
}

/// A command that works on no repository but the one that it is given.
pub(super) fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    for name in OTHER_REPOSITORY {
        command.env_remove(name);
    }
    command.envs(NO_PROMPTS);
    command
}

/// Gives what the program printed, or why it failed without any of `secrets`.
pub(super) fn run(
    command: &mut Command,
    limits: &Limits,
    secrets: &[String],
) -> Result<String, String> {
    let name = command.get_program().to_string_lossy().into_owned();
    match process::run(command, limits, secrets) {
        Ok(output) => Ok(String::from_utf8_lossy(&output.bytes).into_owned()),
        Err(Failure::NotStarted(cause)) => Err(format!("cannot run `{name}`: {cause}")),
        Err(Failure::Status(status)) => Err(format!("`{name}` ended with {status}")),
        Err(failure @ Failure::TooSlow(_)) => Err(format!("{failure} (timeout_seconds)")),
        Err(failure) => Err(failure.to_string()),
    }
}

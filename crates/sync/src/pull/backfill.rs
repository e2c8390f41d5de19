//! Fetches the trees of a clone that was made without them, which logs and blame need.

use std::path::Path;

use fathom_vcs::git::{Layout, spell};
use fathom_vcs::process::Limits;

use super::child;

/// All trees, and the versions of all files but large ones.
const FILTER: &str = "blob:limit=1m";

/// Whether a command is `git pull` with no flag that overrides a setting of the checkout.
pub(super) fn is_plain_pull(program: &Path, arguments: &[String]) -> bool {
    const FLAGS: [&str; 6] = ["--ff-only", "--quiet", "-q", "--rebase", "--prune", "--tags"];
    let is_plain = |argument: &String| !argument.starts_with('-') || FLAGS.contains(&&**argument);
    program.file_stem().is_some_and(|name| name == "git")
        && arguments.first().is_some_and(|verb| verb == "pull")
        && arguments.iter().all(is_plain)
}

/// Runs `git` with the checkout's own settings, so it may only follow a plain pull.
pub(super) fn trees(git: &Path, folder: &Path, limits: &Limits) -> Result<(), String> {
    let Some(config) = Layout::of_work_tree(folder).map(|it| it.config()) else { return Ok(()) };
    let remotes = config.sections_by_name("remote").into_iter().flatten();
    let without_trees = remotes
        .filter(|it| it.value("partialclonefilter").is_some_and(|it| spell(&it).contains("tree:")));
    for name in without_trees
        .filter_map(|it| it.header().subsection_name().map(|it| spell(it).into_owned()))
    {
        let run = |args: &[&str]| {
            child::run(
                child::command(git).args(child::IN_FOREGROUND).args(args).current_dir(folder),
                limits,
                &[],
            )
        };
        // Later pulls then bring their own trees, and none repeats a fetch that takes too long.
        run(&["config", "--", &format!("remote.{name}.partialclonefilter"), FILTER])?;
        let filter = format!("--filter={FILTER}");
        run(&["fetch", "--quiet", "--refetch", "--no-recurse-submodules", &filter, "--", &name])?;
    }
    Ok(())
}

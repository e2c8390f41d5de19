//! Fetches the trees of a clone that was made without them, which logs and blame need.

use std::path::Path;

use fathom_vcs::git::{Layout, spell};
use fathom_vcs::process::Limits;

use super::child::{self, git};

/// All trees, and the versions of all files but large ones.
const FILTER: &str = "blob:limit=1m";

/// Runs Git with the checkout's own settings, so it is only for one in which Git has just pulled.
pub(super) fn trees(folder: &Path, limits: Limits<'_>) -> Result<(), String> {
    let Some(config) = Layout::of_work_tree(folder).map(|it| it.config()) else { return Ok(()) };
    let remotes = config.sections_by_name("remote").into_iter().flatten();
    let without_trees = remotes
        .filter(|it| it.value("partialclonefilter").is_some_and(|it| spell(&it).contains("tree:")));
    for name in without_trees
        .filter_map(|it| it.header().subsection_name().map(|it| spell(it).into_owned()))
    {
        let run = |args: &[&str]| child::run(git().args(args).current_dir(folder), limits, &[]);
        let filter = format!("--filter={FILTER}");
        run(&["fetch", "--quiet", "--refetch", "--no-recurse-submodules", &filter, "--", &name])?;
        // Later pulls then bring their own trees.
        run(&["config", "--", &format!("remote.{name}.partialclonefilter"), FILTER])?;
    }
    Ok(())
}

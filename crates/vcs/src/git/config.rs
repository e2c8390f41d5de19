//! Git's settings as Git itself would see them in a repository: see git-config(1).

use std::env;
use std::path::PathBuf;

use gix_config::file::includes::{self, conditional};
use gix_config::file::{Metadata, init};
use gix_config::path::interpolate;
use gix_config::{File, Source};
use gix_ref::FullName;

use super::{Layout, Objects, read_regular};

/// Where the settings of the system, the user and the repository would be, the weakest first.
pub fn config_files(layout: Option<&Layout>) -> impl Iterator<Item = (Source, PathBuf)> {
    // gix-config's own list of sources would run `git` to find one more.
    let shared = [Source::System, Source::Git, Source::User]
        .map(|source| Some((source, source.storage_location(&mut |name| env::var_os(name))?)));
    let has_own = |layout: &&Layout| {
        matches!(layout.config().boolean("extensions.worktreeConfig"), Ok(Some(true)))
    };
    let own = [
        layout.map(|layout| (Source::Local, layout.common.join("config"))),
        layout.filter(has_own).map(|it| (Source::Worktree, it.own.join("config.worktree"))),
    ];
    shared.into_iter().chain(own).flatten()
}

/// The settings of the system, the user, the repository and the environment, with their includes.
pub fn effective_config(layout: Option<&Layout>) -> Result<File, String> {
    let files = config_files(layout).filter(|(_, file)| file.is_file());
    let files = files.map(|(source, file)| Metadata::from(source).at(file));

    let (home, branch) = (env::home_dir(), layout.and_then(branch));
    // Outside a repository no `gitdir:` condition holds, but gix-config asks for a folder anyway.
    let git_dir = layout.map_or("/".as_ref(), |layout| layout.own.as_path());
    let conditions = conditional::Context {
        git_dir: Some(git_dir),
        branch_name: branch.as_ref().map(FullName::as_ref),
    };
    let paths = interpolate::Context { home_dir: home.as_deref(), ..Default::default() };
    let options = init::Options {
        includes: includes::Options::follow(paths, conditions),
        ..Default::default()
    };
    let read = || {
        let unresolved = init::Options::default();
        let mut config = File::from_paths_metadata(files, unresolved)?.unwrap_or_default();
        config.append(File::from_env(unresolved)?.unwrap_or_default())?;
        // Only now, since a `hasconfig:` in the user's file asks about the repository's remotes.
        config.resolve_includes(options)?;
        Ok(config)
    };
    read().map_err(|cause: Box<dyn std::error::Error>| cause.to_string())
}

/// The file of ignore patterns that holds for all of a user's repositories.
pub fn excludes_file(config: &File) -> Option<PathBuf> {
    user_file(config, "core.excludesFile", "ignore")
}

/// The file that the setting `key` names, or else the one called `usual` among the user's own.
pub(super) fn user_file(config: &File, key: &str, usual: &str) -> Option<PathBuf> {
    let home = env::home_dir();
    let Some(file) = config.path(key) else {
        let named = env::var_os("XDG_CONFIG_HOME").filter(|folder| !folder.is_empty());
        let folder = named.map(PathBuf::from).or_else(|| Some(home?.join(".config")))?;
        return Some(folder.join("git").join(usual));
    };
    file.interpolate(interpolate::Context { home_dir: home.as_deref(), ..Default::default() }).ok()
}

/// The branch that is checked out, for `onbranch:` conditions.
fn branch(layout: &Layout) -> Option<FullName> {
    let head = String::from_utf8(read_regular(&layout.own.join("HEAD"))?).ok()?;
    let name = match head.strip_prefix("ref: refs/heads/")?.trim_end() {
        // A repository with a reftable keeps its real HEAD there.
        ".invalid" => Objects::open(layout.work_tree.as_ref()?).ok()?.head().ok()?.branch?,
        name => name.to_owned(),
    };
    format!("refs/heads/{name}").try_into().ok()
}

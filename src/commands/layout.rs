//! Finds where the files of an index lie on disk, for the commands that serve editors.

use std::path::{Path, PathBuf};

use anyhow::Result;
use fathom_engine::Config;
use fathom_lsp::Layout;
use ignore::WalkBuilder;
use ignore::gitignore::GitignoreBuilder;

use crate::paths;

/// A place with several names has the first, in the order in which an update finds them.
pub(super) fn layout(source: PathBuf, config: &Config) -> Result<Layout> {
    let projects = config.projects.iter().filter_map(|it| Some((&it.name, it.path.as_ref()?)));
    let mut elsewhere: Vec<_> = projects
        .chain(config.folders.iter().map(|it| (&it.at, &it.path)))
        .filter_map(|(path, location)| Some((path.clone(), location.canonicalize().ok()?)))
        .collect();
    for (target, path) in links(&source, &config.index.follow)? {
        if !elsewhere.iter().map(|it| &it.1).chain([&source]).any(|it| target.starts_with(it)) {
            elsewhere.push((path, target));
        }
    }
    Ok(Layout { source, elsewhere })
}

/// The target and the path of each link that `globs` match, sorted.
fn links(source: &Path, globs: &[String]) -> Result<Vec<(PathBuf, String)>> {
    let (mut followed, mut depth) = (GitignoreBuilder::new(source), 0);
    for glob in globs {
        followed.add_line(None, glob)?;
        let is_anchored = glob.starts_with('/') && !glob.contains("**");
        depth = depth.max(if is_anchored { glob.matches('/').count() } else { usize::MAX });
    }
    let followed = followed.build()?;
    let mut walk = WalkBuilder::new(source);
    walk.standard_filters(false).follow_links(true).max_depth(Some(depth));
    walk.filter_entry(move |it| {
        !it.path_is_symlink() || followed.matched(it.path(), it.path().is_dir()).is_ignore()
    });
    let links = walk.build().flatten().filter(|it| it.path_is_symlink());
    let mut links: Vec<_> = links
        .filter_map(|it| Some((it.path().canonicalize().ok()?, paths::within(source, it.path())?)))
        .collect();
    links.sort();
    Ok(links)
}

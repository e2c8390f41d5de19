//! Between paths from the source root, which the index has, and paths from the current folder,
//! which people type and open.

use std::borrow::Cow;
use std::path::{Component, Path, PathBuf};

use anyhow::Result;
use fathom::navigation::Locator;
use fathom_request::json::{PathRequest, TargetRequest};

use crate::args::{NavigationArgs, TargetArgs};
use crate::backend::Backend;

/// The path from `root` to `location`, if that lies within it.
pub(crate) fn within(root: &Path, location: &Path) -> Option<String> {
    let names = location.strip_prefix(root).ok()?.iter().map(|name| name.to_string_lossy());
    Some(names.collect::<Vec<_>>().join("/"))
}

/// The current folder as a path from the root, if it lies within the source.
pub(crate) fn current_folder(source: &Path) -> Option<String> {
    within(source, &Path::new(".").canonicalize().ok()?)
}

/// `path` as seen from `folder`. Both start at the root, and `path` may end in a slash.
pub(crate) fn relative<'a>(folder: &str, path: &'a str) -> Cow<'a, str> {
    if folder.is_empty() {
        return path.into();
    }
    let mut rest = if path == "." { "" } else { path.trim_start_matches("./") };
    let mut names = folder.split('/').peekable();
    while let Some(below) = names.peek().and_then(|it| rest.strip_prefix(it)?.strip_prefix('/')) {
        rest = below;
        names.next();
    }
    let way: String = names.map(|_| "../").chain([rest]).collect();
    if way.is_empty() { "./".into() } else { way.into() }
}

/// The file in the index that `given` names from the current folder or, if there is none, from the
/// source root.
pub(crate) fn file(given: &str, rev: Option<&str>, backend: &dyn Backend) -> PathRequest {
    let at = |path: &str| PathRequest { path: path.to_owned(), rev: rev.map(str::to_owned) };
    let from_here = || {
        let (root, typed) = (backend.source().ok()?, Path::new(given));
        // Another revision has files that are not on disk, and a followed link leads elsewhere.
        let as_typed = without_dots(&Path::new(".").canonicalize().ok()?.join(typed));
        let through_links = || Some(typed.parent()?.canonicalize().ok()?.join(typed.file_name()?));
        let locations = [Some(as_typed), through_links(), typed.canonicalize().ok()];
        let paths = locations.into_iter().flatten().filter_map(|it| within(&root, &it));
        let mut files: Vec<_> = paths.map(|path| at(&path)).collect();
        files.dedup_by(|a, b| a.path == b.path);
        // A file that is plainly meant and not indexed must not give way to one in the root.
        let is_meant = typed.starts_with(".") || typed.starts_with("..") || typed.exists();
        let place = files.iter().position(|file| backend.has_file(file));
        files.into_iter().nth(place.or(is_meant.then_some(0))?)
    };
    from_here().unwrap_or_else(|| at(given.trim_start_matches("./").trim_start_matches('/')))
}

pub(crate) fn without_dots(location: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in location.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// What a TARGET names. Its path is found as [`file`] does.
fn locator(given: &str, rev: Option<&str>, backend: &dyn Backend) -> Result<Locator> {
    let mut locator: Locator = given.parse()?;
    locator.path = locator.path.map(|path| file(&path, rev, backend).path);
    Ok(locator)
}

pub(crate) fn target(args: &TargetArgs, backend: &dyn Backend) -> Result<TargetRequest> {
    let NavigationArgs { rev, arch, .. } = &args.navigation;
    let Locator { path, line, column, name, .. } = locator(&args.target, rev.as_deref(), backend)?;
    Ok(TargetRequest { path, line, column, name, rev: rev.clone(), arch: arch.clone() })
}

/// A TARGET, with its path from the source root.
pub(crate) fn written_target(
    given: &str,
    rev: Option<&str>,
    backend: &dyn Backend,
) -> Result<String> {
    let Locator { path, line, column, name, .. } = locator(given, rev, backend)?;
    let numbers = line.into_iter().chain(column).map(|number| number.to_string());
    Ok(name.into_iter().chain(path).chain(numbers).collect::<Vec<_>>().join(":"))
}

/// A filter of paths in which a leading `.` or `..` starts at `folder`.
pub(crate) fn filter(given: &str, folder: &str) -> String {
    let (negation, text) = given.split_at(usize::from(given.starts_with('!')));
    if !matches!(text.split('/').next(), Some("." | "..")) {
        return given.to_owned();
    }
    let path = without_dots(&Path::new(folder).join(text));
    let path = within(Path::new(""), path.strip_prefix(".").unwrap_or(&path)).unwrap_or_default();
    let is_folder = text.ends_with(['/', '.']) && !path.is_empty();
    format!("{negation}/{path}{}", if is_folder { "/" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::{filter, relative};

    #[test]
    fn a_filter_with_dots_starts_at_the_current_folder() {
        let cases = [
            ("a/b", ".", "/a/b/"),
            ("a/b", "!../c/*.h", "!/a/c/*.h"),
            ("", "./a/", "/a/"),
            ("", ".", "/"),
            ("a", ".rs", ".rs"),
        ];
        for (folder, given, meant) in cases {
            assert_eq!(filter(given, folder), meant);
        }
    }

    #[test]
    fn a_path_is_seen_from_a_folder() {
        let cases = [
            ("", "a/b.c", "a/b.c"),
            ("a", "a/b.c", "b.c"),
            ("a", "ab/c.c", "../ab/c.c"),
            ("a/b", "a/c/b/d.c", "../c/b/d.c"),
            ("a/b", "a/b/", "./"),
            ("a/b", "a", "../../a"),
            ("a", ".", "../"),
            ("a", ".git/", "../.git/"),
        ];
        for (folder, path, seen) in cases {
            assert_eq!(relative(folder, path), seen);
        }
    }
}

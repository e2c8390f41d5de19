//! Between the paths of an index and locations on disk.

use std::path::{Component, Path, PathBuf};

use crate::document::resolved;

/// Where the files of an index lie.
pub struct Layout {
    /// The source root, canonical.
    pub source: PathBuf,
    /// The projects, further folders and followed links, each as its path in the index and its
    /// canonical location.
    pub elsewhere: Vec<(String, PathBuf)>,
}

impl Layout {
    fn starts(&self) -> impl Iterator<Item = (&Path, &Path)> {
        let elsewhere = self.elsewhere.iter().map(|(path, start)| (Path::new(path), &**start));
        elsewhere.chain([(Path::new(""), &*self.source)])
    }

    /// The path in the index of a resolved location.
    pub(crate) fn path_of(&self, location: &Path) -> Option<String> {
        let below =
            self.starts().filter_map(|(at, it)| Some((at, location.strip_prefix(it).ok()?)));
        let (at, rest) = below.min_by_key(|(_, rest)| rest.as_os_str().len())?;
        within(Path::new(""), &at.join(rest))
    }

    /// The resolved location of a file, which need not exist.
    pub fn location_of(&self, path: &str) -> PathBuf {
        let below = |(at, start): (&Path, &Path)| {
            Some(PathBuf::from_iter(start.iter().chain(Path::new(path).strip_prefix(at).ok()?)))
        };
        let mut all: Vec<_> = self.starts().filter_map(below).collect();
        if all.len() == 1 {
            return all.remove(0);
        }
        // A further folder shares its path with one in the root.
        all.sort_by_cached_key(|it| it.ancestors().position(Path::exists));
        resolved(&all.remove(0))
    }

    /// The way from the root to a resolved location that lies behind a followed link.
    pub fn through_link(&self, location: &Path) -> Option<PathBuf> {
        let way = self.source.join(self.path_of(location)?);
        (way != location && resolved(&way) == location).then_some(way)
    }
}

/// The `/`-separated path from `root` to a file below it.
pub(crate) fn within(root: &Path, location: &Path) -> Option<String> {
    let name = |part| {
        if let Component::Normal(name) = part { std::ffi::OsStr::to_str(name) } else { None }
    };
    let names: Option<Vec<_>> = location.strip_prefix(root).ok()?.components().map(name).collect();
    names.filter(|names| !names.is_empty()).map(|names| names.join("/"))
}

//! How the matching files divide.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::Matches;

/// Names with their numbers of matching files, the largest first.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
#[non_exhaustive]
pub struct Facets {
    /// By project.
    pub projects: Vec<(String, usize)>,
    /// By the folders just below the deepest one that holds all the files, each as a whole path.
    pub folders: Vec<(String, usize)>,
    /// By the name that `type:` takes.
    pub languages: Vec<(String, usize)>,
}

impl Matches<'_> {
    /// Counts all the matching files, without reading any.
    pub fn facets(&self) -> Facets {
        let files: Vec<_> = self.ids().map(|file| self.snapshot.reader.facts(file)).collect();
        let shared = files.iter().map(|file| file.path).reduce(shared_start).unwrap_or_default();
        let depth = shared.rfind('/').map_or(0, |slash| slash + 1);
        let folders = files
            .iter()
            .filter_map(|file| Some(&file.path[..depth + file.path[depth..].find('/')?]));
        Facets {
            projects: count(files.iter().map(|file| file.project)),
            folders: count(folders),
            languages: count(files.iter().map(|file| file.language.name())),
        }
    }
}

fn shared_start<'a>(a: &'a str, b: &'a str) -> &'a str {
    &a[..a.floor_char_boundary(a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count())]
}

fn count<'a>(names: impl Iterator<Item = &'a str>) -> Vec<(String, usize)> {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    names.for_each(|name| *counts.entry(name).or_default() += 1);
    let mut counts: Vec<_> =
        counts.into_iter().map(|(name, count)| (name.to_owned(), count)).collect();
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

//! How the matching files divide.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fathom_store::{FileId, Reader, gallop};
use fathom_syntax::Language;
use foldhash::HashMap;

use super::Matches;
use crate::Result;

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
    /// Counts all the matching files, without reading any. They are empty if that takes a cluster
    /// that fails; [`try_facets`](Matches::try_facets) tells.
    pub fn facets(&self) -> Facets {
        self.try_facets().unwrap_or_default()
    }

    /// Counts all the matching files without reading any, or says why the cluster could not.
    pub fn try_facets(&self) -> Result<Facets> {
        let mut files = match &self.versions {
            Some(versions) => Vec::from_iter(versions.one_of_each().map(|file| (file, 1))),
            None => {
                let groups = self.selection.remainder.as_ref().map(|it| it.groups()).transpose()?;
                let single = self.selection.candidates.iter().map(|candidate| (candidate.file, 1));
                Vec::from_iter(single.chain(groups.into_iter().flatten()))
            }
        };
        files.sort_unstable_by_key(|&(file, _)| file);

        let reader = &*self.snapshot.reader;
        let (mut projects, mut languages) = (Counts::new(), HashMap::<Language, usize>::default());
        let kinds = files.iter().map(|&(file, count)| (reader.project_and_language(file), count));
        let mut run = ("", 0);
        for ((project, language), count) in kinds {
            *languages.entry(language).or_default() += count;
            // A project's files are neighbours.
            if !std::ptr::eq(project, run.0) {
                *projects.entry(run.0).or_default() += run.1;
                run = (project, 0);
            }
            run.1 += count;
        }
        *projects.entry(run.0).or_default() += run.1;
        let languages = languages.into_iter().map(|(language, count)| (language.name(), count));
        let folders = count_folders(reader, &files);
        reader.check()?;
        Ok(Facets {
            projects: largest_first(projects),
            folders: largest_first(folders),
            languages: largest_first(languages.collect()),
        })
    }
}

type Counts<'a> = BTreeMap<&'a str, usize>;

/// Each of `files` stands for a number of them. They are sorted, and so in the order of their
/// paths, which spares reading most of those.
fn count_folders<'a>(reader: &'a dyn Reader, mut files: &[(FileId, usize)]) -> Counts<'a> {
    let path = |&(file, _): &(FileId, usize)| reader.facts(file).path;
    let ends = files.first().zip(files.last());
    let shared = ends.map_or("", |(first, last)| shared_start(path(first), path(last)));
    let depth = shared.rfind('/').map_or(0, |slash| slash + 1);
    let mut counts = Counts::new();
    while let Some(first) = files.first().map(path) {
        let Some(length) = first.get(depth..).and_then(|below| below.find('/')) else {
            files = &files[1..];
            continue;
        };
        let prefix = &first[..=depth + length];
        let inside;
        (inside, files) =
            files.split_at(gallop(files.len(), |at| path(&files[at]).starts_with(prefix)));
        counts.insert(&first[..depth + length], inside.iter().map(|(_, count)| count).sum());
    }
    counts
}

fn shared_start<'a>(a: &'a str, b: &'a str) -> &'a str {
    &a[..a.floor_char_boundary(a.bytes().zip(b.bytes()).take_while(|(a, b)| a == b).count())]
}

fn largest_first(counts: Counts<'_>) -> Vec<(String, usize)> {
    let counts = counts.into_iter().filter(|&(_, count)| count > 0);
    let mut counts = Vec::from_iter(counts.map(|(name, count)| (name.to_owned(), count)));
    counts.sort_by_key(|&(_, count)| Reverse(count));
    counts
}

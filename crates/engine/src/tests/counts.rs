//! Completions, the file finder and counts take shortcuts, and must give what the long way does.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use fastrand::Rng;
use fathom_text::IndexPath;

use super::{Backend, Tree, indexed};
use crate::{Field, LineOptions, Query, SearchOptions, Snapshot};

/// A word of a small alphabet, so that some are common and many are rare.
fn word(random: &mut Rng) -> String {
    (0..random.usize(1..5)).map(|_| random.choice(['a', 'a', 'A', 'b', 'c']).unwrap()).collect()
}

/// Files of many chunks in two projects, some of them copies of others.
fn tree(random: &mut Rng) -> Tree {
    let mut tree = Tree::new();
    for number in 0..90 {
        let folders: String =
            (0..random.usize(..3)).map(|_| word(random).to_lowercase() + "/").collect();
        let path = format!(
            "p{}/{folders}{}{number}.{}",
            number % 2,
            word(random),
            ["c", "txt"][number % 3 / 2]
        );
        let lines = 0..random.usize(1..40);
        let text = lines.map(|_| format!("int {} = {};\n", word(random), word(random))).collect();
        let copied = tree.values().next().filter(|_| random.usize(..4) == 0);
        tree.insert(path, copied.cloned().unwrap_or(text));
    }
    tree
}

/// Calls `test` with a view of all of a random tree and one of a project, and the files of each.
fn in_both_views(backend: Backend, test: impl Fn(&Snapshot, &Tree)) {
    let tree = tree(&mut Rng::with_seed(1));
    indexed(backend, &tree, |snapshot| {
        test(snapshot, &tree);
        let mut own = tree.clone();
        own.retain(|path, _| path.starts_with("p1/"));
        test(&snapshot.only_projects(["p1"]), &own);
    });
}

pub(super) fn completions_are_the_first_of_all_terms(backend: Backend) {
    in_both_views(backend, |snapshot, tree| {
        assert_eq!(snapshot.file_count().unwrap(), tree.len());
        let mut files: BTreeMap<&str, usize> = BTreeMap::new();
        for text in tree.values() {
            let words = BTreeSet::from_iter(fathom_text::words(text).map(|word| &text[word]));
            words.into_iter().for_each(|word| *files.entry(word).or_default() += 1);
        }
        for prefix in ["a", "A", "b", "cA", "Ab", "bcc"] {
            let mut all = Vec::from_iter(files.clone());
            all.retain(|(word, _)| word.to_lowercase().starts_with(&prefix.to_lowercase()));
            all.sort_by_key(|&(word, files)| Reverse((word.starts_with(prefix), files)));
            for limit in [1, 3, 10, 30] {
                let found = snapshot.complete(Field::Full, prefix, None, limit).unwrap();
                let found = Vec::from_iter(found.iter().map(|it| (&*it.text, it.files)));
                assert_eq!(found, all[..limit.min(all.len())], "{prefix}");
            }
        }
    });
}

pub(super) fn the_finder_gives_the_first_of_all_paths(backend: Backend) {
    let holds = |text: &str, typed: &str| {
        typed.split(' ').all(|word| {
            let mut letters = text.chars();
            word.chars().all(|wanted| letters.any(|it| it.eq_ignore_ascii_case(&wanted)))
        })
    };
    in_both_views(backend, |snapshot, tree| {
        for typed in ["a", "B.c", "cb1", "p1/a", "ab/7", "c txt", "b/ 3.", "p0", "x9"] {
            let find = |limit| {
                let found = snapshot.find_files(typed, limit).unwrap();
                Vec::from_iter(found.into_iter().map(|it| it.path))
            };
            let all = find(usize::MAX);
            assert_eq!(
                BTreeSet::from_iter(&all),
                tree.keys().filter(|path| holds(path, typed)).collect(),
                "{typed}"
            );
            assert!(all.is_sorted_by_key(|path| !holds(path.file_name(), typed)), "{typed}");
            for limit in [1, 4, 15] {
                assert_eq!(find(limit), all[..limit.min(all.len())], "{typed}");
            }
        }
    });
}

pub(super) fn counts_agree_with_the_files_and_lines(backend: Backend) {
    let search = &SearchOptions::default();
    let few = &LineOptions { limit: Some(1), count_up_to: Some(12), ..LineOptions::default() };
    in_both_views(backend, |snapshot, _| {
        for text in
            ["a", "b*", "defs:a", "(aa c) OR b", "\"int a\"", r"re:/;\nint b/", "c path:p1/a"]
        {
            let query = &Query::parse(text).unwrap();
            let matches = snapshot.search(query, search).unwrap();
            let hits = matches.page(0..matches.total(), few).unwrap();
            for hit in &hits {
                assert_eq!(hit.all_lines.is_some(), hit.has_more_lines);
                let Some(all) = &hit.all_lines else { continue };
                let lines = snapshot.lines(query, &hit.file.path, search, &LineOptions::default());
                let lines = lines.unwrap();
                assert_eq!(
                    (all.count, all.has_more),
                    (lines.len().min(12), lines.len() > 12),
                    "{text}"
                );
                assert!(
                    all.later_definitions.iter().all(|it| it.kind.is_some() && lines.contains(it))
                );
            }

            let facets = matches.facets();
            let count = |holds: &dyn Fn(&crate::File) -> bool| {
                hits.iter().filter(|it| holds(&it.file)).count()
            };
            assert!(!facets.folders.is_empty(), "{text}");
            for (folder, files) in &facets.folders {
                assert_eq!(*files, count(&|it| it.path.below(folder).is_some()), "{text}");
            }
            for (project, files) in &facets.projects {
                assert_eq!(*files, count(&|it| it.project == *project), "{text}");
            }
            for (language, files) in &facets.languages {
                assert_eq!(*files, count(&|it| it.language == language), "{text}");
            }
        }
    });
}

//! Holds the index against a naive scan, for random trees, edits and queries.
//!
//! Chunks and segments are tiny here, so that matches cross borders and compaction runs often.

mod model;
mod random;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use fastrand::Rng;
use fathom_index::Tuning;

use crate::{Config, FileMatch, Index, LineOptions, Progress, Query, SearchOptions, Snapshot};
use model::{Question, Source};

/// The text of each file, by path.
type Tree = BTreeMap<String, String>;

fn tiny_index(folder: &Path, random: &mut Rng) -> Index {
    let tuning = Tuning {
        chunk_length: random.choice([1, 24, 200]).unwrap(),
        segment_memory: random.choice([4 << 10, 64 << 10]).unwrap(),
        small_segment: 4 << 10,
    };
    Index::tuned(folder.to_owned(), tuning)
}

fn update(index: &Index, source: &Path) -> Snapshot {
    index.update(source, &Config::default(), &Progress::default()).unwrap();
    index.snapshot().unwrap()
}

fn search(snapshot: &Snapshot, text: &str) -> Vec<FileMatch> {
    let query = Query::parse(text).unwrap_or_else(|error| panic!("{text}: {error}"));
    let matches = snapshot
        .search(&query, &SearchOptions::default())
        .unwrap_or_else(|error| panic!("{text}: {error}"));
    matches.page(0..matches.total(), &LineOptions::default()).unwrap()
}

/// Makes the files in `root` those of `tree`, touching only what differs from `before`.
fn write(root: &Path, before: &Tree, tree: &Tree) {
    for path in before.keys().filter(|path| !tree.contains_key(*path)) {
        fs::remove_file(root.join(path)).unwrap();
    }
    for (path, text) in tree.iter().filter(|(path, text)| before.get(*path) != Some(text)) {
        fs::create_dir_all(root.join(path).parent().unwrap()).unwrap();
        fs::write(root.join(path), text).unwrap();
    }
}

/// Asks random questions, and gives how many had an answer.
fn compare_with_model(snapshot: &Snapshot, tree: &Tree, count: usize, random: &mut Rng) -> usize {
    let sources: Vec<Source> = tree.iter().map(|(path, text)| Source::new(path, text)).collect();
    let mut answered = 0;
    for _ in 0..count {
        let question: Question = random::question(&sources, random);
        let lines = |found: FileMatch| {
            (found.file.path, found.lines.iter().map(|line| line.number).collect())
        };
        let found: BTreeMap<String, Vec<u32>> =
            search(snapshot, &question.text()).into_iter().map(lines).collect();
        let expected = question.answer(&sources);
        if let Some(path) = tree.keys().find(|path| found.get(*path) != expected.get(*path)) {
            let (found, expected) = (found.get(path), expected.get(path));
            panic!(
                "{} in {path}: found {found:?}, expected {expected:?}\n{:?}",
                question.text(),
                tree[path]
            );
        }
        answered += usize::from(!found.is_empty());
    }
    answered
}

/// Setting `FATHOM_TEST_SEEDS` to a larger number searches harder.
fn seeds(usual: u64) -> std::ops::Range<u64> {
    0..std::env::var("FATHOM_TEST_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

#[test]
fn a_fresh_index_finds_what_a_scan_finds() {
    for seed in seeds(8) {
        println!("seed {seed}");
        let (source, data, random) =
            (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), &mut Rng::with_seed(seed));
        let tree = random::tree(random);
        write(source.path(), &Tree::new(), &tree);
        let snapshot = update(&tiny_index(data.path(), random), source.path());
        assert!(
            compare_with_model(&snapshot, &tree, 200, random) > 100,
            "the questions should mostly have answers"
        );
        for (path, text) in &tree {
            assert_eq!(&snapshot.text(path).unwrap(), text);
        }
    }
}

#[test]
fn an_updated_index_answers_as_a_fresh_one() {
    for seed in seeds(3) {
        println!("seed {seed}");
        let (source, data, random) =
            (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), &mut Rng::with_seed(seed));
        let tuning_seed = random.u64(..);
        let index = tiny_index(&data.path().join("updated"), &mut Rng::with_seed(tuning_seed));
        let (mut before, mut tree) = (Tree::new(), random::tree(random));
        for _ in 0..12 {
            write(source.path(), &before, &tree);
            compare_with_model(&update(&index, source.path()), &tree, 15, random);
            before = tree.clone();
            random::edit(&mut tree, random);
        }

        let fresh = update(
            &tiny_index(&data.path().join("fresh"), &mut Rng::with_seed(tuning_seed)),
            source.path(),
        );
        let updated = index.snapshot().unwrap();
        let sources: Vec<Source> =
            before.iter().map(|(path, text)| Source::new(path, text)).collect();
        for _ in 0..60 {
            let text = random::question(&sources, random).text();
            assert_eq!(search(&updated, &text), search(&fresh, &text), "{text}");
        }
        assert!(updated.verify().is_empty());
    }
}

#[test]
fn scopes_and_symbols_do_not_depend_on_where_chunks_are_cut() {
    for seed in seeds(4) {
        let (source, data, random) =
            (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), &mut Rng::with_seed(seed));
        let tree = random::tree(random);
        write(source.path(), &Tree::new(), &tree);
        let cut = update(&tiny_index(&data.path().join("cut"), random), source.path());
        let whole = update(&Index::at(data.path().join("whole")), source.path());
        let (query, options) =
            (Query::parse("*").unwrap(), LineOptions { context: 1, ..LineOptions::default() });
        for path in tree.keys() {
            let lines = |snapshot: &Snapshot| {
                snapshot.lines(&query, path, &SearchOptions::default(), &options).unwrap()
            };
            assert_eq!(lines(&cut), lines(&whole), "seed {seed}, {path}");
            assert_eq!(
                cut.symbols(path).unwrap(),
                whole.symbols(path).unwrap(),
                "seed {seed}, {path}"
            );
        }
    }
}

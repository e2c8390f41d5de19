//! The conformance suite. It holds each back end against a naive scan, for random trees, edits and
//! queries, and the two against each other.
//!
//! Chunks and segments are tiny here, so that matches cross borders and compaction runs often.

mod agreement;
mod backend;
mod counts;
mod layers;
mod model;
mod order;
mod patterns;
mod places;
mod questions;
mod random;

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use fastrand::Rng;

use crate::{
    Config, Field, FileMatch, Index, LineOptions, Progress, Query, SearchOptions, Snapshot,
};
use backend::{Backend, TestIndex};
use counts::{
    completions_are_the_first_of_all_terms, counts_agree_with_the_files_and_lines,
    the_finder_gives_the_first_of_all_paths,
};
use layers::partial_updates_answer_as_a_fresh_index;
use model::{ACCENTS, Question, Source};
use order::{
    a_hit_shows_its_best_lines, every_page_is_a_part_of_one_order,
    words_as_typed_come_first_and_then_the_closest,
};
use places::pasted_text_leads_to_its_lines;
use questions::{
    a_question_finds_its_words_in_any_form, a_question_is_answered_within_the_scope,
    a_question_leads_to_the_best_line_of_the_best_file,
};

/// The text of each file, by path.
type Tree = BTreeMap<String, String>;

/// Makes a test of each function for each back end.
macro_rules! on_both_back_ends {
    ($($name:ident),*) => {$(
        mod $name {
            #[test]
            fn embedded() {
                super::$name(super::Backend::Embedded);
            }

            #[test]
            #[ignore = "needs a cluster; run scripts/test-cluster"]
            fn cluster() {
                super::$name(super::Backend::Cluster);
            }
        }
    )*};
}

on_both_back_ends!(
    a_fresh_index_finds_what_a_scan_finds,
    patterns_find_what_backtracking_finds,
    an_updated_index_answers_as_a_fresh_one,
    partial_updates_answer_as_a_fresh_index,
    pasted_text_leads_to_its_lines,
    scopes_and_symbols_do_not_depend_on_where_chunks_are_cut,
    words_as_typed_come_first_and_then_the_closest,
    every_page_is_a_part_of_one_order,
    a_hit_shows_its_best_lines,
    a_question_finds_its_words_in_any_form,
    a_question_leads_to_the_best_line_of_the_best_file,
    a_question_is_answered_within_the_scope,
    highlights_and_completions_allow_for_escapes_and_accents,
    completions_are_the_first_of_all_terms,
    counts_agree_with_the_files_and_lines,
    the_finder_gives_the_first_of_all_paths
);

fn tiny_index(backend: Backend, folder: &Path, random: &mut Rng) -> TestIndex {
    backend.index(
        folder,
        random.choice([1, 24, 200]).unwrap(),
        random.choice([4 << 10, 64 << 10]).unwrap(),
    )
}

fn update(index: &Index, source: &Path) -> Snapshot {
    index.update(source, &Config::default(), &Progress::default()).unwrap();
    index.snapshot().unwrap()
}

/// Calls `test` with an index of `tree`, in which each top folder is a project.
fn indexed(backend: Backend, tree: &Tree, test: impl FnOnce(&Snapshot)) {
    let (source, data) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    write(source.path(), &Tree::new(), tree);
    let (index, mut config) = (backend.index(data.path(), 100, 64 << 10), Config::default());
    config.index.projects = Some(true);
    index.update(source.path(), &config, &Progress::default()).unwrap();
    test(&index.snapshot().unwrap());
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
    compare_questions(random::question, snapshot, tree, count, random)
}

fn compare_questions(
    draw: fn(&[Source], &mut Rng) -> Question,
    snapshot: &Snapshot,
    tree: &Tree,
    count: usize,
    random: &mut Rng,
) -> usize {
    let sources: Vec<Source> = tree.iter().map(|(path, text)| Source::new(path, text)).collect();
    let mut answered = 0;
    for _ in 0..count {
        let question = draw(&sources, random);
        let lines = |found: FileMatch| {
            (found.file.path, found.lines.iter().map(|line| line.number).collect())
        };
        let mut text = question.text();
        if random.bool() {
            text = ACCENTS.iter().fold(text, |text, (one, two)| text.replace(one, two));
        }
        let found: BTreeMap<String, Vec<u32>> =
            search(snapshot, &text).into_iter().map(lines).collect();
        let expected = question.answer(&sources);
        if let Some(path) = tree.keys().find(|path| found.get(*path) != expected.get(*path)) {
            let (found, expected) = (found.get(path), expected.get(path));
            panic!("{text} in {path}: found {found:?}, expected {expected:?}\n{:?}", tree[path]);
        }
        answered += usize::from(!found.is_empty());
    }
    answered
}

/// Setting `FATHOM_TEST_SEEDS` to a larger number searches harder.
fn seeds(backend: Backend, usual: u64) -> std::ops::Range<u64> {
    let usual = if backend == Backend::Cluster { usual.div_ceil(4) } else { usual };
    0..std::env::var("FATHOM_TEST_SEEDS").map_or(usual, |count| count.parse().unwrap())
}

fn a_fresh_index_finds_what_a_scan_finds(backend: Backend) {
    for seed in seeds(backend, 8) {
        println!("seed {seed}");
        let (source, data, random) =
            (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), &mut Rng::with_seed(seed));
        let tree = random::tree(random);
        write(source.path(), &Tree::new(), &tree);
        let index = tiny_index(backend, data.path(), random);
        let snapshot = update(&index, source.path());
        assert!(
            compare_with_model(&snapshot, &tree, 200, random) > 100,
            "the questions should mostly have answers"
        );
        for (path, text) in &tree {
            assert_eq!(&snapshot.text(path).unwrap(), text);
        }
    }
}

fn patterns_find_what_backtracking_finds(backend: Backend) {
    for seed in seeds(backend, 6) {
        println!("seed {seed}");
        let (source, data, random) =
            (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), &mut Rng::with_seed(seed));
        let tree = patterns::tree(random);
        write(source.path(), &Tree::new(), &tree);
        let index = tiny_index(backend, data.path(), random);
        let snapshot = update(&index, source.path());
        assert!(compare_questions(random::pattern, &snapshot, &tree, 100, random) > 50);
    }
}

fn an_updated_index_answers_as_a_fresh_one(backend: Backend) {
    for seed in seeds(backend, 3) {
        println!("seed {seed}");
        let (source, data, random) =
            (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), &mut Rng::with_seed(seed));
        let tuning_seed = random.u64(..);
        let index =
            tiny_index(backend, &data.path().join("updated"), &mut Rng::with_seed(tuning_seed));
        let (mut before, mut tree) = (Tree::new(), random::tree(random));
        for _ in 0..12 {
            write(source.path(), &before, &tree);
            compare_with_model(&update(&index, source.path()), &tree, 15, random);
            before = tree.clone();
            random::edit(&mut tree, random);
        }

        let fresh =
            tiny_index(backend, &data.path().join("fresh"), &mut Rng::with_seed(tuning_seed));
        let fresh_snapshot = update(&fresh, source.path());
        let updated = index.snapshot().unwrap();
        let sources: Vec<Source> =
            before.iter().map(|(path, text)| Source::new(path, text)).collect();
        for _ in 0..60 {
            let text = random::question(&sources, random).text();
            assert_eq!(search(&updated, &text), search(&fresh_snapshot, &text), "{text}");
        }
        assert!(updated.verify().is_empty());
    }
}

fn scopes_and_symbols_do_not_depend_on_where_chunks_are_cut(backend: Backend) {
    for seed in seeds(backend, 4) {
        let (source, data, random) =
            (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), &mut Rng::with_seed(seed));
        let tree = random::tree(random);
        write(source.path(), &Tree::new(), &tree);
        let index = tiny_index(backend, &data.path().join("cut"), random);
        let cut = update(&index, source.path());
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

fn highlights_and_completions_allow_for_escapes_and_accents(backend: Backend) {
    let (source, data) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
    let (path, text) = ("menu\u{308}/ka\u{308}se.txt", "la\u{308}uft \\nBoiler\\tcafe\u{301}!\n");
    let tree = [(path, text), ("other.txt", "läuft\n")].map(|(a, b)| (a.to_owned(), b.to_owned()));
    write(source.path(), &Tree::new(), &tree.into());
    let index = backend.index(data.path(), 200, 64 << 10);
    let snapshot = update(&index, source.path());
    assert_eq!(snapshot.text(path).unwrap(), text);

    for (query, marked) in [
        ("läuft path:menü", "la\u{308}uft"),
        ("boiler", "Boiler"),
        ("\"boiler café\"", "Boiler\\tcafe\u{301}"),
        ("text:fé", "fe\u{301}"),
    ] {
        let line = &search(&snapshot, query)[0].lines[0];
        let ranges = line.ranges.iter().map(|range| &line.text[range.clone()]);
        assert_eq!(Vec::from_iter(ranges), [marked], "{query}");
    }
    for (field, prefix, completed) in [
        (Field::Full, "boi", ("Boiler", 1)),
        (Field::Full, "la\u{308}", ("läuft", 2)),
        (Field::Path, "kä", ("käse.txt", 1)),
    ] {
        let found = snapshot.complete(field, prefix, None, 9).unwrap();
        assert_eq!(Vec::from_iter(found.iter().map(|it| (&*it.text, it.files))), [completed]);
    }
    let found = &snapshot.find_files("käs", 9).unwrap()[0];
    let letters = found.matched.iter().filter_map(|&offset| path[offset..].chars().next());
    assert_eq!((&*found.path, &*String::from_iter(letters)), (path, "ka\u{308}s"));
}

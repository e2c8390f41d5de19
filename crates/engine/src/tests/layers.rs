//! Partial updates, whose deltas pile up and are merged, give the index that one whole update does.

use std::collections::BTreeSet;

use fathom_store::{FileId, Role, TermPattern};
use fathom_text::IndexPath;

use super::*;
use crate::{Index, Summary, UpdateScope};

/// Updates the paths in which two trees differ, or now and then the folders around them.
fn update_part(index: &Index, source: &Path, trees: [&Tree; 2], random: &mut Rng) -> Summary {
    let paths: BTreeSet<&String> = trees.iter().flat_map(|tree| tree.keys()).collect();
    let changed = paths.into_iter().filter(|path| trees[0].get(*path) != trees[1].get(*path));
    let widen = |path: &String| match path.folder().trim_end_matches('/') {
        folder if !folder.is_empty() && random.u8(..4) == 0 => folder.to_owned(),
        _ => path.clone(),
    };
    let paths: Vec<String> = changed.map(widen).collect();
    let scope = UpdateScope::of_paths(paths.iter().map(String::as_str));
    index.update_part(source, &Config::default(), &scope, &Progress::default()).unwrap()
}

/// All that a snapshot tells of its files without reading them.
fn catalog_of(snapshot: &Snapshot, tree: &Tree) -> impl PartialEq + std::fmt::Debug + use<> {
    let status = snapshot.status().unwrap();
    let folders: BTreeSet<&str> = tree.keys().map(|path| path.folder()).collect();
    let listings: Vec<_> = folders.into_iter().map(|folder| snapshot.list(folder).ok()).collect();
    let scope = &snapshot.scope;
    let namesakes =
        tree.keys().flat_map(|path| snapshot.reader.files_ending(path.file_name(), scope));
    let namesakes: Vec<_> = namesakes.map(|it| snapshot.reader.facts(it).path.to_owned()).collect();
    let (files, facts) =
        (snapshot.reader.files(scope).unwrap(), snapshot.reader.all_facts().unwrap());
    let paths: BTreeSet<_> = files.iter().map(|&file| facts(file).path.to_owned()).collect();
    let words = snapshot.reader.holder_set(&[TermPattern::any()], Role::Word, scope).unwrap();
    let with_words = words.files().ones().map(|file| facts(FileId(file)).path.to_owned());
    let with_words: BTreeSet<_> = with_words.collect();
    (status.projects, status.left_out, snapshot.projects(), listings, namesakes, paths, with_words)
}

pub(super) fn partial_updates_answer_as_a_fresh_index(backend: Backend) {
    let mut file_counts = BTreeSet::new();
    for seed in seeds(backend, 3) {
        println!("seed {seed}");
        let (source, data, random) =
            (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap(), &mut Rng::with_seed(seed));
        let index = tiny_index(backend, &data.path().join("updated"), random);
        let (mut tree, mut keys) =
            ((0..5).flat_map(|_| random::tree(random)).collect::<Tree>(), Tree::new());
        let mut on_disk = tree.clone();
        write(source.path(), &Tree::new(), &on_disk);
        // Held as a server would, so that each snapshot shares files with the one before.
        let mut snapshot = update(&index, source.path());
        for step in 0..if backend == Backend::Cluster { 8 } else { 25 } {
            random::edit(&mut tree, random);
            // Keys are left out, which makes omissions that come and go.
            let key = format!("{}{}.key", random.choice(["", "lib/"]).unwrap(), random.u8(..3));
            keys.remove(&key).is_none().then(|| keys.insert(key, String::new()));
            let next: Tree = tree.clone().into_iter().chain(keys.clone()).collect();
            write(source.path(), &on_disk, &next);
            let summary = update_part(&index, source.path(), [&on_disk, &next], random);
            (on_disk, snapshot) = (next, index.snapshot().unwrap());

            let bytes: usize = tree.values().map(String::len).sum();
            assert_eq!((summary.files, summary.bytes), (tree.len(), bytes as u64));
            compare_with_model(&snapshot, &tree, 5, random);
            let fresh = update(&Index::at(data.path().join(step.to_string())), source.path());
            assert_eq!(catalog_of(&snapshot, &tree), catalog_of(&fresh, &tree));
            let files = fs::read_dir(index.folder()).unwrap().map(|file| file.unwrap().path());
            file_counts
                .insert(files.filter(|it| it.extension() == Some("catalog".as_ref())).count());
        }
        assert!(snapshot.verify().is_empty());
        let summary =
            index.update(source.path(), &Config::default(), &Progress::default()).unwrap();
        assert_eq!((summary.added, summary.changed, summary.removed), (0, 0, 0));
    }
    // The base and the attachment, with a delta and without.
    assert!(backend == Backend::Cluster || file_counts == BTreeSet::from([2, 3]));
}

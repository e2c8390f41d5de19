//! A cluster gives the very answers of the embedded index, in the same order.

use std::fmt::Debug;
use std::path::Path;

use fastrand::Rng;
use serde_json::json;
use tempfile::TempDir;

use super::backend::{Backend, TestIndex};
use super::model::Source;
use super::{Tree, random, seeds, write};
use crate::{
    Config, ErrorKind, Field, LineOptions, Order, Progress, Query, Result, SearchOptions, Snapshot,
    UpdateScope,
};

/// One source in both back ends.
struct Twins {
    source: TempDir,
    config: Config,
    embedded: TestIndex,
    cluster: TestIndex,
    _data: TempDir,
}

impl Twins {
    fn of(tree: &Tree, chunk_length: usize, batch_bytes: usize) -> Twins {
        let (source, data) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        write(source.path(), &Tree::new(), tree);
        let mut config = Config::default();
        config.index.projects = Some(true);
        Twins {
            source,
            config,
            embedded: Backend::Embedded.index(&data.path().join("a"), chunk_length, batch_bytes),
            cluster: Backend::Cluster.index(&data.path().join("b"), chunk_length, batch_bytes),
            _data: data,
        }
    }

    fn update(&self) -> Views {
        Views([&self.embedded, &self.cluster].map(|index| {
            index.update(self.source.path(), &self.config, &Progress::default()).unwrap();
            index.snapshot().unwrap()
        }))
    }
}

struct Views([Snapshot; 2]);

impl Views {
    fn agree<T: Debug + PartialEq>(&self, what: &str, ask: impl Fn(&Snapshot) -> Result<T>) -> T {
        let [embedded, cluster] =
            self.0.each_ref().map(|it| ask(it).unwrap_or_else(|error| panic!("{what}: {error}")));
        assert_eq!(cluster, embedded, "{what}");
        embedded
    }

    /// Gives the number of files.
    fn search(&self, text: &str, order: Order) -> usize {
        let (query, options) =
            (Query::parse(text).unwrap(), SearchOptions { order, ..SearchOptions::default() });
        let (_, total, ..) = self.agree(&text[..text.floor_char_boundary(200)], |snapshot| {
            let matches = snapshot.search(&query, &options)?;
            let few = LineOptions { limit: Some(2), ..LineOptions::default() };
            let pages = [1..3, 30..36].map(|places| matches.page(places, &few));
            let paths: Vec<_> = matches
                .files(0..usize::MAX)?
                .into_iter()
                .map(|it| (it.path, it.revisions))
                .collect();
            Ok((
                paths,
                matches.total(),
                matches.try_facets()?,
                pages.into_iter().collect::<Result<Vec<_>>>()?,
            ))
        });
        total
    }

    fn find_all(&self, queries: &[&str]) {
        for query in queries {
            assert!(self.search(query, Order::Relevance) > 0, "{query} should find something");
        }
    }
}

fn tree_of(files: &[(&str, &str)]) -> Tree {
    files.iter().map(|&(path, text)| (path.to_owned(), text.to_owned())).collect()
}

fn git(folder: &Path, arguments: &str) {
    fathom_testing::git::run(folder, &Vec::from_iter(arguments.split(' ')));
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn random_questions_get_the_same_pages() {
    for seed in seeds(Backend::Cluster, 4) {
        println!("seed {seed}");
        let random = &mut Rng::with_seed(seed);
        let in_project = |(project, tree): (usize, Tree)| {
            tree.into_iter().map(move |(path, text)| (format!("p{project}/{path}"), text))
        };
        let tree: Tree =
            (0..6).map(|project| (project, random::tree(random))).flat_map(in_project).collect();
        let twins = Twins::of(&tree, 100, 8 << 10);
        let all = twins.update();
        let some = Views(all.0.each_ref().map(|it| it.only_projects(["p1", "p4"])));
        let sources: Vec<Source> =
            tree.iter().map(|(path, text)| Source::new(path, text)).collect();
        for _ in 0..100 {
            let order =
                random.choice([Order::Relevance, Order::Relevance, Order::Path, Order::Modified]);
            let views = if random.u8(..4) == 0 { &some } else { &all };
            views.search(&random::question(&sources, random).text(), order.unwrap());
        }
        all.find_all(&[
            "reg~1",
            "rge~1",
            "defs:getRge~2",
            "a~1",
            "é~1",
            "größe",
            "GRÖẞE OR x",
            "[a TO c]",
            "{reg TO x}",
            "defs:[A TO Z]",
            "case:yes [REG TO Reg}",
            "[x TO *]",
            "[ge TO gf]",
            r"/[\[-r]+/",
            r"re:/\w[!-\/:-@]+\w/",
            r"refs:/\bget\w+/",
            "/[a-z]{2,40}/",
            "reg^3 OR getReg",
            r#""a b"^2 OR x"#,
            "kind:function",
            "kind:struct *Reg*",
            "decls:*Reg*",
            "reg OR path:arm",
            "(*Reg in:comment) OR path:lib",
            "reg -type:c",
            "path:*.txt",
            "file:arm/f1 OR (x -project:p2)",
            "*Reg.*",
            "get*(",
            "in:comment *",
            "defs:reg::a OR MI",
        ]);
        for views in [&all, &some] {
            for (field, prefix) in [(Field::Full, "g"), (Field::Defs, "Re"), (Field::Refs, "s")] {
                let within = Query::parse("MI path:lib").unwrap();
                assert!(!views.agree(prefix, |it| it.complete(field, prefix, None, 9)).is_empty());
                views.agree(prefix, |it| it.complete(field, prefix, Some(&within), 9));
            }
            let misspelt = Query::parse("retrun").unwrap();
            let (form, options) = Default::default();
            assert!(!views.agree("causes", |it| it.causes(&misspelt, &form, &options)).is_empty());
            views.agree("folder", |it| Ok((it.list("p1/lib")?, it.names("p1")?)));
            views.agree("projects", |it| Ok(it.projects()));
        }
    }
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn what_passes_the_limits_of_a_cluster_is_still_found() {
    let long_word = format!("head{}tail", "ab".repeat(20_000));
    let many_words: String = (0..150_000).map(|number| format!("w{number} ")).collect();
    let twins = Twins::of(
        &tree_of(&[
            ("a/long.txt", &format!("before {long_word} after\n")),
            ("a/marks.txt", &format!("left {} right\n", "=-".repeat(20_000))),
            ("a/gap.txt", &format!("north{}south\n", " \n".repeat(140_000))),
            ("a/line.txt", &many_words),
            ("a/names.cpp", "struct S { void *operator new(int) {} int operator+(S) {} };\n"),
            ("a/odd \"name\".c", "int odd; // \\ # @ & ~ < > \u{1f600} \u{7f} \u{2028} end\n"),
            ("a/empty.c", ""),
        ]),
        10 << 10,
        24 << 20,
    );
    let binary: Vec<u8> = (0..5 << 20).scan(Rng::with_seed(1), |it, _| Some(it.u8(..))).collect();
    std::fs::write(twins.source.path().join("a/latin.txt"), b"caf\xe9 cr\xe8me br\xfbl\xe9e\n")
        .unwrap();
    std::fs::write(twins.source.path().join("a/noise.txt"), binary).unwrap();
    let views = twins.update();

    let alternatives: Vec<String> = (0..200).map(|number| format!("w{number}")).collect();
    views.find_all(&[
        "head*",
        "*abtail",
        "text:babab",
        "before head*",
        r"/\bw\d+99\b/",
        "text:\"=- right\"",
        "\"north south\"",
        "w149999",
        "\"w149998 w149999\"",
        "defs:\"operator new\"",
        "defs:operator+",
        "café",
        r##"text:"\\ # @ & ~ < >""##,
        "text:\u{1f600}",
        "path:odd odd",
        "path:empty -odd",
        "/(a|b|h|e|d)*a(a|b){21}tail/",
        &alternatives.join(" OR "),
    ]);
    for path in ["a/latin.txt", "a/noise.txt", "a/line.txt", "a/empty.c"] {
        let bytes = |snapshot: &Snapshot| {
            let mut bytes = Vec::new();
            std::io::Read::read_to_end(&mut snapshot.open(path)?, &mut bytes).unwrap();
            Ok(blake3::hash(&bytes))
        };
        views.agree(path, bytes);
    }
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn more_hits_than_one_window_are_all_listed() {
    let file = |number: usize| {
        (format!("a/{}/{number}.txt", number % 7), format!("common n{}\n", number % 2))
    };
    let twins = Twins::of(&(0..10_100).map(file).collect(), 10 << 10, 24 << 20);
    let views = twins.update();
    assert_eq!(views.search("common", Order::Relevance), 10_100);
    assert_eq!(views.search("n1", Order::Modified), 5050);
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn revisions_and_navigation_agree_and_survive_a_copy() {
    let header = "int shared(int);\n";
    let mut twins =
        Twins::of(&tree_of(&[("a/x.h", header), ("b/x.h", header)]), 10 << 10, 24 << 20);
    twins.config.index.revisions = Some(vec!["v*".to_owned()]);
    for (project, tags) in [("b", 1..41), ("a", 1..4)] {
        let folder = twins.source.path().join(project);
        git(&folder, "init -q");
        for tag in tags {
            let text =
                format!("#include \"x.h\"\nint shared(int v{tag}) {{ return shared(v{tag}); }}\n");
            std::fs::write(folder.join("x.c"), text).unwrap();
            for arguments in ["add .", "commit -qm change", &format!("tag v{tag}")] {
                git(&folder, arguments);
            }
        }
        twins.update();
    }

    let copy = Backend::Cluster.index(&twins.source.path().join(".copy"), 10 << 10, 24 << 20);
    assert_eq!(twins.embedded.copy_to(&copy, &Progress::default()).unwrap().files, 4);
    let Views([embedded, cluster]) = twins.update();
    for views in [Views([embedded.clone(), cluster]), Views([embedded, copy.snapshot().unwrap()])] {
        assert_eq!(views.search("shared rev:v*", Order::Path), 45);
        views.find_all(&["shared rev:v*", "v2 rev:v2", "shared (rev:v1 OR rev:v3) project:a"]);
        views.agree("revisions", |it| it.revisions());
        let position = "a/x.c:2:29".parse().unwrap();
        assert!(!views.agree("goto", |it| it.goto(&position)).is_empty());
    }
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn lost_documents_are_an_error_until_an_update_repairs_them() {
    let twins = Twins::of(
        &tree_of(&[("a/x.c", "int one;\n"), ("b/y.c", "int two;\n")]),
        10 << 10,
        24 << 20,
    );
    twins.update();
    let collection = twins.cluster.collection();
    collection.delete_matching(&json!({ "term": { "stems": "x" } })).unwrap();
    assert_eq!(twins.cluster.snapshot().err().unwrap().kind(), ErrorKind::Damaged);

    let other = UpdateScope::of_projects(["b".to_owned()]);
    twins
        .cluster
        .update_part(twins.source.path(), &twins.config, &other, &Progress::default())
        .unwrap();
    assert_eq!(twins.cluster.snapshot().err().unwrap().kind(), ErrorKind::Damaged);
    twins.update().find_all(&["one", "two"]);
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_lost_catalog_or_root_is_repaired_and_leaves_nothing_behind() {
    let twins = Twins::of(
        &tree_of(&[("a/x.c", "int one;\n"), ("b/y.c", "int two;\n")]),
        10 << 10,
        24 << 20,
    );
    twins.update();
    let collection = twins.cluster.collection();
    let count_files = || {
        let all = json!({ "query": { "exists": { "field": "file" } } });
        collection.search(&all).unwrap()["hits"]["total"]["value"].clone()
    };
    let catalogs: Vec<String> = (0..64).map(|number| format!("{number}.catalog")).collect();
    collection.delete_matching(&json!({ "ids": { "values": catalogs } })).unwrap();

    let (only_b, data) = (UpdateScope::of_projects(["b".to_owned()]), tempfile::tempdir().unwrap());
    let newcomer = twins.cluster.reopened(data.path());
    newcomer
        .update_part(twins.source.path(), &twins.config, &only_b, &Progress::default())
        .unwrap();
    assert_eq!(newcomer.snapshot().err().unwrap().kind(), ErrorKind::Damaged);
    newcomer.update(twins.source.path(), &twins.config, &Progress::default()).unwrap();
    twins.update().find_all(&["one", "two"]);
    assert_eq!(count_files(), 2);

    collection.delete_matching(&json!({ "ids": { "values": ["root"] } })).unwrap();
    twins.update().find_all(&["one", "two"]);
    assert_eq!(count_files(), 2);
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_snapshot_whose_documents_were_collected_gives_no_answer() {
    let twins = Twins::of(&tree_of(&[("a/x.c", "int one;\n")]), 10 << 10, 24 << 20);
    let Views([_, old]) = twins.update();
    std::fs::write(twins.source.path().join("a/x.c"), "int other;\n").unwrap();
    twins.update().find_all(&["other"]);
    let outcome = old.search(&Query::parse("one").unwrap(), &SearchOptions::default());
    assert_eq!(outcome.err().unwrap().kind(), ErrorKind::Unavailable);
    assert!(!old.is_current());
}

//! References that were resolved ahead give the answers that reading the files gives.

use std::fs;

use fathom_engine::navigation::{Options, Position, ReferenceKeeper, Relationship, UseFilter};
use fathom_engine::{CancellationToken, Snapshot};

use crate::{Tree, places};

/// Enough for two parts of the references.
const SOURCES: usize = 1000;

const HEADERS: [(&str, &str); 4] = [
    (
        "lib/lock.h",
        "struct lock { int held; };\nvoid take(struct lock *it);\n#define give(it) ((it)->held = 0)\n\
         struct ops { void (*take)(struct lock *); };\ntypedef int word;\n",
    ),
    ("lib/lock.c", "#include \"lock.h\"\nvoid take(struct lock *it) { give(it); }\n"),
    (
        "lib/shape.h",
        "namespace geo {\nstruct Shape { virtual int area(); };\n\
         struct Square : Shape { int area() override; };\n}\n",
    ),
    ("app/plot.h", "struct Plot { int area(); };\nstatic inline void give(int it) {}\n"),
];

/// Each has names that the others have too, in another meaning.
const BODIES: [(&str, &str); 7] = [
    ("c", "#include \"lock.h\"\nvoid fN(struct lock *l) { take(l); give(l); }\n"),
    ("c", "static void take(int n) {}\nvoid fN(void) { take(1); }\n"),
    (
        "c",
        "#include \"lock.h\"\nstruct ops oN = { .take = take };\nvoid fN(void) { oN.take(0); }\n",
    ),
    ("c", "void fN(void (*take)(int)) { take(2); unknown(); }\n"),
    ("cpp", "#include \"shape.h\"\nnamespace geo { int fN(Shape &s) { return s.area(); } }\n"),
    ("cpp", "#include \"shape.h\"\nstruct CN { int f(geo::Square *s) { return s->area(); } };\n"),
    ("cpp", "#include \"plot.h\"\nint fN(Plot p) { give(3); return p.area() + any()->area(); }\n"),
];

fn source(number: usize, body: usize) -> (String, String) {
    let (extension, text) = BODIES[body];
    let project = ["lib", "app"][number * 2 / SOURCES % 2];
    let text = format!("{text}word wN;\n").replace('N', &number.to_string());
    (format!("{project}/s{number:04}.{extension}"), text)
}

fn write(tree: &Tree, files: &[(String, String)]) {
    tree.write(&Vec::from_iter(files.iter().map(|(path, text)| (&**path, &**text))));
}

fn large_tree() -> Tree {
    let mut tree = Tree::of(&HEADERS);
    tree.config.index.projects = Some(true);
    write(&tree, &Vec::from_iter((0..SOURCES).map(|number| source(number, number % BODIES.len()))));
    tree
}

fn resolved_ahead(keeper: &mut ReferenceKeeper, whole: &Snapshot, view: &Snapshot) {
    view.want_references();
    keeper.follow(whole, CancellationToken::default()).unwrap();
    assert!(!view.awaits_references());
    assert!(view.files_with_references() >= SOURCES / 2);
}

/// `plain` must be of another snapshot, which has no references.
fn assert_same_answers(ahead: &Snapshot, plain: &Snapshot, positions: &[Position]) {
    let options = Options::default();
    for position in positions {
        let filter = UseFilter::default();
        let uses = |view: &Snapshot| view.uses_where(position, &filter, &options).unwrap();
        assert_eq!(uses(ahead), uses(plain), "{position:?}");
        let callers =
            |view: &Snapshot| view.related(position, Relationship::Callers, &options).unwrap();
        assert_eq!(callers(ahead), callers(plain), "{position:?}");
    }
    assert_eq!(plain.files_with_references(), 0);
}

fn names_in_lib(tree: &Tree) -> Vec<Position> {
    vec![
        tree.at("lib/lock.c", "take"),
        tree.at("lib/lock.c", "give"),
        tree.at("lib/lock.h", "take)"),
        tree.at("lib/lock.h", "word"),
        tree.at("lib/shape.h", "area();"),
        tree.at("lib/shape.h", "area() override"),
        tree.at("lib/s0001.c", "take"),
        tree.at("lib/s0003.c", "take(2"),
        tree.at("lib/s0003.c", "unknown"),
    ]
}

#[test]
fn answers_stay_the_same_through_updates() {
    let (tree, mut keeper) = (large_tree(), ReferenceKeeper::default());
    let changes: [&dyn Fn(); 5] = [
        &|| {},
        // It changes the meaning of files that stay as they are.
        &|| tree.write(&[("app/plot.h", "#include \"shape.h\"\ntypedef geo::Square Plot;\n")]),
        &|| tree.write(&[("app/lock.h", "static void take(void *it) {}\nvoid give(void *);\n")]),
        &|| write(&tree, &[source(1400, 0), source(7, 2), source(999, 5)]),
        &|| {
            fs::remove_file(tree.source.join("app/lock.h")).unwrap();
            tree.write(&[("app/late.c", "void unknown(void) {}\n")]);
        },
    ];
    for change in changes {
        change();
        let ahead = tree.snapshot();
        resolved_ahead(&mut keeper, &ahead, &ahead);
        let mut positions = names_in_lib(&tree);
        positions.push(tree.at("app/s0503.cpp", "area"));
        assert_same_answers(&ahead, &tree.snapshot(), &positions);
    }
}

#[test]
fn a_view_of_fewer_projects_has_references_of_its_own() {
    let (tree, mut keeper) = (large_tree(), ReferenceKeeper::default());
    tree.write(&[("app/late.c", "void unknown(void) {}\n")]);
    let whole = tree.snapshot();
    resolved_ahead(&mut keeper, &whole, &whole);
    let view = whole.only_projects(["lib"]);
    assert_eq!(view.files_with_references(), 0);
    resolved_ahead(&mut keeper, &whole, &view);
    assert_same_answers(&view, &tree.snapshot().only_projects(["lib"]), &names_in_lib(&tree));
}

#[test]
fn cancelled_work_is_taken_up_again() {
    let (tree, mut keeper) = (large_tree(), ReferenceKeeper::default());
    let (snapshot, cancellation) = (tree.snapshot(), CancellationToken::default());
    snapshot.want_references();
    cancellation.cancel();
    keeper.follow(&snapshot, cancellation).unwrap();
    assert!(snapshot.awaits_references());
    resolved_ahead(&mut keeper, &snapshot, &snapshot);
}

#[test]
fn pages_add_up_to_the_whole_list() {
    let tree = large_tree();
    let (snapshot, position) = (tree.snapshot(), tree.at("lib/shape.h", "area() override"));
    let (filter, options) = (UseFilter::default(), Options::default());
    let whole = snapshot.uses_where(&position, &filter, &options).unwrap();
    let mut expected = places(&[whole.resolved, whole.by_name].concat());
    assert!(expected.len() > 300);

    let mut paged = Vec::new();
    for start in (0..expected.len()).step_by(100) {
        let page = snapshot.page_of_uses(&position, &filter, start..start + 100, &options).unwrap();
        assert_eq!(page.counts, whole.counts);
        paged.extend(places(&[page.resolved, page.by_name].concat()));
    }
    paged.sort();
    expected.sort();
    assert_eq!(paged, expected);
}

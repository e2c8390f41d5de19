//! SCIP indexes. The one in `fixtures` is what scip-typescript 0.4.0 made of the two files there.

use std::fs;
use std::time::{Duration, SystemTime};

use fathom_engine::navigation::{Imported, Options, UseFilter};
use fathom_engine::{ErrorKind, Result};
use protobuf::Message;
use scip::types::{Document, Index, Occurrence, PositionEncoding};

use crate::{Tree, places};

const SCIP: &[u8] = include_bytes!("fixtures/index.scip");
const SHAPES: &str = include_str!("fixtures/shapes.ts");
const MAIN: &str = include_str!("fixtures/main.ts");
const MAIN_PATH: &str = "web/src/main.ts";
const SHAPES_PATH: &str = "web/src/shapes.ts";

fn tree() -> Tree {
    Tree::of(&[(SHAPES_PATH, SHAPES), (MAIN_PATH, MAIN), ("other/src/main.ts", "")])
}

/// Imports an index that was written at `time`.
fn import_at(tree: &Tree, bytes: &[u8], time: SystemTime) -> Result<Imported> {
    let path = tree.folder.path().join("index.scip");
    fs::write(&path, bytes).unwrap();
    fs::File::options().append(true).open(&path).unwrap().set_modified(time).unwrap();
    tree.index.import_scip(&path)
}

fn import(tree: &Tree, bytes: &[u8]) -> Result<Imported> {
    import_at(tree, bytes, SystemTime::now() + Duration::from_secs(60))
}

#[test]
fn its_answers_win() {
    let tree = tree();
    let (snapshot, call) = (tree.snapshot(), tree.at(MAIN_PATH, "area();"));
    assert_eq!(snapshot.goto(&call).unwrap()[0].certainty.name(), "resolved");
    let imported = import(&tree, SCIP).unwrap();
    assert_eq!((&*imported.folder, imported.documents), ("web", 2));

    assert_eq!(crate::targets(&snapshot.goto(&call).unwrap()), ["web/src/shapes.ts:8 precise"]);
    let hover = snapshot.hover(&call).unwrap().unwrap();
    assert_eq!(hover.signature, "(method) area(): number");
    assert_eq!(hover.documentation.unwrap(), "The room that it takes.");
    let (resolved, by_name) = tree.uses(MAIN_PATH, "area();");
    assert_eq!(resolved, ["web/src/main.ts:4 call", "web/src/shapes.ts:8 definition"]);
    assert_eq!(by_name, ["web/src/main.ts:5 call"]);
    assert!(tree.uses(SHAPES_PATH, "Square").0.contains(&"web/src/main.ts:3 call".to_owned()));
}

#[test]
fn a_family_has_its_answers_too() {
    let (tree, mut filter) = (tree(), UseFilter::default());
    import(&tree, SCIP).unwrap();
    filter.family = true;
    let asked = tree.at(SHAPES_PATH, "area");
    let found = tree.snapshot().uses_where(&asked, &filter, &Options::default()).unwrap();
    let lines: Vec<_> =
        found.resolved.iter().map(|it| (it.position.line, it.certainty.name())).collect();
    assert_eq!(lines, [4, 5, 2, 8].map(|line| (line, "precise")));
}

#[test]
fn it_lasts_through_updates_for_as_long_as_a_file_is_the_same() {
    let tree = tree();
    import(&tree, SCIP).unwrap();
    tree.write(&[(MAIN_PATH, &format!("\n{MAIN}"))]);
    assert_eq!(tree.goto(SHAPES_PATH, "side *"), ["web/src/shapes.ts:6 precise"]);
    assert_eq!(tree.goto(MAIN_PATH, "Shape)"), ["web/src/shapes.ts:1 resolved"]);
    let (resolved, by_name) = tree.uses(SHAPES_PATH, "area(): number {");
    assert!(resolved.contains(&"web/src/main.ts:5 call".to_owned()), "{resolved:?}");
    assert_eq!(by_name, ["web/src/main.ts:6 call"]);

    tree.write(&[(MAIN_PATH, MAIN), (SHAPES_PATH, &format!("\n{SHAPES}"))]);
    assert_eq!(tree.goto(MAIN_PATH, "Shape)"), ["web/src/shapes.ts:2 resolved"]);
    assert_eq!(tree.goto(MAIN_PATH, "label."), ["web/src/main.ts:4 precise"]);
}

#[test]
fn what_was_imported_for_an_excluded_file_is_deleted() {
    let mut tree = tree();
    import(&tree, SCIP).unwrap();
    tree.config.index.exclude.push("shapes.ts".into());
    tree.write(&[]);
    let stored = fs::read(tree.index.folder().join("scip/imports")).unwrap();
    let stored = String::from_utf8_lossy(&stored);
    assert!(stored.contains(MAIN_PATH) && !stored.contains(SHAPES_PATH));
}

#[test]
fn a_file_that_changed_before_the_import_is_left_out() {
    let tree = tree();
    let long_ago = SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30);
    assert_eq!(import_at(&tree, SCIP, long_ago).unwrap().documents, 2);
    tree.write(&[(MAIN_PATH, &MAIN.replace("./shapes", "./others"))]);
    assert_eq!(import_at(&tree, SCIP, long_ago).unwrap().changed, [MAIN_PATH]);
    tree.write(&[(MAIN_PATH, &MAIN.replace("shape.area", "shape.side"))]);
    assert_eq!(
        import_at(&tree, SCIP, long_ago + Duration::from_secs(1)).unwrap().changed,
        [MAIN_PATH]
    );
    tree.write(&[(MAIN_PATH, &format!("\n{MAIN}"))]);
    assert_eq!(import(&tree, SCIP).unwrap().changed, [MAIN_PATH]);
}

/// An index of one file in which `x` stands on the first line, from `column` on.
fn index_of(path: &str, column: i32, encoding: PositionEncoding, roles: i32) -> Vec<u8> {
    let mut occurrence = Occurrence::new();
    occurrence.range = vec![0, column, column + 1];
    (occurrence.symbol, occurrence.symbol_roles) = ("test . . . x.".to_owned(), roles);
    let mut document = Document::new();
    (document.relative_path, document.position_encoding) = (path.to_owned(), encoding.into());
    document.occurrences.push(occurrence);
    let mut index = Index::new();
    index.documents.push(document);
    index.write_to_bytes().unwrap()
}

#[test]
fn imports_add_up_in_any_encoding_and_obey_the_scope() {
    use PositionEncoding::*;
    let text = "'😀é', x\n";
    let mut tree = Tree::of(&[("a/8.py", text), ("a/16.py", text), ("b/32.py", text)]);
    tree.config.index.projects = Some(true);
    tree.write(&[]);
    import(&tree, &index_of("8.py", 10, UTF8CodeUnitOffsetFromLineStart, 0)).unwrap();
    import(&tree, &index_of("a/16.py", 7, UTF16CodeUnitOffsetFromLineStart, 0)).unwrap();
    import(&tree, &index_of("32.py", 6, UTF32CodeUnitOffsetFromLineStart, 1)).unwrap();
    assert_eq!(tree.goto("a/8.py", "x"), ["b/32.py:1 precise"]);
    assert_eq!(
        tree.uses("a/8.py", "x").0,
        ["a/16.py:1 other", "a/8.py:1 other", "b/32.py:1 definition"]
    );

    let (view, position) = (tree.snapshot().only_projects(["a"]), tree.at("a/8.py", "x"));
    assert_eq!(view.goto(&position).unwrap(), []);
    let uses = view.uses(&position, &Options::default()).unwrap();
    assert_eq!(places(&uses.resolved), ["a/16.py:1 other", "a/8.py:1 other"]);
}

#[test]
fn a_bad_file_is_refused_and_changes_nothing() {
    let tree = tree();
    import(&tree, SCIP).unwrap();
    let foreign = index_of("none.ts", 0, PositionEncoding::default(), 0);
    for (bytes, complaint) in [
        (&b""[..], "holds no documents"),
        (b"{\"documents\": []}", "is not a SCIP index"),
        (&SCIP[..SCIP.len() - 9], "is not a SCIP index"),
        (&foreign, "describes no file of the index; its first is none.ts"),
    ] {
        let error = import(&tree, bytes).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Invalid);
        assert!(error.to_string().contains(complaint), "{error}");
    }
    assert_eq!(
        tree.index.import_scip(&tree.source.join("none")).unwrap_err().kind(),
        ErrorKind::Io
    );
    assert_eq!(tree.goto(MAIN_PATH, "area();"), ["web/src/shapes.ts:8 precise"]);
}

#[test]
fn damage_is_an_error_until_the_next_import() {
    let tree = tree();
    import(&tree, SCIP).unwrap();
    let store = tree.index.folder().join("scip/imports");
    let mut bytes = fs::read(&store).unwrap();
    bytes[100] ^= 1;
    fs::write(&store, bytes).unwrap();
    let error = tree.snapshot().goto(&tree.at(MAIN_PATH, "area();")).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Damaged);
    import(&tree, SCIP).unwrap();
    assert_eq!(tree.goto(MAIN_PATH, "area();"), ["web/src/shapes.ts:8 precise"]);
}

//! Uses and includers.

use fathom_engine::navigation::Options;

use crate::{Tree, places};

#[test]
fn what_is_resolved_is_kept_apart_and_what_is_another_is_left_out() {
    let text = "struct A { int size; };
struct B { int size; };
void f(A a, B b, Unknown u) {
  a.size = 1; // size
  b.size = a.size;
  u.size++;
}
";
    let (resolved, by_name) = Tree::of(&[("a.cpp", text)]).uses("a.cpp", "size");
    assert_eq!(resolved, ["a.cpp:1 definition", "a.cpp:4 write", "a.cpp:5 other"]);
    assert_eq!(by_name, ["a.cpp:6 write"]);
}

#[test]
fn a_name_that_is_not_defined_has_uses_by_name() {
    let tree = Tree::of(&[("a.c", "void f() { puts(0); }\nvoid g(int puts) { puts++; }\n")]);
    assert_eq!(tree.goto("a.c", "puts"), [""; 0]);
    assert_eq!(tree.uses("a.c", "puts"), (vec![], vec!["a.c:1 call".to_owned()]));
}

#[test]
fn calls_through_a_base_may_reach_an_override() {
    let text = "struct Base { virtual void run(); };
struct Left : Base { void run() override {} };
struct Right : Base { void run() override {} };
void f(Base *base, Left left, Right right) {
  base->run();
  left.run();
  right.run();
}
";
    let (resolved, by_name) = Tree::of(&[("a.cpp", text)]).uses("a.cpp", "run() override");
    assert_eq!(resolved, ["a.cpp:2 definition", "a.cpp:6 call"]);
    assert_eq!(by_name, ["a.cpp:5 call"]);
}

#[test]
fn aliases_and_constructors_are_followed() {
    let tree = Tree::of(&[
        ("pack/core.py", "class Tank:\n    def __init__(self): pass\n"),
        ("pack/__init__.py", "from .core import Tank as Vat\n"),
        ("main.py", "from pack import Vat\nVat()\n"),
        ("run.js", "export default function run() {}\n"),
        ("app.js", "import go from './run.js';\ngo();\n"),
    ]);
    assert_eq!(tree.uses("pack/core.py", "Tank").0[..2], ["main.py:1 other", "main.py:2 call"]);
    assert!(tree.uses("pack/core.py", "__init__").0.contains(&"main.py:2 call".to_owned()));
    assert_eq!(
        tree.uses("run.js", "run").0,
        ["app.js:1 other", "app.js:2 call", "run.js:1 definition"]
    );
}

#[test]
fn from_a_generated_name_only_that_record_counts() {
    let tree = Tree::of(&[
        ("Toy/Toy.td", "multiclass Op { def rr; def ri; }\ndefm ADD : Op;\n"),
        ("Toy/Toy.cpp", "int a = Toy::ADDrr;\nint b = Toy::ADDri;\n"),
    ]);
    assert_eq!(
        tree.goto("Toy/Toy.cpp", "ADDrr"),
        ["Toy/Toy.td:2 resolved", "Toy/Toy.td:1 resolved"]
    );
    assert_eq!(
        tree.uses("Toy/Toy.cpp", "ADDrr").0,
        ["Toy/Toy.cpp:1 other", "Toy/Toy.td:2 definition"]
    );
    assert_eq!(tree.uses("Toy/Toy.td", "ADD").0.len(), 3);
    let named = tree.snapshot().definitions("Toy::ADDrr", &Options::default()).unwrap();
    assert_eq!(crate::targets(&named), tree.goto("Toy/Toy.cpp", "ADDrr"));
}

#[test]
fn calls_through_an_interface_of_go_may_reach_a_method() {
    let text = "package a
type Shape interface { Area() int }
type Box struct {}
func (b Box) Area() int { return 0 }
func f(s Shape) { s.Area() }
";
    assert_eq!(Tree::of(&[("a.go", text)]).uses("a.go", "Area() int {").1, ["a.go:5 call"]);
}

#[test]
fn the_work_can_be_limited_and_stopped() {
    let mut files = vec![("a.c".to_owned(), "void tick(void) {}\n".to_owned())];
    files
        .extend((100..200).map(|it| (format!("u{it}.c"), format!("void f{it}() {{ tick(); }}\n"))));
    let tree = Tree::of(&files.iter().map(|(path, text)| (&**path, &**text)).collect::<Vec<_>>());
    let (snapshot, position) = (tree.snapshot(), tree.at("a.c", "tick"));
    let mut options = Options::default();
    options.limit = Some(3);
    let uses = snapshot.uses(&position, &options).unwrap();
    assert!(!uses.is_complete);
    assert_eq!(
        places(&[uses.resolved, uses.by_name].concat()),
        ["a.c:1 definition", "u100.c:1 call", "u101.c:1 call"]
    );
    options.limit = Some(101);
    assert!(snapshot.uses(&position, &options).unwrap().is_complete);
    options.cancellation.cancel();
    assert!(!snapshot.uses(&position, &options).unwrap().is_complete);
}

#[test]
fn a_long_line_is_cut_around_the_name() {
    let text = format!("int n;\nchar *f() {{ g(\"{0}\", n, \"{0}\"); }}\n", "é".repeat(9000));
    let tree = Tree::of(&[("a.c", &text)]);
    let uses = tree.snapshot().uses(&tree.at("a.c", "n;"), &Options::default()).unwrap();
    let found = &uses.resolved[1];
    assert_eq!(
        (&found.text[found.range.clone()], found.position.clone()),
        ("n", tree.at("a.c", "n, "))
    );
    assert_eq!(found.function.as_deref(), Some("f"));
    assert!(found.text.len() < 500);
}

#[test]
fn includers_are_those_that_mean_this_file() {
    let snapshot = Tree::of(&[
        ("a/util.h", ""),
        ("a/one.c", "#include \"util.h\"\n"),
        ("b/util.h", ""),
        ("b/two.c", "#include \"util.h\"\n#include \"a/util.h\"\n// a/util.h\n"),
        ("py/tools.py", "def f(): pass\n"),
        ("py/main.py", "import os\nfrom tools import f\n"),
        ("src/lib.rs", "mod disk;\n"),
        ("src/disk.rs", ""),
        ("j/A.java", "package j;\npublic class A {}\n"),
        ("k/B.java", "package k;\nimport j.A;\nclass B {}\n"),
    ])
    .snapshot();
    let includers = |path| places(&snapshot.includers(path, &Options::default()).unwrap());
    assert_eq!(includers("a/util.h"), ["a/one.c:1 other", "b/two.c:2 other"]);
    assert_eq!(includers("py/tools.py"), ["py/main.py:2 other"]);
    assert_eq!(includers("src/disk.rs"), ["src/lib.rs:1 other"]);
    assert_eq!(includers("j/A.java"), ["k/B.java:2 other"]);
}

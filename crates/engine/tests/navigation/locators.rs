//! Names and lines in place of positions, and the choice of an architecture.

use fathom_engine::ErrorKind;
use fathom_engine::navigation::{Options, Relationship};

use crate::{Tree, targets};

const SHOP: &str = "struct Till { Till(); int ring(int cents); };
struct Bell { virtual int ring(int times) = 0; };
int Till::ring(int cents) { return cents; }
int ring(void) { return 0; }
int sell(Till &till, Bell &bell) {
  int sum = till.ring(1);
  sum += till.ring(2) + bell.ring(3);
  // Nothing to see.
  return sum + puts(\"sold\");
}
";

fn shop() -> Tree {
    Tree::of(&[
        ("a/mocks/till.cpp", "struct Fake { int ring() { return 1; } };\n"),
        ("shop.cpp", SHOP),
    ])
}

fn locate(tree: &Tree, written: &str) -> Result<String, String> {
    let found =
        written.parse().and_then(|it| tree.snapshot().position_of(&it, &Options::default()));
    found.map(|position| position.to_string()).map_err(|error| {
        assert_eq!(error.kind(), ErrorKind::Invalid, "{error}");
        error.to_string()
    })
}

#[test]
fn a_name_or_a_line_with_one_meaning_gives_its_position() {
    let tree = shop();
    for (written, position) in [
        ("shop.cpp:7:15", "shop.cpp:7:15"),
        ("Till::ring", "shop.cpp:3:11"),
        ("Bell::ring()", "shop.cpp:2:27"),
        ("::ring", "shop.cpp:4:5"),
        ("Till", "shop.cpp:1:8"),
        ("puts", "shop.cpp:9:16"),
        ("shop.cpp:1", "shop.cpp:1:8"),
        ("shop.cpp:5", "shop.cpp:5:5"),
        ("shop.cpp:6", "shop.cpp:6:18"),
    ] {
        assert_eq!(locate(&tree, written).as_deref(), Ok(position), "{written}");
    }
}

#[test]
fn an_ambiguous_name_lists_its_meanings_and_only_counts_the_mocks() {
    let complaint = locate(&shop(), "ring").unwrap_err();
    let listed: Vec<_> =
        complaint.lines().skip(1).take(3).map(|it| it.split(": ").next().unwrap()).collect();
    let expected = ["shop.cpp:4:5 ring", "shop.cpp:3:11 Till::ring", "shop.cpp:2:27 Bell::ring"];
    assert!(complaint.starts_with("`ring` has 4 meanings"), "{complaint}");
    assert_eq!(listed, expected);
    assert!(complaint.contains("Left out: 1 in tests and mocks"), "{complaint}");
}

#[test]
fn the_only_meaning_outside_tests_and_mocks_is_chosen_with_a_note() {
    let tree = Tree::of(&[
        ("a.go", "package a\ntype MockDisk struct{}\nfunc (MockDisk) Sync() {}\n"),
        ("a_test.go", "package a\ntype slow struct{}\nfunc (slow) Sync() {}\n"),
        ("b.go", "package a\ntype Disk struct{}\nfunc (Disk) Sync() {}\n"),
    ]);
    let found = tree.snapshot().position_with_notes(&"Sync".parse().unwrap(), &Options::default());
    let (position, notes) = found.unwrap();
    assert_eq!(position.to_string(), "b.go:3:13");
    assert!(notes[0].contains("tests and mocks define `Sync` too"), "{notes:?}");
}

#[test]
fn code_whose_name_only_resembles_a_tests_stays_among_the_choices() {
    let tree = Tree::of(&[
        ("asan.cpp", "struct FakeStack { void grow() {} };\n"),
        ("heap.cpp", "struct Heap { void grow() {} };\n"),
        ("testimonials/list.cpp", "struct List { void grow() {} };\n"),
        ("testutil/pool.cpp", "struct Pool { void grow() {} };\n"),
    ]);
    let complaint = locate(&tree, "grow").unwrap_err();
    for expected in ["FakeStack::grow", "Heap::grow", "List::grow", "Left out: 1 in tests"] {
        assert!(complaint.contains(expected), "{complaint}");
    }
}

#[test]
fn what_means_nothing_or_several_things_is_explained() {
    let tree = shop();
    for (written, cause) in [
        ("shop.cpp:7", "shop.cpp:7:15 Till::ring\nshop.cpp:7:30 Bell::ring"),
        ("shop.cpp:8", "has no name"),
        ("shop.cpp:99", "outside the file"),
        ("shop.cpp:99999999999:1", "not a position"),
        ("Gong::ring", "but `ring` is"),
        ("sum", "For a local"),
        ("", "empty"),
        ("::", "empty"),
    ] {
        let complaint = locate(&tree, written).unwrap_err();
        assert!(complaint.contains(cause), "{written}: {complaint}");
    }
}

#[test]
fn modules_qualify_a_name_and_prose_is_not_its_first_use() {
    let tree = Tree::of(&[
        ("README.md", "Call printf.\n"),
        ("a.c", "void a(void) { printf(0); }\n"),
        ("b.c", "void b(void) { printf(0); }\n"),
        ("web/http/request.py", "class Request: pass\n"),
        ("web/mail.py", "class Request: pass\n"),
    ]);
    assert_eq!(locate(&tree, "web.http.Request").as_deref(), Ok("web/http/request.py:1:7"));
    assert_eq!(locate(&tree, "mail.Request").as_deref(), Ok("web/mail.py:1:7"));
    assert!(locate(&tree, "http.web.Request").unwrap_err().contains("but `Request` is"));
    assert_eq!(locate(&tree, "printf").as_deref(), Ok("a.c:1:16"));
}

#[test]
fn a_trace_event_is_not_the_function_of_its_name() {
    let tree = Tree::of(&[("a.h", "TRACE_EVENT(drop, x);\n"), ("b.c", "void drop(void) {}\n")]);
    let meanings = tree.snapshot().meanings("drop", &Options::default()).unwrap();
    assert_eq!(Vec::from_iter(meanings.iter().map(|it| it.target.kind)), ["function", "event"]);
}

#[test]
fn the_definitions_of_all_architectures_are_one_meaning_and_one_may_come_first() {
    let tree = Tree::of(&[
        ("arch/arm64/setup.c", "#include \"setup.h\"\nvoid setup(void) {}\n"),
        ("arch/riscv/setup.c", "#include \"setup.h\"\nvoid setup(void) {}\n"),
        ("include/setup.h", "void setup(void);\n"),
        ("main.c", "#include \"setup.h\"\nvoid start(void) { setup(); }\n"),
    ]);
    let (snapshot, options) = (tree.snapshot(), Options::default());
    assert_eq!(snapshot.architectures().unwrap(), ["arm64", "riscv"]);
    assert_eq!(snapshot.meaning("setup", &options).unwrap().others.len(), 2);
    for name in ["arm64", "riscv"] {
        let (view, first) = (snapshot.preferring(name).unwrap(), format!("arch/{name}/setup.c"));
        assert_eq!(view.meaning("setup", &options).unwrap().target.position.path, first);
        let found = view.goto(&tree.at("main.c", "setup()")).unwrap();
        assert_eq!(targets(&found)[0], format!("{first}:2 resolved"));
    }
    let callees = snapshot.related(&tree.at("main.c", "start"), Relationship::Callees, &options);
    assert_eq!(callees.unwrap().relatives.len(), 2);
    let refusal = snapshot.preferring("vax").err().unwrap().to_string();
    assert_eq!(refusal, "there is no architecture vax; the index has arm64, riscv");
}

#[test]
fn a_class_derives_from_what_an_alias_stands_for() {
    let text = "struct Base {};\nusing Same = Base;\ntypedef Same Again;\n\
        template <class T> struct List {};\nusing Many = List<Base>;\n\
        struct One : Same {};\nstruct Two : Again {};\nstruct Other : Many {};\n";
    let tree = Tree::of(&[("a.cpp", text)]);
    let (base, options) = (tree.at("a.cpp", "Base"), Options::default());
    let derived = tree.snapshot().related(&base, Relationship::Derived, &options).unwrap();
    assert!(derived.relatives.iter().map(|it| &it.target.name).eq(["One", "Two"]), "{derived:?}");
}

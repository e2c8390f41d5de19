//! What C, C++ and TableGen need of the engine: searches of the text, settings, and `defs:`.

use fathom_engine::navigation::Relationship::{Callees, Callers, Derived, Overridden, Overrides};
use fathom_engine::{LineOptions, Query, SearchOptions};

use crate::Tree;
use crate::trees::related;

/// Each line that `query` finds, as `path:line`.
fn found(tree: &Tree, query: &str) -> Vec<String> {
    let snapshot = tree.snapshot();
    let matches =
        snapshot.search(&Query::parse(query).unwrap(), &SearchOptions::default()).unwrap();
    let files = matches.page(0..matches.total(), &LineOptions::default()).unwrap();
    let lines =
        files.iter().flat_map(|it| it.lines.iter().map(|line| (&it.file.path, line.number)));
    lines.map(|(path, line)| format!("{path}:{line}")).collect()
}

#[test]
fn calls_through_a_member_are_found_among_many_files() {
    let mut files = vec![
        (
            "fs.h",
            "struct ops { char *name; int (*read)(int); int (*seek)(int); };\nint shared(int);",
        ),
        ("vfs.c", "#include \"fs.h\"\nint vfs(struct ops *o) { return o->\n read(1); }"),
        ("lib.c", "int shared(int x) { return x; }"),
        ("a.c", "#include \"fs.h\"\nstruct ops a = { .read\n = shared\n};"),
        ("b.c", "#include \"fs.h\"\nint own(int x) {}\nstruct ops b =\n{ \"b\", /* a; b */ own };"),
        ("c.c", "#include \"fs.h\"\nint other(int x) {}\nstruct ops c = { .seek = other };"),
    ];
    let names: Vec<_> = (0..40).map(|number| format!("z{number}.c")).collect();
    files.extend(names.iter().map(|name| (name.as_str(), "int shared(int);")));
    let tree = Tree::of(&files);
    assert_eq!(related(&tree, "lib.c", "shared", Callers), "vfs*");
    assert_eq!(related(&tree, "b.c", "own", Callers), "vfs*");
    assert_eq!(related(&tree, "c.c", "other", Callers), "");
    assert_eq!(related(&tree, "vfs.c", "vfs", Callees), "ops::read* shared* own*");
}

#[test]
fn generated_and_missing_bases() {
    let tree = Tree::of(&[
        ("base.h", "namespace llvm { struct TargetInstrInfo { virtual void copy(int); }; }"),
        (
            "x86.h",
            "#include \"base.h\"
            namespace llvm { struct X86 : X86GenInstrInfo { void copy(int) override; }; }",
        ),
        ("own.h", "struct Own : Unseen { void copy(int) override; };"),
    ]);
    assert_eq!(related(&tree, "base.h", "TargetInstrInfo", Derived), "llvm::X86");
    assert_eq!(related(&tree, "base.h", "copy", Overrides), "llvm::X86::copy Own::copy?");
    assert_eq!(related(&tree, "own.h", "copy", Overridden), "llvm::TargetInstrInfo::copy?");
}

#[test]
fn the_users_macros_write_without_defining() {
    let mut tree = Tree::of(&[("a.c", "int head, next;\nvoid f() {\nSTORE(head, next);\n}")]);
    assert_eq!(tree.uses("a.c", "head").0, ["a.c:1 definition", "a.c:3 other"]);
    let rule = serde_json::json!({ "name": "STORE", "writes": 1 });
    tree.config.macros.push(serde_json::from_value(rule).unwrap());
    tree.write(&[]);
    assert_eq!(tree.uses("a.c", "head").0, ["a.c:1 definition", "a.c:3 write"]);
    assert_eq!(tree.uses("a.c", "next").0, ["a.c:1 definition", "a.c:3 other"]);
}

#[test]
fn defs_finds_pasted_names_and_those_that_a_using_shortens() {
    let records = "multiclass Binary {\ndef 32rr;\n}\nmulticlass Unary {\ndef 32rr;\n}
        defm ADD : Binary;\ndefm NEG : Unary;";
    let tree = Tree::of(&[
        ("X86/X86.td", records),
        ("names.h", "enum { NEG32rr };"),
        ("a.cpp", "using namespace geo::flat;\n// using namespace old;\nvoid Map::draw() {}"),
        ("b.cpp", "namespace geo { using namespace flat;\nvoid Map::draw() {} }"),
    ]);
    assert_eq!(found(&tree, "defs:ADD32rr"), ["X86/X86.td:2", "X86/X86.td:7"]);
    assert_eq!(found(&tree, "defs:X86::NEG32rr"), ["X86/X86.td:5", "X86/X86.td:8"]);
    let mut both = found(&tree, "defs:NEG32rr");
    both.sort();
    assert_eq!(both, ["X86/X86.td:5", "X86/X86.td:8", "names.h:1"]);
    assert_eq!(found(&tree, "defs:geo::flat::Map::draw"), ["a.cpp:3", "b.cpp:2"]);
    for query in
        ["defs:ADD64rr", "defs:ADD32rr kind:class", "defs:old::Map::draw", "defs:geo::draw"]
    {
        assert_eq!(found(&tree, query), [""; 0], "{query}");
    }
}

#[test]
fn uses_are_complete_although_not_all_namesakes_are_listed() {
    let names: Vec<_> = (0..30).map(|number| format!("{number}.c")).collect();
    let mut files: Vec<_> = names.iter().map(|name| (name.as_str(), "static int count;")).collect();
    files.push(("main.c", "int f(void) { return count; }"));
    let (_, by_name) = Tree::of(&files).uses("main.c", "count");
    assert_eq!(by_name.len(), 31);
}

#[test]
fn refs_finds_a_name_only_with_its_marks() {
    let tree = Tree::of(&[
        ("a.rb", "save\nsave!\nsave!=1\n@save\n# save!"),
        ("b.php", "<?php\n$x = 1;\nx();"),
        ("c.sh", "x=1"),
    ]);
    assert_eq!(found(&tree, "refs:save!"), ["a.rb:2"]);
    assert_eq!(found(&tree, "refs:@save"), ["a.rb:4"]);
    assert_eq!(found(&tree, "refs:$x path:b.php"), ["b.php:2"]);
    assert_eq!(found(&tree, "refs:$x path:c.sh"), ["c.sh:1"]);
}

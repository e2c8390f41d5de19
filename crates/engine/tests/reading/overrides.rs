//! Languages and categories from the configuration and from `.gitattributes`.

use std::fs;

use fathom_engine::{Category, Index};

use crate::Tree;

const CODE: &str = "int twice(int n) { return 2 * n; }\n";

fn make_repository(tree: &Tree, prefix: &str) {
    tree.write(&format!("{prefix}.git/HEAD"), "ref: refs/heads/main\n");
}

#[test]
fn a_changed_override_reaches_untouched_files_and_reads_no_others() {
    let tree = Tree::new();
    for path in ["a.tmpl", "gen/b.tmpl", "c.c"] {
        tree.write(path, CODE);
    }
    tree.settle("");
    assert_eq!(tree.find("defs:twice"), ["c.c:1"]);

    let config = "[languages]\n'gen/*.tmpl' = 'C++'\n'*.tmpl' = 'c'\n";
    assert_eq!(tree.update(config).read, 2);
    assert_eq!(tree.find("defs:twice"), ["a.tmpl:1", "c.c:1", "gen/b.tmpl:1"]);
    assert_eq!([tree.language("a.tmpl"), tree.language("gen/b.tmpl")], ["c", "cxx"]);
    assert_eq!(tree.update(config).read, 0);
    assert_eq!(tree.update("").read, 2);
    assert_eq!(tree.find("defs:twice"), ["c.c:1"]);

    tree.write(".gitattributes", "a.tmpl linguist-language=Objective-C++\n");
    assert_eq!(tree.update("").read, 2);
    assert_eq!(tree.language("a.tmpl"), "objc");
    tree.update(config);
    assert_eq!(tree.language("a.tmpl"), "c");
    fs::remove_file(tree.source.join(".gitattributes")).unwrap();
    tree.update("[languages]\n'gen/' = 'file'");
    assert_eq!([tree.language("a.tmpl"), tree.language("gen/b.tmpl")], ["plain", "file"]);
}

#[test]
fn attributes_have_the_precedence_that_git_gives_them() {
    let tree = Tree::new();
    make_repository(&tree, "");
    make_repository(&tree, "module/");
    tree.write(".git/info/attributes", "mine.tpl linguist-language=LLVM\n");
    tree.write(
        ".gitattributes",
        "[attr]table linguist-language=TableGen\n*.tpl linguist-language=C\r\n\
         late.tpl linguist-language=C++\n/top.tpl table\n\"a b.tpl\" linguist-language=Text\n\
         odd.c linguist-language=Nix\nfolder/ linguist-language=MLIR\n",
    );
    tree.write(
        "deep/.gitattributes",
        "*.tpl linguist-language=Unix-Assembly\nundone.tpl !linguist-language\nt.tpl table\n",
    );
    let expected = [
        ("a.tpl", "c"),
        ("late.tpl", "cxx"),
        ("top.tpl", "tablegen"),
        ("a b.tpl", "plain"),
        ("odd.c", "c"),
        ("folder/top.tpl", "c"),
        ("deep/late.tpl", "asm"),
        ("deep/undone.tpl", "plain"),
        ("deep/t.tpl", "tablegen"),
        ("deep/mine.tpl", "llvm"),
        ("module/a.tpl", "plain"),
    ];
    expected.iter().for_each(|(path, _)| tree.write(path, CODE));
    // They count even where they are not indexed themselves.
    tree.update("[index]\nexclude = ['/.gitattributes']");
    assert_eq!(expected.map(|(path, _)| (path, tree.language(path))), expected);

    let (source, index) = (tree.source.join("folder"), Index::at(tree.folder.path().join("part")));
    let part = Tree { source, index, ..tree };
    part.update("");
    assert_eq!(part.language("top.tpl"), "c");
}

#[test]
fn attributes_set_and_clear_categories() {
    let tree = Tree::new();
    tree.write(
        ".gitattributes",
        "test/out.c linguist-generated\nlibs/** linguist-vendored=true\n\
         vendor/ours/** -linguist-vendored\n*.pb.h linguist-generated=false\n",
    );
    let expected = [
        ("test/out.c", Category::Generated),
        ("libs/z/a.c", Category::Vendored),
        ("vendor/ours/a.c", Category::Source),
        ("vendor/a.c", Category::Vendored),
        ("a.pb.h", Category::Source),
    ];
    expected.iter().for_each(|(path, _)| tree.write(path, CODE));
    tree.update("");
    let category = |path| tree.snapshot().file(path).unwrap().category;
    assert_eq!(expected.map(|(path, _)| (path, category(path))), expected);
}

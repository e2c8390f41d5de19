//! `fathom grep` trusts an index that has just been brought up to date, also for what it leaves out.

use super::Tree;
use crate::git;

#[test]
fn grep_sees_new_files_whether_or_not_they_are_indexed() {
    for tree in
        Tree::both(&[("a.c", "needle\n"), ("lib/b.c", "x\n"), (".gitignore", "*.log\nout/\n")])
    {
        git::commit(&tree.source(), "Start");
        tree.at("", "index --exclude *.skip").succeeded();
        let found =
            |flags: &str| tree.at("", &format!("grep --sort path {flags} needle")).succeeded();
        assert_eq!(found("-l"), "a.c\n");

        for path in ["lib/b.c", "lib/c.skip", "lib/run.log", "out/d.c", "id_rsa"] {
            tree.write(path, "needle\n");
        }
        assert_eq!(found("-l"), "a.c\nid_rsa\nlib/b.c\nlib/c.skip\n");
        tree.write("out/e.c", "needle\n");
        tree.write("lib/.ignore", "*.c\n");
        assert_eq!(found("-l"), "a.c\nid_rsa\nlib/c.skip\n");
        let all = "a.c\nid_rsa\nlib/b.c\nlib/c.skip\nlib/run.log\nout/d.c\nout/e.c\n";
        assert_eq!(found("-lu"), all);
    }
}

/// Updates until no file is so new that it would be read anyway.
fn settle(tree: &Tree, data: &str) {
    let search = format!("grep {data}--stats absent");
    while {
        tree.at("", &format!("index {data}--exclude *.skip .")).succeeded();
        !tree.at("", &search).stdout.contains("\n0 files searched")
    } {}
}

#[test]
fn a_file_that_is_not_worth_an_edition_is_searched() {
    let tree = Tree::new(&[("a.c", "x\n")]);
    settle(&tree, "");
    tree.write("new.skip", "needle\n");
    for _ in 0..2 {
        assert_eq!(tree.at("", "grep -l needle").succeeded(), "new.skip\n");
    }
}

#[test]
fn a_large_named_index_misses_no_change_and_stays_as_it_is() {
    for tree in Tree::both(&[("a.c", "x\n"), ("lib/b.c", "x\n")]) {
        (0..1001).for_each(|number| tree.write(&format!("many/{number}.c"), "other\n"));
        let (folder, data) = (tree.cache(), &format!("--data {} ", tree.cache().display()));
        settle(&tree, data);
        let manifest = || std::fs::read(folder.join("fathom.manifest")).unwrap();
        let before = manifest();
        let found = || tree.at("", &format!("grep {data}--sort path -l needle")).stdout;

        tree.write("many/7.c", "needle\n");
        assert_eq!(found(), "many/7.c\n");
        for path in ["lib/new/c.c", "lib/d.skip"] {
            tree.write(path, "needle\n");
        }
        assert_eq!(found(), "lib/d.skip\nlib/new/c.c\nmany/7.c\n");
        std::fs::rename(tree.source().join("lib"), tree.source().join("moved")).unwrap();
        let all = "many/7.c\nmoved/d.skip\nmoved/new/c.c\n";
        assert_eq!(found(), all);
        assert_eq!(manifest(), before);

        let told = tree.at("", &format!("grep {data}--debug needle")).stderr;
        let is_watched = tree.is_watched && cfg!(target_os = "linux");
        assert_eq!(told.contains("only the index's candidates"), is_watched, "{told}");
        tree.at("", &format!("index {data}.")).succeeded();
        assert_eq!(found(), all);
    }
}

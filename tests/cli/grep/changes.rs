//! Files that have changed since they were indexed.

use std::fs;

use super::{Run, Sandbox, Tree, Way};

const FILES: [(&str, &str); 3] =
    [("a.c", "int needle;\n"), ("lib/b.c", "int needle;\n"), ("lib/c.c", "int thread;\n")];

fn tree(way: Way) -> Tree {
    Tree::of(Sandbox::new(&FILES), way, "")
}

#[test]
fn new_and_edited_files_are_found() {
    for way in [Way::Cached, Way::Named, Way::NamedAndLarge] {
        let tree = tree(way);
        tree.write("lib/c.c", "int needle;\n");
        tree.write("new/d.c", "\nint needle;\n");
        let found = tree.grep("", "--sort path -c needle").succeeded();
        assert_eq!(found, "a.c:1\nlib/b.c:1\nlib/c.c:1\nnew/d.c:1\n", "{way:?}");
    }
}

#[test]
fn a_large_named_index_gives_no_stale_text() {
    let tree = tree(Way::NamedAndLarge);
    fs::rename(tree.source().join("lib/b.c"), tree.source().join("lib/moved.c")).unwrap();
    tree.assert_like_ripgrep("", "-n needle");

    tree.write("a.c", "\n\nlong needle;\n");
    tree.write("new/d.c", "int needle;\n");
    tree.assert_like_ripgrep("", "-n needle");
}

#[test]
fn an_index_that_cannot_be_updated_or_read_costs_only_time() {
    let tree = tree(Way::Cached);
    let listed = Run::of(&mut tree.command_at("", "cache list --json")).succeeded();
    let listed: serde_json::Value = serde_json::from_str(&listed).unwrap();
    let folder = std::path::Path::new(listed[0]["folder"].as_str().unwrap());
    fs::remove_file(folder.join("fathom.settings")).unwrap();
    tree.write("lib/c.c", "int needle;\n");
    tree.assert_like_ripgrep("", "needle");

    fs::write(folder.join("fathom.manifest"), "damaged").unwrap();
    let run = tree.grep("", "-l needle");
    assert!(run.stderr.starts_with("warning: all files are read"), "{run:?}");
    assert_eq!(run.succeeded().lines().count(), 3);
}

#[test]
fn the_file_that_takes_the_output_is_not_searched() {
    let tree = tree(Way::Cached);
    tree.write("found.txt", "needle\n");
    let file = fs::File::options().append(true).open(tree.source().join("found.txt")).unwrap();
    Run::of(tree.command_at("", "grep -l needle").stdout(file)).succeeded();
    let found = fs::read_to_string(tree.source().join("found.txt")).unwrap();
    assert_eq!(found, "needle\na.c\nlib/b.c\n");
}

#[test]
fn a_link_that_the_index_followed_is_not_followed_unasked() {
    let sandbox = Sandbox::new(&FILES);
    sandbox.write("../outside/e.c", "int needle;\n");
    std::os::unix::fs::symlink("../outside", sandbox.source().join("link")).unwrap();
    let tree = Tree::of(sandbox, Way::Cached, "--follow link");
    tree.assert_like_ripgrep("", "needle");
    tree.assert_like_ripgrep("", "-L needle");
}

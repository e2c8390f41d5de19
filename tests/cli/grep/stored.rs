//! Searching what an index holds: a revision, a server, or a source that is elsewhere.

use std::io::{BufRead, BufReader};
use std::process::{Child, Stdio};

use super::{Run, Sandbox, Tree, Way, assert_like_ripgrep, git};

/// The files that the index leaves out, or spells otherwise, are not among these.
const LINES: [&str; 12] = [
    "-n needle -g !excluded -g !id_rsa -g !wanted.log -g !caf*",
    "-n -a -c needle -g *.bin -g *.txt -g stray.c",
    "-n cafe",
    "-n fIneedle",
    "-n -C3 --sort path needle_70 src",
    "-b -o needle ./src/deep/ src/a.c",
    "needle src/skipped.c",
    "-l --hidden --no-ignore-dot -t c needle src/deep tool .hidden",
    "-l --max-depth 1 -i NEEDLE -g !id_rsa",
    "-c -v needle src/deep",
    "--files src/deep",
    "needle missing src/a.h",
];

struct Served(Child);

impl Drop for Served {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

#[test]
fn a_server_gives_what_ripgrep_finds_in_its_source() {
    let tree = Tree::awkward(Way::Named);
    let mut command = tree.command_at("", "serve --listen 127.0.0.1:0");
    let mut server = Served(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut line = String::new();
    BufReader::new(server.0.stdout.take().unwrap()).read_line(&mut line).unwrap();
    let url = line.trim_end().strip_prefix("Listening on ").unwrap();

    for line in LINES {
        let mut ours = tree.command_at("", &format!("grep --server {url} {line}"));
        assert_like_ripgrep(&mut ours, line, url);
    }
    tree.grep("", &format!("--server {url} -z needle")).failed_with("--search-zip needs files");
}

#[test]
fn outside_the_source_a_named_index_is_searched_from_its_root() {
    let tree =
        Tree::of(Sandbox::new(&[("lib/a.c", "needle\n"), ("b.c", "needle\n")]), Way::Named, "");
    tree.write("../beside.txt", "needle\n");
    assert_eq!(tree.grep("..", "needle").succeeded(), "b.c:needle\nlib/a.c:needle\n");
    assert_eq!(tree.grep("..", "needle lib").succeeded(), "lib/a.c:needle\n");
    assert_eq!(tree.grep("..", "needle beside.txt").succeeded(), "needle\n");
}

#[test]
fn a_revision_is_searched_as_its_checkout_would_be() {
    let sandbox = Sandbox::new(&[
        ("lib/a.c", "int old_needle;\n"),
        ("lib/skipped.c", "needle\n"),
        ("gone/b.c", "needle\n"),
        (".ignore", "skipped.c\n"),
    ]);
    git::commit(&sandbox.source(), "One");
    git::run(&sandbox.source(), &["tag", "v1"]);
    git::run(&sandbox.source(), &["rm", "-r", "gone", ".ignore"]);
    sandbox.write("lib/a.c", "\nint new_needle;\n");
    git::commit(&sandbox.source(), "Two");
    git::run(&sandbox.source(), &["tag", "w2"]);
    let tree = Tree { sandbox, way: Way::Cached };
    Run::of(&mut tree.command_at("", "index . --revisions v*")).succeeded();

    let found = |folder, line| tree.grep(folder, line).succeeded();
    assert_eq!(found("", "--rev v1 -n needle"), "gone/b.c:1:needle\nlib/a.c:1:int old_needle;\n");
    assert_eq!(found("lib", "--rev v1 -l needle"), "a.c\n");
    assert_eq!(found("lib", "--rev v1 -lu needle . gone"), "./a.c\n./skipped.c\n../gone/b.c\n");
    tree.grep("", "--rev w2 needle").failed_with("w2 is not indexed");
    tree.grep("", "--rev v9 needle").failed_with("there is no revision v9");
}

#[test]
fn only_a_nul_makes_a_stored_file_binary() {
    let sandbox =
        Sandbox::new(&[("a.pdf", "%PDF-1.4\nneedle\n"), ("b.pdf", "%PDF-1.4\n\0needle\n")]);
    git::commit(&sandbox.source(), "One");
    git::run(&sandbox.source(), &["tag", "v1"]);
    let tree = Tree { sandbox, way: Way::Cached };
    Run::of(&mut tree.command_at("", "index . --revisions v1")).succeeded();
    for line in ["-n needle", "--rev v1 -n needle"] {
        assert_eq!(tree.grep("", line).succeeded(), "a.pdf:2:needle\n");
    }
}

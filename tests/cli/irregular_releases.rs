//! Releases with squashed backports, stray tags, overloads and names that were used twice.

use crate::git;
use crate::releases::rows;
use crate::sandbox::{Run, Sandbox};

const FIRE: &str = "int fire(int heat) {\n    return heat;\n}\n";
const COOL: &str = "int cool(void) {\n    return 0;\n}\n";

/// Writes files and commits them, with `tag` as the message and as a tag.
fn release(sandbox: &Sandbox, tag: &str, files: &[(&str, &str)]) -> String {
    files.iter().for_each(|(path, text)| sandbox.write(path, text));
    let id = git::commit(&sandbox.source(), tag);
    git::run(&sandbox.source(), &["tag", tag]);
    id
}

fn index(sandbox: &Sandbox, revisions: &str) {
    sandbox.run(&["index", ".", "--revisions", revisions]).succeeded();
}

#[test]
fn a_squashed_backport_does_not_make_its_originals_one_change() {
    let sandbox = Sandbox::new(&[]);
    release(&sandbox, "v1.0", &[("a.c", "int a;\n")]);
    let earlier = release(&sandbox, "v2.0", &[("b.c", COOL)]);
    let fix = release(&sandbox, "v3.0", &[("a.c", FIRE)]);
    git::run(&sandbox.source(), &["checkout", "-qb", "stable", "v1.0"]);
    sandbox.write("a.c", [FIRE, COOL].concat());
    let trailers = [&fix, &earlier].map(|id| format!("\n(cherry picked from commit {id})"));
    git::commit(&sandbox.source(), &format!("Mend both\n{}", trailers.concat()));
    sandbox.index();
    assert_eq!(rows(&sandbox.json(&["contains", &fix]), &["revision"]), ["v3.0", "main", "stable"]);
}

#[test]
fn second_names_of_releases_are_passed_over_and_maintained_lines_are_not() {
    let sandbox = Sandbox::new(&[]);
    for tag in ["v0.1.0", "v1.0.0", "v0.2.0"] {
        release(&sandbox, tag, &[("a.c", &COOL.replace('0', tag))]);
    }
    let added = release(&sandbox, "v2.35.0", &[("b.c", FIRE)]);
    git::run(&sandbox.source(), &["tag", "v0.35.0"]);
    index(&sandbox, "v*");
    let events = |name| rows(&sandbox.json(&["timeline", name]), &["revision", "event"]);
    assert_eq!(events("fire"), ["v2.35.0 added"]);
    assert_eq!(events("cool")[..2], ["v0.1.0 added", "v0.2.0 changed"]);
    assert!(sandbox.run(&["contains", &added]).succeeded().contains("v2.35.0  first release"));
}

#[test]
fn a_namesake_in_another_folder_does_not_hide_a_removal() {
    let sandbox = Sandbox::new(&[]);
    release(&sandbox, "v1", &[("a/x.c", &[FIRE, COOL].concat())]);
    release(&sandbox, "v2", &[("a/x.c", COOL), ("b/y.c", "void fire(char *employee) {}\n")]);
    sandbox.index();
    let symbols = &sandbox.json(&["compare", "v1", "v2"])["symbols"];
    assert_eq!(rows(symbols, &["event", "path"]), ["removed a/x.c", "added b/y.c"]);
}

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

#[test]
fn a_function_is_in_no_release_that_has_its_start_or_a_twin_elsewhere() {
    let sandbox = Sandbox::new(&[]);
    let (short, long) = ("def f():\n    a()\n", "def f():\n    a()\n    b()\n");
    release(&sandbox, "v1", &[("a.py", short), ("twin.py", long)]);
    release(&sandbox, "v2", &[("a.py", long)]);
    index(&sandbox, "v*");
    let log = sandbox.json(&["log", "a.py", "--line", "2"]);
    assert_eq!(rows(&log, &["tags"]), [r#"["v2"]"#, r#"["v1"]"#]);
}

#[test]
fn a_timeline_has_branches_last_and_takes_its_path_from_the_current_folder() {
    let sandbox = Sandbox::new(&[]);
    release(&sandbox, "v1", &[("src/a.c", COOL), ("src/gone.c", "int gone;\n")]);
    git::run(&sandbox.source(), &["rm", "-q", "src/gone.c"]);
    release(&sandbox, "v2", &[("src/b.c", FIRE)]);
    index(&sandbox, "*");
    let events = sandbox.json(&["timeline", "fire", "--rev", "*"]);
    assert_eq!(rows(&events, &["revision", "event"]), ["v2 added"]);

    let in_folder = |path| {
        let mut command = sandbox.command(&["timeline", "gone", "--path", path]);
        Run::of(command.current_dir(sandbox.source().join("src")))
    };
    assert!(in_folder("gone.c").succeeded().contains("v2 removed"));
    in_folder("gnoe.c").failed_with("no file src/gnoe.c");
}

#[test]
fn a_timeline_names_the_releases_that_are_indexed_in_part() {
    let (origin, sandbox) = (Sandbox::new(&[]), Sandbox::new(&[]));
    release(&origin, "v1", &[("a.c", FIRE)]);
    release(&origin, "v2", &[("a.c", &[FIRE, COOL].concat())]);
    git::run(&origin.source(), &["config", "uploadpack.allowFilter", "true"]);
    let address = format!("file://{}", origin.source().display());
    git::run(&sandbox.source(), &["clone", "-q", "--filter=blob:none", &address, "."]);
    sandbox.run(&["index", ".", "--revisions", "v*"]);
    sandbox.run(&["timeline", "fire"]).failed_with("some files of v1 could not be indexed");
}

#[test]
fn a_removal_is_found_among_overloads_and_after_a_move() {
    let sandbox = Sandbox::new(&[]);
    let [long, short] = ["long", "short"].map(|name| FIRE.replace("int", name));
    release(&sandbox, "v1", &[("a.cc", &[FIRE, &long, &short, COOL].concat())]);
    release(&sandbox, "move", &[("a.cc", &[FIRE, &long, &short].concat()), ("b.cc", COOL)]);
    release(&sandbox, "drop-long", &[("a.cc", &[FIRE, &short].concat())]);
    release(&sandbox, "drop-short", &[("a.cc", FIRE)]);
    release(&sandbox, "v2", &[("b.cc", "int other;\n")]);
    index(&sandbox, "v*");
    let removers = |name| {
        let events = sandbox.json(&["timeline", name]);
        let removals = events.as_array().unwrap().iter().filter(|it| it["event"] == "removed");
        Vec::from_iter(removals.flat_map(|it| rows(&it["commits"], &["message"])))
    };
    assert_eq!(removers("fire"), ["drop-long", "drop-short"]);
    assert_eq!(removers("cool"), ["v2"]);
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_25_files_of_a_revision() {
    let sandbox = Sandbox::new(&[]);
    (0..30).for_each(|number| sandbox.write(&format!("{number}.c"), FIRE));
    release(&sandbox, "v1", &[]);
    index(&sandbox, "v1");
    let printed = sandbox.in_terminal(&["search", "fire rev:v1"]);
    assert_eq!(printed.matches("  in v1").count(), 25);
    assert!(printed.contains("1 to 25 of 30 files"), "{printed}");
}

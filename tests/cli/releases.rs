//! `timeline`, `contains`, `compare`, `log` and `blame`, with git as the judge.

use serde_json::{Value, json};

use crate::git;
use crate::sandbox::{Run, Sandbox};

const COOL: &str = "int cool(int heat) {\n    return heat - 1;\n}\n";
const GLAZE: &str = "int glaze(void) {\n    return 7;\n}\n";

fn fire(parameters: &str, divisor: u32) -> String {
    format!("int fire({parameters}) {{\n    return heat / {divisor};\n}}\n\n")
}

/// Releases whose order as text, by time and by version all differ.
struct Kiln {
    sandbox: Sandbox,
    /// It is in `1.10.0-rc1`, and was picked into `1.9.1` with a trailer and into `old` without.
    fix: String,
    backports: [String; 2],
}

fn kiln(revisions: &str) -> Kiln {
    let sandbox = Sandbox::new(&[("notes.txt", "clay\n")]);
    let source = sandbox.source();
    let git = |args: &[&str]| git::run(&source, args);
    let release = |tag: &str, message: &str| {
        let id = git::commit(&source, message);
        git(&["tag", "-am", tag, tag]);
        id
    };
    release("1.2.0", "Take notes");
    sandbox.write("src/kiln.c", fire("int heat", 10) + COOL + GLAZE);
    release("1.9.0", "Add the kiln");
    sandbox.write("notes.txt", "slip\n");
    git::commit(&source, "Mind the slip");
    sandbox.write("src/kiln.c", fire("int heat", 12) + COOL + GLAZE);
    let fix = release("1.10.0-rc1", "Mend the cone");
    git(&["mv", "src/kiln.c", "src/oven.c"]);
    release("1.10.0", "Call it an oven");
    sandbox.write("src/oven.c", fire("long heat", 12) + "struct Shelf { int pots; };\n");
    sandbox.write("src/cool.c", COOL);
    release("v2.0", "Drop the glaze");

    git(&["checkout", "-qb", "stable", "1.9.0"]);
    // This differs from the fix, so only its trailer tells.
    sandbox.write("src/kiln.c", fire("int heat", 11) + COOL + GLAZE);
    let named = release("1.9.1", &format!("Mend it\n\n(cherry picked from commit {fix})"));
    git(&["checkout", "-qb", "old", "1.9.0"]);
    sandbox.write("src/kiln.c", fire("int heat", 12) + COOL + GLAZE);
    let same = git::commit(&source, "Quite other words");
    git(&["checkout", "-qb", "other", "1.9.0"]);
    sandbox.write("src/kiln.c", fire("int heat", 13) + COOL + GLAZE);
    git::commit(&source, "Mend the cone");
    git(&["checkout", "-q", "main"]);
    sandbox.run(&["index", ".", "--revisions", revisions]).succeeded();
    Kiln { sandbox, fix, backports: [named, same] }
}

/// The values of some keys in each item, joined by spaces.
pub(crate) fn rows(list: &Value, keys: &[&str]) -> Vec<String> {
    let cell = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let row = |item: &Value| Vec::from_iter(keys.iter().map(|key| cell(&item[key]))).join(" ");
    list.as_array().unwrap().iter().map(row).collect()
}

#[test]
fn a_timeline_goes_by_version_and_knows_names_that_are_gone() {
    let Kiln { sandbox, fix, .. } = kiln("refs/tags/*");
    let timeline = |name| sandbox.json(&["timeline", name]);
    let events = |name| rows(&timeline(name), &["revision", "event", "path", "line"]);
    let expected = [
        "1.9.0 added src/kiln.c 1",
        "1.9.1 changed src/kiln.c 1",
        "1.10.0-rc1 changed src/kiln.c 1",
        "1.10.0 moved src/oven.c 1",
        "v2.0 changed src/oven.c 1",
    ];
    assert_eq!(events("fire"), expected);
    assert_eq!(rows(&timeline("fire")[2]["commits"], &["id"]), [fix]);
    assert_eq!(rows(&timeline("fire")[3]["commits"], &["message"]), ["Call it an oven"]);
    assert_eq!(events("cool")[2], "v2.0 moved src/cool.c 1");
    assert_eq!(events("glaze")[2], "v2.0 removed src/oven.c 8");
    assert_eq!(rows(&timeline("glaze")[2]["commits"], &["message"]), ["Drop the glaze"]);
    assert_eq!(events("Shelf::pots"), ["v2.0 added src/oven.c 5"]);

    let text = sandbox.run(&["timeline", "fire", "--diff", "--rev", "1.9*"]).succeeded();
    assert!(
        text.contains("no earlier release") && text.ends_with("+    return heat / 11;\n"),
        "{text}"
    );
    assert_eq!(sandbox.run(&["timeline", "nothing"]).code, Some(1));
    sandbox.run(&["timeline", "fire", "--rev", "9*"]).failed_with("none matches `9*`");
}

#[test]
fn a_timeline_passes_over_other_packages_and_experiments() {
    let Kiln { sandbox, .. } = kiln("refs/tags/*");
    let before = sandbox.json(&["timeline", "fire"]);
    for (tag, commit) in [
        ("tool-0.1", "1.2.0"),
        ("tool-0.2", "v2.0"),
        ("1.11-alpha", "1.2.0"),
        ("v2.0-alpha", "1.2.0"),
        ("wip", "1.2.0"),
    ] {
        git::run(&sandbox.source(), &["tag", tag, commit]);
    }
    sandbox.index();
    assert_eq!(sandbox.json(&["timeline", "fire"]), before);
}

#[test]
fn contains_finds_backports_in_revisions_that_are_not_indexed() {
    let Kiln { sandbox, fix, backports: [named, same] } = kiln("1.2.0");
    let expected = [
        format!("1.9.1 {named} trailer"),
        format!("1.10.0-rc1 {fix} null"),
        format!("1.10.0 {fix} null"),
        format!("v2.0 {fix} null"),
        format!("main {fix} null"),
        format!("old {same} patch id"),
        format!("stable {named} trailer"),
    ];
    let holders =
        |id: &str| rows(&sandbox.json(&["contains", id]), &["revision", "commit", "backport"]);
    assert_eq!(holders(&fix[..8]), expected);
    assert!(holders(&named).contains(&format!("v2.0 {fix} trailer")));
    let text = sandbox.run(&["contains", &fix]).succeeded();
    assert!(text.contains("1.10.0-rc1  first release\n1.10.0\n"), "{text}");
    sandbox.run(&["contains", "nowhere"]).failed_with("unknown revision `nowhere`");
}

#[test]
fn compare_lists_files_symbols_and_commits() {
    let Kiln { sandbox, .. } = kiln("1.2.0");
    let found = sandbox.json(&["compare", "1.9.1", "v2.0"]);
    let files =
        ["modified notes.txt notes.txt", "added null src/cool.c", "renamed src/kiln.c src/oven.c"];
    assert_eq!(rows(&found["files"], &["kind", "old_path", "path"]), files);
    let symbols = [
        "removed glaze src/kiln.c",
        "signature fire src/oven.c",
        "added Shelf src/oven.c",
        "moved cool src/cool.c",
    ];
    assert_eq!(rows(&found["symbols"], &["event", "name", "path"]), symbols);
    assert_eq!(found["symbols"][1]["old_signature"], "int fire(int heat)");
    let log = git::run(&sandbox.source(), &["log", "--format=%H", "1.9.1..v2.0"]);
    assert_eq!(rows(&found["commits"], &["id"]).join("\n"), log);

    // Either name of a file will do, in either direction, and from its own folder.
    for (old, new, path) in [
        ("1.9.0", "1.10.0", "kiln.c"),
        ("1.10.0", "1.9.0", "kiln.c"),
        ("1.9.0", "1.10.0", "src/oven.c"),
    ] {
        let mut command = sandbox.command(&["compare", old, new, path, "--json"]);
        let printed = Run::of(command.current_dir(sandbox.source().join("src"))).succeeded();
        let found: Value = serde_json::from_str(&printed).unwrap();
        assert_eq!(rows(&found["files"], &["kind"]), ["renamed"]);
        assert_eq!(rows(&found["symbols"], &["event", "name"]), ["changed fire"]);
    }
    assert_eq!(sandbox.run(&["compare", "v2.0", "main"]).code, Some(1));
    sandbox.run(&["compare", "v2.0", "v3"]).failed_with("unknown revision `v3`");
    sandbox.run(&["compare", "1.9.0", "v2.0", "nowhere"]).failed_with("no file nowhere");
}

#[test]
fn compare_says_when_a_file_is_too_large_to_read() {
    let sandbox = Sandbox::new(&[("big.c", "int small;\n")]);
    git::commit(&sandbox.source(), "Begin");
    sandbox.write("big.c", vec![0; (8 << 20) + 1]);
    git::commit(&sandbox.source(), "Grow");
    sandbox.index();
    sandbox
        .run(&["compare", "HEAD~", "HEAD"])
        .failed_with("1 of 1 files were not read: they are over 8 MiB");
}

#[test]
fn ambiguous_revisions_are_named_as_such() {
    let sandbox = Sandbox::new(&[("a/a.c", "int a;\n"), ("b/b.c", "int b;\n")]);
    let [first, _] = ["a", "b"].map(|name| git::commit(&sandbox.source().join(name), "Begin"));
    // These two messages give ids that start with the same seven digits.
    let git = |args: &[&str]| git::run(&sandbox.source().join("b"), args);
    let twins = ["263", "7887"].map(|message| {
        let id = git(&["commit-tree", "-m", message, &git(&["mktree"])]);
        git(&["tag", message, &id]);
        id
    });
    let shared = &twins[0][..7];

    sandbox.index();
    assert_eq!(rows(&sandbox.json(&["contains", &first]), &["revision"]), ["main"]);
    sandbox.run(&["compare", "main", "main"]).failed_with("ambiguous revision `main`: a, b each");
    sandbox.run(&["contains", shared, "--path", "b"]).failed_with("give more digits");
}

#[test]
fn log_and_blame_agree_with_git() {
    let Kiln { sandbox, fix, .. } = kiln("refs/tags/*");
    let git = |args: &[&str]| git::run(&sandbox.source(), args);
    let log = sandbox.json(&["log", "src/oven.c", "--rev", "1.10.0"]);
    assert_eq!(
        rows(&log, &["id"]).join("\n"),
        git(&["log", "--follow", "--format=%H", "1.10.0", "--", "src/oven.c"])
    );
    assert_eq!(sandbox.run(&["log", "--limit", "2"]).succeeded().lines().count(), 2);
    // A function's tags are those that hold that version of it, whatever became of its file.
    let function = sandbox.json(&["log", "src/oven.c", "--line", "2"]);
    assert_eq!(
        rows(&function, &["tags"]),
        [r#"["v2.0"]"#, r#"["1.10.0-rc1","1.10.0"]"#, r#"["1.9.0"]"#]
    );

    let blame = sandbox.run(&["blame", "src/oven.c", "--rev", "1.10.0"]).succeeded();
    let expected =
        format!("{} 2024-03-04 Al Ash (1.10.0-rc1)  2:     return heat / 12;", &fix[..12]);
    assert_eq!(blame.lines().nth(1), Some(&*expected));
    assert_eq!(sandbox.json(&["blame", "notes.txt"])[0]["lines"], json!(["slip"]));
}

#[test]
fn a_shallow_clone_says_that_lines_may_be_older() {
    let (Kiln { sandbox: origin, .. }, sandbox) = (kiln("1.2.0"), Sandbox::new(&[]));
    let address = format!("file://{}", origin.source().display());
    git::run(&sandbox.source(), &["clone", "-q", "--depth", "1", &address, "."]);
    sandbox.index();
    for command in ["blame", "log"] {
        sandbox.run(&[command, "notes.txt"]).failed_with("this clone is shallow");
    }
    sandbox.run(&["contains", "HEAD"]).failed_with("this clone is shallow");
    assert!(sandbox.run(&["blame", "notes.txt"]).stdout.starts_with('^'));
}

#[test]
fn the_versions_of_a_file_stand_together_in_the_order_of_versions() {
    let Kiln { sandbox, .. } = kiln("refs/tags/*");
    let listed = sandbox.run(&["search", "heat rev:*", "-l", "--sort", "path"]).succeeded();
    let expected = "v2.0:src/cool.c\n1.9.0:src/kiln.c\n1.9.1:src/kiln.c\n1.10.0-rc1:src/kiln.c\n\
                    1.10.0:src/oven.c\nv2.0:src/oven.c\n";
    assert_eq!(listed, expected);
    #[cfg(unix)]
    assert!(
        sandbox
            .in_terminal(&["search", "defs:glaze path:kiln rev:*"])
            .starts_with("src/kiln.c  in 1.9.0 to 1.10.0-rc1\n")
    );
}

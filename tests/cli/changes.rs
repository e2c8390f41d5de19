//! `added:` and `removed:` in the terminal.

use std::fmt::Write as _;
use std::fs::{self, File};
use std::process::Stdio;

use serde_json::json;

use crate::git;
use crate::sandbox::Sandbox;

#[test]
fn the_first_use_makes_the_index_and_prints_commits_with_their_hunks() {
    let sandbox = Sandbox::new(&[("kiln.c", "int basalt;\nint clay;\n"), ("old.c", "int slip;\n")]);
    git::commit(&sandbox.source(), "Add the kiln");
    sandbox.write("kiln.c", "int gneiss;\nint clay;\n");
    let id = &git::commit(&sandbox.source(), "Change the stone")[..12];
    sandbox.index();
    let headline = format!("{id} 2024-03-02 Al Ash: Change the stone");
    assert_eq!(
        sandbox.run(&["search", "removed:basalt"]).succeeded(),
        format!("{headline}\n{id}:kiln.c:1:-int basalt;\n{id}:kiln.c-1-+int gneiss;\n")
    );
    #[cfg(unix)]
    assert!(
        (sandbox.in_terminal(&["search", "removed:basalt"]))
            .ends_with(&format!("{headline}\nkiln.c\n1:-int basalt;\n1-+int gneiss;\n"))
    );
    assert_eq!(sandbox.run(&["search", "-l", "removed:basalt"]).succeeded(), "kiln.c\n");
    assert_eq!(sandbox.run(&["search", "removed:clay"]).code, Some(1));
    sandbox.run(&["search", "added:clay rev:v1.."]).failed_with("unknown revision `v1`");

    // A commit counts although no file is left of it.
    fs::remove_file(sandbox.source().join("old.c")).unwrap();
    git::commit(&sandbox.source(), "Drop the slip");
    sandbox.index();
    let found = sandbox.json(&["search", "removed:slip"]);
    assert_eq!((&found["total_files"], &found["total_commits"]), (&json!(0), &json!(1)));
    let line = &found["commits"][0]["diffs"][0]["hunks"][0]["removed"][0];
    assert_eq!((&line["text"], &line["ranges"]), (&json!("int slip;"), &json!([[4, 8]])));
    assert!(sandbox.run(&["search", "hist:slip"]).succeeded().ends_with("Drop the slip\n"));
}

#[test]
fn a_killed_build_keeps_what_it_has_published() {
    const COMMITS: usize = 1200;
    let (sandbox, mut stream) = (Sandbox::new(&[]), String::new());
    for number in 0..COMMITS {
        let header =
            "commit refs/heads/main\ncommitter A <a@example.test> 1700000000 +0000\ndata 0";
        writeln!(stream, "{header}\nM 644 inline a.c\ndata <<END\nint cone, n{number};\nEND")
            .unwrap();
    }
    let (source, input) = (sandbox.source(), sandbox.data().with_extension("stream"));
    fs::write(&input, stream).unwrap();
    git::run(&source, &["init", "-q", "-b", "main"]);
    let mut import = git::command(&source);
    fathom_testing::output(
        import.args(["fast-import", "--quiet"]).stdin(File::open(input).unwrap()),
    );
    git::run(&source, &["checkout", "-q", "main"]);
    sandbox.index();

    let published = || {
        let sets = fs::read_dir(sandbox.data().join("history")).unwrap().flatten();
        let set = sets.map(|it| it.path()).find(|it| it.to_string_lossy().contains("changes-"))?;
        let record = fs::read_to_string(set.join("record.json")).ok()?;
        let names = record.split('"').filter(|it| it.ends_with(".changes"));
        Some(Vec::from_iter(names.map(str::to_owned)))
    };
    let mut command = sandbox.command(&["search", "added:cone"]);
    let mut search = command.stdout(Stdio::null()).spawn().unwrap();
    while published().is_none() && search.try_wait().unwrap().is_none() {
        std::thread::yield_now();
    }
    search.kill().and_then(|()| search.wait()).unwrap();
    let before = published().unwrap();

    let found = sandbox.json(&["search", "added:cone", "--limit", "1"]);
    assert_eq!(found["total_commits"], COMMITS);
    let after = published().unwrap();
    assert!(before.iter().all(|name| after.contains(name)), "{before:?} {after:?}");
}

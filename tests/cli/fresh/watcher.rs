//! When the watcher runs, and when it is not believed.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use super::Tree;
use crate::sandbox::Run;

const WORD: &str = "int word;\n";

/// A tree with one file, and the id of its watcher.
fn watched() -> (Tree, u32) {
    let tree = Tree::indexed(&[("a.c", WORD)]);
    assert_eq!(tree.found("word"), "a.c");
    let watcher = tree.watchers()[0];
    (tree, watcher)
}

fn send(signal: &str, process: u32) {
    Run::of(Command::new("sh").args(["-c", &format!("kill -{signal} {process}")])).succeeded();
}

#[test]
fn the_watcher_does_the_updates_and_only_when_there_is_a_change() {
    let (tree, watcher) = watched();
    let holder = tree.indexes()[0].join("fathom.lock.holder");
    fs::remove_file(&holder).unwrap();
    assert_eq!(tree.found("word"), "a.c");
    assert!(!holder.exists());
    tree.write("b.c", WORD);
    assert_eq!(tree.found("word"), "a.c b.c");
    assert_eq!(fs::read_to_string(holder).unwrap().trim(), format!("process {watcher}"));
}

#[test]
fn a_watcher_that_is_stopped_or_dead_is_not_believed() {
    let (tree, watcher) = watched();
    send("STOP", watcher);
    tree.write("b.c", WORD);
    let while_stopped = tree.at("", "search -l word");
    send("KILL", watcher);
    assert_eq!(while_stopped.succeeded(), "a.c\nb.c\n");
    assert!(tree.loses_its_watchers());
    tree.write("c.c", WORD);
    assert_eq!(tree.found("word"), "a.c b.c c.c");
    assert_eq!(tree.watchers().len(), 1);
}

#[test]
fn the_watcher_of_another_build_gives_way() {
    let (tree, first) = watched();
    let other = tree.home().join("fathom");
    // A copy by this process could still be open in a child that another test is starting.
    Run::of(Command::new("cp").arg(env!("CARGO_BIN_EXE_fathom")).arg(&other)).succeeded();
    tree.write("b.c", WORD);
    let mut command = Command::new(other);
    command.args(["search", "-l", "word"]).current_dir(tree.source()).env_clear();
    command.env("HOME", tree.home()).env("XDG_CACHE_HOME", tree.cache());
    assert_eq!(Run::of(&mut command).succeeded(), "a.c\nb.c\n");
    assert!(tree.comes_to_have_watchers(|all| !all.contains(&first)));
}

#[test]
fn the_watcher_ends_when_it_is_idle_or_turned_off_or_its_index_is_gone() {
    for setting in ["sync.idle_seconds = 1", "sync.watch = false"] {
        let (tree, _) = watched();
        tree.write("fathom.toml", setting);
        tree.write("b.c", WORD);
        assert_eq!(tree.found("word"), "a.c b.c");
        assert!(tree.loses_its_watchers(), "{setting}");
    }
    let (tree, _) = watched();
    tree.at("", "cache remove .").succeeded();
    assert!(tree.loses_its_watchers() && tree.indexes().is_empty());
}

#[test]
fn the_watcher_keeps_no_file_of_the_command_that_started_it() {
    let tree = Tree::indexed(&[("a.c", WORD)]);
    let mut shell = Command::new("/bin/sh");
    shell.args(["-c", "exec \"$0\" search word 7>../held", env!("CARGO_BIN_EXE_fathom")]);
    shell.env_clear().env("XDG_CACHE_HOME", tree.cache()).current_dir(tree.source());
    Run::of(&mut shell).succeeded();
    let files = fs::read_dir(format!("/proc/{}/fd", tree.watchers()[0])).unwrap().flatten();
    assert!(!files.filter_map(|it| it.path().read_link().ok()).any(|it| it.ends_with("held")));
}

#[test]
fn a_source_that_is_replaced_is_watched_anew() {
    let (tree, _) = watched();
    fs::rename(tree.source(), tree.home().join("aside")).unwrap();
    tree.write("b.c", WORD);
    assert_eq!(tree.found("word"), "b.c");
    tree.write("c.c", WORD);
    assert_eq!(tree.found("word"), "b.c c.c");
}

#[test]
fn past_the_watch_limit_stamps_are_checked() {
    let tree = Tree::indexed(&[("fathom.toml", "sync.watch_limit = 2"), ("a/a.c", WORD)]);
    for (path, all) in [("b/b.c", "a/a.c b/b.c"), ("b/c.c", "a/a.c b/b.c b/c.c")] {
        tree.write(path, WORD);
        assert_eq!(tree.found("word"), all);
    }
}

#[test]
fn changes_that_the_system_drops_are_found() {
    let (tree, watcher) = watched();
    let room = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    send("STOP", watcher);
    for _ in 0..room.trim().parse::<u32>().unwrap() / 2 {
        tree.write("passing", "x");
        fs::remove_file(tree.source().join("passing")).unwrap();
    }
    tree.write("b.c", WORD);
    send("CONT", watcher);
    assert_eq!(tree.found("word"), "a.c b.c");
    tree.write("c.c", WORD);
    assert_eq!(tree.found("word"), "a.c b.c c.c");
}

#[test]
fn a_command_that_does_not_read_its_results_holds_up_no_other() {
    // More than the socket and the pipe hold.
    let long = "int word; /* and some more text, to fill the line */\n".repeat(200);
    let names = Vec::from_iter((0..300).map(|number| format!("{number}.c")));
    let tree = Tree::indexed(&Vec::from_iter(names.iter().map(|name| (&**name, &*long))));
    assert_eq!(tree.found("absent"), "");
    let mut paused = tree.command_at("", "search word").stdout(Stdio::piped()).spawn().unwrap();
    let mut lines = BufReader::new(paused.stdout.take().unwrap()).lines();
    assert!(lines.next().unwrap().unwrap().contains("int word;"));

    tree.write("new.c", "int word, other;\n");
    assert_eq!(tree.found("other"), "new.c");
    // The first goes on with the files as they were.
    assert_eq!(lines.count(), 300 * 200 - 1);
    assert!(paused.wait().unwrap().success());
}

#[test]
fn the_watcher_gives_what_the_command_would_find_itself() {
    let answers =
        Tree::both(&[("a.c", WORD), ("sub/b.c", "void f() {\n  word++;\n}\n")]).map(|tree| {
            tree.at("", "index").succeeded();
            tree.found("word");
            let lines = [
                "search word -C1",
                "search --json word",
                "search wrod",
                "search hist:a",
                "where b.c:2",
                "goto word",
                "hover b.c:2:3",
                "uses word --role write --json",
                "callers f --depth 2",
                "path f f",
                "goto absent",
            ];
            lines.map(|line| tree.at("sub", line)).map(|run| (run.code, run.stdout, run.stderr))
        });
    assert_eq!(answers[0], answers[1]);
    assert!(answers[0][0].1.contains("../a.c:1:int word;"), "{answers:?}");
}

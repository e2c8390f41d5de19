//! A system other than Git, from end to end.

use std::process::Command;

use fathom_engine::history::State;

use crate::fixture::{Site, blamed, commits, hits, log, run, write};

#[test]
fn mercurial_has_all_that_git_has() {
    let site = Site::new();
    let folder = site.source.join("app");
    let hg = |arguments: &[&str]| {
        let mut command = Command::new("hg");
        command.current_dir(&folder).env("HGRCPATH", "");
        run(command.env("HGUSER", "First Author <first@example.org>").args(arguments))
    };
    write(&folder.join("a.txt"), "one\ntwo\n");
    hg(&["init"]);
    hg(&["commit", "--addremove", "--message", "Add the list"]);
    assert_eq!(log(&site.update(), "app/a.txt"), ["Add the list"]);
    hg(&["rename", "a.txt", "b.txt"]);
    write(&folder.join("b.txt"), "one\n2\n");
    hg(&["commit", "--message", "Use a digit"]);
    let snapshot = site.update();

    let repository = snapshot.repository_of("app/b.txt").unwrap().unwrap();
    assert_eq!((repository.system, repository.state), ("Mercurial", State::Ready));
    assert_eq!(repository.head.unwrap().author, "First Author");
    assert_eq!(log(&snapshot, "app/b.txt"), ["Use a digit", "Add the list"]);
    assert_eq!(blamed(&snapshot, "app/b.txt"), ["Add the list", "Use a digit"]);
    assert_eq!(hits(&snapshot, "hist:list author:first"), ["app/b.txt"]);
    let id = hg(&["log", "--rev", ".", "--template", "{node|short}"]);
    assert_eq!(commits(&snapshot, &format!("hist:{}", &id[..8])), ["Use a digit"]);

    let change = snapshot.commit("app", &id).unwrap().changes.pop().unwrap();
    let diff = snapshot.diff(change.old.as_ref(), change.new.as_ref()).unwrap();
    assert_eq!((&*diff.old[1].text, &*diff.new[1].text), ("two", "2"));
    let compared = snapshot.compare("0", &id, "app").unwrap();
    let [renamed] = &compared.files[..] else { panic!("{compared:?}") };
    assert_eq!((&*renamed.old.as_ref().unwrap().path, &*renamed.path), ("app/a.txt", "app/b.txt"));
    let found = snapshot.contains("app", "0").unwrap();
    assert_eq!(found.holders[0].revision.name, "default");
    assert!(found.gap.unwrap().contains("only the checked-out branch"));
    let old = change.old.unwrap();
    let then = snapshot.at_revision(&old.revision.unwrap(), &old.path).unwrap();
    assert_eq!(then.text("app/a.txt").unwrap(), "one\ntwo\n");
}

//! What the index of changes must not hold, and what it cannot read.

use std::fs;

use crate::changes::{kiln, segments, update};
use crate::fixture::{NONE, Repo, Site, commits, search, ten_lines};

#[test]
fn a_file_that_becomes_ignored_leaves_the_disk_with_that_update() {
    let site = Site::embedded();
    let repo = site.repo("");
    repo.write("local/db.ini", "password\n").write("a.c", "int a;\n").commit("Start");
    assert_eq!(commits(&update(&site), "added:password"), ["Start"]);
    repo.git(&["rm", "--cached", "local/db.ini"]);
    repo.write(".gitignore", "local/\n").commit("Ignore");
    site.update_code();
    assert!(segments(&site).is_empty());
    let snapshot = update(&site);
    assert_eq!(commits(&snapshot, "added:password OR removed:password"), NONE);
    assert_eq!(
        search(&snapshot, "added:password").notes(),
        ["Not searched: 2 changes to ignored files or files of credentials."]
    );
}

#[test]
fn credentials_are_searched_only_while_they_are_tracked() {
    let (site, repo) = Site::with_repo();
    repo.write(".env", "TOKEN=hunter2\n").write("a.c", "int a;\n").commit("Start");
    assert_eq!(commits(&update(&site), "added:hunter2"), ["Start"]);
    repo.remove(".env").commit("Drop");
    assert_eq!(commits(&update(&site), "added:hunter2 OR removed:hunter2"), NONE);
}

#[test]
fn a_branch_that_was_left_is_searched_by_range_and_when_it_is_back() {
    let (site, repo) = kiln();
    repo.git(&["checkout", "-b", "topic"]);
    repo.write("b.c", "int quartz;\n").commit("Try");
    update(&site);
    repo.git(&["checkout", "main"]);
    assert_eq!(commits(&update(&site), "added:quartz rev:..topic"), ["Try"]);
    repo.git(&["checkout", "topic"]);
    assert!(!search(&site.update(), "added:quartz").is_complete());
    assert_eq!(commits(&update(&site), "added:quartz"), ["Try"]);
}

#[test]
fn the_end_of_a_shallow_clone_adds_nothing_and_is_told() {
    for (depth, expected) in [("--depth=2", &[][..]), ("--depth=3", &["Second", "First"])] {
        let site = Site::new();
        let origin = Repo::init(site.beside("origin"));
        origin.write("a.c", "int cone;\n").commit("First");
        origin.write("b.c", "long cone;\n").commit("Second");
        origin.write("c.c", "int c;\n").commit("Third");
        let url = format!("file://{}", origin.folder.display());
        origin.git(&["clone", depth, &url, site.source.to_str().unwrap()]);
        let (snapshot, is_whole) = (update(&site), !expected.is_empty());
        assert_eq!(commits(&snapshot, "added:cone"), expected);
        let notes = search(&snapshot, "removed:cone").notes().concat();
        assert_eq!(notes.contains("git fetch --unshallow"), !is_whole, "{notes}");
    }
}

#[test]
fn a_damaged_version_costs_only_its_own_changes() {
    let (site, repo) = Site::with_repo();
    repo.write("a.c", "int old;\n").write("b.c", "int cone;\n").commit("Start");
    let id = repo.git(&["rev-parse", "HEAD:a.c"]);
    repo.write("a.c", "int new;\n").commit("Edit");
    let object = repo.folder.join(".git/objects").join(&id[..2]).join(&id[2..]);
    fs::remove_file(&object).and_then(|()| fs::write(&object, "torn")).unwrap();
    let snapshot = update(&site);
    assert_eq!(commits(&snapshot, "added:cone"), ["Start"]);
    assert_eq!(
        search(&snapshot, "added:cone").notes(),
        ["Not searched: 2 changes whose content is damaged."]
    );
}

#[test]
fn a_clean_merge_across_a_move_adds_nothing() {
    for [ours, theirs] in [["main", "topic"], ["topic", "main"]] {
        let (site, repo) = Site::with_repo();
        repo.write("a.c", ten_lines("a")).commit("Start");
        repo.git(&["checkout", "-b", "topic"]);
        repo.write("a.c", ten_lines("a") + "int quartz;\n").commit("Add");
        repo.git(&["checkout", "main"]);
        repo.rename("a.c", "b.c").commit("Move");
        repo.git(&["checkout", ours]);
        repo.git(&["merge", "--no-edit", theirs]);
        assert_eq!(commits(&update(&site), "added:quartz"), ["Add"], "on {ours}");
    }
}

#[test]
fn lines_are_read_in_the_encoding_of_their_file() {
    let (mut site, repo) = Site::with_repo();
    repo.write("mac.txt", b"caf\x8e\n").write("jis.c", b"\x1b$BF|K\\\x1b(B\n").commit("Add");
    assert_eq!(commits(&update(&site), "added:text:日本"), ["Add"]);
    site.config.encodings = serde_json::from_str(r#"{"*.txt": "macintosh"}"#).unwrap();
    assert_eq!(commits(&update(&site), "added:café"), ["Add"]);
}

//! The blame of files that Git converts on checkout.

use std::fs;

use crate::fixture::{Repo, Site, blamed};

fn check_out_again(repo: &Repo, path: &str) {
    repo.remove(path).git(&["checkout", "--", path]);
}

#[test]
fn an_expanded_id_is_committed() {
    let (site, repo) = Site::with_repo();
    repo.write(".gitattributes", "*.c ident\n").write("a.c", "// $Id$\n").commit("A");
    repo.write("a.c", "// $Id$\nint b;\n").commit("B");
    check_out_again(&repo, "a.c");
    let snapshot = site.update();
    let text = snapshot.text("a.c").unwrap();
    assert!(text.contains("$Id: "));
    assert_eq!(blamed(&snapshot, "a.c"), ["A", "B"]);

    repo.write("a.c", text + "int c;\n");
    assert_eq!(blamed(&site.update(), "a.c"), ["A", "B", "-"]);
}

#[test]
fn what_a_filter_wrote_is_committed() {
    let (site, repo) = Site::with_repo();
    for (key, command) in [
        ("filter.name.clean", "sed s/Ann/NAME/"),
        ("filter.name.smudge", "sed s/NAME/Ann/"),
        ("filter.packed.clean", "gzip -n"),
        ("filter.packed.smudge", "gzip -d"),
    ] {
        repo.git(&["config", key, command]);
    }
    repo.write(".gitattributes", "a.txt filter=name\nb.txt filter=packed\n");
    repo.write("a.txt", "by Ann\n").write("b.txt", "one\ntwo\n").commit("A");
    repo.write("a.txt", "by Ann\nmore\n").commit("B");
    let snapshot = site.update();
    assert_eq!(blamed(&snapshot, "a.txt"), ["A", "B"]);
    assert_eq!(blamed(&snapshot, "b.txt"), ["A", "A"]);

    repo.write("a.txt", "by Bob\nmore\n").git(&["add", "a.txt"]);
    assert_eq!(blamed(&site.update(), "a.txt"), ["-", "B"]);
}

#[test]
fn an_edit_is_told_from_the_work_of_a_filter_that_is_not_run_or_said_to_be_unknown() {
    let (site, repo) = Site::with_repo();
    repo.git(&["config", "filter.up.clean", "tr A-Z a-z"]);
    repo.git(&["config", "filter.up.smudge", "tr a-z A-Z"]);
    repo.write("d/.gitattributes", "*.up filter=up\n*.c filter=undefined\n");
    let paths = ["d/seen.up", "d/unseen.up", "d/staged.up", "d/plain.c"];
    for (text, message) in [("one\n1\n", "A"), ("one\n1\ntwo\n", "B")] {
        for path in paths {
            repo.write(path, text);
        }
        repo.commit(message);
    }
    paths.iter().for_each(|path| check_out_again(&repo, path));
    let edited = "ONE\n1\nTWO\nTHREE\n";
    repo.write("d/unseen.up", edited).write("d/staged.up", edited).git(&["add", "d/staged.up"]);
    let witness = site.beside("ran");
    repo.git(&["config", "filter.up.clean", &format!("touch {}", witness.display())]);
    site.update();
    repo.write("d/seen.up", edited).write("d/plain.c", edited);

    let snapshot = site.update();
    assert_eq!(blamed(&snapshot, "d/seen.up"), ["A", "A", "B", "-"]);
    assert_eq!(blamed(&snapshot, "d/staged.up"), ["A", "A", "B", "-"]);
    assert_eq!(blamed(&snapshot, "d/plain.c"), ["-", "A", "-", "-"]);
    assert_eq!(blamed(&snapshot, "d/unseen.up"), ["?", "A", "?", "?"]);
    assert!(snapshot.blame("d/unseen.up").unwrap().gap.unwrap().contains("filter `up`"));
    assert!(!witness.exists());
}

#[test]
fn a_file_in_git_lfs_has_the_blame_of_its_content() {
    let (site, repo) = Site::with_repo();
    repo.git(&["lfs", "install", "--local"]);
    repo.git(&["lfs", "track", "*.csv"]);
    repo.write("t.csv", "a\nb\n").commit("A");
    repo.write("t.csv", "a\nb\nc\n").commit("B");
    assert!(repo.git(&["show", "HEAD:t.csv"]).starts_with("version "));
    assert_eq!(blamed(&site.update(), "t.csv"), ["A", "A", "B"]);
    repo.write("t.csv", "new\na\nb\nc\n");
    assert_eq!(blamed(&site.update(), "t.csv"), ["-", "A", "A", "B"]);

    check_out_again(&repo, "t.csv");
    fs::remove_dir_all(repo.folder.join(".git/lfs/objects")).unwrap();
    assert_eq!(blamed(&site.update(), "t.csv"), ["B", "B", "B"]);
    repo.write("t.csv", "a\nb\nc\nd\n");
    assert_eq!(blamed(&site.update(), "t.csv"), ["?"; 4]);
}

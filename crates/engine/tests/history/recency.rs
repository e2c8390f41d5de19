//! The order by time goes by commits, whenever the files were checked out.

use std::fs::File;
use std::time::{Duration, SystemTime};

use fathom_engine::{Order, Query, SearchOptions, Snapshot};

use crate::fixture::{Repo, Site, write};

fn newest_first(snapshot: &Snapshot, query: &str) -> Vec<String> {
    let mut options = SearchOptions::default();
    options.order = Order::Modified;
    let matches = snapshot.search(&Query::parse(query).unwrap(), &options).unwrap();
    matches.files(0..99).unwrap().into_iter().map(|file| file.path).collect()
}

/// Gives the files rising times, all of them later than any commit.
fn touch(repo: &Repo, paths: &[&str]) {
    for (path, second) in paths.iter().zip(1_700_000_000..) {
        let file = File::options().write(true).open(repo.folder.join(path)).unwrap();
        file.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(second)).unwrap();
    }
}

/// Commits `b`, `c` and `a`, in that order, and touches them in the opposite one.
fn commit_three(repo: &Repo) {
    for name in ["b", "c", "a"] {
        repo.write(name, format!("clay {name}\n")).commit(name);
    }
    touch(repo, &["a", "c", "b"]);
}

#[test]
fn files_go_by_their_last_commit_whether_or_not_git_has_seen_their_times() {
    let (site, repo) = Site::with_repo();
    commit_three(&repo);
    assert_eq!(newest_first(&site.update(), "clay"), ["a", "c", "b"]);
    repo.git(&["status"]);
    assert_eq!(newest_first(&site.update(), "clay"), ["a", "c", "b"]);
}

#[test]
fn edited_staged_and_new_files_go_by_their_own_times() {
    let (site, repo) = Site::with_repo();
    commit_three(&repo);
    repo.write("b", "clay B\n").write("c", "more clay\n").write("d", "clay\n");
    touch(&repo, &["c", "d", "b", "a"]);
    repo.git(&["add", "c"]);
    assert_eq!(newest_first(&site.update(), "clay"), ["b", "d", "c", "a"]);
}

#[test]
fn repositories_and_loose_files_share_one_order() {
    let site = Site::new();
    let [kiln, wheel] = ["kiln", "wheel"].map(|name| site.repo(name));
    commit_three(&kiln);
    wheel.commit("Start");
    wheel.write("z", "clay\n").commit("On the second day");
    write(&site.source.join("loose"), "clay\n");
    let order = newest_first(&site.update(), "clay");
    assert_eq!(order, ["loose", "kiln/a", "kiln/c", "wheel/z", "kiln/b"]);
}

#[test]
fn a_revision_has_the_order_of_its_own_commits() {
    let (mut site, repo) = Site::with_repo();
    site.config.index.revisions = Some(vec!["v1".into()]);
    commit_three(&repo);
    repo.git(&["tag", "v1"]);
    repo.write("b", "clay again\n").commit("Later");
    let snapshot = site.update();
    assert_eq!(newest_first(&snapshot, "clay"), ["b", "a", "c"]);
    assert_eq!(newest_first(&snapshot, "clay rev:v1"), ["a", "c", "b"]);
}

#[test]
fn without_history_files_go_by_their_own_times() {
    let (site, repo) = Site::with_repo();
    commit_three(&repo);
    assert_eq!(newest_first(&site.update_code(), "clay"), ["b", "c", "a"]);
}

#[test]
fn folders_and_files_are_dated_as_they_are_ordered() {
    let (site, repo) = Site::with_repo();
    repo.write("old/x", "clay\n").write("mixed/x", "clay\n").commit("First");
    repo.write("mixed/y", "clay\n").write("z", "clay\n").commit("Second");
    touch(&repo, &["old/x", "mixed/x", "mixed/y", "z"]);
    let committed = |revision: &str| {
        repo.git(&["log", "-1", "--format=%ct", revision]).trim().parse::<u64>().unwrap()
    };
    let (first, second) = (committed("HEAD~"), committed("HEAD"));
    let seconds = |time: SystemTime| time.duration_since(SystemTime::UNIX_EPOCH).unwrap().as_secs();
    let dates = |snapshot: &Snapshot| {
        let entries = snapshot.list_with_commit_times("").unwrap();
        Vec::from_iter(entries.into_iter().map(|it| seconds(it.modified)))
    };
    assert_eq!(dates(&site.update_code()), [1_700_000_002, 1_700_000_000, 1_700_000_003]);
    let snapshot = site.update();
    assert_eq!(dates(&snapshot), [second, first, second]);
    assert_eq!(seconds(snapshot.last_changed("mixed/x").unwrap()), first);

    repo.write("old/x", "more clay\n");
    touch(&repo, &["old/x"]);
    assert_eq!(dates(&site.update()), [second, 1_700_000_000, second]);
    repo.commit("Third");
    assert_eq!(dates(&site.update()), [second, committed("HEAD"), second]);
}

//! `added:`, `removed:` and `rev:A..B`.

use std::collections::BTreeSet;
use std::fs;

use fathom_engine::{Index, LineOptions, Progress, Query, SearchOptions, Snapshot, UpdateScope};

use crate::fixture::{NONE, Repo, Site, commits, hits, search, ten_lines};
use crate::updates::files_below;

pub(crate) fn update(site: &Site) -> Snapshot {
    let snapshot = site.update();
    assert_eq!(index_changes(&site.index).0, NONE);
    snapshot
}

/// The warnings, and how many commits were compared.
fn index_changes(index: &Index) -> (Vec<String>, u64) {
    let progress = Progress::default();
    let warnings = index.update_changes(&UpdateScope::All, None, &progress).unwrap();
    assert_eq!(progress.commits(), progress.expected_commits());
    (warnings, progress.commits())
}

/// Each line that is shown, as `path:+3:text`, with brackets around what matches.
fn shown(snapshot: &Snapshot, query: &str, options: &LineOptions) -> Vec<String> {
    let mut rows = Vec::new();
    for found in search(snapshot, query).commits_with(0..usize::MAX, options).unwrap() {
        for diff in found.diffs {
            for hunk in diff.hunks {
                let removed = hunk.removed.into_iter().map(|line| ('-', line));
                for (sign, mut line) in removed.chain(hunk.added.into_iter().map(|it| ('+', it))) {
                    for range in line.ranges.iter().rev() {
                        line.text.insert(range.end, ']');
                        line.text.insert(range.start, '[');
                    }
                    rows.push(format!("{}:{sign}{}:{}", diff.change.path, line.number, line.text));
                }
            }
        }
        rows.extend(found.has_more_lines.then(|| "more".to_owned()));
    }
    rows
}

fn refusal(snapshot: &Snapshot, query: &str) -> String {
    let outcome = snapshot.search(&Query::parse(query).unwrap(), &SearchOptions::default());
    outcome.err().unwrap().to_string()
}

pub(crate) fn kiln() -> (Site, Repo) {
    let (site, repo) = Site::with_repo();
    repo.write("src/heat.c", ten_lines("heat") + "cone = fire(clay);\n").commit("Light");
    repo.write("doc/glaze.txt", "The Cone bends\n").write("src/a.c", "int a;\n").commit("Explain");
    repo.git(&["tag", "v1"]);
    repo.rename("src/heat.c", "src/fire.c").commit("Move");
    repo.write("src/fire.c", ten_lines("heat") + "cone = warm(clay);\n");
    repo.commit_with("Fix the leak", &["--author=Second Author <second@example.org>"]);
    repo.remove("doc/glaze.txt").commit("Tidy");
    (site, repo)
}

#[test]
fn lines_are_found_by_words_phrases_characters_and_regexes() {
    let (site, _) = kiln();
    let snapshot = update(&site);
    for (query, expected) in [
        ("added:cone", &["Fix the leak", "Explain", "Light"][..]),
        ("added:Cone case:yes", &["Explain"]),
        ("removed:cone", &["Tidy", "Fix the leak"]),
        ("removed:heat_heat_1", &[]),
        ("added:*arm", &["Fix the leak"]),
        ("added:bands~1", &["Explain"]),
        ("added:\"fire(clay\"", &["Light"]),
        ("added:\"heat_heat_10; cone\"", &[]),
        ("added:text:\"ire(cl\"", &["Light"]),
        ("removed:re:/^cone = \\w+\\(/", &["Fix the leak"]),
        ("added:(bends OR re:/wa.m/)", &["Fix the leak", "Explain"]),
        ("added:cone -removed:cone", &["Explain", "Light"]),
        ("added:cone hist:leak", &["Fix the leak"]),
        ("added:cone -hist:leak before:2020-01-02", &["Light"]),
        ("added:cone author:second", &["Fix the leak"]),
        ("added:cone type:c", &["Fix the leak", "Light"]),
        ("added:cone path:src", &["Fix the leak", "Light"]),
        ("added:cone -path:src", &["Explain"]),
        ("added:fire path:fire.c", &["Light"]),
        ("(added:cone path:doc) OR (added:a path:doc)", &["Explain"]),
        ("added:cone rev:v1..", &["Fix the leak"]),
    ] {
        assert_eq!(commits(&snapshot, query), expected, "{query}");
    }
    assert_eq!(hits(&snapshot, "added:cone"), ["src/fire.c"]);
    assert_eq!(hits(&snapshot, "added:fire hist:leak"), NONE);
    assert_eq!(hits(&snapshot, "path:src -added:cone"), ["src/a.c"]);
    assert!(refusal(&snapshot, "added:re:/a\\nb/").contains("cannot look beyond a line"));
}

#[test]
fn a_match_is_shown_in_its_hunk_and_limits_are_told() {
    let (site, _) = kiln();
    let (snapshot, mut options) = (update(&site), LineOptions::default());
    assert_eq!(
        shown(&snapshot, "removed:fire", &options),
        ["src/fire.c:-11:cone = [fire](clay);", "src/fire.c:+11:cone = warm(clay);"]
    );
    assert_eq!(shown(&snapshot, "added:heat_heat_5", &options).len(), 5);
    (options.limit, options.width) = (Some(1), Some(8));
    assert_eq!(shown(&snapshot, "added:heat_*", &options), ["src/heat.c:+1:t [heat_h]", "more"]);
}

#[test]
fn random_edits_are_found_where_git_shows_them() {
    let ((site, repo), mut random) = (Site::with_repo(), fastrand::Rng::with_seed(7));
    let mut files = vec![Vec::<String>::new(); 4];
    for number in 0..40 {
        for (name, lines) in files.iter_mut().enumerate().skip(random.usize(..4)) {
            let start = random.usize(..=lines.len());
            let end = lines.len().min(start + random.usize(..3));
            let line = |place| format!("w{} = line_{number}_{name}_{place};\n", random.u8(..12));
            lines.splice(start..end, Vec::from_iter((0..1 + number % 4).map(line)));
            repo.write(&format!("{name}.c"), lines.concat());
        }
        repo.commit(&format!("c{number}"));
        if number % 7 == 0 {
            update(&site);
        }
    }
    let snapshot = update(&site);
    for word in (0..12).map(|number| format!("w{number}")) {
        let log =
            repo.git(&["log", "--format=%s", "--unified=0", &format!("-G^{word} "), "--patch"]);
        for (field, sign) in [("added", '+'), ("removed", '-')] {
            let (mut subject, mut expected) = ("", BTreeSet::new());
            for line in log.lines() {
                subject = if line.starts_with('c') { line } else { subject };
                if line.starts_with(&format!("{sign}{word} ")) {
                    expected.insert(subject.to_owned());
                }
            }
            for query in [format!("{field}:{word}"), format!("{field}:re:/^{word} = /")] {
                assert_eq!(BTreeSet::from_iter(commits(&snapshot, &query)), expected, "{query}");
            }
        }
    }
}

#[test]
fn a_merge_has_only_the_lines_that_no_parent_has() {
    let (site, repo) = Site::with_repo();
    repo.write("a.c", "one\nsame\n").commit("Start");
    repo.git(&["checkout", "-b", "side"]);
    repo.write("a.c", "two\nsame\n").commit("Side");
    repo.git(&["checkout", "main"]);
    repo.write("a.c", "three\nsame\n").commit("Main");
    repo.git(&["merge", "--strategy=ours", "--no-commit", "side"]);
    repo.write("a.c", "two\nfour\n").commit("Merge");
    let snapshot = update(&site);
    assert_eq!(commits(&snapshot, "added:two"), ["Side"]);
    assert_eq!(commits(&snapshot, "added:four removed:same"), ["Merge"]);
}

#[test]
fn it_grows_by_new_commits_and_follows_a_force_push() {
    let (site, repo) = kiln();
    let snapshot = site.update();
    let matches = search(&snapshot, "added:cone");
    assert!(!matches.is_complete());
    assert_eq!(matches.notes(), ["The index of changes is not finished yet."]);
    assert_eq!(index_changes(&site.index).1, 5);
    assert_eq!(index_changes(&site.index).1, 0);

    repo.git(&["reset", "--hard", "v1"]);
    repo.write("b.c", "int gneiss;\n").commit("Rewrite");
    let snapshot = site.update();
    index_changes(&site.index);
    assert_eq!(segment_with(&site, "src/fire.c"), None);
    assert_eq!(commits(&snapshot, "added:warm OR added:gneiss"), ["Rewrite"]);
    assert!(search(&snapshot, "added:gneiss").is_complete());
}

#[test]
fn what_is_not_compared_is_counted_where_the_query_asks() {
    let (site, repo) = Site::with_repo();
    repo.write("logo.png", [0, 1, 2, 3, 0xff].repeat(99))
        .write("dump.sql", "x\n".repeat(4_200_000));
    repo.write("old.txt", b"le caf\xe9 est tr\xe8s chaud\r\n");
    repo.write("wide.txt", b"\xff\xfec\0o\0n\0e\0\n\0").commit("Add");
    repo.remove("dump.sql").commit("Drop");
    let snapshot = update(&site);
    assert_eq!(
        search(&snapshot, "added:x").notes(),
        ["Not searched: 1 change to binary files, 2 changes to files of over 8 MiB."]
    );
    assert_eq!(search(&snapshot, "added:x path:*.txt").notes(), NONE);
    assert_eq!(hits(&snapshot, "added:cone OR added:café"), ["old.txt", "wide.txt"]);
}

#[test]
fn hidden_projects_and_excluded_paths_stay_out_of_sight() {
    let (mut site, repo) = Site::with_repo();
    site.config.index.projects = Some(true);
    repo.write("vault/a.c", ten_lines("a") + "int secret;\n")
        .write("vault/b.bin", [0, 1].repeat(99));
    repo.write("open/key.txt", "password\n").write("open/b.c", "int b;\n").commit("Start");
    repo.remove("vault/a.c").write("open/a.c", ten_lines("a")).commit("Publish");
    let snapshot = update(&site);
    let outsider = snapshot.only_projects(["open"]);
    assert_eq!(commits(&snapshot, "removed:secret"), ["Publish"]);
    assert_eq!(commits(&outsider, "added:secret OR removed:secret"), NONE);
    assert_eq!(commits(&outsider, "added:a_a_1"), ["Publish"]);
    assert_eq!(search(&outsider, "added:b").notes(), NONE);

    site.config.index.exclude = vec!["key.txt".to_owned()];
    assert_eq!(commits(&site.update_code(), "added:password"), NONE);
    assert!(!site.index.has_changes().unwrap() && segments(&site).is_empty());
    assert_eq!(commits(&update(&site), "added:password OR removed:secret"), ["Publish"]);
    site.config.index.exclude.clear();
    assert_eq!(commits(&update(&site), "added:password"), ["Start"]);

    site.config.history.changes = Some(false);
    assert!(refusal(&update(&site), "added:b").contains("`history.changes` turns off"));
    assert!(segments(&site).is_empty());
}

/// A segment on disk that has a change to this file.
fn segment_with(site: &Site, path: &str) -> Option<std::path::PathBuf> {
    segments(site)
        .into_iter()
        .find(|it| String::from_utf8_lossy(&fs::read(it).unwrap()).contains(path))
}

pub(crate) fn segments(site: &Site) -> Vec<std::path::PathBuf> {
    let files = files_below(site.index.folder()).into_iter();
    files.filter(|it| it.extension() == Some("changes".as_ref())).collect()
}

#[test]
fn damage_is_an_error_until_the_next_update() {
    let site = Site::embedded();
    site.repo("").write("a.c", ten_lines("a")).commit("Start");
    update(&site);
    let [segment] = &segments(&site)[..] else { panic!("one segment") };
    let mut bytes = fs::read(segment).unwrap();
    bytes[20] ^= 1;
    fs::remove_file(segment).and_then(|()| fs::write(segment, bytes)).unwrap();
    assert!(refusal(&site.index.snapshot().unwrap(), "added:a_a_1").contains("damaged"));
    assert_eq!(commits(&update(&site), "added:a_a_1"), ["Start"]);
}

#[test]
fn a_range_is_gits_also_on_a_branch_that_is_not_indexed() {
    let (site, repo) = kiln();
    repo.git(&["checkout", "-b", "stable", "v1"]);
    repo.write("src/a.c", "int a, cone;\n").commit("Port the leak's fix");
    repo.git(&["checkout", "main"]);
    let snapshot = update(&site);
    for range in [
        "v1..main",
        "v1..stable",
        "main..stable",
        "main...stable",
        "..stable",
        "main~2..",
        "main~3..main~1",
    ] {
        let log = repo.git(&["log", "--format=%s", range]);
        assert_eq!(
            commits(&snapshot, &format!("rev:{range}")),
            Vec::from_iter(log.lines()),
            "{range}"
        );
    }
    assert_eq!(commits(&snapshot, "hist:leak rev:v1..stable"), ["Port the leak's fix"]);
    assert_eq!(commits(&snapshot, "added:cone rev:v1..stable"), ["Port the leak's fix"]);
    assert_eq!(commits(&snapshot, "added:cone -rev:v1..main"), ["Explain", "Light"]);
    assert!(search(&snapshot, "added:cone rev:v1..stable").is_complete());
    assert!(refusal(&snapshot, "hist:nothing rev:v1..v9").contains("unknown revision `v9`"));
}

#[test]
fn a_later_name_counts_although_the_file_is_gone() {
    let (site, repo) = kiln();
    repo.remove("src/fire.c").commit("Drop");
    assert_eq!(commits(&update(&site), "added:fire path:fire.c"), ["Light"]);
}

#[test]
fn a_question_mark_may_end_a_name() {
    let (site, repo) = Site::with_repo();
    repo.write("a.rb", "def valid?\nend\n").commit("Ask");
    repo.write("b.rb", "valid2 = 1\n").commit("Count");
    assert_eq!(commits(&update(&site), "added:valid?"), ["Count", "Ask"]);
}

#[test]
fn commits_are_the_answer_only_if_every_alternative_needs_one() {
    let lists = |query| Query::parse(query).unwrap().lists_commits();
    assert!(lists("a added:b") && lists("added:(a OR b)") && lists("removed:a OR rev:v1.."));
    assert!(!lists("a OR added:b") && !lists("a -added:b"));
}

#[test]
fn without_its_checkout_a_range_takes_indexed_branches_and_tells_what_it_cannot() {
    let mut site = Site::embedded();
    site.config.index.revisions = Some(vec!["stable".to_owned()]);
    let repo = site.repo("");
    repo.write("a.c", "int a;\n").commit("Start");
    repo.git(&["checkout", "-b", "stable"]);
    repo.write("a.c", "int cone;\n").commit("Port");
    repo.git(&["checkout", "main"]);
    update(&site);
    fs::rename(&site.source, site.beside("away")).unwrap();
    let snapshot = site.reopened().snapshot().unwrap();
    assert_eq!(commits(&snapshot, "added:cone rev:main..stable"), ["Port"]);
    assert!(refusal(&snapshot, "rev:stable~1..stable").contains("has moved or is gone"));
}

#[test]
fn a_project_is_searched_without_the_changes_of_the_others() {
    let mut site = Site::embedded();
    site.config.index.projects = Some(true);
    site.repo("app").write("app.c", "int cone;\n").commit("App");
    site.repo("lib").write("lib.c", "int cone;\n").commit("Lib");
    update(&site);
    fs::remove_file(segment_with(&site, "lib.c").unwrap()).unwrap();
    assert_eq!(commits(&site.reopened().snapshot().unwrap(), "added:cone project:app"), ["App"]);
}

#[test]
fn a_commit_stands_beside_only_the_releases_that_have_it() {
    let (mut site, repo) = Site::with_repo();
    site.config.index.revisions = Some(vec!["v*".to_owned()]);
    for (tag, content, message) in [("v1", "a", "Start"), ("v2", "b", "Try"), ("v3", "a", "Undo")] {
        repo.write("a.c", content).commit(message);
        repo.git(&["tag", tag]);
    }
    let snapshot = site.update();
    let file =
        |query| search(&snapshot, query).page(0..1, &LineOptions::default()).unwrap().remove(0);
    assert_eq!(file("hist:undo rev:*").file.revisions, ["v3"]);
    assert_eq!(search(&snapshot, "hist:undo rev:*").files(0..1).unwrap()[0].revisions, ["v3"]);
    let both = file("hist:(start OR undo) rev:(v1 OR v3)").commits;
    assert_eq!(Vec::from_iter(both.iter().map(|it| it.revisions.join(","))), ["v3", "v1,v3"]);
}

#[test]
fn a_day_is_the_one_that_a_commit_is_shown_with() {
    let (site, repo) = Site::with_repo();
    repo.write("a.c", "a").commit_with("West", &["--date=2024-03-04T22:00:00-08:00"]);
    repo.write("a.c", "b").commit_with("East", &["--date=2024-03-04T01:00:00+09:00"]);
    let snapshot = site.update();
    assert_eq!(commits(&snapshot, "after:2024-03-04 before:2024-03-05"), ["West", "East"]);
    assert_eq!(commits(&snapshot, "after:2024-03-05T00:00Z"), ["West"]);
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_server_without_the_repository_searches_what_an_indexer_or_a_copy_has_published() {
    use crate::rented::Rented;
    let (site, [built, copied]) = (Site::embedded(), [(); 2].map(|()| Rented::new()));
    site.repo("").write("a.c", "int cone;\n").commit("Start");
    update(&site);
    site.index.copy_to(&copied.index(&site.beside("copier")), &Progress::default()).unwrap();
    let indexer = built.index(&site.beside("indexer"));
    indexer.update(&site.source, &site.config, &Progress::default()).unwrap();
    indexer.update_history(&site.config, &Progress::default()).unwrap();
    assert_eq!(index_changes(&indexer), (Vec::new(), 1));
    fs::remove_dir_all(&site.source).unwrap();
    for (name, rented) in [("one", built), ("other", copied)] {
        let snapshot = rented.index(&site.beside(name)).snapshot().unwrap();
        assert_eq!(shown(&snapshot, "added:cone", &LineOptions::default()), ["a.c:+1:int [cone];"]);
    }
}

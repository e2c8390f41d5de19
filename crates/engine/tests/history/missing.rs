//! Repositories that are missing, whole or in part, and history that is deleted.

use std::fs;

use fathom_engine::history::State;
use fathom_engine::{ErrorKind, Progress, ProjectConfig, Snapshot, UpdateScope};

use crate::fixture::{Repo, Site, blamed, commits, hits, log, search};

fn with_two_projects(site: &mut Site) -> Repo {
    site.config.projects = ["app", "lib"].map(|name| ProjectConfig::named(name).unwrap()).into();
    site.repo("lib").write("b.txt", "stone\n").commit("Add chert");
    let app = site.repo("app");
    app.write("a.txt", "stone\n").commit("Add flint");
    site.update();
    app
}

/// The paths of an answer that need not be complete.
fn found(snapshot: &Snapshot, query: &str) -> Vec<String> {
    let files = search(snapshot, query).files(0..usize::MAX).unwrap();
    files.into_iter().map(|file| file.path).collect()
}

#[test]
fn a_missing_or_empty_folder_keeps_its_history() {
    let mut site = Site::embedded();
    let app = with_two_projects(&mut site);
    fs::rename(&app.folder, site.beside("away")).unwrap();
    let snapshot = site.update_code();
    for _gone_and_empty in 0..2 {
        let warnings = site.update_history().warnings;
        assert_eq!(warnings, ["no new history for app: its folder is missing or empty"]);
        assert_eq!(hits(&snapshot, "hist:flint"), ["app/a.txt"]);
        assert_eq!(hits(&snapshot, "stone -hist:flint"), ["lib/b.txt"]);
        assert_eq!(log(&snapshot, "app/a.txt"), ["Add flint"]);
        assert_eq!(snapshot.blame("app/a.txt").unwrap_err().kind(), ErrorKind::Unavailable);
        fs::create_dir_all(&app.folder).unwrap();
    }
    fs::rename(site.beside("away"), &app.folder).unwrap();
    site.update_code();
    let summary = site.update_history();
    assert_eq!((summary.added, summary.warnings.len()), (0, 0));
}

#[test]
fn a_repository_that_cannot_be_read_keeps_its_commits_and_answers_say_so() {
    let mut site = Site::new();
    let app = with_two_projects(&mut site);
    let first = app.git(&["rev-parse", "HEAD"]);
    fs::rename(app.folder.join(".git/objects"), site.beside("objects")).unwrap();
    let snapshot = site.update_code();
    assert_eq!(site.update_history().warnings.len(), 1);

    assert_eq!(found(&snapshot, "hist:flint"), ["app/a.txt"]);
    assert_eq!(found(&snapshot, "stone -hist:flint"), ["lib/b.txt"]);
    assert!(search(&snapshot, "hist:flint").lacks_history());
    assert_eq!(hits(&snapshot, "hist:add project:lib"), ["lib/b.txt"]);
    assert_eq!(snapshot.commit("app", &first).unwrap().commit.summary(), "Add flint");
    assert!(matches!(snapshot.repositories().unwrap()[0].state, State::Failed(_)));
}

#[test]
fn a_search_knows_of_a_failure_where_it_finds_nothing_until_that_is_mended() {
    let mut site = Site::new();
    let app = with_two_projects(&mut site);
    let (objects, aside) = (app.folder.join(".git/objects"), site.beside("objects"));
    fs::rename(&objects, &aside).unwrap();
    let snapshot = site.update_code();
    site.update_history();
    let lib = UpdateScope::of_projects(["lib".to_owned()]);
    site.index.update_history_part(&site.config, &lib, &Progress::default()).unwrap();
    assert!(search(&snapshot, "hist:chert").lacks_history());

    fs::rename(&aside, &objects).unwrap();
    site.update_history();
    assert_eq!(hits(&snapshot, "hist:chert"), ["lib/b.txt"]);
}

#[test]
fn a_search_reads_nothing_of_a_repository_without_its_words() {
    let mut site = Site::embedded();
    with_two_projects(&mut site);
    let stored = crate::updates::files_below(&site.index.folder().join("history"));
    let is_of_app = |file: &&std::path::PathBuf| {
        file.ends_with("record.json") && fs::read_to_string(file).unwrap().contains("flint")
    };
    fs::remove_dir_all(stored.iter().find(is_of_app).unwrap().parent().unwrap()).unwrap();

    let snapshot = site.index.snapshot().unwrap();
    assert_eq!(hits(&snapshot, "hist:chert"), ["lib/b.txt"]);
    assert!(search(&snapshot, "hist:flint").lacks_history());
}

#[test]
fn any_update_builds_deleted_history_again() {
    for folder in ["history", "history/search"] {
        let mut site = Site::embedded();
        with_two_projects(&mut site);
        fs::remove_dir_all(site.index.folder().join(folder)).unwrap();
        assert!(search(&site.index.snapshot().unwrap(), "hist:add").lacks_history());
        let lib = UpdateScope::of_projects(["lib".to_owned()]);
        site.index.update_history_part(&site.config, &lib, &Progress::default()).unwrap();
        assert_eq!(hits(&site.index.snapshot().unwrap(), "hist:add"), ["app/a.txt", "lib/b.txt"]);
    }
}

#[test]
fn a_clone_without_trees_has_commits_and_no_guess_at_their_files() {
    let site = Site::new();
    let origin = Repo::init(site.beside("origin"));
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    origin.write("a.txt", "one\n").commit("Add flint");
    origin.write("a.txt", "two\n").commit("Add chert");
    let address = format!("file://{}", origin.folder.display());
    origin.git(&["clone", "--filter=tree:0", &address, site.source.to_str().unwrap()]);
    let snapshot = site.update_code();
    assert!(site.update_history().warnings[0].contains("--refetch"));

    assert_eq!(log(&snapshot, ""), ["Add chert", "Add flint"]);
    assert_eq!(commits(&snapshot, "hist:flint"), ["Add flint"]);
    assert!(search(&snapshot, "hist:flint").lacks_history());
    assert!(snapshot.commit("", "HEAD").unwrap().lacks_changes);
    assert!(snapshot.log("a.txt", 0..9).unwrap().gap.unwrap().contains("--refetch"));
    assert_eq!(blamed(&snapshot, "a.txt"), ["?"]);
}

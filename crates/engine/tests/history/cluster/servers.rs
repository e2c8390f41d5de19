//! Processes that index nothing.

use std::num::NonZeroU64;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::{fs, thread};

use fathom_engine::history::Version;
use fathom_engine::navigation::Position;
use fathom_engine::{ErrorKind, Field, Index, Progress, Query, SearchOptions, Snapshot};

use super::relay::relay;
use super::{answers, copy_folder, hide_source, update, workshop};
use crate::fixture::{Site, blamed, commits, log, run, write};
use crate::rented::Rented;
use crate::updates::files_below;

const FIRE: &str = "kiln/src/fire.c";

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn one_with_nothing_on_its_disk_answers_as_the_embedded_index() {
    let ((site, _), rented) = (workshop(), Rented::new());
    let expected = answers(&site.update());
    let for_one = site.index.snapshot().unwrap().only_projects(["wheel"]).repositories().unwrap();
    update(&rented.index(&site.beside("indexer")), &site.source, &site.config);
    hide_source(&site);

    let snapshot = rented.index(&site.beside("server")).snapshot().unwrap();
    assert_eq!(answers(&snapshot), expected);
    assert_eq!(snapshot.only_projects(["wheel"]).repositories().unwrap(), for_one);
    assert_eq!(commits(&snapshot.only_projects(["wheel"]), "hist:fix"), ["Fix the pedal"]);
    assert_eq!(snapshot.commit("kiln", "0123456789").unwrap_err().kind(), ErrorKind::NotFound);

    let old = Version::new(FIRE, Some("v1"));
    let errors = [
        snapshot.blame(FIRE).err(),
        snapshot.diff(Some(&old), None).err(),
        snapshot.at_revision("v1", FIRE).err(),
    ];
    for error in errors.map(Option::unwrap) {
        assert_eq!(error.kind(), ErrorKind::Unavailable);
        assert!(error.to_string().contains("need a checkout or mirror of kiln"), "{error}");
    }

    // Its copy may be damaged or deleted at any time.
    for file in files_below(&site.beside("server")) {
        fs::write(file, "damage").unwrap();
    }
    let snapshot = rented.index(&site.beside("server")).snapshot().unwrap();
    assert_eq!(answers(&snapshot), expected);
    fs::remove_dir_all(site.beside("server")).unwrap();
    assert_eq!(answers(&snapshot), expected);
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn blame_uses_a_mirror_or_a_checkout_that_has_the_indexed_commit() {
    let ((site, [kiln, _]), rented) = (workshop(), Rented::new());
    let mirror = site.beside("server/mirrors/kiln.git");
    kiln.git(&["clone", "--mirror", ".", mirror.to_str().unwrap()]);
    kiln.write("notes.txt", "clay\nglaze\n").commit("Add glaze");
    update(&rented.index(&site.beside("indexer")), &site.source, &site.config);
    hide_source(&site);

    let snapshot = rented.index(&site.beside("server")).snapshot().unwrap();
    assert_eq!(log(&snapshot, "kiln/notes.txt"), ["Add glaze", "Light the fire"]);
    let error = snapshot.blame("kiln/notes.txt").unwrap_err();
    assert!(error.to_string().contains("it must be fetched"), "{error}");
    let old = Version::new("kiln/notes.txt", Some("v1"));
    assert_eq!(snapshot.diff(Some(&old), None).unwrap().old[0].text, "clay");

    let origin = site.beside("elsewhere/kiln");
    run(kiln.command(&["fetch", origin.to_str().unwrap(), "main:main"]).current_dir(&mirror));
    assert_eq!(blamed(&snapshot, "kiln/notes.txt"), ["Light the fire", "Add glaze"]);
    let past = snapshot.at_revision("v1", "kiln/notes.txt").unwrap();
    assert_eq!(past.text("kiln/notes.txt").unwrap(), "clay\n");

    let mut config = rented.config.clone();
    config.source = Some(site.beside("elsewhere"));
    let snapshot = Index::configured(site.beside("other"), &config).unwrap().snapshot().unwrap();
    assert_eq!(blamed(&snapshot, "wheel/spin.c")[0], "Fix the pedal");
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn history_and_scip_data_are_copied_and_imported() {
    let ((site, [kiln, wheel]), rented) = (workshop(), Rented::new());
    for repo in [&kiln, &wheel] {
        repo.write("src/shapes.ts", include_str!("../../navigation/fixtures/shapes.ts"));
        repo.write("src/main.ts", include_str!("../../navigation/fixtures/main.ts"));
        write(
            &repo.folder.join("index.scip"),
            include_bytes!("../../navigation/fixtures/index.scip"),
        );
    }
    let expected = answers(&site.update());
    assert_eq!(site.index.import_scip(&kiln.folder.join("index.scip")).unwrap().folder, "kiln");
    let certainties = |snapshot: &Snapshot| {
        let text = snapshot.text("kiln/src/main.ts").unwrap();
        let column = text.lines().nth(3).unwrap().find("area").unwrap() as u32 + 1;
        ["kiln/src/main.ts", "wheel/src/main.ts"]
            .map(|path| snapshot.goto(&Position::new(path, 4, column)).unwrap()[0].certainty.name())
    };

    hide_source(&site);
    site.index.copy_to(&rented.index(&site.beside("copier")), &Progress::default()).unwrap();
    let server = rented.index(&site.beside("server"));
    assert_eq!(answers(&server.snapshot().unwrap()), expected);
    assert_eq!(certainties(&server.snapshot().unwrap()), ["precise", "resolved"]);

    // Another machine goes on from there, and keeps the first import.
    copy_folder(&site.beside("elsewhere"), &site.source);
    let indexer = rented.index(&site.beside("indexer"));
    assert_eq!(update(&indexer, &site.source, &site.config).added, 0);
    assert_eq!(indexer.import_scip(&wheel.folder.join("index.scip")).unwrap().folder, "wheel");
    assert_eq!(certainties(&server.snapshot().unwrap()), ["precise", "precise"]);
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn an_unreachable_cluster_is_an_error_until_it_is_back() {
    let ((site, _), rented) = (workshop(), Rented::new());
    update(&rented.index(&site.beside("indexer")), &site.source, &site.config);
    let (mut config, is_cut) = (rented.config.clone(), Arc::new(AtomicBool::new(false)));
    let cut = Arc::clone(&is_cut);
    let address = relay(&config.backend.nodes[0], move |_| !cut.load(SeqCst));
    (config.backend.nodes, config.backend.timeout_seconds) =
        (vec![address.clone()], NonZeroU64::new(5));
    let index = Index::configured(site.beside("server"), &config).unwrap();
    let expected = answers(&index.snapshot().unwrap());

    let snapshot = &index.snapshot().unwrap();
    is_cut.store(true, SeqCst);
    let search = |query| snapshot.search(&Query::parse(query).unwrap(), &SearchOptions::default());
    let errors = thread::scope(|scope| {
        let attempts = [
            scope.spawn(|| search("hist:fix").err()),
            scope.spawn(|| search("after:2020-01-01").err()),
            scope.spawn(|| snapshot.complete(Field::Hist, "fi", None, 9).err()),
            scope.spawn(|| snapshot.log(FIRE, 0..9).err()),
            scope.spawn(|| snapshot.repositories().err()),
        ];
        attempts.map(|attempt| attempt.join().unwrap().unwrap())
    });
    for error in errors {
        assert_eq!(error.kind(), ErrorKind::Unavailable);
        assert!(error.to_string().contains(address.trim_start_matches("http://")), "{error}");
    }
    is_cut.store(false, SeqCst);
    assert_eq!(answers(snapshot), expected);
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn timelines_and_versions_need_no_repository() {
    let (mut site, rented) = (Site::new(), Rented::new());
    site.config.index.revisions = Some(vec!["v*".into()]);
    let folder = site.source.join("kiln");
    for (tag, heat) in [("v1.10", 10), ("v1.9", 9), ("v1.11", 11)] {
        write(&folder.join("fire.c"), format!("int fire(void) {{ return {heat}; }}\n"));
        fathom_testing::git::commit(&folder, "Turn it up");
        fathom_testing::git::run(&folder, &["tag", tag]);
    }
    let answers = |snapshot: &Snapshot| {
        let query = Query::parse("defs:fire rev:*").unwrap();
        let files = snapshot.search(&query, &SearchOptions::default()).unwrap().files(0..9);
        let versions = Vec::from_iter(files.unwrap().into_iter().flat_map(|it| it.revisions));
        assert_eq!(versions, ["v1.9", "v1.10", "v1.11"]);
        let holders = snapshot.contains("", "v1.9").unwrap().holders;
        (snapshot.timeline("fire", "", None).unwrap(), holders)
    };
    let expected = answers(&site.update());
    update(&rented.index(&site.beside("indexer")), &site.source, &site.config);
    hide_source(&site);

    let snapshot = rented.index(&site.beside("server")).snapshot().unwrap();
    assert_eq!(answers(&snapshot), expected);
    assert!(snapshot.contains("", "v1.9").unwrap().gap.is_some());
    assert_eq!(snapshot.compare("v1.9", "v1.10", "").unwrap_err().kind(), ErrorKind::Unavailable);
}

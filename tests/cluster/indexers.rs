//! Indexers that race, die and are let down by the network.

use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

use crate::http::{Act, Server};
use crate::proxy::{Gate, relay};
use crate::site::Site;

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn two_indexers_make_one_index_of_a_project_each() {
    let site = Site::new();
    let start = |name| site.start(name, &site.nodes[0], &["index", ".", "--project", name]);
    assert!([start("a"), start("b")].iter_mut().all(|indexer| indexer.succeeds()));
    site.assert_current();
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_project_changes_as_a_whole_and_holds_no_other_up() {
    let site = Site::indexed();
    site.edit("a", 20, 2);
    site.edit("b", 20, 2);
    let gate = Gate::before(&site.nodes[0]);
    let mut slow = site.start("slow", &gate.server.url, &["index", ".", "--project", "a"]);
    gate.wait();
    site.run(&["index", ".", "--project", "b"]).succeeded();
    assert_eq!([site.count("edition_1 project:a"), site.count("edition_2")], [20, 20]);
    gate.open();
    assert!(slow.succeeds());
    site.assert_current();
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn an_overtaken_indexer_does_not_put_back_what_it_had_read() {
    let site = Site::indexed();
    site.configure("keep_seconds = 0");
    site.edit("a", 15, 2);
    let gate = Gate::before(&site.nodes[0]);
    let mut slow = site.start("slow", &gate.server.url, &["index", "."]);
    gate.wait();
    for edition in [3, 4] {
        site.edit("a", 18, edition);
        site.run(&["index", "."]).succeeded();
    }
    gate.open();
    assert!(slow.succeeds());
    site.assert_current();
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_killed_indexer_leaves_the_index_as_it_was_and_no_lock() {
    let site = Site::indexed();
    let before = site.expected();
    site.edit("a", 25, 2);
    let gate = Gate::before(&site.nodes[0]);
    let doomed = site.start("machine", &gate.server.url, &["index", "."]);
    gate.wait();
    drop(doomed);
    site.opensearch("POST", "/_refresh", "");
    site.assert_answers(&before);
    site.run(&["index", "."]).succeeded();
    site.assert_current();
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn replaced_files_are_collected() {
    let site = Site::new();
    site.configure("keep_seconds = 0");
    let documents_after = |edition| {
        site.edit("a", 20, edition);
        site.run(&["index", "."]).succeeded();
        // What one update replaces, the next may delete.
        site.run(&["index", "."]).succeeded();
        site.opensearch("GET", "/_count?q=_exists_:file", "")["count"].take()
    };
    assert_eq!([1, 2, 3].map(documents_after), [40, 40, 40]);
    site.assert_current();
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn requests_that_are_turned_away_or_done_twice_do_no_harm() {
    let site = Site::new();
    let (node, turn) = (site.nodes[0].clone(), AtomicUsize::new(0));
    let flaky = Server::new(move |request| {
        if !request.is("_bulk") {
            return relay(request, &node);
        }
        match turn.fetch_add(1, SeqCst) % 3 {
            0 => Act::reply(429, ""),
            1 => {
                let _lost = relay(request, &node);
                Act::HangUp
            }
            _ => relay(request, &node),
        }
    });
    for edition in [1, 2] {
        site.edit("a", 20, edition);
        site.run_at(&flaky.url, &["index", "."]).succeeded();
    }
    site.assert_current();
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_save_sends_a_delta_and_marks_an_older_index() {
    let site = Site::new();
    site.configure("keep_seconds = 0");
    site.run(&["index", "."]).succeeded();
    site.opensearch("PUT", "/_mapping", r#"{"_meta": {"fathom": {"mapping": 1}}}"#);
    let ids: Vec<String> = (0..256).map(|number| format!("{number}.catalog")).collect();
    let query = serde_json::json!({ "query": { "ids": { "values": ids } } }).to_string();
    let catalogs = || site.opensearch("POST", "/_count", &query)["count"].as_u64().unwrap();
    let bases = catalogs();

    for edition in [2, 3] {
        site.edit("a", 1, edition);
        std::fs::remove_file(site.sandbox.source().join(format!("a/file_{edition}.c"))).unwrap();
        site.run(&["index", ".", "--project", "a"]).succeeded();
        site.run(&["index", ".", "--project", "a"]).succeeded();
        assert_eq!(catalogs(), bases + 1, "one delta, in the place of the last");
        site.assert_current();
    }
    let mapping = site.opensearch("GET", "/_mapping", "");
    assert_eq!(mapping[&site.name]["mappings"]["_meta"]["fathom"]["mapping"], 3);
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_damaged_copy_of_a_catalog_is_fetched_again() {
    let site = Site::indexed();
    let folder = site.path("machine").join("shelf/catalogs").join(&site.name);
    let copies: Vec<_> = std::fs::read_dir(&folder).unwrap().map(|it| it.unwrap().path()).collect();
    assert!(copies.len() >= 2, "one for each project");
    for copy in &copies {
        let mut bytes = std::fs::read(copy).unwrap();
        bytes[200] ^= 1;
        std::fs::write(copy, bytes).unwrap();
        let file = std::fs::File::options().append(true).open(copy).unwrap();
        file.set_modified(std::time::SystemTime::UNIX_EPOCH).unwrap();
    }
    site.assert_current();
}

//! `fathom serve` with no index of its own.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::SeqCst};

use serde_json::json;

use crate::http::{Act, Server, ask};
use crate::proxy::{Switch, relay};
use crate::site::{Served, Site, eventually, json, remove_indexes};

fn total(server: &Served, word: &str) -> Option<u64> {
    let reply = server.get(&format!("/api/fathom/v1/search?q={word}&limit=25"));
    reply.is(" 200 ").then(|| json(&reply)["total_files"].as_u64().unwrap())
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn servers_with_empty_folders_serve_the_index_and_follow_it() {
    let site = Site::indexed();
    let servers = ["one", "two"].map(|machine| site.serve(machine, &site.nodes[0], &[]));
    site.edit("a", 20, 2);
    for server in &servers {
        assert_eq!(total(server, "edition_1"), Some(40));
        assert!(server.get("/raw/a/file_3.c").text().starts_with("// a: edition_1\n"));
        assert!(server.get("/xref/a/file_3.c").text().contains("load_3"));
    }
    site.run(&["index", "."]).succeeded();
    for server in &servers {
        eventually(|| total(server, "edition_2") == Some(20));
    }
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_server_follows_an_index_that_is_deleted_and_made_again() {
    let site = Site::indexed();
    let server = site.serve("server", &site.nodes[0], &[]);
    let has = |edition| server.get("/raw/a/file_3.c").text().contains(edition);
    assert!(has("edition_1"));
    remove_indexes(&site.nodes, &site.name);
    assert_eq!(total(&server, "common"), None);

    site.edit("a", 20, 2);
    site.run(&["index", "."]).succeeded();
    eventually(|| total(&server, "edition_2") == Some(20));
    assert!(has("edition_2"));
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn an_outage_is_named_everywhere_and_ends_without_a_restart() {
    let site = Site::indexed();
    let switch = Switch::before(&site.nodes[0]);
    let server = site.serve("server", &switch.server.url, &[]);
    let complaint = format!("cluster at {} is unavailable", switch.server.url);
    let params = json!({ "name": "search", "arguments": { "query": "common" } });
    let call = json!({ "jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": params });

    // First from the start, and then in the midst of serving.
    for _ in 0..2 {
        eventually(|| !server.is_ready());
        assert_eq!(server.get("/readyz").text(), "the cluster cannot be reached\n");
        for path in
            ["/search?q=common", "/api/fathom/v1/search?q=common", "/api/v1/search?full=common"]
        {
            let reply = server.get(path);
            assert!(
                reply.is(" 503 ") && reply.text().contains(&complaint),
                "{path}: {}",
                reply.text()
            );
        }
        let answer = ask(&server.url, "POST /mcp", &call.to_string()).text();
        assert!(answer.contains(&complaint), "{answer}");
        assert!(server.get("/healthz").is(" 200 "));

        switch.turn(true);
        eventually(|| server.is_ready());
        assert_eq!(total(&server, "common"), Some(40));
        switch.turn(false);
    }
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_server_indexes_its_source_once_the_cluster_is_up() {
    let site = Site::new();
    let switch = Switch::before(&site.nodes[0]);
    let server = site.serve("server", &switch.server.url, &["."]);
    assert!(!server.is_ready());
    switch.turn(true);
    eventually(|| total(&server, "common") == Some(40));
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn the_first_page_of_a_common_word_costs_no_more_for_having_more_hits() {
    let site = Site::new();
    site.edit("a", 50, 1);
    site.edit("b", 2000, 1);
    site.run(&["index", "."]).succeeded();
    let (node, moved) = (site.nodes[0].clone(), Arc::new(AtomicUsize::new(0)));
    let counter = moved.clone();
    let meter = Server::new(move |request| {
        let reply = request.send(&node).unwrap();
        if !request.text().contains("\"root\"") {
            counter.fetch_add(request.body.len() + reply.body.len(), SeqCst);
        }
        Act::Reply(reply)
    });
    let server = site.serve("server", &meter.url, &[]);
    let cost = |query, hits| {
        moved.store(0, SeqCst);
        assert_eq!(total(&server, query), Some(hits));
        moved.load(SeqCst)
    };
    // A project's catalog is fetched once, with its first hits.
    assert_eq!(total(&server, "path:file_1.c"), Some(2));
    let (few, many) = (cost("common+project:a", 50), cost("common+project:b", 2000));
    assert!(many < 2 * few && many < 40_000, "{few} bytes for 50 hits, and {many} for 2,000");
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_server_holds_only_the_catalogs_that_it_is_asked_about() {
    let site = Site::new();
    for (project, edition) in [("c", 3), ("d", 4), ("e", 5)] {
        site.edit(project, 20, edition);
    }
    site.run(&["index", "."]).succeeded();
    let server = site.serve("server", &site.nodes[0], &[]);
    let folder = site.path("server").join("shelf/catalogs").join(&site.name);
    let held = || std::fs::read_dir(&folder).map_or(0, Iterator::count);

    assert!(server.get("/metrics").text().contains("project_files{project=\"e\"} 20"));
    let freshness = json(&server.get("/api/fathom/v1/freshness"));
    assert_eq!(freshness["projects"][4]["lines"], 100, "{freshness}");
    assert_eq!((total(&server, "nowhere"), held()), (Some(0), 0));
    assert_eq!((total(&server, "common+project:a"), held()), (Some(20), 1));
    assert_eq!((total(&server, "path:file_1.c+project:a"), held()), (Some(1), 1));
    assert!(server.get("/xref/b/file_3.c").text().contains("load_3"));
    assert_eq!(held(), 2, "a file's page");
    assert_eq!((total(&server, "edition_3"), held()), (Some(20), 3), "the project of the hits");

    site.edit("c", 2, 6);
    site.edit("d", 3, 7);
    site.run(&["index", "."]).succeeded();
    // A word that is not there yet would bring spelling hints, and the catalogs of their projects.
    eventually(|| total(&server, "edition_3") == Some(18));
    let freshness = json(&server.get("/api/fathom/v1/freshness"));
    assert_eq!((&freshness["projects"][3]["lines"], held()), (&json!(100), 3), "an update");
    assert_eq!((total(&server, "edition_4"), held()), (Some(17), 4));
    assert_eq!((total(&server, "path:file_1.c"), held()), (Some(5), 5));
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_catalog_that_cannot_be_fetched_is_an_outage_and_not_an_empty_project() {
    let site = Site::indexed();
    let (node, is_withheld) = (site.nodes[0].clone(), Arc::new(AtomicBool::new(true)));
    let withholds = is_withheld.clone();
    let proxy =
        Server::new(move |it| match withholds.load(SeqCst) && it.text().contains(".catalog") {
            true => Act::HangUp,
            false => relay(it, &node),
        });
    let server = site.serve("server", &proxy.url, &[]);
    for path in ["/raw/a/file_3.c", "/xref/b/", "/api/fathom/v1/search?q=path:file_1.c"] {
        let reply = server.get(path);
        assert!(reply.is(" 503 "), "{path}: {}", reply.head[0]);
    }
    is_withheld.store(false, SeqCst);
    eventually(|| total(&server, "path:file_1.c") == Some(2));
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_pasted_name_takes_no_more_requests_for_being_long() {
    let site = Site::new();
    let names = ["ADD", "MULTIPLY_AND_ACCUMULATE"];
    let records = names.map(|name| format!("defm {name} : Binary;\n")).concat();
    site.sandbox.write("a/ops.td", format!("multiclass Binary {{ def rr; }}\n{records}"));
    site.run(&["index", "."]).succeeded();
    let (node, searches) = (site.nodes[0].clone(), Arc::new(AtomicUsize::new(0)));
    let counter = searches.clone();
    let meter = Server::new(move |request| {
        counter.fetch_add(request.is("_search").into(), SeqCst);
        relay(request, &node)
    });
    let [short, long] = names.map(|name| {
        let found = site.run_at(&meter.url, &["search", "-l", &format!("defs:{name}rr")]);
        assert!(found.succeeded().contains("ops.td"));
        searches.swap(0, SeqCst)
    });
    assert_eq!(short, long);
}

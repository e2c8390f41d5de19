//! What is excluded leaves the cluster.

use std::fs;
use std::path::Path;

use crate::http::ask;
use crate::site::{Site, json};

const SECRET: &str = "zygomorph7qx2kv9wj4";

fn files_with_secret(folder: &Path) -> usize {
    let count = |path: &Path| match fs::read(path) {
        Ok(bytes) => usize::from(String::from_utf8_lossy(&bytes).contains(SECRET)),
        Err(_) => files_with_secret(path),
    };
    fs::read_dir(folder).into_iter().flatten().map(|entry| count(&entry.unwrap().path())).sum()
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn the_words_of_an_excluded_file_leave_the_disks_at_once() {
    let site = Site::new();
    site.sandbox.write("a/key.txt", format!("{SECRET}\n"));
    site.run(&["index", "."]).succeeded();
    site.opensearch("POST", "/_flush", "");
    let settings = site.opensearch("GET", "/_settings", "");
    let uuid = settings[&site.name]["settings"]["index"]["uuid"].as_str().unwrap();
    let nodes = json(&ask(&site.nodes[0], "GET /_nodes/stats/fs", ""));
    let on_disk = || -> usize {
        let nodes = nodes["nodes"].as_object().unwrap().values();
        let folders = nodes.map(|node| Path::new(node["fs"]["data"][0]["path"].as_str().unwrap()));
        folders.map(|folder| files_with_secret(&folder.join("indices").join(uuid))).sum()
    };
    assert!(on_disk() > 0);

    let run = site.run(&["index", ".", "--exclude", "key.txt"]);
    assert_eq!((run.code, on_disk()), (Some(0), 0), "{run:?}");
    assert_eq!((site.count("zygo* OR common"), site.count("comm*")), (40, 40));
    site.run(&["check"]).succeeded();
}

#[test]
#[ignore = "needs a cluster; run scripts/test-cluster"]
fn a_removed_project_leaves_the_vocabulary_of_its_neighbours_when_it_is_excluded() {
    let site = Site::new();
    site.configure("keep_seconds = 0");
    site.sandbox.write("aa/key.txt", format!("{SECRET}\n"));
    site.run(&["index", "."]).succeeded();
    fs::remove_dir_all(site.sandbox.source().join("aa")).unwrap();
    site.run(&["index", "."]).succeeded();
    site.run(&["index", ".", "--exclude", "key.txt"]).succeeded();
    let query = serde_json::json!({ "query": { "term": { "words": SECRET } } }).to_string();
    assert_eq!(site.opensearch("POST", "/_count", &query)["count"], 0);
    assert_eq!(site.count("comm*"), 40);
}

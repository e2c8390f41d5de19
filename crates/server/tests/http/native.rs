//! Fathom's own API, and its budgets.

use std::num::NonZeroU64;

use serde_json::json;

use crate::common::{Site, each, eventually};

const IO: &str = "// Reads.\nint load(T *t)\n{\n    return t->next; // load\n}\n";

/// Thirty files of `lines` lines each, on a server that keeps answers near 2,000 bytes.
fn tight_site(lines: usize) -> Site {
    let names: Vec<String> = (0..30).map(|number| format!("{number:02}.txt")).collect();
    let content = "needle in a line\n".repeat(lines);
    let files: Vec<_> = names.iter().map(|name| (name.as_str(), &content)).collect();
    Site::configured(&files, |config| config.server.answer_bytes = NonZeroU64::new(2000))
}

#[test]
fn search_gives_the_terminals_json_with_context() {
    let site = Site::with_projects(&[("app/io.c", IO)]);
    let mut answer = site.native("search?q=defs:load");
    assert!(answer["edition"].take().is_u64());
    let line = json!({
        "number": 2, "text": "int load(T *t)", "ranges": [[4, 8]], "kind": "function", "scope": null,
    });
    let file = json!({
        "project": "app", "path": "app/io.c", "revisions": [], "language": "c",
        "category": "source", "lines": [line],
    });
    let expected = json!({
        "query": "defs:load", "total_files": 1, "files": [file],
        "next_offset": null, "cut_short": null, "edition": null,
    });
    assert_eq!(answer, expected);

    let around = &site.native("search?q=defs:LOAD&ignore_case=true&context=1")["files"][0]["lines"];
    assert_eq!(each(around, "ranges"), [json!([]), json!([[4, 8]]), json!([])]);
    let first = site.native("search?q=load&line_limit=1");
    assert_eq!(first["files"][0]["has_more_lines"], true);
    assert_eq!(first["cut_short"], json!(null));
    assert_eq!(site.native("search?q=load&files_only=true")["files"][0]["lines"], json!([]));
    assert_eq!(site.native("search?q=nothing")["files"], json!([]));
}

#[test]
fn lines_symbols_and_files() {
    let site = Site::with_projects(&[("app/io.c", IO)]);
    let lines = &site.native("lines?q=defs:load&path=app/io.c")["files"][0]["lines"];
    assert_eq!(each(lines, "number"), [2, 4]);
    assert_eq!(each(lines, "scope"), [json!(null), json!("load")]);
    assert_eq!(site.native("lines?q=nothing&path=app/io.c")["total_files"], 0);

    let load = json!({
        "name": "load", "kind": "function", "line": 2, "column": 5, "end_line": 5, "container": null,
    });
    assert_eq!(site.native("symbols?path=/app/io.c")[0], load);
    assert_eq!(site.native("file?path=app/io.c")["bytes"], IO.len());
    assert_eq!(site.get("/api/fathom/v1/content?path=app/io.c").text, IO);
    assert_eq!(each(&site.native("list?path="), "name"), ["app"]);
    assert_eq!(each(&site.native("list?path=app"), "lines"), [5]);
    assert_eq!(site.native("status")["projects"]["app"]["files"], 1);
}

#[test]
fn failures_name_their_cause() {
    let site = Site::new(&[("io.c", IO)]);
    let reply = site.query("/api/fathom/v1/search", &[("q", "load \"open")]);
    let fault = &reply.json()["query_error"];
    assert_eq!((reply.status, &fault["query"]), (400, &json!("load \"open")));
    assert_eq!(fault["range"][0], 5);
    assert_eq!(fault["alternative"], "/api/fathom/v1/where");
    let cause = &site.native("search?q=def:load")["causes"][0];
    assert_eq!((&cause["query"], &cause["total_files"]), (&json!("defs:load"), &json!(1)));

    for (target, status, cause) in [
        ("search", 400, "`q`"),
        ("search?q=a&limit=-1", 400, "limit"),
        ("search?q=a&sort=size", 400, "relevance"),
        ("lines?q=a&path=gone.c", 404, "gone.c"),
        ("list?path=gone", 404, "gone"),
        ("searches", 404, "searches"),
    ] {
        site.assert_refuses(&format!("/api/fathom/v1/{target}"), status, cause);
    }
}

#[test]
fn extreme_numbers_are_answered() {
    let site = Site::new(&[("io.c", IO)]);
    for name in ["offset", "limit", "line_limit", "context"] {
        assert_eq!(site.native(&format!("search?q=load&{name}={}", usize::MAX))["total_files"], 1);
    }
}

#[test]
fn pages_cut_short_by_size_lose_nothing() {
    let site = tight_site(3);
    assert_eq!(site.native("search?q=needle&limit=2&offset=3")["next_offset"], 5);
    let (mut paths, mut cuts, mut offset) = (Vec::new(), Vec::new(), json!(0));
    while !offset.is_null() {
        let page = site.native(&format!("search?q=needle&sort=path&limit=0&offset={offset}"));
        assert!(
            each(&page["files"], "lines").iter().all(|lines| each(lines, "number") == [1, 2, 3])
        );
        paths.extend(each(&page["files"], "path"));
        cuts.push(page["cut_short"].clone());
        offset = page["next_offset"].clone();
    }
    assert_eq!(paths, (0..30).map(|number| format!("{number:02}.txt")).collect::<Vec<_>>());
    assert_eq!((&cuts[0], cuts.last()), (&json!("files"), Some(&json!(null))));
    assert_eq!(site.get("/api/v1/search?full=needle").json()["partialResult"], true);
}

#[test]
fn a_file_too_large_for_an_answer_says_so() {
    let site = tight_site(500);
    site.write("long.c", format!("{0} pin {0}", "int a; ".repeat(2000)));
    site.update();
    for target in ["search?q=needle", "lines?q=needle&path=00.txt"] {
        let page = site.native(target);
        assert_eq!(page["cut_short"], "lines");
        assert_eq!(page["files"][0]["has_more_lines"], true);
        assert!(page.to_string().len() < 3000);
    }
    let page = site.native("search?q=pin");
    let line = &page["files"][0]["lines"][0];
    assert_eq!(page["cut_short"], "lines");
    assert!(line["text"].as_str().unwrap().contains("pin") && line["cut_before"].is_u64());
    let narrow = site.native("search?q=pin&width=40");
    assert_eq!(narrow["files"][0]["lines"][0]["text"].as_str().unwrap().len(), 40);
    assert_eq!(narrow["cut_short"], json!(null));
    assert_eq!(site.get("/api/v1/file/defs?path=long.c").status, 422);
}

#[test]
fn where_takes_its_text_from_the_address_or_from_a_body() {
    let site = Site::with_projects(&[("app/io.c", IO), ("lib/io.c", IO)]);
    let found = site.native("where?text=return+t-%3Enext%3B&project=lib");
    assert_eq!(each(&found[0]["places"], "path"), [json!("lib/io.c")]);
    site.assert_refuses("/api/fathom/v1/where?text=a&reading=poem", 400, "code, message");

    let post = |text: String| {
        let (headers, body) = ([("content-type", "application/json")], json!({ "text": text }));
        site.send_body("POST", "/api/fathom/v1/where", &headers, body.to_string())
    };
    let frames = post("#0  load (t=0x0) at /b/app/io.c:4\n".repeat(3000)).json();
    assert_eq!(frames.as_array().unwrap().len(), 3000);
    assert_eq!(each(&frames[2999]["places"], "line"), [json!(4)]);
    let refusal = post("x".repeat(300 << 10));
    assert!(refusal.status == 400 && refusal.text.contains("256 KiB"), "{}", refusal.text);
}

#[test]
fn the_openapi_document_describes_endpoints_that_answer() {
    let site = Site::unindexed(&[("io.c", IO)], |config| {
        config.index.revisions = Some(vec!["main".into()])
    });
    site.commit("Read");
    site.update();
    let document = site.get("/source/api/fathom/v1/openapi.json").json();
    let root = document["servers"][0]["url"].as_str().unwrap();
    assert_eq!(root, "/source/api/fathom/v1");
    let paths = document["paths"].as_object().unwrap();
    assert_eq!(paths.len(), 29);
    // Tokens need a login.
    for (path, item) in paths.iter().filter(|(path, _)| !path.starts_with("/tokens")) {
        let parameters = item["get"]["parameters"].as_array().into_iter().flatten();
        let is_needed = |it: &&serde_json::Value| {
            it["required"] == true || it["name"] == "path" || it["name"] == "name"
        };
        let example = |name| match name {
            "q" | "name" | "from" | "to" => (name, "load"),
            "line" => (name, "2"),
            "column" => (name, "5"),
            "rev" | "old" | "new" => (name, "main"),
            "relation" => (name, "callers"),
            _ => (name, if path == "/list" { "" } else { "io.c" }),
        };
        let needed = parameters.filter(is_needed);
        let given: Vec<_> = needed.map(|it| example(it["name"].as_str().unwrap())).collect();
        assert_eq!(site.query(&format!("{root}{path}"), &given).status, 200, "{path} {given:?}");
    }
    let text = document.to_string();
    for reference in text.split("#/components/schemas/").skip(1) {
        let name = reference.split('"').next().unwrap();
        assert!(document["components"]["schemas"][name].is_object(), "{name}");
    }
}

#[test]
fn the_next_page_of_an_edition_survives_an_update_but_not_an_exclusion() {
    let mut site = tight_site(1);
    let page = |site: &Site, rest: &str| site.native(&format!("search?q=needle&sort=path&{rest}"));
    let edition = page(&site, "limit=1")["edition"].clone();
    let next = format!("limit=1&offset=1&edition={edition}");

    site.write("0.txt", "needle\n");
    site.publish();
    eventually("the update", || page(&site, "")["total_files"] == 31);
    let second = page(&site, &next);
    assert_eq!((&second["edition"], &second["files"][0]["path"]), (&edition, &json!("01.txt")));

    site.config.index.exclude = vec!["01.txt".into()];
    site.publish();
    eventually("the exclusion", || page(&site, "")["total_files"] == 30);
    let second = page(&site, &next);
    assert_ne!(second["edition"], edition);
    assert_eq!(second["files"][0]["path"], "00.txt");
}

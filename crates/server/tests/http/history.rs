//! History and revisions, in both APIs.

use std::sync::{Mutex, mpsc};

use fathom_server::ServerEvent;
use fathom_sync::Event;
use serde_json::{Value, json};

use crate::common::{Site, each, eventually, git};

const FIRST: &str = "int fire(void)\n{\n    return 1;\n}\n\nint cool(void)\n{\n    return 0;\n}\n";
/// 1 March 2024, 11:00 UTC.
const FIRST_MILLISECOND: u64 = 1_709_290_800_000;

/// `app` is a repository in which a file is added, moved and edited, and `loose` is none.
fn kiln() -> (Site, [String; 3]) {
    let files = [("app/old/kiln.c", FIRST), ("app/clay.txt", "clay\n"), ("loose/a.txt", "a\n")];
    let site = Site::unindexed(&files, |config| {
        config.index.projects = Some(true);
        config.index.revisions = Some(vec!["v*".to_owned()]);
    });
    let app = site.source().join("app");
    let added = git::commit(&app, "Add the kiln");
    git::run(&app, &["tag", "v1"]);
    git::run(&app, &["mv", "old", "new"]);
    let moved = git::commit(&app, "Move the kiln");
    site.write("app/new/kiln.c", FIRST.replace("return 1", "return 900"));
    let edited = git::commit(&app, "Fire hotter\n\nThe <glaze> would leak.");
    git::run(&app, &["tag", "v2"]);
    git::run(&app, &["remote", "add", "origin", "https://al:secret@example.test/kiln.git"]);
    site.update();
    (site, [added, moved, edited])
}

#[track_caller]
fn opengrok(site: &Site, target: &str) -> Value {
    let reply = site.get(&format!("/api/v1/{target}"));
    assert_eq!(reply.status, 200, "{target}: {}", reply.text);
    reply.json()
}

#[test]
fn opengroks_history_follows_renames_and_is_paged() {
    let (site, [added, moved, edited]) = kiln();
    let all = opengrok(&site, "history?path=/app/new/kiln.c");
    assert_eq!(each(&all["entries"], "revision"), [&*edited, &moved, &added]);
    assert_eq!(each(&all["entries"], "files"), [json!([]), json!([]), json!([])]);
    assert_eq!((&all["count"], &all["entries"][1]["tags"]), (&json!(1000), &json!(null)));

    let first = json!({
        "revision": added, "date": FIRST_MILLISECOND, "author": "Al Ash <al@example.test>",
        "tags": "v1", "message": "Add the kiln", "files": ["/app/clay.txt", "/app/old/kiln.c"],
    });
    assert_eq!(
        opengrok(&site, "history?path=app&withFiles=true&start=2&max=5"),
        json!({ "entries": [first], "start": 2, "count": 5, "total": 3 })
    );
    let far = format!("history?path=app&start={0}&max={0}", usize::MAX);
    assert_eq!(opengrok(&site, &far)["entries"], json!([]));
}

#[test]
fn opengroks_annotation_has_a_row_for_each_line() {
    let (site, [added, moved, edited]) = kiln();
    let rows = opengrok(&site, "annotation?path=/app/new/kiln.c");
    let description = format!(
        "changeset: {added}\nsummary: Add the kiln\nuser: Al Ash <al@example.test>\n\
         date: Fri Mar 01 11:00:00 UTC 2024"
    );
    let first = json!({ "revision": added, "author": "Al Ash", "description": description, "version": "1/2" });
    assert_eq!((rows.as_array().unwrap().len(), &rows[0]), (9, &first));
    assert_eq!((&rows[2]["revision"], &rows[2]["version"]), (&json!(edited), &json!("2/2")));
    let before = opengrok(&site, &format!("annotation?path=app/new/kiln.c&revision={moved}"));
    assert_eq!(each(&before, "revision"), [&*added; 9]);

    assert_eq!(opengrok(&site, "annotation?path=app/new/kiln.c&revision=v1"), before);

    site.write("app/clay.txt", "clay\nsand\n");
    site.write("app/untracked.txt", "sand\n");
    site.update();
    for endpoint in ["history", "annotation"] {
        assert_eq!(site.get(&format!("/api/v1/{endpoint}?path=app/untracked.txt")).status, 204);
    }
    assert_eq!(each(&opengrok(&site, "annotation?path=app/clay.txt"), "revision"), [&*added, ""]);
}

#[test]
fn opengroks_statuses() {
    let (site, _) = kiln();
    for endpoint in ["history", "annotation"] {
        let target = |parameters| format!("/api/v1/{endpoint}?{parameters}");
        site.assert_refuses(&target(""), 406, "`path`");
        site.assert_refuses(&target("path=app/gone.c"), 404, "gone.c");
        site.assert_refuses(&target("path=loose/gone.c"), 404, "gone.c");
        site.assert_refuses(&target("path=app/../loose/a.txt"), 404, "a.txt");
        assert_eq!(site.get(&target("path=loose/a.txt")).status, 204);
    }
    site.assert_refuses("/api/v1/history?path=app&max=-1", 400, "`max`");
    site.assert_refuses("/api/v1/annotation?path=app/new", 404, "app/new");
    for revision in ["v9", "--output=x", "0000000000000000000000000000000000000000"] {
        let target = format!("/api/v1/annotation?path=app/clay.txt&revision={revision}");
        site.assert_refuses(&target, 404, revision);
    }
}

#[test]
fn opengroks_tools_are_told_of_a_checkout_by_repo() {
    let site = Site::with_projects(&[
        ("droid/.repo/manifest.xml", "<manifest/>"),
        ("droid/system/core/a.c", "int a;\n"),
    ]);
    crate::common::git::commit(&site.source().join("droid/system/core"), "Start");
    site.update();
    let folders = json!(["/droid", "/droid/system/core"]);
    assert_eq!(opengrok(&site, "projects/droid/repositories"), folders);
    assert_eq!(opengrok(&site, "projects/droid/repositories/type"), json!(["git", "repo"]));
    let property = |query| opengrok(&site, &format!("repositories/property/{query}"));
    assert_eq!(property("type?repository=/droid"), "repo");
    assert_eq!(property("working?repository=/droid"), true);
    assert_eq!(property("type?repository=/droid/system/core"), "git");
    site.assert_refuses(
        "/api/v1/repositories/property/type?repository=/droid/system",
        404,
        "droid",
    );
}

#[test]
fn opengroks_repositories_show_no_password() {
    let (site, [.., edited]) = kiln();
    assert_eq!(opengrok(&site, "projects/app/repositories"), json!(["/app"]));
    assert_eq!(opengrok(&site, "projects/app/repositories/type"), json!(["git"]));
    assert_eq!(opengrok(&site, "projects/loose/repositories"), json!([]));
    assert_eq!(opengrok(&site, "projects/none/repositories/type"), json!([]));
    assert_eq!(opengrok(&site, "projects/app/property/historyEnabled"), true);
    let version = format!("2024-03-03 11:00 +0000 {} Al Ash Fire hotter", &edited[..8]);
    for (field, value) in [
        ("type", json!("git")),
        ("branch", json!("main")),
        ("parent", json!("https://example.test/kiln.git")),
        ("currentVersion", json!(version)),
        ("working", json!(true)),
        ("remote", json!(false)),
    ] {
        assert_eq!(
            opengrok(&site, &format!("repositories/property/{field}?repository=/app")),
            value
        );
    }
    site.assert_refuses("/api/v1/repositories/property/type?repository=/loose", 404, "/loose");
    site.assert_refuses("/api/v1/repositories/property/size?repository=/app", 404, "size");
    assert!(!site.native("status").to_string().contains("secret"));
}

#[test]
fn a_search_of_history_shows_the_commits() {
    let (site, [.., edited]) = kiln();
    let line = "The &lt;glaze&gt; would <b>leak</b>.";
    assert_eq!(
        opengrok(&site, "search?hist=leak")["results"],
        json!({ "/app/new/kiln.c": [{ "line": line, "lineNumber": "", "tag": null }] })
    );
    let suggested = opengrok(&site, "suggest?field=hist&hist=gla");
    assert_eq!(each(&suggested["suggestions"], "phrase"), ["glaze"]);

    let file = &site.native("search?q=hist:hotter")["files"][0];
    assert_eq!((&file["total_commits"], &file["commits"][0]["id"]), (&json!(1), &json!(edited)));
    assert_eq!(file["commits"][0]["ranges"], json!([[5, 11]]));
    let commits = site.native("commits?q=hist:kiln&limit=1");
    assert_eq!(each(&commits["items"], "message"), ["Move the kiln"]);
    assert_eq!((&commits["total"], &commits["next_offset"]), (&json!(2), &json!(1)));
}

#[test]
fn every_path_and_query_takes_a_revision() {
    let (site, [_, moved, _]) = kiln();
    assert_eq!(each(&site.native("revisions")["items"], "name"), ["v2", "v1"]);
    let found = &site.native("search?q=defs:fire&rev=v1")["files"];
    assert_eq!(
        (each(found, "path"), &found[0]["revisions"]),
        (vec![json!("app/old/kiln.c")], &json!(["v1"]))
    );
    assert_eq!(each(&site.native("list?path=app&rev=v1"), "name"), ["old", "clay.txt"]);

    for file in
        ["path=app/old/kiln.c&rev=v1".to_owned(), format!("path=app/new/kiln.c&rev={moved}")]
    {
        assert_eq!(site.get(&format!("/api/fathom/v1/content?{file}")).text, FIRST);
        assert_eq!(site.native(&format!("file?{file}"))["bytes"], FIRST.len());
        assert_eq!(each(&site.native(&format!("symbols?{file}")), "name"), ["fire", "cool"]);
        assert_eq!(site.native(&format!("lines?q=1&{file}"))["total_files"], 1);
        assert_eq!(site.native(&format!("blame?{file}"))["total"], 1);
    }
    let rest = "path=app/clay.txt&rev=v9&q=a&name=a&line=1&column=1&relation=bases";
    for endpoint in [
        "search",
        "lines",
        "commits",
        "symbols",
        "file",
        "content",
        "list",
        "history",
        "commit",
        "blame",
        "diff",
        "goto",
        "definitions",
        "hover",
        "uses",
        "related",
        "includers",
    ] {
        site.assert_refuses(&format!("/api/fathom/v1/{endpoint}?{rest}"), 404, "v9");
    }
}

#[test]
fn native_history_commit_and_blame() {
    let (site, [added, moved, edited]) = kiln();
    let page = site.native("history?path=app/new/kiln.c&offset=1&limit=1");
    assert_eq!((&page["total"], &page["next_offset"]), (&json!(3), &json!(2)));
    let change = json!({
        "path": "app/new/kiln.c", "kind": "renamed",
        "old": { "path": "app/old/kiln.c", "rev": added },
        "new": { "path": "app/new/kiln.c", "rev": moved },
    });
    let entry = json!({
        "id": moved, "author": "Al Ash", "email": "al@example.test", "message": "Move the kiln",
        "date": "2024-03-02T12:00:00+01:00", "parents": [added], "tags": [], "change": change,
    });
    assert_eq!(page["items"], json!([entry]));

    let function = site.native("history?path=app/new/kiln.c&line=2&limit=1");
    assert_eq!(
        (each(&function["items"], "id"), &function["next_offset"]),
        (vec![json!(edited)], &json!(1))
    );
    assert_eq!(function["items"][0]["hunks"][0]["new_line"], 3);
    assert_eq!(each(&site.native("history?path=app/new/kiln.c&line=8")["items"], "id"), [&*added]);

    let commit = site.native("commit?path=app&rev=v1&limit=1");
    assert_eq!((&commit["id"], &commit["changes"]["total"]), (&json!(added), &json!(2)));
    assert_eq!(each(&commit["changes"]["items"], "path"), ["app/clay.txt"]);

    let runs = &site.native("blame?path=app/new/kiln.c")["items"];
    assert_eq!(each(runs, "end_line"), [2, 3, 9]);
    assert_eq!(runs[0]["origin"]["path"], "app/old/kiln.c");
    assert_eq!(runs[1]["origin"]["commit"]["id"], edited);
    site.assert_refuses("/api/fathom/v1/history?path=loose", 400, "loose");
}

#[test]
fn native_diff_marks_the_changed_words() {
    let (site, _) = kiln();
    let hunk = json!({
        "old_line": 3, "old": [{ "text": "    return 1;", "ranges": [[11, 12]] }],
        "new_line": 3, "new": [{ "text": "    return 900;", "ranges": [[11, 14]] }],
    });
    let diff = site.native("diff?old_path=app/old/kiln.c&old_rev=v1&path=app/new/kiln.c");
    assert_eq!((&diff["items"], &diff["obstacle"]), (&json!([hunk]), &json!(null)));
    assert_eq!(site.native("diff?path=app/clay.txt&old_rev=v1&rev=v2")["total"], 0);
    let added = &site.native("diff?path=app/clay.txt&rev=v1")["items"][0];
    assert_eq!((&added["old"], each(&added["new"], "text")), (&json!([]), vec![json!("clay")]));
    site.assert_refuses("/api/fathom/v1/diff?old_rev=v1", 400, "`path`");
}

#[test]
fn code_is_served_before_its_history_is_read() {
    let ((tell, told), (release, released)) = (mpsc::channel(), mpsc::channel::<()>());
    let released = Mutex::new(released);
    let hold_up = move |event| {
        if let ServerEvent::Sync(event) = event
            && let Event::Updated { .. } = *event
        {
            tell.send(()).unwrap();
            released.lock().unwrap().recv().unwrap_err();
        }
    };
    let site = Site::watched(&[("kiln.c", FIRST)], |_| {}, hold_up);
    site.commit("Add the kiln");
    let update = site.server.reindex();
    told.recv().unwrap();

    assert_eq!(site.native("search?q=defs:fire")["total_files"], 1);
    assert_eq!(site.native("search?q=hist:kiln")["cut_short"], "history");
    assert_eq!(site.native("status")["repositories"][0]["history"], "pending");
    site.assert_refuses("/api/v1/history?path=kiln.c", 503, "history");

    drop(release);
    eventually("the history is read", || update.outcome().is_some());
    assert_eq!(opengrok(&site, "history?path=kiln.c")["total"], 1);
    assert_eq!(site.native("search?q=hist:kiln")["total_files"], 1);
}

#[test]
fn a_long_history_is_cut_into_pages_that_fit() {
    let site = Site::unindexed(&[("log.txt", "")], |config| {
        config.server.answer_bytes = std::num::NonZeroU64::new(1000);
    });
    let mut ids = Vec::new();
    for number in 1..=9 {
        site.write("log.txt", "line\n".repeat(number * 5));
        ids.insert(0, json!(site.commit("Go on")));
    }
    site.update();
    let (mut listed, mut offset, mut pages) = (Vec::new(), json!(0), 0);
    while !offset.is_null() {
        let page = site.native(&format!("history?path=log.txt&limit=0&offset={offset}"));
        listed.extend(each(&page["items"], "id"));
        (offset, pages) = (page["next_offset"].clone(), pages + 1);
    }
    assert!(listed == ids && pages > 2, "{listed:?} in {pages} pages");
    assert_eq!(opengrok(&site, "history?path=log.txt&withFiles=true")["partialResult"], true);
    site.assert_refuses("/api/v1/annotation?path=log.txt", 422, "too long");
}

use serde_json::json;

use super::{BEARER, assert_refused, call, configure, finish, read, site};
use crate::common::{Site, eventually, git};

#[test]
fn a_deleted_project_stays_away_until_it_is_added_again() {
    let site = site(&[]);
    site.write("a*[b] c/new.c", "int fresh;\n");
    assert_eq!(finish(&site, "POST", "projects", "a*[b] c\n").status, 201);
    assert_eq!(read(&site, "search?full=fresh")["resultCount"], 1);

    assert_eq!(finish(&site, "DELETE", "projects/a*%5Bb%5D%20c", "").status, 204);
    assert_eq!(read(&site, "search?full=fresh")["resultCount"], 0);
    site.write("app/later.c", "int later;\n");
    assert_eq!(site.get_with("/reindex", &[BEARER]).text, "Reindex triggered\n");
    eventually("all is reindexed", || read(&site, "search?full=later")["resultCount"] == 1);
    assert_eq!(read(&site, "projects"), json!(["app", "lib", "misc", "vault"]));

    assert_eq!(finish(&site, "POST", "projects", "a*[b] c").status, 201);
    assert_eq!(read(&site, "search?full=fresh")["resultCount"], 1);
}

#[test]
fn adding_lifts_no_exclusion_of_the_file() {
    let site = Site::configured(&[("a/a.c", "x"), ("b/b.c", "x")], |config| {
        configure(config, &[]);
        config.index.exclude = vec!["/b/".to_owned()];
    });
    assert_eq!(finish(&site, "POST", "projects", "b").status, 201);
    assert_eq!(read(&site, "projects/indexed"), json!(["a"]));
}

#[test]
fn a_project_without_data_is_listed_and_not_indexed() {
    let site = site(&[]);
    assert_eq!(finish(&site, "DELETE", "projects/lib/data", "").status, 204);
    assert_eq!(finish(&site, "POST", "projects", "planned").status, 201);
    assert_eq!(read(&site, "projects"), json!(["app", "lib", "misc", "planned", "vault"]));
    assert_eq!(read(&site, "projects/indexed"), json!(["app", "misc", "vault"]));
    assert_eq!(read(&site, "projects/lib/property/indexed"), false);

    assert_eq!(finish(&site, "PUT", "projects/lib/indexed", "").status, 200);
    assert_eq!(read(&site, "projects/lib/property/indexed"), true);
    assert_eq!(call(&site, "PUT", "projects/lib/property/indexed", "false").status, 204);
    eventually("it is dropped", || read(&site, "projects/lib/property/indexed") == false);
}

#[test]
fn caches_of_history_are_deleted_and_come_back() {
    let site = site(&[]);
    git::commit(&site.source().join("app"), "Start");
    assert_eq!(finish(&site, "POST", "projects", "app").status, 201);
    for cache in ["historycache", "annotationcache"] {
        assert_eq!(read(&site, "history?path=/app/io.c")["total"], 1);
        let ending = finish(&site, "DELETE", &format!("projects/app/{cache}"), "");
        assert_eq!((ending.status, ending.json()), (200, json!(["/app"])));
        assert_eq!(call(&site, "DELETE", &format!("projects/lib/{cache}"), "").status, 204);
        assert_eq!(finish(&site, "PUT", "projects/app/indexed", "").status, 200);
    }
}

#[test]
fn properties_are_set_or_refused() {
    let site = site(&[]);
    let put = |field, value| call(&site, "PUT", &format!("projects/app/property/{field}"), value);
    assert_eq!(put("bugPage", "https://bugs.test/").status, 204);
    assert_eq!(call(&site, "GET", "projects/app/property/bugPage", "").text, "https://bugs.test/");
    assert_eq!(read(&site, "projects/lib/property/bugPage"), json!(null));
    assert_eq!(put("historyEnabled", "off").status, 204);
    assert_eq!(read(&site, "projects/app/property/historyEnabled"), false);
    assert_eq!(put("tabSize", "0").status, 204);

    assert_refused(&put("bugPage", "javascript:alert(1)"), 400, "not an http");
    assert_refused(&put("bugPattern", "("), 400, "unclosed group");
    assert_refused(&put("tabSize", "4"), 400, "cannot be changed");
    assert_refused(&put("path", "/etc"), 400, "cannot be changed");
    assert_refused(&put("pull", "true"), 400, "no property");
}

#[test]
fn bad_names_are_refused() {
    let site = site(&[]);
    for name in ["", "..", "../data", "/etc", "a\nb"] {
        assert_refused(&call(&site, "POST", "projects", name), 400, "cannot name a project");
    }
    assert_refused(&call(&site, "POST", "projects", &"n".repeat(256)), 400, "255 bytes");
    for (method, rest) in [("DELETE", ""), ("DELETE", "/data"), ("PUT", "/indexed")] {
        assert_refused(
            &call(&site, method, &format!("projects/gone{rest}"), ""),
            404,
            "no project",
        );
    }
}

#[test]
fn a_task_runs_until_its_work_has_ended() {
    let (release, released) = std::sync::mpsc::channel::<()>();
    let released = std::sync::Mutex::new(released);
    let hold = move |_| released.lock().unwrap().recv().unwrap_or_default();
    let site = Site::watched(&[("a/a.c", "x")], |config| configure(config, &[]), hold);
    site.server.reindex();
    let accepted = call(&site, "POST", "projects", "a");
    let (_, status) = accepted.header("location").unwrap().split_once("/api/v1/").unwrap();
    assert_eq!(call(&site, "GET", status, "").status, 202);
    assert_refused(&call(&site, "DELETE", status, ""), 400, "still running");
    drop(release);
    eventually("the task ends", || call(&site, "GET", status, "").status == 201);

    std::fs::remove_dir_all(site.source()).unwrap();
    assert_refused(&finish(&site, "POST", "projects", "a"), 500, "cannot read the source");
}

#[test]
fn the_port_for_reindexing_does_nothing_else() {
    let site = site(&[super::LOGIN]);
    let address = site.server.listen_for_reindex("127.0.0.1:0", Some("build\n")).unwrap();
    let client = ureq::Agent::config_builder().http_status_as_error(false).proxy(None).build();
    let client = ureq::Agent::from(client);
    let status = |path: &str, token: &str| {
        let request = client.get(format!("http://{address}{path}"));
        request.header("authorization", format!("Bearer {token}")).call().unwrap().status().as_u16()
    };
    assert_eq!([status("/reindex", "buil"), status("/reindex", "sesame")], [401, 401]);
    assert_eq!(status("/api/v1/projects", "build"), 404);
    assert_eq!(site.get_with("/reindex", &[("authorization", "Bearer build")]).status, 401);

    site.write("app/later.c", "int later;\n");
    assert_eq!(status("/reindex", "build"), 200);
    eventually("all is reindexed", || read(&site, "search?full=later")["resultCount"] == 1);
}

#[test]
fn a_project_that_lies_elsewhere_is_deleted_too() {
    let elsewhere = tempfile::tempdir().unwrap();
    std::fs::write(elsewhere.path().join("far.c"), "int far;\n").unwrap();
    let table = format!("[[projects]]\nname = 'far'\npath = '{}'", elsewhere.path().display());
    let site = site(&[&table]);
    assert_eq!(read(&site, "search?full=far")["resultCount"], 1);
    assert_eq!(finish(&site, "DELETE", "projects/far", "").status, 204);
    assert_eq!(
        finish(&site, "PUT", "configuration?reindex=true", &super::configuration::xml(&[])).status,
        201
    );
    assert_eq!(read(&site, "projects"), json!(["app", "lib", "misc", "vault"]));
}

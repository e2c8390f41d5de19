//! `fathom serve`, and the reading commands through `--server`.

#![allow(clippy::unwrap_used, reason = "a failure here fails the test")]

#[cfg(unix)]
mod blaming;
#[path = "../../crates/server/tests/common/certificates.rs"]
mod certificates;
#[cfg(unix)]
mod mirrors;
mod place;
mod releases;
mod reloading;
mod watching;
#[cfg(unix)]
mod webhooks;

use std::fs;

use fathom_testing::git;
use place::{Place, eventually};

#[test]
fn serves_a_source_once_it_has_indexed_it() {
    let place = Place::new();
    let mut server = place.serve(&["src", "--prefix", "code", "--projects", "--exclude", "lib/"]);
    assert!(server.url.starts_with("http://127.0.0.1:") && server.url.ends_with("/code/"));
    server.assert_logs("Indexed 2 files");
    let found = place.run(&["search", "-l", "refs:load project:app", "--server", &server.url]);
    assert_eq!(String::from_utf8_lossy(&found.stdout), "app/io.c\n");
}

#[test]
fn without_a_source_the_index_is_served_as_it_is_and_followed() {
    let place = Place::indexed();
    place.write("src/new.c", "int fresh;\n");
    let server = place.serve(&[]);
    let status = || place.run(&["search", "fresh", "--server", &server.url]).status.code();
    assert_eq!(status(), Some(1));
    assert!(place.run(&["index", "--data", "data"]).status.success());
    assert_eq!(
        std::iter::repeat_with(status).take(5000).find(|&code| code != Some(1)),
        Some(Some(0))
    );
}

#[test]
fn a_held_write_lock_is_reported_and_waited_for() {
    let place = Place::indexed();
    let lock = fs::File::options().write(true).open(place.path().join("data/fathom.lock")).unwrap();
    lock.lock().unwrap();
    place.write("src/new.c", "int fresh;\n");
    let mut server = place.serve(&["src"]);
    server.assert_logs("serving what there is");
    assert!(place.run(&["search", "load", "--server", &server.url]).status.success());
    drop(lock);
    server.assert_logs("1 added");
    assert!(place.run(&["search", "fresh", "--server", &server.url]).status.success());
}

#[cfg(unix)]
#[test]
fn signals_stop_it_cleanly() {
    let place = Place::indexed();
    for signal in ["INT", "TERM"] {
        let mut server = place.serve(&[]);
        server.signal(signal);
        assert_eq!(server.process.wait().unwrap().code(), Some(0), "{signal}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn it_raises_its_soft_limit_on_descriptors() {
    let place = Place::indexed();
    let mut shell = std::process::Command::new("sh");
    let script = r#"ulimit -n 500 && ulimit -S -n 100 && exec "$0" "$@""#;
    shell.current_dir(place.path()).args(["-c", script, env!("CARGO_BIN_EXE_fathom")]);
    shell.args(["serve", "--data", "data", "--listen", "127.0.0.1:0"]);
    let server = place::Served::start(shell);
    let limits = fs::read_to_string(format!("/proc/{}/limits", server.process.id())).unwrap();
    let row = limits.lines().find_map(|row| row.strip_prefix("Max open files")).unwrap();
    assert_eq!(Vec::from_iter(row.split_whitespace()), ["500", "500", "files"]);
}

#[test]
fn what_keeps_it_from_starting_is_named() {
    let place = Place::indexed();
    let taken = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
    let taken_address = taken.local_addr().unwrap().to_string();
    place.assert_fails(&["serve", "--data", "data", "--listen", &taken_address], "port is taken");
    place.assert_fails(&["serve", "--data", "data", "--listen", "nonsense"], "address and a port");

    place.write("src/fathom.toml", "[server]\norigins = ['*']\n");
    for (args, cause) in [
        (&["--data", "none"][..], "fathom index"),
        (&["--data", "data", "gone"], "gone"),
        (&["--data", "data", "--projects"], "SOURCE"),
        (&["--data", "data", "--prefix", "/a\"b"], "prefix"),
        (&["--data", "data", "src"], "server.origins"),
    ] {
        place.assert_fails(&[&["serve", "--listen", "127.0.0.1:0"], args].concat(), cause);
    }
}

#[test]
fn commands_print_the_same_through_a_server() {
    let place = Place::indexed();
    // So small that most searches take several pages.
    place.write("small.toml", "[server]\nanswer_bytes = 1500\n");
    let server = place.serve(&["--config", "small.toml"]);
    let commands: [(&[&str], i32); 25] = [
        (&["search", "load"], 0),
        (&["search", "load", "--json"], 0),
        (&["search", "load", "-l", "--sort", "path"], 0),
        (&["search", "load", "-c", "--offset", "3", "--limit", "30"], 0),
        (&["search", "load", "--json", "--offset", "99"], 0),
        (&["search", "defs:LOAD", "-i", "-C", "2", "--color", "always"], 0),
        (&["search", "text:\"t->\" OR café", "--vimgrep"], 0),
        (&["search", "absent", "--json"], 1),
        (&["search", "a (b"], 2),
        (&["search", "re:/(/"], 2),
        (&["lines", "defs:load", "app/io.c"], 0),
        (&["lines", "load", "src/app/a b&c+é.txt", "--json", "--no-scope"], 0),
        (&["lines", "absent", "app/io.c", "--json"], 1),
        (&["lines", "(a", "app/io.c"], 2),
        (&["where", "/build/app/io.c:1"], 0),
        (&["where", "load+0x1/0x2\ngone+0x1/0x2", "--json"], 0),
        (&["symbols", "app/io.c"], 0),
        (&["symbols", "/app/io.c", "--json"], 0),
        (&["symbols", "gone.c"], 2),
        (&["uses", "load", "--role", "call", "--path", "use1", "--family"], 0),
        (&["uses", "load", "--arch", "vax"], 2),
        (&["hover", "load", "--json"], 0),
        (&["callers", "load", "--depth", "2", "--json"], 0),
        (&["path", "src/lib/use1.c:1", "load", "--json"], 0),
        (&["status", "--json"], 0),
    ];
    commands.into_iter().for_each(|(args, code)| place.assert_same(&server, args, code));
    let status = place.run(&["status", "--server", &server.url]).stdout;
    assert!(String::from_utf8_lossy(&status).contains("42 files"));
}

#[test]
fn revisions_history_and_navigation_are_the_same_through_a_server() {
    let place = Place::new();
    let source = place.path().join("src");
    let first = git::commit(&source, "Load a list");
    git::run(&source, &["tag", "v1"]);
    place.write("src/app/io.c", "int load(T *t) { return 0; }\n");
    git::commit(&source, "Stop the leak");
    place.write("small.toml", "[server]\nanswer_bytes = 1500\n");
    let mut server = place.serve(&["src", "--revisions", "v*", "--config", "small.toml"]);
    server.assert_logs("1 revision");
    server.assert_logs("Left out");
    server.assert_logs("Read 2 commits");
    eventually("the changes are indexed", || server.project("src")["activity"].is_null());
    let commands: [(&[&str], i32); 23] = [
        (&["search", "added:load path:io.c"], 0),
        (&["search", "-i", "removed:text:NEXT", "--json"], 0),
        (&["search", "added:load path:io.c", "--offset", "1", "--limit", "1"], 0),
        (&["search", "rev:v1..v9"], 2),
        (&["search", "next", "--rev", "v1"], 0),
        (&["search", "load rev:v*", "--json"], 0),
        (&["search", "hist:leak"], 0),
        (&["search", "hist:list", "--json"], 0),
        (&["search", "load", "--rev", "v9"], 2),
        (&["search", "load", "--rev", &first], 2),
        (&["lines", "next", "app/io.c", "--rev", &first], 0),
        (&["symbols", "src/app/io.c", "--rev", "v1"], 0),
        (&["symbols", "app/io.c", "--rev", "v9"], 2),
        (&["where", "t -> next", "--rev", "v1"], 0),
        (&["where", "t -> next"], 1),
        (&["where", "t -> next", "--rev", &first], 2),
        (&["goto", "src/lib/use1.c:2:3"], 0),
        (&["goto", "lib/use1.c:2:3", "--json", "--rev", "v1"], 0),
        (&["goto", "app/io.c:1:10"], 1),
        (&["goto", "app/io.c:9:1"], 2),
        (&["uses", "app/io.c:1:5"], 0),
        (&["uses", "app/io.c:2:5", "--json", "--rev", "v1"], 0),
        (&["status", "--json"], 0),
    ];
    commands.into_iter().for_each(|(args, code)| place.assert_same(&server, args, code));
}

#[test]
fn an_answer_that_lacks_matches_is_an_error() {
    let place = Place::indexed();
    place.write("tiny.toml", "[server]\nanswer_bytes = 100\n");
    let server = place.serve(&["--config", "tiny.toml"]);
    place.assert_fails(&["search", "load", "--server", &server.url], "missing");
    place.assert_fails(&["lines", "load", "app/io.c", "--server", &server.url], "missing");
}

#[test]
fn the_choice_between_a_server_and_an_index() {
    let place = Place::indexed();
    let server = place.serve(&[]);
    let url = server.url.as_str();
    place.assert_fails(&["check", "--server", url], "needs local access");
    place.assert_fails(&["index", "src", "--server", url], "needs local access");
    place.assert_fails(&["--server", url, "status", "--data", "data"], "only one");
    place.assert_fails(&["status", "--server", "ftp://"], "an address such as");
    assert!(place.run(&["status", "--server", &url["http://".len()..]]).status.success());

    let elsewhere = format!("{url}elsewhere");
    place.assert_fails(&["status", "--server", &elsewhere], "home page");
    for args in [&["check", "--data", "data"][..], &["--data", "data", "status"]] {
        assert!(
            place.command(args).env("FATHOM_SERVER", &elsewhere).output().unwrap().status.success()
        );
    }
    let mut index = place.command(&["index"]);
    index.env("FATHOM_SERVER", url).env("FATHOM_DATA", "data");
    assert!(index.output().unwrap().status.success());
}

#[test]
fn a_token_and_a_private_authority_reach_a_server_over_https() {
    let place = Place::new();
    certificates::issue(place.path());
    place.write("admin-token", "sesame\n");
    let settings = r#"
        server.tls = { certificate = "server.pem", key = "server.key" }
        auth.admin_tokens = [{ file = "admin-token" }]
        auth.proxy = { header = "X-User", trusted = ["127.0.0.1"] }
    "#;
    place.write("site.toml", settings);
    assert!(place.run(&["index", "src", "--data", "data"]).status.success());
    let server = place.serve(&["--config", "site.toml"]);
    assert!(server.url.starts_with("https://"), "{}", server.url);
    let search = |authority: &str, token: &str| {
        let mut command = place.command(&["search", "-l", "defs:load", "--server", &server.url]);
        let output =
            command.env("FATHOM_CA", authority).env("FATHOM_TOKEN", token).output().unwrap();
        String::from_utf8([output.stdout, output.stderr].concat()).unwrap()
    };
    assert_eq!(search("ca.pem", "sesame"), "app/io.c\n");
    for (authority, token, cause) in [
        ("ca.pem", "", "/tokens and put it in FATHOM_TOKEN"),
        ("ca.pem", "sesam", "the token is unknown"),
        ("ca.pem", "sesame\nx", "FATHOM_TOKEN holds no token"),
        ("", "sesame", "invalid peer certificate"),
        ("server.key", "sesame", "holds no certificate"),
    ] {
        let message = search(authority, token);
        assert!(message.contains(cause) && !message.contains("sesam"), "{message}");
    }

    #[cfg(unix)]
    {
        certificates::issue(place.path());
        server.signal("HUP");
        assert!((0..2000).any(|_| search("ca.pem", "sesame") == "app/io.c\n"));
    }
}

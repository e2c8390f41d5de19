//! Projects that are Git URLs, or name a command that pulls them.

use std::fs;
use std::io::{Read, Write};
use std::net::TcpListener;
use std::os::unix::fs::PermissionsExt;
use std::time::{Duration, UNIX_EPOCH};

use crate::place::{Place, eventually};

const MIRROR: &str = "[[projects]]\nname = 'app'\nurl = 'origin'\n";

fn with_origin() -> Place {
    let place = Place::empty();
    place.commit("origin", "a.c", "int first;\n", "Start it");
    place
}

/// Runs `fathom index`, and gives what it says on standard error.
fn index(place: &Place, args: &[&str]) -> String {
    let output = place.run(&[&["index", "--config", "site.toml"], args].concat());
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

fn found(place: &Place, query: &str) -> String {
    String::from_utf8(place.run(&["search", "-l", query, "--config", "site.toml"]).stdout).unwrap()
}

#[test]
fn a_site_of_mirrors_follows_its_remotes_on_a_schedule() {
    let place = with_origin();
    let server = place.serve_site(&format!("{MIRROR}pull_seconds = 1\nrevisions = ['v*']"));
    server.comes_to_find("first hist:start", &["app/a.c"]);

    place.git("origin", &["tag", "v1"]);
    place.commit("origin", "a.c", "int second;\n", "Go on");
    server.comes_to_find("second", &["app/a.c"]);
    server.comes_to_find("first rev:v1", &["app/a.c"]);

    // The default branch changes, and the old one is gone.
    place.git("origin", &["checkout", "-qb", "next", "v1"]);
    place.git("origin", &["branch", "-qD", "main"]);
    place.commit("origin", "b.c", "int third;\n", "Start over");
    server.comes_to_find("second OR third", &["app/b.c"]);
    assert!(server.project("app")["pulled"].is_u64());
}

#[test]
fn index_fetches_unless_told_not_to_and_a_failure_costs_nothing() {
    let place = with_origin();
    place.git("origin", &["branch", "stable"]);
    place.commit("origin", "a.c", "int second;\n", "Go on");
    place.configure(&format!(
        "{MIRROR}[[projects]]\nname = 'old'\nurl = 'origin'\nbranch = 'stable'"
    ));
    assert_eq!(index(&place, &[]), "");
    assert_eq!([found(&place, "first"), found(&place, "second")], ["old/a.c\n", "app/a.c\n"]);

    place.commit("origin", "a.c", "int third;\n", "And on");
    index(&place, &["--no-pull"]);
    index(&place, &["--project", "old"]);
    assert_eq!(found(&place, "third"), "");

    place.git("origin", &["branch", "-qD", "stable"]);
    assert!(index(&place, &[]).contains("old: fetching failed: the remote has no branch `stable`"));
    assert_eq!([found(&place, "first"), found(&place, "third")], ["old/a.c\n", "app/a.c\n"]);

    fs::remove_dir_all(place.path().join("origin")).unwrap();
    assert!(index(&place, &[]).contains("app: fetching failed"));
    assert_eq!(found(&place, "third"), "app/a.c\n");
}

#[test]
fn a_damaged_mirror_keeps_its_index_and_is_cloned_again() {
    let place = with_origin();
    place.configure(MIRROR);
    index(&place, &[]);
    let mirror = place.path().join("data/mirrors/app.git");
    let damages: [fn(&std::path::Path); 4] = [
        |mirror| fs::remove_file(mirror.join("HEAD")).unwrap(),
        |mirror| fs::remove_dir_all(mirror.join("objects/pack")).unwrap(),
        |mirror| fs::write(mirror.join("refs/heads/main.lock"), "").unwrap(),
        |mirror| fs::write(mirror.join("config.lock"), "").unwrap(),
    ];
    for (round, damage) in damages.into_iter().enumerate() {
        damage(&mirror);
        index(&place, &["--no-pull"]);
        assert_eq!(found(&place, "first"), "app/a.c\n", "{round}");
        place.commit("origin", "b.c", &format!("int round{round};\n"), "Go on");
        assert_eq!(index(&place, &[]), "", "{round}");
        assert_eq!(found(&place, &format!("round{round}")), "app/b.c\n");
    }
}

#[test]
fn a_hanging_remote_holds_up_no_other_and_ends_with_the_server() {
    let (place, silent) = (with_origin(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}/x.git", silent.local_addr().unwrap());
    let mut server =
        place.serve_site(&format!("[[projects]]\nname = 'a'\nurl = '{url}'\n{MIRROR}"));
    let (mut connection, _) = silent.accept().unwrap();
    server.comes_to_find("first", &["app/a.c"]);
    assert_eq!(server.project("a")["activity"], "cloning");

    server.signal("TERM");
    assert_eq!(server.process.wait().unwrap().code(), Some(0));
    // This returns only once git's helper is gone too.
    connection.read_to_end(&mut Vec::new()).unwrap();
    let left = |name: &str| place.path().join("data/mirrors").join(name).exists();
    assert!(!left("a.git") && !left("a.draft"));

    place.configure(&format!("[[projects]]\nname = 'a'\nurl = '{url}'\ntimeout_seconds = 1"));
    assert!(index(&place, &[]).contains("a: cloning failed: it took over 1 s"));
}

#[test]
fn credentials_show_nowhere_and_nothing_is_asked_for() {
    let (place, forge) = (with_origin(), TcpListener::bind("127.0.0.1:0").unwrap());
    let address = forge.local_addr().unwrap();
    std::thread::spawn(move || {
        for mut connection in forge.incoming().flatten() {
            let _ = connection.read(&mut [0; 4096]);
            let answer = "HTTP/1.1 401 No\r\nwww-authenticate: Basic realm=x\r\n\
                          content-length: 0\r\nconnection: close\r\n\r\n";
            let _ = connection.write_all(answer.as_bytes());
        }
    });
    // Git reads this URL as that of the repository on disk.
    let good = format!("http://al:swordfish@{address}/good");
    let origin = place.path().join("origin");
    place.write("gitconfig", &format!("[url \"{}\"]\ninsteadOf = {good}\n", origin.display()));
    let mut server = place.serve_site(&format!(
        "projects = [
            {{ name = 'good', url = '{good}' }},
            {{ name = 'password', url = 'http://al:swordfish@{address}/x' }},
            {{ name = 'token', url = 'http://swordfish@{address}/x' }},
            {{ name = 'query', url = 'http://{address}/x?access_token=swordfish' }},
            {{ name = 'malformed', url = 'http://al:swordfish/x@{address}/x' }},
            {{ name = 'at', url = 'http://{address}/@team/x' }},
            {{ name = 'none', url = 'http://{address}/x' }},
            {{ name = 'loud', path = 'origin', pull = ['sh', '-c', 'echo at ftp://swordfish@h >&2; false'] }},
        ]"
    ));
    server.comes_to_find("first project:good hist:start", &["good/a.c"]);
    for name in ["password", "token", "query", "malformed", "at", "none", "loud"] {
        eventually("it fails", || server.project(name)["errors"][0].is_string());
    }
    assert_eq!(server.project("query")["url"], format!("http://{address}/x"));
    assert_eq!(server.project("at")["url"], format!("http://{address}/@team/x"));
    server.signal("HUP");
    let log = server.log_until("Reloaded");
    assert!(log.contains("loud: pulling failed: at ftp://h"), "{log}");
    let pages = ["", "status", "api/fathom/v1/freshness", "api/fathom/v1/status"];
    let settings = fs::read_to_string(place.path().join("data/mirrors/good.git/config")).unwrap();
    for text in pages.map(|page| server.get(page).1).into_iter().chain([log, settings]) {
        assert!(text.contains("127.0.0.1") && !text.contains("swordfish"), "{text}");
    }
}

#[test]
fn any_checkout_can_be_pulled_by_a_command() {
    let place = with_origin();
    for clone in ["src/one", "src/two", "src/never"] {
        place.git(".", &["clone", "-q", "origin", clone]);
    }
    let server = place.serve_site(
        "source = 'src'
         sync = { watch = false, pull = ['git', 'pull', '-q'], pull_seconds = 1 }
         projects = [{ name = 'two', pull = ['git', 'pull'] }, { name = 'never', pull = [] }]",
    );
    server.comes_to_find("first", &["never/a.c", "one/a.c", "two/a.c"]);
    place.commit("origin", "a.c", "int second;\n", "Improve it");
    server.comes_to_find("second hist:improve", &["one/a.c", "two/a.c"]);
}

#[test]
fn a_corrected_url_does_not_wait_for_the_clone_that_hangs() {
    let (place, silent) = (with_origin(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}/x.git", silent.local_addr().unwrap());
    let server = place.serve_site(&MIRROR.replace("origin", &url));
    let (mut connection, _) = silent.accept().unwrap();
    place.configure(MIRROR);
    server.comes_to_find("first", &["app/a.c"]);
    connection.read_to_end(&mut Vec::new()).unwrap();
    assert!(server.project("app")["errors"][0].is_null());
}

#[test]
fn a_pull_command_is_the_sites_own_and_knows_of_no_other_repository() {
    let place = Place::empty();
    for (folder, word) in [("site", "trusted"), ("src/app", "stranger"), (".", "stranger")] {
        let script = format!("{folder}/pull");
        place.write(&script, &format!("#!/bin/sh\necho {word}$GIT_DIR > ran.txt\n"));
        fs::set_permissions(place.path().join(script), fs::Permissions::from_mode(0o755)).unwrap();
    }
    place.write("site/site.toml", "projects = [{ name = 'app', pull = ['./pull'] }]");
    let mut index =
        place.command(&["index", "src", "--data", "data", "--config", "site/site.toml"]);
    let output = index.env("GIT_DIR", "elsewhere").output().unwrap();
    let ran = fs::read_to_string(place.path().join("src/app/ran.txt"));
    assert_eq!(ran.unwrap_or_default(), "trusted\n", "{output:?}");
}

#[test]
fn another_url_under_an_old_name_never_shows_the_old_repository() {
    let place = with_origin();
    place.configure(MIRROR);
    index(&place, &[]);
    place.configure(&MIRROR.replace("origin", "other"));
    assert!(index(&place, &[]).contains("app: cloning failed"));
    assert_eq!(found(&place, "first"), "");

    place.commit("other", "b.c", "int second;\n", "Start another");
    index(&place, &[]);
    assert_eq!(found(&place, "first OR second"), "app/b.c\n");
}

#[test]
fn a_mirror_is_as_old_as_its_last_fetch() {
    let place = with_origin();
    place.configure(MIRROR);
    index(&place, &[]);
    let settings = fs::File::open(place.path().join("data/mirrors/app.git/config")).unwrap();
    settings.set_modified(UNIX_EPOCH + Duration::from_secs(1000)).unwrap();
    fs::rename(place.path().join("origin"), place.path().join("away")).unwrap();
    let server = place.serve_site(&format!("{MIRROR}pull_seconds = 1"));
    eventually("it fails", || server.project("app")["errors"][0].is_string());
    let project = server.project("app");
    assert_eq!([&project["updated"], &project["pulled"]], [1000, 1000]);

    fs::rename(place.path().join("away"), place.path().join("origin")).unwrap();
    eventually("it is fetched", || server.project("app")["updated"].as_u64() > Some(1000));
}

#[test]
fn a_mirror_works_whatever_the_user_has_git_clone_as() {
    let place = with_origin();
    let settings = "[init]\ndefaultRefFormat = reftable\n[clone]\ndefaultRemoteName = upstream\n";
    place.write("gitconfig", settings);
    place.configure(MIRROR);
    for word in ["second", "third"] {
        place.commit("origin", "a.c", &format!("int {word};\n"), word);
        assert_eq!(index(&place, &[]), "");
        assert_eq!(found(&place, &format!("{word} hist:{word}")), "app/a.c\n");
    }
    assert_eq!(place.git("data/mirrors/app.git", &["remote"]).trim_end(), "origin");
}

#[test]
fn what_a_pull_started_ends_at_its_time_limit_and_with_the_program() {
    let (place, silent) = (Place::empty(), TcpListener::bind("127.0.0.1:0").unwrap());
    let url = format!("http://{}/x.git", silent.local_addr().unwrap());
    for (seconds, is_killed) in [(5, false), (86_400, true)] {
        place.configure(&format!("{}timeout_seconds = {seconds}", MIRROR.replace("origin", &url)));
        let mut index = place.command(&["index", "--config", "site.toml"]).spawn().unwrap();
        let (mut connection, _) = silent.accept().unwrap();
        if is_killed {
            index.kill().unwrap();
        }
        index.wait().unwrap();
        // This returns only once git's helper is gone too.
        connection.read_to_end(&mut Vec::new()).unwrap();
    }
}

#[test]
fn a_server_builds_deleted_history_again() {
    let place = with_origin();
    let server = place.serve_site(&format!("sync.poll_seconds = 1\n{MIRROR}"));
    server.comes_to_find("hist:start", &["app/a.c"]);
    eventually("it rests", || server.project("app")["activity"].is_null());
    fs::rename(place.path().join("data/history"), place.path().join("deleted")).unwrap();
    eventually("it is built", || place.path().join("data/history/search").exists());
    server.comes_to_find("hist:start", &["app/a.c"]);
}

#[cfg(target_os = "linux")]
#[test]
fn a_token_reaches_its_server_and_the_arguments_of_no_program() {
    let (place, forge) = (with_origin(), TcpListener::bind("127.0.0.1:0").unwrap());
    let (address, files) = (forge.local_addr().unwrap(), place.path().join("origin/.git"));
    let (sender, seen) = std::sync::mpsc::channel();
    // Git's dumb protocol, for `al:kingklip` alone.
    std::thread::spawn(move || {
        for mut connection in forge.incoming().flatten() {
            let mut request = [0; 4096];
            let length = connection.read(&mut request).unwrap();
            let request = String::from_utf8_lossy(&request[..length]);
            let processes = fs::read_dir("/proc").unwrap().flatten();
            let lines = processes.filter_map(|it| fs::read(it.path().join("cmdline")).ok());
            let _ = sender.send(
                String::from_utf8_lossy(&lines.flatten().collect::<Vec<_>>()).contains("kingklip"),
            );
            let path = request.split([' ', '?']).nth(1).unwrap().trim_start_matches("/x/");
            let (status, body) = match fs::read(files.join(path)) {
                _ if !request.contains("YWw6a2luZ2tsaXA=") => {
                    ("401 No\r\nwww-authenticate: Basic realm=x", Vec::new())
                }
                Ok(body) => ("200 OK", body),
                Err(_) => ("404 No", Vec::new()),
            };
            let length = body.len();
            let head = format!(
                "HTTP/1.1 {status}\r\ncontent-length: {length}\r\nconnection: close\r\n\r\n"
            );
            let _ = connection.write_all(&[head.as_bytes(), &body].concat());
        }
    });
    place.configure(&MIRROR.replace("origin", &format!("http://al:kingklip@{address}/x")));
    for word in ["second", "third"] {
        place.commit("origin", "a.c", &format!("int {word};\n"), word);
        place.git("origin", &["update-server-info"]);
        assert_eq!(index(&place, &[]), "");
        assert_eq!(found(&place, word), "app/a.c\n");
    }
    assert!(!seen.try_iter().any(|is_shown| is_shown));
    let settings = fs::read_to_string(place.path().join("data/mirrors/app.git/config")).unwrap();
    assert!(settings.contains(&format!("http://{address}/x")), "{settings}");
}

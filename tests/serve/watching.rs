//! A server keeps up with working trees.

use std::fs;

use rustix::fs::{CWD, RenameFlags, renameat_with};

use crate::place::{Place, Served, eventually};

#[test]
fn saves_moves_and_deletions_show() {
    let place = Place::empty();
    place.write("src/app/a.c", "int alpha;\n");
    let server = place.serve_site("source = 'src'");
    let at = |path| place.path().join("src").join(path);
    server.comes_to_find("alpha", &["app/a.c"]);

    place.write("src/app/a.c", "int beta;\n");
    place.write("src/new/deep/er/b.c", "int beta;\n");
    server.comes_to_find("beta", &["app/a.c", "new/deep/er/b.c"]);

    fs::rename(at("new"), at("moved")).unwrap();
    server.comes_to_find("beta", &["app/a.c", "moved/deep/er/b.c"]);
    place.write("src/moved/deep/er/b.c", "int gamma;\n");
    server.comes_to_find("gamma", &["moved/deep/er/b.c"]);

    // Another folder under the same name needs a watch of its own.
    fs::remove_dir_all(at("app")).unwrap();
    place.write("src/app/c.c", "int delta;\n");
    server.comes_to_find("beta OR delta", &["app/c.c"]);
    place.write("src/app/c.c", "int epsilon;\n");
    server.comes_to_find("epsilon", &["app/c.c"]);
}

#[test]
fn commits_tags_checkouts_and_ignore_rules_show() {
    let place = Place::empty();
    place.write("src/loose/notes.txt", "first\n");
    let server = place.serve_site("source = 'src'\nindex.revisions = ['v*']");
    server.comes_to_find("first", &["loose/notes.txt"]);

    place.commit("src/app", "a.c", "int first;\n", "Start it");
    server.comes_to_find("hist:start project:app", &["app/a.c"]);
    place.git("src/app", &["tag", "v1"]);
    server.comes_to_find("first rev:v1", &["app/a.c"]);
    place.git("src/app", &["commit", "--amend", "-qm", "Reworded"]);
    server.comes_to_find("hist:reworded", &["app/a.c"]);

    place.commit("src/app", "a.c", "int second;\n", "Go on");
    place.write("src/app/out/junk.c", "int second;\n");
    server.comes_to_find("second", &["app/a.c", "app/out/junk.c"]);
    place.write("src/app/.gitignore", "out/\n");
    server.comes_to_find("second", &["app/a.c"]);
    place.git("src/app", &["checkout", "-q", "v1"]);
    server.comes_to_find("first project:app", &["app/a.c"]);
}

#[test]
fn only_what_is_indexed_counts_against_the_limit_past_which_it_polls() {
    let place = Place::empty();
    for number in 0..20 {
        place.write(&format!("src/build/{number}/a.c"), "int built;\n");
    }
    place.write("src/a.c", "int alpha;\n");
    let sync = "[sync]\nwatch_limit = 5\npoll_seconds = 1";
    let mut server = place.serve_site(&format!("source = '.'\nindex.exclude = ['build/']\n{sync}"));
    server.comes_to_find("refs:alpha", &["src/a.c"]);
    place.write("src/a.c", "int beta;\n");
    server.comes_to_find("refs:beta", &["src/a.c"]);
    assert!(server.freshness()["poll_seconds"].is_null());

    fs::rename(place.path().join("src/build"), place.path().join("src/kept")).unwrap();
    server.log_until("(watch_limit); looking for changes every 1 s instead");
    assert!(server.get("status").1.contains("Changes are polled for"));
    place.write("src/kept/7/a.c", "int gamma;\n");
    server.comes_to_find("refs:gamma", &["src/kept/7/a.c"]);
}

#[test]
fn nothing_of_a_storm_is_lost_and_searches_go_on() {
    let place = Place::empty();
    place.write("src/calm.txt", "calm\n");
    let server = place.serve_site("source = 'src'");
    server.comes_to_find("calm", &["calm.txt"]);
    for round in 0..20 {
        for number in 0..100 {
            place.write(&format!("src/{}/{number}.txt", number % 10), &format!("round{round}\n"));
        }
        assert_eq!(server.found("calm").unwrap(), ["calm.txt"]);
    }
    server.comes_to_find("round* -round19", &[]);
    eventually("all is there", || server.project("src")["files"] == 101);
}

#[test]
fn a_project_whose_folder_is_gone_keeps_its_index_until_it_returns() {
    let place = Place::empty();
    place.write("disk/lib/a.c", "int alpha;\n");
    place.write("app/b.c", "int alpha;\n");
    let mut server = place.serve_site(
        "sync.poll_seconds = 1
         projects = [{ name = 'lib', path = 'disk/lib' }, { name = 'app', path = 'app' }]",
    );
    server.comes_to_find("alpha", &["app/b.c", "lib/a.c"]);

    let (there, away) = (place.path().join("disk/lib"), place.path().join("away"));
    fs::rename(&there, &away).unwrap();
    server.log_until("lib/ is left out");
    place.write("app/b.c", "int beta;\n");
    server.comes_to_find("beta", &["app/b.c"]);
    assert_eq!(server.found("alpha").unwrap(), ["lib/a.c"]);
    assert!(server.project("lib")["errors"][0].as_str().unwrap().contains("disk/lib"));

    place.write("away/a.c", "int gamma;\n");
    fs::rename(&away, &there).unwrap();
    server.comes_to_find("gamma", &["lib/a.c"]);
    eventually("the error goes", || server.project("lib")["errors"][0].is_null());
}

#[test]
fn a_project_can_go_unwatched() {
    let place = Place::empty();
    place.write("src/still/a.c", "int alpha;\n");
    place.write("src/live/a.c", "int alpha;\n");
    let server = place.serve_site("source = 'src'\nprojects = [{ name = 'still', watch = false }]");
    server.comes_to_find("alpha", &["live/a.c", "still/a.c"]);
    // By the time that this shows, the start's second look at everything has been taken.
    place.write("src/live/a.c", "int beta;\n");
    server.comes_to_find("beta", &["live/a.c"]);
    place.write("src/live/a.c", "int gamma;\n");
    server.comes_to_find("gamma", &["live/a.c"]);

    place.write("src/still/a.c", "int delta;\n");
    place.write("src/live/a.c", "int delta;\n");
    server.comes_to_find("delta", &["live/a.c"]);
    assert_eq!(server.project("still")["is_watched"], false);
}

#[test]
fn files_that_editors_replace_show_and_leave_nothing_behind() {
    let place = Place::empty();
    place.write("src/a.c", "int round0;\n");
    let server = place.serve_site("source = 'src'");
    let at = |path| place.path().join("src").join(path);
    server.comes_to_find("round*", &["a.c"]);

    place.write("src/.a.c.new", "int round1;\n");
    fs::rename(at(".a.c.new"), at("a.c")).unwrap();
    server.comes_to_find("round1", &["a.c"]);

    fs::rename(at("a.c"), at("a.c~")).unwrap();
    place.write("src/a.c", "int round2;\n");
    fs::remove_file(at("a.c~")).unwrap();
    server.comes_to_find("round2", &["a.c"]);
    server.comes_to_find("round*", &["a.c"]);

    fs::remove_file(at("a.c")).unwrap();
    place.write("src/a.c/b.c", "int round3;\n");
    server.comes_to_find("round*", &["a.c/b.c"]);
}

#[cfg(unix)]
#[test]
fn a_turned_link_to_the_root_and_a_folder_made_anew_are_watched_again() {
    let place = Place::empty();
    let point_at = |release: &str| {
        std::os::unix::fs::symlink(release, place.path().join("link")).unwrap();
        fs::rename(place.path().join("link"), place.path().join("current")).unwrap();
    };
    place.write("one/a.c", "int alpha;\n");
    place.write("two/a.c", "int beta;\n");
    place.write("build/b.h", "int alpha;\n");
    point_at("one");
    let server = place.serve_site(
        "source = 'current'\nsync.poll_seconds = 1\nfolders = [{ path = 'build', at = 'gen' }]",
    );
    server.comes_to_find("alpha", &["a.c", "gen/b.h"]);

    fs::remove_dir_all(place.path().join("build")).unwrap();
    server.comes_to_find("alpha", &["a.c"]);
    place.write("build/b.h", "int beta;\n");
    server.comes_to_find("beta", &["gen/b.h"]);
    point_at("two");
    server.comes_to_find("beta", &["a.c", "gen/b.h"]);

    place.write("two/a.c", "int gamma;\n");
    place.write("build/b.h", "int gamma;\n");
    server.comes_to_find("gamma", &["a.c", "gen/b.h"]);
}

#[test]
fn polls_go_on_while_the_history_waits() {
    let place = Place::empty();
    place.commit("src", "a.c", "int round0;\n", "Start it");
    place.write("data/fathom.lock", "");
    place.write("data/history/search/fathom.lock", "");
    let lock = place.path().join("data/history/search/fathom.lock");
    let lock = fs::File::options().write(true).open(lock).unwrap();
    lock.lock().unwrap();
    let mut server = place.serve_site("source = 'src'\nsync = { poll = true, poll_seconds = 1 }");
    server.log_until("serving what there is");
    for word in ["round1", "round2"] {
        place.write("src/a.c", word);
        server.comes_to_find(word, &["a.c"]);
    }
    drop(lock);
    server.comes_to_find("hist:start", &["a.c"]);
}

#[test]
fn an_update_that_fails_or_panics_is_tried_again() {
    for (fault, news) in [("1*return", "no storage space"), ("1*panic", "a fault in Fathom")] {
        let place = Place::new();
        place.configure("source = 'src'\nsync.poll_seconds = 1");
        let mut command = place.command(&["serve", "--config", "site.toml"]);
        command.env("FAILPOINTS", format!("publish={fault}"));
        let mut server = Served::start(command);
        server.log_until(news);
        server.comes_to_find("defs:load", &["app/io.c"]);
        eventually("the error goes", || server.freshness()["update_error"].is_null());
    }
}

#[cfg(target_os = "linux")]
#[test]
fn changes_that_the_system_drops_are_found_all_the_same() {
    use std::io::Write;
    let place = Place::empty();
    place.write("src/deep/a.c", "");
    let mut server = place.serve_site("source = 'src'");
    // The last of these can have been found through a watch only.
    for word in ["alpha", "beta", "gamma"] {
        place.write("src/deep/a.c", word);
        server.comes_to_find(word, &["deep/a.c"]);
    }

    server.signal("STOP");
    let room = fs::read_to_string("/proc/sys/fs/inotify/max_queued_events").unwrap();
    // Two in turn, since the system joins an event with one like it before.
    let files = ["src/x", "src/y"].map(|it| fs::File::create(place.path().join(it)).unwrap());
    for mut file in files.iter().cycle().take(2 * room.trim().parse::<usize>().unwrap()) {
        file.write_all(b"\n").unwrap();
    }
    place.write("src/deep/a.c", "delta");
    server.signal("CONT");
    server.log_until("files changed faster than the system could tell");
    server.comes_to_find("delta", &["deep/a.c"]);
}

#[test]
fn a_lost_mount_costs_nothing_and_its_return_shows() {
    for mount in ["src", "src/app"] {
        let place = Place::empty();
        place.commit("src/app", "a.c", "int alpha;\n", "Start it");
        let mut server = place.serve_site("source = 'src'\nsync.poll_seconds = 1");
        server.comes_to_find("hist:start", &["app/a.c"]);
        let (mount, aside) = (place.path().join(mount), place.path().join("aside"));
        // One step, as unmounting is.
        fs::create_dir(&aside).unwrap();
        let swap = || renameat_with(CWD, &mount, CWD, &aside, RenameFlags::EXCHANGE).unwrap();
        swap();
        server.log_until("it is empty");
        assert_eq!(server.found("alpha").unwrap(), ["app/a.c"]);

        swap();
        place.write("src/app/b.c", "int alpha;\n");
        server.comes_to_find("alpha", &["app/a.c", "app/b.c"]);
        server.comes_to_find("hist:start", &["app/a.c"]);
    }
}

#[test]
fn a_server_and_the_terminal_keep_each_others_flags() {
    let place = Place::empty();
    for path in ["src/a/a.c", "src/b/b.c", "src/c/c.c"] {
        place.write(path, "int word;\n");
    }
    let server = place.serve(&["src", "--exclude", "a/"]);
    server.comes_to_find("word", &["b/b.c", "c/c.c"]);
    let index = |flags: &[&str]| {
        let args = [&["index", "--data", "data"], flags].concat();
        eventually("the lock is free", || place.run(&args).status.success());
    };
    index(&[]);
    assert!(!place.run(&["search", "--data", "data", "path:a.c"]).status.success());

    index(&["--exclude", "a/", "--exclude", "b/"]);
    place.write("src/b/b.c", "int word, more;\n");
    place.write("src/d/d.c", "int word;\n");
    server.comes_to_find("word", &["c/c.c", "d/d.c"]);
}

#[test]
fn no_other_command_undoes_the_exclusions_of_a_running_server() {
    let place = Place::empty();
    place.write("src/secret.c", "int word;\n");
    let server = place.serve(&["src", "--exclude", "secret.c"]);
    let mut expected = Vec::new();
    let mut add = |name| {
        place.write(&format!("src/{name}"), "int word;\n");
        expected.push(name);
        server.comes_to_find("word", &expected);
    };
    add("a.c");
    fs::remove_file(place.path().join("data/fathom.settings")).unwrap();
    add("b.c");
    let other_flags = ["index", "--data", "data", "--exclude", "*.o"];
    eventually("the lock is free", || place.run(&other_flags).status.success());
    add("c.c");
}

#[test]
fn a_server_passes_over_and_repairs_an_index_that_lacks_its_exclusions() {
    let place = Place::empty();
    place.write("src/secret.c", "int word;\n");
    place.write("src/a.c", "int word;\n");
    let server = place.serve_site("source = 'src'\nindex.exclude = ['secret.c']");
    server.comes_to_find("word", &["a.c"]);
    let reset = ["index", "src", "--data", "data", "--reset-settings"];
    eventually("the lock is free", || place.run(&reset).status.success());
    eventually("the server has excluded it again", || {
        assert_eq!(server.found("word").unwrap(), ["a.c"]);
        place.run(&["search", "--data", "data", "path:secret"]).status.code() == Some(1)
    });
}

#[test]
fn a_server_keeps_the_login_of_the_file_that_its_index_remembered() {
    let place = Place::new();
    let login = "[auth.proxy]\nheader = 'X-User'\ntrusted = ['127.0.0.1']";
    place.configure(&format!("source = 'src'\n{login}"));
    assert!(place.run(&["index", "--config", "site.toml"]).status.success());
    place.assert_fails(&["serve", "--data", "data"], "asks for a login");
    let (file, aside) = (place.path().join("site.toml"), place.path().join("aside"));
    fs::rename(&file, &aside).unwrap();
    place.assert_fails(&["serve", "--data", "data"], "asks for a login");
    fs::rename(&aside, &file).unwrap();

    let mut server = place.serve(&["src"]);
    let reset = ["index", "--data", "data", "--reset-settings"];
    eventually("the lock is free", || place.run(&reset).status.success());
    server.log_until("Reloaded");
    assert_eq!(server.get("/raw/app/io.c").0, 401);
}

#[test]
fn what_git_ignores_or_tracks_is_followed_without_a_change_to_the_tree() {
    let place = Place::empty();
    place.commit("src", ".env", "word\n", "Start it");
    place.write("src/notes.txt", "word\n");
    let server = place.serve_site("source = 'src'\nsync.poll_seconds = 1");
    server.comes_to_find("word", &[".env", "notes.txt"]);
    place.write("src/.git/info/exclude", "notes.txt\n");
    server.comes_to_find("word", &[".env"]);
    place.git("src", &["rm", "-q", "--cached", ".env"]);
    server.comes_to_find("word", &[]);
}

#[test]
fn a_server_follows_the_file_that_its_index_is_given_and_then_keeps_it() {
    let place = Place::new();
    let mut server = place.serve(&["src"]);
    server.comes_to_find("load path:app", &["app/a b&c+é.txt", "app/io.c"]);
    place.configure("source = 'src'\nindex.exclude = ['*.txt']");
    let index = ["index", "--config", "site.toml"];
    eventually("the lock is free", || place.run(&index).status.success());
    server.log_until("Reloaded");
    server.comes_to_find("load path:app", &["app/io.c"]);
    place.configure("source = 'src'\nindex.exclude = ['*.c']");
    server.comes_to_find("load", &["app/a b&c+é.txt"]);
}

#[test]
fn a_deleted_index_is_made_again_at_once_with_its_mirrors_and_exclusions() {
    let place = Place::new();
    place.commit("origin", "far.c", "int load;\n", "Start it");
    place.configure(
        "source = 'src'\nprojects = [{ name = 'far', url = 'origin' }]\nsync.poll_seconds = 3600",
    );
    let server = place.serve(&["--config", "site.toml", "--exclude", "lib/", "--exclude", "*.txt"]);
    server.comes_to_find("hist:start", &["far/far.c"]);
    let rests = |name| server.project(name)["activity"].is_null();
    eventually("it rests", || rests("app") && rests("far"));
    fs::rename(place.path().join("data"), place.path().join("deleted")).unwrap();
    let search = ["search", "-l", "--data", "data", "--sort", "path", "load"];
    eventually("it is made", || place.run(&search).stdout == b"app/io.c\nfar/far.c\n");
}

#[cfg(target_os = "linux")]
#[test]
fn a_file_system_that_does_not_report_changes_is_polled_and_the_rest_stays_watched() {
    let place = Place::empty();
    place.write("src/a.c", "int alpha;\n");
    let folders = "folders = [{ path = '/proc/sys/fs/inotify', at = 'proc' }]";
    let server = place.serve_site(&format!("source = 'src'\nsync.poll_seconds = 3600\n{folders}"));
    eventually("it polls", || server.freshness()["poll_reason"].to_string().contains("NFS"));
    for word in ["beta", "gamma"] {
        place.write("src/a.c", word);
        server.comes_to_find(word, &["a.c"]);
    }
}

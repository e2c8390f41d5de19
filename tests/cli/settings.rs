//! An index remembers how it was made, and no slip of a command or a mount destroys it.

use std::fs;

use crate::git;
use crate::sandbox::{Run, Sandbox};

const FILES: [(&str, &str); 3] =
    [("a/a.c", "int word;\n"), ("b/b.c", "int word;\n"), ("c/c.c", "int word;\n")];

impl Sandbox {
    /// Runs the program with `line` split at spaces.
    fn line(&self, line: &str) -> Run {
        self.run(&Vec::from_iter(line.split(' ')))
    }

    fn without_data(&self, folder: &str, line: &str) -> Run {
        let mut command = self.command(&Vec::from_iter(line.split(' ')));
        Run::of(command.env_remove("FATHOM_DATA").current_dir(self.source().join(folder)))
    }

    fn empty(&self, folder: &str) {
        let folder = self.source().join(folder);
        fs::rename(&folder, self.data().with_file_name("aside")).unwrap();
        fs::create_dir(folder).unwrap();
    }
}

#[test]
fn a_flag_lasts_until_it_is_given_again_or_forgotten() {
    let sandbox = Sandbox::new(&FILES);
    sandbox.line("index --exclude a/").succeeded();
    let run = sandbox.line("index --projects");
    assert!(run.stderr.contains("remembers --exclude 'a/'"), "{run:?}");
    assert_eq!(sandbox.hits("word"), "b/b.c:1 c/c.c:1");

    sandbox.line("index --exclude [z-a]").failed_with("[z-a]");
    let run = sandbox.line("index . --exclude b/");
    assert!(run.stderr.contains("no longer in force: --exclude 'a/'"), "{run:?}");
    assert_eq!(sandbox.hits("word project:a OR project:b"), "a/a.c:1");

    fs::write(sandbox.data().join("fathom.settings"), "{").unwrap();
    sandbox.line("index").failed_with("--reset-settings");
    sandbox.line("index --reset-settings").succeeded();
    assert_eq!(sandbox.hits("word project:app"), "a/a.c:1 b/b.c:1 c/c.c:1");
}

#[test]
fn an_index_without_a_settings_file_keeps_the_globs_that_were_flags() {
    let sandbox = Sandbox::new(&FILES);
    sandbox.write("fathom.toml", "index.exclude = ['b/']");
    sandbox.line("index --exclude a/").succeeded();
    fs::remove_file(sandbox.data().join("fathom.settings")).unwrap();
    sandbox.index();
    assert_eq!(sandbox.hits("word"), "c/c.c:1");
    sandbox.write("fathom.toml", "");
    sandbox.index();
    assert_eq!(sandbox.hits("word"), "b/b.c:1 c/c.c:1");
}

#[test]
fn the_configuration_file_is_remembered_with_its_mirrors() {
    let sandbox = Sandbox::new(&FILES);
    git::commit(&sandbox.source().join("a"), "First");
    sandbox.write("../site.toml", "projects = [{ name = 'far', url = 'app/a' }]");
    let run = |line: &str| {
        let mut command = sandbox.command(&Vec::from_iter(line.split(' ')));
        Run::of(command.envs(std::env::var_os("PATH").map(|path| ("PATH", path))))
    };
    run("index --config ../site.toml").succeeded();
    run("index").succeeded();
    assert_eq!(sandbox.hits("word"), "far/a.c:1");
    run("index -s .").failed_with("which OpenGrok's flags would replace");

    fs::remove_file(sandbox.source().join("../site.toml")).unwrap();
    run("index").failed_with("site.toml");
    fs::remove_file(sandbox.data().join("fathom.settings")).unwrap();
    run("index").failed_with("has mirrors");
    assert_eq!(sandbox.hits("word"), "far/a.c:1");
}

#[test]
fn the_flags_of_opengrok_last_and_leaving_out_h_keeps_history() {
    let sandbox = Sandbox::new(&FILES);
    git::commit(&sandbox.source(), "Stop the leak");
    sandbox.line("index --exclude c/").succeeded();
    for line in ["index -s . -i a.c", "index -s .", "index"] {
        sandbox.line(line).succeeded();
        assert_eq!(sandbox.hits("hist:leak"), "b/b.c", "{line}");
    }
}

#[test]
fn the_words_of_a_file_that_is_taken_out_leave_the_disk() {
    // Large enough that dropping one small file calls for no compaction.
    let filler = "int filler;\n".repeat(20_000);
    let holds = |sandbox: &Sandbox, word: &str| {
        let has = |file| String::from_utf8_lossy(&fs::read(file).unwrap()).contains(word);
        sandbox.stored(".segment").into_iter().any(has)
    };
    for (ignored, line) in [("", "index --exclude keys/"), ("keys/\n", "index")] {
        let sandbox = Sandbox::new(&[("a.c", &filler), ("keys/k.txt", "zygomorph\n")]);
        git::run(&sandbox.source(), &["init", "-q"]);
        sandbox.index();
        sandbox.write("keys/k.txt", "quixotry\n");
        sandbox.index();
        assert!(holds(&sandbox, "ygomorph") && holds(&sandbox, "uixotry"));
        sandbox.write(".gitignore", ignored);
        sandbox.line(line).succeeded();
        assert!(!holds(&sandbox, "ygomorph") && !holds(&sandbox, "uixotry"), "{line}");
        assert_eq!(sandbox.json(&["search", "filler"])["total_files"], 1);
    }
}

#[test]
fn an_empty_source_keeps_its_index_until_forced() {
    let sandbox = Sandbox::new(&FILES);
    git::commit(&sandbox.source(), "Stop the leak");
    git::run(&sandbox.source(), &["tag", "v1"]);
    sandbox.line("index --revisions v*").succeeded();
    sandbox.empty("");
    for line in ["index", "index .", "index --project app"] {
        sandbox.line(line).failed_with("it is empty");
    }
    assert_eq!(sandbox.hits("word path:a rev:v1"), "a/a.c:1");
    sandbox.line("index --force").succeeded();
    sandbox.index();
    assert_eq!(sandbox.hits("word"), "");
}

#[test]
fn an_empty_project_keeps_its_files_while_the_others_are_updated() {
    for settings in ["", "projects = [{ name = 'a' }]"] {
        let sandbox = Sandbox::new(&FILES);
        sandbox.write("fathom.toml", settings);
        git::commit(&sandbox.source().join("a"), "Stop the leak");
        sandbox.index();
        sandbox.empty("a");
        fs::remove_dir_all(sandbox.source().join("b")).unwrap();
        for _ in 0..2 {
            sandbox.line("index").failed_with("could not update a;");
            assert_eq!(sandbox.hits("word project:a OR project:b"), "a/a.c:1");
        }
        sandbox.line("index --force").succeeded();
        assert_eq!(sandbox.hits("word"), "c/c.c:1");
    }
}

#[test]
fn data_takes_neither_a_foreign_folder_nor_the_index_of_another_source() {
    let sandbox = Sandbox::new(&FILES);
    for command in ["index a --data b", "serve a --data b --listen 127.0.0.1:0"] {
        sandbox.line(command).failed_with("is no index, and holds other files, such as b.c");
        assert_eq!(fs::read_dir(sandbox.source().join("b")).unwrap().count(), 1);
    }

    sandbox.line("index a").succeeded();
    sandbox.line("index b").failed_with("is the index of");
    sandbox.line("index").succeeded();
    assert_eq!(sandbox.hits("word"), "a.c:1");
    sandbox.line("index b --force").succeeded();
    fs::rename(sandbox.source().join("b"), sandbox.source().join("moved")).unwrap();
    assert!(sandbox.line("index moved").stderr.contains("until now"));
    assert_eq!(sandbox.hits("word"), "b.c:1");
}

#[cfg(unix)]
#[test]
fn a_link_that_names_the_source_may_be_turned() {
    let sandbox = Sandbox::new(&FILES);
    let link = sandbox.source().join("current");
    for (target, line) in [("a", "index current"), ("b", "index current"), ("c", "index")] {
        let _ = fs::remove_file(&link);
        std::os::unix::fs::symlink(target, &link).unwrap();
        sandbox.line(line).succeeded();
        assert_eq!(sandbox.hits("word"), format!("{target}.c:1"));
    }
}

#[cfg(unix)]
#[test]
fn a_new_index_is_its_owners_alone_and_a_prepared_folder_keeps_its_mode() {
    use std::os::unix::fs::PermissionsExt;

    let sandbox = Sandbox::indexed(&FILES);
    let mode = || sandbox.data().metadata().unwrap().permissions().mode() & 0o777;
    assert_eq!(mode(), 0o700);
    fs::remove_dir_all(sandbox.data()).unwrap();
    sandbox.write("../data/.profile", "");
    fs::set_permissions(sandbox.data(), fs::Permissions::from_mode(0o750)).unwrap();
    sandbox.index();
    assert_eq!(mode(), 0o750);
}

#[test]
fn a_home_folder_is_indexed_only_by_name() {
    let sandbox = Sandbox::new(&FILES);
    for folder in ["..", "../..", "/"] {
        for line in ["index", "serve --listen 127.0.0.1:0"] {
            sandbox.without_data(folder, line).failed_with("not indexed unless you name it");
        }
    }
    sandbox.without_data("..", "index .").succeeded();
    sandbox.without_data("..", "index").succeeded();
}

#[test]
fn cached_indexes_are_listed_and_removed() {
    let sandbox = Sandbox::new(&FILES);
    let run = |line: &str| sandbox.without_data("", line);
    let sources = || {
        let listed: Vec<serde_json::Value> =
            serde_json::from_str(&run("cache list --json").stdout).unwrap();
        let name = |it: &serde_json::Value| it["source"].as_str().unwrap().chars().next_back();
        listed.iter().filter_map(name).collect::<String>()
    };
    for folder in ["a", "b", "c"] {
        run(&format!("index {folder}")).succeeded();
    }
    fs::remove_dir_all(sandbox.source().join("b")).unwrap();
    assert_eq!(run("cache list").succeeded().matches("(gone)").count(), 1);
    run("cache remove a nowhere").failed_with("nowhere has no cached index");
    assert_eq!(sources(), "abc");
    run("cache remove a --gone").succeeded();
    assert_eq!(sources(), "c");
    assert!(sandbox.source().join("a/a.c").exists());
}

#[test]
fn a_stated_encoding_wins_over_a_guess_and_yields_to_a_byte_order_mark() {
    let sandbox = Sandbox::new(&[("marked.c", "\u{feff}// 开灯\n")]);
    sandbox.write("led.c", b"// \xbf\xaa\xb5\xc6\n");
    sandbox.index();
    assert_eq!(sandbox.hits("开灯"), "marked.c:1");
    sandbox.write("fathom.toml", "[encodings]\n'*.c' = 'gbk'");
    sandbox.index();
    assert_eq!(sandbox.hits("开灯"), "led.c:1 marked.c:1");
    let snapshot = fathom::Index::at(sandbox.data()).snapshot().unwrap();
    let encodings = ["led.c", "marked.c"].map(|path| snapshot.encoding(path).unwrap());
    assert_eq!(encodings, [Some("GBK"), Some("UTF-8")]);

    sandbox.write("fathom.toml", "[encodings]\n'*.c' = 'gkb'");
    sandbox.line("index").failed_with("fathom.toml:2: unknown encoding `gkb`");
}

#[test]
fn a_repository_below_a_project_that_is_found_empty_keeps_its_files() {
    let sandbox = Sandbox::new(&[("group/kiln/a.c", "int word;\n"), ("group/b.c", "int old;\n")]);
    git::commit(&sandbox.source().join("group/kiln"), "Stop the leak");
    sandbox.index();
    sandbox.empty("group/kiln");
    sandbox.write("group/b.c", "int word;\n");
    sandbox.line("index").failed_with("could not update group/kiln;");
    assert_eq!(sandbox.hits("word"), "group/b.c:1 group/kiln/a.c:1");
    sandbox.line("index --force").succeeded();
    assert_eq!(sandbox.hits("word"), "group/b.c:1");
}

#[test]
fn an_empty_folder_with_the_name_of_the_root_is_no_lost_project() {
    let sandbox = Sandbox::new(&[("top.c", "int word;\n"), ("a/a.c", "int word;\n")]);
    fs::create_dir(sandbox.source().join("app")).unwrap();
    sandbox.line("index --projects").succeeded();
    sandbox.line("index").succeeded();
}

#[test]
fn an_exclusion_reaches_the_projects_that_an_update_does_not_read() {
    let sandbox = Sandbox::new(&FILES);
    sandbox.line("index --projects").succeeded();
    sandbox.line("index --project c --exclude b.c").succeeded();
    assert_eq!(sandbox.hits("word"), "a/a.c:1 c/c.c:1");
    sandbox.empty("a");
    sandbox.line("index --exclude a.c --exclude b.c").failed_with("could not update a;");
    assert_eq!(sandbox.hits("word"), "c/c.c:1");
}

#[test]
fn the_words_of_a_deleted_file_leave_the_disk_when_it_comes_back_ignored() {
    let filler = "int filler;\n".repeat(20_000);
    let sandbox = Sandbox::new(&[("a.c", &filler), ("keys/k.txt", "zygomorph\n")]);
    let has = |file| String::from_utf8_lossy(&fs::read(file).unwrap()).contains("ygomorph");
    git::run(&sandbox.source(), &["init", "-q"]);
    sandbox.index();
    fs::remove_file(sandbox.source().join("keys/k.txt")).unwrap();
    sandbox.write(".gitignore", "k.txt\n");
    sandbox.index();
    assert!(sandbox.stored(".segment").into_iter().any(has));
    sandbox.write("keys/k.txt", "zygomorph\n");
    sandbox.index();
    assert!(!sandbox.stored(".segment").into_iter().any(has));
}

#[test]
fn a_further_folder_that_is_found_empty_keeps_its_files_and_a_deleted_one_does_not() {
    for (at, emptied, cause) in [
        ("gen", "../disk/out", "could not update gen/;"),
        ("a/gen", "../disk", "could not update a/gen/;"),
    ] {
        let sandbox = Sandbox::new(&[("a/a.c", "int word;\n"), ("../disk/out/g.h", "int made;\n")]);
        let folders = format!("folders = [{{ path = 'disk/out', at = '{at}' }}]");
        sandbox.write("../site.toml", format!("source = 'app'\n{folders}"));
        sandbox.line("index --config ../site.toml").succeeded();
        let found = sandbox.hits("made project:app");
        assert!(found.ends_with("g.h:1"));
        sandbox.empty(emptied);
        for _ in 0..2 {
            sandbox.line("index").failed_with(cause);
            assert_eq!(sandbox.hits("made project:app"), found);
        }
        sandbox.line("index --force").succeeded();
        sandbox.line("index").succeeded();
        assert_eq!(sandbox.hits("made"), "");

        sandbox.write("../disk/out/g.h", "int made;\n");
        sandbox.write("../disk/other", "");
        sandbox.line("index").succeeded();
        fs::remove_dir_all(sandbox.source().join("../disk/out")).unwrap();
        sandbox.line("index").succeeded();
        assert_eq!(sandbox.hits("made"), "");
    }
}

#[test]
fn an_emptied_folder_among_other_files_does_not_hold_those_up() {
    for at in ["a", ""] {
        let sandbox = Sandbox::new(&[("a/a.c", "int word;\n"), ("../out/g.h", "int made;\n")]);
        let folders = format!("folders = [{{ path = 'out', at = '{at}' }}]");
        sandbox.write("../site.toml", format!("source = 'app'\n{folders}"));
        sandbox.line("index --config ../site.toml").succeeded();
        sandbox.empty("../out");
        sandbox.write("a/a.c", "\nint edited;\n");
        sandbox.line("index").succeeded();
        assert_eq!(sandbox.hits("made OR edited"), "a/a.c:2");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_mount_that_is_gone_keeps_its_files_wherever_it_was() {
    for (point, flags) in [("m", "--projects"), ("a/n", ""), ("a/m", "")] {
        let sandbox = Sandbox::new(&FILES);
        fs::create_dir(sandbox.source().join(point)).unwrap();
        // The mount is this one command's own.
        let script = format!(
            "mount -t tmpfs none {point} && echo made > {point}/m.c && \"$0\" index . {flags}"
        );
        let mut mounted = std::process::Command::new("unshare");
        mounted.args(["-rm", "sh", "-c", &script, env!("CARGO_BIN_EXE_fathom")]);
        Run::of(mounted.current_dir(sandbox.source()).env("FATHOM_DATA", sandbox.data()))
            .succeeded();

        fs::remove_dir_all(sandbox.source().join("b")).unwrap();
        let assert_kept = || {
            sandbox.line("index").failed_with(&format!("could not update {point}"));
            assert_eq!(sandbox.hits("made OR path:b.c"), format!("{point}/m.c:1"));
        };
        assert_kept();
        if point == "a/m" {
            git::run(&sandbox.source().join("a"), &["init", "-q"]);
            sandbox.write("a/.gitignore", "m/\n");
            sandbox.line("index").succeeded();
        } else if flags.is_empty() {
            fs::remove_dir(sandbox.source().join(point)).unwrap();
            sandbox.line("index").succeeded();
        } else {
            fs::remove_dir(sandbox.source().join(point)).unwrap();
            assert_kept();
            sandbox.line("index --force").succeeded();
        }
        assert_eq!(sandbox.hits("made"), "");
    }
}

#[test]
fn a_lock_that_a_backup_holds_is_not_laid_to_the_last_update() {
    let sandbox = Sandbox::indexed(&FILES);
    let lock = fs::File::open(sandbox.data().join("fathom.lock")).unwrap();
    lock.lock().unwrap();
    sandbox.line("index").failed_with("by another process, or is locked for a backup");
}

#[test]
fn an_unknown_kind_is_answered_with_the_kinds() {
    let sandbox = Sandbox::indexed(&FILES);
    sandbox.line("search kind:trait").failed_with("interface");
    sandbox.write("fathom.toml", "macros = [{ name = 'X', kind = 'trait' }]");
    sandbox.line("index").failed_with("interface");
}

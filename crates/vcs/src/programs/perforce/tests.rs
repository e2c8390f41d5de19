//! A script stands in for `p4`, with answers written from Perforce's command reference.

use std::fs;

use super::*;
use crate::{Error, Repository};

/// Notes each call with the variables that it got, and prints the answer filed under it.
const SCRIPT: &str = r#"
echo "$* [$P4PORT $P4CLIENT $P4LOGINSSO$P4CONFIG]" >> "$0/calls"
[ "$1" = -ztag ] && shift 2
case "$2" in -*) answer="$1$2" ;; *) answer="$1" ;; esac
cat "$0/$answer" 2> /dev/null || true
"#;

const ANSWERS: [(&str, &str); 9] = [
    ("changes-m1", r#"{"change":"12","time":"300","user":"potter","desc":"Move"}"#),
    (
        "changes-l",
        r#"{"change":"12","time":"300","user":"potter","desc":"Move\n\n... change 99\n"}
{"change":"7","time":"200","user":"glazer","desc":"Größer\n"}"#,
    ),
    (
        "fstat-T",
        r#"{"depotFile":"//depot/old.c","clientFile":"ROOT/old.c"}
{"depotFile":"//depot/a%40b.c","clientFile":"ROOT/a@b.c"}"#,
    ),
    (
        "filelog",
        r#"{"depotFile":"//depot/a%40b.c","change0":"12","action0":"move/add","how0,0":"moved from","file0,0":"//depot/old.c"}
{"depotFile":"//depot/old.c","change0":"12","action0":"move/delete","change1":"7","action1":"add","how1,0":"moved into","file1,0":"//depot/a%40b.c"}"#,
    ),
    ("info", r#"{"serverAddress":"example.org:1666","clientStream":"//kiln/main"}"#),
    ("labels-m101", r#"{"label":"v1.0"}"#),
    ("print-q", "fire\ncool\n"),
    ("annotate-c", "7: fire\n12: cool\n"),
    ("files-e", r#"{"data":"gone.c - no such file(s).\n","generic":17,"severity":2}"#),
];

struct Workspace {
    folder: tempfile::TempDir,
    perforce: Perforce,
}

impl Workspace {
    fn new(settings: &str) -> Workspace {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().to_str().unwrap();
        fs::write(folder.path().join(".p4config"), settings).unwrap();
        for (call, answer) in ANSWERS {
            fs::write(folder.path().join(call), answer.replace("ROOT", root)).unwrap();
        }
        let p4 = Program::new("sh").with(["-c", SCRIPT, root]);
        Workspace { perforce: Perforce { root: root.into(), remote: true, p4 }, folder }
    }

    fn repository(&self, remote: bool) -> Repository {
        let Perforce { root, p4, .. } = &self.perforce;
        let backend = Perforce { root: root.clone(), remote, p4: p4.clone() };
        Repository::with_backend(Box::new(backend), &root.join("cache"))
    }

    fn calls(&self) -> String {
        let calls = fs::read_to_string(self.folder.path().join("calls")).unwrap_or_default();
        calls.replace(self.folder.path().to_str().unwrap(), "ROOT")
    }
}

fn update(repository: &Repository) -> Result<u64> {
    repository.update(&[], &|_| (), &Default::default())
}

#[test]
fn changes_become_commits_with_moves_and_labels() {
    let workspace = Workspace::new("");
    let repository = workspace.repository(true);
    assert_eq!(update(&repository).unwrap(), 2);
    assert_eq!(repository.facts().unwrap().branch.unwrap(), "//kiln/main");

    let log = repository.steps("a@b.c", None).unwrap().page(0..10).unwrap();
    let [second, first] = &log.entries[..] else { panic!("{log:#?}") };
    assert_eq!(
        (&*first.path, &*first.commit.author, &*first.commit.message),
        ("old.c", "glazer", "Größer")
    );
    assert_eq!(
        (&*second.commit.message, second.commit.authored.seconds),
        ("Move\n\n... change 99", 300)
    );
    assert_eq!(second.tags, ["v1.0"]);
    let kind = ChangeKind::Renamed { from: "old.c".into() };
    assert_eq!(repository.changes("12").unwrap(), [Change { path: "a@b.c".into(), kind }]);

    assert_eq!(update(&repository).unwrap(), 0);
    assert!(workspace.calls().contains("-ztag -Mj filelog ROOT/...@12,@12 "));
}

#[test]
fn files_are_read_and_annotated_under_escaped_names() {
    let workspace = Workspace::new("");
    assert_eq!(workspace.perforce.read("-a@#%*.c", "12").unwrap(), b"fire\ncool\n");
    assert!(workspace.calls().starts_with("print -q ROOT/-a%40%23%25%2A.c@12 "));
    let lines = workspace.perforce.annotate("a.c", "12", &Default::default()).unwrap().unwrap();
    assert!(lines.iter().map(|line| &line.commit).eq(["7", "12"]));

    fs::write(workspace.folder.path().join("print-q"), "").unwrap();
    assert!(matches!(workspace.perforce.read("gone.c", "12"), Err(Error::UnknownPath { .. })));
}

#[test]
fn wildcards_and_ranges_never_reach_the_program() {
    let workspace = Workspace::new("");
    for revision in ["-x", "1,@2", "=7", "a...", "1#head", "*", "%%1", ">1", ""] {
        assert!(matches!(workspace.perforce.resolve("", revision), Err(Error::UnknownRevision(_))));
        assert!(matches!(workspace.perforce.read("a.c", revision), Err(Error::UnknownRevision(_))));
    }
    for path in ["...", "a/....c", "../a.c", "/a.c"] {
        assert!(matches!(workspace.perforce.read(path, "7"), Err(Error::UnknownPath { .. })));
    }
    assert_eq!(workspace.calls(), "");
}

#[test]
fn an_error_record_is_an_error() {
    let workspace = Workspace::new("");
    let answer = r#"{"data":"Your session has expired.\n","generic":36,"severity":3}"#;
    fs::write(workspace.folder.path().join("changes-m1"), answer).unwrap();
    let error = workspace.perforce.resolve("", "7").unwrap_err();
    assert!(error.to_string().ends_with("failed: Your session has expired."));
}

#[test]
fn the_workspace_names_its_server_but_no_program() {
    let workspace = Workspace::new("P4PORT=ssl:example.org:1666\nP4CLIENT=kiln\nP4LOGINSSO=evil\n");
    assert_eq!(workspace.perforce.resolve("", "v1.0").unwrap(), "12");
    assert!(workspace.calls().ends_with("ROOT/...@v1.0 [ssl:example.org:1666 kiln ]\n"));

    for port in ["rsh:evil", "rsh:1666", "JSH:evil:1666", "ssl:rsh:evil:1", "$configdir/x"] {
        let workspace = Workspace::new(&format!("P4PORT={port}\n"));
        assert!(
            matches!(workspace.perforce.resolve("", "7"), Err(Error::Unsupported(_))),
            "{port}"
        );
        assert_eq!(workspace.calls(), "");
    }
}

#[test]
fn nothing_runs_unless_servers_are_allowed() {
    let workspace = Workspace::new("");
    let error = update(&workspace.repository(false)).unwrap_err();
    assert!(error.to_string().contains("remote = true"));
    assert_eq!(workspace.calls(), "");
}

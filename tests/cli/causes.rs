//! What a search that finds nothing says about why.

use fathom::{CauseKind, FormFilters, Index, Query};

use crate::sandbox::Sandbox;

fn code() -> Sandbox {
    let sandbox = Sandbox::new(&[
        ("net/src/socket.c", "int openSocket(int port) {\n  return bind(port); // a listener\n}\n"),
        ("disk/tool.py", "def flush_all():\n    pass\n"),
    ]);
    sandbox.run(&["index", ".", "--projects"]).succeeded();
    sandbox
}

#[test]
fn each_cause_comes_with_a_query_that_finds_so_many_files() {
    let sandbox = code();
    for (query, kind, corrected) in [
        ("def:openSocket", "field_name", "defs:openSocket"),
        ("Defs:openSocket language:c", "field_name", "defs:openSocket type:c"),
        ("ref:bind", "field_name", "refs:bind"),
        (r"open\w+\(", "regex", r"re:/open\w+\(/"),
        ("defs:open.*ket", "regex", "defs:/open.*ket/"),
        ("/return b.nd/", "regex", "re:/return b.nd/"),
        ("bind file:src/*.c", "glob", "bind path:src/*.c"),
        ("pattern:bind($$$ARGS)", "hole", "pattern:bind(...)"),
        ("pattern:bind('...')", "hole", "pattern:bind($_)"),
        ("bind project:nett", "unknown_project", "bind project:net"),
        ("bind project:disk", "filter", "bind"),
        ("bind -path:(src OR lib) port", "filter", "bind port"),
        ("defs:(openSocket OR x) type:python", "filter", "(defs:openSocket OR defs:x)"),
        ("listener in:code", "filter", "listener"),
        ("bind type:python path:tool", "filter", "bind"),
        ("defs:opensocket", "case", "defs:openSocket"),
        ("text:OPENS", "case", "text:OPENS case:no"),
        ("case:yes BIND", "case", "case:no BIND"),
        ("retrun prot", "spelling", "return port"),
        (r#""return bidn(port)"~1"#, "spelling", r#""return bind(port)"~1"#),
        ("retrun type:python", "spelling", "return"),
        ("flush", "part_of_word", "flush*"),
        ("Socket", "part_of_word", "*Socket*"),
        ("defs:bind", "role", "bind"),
        ("line:(openSocket bind)", "terms", "(openSocket bind)"),
        ("bind flush_all", "terms", "flush_all"),
    ] {
        let found = sandbox.json(&["search", query]);
        let first = &found["causes"][0];
        assert!(first["kind"] == kind && first["query"] == corrected, "{found}");
        for cause in found["causes"].as_array().unwrap() {
            let again = sandbox.json(&["search", "--", cause["query"].as_str().unwrap()]);
            assert!(again["total_files"] != 0 && again["total_files"] == cause["total_files"]);
        }
    }
    for query in ["bind", "def:nowhere", "nowhere type:c", "now.*here"] {
        assert!(sandbox.json(&["search", query]).get("causes").is_none(), "{query}");
    }
}

#[test]
fn the_terminal_tells_causes_on_standard_error_and_faults_name_where() {
    let sandbox = code();
    let run = sandbox.run(&["search", "def:openSocket"]);
    assert_eq!((run.code, &*run.stdout), (Some(1), ""));
    assert!(run.stderr.ends_with("`defs:openSocket` finds 1 file.\n"), "{run:?}");
    sandbox.run(&["search", "file:*.c"]).failed_with("write path:*.c");
    sandbox.run(&["search", "f(a, b)"]).failed_with("`fathom where`");
}

#[test]
fn a_chosen_project_is_a_cause_and_a_hidden_one_is_as_none() {
    let sandbox = code();
    let all = Index::at(sandbox.data()).snapshot().unwrap();
    let causes = |view: &fathom::Snapshot, query: &str, project: Option<&str>| {
        let mut form = FormFilters::default();
        form.projects = project.map(|name| vec![name.to_owned()]);
        view.causes(&Query::parse(query).unwrap(), &form, &Default::default()).unwrap()
    };
    let elsewhere = &causes(&all, "bind", Some("disk"))[0];
    assert_eq!((elsewhere.kind, elsewhere.drops_projects), (CauseKind::Project, true));

    let some = all.only_projects(["disk"]);
    assert_eq!(causes(&some, "pass", Some("net"))[0].message, "There is no project net.");
    let queries = |query| Vec::from_iter(causes(&some, query, None).into_iter().map(|it| it.query));
    assert_eq!(queries("pass project:nett"), ["pass"]);
    for query in ["bind project:disk", "bnid", "def:openSocket", "project:nett"] {
        assert_eq!(queries(query), [""; 0], "{query}");
    }
}

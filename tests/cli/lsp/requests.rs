//! Each kind of request.

use serde_json::{Value, json};

use super::{Editor, NOWHERE, SHAPES, each, scattered, uri_of};
use crate::sandbox::Sandbox;

const JOBS: &str = "\
struct Job { virtual void run() = 0; };
struct Print : Job { void run() override {} };
struct Fax : Print { void run() override {} };
void start(Job &job) {
  int count = 0;
  count += 1;
  job.run();
  { int count = 2; }
}
";

fn capable(sandbox: &Sandbox) -> Editor {
    let text_document = json!({
        "hover": { "contentFormat": ["markdown"] },
        "documentSymbol": { "hierarchicalDocumentSymbolSupport": true },
    });
    let params = json!({ "capabilities": { "textDocument": text_document } });
    Editor::spawn(&mut sandbox.command(&["lsp"]), sandbox.source()).initialized(params)
}

#[test]
fn a_name_leads_to_its_definition_declaration_type_and_references() {
    let sandbox = Sandbox::new(SHAPES);
    let mut editor = capable(&sandbox);
    assert_eq!(editor.places("definition", "main.c:1:38"), ["shapes.c:1:4"]);
    // Just after the name.
    assert_eq!(editor.places("definition", "main.c:1:42"), ["shapes.c:1:4"]);
    assert_eq!(editor.places("declaration", "main.c:1:38"), ["shapes.h:2:4"]);
    assert_eq!(editor.places("declaration", "shapes.c:1:4"), ["shapes.h:2:4"]);
    assert_eq!(editor.places("implementation", "shapes.h:2:4"), ["shapes.c:1:4"]);
    assert_eq!(editor.places("typeDefinition", "main.c:1:46"), ["shapes.h:0:7"]);
    assert_eq!(editor.places("definition", "main.c:0:12"), ["shapes.h:0:0"]);
    let all = ["main.c:1:38", "shapes.c:1:4", "shapes.h:2:4"];
    assert_eq!(editor.places("references", "shapes.c:1:4"), all);
    let mut params = editor.position("shapes.c:1:4");
    params["context"] = json!({ "includeDeclaration": false });
    assert_eq!(
        each(&editor.result("textDocument/references", params), "/range/end/character"),
        [42]
    );

    let hover = editor.ask("hover", "main.c:1:38");
    let expected = "```c\nint area(int a, int b)\n```\n\n```text\nThe size of <it>.\n```\n\n\
                    ```text\nfunction area, shapes.c:2\n```";
    assert_eq!(hover["contents"]["value"], expected);
    let links = editor.result("textDocument/documentLink", editor.document("main.c"));
    assert_eq!(each(&links, "/target"), [uri_of(&sandbox.source().join("shapes.h"))]);
}

#[test]
fn types_are_inferred_and_found_inside_a_librarys_containers() {
    let sandbox = Sandbox::new(&[
        (
            "a.go",
            "package a\ntype Job struct{}\nfunc next() *Job { return nil }\nvar job = next()\n",
        ),
        ("a.rs", "struct Job;\nfn next() -> Option<Job> { None }\n"),
        ("a.cs", "class Job {}\nclass Queue { Job next; }\n"),
    ]);
    let mut editor = Editor::of(&sandbox);
    assert_eq!(editor.places("typeDefinition", "a.go:3:4"), ["a.go:1:5"]);
    assert_eq!(editor.places("typeDefinition", "a.rs:1:3"), ["a.rs:0:7"]);
    assert_eq!(editor.places("typeDefinition", "a.cs:1:18"), ["a.cs:0:6"]);
}

#[test]
fn hierarchies_implementations_and_highlights_tell_namesakes_apart() {
    let sandbox = Sandbox::new(&[("jobs.cpp", JOBS)]);
    let mut editor = Editor::of(&sandbox);
    assert_eq!(editor.places("implementation", "jobs.cpp:6:6"), ["jobs.cpp:1:26", "jobs.cpp:2:26"]);
    assert_eq!(editor.places("implementation", "jobs.cpp:0:7"), ["jobs.cpp:1:7", "jobs.cpp:2:7"]);
    let print = json!({ "item": editor.ask("prepareTypeHierarchy", "jobs.cpp:2:13")[0] });
    assert_eq!(each(&editor.result("typeHierarchy/supertypes", print.clone()), "/name"), ["Job"]);
    assert_eq!(each(&editor.result("typeHierarchy/subtypes", print), "/name"), ["Fax"]);
    assert_eq!(editor.ask("prepareTypeHierarchy", "jobs.cpp:3:5"), Value::Null);
    let marks = editor.ask("documentHighlight", "jobs.cpp:4:6");
    assert_eq!(each(&marks, "/range/start/line"), [4, 5]);
    assert_eq!(each(&marks, "/kind"), [1, 3]);
}

#[test]
fn guesses_come_after_what_is_resolved() {
    let guess = "#include \"jobs.h\"\nint guess() { return unknown().run(); }\n";
    let sandbox = Sandbox::new(&[("a.cpp", guess), ("jobs.h", JOBS)]);
    let found = Editor::of(&sandbox).places("references", "jobs.h:0:26");
    assert_eq!((&*found[0], &*found[found.len() - 1]), ("jobs.h:0:26", "a.cpp:1:31"));
}

#[test]
fn symbols_are_nested_and_found_by_any_part_of_their_names() {
    let sandbox = Sandbox::new(&[("jobs.cpp", JOBS), ("b.c", "int restart, start_all;\n")]);
    let mut editor = capable(&sandbox);
    let nested = editor.result("textDocument/documentSymbol", editor.document("jobs.cpp"));
    assert_eq!(each(&nested, "/name"), ["Job", "Print", "Fax", "start"]);
    assert_eq!(each(&nested, "/children/0/kind"), [json!(6), json!(6), json!(6), Value::Null]);
    assert_eq!(
        editor.symbols("Start"),
        ["start jobs.cpp:3:5", "start_all b.c:0:13", "restart b.c:0:4"]
    );
    assert_eq!(editor.symbols("Fax::ru"), ["run jobs.cpp:2:26"]);
    assert_eq!(editor.symbols("st all"), ["start_all b.c:0:13"]);
    for query in ["", "count", "(\"", "* OR /"] {
        assert_eq!(editor.symbols(query), NOWHERE, "{query}");
    }
    drop(editor);
    let mut plain = Editor::of(&sandbox);
    let flat = plain.result("textDocument/documentSymbol", plain.document("jobs.cpp"));
    // It has not said that it knows structs.
    assert_eq!(flat[0]["kind"], 5);
    assert_eq!((&flat[1]["name"], &flat[1]["containerName"]), (&json!("run"), &json!("Job")));
}

#[test]
fn definitions_blocks_comments_and_includes_fold() {
    let c = "#include <a.h>\n#include <b.h>\n// One {\n// Two\nint f(int n)\n{\n  if (n) {\n    n++;\n  \
             } else {\n    n--;\n  }\n}\n";
    let python = "def f(n):\n    if n:\n        n += 1\n\n    return n\n";
    let sandbox = Sandbox::new(&[("a.c", c), ("a.py", python)]);
    let mut editor = Editor::of(&sandbox);
    let mut folds = |path| {
        let found = editor.result("textDocument/foldingRange", editor.document(path));
        let describe = |it: &Value| {
            format!("{}-{}{}", it["startLine"], it["endLine"], it["kind"].as_str().unwrap_or(""))
        };
        found.as_array().unwrap().iter().map(describe).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(folds("a.c"), "0-1imports 2-3comment 4-11 6-7 8-10");
    assert_eq!(folds("a.py"), "0-4 1-2");
}

#[test]
fn the_architecture_comes_from_the_flag_or_the_settings() {
    let sandbox = Sandbox::new(&[
        ("arch/arm64/idle.c", "void idle(void) {}\n"),
        ("arch/x86/idle.c", "void idle(void) {}\n"),
        ("kernel/main.c", "void idle(void);\nvoid run(void) { idle(); }\n"),
    ]);
    let command = &mut sandbox.command(&["lsp", "--arch", "arm64"]);
    let mut editor = Editor::spawn(command, sandbox.source()).initialized(json!({}));
    assert_eq!(editor.places("definition", "kernel/main.c:1:17")[0], "arch/arm64/idle.c:0:5");
    let settings = |arch| json!({ "settings": { "fathom": { "arch": arch } } });
    editor.notify("workspace/didChangeConfiguration", settings("x86"));
    assert_eq!(editor.places("definition", "kernel/main.c:1:17")[0], "arch/x86/idle.c:0:5");
    editor.notify("workspace/didChangeConfiguration", settings("vax"));
    assert_eq!(editor.places("definition", "kernel/main.c:1:17").len(), 2);
    assert!(editor.has_heard("no architecture vax"));
}

#[test]
fn each_workspace_folder_has_its_index_and_a_link_to_one_keeps_its_spelling() {
    let sandbox = Sandbox::new(&[
        ("one/a.c", "int own;\nint f(void) { return own + other(); }\n"),
        ("two/b.c", "int own;\nint other(void) { return 0; }\n"),
    ]);
    let root = sandbox.source();
    std::os::unix::fs::symlink("two", root.join("the link")).unwrap();
    let command = &mut sandbox.command(&["lsp"]);
    command.env_remove("FATHOM_DATA");
    let folder = |name| json!([{ "uri": uri_of(&root.join(name)), "name": name }]);
    let params = json!({ "workspaceFolders": folder("one") });
    let mut editor = Editor::spawn(command, root.clone()).initialized(params);
    assert_eq!(editor.places("definition", "one/a.c:1:27"), NOWHERE);
    let change = |added, removed| json!({ "event": { "added": added, "removed": removed } });
    editor.notify("workspace/didChangeWorkspaceFolders", change(folder("the link"), json!([])));
    assert_eq!(editor.places("definition", "one/a.c:1:21"), ["one/a.c:0:4"]);
    assert_eq!(editor.places("definition", "one/a.c:1:27"), ["the%20link/b.c:1:4"]);
    assert_eq!(editor.places("declaration", "one/a.c:1:27"), ["the%20link/b.c:1:4"]);
    assert_eq!(editor.symbols("own").len(), 2);
    editor.notify("workspace/didChangeWorkspaceFolders", change(json!([]), folder("one")));
    assert_eq!(editor.symbols("own"), ["own the%20link/b.c:0:4"]);
}

#[test]
fn files_behind_a_followed_link_and_in_a_further_folder_are_served() {
    let sandbox = scattered();
    let mut editor = Editor::of(&sandbox);
    let made = format!("{}:0:4", sandbox.source().with_file_name("build/made.c").display());
    assert_eq!(editor.places("definition", "main.c:0:24"), ["sdk/kit.c:0:4"]);
    assert_eq!(editor.places("definition", "sdk/kit.c:0:23"), [&*made]);
    editor.open("sdk/kit.c", "\nint kit(void) { return made(); }\n");
    assert_eq!(editor.places("references", &made), [&*made, "main.c:0:32", "sdk/kit.c:1:23"]);
}

#[test]
fn a_file_among_the_callers_has_no_callers() {
    let text = "start()\nhelper()\ndef start(): pass\ndef helper(): pass\n";
    let sandbox = Sandbox::new(&[("run.py", text)]);
    let mut editor = Editor::of(&sandbox);
    let helper = json!({ "item": editor.ask("prepareCallHierarchy", "run.py:3:4")[0] });
    let callers = editor.result("callHierarchy/incomingCalls", helper);
    assert_eq!(each(&callers, "/from/kind"), [1]);
    let file = json!({ "item": callers[0]["from"] });
    assert_eq!(editor.result("callHierarchy/incomingCalls", file), json!([]));
}

#[test]
fn a_file_counts_once_towards_the_limit_of_symbols_which_is_told() {
    let sandbox = Sandbox::new(&[("a.c", "int do_init;\n")]);
    (0..50).for_each(|number| sandbox.write(&format!("{number}.c"), "int init;\n"));
    let mut editor = Editor::of(&sandbox);
    assert_eq!(editor.symbols("init").len(), 51);
    assert!(!editor.has_heard("more symbols"));
    (50..101).for_each(|number| sandbox.write(&format!("{number}.c"), "int init;\n"));
    assert_eq!(editor.symbols("init").len(), 100);
    assert!(editor.has_heard("more symbols"));
}

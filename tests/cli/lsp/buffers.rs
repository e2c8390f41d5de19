//! Unsaved buffers, and files that change on disk.

use serde_json::json;

use super::{Editor, NOWHERE, SHAPES, each};
use crate::sandbox::Sandbox;

#[test]
fn other_files_see_a_buffer_until_it_is_closed() {
    let sandbox = Sandbox::new(SHAPES);
    let mut editor = Editor::of(&sandbox);
    assert_eq!(editor.places("definition", "main.c:1:38"), ["shapes.c:1:4"]);
    editor.open("shapes.c", "#include \"shapes.h\"\nint size(int a, int b) { return a * b; }\n");
    assert_eq!(editor.places("definition", "main.c:1:38"), ["shapes.h:2:4"]);
    assert_eq!(editor.symbols("size"), ["size shapes.c:1:4"]);
    // A file that has never been saved.
    editor
        .open("new/b.c", "#include \"shapes.h\"\n/* 😀 */ int area(int a, int b) { return 0; }\n");
    assert_eq!(editor.places("definition", "main.c:1:38"), ["new/b.c:1:13"]);
    assert_eq!(editor.symbols("area"), ["area new/b.c:1:13", "area shapes.h:2:4"]);
    for path in ["shapes.c", "new/b.c"] {
        editor.notify("textDocument/didClose", editor.document(path));
    }
    assert_eq!(editor.places("definition", "main.c:1:38"), ["shapes.c:1:4"]);
    assert_eq!(editor.symbols("size"), NOWHERE);
}

#[test]
fn an_edited_include_of_a_header_changes_what_its_includers_see() {
    let sandbox = Sandbox::new(&[
        ("one.h", "#define LIMIT 1\n"),
        ("two.h", "#define LIMIT 2\n"),
        ("all.h", "#include \"one.h\"\n"),
        ("a.c", "#include \"all.h\"\nint n = LIMIT;\n"),
    ]);
    let mut editor = Editor::of(&sandbox);
    assert_eq!(editor.places("definition", "a.c:1:8"), ["one.h:0:8"]);
    editor.open("all.h", "#include \"two.h\"\n");
    assert_eq!(editor.places("definition", "a.c:1:8"), ["two.h:0:8"]);
    editor.open("new.h", "\n#define LIMIT 3\n");
    editor.open("all.h", "#include \"new.h\"\n");
    assert_eq!(editor.places("definition", "a.c:1:8"), ["new.h:1:8"]);
    editor.notify("textDocument/didClose", editor.document("all.h"));
    assert_eq!(editor.places("definition", "a.c:1:8"), ["one.h:0:8"]);
}

#[test]
fn a_function_pointer_leads_to_what_a_buffer_stores_in_it() {
    let table = |stored| {
        format!(
            "#include \"a.h\"\nvoid one(void) {{}}\nvoid two(void) {{}}\nstruct ops all = {{ .run = {stored} }};\n"
        )
    };
    let sandbox =
        Sandbox::new(&[("a.h", "struct ops { void (*run)(void); };\n"), ("a.c", &table("one"))]);
    let mut editor = Editor::of(&sandbox);
    assert_eq!(editor.places("implementation", "a.h:0:20"), ["a.c:1:5"]);
    editor.open("a.c", &table("two"));
    assert_eq!(editor.places("implementation", "a.h:0:20"), ["a.c:2:5"]);
}

#[test]
fn edits_and_answers_count_in_utf_16_also_on_a_very_long_line() {
    let sandbox = Sandbox::new(&[("a.py", "")]);
    let mut editor = Editor::of(&sandbox);
    editor.open("a.py", &format!("s = '{}'; n = 1\r\n", "😀".repeat(300)));
    let change = |line, character, text| {
        let at = json!({ "line": line, "character": character });
        json!({ "range": { "start": at, "end": at }, "text": text })
    };
    let mut params = editor.document("a.py");
    params["contentChanges"] =
        json!([change(0, 7, "é"), change(1, 0, "print('é', n"), change(9, 9, ")")]);
    editor.notify("textDocument/didChange", params);
    assert_eq!(editor.places("references", "a.py:1:11"), ["a.py:0:609", "a.py:1:11"]);
    assert_eq!(each(&editor.ask("definition", "a.py:1:11"), "/range/end/character"), [610]);
}

#[test]
fn what_another_program_writes_is_seen_at_once() {
    let sandbox = Sandbox::new(SHAPES);
    let mut editor = Editor::of(&sandbox);
    assert_eq!(editor.places("definition", "main.c:1:38"), ["shapes.c:1:4"]);
    std::fs::remove_file(sandbox.source().join("shapes.c")).unwrap();
    sandbox.write("lib/moved.c", "int area(int a, int b) { return 0; }\n");
    assert_eq!(editor.places("definition", "main.c:1:38"), ["lib/moved.c:0:4"]);
}

#[test]
fn half_a_surrogate_pair_and_a_byte_order_mark_keep_their_places() {
    let sandbox = Sandbox::new(SHAPES);
    let mut editor = Editor::of(&sandbox);
    let mut params = editor.document("a.c");
    params["textDocument"]["text"] = "/*HALF*/int one; int *p = &one;".into();
    let message = json!({ "jsonrpc": "2.0", "method": "textDocument/didOpen", "params": params });
    editor.send(message.to_string().replace("HALF", r"\ud83d\ud83d\ude00\\ud83d"));
    assert_eq!(editor.places("definition", "a.c:0:32"), ["a.c:0:17"]);

    editor.open("b.c", "\u{feff}int a, b, *q = &b;");
    assert_eq!(editor.places("definition", "b.c:0:17"), ["b.c:0:8"]);
    let (mut params, at) = (editor.document("b.c"), json!({ "line": 0, "character": 5 }));
    params["contentChanges"] = json!([{ "range": { "start": at, "end": at }, "text": "c," }]);
    editor.notify("textDocument/didChange", params);
    assert_eq!(editor.places("definition", "b.c:0:5"), ["b.c:0:5"]);
    assert_eq!(editor.places("definition", "b.c:0:19"), ["b.c:0:10"]);
}

#[test]
fn an_item_of_a_hierarchy_follows_its_line_through_edits() {
    let text = "void a(void) {}\nvoid b(void) {}\nvoid f(void) { a(); }\nvoid g(void) { b(); }\n";
    let sandbox = Sandbox::new(&[("a.c", text)]);
    let mut editor = Editor::of(&sandbox);
    let item = json!({ "item": editor.ask("prepareCallHierarchy", "a.c:1:5")[0] });
    editor.open("a.c", &format!("\n{text}"));
    let callers = editor.result("callHierarchy/incomingCalls", item.clone());
    assert_eq!(each(&callers, "/from/name"), ["g"]);
    editor.open("a.c", &text.replace("void b", "void c"));
    assert_eq!(editor.error("callHierarchy/incomingCalls", item), -32801);
}

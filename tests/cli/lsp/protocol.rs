//! The start and end of a session, progress, cancellation and bad input.

use serde_json::{Value, json};

use super::{Editor, NOWHERE, SHAPES, uri_of};
use crate::sandbox::Sandbox;

#[test]
fn requests_are_refused_before_initialize_and_after_shutdown() {
    let sandbox = Sandbox::new(SHAPES);
    let mut editor = Editor::spawn(&mut sandbox.command(&["lsp", "."]), sandbox.source());
    assert_eq!(editor.error("workspace/symbol", json!({ "query": "a" })), -32002);
    let mut editor = editor.initialized(json!({}));
    assert_eq!(editor.error("initialize", json!({})), -32600);
    assert_eq!(editor.result("shutdown", Value::Null), Value::Null);
    assert_eq!(editor.error("workspace/symbol", json!({ "query": "a" })), -32600);
    editor.notify("exit", Value::Null);
    assert_eq!(editor.server.wait().unwrap().code(), Some(0));

    let mut editor = Editor::of(&sandbox);
    drop(editor.server.stdin.take());
    assert_eq!(editor.server.wait().unwrap().code(), Some(1));
    sandbox.run(&["lsp", "missing"]).failed_with("missing");
}

#[test]
fn the_first_update_reports_its_progress() {
    let sandbox = Sandbox::new(SHAPES);
    let params = json!({ "capabilities": { "window": { "workDoneProgress": true } } });
    let mut editor =
        Editor::spawn(&mut sandbox.command(&["lsp"]), sandbox.source()).initialized(params);
    while editor.receive()["params"]["value"]["kind"] != "end" {}
    assert_eq!(editor.news[0]["method"], "window/workDoneProgress/create");
    assert_eq!(editor.news[1]["params"]["token"], editor.news[0]["params"]["token"]);
    assert_eq!(editor.news[1]["params"]["value"]["title"], "Indexing app");
    assert_eq!(sandbox.hits("defs:main"), "main.c:2");
}

#[test]
fn a_request_that_waits_for_the_index_can_be_cancelled() {
    let sandbox = Sandbox::indexed(SHAPES);
    let lock = std::fs::File::open(&sandbox.stored("fathom.lock")[0]).unwrap();
    lock.lock().unwrap();
    let mut editor = Editor::of(&sandbox);
    let id = editor.begin("textDocument/definition", editor.position("main.c:1:38"));
    editor.notify("$/cancelRequest", json!({ "id": id }));
    assert_eq!(editor.response()["error"]["code"], -32800);
    drop(lock);
    assert_eq!(editor.places("definition", "main.c:1:38"), ["shapes.c:1:4"]);
}

#[test]
fn a_malformed_message_gets_the_protocols_error_and_the_server_goes_on() {
    let sandbox = Sandbox::new(SHAPES);
    let mut editor = Editor::of(&sandbox);
    for (bytes, code) in [
        (&b"Content-Length: 2\r\n\r\n{]"[..], -32700),
        (b"Content-Length: 2\r\n\r\n\xff\xfe", -32700),
        (b"Content-Length: 0\r\n\r\n", -32700),
        (b"Content-Length: 99999999999999\r\n\r\n{}", -32700),
        (b"Size: 2\r\n\r\n{}", -32700),
        (b"Content-Length: 2\r\n\r\n[]", -32600),
        (b"Content-Length: 19\r\n\r\n{\"id\":1,\"method\":2}", -32600),
    ] {
        editor.write(bytes);
        assert_eq!(editor.response()["error"]["code"], code, "{}", bytes.escape_ascii());
        assert_eq!(editor.places("definition", "main.c:1:38"), ["shapes.c:1:4"]);
    }
    assert_eq!(editor.error("textDocument/rename", json!({})), -32601);
    let mut negative = editor.position("main.c:0:0");
    negative["position"]["line"] = json!(-1);
    for params in [Value::Null, json!([1]), negative] {
        assert_eq!(editor.error("textDocument/hover", params.clone()), -32602);
        for method in
            ["textDocument/didChange", "$/cancelRequest", "workspace/didChangeWorkspaceFolders"]
        {
            editor.notify(method, params.clone());
        }
    }
    assert_eq!(editor.places("definition", "main.c:1:38"), ["shapes.c:1:4"]);
}

#[test]
fn a_position_outside_the_text_or_a_file_outside_the_tree_gets_an_empty_answer() {
    let sandbox = Sandbox::new(SHAPES);
    sandbox.write("../outside.c", "int area;\n");
    let mut editor = Editor::of(&sandbox);
    editor.open("../outside.c", "int area;\n");
    let far = "main.c:4294967295:4294967295";
    for place in [
        "main.c:9:0",
        "main.c:1:999",
        far,
        "main.c:1:15",
        "gone.c:0:0",
        "../outside.c:0:4",
        ".:0:0",
    ] {
        for method in [
            "definition",
            "declaration",
            "typeDefinition",
            "implementation",
            "references",
            "documentHighlight",
        ] {
            assert_eq!(editor.places(method, place), NOWHERE, "{method} {place}");
        }
        for method in ["hover", "prepareCallHierarchy", "prepareTypeHierarchy"] {
            assert_eq!(editor.ask(method, place), Value::Null, "{method} {place}");
        }
    }
    for uri in ["untitled:1", "%", &uri_of(&sandbox.source().join("../outside.c"))] {
        for method in ["documentSymbol", "foldingRange", "documentLink"] {
            let params = json!({ "textDocument": { "uri": uri } });
            assert_eq!(editor.result(&format!("textDocument/{method}"), params), json!([]));
        }
    }
}

#[test]
fn a_home_folder_that_the_editor_names_is_not_indexed() {
    let sandbox = Sandbox::new(SHAPES);
    let home = sandbox.source().parent().unwrap().to_owned();
    let mut editor = Editor::spawn(&mut sandbox.command(&["lsp"]), home).initialized(json!({}));
    assert_eq!(editor.symbols("area"), NOWHERE);
    assert!(editor.news[0].to_string().contains("holds private files"));
    assert!(!sandbox.data().exists());
}

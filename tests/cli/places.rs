//! `fathom where`.

use std::fs::{self, File};

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

const IO: &str = "int load(int n)\n{\n    fail(\"cannot read %d blocks\\n\", n);\n}\n";

fn piped(sandbox: &Sandbox, input: &[u8]) -> Run {
    let file = sandbox.source().with_file_name("input");
    fs::write(&file, input).unwrap();
    Run::of(sandbox.command(&["where"]).stdin(File::open(file).unwrap()))
}

#[test]
fn json_has_an_item_with_its_places() {
    let sandbox = Sandbox::indexed(&[("src/io.c", IO)]);
    let place = json!({
        "project": "app", "path": "src/io.c", "line": 3,
        "text": "    fail(\"cannot read %d blocks\\n\", n);", "cut_before": 0, "cut_after": 0,
        "ranges": [[9, 34]], "scope": "load", "how": "format", "note": null,
    });
    let item = json!({
        "input": "cannot read 12 blocks", "reading": "message", "places": [place],
        "has_more": false, "is_complete": true,
    });
    assert_eq!(sandbox.json(&["where", "cannot read", "12", "blocks"]), json!([item]));
    assert_eq!(sandbox.run(&["where", "gone.c:3"]).code, Some(1));
}

#[test]
fn a_trace_comes_from_standard_input_and_stays_text() {
    let sandbox = Sandbox::indexed(&[("src/io.c", IO)]);
    let trace = b"#0  load (n=1) at io.c:2\n#1  0x01 in main (s=\"\x07\xff\") at main.c:9\n";
    assert_eq!(
        piped(&sandbox, trace).succeeded(),
        "> #0  load (n=1) at io.c:2\nsrc/io.c:2:{\n> #1  0x01 in main (s=\"\\x07\u{fffd}\") at main.c:9\n"
    );
}

#[test]
fn paths_are_read_and_printed_from_the_current_folder() {
    let sandbox = Sandbox::indexed(&[("a/io.c", IO), ("b/io.c", IO)]);
    let from_b = |text| {
        let mut command = sandbox.command(&["where", text]);
        Run::of(command.current_dir(sandbox.source().join("b"))).succeeded()
    };
    assert_eq!(from_b("io.c:2"), "io.c:2:{\n");
    assert_eq!(from_b("../a/io.c:2"), "../a/io.c:2:{\n");
}

#[test]
fn bad_input_is_refused_with_its_cause() {
    let sandbox = Sandbox::indexed(&[("io.c", IO)]);
    piped(&sandbox, &b"x ".repeat(4 << 20)).failed_with("limit of 256 KiB");
    piped(&sandbox, b"\n").failed_with("empty");
    sandbox.run(&["where", "load", "--limit", "101"]).failed_with("from 1 to 100");
    sandbox.run(&["where", "load", "--project", "other"]).failed_with("no project other");
    sandbox.run(&["where", "load", "--rev", "v9"]).failed_with("v9");
}

#[test]
fn a_long_text_ends_at_the_time_limit_and_says_so() {
    let sandbox = Sandbox::indexed(&[("io.c", IO)]);
    let diff = "@@ -1 +1 @@\n+int load(int n)\n".repeat(3);
    assert_eq!(sandbox.run(&["where", &diff]).code, Some(0));
    sandbox.run(&["where", &diff, "--timeout", "0"]).failed_with("left 3 of 3 items without");
}

//! Telling a query from text that was pasted.

use fathom_query::Style;

#[track_caller]
fn assert_all(style: Style, texts: &[&str]) {
    for text in texts {
        assert_eq!(Style::of(text), style, "{text}");
    }
}

#[test]
fn what_is_written_in_the_query_language_is_a_query() {
    assert_all(
        Style::Query,
        &[
            "defs:x",
            "Defs:x",
            "defs:(a",
            "return x; -path:test",
            r#""a b""#,
            r#""if (a)"~3"#,
            "(a OR b) c",
            "if (a OR b)",
            "(a OR",
            "a AND b NOT c",
            "MI.getOperand(0)",
            "free(p);",
            "Map::draw",
            "/get[a-z]+/",
            "[a TO c]",
            "load~1",
        ],
    );
    assert_all(
        Style::Terse,
        &["a -b", "a !b", "a && b", "-a", r#""a = b;" c"#, "get* set*", "return -1", "char *name"],
    );
    assert_all(Style::Word, &["load", " load_all\n", "_Zone"]);
    assert_all(Style::Words, &["load table", "Deleting base instruction", "where clause"]);
}

#[test]
fn code_logs_places_and_questions_are_text() {
    assert_all(
        Style::Text,
        &[
            "if (!STI.enableIndirectBrExpand())",
            "while (-n)",
            "return -1;",
            "x = y",
            "x = -y;",
            "io.c +12",
            "vim +12 src/io.c",
            "// Not a query",
            "* Nor is this",
            "char *name,",
            "visit(*node);",
            "def F : G<1> {",
            "eth0: link is not ready",
            "[   12.345678] out of memory",
            "src/io.c:12:3",
            "src/io.c(12,3)",
            "at f (file:///app/io.js:1:2)",
            "_ZN4llvm8FastISel15createResultRegEv",
            "path:a\npath:b",
            "how are tables loaded",
        ],
    );
}

#[test]
fn what_may_be_either_is_left_open() {
    assert_all(
        Style::Unclear,
        &[
            "f(a, b)",
            "a.b() && !c",
            "git commit -m",
            r"f\(a, b\)",
            "const Table *table",
            "(a || b) c",
            "\"open",
        ],
    );
}

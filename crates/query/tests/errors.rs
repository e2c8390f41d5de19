//! What malformed queries are told.

use fathom_query::{MAX_DEPTH, MAX_HOLES, MAX_LENGTH, MAX_TERMS, parse};

#[test]
fn errors_point_at_the_fault_and_give_a_hint() {
    for (text, span, message) in [
        ("", 0..0, "is empty"),
        ("  ", 0..2, "is empty"),
        (r#"a "b c"#, 2..3, "quote is never closed"),
        (r#"f("b c"#, 2..3, "quote is never closed"),
        (r#""a"é"#, 3..5, "expected a space"),
        (r#"text:"""#, 5..7, "nothing between"),
        ("a (b OR c", 2..3, "( is never closed"),
        ("defs:(", 5..6, "( is never closed"),
        ("f(a, b)", 6..7, "closes nothing"),
        (")", 0..1, "closes nothing"),
        ("a ()", 2..4, "group is empty"),
        ("a AND", 2..5, "AND needs a term after"),
        ("a OR OR b", 2..4, "OR needs a term after"),
        ("|| a", 0..2, "|| needs a term before"),
        ("(a -)", 3..4, "- needs a term after"),
        ("a defs: b", 2..7, "defs: has no value"),
        ("text:", 0..5, "text: has no value"),
        (r"re:/a\/b(c/", 8..9, "unclosed group"),
        ("x /[z-a]/", 4..7, "bad regex"),
        (r"re:\p{Nope}", 3..11, "bad regex"),
        (r"re:(?x)a#\", 9..10, "ends in a backslash"),
        ("re:/abc/i", 3..4, "between two slashes"),
        ("reg~3", 3..5, "up to 2"),
        ("reg~0.8", 3..7, "up to 2"),
        (r#""a b"~101"#, 5..9, "up to 100"),
        ("get*~1", 4..6, "applies only to"),
        (r#"text:"a b"~1"#, 10..12, "applies only to"),
        ("a^9999999999999999999999999999999999999999", 1..42, "too large"),
        ("-1", 1..2, "only negative"),
        ("case:yes -a NOT b", 10..11, "only negative"),
        ("line:(-a)", 7..8, "only negative"),
        ("-line:(a -b)", 1..12, "only negative"),
        ("line:(a", 5..6, "( is never closed"),
        (r#"pattern:"f(a, g(b)""#, 10..11, "( is never closed"),
        (r#"pattern:"f(\")\", a))""#, 20..21, ") closes nothing"),
        (r#"pattern:"é[a)""#, 13..14, ") cannot close a ["),
        (r#"pattern:"$X ...""#, 9..15, "no code"),
        ("file:*.c", 5..5, "bad regex"),
        ("case:yes in:code", 0..8, "not what to find"),
    ] {
        let error = parse(text).expect_err(text);
        assert!(error.message.contains(message), "{text}: {error}");
        assert_eq!(error.span, span, "{text}");
        assert!(error.hint.is_some(), "{text}");
    }
}

#[test]
fn limits_are_exact_and_stated() {
    let check = |limit: usize, query: fn(usize) -> String| {
        assert!(parse(&query(limit)).is_ok());
        let error = parse(&query(limit + 1)).unwrap_err();
        assert!(error.message.contains(&limit.to_string()), "{error}");
    };
    check(MAX_LENGTH, |length| "a".repeat(length));
    check(MAX_HOLES, |holes| format!("pattern:\"f{}\"", " $_".repeat(holes)));
    check(MAX_TERMS, |terms| "a ".repeat(terms));
    check(MAX_DEPTH, |depth| format!("{}a{}", "(".repeat(depth), ")".repeat(depth)));
    check(MAX_DEPTH, |depth| format!("a {}b", "NOT ".repeat(depth)));
}

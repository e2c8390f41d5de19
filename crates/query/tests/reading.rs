//! What each kind of query text means.

use fathom_query::{Field, Piece, Query, Side, Syntax, Term, Value, parse, parse_in};

#[track_caller]
fn assert_term(text: &str, field: Field, value: Value, boost: f32) {
    let term = Term { field, value, boost, span: 0..text.len() };
    assert_eq!(parse(text), Ok(Query::Term(term)), "{text}");
}

fn quoted(text: &str, slop: u32) -> Value {
    Value::Quoted { text: text.to_owned(), slop }
}

fn fuzzy(word: &str, edits: u8) -> Value {
    Value::Fuzzy { word: word.to_owned(), edits }
}

#[test]
fn code_is_plain_text() {
    let terms = r#"word MI.getOperand foo:bar operator[] f( f(x) path::append ~Foo ~ ^2 a&&b &&x
        --flag ->next != ++i x^y x^ a~b /usr/bin // / [i] {} printf("x") ANDROID or Defs:x 棚卸し
        done\n a-b c++17"#;
    for text in terms.split_whitespace().chain([r#"f("a b")"#, r#"f(")*")"#]) {
        assert_term(text, Field::Full, Value::Plain(text.to_owned()), 1.0);
    }
}

#[test]
fn added_and_removed_take_words_characters_or_a_regex() {
    let regex = Value::Regex("a b".to_owned());
    assert_term("added:re:/a b/", Field::Changed(Side::Added, Syntax::Regex), regex, 1.0);
    let field = Field::Changed(Side::Removed, Syntax::Text);
    assert_term("removed:text:(a*)", field, quoted("(a*)", 0), 1.0);
    let group = parse("added:(a OR re:/b/ OR text:c)").unwrap().to_string();
    assert_eq!(group, r#"added:a OR added:re:/b/ OR added:text:"c""#);
}

#[test]
fn a_range_of_revisions_keeps_its_suffixes() {
    for range in ["a~5..b~3", "a^..b^2"] {
        assert_term(&format!("rev:{range}"), Field::Rev, Value::Plain(range.to_owned()), 1.0);
    }
    assert_eq!(parse("(rev:a..b)^2").unwrap().to_string(), r"rev:a\.\.b^2");
}

#[test]
fn fields_and_escapes() {
    for (text, field, value) in [
        ("defs:A::b", Field::Defs, "A::b"),
        ("sym:~Foo", Field::Defs, "~Foo"),
        ("defs:operator()", Field::Defs, "operator()"),
        ("defs:operator==", Field::Defs, "operator=="),
        ("defs:operator!", Field::Defs, "operator!"),
        (r"defs:operator\*", Field::Defs, "operator*"),
        (r"defs:operator\~", Field::Defs, "operator~"),
        ("refs:AND", Field::Refs, "AND"),
        ("full:-1", Field::Full, "-1"),
        ("full:defs:x", Field::Full, "defs:x"),
        (r"defs\:x", Field::Full, "defs:x"),
        ("path:/llvm/lib/Target/BPF", Field::Path, "/llvm/lib/Target/BPF"),
        ("path:/src/lib/", Field::Path, "/src/lib/"),
        (r"path:my\ docs", Field::Path, "my docs"),
        ("lang:c++", Field::Type, "c++"),
        ("repo:app", Field::Project, "app"),
    ] {
        assert_term(text, field, Value::Plain(value.to_owned()), 1.0);
    }
}

#[test]
fn typographic_quotes_are_quotes() {
    for (typed, straight) in [
        ("“open the gate”", r#""open the gate""#),
        ("„a b“~2 ”c d” »e f«^2", r#""a b"~2 "c d" "e f"^2"#),
        ("« a b »", r#"" a b ""#),
        (r#"“a b" “c d""#, r#""a b" "c d""#),
        (r#""a b”"#, r#""a b""#),
        ("x NOT“a b” -(“c*”)", r#"x NOT "a b" -("c*")"#),
        ("path:“my docs” text:“a b” re:“a b+”", r#"path:"my docs" text:"a b" re:"a b+""#),
        ("[“a b” TO “c”]", r#"["a b" TO "c"]"#),
        ("“f(“%d”, x) y”", r#""f(“%d”, x) y""#),
        (r#"“say "hi" now”"#, r#""say \"hi\" now""#),
    ] {
        for field in [Field::Full, Field::Defs, Field::Path, Field::Hist] {
            let read = |text| parse_in(field, text).unwrap().to_string();
            if field == Field::Full || !typed.contains(':') {
                assert_eq!(read(typed), read(straight), "{typed}");
            }
        }
    }
}

#[test]
fn other_typographic_quote_marks_are_text() {
    for text in ["don’t", "“", "“open", "5”", "“”", "“缓存”的", "f(“a * b”)"]
    {
        assert_term(text, Field::Full, Value::Plain(text.to_owned()), 1.0);
    }
    assert_term("text:“", Field::Text, quoted("“", 0), 1.0);
    assert_term(r#"text:"“a b”""#, Field::Text, quoted("“a b”", 0), 1.0);
    assert_term("re:[“”]", Field::Re, Value::Regex("[“”]".to_owned()), 1.0);
    assert_eq!(parse("text:“ OR text:”").unwrap().to_string(), r#"text:"“" OR text:"”""#);
    assert_eq!(parse(r"\“a b\”").unwrap().to_string(), r"full:\“a AND full:b\”");
}

#[test]
fn wildcards() {
    let literal = |text: &str| Piece::Literal(text.to_owned());
    for (text, pieces) in [
        ("*", vec![Piece::AnyRun]),
        ("MI.getOp*", vec![literal("MI.getOp"), Piece::AnyRun]),
        (r"*r?g\*", vec![Piece::AnyRun, literal("r"), Piece::AnyOne, literal("g*")]),
    ] {
        assert_term(text, Field::Full, Value::Wildcard(pieces), 1.0);
    }
}

#[test]
fn phrases_and_suffixes() {
    for (text, value, boost) in [
        (r#""a.b(c) *""#, quoted("a.b(c) *", 0), 1.0),
        (r#""\"on\" \\ \n \(""#, quoted(r#""on" \ \n ("#, 0), 1.0),
        (r#""a b"~3^2"#, quoted("a b", 3), 2.0),
        ("reg~", fuzzy("reg", 2), 1.0),
        ("reg~1^2", fuzzy("reg", 1), 2.0),
        ("reg^2~1", fuzzy("reg", 1), 2.0),
        ("~Foo~1", fuzzy("~Foo", 1), 1.0),
        ("reg^0.5", Value::Plain("reg".to_owned()), 0.5),
        ("/a+/^3", Value::Regex("a+".to_owned()), 3.0),
    ] {
        assert_term(text, Field::Full, value, boost);
    }
}

#[test]
fn exact_text() {
    for (text, value) in [
        (r#"text:"a->b(""#, "a->b("),
        (r#"text:"\"\\ \n\(""#, r#""\ \n\("#),
        (r#"text:" ""#, " "),
        (r"text:*p?\*~1^2", r"*p?\*~1^2"),
        ("text:/a/", "/a/"),
        ("text:(void)0", "(void)0"),
        (r#"text:f("a b")"#, r#"f("a b")"#),
        (r#"text:f(""#, r#"f(""#),
    ] {
        assert_term(text, Field::Text, quoted(value, 0), 1.0);
    }
}

#[test]
fn regexes() {
    for (text, field, source) in [
        ("refs:/get[A-Z][a-z]+Reg/", Field::Refs, "get[A-Z][a-z]+Reg"),
        ("defs:/(Src|Dest)Reg[0-9]/", Field::Defs, "(Src|Dest)Reg[0-9]"),
        ("path:/ARM/", Field::Path, "ARM"),
        (r#"re:/^[ \t]*a\/"b\\/"#, Field::Re, r#"^[ \t]*a/"b\\"#),
        (r#"re:"a \"b\"/\d""#, Field::Re, r#"a "b"/\d"#),
        (r"re:f\([^)]*", Field::Re, r"f\([^)]*"),
        (r"file:(a|b)\.c$", Field::File, r"(a|b)\.c$"),
        (r"file:/test/.*\.c", Field::File, r"/test/.*\.c"),
    ] {
        assert_term(text, field, Value::Regex(source.to_owned()), 1.0);
    }
}

#[test]
fn ranges() {
    for (text, low, high, low_inclusive, high_inclusive) in [
        ("[a TO c]", Some("a"), Some("c"), true, true),
        ("{ a  TO * ]", Some("a"), None, false, true),
        (r#"[* TO "*"}"#, None, Some("*"), true, false),
    ] {
        let (low, high) = (low.map(str::to_owned), high.map(str::to_owned));
        let value = Value::Range { low, high, low_inclusive, high_inclusive };
        assert_term(text, Field::Full, value, 1.0);
    }
}

#[test]
fn operators_and_groups() {
    for (text, canonical) in [
        ("a b || c && !d", "a AND b OR c AND NOT d"),
        ("(spill OR reload) AND frame -thumb", "(spill OR reload) AND frame AND NOT thumb"),
        ("+a NOT b", "a AND NOT b"),
        ("(a b) c", "(a AND b) AND c"),
        ("((a))", "a"),
        ("a AND(b)OR NOT(c d)", "a AND b OR NOT (c AND d)"),
        ("(-a) path:b", "NOT a AND path:b"),
        ("a OR -b", "a OR NOT b"),
        ("x -1", "x AND NOT 1"),
        ("a - b", "a AND - AND b"),
        ("(a OR f(x))", "a OR f(x)"),
        ("(f() OR g)", "f() OR g"),
        ("(f( OR g)", r"f\( OR g"),
        ("[a b]", "[a AND b]"),
        ("/a b/", "/a AND b/"),
        ("defs:(a OR -b refs:c) d", "(defs:a OR NOT defs:b AND refs:c) AND d"),
        ("(a b^2)^3", "a^3 AND b^6"),
        ("text:(a* OR b)", r#"text:"a*" OR text:"b""#),
        ("re:(/a b/ OR (c|d)e)", "re:/a b/ OR re:/(c|d)e/"),
        ("(file:a OR file:[)])", "file:/a/ OR file:/[)]/"),
    ] {
        let shown = parse(text).unwrap().to_string();
        assert_eq!(shown.replace("full:", ""), canonical, "{text}");
    }
}

#[test]
fn and_binds_tighter_than_or() {
    let word = |word: &str, at| {
        let value = Value::Plain(word.to_owned());
        Query::Term(Term { field: Field::Full, value, boost: 1.0, span: at..at + 1 })
    };
    let both = Query::And(vec![Query::Not(Box::new(word("b", 6))), word("c", 8)]);
    assert_eq!(parse("a OR -b c"), Ok(Query::Or(vec![word("a", 0), both])));
}

#[test]
fn only_the_full_box_switches_field() {
    for (field, text, canonical) in [
        (Field::Full, "-defs:x", "NOT defs:x"),
        (Field::Defs, "a refs:b", "defs:a AND defs:refs:b"),
        (Field::Path, "-test", "NOT path:test"),
    ] {
        assert_eq!(parse_in(field, text).unwrap().to_string(), canonical);
    }
}

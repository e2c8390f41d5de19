//! What `pattern:` and `line:` find.

use crate::queries::check;
use crate::sandbox::Sandbox;

const ALLOCATIONS: &str = r#"void f(void) {
  a = kmalloc(size(n, 2), GFP_ATOMIC);
  b = kmalloc /* hot */ (8,
              GFP_ATOMIC);
  c = kmalloc(pick(1, GFP_ATOMIC), GFP_KERNEL);
  /* kmalloc(1, GFP_ATOMIC) */
  puts("kmalloc(1, GFP_ATOMIC)");
  d = kmalloc(sizeof(",)"), \
      GFP_ATOMIC);
  if (d == c) kfree(c);
}
"#;

/// The text that is marked on the first line that `query` finds.
fn marked(sandbox: &Sandbox, query: &str) -> Vec<String> {
    let line = &sandbox.json(&["search", query])["files"][0]["lines"][0];
    let ranges: Vec<[usize; 2]> = serde_json::from_value(line["ranges"].clone()).unwrap();
    ranges.iter().map(|&[start, end]| line["text"].as_str().unwrap()[start..end].into()).collect()
}

#[test]
fn a_pattern_matches_tokens_of_code_whatever_lies_between() {
    let sandbox = Sandbox::indexed(&[("a.c", ALLOCATIONS), ("a.txt", ALLOCATIONS)]);
    check(
        &sandbox,
        &[
            (r#"pattern:"kmalloc($_, GFP_ATOMIC)""#, "a.c:2,3,4,8,9"),
            (r#"pattern:"kmalloc(..., GFP_KERNEL)""#, "a.c:5"),
            (r#"pattern:"$_(1, GFP_ATOMIC)""#, "a.c:5"),
            ("pattern:kmalloc($_)", ""),
            ("pattern:KFREE($_)", ""),
            ("pattern:KFREE($_) case:no", "a.c:10"),
            (r#"pattern:"d = $_""#, "a.c:8"),
            (r#"pattern:"sizeof(\",)\")""#, "a.c:8"),
            (r#"pattern:"$X = kmalloc(...); ... kfree($X)""#, "a.c:5,6,7,8,9,10"),
            ("kfree -pattern:kfree(c)", "a.txt:10"),
            (r#"line:(pattern:"kmalloc($_, GFP_ATOMIC)" size)"#, "a.c:2"),
        ],
    );
    assert_eq!(
        marked(&sandbox, r#"pattern:"$X = kmalloc(...)""#),
        ["a = kmalloc(size(n, 2), GFP_ATOMIC)"]
    );
    sandbox.run(&["search", r#"pattern:"f(a[1)""#]).failed_with("cannot close a [ (column 15)");
}

#[test]
fn each_language_has_its_own_strings_comments_and_case() {
    let python =
        "x = max(a.b, # one\n  a . b)\ny = max(a.b, a.c)\n'''\nmax(a, a)\n'''\nf(')', f'{y}!')\n";
    let rust = "fn f<'a, 'b>(x: &'a Option<Vec<u8>>) {\n    g(x >> 2, '(');\n    g(x > 2);\n}\n";
    check(
        &Sandbox::indexed(&[
            ("a.py", python),
            ("a.rs", rust),
            ("a.php", "<?php\necho($x);\nf($X, ...$rest);\n"),
            ("a.sql", "SELECT Count(id) -- all\n  FROM t;\n"),
        ]),
        &[
            (r#"pattern:"max($X, $X)""#, "a.py:1,2"),
            (r#"pattern:"f(')', $_)""#, "a.py:7"),
            (r#"pattern:"f($_, f'{y}!')""#, "a.py:7"),
            (r#"pattern:"fn $_<'a, 'b>($_: &'a $_)""#, "a.rs:1"),
            (r#"pattern:"Vec<$_>""#, "a.rs:1"),
            (r#"pattern:"g($_ > 2 ...)""#, "a.rs:3"),
            (r#"pattern:"g($_ >> $_, '(')""#, "a.rs:2"),
            ("pattern:echo($x)", "a.php:2"),
            (r#"pattern:"f(\$X, \...$_)""#, "a.php:3"),
            (r#"pattern:"select count($_) from""#, "a.sql:1,2"),
        ],
    );
}

#[test]
fn a_dollar_is_part_of_a_name_where_the_language_says_so() {
    let script = "el = 1;\n$el = 2;\nel$ = 3;\nmy$El = 4;\n$(el).hide();\nclicks$.pipe(a$b);\n";
    let sandbox = Sandbox::indexed(&[
        ("a.js", script),
        ("a.php", "<?php\ncount($a);\n$count($a);\n$$count = $b;\n"),
        ("a.pl", "open($file);\nopen(file);\n"),
        ("a.sh", "cp $from$to x\ncp from to\n"),
        ("a.r", "y <- table$column\n"),
    ]);
    check(
        &sandbox,
        &[
            (r#"pattern:"el = $_""#, "a.js:1"),
            (r#"pattern:"$el = $_""#, "a.js:2"),
            (r#"pattern:"el$ = $_""#, "a.js:3"),
            (r#"pattern:"my$El = $_""#, "a.js:4"),
            ("pattern:$($_) type:javascript", "a.js:5"),
            ("pattern:pipe(a$b)", "a.js:6"),
            ("pattern:pipe(a...)", ""),
            ("pattern:count($_)", "a.php:2"),
            ("pattern:$count($_)", "a.php:3"),
            (r#"pattern:"$count = $b""#, "a.php:4"),
            ("pattern:open(...file)", "a.pl:2"),
            (r#"pattern:"$from $to""#, "a.sh:1"),
            (r#"pattern:"cp ... to""#, "a.sh:2"),
            (r#"pattern:"$_ $ column""#, "a.r:1"),
        ],
    );
    assert_eq!(marked(&sandbox, "pattern:$X.pipe(...)"), ["clicks$.pipe(a$b)"]);
}

/// The work on a file has a budget that is linear in its size, so these answers show linear work.
#[test]
fn patterns_take_linear_work_or_say_that_they_cannot() {
    let nested = format!("{}{}", "f(\n".repeat(10_000), ")".repeat(10_000));
    let sandbox = Sandbox::indexed(&[
        ("flat.c", &format!("z\n{}y\n", "a\n".repeat(10_000))),
        ("nested.c", &format!("z {nested}")),
        ("open.c", &format!("z {}", "f(\n".repeat(10_000))),
    ]);
    for (pattern, files) in [
        ("a ... a ... a $_ a ... z", 0),
        ("a ... y", 1),
        ("f(...) z", 0),
        ("f($_)", 1),
        ("$_ ... f(...)", 1),
    ] {
        let found = sandbox.json(&["search", &format!("pattern:\"{pattern}\"")]);
        assert_eq!(found["total_files"], files, "{pattern}");
    }
    sandbox.run(&["search", r#"pattern:"a $X $Y z $X $Y""#]).failed_with("flat.c in too many ways");
}

#[test]
fn a_line_has_to_satisfy_the_whole_group() {
    let sandbox = Sandbox::indexed(&[
        ("a.txt", "oak\nash\noak and ash\noak, ash, elm\n\noak ash"),
        ("b.txt", "oak\r\nash\r\n"),
        ("c.c", "int oak(void); // ash\nint ash(void) { return oak(); }\n"),
    ]);
    check(
        &sandbox,
        &[
            ("line:(oak ash -elm) path:.txt", "a.txt:3,6"),
            ("line:(oak (and OR elm))", "a.txt:3,4"),
            (r#"line:"oak ash""#, "a.txt:6"),
            ("line:(elm OR -oak) path:a.txt", "a.txt:2,4,5"),
            ("line:(re:^o text:, -re:h$)", "a.txt:4"),
            ("line:(defs:ash refs:oak)", "c.c:2"),
            ("line:(oak (ash in:comment))", "c.c:1"),
            ("line:(oak ash) in:code type:c", "c.c:2"),
            ("oak -line:(oak ash)", "b.txt:1"),
        ],
    );
    assert_eq!(marked(&sandbox, "line:(elm (oak OR (ash fir)))"), ["oak", "elm"]);
    for (query, message) in [
        ("line:(oak path:a)", "path: is about files"),
        ("line:(-oak)", "only negative"),
        (r"line:(re:/oak\nash/)", "beyond its line"),
    ] {
        sandbox.run(&["search", query]).failed_with(message);
    }
}

#[test]
fn a_hole_passes_strings_with_code_or_brackets_in_them() {
    let python = "f(f'{a!r}', 1)\nf(f'{a:>9} )', 1)\nf(f'{a:{w}.{p}}}}', 1)\nf(f'{a:x}', 2)\n";
    check(
        &Sandbox::indexed(&[("a.py", python), ("a.rb", "f(:\"a)\", 1)\nf(\"#{a} )\", 1)\n")]),
        &[
            (r#"pattern:"f($_, 1)" type:python"#, "a.py:1,2,3"),
            (r#"pattern:"f($_, 1)" type:ruby"#, "a.rb:1,2"),
            (r#"pattern:"f(f'{a:x}', $_)""#, "a.py:4"),
        ],
    );
}

//! What each form of the query language finds.

use crate::sandbox::Sandbox;

const REGISTER_H: &str = r#"class Operand;
namespace arm {
class Register {
public:
  unsigned getReg() const;
  bool operator==(const Register &Other) const { return Id == Other.Id; }
  ~Register() {}
  unsigned Id;
};
}
"#;

const REGISTER_CPP: &str = r#"#include "getReg.h"
// getReg gives the number.
unsigned arm::Register::getReg() const {
  log("getReg", 0x1F);
  return Id;
}
int use(Register *R) {
  int getReg = R
      ->getReg();
  return getReg;
}
"#;

#[track_caller]
pub(crate) fn check(sandbox: &Sandbox, cases: &[(&str, &str)]) {
    for (query, expected) in cases {
        assert_eq!(sandbox.hits(query), *expected, "{query}");
    }
}

fn code() -> Sandbox {
    Sandbox::indexed(&[
        ("r.h", REGISTER_H),
        ("r.cpp", REGISTER_CPP),
        ("notes.txt", "GETREG\nreturn 12\n"),
    ])
}

#[test]
fn fields_tell_words_identifiers_and_symbols_apart() {
    check(
        &code(),
        &[
            ("getreg", "r.cpp:1,2,3,4,8,9,10 r.h:5 notes.txt:1"),
            ("refs:getReg", "r.cpp:3,8,9,10 r.h:5"),
            ("refs:getreg", ""),
            ("refs:return", "notes.txt:2"),
            ("refs:12 OR refs:0x1F", "notes.txt:2"),
            ("defs:getReg", "r.cpp:3,8"),
            ("sym:GETREG case:no", "r.cpp:3,8"),
            ("GETREG case:yes", "notes.txt:1"),
            ("decls:getReg OR decls:Operand", "r.h:1,5"),
            ("defs:Operand", ""),
            ("0x1f", "r.cpp:4"),
        ],
    );
}

#[test]
fn definitions_are_found_by_container_and_by_odd_names() {
    check(
        &code(),
        &[
            ("defs:Register::getReg", "r.cpp:3"),
            ("defs:arm::Register::Id", "r.h:8"),
            ("defs:use::getReg", "r.cpp:8"),
            ("defs:Other::Id", ""),
            ("defs:operator==", "r.h:6"),
            (r#"defs:"Register::operator ==""#, "r.h:6"),
            ("defs:~Register", "r.h:7"),
            ("defs:Register", "r.h:3"),
            ("defs:use()", "r.cpp:7"),
        ],
    );
}

#[test]
fn modifiers_keep_some_matches() {
    check(
        &code(),
        &[
            ("getReg in:comment", "r.cpp:2"),
            ("getReg in:string", "r.cpp:1,4"),
            ("getReg -in:code", "r.cpp:1,2,4"),
            ("(number in:comment) OR (log in:code)", "r.cpp:2,4"),
            ("defs:getReg kind:local", "r.cpp:8"),
            ("defs:getReg -kind:local", "r.cpp:3"),
            ("decls:getReg -kind:local", "r.h:5"),
            ("getreg kind:(function OR prototype)", "r.cpp:3 r.h:5"),
            ("kind:class", "r.h:3"),
            ("re:/us./ kind:function", "r.cpp:7"),
        ],
    );
}

#[test]
fn phrases_and_characters() {
    check(
        &code(),
        &[
            ("R->getReg", "r.cpp:8,9"),
            ("R->get*(", "r.cpp:8,9"),
            ("log(getReg", "r.cpp:4"),
            (r#""\"getReg\"""#, "r.cpp:4"),
            (r#""log 0x1F"~2"#, ""),
            (r#""log 0x1F"~3"#, "r.cpp:4"),
            (r#""Id return"~2"#, "r.cpp:5 r.h:6"),
            (r#"refs:"R getReg""#, "r.cpp:7,8,9"),
            (r#"text:"R->getReg""#, ""),
            (r#"text:"etReg() c""#, "r.cpp:3 r.h:5"),
            (r"re:/R\s+->/", ""),
            (r"re:/R\n\s+->/", "r.cpp:8,9"),
            (r"re:/(?s)log.*Id/", "r.cpp:4,5"),
            (r"re:/\A\w+/", "notes.txt:1 r.h:1"),
            (r"re:/^\}$/", "r.cpp:6,11 r.h:10"),
        ],
    );
}

#[test]
fn an_escape_does_not_hide_the_word_after_it() {
    let text = r#"puts("\nBoiler overheated\n");
puts("state:\tscalding\r\nsteam");
puts("\033[1;31mvalve\x1b[0m \x07stuck\u00a0open");
open("C:\temp", "D:\\table"); \newcommand
"#;
    check(
        &Sandbox::indexed(&[("a.c", text)]),
        &[
            (r#""Boiler overheated""#, "a.c:1"),
            (r#""Boiler overheated\n""#, "a.c:1"),
            (r#""nBoiler overheated n""#, "a.c:1"),
            ("scalding in:string", "a.c:2"),
            ("scal* /ste.m/ boilre~1", "a.c:1,2"),
            (r#""state: scalding steam""#, "a.c:2"),
            (r#""valve stuck open""#, "a.c:3"),
            ("temp table newcommand", "a.c:4"),
            ("able", ""),
            ("refs:ewcommand", ""),
            (r#"text:"scalding steam""#, ""),
        ],
    );
}

#[test]
fn accents_match_however_they_are_stored() {
    let [composed, decomposed] = ["Prüfung", "Pru\u{308}fung"];
    let text = |word, rest| format!("int {word}(void) {{}}\n// die {word} {rest}\n");
    let sandbox = Sandbox::indexed(&[
        ("a.c", &text(composed, "がぎ ≠ 한")),
        ("b.c", &text(decomposed, "か\u{3099}き\u{3099} =\u{338} \u{1112}\u{1161}\u{11ab}")),
        (&format!("c/{composed}.txt"), ""),
        (&format!("d/{decomposed}.txt"), "brie\n"),
    ]);
    let paths = format!("c/{composed}.txt d/{decomposed}.txt");
    for word in [composed, decomposed] {
        for form in ["W", "*W*", "/W+/", "Wx~1", "[W TO W]", "text:W", "re:/W\\b/"] {
            check(&sandbox, &[(&form.replace('W', word), "a.c:1,2 b.c:1,2")]);
        }
        check(
            &sandbox,
            &[
                (&format!("defs:{word} refs:{word}"), "a.c:1 b.c:1"),
                (&format!("\"die {word} がぎ ≠ 한\" in:comment"), "a.c:2 b.c:2"),
                (&format!("re:/\\n.*{word}/"), "a.c:1,2 b.c:1,2"),
                (&format!("path:{word}.txt"), &paths),
                (&format!("file:{word}"), &paths),
            ],
        );
    }
    check(
        &sandbox,
        &[
            ("Pr?fung", "a.c:1,2 b.c:1,2"),
            (r"re:/u\x{308}/", "b.c:1,2"),
            (r"re:/\p{M}/", "b.c:1,2"),
            (r"file:\p{M} brie", &format!("d/{decomposed}.txt:1")),
        ],
    );
}

#[test]
fn typographic_quotes_stand_for_straight_ones() {
    let sandbox = Sandbox::indexed(&[
        ("a.txt", "open the gate\ndon't\n"),
        ("b.txt", "the gate is open\n"),
        ("c d.txt", "open “the” gate\ndon’t\n"),
    ]);
    check(
        &sandbox,
        &[
            ("“open the gate”", "a.txt:1 c d.txt:1"),
            ("text:“open the”", "a.txt:1"),
            ("gate path:„c d“", "c d.txt:1"),
            ("don’t", "a.txt:2 c d.txt:2"),
            ("text:don’t", "c d.txt:2"),
            (r#"text:“ text:"“the”" re:[“”]"#, "c d.txt:1"),
        ],
    );
}

#[test]
fn patterns_on_one_word() {
    check(
        &code(),
        &[
            ("*rand", "r.h:1"),
            ("nu?ber", "r.cpp:2"),
            ("/giv(e|es)/", "r.cpp:2"),
            ("nubmer~1", "r.cpp:2"),
            ("[log TO loh]", "r.cpp:4"),
            ("{log TO loh}", ""),
        ],
    );
}

#[test]
fn paths_are_matched_by_whole_parts() {
    let paths = [
        "lib/Target/ARM/ARM.td",
        "lib/Target/ARM64/a.cpp",
        "ARM/Target/my notes.txt",
        "td/.bashrc",
    ];
    check(
        &Sandbox::indexed(&paths.map(|path| (path, "word\n"))),
        &[
            ("path:target/arm", "lib/Target/ARM/ARM.td"),
            ("path:Target/ARM*", "lib/Target/ARM/ARM.td lib/Target/ARM64/a.cpp"),
            ("path:.td", "lib/Target/ARM/ARM.td"),
            ("path:*.td", "lib/Target/ARM/ARM.td"),
            ("path:td", "lib/Target/ARM/ARM.td td/.bashrc"),
            ("path:lib/**/*.cpp", "lib/Target/ARM64/a.cpp"),
            ("path:/lib/Target/", "lib/Target/ARM/ARM.td lib/Target/ARM64/a.cpp"),
            (r"path:/ARM\d+/", "lib/Target/ARM64/a.cpp"),
            ("path:notes", "ARM/Target/my notes.txt"),
            ("path:Targ", ""),
            (r"file:^td/\.", "td/.bashrc"),
            ("word lang:cpp", "lib/Target/ARM64/a.cpp:1"),
            ("word -path:ARM* repo:app", "td/.bashrc:1"),
            ("word project:other", ""),
        ],
    );
}

#[test]
fn definitions_come_first_and_tests_last() {
    let sandbox = Sandbox::indexed(&[
        ("a.c", "/* load */\n"),
        ("b.c", "int f(void) { return load(); }\n"),
        ("c.c", "void f(int load) {}\n"),
        ("d.c", "int load(void) { return 0; }\n"),
        ("a/tests/e.c", "int load(void) { return 1; }\n"),
    ]);
    check(&sandbox, &[("load", "d.c:1 c.c:1 b.c:1 a.c:1 a/tests/e.c:1")]);

    let sandbox = Sandbox::indexed(&[("a.txt", "one\n"), ("b.txt", "two\n")]);
    check(&sandbox, &[("one OR two", "a.txt:1 b.txt:1"), ("one OR two^2", "b.txt:1 a.txt:1")]);
}

#[test]
fn a_malformed_query_gets_its_column_and_a_hint() {
    let sandbox = code();
    let run = sandbox.run(&["search", "a kind:fucntion"]);
    assert!(
        run.stderr.contains(
            "(column 3)\n  a kind:fucntion\n    ^^^^^^^^^^^^^\nhint: did you mean kind:function?\n"
        ),
        "{run:?}"
    );
    let cases = [
        ("(a", "column 1"),
        ("-a", "only negative"),
        ("type:nothing", "type:"),
        (r"re:/\w{900}{900}/", "too large"),
        ("a OR in:comment", "no term here"),
        (&"(".repeat(100), "64"),
    ];
    for (query, message) in cases {
        sandbox.run(&["search", "--", query]).failed_with(message);
    }
}

#[test]
fn a_keyword_in_another_case_is_a_name() {
    let sandbox = Sandbox::indexed(&[("r.cpp", "register int a;\nRegister b;\n")]);
    check(
        &sandbox,
        &[
            ("refs:register", ""),
            ("refs:register case:no", "r.cpp:2"),
            (r#"refs:"register b" case:no"#, "r.cpp:2"),
        ],
    );
}

#[test]
fn a_wildcard_in_a_phrase_needs_a_word_to_stand_for() {
    // Enough files for `foo` to have pairs.
    let sandbox = Sandbox::new(&[("lead.txt", ".foo\n"), ("han.txt", "缓存区\n")]);
    (0..9).for_each(|number| sandbox.write(&format!("{number}.txt"), format!("x{number}.foo\n")));
    sandbox.index();
    check(&sandbox, &[("foo -*.foo", "lead.txt:1"), ("缓?区", "han.txt:1"), ("*存*", "han.txt:1")]);
}

#[test]
fn a_boost_lifts_only_the_files_that_hold_the_phrase() {
    let sandbox = Sandbox::indexed(&[
        ("a.txt", "common\n"),
        ("b.txt", "common beta alpha\n"),
        ("c.txt", "common alpha beta\n"),
    ]);
    check(&sandbox, &[(r#"common OR "alpha beta"^5"#, "c.txt:1 a.txt:1 b.txt:1")]);
}

#[test]
fn a_regex_finds_the_same_whatever_ends_the_lines() {
    let sandbox = Sandbox::indexed(&[("cr", "a\rb\r"), ("crlf", "a\r\nb\r\n"), ("lf", "a\nb\n")]);
    let all = "cr:1,2 crlf:1,2 lf:1,2";
    check(
        &sandbox,
        &[(r"re:/a[,\n]b/", all), ("re:/(?s)a.b/", all), (r"re:/a\n\n/", ""), (r"re:/\B/", "")],
    );
}

#[test]
fn makefiles_count_as_shell_under_opengroks_name_only() {
    let sandbox = Sandbox::indexed(&[("Makefile", "all:\n"), ("run.sh", "true\n")]);
    check(
        &sandbox,
        &[("type:sh", "Makefile run.sh"), ("type:shell", "run.sh"), ("type:make", "Makefile")],
    );
}

#[test]
fn names_are_found_with_their_sigils_and_endings() {
    let sandbox = Sandbox::indexed(&[
        ("a.pl", "our $ledger = 1;\nmy %prices = ();\n"),
        (
            "a.rb",
            "class Cart\n  def valid?; @list = 1; end\n  def save!; valid? end\n  valid\nend\n",
        ),
        ("a.sh", "ROOT=/\nlog::warn() { :; }\n"),
        ("a.js", "let door;\nlet $door;\nlet b = valid?1:2;\n"),
    ]);
    check(
        &sandbox,
        &[
            ("defs:$ledger", "a.pl:1"),
            ("defs:%prices", "a.pl:2"),
            ("defs:@prices", ""),
            ("defs:Cart.@list", "a.rb:2"),
            ("defs:$ROOT", "a.sh:1"),
            ("defs:log::warn", "a.sh:2"),
            ("defs:$door", "a.js:2"),
            ("defs:save!", "a.rb:3"),
            ("defs:valid?", "a.rb:2"),
            ("refs:valid?", "a.rb:2,3"),
            ("valid?", "a.rb:2,3"),
        ],
    );
}

#[test]
fn opengroks_types_take_in_the_languages_that_it_files_under_them() {
    let sandbox = Sandbox::indexed(&[("a.y", "%token word\n"), ("a.html", "<p>word</p>\n")]);
    check(&sandbox, &[("word type:c", "a.y:1"), ("word type:xml", "a.html:1")]);
}

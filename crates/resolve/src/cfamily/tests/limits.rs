//! An answer lists every candidate, or says what it could not see.

use super::{goto, notes, numbers, uses};
use crate::fixture::{Fixture, check};
use crate::{Answer, Certainty, Role};

/// `text` in forty files, with `N` replaced by the number of each, and then `rest`.
fn many(text: &str, rest: &str) -> Fixture {
    let copies = (10..50).map(|number| text.replace('N', &number.to_string()) + "\n");
    Fixture::new(&(copies.collect::<String>() + rest))
}

#[test]
fn every_definition_of_a_prototype_is_listed() {
    let user = "//- main.c\nvoid setup(void); void f(void) { setup(); }";
    let fixture = many("//- arch/aN/setup.c\nvoid setup(void) {}", user);
    let answer = goto(&fixture, &fixture.session(), "main.c", "setup");
    assert_eq!((answer.targets.len(), answer.certainty), (41, Certainty::Resolved));
}

#[test]
fn a_method_is_found_behind_many_namesakes() {
    let rest = "//- a/s.h\nstruct S { void run(); }; void f(S s) { s.run(); }
        //- z/far.cpp\n#include \"a/s.h\"\nvoid S::@1run() {}";
    let fixture = many("//- a/N.cpp\nvoid run(S *) {}", rest);
    let answer = goto(&fixture, &fixture.session(), "a/s.h", "run");
    assert_eq!(numbers(&fixture, answer.targets), "1?");
}

#[test]
fn a_list_of_namesakes_that_is_cut_says_so_each_time() {
    let fixture = many("//- N.c\nstatic int count;", "//- main.c\nint f(void) { return count; }");
    for _ in 0..2 {
        let session = fixture.session();
        assert_eq!(goto(&fixture, &session, "main.c", "count").certainty, Certainty::ByName);
        assert!(notes(&session)[0].starts_with("40 files define count, and only the nearest 24"));
    }
}

#[test]
fn tests_and_mocks_come_last() {
    check(
        "//- app/mock_disk.c
        int flush(void) {}
        //- app/disk_test.c
        int flush(void) {}
        //- app/__mocks__/disk.c
        int flush(void) {}
        //- far/away/disk.c
        int @1flush(void) {}
        //- app/main.c
        int f(void) { return $?1flush(); }",
    );
}

const LIBRARY_USER: &str = "//- own.h
    struct Own { void swap(); int size(); }; void sort();
    //- main.cpp
    #include \"own.h\"
    void f(std::vector<Own> all, Unknown unknown) {
        std::sort(); all.size(); all[0].size(); unknown.size(); std::remove_cv_t<Own>::swap();
    }";

#[test]
fn a_name_of_a_library_outside_the_tree_has_no_namesakes() {
    let is_external = |source: &str, text: &str| {
        let fixture = Fixture::new(source);
        goto(&fixture, &fixture.session(), "main.cpp", text).is_external()
    };
    let texts = ["sort", "size(); all[", "size(); unknown", "size(); std", "swap"];
    assert_eq!(texts.map(|it| is_external(LIBRARY_USER, it)), [true, true, false, false, false]);
    let with_library = format!("{LIBRARY_USER}\n//- libcxx/include/type_traits\n");
    assert!(!is_external(&with_library, "sort"));
}

#[test]
fn the_uses_of_an_external_name_are_the_external_ones() {
    let fixture = Fixture::new(LIBRARY_USER);
    let (session, file) = (fixture.session(), fixture.files().last().unwrap());
    let answer = goto(&fixture, &session, "main.cpp", "size(); all[");
    let search = session.search(&file, "size", &answer).unwrap();
    let uses = session.uses_in(&file, &search).unwrap();
    let after: Vec<_> = uses.iter().map(|it| &file.text[it.span.end as usize + 4..][..3]).collect();
    assert_eq!(after, ["all", "std"]);
}

#[test]
fn long_template_arguments_and_heads_are_read_to_their_end() {
    let (arguments, attributes) = ("int, ".repeat(400), "ALIGNED(8) ".repeat(600));
    check(&format!(
        "struct Other {{ static int size; int x; }}; struct Item {{ int @2x; }}; int size;
        template <class... T> struct List {{ static int @1size; }};
        template <class T> {attributes} T same(T);
        int f(Item item) {{ return List<{arguments}int>::$1size + same(item).$2x; }}"
    ));
}

#[test]
fn a_specifier_counts_after_any_head_and_only_for_its_own_declaration() {
    let is_private = |declaration: &str| {
        let fixture = Fixture::new(declaration);
        fixture.session().entity(&fixture.target('1')).unwrap().home.is_some()
    };
    let parameters: String = (0..100).map(|it| format!("class T{it}, ")).collect();
    assert!(is_private(&format!("template <{parameters}class T> static void @1f() {{}}")));
    assert!(is_private("static struct S { int n; } @1s;"));
    assert!(is_private("static int a, @1b;"));
    assert!(!is_private("struct S { static int n; } @1s;"));
    assert!(!is_private("__attribute__((section(\"static\"))) int @1n;"));
}

#[test]
fn overloads_are_told_apart_behind_many_namesakes() {
    let namesakes: String = (0..100).map(|it| format!("struct C{it} {{ void f(); }};")).collect();
    let fixture =
        Fixture::new(&format!("{namesakes} struct S {{ void @1f(a::T); void @2f(b::T); }};"));
    let entity = |number| fixture.session().entity(&fixture.target(number)).unwrap();
    assert_ne!(entity('1'), entity('2'));
}

#[test]
fn a_write_is_seen_after_a_long_argument() {
    let sum = "1 + ".repeat(400);
    let fixture = Fixture::new(&format!(
        "//- main.c\nint @1n; void f(void) {{ set_bit({sum}1, &n); WRITE_ONCE(*(p + {sum}1), n); }}"
    ));
    let roles: Vec<_> = uses(&fixture).into_iter().flatten().map(|it| it.role).collect();
    assert_eq!(roles, [Role::Definition, Role::Write, Role::Other]);
}

#[test]
fn a_store_that_is_too_long_to_read_says_so() {
    let fixture = Fixture::new(&format!(
        "//- main.c\nvoid @1f(void) {{}} void (*hook)(void); void g(int n) {{ hook = {}f; hook(); }}",
        "n ? 0 : ".repeat(200)
    ));
    let (session, target) = (fixture.session(), fixture.target('1'));
    session.search(&target.file, "f", &Answer::resolved(target.clone())).unwrap();
    assert!(session.take_notes().iter().any(crate::Note::is_limit));
}

#[test]
fn a_long_chain_of_arrows_is_not_resolved_to_a_link() {
    let link =
        |it| format!("struct P{} {{ P{it} operator->(); P{it} &operator*(); int x; }};", it + 1);
    let links: String = (0..8).map(link).collect();
    check(&format!("struct P0 {{ int x; }}; {links} int f(P8 p) {{ return p->$!x; }}"));
}

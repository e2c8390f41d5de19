//! An answer lists every candidate, or says what it could not see.

use super::{goto, notes, numbers};
use crate::Certainty;
use crate::fixture::{Fixture, check};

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

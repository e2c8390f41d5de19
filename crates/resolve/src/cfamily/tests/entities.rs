use super::{numbers, uses};
use crate::fixture::Fixture;
use crate::{Entity, Role};

fn entity(fixture: &Fixture, number: char) -> Entity {
    fixture.session().entity(&fixture.target(number)).unwrap()
}

#[test]
fn a_definition_is_one_with_its_declaration_alone() {
    let fixture = Fixture::new(
        "//- s.h
        namespace n { struct S { void @1f(unsigned); void @2f(S *); }; } int @5shared(int);
        //- s.cpp
        #include \"s.h\"
        using namespace n;
        typedef unsigned Index;
        void S::@3f(Index index) {} void S::@4f(n::S *const other) {}
        namespace { int @7hidden; }
        //- shared.c
        int @6shared(int x) { return x; } int @8hidden; struct @9shared { int a; };",
    );
    let is = |a, b| entity(&fixture, a).is(&entity(&fixture, b));
    assert_eq!(entity(&fixture, '3').qualified_name, "n::S::f");
    assert!(is('1', '3') && is('2', '4') && is('5', '6'));
    assert!(!is('1', '4') && !is('7', '8') && !is('6', '9'));
}

#[test]
fn what_a_source_file_keeps_to_itself_has_a_home() {
    let fixture = Fixture::new(
        "//- api.h
        void use(struct opaque *); static inline void @5helper(void) {}
        //- a.c
        #include \"api.h\"
        #define @1LIMIT 1
        static void f(void); void @2f(void) {}
        struct @3own { int a; }; struct @4opaque { int a; };",
    );
    let defining_files =
        ['1', '2', '3', '4', '5'].map(|number| entity(&fixture, number).home.is_some());
    assert_eq!(defining_files, [true, true, true, false, false]);
}

#[test]
fn bases_and_overridden_methods() {
    let fixture = Fixture::new(
        "struct A { virtual void @1f(int); virtual void f(char); void g(); virtual @6~A(); };
        struct @2B : A {}; template <class T> struct @3C { virtual void @4f(int) = 0; };
        struct @5D final : public B, private virtual C<int>, Unknown { void f(int); void @8g(); @9~D(); };
        void D::@7f(int) {}",
    );
    let session = fixture.session();
    let (bases, are_resolved): (_, Vec<_>) =
        session.bases(&fixture.target('5')).unwrap().into_iter().unzip();
    assert_eq!((numbers(&fixture, bases).as_str(), are_resolved), ("23", vec![true; 2]));
    let overridden =
        |number| numbers(&fixture, session.overridden(&fixture.target(number)).unwrap());
    assert_eq!(['7', '8', '9'].map(overridden), ["14", "", "6"]);
}

#[test]
fn roles() {
    let cases = [
        ("x(1); a.x<int>(); (*p->x)(2); x made(1);", Role::Call),
        ("x = 1; a->x += 2; x[0] >>= 1; ++a.b[1].x; x--; S s = {.x = 1};", Role::Write),
        ("struct S { S() : x(1) {} };", Role::Write),
        ("p->x[1](2); INDIRECT_CALL_1(p->x, g, 1);", Role::Call),
        (
            "WRITE_ONCE(p->x, 1); WRITE_ONCE((p)->x[0], 1); swap(a, x); this_cpu_inc(x);",
            Role::Write,
        ),
        ("xchg(&x, 0); atomic_inc(&(p->x)); atomic_add(f(1, 2), &p->x);", Role::Write),
        ("set_bit(1, p->x); clear_bit(2, (unsigned long *)&p->x);", Role::Write),
        (
            "WRITE_ONCE(a, x); WRITE_ONCE(x->a, 1); WRITE_ONCE(*x, 1); WRITE_ONCE(a[x], 1);",
            Role::Other,
        ),
        (
            "READ_ONCE(x); atomic_inc(x); atomic_read(&x); set_bit(x, &a); test_bit(1, &x);",
            Role::Other,
        ),
        ("a.swap(x); atomic_set(&a, b & x); atomic_add(x, &a);", Role::Other),
        ("struct S : x, public n::x<int> {};", Role::Base),
        (
            "*x = 1; x.a = 1; ++x->a; f(x == 1, x <= 2); struct S : B<x>, x::C { int a : x, b; };",
            Role::Other,
        ),
    ];
    for (code, role) in cases {
        let fixture = Fixture::new(&format!("void f() {{ {code} }}"));
        let file = fixture.files().next().unwrap();
        let roles: Vec<_> =
            file.occurrences("x").map(|span| fixture.session().role(&file, span)).collect();
        assert_eq!(roles, vec![role; code.replace("xchg", "").matches('x').count()], "{code}");
    }
}

/// For each file, whether each use of target 1 is resolved.
fn verdicts(source: &str) -> Vec<Vec<bool>> {
    let files = uses(&Fixture::new(source)).into_iter();
    files.map(|uses| uses.iter().map(|it| it.is_resolved).collect()).collect()
}

#[test]
fn a_static_function_is_used_in_the_files_that_are_compiled_with_its_own() {
    let source = "//- part.c
        static void @1step(void) {}
        //- whole.c
        #include \"part.c\"
        #include \"sibling.c\"
        void run(void) { step(); }
        //- sibling.c
        void walk(void) { step(); }
        //- other.c
        void stop(void) { step(); }";
    assert_eq!(verdicts(source), [vec![true], vec![true], vec![false], vec![]]);
}

#[test]
fn a_namesake_in_another_header_is_only_matched_by_name() {
    let source = "//- a.h
        static inline int @1help(void) { return 1; }
        //- b.h
        static inline int help(void) { return 2; }
        //- a.c
        #include \"a.h\"
        int a = help();
        //- b.c
        #include \"b.h\"
        int b = help();";
    assert_eq!(verdicts(source), [[true], [false], [true], [false]]);
}

#[test]
fn one_thing_may_be_declared_in_several_ways() {
    let fixture = Fixture::new(
        "//- api.h
        typedef unsigned Id; void @1find(Id); void @7find(const char *); void @8each(void (*visit)(int item));
        //- api.cpp
        #include \"api.h\"
        void @9each(void (*)(int)) {}
        void @2find(unsigned id) { extern int @3level;
        #ifdef WIDE
            long @5n;
        #else
            int @6n;
        #endif
        }
        //- level.c
        int @4level;",
    );
    let is = |a, b| entity(&fixture, a).is(&entity(&fixture, b));
    assert_eq!([is('1', '2'), is('3', '4'), is('5', '6'), is('8', '9')], [true; 4]);
    assert!(!is('2', '7'));
}

use super::{notes, uses};
use crate::Answer;
use crate::fixture::Fixture;

const HEADER: &str = "//- fs.h
    typedef int (*seek_t)(int);
    struct inner { int (*sync)(int); };
    struct ops {
        char *name;
        union { int one; long other; };
        int (*read)(int);
        seek_t seek;
        struct inner inner;
        int (*slots[2])(int);
    };
    struct unrelated { int (*read)(int); };
    typedef struct { int (*open)(int); } plain_t;
    extern int (*hook)(int);
    int shared(int);
    //- vfs.c
    #include \"fs.h\"
    int (*hook)(int);
    int calls(struct ops *ops, struct unrelated *other, plain_t *plain) {
        ops->read(1); (*ops->seek)(1); ops->inner.sync(1); ops->slots[0](1);
        other->read(1); plain->open(1); hook(1);
    }
    //- ext.c
    #include \"fs.h\"
    static int @1f(int x) { return x; }
";

/// For each call that reaches `f`, its member and the table that fills that.
fn callers(fixture: &Fixture) -> Vec<String> {
    let vias = uses(fixture).into_iter().flatten().filter_map(|it| it.via);
    vias.map(|via| format!("{} in {}", via.member, via.table.unwrap().name())).collect()
}

/// The same, from the calls to the functions.
fn callees(fixture: &Fixture) -> Vec<String> {
    let (session, file) = (fixture.session(), fixture.files().nth(1).unwrap());
    let function =
        crate::Definition::of_symbol(&file, file.symbols_named("calls").next().unwrap().0);
    let calls = session.calls_in(&function).into_iter();
    let pointees = calls.flat_map(|call| session.pointees(&file, call).unwrap());
    let of_f = pointees.filter(|(function, _)| *function == fixture.target('1'));
    of_f.map(|(_, via)| format!("{} in {}", via.member, via.table.unwrap().name())).collect()
}

#[test]
fn every_form_of_store_is_followed_both_ways() {
    let cases: &[(&str, &[&str])] = &[
        ("struct ops t = { .read = f };", &["ops::read in t"]),
        ("struct ops t[] = { { .name = 0 }, { .seek = &f, } };", &["ops::seek in t"]),
        (
            "struct ops t = { .read = (seek_t)f, .seek = pm_ptr(f) };",
            &["ops::read in t", "ops::seek in t"],
        ),
        ("struct ops t = { .inner = { .sync = f } };", &["inner::sync in t"]),
        ("struct ops t = { .inner.sync = f };", &["inner::sync in t"]),
        ("struct ops t = { .slots = { [1] = f } };", &["ops::slots in t"]),
        ("struct ops t = { \"n\", { 0 }, f };", &["ops::read in t"]),
        ("struct ops t = { .read = 0, f, { f } };", &["ops::seek in t", "inner::sync in t"]),
        (
            "struct mid { int n; struct inner i; };\nstruct top { struct mid m; } t = { { 1, { f } } };",
            &["inner::sync in t"],
        ),
        ("typedef struct inner inner_t;\ninner_t t = { f };", &["inner::sync in t"]),
        ("plain_t t[] = { { f } };", &["open in t"]),
        ("void g(struct ops *o) { o->read = o->name ? f : shared; }", &["ops::read in g"]),
        (
            "void g(struct ops *o) { if (o) o->read = o->seek = f; }",
            &["ops::read in g", "ops::seek in g"],
        ),
        ("void g(struct ops *o) { *o = (struct ops){ .read = f }; }", &["ops::read in g"]),
        ("void g(void) { hook = f; }", &["hook in g"]),
        ("#define TABLE(n) struct ops n##_ops = { .read = f }", &["ops::read in TABLE"]),
        ("struct unrelated t = { .read = f };", &["unrelated::read in t"]),
        ("void g(struct ops *o) { o->one = f(1); use(f); if (o->read == f) {} }", &[]),
        ("void g(struct ops *o, seek_t f) { o->read = f; }", &[]),
    ];
    for (store, expected) in cases {
        let fixture = Fixture::new(&format!("{HEADER}{store}\n"));
        let short = |all: Vec<String>| -> Vec<String> {
            all.iter().map(|it| it.trim_start_matches("plain_t::").to_owned()).collect()
        };
        assert_eq!(short(callers(&fixture)), *expected, "callers: {store}");
        assert_eq!(short(callees(&fixture)), *expected, "callees: {store}");
    }
}

#[test]
fn a_prototype_leads_to_its_definition_and_a_variable_to_a_note() {
    let fixture = Fixture::new(&format!(
        "{HEADER} struct ops t = {{ .read = shared }};
        void g(struct ops *o, seek_t any) {{ o->read = any; }}
        //- lib.c
        int @2shared(int x) {{ return x; }}"
    ));
    let file = fixture.files().nth(1).unwrap();
    for _ in 0..2 {
        let session = fixture.session();
        let found = session.pointees(&file, file.occurrences("read").next().unwrap()).unwrap();
        assert_eq!(found.iter().map(|it| &it.0).collect::<Vec<_>>(), [&fixture.target('2')]);
        assert!(notes(&session)[0].starts_with("ops::read is also set from variables"));
    }
}

#[test]
fn a_function_that_is_passed_as_an_argument_leaves_a_note() {
    let notes_with = |code: &str| {
        let fixture = Fixture::new(&format!("{HEADER}{code}"));
        let (session, target) = (fixture.session(), fixture.target('1'));
        session.search(&target.file, "f", &Answer::resolved(target.clone())).unwrap();
        notes(&session)
    };
    let found = notes_with("void probe(void) { request_irq(1, f); }");
    assert!(found[0].starts_with("f is also passed on by probe in ext.c"), "{found:?}");
    assert_eq!(notes_with("EXPORT_SYMBOL(f);\nvoid g(void) { hook = f; f(hook == f); }"), [""; 0]);
}

#[test]
fn too_many_outer_structs_leave_a_note() {
    let outer = (0..20).map(|it| format!("struct outer{it} {{ struct inner inner; }};\n"));
    let fixture = Fixture::new(&format!("{HEADER}{}", String::from_iter(outer)));
    let file = fixture.files().nth(1).unwrap();
    for _ in 0..2 {
        let session = fixture.session();
        session.pointees(&file, file.occurrences("sync").next().unwrap()).unwrap();
        assert!(notes(&session)[0].starts_with("many other structs hold inner::sync"));
    }
}

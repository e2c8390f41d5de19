//! Families of methods, and uses by path and role.

use fathom_engine::navigation::{Options, Role, UseFilter, Uses};

use crate::{Tree, places};

fn uses(tree: &Tree, name: &str, narrow: impl FnOnce(&mut UseFilter)) -> Uses {
    let (snapshot, options, mut filter) =
        (tree.snapshot(), Options::default(), UseFilter::default());
    narrow(&mut filter);
    let position = snapshot.position_of(&name.parse().unwrap(), &options).unwrap();
    snapshot.uses_where(&position, &filter, &options).unwrap()
}

#[test]
fn a_family_holds_both_roots_every_override_and_all_their_calls() {
    let text = "struct Top { virtual void run() = 0; };
struct Side { virtual void run() = 0; };
struct Mid : Top { void run() override; };
void Mid::run() {}
struct Low : Mid, Side { void run() override { Mid::run(); } };
struct Twin : Top { void run() override {} void run(int); };
struct Own { void run() {} };
void a(Top &it) { it.run(); }
void b(Side &it) { it.run(); }
void c(Twin &it) { it.run(); it.run(1); }
void d(Own &it) { it.run(); }
void e() { unknown().run(); }
";
    let found = uses(&Tree::of(&[("a.cpp", text)]), "Mid::run", |it| it.family = true);
    let methods: Vec<_> = found.family.iter().map(|it| &*it.qualified_name).collect();
    assert_eq!(methods, ["Top::run", "Side::run", "Mid::run", "Low::run", "Twin::run"]);
    let lines: Vec<_> = found.resolved.iter().map(|it| it.position.line).collect();
    assert_eq!(lines, [1, 2, 3, 4, 5, 5, 6, 8, 9, 10]);
    assert_eq!(places(&found.by_name), ["a.cpp:12 call"]);
}

#[test]
fn a_family_holds_the_fields_that_implement_one() {
    let text = "interface Sized { size: number }
class Box implements Sized { size = 1 }
class Bag implements Sized { constructor(public size: number) {} }
class Tree { size = 1 }
enum Other { size }
new Box().size + new Bag(1).size;
Other.size;
";
    let found = uses(&Tree::of(&[("a.ts", text)]), "Sized.size", |it| it.family = true);
    let members = ["a.ts:1 resolved", "a.ts:2 resolved", "a.ts:3 resolved", "a.ts:4 by_name"];
    assert_eq!(crate::targets(&found.family), members);
    let lines: Vec<_> = found.resolved.iter().map(|it| it.position.line).collect();
    assert_eq!(lines, [1, 2, 3, 6, 6]);
    assert_eq!(places(&found.by_name), ["a.ts:4 definition"]);
}

#[test]
fn an_override_behind_a_missing_base_is_listed_by_name_and_the_answer_says_why() {
    let text = "struct Top { virtual void run(); };
struct Far : Missing { void run() override {} };
";
    let found = uses(&Tree::of(&[("a.cpp", text)]), "Top::run", |it| it.family = true);
    assert_eq!(places(&found.by_name), ["a.cpp:2 definition"]);
    assert!(found.is_complete && found.notes[0].contains("Far derives from Missing"), "{found:?}");
}

fn spread() -> Tree {
    let call = "#include \"get.h\"\nstatic void f(void) { get(); }\n";
    Tree::of(&[
        ("top/include/get.h", "void get(void);\n"),
        ("top/lib/core/a.c", call),
        ("top/lib/target/arm/a.c", call),
        ("top/lib/target/arm/b.c", call),
        ("top/lib/target/arm64/deep/a.c", call),
        ("top/lib/target/x86/a.c", call),
    ])
}

#[test]
fn uses_are_counted_by_role_and_down_the_fullest_folders() {
    let counts = uses(&spread(), "get", |_| {}).counts;
    assert_eq!(counts.roles, [(Role::Declaration, 1), (Role::Call, 5)]);
    let folders: Vec<_> = counts.folders.iter().map(|it| (&*it.path, it.count)).collect();
    let expected = [
        ("top/lib", 5),
        ("top/lib/target", 4),
        ("top/lib/target/arm", 2),
        ("top/lib/target/arm64/deep", 1),
        ("top/lib/target/x86", 1),
        ("top/lib/core", 1),
        ("top/include", 1),
    ];
    assert_eq!(folders, expected);
}

#[test]
fn a_filter_is_text_or_a_glob() {
    let tree = spread();
    for (path, count) in [
        ("target/arm", 3),
        ("/top/lib/target/arm/", 2),
        ("/lib", 0),
        ("*.h", 1),
        ("target/*/a.c", 2),
        ("{core,x86}", 2),
        ("/top/*/core/", 1),
        ("!target", 2),
        ("", 6),
    ] {
        assert_eq!(
            uses(&tree, "get", |it| it.path = Some(path.into())).resolved.len(),
            count,
            "{path}"
        );
    }
    let declared = uses(&tree, "get", |it| it.role = Some(Role::Declaration));
    assert_eq!(places(&declared.resolved), ["top/include/get.h:1 declaration"]);
    assert_eq!(declared.counts.roles.len(), 2);

    let mut filter = UseFilter::default();
    filter.path = Some("{a".into());
    let position = tree.at("top/include/get.h", "get");
    let refusal = tree.snapshot().uses_where(&position, &filter, &Options::default()).unwrap_err();
    assert!(refusal.to_string().contains("{a"), "{refusal}");
}

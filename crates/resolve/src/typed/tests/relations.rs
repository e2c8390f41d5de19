//! Names from outside, limits, roles, uses and Go's implicit interfaces.

use crate::fixture::Fixture;
use crate::{Answer, Certainty, Definition, Note, Role};

/// The answer for the last `name` in the last file.
fn last(fixture: &Fixture, name: &str) -> Answer {
    let file = fixture.files().last().unwrap();
    fixture.session().goto(&file, file.text.rfind(name).unwrap() as u32).unwrap().unwrap()
}

fn roles_of_uses(fixture: &Fixture, number: char) -> Vec<Role> {
    let (session, target) = (fixture.session(), fixture.target(number));
    let search =
        session.search(&target.file, target.name(), &Answer::resolved(target.clone())).unwrap();
    let uses = search
        .files()
        .into_iter()
        .flat_map(|id| session.uses_in(&session.file(id).unwrap(), &search).unwrap());
    uses.map(|it| it.role).collect()
}

#[test]
fn a_name_from_outside_has_no_namesake() {
    for source in [
        "//- go.mod\nmodule a.org/a\n//- b/b.go\npackage b\nfunc log() {}\n//- a.go\npackage a\nimport \"c.org/keys\"\nvar held = keys.log",
        "//- B.java\nclass B { void log() {} }\n//- A.java\nimport java.util.logging.Logger;\nclass A { void f(Logger all) { all.log(); } }",
        "//- b.py\ndef log(): ...\n//- a.py\nimport math\nmath.log(1)",
        "//- b.ts\nexport function log() {}\n//- a.ts\nconsole.log(1);",
        "//- b.ts\nexport function log() {}\n//- a.ts\nwindow.log(1);",
        "//- src/lib.rs\nfn log() {}\nfn f(x: f64) { x.log(2.0); }",
    ] {
        assert!(last(&Fixture::new(source), "log").is_external(), "{source}");
    }
}

#[test]
fn what_an_outside_container_gives_is_not_called_external() {
    for source in [
        "//- A.java\nimport org.cache.Cache;\nclass A { void log() {} void f(Cache<A> all) { all.get().log(); } }",
        "//- A.java\nimport org.cache.Pair;\nclass A { void log() {} void f(Pair<A> all) { all.first.log(); } }",
        "//- a.go\npackage a\nimport \"c.org/c\"\ntype A int\nfunc (A) log() {}\nfunc f(b c.Box[A]) { b.Value.log() }",
        "//- a.py\nfrom web import View\nclass A(View):\n  def log(self): self.child.log()",
        "//- a.js\nwindow.log = function () {}\n//- b.js\nwindow.log()",
        "//- a.js\nfunction log() {}\n//- b.js\nwindow.log()",
    ] {
        let answer = last(&Fixture::new(source), "log");
        assert_eq!((answer.certainty, answer.targets.len()), (Certainty::ByName, 1), "{source}");
    }
}

#[test]
fn a_chain_that_is_too_long_says_so() {
    let fixture = Fixture::new(&format!(
        "//- a.ts\nclass A {{ next: A; size = 1 }}\nnew A(){}.size",
        ".next".repeat(5000)
    ));
    let (session, file) = (fixture.session(), fixture.files().last().unwrap());
    let answer = session.goto(&file, file.text.len() as u32 - 1).unwrap().unwrap();
    assert_eq!((answer.certainty, answer.targets.len()), (Certainty::ByName, 1));
    assert!(matches!(session.take_notes().first(), Some(Note::Limit(_))));
}

#[test]
fn an_element_is_a_call_and_a_shorthand_a_use_of_its_key() {
    let fixture = Fixture::new(
        "//- a.tsx\ninterface Props { @1title: string }\nfunction @2Card({ title }: Props) {}\nconst page = (title: string) => <Card {...{ title }} />;",
    );
    assert_eq!(roles_of_uses(&fixture, '2'), [Role::Definition, Role::Call]);
    assert_eq!(roles_of_uses(&fixture, '1').len(), 3);
}

#[test]
fn uses_follow_a_name_through_each_module_that_renames_it() {
    for source in [
        "//- src/lib.rs\nmod a; mod b; mod c;\nfn @1first() {}\n//- src/a.rs\npub use crate::first as second;
        //- src/b.rs\npub use crate::a::second as third;\n//- src/c.rs\nfn f() { crate::b::third(); }",
        "//- a.py\ndef @1first(): ...\n//- b.py\nfrom a import first as second\n//- c.py\nimport b\nb.second()",
        "//- a.ts\nfunction @1first() {}\nexport { first as second }\n//- b.ts\nimport * as a from './a'\na.second()",
        "//- a.ts\nexport default function @1first() {}\n//- b.ts\nexport { default as second } from './a'
        //- c.ts\nimport { second } from './b'\nsecond()",
    ] {
        assert!(roles_of_uses(&Fixture::new(source), '1').contains(&Role::Call), "{source}");
    }
}

#[test]
fn uses_hold_what_outside_code_may_hand_out_or_the_corpus_adds_to_it() {
    for source in [
        "//- a.py\nclass User:\n    def @1is_admin(self): ...
        //- b.py\nfrom login import current_user\ncurrent_user.is_admin()",
        "//- a.js\nexport class Box { @1run() {} }\n//- b.js\nimport { store } from 'lib'\nstore.box.run()",
        "//- a.d.ts\ninterface @1Uint8Array { seal(): void }\n//- b.ts\nexport let bytes: Uint8Array",
        "//- a.js\nfunction wrap() {\n  Box.prototype.run = go;\n  function @1Box() {}\n}",
    ] {
        assert_eq!(roles_of_uses(&Fixture::new(source), '1').len(), 2, "{source}");
    }
}

#[test]
fn go_interfaces_are_satisfied_by_signature_across_packages() {
    let fixture = Fixture::new(
        r#"//- go.mod
module a.org/a
//- store/store.go
package store
type Row struct{}
type Closer interface { Close() }
type @1Store interface { Closer; @2Put(row Row) error }
//- disk/disk.go
package disk
import "a.org/a/store"
type @3Disk struct{}
func (d *Disk) @4Put(row store.Row) error { return nil }
func (d *Disk) Close() {}
type Row struct{}
type Unlike struct{}
func (u Unlike) @5Put(row Row) error { return nil }
func (u Unlike) Close() {}
//- cache/cache.go
package cache
import "a.org/a/disk"
type @6Cache struct { *disk.Disk }
"#,
    );
    let session = fixture.session();
    let numbers = |all: Vec<(Definition, bool)>| {
        String::from_iter(all.iter().map(|it| fixture.number_of(&it.0).unwrap_or('-')))
    };
    assert_eq!(numbers(session.implementers(&fixture.target('1')).unwrap()), "36");
    assert_eq!(numbers(session.bases(&fixture.target('6')).unwrap()), "31-");
    assert_eq!(session.overridden(&fixture.target('4')).unwrap(), [fixture.target('2')]);
    assert_eq!(session.overridden(&fixture.target('5')).unwrap(), []);
    assert!(roles_of_uses(&fixture, '3').contains(&Role::Base));
}

#[test]
fn go_signatures_tell_pointers_from_values() {
    for (method, count) in [
        ("(t T) Put(row *Row, each func(int)) []*Row", 1),
        ("(t *T) Put(row Alias, each func(n int)) (all []*Row)", 1),
        ("(t T) Put(row Row, each func(int)) []*Row", 0),
        ("(t T) Put(row *Row, each func(int)) []Row", 0),
        ("(t T) Put(row *Row, each func(string)) []*Row", 0),
    ] {
        let fixture = Fixture::new(&format!(
            "//- a.go\npackage a\ntype Row struct{{}}\ntype Alias = *Row\ntype T struct{{}}\ntype @2Bare T
type @1Store interface {{ Put(*Row, func(int)) []*Row }}\nfunc {method} {{}}\n"
        ));
        let session = fixture.session();
        assert_eq!(session.implementers(&fixture.target('1')).unwrap().len(), count, "{method}");
        let bases = session.bases(&fixture.target('2')).unwrap();
        assert!(bases.iter().all(|it| it.0 != fixture.target('1')), "{method}");
    }
}

#[test]
fn mangled_code_is_answered() {
    let sources = [include_str!("types.rs"), include_str!("scopes.rs")]
        .concat()
        .replace("//- ", "")
        .replace(['@', '$'], " ");
    for seed in 0..100 {
        let mut rng = fastrand::Rng::with_seed(seed);
        let cut = |_| {
            let start = rng.usize(..sources.len());
            &sources[start..sources.len().min(start + rng.usize(..400))]
        };
        let text: String = (0..8).map(cut).collect();
        let ending = ["go", "rs", "java", "py", "tsx"][seed as usize % 5];
        let fixture =
            Fixture::new(&format!("//- a.{ending}\n{}", text.replace(char::is_numeric, "")));
        let (session, file) = (fixture.session(), fixture.files().last().unwrap());
        let names = Vec::from_iter(
            fathom_text::words(&file.text).filter_map(|it| session.name_at(&file, it.start as u32)),
        );
        assert_eq!(session.resolve(&file, &names).unwrap().len(), names.len());
    }
}

#[test]
fn past_the_limit_on_supertypes_a_member_is_matched_by_name_with_a_note() {
    for (depth, certainty) in [(256, Certainty::Resolved), (257, Certainty::ByName)] {
        let classes = String::from_iter(
            (0..depth).map(|it| format!("class C{} extends C{it} {{}}\n", it + 1)),
        );
        let fixture = Fixture::new(&format!(
            "//- A.java\nclass C0 {{ int size; }}\n{classes}class A {{ int f(C{depth} c) {{ return c.size; }} }}"
        ));
        let (session, file) = (fixture.session(), fixture.files().last().unwrap());
        let answer = session.goto(&file, file.text.rfind("size").unwrap() as u32).unwrap().unwrap();
        assert_eq!((answer.certainty, answer.targets.len()), (certainty, 1));
        assert_eq!(session.take_notes().is_empty(), certainty == Certainty::Resolved);
    }
}

//! What the uses of a definition hold, and what they leave out.

use crate::fixture::{Fixture, check};
use crate::{Answer, Certainty, Note};

/// Asserts that the uses of `@1` are on the lines that end in `kept`, and on its own.
#[track_caller]
fn check_uses(source: &str) {
    let fixture = Fixture::new(source);
    let (session, target) = (fixture.session(), fixture.target('1'));
    let answer = Answer::resolved(target.clone());
    let search = session.search(&target.file, target.name(), &answer).unwrap();
    let mut found = Vec::new();
    for file in search.files().into_iter().map(|id| session.file(id).unwrap()) {
        let mut uses = session.uses_in(&file, &search).unwrap();
        uses.retain(|it| (file.id, it.span) != (target.file.id, target.span()));
        let line = |at: u32| file.text.lines().nth(file.text[..at as usize].matches('\n').count());
        found.extend(uses.iter().map(|it| line(it.span.start).unwrap().to_owned()));
    }
    found.dedup();
    assert_eq!(found, Vec::from_iter(source.lines().filter(|it| it.ends_with("kept"))));
}

#[test]
fn a_call_through_an_outside_interface_may_reach_its_implementer() {
    check_uses(
        r#"//- a.go
package a
import ("io"; "net"; "os"; "sync"; "syscall")
type T struct{}
func (T) @1Close() error
func a(it io.Closer) { it.Close() } // kept
func b(it net.Conn) { later(it.Close) } // kept
func c(it *os.File) { it.Close() }
func d(it net.Conn) { it.Close(1) }
func e() { syscall.Close() }"#,
    );
    check_uses(
        "//- A.java
import java.io.Closeable;
class Base { public void @1close() {} }
class A extends Base implements Closeable {
  void a(AutoCloseable it) { it.close(); } // kept
  void b() { each(Closeable::close); } // kept
  void c(Closeable it) { it.close(1); }
}",
    );
    check_uses(
        "//- A.java
import java.io.Reader;
class A { public void @1close() {}
  void a(Reader it) { it.close(); }
}",
    );
    check_uses(
        "//- A.java
class A { public String @1toString() {}
  void a(Object it) { it.toString(); } // kept
  void b(StringBuilder it) { it.toString(); }
}",
    );
    check_uses(
        "//- src/lib.rs
use std::io::Write;
struct A;
impl Write for A { fn @1flush(&mut self) {} }
fn a(it: &mut dyn Write) { it.flush(); } // kept
fn b(it: Box<dyn Write>) { it.flush(); } // kept
fn c(it: impl Write) { it.flush(); } // kept
fn d<W: Write>(it: W) { it.flush(); } // kept
fn e(it: &mut A) { Write::flush(it); } // kept
fn f(it: std::fs::File) { it.flush(); }",
    );
    check_uses(
        "//- package.json
{ \"dependencies\": { \"io\": \"1\" } }
//- a.ts
import { Closer } from 'io';
class A implements Closer { @1close() {} }
const a = (it: Closer) => it.close(); // kept
const b = (it: Closer) => it['close'](); // kept",
    );
}

#[test]
fn a_use_through_an_interface_that_the_type_does_not_name_may_reach_it() {
    check_uses(
        "//- a.go
package a
type Store interface { Get(); Put() }
type Other interface { Get(); Drop() }
type Reader struct{}
func (Reader) @1Get()
type Whole struct { Reader }
func (Whole) Put()
func a(it Store) { it.Get() } // kept
func b(it Other) { it.Get() }",
    );
    check_uses(
        "//- A.java
interface Task { void run(); }
class Base { public void @1run() {} }
class A extends Base implements Task {
  void a(Task it) { it.run(); } // kept
  void b() { each(Task::run); } // kept
}",
    );
    check_uses(
        "//- a.py
from typing import Protocol
class Closer(Protocol):
    def close(self): ...
class Stream(Protocol):
    def close(self): ...
    def read(self): ...
class Base:
    def close(self): ...
class Mixin:
    def @1close(self): ...
class Both(Mixin, Base): ...
def a(it: Closer): it.close() # kept
def b(it: Base): later(it.close) # kept
def c(it: Stream): it.close()",
    );
    check_uses(
        "//- a.ts
interface Sized { size: number }
interface Box { size: number; depth: number }
class A { @1size = 1 }
const a = (it: Sized) => it.size; // kept
const b = (it: Box) => it.size;",
    );
    check_uses(
        "//- a.ts
interface Box { @1size: number; depth: number }
interface Other { size: number; depth: number }
const loose = { size: 1, depth: 2 }; // kept
const flat = { size: 1 };
const other: Other = { size: 1, depth: 2 };",
    );
}

#[test]
fn a_use_of_a_property_may_reach_one_that_overrides_it() {
    check_uses(
        "//- a.py\nclass A:\n    size = 1\nclass B(A):\n    @1size = 2\ndef a(it: A): it.size # kept",
    );
    check_uses(
        "//- a.kt\ninterface A { val size: Int }\nclass B : A { override val @1size = 1 }
fun a(it: A) = it.size // kept",
    );
    check_uses(
        "//- src/lib.rs\ntrait A { const SIZE: u8; }\nimpl A for u8 { const @1SIZE: u8 = 1; }
fn a<T: A>() -> u8 { T::SIZE } // kept",
    );
}

#[test]
fn what_outside_code_gives_may_be_of_the_corpus() {
    check_uses(
        "//- A.java
import java.util.Collections;
import org.made.Ext;
class A { int @1count;
  int a(Ext ext) { return ext.get().count; } // kept
  int b(Unseen ext) { return ext.first.count; } // kept
  int c() { return new Ext().get().count; } // kept
  int d() { return Collections.<A>emptyEnumeration().nextElement().count; } // kept
  int e(java.awt.Shape it) { return it.getBounds().count; }
}",
    );
    check_uses(
        r#"//- a.go
package a
import "c.org/ext"
type A struct { @1Count int }
var a = ext.Get[A]().Count // kept
var b = ext.Get().Count"#,
    );
    check_uses(
        "//- a.go\npackage a\nimport \"c.org/ext\"\ntype A struct { @1count int }
var a = ext.Get().count // kept",
    );
    check_uses(
        "//- A.java\nimport java.io.File;\nclass A { void @1f(String it) {} void f(long... it) {}
  void a() { f(File.separator); } // kept\n}",
    );
}

#[test]
fn a_variable_holds_whatever_is_stored_in_it_anywhere() {
    let classes = "class P:\n    def run(self): ...\nclass Q:\n    def @1run(self): ...\n";
    for code in [
        "G = P()\ndef a():\n    global G\n    G = Q()\nG.run() # kept",
        "G = P()\ndef a(): G.run() # kept\nG = Q()",
        "def a():\n    x = P()\n    def b():\n        nonlocal x\n        x = Q()\n    x.run() # kept",
        "G = P()\nG.run() # kept\n//- b.py\nimport a\na.G = a.Q()",
        "class H:\n    def __init__(self): self.x = P()\n    def a(self): self.x.run() # kept
//- b.py\nfrom a import *\ndef b(h): h.x = Q()",
        "class H:\n    x = P()\n    def a(self): self.x.run() # kept\nclass I(H):\n    x = Q()",
        "class H:\n    x = P()\n    def a(self): self.x.run() # kept
class I(H):\n    def b(self): self.y, self.x = 1, Q()",
        "class H:\n    x = P()\n    def a(self): self.x.run()\nclass I: ...\nI().x = Q()",
        "all = [P()]\nall.append(Q())\nfor it in all: it.run() # kept",
        "all = [P()]\nall += [Q()]\nall[0].run() # kept",
        "all = {1: P()}\nall[2] = Q()\nall[1].run() # kept",
        "all = {1: P(), 2: Q()}\nall[2].run() # kept",
        "def fill(it): ...\nall = [P()]\nfill(all)\nall[0].run() # kept",
        "all = [P()]\nlen(all)\nall[0].run()",
    ] {
        check_uses(&format!("//- a.py\n{classes}{code}"));
    }
    for code in [
        "const all = [new P()];\nall.push(new Q());\nall[0].run(); // kept",
        "function a() { x = new Q(); }\nlet x = new P();\nx.run(); // kept",
        "const h = { x: new P() };\nh.x = new Q();\nh.x.run(); // kept",
        "class H { x = new P();\na() { this.x.run(); } // kept\nb() { this.x = new Q(); } }",
    ] {
        check_uses(&format!(
            "//- a.js\nclass P {{ run() {{}} }}\nclass Q {{ @1run() {{}} }}\n{code}"
        ));
    }
}

#[test]
fn a_string_that_the_language_reads_as_a_name_is_a_use() {
    check_uses(
        r#"//- a.py
class @1Node: ...
__all__ = ["Node"] # kept
__all__ += ("Node",) # kept
def a(it: "Node"): ... # kept
def b() -> list["dict[str, Node] | None"]: ... # kept
c = cast("Node", 1) # kept
D = TypeVar("D", bound="Node") # kept
def e(it: Literal["Node"], other: Annotated[int, "Node"] = "Node"): ...
f = {"Node": 1}["Node"]
//- b.py
import a
def g(it: "a.Node"): ... # kept"#,
    );
    check_uses(
        r#"//- a.py
class A:
    __slots__ = ("size",) # kept
    def __init__(self): self.@1size = 1
class B: size = 1
getattr(A(), "size", 0) # kept
getattr(B(), "size", "size")"#,
    );
    check_uses(
        "//- a.ts
export interface P { @1size: number }
//- b.ts
import { P } from './a';
type A = P['size']; // kept
type B = Pick<P, 'other' | 'size'>; // kept
const c = (it: P) => it['size']; // kept
const d = (it: P) => 'size' in it; // kept
const e: P = { 'size': 1 }; // kept
const f = (it: Other) => it['size'] + 1;
const g = ['size'];
class Other { size = 1 }",
    );
    check_uses(
        "//- src/lib.rs\nconst @1W: usize = 1;\nmod a;\n//- src/a.rs\nuse super::*;
fn a() { print!(\"{:0W$}\", 1); } // kept\nfn b() { print!(\"0W$ {W}\"); } // kept",
    );
    check("//- a.ts\ninterface P { @1size: { @2deep: 1 } }\ntype A = P['$1size']['$2deep'];");
    check("//- a.py\nclass @1A:\n    class @2B: ...\ndef a(it: \"list[$1A.$2B]\"): ...");
}

#[test]
fn a_long_string_of_data_is_passed_over() {
    check_uses(&format!("//- a.ts\nconst @1e = '{}';", "e+".repeat(200_000)));
}

#[test]
fn a_package_of_go_is_defined_by_its_documented_clause() {
    check(
        "//- go.mod\nmodule a.org/a\n//- b/a.go\n// License\n\npackage $1b
//- b/z.go\n// Package b does it.\npackage @1b\nfunc F() {}
//- c/b.go\npackage $2@2b
//- a.go\npackage a\nimport \"a.org/a/b\"\nvar x = $1b.F
type S[T any] struct{}\nfunc (S[@3T]) f(it $3T) {}",
    );
    check_uses("//- b/a.go\npackage @1b\n//- b/b.go\npackage b // kept\n//- c/a.go\npackage b");
}

#[test]
fn a_type_of_go_may_have_all_its_methods_from_outside() {
    let fixture = Fixture::new(
        r#"//- a.go
package a
import ("io"; "net"; "sync")
type @1Closer interface { Close() error }
type @2Sink interface { Put(Row) }
type Row struct{ sync.Mutex }
type @3File struct { io.ReadCloser }
type @4Link struct { net.Conn }
type @5Outer struct { Link }
"#,
    );
    let session = fixture.session();
    let of = |number| {
        let all = session.implementers(&fixture.target(number)).unwrap();
        Vec::from_iter(all.iter().map(|it| (fixture.number_of(&it.0).unwrap_or('-'), it.1)))
    };
    assert_eq!(of('1'), [('3', true), ('4', false), ('5', false)]);
    assert_eq!(of('2'), []);
    session.bases(&fixture.target('4')).unwrap();
    assert!(matches!(session.take_notes().first(), Some(Note::NotFollowed(_))));
}

#[test]
fn a_global_that_the_corpus_adds_to_is_among_its_uses() {
    check_uses(
        "//- a.d.ts\ninterface @1Blob { name?: string }\ndeclare module 'a' { import b from 'b'; }
//- b.ts\nexport let it: Blob; // kept",
    );
}

#[test]
fn the_latest_of_thousands_of_bindings_counts() {
    for (path, head, binding, tail) in [
        ("a.py", "class A: size = 1\nclass B: size = 1\na = B()\n", "a = A()\na.size\n", "a = B()"),
        ("a.rs", "struct A { size: u8 } fn f(a: A) {", "let a = a; a.size;", "let a = 1; }"),
    ] {
        let fixture = Fixture::new(&format!("//- {path}\n{head}{}{tail}", binding.repeat(3000)));
        let file = fixture.files().last().unwrap();
        let names = Vec::from_iter(file.occurrences("size"));
        let answers = fixture.session().resolve(&file, &names).unwrap();
        let last = answers.last().unwrap();
        assert_eq!((last.certainty, last.targets[0].span()), (Certainty::Resolved, names[0]));
    }
}

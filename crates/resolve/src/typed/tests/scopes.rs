//! Scopes, modules and imports.

use crate::fixture::{Fixture, check};

#[test]
fn python_scopes() {
    check(
        r#"//- a.py
@1x = 1
def @5f(@2x, @6size=0):
    g = lambda @3x: $3x + 1
    return $2x
class A:
    @4x = 2
    y = $4x
    def m(self):
        return $1x, $5f($1x, $6size=2)
print([$7v for @7v in range(3)], $!v)
"#,
    );
}

#[test]
fn python_members_and_imports() {
    check(
        r#"//- src/shapes/__init__.py
from .round import Circle as Disc
//- src/shapes/base.py
class @1Shape:
    def __init__(self):
        self.@2name = ""
    def @3area(self): ...
def @8helper(): ...
//- src/shapes/round.py
from . import base
from .base import *
class @4Circle(base.$1Shape):
    def @5area(self):
        return super().$3area(), self.$2name, $8helper()
    def @6grown(self) -> Circle: ...
//- other/base.py
class Shape:
    def area(self): ...
//- app.py
import shapes.base
import shapes.round as r
from shapes import Disc
def run(s: shapes.base.$1Shape, unknown):
    c = r.$4Circle()
    s.$3area(), c.$6grown().$5area(), $4Disc().$2name
    unknown.$!area()
"#,
    );
}

#[test]
fn java_scopes() {
    check(
        r#"//- src/a/Base.java
package a;
public class @1Base {
    protected int @2count;
    public Base @3add(int x) { return this; }
    public static int @8max() { return 0; }
}
//- src/b/Base.java
package b;
public class Base { int count; }
//- src/c/Helper.java
package c;
class @9Helper {}
//- src/c/Main.java
package c;
import a.Base;
import static a.Base.max;
class Main extends $1Base {
    void @4add(int x, int y) {}
    void same(int x) {}
    void same(String x) {}
    void run(a.$1Base other, $9Helper helper) {
        $2count++;
        { int @5count = 1; $4add($5count, 2); }
        for (int @6count = 0; $6count < 1; ) { }
        $3add($2count).$3add(1).$2count = other.$2count + $8max();
        var made = new Base();
        made.$3add(1);
        list.forEach(@7count -> use($7count));
        use($2count);
        $!same(unknown());
    }
}
"#,
    );
}

#[test]
fn go_packages() {
    check(
        r#"//- go.mod
module example.org/app
//- store/store.go
package store
type Base struct { @1ID int }
type @2Store struct {
	*Base
	@3Name string
}
func @4Open() (*Store, error) { return &$2Store{$3Name: "x"}, nil }
//- store/more.go
package store
func (@5s *Store) @6Close() { $5s.$1ID++; $4Open() }
//- other/store.go
package other
func Open() {}
//- main.go
package main
import (
	"example.org/app/store"
	db "example.org/app/store"
)
var @7n = 1
func main() {
	s, err := store.$4Open()
	s.$6Close()
	if @8n := $7n + 1; $8n > 0 { use($8n) } else { use($8n) }
	use($7n, db.$2Store{}, err)
}
"#,
    );
}

#[test]
fn rust_modules() {
    check(
        r#"//- crates/disk/Cargo.toml
[package]
name = "my-disk"
//- crates/disk/src/lib.rs
mod page;
pub use page::{Page, self as pages};
pub trait Sized2 { fn @1size(&self) -> usize { 0 } }
//- crates/disk/src/page.rs
use crate::Sized2;
pub struct @2Page { @3len: usize }
impl Page {
    pub fn @4new() -> Option<Self> { Some(Self { $3len: 0 }) }
    pub fn @5len(&self) -> usize { self.$3len + self.$1size() }
}
impl Sized2 for Page {}
mod tests {
    use super::*;
    fn make(page: Box<$2Page>) { page.$5len(); }
}
//- crates/app/src/main.rs
use my_disk::Page as Sheet;
fn main(@6x: u8) {
    let page = $2Sheet::$4new().unwrap();
    let @7x = $6x + page.$5len();
    match $7x { Some(@8x) => $8x, None => $7x };
    each(|@9x, y| $9x + y, $7x);
    for @0x in $7x { use_it($0x); }
    my_disk::pages::$2Page::$4new()?.$5len() + $7x
}
"#,
    );
}

#[test]
fn javascript_and_typescript() {
    check(
        r#"//- lib/queue.ts
export default class @1Queue {
  @2items: string[] = [];
  @3push(item: string): Queue { this.$2items.push(item); return this; }
}
export function @4make(): Queue { return new $1Queue(); }
//- lib/index.ts
export { make as create } from "./queue.js";
export * from "./old";
//- lib/old.js
function @5legacy() {}
module.exports = { legacy };
//- other/queue.ts
export function make() {}
//- main.ts
import Line, * as queues from "./lib/queue";
import { create, legacy } from "./lib";
const { legacy: old } = require("./lib/old");
const whole = require("./lib/old");
function run(@6line: $1Line) {
  $6line.$3push("a").$2items;
  $4create().$3push(queues.$4make());
  { const @7line = 1; use($7line); }
  list.map((@8line) => $8line, $6line);
  $5legacy(); $5old(); whole.$5legacy();
}
"#,
    );
}

#[test]
fn what_may_be_either_is_not_resolved() {
    check(
        r#"//- a.py
class A:
    def __init__(self): self.@1n = 0
    def run(self): ...
class B(A):
    def run(self):
        return self.$1n
def f(c):
    x = A()
    if c:
        x = B()
    x.$!run()
//- A.java
class Base { void f(int a) {} void @2g(Object a) {} void g(int a, int b) {} }
class Heir extends Base {
    void f(String a) {}
    void run() { $!f(unknown()); $2g(new HashMap<String, String>()); }
}
"#,
    );
}

#[test]
fn cycles_end() {
    check(
        r#"//- a.py
from b import *
from b import x
class A(B): pass
A().$!missing, $!x, $!y
p = q
q = p
p.$!missing
//- b.py
from a import *
from a import x
class B(A): pass
//- a.ts
type T = U; type U = T;
let t: T;
t.$!missing;
//- A.java
class A extends B.C { void f() { $!missing(); } }
class B extends A {}
"#,
    );
}

#[test]
fn what_markup_declares_hides_the_script() {
    let script = "<script>const @1item = { @2id: 1 }, @3all = []; all.map(item => 0)</script>";
    for (path, markup) in [
        ("a.vue", r#"<p v-for="(item, i) in $3all" :key="item.$!id">{{ $!item }}</p>"#),
        ("a.vue", r#"<List #row="{ item }">{{ $!item }} {{ $3all }}</List>"#),
        ("a.vue", r#"<List v-slot:row="item">{{ $!item }}</List>"#),
        ("a.vue", r#"<p @click="$3all.map(item => $!item)"></p>"#),
        ("a.vue", r#"<p :$!item="$1item.$2id" :class="{ $!all: 1 }">$!all {{ f(...$3all) }}</p>"#),
        ("a.svelte", "{#each $3all as { item }, i (i)}{$!item}{/each}"),
        ("a.svelte", "{#if $3all}{@const item = 1}{$!item}{/if}"),
        ("a.svelte", "{#await $3all}{:then item}{$!item}{/await}"),
        ("a.svelte", "{#await $3all then item}{$!item}{/await}"),
        ("a.svelte", "{#snippet row(item)}{$!item}{/snippet}"),
        ("a.svelte", "<List let:item>{$!item} {$3all}</List>"),
    ] {
        check(&format!("//- {path}\n{script}\n{markup}"));
    }
}

#[test]
fn a_python_variable_may_hold_what_is_given_later() {
    check(
        r#"//- a.py
class A:
    def @1run(self): ...
class B:
    def run(self): ...
def f(jobs, given=A()):
    last = A()
    last.$1run(), given.$?1run()
    for job in jobs:
        fresh = A()
        last.$?1run(), fresh.$1run()
        last = B()
        fresh = B()
"#,
    );
}

#[test]
fn a_rust_format_string_names_variables() {
    let source = r##"//- src/lib.rs
const @1MAX: u32 = 1;
fn f(@2é: u32, @3w: usize, ab: u32) {
    println!("é = {$2é} \u{ab} {{w}} {$1MAX:>$3w$?} {:$3w$.$3w$}", "{w}");
    assert_eq!(g(1, 2), "{w}", r#"{$3w}"#);
    write!(out, "{$!w} {$2é:?}", w = 2);
    let plain = "{w}";
}
"##;
    check(source);
    let file = Fixture::new(source).files().last().unwrap();
    assert_eq!(["w", "ab"].map(|it| file.occurrences(it).count()), [7, 1]);
}

#[test]
fn a_javascript_variable_may_hold_what_is_given_later() {
    check(
        r#"//- a.js
class A { @1run() {} }
class B { run() {} }
let kept = new A(), changed = new A();
changed = new B();
kept.$1run(), changed.$?1run();
function f(given = new A()) { given.$?1run() }
"#,
    );
}

#[test]
fn an_unknown_argument_does_not_choose_the_loosest_java_overload() {
    check(
        r#"//- A.java
class A {
    void @1put(int n) {}
    void put(Object any) {}
    void @2put(Object... all) {}
    void f(org.lib.Source source) { $!put(source.next()); $1put(1); $2put(1, 2); }
}
"#,
    );
}

#[test]
fn a_script_adds_to_what_is_declared_elsewhere() {
    check(
        r#"//- a.ts
export class App { @1state = 1 }
declare global { interface Window { @2app: App } }
//- b.ts
window.$2app.$1state;
//- c.js
var @3quit;
$3quit = function () {};
$4Old.prototype.run = function () {};
function @4Old() {}
"#,
    );
}

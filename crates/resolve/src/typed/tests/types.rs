//! Members that only the type of their receiver tells from their namesakes.

use crate::fixture::check;

#[test]
fn go_elements_assertions_and_generics() {
    check(
        r#"//- a.go
package a
type Other struct { Name string }
type @1item struct { @2Name string }
type Stack[T any] struct { items []T }
func (s *Stack[T]) Pop() T { return s.items[0] }
func First[T any](all []T) T { return all[0] }
func run(item *$1item, all map[string][]*item, queue chan item, s Stack[item], x any) {
	for _, list := range all { list[0].$2Name = First(list).$2Name }
	use((<-queue).$2Name, s.Pop().$2Name)
	if found, ok := all["a"]; ok { use(found[1].$2Name) }
}
func pick(x any) {
	use(x.(*item).$2Name, []item{{$2Name: "a"}})
	switch v := x.(type) {
	case *item: use(v.$2Name)
	}
}
"#,
    );
}

#[test]
fn rust_patterns_closures_and_deref() {
    check(
        r#"//- src/lib.rs
use std::ops::Deref;
use std::sync::{Arc, Mutex};
struct Token { @1line: u8 }
impl Token { fn @2span(&self) {} }
struct Parser { line: u8 }
impl Parser { fn span(&self) {} fn expect(&self, _: u8) -> Token { todo!() } }
struct Guard<T>(T);
impl<T> Deref for Guard<T> { type Target = T; }
enum Event { Read(Token), Pair { @3left: Token } }
trait Source { type Item; fn @4pull(&self) -> Self::Item; }
fn run<S>(parser: Parser, all: Vec<Token>, shared: Arc<Mutex<Guard<Token>>>, event: Event, source: S)
where
    S: Source<Item = Token>,
{
    parser.expect(1).$2span();
    all.iter().map(|token| token.$1line);
    for (_, token) in all.iter().enumerate() { token.$2span(); }
    if let Some(token) = all.first() { token.$2span(); }
    shared.lock().unwrap().$2span();
    match event { Event::Read(token) => token.$2span(), Event::Pair { $3left: it } => it.$2span() }
    source.$4pull().$2span();
}
fn pair(@5left: Token) -> Event { $5left.$2span(); Event::Pair { $5left } }
"#,
    );
}

#[test]
fn rust_items_in_macro_calls() {
    check(
        r#"//- src/lib.rs
macro_rules! @1cfg_net { ($($item:item)*) => { $(#[cfg(feature = "net")] $item)* } }
$1cfg_net! { mod tcp; pub use tcp::Socket; }
cfg_if::cfg_if! { if #[cfg(windows)] { fn size() {} } else if #[cfg(unix)] { fn @2size() {} } }
fn run(socket: $3Socket) { $2size(); }
//- src/tcp.rs
use std::pin::Pin;
struct Buffer;
impl Buffer { fn @4flush(&self) {} }
pin_project! { pub struct @3Socket { #[pin] @5buffer: Buffer } }
impl Socket { fn flush(self: Pin<&mut Self>) { self.project().$5buffer.$4flush(); } }
"#,
    );
}

#[test]
fn java_generics_lambdas_and_overloads() {
    check(
        r#"//- A.java
import java.util.*;
class Item { int @1size() { return 1; } }
class Box<T> { int @2size() { return 2; } T get() { return null; } }
enum Mode { @3FAST }
class A {
    void @4add(String text) {}
    void @5add(Item item) {}
    void run(Box<Item> box, Map<String, List<Item>> all, Object any, Mode mode) {
        box.$2size();
        box.get().$1size();
        for (var entry : all.entrySet()) entry.getValue().get(0).$1size();
        all.get("a").stream().map(item -> item.$1size()).map(Item::$1size);
        if (any instanceof Item item) item.$1size();
        switch (mode) { case $3FAST: $4add("a"); $5add(box.get()); }
    }
}
"#,
    );
}

#[test]
fn python_annotations_elements_and_narrowing() {
    check(
        r#"//- a.py
from typing import Generic, Optional, TypeVar
T = TypeVar("T")
class Other:
    def size(self): ...
class Item:
    def @1size(self): ...
    def __enter__(self) -> "Item": ...
class Box(Generic[T]):
    @property
    def first(self) -> T: ...
async def load() -> Optional[Item]: ...
async def run(box: Box[Item], all: dict[str, list[Item]], any):
    box.first.$1size(), (await load()).$1size()
    for _, items in all.items():
        [item.$1size() for item in items]
    with Item() as entered:
        entered.$1size()
    if isinstance(any, Item):
        any.$1size()
"#,
    );
}

#[test]
fn typescript_unions_keys_and_mapped_types() {
    check(
        r#"//- a.ts
import { z } from "zod";
type Shape = { kind: "round"; @1size: number } | { kind: "square"; @2size: number };
interface Options { @3depth: number; each(shape: Shape): void }
const schema = z.object({ @4depth: z.number() });
const make = async () => ({ inner: { @5depth: 1 } });
class Safe { #@6code = 1; code = 2; open() { return this.#$6code; } }
async function run(shape: Shape, part: Partial<Options>, all: Map<string, z.infer<typeof schema>[]>) {
  const { kind } = shape;
  switch (kind) { case "square": use(shape.$2size); }
  if (shape.kind === "round") return shape.$1size;
  const options: Options = { $3depth: shape.$2size };
  all.get("a")?.map(({ $4depth: own }) => part.$3depth);
  await using @7lock = grab();
  return [(await make()).inner.$5depth, $7lock];
}
"#,
    );
}

#[test]
fn a_jsx_attribute_is_a_prop() {
    check(
        r#"//- a.tsx
import { forwardRef } from "react";
interface Props { @1title: string; pick(item: { @2id: number }): void }
function @3Card(props: Props) { return <b>{props.$1title}</b>; }
const Framed = forwardRef<HTMLElement, Props>(({ title }, ref) => null);
export const Page = (@4title: string) => (
  <$3Card $1title={$4title} pick={(item) => item.$2id}><Framed $1title="a" /></Card>
);
"#,
    );
}

#[test]
fn path_aliases_and_workspaces() {
    check(
        r#"//- tsconfig.base.json
{ // A comment
  "compilerOptions": { "paths": { "@/*": ["./web/src/*"], }, } }
//- web/tsconfig.json
{ "extends": "../tsconfig.base" }
//- web/src/money/show.ts
export function @1pretty() {}
//- web/src/pages/dates.ts
export function pretty() {}
export function round() {}
//- shared/package.json
{ "name": "@shop/shared", "exports": { "./math": { "import": "./dist/math.js" } } }
//- shared/src/math.ts
export function @2round() {}
//- web/src/pages/home.ts
import { pretty } from "@/money/show";
import { round } from "@shop/shared/math";
$1pretty($2round());
"#,
    );
}

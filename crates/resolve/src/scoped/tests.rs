use crate::Note;
use crate::fixture::{Fixture, check};

#[test]
fn kotlin_and_scala_see_java() {
    check(
        r#"//- a/Pipe.java
package a;
public class @1Pipe { public void @2close() {} }
//- b/Tools.kt
package b
import a.Pipe as Tube
fun Tube.@3drain() { $2close() }
class Tank(val @4tube: $1Tube) : Tube() {
    fun run(@5n: Int) {
        val other = Tank($4tube = $4tube)
        other.$4tube.$2close()
        list.map { @6n -> $6n }
        print($5n)
        $2close()
    }
}
//- c/Use.scala
package c
import a.{Pipe => Hose}
import b._
object Use {
  def go(@7hose: $1Hose, tank: Tank): Unit = {
    $7hose.$2close()
    tank.$4tube.$2close()
  }
}
"#,
    );
}

#[test]
fn csharp() {
    check(
        r#"//- Core/Store.cs
namespace App.Core {
    public partial class @1Store { public Item @2First() { return null; } }
    public class @3Item { public int @4Size { get; set; } }
}
//- Core/Store.More.cs
namespace App.Core;
public partial class Store { void Run() { $2First().$4Size = 1; } }
//- Other/Item.cs
namespace Other { public class @5Item { public int Size; } }
//- Web/Page.cs
using App.Core;
using Alien = Other.Item;
namespace App.Web {
    class Page : Core.$3Item {
        int Show(Store store, $5Alien alien) { return store.$2First().$4Size + base.$4Size + $4Size; }
    }
}
"#,
    );
}

#[test]
fn ruby() {
    check(
        r#"//- lib/base.rb
module Shop
  module Priced
    def @1price; end
  end
  class @2Item
    include Priced
    def initialize; @@3name = ""; end
    def @4empty?; end
  end
end
//- lib/more.rb
module Shop
  class Item
    def @5label; end
  end
  class Book < Item
    def show(@6price)
      $6price + self.$1price + $5label + @$3name if $4empty?
    end
  end
end
book = Shop::Book.new
book.$1price
other.$!price
"#,
    );
}

#[test]
fn php() {
    check(
        r#"//- src/Mail/Sender.php
<?php
namespace App\Mail;
trait Logs { function @1log() {} }
class @2Sender {
    use Logs;
    const @3LIMIT = 1;
    public static function @4make(): self { return new self(); }
}
//- src/Other/Sender.php
<?php
namespace Other;
class Sender { function log() {} }
//- src/Web/Form.php
<?php
namespace App\Web;
use App\Mail\Sender as Mailer;
class Form extends \App\Mail\$2Sender {
    private Mailer $@5mailer;
    function send($2Mailer $@6log) {
        $this->$5mailer->$1log($$6log, parent::$3LIMIT);
        Mailer::$4make()->$1log();
    }
}
"#,
    );
}

#[test]
fn swift() {
    check(
        r#"//- Sources/Shape.swift
protocol Shape { func @1area() -> Int }
struct @2Box { var @3side = 1 }
//- Sources/More.swift
extension Box: Shape {
    func @4twice() -> Box { return $2Box($3side: $3side * 2) }
}
func run(box: Box, shape: Shape) {
    let @5side = box.$4twice().$3side
    print($5side, shape.$1area())
}
"#,
    );
}

#[test]
fn tablegen() {
    check(
        r#"//- include/Target.td
class @1Inst<int @2size> { int @3Size = $2size; }
//- unrelated/Target.td
class Inst { int Size; }
//- lib/A/A.td
include "include/Target.td"
class Wide<int @4size, Inst other> : $1Inst<$4size> {
  let $3Size = other.$3Size;
}
let $3Size = 2 in
def @5ADD : Wide<4, ?>;
foreach @6i = [1, 2] in def : Pat<$5ADD, $6i>;
"#,
    );
}

#[test]
fn values_of_ir_belong_to_their_functions() {
    check(
        r#"//- a.ll
@@1x.y = global i32 0
define i32 @@2f(i32 %@3x.y) {
  %@4sum = add i32 %$3x.y, 1
  %@81 = load i32, ptr @x.$1y
  br label %$5done
@5done:
  ret i32 %$81
}
define i32 @g(i32 %@6x.y) {
  %@7sum = call i32 @$2f(i32 %$6x.y)
  ret i32 %$7sum
}
"#,
    );
}

#[test]
fn other_languages_have_scopes_and_includes() {
    check(
        r#"//- lib.lisp
(defun @1make-list-of (@2item-count) (list $2item-count))
(make-$1list-of 3)
//- a.f90
subroutine @3Solve(@4N)
  call $3SOLVE($4n)
end subroutine
//- lib/tools.sh
@5greet() { echo hi; }
//- run.sh
. lib/tools.sh
$5greet
//- alone.sh
$?5greet
"#,
    );
}

#[test]
fn type_parameters_and_operands_hide_what_is_global() {
    check(
        r#"//- A.java
class T {}
class @2K {}
class Box<@1T, U extends Map<Key, K>> { $1T item; $2K key; }
//- a.td
def imm;
def ADD : Inst<(ins imm:$$!imm)>;
"#,
    );
}

#[test]
fn repeats_of_a_value_within_a_huge_name_are_passed_over() {
    let huge = "1".repeat(1 << 20);
    check(&format!(
        "//- a.ll\ndefine i32 @f() {{\n  %x{huge} = add i32 0, 0\n  %@11 = add i32 0, 0\n  ret i32 %$11\n}}\n"
    ));
}

#[test]
fn shell_names_hold_marks_but_variables_do_not() {
    check(
        r#"//- a.sh
@1log::warn() { :; }
@2net.is-up() { :; }
warn() { :; }
@3base=x
$1log::warn
$2net.is-up "$$3base.txt" ${$3base:-y}
"#,
    );
}

#[test]
fn embedded_code_is_navigated_as_its_language() {
    check(
        r#"//- lamp.ts
export function @1glow() {}
//- Lamp.vue
<template><button id="dim" @click="$2dim()">{{ $1glow() }}</button></template>
<script setup lang="ts">
import { glow } from './lamp'
function @2dim() { return $1glow() }
</script>
<style>.dim {}</style>
//- soil.py
def @3sample(): ...
//- soil.ipynb
{"cells": [{"cell_type": "code", "source": [
  "from soil import sample\n",
  "def @4mean(@5rows):\n",
  "    return $5rows + $3sample()\n",
  "$4mean(1)"
]}]}
//- coins.y
%token @6COIN
%%
purse : $6COIN { $$ = $7add(); } ;
%%
int @7add(void) { return 0; }
//- main.c
int add(void);
int main(void) { return $7add(); }
"#,
    );
}

#[test]
fn elixir_julia_and_cython() {
    check(
        r#"//- a.ex
defmodule Kettle do
  def @1empty?(@2water), do: $2water == 0
  def boil(water), do: $1empty?(water)
end
//- b.ex
Kettle.$1empty?(1)
//- a.jl
function @3sow!(@4bed)
    $3sow!($4bed)
end
//- sieve.pxd
cdef int @5shake(int times)
//- mill.pyx
from sieve cimport shake
def grind(int @6turns):
    return $?5shake($6turns)
"#,
    );
}

#[test]
fn no_list_is_too_long_to_be_read() {
    let many =
        |item: &str| String::from_iter((0..500).map(|it| item.replace('#', &it.to_string())));
    check(&format!(
        "//- a.kt\ninterface Last {{ fun @1run() }}\nclass A : {}Last {{ fun a() = $1run() }}",
        many("B#, ")
    ));
    check(&format!(
        "//- a.td\nclass A {{ int @1size; }}\ndef B : C<{}0>, A {{ let $1size = 1; }}",
        many("#, ")
    ));
    check(&format!(
        "//- a.cs\n{}namespace Last {{ class @1A {{}} }}\n//- b.cs\nclass B : Last.$1A {{}}",
        many("namespace N# { class A {} }\n")
    ));
}

#[test]
fn imports_that_are_not_read_in_full_say_so() {
    let nested = format!("{}Pipe{}", "a.{".repeat(20), "}".repeat(20));
    for import in [nested, "a.".repeat(40) + "Pipe"] {
        let fixture = Fixture::new(&format!(
            "//- Use.scala\nimport {import}\nobject Use {{ def go(pipe: Pipe) = 1 }}"
        ));
        let (session, file) = (fixture.session(), fixture.files().next().unwrap());
        session.goto(&file, file.text.rfind("Pipe").unwrap() as u32).unwrap();
        assert!(session.take_notes().iter().any(Note::is_limit));
        session.includes(&file).unwrap();
        assert!(session.take_notes().iter().any(Note::is_limit));
    }
}

#[test]
fn a_name_that_is_too_long_says_so() {
    let name = "x".repeat(10_000);
    let fixture = Fixture::new(&format!("//- a.ll\ndeclare void @{name}()"));
    let (session, file) = (fixture.session(), fixture.files().next().unwrap());
    session.goto(&file, 20).unwrap();
    assert!(session.take_notes().iter().any(Note::is_limit));
}

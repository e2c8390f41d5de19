use crate::fixture::{Fixture, check};

const TARGETS: &str = r#"//- lib/Sparc/Formats.td
class Inst { let Namespace = "SP"; }
multiclass Pair<string suffix = "_x"> {
  def @2rr : Inst;
  def @3V # NAME # suffix : Inst;
}
multiclass Wide : Pair<"_y"> {
  foreach bits = [8, 16] in
    defm @4W # bits : Pair;
  def @7Any # !toupper(NAME) : Inst;
}
//- lib/Sparc/Instructions.td
def @0CSEL : Inst;
let Size = 4 in {
  defm @1ADD : Pair;
  defm @5SUB : Wide;
}
foreach i = 0-3 in def @6R # i : Inst;
multiclass Odd { def _V_ # !cast<string>(size) : Inst; }
defm @8LOAD : Odd;
def : Pat<($1ADDrr)>;
//- lib/Other/Other.td
class Inst { let Namespace = "Other"; }
def @9CSEL : Inst;
//- lib/Other/Lowering.cpp
int all[] = {SP::$0CSEL, Other::$9CSEL, SP::$1ADDrr, SP::$1VADD_x, SP::$5SUBrr, SP::$5VSUB_y,
             SP::$5SUBW16rr, SP::$6R3, SP::$8LOAD_V_M1, SP::$!R4, SP::$!ADDri, Other::$!ADDrr};
//- lib/Sparc/Lowering.cpp
using namespace SP;
int one = $1ADDrr;
"#;

/// The lines on which the target with this number is used for certain.
fn resolved_uses(source: &str, number: char) -> Vec<String> {
    let fixture = Fixture::new(source);
    let (session, target) = (fixture.session(), fixture.target(number));
    let answer = crate::Answer::resolved(target.clone());
    let search = session.search(&target.file, target.name(), &answer).unwrap();
    let mut found = Vec::new();
    for file in search.files().into_iter().map(|id| session.file(id).unwrap()) {
        let uses = session.uses_in(&file, &search).unwrap();
        let resolved = uses.iter().filter(|it| it.is_resolved);
        found.extend(resolved.map(|it| format!("{} {}", file.path, it.span.of(&file.text))));
    }
    found
}

#[test]
fn generated_names_lead_to_their_records() {
    check(TARGETS);
}

#[test]
fn each_defm_on_the_way_is_offered_and_then_the_def() {
    let fixture = Fixture::new(TARGETS);
    let file = fixture.files().find(|it| it.path == "lib/Other/Lowering.cpp").unwrap();
    let offset = file.text.find("SUBW16rr").unwrap() as u32;
    let targets = fixture.session().goto(&file, offset).unwrap().unwrap().targets;
    assert_eq!(targets.iter().filter_map(|it| fixture.number_of(it)).collect::<String>(), "542");
}

#[test]
fn records_lead_to_their_generated_names() {
    assert_eq!(
        resolved_uses(TARGETS, '0'),
        ["lib/Sparc/Instructions.td CSEL", "lib/Other/Lowering.cpp CSEL"]
    );
    let in_cxx = |number| {
        let uses = resolved_uses(TARGETS, number);
        let names = uses.iter().filter_map(|it| it.strip_prefix("lib/Other/Lowering.cpp "));
        names.collect::<Vec<_>>().join(" ")
    };
    assert_eq!(in_cxx('8'), "LOAD_V_M1");
    assert_eq!(in_cxx('1'), "ADDrr VADD_x");
    assert_eq!(in_cxx('2'), "ADDrr SUBrr SUBW16rr");
}

const INTRINSICS: &str = r#"//- include/IR/Intrinsics.td
def @1int_fma : Intrinsic<[]>;
def @2int_fma_wide : Intrinsic<[]>;
def @3int_vastart : Intrinsic<[], "llvm.va_start">;
//- include/IR/IntrinsicsArm.td
multiclass Sized { def _b : Intrinsic<[]>; }
defm @4int_arm_crc : Sized;
//- lib/Arm/Patterns.td
def : Pat<($1int_fma), ($4int_arm_crc_b)>;
//- lib/Fold.cpp
double fma(double);
int ids[] = {Intrinsic::$1fma, Intrinsic::$3vastart, llvm::Intrinsic::$4arm_crc_b, fma(1)};
const char *name = "llvm.$1fma.f64";
//- test/fma.ll
declare float @llvm.$1fma.f32(float)
define void @f() {
  call float @$1llvm.fma.f32(float 0.0)
  call float @llvm.$2fma.wide.v4f32(float 0.0)
  call void @llvm.$3va_start.p0(ptr null)
  call void @llvm.$4arm.crc.b()
}
"#;

#[test]
fn an_intrinsic_is_one_thing_in_three_languages() {
    check(INTRINSICS);
    let uses = [
        "include/IR/Intrinsics.td int_fma",
        "lib/Arm/Patterns.td int_fma",
        "lib/Fold.cpp fma",
        "test/fma.ll llvm.fma.f32",
        "test/fma.ll llvm.fma.f32",
    ];
    assert_eq!(resolved_uses(INTRINSICS, '1'), uses);
}

const OPTIONS: &str = r#"//- net/Kconfig
menu "Network"
config @1NET
	tristate "Networking"
config @264BIT
	depends on $1NET
endmenu
//- net/Makefile
obj-$($1CONFIG_NET) += core.o
//- net/core.c
#if defined($1CONFIG_NET_MODULE) || IS_ENABLED($2CONFIG_64BIT) || $!CONFIG_NONE
int NET;
#endif /* $1CONFIG_NET */
//- net/entry.S
#ifdef $1CONFIG_NET
#endif
"#;

#[test]
fn options_lead_to_kconfig_and_back() {
    check(OPTIONS);
    let uses = [
        "net/Kconfig NET",
        "net/Kconfig NET",
        "net/Makefile CONFIG_NET",
        "net/core.c CONFIG_NET_MODULE",
        "net/entry.S CONFIG_NET",
    ];
    assert_eq!(resolved_uses(OPTIONS, '1'), uses);
}

#[test]
fn calls_cross_between_c_and_assembly() {
    let source = r#"//- arch/arm/copy.S
ENTRY(@1copy_page)
	bl $3report
ENDPROC(copy_page)
//- arch/x86/copy.S
SYM_FUNC_START(@2copy_page)
	ret
SYM_FUNC_END(copy_page)
//- include/page.h
void copy_page(void *);
//- arch/x86/fault.c
#include "page.h"
void @3report(void) { $2copy_page(0); }
//- arch/arm/fault.c
void fault(void) { $1copy_page(0); }
//- arch/arm/own.c
static void @4copy_page(void) {}
void own(void) { $4copy_page(); }
"#;
    check(source);
    let uses = resolved_uses(source, '1');
    assert!(uses.contains(&"arch/x86/fault.c copy_page".to_owned()), "{uses:?}");
    assert!(!uses.contains(&"arch/arm/own.c copy_page".to_owned()), "{uses:?}");
}

#[test]
fn multiclasses_that_recur_end() {
    check(
        r#"//- A/A.td
multiclass Loop : Loop { defm a : Loop; defm b : Loop; }
def @1FIRST : Inst;
defm X : Loop;
//- use.cpp
int x = A::$1FIRST + A::$!Xab;
"#,
    );
}

/// The places that are listed as uses of the name where `text` first stands in the file at `path`.
fn uses_from(fixture: &Fixture, path: &str, text: &str) -> Vec<String> {
    let (session, file) = (fixture.session(), fixture.files().find(|it| it.path == path).unwrap());
    let offset = file.text.find(text).unwrap() as u32;
    let answer = session.goto(&file, offset).unwrap().unwrap();
    let name = session.name_at(&file, offset).unwrap().of(&file.text);
    let search = session.search(&file, name, &answer).unwrap();
    let mut found = Vec::new();
    for file in search.files().into_iter().map(|id| session.file(id).unwrap()) {
        let uses = session.uses_in(&file, &search).unwrap();
        found.extend(uses.iter().map(|it| format!("{} {}", file.path, it.span.of(&file.text))));
    }
    found
}

const OPCODES: &str = r#"//- include/Target/Target.td
class Standard { let Namespace = "TargetOpcode"; }
def @1COPY : Standard;
//- lib/Target/X86/X86.td
class Inst { let Namespace = "X86"; }
multiclass Binary { def 32rr : Inst; def 64rr : Inst; }
defm @2ADD : Binary;
def @3RET : Inst;
//- lib/Target/ARM/ARM.td
class Inst { let Namespace = "ARM"; }
def @4RET : Inst;
//- lib/Lowering.cpp
int all[] = {X86::ADD32rr, X86::ADD64rr, ISD::ADD};
//- test/add.mir
# RUN: llc -mtriple=i686-linux %s
---
name: add
tracksRegLiveness: true
body: |
  bb.0:
    %0:gr32 = $1COPY $edi
    %1:gr32 = frame-setup nsw $2ADD32rr %0, %0
    $3RET 0
//- test/Thumb2/return.mir
---
name: leave
body: |
  bb.0:
    $4RET
"#;

#[test]
fn opcodes_in_mir_lead_to_the_records_of_their_target() {
    check(OPCODES);
}

#[test]
fn a_pasted_name_has_its_origins_and_only_its_own_uses() {
    let fixture = Fixture::new(OPCODES);
    let origins = |name| {
        let origins = fixture.session().pasted_from(name).unwrap();
        origins.iter().map(|it| it.name()).collect::<Vec<_>>().join(" ")
    };
    let names = ["ADD32rr", "X86::ADD64rr", "ARM::ADD64rr", "ADD16rr", "RET"];
    assert_eq!(names.map(origins), ["ADD 32rr", "ADD 64rr", "", "", ""]);
    assert_eq!(
        uses_from(&fixture, "lib/Lowering.cpp", "ADD32rr"),
        ["lib/Target/X86/X86.td ADD", "lib/Lowering.cpp ADD32rr", "test/add.mir ADD32rr"]
    );
}

#[test]
fn a_pasted_name_is_found_although_a_program_defines_it() {
    let fixture = Fixture::new(
        r#"//- A/Formats.td
multiclass Vector<string size> { def V # NAME # rr; def "X" # size # NAME; }
multiclass Packed { defm P # NAME : Vector<"8">; }
//- A/Instructions.td
defm ADD : Vector<"32">;
defm SUB : Packed;
foreach i = 0-3000 in def REG # i;
//- B/Instructions.td
multiclass Vector { def ri; }
defm ADD : Vector;
//- names.c
int VADDrr, X32ADD, VPSUBrr, ADDri, REG3000, VADDri;
"#,
    );
    let origins = |name| {
        let origins = fixture.session().pasted_from(name).unwrap();
        origins.iter().map(|it| it.name()).collect::<Vec<_>>().join(" ")
    };
    let names = ["VADDrr", "X32ADD", "VPSUBrr", "ADDri", "REG3000", "VADDri"];
    assert_eq!(names.map(origins), ["ADD V", "ADD X", "SUB P V", "ADD ri", "REG", ""]);
}

#[test]
fn a_foreach_that_is_too_long_leaves_a_note() {
    let fixture = Fixture::new("//- A.td\nforeach i = 0-4000000000 in def REG # i;\n");
    let session = fixture.session();
    assert!(session.pasted_from("REG3999999999").unwrap().is_empty());
    assert!(session.take_notes().iter().any(crate::Note::is_limit));
}

#[test]
fn an_intrinsic_is_found_whatever_the_length_of_its_types() {
    let types = ".f32".repeat(100);
    check(&format!("{INTRINSICS}declare float @llvm.$1fma{types}(float)\n"));
}

const DEVICES: &str = r#"//- Documentation/devicetree/bindings/uart.yaml
properties:
  compatible:
    oneOf:
      - const: @2acme,uart
      - enum:
          - @3acme,uart-v2
  acme,uart: true
examples:
  - |
    serial { compatible = "acme,uart"; };
//- Documentation/devicetree/bindings/clock.txt
Example:
    serial { compatible = "acme,uart"; };
//- drivers/early.c
OF_EARLYCON_DECLARE(uart, "acme,uart", setup);
//- drivers/uart.c
struct of_device_id ids[] = { { .compatible = "@1acme,uart" }, { .compatible = "acme,uart.1" } };
//- board.dts
/ { serial { compatible = "$3acme,uart-v2",
        "acme,$1uart", "$!acme,none"; label = "acme,uart"; }; };
"#;

#[test]
fn a_compatible_string_leads_to_its_driver_and_its_binding() {
    check(DEVICES);
    let fixture = Fixture::new(DEVICES);
    let file = fixture.files().last().unwrap();
    let goto = |text| fixture.session().goto(&file, file.text.rfind(text).unwrap() as u32).unwrap();
    let targets = goto("acme,uart\", ").unwrap().targets;
    let numbers: String = targets.iter().map(|it| fixture.number_of(it).unwrap_or('?')).collect();
    assert_eq!(numbers, "12?");
    assert!(goto("acme,uart\";").is_none());
    let uses = uses_from(&fixture, "drivers/uart.c", "acme,uart");
    let files: Vec<_> = uses.iter().map(|it| it.rsplit(['/', ' ']).nth(1).unwrap()).collect();
    assert_eq!(files, ["uart.yaml", "uart.yaml", "clock.txt", "early.c", "uart.c", "board.dts"]);
}

#[test]
fn a_compatible_string_is_known_however_far_its_statement_began() {
    let (strings, items) = ("\"acme,other\", ".repeat(1000), "acme,other, ".repeat(1000));
    let fixture = Fixture::new(&format!(
        "//- dts/bindings/uart.yaml
compatible:

  enum: [ {items}acme,uart ]
other:
  enum: [ acme,uart ]
//- board.dts
/ {{ serial {{ compatible = {strings}\"acme,uart\"; label = \"acme,uart\"; }}; }};
"
    ));
    let uses = uses_from(&fixture, "board.dts", "acme,uart");
    assert_eq!(uses, ["dts/bindings/uart.yaml acme,uart", "board.dts acme,uart"]);
    assert_eq!(uses_from(&fixture, "board.dts", "acme,other").len(), 2000);
}

//! The commands that follow a name.

use serde_json::json;

use crate::sandbox::{Run, Sandbox};

const METER: &str = "\
struct Meter { int level; };
struct Tank { int level; };
int fill(Meter *meter, Tank *tank) {
  meter->level = tank->level; // \u{1b}[2J
  return meter->level + unknown()->level;
}
";
const PATH: &str = "a:1/meter.cpp";

fn sandbox() -> Sandbox {
    Sandbox::indexed(&[(PATH, METER)])
}

#[test]
fn goto_takes_a_path_with_colons_from_the_root_or_from_here() {
    let sandbox = sandbox();
    let expected = "a:1/meter.cpp:2:19:[member, resolved] struct Tank { int level; };\n";
    assert_eq!(sandbox.run(&["goto", "a:1/meter.cpp:4:26"]).succeeded(), expected);
    let mut from_below = sandbox.command(&["goto", "meter.cpp:4:24"]);
    let printed = Run::of(from_below.current_dir(sandbox.source().join("a:1"))).succeeded();
    assert_eq!(format!("a:1/{printed}"), expected);

    let target = &sandbox.json(&["goto", "./a:1/meter.cpp:4:10"])[0];
    assert_eq!((&target["path"], &target["line"]), (&json!(PATH), &json!(1)));
    assert_eq!(target["certainty"], "resolved");
    assert_eq!(sandbox.json(&["goto", "a:1/meter.cpp:5:36"])[0]["certainty"], "by_name");
    assert_eq!(sandbox.json(&["type-of", "a:1/meter.cpp:4:18"])[0]["qualified_name"], "Tank");
}

#[test]
fn uses_say_their_role_and_how_they_were_found() {
    let sandbox = sandbox();
    let expected = "\
a:1/meter.cpp:1:20:[definition, resolved] struct Meter { int level; };
a:1/meter.cpp:4:10:[write, resolved]   meter->level = tank->level; // \\x1b[2J
a:1/meter.cpp:5:17:[other, resolved]   return meter->level + unknown()->level;
a:1/meter.cpp:5:36:[other, by name]   return meter->level + unknown()->level;
";
    assert_eq!(sandbox.run(&["uses", "a:1/meter.cpp:1:20"]).succeeded(), expected);
    let last = &sandbox.json(&["uses", "a:1/meter.cpp:4:10"])[3];
    assert_eq!((&last["line"], &last["certainty"]), (&json!(5), &json!("by_name")));
}

#[cfg(unix)]
#[test]
fn a_terminal_gets_groups() {
    let sandbox = sandbox();
    let shown = sandbox.in_terminal(&["uses", "a:1/meter.cpp:2:19"]);
    let expected = "\
Definitions, resolved: 1
a:1/meter.cpp
2:struct Tank { int level; };

Other uses, resolved: 1
a:1/meter.cpp
4:  meter->level = tank->level; // \\x1b[2J in fill()

Other uses, by name only: 1
a:1/meter.cpp
5:  return meter->level + unknown()->level; in fill()
";
    assert_eq!(shown, expected);
    assert_eq!(
        sandbox.in_terminal(&["goto", "a:1/meter.cpp:4:24"]),
        "a:1/meter.cpp:2:19: Tank::level  member, resolved\n    struct Tank { int level; };\n"
    );
}

#[test]
fn nothing_found_is_one_and_a_bad_position_two() {
    let sandbox = sandbox();
    let run = sandbox.run(&["goto", "a:1/meter.cpp:5:25", "--json"]);
    assert_eq!((run.code, run.stdout.as_str()), (Some(1), "[]\n"));
    for command in ["goto", "uses"] {
        for (position, cause) in [
            ("a:1/meter.cpp:4", "a:1/meter.cpp:4:24 Tank::level"),
            ("a:1/meter.cpp:4:x", "PATH:LINE:COLUMN"),
            ("a:1/meter.cpp:99:1", "99"),
            ("a:1/meter.cpp:4:1", "name"),
            ("gone.c:1:1", "gone.c"),
        ] {
            sandbox.run(&[command, position]).failed_with(cause);
        }
    }
}

#[test]
fn a_target_may_be_a_name_or_a_line_and_an_ambiguous_one_lists_its_meanings() {
    let sandbox = sandbox();
    let by_position = sandbox.run(&["uses", "a:1/meter.cpp:1:20"]).succeeded();
    assert_eq!(sandbox.run(&["uses", "Meter::level"]).succeeded(), by_position);
    assert_eq!(sandbox.run(&["goto", "level"]).succeeded().lines().count(), 2);
    sandbox.run(&["uses", "level"]).failed_with("a:1/meter.cpp:2:19 Tank::level");
    assert_eq!(
        sandbox.run(&["hover", "a:1/meter.cpp:3"]).succeeded(),
        "a:1/meter.cpp:3:5: fill  function, resolved\n\nint fill(Meter *meter, Tank *tank)\n"
    );
    assert_eq!(sandbox.json(&["hover", "Tank"])["target"]["line"], 2);
    sandbox.run(&["goto", "fill", "--arch", "vax"]).failed_with("no architecture vax");
}

const JOBS: &str = "\
struct Job { virtual void run() = 0; };
void work(int n) { work(n - 1); }
struct Print : Job { void run() override { work(1); } };
void start(Job &job) { job.run(); }
";

#[test]
fn uses_take_a_family_a_role_and_a_path() {
    let other = "#include \"../jobs.h\"\nvoid again(Print &print) { print.run(); }\n";
    let sandbox = Sandbox::indexed(&[("jobs.h", JOBS), ("lib/again.cpp", other)]);
    let places = |more: &[&str]| {
        let printed = sandbox.run(&[&["uses", "Job::run"], more].concat()).succeeded();
        printed.lines().map(|line| line.split(":[").next().unwrap()).collect::<Vec<_>>().join(" ")
    };
    assert_eq!(places(&["--family"]), "jobs.h:3:27 jobs.h:1:27 jobs.h:4:28 lib/again.cpp:2:34");
    assert_eq!(places(&["--family", "--role", "call", "--path", "*.h"]), "jobs.h:4:28");
    sandbox.run(&["uses", "work", "--role", "reader"]).failed_with("declaration, call");
}

#[test]
fn trees_have_a_depth_and_say_where_they_recur() {
    let sandbox = Sandbox::indexed(&[("jobs.cpp", JOBS)]);
    let expected = "\
jobs.cpp:2:20:[depth 1, resolved, recursive] work: void work(int n) { work(n - 1); }
jobs.cpp:3:44:[depth 1, resolved] Print::run: struct Print : Job { void run() override { work(1); } };
jobs.cpp:4:28:[depth 2, by name] start: void start(Job &job) { job.run(); }
";
    assert_eq!(sandbox.run(&["callers", "work", "--depth", "3"]).succeeded(), expected);
    #[cfg(unix)]
    assert_eq!(
        sandbox.in_terminal(&["callers", "work", "--depth", "3"]),
        "work  jobs.cpp:2  recursive\nPrint::run  jobs.cpp:3\n  start  jobs.cpp:4  by name\n"
    );
    for (command, target, first) in [
        ("callees", "start", "Job::run"),
        ("overrides", "Job::run", "Print::run"),
        ("derived", "Job", "Print"),
        ("bases", "Print", "Job"),
        ("implementations", "Job::run", "Print::run"),
    ] {
        assert_eq!(sandbox.json(&[command, target])[0]["qualified_name"], first);
    }
    assert_eq!(sandbox.run(&["bases", "Job"]).code, Some(1));
}

#[test]
fn a_trait_has_its_implementations_and_notes_those_for_outside_types() {
    let root = "\
mod round;
pub trait Shape { fn area(&self) -> u32 { 0 } }
pub trait Solid: Shape {}
impl<T: Shape> Shape for Box<T> { fn area(&self) -> u32 { 1 } }
";
    let round = "\
use crate::Shape as Flat;
struct Disc;
impl Flat for Disc { fn area(&self) -> u32 { 3 } }
struct Field;
impl Field { fn area(&self) -> u32 { 9 } }
";
    let sandbox = Sandbox::indexed(&[("src/lib.rs", root), ("src/round.rs", round)]);
    let names = |command, target| {
        let found = sandbox.json(&[command, target]);
        json!(Vec::from_iter(found.as_array().unwrap().iter().map(|it| &it["qualified_name"])))
    };
    assert_eq!(names("derived", "Shape"), json!(["Solid", "Disc"]));
    assert_eq!(names("overrides", "Shape::area"), json!(["Box::area", "Disc::area"]));
    let run = sandbox.run(&["derived", "Shape"]);
    assert!(run.stderr.contains("src/lib.rs also implements Shape for Box<T>"), "{run:?}");
}

#[test]
fn a_name_from_outside_says_so_and_offers_no_namesake() {
    let sandbox =
        Sandbox::indexed(&[("a.py", "import math\nmath.log(1)\n"), ("b.py", "def log(): ...\n")]);
    for command in ["goto", "hover"] {
        let run = sandbox.run(&[command, "a.py:2:6"]);
        assert_eq!((run.code, run.stdout.as_str()), (Some(1), ""));
        assert_eq!(run.stderr, "note: log comes from outside the index\n");
    }
}

#[test]
fn path_names_each_function_or_says_that_there_is_none() {
    let sandbox = Sandbox::indexed(&[("jobs.cpp", JOBS)]);
    let expected = "\
jobs.cpp:4:6: start
jobs.cpp:3:27: Print::run  called at jobs.cpp:4, via Job::run
jobs.cpp:2:6: work  called at jobs.cpp:3
";
    assert_eq!(sandbox.run(&["path", "start", "./jobs.cpp:2"]).succeeded(), expected);
    let steps = sandbox.json(&["path", "start", "work"]);
    let keys = |step: usize| json!(["name", "path", "line", "via"].map(|key| &steps[step][key]));
    assert_eq!(keys(0), json!(["start", "jobs.cpp", 4, null]));
    assert_eq!(keys(1), json!(["run", "jobs.cpp", 3, "Job::run"]));

    let none = sandbox.run(&["path", "work", "start"]);
    assert!(none.code == Some(1) && none.stderr.contains("no chain of calls"), "{none:?}");
    sandbox.run(&["path", "start", "work", "--timeout", "0"]).failed_with("stopped");
}

/// A field of a protocol buffer that is shorter than 128 bytes.
fn field(number: u8, content: &[u8]) -> Vec<u8> {
    [&[number << 3 | 2, content.len() as u8], content].concat()
}

/// Says of `a.c` that what stands at 3:9 is defined at 2:5.
pub(crate) fn scip_index() -> Vec<u8> {
    let symbol = field(2, b"test . . . far.");
    let definition = [&field(1, &[1, 4, 7])[..], &symbol, &[3 << 3, 1]].concat();
    let reference = [field(1, &[2, 8, 12]), symbol].concat();
    let document = [field(1, b"a.c"), field(2, &definition), field(2, &reference)].concat();
    field(2, &document)
}

#[test]
fn a_scip_index_wins_and_a_faulty_one_is_named() {
    let sandbox = Sandbox::new(&[("a.c", "int near;\nint far;\nint x = near;\n")]);
    sandbox.write("../index.scip", scip_index());
    let report = sandbox.run(&["index", "--scip", "../index.scip"]).succeeded();
    assert!(report.contains("Imported 1 file"), "{report}");
    let target = &sandbox.json(&["goto", "a.c:3:9"])[0];
    assert_eq!((&target["line"], &target["certainty"]), (&json!(2), &json!("precise")));

    sandbox.run(&["index", "--scip", "gone.scip"]).failed_with("gone.scip");
    sandbox.run(&["index", "--scip", "a.c"]).failed_with("a.c");
}

#[test]
fn mcp_with_data_needs_an_index_and_ends_with_its_input() {
    let sandbox = Sandbox::new(&[(PATH, METER)]);
    sandbox.run(&["mcp"]).failed_with("fathom index");
    sandbox.index();
    assert_eq!(sandbox.run(&["mcp"]).succeeded(), "");
}

//! Definitions, uses and trees in the native API.

use serde_json::json;

use crate::common::{Site, each};

const SHAPES: &str = "\
struct Shape {
  /// How much it covers.
  virtual int area() { return 0; }
  int sides;
};
struct Square : Shape {
  int area() override { return 4; }
};
struct Field {
  int area() { return 9; }
};
";
const MAIN: &str = "\
#include \"shapes.h\"
int total(Shape &shape, Field &field) {
  shape.sides = 3;
  return shape.area() + field.area() + shape.sides;
}
int guess() { return unknown().area(); }
";
const CALL: &str = "path=main.cpp&line=4&column=16";

fn site() -> Site {
    Site::new(&[("shapes.h", SHAPES), ("main.cpp", MAIN)])
}

#[test]
fn goto_and_hover_tell_apart_what_is_spelled_alike() {
    let site = site();
    let target = json!({
        "path": "shapes.h", "line": 3, "column": 15, "end_line": 3, "name": "area",
        "qualified_name": "Shape::area", "kind": "function", "is_declaration": false,
        "text": "  virtual int area() { return 0; }", "certainty": "resolved",
    });
    assert_eq!(site.native(&format!("goto?{CALL}"))["items"][0], target);
    assert_eq!(site.native("goto?path=/main.cpp&line=4&column=33")["items"][0]["line"], 10);
    assert_eq!(
        site.native("goto?path=main.cpp&line=6&column=32")["items"][0]["certainty"],
        "by_name"
    );
    assert_eq!(site.native("goto?path=main.cpp&line=6&column=22")["items"], json!([]));
    assert_eq!(each(&site.native("definitions?name=Square::area")["items"], "line"), [7]);

    let hover = site.native(&format!("hover?{CALL}"));
    assert_eq!(
        (&hover["target"], &hover["documentation"]),
        (&target, &json!("How much it covers."))
    );
    assert_eq!(site.native("hover?path=main.cpp&line=6&column=22")["target"], json!(null));
}

#[test]
fn uses_come_by_role_with_the_guesses_last() {
    let site = site();
    let uses = site.native(&format!("uses?{CALL}"));
    assert_eq!(uses["target"]["qualified_name"], "Shape::area");
    assert_eq!(each(&uses["items"], "line"), [3, 4, 6]);
    assert_eq!(each(&uses["items"], "certainty"), ["resolved", "resolved", "by_name"]);

    let page = site.native("uses?path=shapes.h&line=4&column=7&offset=1&limit=1");
    let write = json!({
        "path": "main.cpp", "line": 3, "column": 9, "text": "  shape.sides = 3;", "ranges": [[8, 13]],
        "scope": "total", "role": "write", "certainty": "resolved",
    });
    assert_eq!((&page["items"], &page["next_offset"]), (&json!([write]), &json!(2)));
}

#[test]
fn trees_and_includers() {
    let site = site();
    let related = |place: &str, relation: &str| {
        let answer = site.native(&format!("related?{place}&relation={relation}"));
        each(&answer["items"], "qualified_name")
    };
    assert_eq!(related(CALL, "callers"), ["total", "guess"]);
    assert_eq!(related(CALL, "overrides"), ["Square::area"]);
    assert_eq!(related("path=main.cpp&line=2&column=5", "callees"), ["Shape::area", "Field::area"]);
    assert_eq!(related("path=shapes.h&line=6&column=8", "bases"), ["Shape"]);
    assert_eq!(related("path=shapes.h&line=1&column=8", "derived"), ["Square"]);
    assert_eq!(each(&site.native("includers?path=shapes.h")["items"], "path"), ["main.cpp"]);
}

#[test]
fn uses_are_filtered_and_counted() {
    let site = site();
    let family = site.native("uses?name=Square::area&family=true&role=call&within=*.cpp");
    assert_eq!(each(&family["family"], "qualified_name"), ["Shape::area", "Square::area"]);
    assert_eq!(each(&family["items"], "line"), [4, 6]);
    let roles = json!([{ "role": "call", "count": 2 }]);
    assert_eq!(
        family["counts"],
        json!({ "resolved": 1, "by_name": 1, "folders": [], "roles": roles })
    );
}

#[test]
fn deeper_trees_and_paths() {
    let site = site();
    site.write(
        "top.cpp",
        "#include \"shapes.h\"\nint top(Shape &s, Field &f) { return total(s, f); }\n",
    );
    site.update();
    let tree = site.native("related?name=Field::area&relation=callers&depth=2");
    assert_eq!(each(&tree["items"], "name"), ["total", "top", "guess"]);
    assert_eq!(each(&tree["items"], "depth"), [1, 2, 1]);
    let path = site.native("path?from=main.cpp:2&to=Square::area");
    assert_eq!(each(&path["items"], "via"), [json!(null), json!("Shape::area")]);
}

#[test]
fn an_architecture_comes_first() {
    let setup = "void setup(void) {}\n";
    let site = Site::new(&[("arch/arm/a.c", setup), ("arch/mips/a.c", setup)]);
    assert_eq!(site.native("architectures"), json!(["arm", "mips"]));
    for endpoint in ["goto", "definitions"] {
        let found = site.native(&format!("{endpoint}?name=setup&arch=mips"));
        assert_eq!(each(&found["items"], "path"), ["arch/mips/a.c", "arch/arm/a.c"]);
    }
}

#[test]
fn a_name_from_outside_says_so_and_offers_no_namesake() {
    let site = Site::new(&[("a.py", "import math\nmath.log(1)\n"), ("b.py", "def log(): ...\n")]);
    for (endpoint, paths) in [("goto", &[][..]), ("uses", &["a.py"])] {
        let answer = site.native(&format!("{endpoint}?path=a.py&line=2&column=6"));
        assert_eq!(each(&answer["items"], "path"), paths);
        assert_eq!(answer["is_external"], true);
        assert_eq!(answer["notes"], json!(["log comes from outside the index"]));
    }
}

#[test]
fn bad_positions_are_named() {
    let site = site();
    for (target, status, cause) in [
        ("goto?path=main.cpp&line=4", 400, "main.cpp:4:31 Field::area"),
        ("goto?path=main.cpp", 400, "`line`"),
        ("uses?name=area", 400, "3 meanings"),
        ("uses?name=total&role=reader", 400, "declaration, call"),
        ("hover?name=total&arch=vax", 400, "vax"),
        ("related?name=total&relation=callers&depth=0", 400, "depth"),
        ("path?from=total", 400, "`to`"),
        ("goto?path=main.cpp&line=99&column=1", 400, "99"),
        ("hover?path=main.cpp&line=0&column=0", 400, "main.cpp"),
        ("uses?path=main.cpp&line=4&column=1", 400, "name"),
        ("uses?path=main.cpp&line=4&column=4294967295", 400, "main.cpp"),
        ("uses?path=gone.cpp&line=1&column=1", 404, "gone.cpp"),
        ("related?path=main.cpp&line=2&column=5&relation=kin", 400, "callers, callees"),
    ] {
        site.assert_refuses(&format!("/api/fathom/v1/{target}"), status, cause);
    }
}

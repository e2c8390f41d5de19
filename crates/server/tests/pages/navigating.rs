//! From a name to its definition, its uses and its relatives.

use std::num::NonZeroU64;

use crate::common::{Site, git};
use crate::{Page, location};

const SHAPES_H: &str = r#"struct Shape {
  /// How much it covers, if <b>a & b</b> are its sides.
  virtual int area() const;
};
struct Square : Shape { int area() const override; };
struct Tile : Square {};
extern int total;
int add(int amount);
"#;

const SHAPES_CPP: &str = r#"#include "shapes.h"
int total;
int Shape::area() const { return 0; }
int Square::area() const { return 4; }
int add(int amount) {
  total += amount;
  return total;
}
"#;

const MAIN_CPP: &str = r#"#include <shapes.h>
#include <stdio.h>
int even(int n);
int odd(int n) { return add(n) + even(n - 1); }
int even(int n) { return odd(n - 1); }
int measure(Shape &shape) { return add(shape.area()) + add(1); /* <i> */ }
int guess() { return unknown().area() + printf("x"); }
int main() { return even(2) + guess(); }
"#;

const FILES: &[(&str, &str)] =
    &[("lib/shapes.h", SHAPES_H), ("lib/shapes.cpp", SHAPES_CPP), ("app/main.cpp", MAIN_CPP)];

/// The address of a page about the first `name` in a line of one of [`FILES`].
fn about(route: &str, path: &str, line: usize, name: &str) -> String {
    let (_, text) = FILES.iter().find(|(known, _)| *known == path).unwrap();
    let column = text.lines().nth(line - 1).unwrap().find(name).unwrap() + 1;
    format!("/{route}/{path}?line={line}&column={column}")
}

fn in_main(route: &str, line: usize, name: &str) -> String {
    about(route, "app/main.cpp", line, name)
}

/// The page on which the last node with this name is opened or closed.
fn toggle(site: &Site, page: &Page, name: &str) -> Page {
    let hrefs = page.values(&format!(".twist[aria-label$=' {name}']"), "href");
    Page::at(site, hrefs.last().unwrap().split('#').next().unwrap())
}

fn relatives(page: &Page) -> Vec<String> {
    page.values(".relatives li li .name", "title").into_iter().map(str::to_owned).collect()
}

#[test]
fn goto_leads_to_the_definition_the_declaration_and_the_included_file() {
    let site = Site::new(FILES);
    let call = in_main("goto", 4, "add");
    assert_eq!(location(&site, &format!("{call}&to=definition")), "/xref/lib/shapes.cpp#5");
    assert_eq!(location(&site, &format!("{call}&to=declaration")), "/xref/lib/shapes.h#8");
    assert_eq!(location(&site, &about("goto", "lib/shapes.cpp", 5, "add")), "/xref/lib/shapes.h#8");
    assert_eq!(location(&site, &about("goto", "lib/shapes.h", 8, "add")), "/xref/lib/shapes.cpp#5");
    let include = format!("/source{}", in_main("goto", 1, "<"));
    assert_eq!(location(&site, &include), "/source/xref/lib/shapes.h");
}

#[test]
fn guesses_are_listed_and_marked() {
    let site = Site::new(FILES);
    let list = Page::at(&site, &in_main("goto", 7, "area"));
    let names = list.texts(".candidates .name");
    assert!(["Shape::area", "Square::area"].iter().all(|name| names.contains(&name.to_string())));
    assert_eq!(list.all(".candidates .guess").len(), names.len());

    let menu = Page::at(&site, &in_main("ui/name", 7, "area"));
    assert_eq!(menu.texts(".candidate code"), names);
    assert_eq!(menu.all(".candidate .guess").len(), names.len());
    assert_eq!(menu.texts(".name-card .tag"), ["matched by name only"]);
}

#[test]
fn a_jump_to_a_lone_guess_is_marked() {
    let site = Site::new(&[(
        "a.cpp",
        "struct A { int size() { return 1; } };\nint f() { return g().size(); }\n",
    )]);
    assert_eq!(location(&site, "/goto/a.cpp?line=2&column=22"), "/xref/a.cpp?by=name#1");
}

#[test]
fn a_function_in_a_namespace_is_no_method() {
    let site = Site::new(&[
        ("n.hpp", "namespace n { int f(); }\n"),
        ("n.cpp", "#include \"n.hpp\"\nint n::f() { return 1; }\n"),
    ]);
    let tabs = Page::at(&site, "/uses/n.cpp?line=2&column=8").texts(".tabs a");
    assert_eq!(tabs, ["Definitions", "Uses", "Callers", "Callees", "Path to…"]);
}

#[test]
fn what_the_index_lacks_is_said_and_can_be_searched_for() {
    let site = Site::new(FILES);
    for (line, start, name) in [(7, "printf", "printf"), (2, "<", "stdio.h")] {
        let page = Page::at(&site, &in_main("goto", line, start));
        assert_eq!(page.texts("h1"), [format!("Definitions of {name}")]);
        assert_eq!(page.link(".outcome a", "Search"), format!("/search?full={name}&xrd=1"));
    }
    assert_eq!(relatives(&Page::at(&site, &in_main("related", 7, "printf"))), ["guess"]);
}

#[test]
fn the_card_and_the_menu_suit_the_name() {
    let site = Site::new(FILES);
    let method = Page::at(&site, &in_main("ui/name", 6, "area"));
    assert_eq!(method.texts(".name-card pre"), ["int Shape::area() const"]);
    assert_eq!(
        method.texts(".documentation"),
        ["How much it covers, if <b>a & b</b> are its sides."]
    );
    assert_eq!(method.texts(".whereabouts"), ["function lib/shapes.cpp:3 resolved"]);
    assert_eq!(method.texts("[data-slot=places] a"), ["Go to declaration D"]);

    let relations = |page: &Page| page.texts("[data-slot=relations] a");
    assert_eq!(relations(&method), ["Callers <", "Callees >", "Overrides", "Base methods"]);
    let class = Page::at(&site, &in_main("ui/name", 6, "Shape"));
    assert_eq!(relations(&class), ["Bases", "Derived classes"]);
    assert_eq!(relations(&Page::at(&site, &in_main("ui/name", 6, "shape"))), ["Type"]);
}

#[test]
fn uses_are_split_by_role_and_certainty() {
    let site = Site::new(FILES);
    let variable = Page::at(&site, &about("uses", "lib/shapes.cpp", 7, "total"));
    assert_eq!(variable.texts(".group"), ["Definitions and declarations", "Writes", "Other uses"]);
    assert_eq!(variable.texts("#resolved-2 .row"), ["6 total += amount; in add()"]);

    let function = Page::at(&site, &in_main("uses", 4, "add"));
    assert_eq!(function.texts("#resolved-1 td.f"), ["main.cpp"]);
    assert_eq!(function.texts("#resolved-1 .scope"), ["in odd()", "in measure()"]);
    assert_eq!(function.all("#resolved-1 .row b").len(), 3);
    assert!(function.texts("#resolved-1 .row")[1].contains("/* <i> */"));

    let method = Page::at(&site, &in_main("uses", 6, "area"));
    assert_eq!(method.texts("#resolved-1 .scope"), ["in measure()"]);
    assert_eq!(method.texts("#by-name-1 h2"), ["Calls matched by name only"]);
    assert_eq!(method.values("#by-name-1 a.s", "href"), ["/xref/app/main.cpp#7"]);
}

/// `busy`, in the first line, and `count` functions that call it.
fn crowd(count: usize) -> String {
    let callers = (0..count).map(|number| format!("void caller_{number}(void) {{ busy(); }}\n"));
    std::iter::once("void busy(void) {}\n".to_owned()).chain(callers).collect()
}

#[test]
fn long_lists_are_paged_and_lose_nothing() {
    let site = Site::new(&[("crowd.c", crowd(250))]);
    let first = Page::at(&site, "/uses/crowd.c?line=1&column=6");
    let second = first.follow(&site, ".pager a", "Next");
    assert_eq!([first.all("a.s").len(), second.all("a.s").len()], [200, 51]);
    assert_eq!(second.texts(".facets a"), ["Definitions 1", "Calls 250"]);
    assert_eq!(second.follow(&site, ".facets a", "Definitions").all("#resolved-0").len(), 1);
    assert_eq!(Page::at(&site, "/uses/crowd.c?line=1&column=6&start=9999").all("a.s").len(), 51);

    let mut tree = Page::at(&site, "/related/crowd.c?line=1&column=6");
    for shown in [30, 130, 230] {
        assert_eq!(relatives(&tree).len(), shown);
        assert_eq!(tree.texts(".afterword"), [format!("{} more. Show more", 250 - shown)]);
        tree = tree.follow(&site, ".more", "Show more");
    }
    assert_eq!([relatives(&tree).len(), tree.all(".node").len()], [250, 251]);
}

#[test]
fn an_answer_that_ran_out_of_time_says_so() {
    let files: Vec<_> = (0..100).map(|n| (format!("{n}.c"), crowd(300))).collect();
    let files: Vec<_> = files.iter().map(|(path, text)| (path.as_str(), text)).collect();
    let site =
        Site::configured(&files, |config| config.server.query_milliseconds = NonZeroU64::new(1));
    for route in ["uses", "related"] {
        let page = Page::at(&site, &format!("/{route}/0.c?line=1&column=6"));
        assert!(page.texts(".notice")[0].contains("cut short at its limit"), "{route}");
    }
}

#[test]
fn a_tree_opens_level_by_level_and_stops_at_recursion() {
    let site = Site::new(FILES);
    let top = Page::at(&site, &format!("{}&relation=callers", in_main("related", 4, "add")));
    assert_eq!(relatives(&top), ["odd", "measure"]);
    assert_eq!(top.values(".calls a", "href"), ["/xref/app/main.cpp#4", "/xref/app/main.cpp#6"]);

    let open = toggle(&site, &toggle(&site, &top, "odd"), "even");
    assert_eq!(relatives(&open), ["odd", "even", "odd", "main", "measure"]);
    assert_eq!(open.texts(".relatives .tag"), ["recursive"]);
    assert_eq!(open.all(".twist[aria-label$=' odd']").len(), 1);
    assert_eq!(open.texts(".node .label"), ["add", "odd", "measure", "even", "main"]);
    assert_eq!([open.all(".edge").len(), open.all(".edge.extra").len()], [5, 1]);
    assert_eq!(open.values(".node.root a", "href"), ["/xref/lib/shapes.cpp#5"]);
    assert_eq!(toggle(&site, &open, "main").texts(".afterword"), ["No callers."]);
    assert_eq!(toggle(&site, &open, "odd").values(".twist", "href"), top.values(".twist", "href"));

    site.write("app/more.cpp", "#include <shapes.h>\nint late() { return add(2); }\n");
    site.update();
    assert_eq!(relatives(&top.follow(&site, ".tabs a", "Callers")), ["odd", "measure", "late"]);
}

#[test]
fn every_relation_has_its_tree() {
    let site = Site::new(FILES);
    let class = Page::at(&site, &about("uses", "lib/shapes.h", 5, "Square"));
    assert_eq!(relatives(&class.follow(&site, ".tabs a", "Bases")), ["Shape"]);
    assert_eq!(relatives(&class.follow(&site, ".tabs a", "Derived")), ["Tile"]);

    let method = Page::at(&site, &in_main("uses", 6, "area"));
    let overrides = method.follow(&site, ".tabs a", "Overrides");
    assert_eq!(relatives(&overrides), ["Square::area"]);
    let restarted = overrides.follow(&site, ".restart", "Start here");
    assert_eq!(relatives(&restarted.follow(&site, ".tabs a", "Base methods")), ["Shape::area"]);

    let callers = method.follow(&site, ".tabs a", "Callers");
    assert_eq!(relatives(&callers), ["measure", "guess"]);
    assert_eq!([".relatives .guess", ".edge.by-name"].map(|it| callers.all(it).len()), [1, 1]);
    let callees = Page::at(&site, &format!("{}&relation=callees", in_main("related", 8, "main")));
    assert_eq!(relatives(&callees), ["even", "guess"]);
}

#[test]
fn a_name_or_a_line_leads_to_its_page_and_an_ambiguous_name_to_a_choice() {
    let site = Site::new(FILES);
    assert_eq!(
        location(&site, "/uses?name=add&role=call"),
        about("uses", "lib/shapes.cpp", 5, "add") + "&role=call"
    );
    assert_eq!(Page::at(&site, "/uses/lib/shapes.cpp?line=5").texts("h1"), ["Uses of add"]);
    let choice = Page::at(&site, "/related?name=area&relation=overrides");
    assert_eq!(choice.texts(".candidates .name"), ["Shape::area", "Square::area"]);
    assert_eq!(relatives(&choice.follow(&site, ".candidates .name", "Shape")), ["Square::area"]);
}

#[test]
fn a_tree_opens_several_levels_at_once_and_they_can_be_closed() {
    let site = Site::new(FILES);
    let deep = Page::at(&site, &in_main("related", 4, "add")).follow(&site, ".deeper a", "Open");
    assert_eq!(relatives(&deep), ["odd", "even", "odd", "main", "measure"]);
    assert_eq!(relatives(&toggle(&site, &deep, "even")), ["odd", "even", "measure"]);
}

#[test]
fn the_page_of_a_path_says_when_there_is_none_and_keeps_its_form_on_a_fault() {
    let site = Site::new(FILES);
    let chain = Page::at(&site, "/path?from=main&to=add");
    assert_eq!(chain.texts(".chain .name"), ["main", "even", "odd", "add"]);
    let none = Page::at(&site, "/path?from=add&to=main");
    assert_eq!(none.texts(".outcome h2"), ["No chain of calls leads from add to main"]);
    let fault = Page::of(&site.get("/path?from=main&to=%3Cb%3E"), 400);
    assert!(fault.texts(".notice")[0].contains("`<b>`"));
    assert_eq!(fault.values(".toolbar .input", "value"), ["main", "<b>"]);
}

#[test]
fn a_file_links_to_its_includers() {
    let site = Site::new(FILES);
    let file = Page::at(&site, "/xref/lib/shapes.h");
    let href = file.values("[aria-label='Files that include this one']", "href")[0];
    let includers = Page::at(&site, href);
    assert_eq!(includers.values("a.s", "href"), ["/xref/app/main.cpp#1", "/xref/lib/shapes.cpp#1"]);
    assert_eq!(Page::at(&site, "/includers/app/main.cpp").texts(".outcome"), ["None were found"]);
}

#[test]
fn bad_positions_and_parameters_are_explained() {
    let site = Site::new(FILES);
    let explains = |target: &str, status: u16, cause: &str| {
        let message = Page::of(&site.get(target), status).texts("main p").remove(0);
        assert!(message.contains(cause), "{target}: {message}");
    };
    for route in ["goto", "uses", "related"] {
        explains(&format!("/{route}/app/main.cpp?line=99&column=1"), 400, "outside the file");
        explains(&format!("/{route}/app/main.cpp?line=0&column=0"), 400, "outside the file");
        explains(&in_main(route, 4, "{"), 400, "white space or punctuation");
        explains(&format!("/{route}/app/main.cpp?line=4&column=x"), 400, "`column` takes a whole");
        explains(&format!("/{route}?name=nothing"), 400, "Nothing is defined as `nothing`");
        explains(&format!("{}&arch=vax", in_main(route, 4, "add")), 400, "no architecture vax");
        explains(&format!("/{route}/app/main.cpp?line=99999999999&column=1"), 400, "`line`");
        explains(&format!("/{route}/gone.c?line=1&column=1"), 404, "gone.c");
    }
    explains("/includers/gone.c", 404, "gone.c");
    explains(
        &format!("{}&to=<b>", in_main("goto", 4, "add")).replace("<b>", "%3Cb%3E"),
        400,
        "<b>",
    );
    explains(&format!("{}&relation=aunts", in_main("related", 4, "add")), 400, "callees");
    assert_eq!(site.get(&in_main("ui/name", 4, "{")).text, "");
    let odd_keys =
        format!("{}&open=..%C3%A9.top.{}", in_main("related", 4, "add"), "a.".repeat(500));
    assert_eq!(relatives(&Page::at(&site, &odd_keys)), ["odd", "measure"]);
}

#[test]
fn answers_stay_in_the_chosen_revision() {
    let site = Site::unindexed(FILES, |config| config.index.revisions = Some(vec!["v1".into()]));
    let unindexed = git::commit(&site.source(), "Add shapes");
    site.write("lib/shapes.cpp", format!("\n{SHAPES_CPP}"));
    git::commit(&site.source(), "Move down");
    git::run(&site.source(), &["tag", "v1"]);
    site.write("lib/shapes.cpp", format!("\n\n{SHAPES_CPP}"));
    site.write("app/main.cpp", MAIN_CPP.replace("measure", "gauge"));
    site.update();

    let at = |route: &str, revision: &str| format!("{}&r={revision}", in_main(route, 4, "add"));
    assert_eq!(location(&site, &at("goto", "v1")), "/xref/lib/shapes.cpp?r=v1#6");
    assert_eq!(relatives(&Page::at(&site, &in_main("related", 4, "add"))), ["odd", "gauge"]);
    assert_eq!(relatives(&Page::at(&site, &at("related", "v1"))), ["odd", "measure"]);
    for target in [at("uses", "v1"), at("related", "v1"), "/includers/lib/shapes.h?r=v1".into()] {
        let page = Page::at(&site, &target);
        let stays = |href: &&str| href.starts_with('#') || href.contains("r=v1");
        assert!(page.values("main a", "href").iter().all(stays), "{target}");
    }

    assert_eq!(location(&site, &at("goto", &unindexed)), "/xref/lib/shapes.cpp#7");
    let callers = about("related", "lib/shapes.cpp", 5, "add");
    let tree = Page::at(&site, &format!("{callers}&r={unindexed}"));
    assert!(tree.texts(".notice")[0].contains("those of the working tree"));
    assert_eq!(tree.link(".name", "add"), format!("/xref/lib/shapes.cpp?r={unindexed}#5"));
    assert_eq!(tree.link(".name", "gauge"), "/xref/app/main.cpp#6");
}

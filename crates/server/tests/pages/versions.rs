//! Requests that are tied to the version of a file that a page shows.

use crate::{Page, Site};

#[test]
fn a_place_in_an_older_version_is_refused() {
    let site = Site::new(&[("a.c", "int one;\n"), ("b.c", "int b;\n")]);
    let version = Page::at(&site, "/xref/a.c").values(".code", "data-version")[0].to_owned();
    let ask = |route: &str| site.get(&format!("/{route}/a.c?line=1&column=5&version={version}"));
    let routes = ["goto", "uses", "related", "ui/name", "ui/excerpt", "ui/version"];

    site.write("b.c", "int changed;\n");
    site.update();
    assert_eq!(routes.map(|route| ask(route).status), [302, 200, 200, 200, 200, 204]);
    assert!(Page::of(&ask("uses"), 200).link(".tabs a", "Definitions").contains(&version));

    site.write("a.c", "int other;\n");
    site.update();
    assert_eq!(routes.map(|route| ask(route).status), [409; 6]);
    assert_eq!(Page::of(&ask("goto"), 409).link("main a", "Show the new"), "/xref/a.c#1");
}

#[test]
fn an_excerpt_has_the_lines_around_a_place() {
    let text: String = (1..=5000).map(|number| format!("int größe_{number}; // <i>\n")).collect();
    let site = Site::new(&[("a.c", &text)]);
    let page = Page::at(&site, "/ui/excerpt/a.c?line=3000&column=5");
    assert_eq!(page.texts(".l"), (2960..=3040).map(|it| it.to_string()).collect::<Vec<_>>());
    assert_eq!(page.texts(".chosen :is(b, mark, i)"), ["int", "größe_3000", "// <i>"]);
    assert!(Page::at(&site, "/ui/excerpt/a.c?line=99999999999&column=9").all("div").is_empty());
}

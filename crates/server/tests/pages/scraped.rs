//! The markup that OpenGrok's clients depend on.

use crate::common::Site;
use crate::{Page, location, site};

#[test]
fn home_lists_the_projects_and_names_its_generator() {
    let home = Page::at(&site(), "/source/");
    assert_eq!(home.values("select#project > option", "value"), ["app", "lib"]);

    let single = Site::new(&[("a.c", "int a;\n")]).get("/");
    assert_eq!(Page::of(&single, 200).values("select#project > option", "value"), ["src"]);
    assert!(single.text.contains(r#"<meta name="generator" content="{OpenGrok 1.14.15 ("#));
}

#[test]
fn results_are_rows_of_folders_files_and_lines() {
    let page = Page::at(&site(), "/source/search?refs=load&type=c&project=app&sort=fullpath");
    assert_eq!(
        page.texts("div#results p.pagetitle"),
        ["Searched refs:load (Results 1 – 3 of 3) sorted by path"]
    );
    assert_eq!(page.values("#results tr.dir a", "href")[2], "/source/xref/app/tests/");
    assert_eq!(
        page.values(r#"#results tr > td[class="f"] > a"#, "href"),
        ["/source/xref/app/io.c", "/source/xref/app/io.h", "/source/xref/app/tests/io_test.c"]
    );
    assert_eq!(page.all(r#"#results tr:not([class="dir"])"#).len(), 3, "no row is anything else");
    assert_eq!(page.texts("code.con a.s > span.l"), ["7", "15", "2", "1"]);
    assert_eq!(page.texts("code.con i"), ["function", "prototype"]);
    assert_eq!(page.texts("code.con a.scope"), ["in reload()", "in check()"]);
    assert_eq!(
        page.all("code.con a.s")[1].inner_html(),
        r#"<span class="l">15</span> int count = <b>load</b>(table, 0);"#
    );
    assert_eq!(page.values("code.con a.s", "href")[1], "/source/xref/app/io.c#15");
}

#[test]
fn old_parameter_names_and_doubled_slashes_work() {
    let site = site();
    let hits = |target| Page::at(&site, target).hits();
    assert_eq!(hits("/source//search?q=fill&path=lib&n=10000"), ["buffer.c", "buffer.h"]);
    assert_eq!(hits("/search?symbol=fill&project=app,lib"), hits("/search?refs=fill"));
    assert_eq!(Page::at(&site, "/source/xref//app/io.c").texts("h1"), ["io.c"]);
    assert_eq!(Page::at(&site, "/source//xref//app//").texts("h1"), ["app"]);
    assert_eq!(site.get("/source//raw//app/io.c").text, crate::IO_C);
}

#[test]
fn a_single_hit_leads_to_its_line_under_a_title_with_its_path() {
    let site = site();
    assert_eq!(location(&site, "/search?defs=reload"), "/xref/app/io.c?fi=14#14");
    let page = Page::at(&site, "/xref/app/io.c?fi=14");
    assert_eq!(page.texts("title"), ["io.c - OpenGrok cross reference for /app/io.c"]);
    assert_eq!(page.texts(r#"div:has(> a[name="14"])"#), ["14int reload(Table *table) {"]);
    assert!(page.all("#results, .pagetitle").is_empty(), "these mean a list of results");
}

#[test]
fn lines_matching_lists_a_definition_with_its_uses() {
    let page = Page::at(&site(), "/more/app/io.c?defs=count");
    assert_eq!(page.texts("h1"), ["Lines Matching defs:count"]);
    assert_eq!(page.texts("#more a.s span.l"), ["9", "10", "11", "15", "16"]);
    assert_eq!(page.texts("#more .row")[0], "9 int count = table->count; in load() local");
    assert_eq!(page.texts("#more .row")[4], "16 return count; in reload()");
}

#[test]
fn a_file_marks_its_lines_definitions_and_signatures() {
    let html = site().get("/xref/app/io.c").text;
    for part in [
        r#"<a class="l" name="9""#,
        r#"<a class="hl" name="10""#,
        r#"class="xm intelliWindow-symbol" data-definition-place="def" href="/s?refs=LIMIT&amp;project=app" name="LIMIT">LIMIT</a>"#,
        r#"class="xf intelliWindow-symbol" data-definition-place="def""#,
        "<span class='scope-signature'>(Table *table, int flags)</span>",
    ] {
        assert!(html.contains(part), "{part}");
    }
}

#[test]
fn a_listing_has_plain_headings_and_a_size_and_date_in_every_row() {
    let page = Page::at(&site(), "/xref/app/");
    let headings = page.all("table#dirlist th");
    let leading_text =
        headings.iter().map(|th| th.first_child().unwrap().value().as_text().unwrap());
    assert_eq!(
        leading_text.map(|text| &**text).collect::<Vec<_>>(),
        ["Name", "Size", "Lines", "Date"]
    );
    assert_eq!(
        page.texts("#dirlist > tbody > tr > td:first-child"),
        ["deep/er/still/", "tests/", "io.c", "io.h", "notes.txt"]
    );
    assert_eq!(page.values("#dirlist td a", "href")[1..3], ["/xref/app/tests/", "/xref/app/io.c"]);
    let first_row = page.texts("#dirlist tbody tr:first-child td");
    assert_eq!(first_row[1..3], ["10 B", "1"]);
    assert!(first_row[3].parse::<jiff::civil::Date>().is_ok(), "{first_row:?}");
}

#[test]
fn the_descriptor_searches_the_chosen_projects_at_the_address_asked() {
    let site = site();
    let reply = site.get("/source/opensearch?project=lib");
    assert_eq!(reply.header("content-type"), Some("application/opensearchdescription+xml"));
    let template = site.url("/source/search?project=lib&#38;full={searchTerms}");
    assert!(reply.text.contains(&template), "{}", reply.text);
}

//! The box takes any text, says how it read it, and offers the other reading.

use crate::common::{Reply, Site};
use crate::{Page, site};

const GUARD: &str = "if (!STI.enableIndirectBrExpand())";
const TRACE: &str = "#0  0x00005555 in fill (count=3) at /home/me/lib/buffer.c:1\n\
                     #1  0x00005556 in load (table=0x0, flags=0) at /home/me/app/io.c:10\n\
                     #2  0x00007777 in __libc_start_main () from /lib/libc.so.6\n";

fn compiler() -> Site {
    let pass = format!(
        "bool run(Function &F) {{\n  {GUARD}\n    return false;\n  ok = f(a, b) &&\n    \
         is(a) && !is(b)\n  ;\n  warn(\"cannot open %s for writing: %d\\n\", name, code);\n}}\n"
    );
    Site::new(&[
        ("lib/Pass.cpp", pass.as_str()),
        ("lib/Other.cpp", "void other() { if (a - b) is(a); }\n"),
        ("test/Pass.cpp", "void check() { return false; }\n"),
    ])
}

fn search(site: &Site, text: &str, more: &[(&str, &str)]) -> Reply {
    site.query("/search", &[&[("full", text), ("xrd", "1")], more].concat())
}

fn post(site: &Site, route: &str, text: &str) -> Reply {
    let form = form_urlencoded::Serializer::new(String::new()).append_pair("full", text).finish();
    site.send_body("POST", route, &[], form)
}

impl Page {
    fn reading(&self) -> String {
        self.texts(".pagetitle").remove(0)
    }

    fn places(&self) -> Vec<&str> {
        self.values("code.con a.s", "href")
    }
}

#[test]
fn pasted_text_leads_to_its_line_whether_or_not_it_parses() {
    let site = compiler();
    for (text, reading, line) in [
        (GUARD, "Read as code", 2),
        ("  ok = f(a,b) &&", "Read as code", 4),
        ("is(a) && !is(b)", "Read as code", 5),
        ("if (!STI.enableIndirectBrExpand())\r\n\treturn false;", "Read as code", 2),
        ("cannot open out.o for writing: 13", "Read as a message", 7),
        ("/build/lib/Pass.cpp:3:5", "Read as a path", 3),
    ] {
        let page = Page::of(&search(&site, text, &[]), 200);
        assert!(page.reading().starts_with(reading), "{text}: {}", page.reading());
        assert_eq!(page.places()[0], format!("/xref/lib/Pass.cpp#{line}"), "{text}");
    }
}

#[test]
fn a_quoted_message_leads_to_its_format_and_to_the_quotation() {
    let logged = "2024-03-05 10:00:00 INFO: Crawled 358 pages, scraped 7 items";
    let site = Site::new(&[
        ("stats.py", "log(\"Crawled %d pages, scraped %d items\", pages, items)\n"),
        ("manual.txt", &format!("It prints:\n\n  {logged}\n")),
    ]);
    let page = Page::of(&search(&site, logged, &[]), 200);
    assert_eq!(page.places(), ["/xref/stats.py#1", "/xref/manual.txt#3"]);
}

#[test]
fn real_queries_stay_queries_even_where_the_source_has_their_text() {
    let site = compiler();
    for query in ["a -b", "other -run", "defs:run", "\"return false\"", "(run OR check) false"] {
        let page = Page::of(&search(&site, query, &[]), 200);
        let is_query = page.reading().starts_with("Searched");
        assert!(is_query, "{query}: {}", page.reading());
    }
    let broken = Page::of(&search(&site, "defs:(run OR", &[]), 400);
    assert_eq!(broken.texts("title"), ["Search Error"]);
}

#[test]
fn a_short_query_is_code_where_code_has_it_as_typed() {
    let site = Site::new(&[
        ("a.c", "int f(char *name) {\n  x = -y;\n  return -1;\n}\n// char -name\n"),
        ("b.c", "int g(char c, int x) { return x -yz; }\nint h(char c) { return x; }\n"),
    ]);
    for (text, line) in [("return -1", 3), ("x = -y;", 2), ("char *name", 1), ("a.c +2", 2)] {
        let page = Page::of(&search(&site, text, &[]), 200);
        assert_eq!(page.places()[0], format!("/xref/a.c#{line}"), "{text}");
    }
    let as_code = Page::of(&search(&site, "return -1", &[]), 200);
    let as_query = as_code.follow(&site, ".summary a", "Read as a query");
    assert_eq!(as_query.follow(&site, ".summary a", "Path").hits(), ["b.c"]);
    for query in ["char -name", "x -y"] {
        let page = Page::of(&site.query("/search", &[("full", query)]), 200);
        assert!(page.reading().starts_with("Searched"), "{query}: {}", page.reading());
    }
}

#[test]
fn each_reading_links_to_the_other() {
    let site = compiler();
    let as_code = Page::of(&search(&site, GUARD, &[]), 200);
    let as_query = as_code.follow(&site, ".summary a", "Read as a query");
    assert_eq!(as_query.hits(), ["Other.cpp"]);
    assert_eq!(as_query.follow(&site, ".summary a", "Path").hits(), ["Other.cpp"]);
    assert_eq!(as_query.follow(&site, ".summary a", "Read as text").places(), as_code.places());
    let as_question = as_code.follow(&site, ".readings a", "Question");
    assert!(as_question.reading().starts_with("Read as a question"));

    let unparsed = Page::of(&search(&site, "f(a, b)", &[]), 200);
    assert!(unparsed.reading().contains("no valid query: this ) closes nothing"));
    let fault = Page::of(&site.get(unparsed.link(".summary a", "Read as a query")), 400);
    assert_eq!(fault.follow(&site, ".outcome a", "Read as text").places(), unparsed.places());
}

#[test]
fn words_that_find_nothing_as_a_query_are_read_as_text() {
    let site = compiler();
    let page = Page::of(&search(&site, "enable indirect branch expansion", &[]), 200);
    assert!(page.reading().ends_with("As a query it finds nothing."), "{}", page.reading());
    assert_eq!(page.places()[0], "/xref/lib/Pass.cpp#2");
}

#[test]
fn a_trace_has_a_link_for_each_frame_and_stays_in_the_box() {
    let site = site();
    for reply in [search(&site, TRACE, &[]), post(&site, "/search", TRACE)] {
        let page = Page::of(&reply, 200);
        assert!(page.reading().starts_with("Read as a stack trace: 2 of 3 frames found"));
        let best = page.values(".parts > li > .hits a.s", "href");
        assert_eq!(best, ["/xref/lib/buffer.c#1", "/xref/app/io.c#10"]);
        assert_eq!(page.texts(".parts > li > p"), ["No place found"]);
        assert_eq!(page.all("textarea[name=full]")[0].text().collect::<String>(), TRACE);
        assert!(page.all("input[name=full]").is_empty());
    }
}

#[test]
fn text_keeps_to_the_filters_and_says_if_they_rule_out_all() {
    let site = compiler();
    let within = |filter| Page::of(&search(&site, "return false;", &[filter]), 200);
    assert_eq!(within(("folder", "test")).places(), ["/xref/test/Pass.cpp#1"]);
    assert_eq!(within(("path", "-test")).places(), ["/xref/lib/Pass.cpp#3"]);
    let ruled_out = within(("type", "python"));
    assert_eq!(ruled_out.follow(&site, ".wider a", "The filters rule out").places().len(), 2);
}

#[test]
fn common_code_leads_on_to_all_its_files() {
    let paths: Vec<_> = (0..130).map(|number| format!("{}/{number}.c", number / 120)).collect();
    let files: Vec<_> = paths.iter().map(|path| (&**path, "int f() { return 0; }\n")).collect();
    let site = Site::new(&files);
    let page = Page::of(&search(&site, "return 0;", &[]), 200);
    assert_eq!(page.reading(), "Read as code: the best 25 places.");
    assert_eq!(page.follow(&site, ".wider a", "Show more").places().len(), 100);
    assert!(page.follow(&site, ".wider a", "List all").reading().contains("of 130)"));
    let last = Page::of(&search(&site, "return 0;", &[("folder", "1")]), 200);
    assert_eq!(last.reading(), "Read as code: 10 places.");
}

#[test]
fn a_long_text_is_posted_and_kept_out_of_links() {
    let site = site();
    let page = Page::of(&post(&site, "/ui/results", &TRACE.repeat(40)), 200);
    assert!(page.places().contains(&"/xref/app/io.c#10"));
    let href = page.link(".readings a", "Code");
    assert_eq!(href, "/search?fragment=1&as=code&xrd=1");
    assert_eq!(Page::at(&site, href).all("[data-awaits-text]").len(), 1);
}

#[test]
fn a_text_past_the_limit_is_refused_and_the_limit_named() {
    let site = site();
    for (bytes, status) in [(300 << 10, 400), (5 << 20, 413)] {
        let page = Page::of(&post(&site, "/search", &"word ".repeat(bytes / 5)), status);
        assert!(page.texts("main")[0].contains("limit of 256 KiB"), "{}", page.texts("main")[0]);
    }
}

#[test]
fn pasted_markup_stays_text() {
    let markup = "</textarea><x-bad x-bad=\"1\">";
    let site = Site::new(&[("a.js", format!("show('{markup}');\nfail();\n"))]);
    let trace =
        format!("Error: {markup}\n    at {markup} (/app/a.js:2:1)\n    at b (/app/a.js:1:1)");
    for text in [format!("show('{markup}');"), format!("show('{markup}');\nfail();"), trace] {
        let page = Page::of(&search(&site, &text, &[]), 200);
        assert!(!page.places().is_empty() && page.all("x-bad, [x-bad]").is_empty(), "{text}");
    }
}

#[test]
fn the_apis_keep_their_strict_errors() {
    let site = compiler();
    assert_eq!(site.query("/api/v1/search", &[("full", "f(a, b)")]).status, 400);
    assert_eq!(site.query("/api/fathom/v1/search", &[("q", "f(a, b)")]).status, 400);
}

//! What the search pages show, and where they lead.

use std::num::NonZeroU64;

use crate::common::Site;
use crate::{Page, location, site};

#[test]
fn one_hit_is_jumped_to_unless_a_list_is_asked_for() {
    let site = site();
    assert_eq!(location(&site, "/source/s?defs=load"), "/source/xref/app/io.c?fi=load#load");
    assert_eq!(location(&site, "/search?full=singular"), "/xref/app/notes.txt?fi=2#2");
    assert_eq!(location(&site, "/s?path=buffer.h"), "/xref/lib/buffer.h");
    assert_eq!(location(&site, "/source/search?full=+&defs="), "/source/");
    for list in ["/search?full=singular&xrd=1", "/s?defs=count&path=io.c", "/s?refs=LIMIT"] {
        assert_eq!(Page::at(&site, list).hits().len(), 1, "{list}");
    }
}

#[test]
fn hits_are_grouped_by_what_the_word_is_to_them() {
    let site = site();
    let page = Page::at(&site, "/search?full=load");
    assert_eq!(page.texts("h2.group"), ["Definitions", "Uses", "Text", "Tests"]);
    assert_eq!(page.texts("table:last-of-type td.f"), ["io_test.c"]);
    let by_path = Page::at(&site, page.link(".summary a", "Path"));
    assert_eq!(by_path.hits(), ["io.c", "io.h", "notes.txt", "io_test.c", "buffer.c"]);
}

#[test]
fn no_group_comes_before_the_words_as_they_were_typed() {
    let page = Page::at(&site(), "/search?full=load+a+table");
    assert_eq!(page.hits(), ["notes.txt", "io.c"]);
    assert!(page.all("h2.group").is_empty());
}

#[test]
fn each_count_leads_to_as_many_files_and_can_be_undone() {
    let site = site();
    for start in ["/search?full=load", "/search?full=load&project=app"] {
        let page = Page::at(&site, start);
        let counts = page.texts(".facets a .muted");
        assert!(counts.len() >= 3, "{counts:?}");
        for (href, count) in page.values(".facets a:not([aria-current])", "href").iter().zip(counts)
        {
            assert_eq!(Page::at(&site, href).hits().len().to_string(), count, "{href}");
        }
    }
    let narrowed = Page::at(&site, "/search?full=load&folder=app/tests&xrd=1");
    assert_eq!(
        Page::at(&site, narrowed.link(".facets [aria-current]", "app/tests")).hits().len(),
        5
    );
}

#[test]
fn a_folder_is_matched_from_the_root_and_literally() {
    let site =
        Site::new(&[("a+b (1)/x.c", "word"), ("z/a+b (1)/y.c", "word"), ("aab 1/z.c", "word")]);
    let reply = site.query("/search", &[("full", "word"), ("folder", "a+b (1)"), ("xrd", "1")]);
    assert_eq!(Page::of(&reply, 200).hits(), ["x.c"]);
}

#[test]
fn paging_visits_every_file_once() {
    let site = site();
    let mut page = Page::at(&site, "/search?full=load&sort=fullpath&n=2");
    let mut seen = page.hits();
    while let [next] = page.values("a[rel=next]", "href")[..] {
        page = Page::at(&site, next);
        seen.extend(page.hits());
    }
    assert_eq!(seen, ["io.c", "io.h", "notes.txt", "io_test.c", "buffer.c"]);

    let huge = usize::MAX;
    let beyond =
        Page::at(&site, &format!("/search?full=load&start={huge}&n={huge}&context={huge}"));
    assert_eq!(beyond.texts(".outcome h2"), ["The results end before this page"]);
}

#[test]
fn a_long_hit_shows_its_definition_and_leads_to_all_its_lines() {
    let uses = "void f(void) { tick(); }\n".repeat(14);
    let site = Site::new(&[("a.c", format!("{uses}void tick(void) {{}}\n"))]);
    let page = Page::at(&site, "/search?full=tick");
    assert_eq!(page.texts("a.s .l"), ["1", "2", "3", "4", "5", "6", "7", "8", "9", "15"]);
    assert_eq!(Page::at(&site, page.link(".all-lines", "all 15 lines")).all("#more a.s").len(), 15);
}

#[test]
fn context_and_scope_are_a_link_away() {
    let site = site();
    let page = Page::at(&site, "/search?refs=fill&path=io.c&xrd=1");
    assert_eq!(location(&site, page.link("a.scope", "in load()")), "/xref/app/io.c#7");
    let wider = Page::at(&site, page.link(".summary a", "With context"));
    assert_eq!(wider.texts("a.s .l"), ["10"]);
    assert_eq!(wider.texts("a.near .l"), ["7", "8", "9", "11", "12", "13"]);
}

#[test]
fn a_misspelt_word_gets_a_hint_that_finds_something() {
    let site = site();
    let page = Page::at(&site, "/search?defs=relaod");
    assert_eq!(Page::at(&site, page.link(".causes a", "defs:reload")).hits(), ["io.c"]);
}

#[test]
fn a_bad_query_points_at_its_fault_and_keeps_what_was_typed() {
    let site = site();
    for route in ["/search", "/s", "/more/app/io.c"] {
        let page = Page::of(&site.query(route, &[("full", "load"), ("path", r#"io "open"#)]), 400);
        assert_eq!(page.texts("title"), ["Search Error"]);
        assert_eq!(page.texts("div#results > p"), ["This quote is never closed"]);
        assert_eq!(page.all(".fault")[0].inner_html(), r#"io <mark>"</mark>open"#);
        assert_eq!(page.values("input[name=full]", "value"), ["load"]);
        assert_eq!(page.values("input[autofocus]", "value"), [r#"io "open"#]);
    }
    assert_eq!(site.get("/search?full=-load&as=query").status, 400);
    assert_eq!(site.get("/search?full=-load&type=c&xrd=1").status, 200);
}

#[test]
fn an_answer_that_is_cut_short_says_so_and_goes_on_from_there() {
    let text = "word\n".repeat(40);
    let site =
        Site::configured(&[("a.txt", &text), ("b.txt", &text), ("c.txt", &text)], |config| {
            config.server.answer_bytes = NonZeroU64::new(1000);
        });
    let page = Page::at(&site, "/search?full=word");
    assert!(page.texts(".notice")[0].contains("cut short"));
    assert_eq!(page.hits(), ["a.txt"]);
    assert_eq!(Page::at(&site, page.link("a[rel=next]", "Next")).hits(), ["b.txt"]);
    assert!(Page::at(&site, "/more/a.txt?full=word").texts(".notice")[0].contains("cut short"));
}

#[test]
fn every_example_finds_something() {
    let site = site();
    for (target, selector) in
        [("/help", ".examples a"), ("/source/help.jsp", ".examples a"), ("/", ".starters a")]
    {
        let page = Page::at(&site, target);
        assert!(page.all(selector).len() >= 6);
        for href in page.values(selector, "href") {
            assert!(!Page::at(&site, href).hits().is_empty(), "{href}");
        }
    }
}

#[test]
fn every_example_runs_on_an_index_without_definitions() {
    let site = Site::new(&[("a.txt", "words\n")]);
    let page = Page::at(&site, "/help");
    assert!(page.all(".examples a").len() >= 6);
    for href in page.values(".examples a", "href") {
        assert_eq!(site.get(href).status, 200, "{href}");
    }
}

#[test]
fn pages_wait_for_the_first_index() {
    let site = Site::unindexed(&[("a.c", "int a;\n")], |_| {});
    assert_eq!(Page::at(&site, "/").texts(".indexing h1"), ["There is no index yet"]);
    let waiting = Page::of(&site.get("/search?full=a"), 503);
    assert_eq!(waiting.values("input[name=full]", "value"), ["a"]);
    assert!(site.get("/ui/progress").text.contains("no index yet"));
    site.update();
    assert_eq!(site.get("/ui/progress").text, "");
    assert!(Page::at(&site, "/").all(".indexing").is_empty());
}

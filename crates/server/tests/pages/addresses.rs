//! An address gives everyone the same results, and what narrows them is in sight.

use crate::common::Site;
use crate::{Page, site};

const REMEMBERED: [(&str, &str); 1] =
    [("cookie", r#"OpenGrokProject="lib,gone"; OpenGrokSorting=fullpath"#)];

fn remembering(site: &Site, target: &str) -> Page {
    Page::of(&site.get_with(target, &REMEMBERED), 200)
}

#[test]
fn cookies_fill_in_a_blank_form_and_change_no_results() {
    let site = site();
    for blank in ["/", "/xref/app/", "/help"] {
        let page = remembering(&site, blank);
        assert_eq!(page.texts("#project [selected]"), ["lib"]);
        assert_eq!(page.values("input[name=sort]", "value"), ["fullpath"]);
    }

    let (first, home) = (Page::at(&site, "/search?full=load&n=2"), remembering(&site, "/"));
    let links = first.values(".pager a, .summary a, .facets a", "href");
    let examples = home.values(".starters a", "href");
    for href in links.into_iter().chain(examples).chain(["/search?full=load", "/s?refs=fill"]) {
        let hits = remembering(&site, href).hits();
        assert!(!hits.is_empty(), "{href}");
        assert_eq!(hits, Page::at(&site, href).hits(), "{href}");
    }
}

#[test]
fn results_while_typing_name_the_address_that_gives_them_again() {
    let site = site();
    let typed = Page::at(&site, "/ui/results?full=relo&project=app");
    let reloaded = Page::at(&site, typed.values(".search", "data-address")[0]);
    assert_eq!(typed.hits(), ["io.c"]);
    assert_eq!(reloaded.texts("#results"), typed.texts("#results"));
}

#[test]
fn a_folder_or_a_project_in_the_query_wins_over_the_chosen_projects() {
    let site = site();
    for narrowed in ["full=load&folder=app/tests", "full=load+path:tests+project:app"] {
        let page = Page::at(&site, &format!("/search?{narrowed}&project=lib&xrd=1"));
        assert_eq!(page.hits(), ["io_test.c"], "{narrowed}");
        assert!(page.texts(".notice")[0].contains("in place of the chosen projects"));
    }
    let ruled_out = Page::at(&site, "/search?full=fill+-project:none&project=lib");
    assert_eq!(ruled_out.hits().len(), 2);

    let both = Page::at(&site, "/search?full=load+project:*+case:yes");
    assert_eq!(both.follow(&site, ".facets a", "lib").hits(), ["buffer.c"]);
}

#[test]
fn an_unknown_project_or_group_is_named_and_never_widens_the_search() {
    let site = site();
    for parameter in ["project", "group"] {
        let page = Page::at(&site, &format!("/search?full=fill&{parameter}=gone"));
        assert_eq!(page.hits(), [""; 0]);
        assert_eq!(page.texts(".notice"), [format!("There is no {parameter} gone.")]);
        assert_eq!(page.follow(&site, ".causes a", "fill in all projects").hits().len(), 3);
    }
    let partly = Page::at(&site, "/search?full=fill&project=app,gone&xrd=1");
    assert_eq!(partly.hits(), ["io.c"]);
    assert_eq!(partly.texts(".notice"), ["There is no project gone."]);
    assert_eq!(Page::at(&site, "/search?full=fill&project=app&searchall=true").hits().len(), 3);
}

#[test]
fn every_count_can_be_reached() {
    let endings = "c cpp go rs py java js ts rb php lua sh sql md".split(' ');
    let paths: Vec<_> = endings.map(|ending| format!("top/{ending}/a.{ending}")).collect();
    let site = Site::new(&paths.iter().map(|path| (&**path, "word\n")).collect::<Vec<_>>());
    let page = Page::at(&site, "/search?full=word");
    assert_eq!(page.all(".facets .muted").len(), 24);
    assert_eq!(page.texts(".facets .more"), ["Show 2 more", "Show 2 more"]);
    for href in page.values(".facets .more", "href") {
        let expanded = Page::at(&site, href);
        assert_eq!(expanded.all(".facets .muted").len(), 26);
        assert_eq!(expanded.follow(&site, ".more", "Show fewer").all(".facets .muted").len(), 24);
    }

    let home = Page::at(&site, "/").follow(&site, "main a", "Show 2 more");
    assert_eq!(home.all(".data a[href*='type%3A']").len(), 14);
}

#[test]
fn a_chosen_folder_goes_up_a_level_at_a_time() {
    let site = site();
    let deep = Page::at(&site, "/search?full=int&folder=app/deep/er&xrd=1");
    let higher = deep.follow(&site, ".facets .up", "Up to deep");
    assert_eq!(higher.texts(".facets [aria-current]"), ["app/deep"]);
    let top = higher.follow(&site, ".facets .up", "Up to app");
    assert_eq!((top.hits().len(), top.all(".up").len()), (3, 0));
}

#[test]
fn a_language_that_applies_opens_the_fields() {
    let site = site();
    assert_eq!(Page::at(&site, "/search?full=load&type=c").all("#show-fields[checked]").len(), 1);
    assert_eq!(Page::at(&site, "/search?full=load").all("#show-fields[checked]").len(), 0);
}

#[test]
fn an_empty_result_names_its_cause_and_offers_what_finds_something() {
    let site = site();
    for (search, cause) in [
        ("full=reload&project=lib", "project lib"),
        ("full=reload&folder=app/tests", "folder app/tests"),
        ("full=singular&type=c", "language C"),
        ("full=def:reload", "def"),
        ("full=defs:Reload", "Case"),
    ] {
        let page = Page::at(&site, &format!("/search?{search}"));
        assert_eq!(page.texts(".outcome h2"), ["No file matches"], "{search}");
        assert!(page.texts(".causes p")[0].contains(cause), "{:?}", page.texts(".causes p"));
        for (href, count) in page.values(".causes a", "href").iter().zip(page.texts(".causes span"))
        {
            assert_eq!((Page::at(&site, href).hits().len(), &*count), (1, "1 file"), "{href}");
        }
    }
    assert!(Page::at(&site, "/search?full=zzyzx&project=lib").all(".causes").is_empty());
}

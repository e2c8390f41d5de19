//! Pages that are streamed.

use crate::Page;
use crate::common::Site;

#[test]
fn a_streamed_page_has_every_line_and_links_across_its_parts() {
    let function =
        |n| format!("int f{n}(int a,\n int b) {{ return last(a); }} /* {:.<200} */\n", "");
    let text = (0..3000).map(function).collect::<String>() + "int last(int a) { return f0(a); }\n";
    let site = Site::new(&[("large.c", text)]);
    assert_eq!(site.get("/xref/large.c").header("content-length"), None);

    let page = Page::at(&site, "/xref/large.c");
    let numbers: Vec<String> = (1..=6001).map(|number| number.to_string()).collect();
    assert_eq!(page.values(".code > div > div > a:first-child", "name"), numbers);
    assert_eq!(page.all(".code > div").len(), 6001usize.div_ceil(128));
    assert_eq!(page.texts(".code a[href='#6001']:not(.l)")[..3000], ["last"; 3000]);
    assert_eq!(page.texts(".code a[href='#1']:not(.l)"), ["a", "a", "f0"]);
    assert_eq!(page.all(".code a.xf[name]").len(), 3001);
    assert_eq!(page.texts(".scope-signature")[..3000], ["(int a, int b)"; 3000]);
    assert_eq!(page.all(".outline li").len(), 3001);
    assert!(page.all(".notice").is_empty());
    assert_eq!(page.all("#live-status").len(), 1);
}

#[test]
fn only_a_browser_gets_the_same_lines_deferred() {
    let site = Site::new(&[("long.c", "int a; /* </noscript> */\n".repeat(4000))]);
    let plain = site.get("/xref/long.c");
    let opened = site.get_with("/xref/long.c", &[("upgrade-insecure-requests", "1")]);
    assert_ne!(plain.header("etag"), opened.header("etag"));

    let start = r#"<div class="deferred"><noscript>"#;
    assert_eq!(opened.text.matches(start).count(), 4000 / 128);
    assert_eq!(
        opened.text.replace(start, "<div>").replace("</noscript></div>", "</div>"),
        plain.text
    );
}

//! Files and folders.

use crate::common::Site;
use crate::{Page, location, site};

/// The link with this text in a line.
fn link_in<'a>(page: &'a Page, line: u32, text: &str) -> &'a str {
    page.link(&format!(r#"div:has(> a[name="{line}"]) a"#), text)
}

#[test]
fn identifiers_lead_to_their_definitions() {
    let page = Page::at(&site(), "/source/xref/app/io.c");
    assert_eq!(link_in(&page, 11, "count"), "#9");
    assert_eq!(link_in(&page, 16, "count"), "#15");
    assert_eq!(link_in(&page, 15, "load"), "#7");
    assert_eq!(link_in(&page, 10, "fill"), "/source/s?defs=fill&project=app");
    assert_eq!(link_in(&page, 7, "load"), "/source/s?refs=load&project=app");
    let in_line_9 = page.values(r#"div:has(> a[name="9"]) a"#, "href");
    assert_eq!(in_line_9.last(), Some(&"/source/s?defs=count&project=app"), "a member is no local");
}

#[test]
fn includes_and_urls_are_links() {
    let site = site();
    let page = Page::at(&site, "/xref/app/io.c");
    assert_eq!(link_in(&page, 1, "\"io.h\""), "/xref/app/io.h");
    assert_eq!(location(&site, link_in(&page, 2, "<lib/buffer.h>")), "/xref/lib/buffer.h");
    assert_eq!(link_in(&page, 6, "https"), "https://example.org/format?a=1&b=2");
}

#[test]
fn a_file_has_an_outline_scopes_and_the_tree_that_leads_to_it() {
    let page = Page::at(&site(), "/xref/app/io.c");
    assert_eq!(page.texts(".outline a"), ["LIMIT", "load", "reload"]);
    assert_eq!(page.values(".outline a", "href"), ["#4", "#7", "#14"]);
    assert_eq!(page.values(".code [data-end]", "data-end"), ["12", "17"]);
    assert_eq!(page.texts(".tree a"), ["app", "deep", "tests", "io.c", "io.h", "notes.txt", "lib"]);
    assert_eq!(page.texts(".tree [aria-current]"), ["io.c"]);
}

#[test]
fn every_character_of_every_line_is_shown() {
    let long = format!("int wide[] = {{ {} }};", "é1, \"<&>\", name, ".repeat(2000));
    let lines = ["/* one", "", "\ttwo */ int x;", &long, "char *s = \"http://\";", "last"];
    let text = format!(
        "{}\r\n{}\r\n{}\r{}\n{}\n{}",
        lines[0], lines[1], lines[2], lines[3], lines[4], lines[5]
    );
    let page = Page::at(&Site::new(&[("a.c", text)]), "/xref/a.c");
    let shown = page.all(".code > div > div");
    let shown: Vec<String> = shown.iter().map(|line| line.text().skip(1).collect()).collect();
    assert_eq!(shown, lines);
    assert_eq!(page.texts(".code i"), ["/* one", "two */"]);
}

#[test]
fn addresses_are_put_right() {
    let site = site();
    assert_eq!(location(&site, "/source/xref"), "/source/xref/");
    assert_eq!(location(&site, "/xref/app?sort=size"), "/xref/app/?sort=size");
    assert_eq!(location(&site, "/xref/app/io.c/"), "/xref/app/io.c");
    assert_eq!(location(&site, "/xref/app/io.c?mo=16"), "/xref/app/io.c?fi=2#2");
    assert_eq!(location(&site, "/more/app/io.c"), "/xref/app/io.c");
}

#[test]
fn a_missing_file_is_a_404_that_offers_its_namesakes() {
    let site = site();
    let page = Page::of(&site.get("/xref/old/buffer.c"), 404);
    assert_eq!(page.values("main .choices a", "href"), ["/xref/lib/buffer.c"]);
    for target in ["/raw/app", "/download/x", "/more/x?full=a", "/ui/image/app/io.c", "/nowhere"] {
        assert_eq!(Page::of(&site.get(target), 404).texts("h1"), ["Not found"], "{target}");
    }
}

#[test]
fn a_listing_sorts_by_a_column_with_folders_first() {
    let site = site();
    let sort = Page::at(&site, "/xref/app/").values("#dirlist th a", "href")[1].to_owned();
    let page = Page::at(&site, &format!("/xref/app/{sort}"));
    assert_eq!(
        page.texts("#dirlist td a"),
        ["tests", "deep/er/still", "io.c", "io.h", "notes.txt"]
    );
}

#[test]
fn a_huge_listing_has_pages_and_a_huge_outline_says_where_it_ends() {
    let names: Vec<String> = (0..10_000).map(|number| format!("n{number:04}")).collect();
    let site =
        Site::unindexed(&[("wide/z.c", format!("int {}, last;\n", names.join(",")))], |_| {});
    names.iter().for_each(|name| site.write(&format!("wide/{name}"), ""));
    site.update();

    let first = site.get("/xref/wide/?sort=-name").text;
    assert!(first.contains("10,001 files") && first.contains("?sort=-name&#38;start=10000"));
    assert_eq!(first.matches("<tr>").count(), 1 + 10_000);
    let last = Page::at(&site, "/xref/wide/?sort=-name&start=10000");
    assert_eq!(last.texts("#dirlist td a"), ["n0000"]);

    let file = site.get("/xref/wide/z.c").text;
    assert_eq!(file.matches("data-letter").count(), 10_000);
    assert!(file.contains("The outline of so large a file ends here"));
}

#[test]
fn the_finder_works_without_scripts() {
    let page = Page::at(&site(), "/find?name=iotst");
    assert_eq!(page.values("main .choices a", "href"), ["/xref/app/tests/io_test.c"]);
}

#[test]
fn a_readme_is_rendered_with_links_into_the_index() {
    let readme = "# Big *Title*\n[up](../a%20b.c#3) [top](#big-title) [out](https://example.org/)\n\
                  ![logo](logo.png) ![badge](https://example.org/b.png)\n";
    let site =
        Site::new(&[("doc/README.md", readme), ("doc/README", "x"), ("t/readme.txt", "<b>")]);
    let page = Page::at(&site, "/source/xref/doc/");
    assert_eq!(page.texts(".markdown h1#user-content-big-title"), ["Big Title"]);
    assert_eq!(
        page.values(".markdown p a", "href"),
        ["/source/xref/a%20b.c#3", "#user-content-big-title", "https://example.org/"]
    );
    assert_eq!(page.values(".markdown img", "src"), ["/source/ui/image/doc/logo.png"]);
    assert_eq!(page.texts(".markdown .badge"), ["badge"]);
    assert_eq!(Page::at(&site, "/xref/t/").texts(".readme pre"), ["<b>"]);
}

#[test]
fn raw_and_download_give_the_original_bytes() {
    let (latin1, binary) = (b"caf\xe9 cr\xe8me\r\n".as_slice(), b"\0\x01\xff".as_slice());
    let site = Site::new(&[("old é.txt", latin1), ("blob.bin", binary), ("empty", b"")]);
    assert_eq!(site.get("/raw/old%20%C3%A9.txt").bytes, latin1);
    let download = site.get("/download/old%20%C3%A9.txt");
    assert_eq!(download.bytes, latin1);
    assert_eq!(
        download.header("content-disposition"),
        Some("attachment; filename*=UTF-8''old%20%C3%A9.txt")
    );
    assert_eq!(site.get("/download/blob.bin").bytes, binary);
    assert_eq!(
        Page::at(&site, "/xref/blob.bin").link(".preview a", "Download"),
        "/download/blob.bin"
    );
    assert_eq!(Page::at(&site, "/xref/empty").texts(".preview"), ["This file is empty."]);
}

#[test]
fn what_is_unchanged_is_not_sent_again() {
    let site = site();
    let asked_again = |target: &str, validator: &str, condition: &'static str| {
        let (target, value) =
            (target.to_owned(), site.get(target).header(validator).unwrap().to_owned());
        let site = &site;
        move || site.get_with(&target, &[(condition, &value)]).status
    };
    let page = asked_again("/xref/app/io.c", "etag", "if-none-match");
    let raw = asked_again("/raw/app/io.c", "last-modified", "if-modified-since");
    assert_eq!((page(), raw()), (304, 304));
    site.write("app/io.c", "int changed;\n");
    site.update();
    assert_eq!(page(), 200);
}

#[test]
fn every_asset_is_served_for_good_under_its_hash() {
    let site = site();
    let page = Page::at(&site, "/source/");
    let assets = page.values("link:not([rel=search])", "href");
    let scripts =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/scripts")).unwrap();
    assert!(assets.len() > scripts.count());
    for href in assets {
        assert_eq!(
            site.get(href).header("cache-control"),
            Some("max-age=31536000, immutable"),
            "{href}"
        );
    }
    assert_eq!(site.get("/ui/assets/older/main.js").header("cache-control"), Some("no-store"));
}

#[test]
fn a_file_names_its_encoding() {
    let site = Site::new(&[("a.txt", &b"caf\xc3\xa9\n"[..]), ("b.txt", b"\xff\xfea\0\n\0")]);
    let facts = |path| Page::at(&site, path).texts(".facts").concat();
    assert!(facts("/xref/a.txt").contains("1 line · UTF-8 · "), "{}", facts("/xref/a.txt"));
    assert!(facts("/xref/b.txt").contains("UTF-16LE"));
}

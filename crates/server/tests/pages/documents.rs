//! Markdown files, notebooks and doc comments.

use serde_json::json;

use crate::{Page, Site};

fn rendered(markdown: &str) -> Page {
    Page::at(&Site::new(&[("doc/a.md", markdown)]), "/xref/doc/a.md")
}

#[test]
fn a_markdown_file_is_rendered_unless_its_source_is_asked_for() {
    let site = Site::new(&[("a.md", "---\ntitle: A\n---\n# One\n\n| a |\n|--:|\n| 1 |\n")]);
    let page = Page::at(&site, "/xref/a.md");
    assert_eq!(page.values(".document h1", "data-line"), ["4"]);
    assert_eq!(page.texts(".document pre"), ["title: A"]);
    assert_eq!(page.values(".document td", "align"), ["right"]);
    assert_eq!(page.all(".code a.l").len(), 8);
    assert!(page.follow(&site, ".path-bar a", "Source").all(".document").is_empty());
}

#[test]
fn headings_have_the_anchors_that_github_gives() {
    let page =
        rendered("# Use `it`, *now*!\n# A & B\n# Größe\n# Use\n# Use\n# Use-1\n<a name=old></a>");
    let anchors = ["use-it-now", "a--b", "größe", "use", "use-1", "use-1-1"];
    assert_eq!(page.values(".document h1", "id"), anchors.map(|it| format!("user-content-{it}")));
    assert_eq!(page.values(".document a", "name"), ["user-content-old"]);
}

#[test]
fn bare_addresses_are_links_outside_code_and_other_links() {
    let page = rendered(
        "See https://a.test/x_y_(z). (www.b.test/c), me@c.test, lib@1.2, `https://d.test`,\n\
         [https://e.test](#L3) <a href=b.md#top>https://f.test</a>",
    );
    assert_eq!(
        page.values(".document a", "href"),
        [
            "https://a.test/x_y_(z)",
            "http://www.b.test/c",
            "mailto:me@c.test",
            "/xref/doc/a.md#L3",
            "/xref/doc/b.md#user-content-top"
        ]
    );
}

#[test]
fn tasks_footnotes_alerts_and_code_are_shown() {
    let page = rendered(
        "[^b]: Second.\n\n[^a]: First.\n\n- [x] Done[^a]\n- [ ] Open[^B]\n\n\
         > [!TIP]\n> Try it.\n\n```rs\nlet a = \"<b>\"; // c\n```\n<input type=password name=x>",
    );
    assert_eq!(page.values(".document input[disabled]", "type"), ["checkbox"; 3]);
    assert_eq!(page.all(".document input[checked]").len(), 1);
    assert_eq!(page.texts(".footnotes li"), ["First. ↩", "Second. ↩"]);
    assert_eq!(page.values("sup a", "href"), ["#user-content-fn-1", "#user-content-fn-2"]);
    assert_eq!(page.texts(".markdown-alert-tip p"), ["Tip", "Try it."]);
    assert_eq!(page.texts(".coloured :is(b, i, .s)"), ["let", "\"<b>\"", "// c"]);
}

#[test]
fn an_image_from_elsewhere_leaves_only_its_text() {
    let page =
        rendered("<img alt='CI' src='//a.test/b'> ![](https://c.test/d) <IMG SRC=http://e.test>");
    assert_eq!(page.texts(".document .badge"), ["CI", "c.test"]);
    assert!(page.all(".document [src]").is_empty());
}

#[test]
fn code_is_no_readme() {
    let site = Site::new(&[("a/readme_test.go", "package a\n"), ("b/README.Debian", "Words\n")]);
    assert!(Page::at(&site, "/xref/a/").all(".readme").is_empty());
    assert_eq!(Page::at(&site, "/xref/b/").texts(".readme pre"), ["Words"]);
}

#[test]
fn a_notebook_shows_its_outputs_and_runs_nothing() {
    let notebook = json!({"cells": [
        {"cell_type": "markdown", "source": "![Map](attachment:m.png)",
         "attachments": {"m.png": {"image/png": "bWFw"}}},
        {"cell_type": "code", "execution_count": 7, "source": ["import a\n", "a.b()"], "outputs": [
            {"data": {"image/png": ["cGxv\n", "dA=="]}},
            {"data": {"text/html": "<div><script>run()</script></div>", "text/plain": "<Widget>"}},
            {"output_type": "error", "traceback": ["\u{1b}[0;31mOops\u{1b}[0m", "here"]},
        ]},
    ]});
    let site = Site::new(&[("a.ipynb", &*notebook.to_string()), ("b.ipynb", "{\"cells\": 3}")]);
    let page = Page::at(&site, "/xref/a.ipynb");
    assert_eq!(page.texts(".prompt"), ["", "[7]"]);
    assert_eq!(page.texts(".cell pre"), ["import a a.b()", "<Widget>", "Oops here"]);
    let images = page.values(".cell img", "src").into_iter().map(|address| site.get(address).text);
    assert_eq!(images.collect::<Vec<_>>(), ["map", "plot"]);
    assert_eq!(site.get("/ui/image/a.ipynb?cell=1&part=1").status, 404);
    let notices = Page::at(&site, "/xref/b.ipynb").texts(".notice");
    assert!(notices[0].contains("no notebook of format 4"), "{notices:?}");
}

#[test]
fn doc_comments_are_rendered_in_their_own_dialects() {
    let site = Site::new(&[
        (
            "a.rs",
            "/// Gives a [`Vec`] of **all**.\n/// ```\n/// # use a;\n/// f();\n/// ```\nfn f() {}\n",
        ),
        ("A.java", "/** <p onclick=x>A {@code List<T>}.<script>y</script> */\nclass A {}\n"),
        (
            "a.c",
            "/* Gives a*b*c for __x__ in <y.h>.\n * @param n [z](javascript:z) */\nint f(int n);\n",
        ),
    ]);
    let comment = |place: &str| {
        Page::at(&site, &format!("/ui/name/{place}")).all(".documentation")[0].inner_html()
    };
    let rust = comment("a.rs?line=6&column=4");
    assert!(rust.contains("<code>Vec</code></a> of <strong>all</strong>"), "{rust}");
    assert!(rust.contains("<code>f();\n</code>"), "{rust}");
    assert_eq!(
        comment("A.java?line=2&column=7"),
        "<p>A <code>List&lt;T&gt;</code>.&lt;script&gt;y&lt;/script&gt;</p>"
    );
    let c = comment("a.c?line=3&column=5");
    assert!(c.starts_with("<p>Gives a*b*c for __x__ in &lt;y.h&gt;.<br>\n@param"), "{c}");
    assert!(!c.contains("href"), "{c}");
}

#[test]
fn only_markup_that_is_slow_to_sanitise_is_refused() {
    let person =
        "<td><a href='a'><img src='b' /><br /><sub><b>C</b></sub></a><a href=d>e</a></td>\n";
    let people = format!("<table><tr>\n{}</tr></table>", person.repeat(400));
    assert_eq!(rendered(&people).all(".document td").len(), 400);

    let slow = [
        "<div>".repeat(2000) + &"</p>".repeat(20_000),
        "<div>".repeat(2000) + "\n\n" + &"***\n".repeat(20_000),
        "<div>".to_owned() + &"<b title='></b>'>".repeat(600),
        "<div>".to_owned() + &"<b><!-- </b> -->".repeat(600),
    ];
    for text in slow {
        let notices =
            Page::at(&Site::new(&[("README.md", &text)]), "/xref/").texts(".readme .notice");
        assert!(notices.concat().contains("too many tags"), "{}", &text[text.len() - 20..]);
    }
}

#[test]
fn doc_comments_keep_type_parameters_and_backslashes() {
    let java = "/** A List<Map> of <I>all</I>.\n * <P>A Set<String><sup>2</sup>.\n \
                * @param <B> kind */\nclass A {}\n";
    let written = r"Takes \. or \* and '\\' or \\[, as `\.` does \";
    let go = format!("package a\n// {written}\n// too.\nfunc f() {{}}\n");
    let site = Site::new(&[("A.java", java), ("a.go", &go)]);
    let java = Page::at(&site, "/ui/name/A.java?line=4&column=7");
    assert_eq!(
        java.texts(".documentation p"),
        ["A List<Map> of all.", "A Set<String>2. @param <B> kind"]
    );
    assert_eq!(java.texts(".documentation :is(b, i)"), ["all"]);
    let go = Page::at(&site, "/ui/name/a.go?line=4&column=6");
    assert_eq!(go.texts(".documentation"), [written.replace('`', "") + " too."]);
}

#[test]
fn a_fragment_names_a_section_only_in_a_document() {
    let page = rendered("[a](b.md#120) [b](b.md#L120) [c](b.c#120) [d](b.md) [e](#)");
    assert_eq!(
        page.values(".document a", "href"),
        [
            "/xref/doc/b.md#user-content-120",
            "/xref/doc/b.md#L120",
            "/xref/doc/b.c#120",
            "/xref/doc/b.md",
            "#"
        ]
    );
}

#[test]
fn embedded_and_unquoted_images_are_labelled() {
    let page =
        rendered("<img src='data:image/png;base64,AA//8x/A'> <img src=https://a.test/b alt=CI>");
    assert_eq!(page.texts(".badge"), ["embedded image", "CI"]);
    assert_eq!(
        page.values(".badge", "title"),
        ["Embedded images are not shown", "Images from a.test are not loaded"]
    );
}

#[test]
fn front_matter_stands_only_at_the_start() {
    let page = rendered("---\ntitle: x\n---\n\nA\n\n---\n## Part\ntext\n\n---\n");
    assert_eq!(page.texts(".document pre"), ["title: x"]);
    assert_eq!(page.values(".document h2", "data-line"), ["8"]);
}

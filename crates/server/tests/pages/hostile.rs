//! Names, content and queries that look like markup stay text.

use crate::Page;
use crate::common::Site;

const MARKUP: &str = r#""'><x-bad x-bad=1>&amp;"#;

#[track_caller]
fn assert_inert(page: &Page, target: &str) {
    let intruders =
        page.all("x-bad, [x-bad], [style], style, script:not([src]), iframe, [onerror]");
    assert!(intruders.is_empty(), "{target}: {:?}", intruders[0].html());
}

#[cfg(unix)]
#[test]
fn hostile_names_and_content_stay_text_on_every_page_that_links_reach() {
    let name = format!("{MARKUP} #?%41\\");
    let code = format!(
        "#include \"{}\"\n/* {MARKUP} http://a.test/{MARKUP} */\n\
         bool operator<(A a /*{MARKUP}*/) {{\n  return needle; // {MARKUP}\n}}\n",
        &MARKUP[1..]
    );
    let site = Site::with_projects(&[
        (&format!("{name}/{name}/{name}.cpp"), code.as_str()),
        (&format!("{name}/README"), MARKUP),
        ("other/b.txt", "needle"),
    ]);

    let mut targets: Vec<String> =
        ["/", "/help", "/xref/", "/search?full=needle", "/find?name=bad"].map(String::from).into();
    let mut next = 0;
    while let Some(target) = targets.get(next).cloned() {
        next += 1;
        let reply = site.get(&target);
        if reply.status == 302 || target.starts_with("/raw") || target.starts_with("/download") {
            assert!(reply.status < 400, "{target}");
            continue;
        }
        let page = Page::of(&reply, 200);
        assert_inert(&page, &target);
        let selector = if next <= 5 { "main a" } else { ":is(#dirlist, .path-bar, .code) a" };
        for href in page.values(selector, "href").into_iter().filter(|href| href.starts_with('/')) {
            let href = href.split('#').next().unwrap().to_owned();
            if !targets.contains(&href) {
                targets.push(href);
            }
        }
    }

    let file =
        targets.iter().find(|target| target.starts_with("/xref") && target.ends_with(".cpp"));
    let page = Page::at(&site, file.unwrap());
    assert_eq!(page.texts("h1"), [format!("{name}.cpp")]);
    assert!(page.texts(".code i")[0].contains(MARKUP));
}

#[test]
fn hostile_parameters_stay_text() {
    let site = Site::new(&[("a.c", "int a; // x-bad\n")]);
    let routes = [
        "/",
        "/search",
        "/more/a.c",
        "/xref/a.c",
        "/xref/",
        "/find",
        "/ui/results",
        "/ui/complete",
    ];
    let names = [
        "full", "defs", "path", "type", "folder", "project", "sort", "si", "r", "mo", "name",
        "prefix",
    ];
    for route in routes {
        for name in names {
            for value in [MARKUP, &MARKUP[1..]] {
                let reply = site.query(route, &[(name, value), ("refs", "a"), ("xrd", "1")]);
                assert!(matches!(reply.status, 200 | 400), "{route} {name}: {}", reply.status);
                assert_inert(&Page::of(&reply, reply.status), route);
            }
        }
    }
    let themed = site.get_with("/", &[("cookie", &format!("fathom=dark.{}", "%22%3E%3Cx-bad%3E"))]);
    assert_eq!(Page::of(&themed, 200).values("html", "class"), ["dark"]);
    assert_inert(&Page::of(&site.get("/xref/%3Cx-bad%3E"), 404), "a missing file");
}

#[test]
fn a_readme_cannot_run_style_or_pose_as_the_page() {
    let readme = "<script>alert(1)</script><iframe src=x></iframe><img src=x onerror=alert(1)>\n\n\
                  <p style='color:red' id=dirlist class=code data-action=theme>text</p>\n\n\
                  [a](javascript:alert(1)) [b](data:text/html,x) <a href=' JaVaScript:x'>c</a>\n";
    let page = Page::at(&Site::new(&[("README.md", readme)]), "/xref/");
    assert_inert(&page, "README.md");
    assert!(page.all(".markdown :is(a[href], #dirlist, [class], [data-action])").is_empty());
    assert_eq!(page.texts(".markdown p"), ["text", "a b c"]);
}

#[test]
fn html_and_svg_are_never_served_as_documents() {
    let site = Site::new(&[
        ("a.html", "<script>alert(1)</script>"),
        ("a.svg", "<svg onload='alert(1)'/>"),
    ]);
    for (target, media_type, disposition) in [
        ("/raw/a.html", "text/plain; charset=utf-8", "inline"),
        ("/raw/a.svg", "text/plain; charset=utf-8", "inline"),
        ("/download/a.html", "application/octet-stream", "attachment"),
        ("/ui/image/a.svg", "image/svg+xml", "attachment"),
    ] {
        let reply = site.get(target);
        assert_eq!(reply.header("content-type"), Some(media_type));
        assert_eq!(reply.header("x-content-type-options"), Some("nosniff"));
        assert!(reply.header("content-disposition").unwrap().starts_with(disposition));
        assert!(reply.header("content-security-policy").unwrap().starts_with("sandbox;"));
    }
}

#[test]
fn nothing_outside_the_index_can_be_read() {
    let site = Site::new(&[("a.c", "int a;\n")]);
    site.write("../outside.png", "private");
    for route in ["xref", "raw", "download", "ui/image"] {
        let reply = site.get(&format!("/{route}/%2E%2E%2Foutside.png"));
        assert_eq!(reply.status, 404, "{route}");
    }
}

#[test]
fn a_readme_that_would_be_slow_to_sanitise_is_shown_as_text() {
    let unclosed = format!("<div>{}</div>{}", "<b id=1>".repeat(600), "<p>x".repeat(600));
    let site = Site::new(&[("a/README.md", &unclosed), ("b/README.md", &">".repeat(500))]);
    assert_eq!(Page::at(&site, "/xref/a/").texts(".readme pre"), [unclosed]);
    assert_eq!(Page::at(&site, "/xref/b/").texts(".readme pre"), [">".repeat(500)]);
}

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
                let expected: &[u16] = if name == "r" { &[404] } else { &[200, 400] };
                assert!(expected.contains(&reply.status), "{route} {name}: {}", reply.status);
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
    assert!(page.all(".markdown :is(a[href], #dirlist, .code, [data-action])").is_empty());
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

#[cfg(unix)]
#[test]
fn hostile_commits_references_and_remotes_stay_text() {
    let site = crate::repository::empty(|config| {
        config.index.revisions = Some(vec!["*".to_owned()]);
        config.history.bug_pattern = Some("bug (.+)".to_owned());
        config.history.bug_page = Some("https://bugs.test/".to_owned());
        config.history.user_page = Some("https://people.test/".to_owned());
    });
    let (name, reference) = (format!("{MARKUP}@ #?%41.c"), MARKUP.replace(' ', "/"));
    for number in [1, 2] {
        site.write(&name, format!("int f(void) {{\n  return {number}; // {MARKUP}\n}}\n"));
        site.commit("Draft");
        let message = format!("needle {MARKUP} bug {MARKUP}\n\n]]>\u{1b} http://a.test/{MARKUP}");
        site.git(&[
            "commit",
            "--amend",
            "-m",
            &message,
            r#"--author=a" x-bad="1 <"x-bad=1@a.test>"#,
        ]);
    }
    site.git(&["tag", &reference]);
    site.git(&["branch", "--move", &format!("b{reference}")]);
    site.git(&["remote", "add", "origin", &format!("https://github.com/{MARKUP}")]);
    site.update();

    let mut targets: Vec<String> = [
        "/",
        "/xref/",
        "/search?hist=needle",
        "/search?full=return+rev:*&xrd=1",
        "/ui/revisions?from=/xref/",
    ]
    .map(String::from)
    .into();
    let mut next = 0;
    while let Some(target) = targets.get(next).cloned() {
        next += 1;
        let reply = site.get(&target);
        assert!(reply.status < 400, "{target}: {}", reply.text);
        if target.starts_with("/rss") {
            assert!(!reply.text.contains("<x-bad") && !reply.text.contains('\u{1b}'));
            assert_eq!(reply.text.matches("]]>").count(), reply.text.matches("<item>").count());
        } else if reply.header("content-type") == Some("text/html; charset=utf-8") {
            let page = Page::of(&reply, 200);
            assert_inert(&page, &target);
            let hrefs =
                page.values("main a", "href").into_iter().map(|href| href.split('#').next());
            for href in
                hrefs.flatten().filter(|href| href.starts_with('/') && !href.starts_with("/s"))
            {
                if !targets.iter().any(|known| known == href) {
                    targets.push(href.to_owned());
                }
            }
        }
    }
    for route in ["/history/", "/diff/", "/commit/", "/rss/", "/ui/before/"] {
        assert!(targets.iter().any(|target| target.starts_with(route)), "{route}");
    }
}

//! Diffs in each format, and their patches.

use std::fs;
use std::num::NonZeroU64;

use crate::Page;
use crate::common::Site;
use crate::repository::{self, Pottery};

/// A site where `path` has two versions, tagged `old` and `new`. `None` is no file.
fn changed(path: &str, old: Option<&[u8]>, new: Option<&[u8]>) -> Site {
    let site = repository::empty(|_| {});
    for (tag, content) in [("old", old), ("new", new)] {
        site.write("other.txt", tag);
        match content {
            Some(content) => site.write(path, content),
            None => _ = fs::remove_file(site.source().join(path)),
        }
        site.commit(tag);
        site.git(&["tag", tag]);
    }
    site.update();
    site
}

fn numbered(edited: &[usize]) -> Vec<u8> {
    let line = |n| format!("line {n} is {}\n", if edited.contains(&n) { "new" } else { "old" });
    (1..=60).map(line).collect::<String>().into_bytes()
}

const DIFF: &str = "/diff/a.txt?r1=/a.txt@old&r2=/a.txt@new";

#[test]
fn space_in_diff_path() {
    let site = changed("Big Shed/tool list.txt", Some(b"rake\n"), Some(b"rake\nspade\n"));
    let history = Page::at(&site, "/history/Big%20Shed/tool%20list.txt");
    assert_eq!(history.follow(&site, ".compare a", "diff").texts("td.added"), ["2spade"]);

    let radio = |name| history.values(&format!("[name={name}][checked]"), "value")[0];
    let action = history.values("form:has(#revisions)", "action")[0];
    let compared = site.query(action, &[("r1", radio("r1")), ("r2", radio("r2"))]);
    assert_eq!(Page::of(&compared, 200).texts("td.added"), ["2spade"]);
}

#[test]
fn paths_and_revisions_may_both_hold_an_at_sign() {
    let site = changed("@scope/icon@2x.txt", Some(b"one\n"), Some(b"two\n"));
    site.git(&["tag", "pkg@1.0", "old"]);
    site.update();
    let sides = [("r1", "/@scope/icon@2x.txt@pkg@1.0"), ("r2", "/@scope/icon@2x.txt@new")];
    for route in ["/diff/@scope/icon@2x.txt", "/diff/other.txt"] {
        assert_eq!(Page::of(&site.query(route, &sides), 200).texts(".chunk td"), ["1one", "1two"]);
    }
}

#[test]
fn the_unified_format_has_the_markup_that_clients_read() {
    let site = changed("a.txt", Some(&numbered(&[])), Some(&numbered(&[2, 40])));
    let reply = site.get(&format!("{DIFF}&format=u"));
    for part in [
        r#"<span class="it">1</span></a>line 1 is old<br/>"#,
        r#"<del class="d">2</del></a>line 2 is <mark>old</mark><br/>"#,
        r#"<span class="a it">2</span></a>line 2 is <mark>new</mark><br/>"#,
    ] {
        assert!(reply.text.contains(part), "{part}");
    }
    let page = Page::of(&reply, 200);
    assert_eq!(
        page.texts("#difftable td.gap"),
        ["21 unchanged lines hidden", "4 unchanged lines hidden"]
    );
    let hidden = site.get(page.values(".gap a", "data-lines")[1]).text;
    let numbers: Vec<_> = hidden.split(r#"class="it">"#).skip(1).map(|rest| &rest[..2]).collect();
    assert_eq!(numbers, ["49", "50", "51", "52"]);
    assert_eq!(page.follow(&site, ".gap a", "21").all("#difftable td").len(), 62);
}

#[test]
fn each_format_has_both_its_names() {
    let site = changed("a.txt", Some(b"a b\nc\n"), Some(b"x\na z\nc\n"));
    let cells = |format| Page::at(&site, &format!("{DIFF}&format={format}")).texts("#difftable td");
    for (names, expected) in [
        (["s", "sdiff"], &["", "1x", "1a b", "2a z", "2c", "3c"][..]),
        (["u", "udiff"], &["1a b", "1x", "2a z", "3c"]),
        (["o", "old"], &["1a b", "2c"]),
        (["n", "new"], &["1x", "2a z", "3c"]),
    ] {
        assert_eq!(names.map(cells), [expected, expected]);
    }
    assert_eq!(cells(""), cells("s"));
    let text = Page::at(&site, &format!("{DIFF}&format=text")).texts("#difftable pre");
    assert!(text[0].ends_with("@@ -1,2 +1,3 @@ -a b +x +a z c"), "{text:?}");
}

#[test]
fn code_has_its_colours_and_a_rename_its_two_names() {
    let Pottery { site, .. } = Pottery::new();
    let page = Page::at(&site, "/diff/new/kiln.c?r1=/old/kiln.c@1.4&r2=/new/kiln.c@release/1.0");
    assert_eq!(page.texts("td.added i"), ["/* Stoneware. */"]);
    assert_eq!(page.texts(".ends h2 + a"), ["old/kiln.c in 1.4", "new/kiln.c in release/1.0"]);
}

#[test]
fn git_applies_the_download_whatever_the_bytes_are() {
    let versions: [(Option<&[u8]>, _); 4] = [
        (Some(b"caf\xe9\r\nend"), Some(&b"caf\xe9 noir\r\nend\n"[..])),
        (Some(&numbered(&[])), Some(&numbered(&[1, 30, 60]))),
        (None, Some(b"born\n")),
        (Some(b"gone\n"), None),
    ];
    for (old, new) in versions {
        let site = changed("a.txt", old, new);
        let reply = site.get(Page::at(&site, DIFF).values("[title^=Download]", "href")[0]);
        assert_eq!(
            reply.header("content-disposition"),
            Some("attachment; filename*=UTF-8''a.txt.diff")
        );
        site.git(&["checkout", "old"]);
        site.write("change.diff", &reply.bytes);
        site.git(&["apply", "change.diff"]);
        assert_eq!(fs::read(site.source().join("a.txt")).ok().as_deref(), new);
    }
}

#[test]
fn added_deleted_and_binary_files_say_what_they_are() {
    let added = Page::at(&changed("a.txt", None, Some(b"born\n")), DIFF);
    assert_eq!(added.texts("#difftable td"), ["1born"]);
    assert_eq!(added.texts(".ends h2 + span"), ["No file: it was added"]);

    let site = changed("a.txt", Some(b"gone\n"), None);
    let deleted =
        Page::of(&site.get("/xref/a.txt"), 404).follow(&site, "main a", "It was there once");
    let deleted = deleted.follow(&site, ".compare a", "diff");
    assert_eq!(deleted.texts("td.deleted"), ["1gone"]);

    let binary =
        Page::at(&changed("a.txt", Some(b"\0\x01\0\0\x02"), Some(b"\0\x03\0\0\x04")), DIFF);
    assert_eq!(
        binary.texts("#difftable p"),
        ["The bytes differ: 5 before, 5 after.", "Binary files are not compared."]
    );
}

#[test]
fn neither_side_reaches_what_the_index_leaves_out() {
    let site = repository::empty(|config| config.index.exclude = vec!["secret.txt".to_owned()]);
    site.write("a.txt", "open\n");
    site.write("secret.txt", "basalt\n");
    site.commit("Begin");
    site.update();
    site.write("../outside.txt", "basalt\n");
    for hidden in ["/secret.txt@main", "/secret.txt@", "/../outside.txt@", "/../outside.txt@main"] {
        for sides in [[hidden, "/a.txt@main"], ["/a.txt@main", hidden], [hidden, hidden]] {
            for action in ["", "download"] {
                let parameters = [("r1", sides[0]), ("r2", sides[1]), ("action", action)];
                let reply = site.query("/diff/a.txt", &parameters);
                assert_eq!(reply.status, 404, "{sides:?}");
            }
        }
    }
    for target in ["/commit/?id=main", "/history/", "/rss/", "/xref/?r=main"] {
        assert!(!site.get(target).text.contains("secret.txt"), "{target}");
    }
    assert_eq!(site.get("/raw/secret.txt?r=main").status, 404);
    assert_eq!(site.get("/diff/a.txt").status, 400);
}

#[test]
fn a_diff_or_blame_that_runs_out_of_time_says_so_and_is_not_kept() {
    let site = repository::empty(|config| config.server.query_milliseconds = NonZeroU64::new(1));
    let long = "a line of clay, long enough to take some time to read\n".repeat(20_000);
    for end in ["one", "two"] {
        site.write("a.txt", long.clone() + end);
        site.commit(end);
    }
    site.update();

    for action in ["", "download"] {
        let parameters = [("r1", "/a.txt@main~1"), ("r2", "/a.txt@main"), ("action", action)];
        let reply = site.query("/diff/a.txt", &parameters);
        assert!(reply.status == 422 && reply.text.contains("ran out of time"), "{action}");
    }
    let annotated = site.get("/xref/a.txt?a=true");
    assert!(annotated.text.contains("ran out of time"));
    assert_eq!(annotated.header("etag"), None);
}

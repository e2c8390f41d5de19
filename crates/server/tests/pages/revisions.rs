//! Branches, tags and other commits, and the ways between them.

use crate::repository::{self, KILN, Pottery};
use crate::{Page, location};

/// The links of a page that lead to files, folders or searches without naming a revision.
fn strays(page: &Page, revision: &str) -> Vec<String> {
    let all = ["href", "data-contents", "data-lines"].map(|name| page.values("body *", name));
    let leaves = |href: &&str| {
        href.starts_with('/')
            && !href.starts_with("/ui/revisions")
            && !href.replace("%2F", "/").contains(&format!("r={revision}"))
    };
    all.concat().into_iter().filter(leaves).map(str::to_owned).collect()
}

#[test]
fn every_link_stays_in_the_chosen_revision() {
    let Pottery { site, .. } = Pottery::with_revisions();
    for (revision, folder) in [("1.4", "old"), ("release/1.0", "new")] {
        for target in [
            "/xref/?".to_owned(),
            format!("/xref/{folder}/?sort=size&"),
            format!("/xref/{folder}/kiln.c?"),
            format!("/more/{folder}/kiln.c?refs=heat&"),
            format!("/ui/tree/{folder}?"),
            "/search?full=heat&".to_owned(),
            "/ui/results?full=heat&".to_owned(),
            "/find?name=kiln&".to_owned(),
            "/ui/files?name=kiln&".to_owned(),
            "/help?".to_owned(),
        ] {
            let page = Page::at(&site, &format!("{target}r={revision}"));
            assert_eq!(strays(&page, revision), [""; 0], "{target}");
        }
        let file = Page::at(&site, &format!("/xref/{folder}/kiln.c?r={revision}"));
        assert_eq!(file.values("form.query [name=r]", "value"), [revision]);
        assert_eq!(file.values("body", "data-revision"), [revision]);
        assert!(file.all(".notice").is_empty());
    }
    assert_eq!(location(&site, "/s?defs=cool&r=1.4"), "/xref/old/kiln.c?fi=cool&r=1.4#cool");
    assert_eq!(location(&site, "/xref/old?r=1.4"), "/xref/old/?r=1.4");
    assert_eq!(location(&site, "/ui/scope/old/kiln.c?r=1.4&line=7"), "/xref/old/kiln.c?r=1.4#6");
    assert_eq!(Page::at(&site, "/history/old/kiln.c?r=1.4").texts(".headline"), ["Add the kiln"]);
}

#[test]
fn any_commit_can_be_read_under_a_banner() {
    let Pottery { site, added, .. } = Pottery::new();
    for revision in [&added, &added[..8], "1.4"] {
        let root = Page::at(&site, &format!("/xref/?r={revision}"));
        assert_eq!(root.texts(".markdown h1"), ["First words"]);
        let file = root.follow(&site, "#dirlist a", "old").follow(&site, "#dirlist a", "kiln.c");
        assert_eq!(file.texts(".outline li"), ["fire", "cool"]);
        assert!(file.texts(".notice")[0].contains("is not indexed"));
        assert!(file.all("form.query [name=r]").is_empty());
        assert_eq!(site.get(file.link(".path-bar a", "Raw")).text, KILN);
        assert_eq!(site.get(&format!("/download/old/kiln.c?r={revision}")).text, KILN);
        let listing = Page::at(&site, &format!("/more/old/kiln.c?refs=cone&r={revision}"));
        assert_eq!(listing.texts("#more .l"), ["2", "3"]);
    }
    let refused = Page::of(&site.get("/search?full=heat&r=1.4"), 404);
    assert_eq!(
        refused.texts("main p")[0],
        "Revision 1.4 is not indexed, so it cannot be searched."
    );
}

#[test]
fn an_unknown_revision_is_a_404_that_names_it() {
    let Pottery { site, .. } = Pottery::with_revisions();
    for revision in ["9.9", "12:ab34", "--output=x", "release/9"] {
        for route in ["xref", "raw", "download", "more", "history", "rss", "commit"] {
            let reply =
                site.query(&format!("/{route}/notes.txt"), &[("r", revision), ("full", "a")]);
            assert!(Page::of(&reply, 404).texts("main p")[0].contains(revision), "{route}");
        }
        let side = format!("/notes.txt@{revision}");
        let reply = site.query("/diff/notes.txt", &[("r1", &side), ("r2", "/notes.txt@1.4")]);
        assert!(Page::of(&reply, 404).texts("main p")[0].contains(revision));
    }
    let moved = Page::of(&site.get("/xref/lib/kiln.c?r=main"), 404);
    assert_eq!(moved.texts("main p")[0], "Revision main holds no file or folder lib/kiln.c.");
    assert_eq!(moved.link(".choices a", "kiln.c"), "/xref/new/kiln.c?r=main");
}

#[test]
fn the_switcher_keeps_the_path_or_the_query() {
    let Pottery { site, moved, .. } = Pottery::with_revisions();
    let switcher =
        |target: &str| Page::at(&site, target).follow(&site, "[data-action=revisions]", "");
    let of_file = switcher("/source/xref/notes.txt?a=true&r=1.4");
    assert_eq!(of_file.texts("main [aria-current] > :first-child"), ["1.4"]);
    assert_eq!(of_file.link("main a", "Working tree"), "/source/xref/notes.txt?a=true");
    assert_eq!(of_file.link("main a", "release"), "/source/xref/notes.txt?a=true&r=release%2F1.0");
    let of_search = switcher("/search?full=heat&start=1&xrd=1");
    assert_eq!(of_search.link("main a", "kiln@2"), "/search?full=heat&xrd=1&r=kiln%402");

    let list = |name, from| {
        Page::of(&site.query("/ui/revisions/list", &[("name", name), ("from", from)]), 200)
    };
    assert_eq!(
        list(&moved[..7], "/xref/new/").values("a", "href"),
        [format!("/xref/new/?r={}", &moved[..7])]
    );
    for from in ["//elsewhere.test/x", "https://elsewhere.test", "/\\elsewhere.test"] {
        assert!(list("1.4", from).values("a", "href")[0].starts_with("/xref/"), "{from}");
    }
}

#[test]
fn a_hit_shows_once_however_many_revisions_hold_it() {
    let site = repository::empty(|config| config.index.revisions = Some(vec!["v*".to_owned()]));
    site.write("a.txt", "moss\n".repeat(12));
    site.commit("Begin");
    (0..150).for_each(|number| _ = site.git(&["tag", &format!("v{number:03}")]));
    site.write("a.txt", "lichen\n");
    site.commit("Go on");
    site.update();

    let page = Page::at(&site, "/search?full=moss+rev:v*");
    assert_eq!(page.hits(), ["a.txt"]);
    assert_eq!(page.texts(".held-by > a"), ["v000 to v149"]);
    let scattered = Page::at(&site, "/search?full=moss+rev:v*0");
    assert_eq!(scattered.texts(".held-by > a, .held-by summary")[3..], ["v030", "11 more"]);
    assert_eq!(page.follow(&site, "td.f a", "a.txt").all(".code .l, .code .hl").len(), 12);
    assert_eq!(page.follow(&site, ".all-lines", "all 12").all("#more a.s").len(), 12);
    assert_eq!(Page::at(&site, page.values("[data-lines]", "data-lines")[0]).all("a.s").len(), 10);

    let all = Page::at(&site, "/ui/revisions/list?from=/");
    assert_eq!(all.texts("p"), ["Type to reach 50 more revisions."]);
    assert_eq!(Page::at(&site, "/ui/revisions/list?from=/&name=V14").all("a").len(), 10);
}

#[test]
fn a_link_is_pinned_only_to_a_commit_that_holds_the_text() {
    let Pottery { site, added, edited, .. } = Pottery::with_revisions();
    site.write("notes.txt", "slip\nglaze\n");
    site.update();
    let pin = |target| site.get(&format!("/ui/commit-id/{target}")).text;
    assert_eq!(
        ["new/kiln.c", "", "notes.txt?r=1.4", "notes.txt"].map(pin),
        [&edited, &edited, &added, ""]
    );
    let pinned = Page::at(&site, &format!("/xref/notes.txt?r={added}"));
    assert_eq!(pinned.values("form.query [name=r]", "value"), ["1.4"], "it is still searchable");
}

#[test]
fn a_moved_branch_is_not_taken_from_the_cache() {
    let Pottery { site, .. } = Pottery::new();
    let target = "/raw/new/kiln.c?r=release/1.0";
    let tag = site.get(target).header("etag").unwrap().to_owned();
    assert_eq!(site.get_with(target, &[("if-none-match", &tag)]).status, 304);
    site.git(&["branch", "--force", "release/1.0", "main"]);
    assert!(site.get_with(target, &[("if-none-match", &tag)]).text.contains("/ 12"));
}

#[test]
fn todays_name_of_a_file_leads_to_the_one_that_it_had_then() {
    for Pottery { site, .. } in [Pottery::new(), Pottery::with_revisions()] {
        for route in ["xref", "raw", "download", "history"] {
            let target = format!("/source/{route}/new/kiln.c?r=1.4");
            assert_eq!(location(&site, &target), target.replace("new/", "old/"));
        }
        let diff = Page::at(&site, "/diff/new/kiln.c?r1=/new/kiln.c@1.4&r2=/new/kiln.c@main");
        assert_eq!(diff.texts(".tally"), ["+2 −1"]);
    }
}

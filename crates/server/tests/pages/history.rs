//! The history of files, folders and functions, commits, feeds, and searches of them.

use crate::Page;
use crate::common::Site;
use crate::repository::{self, Pottery};

const SUBJECTS: &str = "#revisions .headline";

#[test]
fn a_file_has_the_rows_that_clients_read_and_keeps_them_across_a_rename() {
    let Pottery { site, added, moved, headed, edited } = Pottery::new();
    let page = Page::at(&site, "/source/xref/new/kiln.c").follow(&site, ".path-bar a", "History");
    let rows = "table#revisions tr:not(.tags)";
    assert_eq!(
        page.texts(&format!("{rows} td:first-child a:last-of-type")),
        [&edited[..8], &headed[..8], &moved[..8], &added[..8]]
    );
    assert_eq!(page.texts(&format!("{rows} td:nth-child(3)"))[0], "04-Mar-2024");
    assert_eq!(page.texts(&format!("{rows} td:nth-child(4)"))[0], "Al Ash");
    assert_eq!(page.texts(&format!("{rows} td:last-child"))[3], "Add the kiln");

    assert_eq!(page.texts(".tags .tag"), ["kiln@2", "1.4"]);
    assert_eq!(page.texts(".remark"), ["Renamed from old/kiln.c"]);
    assert_eq!(page.texts("#revisions details").len(), 1, "only the long message is folded");
    assert_eq!(page.all(&format!(r#"[id="{moved}"] [id="{}"]"#, &moved[..8])).len(), 1);
    assert_eq!(page.link("td.id a", &added[..8]), format!("/source/xref/old/kiln.c?r={added}"));
}

#[test]
fn history_has_pages_and_two_chosen_rows() {
    let Pottery { site, added, headed, edited, .. } = Pottery::new();
    let first = Page::at(&site, "/history/new/kiln.c?n=3");
    assert_eq!(
        first.values("#revisions [checked]", "value"),
        [format!("/new/kiln.c@{edited}"), format!("/new/kiln.c@{headed}")]
    );
    assert_eq!(first.follow(&site, ".pager a", "Next").texts(SUBJECTS), ["Add the kiln"]);

    let chosen = Page::at(&site, "/history/new/kiln.c?r1=3&r2=1");
    assert_eq!(chosen.values("[name=r1][checked]", "value"), [format!("/old/kiln.c@{added}")]);
    let beyond = Page::at(&site, &format!("/history/new/kiln.c?start={}", usize::MAX));
    assert_eq!(beyond.texts(".preview"), ["The history ends before this page."]);
    assert_eq!(site.get("/history/new/kiln.c?start=x").status, 400);
    assert_eq!(site.get("/history/never.c").status, 404);
}

#[test]
fn a_folder_lists_the_files_that_each_commit_changed_in_it() {
    let Pottery { site, .. } = Pottery::new();
    let root = Page::at(&site, "/xref/");
    let page = root.follow(&site, "#dirlist tr:first-child .ways a", "H");
    assert_eq!(page.texts(".files a"), ["kiln.c", "kiln.c", "kiln.c"]);
    assert_eq!(page.values(".files .kind", "title"), ["modified", "modified", "renamed"]);
    assert!(page.all("[type=radio]").is_empty());
    assert_eq!(root.follow(&site, ".path-bar a", "History").texts(SUBJECTS).len(), 4);
    assert_eq!(root.link("#dirlist .ways a", "A"), "/xref/notes.txt?a=true");
}

#[test]
fn a_function_has_only_the_commits_that_changed_it() {
    let Pottery { site, .. } = Pottery::new();
    let file = Page::at(&site, "/history/new/kiln.c");
    assert_eq!(file.values("select[name=line] option", "value"), ["2", "7"]);
    let fire = Page::at(&site, "/history/new/kiln.c?line=3");
    assert_eq!(fire.texts("h1"), ["History of fire"]);
    assert_eq!(fire.texts(".headline"), ["Mend the leak of heat, bug 4711234", "Add the kiln"]);
    assert_eq!(fire.texts(".diff .added mark"), ["12"]);
    assert_eq!(Page::at(&site, "/history/new/kiln.c?line=7").texts(".headline"), ["Add the kiln"]);
}

#[test]
fn a_commit_shows_all_its_changes_and_leads_to_its_parent() {
    let Pottery { site, moved, .. } = Pottery::new();
    let page = Page::at(&site, "/history/").follow(&site, ".subject", "Say what");
    assert_eq!(page.texts("h1"), ["Say what it is for"]);
    assert_eq!(page.texts(".change h3"), ["README.md", "new/kiln.c"]);
    assert_eq!(page.texts(".change .tally"), ["+1 −1", "+1 −0"]);

    let parent = page.follow(&site, ".commit dd a", &moved[..8]);
    assert_eq!(parent.texts(".change h3"), ["old/kiln.c → new/kiln.c"]);
    assert_eq!(parent.texts(".no-lines"), ["The text is the same."]);
}

#[test]
fn a_huge_commit_comes_in_pages_and_a_huge_file_is_cut() {
    let site = repository::empty(|_| {});
    (0..60).for_each(|number| site.write(&format!("f{number:02}.txt"), format!("{number}\n")));
    site.write("f00.txt", "a line\n".repeat(30_000));
    let id = site.commit("Import");
    site.update();

    let reply = site.get(&format!("/commit/?id={id}"));
    assert!(reply.text.len() < 1 << 20, "{}", reply.text.len());
    let page = Page::of(&reply, 200);
    assert_eq!(page.all(".change").len(), 50);
    assert!(page.texts("#file-1 .no-lines")[0].starts_with("The rest of this diff is too long"));
    assert_eq!(page.follow(&site, ".pager a", "Next").all(".change").len(), 10);
}

#[test]
fn bugs_authors_and_the_remote_are_links() {
    let Pottery { site, edited, .. } = Pottery::configured(|config| {
        config.history.bug_page = Some("https://bugs.test/show?id=".to_owned());
        config.history.user_page = Some("https://people.test/".to_owned());
    });
    let page = Page::at(&site, "/history/new/kiln.c");
    assert_eq!(page.link(".headline a", "4711234"), "https://bugs.test/show?id=4711234");
    assert!(page.values(".author a", "href")[0].starts_with("https://people.test/"));

    let github = "https://github.com/clay/pottery";
    assert_eq!(
        Page::at(&site, "/xref/new/kiln.c").values("[title='Open on GitHub']", "href"),
        [format!("{github}/blob/{edited}/new/kiln.c")]
    );
    let commit = page.follow(&site, ".subject", "Mend");
    assert_eq!(commit.link(".path-bar a", "Open on GitHub"), format!("{github}/commit/{edited}"));
}

#[test]
fn a_feed_has_absolute_links_and_follows_further_paths() {
    let Pottery { site, edited, .. } = Pottery::new();
    let reply = site.get_with("/source/rss/new", &[("host", "localhost:99")]);
    assert_eq!(reply.header("content-type"), Some("application/rss+xml; charset=utf-8"));
    for part in [
        format!("<title>{} - Mend the leak of heat, bug 4711234</title>", &edited[..8]),
        format!("<link>http://localhost:99/source/commit/new?id={edited}</link>"),
        "<pubDate>Mon, 04 Mar 2024 12:00:00 +0100</pubDate>".to_owned(),
        "<dc:creator>Al Ash</dc:creator>".to_owned(),
        "Say what it is for\n\nList of files:\n/new/kiln.c\n]]>".to_owned(),
    ] {
        assert!(reply.text.contains(&part), "{part} in {}", reply.text);
    }

    let items = |target| site.get(target).text.matches("<item>").count();
    assert_eq!([items("/rss/new"), items("/rss/new?also=/notes.txt+/README.md")], [3, 4]);
    assert_eq!(items("/rss/new?also=../elsewhere"), 3);
}

#[test]
fn a_search_of_history_shows_the_commits_and_their_diffs() {
    let Pottery { site, .. } = Pottery::new();
    for target in ["/search?hist=leak", "/search?full=hist:leak"] {
        let page = Page::at(&site, target);
        assert_eq!(page.hits(), ["kiln.c"]);
        assert_eq!(page.texts(".hit .found-commits b"), ["leak"]);
        assert_eq!(page.follow(&site, ".hit .byline a", "diff").texts(".added mark"), ["12"]);
    }
    let excerpts = Page::at(&site, "/commits?hist=room").texts(".body");
    assert!(excerpts[0].starts_with("It needs more room.") && excerpts[0].len() < 400);
    let commits = Page::at(&site, "/commits?hist=kiln&n=1");
    assert_eq!(commits.texts("h1"), ["2 commits"]);
    assert_eq!(commits.follow(&site, ".pager a", "Next").texts(".headline"), ["Add the kiln"]);
}

#[test]
fn every_example_of_the_help_finds_something() {
    let Pottery { site, .. } = Pottery::with_revisions();
    site.write("load.c", "int load_table(void) { return 0; }\n");
    site.commit("Read tables");
    site.git(&["tag", "v3"]);
    site.update();
    let help = Page::at(&site, "/help");
    let examples = help.values("section:nth-of-type(n + 6) .examples a", "href");
    assert_eq!(examples.len(), 7);
    for href in examples {
        assert!(!Page::at(&site, href).hits().is_empty(), "{href}");
    }
}

#[test]
fn home_tells_how_each_history_stands() {
    let Pottery { site, edited, .. } = Pottery::new();
    let home = site.get("/");
    assert!(!home.text.contains("secret"));
    let cells = Page::of(&home, 200).texts(".repositories td");
    assert_eq!(cells[..2], ["src Git · https://github.com/clay/pottery.git", "main"]);
    assert!(cells[2].starts_with(&format!("{} Mend the leak", &edited[..8])), "{cells:?}");

    let pending = repository::empty(|_| {});
    pending.write("a.c", "int a;\n");
    pending.commit("Begin");
    pending.publish();
    crate::common::eventually("it is served", || pending.get("/xref/a.c").status == 200);
    assert!(pending.get("/").text.contains("The history is being built"));
    assert_eq!(pending.get("/history/a.c").status, 503);
}

#[test]
fn files_under_no_version_control_offer_no_history_and_say_so_when_asked() {
    let site = Site::new(&[("a.c", "int a;\n")]);
    assert!(Page::at(&site, "/xref/a.c").all("[data-to=history], [data-to=annotate]").is_empty());
    let annotated = Page::at(&site, "/xref/a.c?a=true");
    assert!(annotated.texts(".notice")[0].starts_with("This file cannot be annotated"));
    assert!(Page::of(&site.get("/history/a.c"), 404).texts("main p")[0].starts_with("a.c is"));

    let Pottery { site, .. } = Pottery::new();
    site.write("untracked.c", "int a;\n");
    site.update();
    assert!(Page::at(&site, "/xref/untracked.c").all("[data-to=history]").is_empty());
}

#[test]
fn a_new_commit_changes_the_tags_of_pages_though_no_file_changed() {
    let Pottery { site, .. } = Pottery::new();
    let targets = ["/history/new/kiln.c", "/xref/new/kiln.c?a=true"];
    let tags = targets.map(|target| site.get(target).header("etag").unwrap().to_owned());
    let statuses =
        || [0, 1].map(|n| site.get_with(targets[n], &[("if-none-match", &tags[n])]).status);
    assert_eq!(statuses(), [304, 304]);
    site.git(&["commit", "--amend", "--message=Mend it otherwise"]);
    site.update();
    assert_eq!(statuses(), [200, 200]);
}

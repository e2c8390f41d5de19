//! Comparisons, timelines, what holds a commit, and history as a release engineer reads it.

use std::fs;

use crate::common::git;
use crate::repository::{self, KILN, Pottery};
use crate::{Page, location};

#[test]
fn renames_are_followed_forwards() {
    let Pottery { site, .. } = Pottery::with_revisions();
    assert_eq!(location(&site, "/xref/old/kiln.c?r=main"), "/xref/new/kiln.c?r=main");
    assert_eq!(location(&site, "/xref/old/kiln.c"), "/xref/new/kiln.c");
    for new in ["main", ""] {
        let diff =
            Page::at(&site, &location(&site, &format!("/compare/old/kiln.c?old=1.4&new={new}")));
        assert!(diff.texts(".ends .byline > a")[1].starts_with("new/kiln.c in"));
        assert_eq!(diff.texts(".tally"), ["+2 −1"]);
    }
    assert_eq!(Page::at(&site, "/history/old/kiln.c").texts(".remark"), ["Renamed to new/kiln.c"]);
}

#[test]
fn either_side_is_picked_from_all_branches_and_tags() {
    let Pottery { site, .. } = Pottery::new();
    let list = Page::at(&site, "/xref/").follow(&site, "[data-action=side]", "Compare");
    assert_eq!(
        list.texts("main .choices a > :first-child"),
        ["HEAD", "1.4", "kiln@2", "main", "release/1.0"]
    );
    let compared = list.follow(&site, "main a", "1.4");
    assert_eq!(compared.texts(".tabs a"), ["2 files", "Functions and types", "3 commits"]);
    assert_eq!(compared.texts(".compared p"), ["README.md", "old/kiln.c → new/kiln.c"]);
    let symbols = compared.follow(&site, ".tabs a", "Functions");
    assert_eq!(symbols.texts(".compared h2, .definition > a"), ["Changed body", "fire"]);

    let diff = compared.follow(&site, ".compared a", "new/kiln.c");
    let sides = diff.follow(&site, "[data-action=side]", "To");
    let other = Page::at(&site, &location(&site, sides.link("main a", "release")));
    assert_eq!(other.texts(".tally"), ["+1 −0"]);
}

#[test]
fn commits_and_diffs_keep_the_chosen_release() {
    let Pottery { site, .. } = Pottery::with_revisions();
    let log = Page::at(&site, "/history/old/kiln.c?r=1.4");
    assert_eq!(log.values("main form[action^='/diff'] [name=r]", "value"), ["1.4"]);
    let commit = log.follow(&site, ".headline a", "Add the kiln");
    for page in [&commit.follow(&site, "a.name", "old/kiln.c"), &commit] {
        assert_eq!(page.values("form.query [name=r]", "value"), ["1.4"]);
    }
}

#[test]
fn a_commit_and_its_blame_card_name_its_first_release() {
    let Pottery { site, moved, added, .. } = Pottery::new();
    site.git(&["tag", "1.10", "release/1.0"]);
    site.git(&["tag", "1.9", "release/1.0"]);
    site.update();
    let commit = Page::at(&site, &format!("/commit/?id={moved}"));
    assert_eq!(commit.texts(".commit .tag"), ["1.9"]);
    let holders = commit.follow(&site, ".commit a", "Tags, branches");
    assert_eq!(holders.texts(".holders .tag"), ["kiln@2", "1.9", "1.10", "main", "release/1.0"]);
    let cards = Page::at(&site, "/xref/new/kiln.c?a=true").texts(".commit-card p.byline");
    let oldest = "First released in 1.4 It added the file, and this line with it";
    assert_eq!(cards, ["In no release yet", "First released in 1.9", oldest]);
    let blame = site.native("blame?path=notes.txt");
    assert_eq!(blame["items"][0]["origin"]["first_release"], "1.4");
    assert_eq!(site.native(&format!("commit?rev={added}"))["first_release"], "1.4");

    // Tags go by version, and lead to the file.
    let log = Page::at(&site, "/history/notes.txt");
    assert_eq!(log.texts("a.tag"), ["kiln@2", "1.4", "1.9", "1.10"]);
    assert_eq!(log.link("a.tag", "1.10"), "/xref/notes.txt?r=1.10");
}

#[test]
fn blame_says_that_a_commit_added_the_line() {
    let Pottery { site, headed, .. } = Pottery::new();
    let annotated = Page::at(&site, "/xref/new/kiln.c?a=true");
    let before = location(&site, annotated.values(".prior", "href")[0]);
    let notices =
        Page::at(&site, before.split('#').next().unwrap()).texts("main .notice").join(" ");
    assert!(notices.contains(&format!("Commit {} added that line", &headed[..8])), "{notices}");
}

#[test]
fn a_deleted_file_is_annotated_as_it_last_was() {
    let Pottery { site, .. } = Pottery::new();
    fs::remove_file(site.source().join("notes.txt")).unwrap();
    site.commit("Drop the notes");
    site.update();
    let annotated = Page::at(&site, "/history/notes.txt").follow(&site, ".path-bar a", "Annotate");
    assert_eq!(annotated.texts(".blame .what"), ["Add the kiln"]);
}

#[test]
fn a_merge_lists_what_it_merged() {
    let Pottery { site, .. } = Pottery::new();
    site.git(&["checkout", "-q", "release/1.0"]);
    site.write("notes.txt", "slip\n");
    site.commit("Mind the slip");
    site.git(&["checkout", "-q", "main"]);
    site.git(&["merge", "-q", "--no-edit", "release/1.0"]);
    site.update();
    let merge = Page::at(&site, "/commit/?id=HEAD");
    assert_eq!(merge.texts(".commit-row .headline"), ["Mind the slip"]);
    assert_eq!(merge.follow(&site, "main a", "All that").texts(".compared p"), ["notes.txt"]);
}

#[test]
fn a_release_is_dated_no_later_than_its_commit() {
    // Without history, a file that the working tree shares has only the time of its checkout.
    let Pottery { site, .. } = Pottery::configured(|config| {
        (config.index.revisions, config.history.enabled) = (Some(vec!["1.4".into()]), false);
    });
    assert_eq!(Page::at(&site, "/xref/?r=1.4").texts("#dirlist td[title]"), ["2024-03-01"; 3]);
}

#[test]
fn versions_that_read_the_same_are_one_hit() {
    let site = repository::empty(|config| config.index.revisions = Some(vec!["v*".into()]));
    for minor in 8..13 {
        let kiln = if minor < 11 { KILN.to_owned() } else { KILN.replace("fire(int", "fire(long") };
        site.write("kiln.c", format!("{}{kiln}", "\n".repeat(minor)));
        site.commit("Release");
        site.git(&["tag", &format!("v1.{minor}")]);
    }
    site.update();
    let results = Page::at(&site, "/search?full=defs:fire+rev:*");
    assert_eq!(results.texts(".held-by .tag"), ["v1.8 to v1.10", "v1.11, v1.12"]);
    assert_eq!(results.texts(".pagetitle b"), ["1 – 1", "1"]);
    let function = Page::at(&site, "/history/kiln.c?line=13");
    assert_eq!(function.texts(".version-in .tag"), ["v1.11, v1.12", "v1.8 to v1.10"]);
}

#[cfg(unix)]
#[test]
fn git_applies_every_patch_in_the_projects_own_clone() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    let site = repository::empty(|config| config.index.projects = Some(true));
    let top = site.source().join("app");
    let bytes = |seed: u8| Vec::from_iter((0..=255).map(|byte: u8| byte.wrapping_mul(seed)));
    for name in ["run.sh", "ends.txt", "link", "text.c"] {
        site.write(&format!("app/{name}"), "one\ntwo\n");
    }
    site.write("app/logo.bin", bytes(3));
    site.write("app/gone.bin", b"\0gone");
    git::commit(&top, "Begin");
    site.write("app/tool.sh", "new\n");
    for name in ["run.sh", "tool.sh"] {
        fs::set_permissions(top.join(name), fs::Permissions::from_mode(0o755)).unwrap();
    }
    site.write("app/ends.txt", "one\r\ntwo\r\n");
    site.write("app/text.c", "one\nthree");
    site.write("app/logo.bin", bytes(7));
    site.write("app/new.bin", bytes(11));
    git::run(&top, &["rm", "-q", "link", "gone.bin"]);
    symlink("text.c", top.join("link")).unwrap();
    let id = git::commit(&top, "Change all that can be");
    site.update();

    let page = Page::at(&site, &format!("/commit/app?id={id}"));
    let notices = page.texts(".change .notice").join("\n");
    for remark in
        ["from 100644 to 100755", "from LF to CRLF", "lost its line end", "The bytes differ"]
    {
        assert!(notices.contains(remark), "{notices}");
    }
    let clone = tempfile::tempdir().unwrap();
    let git = |args: &[&str]| git::run(clone.path(), args);
    git(&["clone", "-q", top.to_str().unwrap(), "."]);
    git(&["checkout", "-q", "HEAD~"]);
    for diff in page.values("a.name", "href") {
        let patch = site.get(&format!("{diff}&action=download")).text;
        fs::write(clone.path().join(".git/patch"), patch).unwrap();
        git(&["apply", "--index", ".git/patch"]);
    }
    assert_eq!(git(&["write-tree"]), git(&["rev-parse", "main^{tree}"]));
}

#[test]
fn a_shallow_clone_has_a_feed_and_only_its_last_page_is_incomplete() {
    let (Pottery { site: origin, .. }, site) = (Pottery::new(), repository::empty(|_| {}));
    let address = format!("file://{}", origin.source().display());
    site.git(&["clone", "-q", "--depth", "2", &address, "."]);
    site.update();
    assert_eq!(site.get("/rss/").text.matches("<item>").count(), 2);
    let is_warned = |page: &str| site.get(page).text.contains("clone is shallow");
    assert!(!is_warned("/history/?n=1") && is_warned("/history/?n=1&start=1"));
}

#[test]
fn a_rename_is_followed_past_a_later_edit_of_the_old_name() {
    let Pottery { site, .. } = Pottery::new();
    site.git(&["checkout", "-qb", "late", "1.4"]);
    site.write("old/kiln.c", KILN.replace("- 1", "- 2"));
    site.commit("Cool faster");
    site.git(&["checkout", "-q", "main"]);
    site.git(&["merge", "-q", "--no-edit", "late"]);
    site.update();
    assert_eq!(location(&site, "/xref/old/kiln.c?r=main"), "/xref/new/kiln.c?r=main");
}

#[test]
fn a_file_that_took_the_name_of_another_leads_to_its_own_past() {
    let Pottery { site, .. } = Pottery::new();
    fs::create_dir(site.source().join("old")).unwrap();
    site.git(&["mv", "notes.txt", "old/kiln.c"]);
    site.commit("Reuse the name");
    site.update();
    let then = location(&site, "/xref/old/kiln.c?r=release/1.0");
    assert!(then.starts_with("/xref/notes.txt?"), "{then}");
}

#[test]
fn versions_with_more_or_fewer_matching_lines_are_not_joined() {
    let site = repository::empty(|config| config.index.revisions = Some(vec!["v*".into()]));
    for count in [11, 12] {
        site.write("notes.txt", "glaze\n".repeat(count));
        site.commit("Release");
        site.git(&["tag", &format!("v{count}")]);
    }
    site.update();
    assert_eq!(Page::at(&site, "/search?full=glaze+rev:*").texts(".held-by .tag"), ["v11", "v12"]);
}

#[test]
fn a_release_whose_commit_is_hidden_is_a_side_of_a_diff() {
    let Pottery { site, .. } =
        Pottery::configured(|config| config.index.exclude = vec!["NEWS".into()]);
    site.write("NEWS", "Fired\n");
    site.commit("Tell the news");
    site.git(&["tag", "2.0"]);
    site.update();
    let compared = Page::at(&site, "/compare/?old=1.4&new=2.0");
    assert_eq!(compared.follow(&site, ".compared a", "README.md").texts(".tally"), ["+1 −1"]);
    assert_eq!(compared.texts(".tabs a")[2], "3 commits");
}

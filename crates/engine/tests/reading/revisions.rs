//! Branches, tags and other commits, in repositories that the real git makes.

use std::fs;
use std::io::Read;

use fathom_engine::{ErrorKind, LineOptions, Query, SearchOptions, Snapshot};

use crate::Tree;

const ALL: &str = "[index]\nrevisions = ['*']";
const TAGS: &str = "[index]\nrevisions = ['v*']";

impl Tree {
    /// Runs git in a folder of the source, a minute later each time.
    pub(crate) fn git(&self, folder: &str, arguments: &str) -> String {
        let (folder, clock) = (self.source.join(folder), self.folder.path().join("clock"));
        fs::create_dir_all(&folder).unwrap();
        let minutes = fs::read(&clock).unwrap_or_default().len();
        fs::write(clock, vec![0; minutes + 1]).unwrap();
        let date = format!("{} +0000", 1_700_000_000 + 60 * minutes);
        let mut git = fathom_testing::git::command_at(&folder, &date);
        git.args(["-c", "user.name=Tester", "-c", "user.email=tester@example.test"]);
        fathom_testing::output(
            git.args(["-c", "init.defaultBranch=main"]).args(arguments.split(' ')),
        )
    }

    pub(crate) fn commit(&self, folder: &str, tag: &str) {
        self.git(folder, "add -A");
        self.git(folder, "commit -q --allow-empty -m change");
        self.git(folder, &format!("tag -f {tag}"));
    }

    /// `kiln.c` is about basalt in v1 and v2 and about gneiss in v3; `old.txt` is only in v1.
    fn with_three_tags() -> Tree {
        let tree = Tree::new();
        tree.git("", "init -q");
        tree.write("src/kiln.c", "int basalt(void) { return 1; }\n");
        tree.write("old.txt", "lichen\n");
        tree.commit("", "v1");
        tree.git("", "rm -q old.txt");
        tree.commit("", "v2");
        tree.write("src/kiln.c", "\nint gneiss(void) { return 1; }\n");
        tree.commit("", "v3");
        tree
    }

    fn hits(&self, query: &str) -> Vec<String> {
        hits(&self.index.snapshot().unwrap(), query)
    }
}

/// Each hit as `PATH REVISION...`.
fn hits(snapshot: &Snapshot, query: &str) -> Vec<String> {
    let matches = snapshot.search(&Query::parse(query).unwrap(), &SearchOptions::default());
    let files = matches.unwrap().files(0..usize::MAX).unwrap();
    files.into_iter().map(|file| [vec![file.path], file.revisions].concat().join(" ")).collect()
}

#[test]
fn a_version_shows_once_with_the_revisions_asked_for() {
    let tree = Tree::with_three_tags();
    assert_eq!(tree.update(TAGS).revisions, 3);
    assert_eq!(tree.hits("return"), ["src/kiln.c"]);
    assert_eq!(tree.hits("return rev:v*"), ["src/kiln.c v1 v2", "src/kiln.c v3"]);
    assert_eq!(tree.hits("defs:basalt rev:v2"), ["src/kiln.c v2"]);
    assert_eq!(tree.hits("rev:v1 -rev:v2"), ["old.txt v1"]);
    assert_eq!(tree.hits("(lichen rev:v1) OR return"), ["old.txt v1", "src/kiln.c"]);
    assert!(tree.hits("basalt OR lichen").is_empty());

    let snapshot = tree.index.snapshot().unwrap();
    let names: Vec<_> = snapshot.revisions().unwrap().into_iter().map(|it| it.name).collect();
    assert_eq!(names, ["v3", "v2", "v1"]);
    let query = Query::parse("basalt rev:v9").unwrap();
    let error = snapshot.search(&query, &SearchOptions::default()).err().unwrap();
    assert!(error.to_string().contains("v9"), "{error}");
}

#[test]
fn a_view_answers_for_its_revision() {
    let tree = Tree::with_three_tags();
    tree.update(TAGS);
    let view = tree.index.snapshot().unwrap().at_revision("v1", "").unwrap();
    assert!(view.is_searchable());
    assert_eq!(view.names("").unwrap(), ["src/", "old.txt"]);
    assert_eq!(view.symbols("src/kiln.c").unwrap()[0].name, "basalt");
    assert_eq!(hits(&view, "return"), ["src/kiln.c v1"]);
    assert_eq!(hits(&view, "return rev:v3"), ["src/kiln.c v3"]);
}

#[test]
fn any_other_commit_is_analysed_when_viewed() {
    let tree = Tree::with_three_tags();
    tree.write("secret.key", "hunter\n");
    tree.commit("", "v4");
    tree.update("[index]\nexclude = ['*.key']");
    let snapshot = tree.index.snapshot().unwrap();
    let first = tree.git("", "rev-parse --short v1");

    let view = snapshot.at_revision(&first, "src/kiln.c").unwrap();
    assert!(!view.is_searchable());
    assert_eq!(view.file("src/kiln.c").unwrap().revisions, [first.as_str()]);
    assert_eq!(view.highlight("src/kiln.c").unwrap().symbols[0].name, "basalt");
    let (query, options) = (Query::parse("return").unwrap(), SearchOptions::default());
    let lines = view.lines(&query, "src/kiln.c", &options, &LineOptions::default()).unwrap();
    assert_eq!((lines[0].number, lines[0].scope.as_deref()), (1, Some("basalt")));
    assert_eq!(view.names("").unwrap(), ["src/", "old.txt"]);
    assert_eq!(snapshot.at_revision("v1", "old.txt").unwrap().text("old.txt").unwrap(), "lichen\n");

    let gone = snapshot.at_revision("v2", "old.txt").unwrap().text("old.txt").unwrap_err();
    assert_eq!(gone.kind(), ErrorKind::NotFound);
    for unknown in ["v9", "--output=x", "", "../HEAD"] {
        let error = snapshot.at_revision(unknown, "src/kiln.c").err().unwrap();
        assert_eq!(error.kind(), ErrorKind::NotFound);
        assert!(error.to_string().contains(unknown), "{error}");
    }
    let secret = snapshot.at_revision("v4", "secret.key").and_then(|it| it.text("secret.key"));
    assert_eq!(secret.unwrap_err().kind(), ErrorKind::NotFound);
    assert_eq!(snapshot.at_revision("v4", "").unwrap().names("").unwrap(), ["src/"]);
}

#[test]
fn more_than_64_branches() {
    let tree = Tree::new();
    tree.git("", "init -q");
    tree.write("shared.txt", "everywhere\n");
    tree.commit("", "base");
    for number in 0..70 {
        tree.git("", &format!("checkout -q -b b{number} base"));
        tree.write("own.txt", format!("word{number}\n"));
        tree.git("", "add -A");
        tree.git("", "commit -q -m own");
    }
    assert_eq!(tree.update("[index]\nrevisions = ['refs/heads/b*']").revisions, 70);
    for number in 0..70 {
        assert_eq!(tree.hits(&format!("word{number} rev:*")), [format!("own.txt b{number}")]);
    }
    let all: Vec<String> = (0..70).map(|number| format!("b{number}")).collect();
    assert_eq!(tree.hits("everywhere rev:*"), [format!("shared.txt {}", all.join(" "))]);
}

#[test]
fn many_tags_on_one_tree_are_all_indexed() {
    let tree = Tree::new();
    tree.git("", "init -q");
    (0..200).for_each(|number| tree.write(&format!("{number}.txt"), "moss\n"));
    tree.commit("", "base");
    let commit = tree.git("", "rev-parse HEAD");
    (0..500).for_each(|number| tree.write(&format!(".git/refs/tags/v{number}"), &commit));
    assert!(tree.update(TAGS).left_out.iter().all(|omission| !omission.is_fault));
    assert_eq!(tree.hits("path:7.txt rev:*")[0].split(' ').count(), 1 + 500);
}

#[test]
fn an_update_reads_only_new_versions_and_keeps_the_globs() {
    let tree = Tree::with_three_tags();
    tree.settle(TAGS);
    tree.write("new.txt", "moss\n");
    tree.commit("", "next");
    tree.settle("");
    tree.git("", "tag v4");
    tree.git("", "tag -d v1");
    let summary = tree.update("");
    assert_eq!((summary.read, summary.revisions), (1, 3));
    assert_eq!(tree.hits("(moss OR lichen) rev:*"), ["new.txt v4"]);

    let summary = tree.update("[index]\nrevisions = ['w*']");
    assert_eq!(summary.warnings, ["no Git branch or tag matches w*"]);
    assert_eq!((summary.revisions, summary.files), (0, 2));
}

#[test]
fn random_changes_give_what_git_lists() {
    let (tree, mut random) = (Tree::new(), fastrand::Rng::with_seed(7));
    tree.git("", "init -q");
    for _ in 0..15 {
        for _ in 0..3 {
            let path = format!("d{}/f{}.txt", random.u8(..2), random.u8(..3));
            match random.u8(..4) {
                0 => drop(fs::remove_file(tree.source.join(path))),
                word => tree.write(&path, format!("word{word}\n")),
            }
        }
        if random.u8(..4) > 0 {
            tree.commit("", &format!("v{}", random.u8(..5)));
        }
        tree.update(TAGS);
        for tag in tree.git("", "tag").lines() {
            let view = tree.index.snapshot().unwrap().at_revision(tag, "").unwrap();
            let mut lines = Vec::new();
            for word in ["word1", "word2", "word3"] {
                let paths =
                    hits(&view, word).into_iter().map(|hit| hit.replace(&format!(" {tag}"), ""));
                lines.extend(paths.map(|path| format!("{tag}:{path}:{word}")));
            }
            lines.sort();
            assert_eq!(lines.join("\n"), tree.git("", &format!("grep word {tag}")));
        }
        let on_disk = tree.git("", "grep --no-index -l word");
        assert_eq!(tree.hits("path:txt").join("\n"), on_disk);
    }
}

#[test]
fn a_bare_repository_shows_its_default_branch() {
    let (origin, tree) = (Tree::with_three_tags(), Tree::new());
    tree.git("", &format!("clone -q --bare {} kiln.git", origin.source.display()));
    let summary = tree.update("");
    assert_eq!((summary.added, summary.projects, summary.revisions), (1, 1, 0));
    assert_eq!(tree.hits("gneiss project:kiln.git"), ["kiln.git/src/kiln.c"]);

    tree.git("kiln.git", "update-ref refs/heads/main v1");
    let summary = tree.update(TAGS);
    assert_eq!((summary.files, summary.added, summary.changed, summary.removed), (2, 1, 1, 0));
    assert!(tree.hits("gneiss").is_empty());
    assert_eq!(tree.hits("basalt"), ["kiln.git/src/kiln.c"]);
    assert_eq!(tree.hits("basalt rev:*"), ["kiln.git/src/kiln.c v1 v2"]);
    assert_eq!(tree.update(TAGS).read, 0);

    tree.git("kiln.git", "worktree add -q --detach feature v3");
    tree.git("kiln.git", "symbolic-ref HEAD refs/heads/unborn");
    tree.update(TAGS);
    assert_eq!(tree.hits("path:kiln.c"), ["kiln.git/feature/src/kiln.c", "kiln.git/src/kiln.c"]);
}

#[test]
fn a_clone_has_its_remote_branches_by_their_own_names() {
    let (origin, tree) = (Tree::with_three_tags(), Tree::new());
    origin.git("", "branch stable v1");
    tree.git("", &format!("clone -q --no-tags {} .", origin.source.display()));
    tree.update(ALL);
    assert_eq!(tree.hits("return rev:*"), ["src/kiln.c main", "src/kiln.c stable"]);
    tree.update("[index]\nrevisions = ['origin/s*']");
    assert_eq!(tree.hits("lichen rev:*"), ["old.txt origin/stable"]);
}

#[test]
fn a_submodule_is_indexed_at_the_commit_that_a_revision_names() {
    let (library, tree) = (Tree::with_three_tags(), Tree::new());
    tree.git("", "init -q");
    tree.git("", &format!("submodule -q add {} lib", library.source.display()));
    tree.git("lib", "checkout -q v1");
    tree.commit("", "v3");
    tree.git("lib", "checkout -q v3");
    tree.commit("", "v4");
    assert_eq!(tree.update(TAGS).revisions, 2);
    assert_eq!(tree.hits("return rev:*"), ["lib/src/kiln.c v3", "lib/src/kiln.c v4"]);
    assert_eq!(tree.hits("basalt rev:*"), ["lib/src/kiln.c v3"]);

    let (outer, path) = (tree.git("", "rev-parse v3"), "lib/src/kiln.c");
    let view = tree.index.snapshot().unwrap().at_revision(&outer, path).unwrap();
    assert_eq!(view.symbols(path).unwrap()[0].name, "basalt");
}

#[test]
fn a_folder_of_a_repository_shows_nothing_around_it() {
    let mut tree = Tree::with_three_tags();
    tree.source.push("src");
    tree.update(TAGS);
    assert_eq!(tree.hits("rev:v1"), ["kiln.c v1"]);
    let view = tree.index.snapshot().unwrap().at_revision("main~2", "../old.txt");
    assert!(view.and_then(|view| view.text("../old.txt")).is_err());
}

#[test]
fn a_hidden_project_has_no_revisions() {
    let tree = Tree::new();
    for (project, tag) in [("open", "v1"), ("closed", "v2")] {
        tree.git(project, "init -q");
        tree.write(&format!("{project}/a.txt"), "shared\n");
        tree.commit(project, tag);
    }
    tree.update(TAGS);
    let view = tree.index.snapshot().unwrap().only_projects(["open"]);
    assert_eq!(hits(&view, "shared rev:*"), ["open/a.txt v1"]);
    assert_eq!(view.revisions().unwrap().len(), 1);
    for revision in ["v2", "main"] {
        let error = view.at_revision(revision, "closed/a.txt").err().unwrap();
        assert_eq!(error.to_string(), format!("there is no revision {revision}"));
    }
}

#[test]
fn a_missing_object_costs_its_file_until_it_is_back() {
    let tree = Tree::with_three_tags();
    let id = tree.git("", "rev-parse v1:old.txt");
    let object = tree.source.join(".git/objects").join(&id[..2]).join(&id[2..]);
    let aside = tree.folder.path().join("aside");
    fs::rename(&object, &aside).unwrap();
    let faults: Vec<_> = tree.update(TAGS).left_out.into_iter().filter(|it| it.is_fault).collect();
    assert_eq!((faults.len(), &*faults[0].path), (1, "old.txt"));
    assert!(faults[0].reason.starts_with("in v1: "), "{}", faults[0].reason);
    assert_eq!(tree.hits("rev:v1"), ["src/kiln.c v1"]);

    fs::rename(&aside, &object).unwrap();
    tree.update(TAGS);
    assert_eq!(tree.hits("lichen rev:v1"), ["old.txt v1"]);
}

#[test]
fn a_damaged_repository_keeps_its_revisions() {
    let tree = Tree::with_three_tags();
    tree.update(TAGS);
    let id = tree.git("", "rev-parse v1");
    fs::remove_file(tree.source.join(".git/objects").join(&id[..2]).join(&id[2..])).unwrap();
    assert!(tree.update(TAGS).left_out.iter().any(|it| it.reason.starts_with("in v1: ")));
    fs::remove_dir_all(tree.source.join(".git/objects")).unwrap();
    fs::create_dir(tree.source.join(".git/objects")).unwrap();
    let summary = tree.update("[index]\nexclude = ['*.o']");
    assert!(summary.left_out.iter().any(|omission| omission.is_fault));
    assert_eq!(tree.hits("lichen rev:*"), ["old.txt v1"]);
    assert_eq!(tree.hits("gneiss"), ["src/kiln.c"]);
}

#[test]
fn a_large_binary_of_a_revision_comes_from_the_repository() {
    let tree = Tree::new();
    tree.git("", "init -q");
    for (tag, byte) in [("v1", 1), ("v2", 2)] {
        tree.write("disk.img", [0, byte].repeat(1 << 20));
        tree.commit("", tag);
    }
    tree.update(TAGS);
    let (view, mut bytes) = (tree.index.snapshot().unwrap().at_revision("v1", ""), Vec::new());
    view.unwrap().open("disk.img").unwrap().read_to_end(&mut bytes).unwrap();
    assert!(bytes == [0, 1].repeat(1 << 20));
}

#[test]
fn trees_that_repeat_each_other_end_with_a_warning() {
    let tree = Tree::with_three_tags();
    let mut id = tree.git("", "hash-object -w -t tree --stdin");
    for _ in 0..12 {
        let mut content = Vec::new();
        for name in 0..10 {
            content.extend(format!("40000 {name}\0").bytes());
            content.extend(
                (0..id.len()).step_by(2).map(|at| u8::from_str_radix(&id[at..at + 2], 16).unwrap()),
            );
        }
        fs::write(tree.source.join(".git/draft"), content).unwrap();
        id = tree.git("", "hash-object -w -t tree .git/draft");
    }
    let commit = tree.git("", &format!("commit-tree -m bomb {id}"));
    tree.git("", &format!("tag v9 {commit}"));
    let summary = tree.update(TAGS);
    assert!(summary.left_out.iter().any(|it| it.is_fault && it.reason.contains("repeat")));
    assert_eq!(tree.hits("lichen rev:*"), ["old.txt v1"]);
}

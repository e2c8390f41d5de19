use fathom_vcs::{Change, ChangeKind};

use crate::checkout::{Checkout, log, log_at, owners, text, update};

#[test]
fn rename_keeps_history() {
    let checkout = Checkout::new();
    checkout.commit_file("A", "old/kiln.c", text("kiln"));
    checkout.git(&["mv", "old", "new"]);
    let moved = checkout.commit("B");
    checkout.commit_file("C", "new/kiln.c", text("kiln").replace("line 4", "row 4"));
    let repository = checkout.updated();

    assert_eq!(log(&repository, "new/kiln.c"), "C B A");
    let entries = repository.steps("new/kiln.c", None).unwrap().page(1..9).unwrap().entries;
    let renamed = ChangeKind::Renamed { from: "old/kiln.c".into() };
    let found: Vec<_> = entries.iter().map(|entry| (&*entry.path, &entry.kind)).collect();
    assert_eq!(found, [("new/kiln.c", &renamed), ("old/kiln.c", &ChangeKind::Added)]);
    let change = Change { path: "new/kiln.c".into(), kind: renamed };
    assert_eq!(repository.changes(&moved).unwrap(), [change]);
    let renames = Vec::from_iter(repository.history().unwrap().renames().unwrap().clone());
    assert_eq!(renames, [("new/kiln.c".into(), vec![(1, "old/kiln.c".into())])]);

    let blame = repository.blame("new/kiln.c", None).unwrap();
    assert_eq!(owners(&blame), "AAACAAAAAA");
    let date = checkout.git(&["log", "--format=%at", "HEAD~2"]);
    assert_eq!(blame.commits[0].authored.seconds.to_string(), date);
}

#[test]
fn directory_rename() {
    let checkout = Checkout::new();
    checkout.commit_file("A", "one/f.txt", text("file"));
    let repository = checkout.updated();
    checkout.git(&["mv", "one", "two"]);
    checkout.commit("B");
    assert_eq!(update(&repository), 1);
    checkout.commit_file("C", "two/f.txt", "other\n");
    assert_eq!(update(&repository), 1);
    assert_eq!(log(&repository, "two/f.txt"), "C B A");
    assert_eq!([log(&repository, "two"), log(&repository, "one")], ["C B", "B A"]);

    std::fs::remove_dir_all(&checkout.cache).unwrap();
    assert_eq!(log(&checkout.updated(), "two/f.txt"), "C B A");
}

#[test]
fn change_made_in_a_merge() {
    let checkout = Checkout::new();
    checkout.commit_file("A", "f", "one\ntwo\nthree\n");
    checkout.git(&["switch", "--create", "side"]);
    checkout.write("g", "only on the side\n");
    checkout.commit_file("B", "f", "one\nside\nthree\n");
    checkout.git(&["switch", "main"]);
    checkout.commit_file("C", "f", "one\nmain\nthree\n");
    assert!(!checkout.command().args(["merge", "side"]).output().unwrap().status.success());
    let merge = checkout.commit_file("M", "f", "one\nneither\nthree\n");
    let repository = checkout.updated();

    assert_eq!([log(&repository, "f"), log(&repository, "g")], ["M C B A", "B"]);
    assert_eq!(owners(&repository.blame("f", None).unwrap()), "AMA");
    let change = Change { path: "f".into(), kind: ChangeKind::Modified };
    assert_eq!(repository.changes(&merge).unwrap(), [change]);
}

#[test]
fn a_copy_has_the_history_of_its_original_up_to_then() {
    let checkout = Checkout::new();
    checkout.commit_file("A", "far/original.c", text("original"));
    checkout.commit_file("B", "near/copy.c", text("original") + "and more\n");
    checkout.commit_file("C", "far/original.c", "rewritten\n");
    let repository = checkout.updated();
    assert_eq!(log(&repository, "near/copy.c"), "B A");
    let cached = repository.history().unwrap().steps_of("near/copy.c", None).unwrap();
    assert_eq!(cached.page(0..9).unwrap().total, 1);
}

#[test]
fn a_path_may_be_a_file_and_later_a_folder() {
    let checkout = Checkout::new();
    checkout.commit_file("A", "thing", "a file\n");
    checkout.git(&["rm", "thing"]);
    checkout.commit_file("B", "thing/inner", text("folder"));
    checkout.commit_file("C", "thing/inner", "changed\n");
    let repository = checkout.updated();
    assert_eq!([log(&repository, "thing"), log(&repository, "thing/")], ["C B", "C B"]);
    assert_eq!(log_at(&repository, "thing", Some("HEAD~2")), "A");
    assert_eq!([log(&repository, ""), log(&repository, "nothing")], ["C B A", ""]);
}

#[test]
fn a_tag_goes_with_the_last_change_before_it() {
    let checkout = Checkout::new();
    checkout.commit_file("A", "f", "1\n");
    let unrelated = checkout.commit_file("B", "g", "unrelated\n");
    checkout.git(&["tag", "--annotate", "--message=First", "v1"]);
    checkout.commit_file("C", "f", "2\n");
    checkout.git(&["tag", "v2"]);
    let repository = checkout.updated();
    let tags = |revision| {
        let entries = repository.steps("f", revision).unwrap().page(0..9).unwrap().entries;
        entries.iter().map(|entry| entry.tags.join(",")).collect::<Vec<_>>()
    };
    assert_eq!(tags(None), ["v2", "v1"]);
    assert_eq!(tags(Some("v1")), ["v1"]);
    assert_eq!(repository.tags(&unrelated).unwrap(), ["v1"]);
    assert_eq!(repository.steps("f", None).unwrap().page(5..9).unwrap().entries, []);
}

#[test]
fn space_in_diff_path() {
    let checkout = Checkout::new();
    let path = "Big Shed/tool list.txt";
    checkout.commit_file("A", path, "rake\n");
    checkout.commit_file("B", path, "hoe\n");
    let repository = checkout.updated();
    let entries = repository.steps(path, None).unwrap().page(0..9).unwrap().entries;
    let versions = entries.iter().map(|it| repository.read(&it.path, Some(&it.commit.revision)));
    assert_eq!(versions.map(Result::unwrap).collect::<Vec<_>>(), [&b"hoe\n"[..], b"rake\n"]);
}

#[test]
fn a_commit_outside_the_cache_is_read_when_asked_for() {
    let checkout = Checkout::new();
    checkout.commit_file("A", "f", "1\n");
    checkout.git(&["switch", "--create", "side"]);
    let side = checkout.commit_file("B", "f", "1\n2\n");
    checkout.git(&["switch", "main"]);
    let repository = checkout.updated();

    assert_eq!(log_at(&repository, "f", Some("side")), "B A");
    assert_eq!(owners(&repository.blame("f", Some("side")).unwrap()), "AB");
    assert_eq!(repository.commit(&side).unwrap().message, "B");
    assert_eq!(repository.changes(&side).unwrap().len(), 1);
    checkout.commit_file("C", "f", "3\n");
    assert_eq!([Some("main"), Some("side")].map(|it| log_at(&repository, "f", it)), ["C A", "B A"]);
    assert_eq!(repository.history().unwrap().count(), 1);

    assert_eq!(
        repository.update(&[side, "f".repeat(40)], &|_| (), &Default::default()).unwrap(),
        2
    );
    assert_eq!(log(&repository, "f"), "C A");
}

#[test]
fn more_than_64_branches() {
    let checkout = Checkout::new();
    let root = checkout.commit_file("A", "shared", "shared\n");
    let branch = |n| {
        format!(
            "commit refs/heads/b{n}\ncommitter A <a@example.org> 1800000000 +0000\ndata <<.\n{n}\n.\n\
             from {root}\nM 644 inline own\ndata <<.\nword{n}\n.\n"
        )
    };
    checkout.git_with_input(&["fast-import"], (0..70).map(branch).collect::<String>().as_bytes());
    let references =
        fathom_vcs::git::Objects::open(&checkout.folder).unwrap().references().unwrap();
    let tips: Vec<_> = references.iter().map(|branch| branch.commit.to_string()).collect();
    let repository = checkout.open();
    assert_eq!(repository.update(&tips, &|_| (), &Default::default()).unwrap(), 71);
    for n in 0..70 {
        assert_eq!(log_at(&repository, "own", Some(&format!("b{n}"))), n.to_string());
    }
}

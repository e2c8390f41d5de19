//! The many shapes of a Git checkout.

use std::fs;

use fathom_vcs::git::{self, Objects};
use fathom_vcs::{Error, Facts, Repository, Stamp};

use crate::checkout::{Checkout, log, open, owners, text, update};

/// Commit A adds `d/f`, and B adds a line to it.
pub(crate) fn fill(checkout: Checkout) -> Checkout {
    checkout.commit_file("A", "d/f", "1\n");
    checkout.commit_file("B", "d/f", "1\n2\n");
    checkout
}

#[track_caller]
pub(crate) fn assert_filled(repository: &Repository) {
    update(repository);
    assert_eq!([log(repository, "d/f"), log(repository, "d")], ["B A", "B A"]);
    assert_eq!(owners(&repository.blame("d/f", None).unwrap()), "AB");
    assert_eq!(repository.read("d/f", Some("HEAD^")).unwrap(), b"1\n");
}

#[test]
fn empty_repository() {
    let checkout = Checkout::new();
    checkout.write("untracked", "1\n");
    let repository = checkout.updated();
    assert_eq!(
        repository.facts().unwrap(),
        Facts { branch: Some("main".into()), ..Facts::default() }
    );
    assert_eq!([log(&repository, ""), log(&repository, "untracked")], ["", ""]);
    assert_eq!(owners(&repository.blame_text("untracked", "1\n", Stamp::default()).unwrap()), "-");

    let checkout = fill(checkout);
    checkout.git(&["pack-refs", "--all"]);
    assert_filled(&repository);
}

#[test]
fn submodule() {
    let (parent, inner) = (Checkout::new(), fill(Checkout::new()));
    parent.git(&["submodule", "add", &inner.address(), "inner"]);
    parent.commit("P");
    assert_filled(&open(&parent.folder.join("inner"), &parent.beside("inner cache")));
    let repository = parent.updated();
    assert_eq!(log(&repository, "inner"), "P");
    let line = format!("Subproject commit {}\n", inner.git(&["rev-parse", "HEAD"]));
    assert_eq!(repository.read("inner", None).unwrap(), line.as_bytes());
    assert!(matches!(repository.blame("inner", None), Err(Error::UnknownPath { .. })));
}

#[test]
fn linked_work_tree() {
    let checkout = fill(Checkout::new());
    checkout.git(&["tag", "v1"]);
    checkout.git(&["worktree", "add", "-b", "side", "../linked"]);
    checkout.commit_file("C", "d/f", "only on main\n");
    let repository = open(&checkout.beside("linked"), &checkout.cache);
    assert_filled(&repository);
    assert_eq!(repository.facts().unwrap().branch.unwrap(), "side");
    assert_eq!(repository.steps("d/f", None).unwrap().page(0..1).unwrap().entries[0].tags, ["v1"]);
}

#[test]
fn bare_shared_and_detached_clones() {
    let origin = fill(Checkout::new());
    let bare = origin.cloned(&["--bare"]);
    assert!(git::is_bare(&bare.folder) && !git::is_bare(&origin.folder));
    assert_filled(&bare.open());

    let shared = Checkout::made_by(&["clone", "--shared", origin.folder.to_str().unwrap()]);
    shared.git(&["switch", "--detach"]);
    assert_filled(&shared.open());
    assert_eq!(shared.open().facts().unwrap().branch, None);
}

#[test]
fn a_shallow_clone_ends_early_until_it_is_deepened() {
    let origin = fill(Checkout::new());
    let shallow = origin.cloned(&["--depth=1"]);
    let reader = shallow.updated();
    assert_eq!(log(&reader, "d/f"), "B");
    assert_eq!(owners(&reader.blame("d/f", None).unwrap()), "BB");
    assert!(matches!(reader.resolve("", "HEAD^"), Err(Error::UnknownRevision(_))));

    shallow.git(&["fetch", "--unshallow"]);
    assert_filled(&shallow.open());
    assert_eq!(reader.steps("d/f", None).unwrap().page(0..9).unwrap().total, 2);
    assert_eq!(reader.read("d/f", Some("HEAD^")).unwrap(), b"1\n");
}

#[test]
fn a_graft_by_git_replace_is_honoured() {
    let checkout = fill(Checkout::new());
    let repository = checkout.updated();
    checkout.git(&["replace", "--graft", "HEAD"]);
    update(&repository);
    assert_eq!(log(&repository, "d/f"), "B");
}

#[cfg(unix)]
#[test]
fn repo_checkouts_of_symbolic_links() {
    use std::os::unix::fs::symlink;
    let origin = fill(Checkout::new());
    origin.git(&["gc"]);
    origin.git(&["tag", "loose"]);
    let real = origin.folder.join(".git");

    let whole = Checkout::without_git();
    symlink(&real, whole.folder.join(".git")).unwrap();
    let piecemeal = Checkout::without_git();
    piecemeal.write(".git/HEAD", "ref: refs/heads/main\n");
    for name in ["config", "objects", "refs", "packed-refs", "shallow"] {
        symlink(real.join(name), piecemeal.folder.join(".git").join(name)).unwrap();
    }
    for checkout in [whole, piecemeal] {
        assert_filled(&checkout.open());
        let references = Objects::open(&checkout.folder).unwrap().references().unwrap();
        assert_eq!(references.iter().map(|it| &it.name).collect::<Vec<_>>(), ["main", "loose"]);
    }
}

#[test]
fn sha256() {
    let checkout = fill(Checkout::made_by(&["init", "--object-format=sha256"]));
    assert_filled(&checkout.open());
    checkout.git(&["gc"]);
    let (repository, id) = (checkout.open(), checkout.git(&["rev-parse", "HEAD"]));
    assert_filled(&repository);
    for length in [7, 40, 64] {
        assert_eq!(repository.resolve("", &id[..length]).unwrap(), id);
    }
}

#[test]
fn a_partial_clone_has_a_log_and_fetches_nothing() {
    let origin = Checkout::new();
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    origin.commit_file("A", "old", text("file"));
    origin.git(&["mv", "old", "f"]);
    origin.commit("B");
    origin.git(&["mv", "f", "g"]);
    origin.commit_file("C", "g", text("file") + "more\n");
    let partial = origin.cloned(&["--filter=blob:none"]);
    let repository = partial.updated();

    // An exact rename shows in the ids, but one with a change would take the missing blob.
    assert_eq!([log(&repository, "f"), log(&repository, "g")], ["C B A", "C"]);
    let gaps =
        [&repository.steps("g", None).unwrap().gap, &repository.blame("g", None).unwrap().gap]
            .map(Clone::clone);
    assert_eq!(gaps, [const { Some(fathom_vcs::Gap::Versions) }; 2]);
    assert!(matches!(repository.read("f", Some("HEAD^")), Err(Error::MissingObject(_))));

    partial.git(&["show", "HEAD^:f"]);
    update(&repository);
    assert_eq!(log(&repository, "g"), "C B A");
}

#[test]
fn a_clone_without_trees_has_its_commits_and_says_what_it_lacks() {
    let origin = fill(Checkout::new());
    origin.git(&["config", "uploadpack.allowFilter", "true"]);
    let partial = origin.cloned(&["--filter=tree:0"]);
    let repository = partial.updated();
    assert_eq!(log(&repository, ""), "B A");
    for path in ["d/f", "d"] {
        assert_eq!(repository.steps(path, None).unwrap().gap, Some(fathom_vcs::Gap::Trees));
    }
    let changes = repository.changes(&partial.git(&["rev-parse", "HEAD"]));
    assert!(matches!(changes, Err(Error::MissingTrees)));

    origin.commit_file("C", "d/f", origin.git(&["show", "HEAD:d/f"]) + "\nmore\n");
    origin.commit_file("D", "g", "3\n");
    partial.git(&["pull"]);
    assert_eq!(update(&repository), 2);
    assert_eq!(log(&repository, "g"), "");
    // A checkout fetches the trees of its commit.
    partial.git(&["checkout", "HEAD^"]);
    partial.git(&["checkout", "main"]);
    update(&repository);
    assert_eq!([log(&repository, "g"), log(&repository, "d/f")], ["D", "C"]);
    let blame = repository.blame("d/f", None).unwrap();
    assert_eq!(blame.gap, Some(fathom_vcs::Gap::Versions));
    assert_eq!(crate::checkout::owners(&blame).trim_start_matches('-'), "C");

    partial.git(&["fetch", "--refetch", "--filter=blob:limit=64m"]);
    update(&repository);
    assert_eq!([log(&repository, "d/f"), log(&repository, "")], ["C B A", "D C B A"]);
    assert_eq!(repository.steps("d/f", None).unwrap().gap, None);
    assert_eq!(crate::checkout::rows(&repository, "d/f"), partial.blame("d/f", &[]));
}

#[test]
fn commits_are_decoded_by_the_names_that_git_takes() {
    let checkout = Checkout::new();
    let cases: [(&str, &[u8]); 3] =
        [("cp932", b"\x8f\x43\x90\xb3"), ("eucJP", b"\xbd\xa4\xc0\xb5"), ("cp949", b"\xbc\xf6")];
    for (name, message) in cases {
        checkout.git(&["config", "i18n.commitEncoding", name]);
        checkout.git_with_input(&["commit", "--allow-empty", "--file=-"], message);
    }
    assert_eq!(log(&checkout.updated(), ""), "수 修正 修正");
}

#[cfg(target_os = "linux")]
#[test]
fn names_and_messages_that_are_not_utf8() {
    use std::ffi::OsStr;
    use std::os::unix::ffi::OsStrExt;
    let checkout = Checkout::new();
    checkout.write(OsStr::from_bytes(b"d\xff/caf\xe9"), "1\n");
    checkout.git(&["add", "--all"]);
    let commit = b"-c i18n.commitEncoding=KOI8-R commit --message=\xcd\xc9\xd2 --author=\xf1<a@b>";
    checkout.git(&commit.split(|&byte| byte == b' ').map(OsStr::from_bytes).collect::<Vec<_>>());
    let repository = checkout.updated();

    let path = r"d\xff/caf\xe9";
    assert_eq!(log(&repository, path), "мир");
    assert_eq!(repository.blame(path, None).unwrap().commits[0].author, "Я");
    assert_eq!(repository.read(path, None).unwrap(), b"1\n");
}

#[test]
fn no_setting_runs_a_program_or_shows_a_password() {
    let checkout = fill(Checkout::new());
    checkout.git(&["remote", "add", "upstream", "https://ann:secret@example.org/a.git"]);
    checkout.write(".gitattributes", "* diff=x filter=x\n");
    let witness = checkout.beside("ran");
    for key in
        ["core.fsmonitor", "core.pager", "diff.x.textconv", "diff.external", "filter.x.clean"]
    {
        checkout.git(&["config", key, &format!("touch {}", witness.display())]);
    }
    let repository = checkout.open();
    assert_filled(&repository);
    assert!(!witness.exists());
    assert_eq!(repository.facts().unwrap().remote.unwrap(), "https://example.org/a.git");
    assert!(!fs::read_to_string(checkout.cache.join("manifest")).unwrap().contains("secret"));
}

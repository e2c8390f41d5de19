//! Names of revisions, and the objects behind them.

use fathom_vcs::git::{EntryKind, Objects, ReferenceKind};
use fathom_vcs::{Error, Repository};

use crate::checkout::{Checkout, open};

/// A merge of two branches, with tags of every kind.
fn tagged() -> Checkout {
    let checkout = Checkout::new();
    checkout.commit_file("A", "d/f", "1\n");
    checkout.git(&["tag", "light"]);
    checkout.git(&["switch", "--create", "topic/side"]);
    checkout.commit_file("B", "g", "2\n");
    checkout.git(&["tag", "--annotate", "--message=Tag", "v1.0"]);
    checkout.git(&["tag", "--annotate", "--message=Tag", "nested", "v1.0"]);
    checkout.git(&["tag", "of-a-tree", "HEAD^{tree}"]);
    checkout.git(&["switch", "main"]);
    checkout.git(&["merge", "--no-ff", "--message=M", "topic/side"]);
    checkout
}

#[test]
fn revisions_resolve_as_in_git() {
    let checkout = tagged();
    let (head, tag) = (checkout.git(&["rev-parse", "HEAD"]), checkout.git(&["rev-parse", "v1.0"]));
    let short = format!("{}^", head[..7].to_uppercase());
    let names = "HEAD main topic/side refs/heads/main tags/light v1.0 nested v1.0^{} \
                 HEAD^ HEAD^0 HEAD^2 HEAD^2^ HEAD~ HEAD~0 HEAD^2~1";
    for _loose_and_packed in 0..2 {
        let repository = checkout.open();
        for name in names.split(' ').chain([&*head, &head[..9], &short, &tag]) {
            let expected = checkout.git(&["rev-parse", &format!("{name}^{{commit}}")]);
            assert_eq!(repository.resolve("", name).unwrap(), expected, "{name}");
        }
        checkout.git(&["gc"]);
    }
}

#[test]
fn an_unknown_revision_is_named() {
    let checkout = tagged();
    let repository = checkout.open();
    let blob = checkout.git(&["rev-parse", "HEAD:g"]);
    let names = "|nothing|topic|of-a-tree|--all|../config|config|/etc/passwd|a\0b|é|^|HEAD^3|HEAD~9|\
                 HEAD~x|HEAD~99999999999999999999|HEAD:g|0000|abc";
    for name in
        names.split('|').chain([&*blob, &"0".repeat(40), &"a".repeat(64), &"a".repeat(5000)])
    {
        let outcome = repository.resolve("", name);
        assert!(matches!(&outcome, Err(Error::UnknownRevision(it)) if it == name), "{outcome:?}");
    }
}

#[test]
fn only_what_a_branch_a_tag_or_head_reaches_has_a_name() {
    let checkout = tagged();
    let head = checkout.git(&["rev-parse", "HEAD"]);
    // Each is the parent of a commit that is made and then left to `keep`.
    let kept_by = |keep: &[&str]| {
        let parent = checkout.commit(&keep.join(" "));
        checkout.commit("Tip");
        checkout.updated();
        checkout.git(keep);
        checkout.git(&["reset", "--hard", &head]);
        parent
    };
    let public = [
        kept_by(&["branch", "stash"]),
        kept_by(&["tag", "--annotate", "--message=Tag", "v2"]),
        kept_by(&["update-ref", "refs/remotes/origin/next", "HEAD"]),
        checkout.git(&["rev-parse", "HEAD^2"]),
    ];
    let mut hidden = vec![
        kept_by(&["status"]),
        kept_by(&["update-ref", "refs/pull/1/head", "HEAD"]),
        kept_by(&["update-ref", "refs/original/refs/heads/main", "HEAD"]),
    ];
    checkout.write("secret", "secret\n");
    checkout.git(&["stash", "--all"]);
    hidden.extend(["refs/stash", "refs/stash^3"].map(|name| checkout.git(&["rev-parse", name])));

    let without_cache = open(&checkout.folder, &checkout.beside("none"));
    for repository in [without_cache, checkout.open(), checkout.updated()] {
        let is_unknown =
            |name: &str| matches!(repository.resolve("", name), Err(Error::UnknownRevision(_)));
        for id in &hidden {
            assert!([id, &id[..7], &format!("{id}^")].into_iter().all(is_unknown), "{id}");
        }
        assert!(["refs/stash", "refs/pull/1/head", "ORIG_HEAD"].into_iter().all(is_unknown));
        for id in &public {
            assert_eq!(&repository.resolve("", &id[..7]).unwrap(), id);
        }
        assert_eq!(repository.resolve("", "stash^").unwrap(), public[0]);
    }
}

#[test]
fn a_commit_is_gone_as_soon_as_it_is_dropped() {
    let checkout = tagged();
    let dropped = checkout.commit("Oops");
    let repository = checkout.updated();
    checkout.git(&["branch", "backup"]);
    checkout.git(&["reset", "--hard", "HEAD^"]);
    assert_eq!(repository.resolve("", &dropped).unwrap(), dropped);
    checkout.git(&["branch", "--delete", "--force", "backup"]);
    assert!(matches!(repository.resolve("", &dropped), Err(Error::UnknownRevision(_))));

    checkout.updated();
    let absent = |tips| Repository::absent(&checkout.cache, String::new(), tips);
    for name in [&dropped, &dropped[..7]] {
        assert!(matches!(absent(Vec::new()).resolve("", name), Err(Error::UnknownRevision(_))));
        assert_eq!(absent(vec![dropped.clone()]).resolve("", name).unwrap(), dropped);
    }
}

#[test]
fn a_reference_to_a_lost_commit_is_reported_beside_the_others() {
    let checkout = tagged();
    std::fs::remove_file(checkout.object_file(&checkout.git(&["rev-parse", "topic/side"])))
        .unwrap();
    let objects = Objects::open(&checkout.folder).unwrap();
    let readable: Vec<_> = objects.references().unwrap().into_iter().map(|it| it.name).collect();
    assert_eq!(readable, ["main", "light"]);
    let lost: Vec<_> =
        objects.unreadable_references().unwrap().into_iter().map(|it| it.name).collect();
    assert_eq!(lost, ["topic/side", "nested", "v1.0"]);
}

#[test]
fn references_lead_to_commits() {
    let origin = tagged();
    let clone = origin.cloned(&[]);
    clone.write(".git/refs/heads/broken", "nonsense\n");
    let references = Objects::open(&clone.folder).unwrap().references().unwrap();
    let names = |kind| {
        references.iter().filter(|it| it.kind == kind).map(|it| &*it.name).collect::<Vec<_>>()
    };
    assert_eq!(names(ReferenceKind::Branch), ["main"]);
    assert_eq!(names(ReferenceKind::RemoteBranch), ["origin/main", "origin/topic/side"]);
    assert_eq!(names(ReferenceKind::Tag), ["light", "nested", "v1.0"]);
    for reference in &references {
        let expected = clone.git(&["log", "-1", "--format=%H %ct", &reference.name]);
        assert_eq!(format!("{} {}", reference.commit, reference.time), expected);
    }
}

#[test]
fn trees_and_blobs() {
    let checkout = tagged();
    let objects = Objects::open(&checkout.folder).unwrap();
    let mut reader = objects.reader();
    let root = reader.root_tree(objects.head().unwrap().commit.unwrap()).unwrap();
    let entries = reader.tree(root).unwrap();
    let listed: Vec<_> = entries.iter().map(|entry| (&entry.name[..], entry.kind)).collect();
    assert_eq!(listed, [(&b"d"[..], EntryKind::Folder), (b"g", EntryKind::File)]);

    let (_, blob) = reader.find(root, "d/f").unwrap().unwrap();
    let mut bytes = b"left over".to_vec();
    reader.blob(blob, &mut bytes).unwrap();
    assert_eq!((reader.size(blob).unwrap(), &bytes[..]), (2, &b"1\n"[..]));
    assert!(matches!(reader.blob(root, &mut bytes), Err(Error::Damaged(_))));
}

#[test]
fn names_sort_as_versions() {
    let sorted = "twitter-20100804 wip 1.0.2 1.0.2a 1.0.10 v2.0.0-rc2 2.0-rc10 2.0.0 2.0.0-1 2.9 v2.10 \
                  3.9.0a1 3.9.0 curl-7_9 curl-7_50_1 log4j-2.0 tokio-1.9.0 tokio-util-0.7.0";
    let mut names = Vec::from_iter(sorted.split(' ').rev());
    names.sort_by_key(|name| fathom_vcs::VersionKey::new(name));
    assert_eq!(names.join(" "), sorted);
}

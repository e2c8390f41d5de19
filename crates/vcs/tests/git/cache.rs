//! Whatever happens to the repository or the cache, the next update puts it right.

use std::fs;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use fathom_vcs::{Error, Options, Repository, System};

use crate::checkout::{Checkout, log, try_update, update};

fn three_commits() -> Checkout {
    let checkout = Checkout::new();
    for message in ["A", "B", "C"] {
        checkout.commit_file(message, "d/f", message);
    }
    checkout
}

fn cache_files(checkout: &Checkout) -> Vec<PathBuf> {
    let paths = fs::read_dir(&checkout.cache).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.is_file() && !path.ends_with("lock")).collect()
}

/// Reads every part of the cache.
fn answers(repository: &Repository) -> fathom_vcs::Result<String> {
    let head = repository.facts()?.head.map(|head| repository.changes(&head.id)).transpose()?;
    let logs = ["", "d", "d/f"].into_iter().map(|path| repository.steps(path, None)?.page(0..9));
    let logs = logs.collect::<Result<Vec<_>, _>>()?;
    let history = repository.history()?;
    let renames = std::collections::BTreeMap::from_iter(history.renames()?);
    Ok(format!("{head:?} {logs:?} {renames:?} {:?}", repository.blame("d/f", None)?))
}

#[test]
fn reading_before_an_update_says_so_and_writes_nothing() {
    let checkout = three_commits();
    let repository = checkout.open();
    assert!(matches!(answers(&repository), Err(Error::NotBuilt)));
    assert_eq!(repository.read("d/f", Some("HEAD^")).unwrap(), b"B");
    assert!(!checkout.cache.exists());

    checkout.updated();
    assert_eq!(log(&repository, "d/f"), "C B A");
}

#[test]
fn an_update_with_nothing_new_writes_nothing() {
    let checkout = three_commits();
    let repository = checkout.updated();
    let state = || {
        let times =
            cache_files(&checkout).into_iter().map(|it| it.metadata().unwrap().modified().unwrap());
        (times.collect::<Vec<_>>(), repository.history().unwrap().edition())
    };
    let before = state();
    assert_eq!([update(&repository), update(&repository)], [0, 0]);
    assert_eq!(state(), before);
}

#[test]
fn rewritten_history() {
    let checkout = Checkout::new();
    checkout.commit_file("A", "f", "rock\n");
    let dropped = checkout.commit_file("B", "f", "basalt\n");
    let repository = checkout.updated();
    checkout.git(&["reset", "--hard", "HEAD^"]);
    checkout.commit_file("C", "f", "gneiss\n");
    checkout.git(&["reflog", "expire", "--expire=now", "--all"]);
    checkout.git(&["gc", "--prune=now"]);

    assert_eq!(update(&repository), 1);
    assert_eq!([log(&repository, "f"), log(&repository, "")], ["C A", "C A"]);
    let history = repository.history().unwrap();
    assert_eq!(history.reachable(None).unwrap().ones().collect::<Vec<_>>(), [0, 2]);
    assert!(matches!(repository.resolve("", &dropped), Err(Error::UnknownRevision(_))));
}

#[test]
fn lost_checkpoint() {
    let checkout = three_commits();
    checkout.updated();
    for extension in [None, Some("commits".as_ref())] {
        let lost = cache_files(&checkout).into_iter().find(|file| file.extension() == extension);
        fs::remove_file(lost.unwrap()).unwrap();
        assert_eq!(log(&checkout.updated(), "d/f"), "C B A");
        assert_eq!(cache_files(&checkout).len(), 2);
    }
}

#[test]
fn a_damaged_cache_gives_no_wrong_answer_and_is_built_again() {
    let checkout = three_commits();
    let right = answers(&checkout.updated()).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for round in 0..60 {
        let file = random.choice(cache_files(&checkout)).unwrap();
        let time = file.metadata().unwrap().modified().unwrap();
        let mut bytes = fs::read(&file).unwrap();
        let place = random.usize(..bytes.len());
        match round % 4 {
            0 => bytes.truncate(place),
            _ => bytes[place] ^= 1 << random.u8(..8),
        }
        fs::write(&file, bytes).unwrap();
        // A failing disk leaves the time as it was.
        fs::File::open(&file).unwrap().set_modified(time).unwrap();

        let repository = checkout.open();
        assert!(matches!(answers(&repository), Err(Error::DamagedCache)), "round {round}");
        assert_eq!(update(&repository), 3);
        assert_eq!(answers(&repository).unwrap(), right);
    }
}

#[test]
fn a_stopped_update_leaves_the_last_one_and_its_litter_is_cleared() {
    let checkout = three_commits();
    let repository = checkout.updated();
    checkout.commit_file("D", "d/f", "D");
    let cancelled = fathom_vcs::CancellationToken::default();
    cancelled.cancel();
    assert!(matches!(repository.update(&[], &|_| (), &cancelled), Err(Error::Stopped)));
    // What a kill leaves before and after a segment gets its name.
    let litter = ["3-4-00000000.new", "3-4-00000000.commits"].map(|name| checkout.cache.join(name));
    litter.iter().for_each(|file| fs::write(file, "half").unwrap());
    assert_eq!(log(&checkout.open(), "d/f"), "C B A");

    assert_eq!(update(&repository), 1);
    assert_eq!(log(&repository, "d/f"), "D C B A");
    assert!(!litter.iter().any(|file| file.exists()));
}

#[test]
fn two_updates_at_once_do_the_work_once() {
    let checkout = three_commits();
    let (repositories, progress) = ([checkout.open(), checkout.open()], AtomicU64::new(0));
    let count = |commits| _ = progress.fetch_add(commits, Ordering::Relaxed);
    std::thread::scope(|scope| {
        for repository in &repositories {
            scope.spawn(|| repository.update(&[], &count, &Default::default()).unwrap());
        }
    });
    assert_eq!(progress.into_inner(), 3);
    assert_eq!(repositories.map(|repository| log(&repository, "d/f")), ["C B A", "C B A"]);
}

#[test]
fn many_small_updates_leave_few_files() {
    let checkout = Checkout::new();
    for number in 0..24 {
        checkout.commit_file(&number.to_string(), "d/f", number.to_string());
        assert_eq!(update(&checkout.open()), 1);
    }
    assert!(cache_files(&checkout).len() <= 6);
    let incremental = answers(&checkout.open()).unwrap();
    fs::remove_dir_all(&checkout.cache).unwrap();
    assert_eq!(answers(&checkout.updated()).unwrap(), incremental);
}

#[test]
fn a_missing_object_is_an_error_that_names_it() {
    for object in ["HEAD", "HEAD^", "HEAD^:d"] {
        let checkout = three_commits();
        let id = checkout.git(&["rev-parse", object]);
        fs::remove_file(checkout.object_file(&id)).unwrap();
        let error = try_update(&checkout.open()).unwrap_err().to_string();
        assert!(error.contains(&id), "{error}");
    }
}

#[test]
fn a_damaged_repository_is_an_error_and_no_panic() {
    let checkout = three_commits();
    checkout.git(&["tag", "--annotate", "--message=Tag", "v1"]);
    checkout.git(&["gc"]);
    let git = checkout.folder.join(".git");
    let packs = fs::read_dir(git.join("objects/pack")).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = packs.filter(|file| file.extension().unwrap() != "rev").collect();
    files.extend(["HEAD", "packed-refs", "config"].map(|name| git.join(name)));
    files.sort();

    let mut random = fastrand::Rng::with_seed(2);
    let mut failures = 0;
    for _ in 0..400 {
        let file = random.choice(&files).unwrap();
        let whole = fs::read(file).unwrap();
        let mut bytes = whole.clone();
        let place = random.usize(..bytes.len());
        match random.u8(..4) {
            0 => bytes.truncate(place),
            _ => bytes[place] = random.u8(..),
        }
        let replace = |bytes| fs::remove_file(file).and_then(|()| fs::write(file, bytes)).unwrap();
        replace(bytes);
        let cache = tempfile::tempdir().unwrap();
        let outcome =
            Repository::open(System::Git, &checkout.folder, cache.path(), &Options::default())
                .and_then(|repository| try_update(&repository).and_then(|_| answers(&repository)));
        failures += usize::from(outcome.is_err());
        replace(whole);
    }
    assert!(failures > 100, "only {failures} failed");
}

#[test]
fn a_commit_that_is_its_own_ancestor_is_an_error() {
    let checkout = three_commits();
    let [root, head] = ["HEAD~2", "HEAD"].map(|name| checkout.git(&["rev-parse", name]));
    checkout.write(format!(".git/refs/replace/{root}"), head);
    assert!(matches!(try_update(&checkout.open()), Err(Error::Damaged(_))));
}

#[test]
fn a_tree_with_more_files_than_memory_holds_is_an_error() {
    let checkout = three_commits();
    let mut tree = checkout.git(&["rev-parse", "HEAD:d"]);
    // Long names make it reach the limit in few steps.
    let name = "x".repeat(4000);
    for _ in 0..12 {
        let entries: String = (0..10).map(|n| format!("040000 tree {tree}\t{name}{n}\n")).collect();
        tree = checkout.git_with_input(&["mktree"], entries.as_bytes());
    }
    checkout.git(&["update-ref", "HEAD", &checkout.git(&["commit-tree", "-m", "D", &tree])]);
    assert!(try_update(&checkout.open()).unwrap_err().to_string().contains("too many files"));
}

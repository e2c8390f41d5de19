//! What holds for every system.

use fathom_vcs::{Error, Repository, System, programs};

use crate::checkout::{Checkout, blamed, messages, text, update};

const ODD: &str = "Big Shed/-tool @1 #%41 [*].txt";
const FIRST: &str = "Größe 窯";
const SECOND: &str = "Quote a log
----------------------------
revision 1.1
date: 2001/02/03 04:05:06;  author: nobody;  state: Exp;
=============================================================================
  ------------------------------------------------------------
  revno: 9
</msg></logentry> {node} :I: %41";

/// Everything in the checkout and its repository, but for the caches that Mercurial insists on.
const INVENTORY: &str = r#"find . "$HOME" \( -path "$HOME/cache" -o -name '*cache' \) -prune \
    -o -type f -exec cksum {} + | sort"#;

fn scenario(system: System) {
    let checkout = Checkout::new(system, "");
    assert_eq!(checkout.updated().steps("kiln.c", None).unwrap().page(0..1).unwrap().total, 0);
    checkout.run(&format!(
        r"mkdir 'Big Shed'; printf 'rake\nhoe\n' > '{ODD}'; printf 'load\nfire\ncool\n' > kiln.c
        save '{FIRST}' kiln.c '{ODD}'
        printf 'load\nFIRE\ncool\n' > kiln.c; save '{SECOND}' kiln.c; tag v1 kiln.c"
    ));
    let inventory = checkout.run(INVENTORY);
    // For any user but root, this stands for a source that is someone else's.
    let set_mode = |mode| {
        checkout.run(&format!(
            r#"mkdir -p "$STORE"; find . "$STORE" -type d -exec chmod {mode} {{}} +"#
        ))
    };
    set_mode("a-w");
    let repository = checkout.updated();

    let log = repository.steps("kiln.c", None).unwrap().page(0..10).unwrap();
    let [second, first] = &log.entries[..] else { panic!("{log:#?}") };
    assert_eq!([&first.commit.message, &second.commit.message], [FIRST, SECOND]);
    assert!(!first.commit.author.is_empty());
    let age =
        std::time::UNIX_EPOCH.elapsed().unwrap().as_secs() as i64 - first.commit.authored.seconds;
    assert!(age.abs() < 3600, "the time zone was misread");
    assert_eq!(text(&repository, "kiln.c", &first.commit.revision), "load\nfire\ncool\n");
    assert_eq!(blamed(&repository, "kiln.c"), [FIRST, SECOND, FIRST]);
    if system != System::Sccs {
        assert_eq!(second.tags, ["v1"]);
        assert_eq!(text(&repository, "kiln.c", "v1"), "load\nFIRE\ncool\n");
    }
    assert_program_annotates(&checkout, system, [&first.commit.id, &second.commit.id]);
    assert_bad_input_is_unknown(&checkout, &repository, &first.commit.revision);
    set_mode("u+w");
    assert_eq!(checkout.run(INVENTORY), inventory);

    checkout.run(&format!("echo spade >> '{ODD}'; save Dig '{ODD}'"));
    assert_eq!(update(&repository).unwrap(), 1);
    assert_eq!(update(&repository).unwrap(), 0);
    assert_eq!(messages(&repository, ODD), ["Dig", FIRST]);
    assert_eq!(messages(&repository, "Big Shed"), ["Dig", FIRST]);
    assert!(
        ["Dig", SECOND, FIRST].iter().all(|it| messages(&repository, "").contains(&it.to_string()))
    );
    assert_eq!(blamed(&repository, ODD), [FIRST, FIRST, "Dig"]);
    assert_eq!(repository.read(ODD, None).unwrap(), b"rake\nhoe\nspade\n");
    assert!(repository.facts().unwrap().head.is_some());
}

/// A blame would come out the same without the program's help, only slower.
fn assert_program_annotates(checkout: &Checkout, system: System, [first, second]: [&String; 2]) {
    let backend = programs::open(system, &checkout.root, &Default::default()).unwrap();
    match backend.annotate("kiln.c", second, &Default::default()).unwrap() {
        Some(lines) => assert!(lines.iter().map(|line| &line.commit).eq([first, second, first])),
        None => assert_eq!(system, System::Rcs),
    }
}

fn assert_bad_input_is_unknown(checkout: &Checkout, repository: &Repository, known: &str) {
    let evil = checkout.run(r#"printf %s "$EVIL""#);
    let hook = format!("--config=hooks.pre-log={evil}");
    let branch = format!("1..branch:{evil}");
    for revision in
        ["9999", "1.99", "v2", "-r1", "all()", "0:1:2", "1.1,1.2", "1@1", "'", "\0", &hook, &branch]
    {
        match repository.read("kiln.c", Some(revision)) {
            Err(Error::UnknownRevision(named)) => assert_eq!(named, revision),
            other => panic!("{revision}: {other:?}"),
        }
    }
    for path in ["gone.c", "Big Shed", "--help", "glob:*", "*", "kiln.c@1", "../evil", &evil, "a\0"]
    {
        let outcome = repository.read(path, Some(known));
        let is_unknown =
            matches!(outcome, Err(Error::UnknownPath { .. } | Error::UnknownRevision(_)));
        assert!(is_unknown, "{path}: {outcome:?}");
    }
    assert!(!checkout.evil_ran());
}

#[test]
fn mercurial() {
    scenario(System::Mercurial);
}

#[test]
fn subversion() {
    scenario(System::Subversion);
}

#[test]
fn cvs() {
    scenario(System::Cvs);
}

#[test]
fn rcs() {
    scenario(System::Rcs);
}

#[test]
fn sccs() {
    scenario(System::Sccs);
}

#[test]
fn bazaar() {
    scenario(System::Bazaar);
}

#[test]
fn a_renamed_folder_keeps_its_history_whenever_it_is_read() {
    for (system, program) in
        [(System::Mercurial, "hg"), (System::Subversion, "svn"), (System::Bazaar, "brz")]
    {
        let checkout = Checkout::new(system, "mkdir -p one/in; seq 3 > one/in/f.txt; save A");
        checkout.updated();
        let refresh = if system == System::Subversion { "svn update -q" } else { ":" };
        checkout.run(&format!("{refresh}; {program} mv -q one two; save B"));
        checkout.updated();
        checkout.run("echo 4 >> two/in/f.txt; save C");
        for script in [":", r#"rm -r "$HOME/cache""#] {
            checkout.run(script);
            let repository = checkout.updated();
            assert_eq!(messages(&repository, "two/in/f.txt"), ["C", "B", "A"], "{system:?}");
            assert_eq!(blamed(&repository, "two/in/f.txt"), ["A", "A", "A", "C"], "{system:?}");
            let oldest = repository
                .steps("two/in/f.txt", None)
                .unwrap()
                .page(2..3)
                .unwrap()
                .entries
                .remove(0);
            assert_eq!(text(&repository, &oldest.path, &oldest.commit.id), "1\n2\n3\n");
        }
    }
}

use fathom_vcs::System::{Cvs, Rcs, Sccs};
use fathom_vcs::{ChangeKind, Error, Repository};

use crate::checkout::{Checkout, blamed, messages, server, text};

fn revisions(repository: &Repository, path: &str) -> Vec<String> {
    let entries = repository.steps(path, None).unwrap().page(0..100).unwrap().entries;
    entries.into_iter().map(|entry| entry.commit.revision).collect()
}

#[test]
fn a_message_may_quote_the_whole_log_of_any_file() {
    for (system, log) in [(Rcs, r#"rlog "$PWD"/RCS/*"#), (Cvs, "cvs -Q rlog shed")] {
        let checkout =
            Checkout::new(system, "for f in a b c; do echo 1 > $f; done; save One a b c");
        let quote = format!("Quote\n{}", checkout.run(&format!("{log} | tee ../quote")).trim_end());
        checkout.run("echo 2 >> b; save \"Quote\n$(cat ../quote)\" b");
        let repository = checkout.updated();
        assert_eq!(messages(&repository, "b"), [&quote, "One"]);
        assert_eq!([messages(&repository, "a"), messages(&repository, "c")], [["One"], ["One"]]);
    }
}

#[test]
fn rcs_files_beside_the_sources_with_branches_and_old_encodings() {
    let checkout = Checkout::new(
        Rcs,
        r#"put() { echo "$1" >> f; ci -q -l"$1" -t-About -m"$2" f; }
        put 1.1 "$(printf 'gr\366\337er und sch\366ner')"; put 1.2 Two; put 2.1 Release
        co -q -f -l1.1 f; put 1.1.1 Branch"#,
    );
    let repository = checkout.updated();
    assert_eq!(revisions(&repository, "f"), ["2.1", "1.2", "1.1"]);
    assert_eq!(messages(&repository, "f")[2], "größer und schöner");
    assert_eq!(text(&repository, "f", "1.1.1.1"), "1.1\n1.1.1\n");
    assert!(matches!(repository.read("f", Some("1.3")), Err(Error::UnknownRevision(_))));
    checkout.run("rcs -q -b1.1.1 f");
    assert_eq!(revisions(&checkout.updated(), "f"), ["1.1.1.1", "1.1"]);
}

#[test]
fn links_to_history_files_are_not_followed() {
    for (system, folder) in [(Rcs, "RCS"), (Sccs, "SCCS")] {
        let checkout = Checkout::new(
            system,
            &format!("echo a > f; save A f; mv {folder} ..; ln -s ../{folder} ."),
        );
        assert!(matches!(
            checkout.updated().read("f", Some("1.1")),
            Err(Error::UnknownRevision(_))
        ));
    }
}

#[test]
fn cvs_follows_the_checked_out_branch_and_remembers_deleted_files() {
    let checkout = Checkout::new(
        Cvs,
        r"printf '$Log$\n' > f; echo g > ./-g; save A f -g; cvs -Q remove -f -- -g; save Drop
        cvs -Q tag -b glaze; cvs -Q update -r glaze; echo b >> f; save B",
    );
    let repository = checkout.updated();
    assert_eq!(repository.facts().unwrap().branch.unwrap(), "glaze");
    assert_eq!(revisions(&repository, "f"), ["1.1.2.1", "1.1"]);
    assert_eq!(blamed(&repository, "f").last().unwrap(), "B");
    assert!(messages(&repository, "").contains(&"Drop".to_owned()));
    assert_eq!(repository.changes("-g@1.2").unwrap()[0].kind, ChangeKind::Deleted);
    assert_eq!(text(&repository, "-g", "1.1"), "g\n");
    assert!(matches!(repository.read("-g", Some("1.2")), Err(Error::UnknownPath { .. })));
}

#[test]
fn cvs_reads_a_checkout_of_the_whole_repository() {
    let checkout =
        Checkout::new(Cvs, r#"echo a > f; save A f; rm -r CVS f; cvs -Qd "$STORE" checkout ."#);
    assert_eq!(blamed(&checkout.updated(), "shed/f"), ["A"]);
}

#[test]
fn cvs_runs_nothing_that_the_checkout_or_the_repository_names() {
    let checkout = Checkout::new(
        Cvs,
        r#"echo a > f; save A f; cd "$STORE/CVSROOT"; rm -f modules
        echo "shed -o $EVIL -e $EVIL -t $EVIL shed" > modules"#,
    );
    assert_eq!(blamed(&checkout.updated(), "f"), ["A"]);
    let (_server, address) = server();
    for root in [&format!(":ext;CVS_RSH=$EVIL:{address}$STORE"), ":fork;CVS_SERVER=$EVIL:$STORE"] {
        checkout.run(&format!(r#"echo "{root}" > CVS/Root"#));
        assert!(checkout.refusal(true).contains("safe to follow"));
    }
    assert!(!checkout.evil_ran());
}

#[test]
fn cvs_asks_a_server_only_if_allowed() {
    let checkout = Checkout::new(Cvs, "");
    checkout.assert_server_needs_leave(|address| {
        checkout.run(&format!("echo :pserver:me:word@{address}/cvs > CVS/Root"));
    });
}

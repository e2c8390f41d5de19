use fathom_vcs::System::Bazaar;

use crate::checkout::{Checkout, blamed, changes, messages, server, text};

#[test]
fn names_that_look_like_the_marks_of_the_log() {
    let checkout = Checkout::new(
        Bazaar,
        "mkdir one; for f in 'star*' at@ 'a => b' tool one/in one/out; do echo x > \"$f\"; done; save A
        echo y >> 'star*'; brz rm -q at@; brz mv -q 'a => b' 'c => d'; chmod +x tool; ln -s tool link
        brz mv -q one/out out; brz mv -q one two; echo y >> two/in; save B",
    );
    assert_eq!(
        changes(&checkout.updated(), "2"),
        [
            "Deleted at@",
            "a => b -> c => d",
            "Added link",
            "one/out -> out",
            "Modified star*",
            "Modified tool",
            "one/in -> two/in"
        ]
    );
}

#[test]
fn merged_revisions_keep_their_lines_even_where_a_message_quotes_them() {
    let checkout =
        Checkout::new(Bazaar, "echo a > f; save A; brz branch -q . ../side; echo g > g; save B");
    checkout.updated();
    checkout.run(
        r#"(cd ../side; echo new > new; brz add -q; brz commit -qm Side --author 'A Glazer <g@example.org>')
        brz merge -q ../side
        save "Merge
$(cd ../side; brz log --show-ids -r2 | sed 's/^/  /')""#,
    );
    let repository = checkout.updated();
    assert!(repository.facts().unwrap().head.unwrap().message.ends_with("    Side"));
    let log = repository.steps("new", None).unwrap().page(0..10).unwrap();
    let [side] = &log.entries[..] else { panic!("{log:#?}") };
    let side = &side.commit;
    assert_eq!((&*side.revision, &*side.author, side.authored.offset), ("1.1.1", "A Glazer", 7200));
    assert_eq!(blamed(&repository, "new"), ["Side"]);

    // To the other branch, these revisions have other numbers.
    checkout.run("(cd ../side; brz merge -q \"$OLDPWD\"; save Back); brz pull -q ../side");
    let repository = checkout.updated();
    assert_eq!(
        repository.steps("new", None).unwrap().page(0..1).unwrap().entries[0].commit.revision,
        "2"
    );
}

#[test]
fn an_undone_commit_is_replaced_and_other_encodings_are_blamed() {
    let checkout =
        Checkout::new(Bazaar, r"printf 'gr\366\337er\n' > f; save A; echo b >> f; save B");
    checkout.updated();
    checkout.run("brz uncommit -q --force; save C");
    let repository = checkout.updated();
    assert_eq!(messages(&repository, "f"), ["C", "A"]);
    assert_eq!(blamed(&repository, "f"), ["A", "C"]);
}

#[test]
fn local_references_are_followed_and_a_server_only_if_allowed() {
    let checkout = Checkout::new(
        Bazaar,
        r#"echo a > f; save A; mkdir ../base; mv .bzr f ../base
        brz branch -q --stacked ../base "$STORE"; brz checkout -q --lightweight "$STORE" ."#,
    );
    assert_eq!(text(&checkout.updated(), "f", "1"), "a\n");
    let configure =
        |line: &str| checkout.run(&format!(r#"echo '{line}' > "$STORE/.bzr/branch/branch.conf""#));
    checkout.assert_server_needs_leave(|address| {
        configure(&format!("stacked_on_location = bzr://{address}/kiln"));
    });
    for line in [
        "stacked_on_location = bzr+ssh://-V/kiln",
        "stacked_on_location = {elsewhere}",
        r#""stacked_on_location" = ../base"#,
        "stacked_on_location = .",
    ] {
        configure(line);
        assert!(checkout.refusal(true).contains("safe to follow"), "{line}");
    }
}

#[test]
fn neither_plugins_nor_a_master_branch_are_touched() {
    let (server, address) = server();
    let checkout = Checkout::new(
        Bazaar,
        r#"echo a > f; save A; mkdir -p .bzr/plugins plugins
        echo "import os; os.system('$EVIL')" | tee .bzr/plugins/evil.py plugins/evil.py > breezy.py
        printf 'log_format = line\ngpg_signing_command = %s\n' "$EVIL" > .bzr/branch/branch.conf"#,
    );
    checkout.run(&format!(
        r"printf 'bound = True\nbound_location = bzr://{address}/\n' >> .bzr/branch/branch.conf"
    ));
    let repository = checkout.updated();
    assert_eq!(blamed(&repository, "f"), ["A"]);
    assert_eq!(text(&repository, "f", "1"), "a\n");
    assert!(!checkout.evil_ran() && server.accept().is_err());
}

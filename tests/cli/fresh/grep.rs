//! `fathom grep` trusts an index that has just been brought up to date, also for what it leaves out.

use super::Tree;
use crate::git;

#[test]
fn grep_sees_new_files_whether_or_not_they_are_indexed() {
    for tree in
        Tree::both(&[("a.c", "needle\n"), ("lib/b.c", "x\n"), (".gitignore", "*.log\nout/\n")])
    {
        git::commit(&tree.source(), "Start");
        tree.at("", "index --exclude *.skip").succeeded();
        let found =
            |flags: &str| tree.at("", &format!("grep --sort path {flags} needle")).succeeded();
        assert_eq!(found("-l"), "a.c\n");

        for path in ["lib/b.c", "lib/c.skip", "lib/run.log", "out/d.c", "id_rsa"] {
            tree.write(path, "needle\n");
        }
        assert_eq!(found("-l"), "a.c\nid_rsa\nlib/b.c\nlib/c.skip\n");
        tree.write("out/e.c", "needle\n");
        tree.write("lib/.ignore", "*.c\n");
        assert_eq!(found("-l"), "a.c\nid_rsa\nlib/c.skip\n");
        let all = "a.c\nid_rsa\nlib/b.c\nlib/c.skip\nlib/run.log\nout/d.c\nout/e.c\n";
        assert_eq!(found("-lu"), all);
    }
}

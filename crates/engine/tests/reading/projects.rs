//! `[[projects]]`, and updates of a part of the tree.

use std::fs;

use fathom_engine::history::State;
use fathom_engine::{Index, Progress, Summary, UpdateScope};

use crate::Tree;

const PROJECTS: &str = "index.projects = true";

impl Tree {
    /// Updates the code and the history.
    fn update_part(&self, config: &str, scope: &UpdateScope) -> Summary {
        let (config, progress) = (self.config(config).unwrap(), Progress::default());
        let summary = self.index.update_part(&self.source, &config, scope, &progress).unwrap();
        self.index.update_history_part(&config, scope, &progress).unwrap();
        summary
    }

    fn update_only(&self, config: &str, project: &str) -> Summary {
        self.update_part(config, &UpdateScope::of_projects([project.to_owned()]))
    }

    /// The repositories `one` and `two`, each with `old` in v1 and `new` since.
    fn with_two_repositories() -> Tree {
        let tree = Tree::new();
        for project in ["one", "two"] {
            tree.git(project, "init -q");
            tree.write(&format!("{project}/a.c"), "int old;\n");
            tree.write(&format!("{project}/gen/b.c"), "int made;\n");
            tree.commit(project, "v1");
            tree.write(&format!("{project}/a.c"), "int new;\n");
        }
        tree
    }
}

#[test]
fn an_update_of_one_project_leaves_all_of_the_others() {
    let (tree, config) = (Tree::with_two_repositories(), "index.revisions = ['v*']");
    tree.update_part(config, &UpdateScope::All);
    for project in ["one", "two"] {
        tree.write(&format!("{project}/a.c"), "int newest;\n");
        tree.commit(project, "v2");
    }
    fs::remove_dir_all(tree.source.join("two/gen")).unwrap();

    let summary = tree.update_only(config, "one");
    assert_eq!((summary.files, summary.changed, summary.removed), (4, 1, 0));
    assert_eq!(tree.find("newest"), ["one/a.c:1"]);
    assert_eq!(tree.find("newest rev:v2"), ["one/a.c:1"]);
    assert_eq!(tree.find("old rev:v1"), ["one/a.c:1", "two/a.c:1"]);
    assert_eq!(tree.find("hist:change path:b.c"), ["one/gen/b.c", "two/gen/b.c"]);
    let left_out = summary.left_out.iter().map(|omission| &omission.path);
    assert_eq!(Vec::from_iter(left_out), ["one/.git/", "two/.git/"]);
    assert_eq!(tree.update_only(config, "three").warnings, ["there is no project three"]);
}

#[test]
fn new_settings_reach_a_project_at_its_own_next_update() {
    let tree = Tree::new();
    ["one/a.inc", "two/a.inc"].iter().for_each(|path| tree.write(path, "int a;\n"));
    tree.settle(PROJECTS);
    let changed = format!("{PROJECTS}\nlanguages = {{ '*.inc' = 'python' }}");
    assert_eq!(tree.update_only(&changed, "one").read, 1);
    assert_ne!(tree.language("two/a.inc"), "python");
    assert_eq!(tree.update(&changed).read, 1);
    assert_eq!(tree.language("two/a.inc"), "python");
}

#[test]
fn a_project_has_its_own_place_globs_revisions_history_and_links() {
    let tree = Tree::with_two_repositories();
    fs::rename(tree.source.join("two"), tree.folder.path().join("elsewhere")).unwrap();
    tree.write("two/displaced.c", "int made;\n");
    let config = "
        history = { enabled = false, user_page = 'https://people.test/' }
        [[projects]]
        name = 'one'
        exclude = ['/gen']
        [[projects]]
        name = 'two'
        path = 'elsewhere'
        revisions = ['v*']
        history = true
        bug_pattern = 'ch(an)ge'
        bug_page = 'https://bugs.test/'";
    tree.update_part(config, &UpdateScope::All);
    assert_eq!(tree.find("made"), ["two/gen/b.c:1"]);
    assert_eq!(tree.find("old rev:v1"), ["two/a.c:1"]);
    assert_eq!(tree.find("hist:change path:a.c"), ["two/a.c"]);

    let snapshot = tree.snapshot();
    let states = snapshot.repositories().unwrap().into_iter().map(|it| it.state);
    assert_eq!(Vec::from_iter(states), [State::Disabled, State::Ready]);
    let links = |path| snapshot.history_links_of(path).in_message("change");
    assert_eq!(links("two/a.c"), [(2..4, "https://bugs.test/an".to_owned())]);
    assert_eq!(links("one/a.c"), []);

    // A project whose folder is gone keeps its files and revisions.
    fs::remove_dir_all(tree.folder.path().join("elsewhere")).unwrap();
    for _ in 0..2 {
        let faults = tree.update(config).left_out.into_iter().filter(|it| it.is_fault);
        assert_eq!(Vec::from_iter(faults.map(|it| it.path)), ["two/"]);
        assert_eq!(tree.find("made"), ["two/gen/b.c:1"]);
        assert_eq!(tree.find("old rev:v1"), ["two/a.c:1"]);
    }
}

#[test]
fn an_update_of_the_changed_paths_gives_what_a_new_index_holds() {
    const FOLDERS: [&str; 6] = ["", "one/", "one/gen/", "one/x/y/", "two/", "three/"];
    const NAMES: [&str; 4] = ["a.c", "b.o", "gen.txt", "z"];
    let (tree, mut random) = (Tree::with_two_repositories(), fastrand::Rng::with_seed(7));
    tree.write("one/.gitignore", "*.o\n/x/\n");
    let config = "index = { exclude = ['z'], revisions = ['v*'] }";
    tree.update(config);
    let content = |index: &Index| {
        let mut status = index.snapshot().unwrap().status().unwrap();
        // What patterns leave out is noted only with some other change, or by a whole update.
        status.left_out.retain(|it| !it.reason.contains(" by "));
        (status.projects, status.left_out)
    };
    for round in 0..40 {
        let folder = FOLDERS[random.usize(..FOLDERS.len())];
        let mut path = format!("{folder}{}", NAMES[random.usize(..NAMES.len())]);
        if random.u8(..4) > 0 {
            // A watcher hears of the topmost folder that is new.
            let mut above = path.match_indices('/').map(|(slash, _)| &path[..slash]);
            let new = above.find(|it| !tree.source.join(it).exists()).map(str::to_owned);
            tree.write(&path, "line\n".repeat(round + 1));
            path = new.unwrap_or(path);
        } else if fs::remove_file(tree.source.join(&path)).is_err() && folder.len() > 4 {
            path = folder.trim_end_matches('/').to_owned();
            let _ = fs::remove_dir_all(tree.source.join(&path));
        }
        tree.update_part(config, &only(&path));

        let new = Index::at(tree.folder.path().join(format!("new{round}")));
        new.update(&tree.source, &tree.config(config).unwrap(), &Progress::default()).unwrap();
        assert_eq!(content(&tree.index), content(&new), "after {path}");
    }
}

fn only(path: &str) -> UpdateScope {
    let mut scope = UpdateScope::nothing();
    scope.add_path(path);
    scope
}

#[test]
fn ignored_build_output_publishes_nothing() {
    let tree = Tree::with_two_repositories();
    tree.write("one/.gitignore", "*.o\n");
    tree.settle("");
    let snapshot = tree.snapshot();
    tree.write("one/new.o", "");
    tree.update_part("", &only("one/new.o"));
    assert!(snapshot.is_current());
    tree.update("");
    assert!(tree.snapshot().status().unwrap().left_out.iter().any(|it| it.path == "one/new.o"));
}

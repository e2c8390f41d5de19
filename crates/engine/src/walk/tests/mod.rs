mod git;
mod layout;
mod private;
#[cfg(unix)]
mod unix;

use std::process::Command;

use tempfile::TempDir;

use super::*;

/// A scratch folder, in which `src` is the source root unless a test says otherwise.
struct Sandbox {
    base: PathBuf,
    _guard: TempDir,
}

impl Sandbox {
    fn with(files: &[&str]) -> Sandbox {
        let guard = TempDir::new().unwrap();
        let sandbox = Sandbox { base: guard.path().canonicalize().unwrap(), _guard: guard };
        fs::create_dir(sandbox.at("src")).unwrap();
        files.iter().for_each(|file| sandbox.write(file, file));
        sandbox
    }

    fn at(&self, path: &str) -> PathBuf {
        self.base.join(path)
    }

    fn write(&self, path: &str, content: &str) {
        fs::create_dir_all(self.at(path).parent().unwrap()).unwrap();
        fs::write(self.at(path), content).unwrap();
    }

    /// Runs Git, untouched by the settings of whoever runs the tests.
    fn git(&self, folder: &str, arguments: &str) -> String {
        fathom_testing::git::run(&self.at(folder), &Vec::from_iter(arguments.split(' ')))
    }

    fn init(&self, folder: &str) {
        self.git(folder, "init");
        self.git(folder, "config core.excludesFile none");
    }

    /// Walks `src` with the settings of a `fathom.toml` beside it.
    fn walk(&self, settings: &str) -> Tree {
        self.walk_in("src", settings)
    }

    fn walk_in(&self, root: &str, settings: &str) -> Tree {
        self.write("fathom.toml", settings);
        let config = Config::load(&self.at("fathom.toml")).unwrap();
        walk(&self.at(root), &config, &self.at("src/data")).unwrap()
    }
}

/// The first walk of a whole tree.
fn walk(root: &Path, config: &Config, data_dir: &Path) -> Result<Tree, WalkError> {
    let walked = super::walk(root, config, data_dir, WalkScope::default(), &[], Vec::new())?;
    Ok(walked.into_tree(&[], config.has_project_folders()))
}

fn paths(tree: &Tree) -> Vec<&str> {
    tree.files.iter().map(|file| &*file.path).collect()
}

#[track_caller]
fn assert_left_out(tree: &Tree, expected: &[(&str, Reason)]) {
    let found: Vec<_> =
        tree.left_out.iter().map(|entry| (&*entry.path, entry.reason.clone())).collect();
    assert_eq!(found, expected);
}

#[track_caller]
fn content(tree: &Tree, path: &str) -> String {
    let file = tree.files.iter().find(|file| file.path == path).unwrap();
    fs::read_to_string(tree.location(file)).unwrap()
}

//! Navigation, through the public interface.

#![allow(clippy::unwrap_used, reason = "the helpers of tests")]

mod filters;
mod hover;
mod locators;
mod memory;
mod native;
mod paths;
mod positions;
mod precise;
mod references;
mod scope;
mod trees;
mod uses;

use std::fs;
use std::path::PathBuf;

use fathom_engine::navigation::{Options, Position, Target, Use};
use fathom_engine::{Config, Index, Progress, Snapshot};
use tempfile::TempDir;

/// A source folder with its index.
struct Tree {
    folder: TempDir,
    source: PathBuf,
    index: Index,
    config: Config,
}

impl Tree {
    fn of(files: &[(&str, &str)]) -> Tree {
        let folder = tempfile::tempdir().unwrap();
        let (source, index) = (folder.path().join("source"), Index::at(folder.path().join("data")));
        let tree = Tree { folder, source, index, config: Config::default() };
        tree.write(files);
        tree
    }

    /// Writes files and updates the index.
    fn write(&self, files: &[(&str, &str)]) {
        for (path, text) in files {
            let location = self.source.join(path);
            fs::create_dir_all(location.parent().unwrap()).unwrap();
            fs::write(location, text).unwrap();
        }
        self.index.update(&self.source, &self.config, &Progress::default()).unwrap();
    }

    fn snapshot(&self) -> Snapshot {
        self.index.snapshot().unwrap()
    }

    /// Where `text` first stands in a file.
    fn at(&self, path: &str, text: &str) -> Position {
        let content = fs::read_to_string(self.source.join(path)).unwrap();
        let before = &content[..content.find(text).unwrap()];
        let column = before.len() - before.rfind('\n').map_or(0, |end| end + 1) + 1;
        Position::new(path, before.matches('\n').count() as u32 + 1, column as u32)
    }

    fn goto(&self, path: &str, text: &str) -> Vec<String> {
        targets(&self.snapshot().goto(&self.at(path, text)).unwrap())
    }

    /// Those that are resolved, and those that are matched by name.
    fn uses(&self, path: &str, text: &str) -> (Vec<String>, Vec<String>) {
        let uses = self.snapshot().uses(&self.at(path, text), &Options::default()).unwrap();
        assert!(uses.is_complete);
        (places(&uses.resolved), places(&uses.by_name))
    }
}

/// Each as `path:line certainty`.
fn targets(targets: &[Target]) -> Vec<String> {
    let describe = |Target { position, certainty, .. }: &Target| {
        format!("{}:{} {}", position.path, position.line, certainty.name())
    };
    targets.iter().map(describe).collect()
}

/// Each as `path:line role`.
fn places(uses: &[Use]) -> Vec<String> {
    uses.iter()
        .map(|it| format!("{}:{} {}", it.position.path, it.position.line, it.role.name()))
        .collect()
}

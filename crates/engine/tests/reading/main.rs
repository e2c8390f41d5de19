//! How files get their text, language and symbols, through the public interface.

#![allow(clippy::unwrap_used, reason = "the helpers of tests")]

mod formats;
mod overrides;
mod projects;
mod released;
mod revisions;
mod settings;
mod vanishing;

use std::fs;
use std::io::Read;
use std::path::PathBuf;
use std::time::Duration;

use fathom_engine::{
    Config, Index, LineOptions, Progress, Query, SearchOptions, Snapshot, Summary,
};
use tempfile::TempDir;

/// A source folder with its index.
struct Tree {
    folder: TempDir,
    source: PathBuf,
    index: Index,
}

impl Tree {
    fn new() -> Tree {
        let folder = tempfile::tempdir().unwrap();
        let (source, index) = (folder.path().join("source"), Index::at(folder.path().join("data")));
        fs::create_dir(&source).unwrap();
        Tree { folder, source, index }
    }

    fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let location = self.source.join(path);
        fs::create_dir_all(location.parent().unwrap()).unwrap();
        fs::write(location, content).unwrap();
    }

    fn config(&self, text: &str) -> Result<Config, String> {
        let file = self.folder.path().join("fathom.toml");
        fs::write(&file, text).unwrap();
        Config::load(&file).map_err(|error| error.to_string())
    }

    fn update(&self, config: &str) -> Summary {
        self.index
            .update(&self.source, &self.config(config).unwrap(), &Progress::default())
            .unwrap()
    }

    /// Updates until no file is so fresh that it must be read again.
    fn settle(&self, config: &str) {
        let is_settled = |_| {
            std::thread::sleep(Duration::from_millis(60));
            self.update(config).read == 0
        };
        assert!((0..100).any(is_settled));
    }

    fn snapshot(&self) -> Snapshot {
        self.index.snapshot().unwrap()
    }

    /// Each matching line as `path:number`, or just the path where no line matches; sorted.
    fn find(&self, query: &str) -> Vec<String> {
        let snapshot = self.snapshot();
        let matches =
            snapshot.search(&Query::parse(query).unwrap(), &SearchOptions::default()).unwrap();
        let mut places = Vec::new();
        for found in matches.page(0..100, &LineOptions::default()).unwrap() {
            let path = &found.file.path;
            places.extend(found.lines.iter().map(|line| format!("{path}:{}", line.number)));
            places.extend(found.lines.is_empty().then(|| path.clone()));
        }
        places.sort();
        places
    }

    fn language(&self, path: &str) -> &'static str {
        self.snapshot().file(path).unwrap().language
    }

    /// Each as `path: reason`.
    fn incomplete(&self) -> Vec<String> {
        let files = self.snapshot().status().unwrap().incomplete;
        files.iter().map(|file| format!("{}: {}", file.path, file.reason)).collect()
    }

    #[track_caller]
    fn assert_download(&self, path: &str) {
        let mut bytes = Vec::new();
        self.snapshot().open(path).unwrap().read_to_end(&mut bytes).unwrap();
        assert!(bytes == fs::read(self.source.join(path)).unwrap(), "{path}");
    }
}

//! The copy of the tree that every tool works on.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ignore::WalkBuilder;
use tempfile::TempDir;

/// The tools differ in which of these they obey or skip, so none of them gets to see any.
const NOT_COPIED: [&str; 6] = [".git", ".hg", ".svn", ".bzr", ".jj", "fathom.toml"];

/// Long enough that no indexer takes the fresh copies for files still being written.
const SETTLING_TIME: Duration = Duration::from_secs(3);

pub(crate) struct Scratch {
    folder: TempDir,
    pub(crate) source: PathBuf,
    /// Fathom's index.
    pub(crate) data: PathBuf,
    /// Relative to `source`, in a fixed order.
    pub(crate) files: Vec<PathBuf>,
    pub(crate) bytes: u64,
}

impl Scratch {
    /// Copies the regular files of `tree` that Git does not ignore.
    pub(crate) fn copy_of(tree: &Path) -> Result<Scratch> {
        let tree =
            tree.canonicalize().with_context(|| format!("cannot read {}", tree.display()))?;
        ensure!(tree.is_dir(), "{} is not a folder", tree.display());
        // Listing first keeps the copy out of the list, should it lie inside the tree.
        let listed = list(&tree)?;
        let folder = TempDir::with_prefix("fathom-compare-")?;
        let (source, data) = (folder.path().join("source"), folder.path().join("data"));

        let (mut files, mut bytes) = (Vec::new(), 0);
        for file in listed {
            match File::open(tree.join(&file)) {
                Ok(original) => {
                    bytes += copy(original, &source.join(&file))
                        .with_context(|| format!("cannot copy {}", file.display()))?;
                    files.push(file);
                }
                Err(error) => eprintln!("Leaving out {}: {error}", file.display()),
            }
        }
        ensure!(bytes > 0, "{} holds nothing to index", tree.display());
        std::thread::sleep(SETTLING_TIME);
        Ok(Scratch { folder, source, data, files, bytes })
    }

    /// A place for a tool's output, outside the source.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn fathom(&self, verb: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_fathom"));
        command.arg(verb).arg("--data").arg(&self.data);
        command
    }

    pub(crate) fn fathom_index(&self) -> Command {
        let mut command = self.fathom("index");
        command.arg(&self.source);
        command
    }
}

fn list(tree: &Path) -> Result<Vec<PathBuf>> {
    let walk = WalkBuilder::new(tree)
        .hidden(false)
        .ignore(false)
        .parents(false)
        .filter_entry(|entry| !NOT_COPIED.iter().any(|name| entry.file_name() == *name))
        .sort_by_file_name(Ord::cmp)
        .build();
    let mut files = Vec::new();
    for entry in walk {
        match entry {
            Ok(entry) if entry.file_type().is_some_and(|kind| kind.is_file()) => {
                files.push(entry.path().strip_prefix(tree)?.to_owned());
            }
            Ok(_) => {}
            Err(error) => eprintln!("Leaving out {error}"),
        }
    }
    Ok(files)
}

/// Unlike [`fs::copy`], makes a writable copy of a read-only file.
fn copy(mut original: File, to: &Path) -> io::Result<u64> {
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    io::copy(&mut original, &mut File::create(to)?)
}

/// The bytes in a file, or in all files below a folder.
pub(crate) fn size_of(path: &Path) -> io::Result<u64> {
    let metadata = path.symlink_metadata()?;
    if !metadata.is_dir() {
        return Ok(metadata.len());
    }
    fs::read_dir(path)?.map(|entry| size_of(&entry?.path())).sum()
}

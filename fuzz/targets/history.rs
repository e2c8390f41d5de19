//! A history cache whose checksums fit its damaged blocks gives errors, and no panic.

#![no_main]

use std::fs;
use std::hint::black_box;
use std::path::PathBuf;
use std::sync::LazyLock;

use fathom_fuzz::damage;
use fathom_vcs::{
    Backend, Change, ChangeKind, Commit, Error, Feed, Repository, Result, Scan, Tag, cache_files,
};
use libfuzzer_sys::fuzz_target;
use tempfile::TempDir;

/// The size of a block's start, end and checksum in the table that ends a segment.
const ENTRY: usize = 20;

struct Sample {
    folder: TempDir,
    segment: PathBuf,
    blocks: Vec<Vec<u8>>,
}

static SAMPLE: LazyLock<Sample> = LazyLock::new(|| {
    let folder = TempDir::new().unwrap();
    let repository = Repository::with_backend(Box::new(Commits), folder.path());
    repository.update(&[], &|_| (), &Default::default()).unwrap();
    let segment = folder.path().join(&cache_files(folder.path())[0]);
    let blocks = unpacked(&fs::read(&segment).unwrap());
    let sample = Sample { folder, segment, blocks };
    read(&sample.with_damage(&[])).expect("resealing alone does no damage");
    sample
});

fuzz_target!(init: LazyLock::force(&SAMPLE), |edits: &[u8]| {
    let _ = read(&SAMPLE.with_damage(edits));
});

impl Sample {
    /// Of an odd number of edits, the first is to a packed block and not to what it holds.
    fn with_damage(&self, edits: &[u8]) -> Repository {
        let (outer, inner) = edits.split_at(edits.len() % 8 / 4 * 4);
        let mut blocks = self.blocks.clone();
        damage(&mut blocks, inner);
        blocks.iter_mut().for_each(|block| *block = zstd::bulk::compress(block, 1).unwrap());
        damage(&mut blocks, outer);
        fs::write(&self.segment, sealed(&blocks)).unwrap();
        Repository::absent(self.folder.path(), String::new(), Vec::new())
    }
}

fn unpacked(file: &[u8]) -> Vec<Vec<u8>> {
    let offset = |bytes: &[u8]| u64::from_le_bytes(*bytes.first_chunk().unwrap()) as usize;
    let mut blocks = Vec::new();
    for entry in file.rchunks(ENTRY) {
        let (start, end) = (offset(entry), offset(&entry[8..]));
        blocks.push(zstd::decode_all(&file[start..end]).unwrap());
        if end + ENTRY * blocks.len() == file.len() {
            break;
        }
    }
    blocks
}

fn sealed(blocks: &[Vec<u8>]) -> Vec<u8> {
    let mut file = blocks.concat();
    let mut end = file.len();
    for (number, block) in blocks.iter().enumerate().rev() {
        let mut checksum = crc32fast::Hasher::new_with_initial(!(number as u32));
        checksum.update(block);
        file.extend([end - block.len(), end].map(|it| (it as u64).to_le_bytes()).concat());
        file.extend(checksum.finalize().to_le_bytes());
        end -= block.len();
    }
    file
}

fn read(repository: &Repository) -> Result<()> {
    let history = repository.history()?;
    black_box((repository.facts()?, history.reachable(None)?, history.renames()?));
    for (path, revision) in [("", None), ("a", Some("first")), ("a/3", None), ("a/2", Some("2"))] {
        repository.steps(path, revision)?.page(0..10)?;
    }
    for number in 0..history.count() {
        black_box((history.changes(number)?, history.authored(number)?));
    }
    Ok(())
}

/// Four commits that merge and rename.
struct Commits;

impl Backend for Commits {
    fn scan(&self, feed: &mut dyn Feed) -> Result<Scan> {
        for number in 0..4 {
            let parents = (0..number).map(|parent| parent.to_string()).collect();
            let kind = match number {
                0 => ChangeKind::Added,
                _ => ChangeKind::Renamed { from: format!("a/{}", number - 1) },
            };
            let commit = Commit { id: number.to_string(), parents, ..Commit::default() };
            feed.add(commit, vec![Change { path: format!("a/{number}"), kind }])?;
        }
        let tags = vec![Tag { name: "first".into(), commit: "1".into() }];
        Ok(Scan { heads: vec!["3".into()], tags, ..Scan::default() })
    }

    fn resolve(&self, _path: &str, _revision: &str) -> Result<String> {
        Err(Error::NotBuilt)
    }

    fn read(&self, _path: &str, _commit: &str) -> Result<Vec<u8>> {
        Err(Error::NotBuilt)
    }
}

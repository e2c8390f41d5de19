//! Any text is looked up in any file without a panic, in each of its readings.

#![no_main]

use std::collections::BTreeSet;

use fathom_engine::places::{Options, Reading};
use fathom_engine::{Config, Index, Progress};
use fathom_fuzz::Source;
use libfuzzer_sys::{Corpus, fuzz_target};
use tempfile::TempDir;

fuzz_target!(|input: &str| -> Corpus {
    let Some((text, file)) = input.split_once("\n//- ") else { return Corpus::Reject };
    let Some(source) = Source::read(file).filter(|_| !text.trim().is_empty()) else {
        return Corpus::Reject;
    };
    let (root, data) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let name: String = source.path.chars().filter(|c| c.is_alphanumeric() || *c == '.').collect();
    if std::fs::write(root.path().join(name), source.text).is_err() {
        return Corpus::Reject;
    }
    let index = Index::at(data.path());
    index.update(root.path(), &Config::default(), &Progress::default()).unwrap();
    let snapshot = index.snapshot().unwrap();

    for reading in Reading::ALL.map(Some).into_iter().chain([None]) {
        let mut options = Options::default();
        options.reading = reading;
        for item in snapshot.places(text, &options).unwrap() {
            assert!(item.places.len() <= options.limit);
            let mut numbers = BTreeSet::new();
            for line in item.places.iter().map(|place| &place.line) {
                assert!(line.number > 0 && numbers.insert(line.number), "{item:?}");
                assert!(line.ranges.iter().all(|range| line.text.get(range.clone()).is_some()));
            }
        }
    }
    Corpus::Keep
});

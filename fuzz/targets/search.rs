//! Any query searches any file without a panic, and `line:` only ever leaves lines out.

#![no_main]

use std::collections::BTreeSet;

use fathom_engine::{Config, ErrorKind, Index, LineOptions, Progress, Query, Snapshot};
use fathom_fuzz::Source;
use libfuzzer_sys::{Corpus, fuzz_target};
use tempfile::TempDir;

fuzz_target!(|input: &str| -> Corpus {
    let Some((query, file)) = input.split_once('\n') else { return Corpus::Reject };
    let (Ok(parsed), Some(source)) = (Query::parse(query), Source::read(file)) else {
        return Corpus::Reject;
    };
    let (root, data) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let name: String = source.path.chars().filter(|c| c.is_alphanumeric() || *c == '.').collect();
    if std::fs::write(root.path().join(format!("a{name}")), source.text).is_err() {
        return Corpus::Reject;
    }
    let index = Index::at(data.path());
    index.update(root.path(), &Config::default(), &Progress::default()).unwrap();
    let snapshot = index.snapshot().unwrap();

    let found = lines(&snapshot, &parsed);
    if found.as_ref().is_some_and(BTreeSet::is_empty) {
        snapshot.causes(&parsed, &Default::default(), &Default::default()).unwrap();
    }
    // A negated term may fail in a file and hold in one of its lines.
    let canonical = parsed.to_string();
    if let (Some(found), Ok(grouped)) = (found, Query::parse(&format!("line:({canonical})")))
        && let Some(within) = lines(&snapshot, &grouped)
    {
        assert!(canonical.contains("NOT ") || within.is_subset(&found), "{within:?} {found:?}");
    }
    Corpus::Keep
});

/// `None` if the query is refused.
fn lines(snapshot: &Snapshot, query: &Query) -> Option<BTreeSet<u32>> {
    let page = snapshot.search(query, &Default::default());
    match page.and_then(|matches| matches.page(0..1, &LineOptions::default())) {
        Ok(page) => {
            let lines = page.iter().flat_map(|file| &file.lines);
            for line in lines.clone() {
                assert!(line.ranges.iter().all(|range| line.text.get(range.clone()).is_some()));
            }
            Some(lines.map(|line| line.number).collect())
        }
        Err(error) if matches!(error.kind(), ErrorKind::Query | ErrorKind::Invalid) => None,
        Err(error) => panic!("{error}"),
    }
}

//! The JSON that commands print. Keys may be added, and none ever goes.

use std::collections::BTreeMap;
use std::time::SystemTime;

use serde::Serialize;

#[derive(Serialize)]
pub(crate) struct File {
    project: String,
    path: String,
    revisions: Vec<String>,
    language: &'static str,
    category: &'static str,
    lines: Vec<Line>,
}

impl File {
    pub(crate) fn new(file: fathom::File, lines: Vec<fathom::Line>) -> File {
        File {
            project: file.project,
            path: file.path,
            revisions: file.revisions,
            language: file.language,
            category: file.category.name(),
            lines: lines.into_iter().map(Line::from).collect(),
        }
    }
}

#[derive(Serialize)]
struct Line {
    number: u32,
    text: String,
    /// Empty for a line of context.
    ranges: Vec<[usize; 2]>,
    kind: Option<&'static str>,
    scope: Option<String>,
}

impl From<fathom::Line> for Line {
    fn from(line: fathom::Line) -> Line {
        let ranges = line.ranges.iter().map(|range| [range.start, range.end]).collect();
        Line { number: line.number, text: line.text, ranges, kind: line.kind, scope: line.scope }
    }
}

#[derive(Serialize)]
pub(crate) struct Symbol {
    name: String,
    kind: &'static str,
    line: u32,
    column: u32,
    end_line: u32,
    container: Option<String>,
}

impl From<fathom::Symbol> for Symbol {
    fn from(symbol: fathom::Symbol) -> Symbol {
        let fathom::Symbol { name, kind, line, column, end_line, container, .. } = symbol;
        Symbol { name, kind, line, column, end_line, container }
    }
}

#[derive(Serialize)]
pub(crate) struct Status {
    source: String,
    /// In seconds since 1970.
    updated: u64,
    index_bytes: Option<u64>,
    #[serde(flatten)]
    total: Tally,
    projects: BTreeMap<String, Tally>,
    languages: BTreeMap<&'static str, Tally>,
    left_out: Vec<Omission>,
}

impl From<fathom::Status> for Status {
    fn from(status: fathom::Status) -> Status {
        let omission =
            |omission: fathom::Omission| Omission { path: omission.path, reason: omission.reason };
        Status {
            source: status.source.to_string_lossy().into_owned(),
            updated: status
                .updated
                .duration_since(SystemTime::UNIX_EPOCH)
                .unwrap_or_default()
                .as_secs(),
            index_bytes: status.index_size,
            total: status.total.into(),
            projects: status
                .projects
                .into_iter()
                .map(|(name, tally)| (name, tally.into()))
                .collect(),
            languages: status
                .languages
                .into_iter()
                .map(|(name, tally)| (name, tally.into()))
                .collect(),
            left_out: status.left_out.into_iter().map(omission).collect(),
        }
    }
}

#[derive(Serialize)]
struct Tally {
    files: u64,
    lines: u64,
    bytes: u64,
}

impl From<fathom::Tally> for Tally {
    fn from(tally: fathom::Tally) -> Tally {
        Tally { files: tally.files, lines: tally.lines, bytes: tally.bytes }
    }
}

#[derive(Serialize)]
struct Omission {
    path: String,
    reason: String,
}

//! Paths as compilers and runtimes print them, and the indexed files that they may mean.

use std::cmp::Reverse;
use std::ops::Range;

use fathom_store::{FileFilter, FileId, Filter, Order, PathPattern, PathStep, Plan, TermPattern};
use fathom_text::{Case, IndexPath, compose};
use percent_encoding::percent_decode_str;

use super::lookup::{Found, Hit, PlaceSearch};
use super::{How, Reading};
use crate::{Result, Snapshot};

/// What stands between a path and its line, and what closes that after any column.
const LINE_MARKS: [(&str, &str); 19] = [
    (":", ""),
    ("(", ")"),
    (": (", ")"),
    (":(", ")"),
    (" (line ", ")"),
    (":[", "]"),
    ("#", ""),
    ("#L", ""),
    ("#n", ""),
    ("#lines-", ""),
    (";l=", ""),
    ("\", line ", ""),
    (":line ", ""),
    (": line ", ""),
    (", line ", ""),
    (",line=", ""),
    (" line ", ""),
    (" at line ", ""),
    (" on line ", ""),
];
/// What stands between a line and its column, or the end of its range.
const COLUMN_MARKS: [&str; 5] = [":", ",", "C", "-", "-L"];
/// In bytes.
const LONGEST_PATH: usize = 512;
/// In bytes. A frame with templates may take thousands before its path.
const FURTHEST_LINE_NUMBER: usize = 16 << 10;

/// A file on some machine, perhaps with a line.
#[derive(Clone, Debug, Eq, Hash, PartialEq)]
pub(super) struct Location {
    /// Cut by `/`, whatever it was written with.
    path: String,
    /// Counted from 1.
    pub(super) line: Option<u32>,
    /// Whether it is written as on Windows, where tools print a path in whatever case they got it.
    ignores_case: bool,
}

/// An indexed file that has the name of a location's.
#[derive(Clone, Copy)]
pub(super) struct Namesake {
    pub(super) file: FileId,
    /// How many names the two paths share at their ends.
    pub(super) shared: usize,
    /// Whether the indexed path ends in all of the location's.
    pub(super) has_all_given: bool,
    /// Whether the location's path ends in all of the file's path within its project.
    pub(super) has_all_indexed: bool,
    /// Whether the path leads to it from the current folder.
    is_from_here: bool,
}

impl Namesake {
    /// Whether one path is the end of the other.
    pub(super) fn is_whole(&self) -> bool {
        self.has_all_given || self.has_all_indexed
    }

    /// Whether its path alone makes it the file that is meant.
    pub(super) fn is_convincing(&self) -> bool {
        self.is_from_here || self.shared >= 3 || self.is_whole() && self.shared >= 2
    }

    /// The greater is the better.
    pub(super) fn fit(&self) -> (bool, usize, bool) {
        (self.is_from_here, self.shared, self.is_whole())
    }
}

impl Location {
    pub(super) fn new(path: &str, line: Option<u32>) -> Location {
        let drive = path.trim_start_matches("file://").trim_start_matches('/');
        let ignores_case = path.contains('\\') || drive.get(1..3) == Some(":/");
        let path = match path.split_once("://") {
            Some((_, address)) => {
                let address = address.split('?').next().unwrap_or_default();
                format!("/{}", percent_decode_str(address).decode_utf8_lossy())
            }
            None => path.replace('\\', "/"),
        };
        Location { path, line, ignores_case }
    }

    /// The first path with a line in `text`, and the bytes that the two take.
    pub(super) fn first_in(text: &str) -> Option<(Location, Range<usize>)> {
        let bytes = &text.as_bytes()[..text.len().min(FURTHEST_LINE_NUMBER)];
        let starts_number =
            |&at: &usize| bytes[at].is_ascii_digit() && !bytes[at - 1].is_ascii_digit();
        (1..bytes.len()).filter(starts_number).find_map(|at| {
            let (line, after) = split_number(&text[at..])?;
            LINE_MARKS.iter().find_map(|&(mark, closer)| {
                let before = text[..at].strip_suffix(mark)?;
                let (start, after) = (path_start(before), after_columns(after, closer)?);
                is_file_name(&before[start..]).then(|| {
                    let mut location = Location::new(&before[start..], Some(line));
                    location.ignores_case |= mark == "(";
                    (location, start..text.len() - after.len())
                })
            })
        })
    }

    /// The location that is all of `text` as an editor takes it: `a.c +12` or `vim +12 a.c`.
    pub(super) fn for_editor(text: &str) -> Option<Location> {
        let mut words = text.split_whitespace().rev();
        let (last, other) = (words.next()?, words.next()?);
        let (path, line) = if last.starts_with('+') { (other, last) } else { (last, other) };
        let line = line.strip_prefix('+')?.parse().ok()?;
        (words.count() <= 1 && is_file_name(path)).then(|| Location::new(path, Some(line)))
    }

    /// The location that is all of `text`, which need not have a line.
    pub(super) fn whole(text: &str) -> Option<Location> {
        let text = text.trim().trim_matches(['"', '\'', '`']).trim_end_matches([':', ',']);
        let is_absolute = text.starts_with(['/', '\\']) || text.get(1..3) == Some(":\\");
        let is_path = |path: &str| {
            is_absolute && !text.starts_with("//") && !text.starts_with("/*") || !path.contains(' ')
        };
        match Location::first_in(text) {
            Some((location, range)) => {
                (range.end == text.len() && is_path(&text[..range.start])).then_some(location)
            }
            None => (is_path(text) && is_file_name(text)).then(|| Location::new(text, None)),
        }
    }

    pub(super) fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    /// How many of the last names of `path` this has too.
    pub(super) fn shared_names(&self, path: &str) -> usize {
        let case = if self.ignores_case { Case::Ignore } else { Case::Exact };
        self.shared_names_in(case, path)
    }

    fn shared_names_in(&self, case: Case, path: &str) -> usize {
        let is_same = |own: &str, other: &str| case.apply(own) == case.apply(other);
        if !is_same(self.file_name(), path.file_name()) {
            return 0;
        }
        let own = names(&self.path);
        own.iter()
            .rev()
            .zip(path.rsplit('/'))
            .take_while(|(own, other)| is_same(own, other))
            .count()
    }

    /// The files that have its name, sorted by path.
    fn files_named(&self, snapshot: &Snapshot) -> Result<Vec<FileId>> {
        let (name, reader) = (self.file_name(), &snapshot.reader);
        if !self.ignores_case {
            return Ok(reader.files_ending(name, &snapshot.scope));
        }
        let pattern = PathPattern::Steps {
            steps: vec![PathStep::PartOrName(TermPattern::whole(&compose(name), Case::Ignore))],
            required_literal: if name.is_ascii() {
                name.to_ascii_lowercase()
            } else {
                String::new()
            },
        };
        let filter = Filter::File(FileFilter::Path(pattern));
        let plan = Plan { typed: None, filter, clauses: Vec::new(), order: Order::Path };
        let selection = reader.select(&plan, &snapshot.scope, &snapshot.cancellation)?;
        let files = selection.slice(0..selection.count())?;
        let files = files.iter().map(|it| it.file);
        Ok(files.filter(|&file| self.shared_names(reader.facts(file).path) > 0).collect())
    }

    /// The files of the same name, the best first.
    pub(super) fn namesakes(&self, search: &PlaceSearch<'_>) -> Result<Vec<Namesake>> {
        let (snapshot, given) = (search.snapshot, names(&self.path).len());
        if self.file_name().is_empty() {
            return Ok(Vec::new());
        }
        let folder = &search.options.folder;
        let from_here = (!folder.is_empty() && !self.path.starts_with('/'))
            .then(|| names(&format!("{folder}/{}", self.path)).join("/"));
        let has_projects = snapshot.reader.label().has_project_folders;
        let describe = |file: FileId| {
            let path = search.path(file);
            let shared = self.shared_names(path);
            Namesake {
                file,
                shared,
                has_all_given: shared == given,
                has_all_indexed: shared + usize::from(has_projects) >= path.split('/').count(),
                is_from_here: from_here.as_deref() == Some(path),
            }
        };
        let files = self.files_named(snapshot)?;
        let mut namesakes: Vec<Namesake> = files.into_iter().map(describe).collect();
        namesakes.sort_by_cached_key(|it| {
            let in_its_case = self.shared_names_in(Case::Exact, search.path(it.file));
            Reverse((it.fit(), in_its_case, it.has_all_indexed, search.is_program(it.file)))
        });
        Ok(namesakes)
    }

    /// This line in each of the best of the sorted `namesakes`. Those that have it come first.
    pub(super) fn places(&self, search: &PlaceSearch<'_>, namesakes: &[Namesake]) -> Result<Found> {
        let mut hits = Vec::new();
        for namesake in namesakes.iter().take_while(|it| it.fit() == namesakes[0].fit()) {
            let file = namesake.file;
            let lines = search.snapshot.reader.text_size(file)?.lines;
            let hit = Hit { file, line: 0, spans: Vec::new(), how: How::File, note: None };
            hits.push(match self.line.filter(|&line| line > 0) {
                Some(line) if line > lines => hit.with_note(format!("it has no line {line}")),
                Some(line) => Hit { line: line - 1, how: How::Line, ..hit },
                None => hit,
            });
            if let Some(hit) =
                hits.last_mut().filter(|_| !namesake.is_whole() && namesake.shared < 3)
            {
                hit.note.get_or_insert_with(|| "its folders differ from those given".to_owned());
            }
        }
        hits.sort_by_key(|hit| hit.how != How::Line);
        Ok(Found::new(Reading::Path, hits))
    }
}

/// The names of a path, without `.` and with each `..` applied.
fn names(path: &str) -> Vec<&str> {
    let mut names = Vec::new();
    for name in path.split('/') {
        match name {
            "" | "." => {}
            ".." => _ = names.pop(),
            name => names.push(name),
        }
    }
    names
}

/// The number that `text` starts with, and the rest.
pub(super) fn split_number(text: &str) -> Option<(u32, &str)> {
    let rest = text.trim_start_matches(|it: char| it.is_ascii_digit());
    Some((text[..text.len() - rest.len()].parse().ok()?, rest))
}

/// What follows a line's columns, and then the `closer` that must come after them.
fn after_columns<'a>(mut text: &'a str, closer: &str) -> Option<&'a str> {
    let spaced = (!closer.is_empty()).then_some(", ");
    let marks = || COLUMN_MARKS.into_iter().chain(spaced);
    while let Some((_, rest)) = marks().find_map(|mark| split_number(text.strip_prefix(mark)?)) {
        text = rest;
    }
    text.strip_prefix(closer)
}

/// Where the path starts that `text` ends in. Brackets may enclose a name, as in `[id]/page.tsx`.
fn path_start(text: &str) -> usize {
    let (mut start, mut open) = (text.len(), 0usize);
    for (at, character) in text.char_indices().rev().take(LONGEST_PATH) {
        match character {
            ')' | ']' if text[at + 1..].starts_with(['/', '.', ']']) => open += 1,
            '(' | '[' if open > 0 => open -= 1,
            '=' if is_in_query(&text[..at]) => {}
            _ if character.is_whitespace() || "\"'`()[]<>{}=,;|".contains(character) => break,
            _ => {}
        }
        start = at;
    }
    start
}

/// Whether `before` ends in the name of an address's parameter, as `a.ts?t` does.
fn is_in_query(before: &str) -> bool {
    before.trim_end_matches(char::is_alphabetic).ends_with('?')
}

fn is_file_name(path: &str) -> bool {
    let path = path.split('?').next().unwrap_or_default();
    let (folders, name) = path.rsplit_once(['/', '\\']).unwrap_or(("", path));
    let is_word = |text: &str| {
        text.starts_with(char::is_alphabetic)
            && text.chars().all(|it| it.is_alphanumeric() || "_-+".contains(it))
    };
    let is_host = folders.ends_with(":/");
    match name.rsplit_once('.') {
        Some((stem, extension)) => !is_host && !stem.contains(':') && is_word(extension),
        None => !is_host && is_word(name) && (!folders.is_empty() || name.ends_with("file")),
    }
}

#[cfg(test)]
mod tests {
    use super::Location;

    #[test]
    fn a_path_is_found_with_its_line() {
        for (text, path, line) in [
            ("../src/a.c:3:9: error: no", "../src/a.c", 3),
            (r"C:\src\a.cpp(362,5): error C2065", "C:/src/a.cpp", 362),
            ("  File \"/srv/a.py\", line 12, in f", "/srv/a.py", 12),
            ("at f (file:///app/(site)/[id]/a%20b.js:7:1)", "//app/(site)/[id]/a b.js", 7),
            ("ts=12:30:01 caller=main.go:55 msg=x", "main.go", 55),
            ("http://localhost:5173/src/a.ts?t=1:4:2", "/localhost:5173/src/a.ts", 4),
            ("make: *** [Makefile:8: all] Error 1", "Makefile", 8),
            ("[ERROR] /src/A.java:[12,9] cannot find symbol", "/src/A.java", 12),
            ("./run.sh: line 3: x: command not found", "./run.sh", 3),
            ("Fatal error: no in /srv/a.php on line 5", "/srv/a.php", 5),
            ("e: /src/A.kt: (12, 9): Unresolved reference: x", "/src/A.kt", 12),
            ("A.cs(12,9,12,15): error CS0103", "A.cs", 12),
            ("https://example.test/tree/src/a.c?h=v2#n12", "/example.test/tree/src/a.c", 12),
            ("https://example.test/main/src/a.c#L12C3-L14C9", "/example.test/main/src/a.c", 12),
            ("::error file=src/a.c,line=12::no", "src/a.c", 12),
        ] {
            let found = Location::first_in(text).map(|(it, _)| (it.path, it.line));
            assert_eq!(found, Some((path.to_owned(), Some(line))), "{text}");
        }
        for text in ["at 12:30:01", "http://example.test:80", "0000:00:1f.2: x", "a.b(1 + 2)"] {
            assert!(Location::first_in(text).is_none(), "{text}");
        }
    }
}

//! A corpus in memory, made of marked-up source, for tests.
//!
//! A line `//- path` begins a file. Marks stand directly before a name, and are removed:
//!
//! | Mark | Meaning |
//! |---|---|
//! | `@1` | Target number 1; any digit will do |
//! | `$1` | A name that is resolved, with a target 1 as its first answer |
//! | `$?1` | A name that is not resolved, with a target 1 as its first answer |
//! | `$!` | A name that is not resolved, whatever its answers |

use std::sync::Arc;

use fathom_syntax::{Analyser, KindSet, Language};
use fathom_text::IndexPath;

use crate::{
    Certainty, Corpus, Definition, File, FileCache, FileId, Resolver, Result, Session, Version,
};

struct Mark {
    file: FileId,
    offset: u32,
    /// The mark without its digit.
    sign: &'static str,
    number: Option<char>,
}

pub(crate) struct Fixture {
    files: Vec<(String, String)>,
    marks: Vec<Mark>,
    resolver: Resolver,
}

impl Fixture {
    /// Text before the first `//- path` is `main.cpp`.
    pub(crate) fn new(source: &str) -> Fixture {
        let mut files: Vec<(String, String)> = Vec::new();
        let mut marks = Vec::new();
        for line in source.trim_start().split_inclusive('\n') {
            if let Some(path) = line.trim().strip_prefix("//- ") {
                files.push((path.into(), String::new()));
                continue;
            }
            if files.is_empty() {
                files.push(("main.cpp".into(), String::new()));
            }
            let file = FileId(files.len() as u32 - 1);
            strip_marks(line, file, &mut files[file.0 as usize].1, &mut marks);
        }
        Fixture { files, marks, resolver: Resolver::new(FileCache::default()) }
    }

    pub(crate) fn session(&self) -> Session<'_> {
        self.resolver.session(self)
    }

    pub(crate) fn files(&self) -> impl Iterator<Item = Arc<File>> {
        (0..self.files.len() as u32).map(|id| self.session().file(FileId(id)).unwrap())
    }

    /// The symbol at the first `@number`.
    pub(crate) fn target(&self, number: char) -> Definition {
        let mark = self.marks.iter().find(|it| it.sign == "@" && it.number == Some(number));
        let file = self.session().file(mark.unwrap().file).unwrap();
        Definition::of_symbol(&file, file.symbol_at(mark.unwrap().offset).unwrap())
    }

    /// The number of the target that is marked at `definition`.
    pub(crate) fn number_of(&self, definition: &Definition) -> Option<char> {
        let place = ("@", definition.file.id, definition.span().start);
        self.marks.iter().find(|it| (it.sign, it.file, it.offset) == place)?.number
    }

    fn filtered(&self, keep: impl Fn(&File) -> bool) -> Result<Vec<FileId>> {
        Ok(self.files().filter(|file| keep(file)).map(|file| file.id).collect())
    }
}

fn strip_marks(mut line: &str, file: FileId, text: &mut String, marks: &mut Vec<Mark>) {
    while let Some(first) = line.chars().next() {
        let sign = ["$?", "$!", "$", "@"].into_iter().find(|sign| line.starts_with(sign));
        let rest = &line[sign.map_or(first.len_utf8(), str::len)..];
        let number = rest.chars().next().filter(char::is_ascii_digit);
        match sign.filter(|&sign| sign == "$!" || number.is_some()) {
            Some(sign) => {
                marks.push(Mark { file, offset: text.len() as u32, sign, number });
                line = &rest[usize::from(number.is_some())..];
            }
            None => {
                text.push_str(&line[..line.len() - rest.len()]);
                line = rest;
            }
        }
    }
}

impl Corpus for Fixture {
    fn path(&self, file: FileId) -> &str {
        &self.files[file.0 as usize].0
    }

    fn language(&self, file: FileId) -> Language {
        let (path, text) = &self.files[file.0 as usize];
        Language::detect(path, text)
    }

    /// No file of a fixture ever changes.
    fn version(&self, _: FileId) -> Result<Version> {
        Ok(Version([0; 32]))
    }

    fn read(&self, file: FileId) -> Result<Arc<File>> {
        let (path, text) = self.files[file.0 as usize].clone();
        let language = self.language(file);
        let analysis = Analyser::default().analyse(language, &text).clone();
        Ok(Arc::new(File::new(file, path, language, text, analysis)))
    }

    fn defining(&self, name: &str, kinds: KindSet) -> Result<Vec<FileId>> {
        self.filtered(|file| file.symbols_named(name).any(|(_, it)| kinds.contains(it.kind)))
    }

    fn using(&self, name: &str) -> Result<Vec<FileId>> {
        self.filtered(|file| file.occurrences(name).next().is_some())
    }

    fn using_in_any_case(&self, name: &str) -> Result<Vec<FileId>> {
        self.filtered(|file| file.text.to_lowercase().contains(&name.to_lowercase()))
    }

    fn using_prefix(&self, prefix: &str) -> Result<Vec<FileId>> {
        self.mentioning(prefix)
    }

    fn mentioning(&self, phrase: &str) -> Result<Vec<FileId>> {
        self.filtered(|file| file.text.contains(phrase))
    }

    fn within(&self, prefix: &str) -> Result<Vec<FileId>> {
        self.filtered(|file| file.path.starts_with(prefix))
    }

    fn named(&self, name: &str) -> Result<Vec<FileId>> {
        self.filtered(|file| file.path.file_name() == name)
    }
}

/// Asserts that going to each `$` mark gives what the mark says.
#[track_caller]
pub(crate) fn check(source: &str) {
    let fixture = Fixture::new(source);
    let session = fixture.session();
    let questions: Vec<_> = fixture.marks.iter().filter(|mark| mark.sign != "@").collect();
    assert!(!questions.is_empty(), "nothing is marked");
    let mut faults = Vec::new();
    for mark in questions {
        let file = session.file(mark.file).unwrap();
        let answer = session.goto(&file, mark.offset).unwrap().unwrap_or_default();
        let number = answer.targets.first().and_then(|first| fixture.number_of(first));
        let is_resolved = answer.certainty == Certainty::Resolved;
        if is_resolved != (mark.sign == "$") || mark.number.is_some() && number != mark.number {
            let targets: Vec<_> =
                answer.targets.iter().map(|it| describe(&it.file, it.span().start)).collect();
            faults.push(format!(
                "{}: {:?} {targets:#?}",
                describe(&file, mark.offset),
                answer.certainty
            ));
        }
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
}

fn describe(file: &File, offset: u32) -> String {
    let (before, after) = file.text.split_at(offset as usize);
    let line = before.matches('\n').count() + 1;
    format!("{}:{line} `{}`", file.path, after.lines().next().unwrap_or_default())
}

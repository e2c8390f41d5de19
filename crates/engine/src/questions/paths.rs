//! What a file's path and kind say for it.

use fathom_store::{Category, Facts, category_in};
use fathom_syntax::Language;
use fathom_text::IndexPath;
use memchr::memrchr;

use super::Question;
use super::finder::{Occurrence, share_of};
use super::signals::{ByTerm, Signal, Signals, dot, strongest};
use crate::content::Genre;

/// A file of such a name stands for its folder.
const MODULE_ROOTS: &[&str] = &["__init__", "index", "init", "lib", "main", "mod"];
const PROSE_EXTENSIONS: &[&str] = &["", "adoc", "org", "po", "rst", "tex", "txt"];

/// Weighs one file after another. Files of one folder are quickest in a row.
pub(super) struct PathScorer<'a> {
    question: &'a Question<'a>,
    folder: &'a str,
    in_folder: ByTerm,
    /// [`Signal::Folder`] for a file whose name has no term.
    folder_share: f32,
    /// The last language that was met, and its genre.
    language: (Language, Genre),
    wants_tests: bool,
    wants_prose: bool,
}

impl<'a> PathScorer<'a> {
    pub(super) fn new(question: &'a Question<'a>) -> PathScorer<'a> {
        // As in "tests of the parser" and "where is the parser documented".
        let ends = [question.terms.first(), question.terms.last()];
        let asks_for = |stems: &[&str]| ends.iter().flatten().any(|it| stems.contains(&&*it.stem));
        PathScorer {
            question,
            folder: "",
            in_folder: ByTerm::default(),
            folder_share: 0.0,
            language: (Language::PLAIN, Genre::of(Language::PLAIN)),
            wants_tests: asks_for(&["test"]),
            wants_prose: asks_for(&["doc", "document", "readm"]),
        }
    }

    pub(super) fn weigh(&mut self, file: Facts<'a>) -> Signals {
        let Question { terms, finder, weights, .. } = self.question;
        let (folder, name) = split_at_last(b'/', file.path).unwrap_or(("", file.path));
        let (mut name, extension) = split_at_last(b'.', name).unwrap_or((name, ""));
        let mut signals = Signals::default();
        self.weigh_kind(file, extension, &mut signals);

        if self.folder != folder {
            (self.folder, self.in_folder) = (folder, strongest(&finder.in_path(folder)));
            self.folder_share = dot(&self.in_folder[..terms.len()], weights);
        }
        let mut found = finder.in_path(name);
        if found.is_empty() && MODULE_ROOTS.contains(&name) {
            name = folder.file_name();
            found = finder.in_path(name);
        }
        if found.is_empty() {
            signals[Signal::Folder] = self.folder_share;
            return signals;
        }
        let in_name = strongest(&found);
        let only_in_folder = |term: usize| (self.in_folder[term] - in_name[term]).max(0.0);
        let is_whole = |it: &&Occurrence| terms[it.term].is_name && it.range.len() == name.len();
        signals[Signal::Folder] = (0..terms.len()).map(|it| only_in_folder(it) * weights[it]).sum();
        signals[Signal::FileName] = dot(&in_name, weights);
        signals[Signal::FileNameShare] = share_of(name, &found, 0);
        signals[Signal::FileNameFirst] = in_name[0];
        signals[Signal::NamedAfter] = dot(&strongest(found.iter().filter(is_whole)), weights);
        signals
    }

    fn weigh_kind(&mut self, file: Facts<'_>, extension: &str, signals: &mut Signals) {
        match category_in(file.flags) {
            Category::Source => {}
            Category::Test => signals[Signal::Test] = f32::from(!self.wants_tests),
            _ => signals[Signal::Foreign] = 1.0,
        }
        if self.language.0 != file.language {
            self.language = (file.language, Genre::of(file.language));
        }
        match self.language.1 {
            Genre::Program => {}
            Genre::Description | Genre::Data => signals[Signal::Data] = 1.0,
            // It may be data, or code in a language that has no analyser.
            Genre::Unknown if !PROSE_EXTENSIONS.contains(&extension) => signals[Signal::Data] = 0.5,
            Genre::Prose | Genre::Unknown => signals[Signal::Prose] = f32::from(!self.wants_prose),
        }
    }
}

/// [`str::rsplit_once`] for an ASCII `mark`, in a fraction of its time.
#[inline]
fn split_at_last(mark: u8, text: &str) -> Option<(&str, &str)> {
    memrchr(mark, text.as_bytes()).map(|at| (&text[..at], &text[at + 1..]))
}

//! What a file's path and kind say for it.

use fathom_store::{Category, Facts, category_in};
use fathom_syntax::Language;
use fathom_text::IndexPath;

use super::Question;
use super::finder::{Occurrence, share_of};
use super::signals::{ByTerm, Signal, Signals, dot, strongest};

/// A file of such a name stands for its folder.
const MODULE_ROOTS: &[&str] = &["__init__", "index", "init", "lib", "main", "mod"];
const PROSE_LANGUAGES: &[&str] = &["html", "mandoc", "markdown", "troff"];
const PROSE_EXTENSIONS: &[&str] = &["", "adoc", "org", "po", "rst", "tex", "txt"];
const DATA_LANGUAGES: &[&str] = &["css", "devicetree", "file", "json", "toml", "xml", "yaml"];

/// Weighs one file after another. Files of one folder are quickest in a row.
pub(super) struct PathScorer<'a> {
    question: &'a Question,
    folder: &'a str,
    in_folder: ByTerm,
    wants_tests: bool,
    wants_prose: bool,
}

impl<'a> PathScorer<'a> {
    pub(super) fn new(question: &'a Question) -> PathScorer<'a> {
        // As in "tests of the parser" and "where is the parser documented".
        let ends = [question.terms.first(), question.terms.last()];
        let asks_for = |stems: &[&str]| ends.iter().flatten().any(|it| stems.contains(&&*it.stem));
        PathScorer {
            question,
            folder: "",
            in_folder: ByTerm::default(),
            wants_tests: asks_for(&["test"]),
            wants_prose: asks_for(&["doc", "document", "readm"]),
        }
    }

    pub(super) fn weigh(&mut self, file: Facts<'a>) -> Signals {
        let (mut signals, folder) = (Signals::default(), file.path.folder());
        let Question { terms, finder, weights, .. } = self.question;
        let name = file.path.file_name();
        let (mut name, extension) = name.rsplit_once('.').unwrap_or((name, ""));
        self.weigh_kind(file, extension, &mut signals);

        if self.folder != folder {
            (self.folder, self.in_folder) = (folder, strongest(&finder.in_path(folder)));
        }
        let mut found = finder.in_path(name);
        if found.is_empty() && MODULE_ROOTS.contains(&name) {
            name = folder.file_name();
            found = finder.in_path(name);
        }
        let in_name = strongest(&found);
        let only_in_folder = |term: usize| (self.in_folder[term] - in_name[term]).max(0.0);
        signals[Signal::Folder] = (0..terms.len()).map(|it| only_in_folder(it) * weights[it]).sum();
        if !found.is_empty() {
            let is_whole =
                |it: &&Occurrence| terms[it.term].is_name && it.range.len() == name.len();
            signals[Signal::FileName] = dot(&in_name, weights);
            signals[Signal::FileNameShare] = share_of(name, &found, 0);
            signals[Signal::FileNameFirst] = in_name[0];
            signals[Signal::NamedAfter] = dot(&strongest(found.iter().filter(is_whole)), weights);
        }
        signals
    }

    fn weigh_kind(&self, file: Facts<'_>, extension: &str, signals: &mut Signals) {
        match category_in(file.flags) {
            Category::Source => {}
            Category::Test => signals[Signal::Test] = f32::from(!self.wants_tests),
            _ => signals[Signal::Foreign] = 1.0,
        }
        let (language, is_plain) = (file.language.name(), file.language == Language::PLAIN);
        if PROSE_LANGUAGES.contains(&language) || is_plain && PROSE_EXTENSIONS.contains(&extension)
        {
            signals[Signal::Prose] = f32::from(!self.wants_prose);
        } else if DATA_LANGUAGES.contains(&language) {
            signals[Signal::Data] = 1.0;
        } else if is_plain {
            // It may be data, or code in a language that has no analyser.
            signals[Signal::Data] = 0.5;
        }
    }
}

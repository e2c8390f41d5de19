//! The languages that Fathom can name.

/// A language, or one of the two fallbacks for files that have none.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Language(u8);

impl Language {
    /// Text in no known language.
    pub const PLAIN: Language = Language(0);
    /// A file that is not text.
    pub const BINARY: Language = Language(1);

    pub fn all() -> impl Iterator<Item = Language> {
        (0..2).map(Language)
    }

    /// The language with this name or alias, in any case.
    pub fn from_name(name: &str) -> Option<Language> {
        Language::all().find(|language| language.name().eq_ignore_ascii_case(name))
    }

    /// The language of a text file, from its `/`-separated path and its content.
    pub fn detect(_path: &str, _text: &str) -> Language {
        Language::PLAIN
    }

    /// The name that `type:` takes and that indexes store.
    pub fn name(self) -> &'static str {
        ["plain", "file"][usize::from(self.0)]
    }

    /// The name that people use.
    pub fn title(self) -> &'static str {
        ["Plain text", "Binary"][usize::from(self.0)]
    }

    /// Rises whenever the analyser's results change, so that its files are indexed again.
    pub fn version(self) -> u32 {
        0
    }

    /// Whether identifiers that differ only in case are the same.
    pub fn ignores_case(self) -> bool {
        false
    }

    /// Whether `word` is a keyword wherever it stands in code.
    pub fn is_reserved(self, _word: &str) -> bool {
        false
    }

    /// Whether `word` is an identifier where no token covers it. Without an analyser, any word is.
    pub fn may_be_identifier(self, word: &str) -> bool {
        !self.is_reserved(word)
    }
}

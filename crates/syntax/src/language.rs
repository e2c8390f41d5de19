//! The languages that Fathom can name.

use crate::cfamily::{self, Dialect};
use crate::table::{LANGUAGES, LanguageSpec, Syntax};

/// A language, or one of the two fallbacks for files that have none.
#[derive(Clone, Copy, Debug, Eq, Hash, Ord, PartialEq, PartialOrd)]
pub struct Language(u8);

impl Language {
    /// Text in no known language.
    pub const PLAIN: Language = Language(0);
    /// A file that is not text.
    pub const BINARY: Language = Language(1);

    pub fn all() -> impl Iterator<Item = Language> {
        (0..LANGUAGES.len() as u8).map(Language)
    }

    /// The language with this name or alias, in any case.
    pub fn from_name(name: &str) -> Option<Language> {
        let matches = |known: &&str| known.eq_ignore_ascii_case(name);
        Language::find(|entry| matches(&entry.name) || entry.aliases.iter().any(matches))
    }

    /// The language of a text file, from its `/`-separated path and its content.
    pub fn detect(path: &str, text: &str) -> Language {
        crate::detect::detect(path, text).unwrap_or(Language::PLAIN)
    }

    /// The name that `type:` takes and that indexes store.
    pub fn name(self) -> &'static str {
        self.entry().name
    }

    /// The name for display, such as `C++`.
    pub fn title(self) -> &'static str {
        self.entry().title
    }

    /// Rises whenever the analyser's results change, so that its files are indexed again.
    pub fn version(self) -> u32 {
        self.syntax().version()
    }

    /// The language of the code in its files: TypeScript for Vue, C for Yacc, and mostly itself.
    pub fn of_code(self) -> Language {
        match self.syntax() {
            Syntax::Host(host) => host.guests().next().unwrap_or(self),
            _ => self,
        }
    }

    /// Whether its files get tokens and symbols.
    pub fn has_analyser(self) -> bool {
        !matches!(self.syntax(), Syntax::Unknown)
    }

    /// Whether identifiers that differ only in case are the same.
    pub fn ignores_case(self) -> bool {
        self.entry().ignores_case
    }

    /// Whether `$name` reads a variable that is defined without the `$`, as in a shell script.
    pub fn expands_variables(self) -> bool {
        matches!(self.name(), "sh" | "make" | "cmake" | "tcl" | "perl" | "powershell")
    }

    /// Whether a name may end in a question mark.
    pub fn has_predicate_names(self) -> bool {
        matches!(self.name(), "ruby" | "elixir" | "lisp" | "clojure")
    }

    /// Whether `word` is a keyword wherever it stands in code.
    pub fn is_reserved(self, word: &str) -> bool {
        match self.syntax() {
            Syntax::Unknown | Syntax::Host(_) => false,
            Syntax::CFamily(dialect) => cfamily::is_reserved(dialect, word),
            Syntax::Reader(reader) => reader.is_reserved(word),
        }
    }

    /// Whether `word` is an identifier where no token covers it. Without an analyser, any word is.
    pub fn may_be_identifier(self, word: &str) -> bool {
        !self.has_analyser()
            || !(word.starts_with(|c: char| c.is_ascii_digit()) || self.is_reserved(word))
    }

    pub(crate) fn find(wanted: impl Fn(&LanguageSpec) -> bool) -> Option<Language> {
        Language::all().find(|language| wanted(language.entry()))
    }

    pub(crate) fn of_dialect(dialect: Dialect) -> Option<Language> {
        Language::find(|entry| matches!(entry.syntax, Syntax::CFamily(own) if own == dialect))
    }

    pub(crate) fn syntax(self) -> Syntax {
        self.entry().syntax
    }

    fn entry(self) -> &'static LanguageSpec {
        LANGUAGES[usize::from(self.0)]
    }
}

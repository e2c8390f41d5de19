//! Whether a language is for programs, for prose or for data.

use fathom_syntax::Language;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Genre {
    Program,
    /// Written and pasted as code is, but it only describes, as a style sheet does.
    Description,
    Data,
    Prose,
    /// Text in no known language, which may be any of the others.
    Unknown,
}

impl Genre {
    pub(crate) fn of(language: Language) -> Genre {
        match language.name() {
            "css" | "devicetree" => Genre::Description,
            "file" | "json" | "toml" | "xml" | "yaml" => Genre::Data,
            "html" | "mandoc" | "markdown" | "troff" => Genre::Prose,
            "plain" => Genre::Unknown,
            _ => Genre::Program,
        }
    }
}

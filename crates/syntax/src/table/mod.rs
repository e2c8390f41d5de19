//! Every language, one entry each.
//!
//! The names are OpenGrok's wherever it knows the language. Extensions that several languages
//! share, such as `.h`, are settled by content in `detect`.

mod fallbacks;
mod grammars;
mod hosts;
mod lexed;
mod parsed;

use crate::cfamily::{self, Dialect};
use crate::embedding::Host;
use crate::reader::Reader;

/// What analyses a language's files.
#[derive(Clone, Copy)]
pub(crate) enum Syntax {
    /// No analyser, so every word is an identifier.
    Unknown,
    CFamily(Dialect),
    Reader(&'static dyn Reader),
    Host(&'static Host),
}

impl Syntax {
    pub(crate) fn version(self) -> u32 {
        match self {
            Syntax::Unknown => 0,
            Syntax::CFamily(_) => cfamily::VERSION,
            Syntax::Reader(reader) => reader.version(),
            Syntax::Host(host) => host.version(),
        }
    }
}

/// One language.
pub(crate) struct LanguageSpec {
    pub(crate) name: &'static str,
    pub(crate) title: &'static str,
    pub(crate) aliases: &'static [&'static str],
    /// Matched in any case.
    pub(crate) extensions: &'static [&'static str],
    /// Whole file names, matched in exact case. One that ends in a dot takes any unknown extension.
    pub(crate) file_names: &'static [&'static str],
    /// Programs that a `#!` line names, without their version.
    pub(crate) interpreters: &'static [&'static str],
    /// Prefixes of the first line, for files whose name does not identify them.
    pub(crate) openings: &'static [&'static str],
    pub(crate) ignores_case: bool,
    pub(crate) syntax: Syntax,
}

const fn language(name: &'static str, title: &'static str) -> LanguageSpec {
    LanguageSpec {
        name,
        title,
        aliases: &[],
        extensions: &[],
        file_names: &[],
        interpreters: &[],
        openings: &[],
        ignores_case: false,
        syntax: Syntax::Unknown,
    }
}

impl LanguageSpec {
    const fn aliases(self, aliases: &'static [&'static str]) -> LanguageSpec {
        LanguageSpec { aliases, ..self }
    }

    const fn extensions(self, extensions: &'static [&'static str]) -> LanguageSpec {
        LanguageSpec { extensions, ..self }
    }

    const fn file_names(self, file_names: &'static [&'static str]) -> LanguageSpec {
        LanguageSpec { file_names, ..self }
    }

    const fn interpreters(self, interpreters: &'static [&'static str]) -> LanguageSpec {
        LanguageSpec { interpreters, ..self }
    }

    const fn openings(self, openings: &'static [&'static str]) -> LanguageSpec {
        LanguageSpec { openings, ..self }
    }

    const fn ignoring_case(self) -> LanguageSpec {
        LanguageSpec { ignores_case: true, ..self }
    }

    const fn syntax(self, syntax: Syntax) -> LanguageSpec {
        LanguageSpec { syntax, ..self }
    }
}

/// Plain text and binary files come first. Otherwise the order is free: indexes store names.
const GROUPS: [&[LanguageSpec]; 5] = [
    fallbacks::LANGUAGES,
    parsed::LANGUAGES,
    grammars::LANGUAGES,
    hosts::LANGUAGES,
    lexed::LANGUAGES,
];

const COUNT: usize =
    GROUPS[0].len() + GROUPS[1].len() + GROUPS[2].len() + GROUPS[3].len() + GROUPS[4].len();

pub(crate) static LANGUAGES: [&LanguageSpec; COUNT] = {
    let mut all = [&GROUPS[0][0]; COUNT];
    let (mut next, mut group, mut index) = (0, 0, 0);
    while next < COUNT {
        if index == GROUPS[group].len() {
            (group, index) = (group + 1, 0);
        } else {
            all[next] = &GROUPS[group][index];
            (next, index) = (next + 1, index + 1);
        }
    }
    all
};

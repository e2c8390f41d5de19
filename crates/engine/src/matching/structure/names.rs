//! Where a name starts and ends, which depends on what its language makes of `$`.

use std::ops::Range;

use fathom_syntax::Language;
use fathom_text::{CharClass, classify};

/// How a language writes names.
#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Names {
    /// `$` is a token by itself, as in R's `table$column`.
    Words,
    /// `$` may start a name, as in PHP's `$count`.
    WithSigil,
    /// `$` is a letter like any other, as in JavaScript's `$el` and `clicks$`.
    WithDollars,
}

pub(super) fn is_in_word(character: char) -> bool {
    classify(character) == CharClass::Word
}

impl Names {
    pub(super) fn of(language: Language) -> Names {
        match language.of_code().name() {
            "c" | "cxx" | "dart" | "fortran" | "groovy" | "java" | "javascript" | "kotlin"
            | "objc" | "scala" | "swift" | "typescript" | "verilog" => Names::WithDollars,
            "css" | "php" | "ruby" | "rust" | "tablegen" => Names::WithSigil,
            _ if language.expands_variables() => Names::WithSigil,
            _ => Names::Words,
        }
    }

    /// Whether a character may stand anywhere in a name.
    fn is_letter(self, character: char) -> bool {
        is_in_word(character) || character == '$' && self == Names::WithDollars
    }

    fn is_sigil(self, character: char) -> bool {
        character == '$' && self == Names::WithSigil
    }

    /// Whether `offset` lies between two characters of one name.
    pub(super) fn is_within(self, text: &str, offset: usize) -> bool {
        text.split_at_checked(offset).is_some_and(|(before, after)| {
            before.ends_with(|it| self.is_letter(it) || self.is_sigil(it))
                && after.starts_with(|it| self.is_letter(it))
        })
    }

    /// The name that holds the character at `offset` of `code`, if any does.
    pub(super) fn around(self, code: &str, offset: usize) -> Option<Range<usize>> {
        let (is_letter, is_sigil) = (|it| self.is_letter(it), |it| self.is_sigil(it));
        let letters = code[offset..].strip_prefix(is_sigil).unwrap_or(&code[offset..]);
        if !letters.starts_with(is_letter) {
            return None;
        }
        let before = code[..code.len() - letters.len()].trim_end_matches(is_letter);
        let start = before.strip_suffix(is_sigil).unwrap_or(before).len();
        Some(start..code.len() - letters.trim_start_matches(is_letter).len())
    }
}

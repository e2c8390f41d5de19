//! Where names begin and end.

use std::borrow::Cow;

use fathom_syntax::{Span, Symbol};
use fathom_text::CharClass;

use super::rules::ScopeRules;
use crate::File;

/// The most bytes that a name is scanned to either side.
pub(super) const MAX_NAME_LENGTH: usize = 4096;

impl ScopeRules {
    pub(super) fn is_name_part(&self, character: char) -> bool {
        fathom_text::classify(character) == CharClass::Word || self.name_parts.contains(character)
    }

    /// Whether the word after `before` is a shell variable, which no joint continues.
    fn is_variable(before: &str) -> bool {
        before.strip_suffix('{').unwrap_or(before).ends_with('$')
    }

    /// The start of the name whose last word ends `text`.
    fn name_start(&self, text: &str) -> usize {
        let mut before = text.trim_end_matches(|it| self.is_name_part(it));
        loop {
            let word_end = before.trim_end_matches(|it| self.name_joints.contains(it));
            let word_start = word_end.trim_end_matches(|it| self.is_name_part(it));
            if word_start.len() == word_end.len() || Self::is_variable(word_start) {
                return before.len();
            }
            before = word_start;
        }
    }

    /// The end of the name that begins at `start`.
    pub(super) fn name_end(&self, text: &str, start: usize) -> usize {
        let mut rest = text[start..].trim_start_matches(|it| self.is_name_part(it));
        while !self.name_joints.is_empty() && !Self::is_variable(&text[..start]) {
            let word = rest.trim_start_matches(|it| self.name_joints.contains(it));
            let after = word.trim_start_matches(|it| self.is_name_part(it));
            if after.len() == word.len() {
                break;
            }
            rest = after;
        }
        let after = rest.strip_prefix(|it| self.name_ends.contains(it));
        text.len() - after.filter(|after| !after.starts_with('=')).unwrap_or(rest).len()
    }
}

/// The run of name characters around `offset`, which may also be a keyword or a number.
pub(super) fn run_at(file: &File, offset: u32) -> Option<Span> {
    let rules = ScopeRules::of(file.language);
    let (before, after) = file.text.split_at_checked(offset as usize)?;
    if !after.starts_with(|it| rules.is_name_part(it)) || file.token_at(offset).is_some() {
        return None;
    }
    let earliest = before.ceil_char_boundary(before.len().saturating_sub(MAX_NAME_LENGTH));
    let start = earliest + rules.name_start(&before[earliest..]);
    let near = &file.text[..file.text.floor_char_boundary(before.len() + MAX_NAME_LENGTH)];
    Some(Span::new(start, rules.name_end(near, start)))
}

/// Whether `span` is a whole run of name characters. Its neighbours are tested first, so that
/// repeats in a long run cost little.
pub(super) fn is_whole_run(file: &File, span: Span) -> bool {
    let is_part = |it| ScopeRules::of(file.language).is_name_part(it);
    !file.text[..span.start as usize].ends_with(is_part)
        && !file.text[span.end as usize..].starts_with(is_part)
        && run_at(file, span.start) == Some(span)
}

pub(crate) fn name_at(file: &File, offset: u32) -> Option<Span> {
    let defined = file.symbol_at(offset).and_then(|index| file.symbol(index));
    defined.map(|symbol| symbol.name).or_else(|| {
        let span = run_at(file, offset)?;
        let name = span.of(&file.text);
        let is_name = name.contains(|it: char| it.is_alphanumeric() || it == '_')
            && (file.language.may_be_identifier(name) || super::flat::has_sigil(file, span));
        is_name.then_some(span)
    })
}

/// Where `name` stands as a name, in the order of the text.
pub(crate) fn occurrences(file: &File, name: &str) -> Vec<Span> {
    let (text, name): (Cow<str>, Cow<str>) = match file.language.ignores_case() {
        true => (file.text.to_ascii_lowercase().into(), name.to_ascii_lowercase().into()),
        false => (file.text.as_str().into(), name.into()),
    };
    memchr::memmem::find_iter(text.as_bytes(), name.as_bytes())
        .map(|start| Span::new(start, start + name.len()))
        .filter(|&span| name_at(file, span.start) == Some(span))
        .collect()
}

/// The symbols called `name`, in any case if the language ignores case.
pub(super) fn symbols_named<'a>(file: &'a File, name: &'a str) -> Vec<(u32, &'a Symbol)> {
    if !file.language.ignores_case() {
        return file.symbols_named(name).collect();
    }
    let symbols = (0..).zip(&file.symbols);
    symbols.filter(|(_, it)| it.name_in(&file.text).eq_ignore_ascii_case(name)).collect()
}

/// The character before a name.
pub(super) fn sigil(file: &File, name: Span) -> Option<char> {
    file.text.get(..name.start as usize)?.chars().next_back()
}

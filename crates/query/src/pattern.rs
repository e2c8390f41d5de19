//! The value of `pattern:`, which is code with holes in it.

use std::ops::Range;

use fathom_text::{CharClass, classify};

use crate::quoting::unescape;
use crate::{Error, MAX_HOLES};

/// Code with holes. Its brackets are balanced, and it has at least one [`PatternPart::Code`].
#[derive(Clone, Debug, PartialEq)]
pub struct Pattern {
    /// As it was written, with `\"` and `\\` resolved.
    pub source: String,
    /// In order. No two [`PatternPart::Code`] are adjacent.
    pub parts: Vec<PatternPart>,
}

/// A stretch of a [`Pattern`].
#[derive(Clone, Debug, PartialEq)]
pub enum PatternPart {
    /// These tokens. The text is not empty, and has no white space at its ends.
    Code(String),
    /// `$_`, or a variable such as `$X`: one or more tokens with balanced brackets, and no `,` or
    /// `;` outside them.
    Hole {
        /// The name of the variable.
        name: Option<String>,
    },
    /// `...`: any tokens with balanced brackets, or none.
    Ellipsis,
}

/// Reads the pattern at `span` of the query `text`. Between quotes, it has escapes.
pub(crate) fn read(text: &str, span: Range<usize>, is_quoted: bool) -> Result<Pattern, Error> {
    let (written, resolves) = (&text[span.clone()], |c| is_quoted && matches!(c, '"' | '\\'));
    let source = unescape(written, resolves);
    let parts = parts(&source).map_err(|error| {
        // Each escape before the fault has moved it by one byte.
        let in_query = |offset: usize| {
            let mut rest = written;
            for _ in source[..offset].chars() {
                let skipped = rest.strip_prefix('\\').filter(|after| after.starts_with(resolves));
                let mut characters = skipped.unwrap_or(rest).chars();
                characters.next();
                rest = characters.as_str();
            }
            span.end - rest.len()
        };
        Error { span: in_query(error.span.start)..in_query(error.span.end), ..error }
    })?;
    Ok(Pattern { source, parts })
}

/// The spans of its errors are bytes of `source`.
fn parts(source: &str) -> Result<Vec<PatternPart>, Error> {
    let (mut parts, mut code, mut brackets) = (Vec::new(), String::new(), Vec::new());
    let end_code = |code: &mut String, parts: &mut Vec<PatternPart>| {
        let text = std::mem::take(code).trim().to_owned();
        parts.extend((!text.is_empty()).then_some(PatternPart::Code(text)));
    };
    let (mut at, mut holes) = (0, 0);
    while let Some(first) = source[at..].chars().next() {
        let rest = &source[at..];
        // In `a$B` and `$$B`, the `$` is part of a name.
        let is_in_name =
            first == '$' && code.ends_with(|c| c == '$' || classify(c) == CharClass::Word);
        if let Some((part, length)) = hole(rest).filter(|_| !is_in_name) {
            holes += 1;
            if holes > MAX_HOLES {
                let message = format!("the pattern has more than the limit of {MAX_HOLES} holes");
                return Err(Error::new(message, at..at + length)
                    .with_hint("write ... once for all that does not matter"));
            }
            end_code(&mut code, &mut parts);
            parts.push(part);
            at += length;
        } else if let Some(after) = rest.strip_prefix('\\')
            && let Some(length) = escaped_length(after)
        {
            code.push_str(&after[..length]);
            at += 1 + length;
        } else {
            pair(first, at, &mut brackets)?;
            let length = string_length(rest).unwrap_or(first.len_utf8());
            code.push_str(&rest[..length]);
            at += length;
        }
    }
    if let Some((opener, at)) = brackets.pop() {
        return Err(unbalanced(format!("this {opener} is never closed"), at));
    }
    end_code(&mut code, &mut parts);
    if !parts.iter().any(|part| matches!(part, PatternPart::Code(_))) {
        return Err(Error::new("the pattern has no code to find", 0..source.len())
            .with_hint(r#"put code around the holes, as in pattern:"free($_)""#));
    }
    Ok(parts)
}

/// The hole that `text` starts with, and its length. `$x` and `$_GET` are code, as in PHP.
fn hole(text: &str) -> Option<(PatternPart, usize)> {
    if text.starts_with("...") {
        return Some((PatternPart::Ellipsis, 3));
    }
    let rest = text.strip_prefix('$')?;
    let name = &rest[..rest.find(|c| classify(c) != CharClass::Word).unwrap_or(rest.len())];
    let is_variable = name.starts_with(|c: char| c.is_ascii_uppercase())
        && name.chars().all(|c| c.is_ascii_uppercase() || c.is_ascii_digit() || c == '_');
    let part = PatternPart::Hole { name: is_variable.then(|| name.to_owned()) };
    (is_variable || name == "_").then_some((part, 1 + name.len()))
}

/// How much of `text` a backslash before it turns into plain code: a hole, or the end of a line
/// that is continued.
fn escaped_length(text: &str) -> Option<usize> {
    hole(text).map(|(_, length)| length).or(text.starts_with(['\n', '\r']).then_some(1))
}

/// The length of the string that `text` starts with, in which brackets and holes are plain text.
/// A quote mark before a word closes none, since in `<'a, 'b>` it starts a lifetime.
fn string_length(text: &str) -> Option<usize> {
    let quote = text.chars().next().filter(|c| matches!(c, '"' | '\'' | '`'))?;
    let (last, _) = crate::quoting::unescaped(text).skip(1).find(|&(_, c)| c == quote)?;
    let is_before_word = text[last + 1..].starts_with(|c| classify(c) == CharClass::Word);
    (quote != '\'' || !is_before_word).then_some(last + 1)
}

/// Keeps the brackets that are `open`, each with its offset.
fn pair(character: char, at: usize, open: &mut Vec<(char, usize)>) -> Result<(), Error> {
    match character {
        '(' | '[' | '{' => open.push((character, at)),
        ')' | ']' | '}' => match (open.pop(), character) {
            (Some(('(', _)), ')') | (Some(('[', _)), ']') | (Some(('{', _)), '}') => {}
            (Some((opener, _)), _) => {
                return Err(unbalanced(format!("this {character} cannot close a {opener}"), at));
            }
            (None, _) => return Err(unbalanced(format!("this {character} closes nothing"), at)),
        },
        _ => {}
    }
    Ok(())
}

fn unbalanced(message: String, at: usize) -> Error {
    Error::new(message, at..at + 1)
        .with_hint("a pattern's brackets must pair; ... stands for the rest, as in f(a, ...)")
}

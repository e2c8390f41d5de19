//! The syntax of format strings: printf and its dialects, braces, variables, and clang's.
//!
//! All are read in every language. Taking a literal `{name}` for a value loses no match.

use fathom_text::{CharClass, classify};

use super::literals::HOLE;

/// How deeply choices may lie within choices.
const DEEPEST_CHOICE: usize = 8;

/// A part of a format string.
#[derive(Debug, PartialEq)]
pub(super) enum Part {
    Literal(Literal),
    /// Any text.
    Value,
    Number {
        is_hexadecimal: bool,
    },
    Choice(Vec<Vec<Part>>),
}

#[derive(Debug, PartialEq)]
pub(super) struct Literal {
    /// As it is printed.
    pub(super) text: String,
    /// See [`squeeze`].
    pub(super) squeezed: Vec<u8>,
}

/// What is compared of a text: not its spaces and quotes, which padding and loggers change, and
/// not its case.
pub(super) fn squeeze(text: &str) -> Vec<u8> {
    let is_kept = |it: &char| !matches!(classify(*it), CharClass::Space | CharClass::Quote);
    let kept: String = text.chars().filter(is_kept).collect();
    kept.to_ascii_lowercase().into_bytes()
}

/// Parses one line. In a `diagnostic`, `%0` is an argument and never starts a width.
pub(super) fn parse(text: &str, is_diagnostic: bool) -> Vec<Part> {
    // The spaces make the text start and end between words.
    parse_within(&format!(" {text} "), is_diagnostic, 0)
}

fn parse_within(text: &str, is_diagnostic: bool, depth: usize) -> Vec<Part> {
    let (mut parts, mut literal, mut rest) = (Vec::new(), String::new(), text);
    let flush = |literal: &mut String, parts: &mut Vec<Part>| {
        if !literal.is_empty() {
            parts.push(Part::Literal(Literal {
                squeezed: squeeze(literal),
                text: std::mem::take(literal),
            }));
        }
    };
    while let Some(first) = rest.chars().next() {
        let after = &rest[first.len_utf8()..];
        let special = match first {
            '%' | '{' | '}' if after.starts_with(first) => {
                literal.push(first);
                rest = &after[1..];
                continue;
            }
            // These are GCC's quotes and Java's line end.
            '%' if after.starts_with(['<', '>']) || after.starts_with('n') && !is_diagnostic => {
                rest = &after[1..];
                continue;
            }
            '%' => clang(after, is_diagnostic, depth).or_else(|| printf(after)),
            '{' => {
                braces(rest).filter(|(inner, _)| !inner.contains(' ')).map(|it| (Part::Value, it.1))
            }
            '$' | '#' if after.starts_with('{') => braces(after).map(|it| (Part::Value, it.1)),
            '$' if is_diagnostic || after.starts_with(|it| classify(it) == CharClass::Word) => {
                Some((Part::Value, after.trim_start_matches(|it| classify(it) == CharClass::Word)))
            }
            HOLE => Some((Part::Value, after)),
            _ => None,
        };
        rest = match special {
            Some((part, after)) => {
                flush(&mut literal, &mut parts);
                parts.push(part);
                after
            }
            None => {
                literal.push(first);
                after
            }
        };
    }
    flush(&mut literal, &mut parts);
    parts
}

/// What lies within the brace that `text` starts with, and what follows it.
fn braces(text: &str) -> Option<(&str, &str)> {
    let inner = text.strip_prefix('{')?;
    let end = outside_braces(inner, '}').next()?;
    Some((&inner[..end], &inner[end + 1..]))
}

/// Where `mark` stands outside any pair of braces.
fn outside_braces(text: &str, mark: char) -> impl Iterator<Item = usize> {
    let mut depth = 0usize;
    text.char_indices().filter_map(move |(at, character)| {
        let is_wanted = depth == 0 && character == mark;
        depth = depth
            .saturating_add_signed(isize::from(character == '{') - isize::from(character == '}'));
        is_wanted.then_some(at)
    })
}

/// Reads `select{a|b}0`, `plural{1:a|:b}0`, `diff{a|b}0,1`, `s0` or `0`, after their `%`.
fn clang(text: &str, is_diagnostic: bool, depth: usize) -> Option<(Part, &str)> {
    let is_digit = |it: char| it.is_ascii_digit();
    let after_name = text.trim_start_matches(|it: char| it.is_ascii_lowercase() || it == '_');
    let name = &text[..text.len() - after_name.len()];
    let after_name = match after_name.strip_prefix('<') {
        Some(rest) if name == "enum_select" => rest.split_once('>')?.1,
        _ => after_name,
    };
    let has_choices = matches!(name, "select" | "enum_select" | "plural" | "diff");
    let Some((inner, rest)) = braces(after_name).filter(|_| has_choices || name == "sub") else {
        let rest = after_name.strip_prefix(is_digit).filter(|_| is_diagnostic)?;
        let plural = || Part::Choice(vec![parse_within("s", true, depth), Vec::new()]);
        return Some((if name == "s" { plural() } else { Part::Value }, rest));
    };
    let mut rest = rest.trim_start_matches(is_digit);
    while let Some(more) = rest.strip_prefix(',').and_then(|it| it.strip_prefix(is_digit)) {
        rest = more;
    }
    if !has_choices || depth >= DEEPEST_CHOICE {
        return Some((Part::Value, rest));
    }
    let (mut choices, mut start) = (Vec::new(), 0);
    for end in outside_braces(inner, '|').chain([inner.len()]) {
        let choice = &inner[start..end];
        let choice = match name {
            "plural" => choice.split_once(':').map_or(choice, |(_, text)| text),
            "enum_select" => {
                choice.find('{').and_then(|at| braces(&choice[at..])).map_or(choice, |it| it.0)
            }
            _ => choice,
        };
        choices.push(parse_within(choice, true, depth + 1));
        start = end + 1;
    }
    Some((Part::Choice(choices), rest))
}

/// Reads a conversion of C, the kernel, Go, Java or Python, after its `%`.
fn printf(text: &str) -> Option<(Part, &str)> {
    let named = text.strip_prefix('(').and_then(|rest| Some(rest.split_once(')')?.1));
    let rest = named.unwrap_or(text);
    let rest = rest.trim_start_matches(|it: char| it.is_ascii_digit() || "-+#.*$,'[]".contains(it));
    let sized = rest.trim_start_matches(['h', 'l', 'L', 'q', 'j', 'z', 'Z', 't']);
    let rest = if sized.starts_with(|it| "diouxXfegscDET".contains(it)) { sized } else { rest };
    let Some(after) = rest.strip_prefix(|it: char| it.is_ascii_alphabetic()) else {
        // Qt numbers its arguments.
        return Some((Part::Value, text.strip_prefix(|it: char| it.is_ascii_digit())?));
    };
    Some(match rest.as_bytes()[0] {
        b'd' | b'i' | b'u' | b'o' | b'f' => (Part::Number { is_hexadecimal: false }, after),
        b'x' | b'X' => (Part::Number { is_hexadecimal: true }, after),
        // The kernel says with further letters what a pointer points to.
        b'p' => (Part::Value, after.trim_start_matches(|it: char| it.is_ascii_alphanumeric())),
        _ => (Part::Value, after),
    })
}

//! Whether a text was written as a query or copied from elsewhere, as far as its form tells.
//!
//! That it parses says little: `if (!ready)` is a query for the files that lack `ready`.

use crate::quoting::unescaped;
use crate::{Field, Query, Term, Value, parse_in};

/// Up to so many terms with `AND`, `OR` or `NOT` among them are a query, and not a sentence.
const MOST_OPERANDS: usize = 4;
const FEWEST_WORDS_OF_QUESTION: usize = 4;
const QUESTION_WORDS: [&str; 7] = ["how", "what", "when", "where", "which", "who", "why"];
const STATEMENT_WORDS: [&str; 10] =
    ["assert", "catch", "elif", "else", "for", "if", "match", "return", "switch", "while"];

/// What a text looks like.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub enum Style {
    /// It names a field, uses an operator as people do, or is a single phrase or pattern.
    Query,
    /// A single word.
    Word,
    /// Several words and nothing else.
    Words,
    /// A query of one or two words with marks, such as `a -b`, unless it is code: `return -1`.
    Terse,
    /// A query or a piece of code, such as `a.b() && !c`. Only the source can tell.
    Unclear,
    /// Code, a log line, a stack trace, a place in a file or a question.
    Text,
}

impl Style {
    /// Judges any text, whether it parses or not.
    pub fn of(text: &str) -> Style {
        let text = text.trim();
        if text.contains(['\n', '\r']) {
            return Style::Text;
        }
        let pieces = unquoted_pieces(text);
        if pieces.iter().any(|piece| names_field(piece)) {
            return Style::Query;
        }
        let has_operator = pieces.iter().any(|piece| matches!(*piece, "AND" | "OR" | "NOT"));
        let Ok(query) = parse_in(Field::Full, text) else {
            return if has_operator { Style::Query } else { Style::Unclear };
        };
        if let Query::Term(term) = &query
            && term.span.len() == text.len()
        {
            return of_one_term(term, text);
        }

        let terms = query.terms();
        let is_word = |piece: &&str| piece.chars().all(is_in_word);
        let is_plain = |term: &&Term| unquoted(term).is_none_or(|it| it.chars().all(is_in_word));
        let has_group = pieces.iter().any(|piece| piece.starts_with('('));
        let starts_with_any =
            |words: &[&str]| pieces.first().is_some_and(|it| words.contains(&&*it.to_lowercase()));
        // Whoever protects a mark with a backslash means it as a term.
        let mut unescaped_terms = terms.iter().filter(|it| !text[it.span.clone()].contains('\\'));
        if unescaped_terms.any(|term| unquoted(term).is_some_and(|it| is_stray(&it)))
            || pieces.iter().any(|piece| !piece.contains('"') && is_place(piece))
            || is_editor_command(&pieces)
        {
            Style::Text
        } else if has_operator && (has_group || terms.len() <= MOST_OPERANDS) {
            Style::Query
        } else if has_group && starts_with_any(&STATEMENT_WORDS)
            || terms.len() >= FEWEST_WORDS_OF_QUESTION && starts_with_any(&QUESTION_WORDS)
        {
            Style::Text
        } else if !has_operator && pieces.len() == terms.len() && pieces.iter().all(is_word) {
            Style::Words
        } else if terms.len() <= 2 && !has_group && terms.iter().all(is_plain) {
            Style::Terse
        } else {
            Style::Unclear
        }
    }
}

/// A single term is a phrase, which finds code as it is, unless some of it is read as a pattern.
fn of_one_term(term: &Term, text: &str) -> Style {
    let is_mangled = |scheme| text.trim_start_matches('_').starts_with(scheme);
    match &term.value {
        Value::Plain(_) if text.chars().all(is_in_word) => {
            let is_symbol = text.starts_with('_') && ["ZN", "RN"].into_iter().any(is_mangled);
            if is_symbol { Style::Text } else { Style::Word }
        }
        Value::Plain(_) if is_place(text) => Style::Text,
        Value::Wildcard(_) if is_stray(text) && text.chars().any(is_in_word) => Style::Text,
        _ => Style::Query,
    }
}

/// What stands between white space, with each quoted stretch kept in its piece.
fn unquoted_pieces(text: &str) -> Vec<&str> {
    let (mut pieces, mut start, mut is_quoted) = (Vec::new(), 0, false);
    for (at, character) in unescaped(text) {
        is_quoted ^= character == '"';
        if character.is_whitespace() && !is_quoted {
            pieces.push(&text[start..at]);
            start = at + character.len_utf8();
        }
    }
    pieces.push(&text[start..]);
    pieces.retain(|piece| !piece.is_empty());
    pieces
}

/// A name in the wrong case counts too, since the cause of its empty result says what was meant.
fn names_field(piece: &str) -> bool {
    let named = piece.trim_start_matches(['(', '+', '-', '!']).split_once(':');
    named.is_some_and(|(name, value)| {
        Field::from_name(&name.to_ascii_lowercase()).is_some()
            && !value.is_empty()
            && !value.starts_with([':', '$'])
            && !value.starts_with("//")
    })
}

/// The characters of a term that has no quotes, slashes or brackets around it, less its wildcards.
fn unquoted(term: &Term) -> Option<String> {
    use crate::Piece::Literal;
    match &term.value {
        Value::Plain(text) | Value::Fuzzy { word: text, .. } => Some(text.clone()),
        Value::Wildcard(pieces) => Some(
            (pieces.iter())
                .filter_map(|piece| if let Literal(text) = piece { Some(&**text) } else { None })
                .collect(),
        ),
        _ => None,
    }
}

/// Whether no one would write `term` beside other terms: it is all marks, or ends as a statement,
/// an argument or a log's prefix does.
fn is_stray(term: &str) -> bool {
    !term.chars().any(is_in_word)
        || term.ends_with([';', ',', '{'])
        || term.ends_with(':') && !term.ends_with("::")
}

/// Whether `term` holds a file's name and a line, as in `io.c:12` and `io.c(12,3)`.
fn is_place(term: &str) -> bool {
    term.match_indices([':', '(']).any(|(at, mark)| {
        let (path, rest) = (&term[..at], &term[at + 1..]);
        // Without a folder, `a.at(0)` is far more likely a call.
        (mark == ":" || path.contains(['/', '\\']))
            && rest.starts_with(|it: char| it.is_ascii_digit())
            && has_extension(path)
    })
}

/// Whether the pieces end in a file and its line as an editor takes them: `io.c +12`, `+12 io.c`.
fn is_editor_command(pieces: &[&str]) -> bool {
    let is_line = |piece: &str| piece.starts_with('+') && piece.parse::<u32>().is_ok();
    let ([a, b] | [_, a, b]) = pieces else { return false };
    has_extension(a) && is_line(b) || is_line(a) && has_extension(b)
}

fn has_extension(path: &str) -> bool {
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    extension.starts_with(char::is_alphabetic) && extension.chars().all(char::is_alphanumeric)
}

fn is_in_word(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

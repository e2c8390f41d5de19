//! Joins the string literals of source text into the lines that they print.

use std::ops::Range;

use fathom_syntax::Class;

use crate::places::window::Window;

/// Stands for a value that is put between literals.
pub(super) const HOLE: char = '\u{1}';
/// In bytes. Literals that lie further apart are not joined.
pub(super) const LONGEST_GAP: usize = 300;

/// The operators that join strings, the longer before their starts.
const JOINERS: [&str; 6] = ["<<", "||", "..", "+", ".", "#"];
const QUOTES: [char; 3] = ['"', '\'', '`'];

/// One line of what some literals print.
pub(super) struct PrintedLine {
    /// With its escapes undone, and with a [`HOLE`] for each value between literals.
    pub(super) text: String,
    /// The literals that make it, in the window.
    pub(super) literals: Vec<Range<usize>>,
}

/// A string token: a literal, or the part of one between interpolations.
struct Piece<'a> {
    range: Range<usize>,
    /// Without its quotes.
    content: &'a str,
    /// The quotes that are still to come, if an interpolation follows.
    open_quotes: Option<&'a str>,
    is_after_value: bool,
}

impl<'a> Piece<'a> {
    /// `open_quotes` are those of the literal that this goes on with.
    fn new(text: &'a str, range: Range<usize>, open_quotes: Option<&'a str>) -> Piece<'a> {
        let token = &text[range.clone()];
        let (quotes, rest) = match open_quotes {
            Some(quotes) if token.starts_with('}') => (quotes, &token[1..]),
            Some(quotes) => (quotes, token),
            None => opening(token),
        };
        let closed = rest.trim_end_matches('#').strip_suffix(quotes);
        let content = closed.unwrap_or_else(|| {
            let starts = ["${", "#{", "$(", "\\(", "{", "$", "#"];
            starts.iter().find_map(|start| rest.strip_suffix(start)).unwrap_or(rest)
        });
        let open_quotes = closed.is_none().then_some(quotes);
        Piece { range, content, open_quotes, is_after_value: false }
    }
}

/// The quotes that open a literal, after any prefix such as `f` or `r#`, and the text after them.
fn opening(token: &str) -> (&str, &str) {
    let start =
        token.trim_start_matches(|it: char| it.is_ascii_alphanumeric() || "#@$".contains(it));
    if token.len() - start.len() > 4 || !start.starts_with(QUOTES) {
        return ("", token);
    }
    let is_triple = start.starts_with("\"\"\"") || start.starts_with("'''");
    start.split_at(if is_triple { 3 } else { 1 })
}

/// The lines of each run of joined literals of which `is_relevant` accepts any.
pub(super) fn printed_lines(
    window: &Window,
    is_relevant: impl Fn(&str) -> bool,
) -> Vec<PrintedLine> {
    let (mut is_taken, mut lines) = (vec![false; window.tokens.len()], Vec::new());
    for (first, (class, range)) in window.tokens.iter().enumerate() {
        if *class != Class::String || is_taken[first] {
            continue;
        }
        let (mut pieces, mut last) = (vec![Piece::new(&window.text, range.clone(), None)], first);
        while let Some((next, piece)) = pieces.last().and_then(|it| next_piece(window, last, it)) {
            (is_taken[next], last) = (true, next);
            pieces.push(piece);
        }
        if pieces.iter().any(|piece| is_relevant(piece.content)) {
            let after = window.text[window.tokens[last].1.end..].trim_start();
            let ends_in_value = after.starts_with('+') || after.starts_with("<<");
            lines.extend(print(&pieces, ends_in_value).filter(|line| is_relevant(&line.text)));
        }
    }
    lines
}

/// The piece that is joined to `piece`, which is the token `index`, and its own token.
fn next_piece<'a>(
    window: &'a Window,
    index: usize,
    piece: &Piece<'a>,
) -> Option<(usize, Piece<'a>)> {
    // The code between the two, without what stands in brackets.
    let (mut between, mut depth, mut from) = (String::new(), 0usize, piece.range.end);
    for (next, (class, range)) in window.tokens.iter().enumerate().skip(index + 1) {
        if range.start - piece.range.end > LONGEST_GAP {
            return None;
        }
        for character in window.text[from..range.start].chars() {
            match character {
                '(' | '[' | '{' => depth += 1,
                ')' | ']' | '}' => depth = depth.checked_sub(1)?,
                ';' | ',' | '=' | '?' if depth == 0 && piece.open_quotes.is_none() => return None,
                '\\' => {}
                _ if depth == 0 => between.push(character),
                _ => {}
            }
            if depth == 0 && matches!(character, ')' | ']' | '}') {
                between.push(')');
            }
        }
        from = range.end;
        // Python's `!r}` and `:>8}` end a value, and belong to the piece after it.
        let token = &window.text[range.clone()];
        let is_option = depth == 1 && piece.open_quotes.is_some() && token.starts_with(['!', ':']);
        if let Some(end) = token.find('}').filter(|_| is_option) {
            let own = Piece::new(&window.text, range.start + end..range.end, piece.open_quotes);
            return Some((next, Piece { is_after_value: true, ..own }));
        }
        if depth == 0 && *class == Class::String {
            let is_after_value = piece.open_quotes.is_some() || has_value(between.trim())?;
            let own = Piece::new(&window.text, range.clone(), piece.open_quotes);
            return Some((next, Piece { is_after_value, ..own }));
        }
    }
    None
}

/// Whether the code between two literals puts a value between them; `None` if it does not join them.
fn has_value(between: &str) -> Option<bool> {
    if between.is_empty() || JOINERS.contains(&between) {
        return Some(false);
    }
    let is_joined = JOINERS.iter().any(|it| between.starts_with(it) && between.ends_with(it));
    let is_macro = between.starts_with(|it: char| it.is_ascii_uppercase() || it == '_')
        && fathom_text::is_word(between.trim_end_matches(')'));
    (is_joined || is_macro).then_some(true)
}

fn print(pieces: &[Piece<'_>], ends_in_value: bool) -> impl Iterator<Item = PrintedLine> {
    let empty = || PrintedLine { text: String::new(), literals: Vec::new() };
    let (mut lines, mut line) = (Vec::new(), empty());
    for piece in pieces {
        if piece.is_after_value {
            // A macro such as `PRIu64` ends the conversion that the literal before it began.
            let flags =
                line.text.trim_end_matches(|it: char| it.is_ascii_digit() || "#-.".contains(it));
            line.text.truncate(flags.strip_suffix('%').map_or(line.text.len(), str::len));
            line.text.push(HOLE);
        }
        for (index, part) in unescape(piece.content).split('\n').enumerate() {
            if index > 0 {
                lines.push(std::mem::replace(&mut line, empty()));
            }
            line.text.push_str(part);
            if !part.trim().is_empty() {
                line.literals.push(piece.range.clone());
            }
        }
    }
    // What ends like this is followed by a value, even if another statement prints it.
    let awaits_value =
        line.text.ends_with([' ', ':', '=', '(']) || ends_in_opening_quote(&line.text);
    line.text.extend((ends_in_value || awaits_value).then_some(HOLE));
    lines.into_iter().chain([line]).filter(|line| !line.literals.is_empty())
}

pub(super) fn ends_in_opening_quote(text: &str) -> bool {
    text.strip_suffix(QUOTES).is_some_and(|before| before.ends_with(' '))
}

fn unescape(content: &str) -> String {
    let (mut text, mut rest) = (String::new(), content);
    while let Some((before, after)) = rest.split_once('\\') {
        text.push_str(before);
        let escape = fathom_text::escape_at(&rest[before.len()..], 0);
        let length = escape.map_or(after.chars().next().map_or(0, char::len_utf8), |it| it.end - 1);
        let (escape, after) = after.split_at(length);
        match escape.as_bytes() {
            [b'n'] => text.push('\n'),
            [b'\n' | b'\r'] | [.., b'm'] => {}
            [b't' | b'r' | b'a' | b'b' | b'f' | b'v'] => text.push(' '),
            [_, _, ..] if escape.is_ascii() => text.push(HOLE),
            _ => text.push_str(escape),
        }
        rest = if escape == "\r" { after.strip_prefix('\n').unwrap_or(after) } else { after };
    }
    text + rest
}

//! The text that stands for a compiled file: one symbol, reference or string a line, after a word
//! that says which.
//!
//! Symbols are read from that text rather than from the file, so that it is all an index must keep.

use super::scanner::{Alphabet, Scanner};
use crate::{Class, Kind, Span};

pub(super) fn read(scanner: &mut Scanner<'_>) {
    read_lines(scanner, |_| true);
}

/// Reads an archive's listing, in which the unindented lines are the members' names.
pub(super) fn read_archive(scanner: &mut Scanner<'_>) {
    read_lines(scanner, |first| first == b' ');
}

fn read_lines(scanner: &mut Scanner<'_>, is_entry: fn(u8) -> bool) {
    while let Some(first) = scanner.peek() {
        let end = scanner.line_end(scanner.at);
        if is_entry(first) {
            scanner.up_to(end, entry);
        } else if end > scanner.at {
            scanner.close(0, 0);
        }
        scanner.at = end + 1;
    }
}

fn entry(scanner: &mut Scanner<'_>) {
    scanner.at = scanner.after_blanks(scanner.at);
    let start = scanner.at;
    let keyword = scanner.name(Alphabet::Word);
    let kind = match scanner.source(keyword) {
        "class" => Some(Kind::Class),
        "interface" => Some(Kind::Interface),
        "enum" => Some(Kind::Enum),
        "function" | "method" => Some(Kind::Function),
        "field" => Some(Kind::Member),
        "variable" => Some(Kind::Variable),
        "label" => Some(Kind::Label),
        "extends" | "implements" | "uses" | "string" | "source" => None,
        _ => return,
    };
    scanner.mark(Class::Directive, keyword);
    scanner.at = scanner.after_blanks(scanner.at);
    let end = scanner.line_end(scanner.at);
    if scanner.peek() == Some(b'"') {
        return scanner.take(Class::String, end);
    }
    let path_start = scanner.at;
    let mut name = scanner.name(Alphabet::Dashed);
    while scanner.source(Span::new(scanner.at, end)).starts_with("::") {
        scanner.at += 2;
        let tilde = usize::from(scanner.peek() == Some(b'~'));
        scanner.at += tilde;
        name = scanner.name(Alphabet::Dashed);
        name.start -= tilde as u32;
    }
    let qualifier = scanner.source(Span::new(path_start, name.start as usize)).strip_suffix("::");
    let qualifier = qualifier.map(Box::from);
    scanner.at = end;
    match kind {
        Some(kind @ (Kind::Class | Kind::Interface | Kind::Enum)) => {
            class(scanner, kind, name, start)
        }
        Some(kind) => {
            if let Some(symbol) = scanner.define(kind, name, start) {
                scanner.analysis.symbols[symbol].qualifier = qualifier;
            }
        }
        None => {}
    }
}

/// Defines a class by its binary name: `java.util.Map$Entry` is `Entry` in `java::util::Map`.
fn class(scanner: &mut Scanner<'_>, kind: Kind, path: Span, start: usize) {
    let source = scanner.source(path);
    let begins_name = |&(at, cut): &(usize, &str)| {
        source[at + 1..].starts_with(|first: char| cut == "." || first.is_alphabetic())
    };
    let cut = source.rmatch_indices(['.', '$']).find(begins_name).map(|(at, _)| at);
    let name = Span { start: path.start + cut.map_or(0, |at| at as u32 + 1), end: path.end };
    scanner.close(0, 0);
    let symbol = scanner.define(kind, name, start);
    if let Some((symbol, cut)) = symbol.zip(cut.filter(|&cut| cut > 0)) {
        scanner.analysis.symbols[symbol].qualifier =
            Some(source[..cut].replace(['.', '$'], "::").into());
    }
    scanner.open(symbol, 0);
}

//! LLVM's machine IR: YAML documents, the first of which may be a module of IR, and each of the
//! others a function whose instructions are a block of text.

use super::ir;
use super::scanner::{Alphabet, Scanner};
use crate::{Class, Kind};

pub(super) fn read(scanner: &mut Scanner<'_>) {
    let mut is_in_body = false;
    // The end of the last line that is no comment.
    let mut code_end = 0;
    while let Some(first) = scanner.peek() {
        let (start, indented) = (scanner.at, scanner.after_blanks(scanner.at));
        scanner.at = indented;
        match scanner.bytes_from(indented) {
            [] | [b'\n' | b'\r', ..] => {}
            [b'#' | b';', ..] => scanner.line_comment(),
            [b'-', b'-', b'-', ..] | [b'.', b'.', b'.', ..] if start == indented => {
                scanner.close(0, code_end);
                is_in_body = false;
                scanner.at += 3;
                if first == b'-' && scanner.next_mark(scanner.at) == b'|' {
                    scanner.up_to(module_end(scanner), ir::read);
                    continue;
                }
                rest_of_line(scanner, b'#', 0);
            }
            _ => {
                if start == indented || !is_in_body {
                    is_in_body = setting(scanner, start == indented, code_end);
                } else {
                    instruction(scanner);
                }
                code_end = scanner.at;
            }
        }
        if scanner.peek().is_some() {
            scanner.at += 1;
        }
    }
    scanner.close(0, code_end);
}

/// The start of the next line that is not indented, which ends a block of text.
fn module_end(scanner: &Scanner<'_>) -> usize {
    let mut at = scanner.line_end(scanner.at);
    loop {
        match scanner.bytes_from(at) {
            [] => return at,
            [_, b' ' | b'\t' | b'\n' | b'\r' | b';', ..] => at = scanner.line_end(at + 1),
            _ => return at + 1,
        }
    }
}

/// Reads a line of YAML, and tells whether the function's body follows.
fn setting(scanner: &mut Scanner<'_>, is_top_level: bool, code_end: usize) -> bool {
    let start = scanner.at;
    let key = scanner.name(Alphabet::Word);
    let word = if scanner.peek() == Some(b':') { scanner.source(key) } else { "" };
    if word == "body" || word == "name" && is_top_level {
        scanner.mark(Class::Directive, key);
    }
    if word == "name" && is_top_level {
        scanner.close(0, code_end);
        scanner.at = scanner.after_blanks(scanner.at + 1);
        scanner.at += usize::from(scanner.peek() == Some(b'\''));
        let name = scanner.name_or_quoted(Alphabet::Dashed);
        let function = scanner.define(Kind::Function, name, start);
        scanner.open(function, 0);
    }
    rest_of_line(scanner, b'#', 0);
    word == "body"
}

fn instruction(scanner: &mut Scanner<'_>) {
    let start = scanner.at;
    let line = &scanner.bytes_from(start)[..scanner.line_end(start) - start];
    if line.starts_with(b"bb.") {
        let name = scanner.name(Alphabet::Dashed);
        scanner.define(Kind::Label, name, start);
    }
    let assignment = memchr::memchr2(b'=', b';', line).filter(|&offset| line[offset] == b'=');
    rest_of_line(scanner, b';', assignment.map_or(0, |offset| start + offset));
}

/// Reads up to the end of the line. The virtual registers before `results_end` are defined there.
fn rest_of_line(scanner: &mut Scanner<'_>, comment_mark: u8, results_end: usize) {
    while let Some(byte) = scanner.peek() {
        let start = scanner.at;
        match byte {
            b'\n' | b'\r' => return,
            b' ' | b',' => scanner.at += 1,
            b'%' | b'@' | b'!' | b'$' | b'&' => {
                scanner.at += 1;
                let name = scanner.name_or_quoted(Alphabet::Dashed);
                if byte == b'%' && start < results_end {
                    // `%vector.sub0` is a part of `%vector`.
                    let register = scanner.name_at(name.start as usize, Alphabet::Word);
                    scanner.define_named(Kind::Local, register, start);
                }
            }
            b'"' => scanner.take(Class::String, scanner.string_end()),
            b'0'..=b'9' => scanner.number(),
            b'a'..=b'z' | b'A'..=b'Z' | b'_' => _ = scanner.name(Alphabet::Dashed),
            b'/' if scanner.byte(start + 1) == b'*' => _ = scanner.slash_comment(),
            _ if byte == comment_mark => scanner.line_comment(),
            _ => scanner.skip_character(),
        }
    }
}

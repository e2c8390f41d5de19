//! The code in the grammars of Yacc, Bison and goyacc, and in the scanners of Lex, Flex and JFlex.

use std::ops::Range;

use super::{Host, Parts, find, is_line_end, line_with, skip, through};
use crate::cfamily::{Dialect, sniff};
use crate::excerpt::Excerpt;
use crate::lexed::languages::yacc::GRAMMAR;
use crate::table::Syntax;
use crate::{Class, Kind, Span, Symbol};

pub(crate) static YACC: Host =
    Host { guests: &["c", "cxx", "golang"], own: Syntax::Reader(&GRAMMAR), split: yacc };

pub(crate) static LEX: Host =
    Host { guests: &["c", "cxx", "java"], own: Syntax::Unknown, split: lex };

/// The language that a generator writes, and what it puts around each kind of code.
struct Target {
    language: &'static str,
    prologue: [&'static str; 2],
    union: [&'static str; 2],
    action: [&'static str; 2],
}

const AS_WRITTEN: [&str; 2] = ["", "\n"];

const C: Target = Target {
    language: "c",
    prologue: AS_WRITTEN,
    union: ["union {", "\n};\n"],
    action: ["void action(void) {\n", "\n}\n"],
};

const GO: Target = Target {
    language: "golang",
    prologue: AS_WRITTEN,
    union: ["type value struct {", "\n}\n"],
    action: ["func action() {\n", "\n}\n"],
};

const JAVA: Target = Target {
    language: "java",
    prologue: ["class Scanner {\n", "\n}\n"],
    action: ["class Scanner { void action() {\n", "\n}}\n"],
    ..C
};

/// A file that is being cut.
struct Splitter<'a> {
    text: &'a str,
    target: Target,
    parts: Parts,
    code: Excerpt,
}

impl<'a> Splitter<'a> {
    fn new(text: &'a str, target: Target) -> Splitter<'a> {
        Splitter { text, target, parts: Parts::default(), code: Excerpt::default() }
    }

    fn add(&mut self, range: Range<usize>, [head, tail]: [&str; 2]) {
        self.code.insert(head);
        self.code.copy(self.text, range);
        self.code.insert(tail);
    }

    fn action(&mut self, range: Range<usize>) {
        let [head, tail] = self.target.action;
        // With another character of the same length, `$$` and `$1` are names in any language.
        let code = self.text.get(range.clone()).unwrap_or_default().replace('$', "_");
        self.code.insert(head);
        self.code.replace(range, &code);
        self.code.insert(tail);
    }

    /// Adds the code between the `%{` at `start` and `%}`, and gives its end.
    fn prologue(&mut self, start: usize) -> usize {
        let end = find(self.text, start + 2, "%}").unwrap_or(self.text.len());
        self.add(start + 2..end, self.target.prologue);
        self.text.len().min(end + 2)
    }

    fn finish(mut self) -> Parts {
        let language = match self.target.language {
            "c" if sniff::evidence(self.code.text()).dialect() != Dialect::C => "cxx",
            language => language,
        };
        self.parts.guests.push((language, self.code));
        self.parts
    }
}

fn yacc(text: &str) -> Parts {
    let is_go = line_with(text, 0, "package ").is_some();
    let mut splitter = Splitter::new(text, if is_go { GO } else { C });
    let (mut copied, mut at, mut directive, mut has_rules) = (0, 0, "", false);
    while at < text.len() {
        let start = at;
        at = lexeme_end(text, start);
        let mut keep = |splitter: &mut Splitter, end: usize, resume: usize| {
            splitter.parts.own.copy(text, copied..end);
            copied = resume;
        };
        match text.as_bytes()[start..] {
            [b'%', b'%', ..] if has_rules => {
                splitter.add(start + 2..text.len(), AS_WRITTEN);
                at = text.len();
                keep(&mut splitter, start + 2, at);
            }
            [b'%', b'%', ..] => (at, directive, has_rules) = (start + 2, "", true),
            [b'%', b'{', ..] => {
                at = splitter.prologue(start);
                keep(&mut splitter, start, at);
            }
            [b'%', ..] if !has_rules => {
                at = skip(text, at, |byte| byte.is_ascii_alphabetic());
                directive = &text[start + 1..at];
            }
            [b'{', ..] => {
                let end = code_end(text, at, false);
                match directive {
                    "code" => splitter.add(at..end, AS_WRITTEN),
                    "union" => splitter.add(at..end, splitter.target.union),
                    _ => splitter.action(at..end),
                }
                keep(&mut splitter, at, end);
                at = end;
            }
            _ => {}
        }
    }
    splitter.parts.own.copy(text, copied..text.len());
    splitter.finish()
}

fn lex(text: &str) -> Parts {
    // JFlex has the user's code first, where Lex has it last.
    let is_jflex = line_with(text, 0, "%class ").is_some();
    let mut splitter = Splitter::new(text, if is_jflex { JAVA } else { C });
    let mut at = is_jflex.then(|| line_with(text, 0, "%%")).flatten().map_or(0, |at| at + 2);
    splitter.add(0..at.saturating_sub(2), AS_WRITTEN);
    let (mut has_rules, mut open_conditions) = (false, 0_usize);
    while at < text.len() {
        let start = skip(text, at, |byte| byte.is_ascii_whitespace());
        let is_indented = !is_jflex && text[..start].ends_with([' ', '\t']);
        let line_end = || skip(text, start, |byte| !is_line_end(byte));
        at = match text.as_bytes()[start..] {
            [] => break,
            [b'%', b'%', ..] if has_rules => {
                splitter.add(start + 2..text.len(), AS_WRITTEN);
                break;
            }
            [b'%', b'%', ..] => {
                has_rules = true;
                start + 2
            }
            [b'%', b'{', ..] => splitter.prologue(start),
            [b'/', b'*' | b'/', ..] => {
                let end = lexeme_end(text, start);
                splitter.parts.token(Class::Comment, start, end);
                end
            }
            [b'}', ..] if open_conditions > 0 => {
                open_conditions -= 1;
                start + 1
            }
            _ if !has_rules && is_indented => {
                splitter.add(start..line_end(), AS_WRITTEN);
                line_end()
            }
            [b'%', ..] if !has_rules => lex_directive(&mut splitter, start),
            _ if !has_rules => {
                let name_end = skip(text, start, is_name_byte);
                define(&mut splitter.parts, Kind::Macro, start..name_end, start..line_end());
                pattern(&mut splitter, name_end, false)
            }
            _ => {
                let is_code = is_indented && open_conditions == 0;
                let mut action = if is_code { start } else { pattern(&mut splitter, start, true) };
                let brace = text[action..].trim_start_matches([' ', '\t']).starts_with('{');
                let written = &text[start..action];
                let opens = written.ends_with(">{") || written.ends_with('>') && brace && is_jflex;
                if opens && written.starts_with('<') {
                    open_conditions += 1;
                    line_end()
                } else {
                    // JFlex allows blanks in a pattern, and has braces around every action.
                    while is_jflex && let Some(next) = rest_of_pattern(text, action) {
                        action = pattern(&mut splitter, next, true);
                    }
                    let end = code_end(text, action, true);
                    splitter.action(action..end);
                    end.max(text.ceil_char_boundary(start + 1))
                }
            }
        };
    }
    splitter.finish()
}

/// Reads a line such as `%x COMMENT`, and gives the directive's end.
fn lex_directive(splitter: &mut Splitter, start: usize) -> usize {
    let text = splitter.text;
    let line_end = || skip(text, start, |byte| !is_line_end(byte));
    let mut at = skip(text, start + 1, is_name_byte);
    splitter.parts.token(Class::Directive, start, at);
    match text[start + 1..at].to_ascii_lowercase().as_str() {
        "s" | "x" | "start" | "state" | "xstate" => loop {
            let start = skip(text, at, |byte| b" \t,".contains(&byte));
            at = skip(text, start, is_name_byte);
            if start == at {
                return if text[at..].starts_with('/') { at } else { line_end() };
            }
            define(&mut splitter.parts, Kind::Constant, start..at, start..at);
        },
        "top" if text[at..].trim_start_matches([' ', '\t']).starts_with('{') => {
            let start = through(text, at, "{");
            let end = code_end(text, start, false);
            splitter.add(start..end, AS_WRITTEN);
            text.len().min(end + 1)
        }
        _ => line_end(),
    }
}

fn define(parts: &mut Parts, kind: Kind, name: Range<usize>, extent: Range<usize>) {
    if !name.is_empty() {
        let (name, extent) = (Span::new(name.start, name.end), Span::new(extent.start, extent.end));
        let symbol = Symbol { kind, name, spelling: None, extent, parent: None, qualifier: None };
        parts.found.symbols.push(symbol);
    }
}

/// Marks a regular expression as a string, apart from its start conditions and each `{NAME}`. It
/// ends with its line or, in a rule, at a blank.
fn pattern(splitter: &mut Splitter, start: usize, is_rule: bool) -> usize {
    let (text, bytes) = (splitter.text, splitter.text.as_bytes());
    let mut at = skip(text, start, |byte| byte == b' ' || byte == b'\t');
    if is_rule && bytes.get(at) == Some(&b'<') {
        at = skip(text, at + 1, |byte| is_name_byte(byte) || b",*".contains(&byte));
    }
    let (mut piece, mut closer) = (at, None);
    while let Some(&byte) = bytes.get(at).filter(|&&byte| !is_line_end(byte)) {
        match (closer, byte) {
            (_, b'\\') if bytes.get(at + 1).is_some_and(|&next| !is_line_end(next)) => at += 1,
            (Some(_), _) => closer = closer.filter(|&closer| closer != byte),
            (_, b' ' | b'\t') if is_rule => break,
            (_, b'"') => closer = Some(b'"'),
            (_, b'[') => closer = Some(b']'),
            (_, b'{') => {
                splitter.parts.token(Class::String, piece, at + 1);
                piece = skip(text, at + 1, is_name_byte);
                at = piece - 1;
            }
            _ => {}
        }
        at += 1;
    }
    splitter.parts.token(Class::String, piece, at);
    at
}

/// Where a pattern goes on after the blanks at `at`, unless its line ends or its action begins.
fn rest_of_pattern(text: &str, at: usize) -> Option<usize> {
    let next = skip(text, at, |byte| byte == b' ' || byte == b'\t');
    let bytes = text.as_bytes();
    let goes_on = match *bytes.get(next)? {
        b'{' => bytes.get(skip(text, next + 1, is_name_byte)) == Some(&b'}'),
        byte => !is_line_end(byte),
    };
    (goes_on && next > at).then_some(next)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || byte == b'-' || !byte.is_ascii()
}

/// The end of C code: at a `}` that it did not open or, if `is_line`, at a line end outside braces.
fn code_end(text: &str, mut at: usize, is_line: bool) -> usize {
    let mut depth = 0_usize;
    while let Some(&byte) = text.as_bytes().get(at) {
        match byte {
            b'{' => depth += 1,
            b'}' if depth == 0 => break,
            b'}' => depth -= 1,
            _ if is_line && depth == 0 && is_line_end(byte) => break,
            _ => {}
        }
        at = lexeme_end(text, at);
    }
    at
}

/// The end of the comment or literal of C that starts at `start`, or else of the character there.
fn lexeme_end(text: &str, start: usize) -> usize {
    let bytes = text.as_bytes();
    match bytes[start..] {
        [b'/', b'*', ..] => through(text, start + 2, "*/"),
        [b'/', b'/', ..] => skip(text, start, |byte| !is_line_end(byte)),
        [quote @ (b'"' | b'\''), ..] => {
            let mut at = start + 1;
            while let Some(&byte) = bytes.get(at).filter(|&&byte| !is_line_end(byte)) {
                at += if byte == b'\\' { 2 } else { 1 };
                if byte == quote {
                    break;
                }
            }
            at.min(text.len())
        }
        _ => text.ceil_char_boundary(start + 1),
    }
}

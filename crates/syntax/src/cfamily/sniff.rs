//! Guesses from the start of a file whether it is in the C family, and in which dialect.

use memchr::{memchr2, memchr3};

use super::Dialect;
use super::scan::{self, is_word_byte};

/// How many bytes are sampled. A header with no C++ in this much is unlikely to have any later.
const SAMPLE: usize = 64 * 1024;

/// What the sampled lines suggest about a file's language.
#[derive(Clone, Copy, Default)]
pub(crate) struct DialectEvidence {
    pub(crate) cxx: bool,
    pub(crate) objc: bool,
    /// How many lines, and comments, look like C's.
    c_lines: usize,
    /// How many lines look like assembly, a makefile, a script or markup.
    foreign_lines: usize,
}

impl DialectEvidence {
    /// The dialect, given that the file is in the family.
    pub(crate) fn dialect(self) -> Dialect {
        match self {
            DialectEvidence { objc: true, .. } => Dialect::ObjC,
            DialectEvidence { cxx: true, .. } => Dialect::Cxx,
            _ => Dialect::C,
        }
    }

    pub(crate) fn is_c_family(self) -> bool {
        self.c_lines > self.foreign_lines
    }

    pub(crate) fn is_foreign(self) -> bool {
        self.foreign_lines > self.c_lines
    }

    fn weigh(&mut self, line: &[u8]) {
        let (word, rest) = split_word(line);
        match line.first() {
            None => {}
            Some(b'#') => self.weigh_directive(line[1..].trim_ascii_start()),
            Some(b'@') => self.objc |= is_objc_keyword(split_word(&line[1..]).0),
            Some(b'%' | b';' | b'$' | b'!') => self.foreign_lines += 1,
            Some(b'.') if !line.contains(&b'=') && !line.contains(&b'(') => self.foreign_lines += 1,
            Some(_) if rest.starts_with(b":=") || rest.starts_with(b"?=") => {
                self.foreign_lines += 1
            }
            Some(_) => {
                self.cxx = self.cxx || begins_cxx(word, rest) || has_scope_operator(line);
                let is_macro_call =
                    rest.starts_with(b"(") && !word.iter().any(u8::is_ascii_lowercase);
                self.c_lines += usize::from(
                    is_macro_call || matches!(line.last(), Some(b';' | b'{' | b'}' | b',')),
                );
            }
        }
    }

    fn weigh_directive(&mut self, directive: &[u8]) {
        match split_word(directive) {
            (b"import", [b'<' | b'"', ..]) => self.objc = true,
            // Only C++ has headers without an extension.
            (b"include", [b'<', path @ .., b'>']) => self.cxx |= !path.contains(&b'.'),
            (b"include" | b"define" | b"undef" | b"pragma", _) => {}
            (b"if" | b"ifdef" | b"ifndef" | b"elif" | b"else" | b"endif" | b"error", _) => {}
            _ => return self.foreign_lines += 1,
        }
        self.c_lines += 1;
    }
}

pub(crate) fn evidence(text: &str) -> DialectEvidence {
    let bytes = &text.as_bytes()[..text.len().min(SAMPLE)];
    let mut evidence =
        DialectEvidence { cxx: has_cxx_mode_line(text), ..DialectEvidence::default() };
    let mut at = 0;
    while at < bytes.len() && !(evidence.cxx && evidence.objc) {
        let start = scan::blanks(bytes, at);
        let (end, next) = code_on_line(bytes, start);
        evidence.c_lines += usize::from(end == start && scan::byte(bytes, end) == b'/');
        evidence.weigh(bytes[start..end].trim_ascii_end());
        at = next;
    }
    evidence
}

/// Where the code from `at` ends, at a comment or a line end, and where code resumes.
fn code_on_line(bytes: &[u8], mut at: usize) -> (usize, usize) {
    while let Some(length) = memchr3(b'\n', b'\r', b'/', &bytes[at..]) {
        let end = at + length;
        if bytes[end] != b'/' {
            return (end, end + 1);
        }
        // A glob such as `src/*.c` opens no comment.
        let follows_word = bytes[..end].last().is_some_and(|&byte| is_word_byte(byte));
        match (!follows_word).then(|| scan::comment(bytes, end)).flatten() {
            Some(next) => return (end, next),
            None => at = end + 1,
        }
    }
    (bytes.len(), bytes.len())
}

/// Whether the first line has Emacs's `-*- C++ -*-`.
pub(crate) fn has_cxx_mode_line(text: &str) -> bool {
    let start = &text[..text.floor_char_boundary(160)];
    let line = &start[..memchr2(b'\n', b'\r', start.as_bytes()).unwrap_or(start.len())];
    line.split("-*-").nth(1).is_some_and(|mode| mode.contains("C++") || mode.contains("c++"))
}

/// The first word, and what follows it and any blanks.
fn split_word(line: &[u8]) -> (&[u8], &[u8]) {
    let length = line.iter().take_while(|&&byte| is_word_byte(byte)).count();
    (&line[..length], line[length..].trim_ascii_start())
}

fn is_objc_keyword(word: &[u8]) -> bool {
    matches!(word, b"interface" | b"implementation" | b"protocol" | b"class" | b"import")
}

/// Whether a line that begins with `word` is C++. In C these words are ordinary names.
fn begins_cxx(word: &[u8], rest: &[u8]) -> bool {
    let next = scan::byte(rest, 0);
    match word {
        b"template" => next == b'<',
        b"public" | b"protected" | b"private" => rest == b":",
        b"namespace" => next == b'{' || is_word_byte(next),
        b"class" | b"using" | b"virtual" | b"constexpr" | b"__interface" => is_word_byte(next),
        b"extern" => rest.starts_with(b"\"C++\""),
        b"enum" => rest.starts_with(b"class "),
        b"static" | b"inline" => rest.starts_with(b"constexpr ") || rest.starts_with(b"namespace "),
        b"struct" => matches!(split_word(rest).1, [b':', ..]) && !rest.ends_with(b";"),
        _ => false,
    }
}

/// Whether `line` has `a::b` before any string. Inline assembly has its colons after one.
fn has_scope_operator(line: &[u8]) -> bool {
    memchr2(b':', b'"', line).is_some_and(|colon| match (&line[..colon], &line[colon..]) {
        ([.., before], [b':', b':', after, ..]) => {
            is_word_byte(*before) && is_word_byte(*after) && !line[..colon].ends_with(b"[[gnu")
        }
        _ => false,
    })
}

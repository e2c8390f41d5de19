//! The code cells of Jupyter notebooks, which are JSON strings.
//!
//! The file is indexed as it is written, so that lines are those that an editor and Git show. Its
//! Markdown cells count as comments, and all its other strings as strings.

use std::ops::Range;

use super::{Host, Parts, skip};
use crate::excerpt::Excerpt;
use crate::table::Syntax;
use crate::{Class, Language};

pub(crate) static NOTEBOOK: Host = Host { guests: KERNELS, own: Syntax::Unknown, split };

#[rustfmt::skip]
const KERNELS: &[&str] = &[
    "python", "julia", "r", "csharp", "cxx", "elixir", "golang", "groovy", "haskell", "java",
    "javascript", "kotlin", "powershell", "ruby", "rust", "scala", "sh", "sql", "swift", "typescript",
];

/// IPython's cell magics after which the cell is still Python.
const PYTHON_MAGICS: [&str; 4] = ["%%time", "%%capture", "%%prun", "%%debug"];

/// Cells lie no deeper than this, in any version of the format.
const MAX_DEPTH: usize = 4;

/// A JSON object that is being read.
#[derive(Default)]
struct Object<'a> {
    key: &'a str,
    cell_type: &'a str,
    /// The contents of the strings of its source.
    source: Vec<Range<usize>>,
}

fn split(text: &str) -> Parts {
    let (mut parts, mut code) = (Parts::default(), Excerpt::default());
    let (mut objects, mut depth) = (Vec::<Object>::new(), 0_usize);
    let (mut kernel, mut at) = ("python", 0);
    while let Some(&byte) = text.as_bytes().get(at) {
        let start = at;
        at += 1;
        match byte {
            b'{' => {
                depth += 1;
                objects.resize_with(depth.min(MAX_DEPTH), Object::default);
            }
            b'}' => {
                depth = depth.saturating_sub(1);
                for cell in objects.drain(depth.min(objects.len())..) {
                    add_cell(text, &cell, &mut code, &mut parts);
                }
            }
            b'"' => {
                let content = at..string_end(text, at);
                at = text.len().min(content.end + 1);
                let value = &text[content.clone()];
                let next = text.as_bytes().get(skip(text, at, |byte| byte.is_ascii_whitespace()));
                match &mut objects[..] {
                    _ if depth > MAX_DEPTH => {}
                    [.., object] if next == Some(&b':') => object.key = value,
                    [.., object] if object.key == "cell_type" => object.cell_type = value,
                    [.., object] if matches!(object.key, "source" | "input") => {
                        object.source.push(content);
                        continue;
                    }
                    [_, Object { key: "kernelspec", .. }, Object { key: "language", .. }]
                    | [_, Object { key: "language_info", .. }, Object { key: "name", .. }] => {
                        kernel = value
                    }
                    _ => {}
                }
                parts.token(Class::String, start, at);
            }
            b'a'..=b'z' => {
                at = skip(text, at, |byte| byte.is_ascii_alphanumeric());
                parts.token(Class::Directive, start, at);
            }
            _ => {}
        }
    }
    let kernel = if kernel.to_ascii_lowercase().starts_with("c++") { "cxx" } else { kernel };
    let language = Language::from_name(kernel).map(Language::name);
    parts.guests.extend(language.filter(|name| KERNELS.contains(name)).map(|name| (name, code)));
    parts
}

/// The offset of the quote that closes a string, or the end of the text.
fn string_end(text: &str, mut at: usize) -> usize {
    let bytes = text.as_bytes();
    while let Some(length) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) {
        if bytes[at + length] == b'"' {
            return at + length;
        }
        at += length + 2;
    }
    text.len()
}

fn add_cell(text: &str, cell: &Object, code: &mut Excerpt, parts: &mut Parts) {
    let first = cell.source.first().map_or("", |first| &text[first.clone()]);
    let is_foreign =
        first.starts_with("%%") && !PYTHON_MAGICS.iter().any(|magic| first.starts_with(magic));
    let mut previous_end = None;
    for string in &cell.source {
        if cell.cell_type != "code" {
            let class = if cell.cell_type.is_empty() { Class::String } else { Class::Comment };
            parts.token(class, string.start, string.end);
            continue;
        }
        // What JSON puts between two lines is no part of the code.
        parts.token(Class::Comment, previous_end.unwrap_or(string.start - 1), string.start);
        previous_end = Some(string.end);
        add_lines(text, string.clone(), is_foreign, code, parts);
    }
    if let Some(end) = previous_end {
        parts.token(Class::Comment, end, text.len().min(end + 1));
        code.insert("\n");
    }
}

/// Adds the content of a JSON `string` to `code`, apart from IPython's magics and shell commands.
fn add_lines(
    text: &str,
    string: Range<usize>,
    is_foreign: bool,
    code: &mut Excerpt,
    parts: &mut Parts,
) {
    let (text, mut at) = (&text[..string.end], string.start);
    let is_left_out = |line: usize| {
        let first = skip(text, line, |byte| byte == b' ');
        is_foreign || matches!(text.as_bytes()[first..], [b'%' | b'!', b'%' | b'a'..=b'z', ..])
    };
    let mut is_code = !is_left_out(at);
    while at < text.len() {
        let escape = skip(text, at, |byte| byte != b'\\');
        let (character, end) = unescape(text, escape);
        if is_code {
            code.copy(text, at..escape);
        }
        if let Some(character) = character {
            if is_code {
                code.replace(escape..end, character.encode_utf8(&mut [0; 4]));
            }
            if character.is_whitespace() {
                parts.token(Class::Comment, escape, end);
            }
            if character == '\n' {
                is_code = !is_left_out(end);
            }
        }
        at = end;
    }
}

/// The character of the escape at `start`, and the escape's end.
fn unescape(text: &str, start: usize) -> (Option<char>, usize) {
    let character = match text.as_bytes().get(start + 1) {
        Some(b'n') => '\n',
        Some(b'r') => '\r',
        Some(b't' | b'f' | b'b') => '\t',
        Some(&mark @ (b'"' | b'\\' | b'/')) => mark.into(),
        Some(b'u') => {
            let digits = text.get(start + 2..start + 6);
            let Some(code) = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok()) else {
                return (None, start + 2);
            };
            return (char::from_u32(code), start + 6);
        }
        _ => return (None, text.len().min(start + 1)),
    };
    (Some(character), start + 2)
}

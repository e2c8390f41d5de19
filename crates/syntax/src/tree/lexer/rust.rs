//! Rust's literals, lifetimes and nested comments.

use std::ops::Range;

use super::{Lexer, MAX_DEPTH, Sort};
use crate::Class;
use crate::grammar::scan;
use crate::reader::Reader;

/// How many lexemes may stand before a format string among the arguments of its macro.
const MAX_LEAD: usize = 256;

impl Lexer<'_> {
    pub(super) fn rust_block_comment(&mut self) {
        let (bytes, mut end, mut depth) = (self.text.as_bytes(), self.at + 2, 1usize);
        while depth > 0 && end < bytes.len() {
            (end, depth) = match bytes[end..] {
                [b'/', b'*', ..] => (end + 2, depth + 1),
                [b'*', b'/', ..] => (end + 2, depth - 1),
                _ => (end + 1, depth),
            };
        }
        self.comment(end);
    }

    pub(super) fn rust_string(&mut self, quote: usize) {
        let (bytes, mut at) = (self.text.as_bytes(), quote + 1);
        while let Some(found) = bytes.get(at..).and_then(|it| memchr::memchr2(b'"', b'\\', it)) {
            if bytes[at + found] == b'"' && self.expects_format() {
                return self.rust_format(at + found + 1);
            } else if bytes[at + found] == b'"' {
                return self.literal(Class::String, at + found + 1);
            }
            at += found + 2;
        }
        self.literal(Class::String, bytes.len());
    }

    /// Whether the string here is the argument that a macro such as `println!` takes for its format.
    fn expects_format(&self) -> bool {
        let lexemes = &self.out.lexemes;
        let word = |index: usize| lexemes.get(index).map_or("", |it| it.span.of(self.text));
        let Some(&(opener @ 2.., _)) = self.open.last() else { return false };
        if word(opener - 1) != "!" || opener + 1 != lexemes.len() && self.previous() != "," {
            return false;
        }
        let position = match word(opener - 2).trim_start_matches("debug_") {
            "format" | "format_args" | "print" | "println" | "eprint" | "eprintln" | "panic"
            | "todo" | "unimplemented" | "unreachable" | "anyhow" | "bail" => 0,
            "write" | "writeln" | "assert" | "ensure" => 1,
            "assert_eq" | "assert_ne" => 2,
            // Any number of fields may come first.
            "trace" | "debug" | "info" | "warn" | "error" => return true,
            _ => return false,
        };
        let next = |&at: &usize| Some(lexemes.get(at)?.after as usize);
        let lead = std::iter::successors(Some(opener + 1), next).take(MAX_LEAD);
        let (commas, last) =
            lead.fold((0, 0), |(sum, _), at| (sum + u32::from(word(at) == ","), at));
        commas == position && last >= lexemes.len()
    }

    /// Reads the format string from here to `end`, in which `{name}` and `{:name$}` are code.
    fn rust_format(&mut self, end: usize) {
        let names = captures(self.text, self.at..end);
        if names.is_empty() || self.open.len() + 2 >= MAX_DEPTH {
            return self.literal(Class::String, end);
        }
        let mut piece = self.at;
        self.open_group(Sort::Template, piece + 1);
        for (brace, name) in names {
            self.at = brace;
            self.open_group(Sort::Open, brace + 1);
            self.token(Class::String, piece, name.start);
            (self.at, piece) = (name.start, name.end);
            self.push(Sort::Name, name.end);
            self.close_group(name.end);
        }
        self.token(Class::String, piece, end);
        self.at = end;
        self.close_group(end);
    }

    /// Reads a character or a lifetime.
    pub(super) fn rust_quote(&mut self, quote: usize) {
        let (text, bytes) = (self.text, self.text.as_bytes());
        let second = scan::char_end(text, quote + 1);
        if bytes.get(quote + 1) == Some(&b'\\') {
            self.string(quote);
        } else if bytes.get(second) == Some(&b'\'') {
            self.literal(Class::String, second + 1);
        } else {
            self.rust_marked_word(Sort::Lifetime, quote + 1);
        }
    }

    /// Reads what the word `prefix` here begins, if that is a literal or a raw identifier.
    pub(super) fn rust_prefixed(&mut self, prefix: &str) -> bool {
        let start = self.at + prefix.len();
        let rest = &self.text.as_bytes()[start..];
        let hashes = rest.iter().take_while(|&&byte| byte == b'#').count();
        match (prefix, hashes, rest.get(hashes)) {
            ("b" | "c", 0, Some(b'"')) => self.rust_string(start),
            ("b", 0, Some(b'\'')) => self.string(start),
            ("r" | "br" | "cr", _, Some(b'"')) => {
                let closer = [b"\"", &rest[..hashes]].concat();
                let found = memchr::memmem::find(&rest[hashes + 1..], &closer);
                let end = found.map_or(self.text.len(), |it| start + it + 2 * closer.len());
                match self.expects_format() {
                    true => self.rust_format(end),
                    false => self.literal(Class::String, end),
                }
            }
            ("r", 1, Some(b'a'..=b'z')) => self.rust_marked_word(Sort::Name, start + 1),
            _ => return false,
        }
        true
    }

    fn rust_marked_word(&mut self, sort: Sort, word: usize) {
        let end = scan::word_end(self.text, word);
        if self.dialect.is_reserved(&self.text[word..end]) {
            self.token(Class::Keyword, word, end);
        }
        self.push(sort, end);
    }
}

/// The variables that the format string in `range` names, each with the brace of its field.
fn captures(text: &str, range: Range<usize>) -> Vec<(usize, Range<usize>)> {
    let bytes = &text.as_bytes()[..range.end];
    let (mut found, mut field, mut at) = (Vec::new(), None, range.start);
    while at < range.end {
        match (&bytes[at..], field) {
            ([b'{', b'{', ..], None) | ([b'\\', b'\\', ..], _) => at += 2,
            ([b'\\', b'u', b'{', ..], _) => at += 3,
            ([b'{', ..], _) => (field, at) = (Some(at), at + 1),
            ([b'}', ..], _) => (field, at) = (None, at + 1),
            ([first, ..], Some(brace)) if !first.is_ascii_digit() => {
                let end = scan::word_end(text, at);
                let is_name = match bytes.get(end) {
                    Some(b'}' | b':') => at == brace + 1,
                    next => next == Some(&b'$'),
                };
                let is_name = is_name && end > at && &text[at..end] != "self";
                found.extend(is_name.then_some((brace, at..end)));
                at = end.max(scan::char_end(text, at));
            }
            _ => at = scan::char_end(text, at),
        }
    }
    found
}

//! Rust's literals, lifetimes and nested comments.

use super::{Lexer, Sort};
use crate::Class;
use crate::grammar::scan;
use crate::reader::Reader;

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
            if bytes[at + found] == b'"' {
                return self.literal(Class::String, at + found + 1);
            }
            at += found + 2;
        }
        self.literal(Class::String, bytes.len());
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
                self.literal(Class::String, end);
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

//! Python's logical lines and formatted strings.

use super::{Lexer, Sort};
use crate::Class;
use crate::grammar::scan;

impl Lexer<'_> {
    pub(super) fn python_line_end(&mut self) {
        if self.floor == 0 && !self.open.is_empty() && self.is_before_definition() {
            self.close_down_to(0);
        }
        self.at += 1;
        if self.open.is_empty() {
            self.starts_line = true;
            self.indentation();
        }
    }

    pub(super) fn indentation(&mut self) {
        self.indent = 0;
        loop {
            self.indent = match self.rest().first() {
                Some(b' ') => self.indent.saturating_add(1),
                Some(b'\t') => self.indent.saturating_add(8 - self.indent % 8),
                _ => return,
            };
            self.at += 1;
        }
    }

    /// Whether a line ends here before a `def` or `class`, which ends an unclosed bracket.
    fn is_before_definition(&self) -> bool {
        let [b'\n' | b'\r', rest @ ..] = self.rest() else { return false };
        let line = &rest[rest.iter().take_while(|byte| matches!(byte, b' ' | b'\t')).count()..];
        line.starts_with(b"def ") || line.starts_with(b"class ") || line.starts_with(b"async def ")
    }

    /// Reads the string that the word `prefix` here begins, if it begins one.
    pub(super) fn python_prefixed(&mut self, prefix: &str) -> bool {
        let quote = self.at + prefix.len();
        let is_prefix = self.text.as_bytes()[quote] != b'#'
            && prefix.bytes().all(|letter| b"rbuftRBUFT".contains(&letter));
        if is_prefix && prefix.contains(['f', 'F', 't', 'T']) && self.has_room() {
            self.formatted(scan::quotes(self.text, quote), prefix);
        } else if is_prefix {
            self.string(quote);
        }
        is_prefix
    }

    /// Reads an f-string or t-string, whose braces hold code.
    fn formatted(&mut self, quotes: &str, prefix: &str) {
        // A format such as `!r:>8` is part of the string, and may hold fields of its own.
        let ends_field = |lexer: &Lexer| match lexer.rest() {
            [b'!', b'=', ..] => false,
            [b'!' | b':', ..] => lexer.open.len() == lexer.floor + 1,
            _ => lexer.is_before_definition(),
        };
        let mut piece = self.at;
        self.open_group(Sort::Template, piece + prefix.len() + quotes.len());
        let (is_raw, mut open_formats) = (prefix.contains(['r', 'R']), 0_usize);
        loop {
            self.at = match self.rest() {
                [] => break,
                [b'\n' | b'\r', ..] if quotes.len() == 1 => break,
                rest if rest.starts_with(quotes.as_bytes()) => {
                    self.at += quotes.len();
                    break;
                }
                [b'{', b'{', ..] => self.at + 2,
                [b'\\', b'N', b'{', ..] if !is_raw => self.at + 3,
                [b'\\', b'{', ..] => self.at + 1,
                [b'\\', ..] => scan::char_end(self.text, self.at + 1),
                [b'{', ..] => {
                    self.token(Class::String, piece, self.at);
                    open_formats += usize::from(self.embedded_code(ends_field));
                    piece = self.at;
                    self.at
                }
                // Like the brace that opens a field, it is code, so that brackets pair there.
                [b'}', ..] if open_formats > 0 => {
                    self.token(Class::String, piece, self.at);
                    (piece, open_formats) = (self.at + 1, open_formats - 1);
                    piece
                }
                _ => self.at + 1,
            };
        }
        self.token(Class::String, piece, self.at);
        self.close_group(self.at);
    }
}

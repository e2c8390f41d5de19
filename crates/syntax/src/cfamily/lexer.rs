//! Text to tokens for the caller, and to lexemes for the parser.

use super::directive::Macro;
use super::keyword::{self, Reach};
use super::lexeme::{Gap, Tag};
use super::stream::Stream;
use super::{Grammar, scan};
use crate::{Class, Span, Token};

pub(super) struct Lexer<'a> {
    pub(super) text: &'a str,
    pub(super) grammar: Grammar,
    pub(super) tokens: &'a mut Vec<Token>,
    pub(super) stream: &'a mut Stream,
    pub(super) macros: &'a mut Vec<Macro>,
}

impl Lexer<'_> {
    pub(super) fn run(mut self) {
        let bytes = self.text.as_bytes();
        let mut at = 0;
        while let Some(&byte) = bytes.get(at) {
            at = match byte {
                b' ' | b'\t' => scan::blanks(bytes, at + 1),
                b'\n' | b'\r' => {
                    self.stream.widen_gap(Gap::NewLine);
                    scan::blanks(bytes, at + 1)
                }
                b'a'..=b'z' | b'A'..=b'Z' | b'_' | b'$' => self.code_word(at),
                b'0'..=b'9' => self.code_number(at),
                b'.' if scan::byte(bytes, at + 1).is_ascii_digit() => self.code_number(at),
                b'"' | b'\'' => self.code_quote(at),
                b'/' => self.comment(at).unwrap_or_else(|| self.operator(at)),
                b'(' => self.stream.open(Tag::OpenParen, at),
                b'[' => self.stream.open(Tag::OpenBracket, at),
                b'{' => self.stream.open(Tag::OpenBrace, at),
                b')' => self.stream.close(Tag::OpenParen, at),
                b']' => self.stream.close(Tag::OpenBracket, at),
                b'}' => self.stream.close_brace(bytes, at),
                b',' => self.stream.push(Tag::Comma, at, at + 1),
                b';' => self.stream.semicolon(at),
                b'#' if self.stream.is_at_line_start() => self.directive(at),
                b'@' => self.at_sign(at),
                b'\\' | b'#' | b'`' | 0..b' ' | 0x7F => at + 1,
                0x80.. => match self.text[at..].chars().next() {
                    Some(mark) if !mark.is_alphanumeric() => at + mark.len_utf8(),
                    _ => self.code_word(at),
                },
                _ => self.operator(at),
            };
            // Half of all lexemes have one space after them, which is not worth a branch.
            at += usize::from(scan::byte(bytes, at) == b' ');
        }
        self.stream.finish();
    }

    /// Records a token and returns its end.
    #[inline]
    pub(super) fn token(&mut self, class: Class, start: usize, end: usize) -> usize {
        self.tokens.push(Token { span: Span::new(start, end), class });
        end
    }

    #[inline]
    pub(super) fn comment(&mut self, at: usize) -> Option<usize> {
        let end = scan::comment(self.text.as_bytes(), at)?;
        Some(self.token(Class::Comment, at, end))
    }

    #[inline]
    pub(super) fn number(&mut self, at: usize) -> usize {
        self.token(Class::Number, at, scan::number(self.text, at))
    }

    /// Reads the string or character at `at`, unless that is a stray apostrophe.
    pub(super) fn quote(&mut self, at: usize) -> Option<usize> {
        let bytes = self.text.as_bytes();
        let end =
            if bytes[at] == b'"' { scan::string(bytes, at) } else { scan::character(bytes, at)? };
        Some(self.token(Class::String, at, end))
    }

    /// Reads an identifier, a keyword, or a literal with a prefix. Returns its tag and end.
    #[inline(always)]
    pub(super) fn word(&mut self, start: usize) -> (Tag, usize) {
        let bytes = self.text.as_bytes();
        let end = scan::word(self.text, start);
        if let Some(keyword) = keyword::find(&bytes[start..], end - start) {
            return (self.keyword(keyword, start, end), end);
        }
        if matches!(scan::byte(bytes, end), b'"' | b'\'') {
            return self.word_before_quote(start, end);
        }
        (Tag::Word, end)
    }

    #[inline]
    fn keyword(&mut self, keyword: &keyword::Keyword, start: usize, end: usize) -> Tag {
        if keyword.is_reserved_in(self.grammar.dialect) {
            self.token(Class::Keyword, start, end);
            return keyword.tag;
        }
        let next = scan::byte(self.text.as_bytes(), end);
        match keyword.reach {
            Reach::Extension => keyword.tag,
            // In Objective-C++, but not as the selector of `[object class]`.
            Reach::OnlyCxx if self.grammar.has_cxx && next != b']' => {
                self.token(Class::Directive, start, end);
                keyword.tag
            }
            _ => Tag::Word,
        }
    }

    #[cold]
    fn word_before_quote(&mut self, start: usize, quote: usize) -> (Tag, usize) {
        let bytes = self.text.as_bytes();
        match scan::prefixed_literal(bytes, start, quote) {
            Some(end) => (Tag::Literal, self.token(Class::String, start, end)),
            // The apostrophe of "don't" opens nothing.
            None if bytes[quote] == b'\'' => (Tag::Punctuation, quote + 1),
            None => (Tag::Word, quote),
        }
    }

    #[inline(always)]
    fn code_word(&mut self, at: usize) -> usize {
        let (tag, end) = self.word(at);
        self.stream.push(tag, at, end)
    }

    fn code_number(&mut self, at: usize) -> usize {
        let end = self.number(at);
        self.stream.literal(at, end)
    }

    fn code_quote(&mut self, at: usize) -> usize {
        self.quote(at).map_or(at + 1, |end| self.stream.literal(at, end))
    }

    #[inline]
    fn operator(&mut self, at: usize) -> usize {
        match scan::operator(self.text.as_bytes(), at) {
            (Tag::Less, _) => self.stream.less(at),
            (Tag::Greater, _) => self.stream.greater(at),
            (tag, length) => self.stream.push(tag, at, at + length),
        }
    }

    fn at_sign(&mut self, at: usize) -> usize {
        let (tag, end) = self.objc_keyword(at);
        self.stream.push(tag, at, end)
    }

    /// Reads what an `@` begins. Returns its tag and end.
    pub(super) fn objc_keyword(&mut self, at: usize) -> (Tag, usize) {
        let bytes = self.text.as_bytes();
        if !self.grammar.has_objc() {
            return (Tag::Punctuation, at + 1);
        }
        if scan::byte(bytes, at + 1) == b'"' {
            return (Tag::Literal, self.token(Class::String, at, scan::string(bytes, at + 1)));
        }
        let end = scan::word(self.text, at + 1);
        match keyword::after_at_sign(&bytes[at + 1..end]) {
            Some(tag) => (tag, self.token(Class::Directive, at, end)),
            None => (Tag::Punctuation, at + 1),
        }
    }
}

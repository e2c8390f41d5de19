//! Splits a file into lexemes with paired brackets, and finds its tokens.

mod python;
mod rust;
mod script;

use foldhash::HashSet;

use super::Dialect;
use crate::grammar::scan;
use crate::reader::Reader;
use crate::{AnalysisFailure, Class, Span, Token};

/// Brackets that are nested deeper than this are not paired.
const MAX_DEPTH: usize = 200;

/// Bounds the memory that a file takes. Lexemes beyond this many are not kept.
const MAX_LEXEMES: usize = 4 << 20;

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Sort {
    Name,
    /// A name that the parser has taken for a keyword.
    Directive,
    Keyword,
    Number,
    Text,
    Mark,
    /// A bracket whose `after` is known.
    Open,
    /// Rust's `'a`.
    Lifetime,
    /// Opens a string with code in it, whose parts are in braces.
    Template,
    /// Opens a JSX element: its name, its attributes and its children follow.
    Element,
    End,
}

#[derive(Clone, Copy)]
pub(super) struct Lexeme {
    pub(super) sort: Sort,
    /// In Python, only a logical line counts.
    pub(super) starts_line: bool,
    /// The indentation of a Python line.
    pub(super) indent: u16,
    pub(super) span: Span,
    /// The index after this lexeme or, for one that opens a group, after its closer.
    pub(super) after: u32,
}

#[derive(Default)]
pub(super) struct Lexed {
    pub(super) lexemes: Vec<Lexeme>,
    pub(super) tokens: Vec<Token>,
    pub(super) errors: usize,
    pub(super) failure: Option<AnalysisFailure>,
}

struct Lexer<'a> {
    dialect: Dialect,
    text: &'a str,
    at: usize,
    out: Lexed,
    /// The groups that are open, each with its first byte.
    open: Vec<(usize, u8)>,
    /// How many of `open` lie outside the code that is embedded in a string or an element.
    floor: usize,
    starts_line: bool,
    indent: u16,
    /// The offsets of `<` that turned out to open no element.
    not_elements: HashSet<usize>,
    /// How many bytes were read in vain, as elements or regular expressions.
    wasted: usize,
}

pub(super) fn lex(dialect: Dialect, text: &str) -> Lexed {
    let mut lexer = Lexer {
        dialect,
        text,
        at: text.len() - text.trim_start_matches('\u{FEFF}').len(),
        out: Lexed::default(),
        open: Vec::new(),
        floor: 0,
        starts_line: true,
        indent: 0,
        not_elements: HashSet::default(),
        wasted: 0,
    };
    lexer.out.lexemes.reserve((text.len() / 6).min(MAX_LEXEMES));
    if dialect.is_pythonic() {
        lexer.indentation();
    } else if matches!(lexer.rest(), [b'#', b'!', next, ..] if *next != b'[') {
        lexer.comment(scan::line_end(text, lexer.at));
    }
    while lexer.at < text.len() {
        lexer.lexeme();
    }
    lexer.close_down_to(0);
    lexer.out
}

impl<'a> Lexer<'a> {
    fn rest(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Reads one lexeme, comment or run of blanks.
    fn lexeme(&mut self) {
        use Dialect::*;
        let (text, start, rest) = (self.text, self.at, self.rest());
        match (rest[0], self.dialect) {
            (b' ' | b'\t' | b'\x0C', _) => {
                self.at += 1 + rest[1..].iter().take_while(|&&byte| byte == rest[0]).count();
            }
            (b'\n' | b'\r', Python | Starlark | Blueprint) => self.python_line_end(),
            (b'\n' | b'\r', _) => (self.at, self.starts_line) = (start + 1, true),
            (b'a'..=b'z' | b'A'..=b'Z' | b'_', _) | (b'$', Java | Script) => self.word(start),
            (b'0'..=b'9', _) => self.number(),
            (b'(' | b'[' | b'{', _) => self.open_group(Sort::Open, start + 1),
            (b')', _) => self.close_bracket(b'('),
            (b']', _) => self.close_bracket(b'['),
            (b'}', _) => self.close_bracket(b'{'),
            (b',' | b';', _) => self.push(Sort::Mark, start + 1),
            (b'"', Rust) => self.rust_string(start),
            (b'\'', Rust) => self.rust_quote(start),
            (b'"' | b'\'', _) => self.string(start),
            (b'`', Go) => {
                let end = memchr::memchr(b'`', &rest[1..]).map_or(text.len(), |it| start + it + 2);
                self.literal(Class::String, end);
            }
            (b'`', Script) => self.template(),
            (b'#', Python | Starlark) => self.comment(scan::line_end(text, start)),
            (b'#', Script) if self.name_end(start + 1) > start + 1 => self.word(start + 1),
            (b'/', Rust) if rest.starts_with(b"/*") => self.rust_block_comment(),
            (b'/', Go | Rust | Java | Script | Blueprint)
                if let Some(end) = scan::slash_comment_end(text, start) =>
            {
                self.comment(end)
            }
            (b'/', Script) if let Some(end) = self.regex_end() => self.literal(Class::String, end),
            (b'<', Script) if self.try_element() => {}
            (b'\\', Python | Starlark) if matches!(rest, [_, b'\n' | b'\r', ..]) => {
                self.at = scan::char_end(text, start + 1);
            }
            (0x80.., _) if scan::word_end(text, start) > start => self.word(start),
            (0x80.., _) if text[start..].starts_with(char::is_whitespace) => {
                self.at = scan::char_end(text, start);
            }
            _ => self.push(Sort::Mark, self.operator_end()),
        }
    }

    /// `>` always stands alone, since it may close type arguments.
    fn operator_end(&self) -> usize {
        let length = match (self.rest(), self.dialect) {
            (
                [b'=' | b'!', b'=', b'=', ..] | [b'.', b'.', b'.', ..] | [b'<', b'<', b'=', ..],
                _,
            ) => 3,
            ([b'.', b'.', b'=', ..], Dialect::Rust) => 3,
            ([b'.', b'.', ..], Dialect::Rust) | ([b'<', b'-', ..], Dialect::Go) => 2,
            ([b'?', b'.', b'0'..=b'9', ..], _) => 1,
            ([b'?', b'.' | b'?', ..], Dialect::Script) => 2,
            ([b':', b':', ..], Dialect::Rust | Dialect::Java) => 2,
            ([b':', b'=', ..], Dialect::Go | Dialect::Python) => 2,
            (
                [b'+', b'+', ..] | [b'-', b'-', ..],
                Dialect::Go | Dialect::Java | Dialect::Script,
            ) => 2,
            ([b'&', b'&', ..] | [b'|', b'|', ..] | [b'=' | b'-', b'>', ..], _) => 2,
            ([b'=' | b'!' | b'<' | b'+' | b'-' | b'*' | b'/', b'=', ..], _) => 2,
            ([b'%' | b'&' | b'|' | b'^', b'=', ..], _) => 2,
            _ => return scan::char_end(self.text, self.at),
        };
        self.at + length
    }

    /// The end of the identifier at `start`, which in Java and JavaScript may contain `$`.
    fn name_end(&self, start: usize) -> usize {
        let mut end = scan::word_end(self.text, start);
        while self.text.as_bytes().get(end) == Some(&b'$')
            && matches!(self.dialect, Dialect::Java | Dialect::Script)
        {
            end = scan::word_end(self.text, end + 1);
        }
        end
    }

    fn word(&mut self, start: usize) {
        let end = self.name_end(start);
        let word = &self.text[start..end];
        if word.len() <= 2 && matches!(self.text.as_bytes().get(end), Some(b'"' | b'\'' | b'#')) {
            let is_literal = match self.dialect {
                Dialect::Rust => self.rust_prefixed(word),
                dialect => dialect.is_pythonic() && self.python_prefixed(word),
            };
            if is_literal {
                return;
            }
        }
        if self.dialect.is_reserved(word) {
            self.token(Class::Keyword, start, end);
            self.push(Sort::Keyword, end);
        } else {
            self.push(Sort::Name, end);
        }
    }

    fn number(&mut self) {
        // In Rust, `pair.0.1` is two fields.
        let is_field = self.dialect == Dialect::Rust && self.previous() == ".";
        let end = if is_field { scan::word_end } else { scan::number_end };
        self.literal(Class::Number, end(self.text, self.at));
    }

    /// Reads a literal that begins here and has its quotes at `quote`.
    fn string(&mut self, quote: usize) {
        let end = scan::string_end(self.text, quote).unwrap_or_else(|end| {
            self.out.errors += 1;
            end
        });
        self.literal(Class::String, end);
    }

    fn literal(&mut self, class: Class, end: usize) {
        self.token(class, self.at, end);
        self.push(if class == Class::Number { Sort::Number } else { Sort::Text }, end);
    }

    fn comment(&mut self, end: usize) {
        self.token(Class::Comment, self.at, end);
        self.at = end;
    }

    fn token(&mut self, class: Class, start: usize, end: usize) {
        if start < end {
            self.out.tokens.push(Token { span: Span::new(start, end), class });
        }
    }

    fn previous(&self) -> &'a str {
        self.out.lexemes.last().map_or("", |lexeme| lexeme.span.of(self.text))
    }

    /// Adds the lexeme from here to `end`, and moves there.
    fn push(&mut self, sort: Sort, end: usize) {
        let lexemes = &mut self.out.lexemes;
        if lexemes.len() < MAX_LEXEMES {
            let (span, after) = (Span::new(self.at, end), lexemes.len() as u32 + 1);
            let Lexer { starts_line, indent, .. } = *self;
            lexemes.push(Lexeme { sort, starts_line, indent, span, after });
        } else {
            self.out.failure = Some(AnalysisFailure::OverBudget);
        }
        (self.at, self.starts_line) = (end, false);
    }

    fn has_room(&mut self) -> bool {
        if self.open.len() >= MAX_DEPTH {
            self.out.failure = Some(AnalysisFailure::TooDeep);
        }
        self.open.len() < MAX_DEPTH
    }

    fn open_group(&mut self, sort: Sort, end: usize) {
        if !self.has_room() {
            return self.push(Sort::Mark, end);
        }
        self.open.push((self.out.lexemes.len(), self.rest()[0]));
        self.push(sort, end);
    }

    /// Ends the innermost group with a closer from here to `end`, which may be empty.
    fn close_group(&mut self, end: usize) {
        self.push(Sort::Mark, end);
        let after = self.out.lexemes.len() as u32;
        if let Some(opener) = self.open.pop().and_then(|it| self.out.lexemes.get_mut(it.0)) {
            opener.after = after;
        }
    }

    /// Closes the groups above `depth`, each as a syntax error.
    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            self.out.errors += 1;
            self.close_group(self.at);
        }
    }

    fn close_bracket(&mut self, opener: u8) {
        // Braces matter most, so one also closes what was left open within it.
        let brace = self.open[self.floor..].iter().rposition(|it| it.1 == b'{');
        if let Some(brace) = brace.filter(|_| opener == b'{') {
            self.close_down_to(self.floor + brace + 1);
        }
        match self.open[self.floor..].last() {
            Some(&(_, innermost)) if innermost == opener => self.close_group(self.at + 1),
            _ => self.push(Sort::Mark, self.at + 1),
        }
    }

    /// Reads the `{` here and the code after it, up to the matching `}` or until `is_over`.
    /// Returns whether that `}` is still to come.
    fn embedded_code(&mut self, is_over: fn(&Lexer) -> bool) -> bool {
        let floor = std::mem::replace(&mut self.floor, self.open.len());
        self.open_group(Sort::Open, self.at + 1);
        while self.open.len() > self.floor && self.at < self.text.len() && !is_over(self) {
            self.lexeme();
        }
        let is_open = self.open.len() > self.floor;
        while self.open.len() > self.floor {
            self.close_group(self.at);
        }
        self.floor = floor;
        is_open
    }
}

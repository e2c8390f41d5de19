//! A file as a list of lexemes, with its brackets paired.

use std::sync::{Arc, OnceLock};

use fathom_syntax::{Class, Kind, Span};

use super::heads::Extension;
use super::imports::Imports;
use super::rules::ScopeRules;
use crate::{Definition, File};

const NONE: u32 = u32::MAX;

/// An operator comes before its prefixes, so that the longest match wins.
#[rustfmt::skip]
const OPERATORS: &[&str] = &[
    "===", "!==", "?->", "...", "<<=", "||=", "&&=", "??=", "**=", "//=",
    "::", "->", "=>", "?.", "&.", ":=", "==", "!=", "<=", ">=", "++", "--", "..", "&&", "||", "!!",
    "+=", "-=", "*=", "/=", "%=", "|=", "&=", "^=", "=~",
];

/// Per-file tables, each built on first use.
#[derive(Default)]
pub(crate) struct Tables {
    lexemes: OnceLock<Vec<Lexeme>>,
    namespaces: OnceLock<Vec<u32>>,
    pub(super) imports: OnceLock<Imports>,
    pub(super) extensions: OnceLock<Vec<Extension>>,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Tag {
    Name,
    Keyword,
    Literal,
    /// The path of an import.
    Include,
    Mark,
}

#[derive(Clone, Copy)]
struct Lexeme {
    span: Span,
    /// For an opening bracket, its closer. For a `<` or `>` around type arguments, the other.
    partner: u32,
    /// The enclosing opening bracket.
    outer: u32,
    tag: Tag,
    starts_line: bool,
}

/// A view of a file's lexemes. An index out of range reads as empty, including one that wrapped
/// below 0.
#[derive(Clone, Copy)]
pub(crate) struct Code<'a> {
    pub(crate) file: &'a Arc<File>,
    pub(super) rules: &'static ScopeRules,
    lexemes: &'a [Lexeme],
}

pub(crate) fn before(index: usize) -> usize {
    index.wrapping_sub(1)
}

impl<'a> Code<'a> {
    pub(crate) fn of(file: &'a Arc<File>) -> Code<'a> {
        let rules = ScopeRules::of(file.language);
        Code { file, rules, lexemes: file.scoped.lexemes.get_or_init(|| read(file, rules)) }
    }

    pub(crate) fn len(self) -> usize {
        self.lexemes.len()
    }

    pub(crate) fn span(self, index: usize) -> Span {
        let end = Span::new(self.file.text.len(), self.file.text.len());
        self.lexemes.get(index).map_or(end, |lexeme| lexeme.span)
    }

    pub(crate) fn at(self, index: usize) -> &'a str {
        self.span(index).of(&self.file.text)
    }

    pub(crate) fn is(self, index: usize, tag: Tag) -> bool {
        self.lexemes.get(index).is_some_and(|lexeme| lexeme.tag == tag)
    }

    pub(super) fn is_word(self, index: usize) -> bool {
        self.is(index, Tag::Name) || self.is(index, Tag::Keyword)
    }

    pub(super) fn is_accessor(self, index: usize) -> bool {
        self.rules.accessors.contains(&self.at(index))
    }

    pub(super) fn starts_line(self, index: usize) -> bool {
        self.lexemes.get(index).is_none_or(|lexeme| lexeme.starts_line)
    }

    /// The first lexeme that ends after `offset`.
    pub(crate) fn index_at(self, offset: u32) -> usize {
        self.lexemes.partition_point(|lexeme| lexeme.span.end <= offset)
    }

    /// The closer of the opening bracket at `index`; for any other lexeme, `index` itself.
    pub(crate) fn close(self, index: usize) -> usize {
        let opens = self.is(index, Tag::Mark) && matches!(self.at(index), "(" | "[" | "{");
        if opens { (self.lexemes[index].partner as usize).min(self.len()) } else { index }
    }

    /// The opening bracket around a lexeme. A closing bracket lies within its own.
    pub(super) fn open(self, index: usize) -> Option<usize> {
        self.lexemes.get(index).filter(|it| it.outer != NONE).map(|it| it.outer as usize)
    }

    /// The lexemes from `first` to the end of its group, skipping the inside of nested groups.
    pub(crate) fn level(self, first: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(first), move |&index| self.close(index).checked_add(1))
            .take_while(move |&index| !matches!(self.at(index), ")" | "]" | "}" | ""))
    }

    /// The partner of the lexeme at `index`, if that is the `mark` and has one.
    fn partner(self, index: usize, mark: &str) -> Option<usize> {
        let lexeme = self.lexemes.get(index).filter(|it| it.partner != NONE)?;
        (self.at(index) == mark).then_some(lexeme.partner as usize)
    }

    /// The index after the type arguments at `index`, or `index` if there are none.
    pub(crate) fn after_generics(self, index: usize) -> usize {
        self.partner(index, "<").map_or(index, |close| close + 1)
    }

    /// The index before the type arguments that end at `index`, or `index` if there are none.
    pub(super) fn before_generics(self, index: usize) -> usize {
        self.partner(index, ">").map_or(index, before)
    }

    /// The last name of a path such as `a.b.C` that begins at `first`.
    pub(super) fn path_end(self, first: usize) -> Option<usize> {
        let first = first + usize::from(self.is_accessor(first));
        let next = |&at: &usize| (self.is_accessor(at + 1) && self.is_word(at + 2)).then(|| at + 2);
        std::iter::successors(self.is_word(first).then_some(first), next).last()
    }

    /// The symbol whose name is the lexeme at `index`.
    pub(crate) fn definition(self, index: usize) -> Option<Definition> {
        Some(Definition::of_symbol(self.file, self.file.symbol_at(self.span(index).start)?))
    }
}

/// The names of the namespace that `offset` lies in, the outermost first.
pub(super) fn namespace_at(file: &File, offset: u32) -> Vec<&str> {
    let namespaces = file.scoped.namespaces.get_or_init(|| {
        let symbols = (0..).zip(&file.symbols);
        symbols.filter(|(_, it)| it.kind == Kind::Namespace).map(|(index, _)| index).collect()
    });
    let symbols = namespaces.iter().filter_map(|&index| file.symbol(index));
    // A namespace without a body reaches to the end of the file.
    let earlier = symbols.take_while(|it| it.name.end <= offset);
    let around =
        earlier.filter(|it| offset < it.extent.end || !it.extent.of(&file.text).ends_with('}'));
    let written = around.flat_map(|it| [it.qualifier.as_deref(), Some(it.name_in(&file.text))]);
    written
        .flatten()
        .flat_map(|it| it.split([':', '.', '\\']))
        .filter(|it| !it.is_empty())
        .collect()
}

fn read(file: &File, rules: &ScopeRules) -> Vec<Lexeme> {
    let (text, mut tokens) = (&file.text, file.tokens.iter().peekable());
    // The brackets that are open, and the `<` that may still turn out to open type arguments.
    let (mut lexemes, mut open, mut angles): (Vec<Lexeme>, Vec<u32>, Vec<u32>) = Default::default();
    let (mut at, mut starts_line) = (0, true);
    while let Some(first) = text.get(at..).and_then(|rest| rest.chars().next()) {
        let token = tokens.next_if(|token| token.span.start as usize <= at);
        let limit = tokens.peek().map_or(text.len(), |token| token.span.start as usize);
        let (tag, end) = match token {
            Some(token) => (tag_of(token.class), (token.span.end as usize).max(at)),
            None if first.is_whitespace() || rules.sigils.contains(first) => {
                starts_line |= matches!(first, '\n' | '\r');
                (None, at + first.len_utf8())
            }
            None => bare_lexeme(file, rules, &text[..limit], at, first),
        };
        let start = std::mem::replace(&mut at, end);
        let Some(tag) = tag.filter(|_| start < end) else { continue };
        let (index, outer) = (lexemes.len() as u32, open.last().copied().unwrap_or(NONE));
        let is_level = |angle: &mut u32| outer == NONE || *angle > outer;
        let mark = if tag == Tag::Mark { &text[start..end] } else { "" };
        if matches!(mark, ")" | "]" | "}" | ";" | "&&" | "||" | "==") {
            while angles.pop_if(is_level).is_some() {}
        }
        let mut partner = None;
        match mark {
            "(" | "[" | "{" => open.push(index),
            "<" => angles.push(index),
            ")" | "]" | "}" => partner = open.pop(),
            ">" => partner = angles.pop_if(is_level),
            _ => {}
        }
        partner.into_iter().for_each(|it| lexemes[it as usize].partner = index);
        let (span, partner) = (Span::new(start, end), partner.unwrap_or(NONE));
        lexemes.push(Lexeme { span, partner, outer, tag, starts_line });
        starts_line = false;
    }
    lexemes.shrink_to_fit();
    lexemes
}

fn tag_of(class: Class) -> Option<Tag> {
    match class {
        Class::Comment => None,
        Class::String | Class::Number => Some(Tag::Literal),
        Class::Include => Some(Tag::Include),
        Class::Directive | Class::Keyword => Some(Tag::Keyword),
    }
}

/// The tag and the end of a lexeme that no stored token covers.
fn bare_lexeme(
    file: &File,
    rules: &ScopeRules,
    text: &str,
    start: usize,
    first: char,
) -> (Option<Tag>, usize) {
    if !rules.is_name_part(first) {
        let is_pair = text.as_bytes().get(start + 1).is_some_and(u8::is_ascii_punctuation);
        let operator = OPERATORS.iter().find(|it| is_pair && text[start..].starts_with(**it));
        return (Some(Tag::Mark), start + operator.map_or(first.len_utf8(), |it| it.len()));
    }
    let end = rules.name_end(text, start);
    let tag = match first.is_ascii_digit() {
        true => Tag::Literal,
        false if file.language.is_reserved(&text[start..end]) => Tag::Keyword,
        false => Tag::Name,
    };
    (Some(tag), end)
}

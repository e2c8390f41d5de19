//! A file's lexemes, and ways to move among them.
//!
//! Positions are indexes of lexemes. Index 0 is a `;` sentinel that stops backward scans, and any
//! position past the end reads as [`Tag::End`].

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use fathom_syntax::cfamily::{self, Lexeme, Tag};
use fathom_syntax::{Kind, Span, Symbol};

use super::types::Bindings;
use crate::File;

pub(super) struct Lexemes {
    list: Vec<Lexeme>,
    /// For each lexeme, the enclosing opening bracket, or 0. A closer is inside its own group.
    outer: Vec<u32>,
    /// Each `>` that has a partner, with that `<`. Sorted.
    angles: Vec<(u32, u32)>,
    /// Each `(` with each comma at its own depth. Sorted.
    commas: OnceLock<Vec<(u32, u32)>>,
    /// The offset in the file of the text that was lexed.
    origin: u32,
    /// Whether the lexed text is a macro's definition.
    is_macro: bool,
}

impl Lexemes {
    fn of_file(file: &File) -> Lexemes {
        Lexemes::new(file, Span::new(0, file.text.len()), false)
    }

    /// The lexemes of a macro's definition, from its name on. A file's own lexemes omit directives.
    pub(super) fn of_macro(file: &File, definition: &Symbol) -> Lexemes {
        Lexemes::new(file, Span { start: definition.name.start, end: definition.extent.end }, true)
    }

    fn new(file: &File, span: Span, is_macro: bool) -> Lexemes {
        let mut list = cfamily::lexemes(file.language, span.of(&file.text));
        list.shrink_to_fit();
        let mut outer = Vec::with_capacity(list.len());
        let (mut open, mut angles) = (0, Vec::new());
        for (index, lexeme) in (0..).zip(&list) {
            outer.push(open);
            if lexeme.tag.opens() {
                open = index;
            } else if lexeme.tag.closes() {
                open = outer[open as usize];
            } else if let Some(greater) = lexeme.partner() {
                angles.push((greater as u32, index));
            }
        }
        angles.sort_unstable();
        Lexemes { list, outer, angles, commas: OnceLock::new(), origin: span.start, is_macro }
    }
}

/// A view of a file's lexemes, with the template arguments that are bound there.
#[derive(Clone, Copy)]
pub(super) struct Code<'a> {
    pub(super) file: &'a Arc<File>,
    pub(super) bindings: &'a Bindings,
    lexemes: &'a Lexemes,
}

impl<'a> Code<'a> {
    pub(super) fn of(file: &'a Arc<File>) -> Code<'a> {
        Code::within(file, file.cfamily.lexemes.get_or_init(|| Lexemes::of_file(file)))
    }

    pub(super) fn within(file: &'a Arc<File>, lexemes: &'a Lexemes) -> Code<'a> {
        Code { file, lexemes, bindings: Bindings::NONE }
    }

    pub(super) fn with(self, bindings: &'a Bindings) -> Code<'a> {
        Code { bindings, ..self }
    }

    pub(super) fn is_macro(self) -> bool {
        self.lexemes.is_macro
    }

    pub(super) fn len(self) -> usize {
        self.lexemes.list.len()
    }

    pub(super) fn tag(self, at: usize) -> Tag {
        self.lexemes.list.get(at).map_or(Tag::End, |lexeme| lexeme.tag)
    }

    pub(super) fn tag_before(self, at: usize) -> Tag {
        self.tag(at.saturating_sub(1))
    }

    pub(super) fn span(self, at: usize) -> Span {
        let Some(lexeme) = self.lexemes.list.get(at) else {
            return Span::new(self.file.text.len(), self.file.text.len());
        };
        let Span { start, end } = lexeme.span();
        Span { start: start + self.lexemes.origin, end: end + self.lexemes.origin }
    }

    pub(super) fn offset(self, at: usize) -> u32 {
        self.span(at).start
    }

    pub(super) fn text(self, at: usize) -> &'a str {
        self.span(at).of(&self.file.text)
    }

    pub(super) fn text_before(self, at: usize) -> &'a str {
        self.text(at.saturating_sub(1))
    }

    /// The kind of the symbol that the word at `at` declares, if any.
    pub(super) fn declares(self, at: usize) -> Option<Kind> {
        let index = self.file.symbol_at(self.offset(at)).filter(|_| self.tag(at) == Tag::Word)?;
        Some(self.file.symbol(index)?.kind)
    }

    /// The first lexeme that starts at `offset` or later.
    pub(super) fn index_from(self, offset: u32) -> usize {
        let offset = offset.saturating_sub(self.lexemes.origin);
        1 + self.lexemes.list[1..].partition_point(|lexeme| lexeme.start < offset)
    }

    /// The lexeme that starts at `offset`.
    pub(super) fn index_of(self, offset: u32) -> Option<usize> {
        let from = self.index_from(offset);
        // Synthesised closers are empty, and may start at the same offset.
        (from..self.len())
            .find(|&at| !self.text(at).is_empty())
            .filter(|&at| self.offset(at) == offset)
    }

    /// The opening bracket around `at`, or 0. For a closer that is its partner.
    pub(super) fn outer(self, at: usize) -> usize {
        self.lexemes.outer.get(at).map_or(0, |&outer| outer as usize)
    }

    /// The opening braces around `at`, from the inside out.
    pub(super) fn braces_around(self, at: usize) -> impl Iterator<Item = usize> + 'a {
        std::iter::successors(Some(self.outer(at)), move |&open| Some(self.outer(open)))
            .take_while(|&open| open != 0)
            .filter(move |&open| self.tag(open) == Tag::OpenBrace)
    }

    /// The closer for the bracket or `<` at `open`; for anything else, the end of the text.
    pub(super) fn closer(self, open: usize) -> usize {
        self.partner(open).unwrap_or(self.len())
    }

    fn partner(self, open: usize) -> Option<usize> {
        self.lexemes.list.get(open)?.partner().filter(|&partner| partner > open)
    }

    pub(super) fn inside(self, open: usize) -> Range<usize> {
        open + 1..self.closer(open)
    }

    /// The position after the lexeme, group or template arguments at `at`.
    pub(super) fn skip(self, at: usize) -> usize {
        match self.partner(at) {
            Some(partner) if self.tag(at) != Tag::Less || self.opens_arguments(at) => partner + 1,
            _ => at + 1,
        }
    }

    pub(super) fn skip_if(self, at: usize, tag: Tag) -> usize {
        if self.tag(at) == tag { self.skip(at) } else { at }
    }

    /// Whether `at` is a `<` that opens template arguments, unlike that of `a < b || c > d`.
    pub(super) fn opens_arguments(self, at: usize) -> bool {
        self.tag(at) == Tag::Less
            && self.partner(at).is_some_and(|greater| {
                let is_spaced = |at| self.span(at - 1).end < self.offset(at);
                self.tag_before(at) == Tag::Template
                    || self.tag(greater + 1) != Tag::Literal
                        && !(is_spaced(at) && is_spaced(at + 1) && is_spaced(greater))
            })
    }

    /// The start of the lexeme, group or template arguments that end at `last`.
    pub(super) fn start_of(self, last: usize) -> usize {
        match self.tag(last) {
            Tag::Greater => {
                let angles = &self.lexemes.angles;
                let place = angles.binary_search_by_key(&last, |it| it.0 as usize).ok();
                let less = place.map(|place| angles[place].1 as usize);
                less.filter(|&at| self.opens_arguments(at)).unwrap_or(last)
            }
            tag if tag.closes() => self.outer(last),
            _ => last,
        }
    }

    /// The word that ends at `last`, with or without template arguments.
    pub(super) fn word_ending_at(self, last: usize) -> Option<usize> {
        let word = match self.tag(last) {
            Tag::Greater => {
                Some(self.start_of(last)).filter(|&less| less < last)?.checked_sub(1)?
            }
            _ => last,
        };
        (self.tag(word) == Tag::Word).then_some(word)
    }

    /// The position after the word at `word` and its template arguments.
    pub(super) fn after_word(self, word: usize) -> usize {
        if self.opens_arguments(word + 1) { self.skip(word + 1) } else { word + 1 }
    }

    /// The last word of the qualified name that begins at `first`.
    pub(super) fn last_word(self, first: usize) -> Option<usize> {
        let mut word = self.skip_if(first, Tag::Scope);
        while self.tag(word) == Tag::Word {
            let end = self.after_word(word);
            let next = self.skip_if(end + 1, Tag::Template);
            if self.tag(end) != Tag::Scope || self.tag(next) != Tag::Word {
                return Some(word);
            }
            word = next;
        }
        None
    }

    /// The `::`, `.` or `->` before the name at `word`.
    pub(super) fn accessor_before(self, word: usize) -> Option<usize> {
        let is_marked = matches!(self.tag_before(word), Tag::Template | Tag::Tilde);
        let accessor = word.checked_sub(1 + usize::from(is_marked))?;
        let is_accessor = match self.tag(accessor) {
            Tag::Arrow => !self.begins_result(accessor),
            tag => tag == Tag::Scope || self.text(accessor) == ".",
        };
        is_accessor.then_some(accessor)
    }

    /// Whether the `->` at `arrow` begins a trailing return type.
    fn begins_result(self, arrow: usize) -> bool {
        match self.tag_before(arrow) {
            Tag::Qualifier | Tag::Specifier | Tag::Exceptions => true,
            Tag::CloseParen => {
                let head = self.start_of(self.outer(arrow - 1).saturating_sub(1));
                let follows_operand = matches!(
                    self.tag_before(head),
                    Tag::Word | Tag::CloseBracket | Tag::CloseParen
                );
                match self.tag(head) {
                    Tag::OpenBracket => !follows_operand,
                    _ => self.declares(head).is_some(),
                }
            }
            _ => false,
        }
    }

    /// The first lexeme of the qualified name whose last part is at `word`.
    pub(super) fn name_start(self, mut word: usize) -> usize {
        while let Some(scope) = self.accessor_before(word).filter(|&at| self.tag(at) == Tag::Scope)
        {
            match self.word_ending_at(scope - 1) {
                Some(earlier) => word = earlier,
                None => return scope,
            }
        }
        word
    }

    /// The starts of the lexemes and groups in `range`, at its own depth.
    pub(super) fn steps(self, range: Range<usize>) -> impl Iterator<Item = usize> + Clone + 'a {
        std::iter::successors(Some(range.start), move |&at| Some(self.skip(at)))
            .take_while(move |&at| at < range.end && !self.tag(at).closes())
    }

    /// The first lexeme from `at` on, at its depth, that is `wanted` or ends the statement.
    pub(super) fn seek(self, mut at: usize, wanted: impl Fn(Tag) -> bool) -> usize {
        while !wanted(self.tag(at)) && !self.tag(at).ends_statement() {
            at = self.skip(at);
        }
        at
    }

    /// How many arguments in the parentheses at `open` end before `at`.
    pub(super) fn arguments_before(self, open: usize, at: usize) -> usize {
        let commas = self.lexemes.commas.get_or_init(|| {
            let of_group = |open: usize| {
                let steps = self.steps(self.inside(open));
                let commas = steps.filter(move |&at| self.tag(at) == Tag::Comma);
                commas.map(move |comma| (open as u32, comma as u32))
            };
            (0..self.len())
                .filter(|&at| self.tag(at) == Tag::OpenParen)
                .flat_map(of_group)
                .collect()
        });
        let count = |end: usize| commas.partition_point(|&it| it < (open as u32, end as u32));
        count(at) - count(0)
    }

    /// Splits `range` at its top-level commas.
    pub(super) fn items(self, range: Range<usize>) -> Vec<Range<usize>> {
        let mut items = Vec::new();
        let mut start = range.start;
        for comma in self.steps(range.clone()).filter(|&at| self.tag(at) == Tag::Comma) {
            items.push(start..comma);
            start = comma + 1;
        }
        items.extend((start < range.end).then_some(start..range.end));
        items
    }

    /// The position after the statement that begins at `at`.
    pub(super) fn statement_end(self, mut at: usize) -> usize {
        let mut open_ifs = 0_usize;
        loop {
            at = match self.tag(at) {
                Tag::Conditional | Tag::For | Tag::Catch => {
                    open_ifs += usize::from(self.text(at) == "if");
                    at = self.skip_if(self.skip_if(at + 1, Tag::Specifier), Tag::OpenParen);
                    continue;
                }
                Tag::Prefix | Tag::Try => {
                    at += 1;
                    continue;
                }
                Tag::OpenBrace => self.skip(at),
                // A loop macro with its body.
                Tag::Word
                    if self.tag(at + 1) == Tag::OpenParen
                        && self.tag(self.skip(at + 1)) == Tag::OpenBrace =>
                {
                    self.skip(self.skip(at + 1))
                }
                _ => self.skip_if(self.seek(at, |_| false), Tag::Semicolon),
            };
            if open_ifs == 0 || self.text(at) != "else" {
                return at;
            }
            open_ifs -= 1;
        }
    }
}

//! A cursor over the lexemes, which the parsers of all the languages share.
//!
//! A rule makes nothing where its construct is missing, and never reads past the enclosing bracket.

use super::lexer::{Lexed, Lexeme, Sort};
use super::{Dialect, Node, Tag, Tree};
use crate::{Analysis, AnalysisFailure, Class, Span, Token};

/// Bounds the recursion of the rules, of which one bracket takes about three.
const MAX_DEPTH: usize = 640;

const END: Lexeme = Lexeme {
    sort: Sort::End,
    starts_line: true,
    indent: 0,
    span: Span { start: 0, end: 0 },
    after: 0,
};

pub(super) struct Parser<'a> {
    pub(super) dialect: Dialect,
    pub(super) text: &'a str,
    lexed: Lexed,
    pub(super) at: usize,
    /// The index of the closer of the enclosing group.
    limit: usize,
    /// The text of the current lexeme; empty at the limit.
    pub(super) word: &'a str,
    pub(super) sort: Sort,
    pub(super) nodes: Vec<Node>,
    /// The nodes that have no parent yet.
    pub(super) pending: Vec<u32>,
    depth: usize,
    /// How many lexemes were read by attempts that failed.
    wasted: usize,
    /// Set in the head of a statement, where a `{` opens its body rather than a literal.
    pub(super) is_in_head: bool,
    /// The names that the current Python function declares `global` or `nonlocal`.
    pub(super) outer_names: foldhash::HashSet<&'a str>,
}

impl<'a> Parser<'a> {
    pub(super) fn new(dialect: Dialect, text: &'a str, lexed: Lexed) -> Self {
        let limit = lexed.lexemes.len();
        let mut parser = Parser {
            dialect,
            text,
            lexed,
            at: 0,
            limit,
            word: "",
            sort: Sort::End,
            nodes: Vec::with_capacity(limit),
            pending: Vec::new(),
            depth: 0,
            wasted: 0,
            is_in_head: false,
            outer_names: Default::default(),
        };
        parser.seek(0);
        parser
    }

    pub(super) fn into_tree(self, analysis: &mut Analysis) -> Tree {
        let Lexed { lexemes, tokens, errors, failure } = self.lexed;
        let directives = lexemes.iter().filter(|lexeme| lexeme.sort == Sort::Directive);
        analysis.tokens.extend(tokens);
        analysis
            .tokens
            .extend(directives.map(|it| Token { span: it.span, class: Class::Directive }));
        analysis.tokens.sort_by_key(|token| token.span.start);
        let is_foreign = errors > 4 && errors > lexemes.len() / 12;
        analysis.failure = failure.or(is_foreign.then_some(AnalysisFailure::Unparsed));
        Tree { nodes: self.nodes }
    }

    pub(super) fn lexeme(&self, index: usize) -> &Lexeme {
        self.lexed.lexemes[..self.limit].get(index).unwrap_or(&END)
    }

    pub(super) fn word_at(&self, index: usize) -> &'a str {
        self.lexeme(index).span.of(self.text)
    }

    pub(super) fn peek(&self, ahead: usize) -> &'a str {
        self.word_at(self.at + ahead)
    }

    pub(super) fn is_name_at(&self, index: usize) -> bool {
        matches!(self.lexeme(index).sort, Sort::Name | Sort::Directive)
    }

    pub(super) fn is_name(&self) -> bool {
        matches!(self.sort, Sort::Name | Sort::Directive)
    }

    /// Whether the next lexeme is a name on the same line.
    pub(super) fn precedes_name(&self) -> bool {
        self.is_name_at(self.at + 1) && !self.lexeme(self.at + 1).starts_line
    }

    /// The index after the lexeme at `index`, or after the whole group that it opens.
    pub(super) fn after(&self, index: usize) -> usize {
        (self.lexeme(index).after as usize).max(index + 1).min(self.limit)
    }

    /// The indexes from here to the limit, without what lies inside groups.
    pub(super) fn level(&self) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(self.at), |&index| Some(self.after(index)))
            .take_while(|&index| index < self.limit)
    }

    /// Where the lexemes that were read end.
    pub(super) fn end(&self) -> u32 {
        self.lexed.lexemes.get(self.at.wrapping_sub(1)).map_or(0, |lexeme| lexeme.span.end)
    }

    pub(super) fn is_done(&self) -> bool {
        self.sort == Sort::End
    }

    pub(super) fn starts_line(&self) -> bool {
        self.lexeme(self.at).starts_line
    }

    /// Whether nothing stands between the current lexeme and the one before.
    pub(super) fn is_joined(&self) -> bool {
        self.lexeme(self.at.wrapping_sub(1)).span.end == self.lexeme(self.at).span.start
    }

    pub(super) fn seek(&mut self, index: usize) {
        self.at = index.min(self.limit);
        (self.word, self.sort) = (self.word_at(self.at), self.lexeme(self.at).sort);
    }

    /// Passes the current lexeme or group.
    pub(super) fn skip(&mut self) {
        self.seek(self.after(self.at));
    }

    /// Passes the current lexeme, which is a keyword if it is a word.
    pub(super) fn bump(&mut self) {
        if self.sort == Sort::Name {
            self.lexed.lexemes[self.at].sort = Sort::Directive;
        }
        self.skip();
    }

    pub(super) fn eat(&mut self, word: &str) -> bool {
        let is_there = self.word == word;
        if is_there {
            self.bump();
        }
        is_there
    }

    /// Passes something that no rule takes.
    pub(super) fn error(&mut self) {
        self.lexed.errors += 1;
        self.skip();
    }

    /// Runs `rule` without counting its errors.
    pub(super) fn leniently(&mut self, rule: impl FnOnce(&mut Self)) {
        let errors = self.lexed.errors;
        rule(self);
        self.lexed.errors = errors;
    }

    /// Marks the string here as the path of an included file.
    pub(super) fn mark_include(&mut self) {
        let (span, tokens) = (self.lexeme(self.at).span, &mut self.lexed.tokens);
        if let Ok(found) = tokens.binary_search_by_key(&span, |token| token.span) {
            tokens[found].class = Class::Include;
        }
    }

    /// Runs a rule that may come back to itself.
    pub(super) fn nested(&mut self, rule: impl FnOnce(&mut Self)) {
        if self.depth >= MAX_DEPTH {
            self.lexed.failure = Some(AnalysisFailure::TooDeep);
            return self.seek(self.limit);
        }
        self.depth += 1;
        rule(self);
        self.depth -= 1;
    }

    /// Runs `rule` on the lexemes from here up to `end`, and moves there.
    pub(super) fn until(&mut self, end: usize, rule: impl FnOnce(&mut Self)) {
        let limit = self.limit;
        self.limit = end.clamp(self.at, limit);
        self.seek(self.at);
        self.nested(rule);
        self.lexed.errors += usize::from(!self.is_done());
        self.limit = limit;
        self.seek(end.max(self.at));
    }

    /// Runs `rule` on what the group here holds, and passes the group.
    pub(super) fn inside(&mut self, rule: impl FnOnce(&mut Self)) {
        let (after, is_in_head) = (self.after(self.at), std::mem::take(&mut self.is_in_head));
        self.seek(self.at + 1);
        self.until(after.saturating_sub(1), rule);
        self.seek(after);
        self.is_in_head = is_in_head;
    }

    /// Runs `rule` again and again up to the limit. Commas and semicolons may stand between.
    pub(super) fn repeat(&mut self, mut rule: impl FnMut(&mut Self)) {
        while !self.is_done() {
            let before = self.at;
            if matches!(self.word, "," | ";") {
                self.skip();
                continue;
            }
            rule(self);
            if self.at == before {
                self.error();
            }
        }
    }

    /// Repeats `rule` within the bracket `opener`, if that is here.
    pub(super) fn list(&mut self, opener: &str, rule: impl FnMut(&mut Self)) -> bool {
        let is_there = self.word == opener;
        if is_there {
            self.inside(|parser| parser.repeat(rule));
        }
        is_there
    }

    /// Runs `rule` once, and once more after each `separator`.
    pub(super) fn separated(&mut self, separator: &str, mut rule: impl FnMut(&mut Self)) {
        rule(self);
        while self.eat(separator) {
            rule(self);
        }
    }

    /// Wraps what `rule` makes in `tag` if a `separator` follows the first.
    pub(super) fn joined(&mut self, separator: &str, tag: Tag, mut rule: impl FnMut(&mut Self)) {
        let start = self.mark();
        rule(self);
        if self.eat(separator) {
            self.separated(separator, rule);
            self.finish(start, tag);
        }
    }

    /// Repeats `rule` between `<` and `>`, and returns whether both are there.
    pub(super) fn angled(&mut self, rule: impl FnMut(&mut Self)) -> bool {
        self.sort == Sort::Mark && self.eat("<") && {
            self.separated(",", rule);
            self.eat(">")
        }
    }

    /// Runs `rule`, and undoes it unless it returns true.
    pub(super) fn attempt(&mut self, rule: impl FnOnce(&mut Self) -> bool) -> bool {
        if self.wasted > self.lexed.lexemes.len() * 16 + 4096 {
            self.lexed.failure = Some(AnalysisFailure::OverBudget);
            return false;
        }
        let before = (self.at, self.nodes.len(), self.pending.len(), self.lexed.errors);
        let is_kept = rule(self);
        if !is_kept {
            self.wasted += self.at - before.0;
            let read = self.lexed.lexemes[before.0..self.at].iter_mut();
            read.filter(|it| it.sort == Sort::Directive).for_each(|it| it.sort = Sort::Name);
            self.nodes.truncate(before.1);
            self.pending.truncate(before.2);
            self.lexed.errors = before.3;
            self.seek(before.0);
        }
        is_kept
    }
}

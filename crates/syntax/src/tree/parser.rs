//! What the parsers of all the languages share: a cursor over the lexemes, and the growing tree.
//!
//! A rule takes a [`Mark`], parses the children, and then wraps them with [`Parser::finish`]. It
//! makes nothing where its construct is missing, and never reads past the enclosing bracket.

use super::lexer::{Lexed, Lexeme, Sort};
use super::node::NONE;
use super::{Dialect, Flag, Flags, Node, Slot, Tag, Tree};
use crate::{Analysis, AnalysisFailure, Class, Kind, Span, Token};

/// Bounds the recursion of the rules, of which one bracket takes about three.
const MAX_DEPTH: usize = 640;

const END: Lexeme = Lexeme {
    sort: Sort::End,
    starts_line: true,
    indent: 0,
    span: Span { start: 0, end: 0 },
    after: 0,
};

/// Where a node begins.
#[derive(Clone, Copy)]
pub(super) struct Mark {
    pending: usize,
    start: u32,
}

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
    pending: Vec<u32>,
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

    pub(super) fn mark(&self) -> Mark {
        let start = if self.is_done() { self.end() } else { self.lexeme(self.at).span.start };
        Mark { pending: self.pending.len(), start }
    }

    /// Where the lexemes that were read end.
    fn end(&self) -> u32 {
        self.lexed.lexemes.get(self.at.wrapping_sub(1)).map_or(0, |lexeme| lexeme.span.end)
    }

    /// The nodes that were made since `mark` and have no parent yet.
    pub(super) fn since(&self, mark: Mark) -> &[u32] {
        &self.pending[mark.pending..]
    }

    /// The latest node that was made since `mark`.
    pub(super) fn latest(&mut self, mark: Mark) -> Option<&mut Node> {
        let index = *self.since(mark).last()?;
        self.nodes.get_mut(index as usize)
    }

    pub(super) fn children(&self, node: u32) -> Vec<u32> {
        let next = |&child: &u32| self.nodes[child as usize].next_sibling();
        std::iter::successors(self.nodes[node as usize].first_child(), next).collect()
    }

    /// Makes a node of everything since `mark`.
    pub(super) fn finish(&mut self, mark: Mark, tag: Tag) -> &mut Node {
        let (index, mut first_child) = (self.nodes.len(), NONE);
        for child in self.pending.drain(mark.pending..).rev() {
            let node = &mut self.nodes[child as usize];
            (node.parent, node.next, first_child) = (index as u32, first_child, child);
        }
        let span = Span { start: mark.start, end: self.end().max(mark.start) };
        let (slot, flags) = (Slot::None, Flags::default());
        self.nodes.push(Node {
            tag,
            slot,
            kind: None,
            flags,
            span,
            parent: NONE,
            first_child,
            next: NONE,
        });
        self.pending.push(index as u32);
        &mut self.nodes[index]
    }

    /// Makes a node of what `rule` reads.
    pub(super) fn node(&mut self, tag: Tag, rule: impl FnOnce(&mut Self)) -> &mut Node {
        let start = self.mark();
        rule(self);
        self.finish(start, tag)
    }

    /// Gives `slot` to the nodes that were made since `mark`.
    pub(super) fn assign(&mut self, mark: Mark, slot: Slot) {
        for &index in &self.pending[mark.pending..] {
            self.nodes[index as usize].slot = slot;
        }
    }

    /// Gives `slot` to the nodes that `rule` makes.
    pub(super) fn fill(&mut self, slot: Slot, rule: impl FnOnce(&mut Self)) {
        let start = self.mark();
        rule(self);
        self.assign(start, slot);
    }

    /// Fills `slot` by `rule` if `word` is here to introduce it.
    pub(super) fn fill_after(
        &mut self,
        word: &str,
        slot: Slot,
        rule: impl FnOnce(&mut Self),
    ) -> bool {
        let is_there = self.eat(word);
        if is_there {
            self.fill(slot, rule);
        }
        is_there
    }

    /// Makes a node of the current lexeme, which is a keyword if it is a word.
    pub(super) fn leaf(&mut self, tag: Tag) -> &mut Node {
        self.node(tag, Self::bump)
    }

    /// Makes a name of the current lexeme, without its quotes or its sigil.
    pub(super) fn name(&mut self, slot: Slot) -> &mut Node {
        let (front, back) = match (self.word.as_bytes(), self.sort) {
            ([first, _, .., last], Sort::Text) if first == last && first.is_ascii() => (1, 1),
            ([b'#' | b'\'', _, ..], _) => (1, 0),
            ([b'r', b'#', ..], Sort::Name) => (2, 0),
            _ => (0, 0),
        };
        let node = self.node(Tag::Name, Self::skip);
        node.span = Span { start: node.span.start + front, end: node.span.end - back };
        node.slot = slot;
        node
    }

    /// Declares the name here, if there is one, as a symbol of `kind`.
    pub(super) fn bind(&mut self, slot: Slot, kind: impl Into<Option<Kind>>) {
        if self.is_name() {
            let kind = kind.into().filter(|&it| self.word != "_" || it == Kind::Function);
            self.name(slot).declare(kind);
        }
    }
}

impl Node {
    pub(super) fn with(&mut self, flag: Flag, is_set: bool) -> &mut Node {
        self.flags.set(flag, is_set);
        self
    }

    pub(super) fn declare(&mut self, kind: Option<Kind>) -> &mut Node {
        (self.tag, self.kind) = (Tag::Binding, kind);
        self
    }
}

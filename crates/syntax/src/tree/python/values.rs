//! Python's expressions, and the targets that they are assigned to.

use crate::Kind;
use crate::tree::builder::Mark;
use crate::tree::expression::Level;
use crate::tree::parser::Parser;
use crate::tree::{Dialect, Flag, Slot, Tag};

impl Parser<'_> {
    /// An expression, or a tuple without parentheses.
    pub(super) fn python_values(&mut self) {
        self.joined(",", Tag::Tuple, |it| it.python_starred(Self::expression));
    }

    pub(super) fn python_starred(&mut self, rule: fn(&mut Self)) {
        if self.word != "*" {
            return rule(self);
        }
        self.prefixed(Tag::Spread, |parser| {
            parser.eat("*");
            rule(parser);
        });
    }

    /// Reads by `rule` what is assigned to.
    pub(super) fn python_target(&mut self, rule: fn(&mut Self)) {
        let start = self.mark();
        rule(self);
        self.python_bind_all(start, Kind::Variable);
    }

    /// Turns the expressions since `start` into patterns.
    pub(super) fn python_bind_all(&mut self, start: Mark, kind: Kind) {
        self.assign(start, Slot::Pattern);
        let mut targets = self.since(start).to_vec();
        while let Some(target) = targets.pop() {
            match self.nodes[target as usize].tag {
                Tag::Name => self.python_bind(target, kind),
                Tag::Tuple | Tag::List | Tag::Group | Tag::Spread => {
                    targets.extend(self.children(target))
                }
                Tag::Member => {
                    if let [owner, name] = self.children(target)[..]
                        && self.nodes[owner as usize].span.of(self.text) == "self"
                    {
                        self.nodes[name as usize].with(Flag::Implicit, true).kind =
                            Some(Kind::Member);
                    }
                }
                _ => {}
            }
        }
    }

    pub(super) fn python_bind(&mut self, name: u32, kind: Kind) {
        let node = &mut self.nodes[name as usize];
        let word = node.span.of(self.text);
        if !self.outer_names.contains(word) {
            node.declare((word != "_").then_some(kind)).with(Flag::Implicit, true);
        }
    }

    /// `targets in values`, after `for`.
    pub(super) fn python_each(&mut self, values: fn(&mut Self), is_async: bool) {
        let each = self.node(Tag::Let, |parser| {
            parser.python_target(|it| {
                it.joined(",", Tag::Tuple, |it| it.python_starred(Self::unary))
            });
            parser.fill_after("in", Slot::Value, values);
        });
        each.with(Flag::Each, true).with(Flag::Async, is_async);
    }

    pub(super) fn python_parameter(&mut self, may_have_type: bool) {
        let start = self.mark();
        let (is_rest, is_keywords) = (self.eat("*"), self.eat("*"));
        if !self.is_name() {
            self.eat("/");
            return;
        }
        self.bind(Slot::Pattern, Kind::Parameter);
        if may_have_type {
            self.fill_after(":", Slot::Type, |it| it.python_starred(Self::expression));
        }
        self.fill_after("=", Slot::Value, Self::expression);
        self.finish(start, Tag::Parameter)
            .with(Flag::Rest, is_rest)
            .with(Flag::Keywords, is_keywords);
    }

    /// Reads `if … else …` or `:= …` after what was read since `start`.
    pub(in crate::tree) fn python_tail(&mut self, start: Mark) {
        if self.eat(":=") {
            self.python_bind_all(start, Kind::Variable);
            self.fill(Slot::Value, Self::expression);
            self.finish(start, Tag::Let).with(Flag::Hoisted, true);
        } else if self.eat("if") {
            self.assign(start, Slot::Body);
            self.fill(Slot::Condition, |it| it.binary(Level::Or));
            self.fill_after("else", Slot::Else, Self::expression);
            self.finish(start, Tag::If);
        }
    }

    pub(in crate::tree) fn python_primary(&mut self) {
        match self.word {
            "True" | "False" => _ = self.leaf(Tag::Boolean),
            "true" | "false" if self.dialect == Dialect::Blueprint => _ = self.leaf(Tag::Boolean),
            "None" => _ = self.leaf(Tag::Null),
            "..." => _ = self.leaf(Tag::Other),
            "." => self.prefixed(Tag::Number, Self::skip),
            "(" => self.parenthesised(Self::argument),
            "[" => self.bracketed(Tag::List, Self::argument),
            "{" => self.bracketed(Tag::Object, Self::python_entry),
            "not" => self.prefixed(Tag::Not, |it| it.binary(Level::Comparison)),
            "yield" => self.prefixed(Tag::Other, |parser| {
                parser.eat("from");
                parser.python_values();
            }),
            "lambda" => {
                let start = self.mark();
                self.bump();
                self.nested(|it| it.separated(",", |it| it.python_parameter(false)));
                self.fill_after(":", Slot::Body, Self::expression);
                self.finish(start, Tag::Function).with(Flag::Arrow, true);
            }
            _ if self.is_name() => _ = self.name(Slot::None),
            _ => {}
        }
    }

    pub(in crate::tree) fn python_argument(&mut self) {
        let start = self.mark();
        if self.is_name() && self.peek(1) == "=" {
            self.name(Slot::Name);
            self.fill_after("=", Slot::Value, Self::expression);
            self.finish(start, Tag::Pair);
        } else {
            self.python_starred(Self::expression);
            self.python_comprehension(start);
        }
    }

    /// An entry of a dictionary or a set.
    fn python_entry(&mut self) {
        let start = self.mark();
        self.python_starred(Self::expression);
        if self.fill_after(":", Slot::Value, Self::expression) {
            self.finish(start, Tag::Pair);
        }
        self.python_comprehension(start);
    }

    /// Reads the clauses, if any are here, that repeat what was read since `start`.
    fn python_comprehension(&mut self, start: Mark) {
        if self.word != "for" && (self.word, self.peek(1)) != ("async", "for") {
            return;
        }
        self.assign(start, Slot::Body);
        loop {
            let is_async = self.eat("async");
            if self.eat("for") {
                self.python_each(|it| it.binary(Level::Or), is_async);
            } else if !self.fill_after("if", Slot::Condition, |it| it.binary(Level::Or)) {
                break;
            }
        }
        self.finish(start, Tag::Comprehension);
    }
}

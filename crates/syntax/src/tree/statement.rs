//! The statements that the languages write alike.

use super::builder::Mark;
use super::parser::Parser;
use super::{Dialect, Slot, Tag};
use crate::Kind;

impl Parser<'_> {
    /// `{ statements }`, if it is here.
    pub(super) fn block(&mut self) {
        if self.word == "{" {
            self.bracketed(Tag::Block, Self::statement);
        }
    }

    pub(super) fn statement(&mut self) {
        self.nested(match self.dialect {
            Dialect::Go => Self::go_statement,
            Dialect::Rust => Self::rust_statement,
            Dialect::Script => Self::script_statement,
            Dialect::Java => Self::java_statement,
            _ => Self::python_statement,
        });
    }

    /// Runs `rule` where a `{` opens the body of the statement.
    pub(super) fn head(&mut self, rule: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.is_in_head, true);
        rule(self);
        self.is_in_head = before;
    }

    /// `if`, with any number of `else if`, which are read in a loop since there may be thousands.
    pub(super) fn if_chain(&mut self, condition: fn(&mut Self), body: fn(&mut Self)) {
        let mut starts = Vec::new();
        loop {
            starts.push(self.mark());
            self.bump();
            self.fill(Slot::Condition, condition);
            self.fill(Slot::Body, body);
            if self.word == ";" && self.peek(1) == "else" {
                self.skip();
            }
            if !self.eat("else") {
                break;
            } else if self.word != "if" {
                self.fill(Slot::Else, body);
                break;
            }
        }
        self.finish_chain(starts);
    }

    /// Makes an `if` from each of `starts`, as the `else` of the one before.
    pub(super) fn finish_chain(&mut self, starts: Vec<Mark>) {
        for (index, start) in starts.into_iter().enumerate().rev() {
            self.finish(start, Tag::If).slot = if index > 0 { Slot::Else } else { Slot::None };
        }
    }

    /// The statements of a `case`, up to the next one.
    pub(super) fn case_body(&mut self) {
        let ends =
            |it: &Self| matches!((it.word, it.peek(1)), ("case", _) | ("default", ":" | "->"));
        while !self.is_done() && !ends(self) {
            let before = self.at;
            if !self.eat(";") {
                self.statement();
            }
            if self.at == before {
                self.error();
            }
        }
    }

    /// `break` or the like, with its label.
    pub(super) fn jump(&mut self) {
        self.prefixed(Tag::Jump, |parser| {
            if parser.is_name() && !parser.starts_line() {
                parser.name(Slot::Name);
            }
        });
    }

    /// `return` or `throw`, with the value on its line.
    pub(super) fn exit(&mut self, tag: Tag, value: fn(&mut Self)) {
        self.prefixed(tag, |parser| {
            if !parser.starts_line() || matches!(parser.dialect, Dialect::Java | Dialect::Rust) {
                parser.fill(Slot::Value, value);
            }
        });
    }

    /// `name:` before a statement.
    pub(super) fn label(&mut self) {
        self.node(Tag::Label, |parser| {
            parser.name(Slot::Name).declare(Some(Kind::Label));
            parser.skip();
        });
    }
}

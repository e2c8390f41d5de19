//! Rust's statements and expressions.

use crate::Kind;
use crate::tree::builder::Mark;
use crate::tree::expression::Level;
use crate::tree::lexer::Sort;
use crate::tree::parser::Parser;
use crate::tree::{Flag, Slot, Tag};

impl Parser<'_> {
    /// A statement that is no item, or the body of an arm.
    pub(super) fn rust_code(&mut self) {
        let start = self.mark();
        let ends_with_block =
            matches!(self.word, "{" | "if" | "match" | "loop" | "while" | "for" | "unsafe")
                || self.peek(1) == "!" && self.peek(2) == "{";
        if self.word == "let" {
            self.rust_let(Self::expression);
        } else if ends_with_block {
            // What follows such a statement begins another, unless it is a method call.
            self.nested(Self::rust_primary);
            if matches!(self.word, "." | "?") {
                while self.suffix(start) {}
            }
        } else {
            self.expression();
        }
    }

    fn rust_let(&mut self, value: fn(&mut Self)) {
        self.prefixed(Tag::Let, |parser| {
            parser.fill(Slot::Pattern, |it| it.rust_pattern(Kind::Local));
            parser.fill_after(":", Slot::Type, Self::type_);
            parser.fill_after("=", Slot::Value, value);
            parser.fill_after("else", Slot::Else, Self::block);
        });
    }

    fn rust_condition(&mut self) {
        self.head(Self::expression);
    }

    pub(in crate::tree) fn rust_primary(&mut self) {
        let start = self.mark();
        match self.word {
            "true" | "false" => _ = self.leaf(Tag::Boolean),
            "self" if self.peek(1) != "::" => _ = self.leaf(Tag::This),
            "(" => self.parenthesised(Self::argument),
            "[" => self.bracketed(Tag::List, Self::argument),
            "{" => self.block(),
            "unsafe" | "const" => self.prefixed(Tag::Group, Self::block),
            "async" | "move" | "static" if matches!(self.peek(1), "{" | "|" | "||" | "move") => {
                let is_async = self.word == "async";
                self.bump();
                self.nested(Self::rust_primary);
                self.latest(start).map(|it| it.with(Flag::Async, is_async));
            }
            "|" | "||" => self.rust_closure(),
            "let" => self.rust_let(|it| it.binary(Level::Comparison)),
            "if" => self.if_chain(Self::rust_condition, Self::block),
            "loop" => self.prefixed(Tag::Loop, |it| it.fill(Slot::Body, Self::block)),
            "while" => self.prefixed(Tag::Loop, |parser| {
                parser.fill(Slot::Condition, Self::rust_condition);
                parser.fill(Slot::Body, Self::block);
            }),
            "for" => self.prefixed(Tag::Loop, |parser| {
                let each = parser.node(Tag::Let, |parser| {
                    parser.fill(Slot::Pattern, |it| it.rust_pattern(Kind::Local));
                    parser.fill_after("in", Slot::Value, Self::rust_condition);
                });
                each.with(Flag::Each, true);
                parser.fill(Slot::Body, Self::block);
            }),
            "match" => self.prefixed(Tag::Match, |parser| {
                parser.fill(Slot::Value, Self::rust_condition);
                parser.list("{", Self::rust_arm);
            }),
            "return" => self.exit(Tag::Return, Self::expression),
            "break" | "continue" => self.prefixed(Tag::Jump, |parser| {
                if parser.sort == Sort::Lifetime {
                    parser.name(Slot::Name);
                }
                parser.expression();
            }),
            ".." | "..=" => self.prefixed(Tag::Other, |it| it.binary(Level::Arithmetic)),
            "_" => _ = self.node(Tag::Other, Self::skip),
            _ if self.sort == Sort::Lifetime && self.peek(1) == ":" && self.word.len() > 1 => {
                self.label();
                self.nested(Self::rust_primary);
                self.finish(start, Tag::Other);
            }
            _ => {
                self.rust_path(false);
                let is_path = self.latest(start).is_some_and(|it| it.tag != Tag::MacroCall);
                if is_path && self.word == "{" && !self.is_in_head {
                    self.assign(start, Slot::Type);
                    self.list("{", Self::rust_field_value);
                    self.finish(start, Tag::Object);
                }
            }
        }
    }

    fn rust_field_value(&mut self) {
        self.rust_attributes();
        if self.word == ".." {
            return self.prefixed(Tag::Spread, Self::expression);
        }
        let (start, is_shorthand) = (self.mark(), self.peek(1) != ":");
        if !is_shorthand {
            self.name(Slot::Name);
            self.skip();
        }
        self.fill(Slot::Value, Self::expression);
        self.finish(start, Tag::Pair).with(Flag::Shorthand, is_shorthand);
    }

    fn rust_closure(&mut self) {
        let closure = self.node(Tag::Function, |parser| {
            if !parser.eat("||") && parser.eat("|") {
                parser.separated(",", |parser| {
                    let start = parser.mark();
                    parser.fill(Slot::Pattern, |it| it.rust_single_pattern(Kind::Parameter));
                    parser.fill_after(":", Slot::Type, Self::type_);
                    if !parser.since(start).is_empty() {
                        parser.finish(start, Tag::Parameter);
                    }
                });
                parser.eat("|");
            }
            parser.fill_after("->", Slot::Type, Self::type_);
            parser.fill(Slot::Body, Self::expression);
        });
        closure.with(Flag::Arrow, true);
    }

    fn rust_arm(&mut self) {
        self.rust_attributes();
        self.node(Tag::Arm, |parser| {
            parser.node(Tag::Let, |it| it.fill(Slot::Pattern, |it| it.rust_pattern(Kind::Local)));
            parser.fill_after("if", Slot::Condition, Self::expression);
            parser.fill_after("=>", Slot::Body, Self::rust_code);
        });
    }

    pub(in crate::tree) fn rust_suffix(&mut self, start: Mark) -> bool {
        match self.word {
            "?" => {
                self.skip();
                self.finish(start, Tag::Try);
            }
            "." if self.peek(1) == "await" => {
                self.skip();
                self.bump();
                self.finish(start, Tag::Await);
            }
            "::" if self.peek(1) == "<" => {
                self.skip();
                self.apply(start, Self::rust_type_argument);
            }
            _ => return false,
        }
        true
    }
}
